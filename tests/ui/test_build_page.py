import shlex

import pytest

import kbvec
from kbvec.cli import main
from kbvec.jobs.job import Job, State
from kbvec.ui.build import preview, takeaway
from kbvec.ui.build.form import name_fault
from kbvec.ui.common.view import View
from tests.explore.small_models import base_model, full_model
from tests.jobs import test_jobs
from tests.jobs.test_jobs import ended
from tests.jobs.tiny_inputs import WORDS, write_inputs
from tests.ui import test_pages
from tests.ui.test_results_page import rerun, text

address, start = test_pages.address, test_pages.start
mirror = test_jobs.mirror


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch, start):
    monkeypatch.setenv("KBVEC_CACHE", str(tmp_path / "cache"))
    start(full_model(), shared=False)
    return write_inputs(tmp_path)


def form(paths, begin="vectors", **query):
    app = test_pages.show("build", start=begin, **{"wordnet": "false"} | query)
    for key, path in paths.items():
        app.text_input(key=f"{key}-path").set_value(path)
        rerun(app)
    return app


def start_button(app):
    return next(button for button in app.button if button.label == "Start")


def command(app):
    return shlex.split(test_pages.reproduced(app)[0])


def test_an_unknown_relation_must_be_mapped_before_the_start(inputs):
    app = form({"vectors": "tiny.txt", "thesauri": ' "odd.csv" '})
    assert "120 words × 12 dimensions" in text(app) and start_button(app).disabled
    app.selectbox(key="meaning-treats").set_value("related_to")
    assert not start_button(rerun(app)).disabled
    assert "100 of 101 terms" in text(app) and "Not found: wkk" in text(app)
    assert "related_to 2" in text(app)
    files = [str(inputs / "tiny.txt"), "--kb", str(inputs / "odd.csv")]
    assert command(app)[2:] == [*files, "--map", "treats=related_to", "--out", "models/tiny-kb"]


@pytest.mark.parametrize(
    ("paths", "message"),
    [
        ({"vectors": "terms.csv", "thesauri": "terms.csv"}, "columns that may hold the words"),
        ({"vectors": "absent", "thesauri": "terms.csv"}, "Cannot find"),
        ({"vectors": "x" * 5000}, "not a path"),
        ({"vectors": "tiny.txt", "thesauri": "absent"}, "is not a file"),
        ({"vectors": "small", "thesauri": "terms.csv"}, "Nothing in"),
    ],
)
def test_a_fault_is_shown_and_blocks_the_start(paths, message):
    app = form(paths)
    assert message in app.warning[0].value and start_button(app).disabled


def test_a_doubt_is_settled_by_a_button_or_by_stating_the_columns(inputs):
    path = inputs / "antonyms.csv"
    path.write_text("waa,wab,wac\nwad,wae\n")
    app = form({"vectors": "tiny.txt", "thesauri": "antonyms.csv"})
    assert start_button(app).disabled
    next(button for button in app.button if "antonym\\:" in button.label).click()
    assert not start_button(rerun(app)).disabled and "6 edges (6 antonym)" in text(app)
    assert command(app)[-4:-2] == ["--columns", f"{path}=term,antonym"]
    app.text_input(key=f"thesauri-columns-{path}").set_value("term,broader")
    assert "3 edges (3 hypernym)" in text(rerun(app))
    app.text_input(key=f"thesauri-encoding-{path}").set_value("klingon")
    assert "no encoding" in app.run().warning[0].value


def test_a_download_shows_its_size_and_licence_and_blocks_the_start():
    app = form({"vectors": "tiny.txt"}, conceptnet="true")
    assert "498 MB · licence: CC BY-SA 4.0" in text(app) and start_button(app).disabled
    assert any(button.label == "Fetch conceptnet" for button in app.button)


def test_a_download_is_fetched_only_when_asked_and_then_previewed(mirror):
    go, asked = mirror
    app = form({})
    app.selectbox(key="vectors-listed").set_value("numberbatch")
    fetch = next(button for button in rerun(app).button if button.label == "Fetch numberbatch")
    assert not asked.is_set()
    go.set()
    fetch.click().run()
    assert ended(Job.named("fetch", "numberbatch")) == State.DONE
    assert "1 words × 2 dimensions" in text(rerun(app))


def test_a_large_input_is_read_only_on_request(monkeypatch):
    monkeypatch.setattr(preview, "UNASKED_BYTES", 10_000)
    app = form({"vectors": "tiny.txt", "thesauri": "terms.csv"})
    assert "120 words" not in text(app) and not start_button(app).disabled
    app.toggle[0].set_value(True)
    assert "120 words" in text(rerun(app))


@pytest.mark.parametrize("name", ["mine", "MINE", "best", "../up", "a/b", ".x", "-x", "notes"])
def test_a_taken_or_unsafe_name_is_refused_before_any_work(inputs, name):
    base_model().save(inputs / "models" / "mine")
    (inputs / "models" / "notes").mkdir()
    (inputs / "models" / "notes" / "todo.txt").touch()
    assert name_fault("größe 2.0") is None
    app = form({"vectors": "tiny.txt", "thesauri": "terms.csv"})
    app.text_input(key="model-name").set_value(name)
    start_button(app).click()
    assert rerun(app).warning and Job.named("build").state == State.NEW


def test_text_is_previewed_and_trained(inputs):
    (inputs / "text.txt").write_text((" ".join(WORDS).upper() + ".\n") * 6)
    app = form({"corpus": "text.txt"}, "text", dim="8")
    assert "720 tokens, and 120 words" in text(app) and "waa wab wac" in text(app)
    start_button(app).click()
    assert "Building text-kb" in text(rerun(app))
    assert ended(Job.named("build")) == State.DONE
    assert "text-kb is ready" in text(test_pages.show("build"))
    assert kbvec.load("models/text-kb").base.dim == 8


@pytest.mark.parametrize(("ending", "same"), [("bin", False), ("txt", True)])
def test_the_download_is_the_file_that_the_command_writes(inputs, ending, same):
    query = {"tab": "Take away", "as": ending, "same-rows": str(same), "alpha": "3"}
    with pytest.raises(SystemExit, match="0"):
        main(command(test_pages.show("build", **query))[1:])
    view = View("small", {"alpha": 3.0}, *[frozenset()] * 3)
    path = inputs / f"small-layer3.{ending}"
    assert takeaway.exported(view, "layer3", ending, same) == path.read_bytes()
    assert "gladder" not in kbvec.read_vectors(path).words


def test_the_download_has_inflections_only_on_request(inputs):
    app = test_pages.show("build", tab="Take away", **{"with-forms": "true"})
    with pytest.raises(SystemExit, match="0"):
        main(command(app)[1:])
    assert "gladder" in kbvec.read_vectors(inputs / "small-layer3.bin").words
