"""Random vectors of 120 words, with a thesaurus and tests about them."""

import numpy as np

from tests.explore.small_models import random_vectors

WORDS = [f"w{a}{b}" for a in "abcdefghijkl" for b in "abcdefghij"]
SYNONYMS = list(zip(WORDS[:80:2], WORDS[1:80:2], strict=True))
UNTESTED = list(zip(WORDS[100::2], WORDS[101::2], strict=True))


def write_inputs(folder):
    """The pairs rate the synonyms high and other pairs low, so the thesaurus holds the test."""
    random_vectors(0, WORDS).save(folder / "tiny.txt")
    edges = [f"{a},synonym,{b}" for a, b in SYNONYMS + UNTESTED]
    (folder / "terms.csv").write_text("\n".join(["head,relation,tail", *edges]))
    (folder / "odd.csv").write_text("\n".join(["head,relation,tail", *edges, "waa,treats,wkk"]))
    noise = iter(np.random.default_rng(0).random(100))
    rated = [f"{a},{b},{8 + next(noise):.2f}" for a, b in SYNONYMS]
    rated += [f"{WORDS[i]},{WORDS[i + 50]},{next(noise):.2f}" for i in range(40)]
    (folder / "rated.csv").write_text("\n".join(["word1,word2,score", *rated]))
    return folder
