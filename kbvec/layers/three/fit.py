"""Specialise the words that have constraints: gradient steps on the unit sphere."""

from typing import NamedTuple

import numpy as np

from kbvec.layers.three.evidence import Evidence
from kbvec.layers.three.links import Links
from kbvec.layers.three.settings import Layer3Settings
from kbvec.progress import Progress
from kbvec.vectors.algebra import scaled, unit
from kbvec.vectors.store import Vectors

_STEP = 1.1
# A word's attracting weights are divided by their sum plus this, so that faint ones stay faint.
_SMOOTHING = 0.3
_FAINTEST = 0.003
_SAMPLED_ROWS = 8000


class Fitted(NamedTuple):
    """The rows of the corpus words that have constraints, and their new unit vectors."""

    rows: np.ndarray
    vectors: np.ndarray


def _weights(evidence: Evidence, rows: np.ndarray, settings: Layer3Settings) -> tuple[Links, Links]:
    """Among `rows`: the attracting weights, and those less the repelling ones."""
    attract, repel = (matrix[rows][:, rows] for matrix in (evidence.attract, evidence.repel))
    attract.data **= settings.flattening
    attract.data *= ((1 + attract.sum(axis=0)) ** -settings.hub_damping)[attract.indices]
    share = 1 / (attract.sum(axis=1) + _SMOOTHING)
    attract = scaled(attract, share)
    signed = attract - scaled(repel, settings.repulsion * share / (1 + repel.sum(axis=1) * share))
    signed.data[np.abs(signed.data) < _FAINTEST] = 0
    signed.eliminate_zeros()
    return attract, signed


def _uniformity(sample: np.ndarray, words: int, weight: float) -> np.ndarray:
    """The dim × dim matrix that takes a vector to the uniformity term's push on it.

    It stands in for negative samples. Too few words show no common direction, so it then fades.
    """
    dim = sample.shape[1]
    strength = weight * words / (words + 10 * dim)
    values, axes = np.linalg.eigh(sample.T @ sample * (strength * dim / len(sample)))
    return -(axes * (values / (1 + values))) @ axes.T


def fit(
    start: np.ndarray,
    layer1: Vectors,
    evidence: Evidence,
    settings: Layer3Settings,
    progress: Progress,
) -> Fitted:
    """Minimise the objective, from the corpus words' aligned unit vectors in `start`.

    Unseen terms take part where they join corpus words, as motor_vehicle joins car and truck.
    """
    from kbvec.layers.kernels import settle

    corpus_size = len(start)
    linked = np.flatnonzero(evidence.totals[:corpus_size])
    if not len(linked):
        return Fitted(linked, start[linked])
    from_corpus = evidence.edges[:corpus_size].sum(axis=0)[corpus_size:]
    joining = corpus_size + np.flatnonzero(from_corpus > settings.joining)
    attract, signed = _weights(evidence, np.concatenate([linked, joining]), settings)

    count = len(linked)
    anchors = np.zeros((count + len(joining), start.shape[1]), np.float32)
    anchors[:count] = unit(start[linked] + settings.layer1 * layer1.rows(linked))
    vectors = anchors.copy()
    vectors[count:] = unit(attract[count:] @ vectors)
    anchors *= settings.preservation

    totals = abs(signed).sum(axis=1) + settings.preservation
    steps = (_STEP / np.maximum(1, totals)).astype(np.float32)
    constraints = signed.indptr, signed.indices, signed.data
    stride, forces = 1 + count // _SAMPLED_ROWS, np.empty_like(vectors)
    for sweep in range(settings.sweeps):
        sample = vectors[sweep % stride : count : stride]
        np.matmul(vectors, _uniformity(sample, count, settings.uniformity), out=forces)
        forces += anchors
        settle(vectors, forces, steps, *constraints, np.float32(settings.margin))
        progress("Layer III: fitting", sweep + 1, settings.sweeps)
    return Fitted(linked, vectors[:count])
