"""What surrounds every page: navigation, the sidebar, styles and the reporting of mistakes."""

from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from threadpoolctl import threadpool_limits

from kbvec.errors import KbvecError
from kbvec.explore.figures.palette import BAD, GOOD, STAGE_COLORS
from kbvec.files.locations import ROOT
from kbvec.ui.common import address, registry
from kbvec.ui.common.sidebar import sidebar
from kbvec.ui.common.text import markdown, tag
from kbvec.ui.common.view import View

ICONS = {
    "home": "home",
    "tune": "tune",
    "map": "scatter_plot",
    "word": "match_word",
    "quiz": "quiz",
    "results": "leaderboard",
    "build": "construction",
}

_SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} 24">{}</svg>'
_DOTS = "".join(
    f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{STAGE_COLORS[stage]}"/>'
    for stage, x, y, radius in (("base", 3, 19, 3), ("layer1", 9, 13, 4), ("layer2", 18, 7, 5.5))
)
_NAME = '<text x="29" y="19" style="font:700 20px sans-serif" fill="#7A62F0">kbvec</text>'
_ICON, _LOGO = _SVG.format(24, _DOTS), _SVG.format(100, _DOTS + _NAME)

_view: ContextVar[View] = ContextVar("view")


def page_file(name: str) -> Path:
    """A page's script, for `st.page_link` and `st.switch_page`."""
    return ROOT / "pages" / f"{name}.py"


def _navigation() -> Any:
    names = [name for name in ICONS if name != "build" or not registry.is_shared()]
    pages = [
        st.Page(
            page_file(name),
            title=name.title(),
            icon=f":material/{ICONS[name]}:",
            default=name == "home",
        )
        for name in names
    ]
    return st.navigation(pages, position="top")


@cache
def _styles() -> str:
    colors = "".join(f".{stage}{{--stage:{color}}}" for stage, color in STAGE_COLORS.items())
    sheet = Path(__file__).with_name("styles.css").read_text(encoding="utf-8")
    return f"<style>:root{{--good:{GOOD};--bad:{BAD}}}{colors}{sheet}</style>"


@cache
def _use_one_thread_a_visitor() -> None:
    """The products here are small, and BLAS's idle threads would spin while the browser draws."""
    threadpool_limits(1, "blas")


def run() -> None:
    """Draw the app. A `KbvecError` from a page ends the page with its message."""
    if registry.is_shared():
        st.set_option("client.showErrorDetails", "none")  # A traceback names the server's files.
    _use_one_thread_a_visitor()
    page = _navigation()
    st.set_page_config(f"{page.title} · kbvec", _ICON, layout="wide", initial_sidebar_state=240)
    st.html(_styles())
    st.logo(_LOGO)
    address.synchronize(page.title)
    notices = st.container()
    with notices:
        token = _view.set(sidebar())
    try:
        page.run()
    except KbvecError as error:
        st.warning(markdown(error), icon=":material/error:")
    finally:
        _view.reset(token)


def enter(title: str, lead: str = "") -> View:
    """Every page's first call: draws its heading and returns the visitor's choices.

    On a server that nobody has visited yet, Streamlit runs a linked file in `pages/` without
    `app.py`. Declaring the navigation ends that, and the rerun then comes through `run`.
    """
    view = _view.get(None)
    if view is None:
        _navigation()
        st.rerun()
    st.html(tag("header.kb-header", tag("h1", title), tag("p", lead) if lead else None))
    return view
