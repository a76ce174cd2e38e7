"""Write vectors as word2vec text or binary, for gensim, spaCy and other programs."""

import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

import numpy as np

from kbvec.errors import KbvecError, announce
from kbvec.files.output.atomic import atomic_file, check_free
from kbvec.vectors.algebra import blocks

# Other programs split rows at ASCII whitespace, and UTF-8 has no bytes for a lone surrogate.
_UNWRITABLE = re.compile(r"[ \t\n\r\v\f\ud800-\udfff]")
_NUMBERS_PER_BLOCK = 1 << 20


def check_export_path(path: str | Path, *, overwrite: bool = False) -> None:
    """Refuse, before any work is done, a path that `write_word2vec` would refuse."""
    path = Path(path)
    if path.suffix.lower() not in (".bin", ".txt", ".vec"):
        raise KbvecError(
            f"Cannot tell the format from the name {path}. End it in .bin for word2vec binary, "
            "or in .txt or .vec for word2vec text."
        )
    check_free(path, overwrite=overwrite)


def write_word2vec(
    path: Path,
    words: list[str],
    dim: int,
    rows: Callable[[np.ndarray], np.ndarray],
    overwrite: bool,
) -> None:
    """Binary for `.bin`, text for `.txt` or `.vec`. `rows` gives some of the words' vectors."""
    check_export_path(path, overwrite=overwrite)
    encode = _binary_rows if path.suffix.lower() == ".bin" else _text_rows
    renamed = export_spellings(words)
    labels = [renamed.get(word, word).encode() for word in words]
    with atomic_file(path, overwrite=overwrite) as stream:
        stream.write(b"%d %d\n" % (len(words), dim))
        for block in blocks(len(words), max(1, _NUMBERS_PER_BLOCK // dim)):
            numbers = encode(np.ascontiguousarray(rows(block), "<f4"))
            stream.writelines(
                b"%b %b\n" % (labels[i], r) for i, r in zip(block, numbers, strict=True)
            )
    if renamed:
        word, spelling = next(iter(renamed.items()))
        announce(
            [
                f"{path}: word2vec files cannot hold whitespace in a word, so {len(renamed):,} "
                f"words were respelled, such as {word!r} as {spelling!r}."
            ]
        )


def export_spellings(words: list[str]) -> dict[str, str]:
    """A new, unused spelling for each word that a word2vec file cannot hold.

    A space becomes `_`, or `%20` if that word exists; other whitespace is percent-encoded.
    """
    taken = set(words)
    spellings = {}
    for word in words:
        if word and not _UNWRITABLE.search(word):
            continue
        spelling = _escaped(word.replace(" ", "_"))
        if spelling in taken:
            spelling = _escaped(word)
        while not spelling or spelling in taken:
            spelling += "%"
        taken.add(spelling)
        spellings[word] = spelling
    return spellings


def _escaped(word: str) -> str:
    return _UNWRITABLE.sub(lambda match: quote(match[0], errors="surrogatepass"), word)


def _binary_rows(matrix: np.ndarray) -> list[bytes]:
    return [row.tobytes() for row in matrix]


def _text_rows(matrix: np.ndarray) -> list[bytes]:
    """Each number in the fewest digits that read back as the same float32."""
    import pyarrow as pa
    import pyarrow.compute as pc

    offsets = np.arange(0, matrix.size + 1, matrix.shape[1], dtype=np.int32)
    rows = pa.ListArray.from_arrays(offsets, pa.array(matrix.ravel()).cast(pa.string()))
    return pc.binary_join(rows, " ").cast(pa.binary()).to_pylist()
