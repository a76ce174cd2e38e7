"""Small pieces that several pages use."""

import mimetypes
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from kbvec.files.output.spreadsheet import to_csv
from kbvec.ui.common import address
from kbvec.ui.common.text import Html, tag

_CLICKABLE = """
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".kb-root")
  const focused = root.contains(document.activeElement) && document.activeElement.dataset.pick
  root.innerHTML = data.markup
  if (focused) root.querySelector(`[data-pick="${CSS.escape(focused)}"]`)?.focus()
  root.onclick = (event) => {
    const picked = event.target.closest("[data-pick]")
    if (picked) setTriggerValue("pick", picked.dataset.pick)
  }
}
"""
_RULER = """
export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".kb-root")
  const report = () => {
    const width = 20 * Math.floor(root.clientWidth / 20)
    if (width && width !== data.width) setStateValue("width", width)
  }
  root.observer?.disconnect()
  root.observer = new ResizeObserver(() => {
    clearTimeout(root.timer)
    root.timer = setTimeout(report, 100)
  })
  root.observer.observe(root)
  return () => root.observer.disconnect()
}
"""


def _component(name: str, script: str) -> Any:
    html = '<div class="kb-root"></div>'
    return st.components.v2.component(name, html=html, js=script, isolate_styles=False)


def mount(
    name: str, script: str, key: str, data: object, on_pick: Callable[[str], None] | None = None
) -> None:
    """Run a script that draws `data` into `.kb-root`, and may send text as the trigger `pick`."""

    def picked() -> None:
        if on_pick and (value := st.session_state[key].get("pick")) is not None:
            on_pick(str(value))

    _component(name, script)(key=key, data=data, on_pick_change=picked)


def clickable(markup: Html, key: str, on_pick: Callable[[str], None] | None = None) -> None:
    """Show markup, SVG included. A click on an element gives its `data-pick` to `on_pick`."""
    mount("kb_clickable", _CLICKABLE, key, {"markup": markup}, on_pick)


def page_width() -> int:
    """The page's width in pixels, as the browser last reported it. Call it once a run."""

    def measured() -> None:
        st.session_state["_width"] = min(max(int(st.session_state["ruler"]["width"]), 280), 2000)

    width = st.session_state.get("_width", 1060)
    _component("kb_ruler", _RULER)(key="ruler", data={"width": width}, on_width_change=measured)
    return width


def heading(title: str, note: object = None) -> Html:
    """A section's title, with a quiet line below it."""
    return tag("div", tag("h2.kb-title", title), note and tag("p.kb-note", note))


def bar(share: float, stage: str, interval: tuple[float, float] | None = None) -> Html:
    """A bar in a stage's colour that fills `share` of its track, with a whisker for an interval."""

    def percent(value: float) -> str:
        return f"{min(value, 1) if value > 0 else 0:.1%}"

    whisker = interval and tag(
        "b", style=f"left:{percent(interval[0])};width:{percent(interval[1] - interval[0])}"
    )
    return tag(f"span.kb-bar.{stage}", tag("i", style=f"width:{percent(share)}"), whisker)


def word_button(word: str) -> Html:
    """A word that `clickable` reports."""
    return tag("button.kb-word", word, data_pick=word)


def open_tab(names: Sequence[str]) -> tuple[str, Any]:
    """Draw tabs, and return the name and container of the open one, which the URL keeps."""
    choice = address.one_of("tab", names)
    tabs = st.tabs(choice.pop("options"), **choice)
    name = st.session_state["tab"]
    return name, tabs[names.index(name)]


def download(label: str, content: Callable[[], str | bytes], name: str) -> None:
    """A button that makes a file's content only when it is clicked."""
    kind = mimetypes.guess_type(name)[0]
    st.download_button(label, content, name, kind, icon=":material/download:", on_click="ignore")


def download_table(label: str, frame: Callable[[], pd.DataFrame], name: str) -> None:
    """`download` for a table, as CSV that a spreadsheet opens safely and in the right encoding."""
    download(label, lambda: to_csv(frame()).encode("utf-8-sig"), name)
