import gzip
import json
import pickle

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt

import kbvec
from kbvec import InputFile
from kbvec.errors import KbvecError
from kbvec.knowledge import collecting
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.formats import conceptnet
from kbvec.knowledge.sources import UnknownRelations, load_knowledge
from kbvec.knowledge.wordnet import wordnet


def edges(knowledge):
    rows = knowledge.describe(np.arange(len(knowledge))).to_pylist()
    return {f"{row['head']} {row['relation']} {row['tail']}": row["weight"] for row in rows}


def synonyms(*groups):
    groups = [group.split() for group in groups]
    return {f"{a} synonym {b}" for group in groups for a in group for b in group if a != b}


@pytest.fixture
def load(tmp_path):
    def load(content, name="mine.csv", **options):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return load_knowledge(tmp_path / name, **options)

    return load


TYPED = {"dog hypernym animal", "cat hypernym animal"} | synonyms("null ice_cream")
TRIPLES = "dog,IsA,animal\nanimal,NT,cat\nnull,synonym,ice cream\n"
LINKED = {"big linked large", "big linked huge", "null linked nan"}
GROUPS = synonyms("big large huge", "null nan", "ice_cream gelato")
GROUP_ROWS = "big,large,huge\nnull,nan\nice cream,gelato\n"
BY_ID = "C1,big\nC2,null\nC1,large\nC1,huge\nC2,nan\nC3,ice cream\nC3,gelato\n"


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", TRIPLES, TYPED),
        ("a.csv", TRIPLES.upper(), TYPED),
        ("a.csv", TRIPLES.title().replace(",", ";"), TYPED),
        ("a.txt", "dog is_a animal\nanimal hyponym cat\nnull USE ice_cream", TYPED),
        ("a.csv", "My terms, 2024\n\nSubject,Predicate,Object\n" + TRIPLES + "\nEnd", TYPED),
        ("a.csv", "Drug,Relation,Disease\n" + TRIPLES, TYPED),
        ("a.csv", "dog,animal,is a\nanimal,cat,skos:narrower\nnull,ice cream,UF", TYPED),
        (
            "a.csv",
            "/r/IsA,/c/en/dog/n,/c/en/animal\n/r/IsA,/c/fr/chat,/c/en/animal",
            {"dog hypernym animal"},
        ),
        ("a.csv", "term,BT,NT,synonyms,notes\ndog,animal\nanimal,,cat\nnull,,,ice cream,x", TYPED),
        ("a.csv", "parent,child\nanimal,dog", {"dog hypernym animal"}),
        ("a.csv", "big,large\nbig,huge\nnull,nan\nnull,null", LINKED),
        ("a.csv", "keyword,related word\nbig,large\nbig,huge\nnull,nan", LINKED),
        ("a.txt", "big large huge\nnull nan\nalone\n", LINKED),
        ("a.txt", "big\tlarge\thuge\nnull\tnan\n", LINKED),
        ("a.txt", "# rules\nbig => large, huge, big\nnull=>nan|0.5", LINKED),
        ("a.csv", "term,synonym\nbig,large\nbig,huge", synonyms("big large", "big huge")),
        ("a.csv", "# term,synonym\nbig,large", synonyms("big large")),
        ("a.csv", "drug,synonym\nbig,large", synonyms("big large")),
        ("a.csv", "word,antonym\nhot,cold", {"hot antonym cold", "cold antonym hot"}),
        ("antonyms.txt", "hot cold", {"hot antonym cold", "cold antonym hot"}),
        ("a.csv", GROUP_ROWS, GROUPS),
        ("a.txt", "#rules\n" + GROUP_ROWS.replace(",", ", "), GROUPS),
        ("synonyms.txt", "a\\,b, c\nd, e", synonyms("a,b c", "d e")),
        ("a.csv", "Term,Synonym 1,Synonym 2\n" + GROUP_ROWS, GROUPS),
        ("a.csv", "term1,term2,term3\n" + GROUP_ROWS, GROUPS),
        ("a.csv", "term,synonyms\n" + GROUP_ROWS, GROUPS),
        ("a.csv", "term, synonyms\nBig, large; huge\nNull, nan\nIce cream, gelato", GROUPS),
        ("a.csv", 'Term,Synonyms (list)\nbig,"large, huge"\nnull,nan\nice cream,gelato', GROUPS),
        ("a.csv", 'term,synonyms\ndce,"1,2-dce, edc"', synonyms("dce 1,2-dce edc")),
        ("a.csv", BY_ID, GROUPS),
        ("a.csv", "w1,w2\nw1,w3\nw4,w1", {"w1 linked w2", "w1 linked w3", "w4 linked w1"}),
        ("a.txt", "w1 w2 w3\nw4 w5", {"w1 linked w2", "w1 linked w3", "w4 linked w5"}),
        ("a.csv", "b12,vitamin\nb12,cobalamin", {"b12 linked vitamin", "b12 linked cobalamin"}),
        (
            "a.csv",
            "concept,term\nIL6,hgf\nTP53,bcc7\nTP53,lfs",
            synonyms("IL6 hgf", "TP53 bcc7 lfs"),
        ),
        ("a.csv", "concept_id,term\n" + BY_ID, GROUPS),
        ("a.csv", "concept,term\n" + BY_ID, GROUPS),
        ("a.csv", "1,big,large,huge\n2,null,nan\n3,ice cream,gelato", GROUPS),
        ("a.txt", "big - large, huge\nnull - nan\nice cream - gelato", GROUPS),
        ("a.txt", "Word: Antonyms\nhot: cold", {"hot antonym cold", "cold antonym hot"}),
        ("a.csv", "Wort;Gegenteil\nauf;zu", {"auf antonym zu", "zu antonym auf"}),
        ("a.csv", "# Opposites\nauf,zu", {"auf antonym zu", "zu antonym auf"}),
        ("a.csv", "List of antonyms\nauf,zu", {"auf antonym zu", "zu antonym auf"}),
        ("a.csv", '"big, large, huge"\n"null, nan"\n"ice cream, gelato"', GROUPS),
        ("a.csv", "term,synonym\nbig,large\nx,-\ny,#N/A\nN/A,z\nw,(none)", synonyms("big large")),
        ("a.csv", "term,synonym,count\n" + "a,b,1\na,b,2\na,b,3\na,b,4\n", synonyms("a b")),
        ("a.csv", 'term,synonym\nacute pain,"pain, acute"', synonyms("acute_pain pain,_acute")),
        ("a.csv", "a,used for,b\na,BT,c", synonyms("a b") | {"a hypernym c"}),
        ("a.csv", "a,used for,b\na,IsA,c", {"a used_for b", "a hypernym c"}),
        ("synonyms.txt", "term,antonym\nauf,zu", {"auf antonym zu", "zu antonym auf"}),
        (
            "synonyms.txt",
            "name, label\nalike, similar, same",
            synonyms("name label", "alike similar same"),
        ),
        ("a.csv", "term,synonym\nALL,leukemia\nall,every", synonyms("ALL leukemia", "all every")),
    ],
)
def test_every_layout(load, name, content, expected):
    knowledge = load(content, name)
    assert set(edges(knowledge)) == expected
    assert list(knowledge.sources) == [name[:-4]]


def test_weights(load):
    knowledge = load("from;to;weight\na;b;0,5\nb;c;\nc;d;0\nd;e;2,5\ne;f;4")
    assert edges(knowledge) == {
        "a linked b": 0.5,
        "b linked c": 2.5,
        "d linked e": 2.5,
        "e linked f": 4,
    }
    assert "left out 1 edges of weight 0" in knowledge.notices[0]
    assert edges(load("a,b,0.5\nb,c,2")) == {"a linked b": 0.5, "b linked c": 2}
    assert set(edges(load("term,synonym,score\na,b,0.5\nc,d,0")).values()) == {0.5}


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("head,relation,tail\na,Treats,b\nc,treats,d\ne,blocks,f\ng,IsA,h", {"treats", "blocks"}),
        ("a,treats,b\nc,IsA,d", {"treats"}),
        ("".join(f"a{n}x,treats,b{n}x\n" for n in range(6)), {"treats"}),
        ("term,treats\na,b", {"treats"}),
    ],
)
def test_an_unknown_relation_must_be_mapped(load, content, names):
    with pytest.raises(UnknownRelations, match="relation_map=") as caught:
        load(content)
    assert set(pickle.loads(pickle.dumps(caught.value)).names) == names
    mapped = load(content, relation_map={"TREATS": "used for", "blocks": "ignore"})
    assert set(mapped.relations) - {"hypernym"} == {"used_for"}


def test_a_map_overrides_a_known_name_and_is_checked(load):
    assert set(edges(load("a,IsA,b", relation_map={"is a": "narrower"}))) == {"b hypernym a"}
    with pytest.raises(KbvecError, match="not a relation"):
        load("a,IsA,b", relation_map={"IsA": "close"})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("aspirin,treats,pain", "line 1: every row has three cells"),
        (TRIPLES + "a,IsA,b,c\n", "line 4: cannot tell its 4 columns apart"),
        ("head,tail,weight\na,b,-1", "line 2: the weight -1 is out of range"),
        ("head,tail,weight\na,b,0,5", "line 2 has 4 cells"),
        ("head,tail,weight\na,b,high", "line 2: the weight 'high' is not a number"),
        ("head,relation,tail\na,,b", "line 2: the relation is missing"),
        ("term,synonym\nbig,large\n,huge", "line 3: the term is missing"),
        ("term,definition\nbig,of great size", "line 1: cannot tell which columns"),
        ("id,term,type\n1,hot,preferred\n1,cold,antonym", "line 3: .*marked 'antonym'"),
        ("id,term\n" + "".join(f"7,w{n}\n" for n in range(1001)), "line 2: .*limit is 1,000"),
        ("a => b => c", "line 1: a mapping needs one"),
        ("term,synonym\n", "no edge"),
        ("big\nice cream\nlarge", "no edge"),
        ('{"big": ["large"]}', "JSON"),
        ("big:\n  - large\n", "YAML"),
        ("00001740-a\tdeu:lemma\tfähig\n", "Multilingual Wordnet"),
        ('<http://a/1> <http://a/label> "big" .\n', "RDF"),
        ("hot,cold\nup,down\nbig,tiny", "WordNet lists many of them as antonyms"),
        ("hot cold icy\nup down", "WordNet lists many of them as antonyms"),
        ("# hypernyms\ndog,animal", "speaks of the relation broader"),
        ("Antonyms\nterm,synonym\nauf,zu", "its header makes them synonyms"),
        ("term,synonym,note\nauf,zu,antonym", "the column 'note' says 'antonym'"),
        ("term,synonym\nauf,zu,antonym", "'antonym' stands among the terms"),
        ("term,synonyms\nhot,warm; cold (antonym)", "names a relation inside a term"),
        ("term,synonyms,Kontrast\nauf,offen,zu", "cannot tell: 'Kontrast'"),
        ("word1,word2,flag\nauf,zu,1\nauf,offen,0", "'flag' may say which rows hold"),
        ("term,used for\ncar,automobile", "cannot tell: 'used for'"),
        ("term,synonym\na,NULL\nb,NULL\nc,d", "'null' fills 2 cells"),
        ("term,synonym\n2-Sep,septin", "line 2: 2-Sep is a date"),
        ("a;b, c\nd;e, f", "by semicolons or by commas"),
    ],
    ids=lambda value: value[:30],
)
def test_doubtful_files_are_refused(load, content, message):
    with pytest.raises(KbvecError, match=rf"mine\.csv.*{message}"):
        load(content)


@pytest.mark.parametrize(
    ("content", "settings", "expected"),
    [
        ("hot,cold", {"columns": "term,synonym"}, synonyms("hot cold")),
        ("x,dog,animal", {"columns": "ignore,term,broader"}, {"dog hypernym animal"}),
        ("word1,word2\ndog,animal", {"columns": "term,broader"}, {"dog hypernym animal"}),
        ("Tier,Art\ndog,animal", {"columns": "art=broader,tier=term"}, {"dog hypernym animal"}),
        ("term,synonym,note\na,b,antonym", {"columns": "note=ignore"}, synonyms("a b")),
        ('a,"b, c"', {"columns": "term,synonym"}, synonyms("a b,_c")),
        (
            "a;b, c\nd;e, f",
            {"separator": ";", "columns": "term,synonyms"},
            synonyms("a b c", "d e f"),
        ),
        ("term,synonym\na,none\nb,None\nc,d", {"missing": "none"}, synonyms("c d")),
        ("term,synonym\na,none\nb,none", {"missing": "N/A"}, synonyms("a none", "b none")),
        ("term, synonym\nhot, cold", {"format": "solr"}, synonyms("term synonym", "hot cold")),
        ("a use b", {"format": "lexicon"}, {"a linked use", "a linked b"}),
    ],
)
def test_what_is_stated_holds(tmp_path, content, settings, expected):
    (tmp_path / "mine.csv").write_text(content, encoding="utf-8")
    assert set(edges(load_knowledge(InputFile(tmp_path / "mine.csv", **settings)))) == expected


def test_one_line_says_how_a_file_was_read(load, caplog):
    with caplog.at_level("INFO", "kbvec"):
        stated, assumed = load("term;antonym\nauf;zu"), load("big,large")
    assert caplog.messages == [*stated.readings, *assumed.readings]
    assert stated.readings[0].endswith(
        ".csv as a table: UTF-8; split at semicolons; columns term,antonym; 2 edges (2 antonym)."
    )
    assert (stated.notices, assumed.notices) == ((), assumed.readings)


def test_a_file_named_as_a_public_source_stays_the_users_own(load):
    assert list(load("term,synonym\na,b", "wordnet.csv").sources) == ["wordnet.csv"]


@pytest.mark.parametrize("ending", ["xls", "ods"])
def test_other_workbooks(tmp_path, ending):
    rows, path = [["term", "synonym"], ["żółty", 401]], tmp_path / f"book.{ending}"
    if ending == "ods":
        pd.DataFrame(rows).to_excel(path, header=False, index=False)
    else:
        book = xlwt.Workbook()
        sheet = book.add_sheet("Terms")
        for row, column in np.ndindex(2, 2):
            sheet.write(row, column, rows[row][column])
        book.save(path)
    assert set(edges(load_knowledge(path))) == synonyms("żółty 401")


def test_enhance_takes_its_language_from_conceptnet(tmp_path):
    (tmp_path / "all.csv").write_text(ASSERTIONS)
    vectors = kbvec.Vectors(["hund", "tier", "dog", "pet"], np.eye(4))
    model = kbvec.enhance(vectors, tmp_path / "all.csv", language="de", layer3=False)
    assert set(edges(model.graph.knowledge)) == {"hund hypernym tier"}


def test_too_many_edges(load, monkeypatch):
    monkeypatch.setattr(collecting, "MAX_EDGES", 4)
    with pytest.raises(KbvecError, match="more than 4 edges"):
        load(GROUP_ROWS)


def test_every_sheet_with_a_header_is_read(tmp_path):
    book = openpyxl.Workbook()
    sheets = {"About": ["Author,Me"], "A": ["term,synonym", "a,b"], "B": ["term,broader", "a,c"]}
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line.split(","))
    book.save(tmp_path / "book.xlsx")
    knowledge = load_knowledge(tmp_path / "book.xlsx")
    assert set(edges(knowledge)) == synonyms("a b") | {"a hypernym c"}
    assert "'About': skipped" in knowledge.notices[0]


def assertion(relation, start, end, weight=1.0, contributor="wiktionary/en"):
    details = {"sources": [{"contributor": f"/s/resource/{contributor}"}], "weight": weight}
    return f"/a/[/r/{relation}/]\t/r/{relation}\t{start}\t{end}\t{json.dumps(details)}\n"


ASSERTIONS = (
    assertion("IsA", "/c/en/dog/n/wikt/en_1", "/c/en/pet", 2.5)
    + assertion("IsA", "/c/en/dog", "/c/en/pet/n")
    + assertion("RelatedTo", "/c/en/dog/v", "/c/en/dog/n")
    + assertion("Synonym", "/c/en/big", "/c/en/large")
    + assertion("Synonym", "/c/de/hund", "/c/en/dog")
    + assertion("IsA", "/c/de/hund", "/c/de/tier")
    + assertion("ExternalURL", "/c/en/dog", "http://example.org/dog")
    + assertion("dbpedia/genus", "/c/en/dog", "/c/en/canis")
    + assertion("PartOf", "/c/en/paw/n/wn", "/c/en/dog/n/wn", 2.0, "wordnet/rdf/3.1")
)


def test_conceptnet_in_one_language(load):
    assert edges(load(ASSERTIONS)) == dict.fromkeys(synonyms("big large"), 1) | {
        "dog hypernym pet": 2.5,
        "dog other canis": 1,
        "paw part_of dog": 2,
    }
    assert set(edges(load(ASSERTIONS, language="de"))) == {"hund hypernym tier"}
    with pytest.raises(KbvecError, match="no edges in the language 'fr'"):
        load(ASSERTIONS, language="fr")
    with pytest.raises(KbvecError, match=r"line 9: .*cut off"):
        load(ASSERTIONS[:-9])


def test_wordnet_comes_first_and_its_copies_in_conceptnet_are_left_out(tmp_path):
    (tmp_path / "all.csv.gz").write_bytes(gzip.compress(ASSERTIONS.encode()))
    small = KnowledgeBase.from_edges(["large"], ["big"], source="wordnet")
    merged = load_knowledge(tmp_path / "all.csv.gz", small, small)
    assert merged.sources == {"wordnet": 2, "conceptnet": 4}
    assert "paw part_of dog" not in edges(merged)


def test_conceptnet_is_cached_by_content(load, monkeypatch):
    first = edges(load(ASSERTIONS))
    assert "cat hypernym pet" in edges(load(ASSERTIONS.replace("dog", "cat")))
    monkeypatch.delattr(conceptnet, "_parse")
    assert edges(load(ASSERTIONS, "renamed.csv")) == first


def test_sources_by_name():
    assert load_knowledge() is load_knowledge("WordNet", "wordnet") is wordnet()
    with pytest.raises(KbvecError, match="kbvec fetch conceptnet"):
        load_knowledge("conceptnet")
    with pytest.raises(KbvecError, match="wordnt is not a file"):
        load_knowledge("wordnt")
