"""Cache entries that are named by what made them, and are verified before each use."""

import hashlib
import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from kbvec.errors import KbvecError
from kbvec.files.checksums import crc32
from kbvec.files.locations import cache_folder
from kbvec.files.output.drafts import remove

# Raise this when a stored format, the tokenising rule or a kernel's arithmetic changes.
_VERSION = 2
_CHECKSUMS = "checksums.json"


def make_key(*parts: Any) -> str:
    """A name for the result of `parts`, which are JSON-ready values or arrays."""

    def describe(value: np.ndarray) -> list[str]:
        return [str(value.dtype), hashlib.sha256(value.tobytes()).hexdigest()]

    text = json.dumps([_VERSION, *parts], sort_keys=True, default=describe)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


@contextmanager
def writing_cache(kind: str) -> Iterator[Path]:
    """The cache's folder for `kind`. A failure to write, such as a full disk, is a `KbvecError`."""
    folder = cache_folder() / kind
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield folder
    except OSError as error:
        raise KbvecError(
            f"Cannot work in {folder}: {error.strerror or error}. "
            "Free some space, or set KBVEC_CACHE to another folder."
        ) from error


@contextmanager
def locked_entry(kind: str, key: str) -> Iterator[Path]:
    """The path of an entry, held against other runs, which wait their turn."""
    with writing_cache(kind) as folder, FileLock(folder / f"{key}.lock"):
        yield folder / key


def cached_folder(kind: str, key: str, build: Callable[[Path], None]) -> Path:
    """The folder for `key`, which `build` fills unless an earlier run has, and it is undamaged."""
    with locked_entry(kind, key) as folder:
        if is_intact(folder):
            return folder
        if folder.exists():
            report_damage(folder)
        draft = folder.with_suffix(".partial")
        remove(folder)
        remove(draft)
        draft.mkdir()
        try:
            build(draft)
            (draft / _CHECKSUMS).write_text(json.dumps(_checksums(draft)), encoding="utf-8")
            draft.rename(folder)
        finally:
            remove(draft)
    return folder


def is_intact(folder: Path) -> bool:
    """Whether `folder` is an entry, and holds just what it held when it was made."""
    with suppress(OSError, ValueError):
        return bool(json.loads((folder / _CHECKSUMS).read_bytes()) == _checksums(folder))
    return False


def report_damage(entry: Path) -> None:
    logging.getLogger("kbvec").warning(f"{entry} in the cache is damaged, so it is made again.")


def _checksums(folder: Path) -> dict[str, int]:
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != _CHECKSUMS]
    return {path.relative_to(folder).as_posix(): crc32(path) for path in files}


def read_slice(path: Path, dtype: Any, start: int, stop: int) -> np.ndarray:
    """Items `start` to `stop` of a raw array file. Unlike a memory map, it keeps nothing else."""
    offset = int(start) * np.dtype(dtype).itemsize
    items = np.fromfile(path, dtype, count=stop - start, offset=offset)
    if len(items) != stop - start:
        raise KbvecError(f"{path} was cut off while in use. Run again, which makes it anew.")
    return items
