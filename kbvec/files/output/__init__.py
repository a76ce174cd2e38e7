"""Files that appear whole or not at all, and are safe to open."""
