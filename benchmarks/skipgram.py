"""Time skip-gram, from text to saved vectors, against gensim's corpus_file mode and fastText.

All read the same tokenised file with the same settings, which start from gensim's defaults, and
with the same mean learning rate (see `with_gensims_mean_rate`).
"""

import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from benchmarks import harness
from kbvec.training.settings import SkipGramSettings

BASE: dict[str, Any] = {
    "dim": 100,
    "window": 5,
    "negative": 5,
    "sample": 1e-3,
    "learning_rate": 0.025,
}
CASES: dict[str, dict[str, Any]] = {
    "dim100": {},
    "dim300": {"dim": 300},
    "negative10": {"negative": 10},
    "negative15": {"negative": 15},
    "window2": {"window": 2},
    "window10": {"window": 10},
    "dim157": {"dim": 157},
    "one-thread": {"threads": 1},
    "kbvec-defaults": asdict(SkipGramSettings()),
}


def with_gensims_mean_rate(settings: dict[str, Any], threads: int) -> dict[str, Any]:
    """Settings whose rate, falling to 0, has the mean that gensim's really has.

    In corpus_file mode each thread measures its own words against the whole corpus, so within an
    epoch the rate falls by only 1 / threads of its share. Short runs gain much from the excess.
    """
    excess = (1 - 1 / threads) / settings["epochs"]
    return settings | {"learning_rate": settings["learning_rate"] * (1 + excess)}


def run_fasttext(program: Path, text: Path, threads: int, settings: dict[str, Any]) -> harness.Run:
    """fastText without subwords. It saves `peer.vec` beside `text`."""
    names = {"window": "ws", "negative": "neg", "sample": "t", "learning_rate": "lr"}
    options = {(names | {"epochs": "epoch"}).get(name, name): settings[name] for name in settings}
    options |= {"input": text, "output": text.with_name("peer"), "thread": threads}
    options |= {"minCount": harness.MIN_COUNT, "minn": 0, "maxn": 0, "bucket": 0}
    flags = [part for name, value in options.items() for part in (f"-{name}", value)]
    return harness.run([program, "skipgram", *flags])


def main() -> None:
    parser = harness.parser_for(__doc__)
    harness.add_comparison_options(parser, epochs=5)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--fasttext", type=Path, help="fastText's program, as a second peer")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
        folder = Path(scratch)
        harness.compile_kernels("skipgram", folder)
        text, tokens = harness.write_tokenised(options.corpus, folder)
        print(f"Skip-gram: {tokens:,} tokens, {options.epochs} epochs, {options.threads} threads\n")
        harness.print_header(
            "Case", "Trainer", "Seconds", "CPU seconds", "kbvec is faster by", "Pairs", "Analogies"
        )
        for case in options.cases:
            settings = BASE | CASES[case] | {"epochs": options.epochs}
            threads = settings.pop("threads", options.threads)
            matched = with_gensims_mean_rate(settings, threads)
            trainers = [("skipgram", "kbvec", matched), ("gensim", "gensim", settings)]
            runs = {}
            for job, name, given in trainers[:1] if options.no_peer else trainers:
                out = folder / f"{name}.bin"
                arguments = {"corpus": [text], "threads": threads, "settings": given}
                runs[name] = harness.run_cold(job, folder, out=out, **arguments), out
            if options.fasttext:
                timed = run_fasttext(options.fasttext, text, threads, matched)
                runs["fastText"] = timed, folder / "peer.vec"
            for name, (timed, out) in runs.items():
                ratio = (
                    "" if name == "kbvec" else f"{timed.seconds / runs['kbvec'][0].seconds:.1f}×"
                )
                scores = harness.quality(out, options.pairs)
                harness.print_row([case, name, timed.seconds, timed.cpu_seconds, ratio, *scores])


if __name__ == "__main__":
    main()
