"""Try both ways to install: `requirements.txt` in a clone, and the wheel from an empty folder."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parents[1]


def pip_install(environment: Path, *arguments: str | Path) -> None:
    subprocess.run([environment / "bin/pip", "install", "--quiet", *arguments], check=True)


def listens(host: str, port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex((host, port)) == 0


@contextmanager
def served(command: list[str | Path], folder: Path) -> Iterator[tuple[Page, str]]:
    """A browser's page, and the address of the app. The command ends with the option for a port."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {"STREAMLIT_SERVER_HEADLESS": "true", "KBVEC_CACHE": str(folder / "cache")}
    server = subprocess.Popen([*command, str(port)], cwd=folder, env=os.environ | settings)
    try:
        deadline = time.monotonic() + 60
        while not listens("127.0.0.1", port):
            assert server.poll() is None and time.monotonic() < deadline, "the app did not start"
            time.sleep(0.2)
        assert not listens("127.0.0.2", port), "the app listens beyond 127.0.0.1"
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=which("chromium"))
            yield browser.new_page(), f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()


def check_requirements(environment: Path, folder: Path) -> None:
    """With kbvec itself not installed, the Build page's demo runs as a background job."""
    pip_install(environment, "-r", ROOT / "requirements.txt")
    command = [environment / "bin/streamlit", "run", ROOT / "app.py", "--server.port"]
    with served(command, folder) as (page, address):
        page.goto(f"{address}/build")
        page.get_by_role("button", name="Start").click(timeout=60_000)
        ended = page.get_by_text("demo is ready").or_(page.get_by_test_id("stAlert"))
        expect(ended).to_contain_text("demo is ready", timeout=600_000)


def check_wheel(environment: Path, folder: Path) -> None:
    built = environment / "built"
    subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", built, ROOT], check=True)
    pip_install(environment, next(built.glob("*.whl")))
    command = environment / "bin/kbvec"
    printed = subprocess.check_output([command, "evaluate", "best", "--json"], cwd=folder)
    assert {row["stage"] for row in json.loads(printed)} >= {"base", "layer3"}
    with served([command, "app", "--port"], folder) as (page, address):
        page.goto(f"{address}/quiz")
        expect(page.get_by_text("dignified").first).to_be_visible(timeout=60_000)


def main() -> None:
    with TemporaryDirectory() as name:
        environment = Path(name, "venv")
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        for check in (check_requirements, check_wheel):
            folder = Path(name, check.__name__)
            folder.mkdir()
            check(environment, folder)
    print("Both ways to install work.")


if __name__ == "__main__":
    main()
