import json

import numpy as np
import pytest
from playwright.sync_api import expect

import kbvec
from benchmarks.serving import kbvec_app, server, settle
from kbvec.model.folder import claim
from tests.browser.test_app import click, downloaded, go_to, open_tab, query
from tests.explore.small_models import MARKUP, full_model
from tests.jobs.tiny_inputs import WORDS, write_inputs


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    return write_inputs(tmp_path_factory.mktemp("inputs"))


@pytest.fixture
def private(tmp_path):
    full_model().save(tmp_path / "small")
    with server(kbvec_app(["small"]), tmp_path) as running:
        yield running.url


def upload(page, key, files):
    page.locator(f".st-key-{key} input[type=file]").set_input_files(files)
    expect(page.locator(f"[class*=st-key-{key}-remove]").first).to_be_visible()
    settle(page)


def test_from_uploads_to_a_model_its_results_and_its_files(visit, private, inputs, tmp_path):
    page = visit(f"{private}/build?start=vectors&wordnet=false")
    upload(page, "vectors", inputs / "tiny.txt")
    upload(page, "thesauri", inputs / "terms.csv")
    expect(page.get_by_text("100 of 100 terms")).to_be_visible()

    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled")).to_be_visible()
    assert not (tmp_path / "models" / "tiny-kb").exists()
    settle(page)

    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("Building tiny-kb")).to_be_visible()
    page.reload()
    expect(page.get_by_text("tiny-kb is ready")).to_be_visible(timeout=300_000)
    click(page, page.get_by_test_id("stPageLink").filter(has_text="Results"))
    assert query(page)["model"] == "tiny-kb"

    click(page, "Your own test")
    upload(page, "pairs", inputs / "rated.csv")
    page.keyboard.press("Escape")
    expect(page.get_by_text("Layer III of tiny-kb, on rated.")).to_be_visible()
    rated = [row for row in json.loads(downloaded(page, "JSON")) if row["benchmark"] == "rated"]
    assert [row["covered"] for row in rated] == [80] * 4
    expect(page.locator("table.kb")).to_contain_text(f"{rated[-1]['score']:.3f}")
    assert downloaded(page, "CSV").startswith("model,stage,benchmark,score")
    assert r"\toprule" in downloaded(page, "LaTeX") and "Layer III" in downloaded(page, "Figure")

    go_to(page, "Build")
    open_tab(page, "Take away")
    click(page, page.get_by_text("word2vec text"))
    lines = downloaded(page, "Download vectors").splitlines()
    assert [line.split()[0] for line in lines[1:121]] == WORDS
    page.get_by_role("button", name="Make the expansions").click()
    expect(page.get_by_role("button", name="Download expansions")).to_be_visible(timeout=300_000)
    settle(page)
    assert "waa => waa, wab" in downloaded(page, "Download expansions")


def test_words_and_file_names_that_look_like_markup_stay_text(visit, private):
    page = visit(f"{private}/build?start=vectors&wordnet=false")
    rows = "".join(f"{word} 1 {number}\n" for number, word in enumerate(MARKUP[:5]))
    name = "![a](b) $c$.txt"
    upload(page, "vectors", {"name": name, "mimeType": "text/plain", "buffer": rows.encode()})
    assert page.locator(".kb-card td:first-child").all_inner_texts() == MARKUP[:5]
    expect(page.get_by_role("button", name=name).first).to_be_visible()


def test_a_shared_server_has_no_build_page_even_as_its_first_visit(visit, tmp_path):
    full_model().save(tmp_path / "small")
    with server(kbvec_app(["small"], shared=True), tmp_path) as running:
        for path in ("build", "build?start=vectors", "results?tab=Built+again"):
            page = visit(f"{running.url}/{path}")
            assert page.locator("h1").first.inner_text() != "Build"
            assert not page.get_by_test_id("stTopNavLink").filter(has_text="Build").count()
            assert not page.locator("input[type=file]").count()
        expect(page.get_by_text("A shared server builds nothing")).to_be_visible()


def test_a_file_is_read_as_the_visitor_states(visit, private, inputs, tmp_path):
    np.save(tmp_path / "rows.npy", np.eye(len(WORDS)))
    (tmp_path / "words.txt").write_text("\n".join(WORDS))
    (tmp_path / "antonyms.csv").write_text("waa,wab,wac\nwad,wae\n")
    page = visit(f"{private}/build?start=vectors&wordnet=false")
    upload(page, "vectors", tmp_path / "rows.npy")
    expect(page.get_by_text("has only numbers")).to_be_visible()
    click(page, page.get_by_text("How to read rows.npy", exact=True))
    words = page.locator("[class*=st-key-vectors-words] input[type=file]")
    words.set_input_files(tmp_path / "words.txt")
    expect(page.get_by_text("Read rows.npy as a NumPy array")).to_be_visible()

    upload(page, "thesauri", tmp_path / "antonyms.csv")
    expect(page.get_by_role("button", name="Start")).to_be_disabled()
    page.get_by_role("button", name="For the relation antonym").dblclick()
    expect(page.get_by_text("6 edges (6 antonym)")).to_be_visible()
    go_to(page, "Results")
    page.go_back()
    expect(page.get_by_text("6 edges (6 antonym)")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("rows-kb is ready")).to_be_visible(timeout=300_000)
    assert kbvec.load(tmp_path / "models/rows-kb").graph.knowledge.relations == {"antonym": 6}


def test_a_failed_build_says_why_and_the_next_two_work(visit, private, inputs, tmp_path):
    page = visit(f"{private}/build?start=vectors&wordnet=false")
    upload(page, "vectors", inputs / "tiny.txt")
    upload(page, "thesauri", inputs / "terms.csv")
    with claim(tmp_path / "models" / "tiny-kb", overwrite=False):
        page.get_by_role("button", name="Start").click()
        expect(page.get_by_text("Another run is writing")).to_be_visible(timeout=300_000)
    for name in ("tiny-kb", "tiny-kb-2"):
        settle(page)
        page.get_by_role("button", name="Start").dblclick()
        expect(page.get_by_text(f"{name} is ready")).to_be_visible(timeout=300_000)
    click(page, page.get_by_test_id("stPageLink").filter(has_text="Results"))
    open_tab(page, "Built again")
    page.get_by_role("button", name="Build with synonyms withheld").dblclick()
    page.get_by_role("button", name="Cancel").wait_for()
    page.reload()
    expect(page.locator("table.kb")).to_contain_text("retrofitting", timeout=300_000)
    assert sorted(path.name for path in (tmp_path / "models").iterdir()) == ["tiny-kb", "tiny-kb-2"]
