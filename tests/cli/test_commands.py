import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import kbvec
from kbvec.cli import main
from tests import toys


@pytest.fixture
def run(toy, tmp_path, monkeypatch, capsys):
    """Runs a command in a folder of toy files, and gives its output and its messages."""
    monkeypatch.chdir(tmp_path)
    toy.save("model")
    toys.vectors().save("vectors.txt")
    lines = {
        "text.txt": map(" ".join, toys.sentences()),
        "edges.csv": ["head,relation,tail", *map(",".join, toys.edges())],
        "rated.tsv": ("\t".join(map(str, pair)) for pair in toys.pairs().items),
        "quiz.txt": ["T0W0::t0w1,t0w4,t9w9::t0w1", "NOWORD::t0w1,t0w4::t0w1"],
    }
    for name, content in lines.items():
        Path(name).write_text("\n".join(content))

    def run(command, code=0):
        with pytest.raises(SystemExit) as stopped:
            main(command.split())
        printed = capsys.readouterr()
        assert stopped.value.code == code, printed.err
        return printed

    return run


@pytest.mark.parametrize("method", ["skipgram", "glove"])
def test_train_then_evaluate(run, method):
    trained = run(f"train text.txt --method {method} --out new --kb edges.csv --dim 16")
    assert "280 of 280 terms" in trained.err
    rows = json.loads(run("evaluate new --pairs rated.tsv --questions quiz.txt --json").out)
    assert [(row["stage"], row["benchmark"]) for row in rows[-2:]] == [
        ("layer3", "rated"),
        ("layer3", "quiz"),
    ]
    assert (rows[-1]["score"], rows[-1]["covered"], rows[-1]["total"]) == (0.5, 1, 2)


def test_ctrl_c_says_how_to_resume(run, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr("kbvec.pipeline.trainers.train_skipgram", interrupt)
    assert "same command resumes" in run("train text.txt --out new --kb none", code=130).err
    assert not Path("new").exists()


def test_no_knowledge_base_gives_only_the_base(run):
    run("train text.txt --out new --kb none --dim 8 --epochs 1")
    assert kbvec.load("new").stages == ("base",)


@pytest.mark.parametrize("name", ["out.bin", "out.txt"])
def test_export_writes_the_vectors_that_were_scored(run, name):
    keyed_vectors = pytest.importorskip("gensim.models").KeyedVectors
    weights = "--alpha 0.5 --gamma 2 --delta 0.5 --relations synonym"
    run(f"export model --out {name} {weights}")
    keyed = keyed_vectors.load_word2vec_format(name, binary=name.endswith("bin"))
    cosines = [keyed.similarity(*pair) for pair in toys.pairs().tested]
    (row,) = json.loads(
        run(f"evaluate model --stage layer3 --pairs rated.tsv --json {weights}").out
    )
    assert row["score"] == pytest.approx(
        stats.spearmanr(cosines, toys.pairs().ratings)[0], abs=1e-3
    )
    assert "novel_term" in keyed


def test_enhance_then_export_the_same_rows_and_synonyms(run):
    run("enhance vectors.txt --kb edges.csv --out new")
    run("export new --out base.bin --stage base")
    assert np.array_equal(kbvec.read_vectors("base.bin").matrix, toys.vectors().matrix)
    run("export model --out same.txt --same-rows")
    assert kbvec.read_vectors("same.txt").words == toys.WORDS
    run("export new --out synonyms.txt --synonyms")
    assert "t0w0 => t0w0, t0w1, t0w2, t0w3" in Path("synonyms.txt").read_text()


def test_neighbors_marks_added_words(run):
    assert run("neighbors model T0W0 -n 1 --added").out.split() == ["novel_term", "1.000", "added"]
    assert run("neighbors model t0w0").out == run("neighbors model t0w0 --no-added").out
    assert "novel_term" not in run("neighbors model t0w0").out
    assert "related words" in run("neighbors model novel-term").err


def test_neighbors_says_which_spelling_it_took(run):
    assert "neighbours of 't0w0'" in run("neighbors model T0W0").err
    assert not run("neighbors model t0w0").err


def test_a_new_build_is_scored_at_the_weights_given(run):
    rows = json.loads(run("evaluate model --pairs rated.tsv --holdout --delta 0 --json").out)
    scores = {row["stage"]: row["score"] for row in rows if row["benchmark"] == "withheld synonyms"}
    assert scores["layer3"] == scores["layer2"]


def test_evaluate_gives_every_table(run):
    Path("mine.py").write_text("def same(vectors, knowledge):\n    return vectors\n")
    printed = run(
        "evaluate model --pairs rated.tsv --baselines --method mine:same --against vectors.txt "
        "--test layer3 retrofitting --audit --without pairs --seeds 2 --holdout --published "
        "--out all.csv"
    ).out
    for text in ("mine:same", "paired test", "look-up alone", "spread", "SG-KB-II (published)"):
        assert text in printed
        assert text in Path("all.csv").read_text()


def test_tune_saves_only_when_told_and_later_scores_say_so(run):
    assert "cross-validation" in run("tune model --pairs rated.tsv").out
    assert "tuned on" not in run("evaluate model --pairs rated.tsv").out
    run("tune model --pairs rated.tsv --save")
    assert "tuned on 160" in run("evaluate model --pairs rated.tsv").out


def test_fetch_lists_sizes_and_licences(run):
    (line,) = [each for each in run("fetch").out.splitlines() if each.startswith("conceptnet ")]
    assert "498 MB" in line
    assert "CC BY-SA 4.0" in line


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate nowhere", "Cannot find nowhere"),
        ("evaluate vectors.txt --stage layer2", "plain vectors"),
        ("evaluate model --pairs missing.tsv", "missing.tsv"),
        ("evaluate model --test base best", "no row 'best'"),
        ("evaluate model --method nothing:here", "module:function"),
        ("evaluate skipgram --stage layer3", "no stage 'layer3'"),
        ("neighbors model [red]t0w00", "'[red]t0w00' is not in the vocabulary"),
        ("export model --out x.bin --beta 0 --gamma 0", "both be 0"),
        ("export model --out x.bin --relations friend", "no relation 'friend'"),
        ("export model --out vectors.txt", "--overwrite"),
        ("train text.txt --out model", "--overwrite"),
        ("train text.txt --out new --method cbow --kb none", "no method 'cbow'"),
        ("train text.txt --out new --dim 0 --kb none", "dim is 0"),
        ("train text.txt --out new --memory lots --kb none", "--memory"),
        ("train missing.txt --out new --kb none", "missing.txt"),
        ("enhance vectors.txt --out new --kb none", "needs a knowledge base"),
        ("evaluate model --method os:sep", "not a function"),
        ("evaluate model --holdout --relations synonym", "its own relations"),
        ("evaluate model --out text.txt/scores.csv", "not a folder"),
        ("export model --out x.bin --threshold 0.5", "Add --synonyms"),
        ("export model --out x.txt --same-rows --synonyms", "cannot go with"),
        pytest.param(f"export model --out {'x' * 300}.bin", "Cannot write", id="long file"),
        pytest.param(f"enhance vectors.txt --out {'x' * 300}", "Cannot write", id="long folder"),
        ("tune model --pairs rated.tsv --out model", "--overwrite"),
        ("tune skipgram --save", "starter"),
        ("enhance vectors.txt --kb edges.csv --out new --format obo", "no format 'obo'"),
        (
            "enhance vectors.txt --kb edges.csv --out new --encoding other.csv=cp1250",
            "no such file",
        ),
        ("enhance vectors.txt --kb edges.csv --out new --encoding klingon", "no encoding"),
        ("train text.txt --out new --kb none --columns text", "takes no columns"),
        ("fetch everything", "no download"),
    ],
)
def test_a_mistake_is_one_message(run, command, message):
    printed = run(command, code=1)
    assert message in printed.err.splitlines()[-1]
    assert not printed.out
    assert not Path("new").exists()


@pytest.mark.parametrize("command", ["evaluate", "tune", "export", "neighbors"])
def test_help_passes_through_a_windows_pipe(command):
    pipe = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([sys.executable, "-m", "kbvec", command, "--help"], env=pipe)
    assert b"Usage: kbvec" in printed


def test_an_option_that_a_message_names_settles_it(run):
    Path("opposites.csv").write_text("t0w0,t0w4,t0w5\nt1w0,t1w4\n")
    command = "enhance vectors.txt --kb edges.csv --kb opposites.csv --out new"
    option = re.search(r"antonym, give (--columns \S+)\.", run(command, code=1).err)[1]
    printed = run(f"{command} {option}").err
    assert [line.split()[1] for line in printed.splitlines() if line.startswith("Read ")] == [
        "edges.csv",
        "opposites.csv",
        "vectors.txt",
    ]
    knowledge = kbvec.load("new").graph.knowledge
    assert knowledge.filter(knowledge.mask("source", ["opposites"])).relations == {"antonym": 6}


def test_a_bare_option_is_for_the_tables_or_else_for_the_vectors(run):
    Path("mine.txt").write_text("t0w0;t0w1")
    run("enhance vectors.txt --kb mine.txt --columns term,broader --separator ; --out new")
    assert kbvec.load("new").graph.knowledge.relations == {"hypernym": 1}
    np.save("rows.npy", toys.vectors().matrix)
    Path("words.txt").write_text("\n".join(toys.WORDS))
    assert (
        run("neighbors rows.npy t0w0 --words words.txt").out
        == run("neighbors vectors.txt t0w0").out
    )


def test_help_and_import_load_nothing_heavy():
    script = "import sys, kbvec.cli; print({'numpy', 'pandas', 'streamlit'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_every_public_name_exists():
    assert all(getattr(kbvec, name) for name in kbvec.__all__)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate m --pairs rated.csv --out ./rated.csv", "is an input of this command"),
        ("evaluate m --pairs rated.csv --out m/manifest.json", "is part of a model"),
        ("export m --synonyms --out m/manifest.json", "is part of a model"),
        ("export m --synonyms --corpus rated.csv --out rated.csv", "is an input of this command"),
    ],
)
def test_overwriting_spares_inputs_and_models(command, message, toy, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    toy.save("m")
    (tmp_path / "rated.csv").write_text("t0w0,t0w1,9\nt0w0,t1w1,1\n")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    with pytest.raises(SystemExit, match="1"):
        main([*command.split(), "--overwrite"])
    assert message in capsys.readouterr().err
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
