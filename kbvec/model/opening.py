"""Open what a user names: a model, or plain vectors."""

from pathlib import Path
from typing import Any

from kbvec.model.manifest import Manifest
from kbvec.model.stages import Model
from kbvec.model.storage import load, locate
from kbvec.progress import Progress, silent
from kbvec.vectors.reading import read_vectors
from kbvec.vectors.store import Vectors


def open_target(
    source: Any, *, language: str = "en", progress: Progress = silent
) -> Model | Vectors:
    """A model, if `source` is one or names one, and otherwise whatever `read_vectors` reads."""
    if isinstance(source, Model):
        return source
    if isinstance(source, str | Path) and not Path(source).is_file() and locate(source):
        return load(source)
    return read_vectors(source, language=language, progress=progress)


def as_model(target: Model | Vectors) -> Model:
    """Plain vectors as a model that has only `base`."""
    return target if isinstance(target, Model) else Model(target.name, Manifest("imported"), target)
