"""`kbvec app`."""

from typing import Annotated

from typer import Option

from kbvec.cli.common import options


def app(
    models: Annotated[
        list[str] | None, Option("--model", metavar="MODEL", help="A model to offer. Repeatable.")
    ] = None,
    questions: options.QuestionFiles = None,
    host: Annotated[str, Option(help="Any address but loopback implies --shared.")] = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65535)] = 8501,
    shared: Annotated[
        bool, Option("--shared", help="Offer only these models and questions; no Build page.")
    ] = False,
) -> None:
    """Explore models in the browser."""
    from kbvec.ui.launch import serve

    serve(models or [], questions or [], host=host, port=port, shared=shared)
