"""The commands that make the files in `data/`."""
