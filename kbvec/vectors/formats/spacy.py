"""The vectors of a spaCy model, read from its `vocab` folder without spaCy."""

import importlib.util
import json
from collections import defaultdict
from pathlib import Path

import msgpack
import numpy as np

from kbvec.errors import KbvecError

# spaCy keys the words that are also its own labels by a fixed number, and not by their hash.
_LABELS = {
    64: "ID ORTH LOWER NORM SHAPE PREFIX SUFFIX LENGTH CLUSTER LEMMA POS TAG DEP ENT_IOB "
    "ENT_TYPE HEAD SENT_START SPACY PROB LANG ADJ ADP ADV AUX CONJ CCONJ DET INTJ NOUN NUM "
    "PART PRON PROPN PUNCT SCONJ SYM VERB X EOL SPACE",
    380: "PERSON NORP FACILITY ORG GPE LOC PRODUCT EVENT WORK_OF_ART LANGUAGE LAW DATE TIME "
    "PERCENT MONEY QUANTITY ORDINAL CARDINAL acomp advcl advmod agent amod appos attr aux "
    "auxpass cc ccomp complm conj cop csubj csubjpass dep det dobj expl hmod hyph infmod "
    "intj iobj mark meta neg nmod nn npadvmod nsubj nsubjpass num number oprd obj obl "
    "parataxis partmod pcomp pobj poss possessive preconj prep prt punct quantmod relcl "
    "rcmod root xcomp acl ENT_KB_ID MORPH ENT_ID IDX _",
}
_RESERVED = {
    key: word for first, words in _LABELS.items() for key, word in enumerate(words.split(), first)
}


def installed_folder(name: str) -> Path | None:
    """The folder of the installed package `name`, found without running any of its code."""
    try:
        spec = importlib.util.find_spec(name) if name.isidentifier() else None
    except ValueError:
        return None
    folders = [Path(folder) for folder in (spec and spec.submodule_search_locations) or []]
    return next((folder for folder in folders if (folder / "meta.json").is_file()), None)


def read_spacy(folder: Path) -> tuple[list[str], np.ndarray]:
    """The words and their rows, from a package, a pipeline or a `vocab` folder."""
    found = [
        path for pattern in ("", "vocab/", "*/vocab/") for path in folder.glob(f"{pattern}key2row")
    ]
    if not found:
        raise KbvecError(f"{folder} is a folder, and not a spaCy model. Name a file of vectors.")
    vocab = found[0].parent
    try:
        keys = msgpack.unpackb((vocab / "key2row").read_bytes(), strict_map_key=False)
        if not keys:
            raise KbvecError(
                f"The spaCy model in {folder} has no table of word vectors. "
                "Choose one that has, such as en_core_web_lg."
            )
        strings = json.loads((vocab / "strings.json").read_bytes())
        names = dict(zip(murmur_hashes(strings), strings, strict=True)) | _RESERVED
        table = np.load(vocab / "vectors", allow_pickle=False)
        chosen = _choose_words({names[k]: row for k, row in keys.items() if k in names}, len(table))
        order = list(chosen.values())
        return list(chosen), table if order == list(range(len(table))) else table[order]
    except (OSError, EOFError, ValueError, TypeError, IndexError, AttributeError) as error:
        raise KbvecError(
            f"The spaCy model in {folder} is damaged ({error}). Install it again."
        ) from error


def _choose_words(rows: dict[str, int], count: int) -> dict[str, int]:
    """One word for each row, in row order: of `SCAM`, `Scam` and `scam`, the plainest.

    In a pruned table, such as en_core_web_md's, different words share a row, and each is kept.
    """
    pruned = len(rows) > 3 * count
    chosen: dict[int | tuple[int, str], str] = {}
    for word, row in rows.items():
        key = (row, word.lower()) if pruned else row
        rival = chosen.setdefault(key, word)
        if rival is not word and not rival.islower() and _capitals(word) < _capitals(rival):
            chosen[key] = word
    return {word: rows[word] for word in sorted(chosen.values(), key=rows.__getitem__)}


def _capitals(word: str) -> int:
    return sum(map(str.isupper, word))


def murmur_hashes(strings: list[str]) -> list[int]:
    """spaCy's key for each string: MurmurHash64A of its UTF-8, with seed 1."""
    encoded = [string.encode(errors="surrogatepass") for string in strings]
    by_length = defaultdict(list)
    for position, text in enumerate(encoded):
        by_length[len(text)].append(position)
    multiplier = 0xC6A4A7935BD1E995
    hashes = np.empty(len(strings), np.uint64)
    for length, positions in by_length.items():
        whole = length // 8
        padded = np.array([encoded[position] for position in positions], f"S{8 * whole + 8}")
        chunks = padded.view("<u8").reshape(len(positions), -1).T
        state = np.full(len(positions), 1 ^ (length * multiplier % 2**64), np.uint64)
        for chunk in chunks[:whole] * multiplier:
            state = (state ^ (chunk ^ chunk >> 47) * multiplier) * multiplier
        if length % 8:
            state = (state ^ chunks[whole]) * multiplier
        state = (state ^ state >> 47) * multiplier
        hashes[positions] = state ^ state >> 47
    return hashes.tolist()
