"""Turn a `Model` into JSON, Parquet and .npy files, and back."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from kbvec import __version__
from kbvec.errors import KbvecError
from kbvec.files.locations import DATA
from kbvec.files.parquet import read_table, write_table
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.graph import Graph
from kbvec.knowledge.wordnet import WORDNET, wordnet
from kbvec.layers.correction import Additions, Correction
from kbvec.layers.weights import Weights
from kbvec.model.folder import MANIFEST, Writer, read_folder, write_folder
from kbvec.model.manifest import Manifest
from kbvec.model.stages import Model
from kbvec.vectors.quantized import QuantizedVectors, quantize
from kbvec.vectors.store import Vectors
from kbvec.vectors.vocabulary import Vocabulary

STARTERS = ("skipgram", "glove", "best")
STARTER_FOLDER = DATA / "models"


def locate(model: str | Path) -> Path | None:
    """The folder of a saved model or of a starter's name; None if `model` is neither."""
    if (Path(model) / MANIFEST).is_file():
        return Path(model)
    return STARTER_FOLDER / model if model in STARTERS else None


def load(model: str | Path) -> Model:
    """Open a model's folder, or a starter model: `skipgram`, `glove` or `best`."""
    folder = locate(model)
    if folder is None:
        found = f"has no {MANIFEST}" if Path(model).is_dir() else "is not a folder"
        raise KbvecError(
            f"{model} {found}. Name a model's folder or a starter model: {', '.join(STARTERS)}."
        )
    try:
        return _read_model(folder.resolve().name, *read_folder(folder))
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        cause = f"{MANIFEST} lacks {error}" if isinstance(error, KeyError) else error
        raise KbvecError(
            f"The model in {folder} is damaged: {cause}. Restore it from a copy, or build it again."
        ) from error


def write_model(
    model: Model, folder: Path, *, overwrite: bool = False, starter: bool = False
) -> None:
    """Write into a claimed folder. A starter is int8, and shares the files that it can."""
    tables = {"words": pa.table({"word": model.base.words})}
    matrices = {"base": model.base}
    arrays = {"tuned_items": model.tuned_items}
    record = {"kbvec_version": __version__, **asdict(model.manifest)}
    files: dict[str, Writer | Path] = {}
    if model.layer1 is not None:
        graph = model.require_graph()
        matrices["layer1"] = model.layer1
        tables["matches"] = pa.table({"row": graph.rows})
        if starter and graph.knowledge is wordnet():
            files = {name: WORDNET / name for name in ("senses.parquet", "edges.parquet")}
        else:
            tables |= {"senses": graph.knowledge.senses, "edges": graph.knowledge.edges}
    if (correction := model.correction) is not None:
        matrices["shift"] = correction.shift
        tables["added"] = _additions_table(correction.additions)
        arrays["directions"] = correction.additions.directions
        record["correction"] = {
            "weights": asdict(correction.weights),
            "relations": correction.relations,
        }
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


def _additions_table(additions: Additions) -> pa.Table:
    columns = {
        "word": pa.array(additions.words, pa.string()),
        "origin": pa.array(additions.origins, pa.string()),
    }
    for prefix, matrix in (("", additions.mix), ("offset_", additions.offsets)):
        starts = matrix.indptr.astype(np.int32)
        columns[f"{prefix}rows"] = pa.ListArray.from_arrays(starts, matrix.indices.astype(np.int32))
        columns[f"{prefix}shares"] = pa.ListArray.from_arrays(starts, matrix.data)
    return pa.table(columns)


def _read_sparse(content: pa.Table, prefix: str, columns: int) -> sparse.csr_array:
    rows, shares = (content[prefix + name].combine_chunks() for name in ("rows", "shares"))
    arrays = shares.values.to_numpy(), rows.values.to_numpy(), rows.offsets.to_numpy()
    matrix = sparse.csr_array(arrays, shape=(len(content), columns), copy=True)
    matrix.check_format()
    return matrix


def _read_additions(paths: dict[str, Path], base: Vectors) -> Additions:
    content = read_table(paths["added.parquet"])
    mix = _read_sparse(content, "", len(base))
    if "directions.npy" in paths:
        directions = np.load(paths["directions.npy"])
        offsets = _read_sparse(content, "offset_", len(base) + len(directions))
    else:  # Format version 1 has no offsets.
        directions = np.empty((0, base.dim), np.float32)
        offsets = sparse.csr_array(mix.shape, dtype=np.float32)
    words, origins = (content[name].to_pylist() for name in ("word", "origin"))
    return Additions(words, origins, mix, offsets, directions)


def _read_vectors(paths: dict[str, Path], part: str, vocabulary: Vocabulary, name: str) -> Vectors:
    matrix = np.asarray(np.load(paths[f"{part}.npy"], mmap_mode="r"))
    if f"{part}_scales.npy" not in paths:
        return Vectors(vocabulary, matrix, name=name)
    scales = np.load(paths[f"{part}_scales.npy"])
    return QuantizedVectors(vocabulary, matrix, scales, name=name)


def _read_model(name: str, record: dict[str, Any], paths: dict[str, Path]) -> Model:
    values = {key: record[key] for key in ("method", "seed", "settings", "sources")}
    values |= {key: tuple(record[key]) for key in ("relations", "tuned_on", "reruns")}
    manifest = Manifest(weights=Weights(**record["weights"]), **values)
    vocabulary = Vocabulary(read_table(paths["words.parquet"])["word"].to_pylist())
    base = _read_vectors(paths, "base", vocabulary, name)
    layer1 = graph = correction = None
    if "layer1.npy" in paths:
        layer1 = _read_vectors(paths, "layer1", vocabulary, name)
        senses, edges = paths["senses.parquet"], paths["edges.parquet"]
        knowledge = wordnet() if edges.parent == WORDNET else KnowledgeBase.read(senses, edges)
        rows = read_table(paths["matches.parquet"])["row"].to_numpy()
        graph = Graph(knowledge, rows, len(vocabulary))
    if "shift.npy" in paths:
        correction = Correction(
            _read_vectors(paths, "shift", vocabulary, name),
            _read_additions(paths, base),
            Weights(**record["correction"]["weights"]),
            tuple(record["correction"]["relations"]),
        )
    tuned_items = np.load(paths["tuned_items.npy"])
    return Model(name, manifest, base, layer1, graph, correction, tuned_items)
