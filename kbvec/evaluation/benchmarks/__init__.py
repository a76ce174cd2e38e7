"""Rated pairs and questions: the standard ones, and the readers of others."""
