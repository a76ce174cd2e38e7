"""The models and question sets that this server offers. Loaded ones are shared by all visitors."""

import ipaddress
import json
import os
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import streamlit as st

from kbvec.errors import KbvecError
from kbvec.evaluation.benchmarks.items import Benchmark, Questions
from kbvec.evaluation.benchmarks.reading import read_questions
from kbvec.evaluation.benchmarks.standard import IQ_SYNONYM, iq_style, iq_synonym, simlex, wordsim
from kbvec.model.folder import MANIFEST
from kbvec.model.opening import load, locate
from kbvec.model.stages import Model
from kbvec.model.storage import STARTER_FOLDER, STARTERS

# The environment variable in which `serve` passes its arguments on, as JSON.
STARTED_WITH = "KBVEC_APP"
# Where the Build page writes, in the folder that the app was started from.
BUILT = Path("models")
# The key in a visitor's session state of the questions that they uploaded.
UPLOADED = "uploaded_questions"

_loading = Lock()


def _started_with() -> dict[str, Any]:
    return json.loads(os.environ.get(STARTED_WITH, "{}"))


def is_loopback(host: str | None) -> bool:
    """Whether only this computer can reach a server that listens on `host`."""
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_shared() -> bool:
    """Whether visitors may be other people, who must not read or write the server's files."""
    return bool(_started_with().get("shared")) or not is_loopback(st.get_option("server.address"))


def folders(*, built: bool = True) -> dict[str, Path]:
    """The folder of each model on offer, by name: those named at the start come first."""
    named = [locate(model) or Path(model) for model in _started_with().get("models", [])]
    starters = [STARTER_FOLDER / name for name in STARTERS]
    if is_shared():
        found = named or starters
    else:
        found = named + starters
        if built:
            found += sorted(path.parent for path in BUILT.glob(f"[!.]*/{MANIFEST}"))
    offered: dict[str, Path] = {}
    for folder in dict.fromkeys(path.resolve() for path in found):
        name, copy = folder.name, 1
        while name in offered or (name in STARTERS and not is_starter(folder)):
            copy += 1
            name = f"{folder.name} ({copy})"
        offered[name] = folder
    return offered


def is_starter(folder: Path) -> bool:
    return folder.parent == STARTER_FOLDER.resolve()


def reference(name: str) -> str:
    """What to pass to `kbvec.load` for a model. A shared server keeps its paths to itself."""
    folder = folders()[name]
    if is_starter(folder) or is_shared():
        return folder.name
    return str(folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder)


def model(name: str) -> Model:
    """A model on offer. It is read again only after its manifest has been replaced."""
    try:
        folder = folders()[name]
        stamp = (folder / MANIFEST).read_bytes()
        with _loading:
            return _load(name, folder, stamp)
    except (KbvecError, OSError, KeyError) as error:
        if isinstance(error, KbvecError) and not is_shared():
            raise
        raise KbvecError(f"The model {name} cannot be read. Choose another one.") from error


@lru_cache(maxsize=12)
def _load(name: str, folder: Path, stamp: bytes) -> Model:
    return replace(load(folder), name=name)


def question_sets() -> dict[str, Questions]:
    """The question sets for this visitor, by name. The paper's own come first, if we have them."""
    found = [_read(Path(path)) for path in _started_with().get("questions", [])]
    if not is_shared():
        real = st.session_state.get(UPLOADED) or _saved()
        found = [real, *found] if real else found
    offered: dict[str, Questions] = {}
    for questions in sorted([*found, iq_style()], key=lambda each: each.name != IQ_SYNONYM):
        offered.setdefault(questions.name, questions)
    return offered


def benchmarks() -> dict[str, Benchmark]:
    """Everything that the pages score, by name."""
    return {simlex().name: simlex(), **question_sets(), wordsim().name: wordsim()}


@st.cache_resource(scope="session", show_spinner=False)
def _saved() -> Questions | None:
    return iq_synonym()


@lru_cache
def _read(path: Path) -> Questions:
    paths = [Path(each) for each in _started_with()["questions"]]
    try:
        questions = read_questions(path)
    except KbvecError as error:
        if is_shared():
            raise KbvecError(f"The questions in {path.name} cannot be read.") from error
        raise
    copy = [each for each in paths if each.stem == path.stem].index(path)
    name = IQ_SYNONYM if path.stem.lower() == IQ_SYNONYM.lower() else path.stem
    return replace(questions, name=f"{name} ({copy + 1})" if copy else name)
