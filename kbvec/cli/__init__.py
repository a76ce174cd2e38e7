"""The `kbvec` command. Each command imports its work when it runs, so that help is instant."""

import io
import logging
import sys

import typer

from kbvec.cli import app, building, evaluating, fetch, using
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
    building.train,
    building.enhance,
    evaluating.evaluate,
    evaluating.tune,
    using.neighbors,
    using.export,
    fetch.fetch,
):
    commands.command()(command)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. A user's mistake prints one message and exits with 1."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows has no α, nor most words.
        sys.stdout.reconfigure(errors="backslashreplace")
    logger = logging.getLogger("kbvec")
    logger.handlers = [NoticeHandler()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        commands(arguments, prog_name="kbvec")
    except KbvecError as error:
        errors.print(f"Error: {error.worded(as_option)}")
        sys.exit(1)
    except MemoryError:
        errors.print("Error: out of memory. Use fewer words or dimensions.")
        sys.exit(1)
