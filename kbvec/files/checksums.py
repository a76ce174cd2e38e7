"""Checksums of files: SHA-256 to name content, and CRC-32 to find damage quickly."""

import hashlib
import zlib
from pathlib import Path

from kbvec.files.input.compressed import unreadable

_BLOCK_BYTES = 1 << 20


def sha256(path: Path) -> str:
    """In hexadecimal."""
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise unreadable(path, error) from error


def crc32(path: Path) -> int:
    checksum = 0
    with path.open("rb") as stream:
        while block := stream.read(_BLOCK_BYTES):
            checksum = zlib.crc32(block, checksum)
    return checksum
