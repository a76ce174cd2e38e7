"""Commands and options as a user would type them."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable

from kbvec.errors import Remedy

_FLAGS = {"relation_map": "--map"}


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
    flag = _FLAGS.get(remedy.parameter, "--" + remedy.parameter.replace("_", "-"))
    if isinstance(remedy.value, bool):
        return flag
    if isinstance(remedy.value, dict):
        return " ".join(command_line([flag, f"{k}={v}"]) for k, v in remedy.value.items())
    return command_line([flag, f"{remedy.file}={remedy.value}" if remedy.file else remedy.value])
