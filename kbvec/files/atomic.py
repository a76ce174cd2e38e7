"""Write a file so that a kill or a full disk leaves the earlier one whole."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from kbvec.errors import KbvecError


def check_free(path: Path, *, overwrite: bool) -> None:
    """Refuse a folder, a place that cannot be written, and a file unless `overwrite`."""
    with writing(path):
        if path.is_dir():
            raise KbvecError(f"{path} is a folder. Name a file to write.")
        if path.exists() and not overwrite:
            raise KbvecError(
                f"{path} exists. Choose another name, or pass --overwrite to replace it."
            )
        folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir():
        raise KbvecError(f"Cannot write {path}: {folder} is not a folder.")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise KbvecError(f"Cannot write {path}: {folder} is read-only. Choose another folder.")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write at `path` into a `KbvecError`."""
    try:
        yield
    except OSError as error:
        raise KbvecError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def atomic_file(path: Path, *, overwrite: bool = False) -> Iterator[IO[bytes]]:
    """A stream whose bytes appear at `path` all at once, when the block ends without error."""
    check_free(path, overwrite=overwrite)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            check_free(path, overwrite=overwrite)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
