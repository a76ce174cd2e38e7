import nbformat
import pytest

from recipes.notebooks import NOTEBOOKS, execute


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def is_complaint(output):
    return output["output_type"] == "error" or output.get("name") == "stderr"


def figures(notebook):
    return sum("image/png" in output.get("data", {}) for output in outputs(notebook))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_is_saved_small_with_its_figures(path):
    saved, run = nbformat.read(path, as_version=4), execute(path)
    assert figures(run) == figures(saved) > 0
    assert not [output for output in outputs(run) + outputs(saved) if is_complaint(output)]
    assert path.stat().st_size < 400_000
