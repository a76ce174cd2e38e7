"""The parts of `pages/word.py`."""
