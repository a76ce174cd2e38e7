"""Read a file's bytes, whether it is plain or compressed."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from kbvec.errors import KbvecError
from kbvec.progress import Progress, silent

BLOCK_BYTES = 4 << 20
MAX_LINE_BYTES = 1 << 20
# ConceptNet's assertions, the most repetitive real input, unpack to a few dozen times their size.
MAX_EXPANSION = 250
EXPANSION_GRACE_BYTES = 32 << 20


def _open_zip(raw: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(raw)
    names = [
        name
        for name in archive.namelist()
        if not name.endswith(("/", ".DS_Store")) and not name.startswith("__MACOSX/")
    ]
    if len(names) != 1:
        raise KbvecError(
            f"{raw.name} holds {len(names)} files. Unpack it and name the one to read."
        )
    try:
        return archive.open(names[0])
    except RuntimeError as error:  # a password, or a method that Python lacks
        raise KbvecError(f"Cannot unpack {raw.name}: {error}. Unpack it yourself.") from error


_OPENERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _open_zip,
}


def is_compressed(path: Path) -> bool:
    """Whether the name ends in .gz, .bz2, .xz or .zip."""
    return path.suffix.lower() in _OPENERS


def unpacked_name(path: Path) -> Path:
    """The file's name without its compression ending: `edges.tsv` for `data/edges.tsv.gz`."""
    return Path(path.stem if is_compressed(path) else path.name)


@contextmanager
def _streams(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The file as it is stored, and its content."""
    opener = _OPENERS.get(path.suffix.lower(), lambda plain: plain)
    try:
        with path.open("rb") as raw, opener(raw) as stream:
            yield raw, stream
    except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, gzip.BadGzipFile) as error:
        raise KbvecError(f"{path} is damaged or cut off ({error}). Get a whole copy.") from error
    except OSError as error:
        raise KbvecError(f"Cannot read {path}: {error.strerror or error}.") from error


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open `path`, decompressing by its ending. A failure to open or read is a `KbvecError`."""
    with _streams(path) as (_, stream):
        yield stream


def first_bytes(path: Path, count: int) -> bytes:
    """The start of the content, to tell its format by."""
    with open_bytes(path) as stream:
        return stream.read(count)


def check_size(path: Path, unpacked: int, limit: int) -> None:
    """Refuse content of more than `limit` bytes, or out of all proportion to its file."""
    if unpacked > limit:
        raise KbvecError(
            f"{path} holds more than {limit >> 20:,} MB, the limit for this kind of file. "
            "Keep only the rows that you need."
        )
    if unpacked > max(EXPANSION_GRACE_BYTES, MAX_EXPANSION * path.stat().st_size):
        raise KbvecError(
            f"{path} unpacks to more than {MAX_EXPANSION} times its size, the limit for a "
            "compressed file. If you trust it, unpack it yourself."
        )


def read_blocks(path: Path, *, limit: int, progress: Progress = silent) -> Iterator[bytes]:
    """The content a few MB at a time, up to `limit` bytes. Progress counts stored bytes."""
    with _streams(path) as (raw, stream):
        stored, unpacked = path.stat().st_size, 0
        while block := stream.read(BLOCK_BYTES):
            unpacked += len(block)
            check_size(path, max(stored, unpacked), limit)
            progress(f"Reading {path.name}", raw.tell(), stored)
            yield block
        progress(f"Reading {path.name}", stored, stored)


def whole_lines(path: Path, blocks: Iterable[bytes]) -> Iterator[bytes]:
    """`blocks` cut at line ends. Only a last, unfinished line comes without its newline."""
    rest = b""
    for block in blocks:
        end = block.rfind(b"\n") + 1
        if end:
            yield b"".join((rest, memoryview(block)[:end]))
            rest = b""
        rest += block[end:]
        if len(rest) > MAX_LINE_BYTES:
            raise KbvecError(
                f"{path} has a line of more than {MAX_LINE_BYTES >> 20} MB, the limit. "
                "Check that it is the right file, with one row on each line."
            )
    if rest:
        yield rest
