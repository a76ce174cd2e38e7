"""`read_vectors`: one way in for vector files, downloads, gensim objects and spaCy models."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from kbvec.errors import KbvecError
from kbvec.files import downloads
from kbvec.files.input.file import InputFile, PathName
from kbvec.files.input.reading import Reading
from kbvec.progress import Progress, silent
from kbvec.vectors.formats import FORMATS
from kbvec.vectors.formats.batches import Batch
from kbvec.vectors.formats.spacy import installed_folder, read_spacy
from kbvec.vectors.formats.words import decode_words, read_words
from kbvec.vectors.store import Vectors

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

VectorSource: TypeAlias = "PathName | Vectors | KeyedVectors"

_LANGUAGE = re.compile(rb"/c/([a-z-]+)/")
_FOREIGN = {
    rb"\xba\x16\x4f\x2f": "is a fastText model. Use the .vec file that comes with it.",
    rb"\x80[\x02-\x05]|\(dp\d|ccopy_reg\n": "is a Python pickle, such as gensim's save() writes. "
    "A pickle can run code, so kbvec never opens one. If you trust it, load it with gensim and "
    "call save_word2vec_format(), or pass the KeyedVectors itself.",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|PK\x03\x04": "is an archive or a workbook. Save it as CSV, "
    "unpack it, or give it the ending of its format: .gz, .bz2, .xz or .zip.",
    rb"(?s).{257}ustar[\0 ]": "is a tar archive. Unpack it and name the file of vectors.",
    rb"version https://git-lfs": "is a Git LFS pointer. Run `git lfs pull` to get the vectors.",
    rb"[^\r\n\0]*\r[^\r\n\0]+\r": "ends its lines with CR alone. Save it with LF or CRLF.",
    rb"\s*\Z": "is empty. Name a file of vectors.",
}


def read_vectors(
    source: "VectorSource",
    *,
    language: str = "en",
    progress: Progress = silent,
) -> Vectors:
    """Read word vectors in any format that kbvec knows.

    Args:
        source: A path or an `InputFile`, a download's name, a spaCy model's name or folder, or an
            object such as gensim's `KeyedVectors`.
        language: Where words are labelled as in Numberbatch (`/c/en/word`), the one to keep.
        progress: Called with a step's name, the units done and their total.

    >>> _ = Path("tiny.txt").write_text("sofa 0.1 0.9\\ncouch 0.2 0.8")
    >>> kbvec.read_vectors("tiny.txt").dim
    2
    """
    if isinstance(source, Vectors):
        return source
    if not isinstance(source, str | os.PathLike):
        keyed = getattr(source, "wv", source)
        if not hasattr(keyed, "index_to_key"):
            raise KbvecError(
                f"Cannot read vectors from a {type(source).__name__}. Give a path, a spaCy "
                "model's name, or gensim KeyedVectors."
            )
        return Vectors.from_gensim(keyed)
    reading = Reading(replace(InputFile.of(source), name=_locate(os.fspath(source))), progress)
    if reading.path.is_dir():
        return _read_folder(reading)
    if reading.file.format is None:
        _refuse_foreign(reading)
    labels, matrix = _collect(reading, reading.choose(FORMATS).read(reading), language)
    words = _words(reading, labels, len(matrix))
    name = re.sub(r"(?i)\.(bin|txt|vec|csv|tsv|npy|parquet)$", "", reading.name.name)
    return _finish(reading, *_without_repeats(reading, words, matrix), name)


def _locate(name: str) -> Path:
    path = Path(name).expanduser()
    if path.exists():
        return path
    if name in downloads.catalogue():
        return downloads.require(name, kind="vectors")
    if folder := installed_folder(name):
        return folder
    raise KbvecError(
        f"Cannot find {name}: it is not a file or folder, an installed spaCy model or a name that "
        "`kbvec fetch` lists."
    )


def _read_folder(reading: Reading) -> Vectors:
    if reading.file.stated:
        raise KbvecError(f"{reading} is a folder, so it takes no {min(reading.file.stated)}.")
    reading.description = "a spaCy model"
    reading.progress(f"Reading {reading.path.name}", 0, 1)
    words, matrix = read_spacy(reading.path)
    reading.progress(f"Reading {reading.path.name}", 1, 1)
    return _finish(reading, words, matrix, reading.path.resolve().name)


def _refuse_foreign(reading: Reading) -> None:
    for signature, message in _FOREIGN.items():
        if re.match(signature, reading.start):
            raise KbvecError(f"{reading} {message}")


def _collect(
    reading: Reading, batches: Iterable[Batch], language: str
) -> tuple[list[bytes], np.ndarray]:
    """The words and rows of one language. The matrix grows in place, so it is never held twice."""
    labels: list[bytes] = []
    numbers, dim, foreign = bytearray(), 0, 0
    prefix, labelled = f"/c/{language}/".encode(), None
    for words, matrix in batches:
        if words and labelled is None:
            labelled = bool(_LANGUAGE.match(words[0]))
        if words and labelled:
            words = [word.removeprefix(prefix) for word in words]
            kept = [row for row, word in enumerate(words) if not _LANGUAGE.match(word)]
            foreign += len(words) - len(kept)
            words, matrix = [words[row] for row in kept], matrix[kept]
        if dim not in (0, matrix.shape[1]):
            raise KbvecError(f"{reading}: its vectors are not all equally long. Mend the rows.")
        dim = matrix.shape[1]
        labels += words or []
        with np.errstate(over="ignore"):  # What becomes infinite is refused later.
            numbers += matrix.astype("<f4", copy=False).tobytes()
    if not numbers:
        cause = f"no words in the language {language!r}" if foreign else "a header but no vectors"
        raise KbvecError(f"{reading} has {cause}. Name another file.")
    if foreign:
        reading.notices.append(f"{reading}: left out the words of other languages ({foreign:,}).")
    return labels, np.frombuffer(numbers, "<f4").reshape(-1, dim)


def _words(reading: Reading, labels: list[bytes], rows: int) -> list[str]:
    if labels and reading.file.words is not None:
        raise KbvecError(f"{reading} has words of its own, so it takes no file of words.")
    if labels:
        return decode_words(reading, labels)
    if reading.file.words is None:
        raise KbvecError(
            f"{reading} has only numbers, and no words.",
            reading.file.remedy("To name the file that lists them", "words", "FILE"),
        )
    return read_words(reading, reading.file.words, rows)


def _without_repeats(
    reading: Reading, words: list[str], matrix: np.ndarray
) -> tuple[list[str], np.ndarray]:
    """Each word's first row. Later rows move up in place, a run at a time."""
    if len(set(words)) == len(words):
        return words, matrix
    first: dict[str, int] = {}
    repeats = [row for row, word in enumerate(words) if first.setdefault(word, row) != row]
    for gone, (row, end) in enumerate(pairwise([*repeats, len(words)]), 1):
        matrix[row + 1 - gone : end - gone] = matrix[row + 1 : end]
    reading.notices.append(
        f"{reading}: kept the first row of repeated words "
        f"({len(repeats):,}, such as {words[repeats[0]]!r})."
    )
    return list(first), matrix[: len(first)]


def _finish(reading: Reading, words: list[str], matrix: np.ndarray, name: str) -> Vectors:
    try:
        vectors = Vectors(words, matrix, name=name)
    except KbvecError as error:
        raise KbvecError(f"{reading}: {error} Mend the row, or get an undamaged copy.") from error
    line, vectors.notices = reading.finish(f"{len(vectors):,} words × {vectors.dim}")
    vectors.readings = (line,)
    return vectors
