"""A job of the app: `python -m kbvec.cli.background FOLDER ARGUMENT...` runs a command."""

import signal
import sys
from pathlib import Path

from kbvec.cli import main
from kbvec.cli.common import console
from kbvec.jobs.job import DONE, STEPS
from kbvec.jobs.steps import Recorder

folder = Path(sys.argv[1])
# Cancelling then unwinds as Ctrl-C does, which removes drafts and frees the model's folder.
signal.signal(signal.SIGTERM, signal.default_int_handler)
console.watcher.set(Recorder(folder / STEPS))
try:
    main(sys.argv[2:])
except SystemExit as stop:
    if stop.code:
        raise
(folder / DONE).touch()
