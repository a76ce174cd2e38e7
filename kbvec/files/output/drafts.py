"""Drafts of files and folders, which a kill leaves neither in the user's way nor for good.

A draft is made beside its target, so that it inherits that folder's group and access rules, and is
then moved into the cache if both are on one file system. A journal in the cache names it, and is
locked while its writer lives. Whatever an unlocked journal names is deleted by the next writer.
"""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from kbvec.files.locations import cache_folder

_SUFFIX = ".partial"


@contextmanager
def draft_for(target: Path, *, folder: bool = False) -> Iterator[Path]:
    """An empty file or folder that can be renamed to `target`. If it is not, it is deleted."""
    remove_abandoned_drafts()
    name = uuid.uuid4().hex[:16]
    home = next(place for place in (target, *target.parents) if place.is_dir())
    draft = home / f".kbvec-{name}{_SUFFIX}"
    journal = cache_folder() / "drafts" / f"{name}.journal"
    with ExitStack() as stack:
        with suppress(OSError):  # A cache that cannot be written must not stop a save.
            stack.enter_context(_journal_of(draft, journal))
        stack.callback(remove, draft)
        (draft.mkdir if folder else draft.touch)()
        with suppress(OSError):
            draft = draft.rename(journal.with_suffix(_SUFFIX))
        yield draft


@contextmanager
def _journal_of(draft: Path, journal: Path) -> Iterator[None]:
    journal.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(journal.with_suffix(".lock")):
            journal.write_bytes(os.fsencode(draft))
            yield
    finally:
        _remove_entry(journal)


def remove_abandoned_drafts() -> None:
    """Delete the drafts of writers that were killed."""
    for journal in (cache_folder() / "drafts").glob("*.journal"):
        with suppress(OSError):  # A held lock times out, which is one of these.
            with FileLock(journal.with_suffix(".lock"), blocking=False):
                draft = Path(os.fsdecode(journal.read_bytes()))
                if draft.name == f".kbvec-{journal.stem}{_SUFFIX}":
                    remove(draft)
            _remove_entry(journal)


def _remove_entry(journal: Path) -> None:
    for suffix in (_SUFFIX, ".lock", journal.suffix):
        remove(journal.with_suffix(suffix))


def remove(path: Path) -> None:
    """Delete a file or a folder of our own making, as far as that is possible."""
    with suppress(OSError, ValueError):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()
