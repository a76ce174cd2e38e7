"""Choosing files, on the Build and Results pages."""
