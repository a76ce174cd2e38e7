"""A model: its stages, settings and provenance, and the folder that stores them."""
