"""The documents of a corpus: files, and the files in folders and zip archives."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kbvec.corpus.formats import FORMATS, records
from kbvec.corpus.formats.text import Task
from kbvec.errors import KbvecError
from kbvec.files.input.compressed import is_zip, zip_members
from kbvec.files.input.file import InputFile
from kbvec.files.input.reading import DOCUMENT_SUFFIXES, Reading
from kbvec.files.input.tables import is_workbook
from kbvec.files.input.text import guess_encoding
from kbvec.progress import Progress, silent

# What a saved web page or Windows leaves beside documents: text, but no prose.
_CODE_SUFFIXES = (".css", ".js", ".svg", ".ini")
_NAMES_SHOWN = 10


class Document(NamedTuple):
    """How a file, or a `member` of it, was read. `format` is empty if it was skipped."""

    member: str
    format: str
    facts: list[str]
    assumed: bool


def file_tasks(
    source: InputFile, path: Path, documents: list[Document], progress: Progress
) -> Iterator[Task]:
    """The tasks for `path`, which is `source` or lies in it. Each document joins `documents`."""
    if not is_zip(path):
        yield from _tasks(
            Reading(source, progress, path=path), documents, is_named=path == source.path
        )
        return
    with zip_members(path) as members:
        for done, member in enumerate(members):
            progress(path.name, done, len(members))
            own = progress if len(members) == 1 else silent
            reading = Reading(source, own, path=path, member=member)
            yield from _tasks(reading, documents, is_named=False)


def _tasks(reading: Reading, documents: list[Document], *, is_named: bool) -> Iterator[Task]:
    description = ""
    if _holds_text(reading) and (is_named or reading.suffix not in _CODE_SUFFIXES):
        for task in reading.choose(FORMATS, strict=is_named).read(reading):
            description = reading.description
            yield task
    elif is_named:
        raise KbvecError(f"{reading} is not text. Save it as plain text or HTML, or leave it out.")
    member = reading.member.name if reading.member else ""
    documents.append(Document(member, description, reading.facts, reading.assumed))


def _holds_text(reading: Reading) -> bool:
    if is_workbook(reading) or records.PARQUET.recognizes(reading):
        return True
    if reading.suffix in DOCUMENT_SUFFIXES:
        return False
    return guess_encoding(reading.start) is not None


def summarize(source: InputFile, found: dict[Path, list[Document]]) -> tuple[str, tuple[str, ...]]:
    """Log and return the line that says how a file or folder was read, and its notices."""
    summary = Reading(source)
    read = [each for documents in found.values() for each in documents if each.format]
    formats = dict.fromkeys(each.format for each in read)
    summary.description = " and ".join(formats) or "nothing"
    for document in read:
        for fact in document.facts:
            summary.note(fact, assumed=document.assumed)
    skipped = [
        each.member or path.name for path in found for each in found[path] if not each.format
    ]
    if skipped:
        names = ", ".join(skipped[:_NAMES_SHOWN]) + (", …" if skipped[_NAMES_SHOWN:] else "")
        summary.notices.append(
            f"{source}: skipped what has no sentences or is not text ({len(skipped):,}): {names}."
        )
    del summary.facts[_NAMES_SHOWN:]
    return summary.finish(f"{len(read):,} file{'' if len(read) == 1 else 's'}")
