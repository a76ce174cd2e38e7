"""The parts of `pages/map.py`."""
