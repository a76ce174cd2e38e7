"""Extract WordNet 3.0 from NLTK's corpus into `data/wordnet`.

python -m recipes.wordnet NLTK_DATA/corpora/wordnet
"""

import re
import shutil
import warnings
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path
from typing import Any

import nltk
import typer
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from kbvec.files.parquet import write_table
from kbvec.files.wordnet import WORDNET
from kbvec.knowledge.base import EDGES, SENSES, KnowledgeBase, table

# NLTK's method for each relation. Some link synsets, some single lemmas, and some both.
POINTERS = {
    "similar_to": "similar_tos",
    "also_see": "also_sees",
    "verb_group": "verb_groups",
    "hypernym": "hypernyms",
    "instance_hypernym": "instance_hypernyms",
    "hyponym": "hyponyms",
    "instance_hyponym": "instance_hyponyms",
    "derivation": "derivationally_related_forms",
    "pertainym": "pertainyms",
    "attribute": "attributes",
    "entails": "entailments",
    "causes": "causes",
    "part_holonym": "part_holonyms",
    "member_holonym": "member_holonyms",
    "substance_holonym": "substance_holonyms",
    "part_meronym": "part_meronyms",
    "member_meronym": "member_meronyms",
    "substance_meronym": "substance_meronyms",
    "topic_domain": "topic_domains",
    "region_domain": "region_domains",
    "usage_domain": "usage_domains",
    "antonym": "antonyms",
}
IRREGULAR_FILES = {"n": "noun.exc", "v": "verb.exc", "a": "adj.exc", "r": "adv.exc"}


class EnglishReader(WordNetCorpusReader):
    """Loads without NLTK's own copy of WordNet, which the stock reader maps every other onto."""

    def map_wn(self, version: str = "wordnet") -> None:
        return None


def part_of_speech(synset: Any) -> str:
    """n, v, a or r: satellite adjectives are adjectives."""
    return synset.pos().replace("s", "a")


def definition(synset: Any) -> str:
    """Without the empty clauses and authors' names that NLTK leaves of the quoted examples."""
    return re.sub(r"[;:]\s*(?:-+\s*[A-Z][^;]*)?(?=;|$)", "", synset.definition()).strip()


def priors(reader: EnglishReader, lemmas: list[Any]) -> list[float]:
    """(tagged count + 1 / sense number) for each lemma, over the highest for its term."""
    raw, highest = [], defaultdict[str, float](float)
    for lemma in lemmas:
        synset = lemma.synset()
        ordered = [each.synset() for each in reader.lemmas(lemma.name(), part_of_speech(synset))]
        raw.append(lemma.count() + 1 / (1 + list(dict.fromkeys(ordered)).index(synset)))
        highest[lemma.name().lower()] = max(highest[lemma.name().lower()], raw[-1])
    shares = (value / highest[each.name().lower()] for each, value in zip(lemmas, raw, strict=True))
    return [float(f"{share:.2g}") for share in shares]


def links(synset: Any) -> Iterator[tuple[Any, Any, str]]:
    """The head lemma, tail lemma and relation of every edge that starts in `synset`."""
    for head, tail in combinations(synset.lemmas(), 2):
        yield head, tail, "synonym"
    for relation, method in POINTERS.items():
        for other in getattr(synset, method, list)():
            for head, tail in product(synset.lemmas(), other.lemmas()):
                yield head, tail, relation
        for head in synset.lemmas():
            for tail in getattr(head, method)():
                yield head, tail, relation


def extract(folder: Path) -> KnowledgeBase:
    """Every sense and pointer, and each irregular form with an edge to its lemma."""
    nltk.data.path.append(str(folder))
    with warnings.catch_warnings(action="ignore"):
        reader = EnglishReader(str(folder), None)
    synsets = list(reader.all_synsets())
    lemmas = [(concept, lemma) for concept, each in enumerate(synsets) for lemma in each.lemmas()]
    row = {(lemma.synset(), lemma.name()): i for i, (_, lemma) in enumerate(lemmas)}
    prior = priors(reader, [lemma for _, lemma in lemmas])
    senses = [
        (lemma.name(), concept, part_of_speech(lemma.synset()), definition(lemma.synset()), share)
        for (concept, lemma), share in zip(lemmas, prior, strict=True)
    ]
    edges = sorted(
        (relation, row[head.synset(), head.name()], row[tail.synset(), tail.name()])
        for synset in synsets
        for head, tail, relation in links(synset)
    )
    for pos, name in IRREGULAR_FILES.items():
        for form, *bases in map(str.split, (folder / name).read_text().splitlines()):
            firsts = [found[0] for base in bases if (found := reader.lemmas(base, pos))]
            if firsts and form not in bases:
                edges += [("form_of", len(senses), row[f.synset(), f.name()]) for f in firsts]
                senses.append((form, len(synsets) + len(senses) - len(lemmas), "", "", 1.0))
    relations, heads, tails = zip(*edges, strict=True)
    columns = [heads, tails, relations, ["wordnet"] * len(edges), [1.0] * len(edges)]
    return KnowledgeBase(
        table([*map(list, zip(*senses, strict=True)), [None] * len(senses)], SENSES),
        table([list(column) for column in columns], EDGES),
    ).mirrored()


def main(folder: Path, out: Path = WORDNET) -> None:
    """Read NLTK's WordNet 3.0 in FOLDER, and write its tables and its licence."""
    out.mkdir(parents=True, exist_ok=True)
    wordnet = extract(folder.resolve())
    write_table(wordnet.senses, out / "senses.parquet", smallest=True)
    write_table(wordnet.edges, out / "edges.parquet", smallest=True)
    shutil.copyfile(folder / "LICENSE", out / "LICENSE")


if __name__ == "__main__":
    typer.run(main)
