"""`Layout`: what each column of a thesaurus holds."""

import re
from dataclasses import dataclass, field

from kbvec.files.input.tables import plain_name

LINKED = "linked"
_PLURAL = re.compile(r"(s|nyme|nymer|nim[iy]|niemen|нимы|gegenteile|gegensätze)$")


def is_plural(name: str) -> bool:
    return bool(_PLURAL.search(plain_name(name)))


@dataclass
class Layout:
    """Positions of columns.

    `lists` has the columns of terms that the row's `term` has a relation to, with that relation's
    name. It is `LINKED` where nothing names one, and a `relation` column overrides it. Rows with
    one `id` are one concept. Cells past `width` go on with the last column, if it `overflows`.
    The `plural` columns have a name such as `synonyms`, so commas list their terms. `filters`
    has the columns named `keep` or `drop`.
    """

    term: int | None = None
    lists: dict[int, str] = field(default_factory=dict)
    relation: int | None = None
    weight: int | None = None
    id: int | None = None
    width: int = 0
    overflows: bool = False
    plural: set[int] = field(default_factory=set)
    filters: dict[int, str] = field(default_factory=dict)

    @property
    def term_columns(self) -> list[int]:
        return [*([] if self.term is None else [self.term]), *self.lists]

    @property
    def names_no_relation(self) -> bool:
        return self.relation is None and set(self.lists.values()) == {LINKED}

    def names(self) -> list[str]:
        """Each column's name, as a stated header would have it."""
        roles = {"id": self.id, "term": self.term, "weight": self.weight, "relation": self.relation}
        names = {column: role for role, column in roles.items() if column is not None}
        names |= dict.fromkeys(self.lists, "tail") if self.is_edges else self.lists
        for column in self.plural:
            name = "tail" if names[column] == LINKED else names[column]
            names[column] = name if is_plural(name) else f"{name}s"
        return [(names | self.filters).get(column, "ignore") for column in range(self.width)]

    @property
    def is_edges(self) -> bool:
        """Whether each row is an edge that names its own relation."""
        return self.relation is not None and bool(self.lists)
