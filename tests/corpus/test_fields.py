import json

import pandas as pd
import pytest

from kbvec import InputFile, KbvecError
from kbvec.corpus import prepare_corpus
from tests.corpus.test_prepare import lines_of, plain_lines, saved

CAFE, DOG = "The café sells good coffee.", "A dog ran far away."
BOTH = plain_lines(f"{CAFE}\n{DOG}")
MARKED = "<p>The caf&eacute; sells <b>good</b> coffee.</p><br/>"
TURNS = [{"role": "user", "content": CAFE}, {"role": "assistant", "content": DOG}]
FILES = {
    "cdata.xml": f"<docs><title/><doc><![CDATA[{CAFE}]]></doc><doc>{DOG}</doc></docs>",
    "feed.xml": f"<rss><item><![CDATA[{MARKED}]]></item><item>&lt;p&gt;{DOG}&lt;/p&gt;</item>",
    "marked.jsonl": json.dumps({"text": MARKED}) + "\n" + json.dumps({"text": DOG}),
    "marked.csv": f"id,text\n1,{CAFE}<br>{DOG}\n",
    "entities.csv": f"id,text\n1,The caf&#233; sells good&nbsp;coffee.\n2,{DOG}\n",
    "label.csv": f"id,content,review\n1,book,{CAFE}\n2,film,{DOG}\n",
    "chat.jsonl": json.dumps({"messages": TURNS}),
    "wrapped.json": json.dumps({"version": "1", "data": [{"text": CAFE}, {"text": DOG}]}, indent=1),
    "deep.json": json.dumps({"data": [{"turns": TURNS[:1]}, {}, {"turns": TURNS[1:]}]}),
}


@pytest.mark.parametrize("name", FILES)
def test_the_text_is_found_and_bare(tmp_path, name):
    assert lines_of(prepare_corpus(saved(tmp_path / name, FILES[name]))) == BOTH


@pytest.mark.parametrize("text", ["a < b and c > d", "if a<b and c>d then", "R&D at ?a=1&copy=2"])
def test_plain_text_with_signs_of_markup_stays_whole(tmp_path, text):
    record = saved(tmp_path / "a.jsonl", json.dumps({"text": text}))
    page = saved(tmp_path / "a.xml", f"<doc><![CDATA[{text}]]></doc>")
    assert lines_of(prepare_corpus([record, page])) == plain_lines(text) * 2


def test_a_label_of_several_words_under_the_name_for_text_is_asked_about(tmp_path):
    path = saved(tmp_path / "a.csv", f"content,review\nart book,{CAFE}\nshort film,{DOG}\n")
    with pytest.raises(KbvecError, match=r"content, review.*columns='review'"):
        prepare_corpus(path)
    assert lines_of(prepare_corpus(InputFile(path, columns="review"))) == BOTH


def test_a_field_in_a_list_can_be_stated(tmp_path):
    path = saved(tmp_path / "a.jsonl", FILES["chat.jsonl"])
    corpus = prepare_corpus(InputFile(path, columns="messages.role,messages.content"))
    assert lines_of(corpus) == [["user"], ["assistant"], *BOTH]


def test_text_as_bytes(tmp_path):
    path = tmp_path / "a.parquet"
    picture = b"\x89PNG\0\0 a b c d e"
    pd.DataFrame({"review": [CAFE.encode(), DOG.encode()], "image": picture}).to_parquet(path)
    assert lines_of(prepare_corpus(path)) == BOTH
    pd.DataFrame({"text": [CAFE.encode("cp1252")]}).to_parquet(path)
    with pytest.raises(KbvecError, match="not UTF-8"):
        prepare_corpus(path)


@pytest.mark.parametrize("columns", [None, "review"])
def test_a_folder_skips_and_lists_files_without_sentences(tmp_path, columns):
    saved(tmp_path / "all/a.txt", CAFE)
    saved(tmp_path / "all/b.csv", f"id,review\n1,{DOG}\n")
    labels = saved(tmp_path / "all/labels.csv", "file,label\na.txt,very good\n")
    meta = saved(tmp_path / "all/meta.json", '{"version": 1, "n": 2}')
    corpus = prepare_corpus(InputFile(labels.parent, columns=columns))
    assert lines_of(corpus) == BOTH
    assert corpus.notices[0].endswith("(2): labels.csv, meta.json.")
    with pytest.raises(KbvecError, match="version, n"):
        prepare_corpus(InputFile(meta, columns=columns))
