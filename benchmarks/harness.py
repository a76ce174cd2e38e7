"""What the training benchmarks share: timed jobs in fresh processes, quality scores and tables.

`python -m benchmarks.harness JOB ARGUMENTS` runs one job. A job's time is its whole process's,
from Python's start to the saved vectors, with an empty corpus cache and compiled kernels.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

MIN_COUNT = 5
ANALOGY_WORDS = 30_000


class Run(NamedTuple):
    """Wall-clock and processor seconds, peak resident megabytes, and what the process printed."""

    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def parser_for(description: str | None) -> argparse.ArgumentParser:
    """The options that every benchmark on a corpus takes."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", nargs="+", type=Path, help="text files, compressed or not")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--scratch", type=Path, help="where to put temporary files")
    return parser


def add_comparison_options(parser: argparse.ArgumentParser, epochs: int) -> None:
    """The options of a benchmark against a peer."""
    parser.add_argument("--epochs", type=int, default=epochs)
    parser.add_argument("--pairs", nargs="*", type=Path, default=[], help="rated pairs to score")
    parser.add_argument("--no-peer", action="store_true", help="time kbvec alone")


def run(command: Sequence[Any], **options: Any) -> Run:
    """Run a program to its end, and stop the benchmark if it fails."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        streams: dict[str, Any] = {"stdout": output, "stderr": errors} | options
        process = subprocess.Popen([str(part) for part in command], **streams)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{command[0]} failed:\n{errors.read()[-2000:]}")
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
        return Run(seconds, usage.ru_utime + usage.ru_stime, megabytes, output.read())


def run_job(name: str, cache: Path, **arguments: Any) -> Run:
    """Run one of `JOBS` in a process of its own, with `cache` as kbvec's cache."""
    command = [sys.executable, "-m", "benchmarks.harness", name, json.dumps(arguments, default=str)]
    return run(command, env=os.environ | {"KBVEC_CACHE": str(cache)})


def run_cold(name: str, folder: Path, **arguments: Any) -> Run:
    """Run one of `JOBS` with an empty cache."""
    with tempfile.TemporaryDirectory(dir=folder) as cache:
        return run_job(name, Path(cache), **arguments)


def compile_kernels(name: str, folder: Path) -> None:
    """Run a tiny job, so that Numba's one compilation on a new machine is not timed."""
    text = folder / "tiny.txt"
    text.write_text("one two three\n" * 9000)
    settings = {"epochs": 1}
    run_cold(name, folder, corpus=[text], threads=1, settings=settings, memory=1 << 16)


def write_tokenised(
    corpus: list[Path], folder: Path, tokens: int | None = None
) -> tuple[Path, int]:
    """The corpus as lines of space-separated tokens, which peers need, and its number of tokens."""
    path = folder / "corpus.txt"
    return path, int(run_cold("tokenise", folder, corpus=corpus, out=path, tokens=tokens).output)


def quality(path: Path, pairs: list[Path]) -> list[str]:
    """The mean Spearman score on `pairs`, and the accuracy on Google's analogies, as cells."""
    import numpy as np

    from kbvec.evaluation.benchmarks.reading import read_pairs
    from kbvec.evaluation.scoring import evaluate
    from kbvec.files.gensim_data import gensim_folder
    from kbvec.vectors.algebra import unit
    from kbvec.vectors.reading import read_vectors

    vectors = read_vectors(path)
    mean = f"{evaluate(vectors, map(read_pairs, pairs))['score'].mean():.3f}" if pairs else "–"
    rows = {word: row for row, word in enumerate(vectors.words[:ANALOGY_WORDS])}
    lines = map(
        str.split,
        Path(gensim_folder() or "", "questions-words.txt").read_text().lower().splitlines(),
    )
    known = np.array([[rows[word] for word in line] for line in lines if set(line) <= rows.keys()])
    if len(known) == 0:
        return [mean, "–"]
    matrix, right = unit(vectors.matrix[:ANALOGY_WORDS]), 0
    for batch in np.array_split(known, len(known) // 1000 + 1):
        scores = (matrix[batch[:, 1]] - matrix[batch[:, 0]] + matrix[batch[:, 2]]) @ matrix.T
        np.put_along_axis(scores, batch[:, :3], -np.inf, axis=1)
        right += np.sum(scores.argmax(axis=1) == batch[:, 3])
    return [mean, f"{right / len(known):.1%}"]


def print_header(*names: str) -> None:
    """Start a Markdown table."""
    print_row(names)
    print_row(["---"] * len(names))


def print_row(cells: Iterable[Any]) -> None:
    """Print one row of a Markdown table, at once."""
    texts = [f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells]
    print(f"| {' | '.join(texts)} |", flush=True)


def _tokenise(corpus: list[str], out: str, tokens: int | None = None) -> None:
    """Write the corpus, cut or repeated to about `tokens` tokens, and print how many there are.

    Each repeat respells another quarter of the rarer words, so that ten times the text has about
    three times the vocabulary, as real text has.
    """
    import numpy as np
    import pyarrow as pa

    from kbvec.corpus import prepare_corpus

    prepared = prepare_corpus(corpus)
    words = prepared.spans.decode(np.arange(1, len(prepared.spans.starts)))
    rare = prepared.select(prepared.vocabulary(1, 2000))[0][1:] < 0
    wanted, written = tokens or prepared.tokens, 0
    with Path(out).open("wb") as file:
        for repeat in range(-(-wanted // prepared.tokens)):
            varied = rare & (np.random.default_rng(repeat).random(len(words)) < 0.25) & (repeat > 0)
            endings = np.where(varied, f"_{repeat} ", " ").tolist()
            spellings = pa.array(["\n", *map(str.__add__, words, endings)])
            for start in range(0, prepared.length, 1 << 16):
                if written < wanted:
                    ids = prepared.read(start, start + (1 << 16))
                    file.write(spellings.take(ids).buffers()[2])
                    written += int(np.count_nonzero(ids))
    print(written)


def _train(
    method: str,
    corpus: list[str],
    threads: int,
    settings: dict[str, Any],
    out: str | None = None,
    stop_after: str | None = None,
    memory: int | None = None,
) -> None:
    """kbvec's whole job, or its first stages. Prints sizes, and each stage's seconds, as JSON."""
    import kbvec.corpus as corpora
    import kbvec.training as training

    facts: dict[str, Any] = {}
    clock = time.perf_counter()

    def reached(stage: str, **sizes: int) -> None:
        nonlocal clock
        facts.update(sizes, **{stage: time.perf_counter() - clock})
        clock += facts[stage]
        if stage in (stop_after, "training"):
            print(json.dumps(facts))
        if stage == stop_after:
            sys.exit()

    prepared = corpora.prepare_corpus(corpus, threads=threads)
    words = prepared.vocabulary(MIN_COUNT)
    reached("reading", tokens=prepared.tokens, types=len(prepared.counts), words=len(words))
    if method == "skipgram":
        skipgram = training.SkipGramSettings(**settings)
        matrix = training.train_skipgram(prepared, words, skipgram, threads=threads).input
    else:
        glove = training.GloveSettings(**settings)
        budget: dict[str, Any] = {"memory": memory} if memory else {}
        counts = corpora.count_cooccurrences(
            prepared, words, window=glove.window, threads=threads, **budget
        )
        reached("counting", cells=counts.cells)
        embedding = training.train_glove(counts, glove, threads=threads)
        matrix = embedding.input + embedding.output
    reached("training")
    if out:
        from kbvec.vectors.store import Vectors

        Vectors(words, matrix).save(out, overwrite=True)


def _gensim(corpus: list[str], threads: int, settings: dict[str, Any], out: str) -> None:
    from gensim.models import Word2Vec

    names = {"dim": "vector_size", "learning_rate": "alpha"}
    options = {names.get(name, name): value for name, value in settings.items()}
    model = Word2Vec(corpus_file=corpus[0], sg=1, min_count=MIN_COUNT, workers=threads, **options)
    model.wv.save_word2vec_format(out, binary=True)


JOBS: dict[str, Any] = {
    "tokenise": _tokenise,
    "skipgram": lambda **arguments: _train("skipgram", **arguments),
    "glove": lambda **arguments: _train("glove", **arguments),
    "gensim": _gensim,
}

if __name__ == "__main__":
    JOBS[sys.argv[1]](**json.loads(sys.argv[2]))
