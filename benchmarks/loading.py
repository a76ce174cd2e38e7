"""Time loading and saving a file of vectors, side by side with gensim.

`python -m benchmarks.loading [FILE]` takes word2vec text with a header, or else makes random
vectors. Imports are left out of both times, and each time is the best of several runs.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from benchmarks.harness import print_header, print_row
from kbvec.vectors.reading import read_vectors
from kbvec.vectors.store import Vectors


def compare(job: str, ours: Callable[[], object], theirs: Callable[[], object], runs: int) -> None:
    """Print a row of wall-clock seconds and ratios. Runs alternate, to share any other load."""
    seconds = np.empty((runs, 2, 2))
    for run in range(runs):
        for side, work in enumerate((ours, theirs)):
            start = np.array([time.perf_counter(), time.process_time()])
            work()
            seconds[run, side] = (time.perf_counter(), time.process_time()) - start
    kbvec, gensim = seconds.min(axis=0)
    print_row([job, kbvec[0], gensim[0], *(f"{ratio:.1f}×" for ratio in gensim / kbvec)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--words", type=int, default=20_000, help="of the random vectors")
    parser.add_argument("--runs", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        text, binary = options.file or Path(scratch, "in.txt"), Path(scratch, "in.bin")
        if not options.file:
            matrix = np.random.default_rng(0).normal(size=(options.words, 300)).round(5)
            Vectors((f"w{row}" for row in range(options.words)), matrix).save(text)
        vectors = read_vectors(text)
        vectors.save(binary)
        keyed = KeyedVectors.load_word2vec_format(text)
        if keyed.index_to_key != vectors.words or not np.array_equal(keyed.vectors, vectors.matrix):
            raise SystemExit("kbvec and gensim read different vectors.")
        print(f"{len(vectors):,} × {vectors.dim}, {text.stat().st_size / 1e6:.0f} MB of text\n")
        print_header("Job", "kbvec, s", "gensim, s", "Ratio", "Ratio of processor time")
        for form, path in (("text", text), ("binary", binary)):
            theirs = partial(KeyedVectors.load_word2vec_format, path, binary=path == binary)
            compare(f"Load {form}", partial(read_vectors, path), theirs, options.runs)
        out = Path(scratch, "out.txt")
        ours = partial(vectors.save, out, overwrite=True)
        compare("Save text", ours, partial(keyed.save_word2vec_format, str(out)), options.runs)


if __name__ == "__main__":
    main()
