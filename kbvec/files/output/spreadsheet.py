"""CSV that a spreadsheet opens without running a word as a formula."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# Where the list separator is a semicolon or a tab, a cell also starts after each of those.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[-=+@＝＋－＠])")


def to_csv(frame: "pd.DataFrame") -> str:
    """The frame as CSV, with an apostrophe before text such as `=cmd` or `-ism`.

    Numbers stay as they are. The index is written if it has a name or holds text.
    """
    labelled = any(frame.index.names) or frame.index.dtype.kind not in "iu"
    safe = frame.reset_index() if labelled and len(frame) else frame.copy()
    for position, dtype in enumerate(safe.dtypes):
        if dtype.kind not in "biufmM":
            safe.isetitem(position, safe.iloc[:, position].astype(object).map(_as_text))
    return safe.rename(columns=_as_text).to_csv(index=False, lineterminator="\r\n")


def _as_text(value: object) -> object:
    return _FORMULA_START.sub("'", value) if isinstance(value, str) else value
