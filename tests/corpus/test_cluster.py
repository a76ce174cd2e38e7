import os
import signal

import numpy as np
import pytest

from kbvec.corpus import count_cooccurrences, prepare_corpus
from kbvec.errors import KbvecError
from kbvec.files.input import compressed

distributed = pytest.importorskip("distributed", reason="needs kbvec[cluster]")


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **options) as running:
        yield running


def count(path, **options):
    corpus = prepare_corpus(path, **options)
    counts = count_cooccurrences(corpus, corpus.vocabulary(2), window=5, memory=200_000, **options)
    cells = np.hstack([counts.shard(number) for number in range(counts.shards)])
    return corpus.words, corpus.read(0, corpus.length), cells


@pytest.mark.parametrize("killed_in", [None, "Reading text", "Counting"])
def test_a_cluster_counts_as_threads_do(cluster, tmp_path, monkeypatch, killed_in):
    monkeypatch.setattr(compressed, "BLOCK_BYTES", 4000)
    lines = np.random.default_rng(0).zipf(1.3, (500, 30)) % 700
    path = tmp_path / "text"
    path.write_text("\n".join(" ".join(f"wé{number}" for number in line) for line in lines))
    monkeypatch.setenv("KBVEC_CACHE", str(tmp_path / "threads"))
    expected = count(path)
    cluster.wait_for_workers(2)
    steps, killed = [], []

    def kill_a_worker(step, done, total):
        steps.append(step)
        if step == killed_in and steps.count(step) == 8:
            workers = cluster.scheduler.workers.values()
            busiest = max(workers, key=lambda worker: worker.nbytes + len(worker.processing))
            killed.append(busiest.pid)
            os.kill(busiest.pid, getattr(signal, "SIGKILL", signal.SIGTERM))

    monkeypatch.setenv("KBVEC_CACHE", str(tmp_path / "cluster"))
    tasks_before = cluster.scheduler.n_tasks
    found = count(path, scheduler=cluster.scheduler_address, progress=kill_a_worker)
    assert all(map(np.array_equal, found, expected))
    assert len(killed) == (killed_in is not None)
    assert cluster.scheduler.n_tasks > tasks_before + 20


def test_a_wrong_address_is_explained():
    with pytest.raises(KbvecError, match="No Dask scheduler"):
        prepare_corpus([["only", "here"]], scheduler="nonsense://127.0.0.1:1")
