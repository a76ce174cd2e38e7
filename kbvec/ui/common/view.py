"""`View`: the model and the settings that a visitor has chosen."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from kbvec.errors import KbvecError
from kbvec.knowledge.relations import RELATIONS
from kbvec.layers.weights import LARGEST_WEIGHT, Weights
from kbvec.model.stages import Model
from kbvec.ui.common import address, registry
from kbvec.vectors.store import Vectors

SYMBOLS = {"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ"}
SWITCHES = ("on", "off", "without")


@dataclass(frozen=True)
class View:
    """Only what the visitor changed is held here; the rest comes from each model's manifest.

    `on` and `off` are relations, and `without` are sources.
    """

    name: str
    changed: dict[str, float]
    on: frozenset[str]
    off: frozenset[str]
    without: frozenset[str]

    @staticmethod
    def from_address(name: str) -> "View":
        weight = address.between(0, LARGEST_WEIGHT)
        given: dict[str, Any] = {key: address.read(key, None, weight) for key in SYMBOLS}
        on, off, without = (
            frozenset(address.read(key, "", str).split(",")) - {""} for key in SWITCHES
        )
        return View(name, {key: v for key, v in given.items() if v is not None}, on, off, without)

    def choices(self) -> dict[str, object]:
        """What to give `address.put` to come back to this view."""
        switched = {key: ",".join(sorted(getattr(self, key))) or None for key in SWITCHES}
        return {"model": self.name} | dict.fromkeys(SYMBOLS) | self.changed | switched

    @cached_property
    def model(self) -> Model:
        return registry.model(self.name)

    @property
    def weights(self) -> Weights:
        return self.model.manifest.weights.changed(**self.changed)

    def compared_names(self) -> list[str]:
        """The models that stand side by side: those the app started with, and the chosen one."""
        return list(dict.fromkeys([*registry.folders(built=False), self.name]))

    def compared(self) -> list[Model]:
        """Those models. One that cannot be read is left out, unless it is the chosen one."""
        models = {self.name: self.model}
        for name in self.compared_names():
            with suppress(KbvecError):
                models[name] = registry.model(name)
        return [models[name] for name in self.compared_names() if name in models]

    def settings(self, model: Model | None = None) -> dict[str, Any]:
        """The arguments of `Model.vectors` that differ from a model's own; the chosen model's."""
        model = model or self.model
        if model.graph is None:
            return {}
        own, knowledge = asdict(model.manifest.weights), model.graph.knowledge
        settings: dict[str, Any] = {key: v for key, v in self.changed.items() if v != own[key]}
        if model.layer3 is None:
            settings.pop("delta", None)
        added = {
            name for name in self.on & set(knowledge.relations) if not RELATIONS[name].negative
        }
        relations = (set(model.manifest.relations) | added) - self.off
        if relations != set(model.manifest.relations):
            settings["relations"] = tuple(sorted(relations))
        if self.without & set(knowledge.sources):
            settings["sources"] = tuple(sorted(set(knowledge.sources) - self.without))
        return settings

    def stages(self, model: Model | None = None) -> dict[str, Vectors]:
        """Every stage of a model, by default the chosen one, at the visitor's settings."""
        model = model or self.model
        settings = self.settings(model)
        return {stage: model.vectors(stage, **settings) for stage in model.stages}

    def links(self, model: Model | None = None) -> dict[str, Any]:
        """The part of `settings` that says which edges count."""
        return {key: v for key, v in self.settings(model).items() if key not in SYMBOLS}
