"""Vectors for the words that the corpus lacks."""
