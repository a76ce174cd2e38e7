import numpy as np
import pytest
from scipy import stats

import kbvec
from kbvec import KbvecError, Pair, Pairs, Question, Questions, Vectors
from kbvec.evaluation import statistics
from kbvec.evaluation.outcome import Outcome
from tests import toys


def test_pairs_are_scored_by_spearman_on_the_covered_ones():
    vectors, known = toys.vectors(), toys.pairs()
    outcome = kbvec.judge(vectors, Pairs("p", (*known.items, Pair("t0w0", "unknown", 5))))
    cosines = [vectors.similarity(*pair) for pair in known.tested]
    assert outcome.score == pytest.approx(stats.spearmanr(cosines, known.ratings).statistic)
    assert (outcome.covered, outcome.total) == (160, 161)
    assert outcome.interval[0] < outcome.score < outcome.interval[1]


def test_unknown_keywords_answers_and_ties_are_wrong_but_unknown_distractors_are_passed_over():
    vectors = Vectors(["key", "near", "twin", "far"], [[1, 0], [1, 0.1], [1, 0.1], [0, 1]])
    asked = [
        Question("key", ("far", "near", "unknown"), 1),
        Question("unknown", ("near", "far"), 0),
        Question("key", ("unknown", "far"), 0),
        Question("key", ("near", "twin"), 0),
    ]
    outcome = kbvec.judge(vectors, Questions("q", tuple(asked)))
    assert outcome.correct.tolist() == [True, False, False, False]
    assert (outcome.score, outcome.covered, outcome.total) == (0.25, 2, 4)
    assert kbvec.judge(vectors, Questions("q", tuple(asked), opposites=True)).chosen[0] == 0


def test_nothing_covered_has_no_score():
    table = kbvec.evaluate(toys.vectors(), kbvec.simlex())
    assert table.covered[0] == 0
    assert np.isnan(table.score[0])


def test_intervals_and_tests_agree_with_scipy():
    wilson = stats.binomtest(30, 40).proportion_ci(method="wilson")
    assert statistics.share_interval(0.75, 40) == pytest.approx(tuple(wilson), abs=1e-6)
    assert statistics.mcnemar(12, 3) == pytest.approx(stats.binomtest(3, 15).pvalue)


def test_the_paired_interval_agrees_with_the_bootstrap():
    random = np.random.default_rng(0)
    ratings = random.normal(size=400).round(1)
    first = ratings + random.normal(size=400)
    second = first + 0.7 * random.normal(size=400)
    pairs = Pairs("p", tuple(Pair("a", "b", rating) for rating in ratings))
    mine, theirs = (Outcome(pairs, values, np.ones(400, bool)) for values in (first, second))
    draws = random.integers(400, size=(2000, 400))
    gaps = np.subtract(*(statistics.spearman(v[draws], ratings[draws]) for v in (first, second)))
    difference = mine.minus(theirs)
    expected = np.quantile(gaps, [0.025, 0.975])
    assert [difference.low, difference.high] == pytest.approx(expected, abs=0.006)
    assert difference.p_value < 0.01
    assert mine.minus(mine).p_value == 1


def test_the_grid_holds_the_single_scores(toy):
    grid = kbvec.score_grid(toy.live("layer2"), toys.pairs())
    single = kbvec.judge(toy.vectors("layer2", alpha=2, beta=2, gamma=1), toys.pairs())
    assert grid.loc[2.0, 0.5] == pytest.approx(single.score, abs=1e-4)


def test_tuning_on_noise_reports_less_than_it_fitted(toy):
    gaps = []
    for seed in range(5):
        ratings = np.random.default_rng(seed).random(160)
        items = (p._replace(rating=r) for p, r in zip(toys.pairs().items, ratings, strict=True))
        noise = Pairs("noise", tuple(items))
        tuning = kbvec.tune(toy, noise)
        gaps.append(kbvec.judge(tuning.model.vectors(), noise).score - tuning.table.score[0])
    assert np.mean(gaps) > 0.02


def test_a_score_on_tuned_items_says_so_under_any_name(toy, tmp_path):
    kbvec.tune(toy, toys.pairs()).model.save(tmp_path)
    swapped = tuple(Pair(p.second.upper(), p.first, 1) for p in toys.pairs().items[:7])
    again = Pairs("renamed", (*swapped, Pair("t0w9", "t0w10", 1)))
    assert kbvec.evaluate(kbvec.load(tmp_path).vectors(), again).tuned_on.tolist() == [7]


def test_too_few_items_cannot_be_tuned_on(toy):
    with pytest.raises(KbvecError, match="at least 20"):
        kbvec.tune(toy, Pairs("few", toys.pairs().items[:5]))


def test_simlex_by_part_of_speech():
    firsts = [(len(part.items), part.items[0].first) for part in kbvec.simlex_parts()]
    assert firsts == [(111, "old"), (666, "wife"), (222, "go")]
