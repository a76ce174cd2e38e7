"""Keep users' words as text in Markdown and HTML, and write numbers the same way everywhere."""

import math
import re
from html import escape

from kbvec.evaluation.benchmarks.items import Benchmark, Questions
from kbvec.explore.figures.palette import stage_name


class Html(str):
    """Markup that `tag` built. Any other string is escaped when it goes into a tag."""


def markdown(text: object) -> str:
    """`text` for anything that parses Markdown: labels, captions, messages and headings."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Links, icons and emoji are found after the backslashes go, so a word joiner breaks them up.
    return re.sub(r"(\\[:@]|(?i:www))(?=\S)", "\\1\u2060", escaped)


def join(*children: object) -> Html:
    """Children in a row. Lists are flattened, None is left out, and plain text is escaped."""
    parts = (
        join(*child) if isinstance(child, list) else child if type(child) is Html else _text(child)
        for child in children
        if child is not None
    )
    return Html("".join(parts))


def tag(name: str, *children: object, **attributes: object) -> Html:
    """An element. `"td.number.muted"` gives classes, and `data_pick=` becomes `data-pick`."""
    element, *classes = name.split(".")
    listed = attributes | {"class": " ".join(classes).strip() or None}
    written = "".join(
        f' {key.replace("_", "-")}="{_text(value)}"'
        for key, value in listed.items()
        if value is not None
    )
    return Html(f"<{element}{written}>{join(*children)}</{element}>")


def _text(value: object) -> str:
    return escape(str(value))


def table(header: list[object], rows: list[Html]) -> Html:
    """A table that scrolls sideways if it must. Plain text in `header` becomes header cells."""
    cells = [cell if isinstance(cell, Html) else tag("th", cell) for cell in header]
    return tag("div.kb-scroll", tag("table.kb", tag("thead", tag("tr", cells)), tag("tbody", rows)))


def stage_chip(stage: str, label: str | None = None) -> Html:
    """A stage's name, or `label`, after a dot in its colour."""
    return tag(f"span.kb-stage.{stage}", label or stage_name(stage))


def number(value: float, form: str = ".2f") -> str:
    """A number with a true minus sign, or a dash for NaN."""
    if math.isnan(value):
        return "–"
    sign = "+" if form.startswith("+") else ""
    return format(value, f"{sign}z{form.removeprefix('+')}").replace("-", "−")


def score_text(benchmark: Benchmark, score: float, *, signed: bool = False) -> str:
    """A correlation to three decimals, or a share in per cent; a `signed` share is in points."""
    if not isinstance(benchmark, Questions):
        return number(score, "+.3f" if signed else ".3f")
    return number(score, "+.1%").replace("%", " pt") if signed else number(score, ".1%")
