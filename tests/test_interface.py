"""Each top-level name has real types, and a docstring whose example runs."""

import doctest
import inspect
import re
from pathlib import Path

import pytest

import kbvec

NAMES = [name for name in kbvec.__all__ if callable(getattr(kbvec, name))]


@pytest.mark.parametrize("name", NAMES)
def test_each_parameter_is_typed_and_described(name):
    public = getattr(kbvec, name)
    for parameter in inspect.signature(public).parameters.values():
        assert not re.search(r"\bAny\b|_empty", str(parameter.annotation)), parameter
        assert f"\n    {parameter.name}: " in inspect.getdoc(public), parameter


@pytest.mark.parametrize(
    "public",
    [*(getattr(kbvec, name) for name in NAMES), kbvec.Model.transform],
    ids=lambda public: public.__name__,
)
def test_the_example_runs(public, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"kbvec": kbvec, "Path": Path}
    example = doctest.DocTestParser().get_doctest(public.__doc__, names, public.__name__, None, 0)
    result = doctest.DocTestRunner().run(example)
    assert result.attempted and not result.failed
