"""How a model was made, and the settings that it uses unless told otherwise."""

from dataclasses import dataclass, field
from typing import Any

from kbvec.layers.weights import Weights

STAGES = ("base", "layer1", "layer2", "layer3")
LABELS = {
    "skipgram": ("skip-gram", "SG-KB-I", "SG-KB-II", "SG-KB-II + layer III"),
    "glove": ("GloVe", "GloVe-KB-I", "GloVe-KB-II", "GloVe-KB-II + layer III"),
    "imported": ("input vectors", "layer I (adapted)", "layer II", "layer III"),
}


@dataclass(frozen=True)
class Manifest:
    """Everything here is plain JSON, apart from `weights`.

    method: where `base` came from: skipgram, glove or imported.
    settings: what `base`, `layer1` and `layer3` were trained with.
    sources: the corpus files or vectors with their checksums, and the knowledge base's sources.
    weights, relations: layer II's and layer III's defaults.
    tuned_on: the names of the benchmarks that settings were chosen on.
    reruns: scores of this model rebuilt without test items, where a recipe computed them.
    language: the code of its `Language`.
    """

    method: str
    seed: int = 0
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    sources: dict[str, Any] = field(default_factory=dict)
    weights: Weights = field(default_factory=Weights)
    relations: tuple[str, ...] = ()
    tuned_on: tuple[str, ...] = ()
    reruns: tuple[dict[str, Any], ...] = ()
    language: str = "en"

    def __post_init__(self) -> None:
        if self.method not in LABELS:
            raise ValueError(f"unknown method {self.method!r}")
