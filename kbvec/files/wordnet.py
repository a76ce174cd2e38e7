"""The copy of WordNet 3.0 that ships with kbvec. `recipes/wordnet.py` extracts it."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from kbvec.files.locations import DATA

if TYPE_CHECKING:
    import pyarrow as pa

WORDNET = DATA / "wordnet"


class Tables(NamedTuple):
    senses: "pa.Table"
    edges: "pa.Table"


@cache
def wordnet_tables() -> Tables:
    from kbvec.files.parquet import read_table

    return Tables(read_table(WORDNET / "senses.parquet"), read_table(WORDNET / "edges.parquet"))
