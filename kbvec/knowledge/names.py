"""The names that other people give to relations, and what each means here."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from kbvec.errors import KbvecError
from kbvec.files.cells import plain_name
from kbvec.knowledge.relations import RELATIONS

IGNORE = "ignore"


class UnknownRelations(KbvecError):
    """A file has relations that the user must map. `names` has them as the file spells them."""

    def __init__(self, names: Iterable[str], source: str = "The knowledge base") -> None:
        self.names = tuple(names)
        self.source = source
        listed = ", ".join(map(repr, self.names[:20])) + ", ..." * (len(self.names) > 20)
        super().__init__(
            f"{source} has relations that kbvec does not know: {listed}. Say what each means "
            "with --map NAME=RELATION (in Python, relation_map={NAME: RELATION}), where RELATION "
            f"is synonym, similar_to, related_to, broader, narrower, antonym or {IGNORE}."
        )

    def __reduce__(self) -> tuple[type, tuple[tuple[str, ...], str]]:
        return type(self), (self.names, self.source)


class Meaning(NamedTuple):
    """One of `RELATIONS`, or `IGNORE`. `swapped` says that the file has its ends reversed."""

    relation: str
    swapped: bool = False


# A noun says what the tail is (dog, broader, animal); a phrase reads across (dog, is a, animal).
_ALIASES = {
    Meaning("synonym"): "syn sy synonymof synonymous synonymouswith hassynonym exactsynonym "
    "hasexactsynonym same sameas equivalent equivalentto exactmatch altlabel hiddenlabel "
    "alternativelabel alternativeterm alternativename alias aka alsoknownas variant use uf "
    "usedforterm usefor entryterm nonpreferredterm abbreviation abbreviationof acronym expansion",
    Meaning("similar_to"): "similar closematch nearsynonym",
    Meaning("also_see"): "seealso",
    Meaning("related_to"): "related rt relatedterm relatedmatch associatedwith",
    Meaning("hypernym"): "isa isan broader bt btg broaderterm broadertransitive broadmatch "
    "hashypernym hyponymof narrowerthan subclassof kindof typeof parent hasparent childof",
    Meaning("hypernym", swapped=True): "hyponym narrower nt ntg narrowerterm narrowertransitive "
    "narrowmatch hashyponym hypernymof broaderthan superclassof child children parentof",
    Meaning("instance_hypernym"): "instanceof bti",
    Meaning("instance_hypernym", swapped=True): "instancehyponym hasinstance nti",
    Meaning("part_of"): "ispartof holonym btp",
    Meaning("part_of", swapped=True): "haspart meronym ntp",
    Meaning("antonym"): "ant antonymof hasantonym opposite oppositeof",
    Meaning("derivation"): "derivationallyrelatedform",
    Meaning("entails"): "entailment",
    # From ConceptNet's early releases, and too loosely defined to count as related.
    Meaning("other"): "desireof haspaincharacter haspainintensity inheritsfrom locationofaction "
    "notcauses notcausesdesire",
    Meaning(IGNORE): "ignore externalurl",
}
_MEANINGS = {plain_name(name): Meaning(name) for name in RELATIONS} | {
    alias: meaning for meaning, aliases in _ALIASES.items() for alias in aliases.split()
}
_NAMESPACE = re.compile(r"^(/r/|<?https?://\S*[#/]|(skos|rdfs|owl|oboinowl):)", re.IGNORECASE)


def _key(name: str) -> str:
    """What all spellings of a name share. A name of symbols, such as `=`, is its own key."""
    return plain_name(_NAMESPACE.sub("", name.strip())) or name.strip()


def _built_in(name: str) -> Meaning | None:
    key = _key(name)
    if key.startswith("dbpedia"):
        return Meaning("other")
    return _MEANINGS.get(key) or _MEANINGS.get(key.rstrip("0123456789").removesuffix("s"))


class RelationNames:
    """The built-in names, and over them a user's map from a file's names to known ones."""

    def __init__(self, relation_map: Mapping[str, str] | None = None) -> None:
        self._mapped = {}
        for name, target in (relation_map or {}).items():
            if not (meaning := _built_in(target)):
                raise KbvecError(
                    f"Cannot map {name!r} to {target!r}, which is not a relation. "
                    f"Choose {IGNORE}, broader, narrower or one of: {', '.join(RELATIONS)}."
                )
            self._mapped[_key(name)] = meaning

    def find(self, name: str) -> Meaning | None:
        """The meaning of `name` in any case or style, also as a plural or with a number."""
        return self._mapped.get(_key(name)) or _built_in(name)

    def require(self, names: list[str], source: str) -> list[Meaning]:
        """The meaning of each name, or `UnknownRelations` with all those that have none."""
        meanings = [self.find(name) for name in names]
        if None in meanings:
            unknown = {_key(n): n for n, found in zip(names, meanings, strict=True) if not found}
            raise UnknownRelations(unknown.values(), source)
        return [meaning for meaning in meanings if meaning]
