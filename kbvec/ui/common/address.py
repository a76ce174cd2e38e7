"""A visitor's choices: kept for the session, and mirrored in the URL.

Streamlit's own binding drops a value that equals the widget's default, but here each model has its
own defaults, and a value that the visitor set must outlive a change of model.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")

# These follow the visitor from page to page. Any other name belongs to the page that set it.
EVERYWHERE = ("model", "alpha", "beta", "gamma", "delta", "on", "off", "without")


def _choices(name: str | None = None) -> dict[str, str]:
    scope = None if name in EVERYWHERE else st.session_state["_page"]
    return st.session_state.setdefault("_choices", {}).setdefault(scope, {})


def synchronize(page: str) -> None:
    """Begin a run: take in the URL, unless a widget has just made it out of date, and update it."""
    stayed = st.session_state.get("_page") == page
    edited = st.session_state.pop("_edited", False)
    st.session_state["_page"] = page
    given = st.query_params.to_dict()
    everywhere, here = _choices("model"), _choices()
    if not (stayed and edited):
        if stayed:  # Back and Forward restore the whole URL, with whatever it leaves out.
            everywhere.clear()
        if stayed or given.keys() - set(EVERYWHERE):
            here.clear()
        for name, text in given.items():
            _choices(name)[name] = text
    if everywhere | here != given:
        st.query_params.from_dict(everywhere | here)


def read(name: str, default: T, parse: Callable[[str], T]) -> T:
    """The visitor's choice, or `default` if there is none or `parse` refuses it."""
    with suppress(LookupError, ValueError):
        return parse(_choices(name)[name])
    return default


def put(**values: object) -> None:
    """Record choices, from a widget's callback. None forgets one."""
    st.session_state["_edited"] = True
    for name, value in values.items():
        if value is None:
            _choices(name).pop(name, None)
        else:
            _choices(name)[name] = f"{value:.10g}" if isinstance(value, float) else str(value)


def between(low: float, high: float) -> Callable[[str], float]:
    """A parser for `read` that accepts the numbers from `low` to `high`."""

    def parse(text: str) -> float:
        value = float(text)
        if not (math.isfinite(value) and low <= value <= high):
            raise ValueError(text)
        return value

    return parse


def showing(key: str, value: object, store: Callable[[Any], None]) -> dict[str, Any]:
    """A widget's arguments, so that it shows `value` and hands a new one to `store`."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: store(st.session_state[key])}


def bound(name: str, default: T, parse: Callable[[str], T]) -> dict[str, Any]:
    """A widget's arguments, so that its value is the choice called `name`."""
    return showing(name, read(name, default, parse), lambda value: put(**{name: value}))


def one_of(name: str, options: Sequence[T], default: T | None = None) -> dict[str, Any]:
    """`bound`, with `options`, for a widget that picks one. The default is the first."""
    by_text = {str(option): option for option in options}
    first = options[0] if default is None else default
    return bound(name, first, by_text.__getitem__) | {"options": options}


def switch(name: str, default: bool = False) -> dict[str, Any]:
    """`bound`, for a toggle."""
    return bound(name, default, lambda text: text.lower() in ("true", "1"))
