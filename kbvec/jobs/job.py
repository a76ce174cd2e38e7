"""`Job`: a `kbvec` command in a process of its own. All that is known of it is in its folder."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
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
from kbvec.jobs.steps import Step, read_steps

DONE, STEPS = "done", "steps.jsonl"
_RECORD, _LOG, _CANCELLED = "job.json", "log.txt", "cancelled"
_SECONDS_TO_UNWIND = 3
_ERROR = "\nError: "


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

    def start(self, command: Sequence[str], saves: str | None = None) -> None:
        """Run `kbvec ...` in place of any earlier run, unless that is still going.

        `saves` names the file that `--out` writes, in the job's folder.
        """
        out = ["--out", str(self.folder / saves)] if saves else []
        python = [
            sys.executable,
            "-P",
            "-X",
            "utf8",
            "-m",
            "kbvec.cli.background",
            str(self.folder),
        ]
        with writing(self.folder), self._lock():
            if self._process():
                return
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder.mkdir()
            with (self.folder / _LOG).open("wb") as log:
                process = subprocess.Popen(
                    [*python, *command[1:], *out],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=log,
                    env=_environment(),
                )
            # An id is used again once its process has gone, so the time of birth goes with it.
            record = {"command": list(command), "started": time.time(), "pid": process.pid}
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
        if (self.folder / DONE).exists():
            return State.DONE
        return State.CANCELLED if (self.folder / _CANCELLED).exists() else State.FAILED

    @property
    def command(self) -> list[str]:
        return self._record().get("command", [])

    @property
    def seconds(self) -> float:
        """How long it has run, or how long it took to finish."""
        done = self.folder / DONE
        end = done.stat().st_mtime if done.exists() else time.time()
        return end - self._record().get("started", end)

    @property
    def steps(self) -> list[Step]:
        return read_steps(self.folder / STEPS)

    @property
    def notices(self) -> list[str]:
        """What the command has reported besides its progress and its error."""
        return [line for line in self._log().partition(_ERROR)[0].splitlines() if line]

    @property
    def error(self) -> str:
        """Why a job failed: the command's own message, if it lived to give one."""
        return self._log().partition(_ERROR)[2].strip() or (
            "The process ended early: it was stopped, ran out of memory or met a fault. "
            f"Its last words are in {self.folder / _LOG}."
        )

    def _log(self) -> str:
        with suppress(FileNotFoundError):
            return "\n" + (self.folder / _LOG).read_text(encoding="utf-8", errors="replace")
        return ""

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
