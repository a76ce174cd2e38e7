"""The sidebar: the model and its weights, which apply on every page."""

import math
from contextlib import suppress
from dataclasses import asdict

import streamlit as st

from kbvec.errors import KbvecError
from kbvec.layers.weights import LARGEST_WEIGHT
from kbvec.model.stages import Model
from kbvec.ui.common import address, registry
from kbvec.ui.common.text import markdown, stage_chip, tag
from kbvec.ui.common.view import SWITCHES, SYMBOLS, View

STEP = 0.05
# Each slider's label, usual upper end and explanation.
SLIDERS = {
    "alpha": ("strong pairs", 8, "How much more a strong pair counts than a common one."),
    "beta": ("the word itself", 2, "The weight of the word's own layer I vector."),
    "gamma": ("related words", 4, "The weight of the mean of its related words."),
    "delta": ("layer III", 2, "How much of layer III's correction to add. 0 is the paper."),
}


def reset() -> None:
    """Go back to the model's own weights, relations and sources."""
    address.put(**dict.fromkeys([*SYMBOLS, *SWITCHES]))


def sidebar() -> View:
    """Draw the sidebar. A model that cannot be read is reported by the page that needs it."""
    names = list(registry.folders())
    with st.sidebar:
        name = st.selectbox("Model", **address.one_of("model", names))
        view = View.from_address(name)
        with suppress(KbvecError):
            st.html(_summary(view.model))
            if view.model.graph is not None:
                _sliders(view)
    if (asked := address.read("model", name, str)) != name:
        st.warning(markdown(f"There is no model called {asked} here, so this is {name}."))
    return view


def _summary(model: Model) -> str:
    chips = [stage_chip(stage) for stage in model.stages]
    size = f"{len(model.base):,} words, {model.base.dim} dimensions"
    return tag("div.kb-note", tag("div", size), tag("div.kb-row", chips))


def _sliders(view: View) -> None:
    for name, default in asdict(view.model.manifest.weights).items():
        if name == "delta" and view.model.layer3 is None:
            continue
        label, usual, explanation = SLIDERS[name]
        value = view.changed.get(name, default)
        on_grid = all(math.isclose(round(v / STEP) * STEP, v) for v in (default, value))
        st.slider(
            f"**{SYMBOLS[name]}** · {label}",
            0.0,
            float(max(usual, math.ceil(default), math.ceil(value))),
            step=STEP if on_grid else 0.01,
            help=f"{explanation} This model's own value is {default:g}.",
            **address.bound(name, float(default), address.between(0, LARGEST_WEIGHT)),
        )
    if view.links():
        st.caption("Some relations or sources are switched. See Tune.")
    untouched = not view.changed and not view.links()
    st.button("Reset", icon=":material/restart_alt:", on_click=reset, disabled=untouched)
