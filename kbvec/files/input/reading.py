"""One file as it is being read: its content, its format, and the line that says how that went."""

import codecs
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Generic, TypeVar

from kbvec.errors import KbvecError, announce
from kbvec.files.input import compressed
from kbvec.files.input.file import InputFile, PathName
from kbvec.files.input.text import Decoder
from kbvec.progress import Progress, silent

MAX_TEXT_BYTES = 256 << 20
MAX_LINES = 5_000_000

_START_BYTES = 1 << 18
_INVISIBLE = re.compile("[\ufeff\u200b\u00ad\x1a]")
DOCUMENT_SUFFIXES = (".numbers", ".pages", ".pdf", ".doc", ".docx", ".odt", ".rtf")

Reader = TypeVar("Reader", covariant=True)


@dataclass(frozen=True)
class Format(Generic[Reader]):
    """A way to read one kind of input. `settings` are those of `InputFile` that it honours."""

    name: str
    description: str
    recognizes: Callable[["Reading"], bool]
    read: Reader
    settings: tuple[str, ...] = ("encoding",)


class Reading:
    """Readers take a file's content from here, and `note` how they understood it.

    If `file` is a folder, `path` is one of its files. If that is a zip archive, so is `member`.
    """

    def __init__(
        self,
        file: PathName,
        progress: Progress = silent,
        *,
        path: Path | None = None,
        member: compressed.Member | None = None,
    ) -> None:
        self.file = InputFile.of(file)
        self.path = path or self.file.path
        self.progress = progress
        self.member = member
        self.format = self.description = ""
        self.facts: list[str] = []
        self.notices: list[str] = []
        self.assumed = False
        self.is_recoded = False

    def __str__(self) -> str:
        return f"{self.path}, {self.member.name}" if self.member else str(self.path)

    @cached_property
    def name(self) -> Path:
        """That of the content, without any compression's ending."""
        return compressed.unpacked_name(self.path, self.member)

    @property
    def suffix(self) -> str:
        return self.name.suffix.lower()

    def choose(self, formats: Sequence[Format[Reader]], *, strict: bool = True) -> Format[Reader]:
        """The format that is stated, or else the first that recognizes the file.

        If `strict`, a stated setting that the format has no use for is refused.
        """
        by_name = {each.name: each for each in formats}
        if self.file.format is None:
            chosen = next(each for each in formats if each.recognizes(self))
        elif self.file.format.lower() in by_name:
            chosen = by_name[self.file.format.lower()]
        else:
            raise KbvecError(
                f"{self}: there is no format {self.file.format!r} for this kind of input. "
                f"Choose from: {', '.join(by_name)}."
            )
        unused = self.file.stated.keys() - {"format", *chosen.settings}
        if strict and unused:
            raise KbvecError(
                f"{self} is read as {chosen.description}, which takes no {min(unused)}. "
                "Leave that out, or state another format."
            )
        self.format, self.description = chosen.name, chosen.description
        return chosen

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The content, unpacked."""
        with compressed.open_bytes(self.path, self.member) as stream:
            yield stream

    def blocks(self, limit: int) -> Iterator[bytes]:
        """The content a few MB at a time, with progress. More than `limit` bytes are refused."""
        return compressed.read_blocks(self.path, self.member, limit=limit, progress=self.progress)

    def text_blocks(self, limit: int) -> Iterator[bytes]:
        """`blocks`, as UTF-8 whatever the file's encoding. It `is_recoded` from then on."""
        decoder = Decoder(self.file, str(self))
        self.is_recoded = True
        yield from decoder.to_utf8(self.blocks(limit))
        self.note_encoding(decoder)

    def narrow_blocks(self, limit: int) -> Iterator[bytes]:
        """`blocks` in which ASCII is single bytes. For that, UTF-16 and UTF-32 are recoded."""
        is_wide = codecs.lookup(self.file.encoding or "utf-8").name.startswith(("utf-16", "utf-32"))
        blocks = self.text_blocks(limit) if is_wide or self._is_utf16 else self.blocks(limit)
        yield next(blocks, b"").removeprefix(codecs.BOM_UTF8)
        yield from blocks

    @cached_property
    def _first_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read(_START_BYTES)

    @property
    def _is_utf16(self) -> bool:
        return self._first_bytes.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))

    @cached_property
    def start(self) -> bytes:
        """The first bytes, to tell the format by: with no byte-order mark, and UTF-16 as UTF-8."""
        if self._is_utf16:
            return self._first_bytes.decode("utf-16", errors="replace").encode()
        return self._first_bytes.removeprefix(codecs.BOM_UTF8)

    @cached_property
    def lines(self) -> list[str]:
        """All lines of a file that is small enough to hold."""
        if self.suffix in DOCUMENT_SUFFIXES:
            raise KbvecError(f"kbvec cannot read {self} in that format. Save it as .xlsx or CSV.")
        decoder = Decoder(self.file, str(self))
        text = decoder.decode(b"".join(self.blocks(MAX_TEXT_BYTES)))
        self.note_encoding(decoder)
        if not text or text.isspace():
            raise KbvecError(f"{self} is empty. Name a file with rows in it.")
        if not text.isascii() or "\x1a" in text:
            text = _INVISIBLE.sub("", text)
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if text.count("\n") > MAX_LINES:
            raise KbvecError(
                f"{self} has more than {MAX_LINES:,} lines, the limit. Split the file."
            )
        lines = text.split("\n")
        if len(longest := max(lines, key=len)) > compressed.MAX_LINE_BYTES:
            raise compressed.long_line(f"{self}, line {lines.index(longest) + 1:,}")
        return lines

    def note(self, fact: str, *, assumed: bool = False) -> None:
        """Add to the line that says how the file was read."""
        if fact not in self.facts:
            self.facts.append(fact)
        self.assumed |= assumed

    def note_encoding(self, decoder: Decoder) -> None:
        self.note(str(decoder), assumed=decoder.is_guess)

    def finish(self, result: str) -> tuple[str, tuple[str, ...]]:
        """Log and return that line, and the notices. The line is one too if it assumes anything."""
        line = f"Read {self} as {self.description}: {'; '.join([*self.facts, result])}."
        if self.assumed:
            return line, announce([*self.notices, line])
        notices = announce(self.notices)
        logging.getLogger("kbvec").info(line)
        return line, notices
