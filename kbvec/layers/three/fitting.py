"""Place the knowledge base's words where their links, and their own vectors, want them."""

import numpy as np

from kbvec.layers.three.evidence import Evidence
from kbvec.layers.three.links import Links
from kbvec.progress import Progress
from kbvec.vectors.algebra import scaled, unit
from kbvec.vectors.store import Vectors

# A word's links pull with about 1 in all. Beside that, its own vector holds it with ANCHOR,
# its opposites push with up to REPULSION, and crowded directions push with SPREAD.
ANCHOR, REPULSION, SPREAD = 0.09, 4.0, 0.06
OPPOSITE_COSINE = -0.4
# The anchor is the starting vector plus this much of the layer I vector.
LAYER1 = 1.0
# Link weights count to this power, and less for a word that very many others link to.
FLATTENING, HUB_DAMPING = 0.7, 0.25
SWEEPS, STEP = 24, 1.1
_FAINTEST = 0.003
_SAMPLED_ROWS = 8000


def _forces(evidence: Evidence, rows: np.ndarray) -> tuple[Links, Links]:
    """The pulls alone, and all links signed, among `rows`."""
    pull, push = (matrix[rows][:, rows] for matrix in (evidence.pull, evidence.push))
    pull.data **= FLATTENING
    pull.data *= ((1 + pull.sum(axis=0)) ** -HUB_DAMPING)[pull.indices]
    share = 1 / (pull.sum(axis=1) + 0.3)
    pull = scaled(pull, share)
    signed = pull - scaled(push, REPULSION * share / (1 + push.sum(axis=1) * share))
    signed.data[np.abs(signed.data) < _FAINTEST] = 0
    signed.eliminate_zeros()
    return pull, signed


def _crowding(sample: np.ndarray, words: int) -> np.ndarray:
    """A dim × dim matrix that turns a vector into its push away from the crowded directions.

    It stands in for negative samples. Too few words show no crowding, so then it fades out.
    """
    dim = sample.shape[1]
    strength = SPREAD * words / (words + 10 * dim)
    values, axes = np.linalg.eigh(sample.T @ sample * (strength * dim / len(sample)))
    return -(axes * (values / (1 + values))) @ axes.T


def fit(
    start: np.ndarray, layer1: Vectors, evidence: Evidence, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the corpus words that have links, and their new unit vectors.

    `start` has the corpus words' unit vectors. Keywords that the corpus lacks take part where they
    join several that it has, as motor_vehicle joins car and truck.
    """
    from kbvec.layers.kernels import settle

    known = len(start)
    linked = np.flatnonzero(np.diff((evidence.pull + evidence.push).indptr[: known + 1]))
    if not len(linked):
        return linked, start[linked]
    joining = known + np.flatnonzero(evidence.edges[:known].sum(axis=0)[known:] > 1)
    pull, signed = _forces(evidence, np.concatenate([linked, joining]))
    count = len(linked)
    anchors = np.zeros((count + len(joining), start.shape[1]), np.float32)
    anchors[:count] = unit(start[linked] + LAYER1 * layer1.rows(linked))
    vectors = anchors.copy()
    vectors[count:] = unit(pull[count:] @ vectors)
    anchors *= ANCHOR
    steps = (STEP / np.maximum(1, abs(signed).sum(axis=1) + ANCHOR)).astype(np.float32)
    stride, forces = 1 + count // _SAMPLED_ROWS, np.empty_like(vectors)
    for sweep in range(SWEEPS):
        np.matmul(vectors, _crowding(vectors[sweep % stride : count : stride], count), out=forces)
        forces += anchors
        links = signed.indptr, signed.indices, signed.data
        settle(vectors, forces, steps, *links, np.float32(OPPOSITE_COSINE))
        progress("Layer III: fitting", sweep + 1, SWEEPS)
    return linked, vectors[:count]
