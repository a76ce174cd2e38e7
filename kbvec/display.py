"""The small table that kbvec's objects show in a notebook."""

from collections.abc import Mapping
from html import escape


def summary_html(title: str, facts: Mapping[str, object]) -> str:
    """An HTML table of names and values, all escaped."""
    cell = '<{0} style="text-align:left">{1}</{0}>'.format
    rows = "".join(
        f"<tr>{cell('th', escape(name))}{cell('td', escape(str(value)))}</tr>"
        for name, value in facts.items()
    )
    return f"<p><b>{escape(title)}</b></p><table>{rows}</table>"
