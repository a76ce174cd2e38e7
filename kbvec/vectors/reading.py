"""`read_vectors`: one way in for vector files, downloads, gensim objects and spaCy models."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from kbvec.errors import KbvecError, announce
from kbvec.files import downloads
from kbvec.files.compressed import read_blocks, unpacked_name, whole_lines
from kbvec.progress import Progress, silent
from kbvec.vectors.binary_format import read_binary
from kbvec.vectors.spacy_format import installed_folder, read_spacy
from kbvec.vectors.store import Vectors
from kbvec.vectors.text_format import Batch, count_numbers, guess_dimensions, read_text

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

MAX_DIMENSIONS = 16_384
MAX_BYTES = 64 << 30

_HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})[ \t\r]*(?:\n|\Z)")
_LANGUAGE = re.compile(rb"/c/([a-z-]+)/")
_FOREIGN = {
    rb"\xba\x16\x4f\x2f": "is a fastText model. Use the .vec file that comes with it.",
    rb"\x80[\x02-\x05]|\(dp\d|ccopy_reg\n": "is a Python pickle, such as gensim's save() writes. "
    "A pickle can run code, so kbvec never opens one. If you trust it, load it with gensim and "
    "call save_word2vec_format(), or pass the KeyedVectors itself.",
    rb"\x93NUMPY": "is a NumPy array, which has no words. Use kbvec.Vectors(words, matrix).",
    rb"\xff\xfe|\xfe\xff": "is UTF-16 text. Save it as UTF-8.",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|PK\x03\x04": "is an archive. Unpack it, or give it the ending "
    "of its format: .gz, .bz2, .xz or .zip.",
    rb"(?s).{257}ustar[\0 ]": "is a tar archive. Unpack it and name the file of vectors.",
    rb"version https://git-lfs": "is a Git LFS pointer. Run `git lfs pull` to get the vectors.",
    rb"[^\r\n]*\r[^\r\n]+\r": "ends its lines with CR alone. Save it with LF or CRLF line ends.",
    rb"\s*\Z": "is empty. Name a file of vectors.",
}


def read_vectors(
    source: "str | os.PathLike[str] | Vectors | KeyedVectors",
    *,
    language: str = "en",
    progress: Progress = silent,
) -> Vectors:
    """Vectors from a file, a download's name, a spaCy model's name or folder, or an object.

    Where words are labelled as in Numberbatch (`/c/en/word`), those of `language` are kept.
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
    path = _locate(os.fspath(source))
    if not path.is_dir():
        return _read_file(path, language, progress)
    progress(f"Reading {path.name}", 0, 1)
    vectors = Vectors(*read_spacy(path), name=path.resolve().name)
    progress(f"Reading {path.name}", 1, 1)
    return vectors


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


def _read_file(path: Path, language: str, progress: Progress) -> Vectors:
    blocks = read_blocks(path, limit=MAX_BYTES, progress=progress)
    start = next(blocks, b"").removeprefix(codecs.BOM_UTF8)
    for signature, message in _FOREIGN.items():
        if re.match(signature, start):
            raise KbvecError(f"{path} {message}")
    header = _HEADER.match(start)
    promised, dim = map(int, header.groups()) if header else (None, guess_dimensions(start))
    _check_dimensions(path, dim)
    skipped = header[0] if header else b""
    start = start[len(skipped) :]
    batches: Iterator[Batch]
    if header and _is_binary(path, start, dim):
        batches = read_binary(path, filter(None, chain([start], blocks)), dim)
    else:
        lines = whole_lines(path, chain([start], blocks))
        batches = read_text(path, lines, dim, line=skipped.count(b"\n") + 1, promised=promised)
    return _collect(path, batches, promised, language)


def _check_dimensions(path: Path, dim: int) -> None:
    if dim == 0:
        raise KbvecError(
            f"{path}, line 1: expected a header such as `400000 300`, or a word and its numbers "
            "with spaces between them. Name a word2vec, GloVe or fastText .vec file."
        )
    if dim > MAX_DIMENSIONS:
        raise KbvecError(
            f"{path}, line 1: the vectors have {dim:,} dimensions, and the limit is "
            f"{MAX_DIMENSIONS:,}. Check the header, or reduce the vectors."
        )


def _is_binary(path: Path, start: bytes, dim: int) -> bool:
    """Judged by the first row, since published files of both kinds end in just `.gz`."""
    if count_numbers(start.lstrip().partition(b"\n")[0]) >= dim:
        return False
    numbers = start.partition(b" ")[2][: 4 * dim].decode(errors="replace")[:-1]
    unprintable = re.search(r"[\x00-\x08\x0e-\x1f\ufffd]", numbers)
    return bool(unprintable) or unpacked_name(path).suffix.lower() == ".bin"


def _collect(path: Path, batches: Iterable[Batch], promised: int | None, language: str) -> Vectors:
    """Keep each word's first row. The matrix grows in place, so it is never held twice."""
    words: dict[str, None] = {}
    numbers = bytearray()
    repeated, labelled, total = [], False, 0
    prefix = f"/c/{language}/".encode()
    for labels, matrix in batches:
        if labels and not total:
            labelled = bool(_LANGUAGE.match(labels[0]))
        total += len(labels)
        kept = []
        for row, label in enumerate(labels):
            if labelled and _LANGUAGE.match(label := label.removeprefix(prefix)):
                continue
            word = label.decode(errors="replace")
            if word in words:
                repeated.append(word)
            else:
                words[word] = None
                kept.append(row)
        numbers += (matrix if len(kept) == len(matrix) else matrix[kept]).tobytes()
    if not words:
        cause = f"no words in the language {language!r}" if total else "a header but no vectors"
        raise KbvecError(f"{path} has {cause}. Name another file.")
    notices = announce(f"{path}: {n}" for n in _notices(words, repeated, total, promised))
    matrix = np.frombuffer(numbers, "<f4").reshape(len(words), -1)
    name = re.sub(r"(?i)\.(bin|txt|vec)$", "", unpacked_name(path).name)
    try:
        return Vectors(words, matrix, name=name, notices=notices)
    except KbvecError as error:
        raise KbvecError(f"{path}: {error} Mend the row, or get an undamaged copy.") from error


def _notices(
    words: dict[str, None], repeated: list[str], total: int, promised: int | None
) -> Iterator[str]:
    if promised not in (None, total):
        yield f"the header counts {promised:,} rows, but there are {total:,}. All were read."
    if repeated:
        yield f"kept the first row of repeated words ({len(repeated):,}, such as {repeated[0]!r})."
    if foreign := total - len(words) - len(repeated):
        yield f"left out the words of other languages ({foreign:,})."
    if broken := [word for word in words if "\ufffd" in word]:
        yield f"put \ufffd for broken UTF-8 in words ({len(broken):,}, such as {broken[0]!r})."
