"""Where kbvec finds what it ships, and where it keeps what it can make again."""

import os
from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).resolve().parents[1]

# A wheel carries app.py, pages/, .streamlit/ and data/ in kbvec/bundled; a clone, at its top.
IS_CLONE = not (_PACKAGE / "bundled").is_dir()
ROOT = _PACKAGE.parent if IS_CLONE else _PACKAGE / "bundled"
DATA = ROOT / "data"


def cache_folder() -> Path:
    """The home of downloads, tokenised corpora and checkpoints: `$KBVEC_CACHE`, if that is set."""
    return Path(os.environ.get("KBVEC_CACHE") or user_cache_path("kbvec"))
