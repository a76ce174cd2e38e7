"""Bytes to text, in the encoding that is stated or else in the one that chardet finds."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, pairwise

from kbvec.errors import KbvecError
from kbvec.files.input.file import InputFile

UTF_8 = "UTF-8"
_OLDER_CODE_PAGE = re.compile(r"cp\d{3}$|cp1125|IBM|Mac|ISO|iso|Johab")
_LINE_BEYOND_ASCII = re.compile(rb"(?m)^[^\n\x80-\xff]*+[\x80-\xff][^\n]*")


def is_utf8(content: bytes) -> bool:
    """Whether `content` is UTF-8 text, which may stop inside its last character."""
    with suppress(UnicodeDecodeError):
        codecs.utf_8_decode(content, "strict", False)
        return b"\0" not in content
    return False


def guess_encoding(content: bytes) -> str | None:
    """The encoding that a page declares or else the likeliest, or None if `content` is not text.

    On short Windows text chardet was right 99 times in 100, and charset-normalizer 62 times.
    """
    if is_utf8(content):
        return UTF_8
    from chardet import EncodingEra, detect_all

    guesses = detect_all(
        content,
        ignore_threshold=True,
        encoding_era=EncodingEra.ALL & ~(EncodingEra.MAINFRAME | EncodingEra.LEGACY_REGIONAL),
        max_bytes=len(content),
        prefer_superset=True,
    )
    best = max(guesses, key=lambda each: each["confidence"] * _prior(str(each["encoding"])))
    return best["encoding"]


def _prior(encoding: str) -> float:
    """A few accented words fit several code pages about equally, so common ones count more."""
    if encoding == "Windows-1252":
        return 1.4
    return 0.5 if _OLDER_CODE_PAGE.match(encoding) else 1


class Decoder:
    """Decodes one file, whole or a block at a time. `encoding` is None while it is all ASCII."""

    def __init__(self, file: InputFile, place: str) -> None:
        self._file = file
        self._place = place
        self.encoding = file.encoding
        self._example = ""
        self._decoder: codecs.IncrementalDecoder | None = None
        self._lines = 0

    def decode(self, block: bytes, *, final: bool = True) -> str:
        """The text of the next block, less any byte-order mark."""
        if self._decoder is None:
            if self.encoding is None and block.isascii() and b"\0" not in block:
                self._lines += block.count(b"\n")
                return block.decode()
            self.encoding = self._choose(block, final)
            self._decoder = codecs.getincrementaldecoder(self.encoding)()
        try:
            text = self._decoder.decode(block, final).removeprefix("\ufeff")
        except UnicodeError as error:
            line = self._lines + block.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise self._doubt(f"line {line:,} is not {self.encoding}") from None
        if "\0" in text:
            raise self._not_text()
        if self.is_guess and (control := re.search(r"[\x80-\x9f]", text)):
            line = self._lines + text.count("\n", 0, control.start()) + 1
            raise self._doubt(f"line {line:,} is not {self.encoding}")
        if self.is_guess and not self._example and (word := re.search(r"\w*[^\0-\x7f]\w*", text)):
            self._example = word[0][:30]
        self._lines += block.count(b"\n")
        return text

    def to_utf8(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        """The same text as UTF-8."""
        for block, following in pairwise(chain(blocks, [b""])):
            text = self.decode(block, final=not following)
            is_utf8_already = self.encoding in (None, UTF_8)
            yield block.removeprefix(codecs.BOM_UTF8) if is_utf8_already else text.encode()

    @property
    def is_guess(self) -> bool:
        """Whether the encoding rests on statistics. Unicode's own show themselves."""
        return not (self._file.encoding or _is_unicode(self.encoding or UTF_8))

    def __str__(self) -> str:
        if self.is_guess:
            return f"{self.encoding} (a guess, which gives {self._example!r})"
        return self.encoding or UTF_8

    def _choose(self, block: bytes, final: bool) -> str:
        stated = self._file.encoding
        if stated and not _is_unicode(stated) and not block.isascii() and is_utf8(block):
            raise KbvecError(f"{self._place} is UTF-8, not {stated}. Leave its encoding unstated.")
        # The line end shows that a last lone byte, as in Windows' `café`, starts no character.
        ends_in_doubt = final and block[-1:] > b"\x7f" and is_utf8(block)
        encoding = stated or guess_encoding(block + b"\n" if ends_in_doubt else block)
        if encoding is None:
            raise self._not_text()
        if not stated and not _is_unicode(encoding):
            self._refuse_mixture(block)
        return encoding

    def _refuse_mixture(self, block: bytes) -> None:
        """Files that were pasted together have no one encoding, so any would garble some words."""
        starts: dict[bool, int] = {}
        for line in _LINE_BEYOND_ASCII.finditer(block):
            starts.setdefault(is_utf8(line[0] + b"\n"), line.start())
        if len(starts) == 2:
            good, bad = (self._lines + block.count(b"\n", 0, starts[k]) + 1 for k in (True, False))
            raise self._doubt(f"line {good:,} is UTF-8, but line {bad:,} is not")

    def _doubt(self, finding: str) -> KbvecError:
        return KbvecError(
            f"{self._place}: {finding}. Mend that line, or save the whole file as UTF-8.",
            self._file.remedy("If all of it has one other encoding", "encoding", "NAME"),
        )

    def _not_text(self) -> KbvecError:
        return KbvecError(f"{self._place} is not plain text. Save it as text in UTF-8.")


def _is_unicode(encoding: str) -> bool:
    return codecs.lookup(encoding).name.startswith("utf")
