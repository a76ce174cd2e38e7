"""The steps to a new model. They add up to a `kbvec` command, which is what then runs."""

import re
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from kbvec.errors import KbvecError
from kbvec.jobs.inputs import demo_corpus, stamp
from kbvec.jobs.job import Job
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.formats import FORMATS as KNOWLEDGE_FORMATS
from kbvec.model.folder import MANIFEST, check_claimable
from kbvec.shell import Command, Option, options
from kbvec.ui.build import preview
from kbvec.ui.common import address, registry
from kbvec.ui.common.jobs import launch, start_button, warn
from kbvec.ui.common.reproduce import reproduce
from kbvec.ui.common.text import tag
from kbvec.ui.common.widgets import heading
from kbvec.ui.inputs.picker import is_ready, offer_fetch, pick
from kbvec.ui.inputs.read_as import described, stated_options
from kbvec.vectors.formats import FORMATS as VECTOR_FORMATS

STARTS = {"demo": "The demo", "vectors": "My vectors", "text": "My text"}
_METHODS = {"skipgram": "Skip-gram", "glove": "GloVe"}
_demo_corpus = st.cache_resource(show_spinner=False, validate=Path.is_file)(demo_corpus)


class Plan(NamedTuple):
    """A command without its `--out`, a name to suggest, and what is still `missing`, if any."""

    command: Command
    name: str
    missing: str | None = None


def name_fault(name: str) -> str | None:
    """Why a new model cannot have this name."""
    if not re.fullmatch(r"\w([\w .-]{0,58}\w)?", name):
        return "Use up to 60 letters and digits, with spaces, dots or hyphens between them."
    folder = registry.BUILT / name
    if name.casefold() in map(str.casefold, registry.folders()) or (folder / MANIFEST).exists():
        return f"There is already a model called {name}. Choose another name."
    try:
        check_claimable(folder, overwrite=False)
    except (KbvecError, OSError) as error:
        return str(error)
    return None


def _free_name(stem: str) -> str:
    stem = "-".join(re.findall(r"[^\W_]+", stem))[:40].strip("-") or "mine"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    taken = set(map(str.casefold, registry.folders()))
    return next(n for n in names if n.casefold() not in taken and not (registry.BUILT / n).exists())


def _whole(
    label: str, name: str, default: int | None, most: int, explanation: str | None = None
) -> int | None:
    value = address.bound(name, default, lambda text: int(address.between(1, most)(text)))
    empty: dict[str, Any] = {"value": None, "placeholder": "By size"} if default is None else {}
    return st.number_input(label, 1, most, width=130, help=explanation, **empty, **value)


def _step(title: str, note: str) -> tuple[Any, Any]:
    """A step's heading, and its columns: for the choices, and for how they were read."""
    st.html(heading(title, note))
    choices, shown = st.columns(2, gap="medium")
    return choices, shown


def _demo() -> Plan:
    about = (
        "Trains skip-gram on WordNet's definitions, and then adds all three layers from WordNet's "
        "links. It is a small text, so the base vectors are weak and the layers' effect is easy "
        "to see. It takes under a minute on two cores."
    )
    st.html(tag("div.kb-card", tag("b", "Nothing to upload"), tag("p.kb-note", about)))
    path = _demo_corpus()
    return Plan(Command("train", [str(path)], options(dim=64)), "demo")


def _training() -> dict[str, Any]:
    with st.container(horizontal=True):
        method = st.segmented_control(
            "Method",
            format_func=_METHODS.__getitem__,
            required=True,
            **address.one_of("method", [*_METHODS]),
        )
        return {
            "method": method,
            "dim": _whole("Dimensions", "dim", 200, 4096),
            "epochs": _whole("Passes", "epochs", None, 1000, "Left empty, a small text gets more."),
            "min_count": _whole("Least count", "least", 5, 10**6, "Rarer words are left out."),
        }


class Knowledge(NamedTuple):
    """`meanings` is None while there are relations to map, and `read` without a preview."""

    sources: list[str]
    meanings: dict[str, str] | None
    language: str
    read: KnowledgeBase | KbvecError | None

    @property
    def options(self) -> list[Option]:
        mapped = [f"{name}={meaning}" for name, meaning in (self.meanings or {}).items()]
        language = None if self.language == "en" else self.language
        given = options(kb=self.sources or ["none"], relation_map=mapped, language=language)
        return given + stated_options(self.sources)


def _readable(sources: list[str]) -> bool:
    return bool(sources) and all(map(is_ready, sources)) and preview.wanted(*sources)


def _knowledge(choices: Any, shown: Any) -> Knowledge:
    with choices:
        with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
            public = [
                name.lower()
                for name in ("WordNet", "ConceptNet")
                if st.checkbox(name, **address.switch(name.lower(), name == "WordNet"))
            ]
            language = st.text_input(
                "Language",
                width=110,
                help="The code of the words' language, for spelling rules and for ConceptNet.",
                **address.bound("language", "en", str),
            )
        if "conceptnet" in public:
            offer_fetch("conceptnet")
        files = pick(
            "thesauri",
            "Your own: CSV, TSV, a workbook, a lexicon or Solr synonyms",
            formats=KNOWLEDGE_FORMATS,
            settings=["missing"],
        )
    sources, language, read = [*public, *files], language.strip().lower() or "en", None
    with shown:
        wanted = _readable(sources)
        asked = wanted or stamp(*files)[0] <= preview.UNASKED_BYTES
        meanings = preview.ask_meanings(files if asked else [], language)
        if wanted and meanings is not None:
            read = preview.read_knowledge(sources, meanings, language)
    return Knowledge(sources, meanings, language, read)


def _missing(inputs: list[str], knowledge: Knowledge, *, needed: bool, sound: bool) -> str | None:
    if not inputs:
        return "Add a file in step 1 first."
    if needed and not knowledge.sources:
        return "Choose a knowledge base first."
    if not all(map(is_ready, [*inputs, *knowledge.sources])):
        return "Fetch the download above first."
    if knowledge.meanings is None:
        return "Say what each relation means first."
    return None if sound else "Mend the fault above first."


def _plan(
    command: Command,
    knowledge: Knowledge,
    read: Callable[[], preview.Words | KbvecError],
    previews: tuple[Any, Any],
) -> Plan:
    """Fill in both previews, and see whether `command` can run."""
    inputs = list(command.arguments)
    with previews[0]:
        if not inputs:
            st.html(tag("div.kb-card.kb-note", "What you add is shown here, as kbvec read it."))
        words = read() if _readable(inputs) else None
        if words is not None:
            preview.show_words(words)
    sound = not isinstance(words, KbvecError)
    if knowledge.read is not None:
        with previews[1]:
            vocabulary = words if isinstance(words, preview.Words) else None
            sound &= preview.show_knowledge(knowledge.read, vocabulary)
    needed = command.name == "enhance" or Option("join_phrases") in command.options
    name = Path(inputs[0]).name.partition(".")[0] + "-kb" if inputs else "mine"
    missing = _missing(inputs, knowledge, needed=needed, sound=sound)
    return Plan(command.plus(stated_options(inputs) + knowledge.options), name, missing)


def _vectors() -> Plan:
    note = "word2vec, GloVe, fastText .vec, Numberbatch, CSV, Parquet or .npy."
    choices, shown = _step("1. Vectors", note)
    with choices:
        inputs = pick(
            "vectors",
            "A file of vectors",
            formats=VECTOR_FORMATS,
            settings=["words"],
            several=False,
            kind="vectors",
            names=[registry.reference(name) for name in registry.folders()],
            path_hint="A file or a spaCy model",
        )
    second = _step("2. Knowledge", "Several sources are merged.")
    knowledge = _knowledge(*second)

    def read() -> preview.Words | KbvecError:
        return preview.read_vectors(described(inputs)[0], knowledge.language, stamp(*inputs))

    return _plan(Command("enhance", inputs), knowledge, read, (shown, second[1]))


def _text() -> Plan:
    from kbvec.corpus.formats import FORMATS

    choices, shown = _step("1. Text", "Text, HTML, JSON, tables, a zip or a Wikipedia dump.")
    with choices:
        inputs = pick(
            "corpus", "Text files", formats=FORMATS, kind="corpus", path_hint="A file or a folder"
        )
        settings = _training()
        label = "Join the knowledge base's multi-word terms into single tokens"
        joined = st.checkbox(label, **address.switch("join"))
    second = _step("2. Knowledge", "Several sources are merged. With none, only Base is trained.")
    knowledge = _knowledge(*second)

    def read() -> preview.Words | KbvecError:
        loaded = knowledge.read
        phrases = loaded.phrases if joined and isinstance(loaded, KnowledgeBase) else []
        version = stamp(*inputs), hash(tuple(phrases))
        return preview.read_corpus(described(inputs), settings["min_count"], version, phrases)

    command = Command("train", inputs, options(**settings, join_phrases=joined))
    return _plan(command, knowledge, read, (shown, second[1]))


def form(job: Job) -> None:
    """Draw the steps, and start `job` when the visitor asks and nothing is missing."""
    start = st.segmented_control(
        "Start from",
        format_func=STARTS.__getitem__,
        required=True,
        **address.one_of("start", [*STARTS]),
    )
    with st.container(key="pair"):
        plan = {"demo": _demo, "vectors": _vectors, "text": _text}[str(start)]()
    if start != "demo":
        st.html(heading("3. Name", f"The model is saved in {registry.BUILT.resolve()}."))
    suggestion = _free_name(plan.name)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Model name", placeholder=suggestion, width=280, key="model-name")
        name = name.strip() or suggestion
        command = plan.command.writing(registry.BUILT / name)
        fault = name_fault(name)
        pressed = start_button("Start", job, type="primary", disabled=bool(plan.missing))
        if plan.missing:
            st.html(tag("p.kb-note", plan.missing, style="margin-bottom:.55rem"))
    if fault:
        warn(fault)
    elif pressed and not plan.missing:
        launch(job, command)
    if not plan.missing:
        reproduce(shell=command)
