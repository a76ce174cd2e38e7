"""Choose the benchmark and the rows: baselines, other models, other vectors and own tests."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from threading import Lock
from weakref import WeakKeyDictionary

import streamlit as st

from kbvec.errors import KbvecError
from kbvec.evaluation.benchmarks import standard
from kbvec.evaluation.benchmarks.items import Benchmark
from kbvec.evaluation.benchmarks.reading import (
    PAIR_FORMATS,
    QUESTION_FORMATS,
    read_pairs,
    read_questions,
)
from kbvec.evaluation.comparison import run_methods
from kbvec.files.input.file import InputFile, PathName
from kbvec.jobs.inputs import stamp
from kbvec.layers.baselines import BASELINES
from kbvec.model.opening import as_model, locate, open_target
from kbvec.model.stages import Model
from kbvec.shell import Option, options
from kbvec.ui.build.preview import said
from kbvec.ui.common import address, registry
from kbvec.ui.common.jobs import list_notices, warn
from kbvec.ui.common.view import View
from kbvec.ui.inputs.picker import chosen, is_ready, pick
from kbvec.ui.inputs.read_as import described, explain, stated_options
from kbvec.ui.results.study import Other, Study, Test
from kbvec.vectors.formats import FORMATS
from kbvec.vectors.store import Vectors

_READERS: dict[str, Callable[[PathName], Benchmark]] = {
    "pairs": read_pairs,
    "questions": read_questions,
}
_STANDARD = {
    standard.SIMLEX: "kbvec.simlex()",
    standard.WORDSIM: "kbvec.wordsim()",
    standard.IQ_STYLE: "kbvec.iq_style()",
}
_running = Lock()
_baselines: WeakKeyDictionary[Model, list[Vectors]] = WeakKeyDictionary()


def baselines(model: Model) -> list[Vectors]:
    """Retrofitting and counter-fitting, run once for all visitors and kept with the model."""
    if model not in _baselines:
        with st.spinner("Running retrofitting and counter-fitting, once for this model…"), _running:
            if model not in _baselines:
                _baselines[model] = run_methods(model, BASELINES)
    return _baselines[model]


@st.cache_resource(max_entries=16, show_spinner=False)
def _read_test(kind: str, file: str | InputFile, version: object) -> Benchmark:
    return _READERS[kind](file)


def _in_python(file: str | InputFile) -> str:
    return f"kbvec.{file!r}" if isinstance(file, InputFile) else repr(file)


def _unused(name: str, taken: set[str]) -> str:
    names = [name, *(f"{name} ({copy + 2})" for copy in range(len(taken)))]
    return next(each for each in names if each not in taken)


@st.cache_resource(max_entries=16, show_spinner=False)
def _named_test(kind: str, file: str | InputFile, version: object, name: str) -> Benchmark:
    """The same object on each run, since scores are kept with it."""
    return replace(_read_test(kind, file, version), name=name)


def _tests() -> dict[str, Test]:
    """The visitor's own tests, the latest first, and then those that every page offers."""
    tests = {
        name: Test(benchmark, _STANDARD[name], [])
        if name in _STANDARD
        else Test(benchmark, f"kbvec.read_questions({name + '.txt'!r})", None)
        for name, benchmark in registry.benchmarks().items()
    }
    for kind in _READERS:
        for path in chosen(kind):
            (file,) = described([path])
            try:
                read = _read_test(kind, file, stamp(path))
            except KbvecError as error:
                explain(error)
                continue
            list_notices(said(read))
            name = _unused(read.name, set(tests))
            benchmark = _named_test(kind, file, stamp(path), name)
            given = [Option(kind, [path]), *stated_options([path])]
            test = Test(benchmark, f"kbvec.read_{kind}({_in_python(file)})", given, path)
            tests = {name: test} | tests
    return tests


@st.cache_resource(max_entries=4, show_spinner="Reading the other vectors…")
def _read_other(source: str | InputFile, version: object) -> Vectors | KbvecError:
    try:
        return as_model(open_target(source)).vectors()
    except KbvecError as error:
        return error.with_traceback(None)


def _others(models: list[str], taken: set[str]) -> Iterator[Other]:
    """Other models at their own weights, and vectors from files."""
    for name in models:
        try:
            source, vectors = registry.reference(name), registry.model(name).vectors()
            yield Other(vectors, f"kbvec.load({source!r}).vectors()", options(against=source))
        except KbvecError as error:
            warn(error)
    for source in filter(is_ready, chosen("against")):
        (file,) = described([source])
        read = _read_other(file, stamp(source))
        if isinstance(read, KbvecError):
            explain(read)
            continue
        list_notices(said(read))
        if (name := _unused(read.name, taken)) != read.name:
            read = read.labelled(name, read.stage, read.tuned_items)
        taken.add(name)
        is_model = not Path(source).is_file() and locate(source)
        call = f"load({source!r}).vectors()" if is_model else f"read_vectors({_in_python(file)})"
        yield Other(read, f"kbvec.{call}", options(against=source) + stated_options([source]))


def _more_rows(view: View) -> list[str]:
    """Draw the ways to add rows, and return the other models that are chosen."""
    names = [name for name in registry.folders() if name != view.name]
    models = [name for name in address.read("beside", "", str).split("/") if name in names]
    if not names and registry.is_shared():
        return []
    with st.popover("Other vectors", icon=":material/add:"), st.container(width=520):
        st.multiselect(
            "Other models, at their last stage and their own weights",
            names,
            **address.showing("beside", models, lambda v: address.put(beside="/".join(v) or None)),
        )
        if not registry.is_shared():
            pick(
                "against",
                "A file of vectors",
                formats=FORMATS,
                settings=["words"],
                kind="vectors",
                path_hint="A file or spaCy model",
            )
    return list(dict.fromkeys(models))


def _own_tests() -> None:
    def show_it() -> None:
        address.put(benchmark=None)

    with st.popover("Your own test", icon=":material/upload:"), st.container(width=520):
        pick(
            "pairs",
            "Rated pairs: two words and a rating on each row",
            formats=PAIR_FORMATS,
            on_add=show_it,
        )
        label = "Questions: a table, or lines of `KEYWORD::option,option::answer`"
        pick("questions", label, formats=QUESTION_FORMATS, on_add=show_it)


def choose(view: View) -> Study:
    """Draw the controls, and below them any fault in what was added."""
    row = st.container(horizontal=True, vertical_alignment="bottom")
    tests, model = _tests(), view.model
    with row:
        name = st.selectbox("Benchmark", width=270, **address.one_of("benchmark", list(tests)))
        if not registry.is_shared():
            _own_tests()
        models = _more_rows(view)
        wanted = model.graph is not None and st.toggle(
            "Retrofitting and counter-fitting",
            help="Two simpler published methods, run on this model's base vectors and knowledge "
            "base. The first time takes some seconds.",
            **address.switch("baselines"),
        )
    others = list(_others(models, {*model.stages, *BASELINES, *models}))
    return Study(
        view, list(tests.values()), tests[name], baselines(model) if wanted else (), others
    )
