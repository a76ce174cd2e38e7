import os
import signal
import subprocess
import sys

import pytest

from kbvec.errors import KbvecError
from kbvec.files.output.atomic import atomic_file
from kbvec.shell import command_line

KILLED = """
import errno, os, signal, sys
from pathlib import Path
from kbvec.files.output.atomic import atomic_file
def elsewhere(*paths):
    raise OSError(errno.EXDEV, "Invalid cross-device link")
if sys.argv[2] == "another disk":
    os.rename = elsewhere
with atomic_file(Path(sys.argv[1]), overwrite=True) as stream:
    stream.write(b"half")
    os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("KBVEC_CACHE", str(tmp_path / "cache"))
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "old.txt").write_text("kept")
    return tmp_path / "out" / "old.txt"


def write(path, content=b"new"):
    with atomic_file(path, overwrite=True) as stream:
        stream.write(content)


@pytest.mark.parametrize(("cache", "left"), [("the same disk", 1), ("another disk", 2)])
def test_a_killed_write_leaves_no_draft_for_good(path, tmp_path, cache, left):
    assert subprocess.run([sys.executable, "-c", KILLED, path, cache]).returncode == -signal.SIGKILL
    assert (path.read_text(), len(list(path.parent.iterdir()))) == ("kept", left)
    write(tmp_path / "unrelated")
    assert {each.name for each in tmp_path.rglob("*") if each.is_file()} == {"old.txt", "unrelated"}


def test_one_write_leaves_anothers_draft_alone(path, tmp_path):
    with atomic_file(path, overwrite=True) as stream:
        stream.write(b"first")
        write(tmp_path / "second")
    assert path.read_text() == "first"


def test_the_mode_and_a_link_outlive_a_replacement(path, tmp_path):
    path.chmod(0o600)
    (tmp_path / "link").symlink_to(path)
    write(tmp_path / "link")
    assert (tmp_path / "link").is_symlink()
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(KbvecError, match="a pipe or a device"):
        write(tmp_path / "pipe")


def test_a_save_needs_no_cache(path, monkeypatch):
    monkeypatch.setenv("KBVEC_CACHE", str(path / "not a folder"))
    write(path)
    assert [each.read_text() for each in path.parent.iterdir()] == ["new"]


def test_commands_are_quoted_for_the_systems_shell(monkeypatch):
    words = ["kbvec", "C:\\my data\\", "C:\\a.csv", "it's", "a&b", "term,antonym"]
    assert (
        command_line(words) == "kbvec 'C:\\my data\\' 'C:\\a.csv' 'it'\"'\"'s' 'a&b' term,antonym"
    )
    with monkeypatch.context() as patch:
        patch.setattr(os, "name", "nt")
        line = command_line(words)
    assert line == 'kbvec "C:\\my data\\\\" C:\\a.csv "it\'s" "a&b" "term,antonym"'
