"""The words of a file of vectors: decoding its own, or reading a list that goes with it."""

import json
import re
from contextlib import suppress
from dataclasses import replace

from kbvec.errors import KbvecError
from kbvec.files.input.file import InputFile, PathName
from kbvec.files.input.reading import Reading
from kbvec.files.input.tables import read_tables
from kbvec.files.input.text import UTF_8, Decoder, is_utf8
from kbvec.vectors.formats.columns import names_words

# Published files in UTF-8 have a few words that are broken anywhere.
_MOST_BROKEN = 0.01


def decode_words(reading: Reading, labels: list[bytes]) -> list[str]:
    """In one encoding. word2vec cuts long words off in mid-character, which `�` then marks."""
    if reading.is_recoded:
        return [label.decode() for label in labels]
    if reading.file.encoding in (None, "utf-8", UTF_8) and _is_mostly_utf8(reading, labels):
        words = [label.decode(errors="replace") for label in labels]
        if broken := [word for word in words if "\ufffd" in word]:
            reading.notices.append(
                f"{reading}: put \ufffd for broken UTF-8 in words "
                f"({len(broken):,}, such as {broken[0]!r})."
            )
        reading.note(UTF_8)
        return words
    decoder = Decoder(reading.file, f"{reading}, among its words")
    words = decoder.decode(b"\n".join(label.replace(b"\n", b"\r") for label in labels)).split("\n")
    reading.note_encoding(decoder)
    return words


def _is_mostly_utf8(reading: Reading, labels: list[bytes]) -> bool:
    beyond = [label for label in labels if not label.isascii()]
    invalid = [label for label in beyond if not is_utf8(label + b" ")]
    broken = sum(not is_utf8(label) for label in invalid)
    # Latin-1's `café` looks cut off too, so some word must be whole, unless word2vec wrote it.
    has_proof = len(invalid) < len(beyond) or reading.format == "binary"
    return not invalid or (has_proof and broken <= _MOST_BROKEN * len(beyond))


def read_words(vectors: Reading, source: PathName, rows: int) -> list[str]:
    """A word for each of `rows`: from lines, a table's column, or a JSON list or map to rows."""
    reading = Reading(replace(InputFile.of(source), encoding=vectors.file.encoding))
    words = _from_json(reading) if reading.suffix == ".json" else _from_lines(reading)
    if len(words) == rows + 1 and names_words(words[0]):
        words = words[1:]
    if len(words) != rows:
        raise KbvecError(
            f"{reading} lists {len(words):,} words, but {vectors} has {rows:,} rows. "
            "Give one word for each row, in their order."
        )
    vectors.note(f"the words of {reading} in {reading.facts[0]}", assumed=reading.assumed)
    return words


def _from_json(reading: Reading) -> list[str]:
    with suppress(ValueError, TypeError, RecursionError):
        listed = json.loads("\n".join(reading.lines))
        if isinstance(listed, dict) and sorted(listed.values()) == list(range(len(listed))):
            return sorted(listed, key=listed.__getitem__)
        if isinstance(listed, list) and all(isinstance(word, str) for word in listed):
            return listed
    raise KbvecError(f"{reading} is neither a list of words nor a map from each word to its row.")


def _from_lines(reading: Reading) -> list[str]:
    lines = [line for line in reading.lines if line]
    if reading.suffix == ".csv":
        rows = [row.cells for row in read_tables(reading)[0].rows]
    elif all(re.fullmatch(r"\S+ \d+", line) for line in lines):  # gensim's words and counts
        rows = [line.split() for line in lines]
    else:
        rows = [line.split("\t") for line in lines]
    named = [column for column, name in enumerate(rows[0]) if names_words(name)]
    numbered = len(rows[-1]) > 1 and all(row[0].isdigit() for row in rows[1:])
    column = named[0] if named else int(numbered)
    return [row[column] if column < len(row) else "" for row in rows]
