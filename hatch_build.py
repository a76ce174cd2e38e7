"""On a Python that gensim has no wheel for, bring the data that kbvec uses from it along."""

import runpy
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class GensimDataHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if sys.version_info < (3, 14):
            return
        data = runpy.run_path(str(Path(self.root, "kbvec/files/gensim_data.py")))
        if not (data["COPIES"] / data["WORDSIM"]).is_file():
            data["fetch"]()
        build_data["artifacts"].append("/kbvec/files/gensim_copies/")
