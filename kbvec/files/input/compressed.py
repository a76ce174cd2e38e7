"""Read a file's bytes, whether it is plain or compressed."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from kbvec.errors import KbvecError
from kbvec.progress import Progress, silent

BLOCK_BYTES = 4 << 20
MAX_LINE_BYTES = 1 << 20
# ConceptNet's assertions, the most repetitive real input, unpack to a few dozen times their size.
MAX_EXPANSION = 250
EXPANSION_GRACE_BYTES = 32 << 20

_HIDDEN_OR_FOLDER = re.compile(r"(^|/)(\.[^./]|__MACOSX/)|/$")
_OPENERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, gzip.BadGzipFile)


class Member(NamedTuple):
    """One file of an open zip archive."""

    archive: zipfile.ZipFile
    name: str

    @property
    def size(self) -> int:
        return self.archive.getinfo(self.name).file_size


def damaged(place: str, error: Exception) -> KbvecError:
    return KbvecError(f"{place} is damaged or cut off ({error}). Get a whole copy.")


def unreadable(path: Path, error: OSError) -> KbvecError:
    return KbvecError(f"Cannot read {path}: {error.strerror or error}.")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise damaged(str(path), error) from error
    except OSError as error:
        raise unreadable(path, error) from error


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


@contextmanager
def zip_members(path: Path) -> Iterator[list[Member]]:
    """An archive's files in name order, less the hidden ones, while it is open."""
    with ExitStack() as opened:
        with _reading(path):
            archive = opened.enter_context(zipfile.ZipFile(path))
        names = sorted(name for name in archive.namelist() if not _HIDDEN_OR_FOLDER.search(name))
        yield [Member(archive, name) for name in names]


@contextmanager
def _only_member(path: Path) -> Iterator[Member]:
    with zip_members(path) as members:
        if len(members) != 1:
            raise KbvecError(
                f"{path} holds {len(members)} files. Unpack it and name the one to read."
            )
        yield members[0]


def unpacked_name(path: Path, member: Member | None = None) -> Path:
    """The name of the content: `edges.tsv` for `data/edges.tsv.gz`, or for a zip of that file."""
    if member is None and is_zip(path):
        with _only_member(path) as only:
            return unpacked_name(path, only)
    name = Path(member.name) if member else path
    return Path(name.stem if name.suffix.lower() in _OPENERS else name.name)


@contextmanager
def _streams(path: Path, member: Member | None) -> Iterator[tuple[IO[bytes], int, IO[bytes]]]:
    """The file as it is stored, its size, and its content."""
    with _reading(path), ExitStack() as opened:
        if member is None and is_zip(path):
            member = opened.enter_context(_only_member(path))
        if member is None:
            stored, size = opened.enter_context(path.open("rb")), path.stat().st_size
        else:
            stored, size = opened.enter_context(_open_member(path, member)), member.size
        opener = _OPENERS.get(Path(member.name if member else path).suffix.lower())
        yield stored, size, opened.enter_context(opener(stored)) if opener else stored


def _open_member(path: Path, member: Member) -> Any:
    try:
        return member.archive.open(member.name)
    except RuntimeError as error:  # a password, or a method that Python lacks
        raise KbvecError(f"Cannot unpack {path}: {error}. Unpack it yourself.") from error


@contextmanager
def open_bytes(path: Path, member: Member | None = None) -> Iterator[IO[bytes]]:
    """Open `path`, decompressing by its ending. A failure to open or read is a `KbvecError`."""
    with _streams(path, member) as (_, _, stream):
        yield stream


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


def read_blocks(
    path: Path, member: Member | None = None, *, limit: int, progress: Progress = silent
) -> Iterator[bytes]:
    """The content a few MB at a time, up to `limit` bytes. Progress counts stored bytes."""
    with _streams(path, member) as (stored, size, stream):
        unpacked = 0
        while block := stream.read(BLOCK_BYTES):
            unpacked += len(block)
            check_size(path, max(size, unpacked), limit)
            progress(f"Reading {path.name}", stored.tell(), size)
            yield block
        progress(f"Reading {path.name}", size, size)


def long_line(place: str) -> KbvecError:
    return KbvecError(
        f"{place}: a line of more than {MAX_LINE_BYTES >> 20} MB is past the limit. "
        "Check that it is the right file, with one row on each line."
    )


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
            raise long_line(str(path))
    if rest:
        yield rest


class BlockStream(io.RawIOBase):
    """Blocks of bytes as a file, for parsers that want one."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks = filter(None, blocks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._blocks, b""))
        count = min(len(buffer), len(self._rest))
        buffer[:count], self._rest = self._rest[:count], self._rest[count:]
        return count
