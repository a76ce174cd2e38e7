import logging
from dataclasses import fields, replace

import numpy as np
import pytest

import kbvec
from kbvec import KbvecError, KnowledgeBase, Layer3Settings, Vectors
from kbvec.layers.three.settings import REVISION
from kbvec.pipeline.rebuilding import rebuild
from kbvec.vectors.algebra import dots, unit
from tests import toys

# Layer III's cosines of t0w0 with t0w1, t0w4, t0w5, t0w8 and novel_term, by its revision.
COSINES = {2: [0.821, -0.389, 0.756, 0.669, 1]}


def test_a_change_to_what_the_same_settings_give_raises_the_revision(toy):
    others = ["t0w1", "t0w4", "t0w5", "t0w8", "novel_term"]
    cosines = [toy.vectors().similarity("t0w0", other) for other in others]
    assert cosines == pytest.approx(COSINES[REVISION], abs=0.003)


def test_settings_are_saved_and_used_again_whatever_the_defaults(toy, tmp_path):
    settings = Layer3Settings({"hypernym": 2}, repulsion=0)
    kbvec.enhance(toys.vectors(), toys.knowledge(), layer3=settings, out=tmp_path, threads=1)
    model = kbvec.load(tmp_path)
    recorded = model.manifest.settings["layer3"]
    assert recorded.keys() == {"revision", *(each.name for each in fields(settings))}
    usual = toy.vectors()
    for vectors in (model.vectors(), rebuild(model).vectors()):
        assert vectors.similarity("t0w0", "t0w4") > 0 > usual.similarity("t0w0", "t0w4")
        assert vectors.similarity("t0w6", "t0w5") > usual.similarity("t0w6", "t0w5")


def test_building_again_says_when_layer_three_has_changed_since(toy, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("kbvec"), "propagate", True)
    older = replace(toy.manifest, settings=toy.manifest.settings | {"layer3": {}})
    rebuild(replace(toy, manifest=older))
    assert "a new build will differ" in caplog.text


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"margin": 2}, "margin is 2. Give a number from -1 to 1"),
        ({"sweeps": 2.5}, "sweeps is 2.5. Give a whole number"),
        ({"noise": float("nan")}, "noise is nan"),
        ({"relation_weights": {"synonim": 1}}, "relation_weights has 'synonim'"),
    ],
)
def test_senseless_settings_are_refused(given, message):
    with pytest.raises(KbvecError, match=message):
        Layer3Settings(**given)


def test_a_new_vector_lands_by_the_word_that_it_resembles_also_after_saving(toy, tmp_path):
    noise = np.random.default_rng(1).normal(scale=0.1, size=toy.base.matrix.shape)
    mapped, layer3 = toy.transform(toy.base.matrix + noise), unit(toy.vectors().matrix[:480])
    unlinked = np.arange(480) % toys.SIZE > 6
    assert (mapped @ layer3.T).argmax(axis=1)[unlinked].tolist() == np.flatnonzero(
        unlinked
    ).tolist()
    assert dots(mapped, layer3)[unlinked].mean() > 0.95
    toy.save(tmp_path)
    assert np.array_equal(kbvec.load(tmp_path).transform(toy.base.matrix + noise), mapped)
    assert np.allclose(toy.transform(toy.base.matrix[0] + noise[0]), mapped[0], atol=1e-6)


def test_the_mapper_teaches_new_vectors_what_linked_words_showed():
    """Antonyms differ only in a faint direction, which the mapper learns to enlarge."""
    random = np.random.default_rng(0)
    topics = np.repeat(random.normal(size=(3000, 12)), 2, axis=0)
    matrix = np.column_stack([topics, np.tile([0.5, -0.5], 3000)])
    words = [f"w{row}" for row in range(5800)]
    knowledge = KnowledgeBase.from_edges(words[::2], words[1::2], "antonym")
    settings = Layer3Settings(trusted_words=1000, noise=0.1)
    model = kbvec.enhance(Vectors(words, matrix[:5800]), knowledge, layer3=settings)
    before, after = unit(matrix[5800:]), model.transform(matrix[5800:])
    assert dots(before[::2], before[1::2]).mean() > 0.9
    assert dots(after[::2], after[1::2]).mean() < 0.3


@pytest.mark.parametrize(
    ("matrix", "message"),
    [([[1, 2]], "24 dimensions"), ("word", "rows of numbers"), ([np.nan] * 24, "NaN")],
)
def test_rows_from_elsewhere_are_refused(toy, matrix, message):
    with pytest.raises(KbvecError, match=message):
        toy.transform(matrix)
