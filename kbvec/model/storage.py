"""Turn a model's parts into JSON, Parquet and .npy files, and back."""

from dataclasses import asdict, fields
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from kbvec import __version__
from kbvec.files.locations import DATA
from kbvec.files.parquet import read_table, write_table
from kbvec.files.wordnet import WORDNET
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.graph import Graph
from kbvec.knowledge.wordnet import wordnet
from kbvec.languages import language_for
from kbvec.layers.added import AddedWords
from kbvec.layers.three.layer import Layer3
from kbvec.layers.three.mapper import Mapper
from kbvec.layers.weights import Weights
from kbvec.model import version1
from kbvec.model.folder import Writer, read_folder, write_folder
from kbvec.model.manifest import Manifest
from kbvec.model.parts import ModelParts
from kbvec.vectors.quantized import QuantizedVectors, quantize
from kbvec.vectors.store import Vectors
from kbvec.vectors.vocabulary import Vocabulary

STARTERS = ("skipgram", "glove", "best")
STARTER_FOLDER = DATA / "models"

_MAPPER = "mapper_"


def write_model(
    model: ModelParts, folder: Path, *, overwrite: bool = False, starter: bool = False
) -> None:
    """Write into a claimed folder. A starter is int8, and shares the files that it can."""
    tables = {"words": pa.table({"word": model.base.words})}
    matrices = {"base": model.base}
    arrays = {"tuned_items": model.tuned_items}
    record = {"kbvec_version": __version__, **asdict(model.manifest)}
    files: dict[str, Writer | Path] = {}
    if model.layer1 is not None and (graph := model.graph) is not None:
        matrices["layer1"] = model.layer1
        tables["matches"] = pa.table({"row": graph.rows})
        if starter and graph.knowledge is wordnet():
            files = {name: WORDNET / name for name in ("senses.parquet", "edges.parquet")}
        else:
            tables |= {"senses": graph.knowledge.senses, "edges": graph.knowledge.edges}
    if (layer3 := model.layer3) is not None:
        matrices["correction"] = layer3.correction
        tables["added"] = _added_table(layer3.added)
        arrays["directions"] = layer3.added.directions
        if layer3.mapper is not None:
            arrays |= {_MAPPER + name: array for name, array in layer3.mapper.to_arrays().items()}
        record["layer3"] = {"weights": asdict(layer3.weights), "relations": layer3.relations}
    for name, vectors in matrices.items():
        if starter:
            arrays[name], arrays[f"{name}_scales"] = quantize(vectors.matrix)
        else:
            arrays[name] = vectors.matrix
    for name, content in tables.items():
        files[f"{name}.parquet"] = partial(write_table, content, smallest=starter)
    for name, array in arrays.items():
        files[f"{name}.npy"] = partial(np.save, arr=array, allow_pickle=False)
    first = STARTER_FOLDER / STARTERS[0]
    shareable = first.glob("*-*") if starter and folder != first else ()
    write_folder(folder, record, files, shareable, overwrite=overwrite)


def _added_table(added: AddedWords) -> pa.Table:
    columns = {
        "word": pa.array(added.words, pa.string()),
        "origin": pa.array(added.origins, pa.string()),
    }
    for prefix, matrix in (("", added.means), ("offset_", added.offsets)):
        starts = matrix.indptr.astype(np.int32)
        columns[f"{prefix}rows"] = pa.ListArray.from_arrays(starts, matrix.indices.astype(np.int32))
        columns[f"{prefix}shares"] = pa.ListArray.from_arrays(starts, matrix.data)
    return pa.table(columns)


def read_model(folder: Path) -> ModelParts:
    """Damage shows as an `OSError`, or as the error of a value that is not what it should be."""
    record, paths = read_folder(folder)
    if record["format_version"] == 1:
        record, paths = version1.migrate(record, paths)
    name, manifest = folder.resolve().name, _read_manifest(record)
    vocabulary = Vocabulary(read_table(paths["words.parquet"])["word"].to_pylist())

    def vectors(part: str) -> Vectors:
        matrix = np.asarray(np.load(paths[f"{part}.npy"], mmap_mode="r"))
        if f"{part}_scales.npy" not in paths:
            return Vectors(vocabulary, matrix, name=name)
        return QuantizedVectors(vocabulary, matrix, np.load(paths[f"{part}_scales.npy"]), name=name)

    base, layer1, graph, layer3 = vectors("base"), None, None, None
    if "layer1.npy" in paths:
        layer1, graph = vectors("layer1"), _read_graph(paths, len(base), manifest.language)
    if "correction.npy" in paths:
        learned_at = Weights(**record["layer3"]["weights"]), tuple(record["layer3"]["relations"])
        added, mapper = _read_added(paths, base), _read_mapper(paths)
        layer3 = Layer3(vectors("correction"), added, mapper, *learned_at)
    return ModelParts(
        name, manifest, base, layer1, graph, layer3, np.load(paths["tuned_items.npy"])
    )


def _read_manifest(record: dict[str, Any]) -> Manifest:
    values = {each.name: record[each.name] for each in fields(Manifest)}
    values |= {key: tuple(record[key]) for key in ("relations", "tuned_on", "reruns")}
    values["weights"] = Weights(**record["weights"])
    return Manifest(**values)


def _read_graph(paths: dict[str, Path], size: int, language: str) -> Graph:
    senses, edges = paths["senses.parquet"], paths["edges.parquet"]
    if edges.parent == WORDNET:
        knowledge = wordnet()
    else:
        knowledge = KnowledgeBase.from_tables(read_table(senses), read_table(edges))
    rows = read_table(paths["matches.parquet"])["row"].to_numpy()
    return Graph(knowledge, rows, size, language_for(language))


def _read_sparse(content: pa.Table, prefix: str, columns: int) -> sparse.csr_array:
    rows, shares = (content[prefix + name].combine_chunks() for name in ("rows", "shares"))
    arrays = shares.values.to_numpy(), rows.values.to_numpy(), rows.offsets.to_numpy()
    matrix = sparse.csr_array(arrays, shape=(len(content), columns), copy=True)
    matrix.check_format()
    return matrix


def _read_added(paths: dict[str, Path], base: Vectors) -> AddedWords:
    content = read_table(paths["added.parquet"])
    means = _read_sparse(content, "", len(base))
    directions = np.empty((0, base.dim), np.float32)
    offsets = sparse.csr_array(means.shape, dtype=np.float32)
    if "directions.npy" in paths:
        directions = np.load(paths["directions.npy"])
        offsets = _read_sparse(content, "offset_", len(base) + len(directions))
    words, origins = (content[name].to_pylist() for name in ("word", "origin"))
    return AddedWords(words, origins, means, offsets, directions)


def _read_mapper(paths: dict[str, Path]) -> Mapper | None:
    names = [name for name in paths if name.startswith(_MAPPER)]
    arrays = {Path(name).stem.removeprefix(_MAPPER): np.load(paths[name]) for name in names}
    return Mapper.from_arrays(arrays) if arrays else None
