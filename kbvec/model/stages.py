"""`Model`: the stored stages, and the live ones computed from them."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from kbvec.display import summary_html
from kbvec.errors import KbvecError
from kbvec.knowledge.graph import Graph, Related
from kbvec.knowledge.relations import check_related
from kbvec.layers.blend import Added, Blend, BlendedVectors
from kbvec.layers.correction import Correction
from kbvec.model.manifest import LABELS, STAGES, Manifest
from kbvec.vectors.algebra import divide, scaled
from kbvec.vectors.store import Vectors
from kbvec.vectors.vocabulary import Vocabulary

Names = str | Iterable[str] | None


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Read-only, so threads may share one.

    `base` and `layer1` have the same words. `layer2` is computed from `layer1` and `graph`, and
    `layer3` from those and `correction`; it has the same rows first, and then the words it adds.
    `tuned_items` holds a fingerprint of each benchmark item that settings were chosen on.
    """

    name: str
    manifest: Manifest
    base: Vectors
    layer1: Vectors | None = None
    graph: Graph | None = None
    correction: Correction | None = None
    tuned_items: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))

    @property
    def stages(self) -> tuple[str, ...]:
        """The names of the stages that this model has, in order."""
        return STAGES[: 1 if self.layer1 is None else 3 if self.correction is None else 4]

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

    def live(self, stage: str | None = None, **settings: Any) -> BlendedVectors:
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
        return None if self.correction is None else self._added.origin(word)

    def require_graph(self) -> Graph:
        """`graph`, or an error if the model was trained without a knowledge base."""
        if self.graph is None:
            raise KbvecError(f"{self.name} has no knowledge base. Run kbvec enhance on it first.")
        return self.graph

    def save(self, folder: str | Path, *, overwrite: bool = False) -> None:
        """Write the model as a folder that stands alone."""
        from kbvec.model.folder import claim
        from kbvec.model.storage import write_model

        with claim(Path(folder), overwrite=overwrite) as claimed:
            write_model(self, claimed, overwrite=overwrite)

    def selection(
        self, relations: Names = None, sources: Names = None
    ) -> tuple[tuple[str, ...], ...]:
        """The relations and the sources that count, each checked and sorted."""
        known = self.require_graph().knowledge.sources
        listed = sources.split(",") if isinstance(sources, str) else sources
        chosen = sorted(known if listed is None else {name.strip() for name in listed} - {""})
        if unknown := [name for name in chosen if name not in known]:
            raise KbvecError(f"{self.name} has no source {unknown[0]!r}, only {', '.join(known)}.")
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
        if stage == "layer2" or self.correction is None:
            return Blend(layer1, self.require_graph().related(relations, sources))
        return Blend(layer1, self.related(relations, sources), self.correction.shift, self._added)

    @cached_property
    def _added(self) -> Added:
        assert self.correction is not None
        learned, additions = self.correction, self.correction.additions
        anchor = Blend(self.vectors("layer1"), self.related(learned.relations), learned.shift)
        means = scaled(additions.mix, divide(1.0, additions.mix.sum(axis=1)))
        means.resize(additions.offsets.shape)
        vocabulary = Vocabulary(self.base.words + additions.words)
        corpus, mix = BlendedVectors(anchor, learned.weights), means + additions.offsets
        return Added(vocabulary, mix, corpus, additions.directions, additions.origins)

    def __repr__(self) -> str:
        return f"<Model {self.name}: {len(self.base):,} words, {', '.join(self.stages)}>"

    def _repr_html_(self) -> str:
        facts = {
            "Stages": ", ".join(f"{stage} ({self.label(stage)})" for stage in self.stages),
            "Words": f"{len(self.base):,} × {self.base.dim} dimensions",
        }
        if self.correction is not None:
            facts["Added by layer III"] = f"{len(self.correction.additions.words):,} words"
        if self.graph is not None:
            weights = asdict(self.manifest.weights).items()
            facts["Knowledge"] = " + ".join(self.graph.knowledge.sources)
            facts["Relations"] = ", ".join(self.manifest.relations)
            facts["Weights"] = ", ".join(f"{name} = {value:g}" for name, value in weights)
        return summary_html(f"Model: {self.name}", facts)
