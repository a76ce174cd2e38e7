"""`Job`: a `kbvec` command in a process of its own. All that is known of it is in its folder."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from threading import Thread
from typing import Any

import psutil
from filelock import BaseFileLock, FileLock

from kbvec.files.locations import IS_CLONE, ROOT, cache_folder
from kbvec.files.output.atomic import atomic_file, writing
from kbvec.files.output.drafts import remove_abandoned_drafts
from kbvec.jobs.result import Result, read_result
from kbvec.jobs.steps import Step, read_steps
from kbvec.shell import Command, Option

RESULT, STEPS = "result.json", "steps.jsonl"
_RECORD, _LOG, _CANCELLED = "request.json", "log.txt", "cancelled"
_SECONDS_TO_UNWIND = 3
_PYTHON = [sys.executable, "-P", "-X", "utf8"]


def _environment() -> dict[str, str]:
    """This one, with a clone on the path: the app runs from there without being installed."""
    if not IS_CLONE:
        return dict(os.environ)
    paths = filter(None, [str(ROOT), os.environ.get("PYTHONPATH")])
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths)}


class State(StrEnum):
    NEW = "new"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Job:
    folder: Path

    @staticmethod
    def named(*identity: object) -> "Job":
        """The job that these values name in the current folder, whether or not it has started."""
        digest = hashlib.sha256(repr((Path.cwd(), identity)).encode()).hexdigest()
        return Job(cache_folder() / "jobs" / digest[:16])

    def start(self, command: Command) -> None:
        """Run `command` in place of any earlier run, unless that is still going."""
        with writing(self.folder), self._lock():
            if self._process():
                return
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder.mkdir()
            with (self.folder / _LOG).open("wb") as log:
                process = subprocess.Popen(
                    [*_PYTHON, "-m", "kbvec.cli.background", str(self.folder), *command.words()],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=log,
                    env=_environment(),
                )
            # An id is used again once its process has gone, so the time of birth goes with it.
            record = {"request": command._asdict(), "started": time.time(), "pid": process.pid}
            record["born"] = psutil.Process(process.pid).create_time()
            with atomic_file(self.folder / _RECORD) as stream:
                stream.write(json.dumps(record).encode())
        Thread(target=process.wait, daemon=True).start()

    def cancel(self) -> None:
        """Stop the process, and wait until it has gone."""
        with self._lock(), suppress(psutil.NoSuchProcess):
            if process := self._process():
                (self.folder / _CANCELLED).touch()
                process.terminate()
                if psutil.wait_procs([process], _SECONDS_TO_UNWIND)[1]:
                    process.kill()
                    psutil.wait_procs([process], _SECONDS_TO_UNWIND)
        remove_abandoned_drafts()

    def forget(self) -> None:
        """Delete what a job that has ended left in its folder."""
        with self._lock():
            if not self._process():
                shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def state(self) -> State:
        if not self._record():
            return State.NEW
        if self._process():
            return State.RUNNING
        if result := self.result:
            return State.FAILED if result.error else State.DONE
        return State.CANCELLED if (self.folder / _CANCELLED).exists() else State.FAILED

    @property
    def command(self) -> Command:
        request = self._record().get("request", {"name": ""})
        given = [Option(*each) for each in request.pop("options", [])]
        return Command(**request, options=given)

    @property
    def result(self) -> Result | None:
        """None while the job runs, and if its process did not live to give one."""
        return read_result(self.folder / RESULT)

    @property
    def seconds(self) -> float:
        """How long it has run, or how long it took to finish."""
        end = result.ended if (result := self.result) else time.time()
        return end - self._record().get("started", end)

    @property
    def steps(self) -> list[Step]:
        return read_steps(self.folder / STEPS)

    @property
    def notices(self) -> list[str]:
        return result.notices if (result := self.result) else []

    @property
    def error(self) -> str:
        """Why a job failed."""
        if (result := self.result) and result.error:
            return result.error
        return (
            "The process ended early: it was stopped, ran out of memory or met a fault. "
            f"Its last words are in {self.folder / _LOG}."
        )

    def _lock(self) -> BaseFileLock:
        return FileLock(self.folder.with_name(".lock"))

    def _record(self) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            return json.loads((self.folder / _RECORD).read_bytes())
        return {}

    def _process(self) -> psutil.Process | None:
        with suppress(psutil.Error, KeyError):
            record = self._record()
            process = psutil.Process(record["pid"])
            ours = abs(process.create_time() - record["born"]) < 2
            if ours and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None
