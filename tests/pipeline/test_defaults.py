"""Training under default settings: small texts, texts without context, and a damaged cache."""

import numpy as np
import pytest

import kbvec
from kbvec.knowledge.wordnet import wordnet
from kbvec.training import SkipGramSettings
from kbvec.vectors.algebra import unit
from tests import toys


@pytest.mark.parametrize("characters", [50_000, 500_000])
def test_a_small_text_gives_vectors_that_differ(tmp_path, characters):
    text = "\n".join(wordnet().senses["definition"].unique().to_pylist()[::5])
    (tmp_path / "text.txt").write_text(text[:characters], encoding="utf-8")
    model = kbvec.train(tmp_path / "text.txt", knowledge=None)
    rows = unit(model.base.matrix)
    assert np.median(rows @ rows.T) < 0.4
    assert model.manifest.settings["base"]["epochs"] > 30


def test_a_large_text_keeps_five_passes_and_a_stated_number_holds():
    assert SkipGramSettings().epochs_for(8_000_000) == 5
    assert SkipGramSettings(epochs=2).epochs_for(100) == 2


@pytest.mark.parametrize("method", ["skipgram", "glove"])
def test_one_word_a_line_is_refused(tmp_path, method):
    words = [word for sentence in toys.sentences(300) for word in [*sentence, "U.S.", ".", ""]]
    (tmp_path / "text.txt").write_text("\n".join(words))
    with pytest.raises(kbvec.KbvecError, match="stand alone on their line"):
        kbvec.train(tmp_path / "text.txt", method, None)


DAMAGE = {
    "zeros": lambda old: old[: len(old) // 4] + bytes(len(old) - len(old) // 4),
    "ones": lambda old: b"\x7f" * len(old),
    "cut": lambda old: old[: len(old) // 2],
}


@pytest.mark.parametrize("method", ["skipgram", "glove"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_made_again(tmp_path, monkeypatch, method, damage):
    monkeypatch.setenv("KBVEC_CACHE", str(tmp_path / "cache"))
    (tmp_path / "text.txt").write_text("\n".join(map(" ".join, toys.sentences(500))))

    def trained():
        return kbvec.train(tmp_path / "text.txt", method, None, dim=8, epochs=2, threads=1)

    expected = trained().base.matrix
    files = [path for path in tmp_path.glob("cache/**/*") if path.is_file() and path.stat().st_size]
    assert len(files) > 5
    for path in files:
        for checkpoint in set(tmp_path.glob("cache/checkpoints/*")) - {path}:
            checkpoint.unlink()
        path.write_bytes(DAMAGE[damage](path.read_bytes()))
        assert np.array_equal(trained().base.matrix, expected), path
