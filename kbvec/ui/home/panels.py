"""The Home page's picture of the method, and its tables."""

import numpy as np

from kbvec.evaluation.benchmarks.items import Benchmark
from kbvec.evaluation.benchmarks.standard import IQ_SYNONYM, PUBLISHED, SIMLEX, simlex
from kbvec.evaluation.outcome import judge
from kbvec.explore.figures.palette import ROLE_MARKS
from kbvec.ui.common import registry
from kbvec.ui.common.text import Html, join, number, score_text, stage_chip, table, tag
from kbvec.ui.common.view import View
from kbvec.ui.common.widgets import bar, heading
from kbvec.vectors.store import Vectors

# A sketch, not data: each word's role, its label's side, and its place at each of three stages.
_KEYWORD = (150, 66)
_SKETCH = {
    "dignified": ("strong", 1, [(226, 16), (206, 32), (176, 48)]),
    "grand": ("strong", 1, [(250, 108), (222, 96), (182, 82)]),
    "noble": ("common", -1, [(56, 116), (84, 102), (112, 88)]),
    "july": ("unrelated", -1, [(126, 50), (84, 34), (62, 26)]),
    "october": ("unrelated", -1, [(116, 72), (72, 58), (56, 52)]),
}
_STEPS = {
    "base": (
        "Learn from text",
        "Skip-gram or GloVe puts words together when they share contexts, so august sits among "
        "the months.",
    ),
    "layer1": (
        "Train on the knowledge base",
        "Training goes on with each word's related words as its context, which pulls them closer.",
    ),
    "layer2": (
        "Blend in the related words",
        "Each vector (β) is mixed with the mean of its related words (γ). A strong pair, where "
        "each lists the other, counts α times a common one.",
    ),
}


def method() -> Html:
    """Three cards, each with a sketch of what a stage does to one word's surroundings."""
    cards = [
        tag(
            f"div.kb-card.{stage}",
            tag("b", stage_chip(stage), f" · {title}"),
            _sketch(step),
            tag("p", text),
        )
        for step, (stage, (title, text)) in enumerate(_STEPS.items())
    ]
    note = tag("p.kb-note", "A sketch of the idea. The Map page draws the real vectors.")
    return join(tag("div.kb-grid.kb-method", cards, style="--least:17rem"), note)


def _sketch(step: int) -> Html:
    x, y = _KEYWORD
    shapes = []
    for word, (role, side, places) in _SKETCH.items():
        (at_x, at_y), color = places[step], ROLE_MARKS[role].color
        if step:
            from_x, from_y = places[step - 1]
            shapes.append(tag("path.trail", d=f"M{from_x} {from_y}L{at_x} {at_y}"))
        if step and role != "unrelated":
            width = 3 if step == 2 and role == "strong" else 1
            dashes = "3 3" if role == "common" else None
            line = {"stroke": color, "stroke_width": width, "stroke_dasharray": dashes}
            shapes.append(tag("path", d=f"M{x} {y}L{at_x} {at_y}", **line))
        if role == "common":
            shapes.append(
                tag("path", d=f"M{at_x - 4} {at_y - 4}h8v8h-8z", stroke=color, fill="none")
            )
        else:
            shapes.append(tag("circle", cx=at_x, cy=at_y, r=4.5, fill=color))
        anchor = "start" if side > 0 else "end"
        shapes.append(tag("text", word, x=at_x + 9 * side, y=at_y + 4, text_anchor=anchor))
    shapes.append(tag("path", d=f"M{x} {y - 8}l8 8-8 8-8-8z", fill=ROLE_MARKS["keyword"].color))
    shapes.append(tag("text", "august", x=x, y=y + 27, text_anchor="middle", font_weight=700))
    described = "August, with dignified, grand and noble drawing closer at each stage"
    return tag("svg", shapes, viewBox="0 0 300 128", role="img", aria_label=described)


def _score_cells(vectors: Vectors, benchmark: Benchmark) -> Html:
    outcome = judge(vectors, benchmark)
    covered = f"{outcome.covered:,} of {outcome.total:,} items covered"
    return join(
        tag("td.number.divided", tag("b", score_text(benchmark, outcome.score)), title=covered),
        tag("td.track", bar(outcome.score, vectors.stage, outcome.interval)),
    )


def _coverage(vectors: Vectors, benchmarks: list[Benchmark]) -> str:
    outcomes = [judge(vectors, benchmark) for benchmark in benchmarks]
    return ", ".join(f"{o.covered:,} of {o.total:,} items of {o.benchmark.name}" for o in outcomes)


def _column(name: str, whose: str = "ours, live") -> Html:
    return tag("th.divided", name, tag("small", whose), colspan=2)


def paper_table(view: View, names: list[str]) -> Html:
    """These models' live scores beside the paper's Table 2."""
    questions = next(iter(registry.question_sets().values()))
    same = questions.name == IQ_SYNONYM
    rows, coverage = [], {}
    for model in map(registry.model, names):
        for stage, vectors in view.stages(model).items():
            published = PUBLISHED.get(
                model.label(stage), dict.fromkeys((SIMLEX, IQ_SYNONYM), np.nan)
            )
            cells = [
                tag("td", stage_chip(stage, model.label(stage))),
                _score_cells(vectors, simlex()),
                tag("td.muted", number(published[SIMLEX])),
                _score_cells(vectors, questions),
                tag(
                    "td.number.muted" if same else "td.number.muted.apart",
                    number(published[IQ_SYNONYM], ".2%"),
                ),
            ]
            rows.append(tag("tr.first" if stage == "base" else "tr", cells))
        coverage[_coverage(model.vectors("base"), [simlex(), questions])] = model.name
    header: list[object] = [
        "Model",
        _column(SIMLEX),
        tag("th", tag("small", "paper")),
        _column(questions.name),
        tag("th.number" if same else "th.number.apart", IQ_SYNONYM, tag("small", "paper")),
    ]
    note = "Our corpus is a small fraction of the paper's. Whiskers are 95% intervals. "
    note += "".join(
        f"{'Each' if len(coverage) == 1 else n} covers {text}. " for text, n in coverage.items()
    )
    if not same:
        note += (
            f"The last two columns are different tests, so do not compare them: the paper's "
            f"{IQ_SYNONYM} could not be found."
        )
        note += "" if registry.is_shared() else " If you have it, add it on the Quiz page."
    peers = " and ".join(
        f"{name} {PUBLISHED[name][SIMLEX]:.2f} / {PUBLISHED[name][IQ_SYNONYM]:.2%}"
        for name in ("ConceptNet", "Counter-fitting")
    )
    title = heading("Our scores beside the paper's Table 2")
    return join(
        title, table(header, rows), tag("p.kb-note", note, f" The paper also lists {peers}.")
    )


def stage_table(view: View, name: str) -> Html:
    """The live scores of a model that has no counterpart in the paper."""
    benchmarks = list(registry.benchmarks().values())
    stages = view.stages(registry.model(name))
    rows = [
        tag("tr", tag("td", stage_chip(stage)), [_score_cells(vectors, b) for b in benchmarks])
        for stage, vectors in stages.items()
    ]
    header: list[object] = ["Stage", *(_column(each.name, "") for each in benchmarks)]
    note = f"Its last stage covers {_coverage(list(stages.values())[-1], benchmarks)}."
    return join(heading(f"The scores of {name}"), table(header, rows), tag("p.kb-note", note))
