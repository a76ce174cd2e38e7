import json
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plotly.graph_objects import Figure
from scipy.spatial.distance import pdist

from kbvec import explore
from kbvec.errors import KbvecError
from kbvec.evaluation.benchmarks.items import Pair, Pairs
from kbvec.evaluation.outcome import judge
from kbvec.evaluation.tuning import score_grid
from kbvec.explore import projection
from kbvec.explore.figures import labels
from kbvec.vectors.store import Vectors
from tests.explore.small_models import MARKUP, WORDS, base_model, full_model, random_vectors

MODEL = full_model()
CHOSEN = explore.choose_words(MODEL, ["GLAD", "nowhere"], 30)
AXES = [("glum", "glad"), ("$a$", "<b>x</b>")]


def mapped(projection="tsne", **settings):
    stages = explore.stages(MODEL, **settings)
    return explore.make_map(stages, CHOSEN, projection=projection, axes=AXES)


def test_words_get_their_roles():
    assert len(CHOSEN.words) == 30
    assert CHOSEN.missing == ("nowhere",)
    roles = [CHOSEN.roles[word] for word in ("glad", "merry", "mood", "glum")]
    assert roles == ["keyword", "strong", "common", "antonym"]
    assert explore.choose_words(MODEL, "glad", 99, sources=["ours"]).roles["w0"] == "unrelated"
    assert set(explore.choose_words(base_model(), "glad").roles.values()) == {"keyword", "word"}


def test_a_map_does_not_depend_on_what_was_drawn_before():
    first = mapped(alpha=3).layouts
    projection._descend.cache_clear()
    other = mapped(alpha=0.1, gamma=3).layouts
    assert np.array_equal(mapped(alpha=3).layouts, first)
    assert np.array_equal(other[:2], first[:2])
    assert not np.allclose(other[2], first[2])


@pytest.mark.parametrize("kind", ["tsne", "pca"])
def test_vectors_that_only_turned_do_not_move(kind):
    vectors = random_vectors(0)
    turn = np.linalg.qr(np.random.default_rng(1).normal(size=(12, 12)))[0]
    stages = {"mine": vectors, "turned": Vectors(WORDS, 3 * vectors.matrix @ turn)}
    word_map = explore.make_map(stages, WORDS, projection=kind)
    assert np.allclose(*word_map.layouts, atol=1e-4)
    assert word_map.measures["overlap"]["turned"] == 1


def test_pca_keeps_a_plane_whole_and_the_measures_see_a_shuffle():
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, len(WORDS))
    ring = np.column_stack([np.cos(angles), np.zeros(len(WORDS)), np.sin(angles)])
    stages = {"ring": Vectors(WORDS, ring), "noise": random_vectors(0)}
    word_map = explore.make_map(stages, WORDS, projection="pca")
    assert np.allclose(pdist(word_map.layouts[0]), pdist(ring), atol=1e-5)
    measures = word_map.measures
    assert measures["trustworthiness"]["ring"] == 1 > measures["trustworthiness"]["noise"]
    assert measures["overlap"]["noise"] < 0.4


@pytest.mark.parametrize("matrix", [np.ones((5, 3)), np.array([[1.0], [2], [-1], [-3], [4]])])
def test_equal_points_and_one_dimension_can_be_mapped(matrix):
    word_map = explore.make_map({"flat": Vectors(WORDS[:5], matrix)}, WORDS, projection="pca")
    assert np.isfinite(word_map.layouts).all()


def test_word_pair_axes_run_from_the_first_word_to_the_second():
    x = mapped("axes").coordinates.set_index(["stage", "word"])["x"]
    assert x["layer2", "glad"] == pytest.approx(-x["layer2", "glum"], abs=1e-6)
    assert x["layer2", "glad"] > 0


def test_stages_may_differ_in_words_and_dimensions():
    stages = {"a": random_vectors(0), "b": random_vectors(1, WORDS[:4], dim=3)}
    word_map = explore.make_map(stages, WORDS[:6])
    assert (word_map.words, word_map.missing) == (WORDS[:4], tuple(WORDS[4:6]))
    assert np.isfinite(word_map.layouts).all()
    with pytest.raises(KbvecError, match="there are 3"):
        explore.make_map(stages, WORDS[1:6])


@pytest.mark.parametrize("kind", ["tsne", "pca"])
def test_identical_vectors_still_give_a_figure(kind):
    same = {"a": Vectors(WORDS[:6], np.ones((6, 3)))}
    word_map = explore.make_map(same, WORDS[:6], projection=kind)
    assert np.isfinite(word_map.layouts).all()
    assert explore.map_panels(word_map).data


@given(st.integers(0, 1000), st.integers(5, 80))
def test_labels_never_cover_each_other(seed, count):
    layout = np.random.default_rng(seed).normal(size=(count, 2))
    words = [f"word{i}" for i in range(count)]
    frame = labels.shared_frame(layout[None], 300, 300, 1)
    placed = labels.place_labels(layout, words, frame, 12)
    halves = np.array([[6 * labels._text_width(words[each.point]), 6] for each in placed])
    centres = np.array([each.anchor * frame.scale for each in placed])
    centres += np.array([each.side for each in placed]) * (halves + 12 * labels.GAP)
    touching = (np.abs(centres[:, None] - centres) < halves[:, None] + halves - 1e-6).all(axis=2)
    assert touching.sum() == len(placed) >= 4


@pytest.mark.parametrize("kind", ["tsne", "axes"])
def test_plotly_accepts_the_figures_and_words_stay_text(kind):
    pairs = Pairs("p", tuple(Pair("glad", word, i) for i, word in enumerate(MARKUP)))
    for figure in (
        explore.map_panels(mapped(kind), edges=True),
        explore.map_animation(mapped(kind), edges=True),
        explore.rating_scatter(judge(MODEL.base, pairs)),
    ):
        spec = json.loads(figure.to_json())
        Figure(spec)
        text = json.dumps(spec)
        assert "&lt;b&gt;x&lt;/b&gt;" in text
        assert "<b>x</b>" not in text and "$" not in text


def test_the_svg_has_a_columns_width_and_its_words_as_text():
    svg = explore.to_svg(explore.static_map(mapped("axes"), edges=True, width=3.3))
    root = ElementTree.fromstring(svg)
    assert root.get("width") == "237.6pt"
    assert {"glad", "Layer III", "$a$ → <b>x</b>"} <= set(root.itertext())


def test_the_heat_map_shows_every_score_in_a_notebook():
    pairs = Pairs("p", tuple(Pair("glad", word, i) for i, word in enumerate(WORDS[1:])))
    grid = score_grid(MODEL.vectors("layer2"), pairs)
    figure = explore.static_heat_map(grid, MODEL.manifest.weights)
    written = [text.get_text() for text in figure.axes[0].texts]
    assert written == [f"{score:.3f}" for score in grid.to_numpy().ravel()]
    assert figure._repr_png_().startswith(b"\x89PNG")
