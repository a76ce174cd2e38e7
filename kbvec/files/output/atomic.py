"""Write a file so that a kill or a full disk leaves the earlier one whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from kbvec.errors import KbvecError, Remedy
from kbvec.files.output.drafts import draft_for

OVERWRITE = Remedy("To replace it", "overwrite", True)


def check_free(path: Path, *, overwrite: bool) -> None:
    """Refuse a folder, a device, a place that cannot be written, and a file unless `overwrite`."""
    with writing(path):
        if exists(path) and not path.is_file():
            kind = "a folder" if path.is_dir() else "a pipe or a device"
            raise KbvecError(f"{path} is {kind}. Name a file to write.")
        if path.exists() and not overwrite:
            raise KbvecError(f"{path} exists. Choose another name.", OVERWRITE)
        check_writable(path, real_path(path).parent)


def check_writable(path: Path, folder: Path) -> None:
    """Refuse `path` unless `folder`, where it goes, can be written or made."""
    folder = next(place for place in (folder, *folder.parents) if exists(place))
    if not folder.is_dir():
        raise KbvecError(f"Cannot write {path}: {folder} is not a folder.")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise KbvecError(f"Cannot write {path}: {folder} is read-only. Choose another folder.")


def exists(path: Path) -> bool:
    """Unlike `Path.exists` since Python 3.14, a name that can never exist is an `OSError`."""
    with suppress(FileNotFoundError, NotADirectoryError):
        return bool(path.stat())
    return False


def real_path(path: Path) -> Path:
    """Where `path` leads. `Path.resolve` would raise on a loop of links."""
    return Path(os.path.realpath(path))


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write at `path` into a `KbvecError`."""
    try:
        yield
    except OSError as error:
        raise KbvecError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def synced_file(path: Path, *, like: Path) -> Iterator[IO[bytes]]:
    """A new file that ends up on the disk, with the owner and mode of `like` if that exists."""
    with path.open("wb") as stream:
        if like.exists():
            with suppress(OSError, AttributeError):  # Only root gives files away; Windows never.
                os.chown(path, -1, like.stat().st_gid)
                os.chown(path, like.stat().st_uid, -1)
            shutil.copymode(like, path)
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


@contextmanager
def atomic_file(path: Path, *, overwrite: bool = False) -> Iterator[IO[bytes]]:
    """A stream whose bytes appear at `path` all at once, when the block ends without error.

    A link stays a link, and its target is replaced.
    """
    check_free(path, overwrite=overwrite)
    target = real_path(path)
    with writing(path), draft_for(target) as draft:
        with synced_file(draft, like=target) as stream:
            yield stream
        check_free(path, overwrite=overwrite)
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.replace(target)
