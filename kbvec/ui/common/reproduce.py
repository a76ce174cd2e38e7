"""Show the command or the Python lines that give what a page shows."""

from collections.abc import Sequence

import streamlit as st

from kbvec.shell import Command, Option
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


def command(
    view: View, name: str, *arguments: str, options: Sequence[Option] = ()
) -> Command | None:
    """`kbvec NAME MODEL ...` at the visitor's settings; None if no command can express them."""
    settings = view.settings()
    if "sources" in settings:
        return None
    changed = [
        Option(key, [",".join(value) if key == "relations" else f"{value:.10g}"])
        for key, value in settings.items()
    ]
    return Command(name, [registry.reference(view.name), *arguments], [*changed, *options])


def reproduce(
    *, shell: Command | None = None, python: Sequence[str] = (), key: str = "reproduce"
) -> None:
    """A closed expander with a command and with lines of Python."""
    panel = st.expander("Reproduce this", icon=":material/terminal:", key=key, on_change="rerun")
    if not panel.open:
        return
    if shell:
        panel.code(str(shell), language="bash", wrap_lines=True)
    if python:
        panel.code("\n".join(python), language="python", wrap_lines=True)
