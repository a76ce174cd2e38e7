"""ConceptNet's assertions file: assertion, relation, start, end and JSON, between tabs."""

import re
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from kbvec.errors import KbvecError
from kbvec.files.cache import cached_folder, make_key
from kbvec.files.checksums import sha256
from kbvec.files.input.compressed import whole_lines
from kbvec.files.input.reading import Format, Reading
from kbvec.files.parquet import read_table, write_table
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.collecting import Context, build

MAX_BYTES = 32 << 30

_COLUMNS = ["assertion", "relation", "start", "end", "details"]
_WEIGHT = r'"weight": *(?P<weight>-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?) *[,}]'
_ONLY_WORDNET = r'"sources": *\[\{[^{}]*/s/resource/wordnet[^{}]*\}\]'


def recognizes(reading: Reading) -> bool:
    return bool(re.match(rb"\s*/a/\[[^\t\n]*\t/r/", reading.start))


def read(reading: Reading, context: Context) -> KnowledgeBase:
    """The edges with both ends in one language. Beside WordNet, less those copied from it."""
    language = context.language.code

    def parse(folder: Path) -> None:
        write_table(_parse(reading, language), folder / "edges.parquet")

    folder = cached_folder("conceptnet", make_key(sha256(reading.path), language), parse)
    edges = read_table(folder / "edges.parquet")
    if not len(edges):
        raise KbvecError(f"{reading} has no edges in the language {language!r}. Choose another.")
    reading.note(f"the language {language}")
    copied = pc.sum(edges["only_wordnet"]).as_py()
    if context.with_wordnet and 0 < copied < len(edges):
        edges = edges.filter(pc.invert(edges["only_wordnet"]))
        reading.note(f"less {copied:,} edges that ConceptNet copied from WordNet")
    return build(reading, edges, context.names, source="conceptnet")


def _parse(reading: Reading, language: str) -> pa.Table:
    parts, line = [], 1
    for block in whole_lines(reading.path, reading.blocks(MAX_BYTES)):
        try:
            parts += [_parse_block(block, language)] if not block.isspace() else []
        except pa.ArrowInvalid as error:
            raise KbvecError(
                f"{reading}, line {line + _first_faulty(block):,}: expected five columns, "
                "ending in JSON with a weight. The file is cut off or damaged. Get a whole copy."
            ) from error
        line += block.count(b"\n")
    if not parts:
        raise KbvecError(f"{reading} is empty. Name ConceptNet's file of assertions.")
    return pa.concat_tables(parts).combine_chunks()


def _parse_block(block: bytes, language: str) -> pa.Table:
    rows = csv.read_csv(
        pa.BufferReader(block),
        csv.ReadOptions(column_names=_COLUMNS),
        csv.ParseOptions(delimiter="\t", quote_char=False),
        csv.ConvertOptions(
            column_types=dict.fromkeys(_COLUMNS, pa.string()), include_columns=_COLUMNS[1:]
        ),
    )
    prefix = f"/c/{language}/"
    wanted = pc.and_(pc.starts_with(rows["start"], prefix), pc.starts_with(rows["end"], prefix))
    rows = rows.filter(wanted)
    weights = pc.struct_field(pc.extract_regex(rows["details"], _WEIGHT), "weight")
    if weights.null_count:
        raise pa.ArrowInvalid("a row has no weight")
    terms = (pc.list_element(pc.split_pattern(rows[end], "/"), 3) for end in ("start", "end"))
    head, tail = (pc.replace_substring(each, "_", " ") for each in terms)
    return pa.table(
        {
            "head": head,
            "tail": tail,
            "relation": rows["relation"],
            # Releases before 5.5 mark a denied assertion with a negative weight.
            "weight": pc.max_element_wise(weights.cast(pa.float32()), pa.scalar(0, pa.float32())),
            "only_wordnet": pc.match_substring_regex(rows["details"], _ONLY_WORDNET),
        }
    )


def _first_faulty(block: bytes) -> int:
    """How many whole rows `block` starts with."""
    lines = block.decode(errors="replace").split("\n")
    whole = (
        not line.strip() or (line.count("\t") == 4 and re.search(_WEIGHT, line)) for line in lines
    )
    return next((count for count, good in enumerate(whole) if not good), 0)


FORMAT = Format("conceptnet", "ConceptNet's assertions", recognizes, read, settings=())
