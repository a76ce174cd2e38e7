"""Every relation that an edge can have, and how the layers treat it."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from kbvec.errors import KbvecError


class Kind(StrEnum):
    """What an edge says about its tail, seen from its head."""

    SAME = "same"
    SIMILAR = "similar"
    BROADER = "broader"
    NARROWER = "narrower"
    DERIVED = "derived"
    ASSOCIATED = "associated"
    FORM = "form"
    OPPOSITE = "opposite"
    NEGATED = "negated"


class Relation(NamedTuple):
    """A symmetric relation is stored both ways. A default one counts as related unless switched."""

    kind: Kind
    symmetric: bool = False
    default: bool = True

    @property
    def negative(self) -> bool:
        """Negative relations never count as related."""
        return self.kind in (Kind.OPPOSITE, Kind.NEGATED)


def _each(names: str, relation: Relation) -> dict[str, Relation]:
    return dict.fromkeys(names.split(), relation)


RELATIONS: dict[str, Relation] = {
    "synonym": Relation(Kind.SAME, symmetric=True),
    # A one-way link that its file gives no name, as on a line of a retrofitting lexicon.
    "linked": Relation(Kind.SAME),
    **_each("similar_to also_see verb_group", Relation(Kind.SIMILAR, symmetric=True)),
    "defined_as": Relation(Kind.SIMILAR),
    **_each("hypernym instance_hypernym manner_of", Relation(Kind.BROADER)),
    **_each("hyponym instance_hyponym", Relation(Kind.NARROWER, default=False)),
    "derivation": Relation(Kind.DERIVED, symmetric=True),
    **_each("pertainym derived_from", Relation(Kind.DERIVED)),
    "form_of": Relation(Kind.FORM),
    **_each("related_to located_near", Relation(Kind.ASSOCIATED, symmetric=True)),
    **_each(
        "part_of has_a used_for capable_of at_location has_property has_subevent "
        "has_first_subevent has_last_subevent has_prerequisite motivated_by_goal desires "
        "causes causes_desire made_of receives_action created_by symbol_of entails",
        Relation(Kind.ASSOCIATED),
    ),
    **_each(
        "attribute etymologically_related_to",
        Relation(Kind.ASSOCIATED, symmetric=True, default=False),
    ),
    **_each(
        "part_holonym member_holonym substance_holonym part_meronym member_meronym "
        "substance_meronym topic_domain region_domain usage_domain has_context "
        "etymologically_derived_from other",
        Relation(Kind.ASSOCIATED, default=False),
    ),
    **_each("antonym distinct_from", Relation(Kind.OPPOSITE, symmetric=True, default=False)),
    **_each(
        "not_desires not_capable_of not_has_property not_used_for not_is_a not_has_a "
        "not_made_of obstructed_by",
        Relation(Kind.NEGATED, default=False),
    ),
}


def of_kind(*kinds: Kind) -> list[str]:
    """The names of the relations of these kinds."""
    return [name for name, relation in RELATIONS.items() if relation.kind in kinds]


def check_related(names: str | Iterable[str]) -> tuple[str, ...]:
    """`names` (or a list with commas) sorted, if each is a relation that can count as related."""
    listed = names.split(",") if isinstance(names, str) else names
    chosen = {name.strip().lower().replace(" ", "_").replace("-", "_") for name in listed} - {""}
    for name in sorted(chosen):
        if name not in RELATIONS:
            names = ", ".join(n for n, relation in RELATIONS.items() if not relation.negative)
            raise KbvecError(f"There is no relation {name!r}. Choose from: {names}.")
        if RELATIONS[name].negative:
            raise KbvecError(f"{name!r} is a negative relation, so it cannot count as related.")
    return tuple(sorted(chosen))
