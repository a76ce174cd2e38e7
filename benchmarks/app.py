"""Time the app in Chromium against the least that Streamlit can do, and print a Markdown table.

    python -m benchmarks.app [--model FOLDER]... [--moves 9] [--starts 3] [--visitors 40]

The floor is a page with one slider and one small Plotly chart, under the app's own settings.
Times are medians. Each page's first two moves warm it up and do not count.
"""

import argparse
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import Browser, Page

from benchmarks.serving import Server, chromium, kbvec_app, server, settle, streamlit_run
from benchmarks.visitors import PAGES, crowd
from kbvec.files.locations import ROOT

FLOOR = """
import plotly.graph_objects as go
import streamlit as st

slope = st.sidebar.slider("Slope", 0.0, 8.0, 2.0, 0.05)
st.title("Floor")
st.plotly_chart(go.Figure(go.Scatter(y=[slope * x for x in range(20)])))
"""
# Each page's path, and how many times the floor it may take.
TARGETS = {
    "Tune": ("tune?", 2),
    "Word": ("word?", 2),
    "Quiz": ("quiz?", 2),
    "Map, 150 words": ("map?size=150&", 4),
}

# Resolves to the milliseconds from the pointer's release to the frame after the last change.
_STOPWATCH = """() => { window.redrawn = new Promise((resolve) => {
  const app = document.querySelector('.stApp')
  let released, painted, quiet
  const observer = new MutationObserver(() => {
    requestAnimationFrame(() => setTimeout(() => {
      painted = performance.now()
      clearTimeout(quiet)
      quiet = setTimeout(() => {
        if (app.dataset.testScriptState !== 'notRunning') return
        observer.disconnect()
        resolve(painted - released)
      }, 700)
    }))
  })
  addEventListener('pointerup', (event) => {
    released = event.timeStamp
    const changes = {subtree: true, childList: true, characterData: true}
    observer.observe(document.querySelector('[data-testid=stMain]'), changes)
    observer.observe(app, {attributeFilter: ['data-test-script-state']})
  }, {once: true, capture: true})
})}"""


def _new_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 900})
    page.set_default_timeout(120_000)
    return page


def _move(page: Page, share: float) -> float:
    """Drag the first slider to a share of its track, and time the redraw."""
    track = page.get_by_test_id("stSlider").first.bounding_box()
    thumb = page.get_by_test_id("stSliderThumbValue").first.locator("..").bounding_box()
    assert track and thumb
    height = thumb["y"] + thumb["height"] / 2
    page.mouse.move(thumb["x"] + thumb["width"] / 2, height)
    page.mouse.down()
    page.mouse.move(track["x"] + share * track["width"], height, steps=2)
    page.wait_for_timeout(100)
    page.evaluate(_STOPWATCH)
    page.mouse.up()
    return page.evaluate("window.redrawn")


def redraw(browser: Browser, url: str, moves: int) -> float:
    """Milliseconds from releasing a slider to the redrawn page. No value is used twice."""
    with _new_page(browser) as page:
        page.goto(url)
        settle(page)
        times = [_move(page, 0.1 + 0.8 * (0.618 * (i + 1) % 1)) for i in range(moves + 2)]
        assert not page.get_by_test_id("stException").count(), f"{url} failed."
    return median(times[2:])


def start(browser: Browser, arguments: list[str], folder: Path, content: str) -> float:
    """Milliseconds from the command to a first page that shows `content`."""
    with _new_page(browser) as page:
        began = time.perf_counter()
        with server(arguments, folder) as running:
            page.goto(running.url)
            page.wait_for_selector(content, state="attached")
            return 1000 * (time.perf_counter() - began)


def _row(what: str, model: str, taken: float, floor: float, limit: float) -> str:
    return (
        f"| {what} | {model} | {taken:,.0f} ms | {taken / floor:.1f}× {floor:,.0f} ms | {limit}× |"
    )


def start_rows(browser: Browser, folder: Path, models: list[Path], times: int) -> Iterator[str]:
    runs = {
        "floor": (streamlit_run(folder / "floor.py"), ".scatterlayer .trace"),
        "starters": (streamlit_run(), "table.kb"),
        **{model.name: (kbvec_app([model]), "table.kb") for model in models},
    }
    rounds = [
        [start(browser, run, folder, shown) for run, shown in runs.values()] for _ in range(times)
    ]
    floor, *taken = map(median, zip(*rounds, strict=True))
    for name, each in zip(list(runs)[1:], taken, strict=True):
        yield _row("Command to first page", name, each, floor, 2)


def slider_rows(browser: Browser, folder: Path, models: list[Path], moves: int) -> Iterator[str]:
    runs = [(streamlit_run(), ["skipgram", "best"]), *((kbvec_app([m]), [m.name]) for m in models)]
    with server(streamlit_run(folder / "floor.py"), folder) as least:
        for arguments, names in runs:
            with server(arguments, folder) as running:
                for name in names:
                    floor = redraw(browser, least.url, moves)
                    for page, (path, limit) in TARGETS.items():
                        taken = redraw(browser, f"{running.url}/{path}model={name}", moves)
                        yield _row(f"Slider to redrawn {page}", name, taken, floor, limit)


def _crowd(running: Server, visitors: int) -> tuple[int, float]:
    """How many visitors were served, and the server's most resident memory, in megabytes."""
    process, most = psutil.Process(running.process.pid), 0
    with ThreadPoolExecutor(1) as pool:
        served = pool.submit(crowd, running.url, visitors)
        while not served.done():
            most = max(most, process.memory_info().rss)
            time.sleep(0.05)
    return served.result(), most / 1e6


def crowd_rows(folder: Path, visitors: int) -> Iterator[str]:
    with server(streamlit_run(), folder) as running:
        memory = _crowd(running, 3)[1]
        yield f"| Most memory, every page and model | starters | {memory:,.0f} MB | | 1 GB |"
        began = time.perf_counter()
        served, memory = _crowd(running, visitors)
        taken = time.perf_counter() - began
    what = f"{visitors} visitors at once, {len(PAGES)} pages each"
    yield f"| {what} | starters | {served} kept their own settings, in {taken:.0f} s | | all |"
    yield f"| Most memory with those visitors | starters | {memory:,.0f} MB | | 1 GB |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument(
        "--model", action="append", default=[], type=Path, help="also time this folder"
    )
    for name, default in (("moves", 9), ("starts", 3), ("visitors", 40)):
        parser.add_argument(f"--{name}", type=int, default=default, help="0 leaves this part out")
    options = parser.parse_args()
    models = [model.resolve() for model in options.model]
    print("| Measure | Model | Result | Against the floor | Target |\n" + "| --- " * 5 + "|")
    with TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        (folder / "floor.py").write_text(FLOOR, encoding="utf-8")
        shutil.copytree(ROOT / ".streamlit", folder / ".streamlit")
        for count, rows in (
            (options.starts, start_rows(browser, folder, models, options.starts)),
            (options.moves, slider_rows(browser, folder, models, options.moves)),
            (options.visitors, crowd_rows(folder, options.visitors)),
        ):
            for row in rows if count else ():
                print(row, flush=True)


if __name__ == "__main__":
    main()
