from . import explore
from .corpus.cooccurrences import count_cooccurrences
from .corpus.prepare import prepare_corpus
from .errors import KbvecError
from .evaluation.audits.leakage import audit
from .evaluation.audits.recovery import recovery
from .evaluation.audits.reruns import rerun, seed_spread, stored_reruns
from .evaluation.benchmarks.items import Pair, Pairs, Question, Questions
from .evaluation.benchmarks.reading import read_pairs, read_questions
from .evaluation.benchmarks.standard import iq_style, iq_style_dev, simlex, simlex_parts, wordsim
from .evaluation.comparison import compare, published
from .evaluation.outcome import judge
from .evaluation.scoring import evaluate
from .evaluation.tuning import score_grid, tune
from .export.results import save_results
from .export.synonyms import expansions
from .files.input.file import InputFile
from .knowledge.base import KnowledgeBase
from .knowledge.graph import Graph
from .knowledge.sources import load_knowledge
from .languages import Language
from .layers.baselines import BASELINES, counter_fit, retrofit
from .layers.one import Layer1Settings
from .layers.three.settings import Layer3Settings
from .layers.weights import Weights
from .model.opening import load
from .model.stages import Model
from .pipeline.enhancing import enhance
from .pipeline.training import train
from .training.glove import train_glove
from .training.settings import GloveSettings, SkipGramSettings
from .training.skipgram import train_skipgram
from .vectors.reading import read_vectors
from .vectors.store import Vectors

__all__ = [
    "BASELINES",
    "GloveSettings",
    "Graph",
    "InputFile",
    "KbvecError",
    "KnowledgeBase",
    "Language",
    "Layer1Settings",
    "Layer3Settings",
    "Model",
    "Pair",
    "Pairs",
    "Question",
    "Questions",
    "SkipGramSettings",
    "Vectors",
    "Weights",
    "audit",
    "compare",
    "count_cooccurrences",
    "counter_fit",
    "enhance",
    "evaluate",
    "expansions",
    "explore",
    "iq_style",
    "iq_style_dev",
    "judge",
    "load",
    "load_knowledge",
    "prepare_corpus",
    "published",
    "read_pairs",
    "read_questions",
    "read_vectors",
    "recovery",
    "rerun",
    "retrofit",
    "save_results",
    "score_grid",
    "seed_spread",
    "simlex",
    "simlex_parts",
    "stored_reruns",
    "train",
    "train_glove",
    "train_skipgram",
    "tune",
    "wordsim",
]

__version__: str
