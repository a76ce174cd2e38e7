"""A model's folder on disk: one writer at a time, and never a half-written model.

Each data file is named after its content, and `manifest.json` lists them with their checksums.
Replacing that one file switches from the earlier model to the new one; only then do the earlier
model's files go.
"""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

from kbvec.errors import KbvecError
from kbvec.files.atomic import atomic_file, writing
from kbvec.files.locations import DATA

FORMAT = "kbvec-model"
FORMAT_VERSION = 1
MANIFEST = "manifest.json"
_LOCK = ".kbvec-lock"
_OURS = re.compile(r"[a-z0-9_]+-[0-9a-f]{12}\.(npy|parquet)|\..+\.partial|\.kbvec-\w+(\.\w+)?")

Writer = Callable[[IO[bytes]], object]


def checksum(path: Path) -> str:
    """A file's SHA-256, in hexadecimal."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def check_claimable(folder: Path, *, overwrite: bool) -> None:
    """Refuse a folder that holds a model, unless `overwrite`, or that holds anything else."""
    with writing(folder):
        if folder.exists() and not folder.is_dir():
            raise KbvecError(f"{folder} is a file. Name a folder for the model.")
    if (folder / MANIFEST).exists():
        if not overwrite:
            raise KbvecError(f"{folder} holds a model. Choose another folder, or pass --overwrite.")
        with suppress(ValueError):  # A cut-off manifest of ours still names its format.
            if FORMAT in (folder / MANIFEST).read_text(encoding="utf-8"):
                return
    if folder.exists() and any(not _OURS.fullmatch(path.name) for path in folder.glob("[!.]*")):
        raise KbvecError(f"{folder} holds other files. Choose a new or empty folder.")


@contextmanager
def claim(folder: Path, *, overwrite: bool) -> Iterator[Path]:
    """Hold `folder` against other runs. A new folder goes again if nothing is written to it."""
    with writing(folder):
        check_claimable(folder, overwrite=overwrite)
        new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / _LOCK, blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise KbvecError(f"Another run is writing {folder}. Choose another folder.") from None
    try:
        check_claimable(folder, overwrite=overwrite)
        yield folder
    finally:
        with suppress(OSError):
            (folder / _LOCK).unlink()
        lock.release()
        if new and not any(folder.iterdir()):
            folder.rmdir()


def write_folder(
    folder: Path,
    record: dict[str, Any],
    files: Mapping[str, Writer | Path],
    shareable: Iterable[Path] = (),
) -> None:
    """Write `files`, keyed by names such as `base.npy`, and then the manifest, in a claimed folder.

    A `Path` in place of a writer is a file in kbvec's own data, which is shared and not copied.
    So is any of the `shareable` files there that turns out to have the same content.
    """
    before = set(folder.iterdir())
    try:
        with writing(folder):
            entries = {name: _write_file(folder, name, source) for name, source in files.items()}
        twins = {path.name: path for path in shareable}
        for name, entry in entries.items():
            if twin := twins.get(entry.get("file", "")):
                entries[name] = _write_file(folder, name, twin)
        content = {"format": FORMAT, "format_version": FORMAT_VERSION, **record, "files": entries}
        with atomic_file(folder / MANIFEST, overwrite=True) as stream:
            stream.write(json.dumps(content, indent=1, ensure_ascii=False).encode() + b"\n")
    except (KbvecError, OSError):
        _remove_ours(folder, keep=before)
        raise
    _remove_ours(folder, keep={folder / entry.get("file", "") for entry in entries.values()})


def _write_file(folder: Path, name: str, source: Writer | Path) -> dict[str, str]:
    if isinstance(source, Path):
        return {"shared": source.relative_to(DATA).as_posix(), "sha256": checksum(source)}
    draft = folder / ".kbvec-draft"
    with atomic_file(draft, overwrite=True) as stream:
        source(stream)
    digest = checksum(draft)
    final = draft.replace(folder / name.replace(".", f"-{digest[:12]}."))
    return {"file": final.name, "sha256": digest}


def _remove_ours(folder: Path, keep: set[Path]) -> None:
    for path in set(folder.iterdir()) - keep - {folder / _LOCK}:
        if _OURS.fullmatch(path.name):
            with suppress(OSError):
                path.unlink()


def read_folder(folder: Path) -> tuple[dict[str, Any], dict[str, Path]]:
    """The manifest's content and the path of each file, all checksums verified."""
    record = json.loads((folder / MANIFEST).read_bytes())
    if record["format"] != FORMAT:
        raise ValueError(f"{MANIFEST} is not kbvec's")
    if record["format_version"] > FORMAT_VERSION:
        raise KbvecError(
            f"{folder} has format version {record['format_version']}, from a newer kbvec; "
            f"this one reads up to version {FORMAT_VERSION}. Upgrade kbvec."
        )
    entries = record["files"]
    paths = {
        name: DATA / entry["shared"] if "shared" in entry else folder / Path(entry["file"]).name
        for name, entry in entries.items()
    }
    if missing := [path.name for path in paths.values() if not path.is_file()]:
        raise ValueError(f"{missing[0]} is missing")
    with ThreadPoolExecutor() as pool:
        for name, digest in zip(paths, pool.map(checksum, paths.values()), strict=True):
            if digest != entries[name]["sha256"]:
                raise ValueError(f"{paths[name].name} does not match its checksum")
    return record, paths
