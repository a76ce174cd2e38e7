"""A job of the app: `python -m kbvec.cli.background FOLDER ARGUMENT...` runs a command."""

import signal
import sys
import time
from pathlib import Path

from kbvec.cli import run
from kbvec.cli.common import console
from kbvec.jobs.job import RESULT, STEPS
from kbvec.jobs.result import Result
from kbvec.jobs.steps import Recorder

folder = Path(sys.argv[1])
# Cancelling then unwinds as Ctrl-C does, which removes drafts and frees the model's folder.
signal.signal(signal.SIGTERM, signal.default_int_handler)
console.watcher.set(Recorder(folder / STEPS))
notices: list[str] = []
error = run(sys.argv[2:], notices.append)
Result(time.time(), notices, error).write(folder / RESULT)
