"""Run the notebooks, and save them with their outputs so that they can be read without running.

python -m recipes.notebooks [NOTEBOOK...]
"""

import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = sorted(Path(__file__).resolve().parents[1].glob("notebooks/*.ipynb"))
_WIDGET = "application/vnd.jupyter.widget-view+json"


def execute(path: Path) -> nbformat.NotebookNode:
    """The notebook, run in an empty folder. Widgets need a kernel, so their outputs are dropped."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, timeout=900, record_timing=False)
    if find_spec("gensim") is None:
        client.skip_cells_with_tag = "needs-gensim"
    with TemporaryDirectory() as folder:
        client.execute(cwd=folder)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [each for each in cell.outputs if _WIDGET not in each.get("data", {})]
    return notebook


if __name__ == "__main__":
    for name in sys.argv[1:] or NOTEBOOKS:
        nbformat.write(execute(Path(name)), name)
