"""Typed, directed edges between words: WordNet, ConceptNet and users' files."""
