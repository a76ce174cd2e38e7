import json
import re
import subprocess
import sys

import pytest
from streamlit import config
from streamlit.testing.v1 import AppTest

from kbvec.errors import KbvecError
from kbvec.files.locations import ROOT
from kbvec.layers.weights import Weights
from kbvec.ui.common import registry
from kbvec.ui.launch import serve
from tests.explore.small_models import base_model, full_model

VIEWS = [
    ("home", {}),
    ("tune", {}),
    ("tune", {"tab": "Auto-tune", "benchmark": "IQ-style 323 (model-written)", "stage": "base"}),
    ("tune", {"benchmark": "IQ-style 323 (model-written)"}),
    ("tune", {"tab": "Pinned settings"}),
    ("tune", {"tab": "Relations and sources", "off": "synonym", "without": "ours,more"}),
    ("map", {"picked": "glad"}),
    ("map", {"changed": "layer3", "view": "animation", "projection": "axes"}),
    ("map", {"question": "3", "projection": "pca"}),
    ("map", {"words": ""}),
    ("word", {}),
    ("word", {"word": "gladder"}),
    ("word", {"word": "glad merry", "tab": "Similarity to other words", "versus": "glum, ?"}),
    ("word", {"word": "gladd", "tab": "Words that changed most"}),
    ("quiz", {}),
    ("quiz", {"question": "1", "first": "false", "show": "Models disagree"}),
    ("quiz", {"own": "GLAD::merry,gladder::merry"}),
]


@pytest.fixture(autouse=True)
def address(tmp_path, monkeypatch):
    """Start in an empty folder, on loopback. `address(host)` changes what the app believes."""
    monkeypatch.chdir(tmp_path)
    before = {key: config.get_option(key) for key in ("server.address", "client.showErrorDetails")}
    config.set_option("server.address", "127.0.0.1")
    yield lambda host: config.set_option("server.address", host)
    for key, value in before.items():
        config.set_option(key, value)


@pytest.fixture
def start(tmp_path, monkeypatch):
    def start_with(*models, shared=True):
        for model in models:
            model.save(tmp_path / model.name)
        given = {"models": [str(tmp_path / model.name) for model in models], "shared": shared}
        monkeypatch.setenv(registry.STARTED_WITH, json.dumps(given))

    return start_with


def show(page, **query):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    app.query_params.update(query)
    app.switch_page(f"pages/{page}.py").run()
    assert not app.exception
    return app


def reproduced(app):
    app.session_state["reproduce"] = True
    return [code.value for code in app.run().code]


@pytest.mark.parametrize(
    "model", [full_model(), base_model(), base_model(["one"])], ids=["full", "base", "one word"]
)
def test_every_view_copes_with_a_model_that_lacks_the_benchmarks_words(start, model):
    start(model)
    for page, query in VIEWS:
        show(page, **query)


@pytest.mark.parametrize("page", ["home", "tune", "map", "word", "quiz"])
def test_erasing_weights_get_a_message_and_nonsense_gets_the_defaults(start, page):
    start(full_model())
    assert "cannot both be 0" in show(page, beta="0", gamma="0").warning[0].value
    nonsense = dict.fromkeys(("alpha", "size", "tab", "stage", "on", "among", "show"), "nan")
    app = show(page, gamma="-1", question="1e99", **nonsense)
    assert [slider.value for slider in app.sidebar.slider] == [2, 1, 0.7, 1]


def test_sliders_start_at_each_models_own_weights_and_keep_what_the_visitor_set(start):
    start(full_model(Weights(12, 1, 0.73, 1)), shared=False)
    app = show("word")
    assert [slider.value for slider in app.sidebar.slider] == [12, 1, 0.73, 1]
    app.sidebar.slider(key="beta").set_value(0.5).run()
    app.sidebar.selectbox(key="model").set_value("skipgram").run()
    own = registry.model("skipgram").manifest.weights
    assert [slider.value for slider in app.sidebar.slider] == [own.alpha, 0.5, own.gamma]


def test_the_page_says_when_layer_one_would_have_to_run_again(start):
    start(full_model())
    assert not show("tune", tab="Relations and sources").info
    assert "run again" in show("tune", tab="Relations and sources", off="hypernym").info[0].value


def test_auto_tune_explains_too_few_items(start):
    start(full_model())
    app = show("tune", tab="Auto-tune")
    next(button for button in app.button if "best weights" in button.label).click().run()
    assert "at least 20" in app.session_state["tuning"]["small"]


@pytest.mark.parametrize("page", ["tune", "map", "word", "quiz"])
def test_the_python_lines_run(start, page):
    start(full_model(), shared=False)
    *_, lines = reproduced(show(page, alpha="3", without="more", word="$a$"))
    names = {}
    exec(lines, names)
    assert names["settings"] == {"alpha": 3, "sources": ("ours",)}


def test_built_models_are_noticed_when_new_and_when_replaced(tmp_path):
    assert "mine" not in registry.folders()
    base_model().save(tmp_path / "models" / "mine")
    assert registry.model("mine").stages == ("base",)
    full_model().save(tmp_path / "models" / "mine", overwrite=True)
    assert len(registry.model("mine").stages) == 4
    base_model().save(tmp_path / "models" / "glove")
    assert list(registry.folders()) == ["skipgram", "glove", "best", "glove (2)", "mine"]


@pytest.mark.parametrize(
    ("shared", "host"), [(True, "127.0.0.1"), (False, "0.0.0.0"), (False, None)]
)
def test_a_shared_app_offers_only_what_it_started_with(start, address, tmp_path, shared, host):
    start(full_model(), shared=shared)
    address(host)
    base_model().save(tmp_path / "models" / "private")
    app = show("quiz", model="private")
    assert app.sidebar.selectbox(key="model").options == ["small"]
    assert not app.get("file_uploader")
    assert "kbvec.load('small')" in reproduced(app)[0]
    (tmp_path / "small" / "manifest.json").write_text("{}")
    message = show("tune").warning[0].value
    assert "cannot be read" in message and "/" not in message


def test_serve_refuses_a_missing_model_before_it_starts():
    with pytest.raises(KbvecError, match="nowhere"):
        serve(["nowhere"], [])


def test_the_first_page_imports_no_trainer():
    script = (
        "import sys; from streamlit.testing.v1 import AppTest;"
        f"app = AppTest.from_file({str(ROOT / 'app.py')!r}, default_timeout=120).run();"
        "assert not app.exception and not app.warning; print(*sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    assert not re.findall(rb"\s(numba|gensim|sklearn|matplotlib)\s", run.stdout)
