"""The parts of `pages/quiz.py`."""
