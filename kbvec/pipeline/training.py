"""`train`: from a corpus to a model with all its stages."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from functools import partial
from typing import Any, TypedDict, TypeVar, Unpack

from kbvec.corpus.prepare import Sources, prepare_corpus
from kbvec.corpus.stored import Corpus
from kbvec.errors import KbvecError
from kbvec.files.input.file import PathName
from kbvec.layers.one import Layer1Settings
from kbvec.layers.three.settings import Layer3Settings
from kbvec.layers.weights import Weights
from kbvec.model.manifest import Manifest
from kbvec.model.stages import Model, Names
from kbvec.pipeline.recipe import Knowledge, Recipe, saved
from kbvec.pipeline.trainers import TRAINERS, Resources, TrainerSettings, run_trainer
from kbvec.progress import Progress
from kbvec.vectors.store import Vectors
from kbvec.vectors.vocabulary import Vocabulary

Group = TypeVar("Group")


@dataclass(frozen=True)
class WordChoice:
    """Which words get a vector."""

    min_count: int = 5
    max_words: int | None = None
    words: Sequence[str] | None = None
    join_phrases: bool = False

    def vocabulary(self, corpus: Corpus) -> Vocabulary:
        if self.words is not None:
            return Vocabulary(self.words)
        return Vocabulary(corpus.vocabulary(self.min_count, self.max_words))

    def record(self) -> dict[str, Any]:
        counts = {"min_count": self.min_count, "max_words": self.max_words}
        return (counts if self.words is None else {}) | {"join_phrases": self.join_phrases}


class TrainOptions(TypedDict, total=False):
    """The fields of the trainers' settings, `WordChoice`, `Recipe` and `Resources`."""

    dim: int | None
    window: int | None
    epochs: int | None
    learning_rate: float | None
    negative: int | None
    sample: float | None
    x_max: float | None
    seed: int | None

    min_count: int
    max_words: int | None
    words: Sequence[str] | None
    join_phrases: bool

    relations: Names
    weights: Weights | None
    layer1: Layer1Settings | None
    layer3: Layer3Settings | bool
    language: str

    threads: int | None
    memory: int
    scheduler: str | None
    progress: Progress


def from_fields(group: type[Group], values: Mapping[str, Any]) -> Group:
    """A dataclass from those of `values` that are its fields."""
    names = {each.name for each in fields(group)}  # type: ignore[arg-type]
    return group(**{name: value for name, value in values.items() if name in names})


def train(
    corpus: Sources | Corpus,
    method: str = "skipgram",
    knowledge: Knowledge | None = "wordnet",
    *,
    out: PathName | None = None,
    overwrite: bool = False,
    **options: Unpack[TrainOptions],
) -> Model:
    """Train vectors on text, and add the layers. The same call resumes an interrupted one.

    Args:
        corpus: A `Corpus`, or anything that `prepare_corpus` takes.
        method: "skipgram" or "glove".
        knowledge: One source or several, as `load_knowledge` takes them. None gives `base` alone.
        out: A folder to save the model in. It is checked before the work starts.
        overwrite: Whether to replace what is there.
        options: The fields of `SkipGramSettings` or `GloveSettings`, and these.
            `min_count` and `max_words`, or else a list of `words`, choose the vocabulary.
            `join_phrases` makes one token of each multi-word term of the knowledge base.
            `relations`, `weights`, `layer1`, `layer3`, `language`, `threads` and `progress` are as
            for `enhance`, and `memory` and `scheduler` as for `count_cooccurrences`.

    >>> text = [["cats", "chase", "mice"], ["felines", "chase", "rodents"]] * 50
    >>> own = kbvec.KnowledgeBase.from_edges(["cats"], ["felines"])
    >>> kbvec.train(text, "glove", own, dim=8).vectors("layer2").matrix.shape
    (5, 8)
    """
    if method not in TRAINERS:
        raise KbvecError(f"There is no method {method!r}. Choose {' or '.join(TRAINERS)}.")
    given = {name: value for name, value in options.items() if value is not None}
    groups = (TRAINERS[method], WordChoice, Recipe, Resources)
    names = [each.name for group in groups for each in fields(group)]
    if unknown := given.keys() - names:
        raise KbvecError(f"{method} has no setting {min(unknown)!r}. It has {', '.join(names)}.")
    trainer, choice = from_fields(TRAINERS[method], given), from_fields(WordChoice, given)
    recipe, resources = from_fields(Recipe, given), from_fields(Resources, given)
    if choice.join_phrases and knowledge is None:
        raise KbvecError("Joining phrases needs a knowledge base to take the phrases from.")
    build = partial(train_by_recipe, corpus, knowledge, trainer, choice, recipe, resources)
    return saved(build, out, overwrite, resources.progress)


def train_by_recipe(
    text: Sources | Corpus,
    sources: Knowledge | None,
    trainer: TrainerSettings,
    choice: WordChoice,
    recipe: Recipe,
    resources: Resources,
) -> Model:
    knowledge = None if sources is None else recipe.load(sources, resources.progress)
    if isinstance(text, Corpus):
        corpus = text
    else:
        phrases = knowledge.phrases if knowledge and choice.join_phrases else []
        corpus = prepare_corpus(
            text, phrases=phrases, scheduler=resources.scheduler, **resources.local
        )
    corpus.check_lines()
    vocabulary = choice.vocabulary(corpus)
    graph = None if knowledge is None else recipe.match(knowledge, vocabulary)

    trainer = trainer.settled(corpus.tokens)
    trained = run_trainer(corpus, vocabulary.words, trainer, resources)
    manifest = _manifest(corpus, trainer, choice)
    base = Vectors(vocabulary, trained.base, name=manifest.method)
    model = recipe.recorded_in(Model(manifest.method, manifest, base))
    if graph is None:
        return model
    layer1 = trained.layer1(graph.related(recipe.relations_of(graph.knowledge)), recipe.layer1)
    return recipe.add_layers(model, graph, layer1, **resources.local)


def _manifest(corpus: Corpus, trainer: TrainerSettings, choice: WordChoice) -> Manifest:
    method = next(name for name, kind in TRAINERS.items() if isinstance(trainer, kind))
    settings = {"base": asdict(trainer) | choice.record()}
    sources = {"corpus": corpus.sources, "tokens": int(corpus.tokens), "corpus_key": corpus.key}
    return Manifest(method, trainer.seed, settings, sources)
