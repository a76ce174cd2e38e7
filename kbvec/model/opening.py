"""Open what a user names: a model, or plain vectors."""

import os
from pathlib import Path

from kbvec.errors import KbvecError
from kbvec.files.input.file import InputFile, PathName
from kbvec.model.folder import MANIFEST
from kbvec.model.manifest import Manifest
from kbvec.model.stages import Model
from kbvec.model.storage import STARTER_FOLDER, STARTERS, read_model
from kbvec.progress import Progress, silent
from kbvec.vectors.reading import VectorSource, read_vectors
from kbvec.vectors.store import Vectors


def locate(model: PathName) -> Path | None:
    """The folder of a saved model or of a starter's name; None if `model` is neither."""
    if (Path(model) / MANIFEST).is_file():
        return Path(model)
    return STARTER_FOLDER / str(model) if model in STARTERS else None


def load(model: PathName) -> Model:
    """Open a saved model, and verify its checksums.

    Args:
        model: A folder, or a starter model's name: skipgram, glove or best.

    >>> kbvec.load("best").stages
    ('base', 'layer1', 'layer2', 'layer3')
    """
    folder = locate(model)
    if folder is None:
        found = f"has no {MANIFEST}" if Path(model).is_dir() else "is not a folder"
        raise KbvecError(
            f"{model} {found}. Name a model's folder or a starter model: {', '.join(STARTERS)}."
        )
    try:
        return Model(**vars(read_model(folder)))
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        cause = f"{MANIFEST} lacks {error}" if isinstance(error, KeyError) else error
        raise KbvecError(
            f"The model in {folder} is damaged: {cause}. Restore it from a copy, or build it again."
        ) from error


def open_if_model(source: "Model | VectorSource") -> "Model | VectorSource":
    """The model that `source` names, or else `source` as it is."""
    if isinstance(source, str | os.PathLike) and not Path(source).is_file() and locate(source):
        if stated := InputFile.of(source).stated:
            raise KbvecError(f"{source} is a model, so it takes no {min(stated)}.")
        return load(source)
    return source


def open_target(
    source: "Model | VectorSource", *, language: str = "en", progress: Progress = silent
) -> Model | Vectors:
    """A model, if `source` is one or names one, and otherwise whatever `read_vectors` reads."""
    source = open_if_model(source)
    if isinstance(source, Model):
        return source
    return read_vectors(source, language=language, progress=progress)


def language_of(opened: "Model | VectorSource") -> str:
    """The language that an open model records; English for anything else."""
    return opened.manifest.language if isinstance(opened, Model) else "en"


def as_model(target: Model | Vectors) -> Model:
    """Plain vectors as a model that has only `base`."""
    return target if isinstance(target, Model) else Model(target.name, Manifest("imported"), target)
