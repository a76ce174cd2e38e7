"""The `kbvec` command. Each command imports its work when it runs, so that help is instant."""

import io
import logging
import sys
from collections.abc import Callable

import typer

from kbvec.cli import app, enhance, evaluate, export, fetch, neighbors, train, tune
from kbvec.cli.common.console import NoticeHandler, errors
from kbvec.errors import KbvecError
from kbvec.shell import as_option

commands = typer.Typer(
    help="Teach word vectors what a knowledge base knows, and see what changed.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    app.app,
    train.train,
    enhance.enhance,
    evaluate.evaluate,
    tune.tune,
    neighbors.neighbors,
    export.export,
    fetch.fetch,
):
    commands.command()(command)


def run(arguments: list[str] | None, notify: Callable[[str], None]) -> str | None:
    """Run a command, and return the message of the user's mistake if one stops it."""
    logger = logging.getLogger("kbvec")
    logger.handlers = [NoticeHandler(notify)]
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        commands(arguments, prog_name="kbvec")
    except KbvecError as error:
        return error.worded(as_option)
    except MemoryError:
        return "Out of memory. Use fewer words or dimensions."
    except SystemExit as stop:
        if stop.code:
            raise
    return None


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit. A user's mistake prints one message, and the status is 1."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows has no α, nor most words.
        sys.stdout.reconfigure(errors="backslashreplace")
    if error := run(arguments, errors.print):
        errors.print(f"Error: {error}")
    sys.exit(1 if error else 0)
