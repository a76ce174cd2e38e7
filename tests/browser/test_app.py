import re
from pathlib import Path
from urllib.parse import parse_qs, quote, urlparse

import pytest
from playwright.sync_api import expect

from benchmarks.serving import kbvec_app, server, settle
from benchmarks.visitors import crowd
from tests.explore.small_models import MARKUP, full_model

ANIMATED = ".scatterlayer .trace:not(:has(.textpoint)) .point"


def query(page):
    return {name: values[0] for name, values in parse_qs(urlparse(page.url).query).items()}


def slider(page, symbol):
    return page.get_by_test_id("stSlider").filter(has_text=symbol).get_by_role("slider")


def press(page, key, target=None):
    (target or page.keyboard).press(key)
    settle(page)


def click(page, target):
    (page.get_by_role("button", name=target) if isinstance(target, str) else target).first.click()
    settle(page)


def open_tab(page, name):
    click(page, page.get_by_role("tab", name=name))


def go_to(page, name):
    click(page, page.get_by_test_id("stTopNavLink").filter(has_text=name))


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    return Path(download.value.path()).read_text(encoding="utf-8-sig")


def picture(page, selector=".marks path", attribute="d"):
    page.wait_for_selector(selector, state="attached")
    return page.eval_on_selector_all(
        selector, f"all => all.map(p => p.getAttribute('{attribute}'))"
    )


def point_at(page, path):
    """Move the pointer to the first point of an SVG path."""
    path.scroll_into_view_if_needed()
    x, y = path.evaluate(
        """path => {
            const [x, y] = path.getAttribute('d').match(/[\\d.]+/g)
            const shown = new DOMPoint(x, y).matrixTransform(path.getScreenCTM())
            return [shown.x, shown.y]
        }"""
    )
    page.mouse.move(x, y)
    return x, y


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """A shared server with one small model, whose words look like markup."""
    folder = tmp_path_factory.mktemp("shared")
    full_model().save(folder / "small")
    (folder / "mine.txt").write_text("GLAD::merry,$a$,<b>x</b>,:red[r]::merry\n")
    with server(kbvec_app(["small"], [Path("mine.txt")], shared=True), folder) as running:
        yield running.url


def test_a_cold_deep_link_keeps_its_settings_from_page_to_page(shared, visit):
    page = visit(f"{shared}/word?alpha=3.5&word=merry")
    expect(slider(page, "α")).to_have_value("3.5")
    expect(page.get_by_test_id("stTopNavLink")).not_to_contain_text(["Build"])
    press(page, "End", slider(page, "γ"))
    go_to(page, "Quiz")
    assert query(page) == {"alpha": "3.5", "gamma": "4"}
    go_to(page, "Word")
    assert query(page) == {"alpha": "3.5", "gamma": "4", "word": "merry"}
    click(page, "Reset")
    assert query(page) == {"word": "merry"}
    page.go_back()
    expect(slider(page, "α")).to_have_value("3.5")


def test_words_stay_text(shared, visit):
    page = visit(f"{shared}/word?word=glad")
    assert set(MARKUP) <= set(page.locator("table .kb-word").all_inner_texts())
    assert "\n'=1+1," in downloaded(page, "All terms")
    typed = "![i](u),*star*x,:red[r]x,$b$,www.example.org,:smile:,a@b.org,`c`"
    page = visit(f"{shared}/map?words=glad,{quote(typed)}")
    alert = page.get_by_test_id("stAlert")
    assert typed[8:].replace(",", ", ") in alert.inner_text().replace("\u2060", "")
    expect(alert.locator("a, img, em, code, .katex")).to_have_count(0)
    assert {"<b>x</b>", "$a$"} <= set(page.locator(".kb-panel text").all_text_contents())
    page = visit(f"{shared}/quiz?question=1")
    options = page.locator(".st-key-options").inner_text().replace("\u2060", "")
    assert all(word in options for word in ("$a$", "<b>x</b>", ":red[r]"))


def test_home_sets_six_live_scores_beside_the_papers(app, visit):
    page = visit(app)
    table = page.locator("table.kb")
    expect(table.locator("tbody tr")).to_have_count(6)
    expect(table).to_contain_text(re.compile(r"model-written.*IQ-Synonym-323.*84\.08%"))
    before = table.inner_text()
    press(page, "Home", slider(page, "β"))
    assert table.inner_text() != before
    press(page, "Home", slider(page, "γ"))
    expect(page.get_by_test_id("stAlert")).to_contain_text("cannot both be 0")


def test_tune(app, visit):
    page = visit(f"{app}/tune")
    scores = page.locator(".kb-scores")
    before = scores.inner_text()
    cell = page.locator('[data-pick="0.25 4.0"]')
    promised = cell.inner_text()
    click(page, cell)
    assert query(page) == {"alpha": "0.25", "beta": "1", "gamma": "4"}
    expect(cell).to_have_class("current")
    expect(page.locator(".kb-formula")).to_contain_text("0.25")
    assert scores.inner_text() != before and promised in scores.inner_text()
    point_at(page, page.locator(".dots").first)
    expect(page.locator(".kb-tip")).to_have_text(re.compile(r"\w+ – \w+: "))

    open_tab(page, "Pinned settings")
    click(page, "Pin these settings")
    open_tab(page, "Auto-tune")
    click(page, "Find the best weights")
    expect(page.get_by_text("Cross-validated on")).to_be_visible()
    click(page, "Reset")
    assert scores.inner_text() == before
    open_tab(page, "Relations and sources")
    click(page, page.get_by_text(re.compile(r"^synonym · ")))
    assert query(page)["off"] == "synonym" and scores.inner_text() != before
    expect(page.get_by_test_id("stAlert")).to_contain_text("run again")
    open_tab(page, "Pinned settings")
    click(page, page.locator('[data-pick="use 0"]'))
    assert promised in scores.inner_text() and "off" not in query(page)


def test_map(app, visit):
    page = visit(f"{app}/map")
    before = picture(page)
    press(page, "Home", slider(page, "β"))
    moved = picture(page)
    assert moved != before
    assert picture(visit(page.url)) == moved

    keyword = point_at(page, page.locator(".marks path").last)
    tips = page.locator(".kb-tip").all_inner_texts()
    assert tips == [tips[0]] * 3
    page.mouse.click(*keyword)
    expect(page.locator(".kb-word")).to_have_text([tips[0]])
    settle(page)
    box = page.locator(".kb-panel").first.bounding_box()
    for corner, (x, y) in enumerate([(0.05, 0.05), (0.95, 0.05), (0.95, 0.95), (0.05, 0.95)]):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=4)
        if not corner:
            page.mouse.down()
    page.mouse.up()
    expect(page.get_by_text("These are the first")).to_be_visible()
    assert "<svg" in downloaded(page, "SVG, one column")
    assert downloaded(page, "Coordinates").startswith("stage,word,role,x,y")
    word = page.locator(".kb-word").first.inner_text()
    click(page, page.locator(".kb-word"))
    assert (urlparse(page.url).path, query(page)) == ("/word", {"beta": "0", "word": word})


def test_the_animation_scrubs_back_to_the_first_stage(app, visit):
    page = visit(f"{app}/map?view=animation")
    last = picture(page, ANIMATED, "transform")
    page.locator(".slider-rail-touch-rect").click(position={"x": 12, "y": 12})
    settle(page)
    first = picture(page, ANIMATED, "transform")
    assert first != last and len(first) == len(last)
    assert page.locator(".textpoint text").count() == len(first)
    point = page.locator(ANIMATED).last.bounding_box()
    page.mouse.click(point["x"] + point["width"] / 2, point["y"] + point["height"] / 2, delay=100)
    expect(page.get_by_text("Picked words")).to_be_visible()


def test_word(app, visit):
    page = visit(f"{app}/word?word=beautifull-")
    click(page, page.locator('[data-pick="beautiful"]'))
    expect(page.locator(".kb-neighbors li")).to_have_count(30)
    expect(page.locator("table.kb")).to_contain_text("wordnet")
    before = page.locator(".kb-neighbors").all_inner_texts()
    press(page, "Home", slider(page, "β"))
    after = page.locator(".kb-neighbors").all_inner_texts()
    assert after[:2] == before[:2] and after[2] != before[2]
    open_tab(page, "Similarity to other words")
    page.get_by_label("Compare with").fill("beautiful")
    press(page, "Enter")
    expect(page.locator("td.number")).to_have_text(["1.00"] * 3)
    open_tab(page, "Words that changed most")
    word = page.locator("table .kb-word").first.inner_text()
    click(page, page.locator("table .kb-word"))
    assert query(page)["word"] == word


def test_quiz(app, visit):
    page = visit(f"{app}/quiz")
    question, answers = page.locator(".kb-question"), page.locator(".kb-answers")
    expect(question).to_contain_text("AUGUST")
    expect(answers.locator("tbody tr")).to_have_count(10)
    press(page, "ArrowRight")
    assert query(page) == {"question": "1"}
    expect(answers).to_have_count(0)
    press(page, "2")
    expect(page.locator(".kb-running")).to_contain_text("You 1 of 1")
    before = answers.inner_text()
    press(page, "Home", slider(page, "β"))
    assert answers.inner_text() != before
    press(page, "ArrowRight", slider(page, "β"))
    assert query(page)["question"] == "1" and float(query(page)["beta"]) > 0
    click(page, page.locator('.kb-overview [data-pick="200"]'))
    expect(question).to_contain_text("Question 200 of 323")
    click(page, "Your own")
    page.get_by_placeholder("BRAVE::").fill("BIG::Large,Green::Large")
    press(page, "Enter")
    expect(answers).to_contain_text("large")


def test_an_uploaded_question_set_comes_first_for_that_visitor_only(app, visit):
    page = visit(f"{app}/quiz")
    click(page, "Your own")
    file = {"name": "real.txt", "mimeType": "text/plain", "buffer": b"BIG::Large,Green::Large\n"}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".kb-overview button")).to_have_count(1)
    press(page, "Escape")
    go_to(page, "Home")
    expect(page.locator("table.kb")).not_to_contain_text("model-written")
    expect(visit(app).locator("table.kb")).to_contain_text("model-written")


def test_simultaneous_visitors_keep_their_own_settings(app):
    assert crowd(app, 4) == 4
