"""Run a Streamlit server and drive it with Chromium, for the app's benchmark and its tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, Page, sync_playwright

from kbvec.files.locations import ROOT

_IDLE = """() => document.querySelector('.stApp')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('h1')
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]')"""


class Server(NamedTuple):
    url: str
    process: subprocess.Popen[bytes]


def streamlit_run(script: Path = ROOT / "app.py") -> list[str]:
    """The arguments of Python for `streamlit run`; `server` puts in the port."""
    return ["-m", "streamlit", "run", str(script), "--server.port", "{port}"]


def kbvec_app(
    models: Sequence[str | Path] = (), questions: Sequence[Path] = (), *, shared: bool = False
) -> list[str]:
    """The arguments of Python for what `kbvec app` does."""
    given = f"{list(map(str, models))}, {list(map(str, questions))}, shared={shared}"
    return ["-c", f"from kbvec.ui.launch import serve; serve({given}, port={{port}})"]


@contextmanager
def server(arguments: Sequence[str], folder: Path) -> Iterator[Server]:
    """A server on a free port of this computer, started in `folder` and stopped afterwards."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, *(word.replace("{port}", str(port)) for word in arguments)]
    settings = {"STREAMLIT_SERVER_HEADLESS": "true", "PYTHONPATH": str(ROOT)}
    process = subprocess.Popen(
        command, cwd=folder, env=os.environ | settings, stdout=subprocess.DEVNULL
    )
    try:
        _wait_for(port, process)
        yield Server(f"http://127.0.0.1:{port}", process)
    finally:
        process.kill()
        process.wait()


def _wait_for(port: int, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    raise RuntimeError("The server did not start.")


@contextmanager
def chromium() -> Iterator[Browser]:
    """The `chromium` on the PATH, without a window."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def settle(page: Page) -> None:
    """Wait until the script has finished, and no rerun has followed it."""
    for _ in range(2):
        page.wait_for_timeout(250)
        page.wait_for_function(_IDLE, timeout=120_000)
