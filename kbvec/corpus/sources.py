"""Find a corpus's files, and cut them into blocks that can be tokenised apart."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from kbvec.corpus.blocks import LINE_END, TOKEN_END
from kbvec.errors import KbvecError
from kbvec.files.input.compressed import unreadable

LONGEST_UNBROKEN_BYTES = 1 << 26


def find_files(path: Path) -> list[Path]:
    """`path`, or a folder's files in name order, less the hidden ones."""
    try:
        files = list(_walk(path, frozenset()))
    except OSError as error:
        raise unreadable(error.filename, error) from error
    if not files:
        raise KbvecError(f"The folder {path} holds no files. Name one that holds text.")
    return files


def _walk(path: Path, entered: frozenset[Path]) -> Iterator[Path]:
    """Links are followed, except back into a folder that is being read."""
    if path.is_file():
        yield path
    elif not path.exists():
        raise KbvecError(f"There is no file or folder {path}. Check the name.")
    elif not path.is_dir():
        raise KbvecError(f"{path} is a pipe or a device. Save the text to a file first.")
    elif path.resolve() not in entered:
        for child in sorted(path.iterdir()):
            if not child.name.startswith("."):
                yield from _walk(child, entered | {path.resolve()})


def describe_file(path: Path) -> dict[str, Any]:
    """A file's name, size and checksum."""
    try:
        with path.open("rb") as stream:
            return describe_stream(path.name, stream)
    except OSError as error:
        raise unreadable(path, error) from error


def describe_stream(name: str, stream: Any) -> dict[str, Any]:
    """`name`, with the size and checksum of all of `stream`."""
    stream.seek(0)
    checksum = hashlib.file_digest(stream, "sha256").hexdigest()
    return {"name": name, "size": stream.tell(), "sha256": checksum}


def cut_blocks(blocks: Iterable[bytes], name: str, gaps: Sequence[bytes]) -> Iterator[bytes]:
    """The same bytes, in blocks that end between words, at one of `gaps`.

    The first of `gaps` is a line's end, and is added to the last block.
    """
    held, offset = b"", 0
    for fresh in blocks:
        if end := max(held.rfind(gap) for gap in gaps) + 1:
            yield held[:end]
        elif len(held) > LONGEST_UNBROKEN_BYTES:
            raise KbvecError(
                f"{name} runs for over {LONGEST_UNBROKEN_BYTES >> 20} MB from byte {offset:,} "
                "without a space. Put spaces between its words."
            )
        held, offset = held[end:] + fresh, offset + end
    yield held + gaps[0]


def spool_token_lists(lines: Iterable[Any], spool: IO[bytes]) -> None:
    """Write lists of tokens in the form that `tokenize_given` reads."""
    for number, line in enumerate(lines, 1):
        try:
            if isinstance(line, str):
                raise TypeError("it is one string")
            spool.write(TOKEN_END.join(map(str.encode, line)) + LINE_END)
        except (TypeError, UnicodeError) as error:
            raise KbvecError(
                f"Item {number:,} of the corpus is not a list of strings ({error}). "
                "Give paths, or lists of tokens such as [['a', 'cat'], ['a', 'dog']]."
            ) from error
