"""Run a `kbvec` command in a background process, and follow it from any other."""
