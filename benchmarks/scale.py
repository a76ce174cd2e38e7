"""Time and peak memory as the corpus grows, and what they imply for the paper's 11 GB.

The corpus is cut or repeated to each size, with words varied so that the vocabulary and the matrix
grow too. Each stage runs in its own process, and finds the earlier stages in the cache.
"""

import json
import tempfile
from pathlib import Path

from benchmarks import harness

PAPER_BYTES = 11e9
STAGES = {
    "Reading": ("glove", "reading"),
    "Counting": ("glove", "counting"),
    "GloVe": ("glove", None),
    "Skip-gram": ("skipgram", None),
}


def main() -> None:
    parser = harness.parser_for(__doc__)
    parser.add_argument("--millions", nargs="+", type=float, default=[6.5, 65, 650])
    parser.add_argument("--dim", type=int, default=32)
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--memory", type=int, default=1024, help="counting's budget, in MiB")
    options = parser.parse_args()
    settings = {"dim": options.dim, "epochs": options.epochs}
    with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
        folder = Path(scratch)
        for method in ("glove", "skipgram"):
            harness.compile_kernels(method, folder)
        print(f"Scale: {settings}, {options.threads} threads, {options.memory} MiB to count in\n")
        harness.print_header("Tokens", "Distinct words", "Vocabulary", "Cells", *STAGES)
        for millions in sorted(options.millions):
            text, _ = harness.write_tokenised(options.corpus, folder, int(millions * 1e6))
            job = {"corpus": [text], "threads": options.threads, "settings": settings}
            job["memory"] = options.memory << 20
            with tempfile.TemporaryDirectory(dir=folder) as cache:
                runs = [
                    harness.run_job(method, Path(cache), stop_after=stop, **job)
                    for method, stop in STAGES.values()
                ]
            # A stage's own time leaves out finding the earlier ones, which hashes the text again.
            facts = [json.loads(run.output) for run in runs]
            seconds = [
                timed[stop or "training"]
                for timed, (_, stop) in zip(facts, STAGES.values(), strict=True)
            ]
            sizes = [f"{facts[1][name]:,}" for name in ("tokens", "types", "words", "cells")]
            costs = zip(seconds, runs, strict=True)
            harness.print_row(
                [*sizes, *(f"{s:.1f} s, {run.megabytes:,.0f} MB" for s, run in costs)]
            )
        factor = PAPER_BYTES / text.stat().st_size
        minutes = [f"{taken * factor / 60:.1f} min" for taken in seconds]
        tokens = f"{facts[0]['tokens'] * factor:,.0f} (11 GB, in proportion to the last row)"
        harness.print_row([tokens, "", "", "", *minutes])


if __name__ == "__main__":
    main()
