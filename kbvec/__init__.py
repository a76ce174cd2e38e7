"""Teach word vectors what a knowledge base knows, and see what changed.

Each name loads its module on first use, so `import kbvec` is instant.
"""

from kbvec.lazy import exports

__version__ = "0.2.0"

_NAMES = {
    "errors": "KbvecError",
    "files.input_file": "InputFile",
    "vectors.store": "Vectors",
    "vectors.reading": "read_vectors",
    "knowledge.base": "KnowledgeBase",
    "knowledge.sources": "load_knowledge",
    "layers.weights": "Weights",
    "layers.one": "Layer1Settings",
    "layers.baselines": "BASELINES counter_fit retrofit",
    "model.stages": "Model",
    "model.storage": "load",
    "pipeline.enhancing": "enhance",
    "pipeline.training": "train",
    "evaluation.items": "Pair Pairs Question Questions",
    "evaluation.reading": "read_pairs read_questions",
    "evaluation.standard": "iq_style iq_style_dev simlex simlex_parts wordsim",
    "evaluation.outcome": "judge",
    "evaluation.scoring": "evaluate",
    "evaluation.comparison": "compare published",
    "evaluation.leakage": "audit",
    "evaluation.reruns": "rerun seed_spread stored_reruns",
    "evaluation.recovery": "recovery",
    "evaluation.expansions": "expansions",
    "evaluation.tuning": "score_grid tune",
    "evaluation.formats": "save_results",
    "explore": "explore",
}
__all__ = sorted(" ".join(_NAMES.values()).split())
__getattr__ = exports(__name__, _NAMES)


def __dir__() -> list[str]:
    return __all__
