"""Read a file's bytes, whether it is plain or compressed."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from kbvec.errors import KbvecError


def _open_zip(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/")]
        if len(names) != 1:
            raise KbvecError(
                f"{path} holds {len(names)} files. Unpack it and name the one to read."
            )
        return archive.open(names[0])


_OPENERS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _open_zip,
}


def is_compressed(path: Path) -> bool:
    """Whether the name ends in .gz, .bz2, .xz or .zip."""
    return path.suffix.lower() in _OPENERS


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open `path`, decompressing by its ending. A failure to open or read is a `KbvecError`."""
    opener = _OPENERS.get(path.suffix.lower(), lambda plain: plain.open("rb"))
    try:
        with opener(path) as stream:
            yield stream
    except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, gzip.BadGzipFile) as error:
        raise KbvecError(f"{path} is damaged or cut off ({error}). Get a whole copy.") from error
    except OSError as error:
        raise KbvecError(f"Cannot read {path}: {error.strerror or error}.") from error
