"""The names that other people give to relations, and what each means here."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from kbvec.errors import KbvecError, Remedy
from kbvec.files.input.tables import plain_name
from kbvec.knowledge.relations import RELATIONS

IGNORE = "ignore"


class UnknownRelations(KbvecError):
    """A file has relations that the user must map. `names` has them as the file spells them."""

    def __init__(self, names: Iterable[str], source: str = "The knowledge base") -> None:
        self.names = tuple(names)
        self.source = source
        listed = ", ".join(map(repr, self.names[:20])) + (", ..." if self.names[20:] else "")
        super().__init__(
            f"{source} has relations or columns whose meaning kbvec cannot tell: {listed}. Each "
            f"may be synonym, similar_to, related_to, broader, narrower, antonym or {IGNORE}.",
            Remedy("To say which", "relation_map", {"NAME": "RELATION"}),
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
    "usedforterm usefor entryterm nonpreferredterm abbreviation abbreviationof acronym expansion "
    "synonyme sinónimo sinonimo sinonimi sinônimo synoniem synonim синоним синонимы "
    "synoniemen synonimy synonymer synonyma",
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
    Meaning("antonym"): "ant antonymof hasantonym opposite oppositeof antonyme antónimo antonimo "
    "antonimi antônimo antoniem antonim антоним антонимы gegenteil gegensatz contraire contrario "
    "gegenteile gegensätze gegenwort opposé opuesto contrari opposto opposti oposto contrário "
    "antoniemen tegenstelling tegendeel antonimy przeciwieństwo antonymer motsats antonyma",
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
# Most relations' names are also ordinary words (use, parent, similar). These are hardly ever.
_TECHNICAL = re.compile(
    r"(syno|anto|hyper|hypo|mero|holo)nym|(sin|ant)[oóô]nim|(син|ант)оним"
    r"|gegenteil|^(isa|[bnr]t|uf|broader|narrower)(term)?s?$"
)
_THESAURUS_NAMES = re.compile(r"(broader|narrower)(term)?s?|relatedterms?|[bnr]t[gip]?|use")
_CONCEPTNET_NAMES = ("isa", "capableof", "atlocation", "hasproperty", "madeof", "hasa")
_NAMESPACE = re.compile(r"^(/r/|<?https?://\S*[#/]|(skos|rdfs|owl|oboinowl):)", re.IGNORECASE)


def _key(name: str) -> str:
    """What all spellings of a name share. A name of symbols, such as `=`, is its own key."""
    return plain_name(_NAMESPACE.sub("", name.strip())) or name.strip()


def _built_in(name: str) -> Meaning | None:
    key = _key(name)
    if key.startswith("dbpedia"):
        return Meaning("other")
    return _MEANINGS.get(key) or _MEANINGS.get(key.rstrip("0123456789").removesuffix("s"))


def name_of(meaning: Meaning) -> str:
    """A column's name that has this meaning."""
    return _ALIASES[meaning].split()[0] if meaning.swapped else meaning.relation


def is_technical(name: str) -> bool:
    """Whether `name` is a relation's, and unlikely to be a term as well."""
    return bool(_TECHNICAL.search(_key(name))) and _built_in(name) is not None


def _used_for(name: str, others: list[str]) -> Meaning | None:
    """A thesaurus's car is "used for" automobile, and ConceptNet's knife for cutting."""
    in_thesaurus = any(_THESAURUS_NAMES.fullmatch(_key(other)) for other in others)
    in_conceptnet = any(_key(other) in _CONCEPTNET_NAMES for other in others)
    if in_thesaurus:
        return None if in_conceptnet else Meaning("synonym")
    return Meaning("used_for") if in_conceptnet or " " not in name else None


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

    def is_mapped(self, name: str) -> bool:
        return _key(name) in self._mapped

    def require(self, names: list[str], source: str) -> list[Meaning]:
        """The meaning of each of a file's names, or `UnknownRelations` with those without one."""
        meanings = [
            _used_for(name, names)
            if _key(name) == "usedfor" and not self.is_mapped(name)
            else self.find(name)
            for name in names
        ]
        if None in meanings:
            unknown = {_key(n): n for n, found in zip(names, meanings, strict=True) if not found}
            raise UnknownRelations(unknown.values(), source)
        return [meaning for meaning in meanings if meaning]
