"""Teach word vectors what a knowledge base knows, and see what changed."""
