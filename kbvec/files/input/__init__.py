"""Users' files: what is stated about them, and their bytes, text and cells."""
