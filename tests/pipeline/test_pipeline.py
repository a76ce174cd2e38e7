import os

import numpy as np
import pytest

import kbvec
from kbvec import KbvecError, KnowledgeBase, Layer1Settings
from kbvec.pipeline.rebuilding import rebuild
from tests import toys

SMALL = {"dim": 16, "min_count": 1, "threads": 1}
METHODS = {"skipgram": {"sample": 0}, "glove": {}}


def train(method, knowledge, **settings):
    return kbvec.train(toys.sentences(), method, knowledge, **SMALL, **METHODS[method], **settings)


def assert_same_stages(again, model):
    assert again.stages == model.stages
    for stage in model.stages:
        assert np.allclose(again.vectors(stage).matrix, model.vectors(stage).matrix, atol=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_the_layers_teach_what_the_corpus_cannot(method):
    model = train(method, toys.knowledge())
    base, *_, layer2, layer3 = kbvec.evaluate(model, toys.pairs()).score
    assert abs(base) < 0.3
    assert layer2 > 0.4
    assert layer3 > 0.85
    assert np.allclose(model.vectors("layer1").lengths, 1)


@pytest.mark.parametrize("method", METHODS)
def test_one_thread_and_a_seed_reproduce_every_stage(method, tmp_path, monkeypatch):
    first = train(method, toys.knowledge())
    monkeypatch.setenv("KBVEC_CACHE", str(tmp_path))
    assert np.array_equal(train(method, toys.knowledge()).vectors().matrix, first.vectors().matrix)
    assert not np.array_equal(train(method, None, seed=2).base.matrix, first.base.matrix)


def test_the_literal_reading_of_layer_one_is_a_setting():
    literal = Layer1Settings(both_ways=False, by_frequency=True)
    usual, model = (
        train("skipgram", toys.knowledge()),
        train("skipgram", toys.knowledge(), layer1=literal),
    )
    assert np.array_equal(model.base.matrix, usual.base.matrix)
    assert not np.allclose(model.layer1.matrix, usual.layer1.matrix, atol=0.01)
    assert model.manifest.settings["layer1"]["by_frequency"]


def test_joined_phrases_get_their_own_rows():
    knowledge = KnowledgeBase.from_edges(["t0w0 t0w1"], ["t1w0"])
    assert "t0w0_t0w1" in train("glove", knowledge, join_phrases=True).base.words


def test_a_knowledge_base_that_matches_nothing_is_refused(tmp_path):
    with pytest.raises(KbvecError, match="0 of 2 terms"):
        kbvec.enhance(toys.vectors(), KnowledgeBase.from_edges(["x"], ["y"]), out=tmp_path / "m")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("relation", ["antonym", "synonym", "hypernym", "not_is_a", "has_context"])
@pytest.mark.parametrize("tail", ["b", "unseen"])
def test_the_smallest_inputs_work(relation, tail, tmp_path):
    base = kbvec.Vectors(["a", "b", "zero"], [[1, 0.2], [0.1, 1], [0, 0]])
    kbvec.enhance(base, KnowledgeBase.from_edges(["a"], [tail], relation), out=tmp_path / "m")
    assert np.isfinite(kbvec.load(tmp_path / "m").vectors().matrix).all()


def test_a_taken_folder_is_refused_before_the_corpus_is_read(toy, tmp_path):
    toy.save(tmp_path)
    with pytest.raises(KbvecError, match="holds a model"):
        kbvec.train("no-such-file.txt", out=tmp_path)


def test_a_trained_model_is_rebuilt_from_the_cache_or_from_its_own_text(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0}, raising=False)
    layer3 = kbvec.Layer3Settings(margin=-0.1, sweeps=5)
    model = train("skipgram", toys.knowledge(), window=3, seed=7, layer3=layer3)
    assert_same_stages(rebuild(model), model)
    monkeypatch.setenv("KBVEC_CACHE", str(tmp_path))
    with pytest.raises(KbvecError, match="corpus="):
        rebuild(model)
    with pytest.raises(KbvecError, match="not the text"):
        rebuild(model, corpus=toys.sentences(100))
    assert_same_stages(rebuild(model, corpus=toys.sentences()), model)
    assert not np.allclose(rebuild(model, seed=8).base.matrix, model.base.matrix, atol=0.01)
