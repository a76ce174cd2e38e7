"""`ModelParts`: all that a model's folder holds."""

from dataclasses import dataclass, field

import numpy as np

from kbvec.knowledge.graph import Graph
from kbvec.layers.three.layer import Layer3
from kbvec.model.manifest import Manifest
from kbvec.vectors.store import Vectors


@dataclass(frozen=True, eq=False, repr=False)
class ModelParts:
    """`base` and `layer1` have the same words, and `graph` lays the knowledge base over them.

    `tuned_items` holds a fingerprint of each benchmark item that settings were chosen on.
    """

    name: str
    manifest: Manifest
    base: Vectors
    layer1: Vectors | None = None
    graph: Graph | None = None
    layer3: Layer3 | None = None
    tuned_items: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))
