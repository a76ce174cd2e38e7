"""Published vectors, knowledge bases and corpora, fetched once into the cache folder.

pooch 1.9 is not used: it unpacks a .gz file that a server labels as gzip-encoded, so that the
publisher's checksum fails, and it reads a reply of any size.
"""

import hashlib
import os
import tomllib
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from kbvec.errors import KbvecError
from kbvec.files.input.compressed import BLOCK_BYTES
from kbvec.files.locations import cache_folder
from kbvec.files.output.atomic import atomic_file
from kbvec.progress import Progress, silent

MAX_BYTES = 8 << 30
_TIMEOUT_SECONDS = 30
_GZIP = b"\x1f\x8b"
_GZIP_WINDOW = 16 + zlib.MAX_WBITS


class Download(NamedTuple):
    """One gzip file. `size` is in bytes and `checksum` is `algorithm:hex`, or None if unknown."""

    name: str
    kind: str  # vectors, knowledge or corpus
    description: str
    licence: str
    url: str
    size: int | None = None
    checksum: str | None = None

    @property
    def path(self) -> Path:
        """Where the file is kept, and where to put it by hand."""
        return cache_folder() / "downloads" / self.url.rpartition("/")[2]


def catalogue() -> dict[str, Download]:
    """Everything that `fetch` can get, by name."""
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: Download(name, **entry) for name, entry in entries.items()}


def fetched(name: str) -> Path | None:
    """The file of a download, if `name` is one and all of it is here."""
    entry = catalogue().get(name)
    if entry and entry.path.is_file() and entry.size in (None, entry.path.stat().st_size):
        return entry.path
    return None


def require(name: str, *, kind: str) -> Path:
    """The file of a download of this kind, or an error that says how to get it."""
    entry = _entry(name)
    if entry.kind != kind:
        raise KbvecError(f"{name} is listed as {entry.kind}, and {kind} is needed here.")
    if path := fetched(name):
        return path
    state = "is incomplete" if entry.path.exists() else "has not been downloaded"
    raise KbvecError(f"{name} {state}. Run `kbvec fetch {name}`. {_by_hand(entry)}")


def fetch(name: str, *, progress: Progress = silent) -> Path:
    """Download `name` unless it is here, and verify it either way. Return its path.

    `$KBVEC_MIRROR` names a web folder to take the file from in place of its publisher.
    """
    entry = _entry(name)
    if entry.path.is_file():
        with entry.path.open("rb") as stream:
            fault = _fault(entry, iter(lambda: stream.read(BLOCK_BYTES), b""))
        if fault:
            raise KbvecError(f"{entry.path} {fault}. Delete it, and fetch {name} again.")
        return entry.path
    mirror = os.environ.get("KBVEC_MIRROR")
    url = f"{mirror.rstrip('/')}/{entry.path.name}" if mirror else entry.url
    with atomic_file(entry.path, overwrite=True) as draft:

        def saved() -> Iterator[bytes]:
            for block in _receive(entry, url, progress):
                draft.write(block)
                yield block

        if fault := _fault(entry, saved()):
            raise KbvecError(f"The file from {url} {fault}, so it was not kept. {_by_hand(entry)}")
    return entry.path


def _entry(name: str) -> Download:
    entries = catalogue()
    if name not in entries:
        raise KbvecError(f"There is no download {name!r}. Choose from: {', '.join(entries)}.")
    return entries[name]


def _by_hand(entry: Download) -> str:
    return f"To get it by hand, download {entry.url} and save it as {entry.path}"


def _receive(entry: Download, url: str, progress: Progress) -> Iterator[bytes]:
    import requests
    from urllib3.exceptions import HTTPError

    try:
        plain = {"Accept-Encoding": "identity"}
        with requests.get(url, headers=plain, stream=True, timeout=_TIMEOUT_SECONDS) as response:
            if not response.ok:
                raise KbvecError(f"{url} answered {response.status_code}. {_by_hand(entry)}")
            total, done = entry.size or response.raw.length_remaining or 0, 0
            for block in _once_gzipped(response.raw.stream(1 << 18, decode_content=False)):
                done += len(block)
                progress(f"Downloading {entry.name}", done, max(done, total))
                yield block
    except (requests.RequestException, HTTPError) as error:
        raise KbvecError(
            f"Cannot download {url}: the connection failed or broke off "
            f"({type(error).__name__}). {_by_hand(entry)}"
        ) from error


def _once_gzipped(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """The .gz file in a reply. Its headers cannot tell whether the server gzipped it again.

    Some label a .gz file as gzip-encoded and send it as it is.
    """
    start = b""
    while len(start) < 1 << 16 and (block := next(blocks, b"")):
        start += block
    whole = chain([start], blocks)
    return _gunzipped(whole) if _is_gzipped_twice(start) else whole


def _is_gzipped_twice(start: bytes) -> bool:
    return (
        start.startswith(_GZIP) and zlib.decompressobj(_GZIP_WINDOW).decompress(start, 2) == _GZIP
    )


def _gunzipped(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The content of a gzip file. Damage is a `zlib.error`, and a cut an `EOFError`."""
    member = zlib.decompressobj(_GZIP_WINDOW)
    for block in blocks:
        while block:
            if member.eof:
                member = zlib.decompressobj(_GZIP_WINDOW)
            yield member.decompress(block, BLOCK_BYTES)
            block = member.unused_data if member.eof else member.unconsumed_tail
    yield member.flush()
    if not member.eof:
        raise EOFError


def _fault(entry: Download, blocks: Iterable[bytes]) -> str | None:
    """What is wrong with this content, if anything. Stops reading as soon as that is clear."""
    algorithm, _, expected = (entry.checksum or "sha256:").partition(":")
    digest = hashlib.new(algorithm, usedforsecurity=False)
    size, limit = 0, entry.size or MAX_BYTES

    def counted() -> Iterator[bytes]:
        nonlocal size
        for block in filter(None, blocks):
            if not size and not block.startswith(_GZIP):
                raise ValueError("is not a gzip file")
            if not size and _is_gzipped_twice(block):
                raise ValueError("is gzipped twice")
            size += len(block)
            if size > limit:
                raise ValueError(f"has more than {limit:,} bytes")
            digest.update(block)
            yield block

    try:
        # Where no checksum is published, gzip's own is the only one.
        for _ in counted() if expected else _gunzipped(counted()):
            pass
    except ValueError as fault:
        return str(fault)
    except zlib.error:
        return "is damaged"
    except EOFError:
        return f"is cut off after {size:,} bytes"
    if size < (entry.size or 1):
        return f"is cut off after {size:,} bytes"
    if expected and digest.hexdigest() != expected:
        return f"has the {algorithm} checksum {digest.hexdigest()}, not {expected}"
    return None
