"""`InputFile`: a path, with whatever the user states about how to read it."""

import os
from dataclasses import KW_ONLY, dataclass, fields
from pathlib import Path
from typing import TypeAlias

from kbvec.errors import KbvecError, Remedy

PathName: TypeAlias = str | os.PathLike[str]

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True, repr=False)
class InputFile:
    """A file and how to read it. It goes wherever a path does; what is left out is found out.

    Args:
        name: The file's path.
        format: One of the formats of its kind of input, such as `solr` or `jsonl`.
        columns: A header for a table, as `term,antonym`, or new names for some of its own
            columns, as `Wort=term,Gegenteil=antonym`. For a corpus, the column or field of text.
        encoding: Any that Python knows, such as `cp1250`.
        separator: The character between a table's cells, or `tab` or `space`.
        missing: Words that stand for an empty cell in a thesaurus, with commas between.
        words: For vectors that are only numbers, the file that lists their words.

    >>> _ = Path("pairs.csv").write_text("up,down")
    >>> kbvec.load_knowledge(kbvec.InputFile("pairs.csv", columns="term,antonym")).relations
    {'antonym': 2}
    """

    name: PathName
    _: KW_ONLY
    format: str | None = None
    columns: str | None = None
    encoding: str | None = None
    separator: str | None = None
    missing: str | None = None
    words: PathName | None = None

    def __post_init__(self) -> None:
        if self.separator is not None and len(self.separator_mark or "") != 1:
            raise KbvecError(
                f"{self}: {self.separator!r} is not a separator. Give one character, tab or space."
            )
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise KbvecError(
                f"{self}: there is no encoding {self.encoding!r}. Give one such as utf-8 or cp1250."
            ) from None

    @staticmethod
    def of(source: PathName) -> "InputFile":
        """`source`, with nothing stated if it is a plain path."""
        return source if isinstance(source, InputFile) else InputFile(source)

    @property
    def path(self) -> Path:
        return Path(self.name).expanduser()

    @property
    def separator_mark(self) -> str | None:
        return self.separator and _SEPARATOR_NAMES.get(self.separator.lower(), self.separator)

    @property
    def stated(self) -> dict[str, str]:
        """Each setting that was given."""
        values = {name: getattr(self, name) for name in SETTINGS}
        return {name: os.fspath(value) for name, value in values.items() if value is not None}

    def remedy(self, purpose: str, setting: str, value: str) -> Remedy:
        """Advice to state one of this file's settings."""
        return Remedy(purpose, setting, value, str(self))

    def __fspath__(self) -> str:
        return os.fspath(self.name)

    def __repr__(self) -> str:
        settings = (f"{name}={value!r}" for name, value in self.stated.items())
        return f"InputFile({', '.join([repr(str(self)), *settings])})"

    def __str__(self) -> str:
        return os.fspath(self.name)


SETTINGS = tuple(field.name for field in fields(InputFile) if field.kw_only)
