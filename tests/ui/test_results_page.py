import json
import math
import re
import shlex
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

import kbvec
from kbvec.cli import main
from kbvec.evaluation.benchmarks.items import fingerprints
from kbvec.evaluation.outcome import Difference
from kbvec.explore.figures.palette import stage_name
from kbvec.files.locations import ROOT
from kbvec.ui.results import controls
from kbvec.ui.results.verdict import in_words
from tests.explore.small_models import WORDS, base_model, full_model
from tests.jobs.test_jobs import until
from tests.jobs.tiny_inputs import write_inputs
from tests.ui import test_pages

address, start = test_pages.address, test_pages.start
TABS = ["Scores", "Paired test", "Leakage", "Built again", "Parts of speech", "Published"]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    return write_inputs(tmp_path_factory.mktemp("inputs"))


@pytest.fixture(scope="module")
def model(inputs):
    return replace(kbvec.enhance(inputs / "tiny.txt", inputs / "terms.csv"), name="tiny")


def show(chosen=None, **query):
    app = test_pages.show("results", **query)
    for key, paths in (chosen or {}).items():
        app.session_state[f"{key}-chosen"] = list(map(str, paths))
    return rerun(app) if chosen else app


def rerun(app):
    assert not app.run().exception
    return app


def text(app):
    markup = " ".join(element.proto.body for element in app.main.get("html"))
    return " ".join(re.sub(r"<[^>]*>", " ", markup).split())


def by_row(table, column):
    return {
        stage_name(row): [f"{score:.3f}" for score in scores.dropna()]
        for row, scores in table.groupby(column, sort=False).score
    }


def shown_scores(app):
    """The last table's scores, in order, under the name that starts their line."""
    markup = [each.proto.body for each in app.main.get("html") if "<table" in each.proto.body][-1]
    lines = re.findall(r"<tr><td><span[^>]*>(.*?)</span>(.*?)</tr>", markup)
    return {
        name: re.findall(r"<b>(-?[\d.]+)</b>", cells.replace("−", "-")) for name, cells in lines
    }


@pytest.mark.parametrize("small", [full_model(), base_model(["one"])], ids=["full", "base"])
def test_every_tab_copes_with_a_model_that_lacks_the_benchmarks_words(start, small):
    start(small)
    for tab in TABS:
        for benchmark in ("SimLex-999", "IQ-style 323 (model-written)"):
            assert not show(tab=tab, benchmark=benchmark, baselines="true").warning


def test_a_gain_that_is_only_the_thesaurus_is_not_called_more_than_look_up(start, model, inputs):
    start(model, shared=False)
    said = text(show({"pairs": [inputs / "rated.csv"]}, tab="Leakage"))
    assert "Is it more than chance? Yes" in said
    assert "Is it more than look-up? Unclear" in said
    assert "links 40 of the 80 pairs directly" in said and "look-up alone" in said


@pytest.mark.parametrize("tab", ["Scores", "Paired test", "Leakage", "Published"])
def test_the_command_and_the_python_give_the_same_numbers(start, model, inputs, tab, capsys):
    start(model, shared=False)
    chosen = {"pairs": [inputs / "rated.csv"], "against": [inputs / "tiny.txt"]}
    app = show(chosen, tab=tab, baselines="true", gamma="2.5", second="retrofitting")
    command, python = test_pages.reproduced(app)
    names = {}
    exec(python, names)
    capsys.readouterr()
    with pytest.raises(SystemExit, match="0"):
        main([*shlex.split(command)[1:], "--json"])
    printed = pd.DataFrame(json.loads(capsys.readouterr().out))
    table, column = names["table"], "difference" if tab == "Paired test" else "score"
    table = table[table.benchmark == "rated"] if "rated" in set(table.benchmark) else table
    labels = [name for name in table if table[name].dtype.kind not in "fiub"]
    both = table.dropna(subset=column).merge(printed, on=labels, suffixes=("", "_printed"))
    assert len(both) >= table[column].count() > 0
    same = (both[column] - both[f"{column}_printed"]).abs() < 1e-6
    assert same.groupby([both[name] for name in labels]).any().all()
    if tab == "Paired test":
        (difference,) = table.difference
        assert f"{difference:+.3f}" in text(app).replace("−", "-")
    elif tab != "Published":
        assert shown_scores(app) == by_row(table, "row")


def test_parts_of_speech_show_each_stages_own_scores(start):
    covering = full_model(words=[*WORDS, *sorted(kbvec.simlex().words - set(WORDS))])
    start(covering)
    table = kbvec.evaluate(covering, kbvec.simlex_parts())
    assert shown_scores(show(tab="Parts of speech")) == by_row(table, "stage")


def test_a_tuned_model_says_so(start, model, inputs):
    tuned = fingerprints(kbvec.read_pairs(inputs / "rated.csv"))[:7]
    start(replace(model, tuned_items=tuned), shared=False)
    said = text(show({"pairs": [inputs / "rated.csv"]}, baselines="true"))
    assert "The model was tuned on 7 of these items" in said


def test_baselines_run_once_for_all_visitors_and_only_on_request(start, model, monkeypatch):
    runs, real = [], controls.run_methods
    monkeypatch.setattr(controls, "run_methods", lambda *a: runs.append(a) or real(*a))
    start(model)
    show()
    assert not runs
    for gamma in "12":
        assert "counter-fitting" in text(show(baselines="true", gamma=gamma))
    assert len(runs) == 1


def test_stored_reruns_answer_the_third_question(start):
    scores = {("pairs", "base"): 0.4, ("pairs", "layer3"): 0.6, ("words", "layer3"): 0.45}
    reruns = tuple(
        {"removed": removed, "row": row, "benchmark": "SimLex-999", "score": score}
        | {"low": score - 0.05, "high": score + 0.05, "covered": 900, "total": 999}
        for (removed, row), score in scores.items()
    )
    small = full_model()
    start(replace(small, manifest=replace(small.manifest, reruns=reruns)))
    said = text(show(tab="Built again"))
    assert re.search(r"rebuild\? Yes 0\.600 against Base\S+ 0\.400.*; 0\.450", said)
    assert "rebuild? Not tested" in text(show(benchmark="WordSim-353"))


def test_reruns_seeds_and_the_holdout_run_as_jobs(start, model, inputs):
    start(model, shared=False)
    app = show({"pairs": [inputs / "rated.csv"]}, tab="Built again")
    for label in ("twice", "seeds", "withheld"):
        next(button for button in app.button if label in button.label).click()
        until(lambda: not rerun(app).get("progress"))
    assert not app.warning
    said = text(app)
    assert "rebuild? Unclear" in said
    assert "Standard deviation" in said and "those with no shared synonym" in said


def test_a_shared_page_takes_no_file_and_starts_no_job(start, model, inputs):
    start(model, full_model())
    app = show({"pairs": [inputs / "rated.csv"]}, tab="Built again", beside="small/../x")
    assert not app.get("file_uploader") and not app.text_input and not app.main.button
    assert "rated" not in app.selectbox(key="benchmark").options
    assert "small layer3" in text(show(beside="small"))


def test_broken_files_and_repeated_names_leave_the_page_usable(start, model, inputs, tmp_path):
    start(model, shared=False)
    for name, source in {"SimLex-999.csv": "rated.csv", "base.txt": "tiny.txt"}.items():
        (tmp_path / name).write_bytes((inputs / source).read_bytes())
    broken = inputs / "terms.csv"
    app = show({"pairs": [broken, "SimLex-999.csv"], "against": [broken, "base.txt"]})
    assert len(app.warning) == 2
    assert "SimLex-999 (2)" in text(app) and "base (2)" in text(app)


@pytest.mark.parametrize(
    ("change", "finding", "reason"),
    [
        (Difference(0.1, 0.05, 0.15, 1e-5, 900), "A is better than B.", "less than 0.1%"),
        (Difference(-0.1, -0.19, -0.01, 0.03, 90), "A is worse than B.", "3.0%"),
        (Difference(0.1, -0.1, 0.3, 0.4, 20), "This test cannot tell A from B.", "40%"),
        (Difference(*[math.nan] * 4, 2), "There is too little to test.", "2 pairs"),
    ],
)
def test_a_paired_test_in_words(change, finding, reason):
    said = in_words("A", "B", kbvec.simlex(), change)
    assert said[0] == finding and reason in said[1]


def test_the_first_view_of_either_page_loads_nothing_heavy(start):
    start(full_model(), shared=False)
    script = (
        "import sys; from streamlit.testing.v1 import AppTest; from streamlit import config\n"
        "config.set_option('server.address', '127.0.0.1')\n"
        f"app = AppTest.from_file({str(ROOT / 'app.py')!r}, default_timeout=120)\n"
        "for page in 'results', 'build':\n"
        "    assert not app.switch_page(f'pages/{page}.py').run().exception\n"
        "print(*sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert b"kbvec.ui.build.form" in run.stdout
    assert not re.findall(rb"\s(numba|gensim|sklearn|matplotlib)\s", run.stdout)
