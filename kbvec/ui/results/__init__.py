"""The parts of `pages/results.py`."""
