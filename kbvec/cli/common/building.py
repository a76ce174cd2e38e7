"""What `kbvec train` and `kbvec enhance` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from kbvec.errors import KbvecError
from kbvec.files.input.file import InputFile
from kbvec.progress import Progress
from kbvec.shell import Command

if TYPE_CHECKING:
    from kbvec.knowledge.base import KnowledgeBase
    from kbvec.model.stages import Model

Out = Annotated[Path, Option(metavar="DIR", help="The folder for the model.")]
Knowledge = Annotated[
    list[str] | None,
    Option("--kb", metavar="KB", help="wordnet (default), conceptnet, none or a file. Repeatable."),
]
RelationMap = Annotated[
    list[str] | None,
    Option("--map", metavar="NAME=RELATION", help="What a file's own relation name means."),
]
Language = Annotated[
    str | None,
    Option(metavar="CODE", help="The words' language, such as de. Default: a model's own, or en."),
]
Threads = Annotated[int | None, Option(min=1, help="Default: all cores. 1 reproduces exactly.")]
Seed = Annotated[int, Option(min=0)]
Layer3 = Annotated[bool, Option(help="Learn layer III, or stop at the paper's two layers.")]


def read_knowledge(
    sources: list[str | InputFile], mapped: list[str] | None, language: str, progress: Progress
) -> "KnowledgeBase | None":
    from kbvec.knowledge.sources import load_knowledge

    if "none" in sources:
        if len(sources) > 1:
            raise KbvecError("--kb none cannot go with another knowledge base.")
        return None
    if wrong := [entry for entry in mapped or [] if "=" not in entry]:
        raise KbvecError(f"--map {wrong[0]}: write NAME=RELATION, such as alias=synonym.")
    meanings = dict(entry.rsplit("=", 1) for entry in mapped or [])
    return load_knowledge(*sources, relation_map=meanings, language=language, progress=progress)


def print_saved(model: "Model", out: Path) -> None:
    added = len(model.layer3.added.words) if model.layer3 else 0
    more = f", and {added:,} words added by layer III" if added else ""
    print(f"Saved {out}: {len(model.base):,} words × {model.base.dim}{more}.")
    following = Command("evaluate", [str(out)])
    print(f"Stages: {', '.join(model.stages)}. Next: {following}")
