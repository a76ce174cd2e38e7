"""How to read each chosen file: what the visitor states about it, and the buttons that do so."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from kbvec.errors import KbvecError, Remedy
from kbvec.files.input.file import InputFile
from kbvec.jobs.inputs import as_uploaded, keep
from kbvec.shell import Option, as_option
from kbvec.ui.common import address
from kbvec.ui.common.text import markdown

_FIELDS = {
    "columns": ("Columns", "term,antonym", "A header, changes as Wort=term, or a text's field."),
    "encoding": ("Encoding", "cp1250", None),
    "separator": ("Separator", "; or tab", None),
    "missing": ("Empty cells", "none", "Words that stand for an empty cell."),
}
# A remedy with such a value shows what to fill in, and is not the answer itself.
_PLACEHOLDERS = ("NAME", "FILE")


def _stated(source: str) -> dict[str, str]:
    return st.session_state.setdefault("stated", {}).setdefault(source, {})


def _state(source: str, setting: str, value: str | None) -> None:
    if not (value and value.strip()):
        _stated(source).pop(setting, None)
        return
    try:
        InputFile(source, **{setting: value.strip()})
        _stated(source)[setting] = value.strip()
    except KbvecError as error:
        st.session_state[f"refused-{source}"] = as_uploaded(error)


def forget(source: str) -> None:
    _stated(source).clear()


def described(sources: Iterable[str]) -> list[str | InputFile]:
    """The sources as the library takes them."""
    return [InputFile(name, **_stated(name)) if _stated(name) else name for name in sources]


def stated_options(sources: Iterable[str]) -> list[Option]:
    """The same for a command."""
    stated = ((name, *each) for name in sources for each in _stated(name).items())
    return [Option(setting, [f"{name}={value}"]) for name, setting, value in stated]


def draw_settings(key: str, source: str, formats: Sequence[str], extra: Sequence[str]) -> None:
    """The controls for one file. `extra` may have `missing` and `words`."""

    def bound(setting: str) -> dict[str, Any]:
        value = _stated(source).get(setting)
        return address.showing(f"{key}-{setting}-{source}", value, partial(_state, source, setting))

    title = markdown(f"How to read {Path(source).name}")
    with st.expander(title, icon=":material/settings:", key=f"{key}-settings-{source}"):
        with st.container(horizontal=True):
            st.selectbox(
                "Format", formats, None, placeholder="Find out", width=140, **bound("format")
            )
            for setting, (label, example, explanation) in _FIELDS.items():
                if setting != "missing" or setting in extra:
                    width = 220 if setting == "columns" else 110
                    hints: dict[str, Any] = {"placeholder": example, "help": explanation}
                    st.text_input(label, None, width=width, **hints, **bound(setting))
        if refused := st.session_state.pop(f"refused-{source}", None):
            st.warning(markdown(refused), icon=":material/error:")
        if "words" in extra:
            _words(f"{key}-words-{source}", source)


def _words(key: str, source: str) -> None:
    def take() -> None:
        file = st.session_state[key]
        _state(source, "words", file and str(keep(file.name, file.getvalue())))

    st.file_uploader("Words, for a file of only numbers", key=key, on_change=take)


def explain(error: KbvecError) -> None:
    """A file's fault, with a button for each setting that would settle it."""
    ready = [r for r in error.remedies if r.file and r.value not in _PLACEHOLDERS]
    rest = KbvecError(error.cause, *(r for r in error.remedies if r not in ready))
    st.warning(markdown(as_uploaded(rest.worded(_on_page))), icon=":material/error:")
    if ready:
        with st.container(horizontal=True):
            for purpose, setting, value, file in ready:
                st.button(
                    markdown(f"{purpose}: {value}"),
                    key=f"remedy-{file}-{setting}-{value}",
                    on_click=_state,
                    args=(file, setting, value),
                )


def _on_page(remedy: Remedy) -> str:
    if not remedy.file:
        return as_option(remedy)
    return f"its {remedy.parameter} under “How to read {Path(remedy.file).name}”"
