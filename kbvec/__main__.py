"""`python -m kbvec` is the `kbvec` command."""

from kbvec.cli import main

if __name__ == "__main__":
    main()
