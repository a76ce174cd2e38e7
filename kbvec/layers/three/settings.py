"""`Layer3Settings`: the numbers of layer III, whose equations docs/method.md gives."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real

from kbvec.errors import KbvecError
from kbvec.knowledge.relations import RELATIONS, Kind

# Raise this with any change that alters what the same settings give. The manifest records it.
REVISION = 2

# A relation that is not named weighs as its kind does.
_RELATION_WEIGHTS = {
    "same": 1.0,
    "form": 1.0,
    "similar": 0.6,
    "broader": 0.5,
    "derived": 0.5,
    "associated": 0.02,
    "instance_hypernym": 0.2,
    "entails": 0.15,
    "attribute": 0.1,
    "related_to": 0.05,
}
_RANGES = {"margin": (-1, 1), "whitening": (0, 1), "hidden": (1, 16_384), "sweeps": (1, 10_000)}


@dataclass(frozen=True)
class Layer3Settings:
    """Layer III's settings. A weight of 0 switches its step off.

    Args:
        relation_weights: How hard an edge attracts, by its relation or by that relation's kind
            (same, form, similar, broader, derived, associated). Others keep their defaults.
        sense_prior: The power of a sense's frequency in the weight of the edges that leave it.
        reverse: How hard a one-way edge attracts its tail, against its head.
        definitions: How hard the words of a definition attract its term.
        defining: How hard a term attracts the words of its definition.
        affixes: How hard a negating affix repels (unkind, kind), against an antonym.
        denials: The same for a negated definition ("not kind").
        indirect: The same for the antonyms of a word's synonyms.
        antonym_damping: An antonym's weight is divided by this power of its rivals' number.
        preservation: λ, the weight of a word's anchor.
        repulsion: ρ, the weight of the repelling constraints.
        margin: m, the cosine below which opposites stop repelling.
        uniformity: μ, the push out of crowded directions.
        layer1: κ, the weight of `layer1` in the anchor, against the aligned `base`.
        flattening: p, the power that evens out a word's attracting weights.
        hub_damping: h, the power by which a word that attracts many attracts each less.
        joining: An unseen term is fitted too if corpus words' edges to it weigh more than this.
        sweeps: Gradient steps for each word.
        whitening: The power by which strong directions are scaled down; 0.5 whitens fully.
        hidden: The network's hidden units.
        epochs: Its passes over the fitted words.
        noise: The standard deviation of the noise on its inputs, whose own is 1.
        trusted_words: With fewer fitted words than this, the network is trusted in proportion.
        pooling: How much of its inflections' vectors a lemma takes before the fit.
        family: The pull on an unlinked word of the fitted words with its stem.
        lemma: The pull on an unlinked inflection of its lemma.
        linked_network: How much of the network's result a fitted word takes.
        linked_family: How much of its family's vectors it takes.
        phrase: The weight of an unseen phrase's own words, against its edges.
        offset: The length of the direction that tells unseen siblings apart, against their mean.

    >>> settings = kbvec.Layer3Settings({"hypernym": 0.2}, margin=0)
    >>> settings.weight_of("hypernym"), settings.weight_of("synonym")
    (0.2, 1.0)
    """

    relation_weights: Mapping[str, float] = field(default_factory=dict)
    sense_prior: float = 0.35
    reverse: float = 0.8
    definitions: float = 0.15
    defining: float = 0.3
    affixes: float = 0.5
    denials: float = 0.3
    indirect: float = 0.3
    antonym_damping: float = 0.5

    preservation: float = 0.09
    repulsion: float = 4.0
    margin: float = -0.4
    uniformity: float = 0.06
    layer1: float = 1.0
    flattening: float = 0.7
    hub_damping: float = 0.25
    joining: float = 1.0
    sweeps: int = 24

    whitening: float = 0.15
    hidden: int = 1024
    epochs: int = 14
    noise: float = 0.4
    trusted_words: int = 10_000

    pooling: float = 0.7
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
        for each in fields(self):
            if each.type in (int, float):
                value = _checked(each.name, getattr(self, each.name), each.type)
                object.__setattr__(self, each.name, value)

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
