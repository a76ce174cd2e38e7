"""Build the wheel, install it alone, and use it from an empty folder."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[1]


def install(folder: Path) -> Path:
    """The `kbvec` command of a new environment that has only the wheel and what it requires."""
    subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", folder, ROOT], check=True)
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    wheel = next(folder.glob("*.whl"))
    subprocess.run([folder / "venv/bin/pip", "install", "--quiet", wheel], check=True)
    return folder / "venv/bin/kbvec"


def listens(host: str, port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex((host, port)) == 0


def check_app(command: Path, folder: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    headless = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}
    server = subprocess.Popen([command, "app", "--port", str(port)], cwd=folder, env=headless)
    try:
        deadline = time.monotonic() + 60
        while not listens("127.0.0.1", port):
            assert server.poll() is None and time.monotonic() < deadline, "the app did not start"
            time.sleep(0.2)
        assert not listens("127.0.0.2", port), "the app listens beyond 127.0.0.1"
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=which("chromium")).new_page()
            page.goto(f"http://127.0.0.1:{port}/quiz")
            expect(page.get_by_text("dignified").first).to_be_visible(timeout=60_000)
    finally:
        server.terminate()
        server.wait()


def main() -> None:
    with TemporaryDirectory() as name:
        command, empty = install(Path(name)), Path(name, "empty")
        empty.mkdir()
        printed = subprocess.check_output([command, "evaluate", "best", "--json"], cwd=empty)
        assert {row["stage"] for row in json.loads(printed)} >= {"base", "layer3"}
        check_app(command, empty)
    print("The wheel works from an empty folder.")


if __name__ == "__main__":
    main()
