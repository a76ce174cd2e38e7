import gzip
import os
import threading
import time
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import psutil
import pytest

import kbvec
from kbvec.files import downloads
from kbvec.jobs.inputs import as_uploaded, demo_corpus, keep, stamp
from kbvec.jobs.job import Job, State
from kbvec.jobs.steps import Recorder, read_steps
from kbvec.shell import Command, options
from tests.jobs.tiny_inputs import write_inputs

ENHANCE = Command("enhance", ["tiny.txt"], options(kb="terms.csv"), "models/mine")


@pytest.fixture
def job(tmp_path, monkeypatch):
    monkeypatch.chdir(write_inputs(tmp_path))
    monkeypatch.setenv("KBVEC_CACHE", str(tmp_path / "cache"))
    started = Job.named("test")
    yield started
    started.cancel()


def until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def ended(job):
    until(lambda: job.state != State.RUNNING)
    return job.state


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A loopback server of Numberbatch's file, which holds its answer until it is told to go."""
    go, asked = threading.Event(), threading.Event()

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            asked.set()
            go.wait()
            super().do_GET()

    name = downloads.catalogue()["numberbatch"].path.name
    (tmp_path / name).write_bytes(gzip.compress(b"1 2\na 1 2\n"))
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        server.handle_error = lambda *_: None
        monkeypatch.setenv("KBVEC_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield go, asked
        go.set()
        server.shutdown()


def test_a_build_can_be_followed_from_its_name_alone(job):
    assert job.state == State.NEW
    job.start(ENHANCE)
    again = Job.named("test")
    assert again.command == ENHANCE
    assert ended(again) == State.DONE
    assert len(kbvec.load("models/mine").stages) == 4
    assert {"Layer I", "Saving"} <= {step.name for step in again.steps}
    assert any("100 of 100 terms" in notice for notice in again.notices)
    again.forget()
    assert job.state == State.NEW


def test_a_mistake_comes_back_as_the_commands_message(job):
    job.start(Command("fetch", ["nothing"]))
    assert ended(job) == State.FAILED
    assert job.error.startswith("There is no download 'nothing'") and not job.notices


def test_a_second_start_is_ignored_and_cancelling_leaves_no_draft(job, mirror):
    go, asked = mirror
    job.start(Command("fetch", ["numberbatch"]))
    job.start(Command("fetch", ["nothing"]))
    until(asked.is_set)
    job.forget()
    assert (job.state, job.command.arguments) == (State.RUNNING, ["numberbatch"])
    job.cancel()
    assert job.state == State.CANCELLED
    assert not list(job.folder.parents[1].rglob("*.partial"))
    assert not downloads.fetched("numberbatch")
    go.set()
    job.start(job.command)
    assert ended(job) == State.DONE and downloads.fetched("numberbatch")


def test_a_killed_job_has_failed(job, mirror):
    job.start(Command("fetch", ["numberbatch"]))
    until(mirror[1].is_set)
    (process,) = [p for p in psutil.Process().children() if str(job.folder) in p.cmdline()]
    process.kill()
    assert ended(job) == State.FAILED and "ended early" in job.error


def test_progress_goes_on_while_the_page_reads_it_as_on_windows(tmp_path, monkeypatch):
    def in_use(*arguments, **options):
        raise PermissionError(13, "The file is being used by another process")

    path = tmp_path / "steps"
    progress = Recorder(path)
    progress("Reading", 0, 1)
    monkeypatch.setattr(os, "replace", in_use)
    progress("Training", 0, 9)
    with monkeypatch.context() as patch:
        patch.setattr(type(path), "open", in_use)
        progress("Training", 9, 9)
    with path.open("a") as stream:
        stream.write('[3, "Half a li')
    assert [step.name for step in read_steps(path)] == ["Reading", "Training"]


def test_a_damaged_upload_is_stored_again(job):
    keep("a.csv", b"one").write_bytes(bytes(3))
    assert keep("a.csv", b"one").read_bytes() == b"one"


def test_time_left_follows_the_pace_since_a_step_resumed(tmp_path):
    path, times = tmp_path / "steps", iter([100, 110, 110.1, 110.2, 111])
    progress = Recorder(path, lambda: next(times))
    progress("Training", 50, 100)
    assert read_steps(path)[0].seconds_left is None
    progress("Training", 60, 100)
    progress("Training", 61, 100)
    assert read_steps(path)[0].seconds_left == 40
    progress("Training", 100, 100)
    assert read_steps(path)[0].share == 1
    progress("Training", 0, 100)
    assert [step.done for step in read_steps(path)] == [100, 0]


@pytest.mark.parametrize(
    ("given", "kept"),
    [("a b.csv", "a b.csv"), ("../up.csv", "up.csv"), ("C:\\x\\y.gz", "y.gz"), ("..", "upload")],
)
def test_an_upload_keeps_its_name_inside_the_cache(job, tmp_path, given, kept):
    path = keep(given, b"one")
    assert path.parents[1] == tmp_path / "cache" / "uploads"
    assert as_uploaded(f"{path}, line 3") == f"{kept}, line 3"
    assert keep(given, b"two") != path and path.read_bytes() == b"one"


def test_a_stamp_changes_with_a_file_in_a_folder(job, tmp_path):
    before = stamp(str(tmp_path))
    os.utime(tmp_path / "terms.csv", ns=(0, before[1] + 1000))
    assert stamp(str(tmp_path)) == (before[0], before[1] + 1000)
    assert stamp("no such thing", "x" * 5000) == (0, 0)


def test_the_demo_reads_each_definition_once(job):
    lines = demo_corpus().read_text().splitlines()
    assert len(set(lines)) == len(lines) > 100_000
