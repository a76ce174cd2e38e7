"""The options that say how to read a file, and which of a command's files each is for."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from kbvec.errors import KbvecError
from kbvec.files.input.file import InputFile

_NAMES_NOT_FILES = ("wordnet", "conceptnet", "none")


def _option(name: str, value: str, explanation: str) -> Any:
    return Option(f"--{name}", metavar=f"[FILE=]{value}", help=explanation)


Format = Annotated[
    list[str] | None,
    _option(
        "format",
        "NAME",
        "A file's format. Without FILE=, this option and the next four are for the files of --kb, "
        "--pairs and --questions, or else for the vectors or the corpus.",
    ),
]
Columns = Annotated[
    list[str] | None,
    _option("columns", "NAMES", "A header (term,antonym), changes (Wort=term), or a text's field."),
]
Encoding = Annotated[list[str] | None, _option("encoding", "NAME", "Such as cp1250.")]
Separator = Annotated[list[str] | None, _option("separator", "MARK", "A character, tab or space.")]
Missing = Annotated[
    list[str] | None, _option("missing", "WORDS", "What stands for an empty cell, such as none.")
]
Words = Annotated[
    list[str] | None, _option("words", "WORDS_FILE", "The words of vectors that are only numbers.")
]


class Inputs:
    """A command's files, each with the settings that its options state for it.

    `main` are the vectors or the corpus, `tables` the thesauri or tests, and `others` the rest.
    """

    def __init__(
        self,
        main: Iterable[str],
        tables: Iterable[str | Path],
        others: Iterable[str] = (),
        *,
        words: list[str] | None = None,
        **options: list[str] | None,
    ) -> None:
        main = list(main)
        files = [str(name) for name in tables if str(name).lower() not in _NAMES_NOT_FILES]
        self._stated: dict[str, dict[str, str]] = {name: {} for name in [*main, *files, *others]}
        for setting, entries in options.items():
            self._state(setting, entries or [], files or main)
        self._state("words", words or [], main)

    def _state(self, setting: str, entries: list[str], by_default: list[str]) -> None:
        """What is stated for one file holds over what is stated for all."""
        for names, value in sorted(map(self._split, entries), key=lambda each: bool(each[0])):
            if not names and (not by_default or (setting != "columns" and "=" in value[1:])):
                raise KbvecError(f"--{setting} {value}: this command reads no such file.")
            for name in names or by_default:
                self._stated[name][setting] = value

    def _split(self, entry: str) -> tuple[list[str], str]:
        """The files that `FILE=VALUE` names, by their path or their last name, and the value."""
        for end in (at for at, character in enumerate(entry) if character == "="):
            given = Path(entry[:end]).expanduser()
            names = [name for name in self._stated if given in _spellings(name)]
            if names:
                return names, entry[end + 1 :]
        return [], entry

    def __getitem__(self, name: str | Path) -> str | InputFile:
        stated = self._stated.get(str(name))
        return InputFile(name, **stated) if stated else str(name)

    def each(self, names: Iterable[str | Path] | None) -> list[str | InputFile]:
        return [self[name] for name in names or []]


def check_not_read(out: Path, read: Iterable[str | Path]) -> None:
    """Refuse an output that the command also reads, or that is part of any model."""
    from kbvec.model.folder import is_model_file

    for name in read:
        with suppress(OSError):  # Either may not exist.
            if out.samefile(Path(name).expanduser()):
                raise KbvecError(f"{out} is an input of this command. Choose another --out.")
    if is_model_file(out):
        raise KbvecError(f"{out} is part of a model. Choose another --out.")


def _spellings(name: str) -> list[Path]:
    path = Path(name).expanduser()
    return [path, Path(path.name), path.absolute()]
