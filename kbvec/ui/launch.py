"""Start the app's server in this process."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from streamlit.web import cli

from kbvec.evaluation.benchmarks.reading import read_questions
from kbvec.files.locations import ROOT
from kbvec.model.opening import load, locate
from kbvec.ui.common.registry import STARTED_WITH, is_loopback


def serve(
    models: Iterable[str | Path] = (),
    questions: Iterable[str | Path] = (),
    *,
    host: str = "127.0.0.1",
    port: int = 8501,
    shared: bool = False,
) -> None:
    """Serve until interrupted. A model or file that cannot be read is an error before it starts.

    With `shared`, or on any address but loopback, visitors get these models (the starters if none
    is named) and questions, and no other access to the computer.
    """
    folders = []
    for model in models:
        load(model)
        folders.append(str(Path(locate(model) or model).resolve()))
    files = list(dict.fromkeys(str(Path(path).resolve()) for path in questions))
    for path in files:
        read_questions(path)
    os.environ[STARTED_WITH] = json.dumps({"models": folders, "questions": files, "shared": shared})
    options = ["--server.address", host, "--server.port", str(port)]
    if not is_loopback(host):
        options += ["--server.allowedHosts", "*"]
    elif host not in ("127.0.0.1", "localhost", "::1"):
        options += ["--server.allowedHosts", host]
    cli.main(["run", str(ROOT / "app.py"), *options], standalone_mode=False)
