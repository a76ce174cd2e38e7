"""Join multi-word terms into single tokens, working on the ids of a tokenised corpus."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kbvec.corpus.lexicon import Lexicon, Spans
from kbvec.corpus.stored import Corpus, save_words
from kbvec.parallel.intrinsics import kernel
from kbvec.progress import Progress

CHUNK_TOKENS = 1 << 22


def write_joined(
    folder: Path, corpus: Corpus, phrases: Sequence[Sequence[str]], progress: Progress
) -> None:
    """Store `corpus` with `phrases` joined by "_": leftmost first, then longest, within a line."""
    lexicon = Lexicon(len(corpus.spans.starts))
    lexicon.number(corpus.spans)
    trie = _build_trie(lexicon, phrases)
    longest = max(map(len, phrases))
    counts = np.zeros(lexicon.size, np.int64)
    done = 0
    with (folder / "ids.int32").open("wb") as file:
        while done < corpus.length:
            ids = corpus.read(done, done + CHUNK_TOKENS + longest)
            used, kept = _join(ids, min(CHUNK_TOKENS, len(ids)), *trie, counts)
            file.write(ids[:kept].data)
            done += used
            progress("Joining phrases", done, corpus.length)
    save_words(folder, lexicon.spans, counts)


def _build_trie(lexicon: Lexicon, phrases: Sequence[Sequence[str]]) -> tuple[np.ndarray, ...]:
    """A trie whose first nodes are the word ids themselves.

    The edges of node `n` are `firsts[n]:firsts[n + 1]`, sorted by their word in `labels`, and
    lead to `children`. `joined` is the id of the phrase that ends at a node, or 0.
    """
    words = iter(lexicon.number(Spans.of(word for parts in phrases for word in parts)).tolist())
    phrase_ids = lexicon.number(Spans.of("_".join(parts) for parts in phrases))
    edges: dict[tuple[int, int], int] = {}
    leaves = []
    for parts in phrases:
        node = next(words)
        for _ in parts[1:]:
            node = edges.setdefault((node, next(words)), lexicon.size + len(edges))
        leaves.append(node)
    joined = np.zeros(lexicon.size + len(edges), np.int32)
    joined[leaves] = phrase_ids
    parents, labels, children = np.array(sorted((*edge, to) for edge, to in edges.items())).T.copy()
    return np.searchsorted(parents, np.arange(len(joined) + 1)), labels, children, joined


@kernel
def _join(
    ids: np.ndarray,
    stop: int,
    firsts: np.ndarray,
    labels: np.ndarray,
    children: np.ndarray,
    joined: np.ndarray,
    counts: np.ndarray,
) -> tuple[int, int]:
    """Join, in place, the phrases that start before `stop`. Returns the ids used and written."""
    used = kept = 0
    while used < stop:
        token, end = ids[used], used + 1
        node = np.int64(token)
        for ahead in range(used + 1, len(ids)):
            first, last = firsts[node], firsts[node + 1]
            edge = first + np.searchsorted(labels[first:last], ids[ahead])
            if edge == last or labels[edge] != ids[ahead]:
                break
            node = children[edge]
            if joined[node]:
                token, end = joined[node], ahead + 1
        ids[kept] = token
        counts[token] += 1
        used, kept = end, kept + 1
    return used, kept
