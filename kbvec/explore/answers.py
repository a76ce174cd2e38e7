"""Sort a set of questions by how models and their stages answered them."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from kbvec.evaluation.benchmarks.items import Questions
from kbvec.evaluation.outcome import Outcome
from kbvec.explore.figures.palette import stage_name

Outcomes = Mapping[str, Mapping[str, Outcome]]


def question_groups(outcomes: Outcomes, model: str) -> dict[str, np.ndarray]:
    """Named boolean arrays over the questions, from each model's outcome at each stage.

    Fixed and broken are by `model`'s layers, each against the stage before. Models disagree when
    their last stages do. All wrong is every stage of every model. Unknown words are those that
    `model`'s first stage lacks.
    """
    own = outcomes[model]
    first = next(iter(own.values()))
    assert isinstance(first.benchmark, Questions)
    groups = {"All questions": np.ones(len(first.cosines), bool)}
    for (_, before), (stage, after) in pairwise(own.items()):
        groups[f"Fixed by {stage_name(stage)}"] = after.correct & ~before.correct
        groups[f"Broken by {stage_name(stage)}"] = before.correct & ~after.correct
    final = np.array([list(stages.values())[-1].chosen for stages in outcomes.values()])
    right = [outcome.correct for stages in outcomes.values() for outcome in stages.values()]
    options = [len(question.options) for question in first.benchmark.items]
    groups["Models disagree"] = (final != final[0]).any(axis=0)
    groups["All wrong"] = ~np.any(right, axis=0)
    groups["Unknown words"] = np.isfinite(first.cosines).sum(axis=1) < options
    return groups
