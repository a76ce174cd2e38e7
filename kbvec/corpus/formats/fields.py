"""Which fields of a corpus's records hold its text, and that text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from kbvec.corpus.formats.text import as_plain_text
from kbvec.errors import KbvecError
from kbvec.files.input.reading import Reading
from kbvec.files.input.tables import plain_name

SAMPLE_RECORDS = 200
TEXT_NAMES = ("text", "body", "content", "contents")
# Names and labels are short. Anything longer is text.
MOST_WORDS_IN_A_NAME = 3

Keys = tuple[str, ...]
"""The way to a field through nested objects. Lists on the way take no key."""


def texts_in(reading: Reading, records: Iterable[object]) -> Iterator[str]:
    """The text of the fields that are stated, or that the first records show to hold it."""
    records = iter(records)
    sample = list(islice(records, SAMPLE_RECORDS))
    found: dict[Keys, list[str]] = defaultdict(list)
    for keys, value in _leaves(sample):
        text = _text(value, errors="ignore")
        found[keys].append("" if "\0" in text else text)  # Bytes may be a picture.
    names = {keys: ".".join(keys) if keys else "text" for keys in found}
    chosen = _text_fields(reading, {names[keys]: found[keys] for keys in found}) if found else []
    fields = [keys for name in chosen for keys in found if names[keys] == name]
    if not fields:
        return
    reading.note(f"the text of {' and '.join(map(repr, chosen))}")
    try:
        for record in chain(sample, records):
            for keys in fields:
                yield _text_at(record, keys)
    except UnicodeDecodeError as error:
        raise KbvecError(f"{reading} holds bytes that are not UTF-8. Save them as text.") from error


def _leaves(values: list[object], keys: Keys = ()) -> Iterator[tuple[Keys, object]]:
    """Every field of these records, and of the objects and lists of objects in them."""
    for value in values:
        if isinstance(value, dict):
            for key, inner in value.items():
                yield from _leaves([inner], (*keys, key))
        elif isinstance(value, list) and any(isinstance(each, dict | list) for each in value):
            yield from _leaves(value, keys)
        else:
            yield keys, value


def _text_at(value: object, keys: Keys) -> str:
    if not keys:
        return _text(value)
    if isinstance(value, list):
        return "\n".join(_text_at(each, keys) for each in value)
    return _text_at(value.get(keys[0]), keys[1:]) if isinstance(value, dict) else ""


def _text(value: object, errors: str = "strict") -> str:
    """A string as it is. A list of sentences gives a line for each, and one of tokens a line."""
    if isinstance(value, str):
        return value
    if not isinstance(value, list):
        return value.decode(errors=errors) if isinstance(value, bytes) else ""
    parts = [_text(each, errors) for each in value]
    return ("\n" if any(" " in part for part in parts) else " ").join(parts)


def _text_fields(reading: Reading, sample: dict[str, list[str]]) -> list[str]:
    """The stated fields, or else the one named for text, or the only one that holds sentences.

    There are none in a file of labels or settings that lies in a folder or an archive.
    """
    names = list(sample)
    wanted = TEXT_NAMES if reading.file.columns is None else reading.file.columns.split(",")
    named = [name for key in wanted for name in names if plain_name(name) == plain_name(key)]
    sentences = [name for name in names if _has_sentences(sample[name])]
    if not named and not sentences and (reading.member or reading.path != reading.file.path):
        return []
    if reading.file.columns is not None:
        if set(map(plain_name, wanted)) - set(map(plain_name, named)):
            raise KbvecError(
                f"{reading} has no field {reading.file.columns!r}. It has {', '.join(names[:20])}."
            )
        return named
    # A field such as `content` may hold only a label, beside another that holds the text.
    sizes = {name: sum(map(len, texts)) for name, texts in sample.items()}
    most = max((sizes[name] for name in sentences), default=0)
    named = [name for name in named if name in sentences or sizes[name] >= most]
    fields = named or [name for name in names if _has_spaces(sample[name])]
    if len(fields) != 1:
        longest = max(fields or names, key=sizes.__getitem__)
        raise KbvecError(
            f"{reading}: cannot tell which of its fields holds the text: "
            f"{', '.join((fields or names)[:20])}.",
            reading.file.remedy("To name one or more", "columns", longest),
            as_plain_text(reading),
        )
    return fields


def _has_spaces(texts: list[str]) -> bool:
    filled = [text for text in texts if text]
    return 2 * sum(bool(re.search(r"[^\W\d]\W?\s+\w", text)) for text in filled) > len(filled)


def _has_sentences(texts: list[str]) -> bool:
    lengths = [len(text.split()) for text in texts if text]
    return _has_spaces(texts) and sum(lengths) > MOST_WORDS_IN_A_NAME * len(lengths)
