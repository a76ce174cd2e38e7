"""`Layer3Settings`: the numbers of layer III, whose equations docs/method.md gives."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real

from kbvec.errors import KbvecError
from kbvec.knowledge.relations import RELATIONS, Kind

# Raise this with any change that alters what the same settings give. The manifest records it.
REVISION = 2

_RELATION_WEIGHTS = {
    **{
        "same": 1.0,
        "form": 1.0,
        "similar": 0.6,
        "broader": 0.5,
        "derived": 0.5,
        "associated": 0.02,
    },
    **{"instance_hypernym": 0.2, "entails": 0.15, "attribute": 0.1, "related_to": 0.05},
}
_RANGES = {"margin": (-1, 1), "whitening": (0, 1), "hidden": (1, 16_384), "sweeps": (1, 10_000)}


@dataclass(frozen=True)
class Layer3Settings:
    """DOC"""

    relation_weights: Mapping[str, float] = field(default_factory=dict)
    head_prior: float = 0.35
    tail_prior: float = 0.2
    reverse: float = 0.8
    reverse_sharing: float = 0.3
    definitions: float = 0.15
    defined: float = 0.3
    affixes: float = 0.5
    denials: float = 0.3
    indirect: float = 0.3
    loose: float = 0.5

    preservation: float = 0.09
    repulsion: float = 4.0
    margin: float = -0.4
    uniformity: float = 0.06
    layer1: float = 1.0
    flattening: float = 0.7
    hub_damping: float = 0.25
    joining: float = 1
    sweeps: int = 24

    whitening: float = 0.15
    hidden: int = 1024
    epochs: int = 14
    noise: float = 0.4
    trusted_words: int = 10_000

    pooling: float = 0.7
    neighbors: float = 0.45
    family: float = 2.0
    lemma: float = 4.0
    linked_network: float = 0.15
    linked_family: float = 0.25

    phrase: float = 0.3
    offset: float = 0.5

    def __post_init__(self) -> None:
        if unknown := self.relation_weights.keys() - {*Kind, *RELATIONS}:
            raise KbvecError(
                f"relation_weights has {min(unknown)!r}. Name a relation or one of the kinds: "
                f"{', '.join(Kind)}."
            )
        weights = _RELATION_WEIGHTS | dict(self.relation_weights)
        weights = {str(name): _checked(name, value, float) for name, value in weights.items()}
        object.__setattr__(self, "relation_weights", weights)
        for each in fields(self)[1:]:
            object.__setattr__(
                self, each.name, _checked(each.name, getattr(self, each.name), each.type)
            )

    def weight_of(self, relation: str) -> float:
        """How hard an edge of this relation attracts."""
        weights = self.relation_weights
        return weights.get(relation, weights.get(RELATIONS[relation].kind, 0.0))


def _checked(name: str, value: float, kind: object) -> float:
    """`value` as a plain number, which JSON can hold."""
    low, high = _RANGES.get(name, (0, math.inf))
    is_number = isinstance(value, Integral if kind is int else Real) and math.isfinite(value)
    if not (is_number and low <= value <= high):
        noun = "a whole number" if kind is int else "a number"
        bounds = f"from {low} to {high:,}" if high < math.inf else f"of {low} or more"
        raise KbvecError(f"{name} is {value!r}. Give {noun} {bounds}.")
    return int(value) if kind is int else float(value)
