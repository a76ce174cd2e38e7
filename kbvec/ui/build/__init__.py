"""The parts of `pages/build.py`."""
