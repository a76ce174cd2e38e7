"""Commands and options as a user would type them."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kbvec.errors import Remedy

_FLAGS = {"relation_map": "--map"}


class Option(NamedTuple):
    """`name` is a parameter's, such as `min_count`. A switch has no values."""

    name: str
    values: Sequence[str] = ()


def options(**given: str | float | list[str] | tuple[str, ...] | None) -> list[Option]:
    """True is a switch, a list repeats its option, and a tuple is one option's several values."""
    found = []
    for name, value in given.items():
        if value is True:
            found.append(Option(name))
        elif isinstance(value, tuple):
            found.append(Option(name, value))
        elif isinstance(value, list):
            found += [Option(name, [each]) for each in value]
        elif value is not None and value is not False:
            found.append(Option(name, [str(value)]))
    return found


class Command(NamedTuple):
    """`kbvec NAME ARGUMENT... OPTION... --out OUT`."""

    name: str
    arguments: Sequence[str] = ()
    options: Sequence[Option] = ()
    out: str | None = None

    def plus(self, more: Iterable[Option]) -> "Command":
        return self._replace(options=[*self.options, *more])

    def writing(self, out: str | os.PathLike[str]) -> "Command":
        return self._replace(out=str(out))

    def words(self) -> list[str]:
        """What follows `kbvec`."""
        given = [*self.options, *options(out=self.out)]
        flags = [word for name, values in given for word in (_flag(name), *values)]
        if any(argument.startswith("-") for argument in self.arguments):
            return [self.name, *flags, "--", *self.arguments]
        return [self.name, *self.arguments, *flags]

    def __str__(self) -> str:
        return command_line(["kbvec", *self.words()])


def _flag(parameter: str) -> str:
    return _FLAGS.get(parameter, "--" + parameter.replace("_", "-"))


def command_line(words: Iterable[str]) -> str:
    """The words, quoted for this system's shell."""
    return " ".join(map(_quoted_for_windows if os.name == "nt" else shlex.quote, words))


def _quoted_for_windows(word: str) -> str:
    """Double quotes serve cmd and PowerShell alike. The latter splits a bare word at commas."""
    if re.fullmatch(r"[\w.:/\\=+-]+", word):
        return word
    # `list2cmdline` escapes quotes and backslashes, but encloses only a word with a space.
    return '"' + subprocess.list2cmdline([" " + word])[2:]


def as_option(remedy: Remedy) -> str:
    """The command's option for a remedy, such as `--columns pairs.csv=term,antonym`."""
    flag = _flag(remedy.parameter)
    if isinstance(remedy.value, bool):
        return flag
    if isinstance(remedy.value, dict):
        return " ".join(command_line([flag, f"{k}={v}"]) for k, v in remedy.value.items())
    return command_line([flag, f"{remedy.file}={remedy.value}" if remedy.file else remedy.value])
