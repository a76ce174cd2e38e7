"""Results that take building the model again: stored for the starters, or made by a job."""

import json
from typing import NamedTuple

import pandas as pd
import streamlit as st

from kbvec.evaluation.audits.reruns import REMOVALS, stored_reruns
from kbvec.evaluation.benchmarks.items import Questions
from kbvec.jobs.inputs import stamp
from kbvec.jobs.job import Job, State
from kbvec.shell import Command, Option, options
from kbvec.ui.common import registry
from kbvec.ui.common.jobs import on_request
from kbvec.ui.common.text import score_text, table, tag
from kbvec.ui.common.widgets import heading
from kbvec.ui.inputs.picker import chosen, pick
from kbvec.ui.results.study import Study, Test
from kbvec.ui.results.tables import downloads, row_chip, show_scores

_SAVED = "tables.json"
_SEEDS = 3
_NUMBERS = ("score", "low", "high", "mean", "std", "min", "max")


class Run(NamedTuple):
    """A `kbvec evaluate` that builds the model again, at its own weights."""

    job: Job
    command: Command

    def table(self) -> pd.DataFrame:
        """What it found besides the plain scores; empty until it is done."""
        if self.job.state != State.DONE:
            return pd.DataFrame()
        records = json.loads((self.job.folder / _SAVED).read_bytes())
        found = pd.DataFrame(each for each in records if not each.pop("table").startswith("scores"))
        return found.astype({name: float for name in _NUMBERS if name in found})

    def request(self, label: str) -> bool:
        return on_request(self.job, label, self.command.writing(self.job.folder / _SAVED))


def _can_run(study: Study) -> bool:
    return not (registry.is_shared() or registry.is_starter(registry.folders()[study.view.name]))


def _corpus_key(study: Study) -> str:
    return f"corpus-of-{study.view.name}"


def _run(study: Study, given: list[Option], test: Test | None = None) -> Run:
    name = study.view.name
    command = Command("evaluate", [registry.reference(name)], options(baselines=True) + given)
    read = [str(registry.folders()[name])]
    if test and test.path and test.options:
        command = command.plus(test.options)
        read.append(test.path)
    job = Job.named(command, stamp(*read))
    return Run(job, command.plus(options(corpus=list(chosen(_corpus_key(study))))))


def _without(study: Study) -> Run:
    return _run(study, options(without=list(REMOVALS)), study.test)


def _on_benchmark(study: Study, found: pd.DataFrame) -> pd.DataFrame:
    """A run on a user's file has only that benchmark, which the page may have renamed."""
    if found.empty or study.test.options:
        return found.assign(benchmark=study.benchmark.name)
    return found[found["benchmark"] == study.benchmark.name]


def reruns(study: Study) -> pd.DataFrame:
    """The scores on the chosen benchmark after building without it, if they are known."""
    stored = stored_reruns(study.view.model)
    if len(stored) and not study.test.options:
        return _on_benchmark(study, stored)
    return _on_benchmark(study, _without(study).table() if _can_run(study) else pd.DataFrame())


def _python(study: Study, call: str) -> str:
    corpus = chosen(_corpus_key(study))
    return f"kbvec.{call}, methods=kbvec.BASELINES{f', corpus={corpus!r}' if corpus else ''})"


def _tests(study: Study) -> str:
    """A command builds once for all the standard benchmarks, which None stands for."""
    return study.test.python if study.test.options else "None"


def _without_the_test(study: Study, width: int) -> None:
    note = (
        "All layers are built again, at the model's own weights: once without the links between "
        "the test's pairs, and once without any link to its words. What remains of the gain in "
        "the second is what a word that the knowledge base lacks can expect."
    )
    st.html(heading("Without the test in the knowledge base", note))
    found = reruns(study)
    stored = not (stored_reruns(study.view.model).empty or study.test.options)
    if len(found):
        shown = found.assign(removed="without the test's " + found["removed"])
        show_scores(shown, [study.benchmark], "built-again", width, "removed")
    if stored and len(found):
        study.reproduce("kbvec.stored_reruns(model)", study.command(audit=True))
    elif not _can_run(study):
        why = (
            "A shared server builds nothing." if registry.is_shared() else "That needs its corpus."
        )
        st.info(f"This model has no stored rerun on this benchmark. {why}")
    elif study.test.options is None or stored:
        st.info("To build again without these items, add their file under Your own test.")
    else:
        run = _without(study)
        run.request("Build twice without the test")
        calls = (_python(study, f"rerun(model, {_tests(study)}, remove={r!r}") for r in REMOVALS)
        study.reproduce(f"[{', '.join(calls)}]", run.command)


def _seeds(study: Study) -> None:
    note = "Intervals show how much a score depends on the test's items; this, on the build's luck."
    st.html(heading("Spread over seeds", note))
    run = _run(study, options(seeds=_SEEDS), study.test)
    if run.request(f"Build with {_SEEDS} seeds"):
        found = _on_benchmark(study, run.table())
        columns = {"mean": "Mean", "std": "Standard deviation", "min": "Lowest", "max": "Highest"}
        rows = [
            tag(
                "tr",
                tag("td", row_chip(each["row"])),
                [tag("td.number", score_text(study.benchmark, each[name])) for name in columns],
            )
            for each in found.to_dict("records")
        ]
        st.html(
            table([study.benchmark.name, *(tag("th.number", c) for c in columns.values())], rows)
        )
        downloads(found, "seeds")
    call = _python(study, f"seed_spread(model, {_tests(study)}, seeds={_SEEDS}")
    study.reproduce(call, run.command, "reproduce-seeds")


def _holdout(study: Study, width: int) -> None:
    note = (
        "A test that needs no ratings. A fifth of the thesaurus's synonym pairs are left out of a "
        "new build, and the score is the share found again among a term's ten nearest words."
    )
    st.html(heading("Withheld synonyms", note))
    run = _run(study, options(holdout=True))
    if run.request("Build with synonyms withheld"):
        found = run.table()
        shares = [Questions(name, ()) for name in found["benchmark"].unique()]
        show_scores(found, shares, "withheld", width)
    study.reproduce(_python(study, "recovery(model") + ".table", run.command, "reproduce-withheld")


def built_again(study: Study, width: int) -> None:
    _without_the_test(study, width)
    if not _can_run(study):
        return
    if study.test.options is not None:
        _seeds(study)
    _holdout(study, width)
    if study.view.model.manifest.method != "imported":
        with st.expander("If the model's text has left the cache", icon=":material/description:"):
            pick(_corpus_key(study), "The text that it was trained on")
