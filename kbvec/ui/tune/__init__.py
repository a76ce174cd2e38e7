"""The parts of `pages/tune.py`."""
