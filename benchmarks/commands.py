"""Every command and library entry point, on a small and a large input, each in a new process.

python -m benchmarks.commands --vectors SMALL LARGE --text SMALL LARGE
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import print_header, print_row, run

# In the order that they need each other. A line that starts with "kbvec " is a command.
JOBS = [
    "kbvec --help",
    "import kbvec",
    "kbvec fetch",
    "kbvec train {text} --out trained --kb none",
    "kbvec train {text} --out trained-wordnet --method glove",
    "kbvec.read_vectors({vectors!r})",
    "kbvec enhance {vectors} --out model",
    "kbvec.load('model')",
    "kbvec evaluate model",
    "kbvec evaluate model --audit --baselines",
    "kbvec neighbors model king",
    "kbvec tune model",
    "kbvec export model --out vectors.bin",
    "kbvec export model --out vectors.txt",
]


def measure(job: str, folder: Path, vectors: Path, text: Path) -> str:
    names = {"vectors": str(vectors.resolve()), "text": str(text.resolve())}
    if job.startswith("kbvec "):
        arguments = ["-m", *(word.format(**names) for word in job.split())]
    else:
        arguments = ["-c", "import kbvec; " + job.format(**names)]
    cache = os.environ | {"KBVEC_CACHE": str(folder / "cache")}
    result = run([sys.executable, *arguments], cwd=folder, env=cache)
    return f"{result.seconds:.2f} s, {result.megabytes:,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vectors", nargs=2, type=Path, required=True)
    parser.add_argument("--text", nargs=2, type=Path, required=True)
    arguments = parser.parse_args()
    print_header("Job", "Small", "Large")
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        cases = list(zip(map(Path, (small, large)), arguments.vectors, arguments.text, strict=True))
        for job in JOBS:
            shown = job.replace("!r", "").format(vectors="VECTORS", text="TEXT")
            print_row([f"`{shown}`", *(measure(job, *case) for case in cases)])


if __name__ == "__main__":
    main()
