"""The models' side of the quiz: their answers, the links behind them, and the overview."""

from functools import lru_cache

import numpy as np

from kbvec.evaluation.benchmarks.items import Question, Questions
from kbvec.evaluation.outcome import Outcome, judge
from kbvec.explore import connection
from kbvec.explore.answers import Outcomes
from kbvec.explore.figures.palette import STAGE_COLORS
from kbvec.ui.common.text import Html, join, number, score_text, stage_chip, table, tag
from kbvec.ui.common.view import View
from kbvec.ui.common.widgets import bar, clickable, heading
from kbvec.ui.quiz.controls import Place, go_to
from kbvec.vectors.store import Vectors

OVERVIEW_QUESTIONS = 1000
_CELL, _NAMES = 8, 80


def running_score(given: dict[int, int], questions: Questions, outcomes: Outcomes) -> Html:
    """The visitor against each model's last stage, on the questions that the visitor answered."""
    asked = list(given)
    scores = [("You", int((questions.answers[asked] == list(given.values())).sum()))]
    for name, stages in outcomes.items():
        stage = list(stages)[-1]
        scores.append((stage_chip(stage, name), int(stages[stage].correct[asked].sum())))
    parts = [tag("span", name, " ", tag("b", f"{right} of {len(asked)}")) for name, right in scores]
    return tag("div.kb-row.kb-running", parts)


@lru_cache(maxsize=128)
def _alone(question: Question) -> Questions:
    """The same object each time, so that `judge` prepares it once."""
    return Questions("question", (question,))


def answer_table(
    question: Question, stages: dict[str, dict[str, Vectors]], outcomes: Outcomes
) -> Html:
    """Every model's cosine between the keyword and each option, with the one that it chose."""
    rows = []
    for name, each in stages.items():
        for stage, vectors in each.items():
            overall, first = outcomes[name][stage], stage == "base"
            cells = [
                tag("td", tag("b", name), rowspan=len(each)) if first else None,
                tag("td", stage_chip(stage)),
                _answer_cells(judge(vectors, _alone(question)), question, stage),
                tag("td.number.muted", score_text(overall.benchmark, overall.score)),
            ]
            rows.append(tag("tr.first" if first else "tr", cells))
    options = [
        tag(
            "th.divided",
            tag("span.good", f"✓ {option}") if i == question.answer else option,
            colspan=2,
        )
        for i, option in enumerate(question.options)
    ]
    header: list[object] = [
        "Model",
        "Stage",
        *options,
        tag("th.divided", "Its answer"),
        tag("th.number", "Whole set"),
    ]
    note = "Each option's cosine to the keyword, or – for an unknown word. The highest wins."
    return join(tag("div.kb-answers", table(header, rows)), tag("p.kb-note", note))


def _answer_cells(outcome: Outcome, question: Question, stage: str) -> Html:
    chosen, cosines = int(outcome.chosen[0]), outcome.cosines[0].tolist()
    cells = []
    for position, cosine in enumerate(cosines):
        weight = "chosen" if position == chosen else "passed"
        cells.append(tag(f"td.number.divided.{weight}", number(cosine, ".3f")))
        cells.append(tag(f"td.track.{weight}", bar(cosine, stage)))
    if chosen < 0:
        verdict = tag("span.bad", "✗ unknown" if np.isnan(cosines).all() else "✗ a tie")
    else:
        tone, mark = ("good", "✓") if chosen == question.answer else ("bad", "✗")
        verdict = tag(f"span.{tone}", f"{mark} {question.options[chosen]}")
    return join(cells, tag("td.divided.whole", verdict))


def links(view: View, question: Question) -> Html:
    """What the chosen model's knowledge base says about the keyword and each option."""
    model, keyword = view.model, question.keyword
    if model.graph is None:
        return tag("p.kb-note", f"{model.name} has no knowledge base, so it has no links to show.")
    rows = []
    for position, option in enumerate(question.options):
        edges = connection(model, keyword, option, **view.links()).to_numpy().tolist()
        found = [_edge(*edge) for edge in edges]
        found += [
            tag("div", f"{word} is not in the corpus. Layer III made it from {origin}.")
            for word in ((keyword, option) if position == question.answer else (option,))
            if (origin := model.origin(word))
        ]
        if found or position == question.answer:
            lacked = [word for word in (keyword, option) if word not in model.base]
            text = "No link, direct or through a shared related word."
            none = tag("span.muted", f"The corpus lacks {lacked[0]}." if lacked else text)
            rows.append(
                tag(
                    "tr",
                    tag("td", tag("b", option), style="vertical-align:top"),
                    tag("td.wide", found or none),
                )
            )
    return join(
        heading(f"Links in {model.name}'s knowledge base"), tag("table.kb", tag("tbody", rows))
    )


def _edge(head: str, relation: str, tail: str, source: str, definition: str, used: bool) -> Html:
    named = tag("span.kb-relation", relation.replace("_", " "))
    notes = [source, definition, "" if used else "layer II does not count it"]
    return tag("div", head, named, tail, tag("span.muted", "".join(f" · {n}" for n in notes if n)))


def overview(place: Place, outcomes: Outcomes, width: int) -> None:
    """A column for each question that passes the filter, and a row for each model's stage."""
    start = int(np.searchsorted(place.numbers[:-1], place.number))
    start -= start % OVERVIEW_QUESTIONS
    numbers = place.numbers[start : start + OVERVIEW_QUESTIONS]
    marks, names, top = {}, [], 0
    for name, stages in outcomes.items():
        names.append(tag("span", name, style=f"top:{top}px;line-height:{_CELL * len(stages)}px"))
        for stage, outcome in stages.items():
            marks[tag(f"i.{stage}", style=f"top:{top}px")] = ~outcome.correct
            top += _CELL
        top += _CELL // 2
    cells, wrong = np.array(list(marks), object), np.array(list(marks.values())).T
    columns = [
        tag(
            "button.current" if n == place.number else "button",
            Html("".join(cells[wrong[n - 1]])),
            data_pick=n,
            title=f"{n} · {place.questions.items[n - 1].keyword.upper()}",
            tabindex=-1,
        )
        for n in numbers
    ]
    count = -(-len(columns) // -(-len(columns) // ((width - _NAMES) // _CELL))) if columns else 1
    bands = [
        tag("div", tag("div", names), columns[i : i + count]) for i in range(0, len(columns), count)
    ]
    shown = [stage for stage in STAGE_COLORS if any(stage in each for each in outcomes.values())]
    key = [
        "A column is a question: click it to open it. A mark is a wrong answer by",
        [["\u2002", stage_chip(s)] for s in shown],
    ]
    title = heading(
        "Every question, every model", key if columns else "No question passes this filter."
    )
    grid = tag(
        "div.kb-overview",
        bands,
        style=f"--height:{top - _CELL // 2}px;--names:{_NAMES}px;--count:{count}",
    )
    clickable(join(title, grid), "overview", lambda picked: go_to(int(picked)))
