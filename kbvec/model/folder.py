"""A model's folder on disk: one writer at a time, and never a half-written model.

A model is written as a draft elsewhere. For a new folder, the draft is renamed. Otherwise its files
are moved in: each is named after its content, so replacing `manifest.json` switches from the
earlier model to the new one. Only files that a manifest or the journal lists are ever deleted.
"""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

from kbvec.errors import KbvecError
from kbvec.files.checksums import sha256
from kbvec.files.locations import DATA, cache_folder
from kbvec.files.output.atomic import (
    OVERWRITE,
    atomic_file,
    check_writable,
    real_path,
    synced_file,
    writing,
)
from kbvec.files.output.drafts import draft_for

FORMAT = "kbvec-model"
FORMAT_VERSION = 2
MANIFEST = "manifest.json"
# The files that a save was moving in or out when it ended.
_JOURNAL = ".kbvec-journal"

Writer = Callable[[IO[bytes]], object]


def _holds_model(folder: Path) -> bool:
    """A cut-off manifest of ours still names its format."""
    return (folder / MANIFEST).is_file() and FORMAT.encode() in (folder / MANIFEST).read_bytes()


def is_model_file(path: Path) -> bool:
    path = real_path(path)
    return path.name in {MANIFEST, *_listed(path.parent)} and _holds_model(path.parent)


def check_claimable(folder: Path, *, overwrite: bool) -> None:
    """Refuse a folder that holds a model, unless `overwrite`, or that holds anything else."""
    with writing(folder):
        if folder.exists() and not folder.is_dir():
            raise KbvecError(f"{folder} is a file. Name a folder for the model.")
        check_writable(folder, real_path(folder))
        if _holds_model(folder):
            if not overwrite:
                raise KbvecError(f"{folder} holds a model. Choose another folder.", OVERWRITE)
        elif {path.name for path in folder.glob("[!.]*")} - _journal(folder):
            raise KbvecError(f"{folder} holds other files. Choose a new or empty folder.")


@contextmanager
def claim(folder: Path, *, overwrite: bool) -> Iterator[Path]:
    """Hold `folder` against other runs. The lock is in the cache, so a kill leaves nothing here."""
    name = hashlib.sha256(os.fsencode(os.path.normcase(real_path(folder)))).hexdigest()[:32]
    lock = FileLock(cache_folder() / "locks" / name, blocking=False)
    with suppress(OSError):  # A cache that cannot be written must not stop a save.
        try:
            lock.acquire()
        except Timeout:
            raise KbvecError(f"Another run is writing {folder}. Choose another folder.") from None
    try:
        check_claimable(folder, overwrite=overwrite)
        yield folder
    finally:
        lock.release()


def write_folder(
    folder: Path,
    record: dict[str, Any],
    files: Mapping[str, Writer | Path],
    shareable: Iterable[Path] = (),
    *,
    overwrite: bool,
) -> None:
    """Write `files`, keyed by names such as `base.npy`, and their manifest, to a claimed folder.

    A `Path` in place of a writer is a file in kbvec's own data, which is shared and not copied.
    So is any of the `shareable` files there that turns out to have the same content.
    """
    target, twins = real_path(folder), {path.name: path for path in shareable}
    with writing(folder), draft_for(target, folder=True) as draft:
        entries = {}
        for name, source in files.items():
            stored = source if isinstance(source, Path) else _write(draft / name, source, target)
            entries[name] = _entry(stored, draft, twins)
        content = {"format": FORMAT, "format_version": FORMAT_VERSION, **record, "files": entries}
        text = json.dumps(content, indent=1, ensure_ascii=False) + "\n"
        _write(draft / MANIFEST, lambda stream: stream.write(text.encode()), target)
        check_claimable(folder, overwrite=overwrite)
        if target.exists():
            _move_in(draft, target)
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.rename(target)


def _write(path: Path, writer: Writer, target: Path) -> Path:
    with synced_file(path, like=target / MANIFEST) as stream:
        writer(stream)
    return path


def _entry(path: Path, draft: Path, twins: Mapping[str, Path]) -> dict[str, str]:
    """The manifest's entry for a file. One in the draft gets its checksum into its name."""
    digest = sha256(path)
    if path.parent == draft:
        name = f"{path.stem}-{digest[:12]}{path.suffix}"
        if name not in twins:
            return {"file": path.rename(draft / name).name, "sha256": digest}
        path.unlink()
        path = twins[name]
    return {"shared": path.relative_to(DATA).as_posix(), "sha256": digest}


def _move_in(draft: Path, folder: Path) -> None:
    """Replace the folder's model with the draft's, and keep its other files."""
    new = _listed(draft)
    _write_journal(folder, _journal(folder) | _listed(folder) | new)
    try:
        for name in sorted(new):
            # A file that is in use cannot be replaced on Windows, and need not be.
            if not (folder / name).is_file() or sha256(folder / name) != sha256(draft / name):
                (draft / name).replace(folder / name)
        (draft / MANIFEST).replace(folder / MANIFEST)
    finally:
        unused = _journal(folder) - _listed(folder)
        for name in unused:
            with suppress(OSError):  # It stays in the journal, for the next save.
                (folder / name).unlink()
        _write_journal(folder, {name for name in unused if (folder / name).exists()})


def _listed(folder: Path) -> set[str]:
    """The names of the files that the folder's manifest lists, if it has one that can be read."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        entries = json.loads((folder / MANIFEST).read_bytes())["files"].values()
        return {Path(entry["file"]).name for entry in entries if "file" in entry}
    return set()


def _journal(folder: Path) -> set[str]:
    with suppress(OSError, ValueError):
        return {Path(name).name for name in (folder / _JOURNAL).read_text("utf-8").splitlines()}
    return set()


def _write_journal(folder: Path, names: set[str]) -> None:
    if not names:
        (folder / _JOURNAL).unlink(missing_ok=True)
        return
    with atomic_file(folder / _JOURNAL, overwrite=True) as stream:
        stream.write("\n".join(sorted(names)).encode())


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
        for name, digest in zip(paths, pool.map(sha256, paths.values()), strict=True):
            if digest != entries[name]["sha256"]:
                raise ValueError(f"{paths[name].name} does not match its checksum")
    return record, paths
