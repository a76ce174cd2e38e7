import pytest

from kbvec import InputFile, KbvecError
from kbvec.files.input import text
from kbvec.files.input.reading import Reading

GERMAN = "term,synonym\ngröße,maß\nschön,hübsch\nmüde,schläfrig"
POLISH = "Duży śliczny dom stoi przy ulicy, a książka leży na stole."


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (GERMAN, "cp1252"),
        (GERMAN, "cp850"),
        (GERMAN, "mac-roman"),
        ("большой,крупный\nмалый,небольшой", "cp866"),
        (f'<html><head><meta charset="iso-8859-2"></head><p>{POLISH}', "iso8859-2"),
        (f'<?xml version="1.0" encoding="ISO-8859-2"?><doc>{POLISH}</doc>', "iso8859-2"),
        ('<meta charset="iso-8859-1"><p>The café doesn’t close.', "cp1252"),
        ('<meta charset="utf-8"><p>The café doesn’t close.', "cp1252"),
        (f'<meta charset="iso-8859-2"><p>{POLISH}', "utf-8"),
    ],
)
def test_older_and_declared_encodings(tmp_path, content, encoding):
    (tmp_path / "a").write_bytes(content.encode(encoding))
    assert Reading(tmp_path / "a").lines == content.split("\n")


def test_a_guess_that_gives_control_characters_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "guess_encoding", lambda content: "latin-1")
    (tmp_path / "a").write_bytes(GERMAN.encode("cp850"))
    with pytest.raises(KbvecError, match=r"line 2 is not latin-1.*encoding="):
        _ = Reading(tmp_path / "a").lines
    assert Reading(InputFile(tmp_path / "a", encoding="cp850")).lines == GERMAN.split("\n")
