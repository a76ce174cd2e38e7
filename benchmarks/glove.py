"""Time GloVe's counting and its whole job, from text to saved vectors, against Stanford's C.

Both read the same tokenised file with the same settings and memory. "Counting" runs from the text
to the counts on disk: Stanford's vocab_count and cooccur, and a kbvec process that stops there.
"""

import tempfile
from pathlib import Path
from typing import Any

from benchmarks import harness

GIGABYTES = 4


def run_stanford(
    programs: Path, text: Path, threads: int, settings: dict[str, Any]
) -> tuple[float, float]:
    """Seconds to count, and for the whole job, which saves `peer.txt` beside `text`."""

    def step(program: str, source: str, result: str, **options: Any) -> float:
        flags = [
            part
            for name, value in options.items()
            for part in (f"-{name.replace('_', '-')}", value)
        ]
        with text.with_name(source).open("rb") as stdin, text.with_name(result).open("wb") as out:
            command = [programs.resolve() / program, *flags]
            return harness.run(command, stdin=stdin, stdout=out, cwd=text.parent).seconds

    known = {"vocab_file": "vocabulary"}
    counting = step("vocab_count", text.name, "vocabulary", min_count=harness.MIN_COUNT)
    counting += step(
        "cooccur", text.name, "counts", window_size=settings["window"], memory=GIGABYTES, **known
    )
    shuffling = step("shuffle", "counts", "shuffled", memory=GIGABYTES, seed=1)
    fit = {"vector_size": settings["dim"], "iter": settings["epochs"], "x_max": settings["x_max"]}
    files = {"input_file": "shuffled", "save_file": "peer", **known}
    training = step("glove", "shuffled", "log", threads=threads, seed=1, **fit, **files)
    return counting, counting + shuffling + training


def main() -> None:
    parser = harness.parser_for(__doc__)
    harness.add_comparison_options(parser, epochs=15)
    parser.add_argument("--stanford", type=Path, help="the folder of Stanford's four programs")
    parser.add_argument("--dims", nargs="+", type=int, default=[100, 300])
    parser.add_argument("--window", type=int, default=15)
    options = parser.parse_args()
    if not (options.stanford or options.no_peer):
        parser.error("give --stanford FOLDER, or --no-peer")
    with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
        folder = Path(scratch)
        harness.compile_kernels("glove", folder)
        text, tokens = harness.write_tokenised(options.corpus, folder)
        print(
            f"GloVe: {tokens:,} tokens, window {options.window}, {options.epochs} passes, ", end=""
        )
        print(f"{options.threads} threads\n")
        harness.print_header(
            "Dimensions", "Trainer", "Counting, s", "Whole job, s", "Pairs", "Analogies"
        )
        for dim in options.dims:
            settings = {"dim": dim, "window": options.window, "epochs": options.epochs, "x_max": 10}
            job = {"corpus": [text], "threads": options.threads, "settings": settings}
            job["memory"], out = GIGABYTES << 30, folder / "kbvec.txt"
            counting = harness.run_cold("glove", folder, stop_after="counting", **job)
            whole = harness.run_cold("glove", folder, out=out, **job)
            ours = counting.seconds, whole.seconds
            harness.print_row([dim, "kbvec", *ours, *harness.quality(out, options.pairs)])
            if options.no_peer:
                continue
            theirs = run_stanford(options.stanford, text, options.threads, settings)
            scores = harness.quality(folder / "peer.txt", options.pairs)
            harness.print_row([dim, "Stanford", *theirs, *scores])
            ratios = [f"{slow / fast:.1f}×" for slow, fast in zip(theirs, ours, strict=True)]
            harness.print_row([dim, "kbvec is faster by", *ratios, "", ""])


if __name__ == "__main__":
    main()
