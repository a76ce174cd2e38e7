"""`Model`: the stored stages, and the live ones computed from them."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from kbvec.display import summary_html
from kbvec.errors import KbvecError
from kbvec.files.input.file import PathName
from kbvec.knowledge.graph import Graph, Related
from kbvec.knowledge.relations import check_related
from kbvec.languages import Language, language_for
from kbvec.layers.added import AddedVectors
from kbvec.layers.blend import Blend
from kbvec.layers.blended import BlendedVectors
from kbvec.layers.three.layer import Layer3
from kbvec.layers.three.mapper import Mapper, recovered_mapper
from kbvec.model.folder import claim
from kbvec.model.manifest import LABELS, STAGES
from kbvec.model.parts import ModelParts
from kbvec.model.storage import write_model
from kbvec.vectors.algebra import blocks
from kbvec.vectors.store import Vectors

Names = str | Iterable[str] | None


class StageSettings(TypedDict, total=False):
    """The keyword arguments of `Model.vectors`, which other functions pass on."""

    alpha: float | None
    beta: float | None
    gamma: float | None
    delta: float | None
    relations: Names
    sources: Names


@dataclass(frozen=True, eq=False, repr=False)
class Model(ModelParts):
    """Vectors at every stage, with the knowledge that made them.

    `load`, `train` and `enhance` make one. Layers II and III are blended on request.

    Args:
        name: What results call it.
        manifest: How it was made, and its default weights.
        base: The corpus's vectors.
        layer1: The same words after layer I.
        graph: The knowledge base, matched to those words.
        layer3: What layer III learned.
        tuned_items: A fingerprint of each benchmark item that its settings were chosen on.

    >>> model = kbvec.load("best")
    >>> model.vectors("base").similarity("hot", "cold") > model.vectors().similarity("hot", "cold")
    True
    """

    @property
    def stages(self) -> tuple[str, ...]:
        """The names of the stages that this model has, in order."""
        if self.layer1 is None:
            return ("base",)
        return ("base", "layer1", "layer2") if self.layer3 is None else STAGES

    @property
    def language(self) -> Language:
        return language_for(self.manifest.language)

    def stage(self, name: str | None = None) -> str:
        """`name` if the model has that stage; the last stage for None."""
        if name is not None and name not in self.stages:
            raise KbvecError(f"{self.name} has no stage {name!r}. It has {', '.join(self.stages)}.")
        return name or self.stages[-1]

    def label(self, stage: str) -> str:
        """What to call a stage in a table: the paper's name for it, where it is the paper's."""
        return LABELS[self.manifest.method][STAGES.index(stage)]

    def vectors(
        self,
        stage: str | None = None,
        *,
        alpha: float | None = None,
        beta: float | None = None,
        gamma: float | None = None,
        delta: float | None = None,
        relations: Names = None,
        sources: Names = None,
    ) -> Vectors:
        """A stage's vectors, at once: rows are computed only when they are used.

        The weights, relations and sources apply to `layer2` and `layer3`. Whatever is left out
        comes from the manifest.
        """
        stage = self.stage(stage)
        weights = self.manifest.weights.changed(alpha=alpha, beta=beta, gamma=gamma, delta=delta)
        if stage in self._stored:
            return self._stored[stage]
        blend = self._blends(stage, *self.selection(relations, sources))
        return BlendedVectors(blend, weights).labelled(self.name, stage, self.tuned_items)

    def live(self, stage: str | None = None, **settings: Unpack[StageSettings]) -> BlendedVectors:
        """`vectors`, for a stage that must have weights."""
        vectors = self.vectors(stage, **settings)
        if not isinstance(vectors, BlendedVectors):
            raise KbvecError(f"{self.name}'s {vectors.stage} has no weights; layer2 and layer3 do.")
        return vectors

    def related(self, relations: Names = None, sources: Names = None) -> Related:
        """The strong and common pairs that layer II averages over."""
        return self._blends("layer2", *self.selection(relations, sources)).related

    def origin(self, word: str) -> str | None:
        """Where layer III got the vector of a word that it added; None for any other word."""
        return None if self.layer3 is None else self._added.origin(word)

    def transform(self, matrix: ArrayLike) -> np.ndarray:
        """Apply layer III's mapper to new vectors from the space that the model started in.

        A model of format version 1, such as `best`, stores no mapper, so the first call fits one.

        Args:
            matrix: Rows like those of `base`, such as fastText's for new words; or one such row.

        Returns:
            float32 unit rows, to compare with those of `layer3`.

        >>> vectors = kbvec.Vectors(["hot", "warm", "cold"], [[1, 0], [0, 1], [0.8, 0.6]])
        >>> model = kbvec.enhance(vectors, kbvec.KnowledgeBase.from_edges(["hot"], ["warm"]))
        >>> model.transform([[0.9, 0.1], [0.2, 0.7]]).shape
        (2, 2)
        """
        try:
            given = np.asarray(matrix, np.float32)
        except (TypeError, ValueError) as error:
            raise KbvecError(f"matrix must hold rows of numbers ({error}).") from error
        if given.ndim not in (1, 2) or given.shape[-1] != self.base.dim:
            raise KbvecError(
                f"matrix has the shape {given.shape}, but {self.name}'s vectors have "
                f"{self.base.dim} dimensions. Give rows from the space that it started in."
            )
        if not np.isfinite(given).all():
            raise KbvecError("matrix holds NaN or an infinite number.")
        mapper, rows = self._mapper, given.reshape(-1, self.base.dim)
        mapped = np.empty_like(rows)
        for block in blocks(len(rows)):
            mapped[block] = mapper(rows[block])
        return mapped.reshape(given.shape)

    def require_graph(self) -> Graph:
        """`graph`, or an error if the model was trained without a knowledge base."""
        if self.graph is None:
            raise KbvecError(f"{self.name} has no knowledge base. Enhance it first.")
        return self.graph

    def save(self, folder: PathName, *, overwrite: bool = False) -> None:
        """Write the model as a folder that stands alone."""
        with claim(Path(folder), overwrite=overwrite) as claimed:
            write_model(self, claimed, overwrite=overwrite)

    def selection(
        self, relations: Names = None, sources: Names = None
    ) -> tuple[tuple[str, ...], ...]:
        """The relations and the sources that count, each checked and sorted."""
        offered = self.require_graph().knowledge.sources
        listed = sources.split(",") if isinstance(sources, str) else sources
        chosen = sorted(offered if listed is None else {name.strip() for name in listed} - {""})
        if unknown := [name for name in chosen if name not in offered]:
            raise KbvecError(
                f"{self.name} has no source {unknown[0]!r}, only {', '.join(offered)}."
            )
        named = self.manifest.relations if relations is None else relations
        return check_related(named), tuple(chosen)

    @cached_property
    def _stored(self) -> dict[str, Vectors]:
        return {
            stage: vectors.labelled(self.name, stage, self.tuned_items)
            for stage, vectors in (("base", self.base), ("layer1", self.layer1))
            if vectors is not None
        }

    @cached_property
    def _blends(self) -> Callable[..., Blend]:
        return lru_cache(maxsize=8)(self._blend)

    def _blend(self, stage: str, relations: tuple[str, ...], sources: tuple[str, ...]) -> Blend:
        layer1 = self.vectors("layer1")
        if stage == "layer2":
            return Blend(layer1, self.require_graph().related(relations, sources))
        correction = self._require_layer3().correction
        return Blend(layer1, self.related(relations, sources), correction, self._added)

    def _require_layer3(self) -> Layer3:
        if self.layer3 is None:
            raise KbvecError(f"{self.name} has no layer III. Build it with one.")
        return self.layer3

    @cached_property
    def _added(self) -> AddedVectors:
        learned = self._require_layer3()
        blend = Blend(self.vectors("layer1"), self.related(learned.relations), learned.correction)
        return AddedVectors.of(learned.added, BlendedVectors(blend, learned.weights), self.language)

    @cached_property
    def _mapper(self) -> Mapper:
        stored = self._require_layer3().mapper
        return stored or recovered_mapper(self.base, self.vectors("layer1"), self._added.corpus)

    def __repr__(self) -> str:
        return f"<Model {self.name}: {len(self.base):,} words, {', '.join(self.stages)}>"

    def _repr_html_(self) -> str:
        facts = {
            "Stages": ", ".join(f"{stage} ({self.label(stage)})" for stage in self.stages),
            "Words": f"{len(self.base):,} × {self.base.dim} dimensions",
        }
        if self.layer3 is not None:
            facts["Added by layer III"] = f"{len(self.layer3.added.words):,} words"
        if self.graph is not None:
            weights = asdict(self.manifest.weights).items()
            facts["Knowledge"] = " + ".join(self.graph.knowledge.sources)
            facts["Relations"] = ", ".join(self.manifest.relations)
            facts["Weights"] = ", ".join(f"{name} = {value:g}" for name, value in weights)
        return summary_html(f"Model: {self.name}", facts)
