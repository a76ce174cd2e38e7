"""Files for a job to read: uploads, the demo's text, and what a user names."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from kbvec.files import downloads
from kbvec.files.locations import cache_folder
from kbvec.files.output.atomic import atomic_file
from kbvec.knowledge.wordnet import wordnet


def _uploads() -> Path:
    return cache_folder().resolve() / "uploads"


def keep(name: str, content: bytes) -> Path:
    """Store a file under its own name, which readers go by, in a folder named by its content."""
    plain = re.sub(r'[\x00-\x1f<>:"|?*]', "_", re.split(r"[/\\]", name)[-1]).strip(". ")
    plain = plain.encode()[-200:].decode(errors="ignore") or "upload"
    path = _uploads() / hashlib.sha256(content).hexdigest()[:12] / plain
    if not path.is_file() or path.read_bytes() != content:
        with atomic_file(path, overwrite=True) as stream:
            stream.write(content)
    return path


def as_uploaded(text: object) -> str:
    """`text`, with each kept file called by the name that it was uploaded with."""
    folder = re.escape(f"{_uploads()}{os.sep}") + "[0-9a-f]{12}" + re.escape(os.sep)
    return re.sub(folder, "", str(text))


def demo_corpus() -> Path:
    """WordNet's distinct definitions, one on each line."""
    definitions = wordnet().senses["definition"].unique().to_pylist()
    return keep("wordnet-definitions.txt", "\n".join(filter(None, definitions)).encode())


def stamp(*sources: str) -> tuple[int, int]:
    """The bytes in these files, folders or downloads, and the time of their latest change."""
    facts = []
    for source in sources:
        path = downloads.fetched(source) or Path(source)
        with suppress(OSError):  # Reading it will give the cause.
            files = path.rglob("*") if path.is_dir() else [path]
            facts += [file.stat() for file in files if file.is_file()]
    return sum(each.st_size for each in facts), max((each.st_mtime_ns for each in facts), default=0)
