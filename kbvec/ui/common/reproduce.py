"""Show the command or the Python lines that give what a page shows."""

from collections.abc import Sequence

import streamlit as st

from kbvec.shell import command_line
from kbvec.ui.common import registry
from kbvec.ui.common.view import View


def load_lines(view: View) -> list[str]:
    """Python that leaves `model`, and in `settings` what the visitor changed."""
    return [
        "import kbvec",
        "",
        f"model = kbvec.load({registry.reference(view.name)!r})",
        f"settings = {view.settings()!r}",
    ]


def command(view: View, name: str, *arguments: str) -> list[str]:
    """`kbvec NAME MODEL ...` at the visitor's settings; empty if no command can express them."""
    settings = view.settings()
    if "sources" in settings:
        return []
    words = ["kbvec", name, registry.reference(view.name)]
    for key, value in settings.items():
        words += [f"--{key}", ",".join(value) if key == "relations" else f"{value:.10g}"]
    return [*words, *["--"] * any(each.startswith("-") for each in arguments), *arguments]


def reproduce(
    *, shell: Sequence[str] = (), python: Sequence[str] = (), key: str = "reproduce"
) -> None:
    """A closed expander with a command, given as its arguments, and with lines of Python."""
    panel = st.expander("Reproduce this", icon=":material/terminal:", key=key, on_change="rerun")
    if not panel.open:
        return
    if shell:
        panel.code(command_line(shell), language="bash", wrap_lines=True)
    if python:
        panel.code("\n".join(python), language="python", wrap_lines=True)
