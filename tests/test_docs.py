"""The manual's examples run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "data/README.md", *sorted(ROOT.glob("docs/*.md"))]
RUNNERS = {"python": [sys.executable, "-c"], "sh": ["bash", "-ec"]}


def examples(page, language):
    code = "\n".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8")))
    return code if find_spec("gensim") else re.sub(r".*to_gensim.*", "", code)


@pytest.mark.parametrize(
    ("page", "language"),
    [(page, language) for page in PAGES for language in RUNNERS if examples(page, language)],
    ids=lambda value: getattr(value, "name", value),
)
def test_a_pages_examples_run_in_order(page, language, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = [*RUNNERS[language], examples(page, language)]
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}}
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
