import itertools
import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import kbvec
from kbvec import KbvecError
from kbvec.files.locations import DATA, cache_folder
from kbvec.model import folder as folders
from kbvec.model.storage import STARTERS, write_model
from tests import toys


@pytest.fixture
def saved(toy, tmp_path):
    toy.save(tmp_path / "model")
    return tmp_path / "model"


def listing(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_model_comes_back_whole(toy, saved):
    loaded = kbvec.load(saved)
    assert loaded.stages == toy.stages
    assert loaded.manifest.weights == toy.manifest.weights
    assert loaded.origin("novel term") == "related words"
    for stage in toy.stages:
        assert loaded.vectors(stage).words == toy.vectors(stage).words
        assert np.array_equal(loaded.vectors(stage).matrix, toy.vectors(stage).matrix)
    assert {path.suffix for path in saved.iterdir()} == {".json", ".npy", ".parquet"}


def test_the_starters_format_changes_vectors_little(toy, tmp_path):
    write_model(toy, tmp_path, starter=True)
    assert np.abs(kbvec.load(tmp_path).vectors().matrix - toy.vectors().matrix).max() < 0.02


def test_a_model_is_replaced_only_when_told_and_other_files_stay(toy, saved):
    with pytest.raises(KbvecError, match="overwrite=True"):
        toy.save(saved)
    mine = ["notes.txt", "vectors-202401151230.npy", ".notes.partial", ".kbvec-notes"]
    for name in mine:
        (saved / name).write_text("mine")
    replace(toy, layer1=None, layer3=None).save(saved, overwrite=True)
    assert kbvec.load(saved).stages == ("base",)
    assert all((saved / name).read_text() == "mine" for name in mine)
    assert not list(saved.glob("layer1*"))


@pytest.mark.parametrize("name", ["thesis.tex", "manifest.json", "vectors-202401151230.npy"])
def test_a_folder_of_other_files_is_never_written(toy, tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(KbvecError, match="other files"):
        toy.save(tmp_path, overwrite=True)
    assert listing(tmp_path) == {name: b"{}"}


def test_two_runs_cannot_write_one_folder(toy, tmp_path):
    with folders.claim(tmp_path / "m", overwrite=False), pytest.raises(KbvecError, match="Another"):
        toy.save(tmp_path / "m", overwrite=True)
    assert not (tmp_path / "m").exists()


def test_a_full_disk_leaves_the_earlier_model(toy, saved, monkeypatch):
    before = listing(saved)

    def full(stream, arr, allow_pickle):
        stream.write(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np, "save", full)
    other = replace(toy, base=kbvec.Vectors([w.upper() for w in toy.base], toy.base.matrix))
    with pytest.raises(KbvecError, match="No space left"):
        other.save(saved, overwrite=True)
    assert listing(saved) == before


def test_a_kill_mid_write_leaves_the_earlier_model(toy, saved):
    script = """
import os, signal, sys, numpy, kbvec
from dataclasses import replace
model = kbvec.load(sys.argv[1])
numpy.save = lambda *a, **k: os.kill(os.getpid(), signal.SIGKILL)
other = kbvec.Vectors([word.upper() for word in model.base], model.base.matrix)
replace(model, base=other).save(sys.argv[1], overwrite=True)
"""
    before = listing(saved)
    assert subprocess.run([sys.executable, "-c", script, saved]).returncode == -signal.SIGKILL
    assert listing(saved) == before


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: next(folder.glob("base-*")).unlink(), "is missing"),
        (lambda folder: next(folder.glob("correction-*")).write_bytes(b"x"), "checksum"),
        (lambda folder: (folder / "manifest.json").write_text('{"form'), "damaged"),
        (lambda folder: (folder / "manifest.json").write_text("[]"), "damaged"),
        (lambda folder: (folder / "manifest.json").unlink(), "has no manifest"),
        (lambda folder: edit_manifest(folder, weights={"omega": 1}), "damaged"),
        (lambda folder: edit_manifest(folder, format_version=99), "newer kbvec"),
    ],
)
def test_a_damaged_or_newer_model_gets_a_clear_error(saved, damage, message):
    damage(saved)
    with pytest.raises(KbvecError, match=message):
        kbvec.load(saved)


@pytest.mark.parametrize("name", STARTERS)
def test_each_starter_stage_improves_on_the_one_before(name):
    table = kbvec.evaluate(kbvec.load(name), kbvec.simlex())
    assert (np.diff(table.score) > 0.005).all()
    assert (table.covered >= 0.99 * table.total).all()
    assert not table.tuned_on.any()


def test_the_data_keeps_to_its_budget():
    sizes = [path.stat().st_size for path in DATA.rglob("*") if path.is_file()]
    assert sum(sizes) < 90e6
    assert max(sizes) < 25e6


def test_best_marks_where_its_added_words_came_from():
    words = ["pulchritudinous", "gambolled", "gambols", "very large", "dog"]
    origins = ["related words", "its lemma", "its lemma", "its words", None]
    assert list(map(kbvec.load("best").origin, words)) == origins


KILL_AT_RENAME = """
import os, signal, sys, kbvec
from dataclasses import replace
model, countdown = kbvec.load(sys.argv[1]), [int(sys.argv[3])]
def counted(move):
    def moved(*paths):
        countdown[0] -= 1
        if countdown[0] < 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return move(*paths)
    return moved
os.rename, os.replace = counted(os.rename), counted(os.replace)
other = kbvec.Vectors([word.upper() for word in model.base], 2 * model.base.matrix)
replace(model, base=other, layer1=None, layer3=None).save(sys.argv[2], overwrite=True)
"""


@pytest.mark.parametrize("target", ["model", "new"])
def test_a_kill_at_any_step_leaves_a_whole_model_or_none(toy, saved, target):
    folder, before = saved.with_name(target), listing(saved)
    for step in itertools.count(1):
        ended = subprocess.run([sys.executable, "-c", KILL_AT_RENAME, saved, folder, str(step)])
        if ended.returncode == 0:
            break
        assert ended.returncode == -signal.SIGKILL and list(saved.parent.iterdir()) == [saved]
        assert kbvec.load(saved).base.words in (toy.base.words, [w.upper() for w in toy.base])
        toy.save(saved, overwrite=True)
        assert listing(saved) == before
    assert step > 3 and kbvec.load(folder).base.words[0] == "T0W0"
    assert not list((cache_folder() / "drafts").iterdir())


def test_files_in_use_are_neither_replaced_nor_forgotten_as_on_windows(toy, saved, monkeypatch):
    mapped = set(saved.glob("*.npy"))

    def guarded(call):
        def refuse_mapped(*paths, **options):
            if Path(paths[-1]) in mapped:
                raise PermissionError(13, "The file is being used by another process")
            return call(*paths, **options)

        return refuse_mapped

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", guarded(os.replace))
        patch.setattr(os, "unlink", guarded(os.unlink))
        kbvec.tune(kbvec.load(saved), toys.pairs()).model.save(saved, overwrite=True)
    assert kbvec.load(saved).manifest.tuned_on and len(list(saved.glob("tuned_items*"))) == 2
    kbvec.load(saved).save(saved, overwrite=True)
    assert len(list(saved.glob("tuned_items*"))) == 1 and not list(saved.glob(".*"))


def test_a_private_model_stays_private(toy, saved):
    for path in saved.iterdir():
        path.chmod(0o600)
    kbvec.tune(toy, toys.pairs()).model.save(saved, overwrite=True)
    assert {path.stat().st_mode & 0o777 for path in saved.iterdir()} == {0o600}
