"""The parts of `pages/home.py`."""
