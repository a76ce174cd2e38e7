"""ConceptNet's assertions file: assertion, relation, start, end and JSON, between tabs."""

import codecs
import hashlib
import re
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow import csv

from kbvec.errors import KbvecError
from kbvec.files.atomic import atomic_file
from kbvec.files.compressed import first_bytes, read_blocks, whole_lines
from kbvec.files.locations import cache_folder
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.collecting import build
from kbvec.knowledge.names import RelationNames
from kbvec.progress import Progress

MAX_BYTES = 32 << 30

_CACHE_VERSION = 1
_COLUMNS = ["assertion", "relation", "start", "end", "details"]
_WEIGHT = r'"weight": *(?P<weight>-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?) *[,}]'
_ONLY_WORDNET = r'"sources": *\[\{[^{}]*/s/resource/wordnet[^{}]*\}\]'


def is_assertions(path: Path) -> bool:
    """Whether the file starts as ConceptNet's does."""
    start = first_bytes(path, 4096).removeprefix(codecs.BOM_UTF8)
    return bool(re.match(rb"\s*/a/\[[^\t\n]*\t/r/", start))


def read_conceptnet(
    path: Path, names: RelationNames, language: str, *, with_wordnet: bool, progress: Progress
) -> KnowledgeBase:
    """The edges with both ends in `language`. `with_wordnet` leaves out those copied from it."""
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z]+)*", language):
        raise KbvecError(f"{language!r} is not a language code. Give one such as en, de or fr.")
    edges = _cached(path, language, progress)
    if not len(edges):
        raise KbvecError(f"{path} has no edges in the language {language!r}. Choose another.")
    notices = []
    copied = pc.sum(edges["only_wordnet"]).as_py()
    if with_wordnet and 0 < copied < len(edges):
        edges = edges.filter(pc.invert(edges["only_wordnet"]))
        notices.append(f"{path}: left out {copied:,} edges that ConceptNet copied from WordNet.")
    return build(path, edges, names, source="conceptnet", notices=notices)


def _cached(path: Path, language: str, progress: Progress) -> pa.Table:
    with path.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    cache = cache_folder() / "conceptnet" / f"{digest[:32]}-{language}-{_CACHE_VERSION}.parquet"
    with suppress(OSError, pa.ArrowInvalid):
        return pq.ParquetFile(cache, page_checksum_verification=True).read()
    edges = _parse(path, language, progress)
    # A cache that cannot be written costs time on the next run, and nothing on this one.
    with suppress(KbvecError), atomic_file(cache, overwrite=True) as stream:
        pq.write_table(edges, stream, compression="zstd", write_page_checksum=True)
    return edges


def _parse(path: Path, language: str, progress: Progress) -> pa.Table:
    parts, line = [], 1
    for block in whole_lines(path, read_blocks(path, limit=MAX_BYTES, progress=progress)):
        try:
            parts += [_parse_block(block, language)] if not block.isspace() else []
        except pa.ArrowInvalid as error:
            raise KbvecError(
                f"{path}, line {line + _first_faulty(block):,}: expected five columns, "
                "ending in JSON with a weight. The file is cut off or damaged. Get a whole copy."
            ) from error
        line += block.count(b"\n")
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
    head, tail = (pc.list_element(pc.split_pattern(rows[end], "/"), 3) for end in ("start", "end"))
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
