"""Is the gain real? Four questions, each answered in a word from a test that the tabs show."""

import math
from typing import NamedTuple

import pandas as pd

from kbvec.evaluation.audits.leakage import linked_items
from kbvec.evaluation.benchmarks.items import Benchmark, Questions
from kbvec.evaluation.outcome import Difference, Outcome
from kbvec.evaluation.scoring import describe
from kbvec.explore.figures.palette import stage_name
from kbvec.ui.common.text import Html, join, score_text, tag
from kbvec.ui.common.widgets import heading
from kbvec.ui.results.study import Study
from kbvec.ui.results.tables import interval_text

_TONES = {"Yes": "good", "No, worse": "bad"}


class Answer(NamedTuple):
    word: str
    reason: str


def judged(change: Difference) -> str:
    """Whether the first row is better, at the 5% level."""
    if math.isnan(change.p_value):
        return "Too few items"
    if change.p_value >= 0.05:
        return "Unclear"
    return "Yes" if change.difference > 0 else "No, worse"


def unit(benchmark: Benchmark) -> str:
    return "questions" if isinstance(benchmark, Questions) else "pairs"


def in_words(first: str, second: str, benchmark: Benchmark, change: Difference) -> tuple[str, str]:
    """A paired test's finding, and the reasons for it."""
    items = f"the {change.items:,} {unit(benchmark)} that both cover"
    if math.isnan(change.p_value):
        return "There is too little to test.", f"No test can be made on {items}."
    gap = score_text(benchmark, change.difference, signed=True)
    span = interval_text(benchmark, change.low, change.high, signed=True)
    p = change.p_value
    chance = "less than 0.1%" if p < 0.001 else f"{p:.1%}" if p < 0.1 else f"{p:.0%}"
    finding = {
        "Yes": f"{first} is better than {second}.",
        "No, worse": f"{first} is worse than {second}.",
        "Unclear": f"This test cannot tell {first} from {second}.",
    }[judged(change)]
    return finding, (
        f"On {items}, the difference is {gap} (95% interval {span}). If the two were equally "
        f"good, a gap at least this large would turn up in {chance} of such tests."
    )


def _paired(ours: Outcome, theirs: Outcome, name: str, items: str) -> Answer:
    change, benchmark = ours.minus(theirs), ours.benchmark
    where = f"{change.items:,} {unit(benchmark)} {items}"
    if math.isnan(change.p_value):
        return Answer(judged(change), f"No test can be made on the {where}.")
    gap = score_text(benchmark, change.difference, signed=True)
    span = interval_text(benchmark, change.low, change.high, signed=True)
    return Answer(judged(change), f"{gap} against {name} ({span}) on the {where}.")


def _rebuilt(reruns: pd.DataFrame, stage: str, benchmark: Benchmark) -> Answer:
    """Only scores are kept of a rerun, so its intervals must be clear of each other."""
    found = {(each.removed, each.row): each for each in reruns.itertuples()}
    if not {("pairs", stage), ("pairs", "base")} <= found.keys():
        return Answer(
            "Not tested", "That takes building the model again without the test: see Built again."
        )
    ours, base = found["pairs", stage], found["pairs", "base"]
    word = "Yes" if ours.low > base.high else "No, worse" if ours.high < base.low else "Unclear"
    reason = (
        f"{score_text(benchmark, ours.score)} against Base's {score_text(benchmark, base.score)}, "
        "built again without the test's links"
    )
    if strict := found.get(("words", stage)):
        reason += f"; {score_text(benchmark, strict.score)} without any link to its words"
    if ours.covered != base.covered:
        reason += f". It covers {ours.covered:,} items, and Base {base.covered:,}"
    return Answer(word, reason + ".")


def answers(study: Study, reruns: pd.DataFrame) -> dict[str, Answer]:
    """About the model's last stage. `reruns` are those on the chosen benchmark."""
    model, benchmark = study.view.model, study.benchmark
    outcomes = {row: study.comparison.outcome(row, benchmark) for row in study.rows}
    ours, base = outcomes[model.stage()], outcomes["base"]
    unlinked = ~linked_items(model.require_graph().knowledge, benchmark)
    simpler = Answer("Not tested", "Switch on retrofitting and counter-fitting, above.")
    if study.baselines:
        rival = max((each.stage for each in study.baselines), key=lambda row: outcomes[row].score)
        simpler = _paired(ours, outcomes[rival], rival, "that both cover")
        simpler = simpler._replace(reason=f"{simpler.reason} That is the better of the two.")
    return {
        "Is it more than chance?": _paired(ours, base, "Base", "that both cover"),
        "Is it more than look-up?": _paired(
            ours.on(unlinked), base, "Base", "that the knowledge base does not link"
        ),
        "Does it survive a rebuild?": _rebuilt(reruns, model.stage(), benchmark),
        "Does it beat simpler methods?": simpler,
    }


def verdict(study: Study, reruns: pd.DataFrame) -> Html:
    model, benchmark = study.view.model, study.benchmark
    stage = model.stage()
    cards = [
        tag(
            "div.kb-card",
            tag("div", question),
            tag(f"b.{_TONES.get(word, 'muted')}", word, style="font-size:1.3rem"),
            tag("p.kb-note", reason),
        )
        for question, (word, reason) in answers(study, reruns).items()
    ]
    cautions = []
    summary = describe(study.rows[stage], study.comparison.outcome(stage, benchmark))
    if summary["tuned_on"]:
        cautions.append(f"The model was tuned on {summary['tuned_on']:,} of these items.")
    if study.view.settings():
        cautions.append("You have changed its settings, perhaps while watching these scores.")
    caution = " ".join([*cautions, "That flatters the gain."]) if cautions else None
    note = f"{stage_name(stage)} of {model.name}, on {benchmark.name}. Brackets hold 95% intervals."
    # Two grids of two keep the cards in even lines at every width.
    halves = [tag("div.kb-grid", cards[i : i + 2], style="--least:12rem") for i in (0, 2)]
    return join(
        heading("Is the gain real?", note),
        tag("div.kb-grid", halves, style="--least:28rem;margin-top:.5rem"),
        caution and tag("p.kb-note", tag("span.bad", caution)),
    )
