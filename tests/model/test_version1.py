"""The folders in `version1/`, and the vectors that they gave, were written by the release 0.1.0."""

import json
from pathlib import Path

import numpy as np
import pytest

import kbvec
from kbvec.pipeline.rebuilding import rebuild
from kbvec.vectors.algebra import dots, unit

VERSION_1 = Path(__file__).with_name("version1")


@pytest.mark.parametrize("name", ["enhanced", "skipgram", "glove-base"])
def test_a_version_1_model_opens_whole_and_saves_again(name, tmp_path):
    expected, first = np.load(VERSION_1 / "vectors.npz"), kbvec.load(VERSION_1 / name)
    record = json.loads((VERSION_1 / name / "manifest.json").read_bytes())
    first.save(tmp_path / name)
    for model in (first, kbvec.load(tmp_path / name)):
        assert set(model.stages) == {key.split()[1] for key in expected if key.split()[0] == name}
        assert list(model.manifest.tuned_on) == record["tuned_on"]
        assert (model.graph and model.graph.knowledge.sources) == record["sources"].get("knowledge")
        for stage in model.stages:
            own, moved = model.vectors(stage), model.vectors(stage, alpha=2, gamma=3, delta=0.5)
            assert own.words == expected[f"{name} {stage} words"].tolist()
            np.testing.assert_allclose(own.matrix, expected[f"{name} {stage} own"], atol=1e-6)
            np.testing.assert_allclose(moved.matrix, expected[f"{name} {stage} moved"], atol=1e-6)


def test_a_version_1_model_gets_a_mapper_like_that_of_a_new_build():
    model = kbvec.load(VERSION_1 / "enhanced")
    mapped = model.transform(model.base.matrix)
    again = rebuild(model).transform(model.base.matrix)
    assert dots(mapped, again).mean() > 0.99 > dots(mapped, unit(model.base.matrix)).mean()
