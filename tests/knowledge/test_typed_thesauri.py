"""Thesauri as people type and export them: each gives the right edges, or an error that helps."""

import json

import openpyxl
import pytest

from kbvec import InputFile, KbvecError, load_knowledge
from kbvec.files.input.reading import Format
from kbvec.knowledge import sources
from kbvec.knowledge.collecting import Edges
from tests.knowledge.test_knowledge_reading import edges, synonyms


def antonyms(*pairs):
    return {edge.replace("synonym", "antonym") for edge in synonyms(*pairs)}


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        if name.endswith(".xlsx"):
            book = openpyxl.Workbook()
            for line in content.split("\n"):
                book.active.append([cell or None for cell in line.split(",")])
            book.save(path)
        else:
            path.write_text(content, encoding="utf-8")
        return path

    return save


GROUPS = synonyms("big large huge", "fast quick")
PAIRS = synonyms("big large", "fast quick")
OPPOSED = antonyms("auf zu", "ein aus")
ROWS = "big, large\nfast, quick\nsofa, couch\ncar, auto\nbuy, purchase\n"


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "word,synonyms\nbig,\"['large', 'huge']\"\nfast,['quick']\na,[]\nb,[]", GROUPS),
        ("a.csv", "word,synonym\nbig,['large' 'huge']\nfast,['quick']", GROUPS),
        ("a.csv", 'word,synonyms\nbig,"{large,huge}"\nfast,"{quick,NULL}"\na,{}\nb,{}', GROUPS),
        ("a.csv", 'word,synonyms\na,"{""b, c"",d}"', synonyms("a b,_c d")),
        ("a.csv", "term,synonyms\nbig,large / huge\nfast,quick", GROUPS),
        (
            "a.csv",
            "term,synonyms\n大,巨大，庞大\n快,迅速、快速",
            synonyms("大 巨大 庞大", "快 迅速 快速"),
        ),
        ("a.csv", 'keyword,related words\na,"b, c"', {"a linked b", "a linked c"}),
        ("a.csv", 'Wort;Synonyme\na;"b, c"\nd;e', synonyms("a b c", "d e")),
        ("a.txt", "1. big: large, huge\n2. fast: quick", GROUPS),
        ("a.txt", "1)\tbig: large, huge\n2)\tfast: quick", GROUPS),
        ("a.txt", "  - big: large, huge\n  - fast: quick", GROUPS),
        ("a.txt", "• big, large, huge\n• fast, quick", GROUPS),
        ("synonyms.txt", "* big (adj), large, huge\n* fast, quick", GROUPS),
        ("a.txt", "big (adj): large, huge [adj.]\nfast (Adverb): quick (adv)", GROUPS),
        ("a.txt", "term  synonyms\nbig   large, huge\nfast  quick", GROUPS),
        (
            "a.txt",
            "term          synonym\nheart attack  myocardial infarction\nbig           large",
            synonyms("heart_attack myocardial_infarction", "big large"),
        ),
        (
            "a.txt",
            "term  synonym  antonym\nbig   very big\nauf            zu\nein            aus",
            synonyms("big very_big") | OPPOSED,
        ),
        ("a.txt", "a: b, Sr\nc: d, :-)", synonyms("a b Sr", "c d :-)")),
        ("a.txt", "auf vs zu\nein vs. aus", OPPOSED),
        ("a.csv", "mot;contraire\nauf;zu\nein;aus", OPPOSED),
        ("a.csv", "Palabra,Opuesto\nauf,zu\nein,aus", OPPOSED),
        ("a.csv", "woord,tegenstelling\nauf,zu\nein,aus", OPPOSED),
        ("a.csv", "# Antonyms\nauf,zu\n\n# More antonyms\nein,aus", OPPOSED),
        ("a.csv", "term,antonym\nauf,zu\n\n# Opposites\nterm,antonym\nein,aus", OPPOSED),
        ("synonyms.txt", "big, large\n\n# ants and parents\nfast, quick", PAIRS),
        ("a.csv", "term,synonym\nbig,large\nopposite,\nfast,quick", PAIRS),
        ("no_antonyms.csv", "term,synonym\nbig,large\nfast,quick", PAIRS),
        ("a.xlsx", "term,synonym,,notes,author\nbig,large,,ok,me\nfast,quick", PAIRS),
        (
            "a.xlsx",
            "term,synonyms,,antonyms\nbig,large,huge,small,tiny",
            synonyms("big large huge") | antonyms("big small", "big tiny"),
        ),
    ],
)
def test_read_as_a_person_would(save, name, content, expected):
    assert set(edges(load_knowledge(save(name, content)))) == expected


@pytest.mark.parametrize("header", ["synonym", "synonyms"])
@pytest.mark.parametrize(
    "term",
    [
        "Paris (city)",
        "vanadium (V)",
        "24/7",
        "1,2-dichloroethane",
        "N,N-dimethylformamide",
        "N,N,N',N'-tetramethylurea",
        "No. 10",
        "1. FC Köln",
        "Apple, Inc.",
        "car (old, rare)",
        "[18F]FDG",
        "Roe vs Wade",
        "ditto",
    ],
)
def test_a_term_stays_whole(save, header, term):
    path = save("a.csv", f'term,{header}\n"{term}",a\nb,"{term}"\nc,d\ne,f')
    assert set(load_knowledge(path).spellings()) == {term, *"abcdef"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("my_synonyms.txt", f"# Synonyms\n{ROWS}\n# Antonyms\nauf, zu", "line 8: '# Antonyms'"),
        ("my_synonyms.txt", f"{ROWS}[Opposites]\nauf, zu", "line 6: .*heads rows"),
        ("a.txt", f"Synonyms:\n{ROWS}\nAntonyms:\nauf, zu", "line 8: 'Antonyms:'"),
        ("a.txt", f"Antonyms\nauf, zu\nSynonyms\n{ROWS}", "line 3: 'Synonyms'"),
        ("a.txt", f"{ROWS}# Not synonyms\nauf, zu", "line 6: .*heads rows"),
        ("a.txt", "big large\n--- Antonyms ---\nauf zu", "line 2: .*heads rows"),
        ("a.txt", "big: large\nfast: quick\n## Broader terms\ndog: animal", "line 3: .*heads rows"),
        ("a.csv", f"term,synonym\n{ROWS}Gegenteile\nauf,zu", "line 7: .*heads rows"),
        ("a.xlsx", f"Synonyms\n{ROWS}\nAntonyms\nauf,zu", "row 8: 'Antonyms'"),
        ("a.csv", f"word,synonym\n{ROWS}\nword,antonym\nauf,zu", "line 8: .*second table"),
        ("a.csv", f"drug,synonym\n{ROWS}Drug,Antonyms\nauf,zu", "line 7: .*second table"),
        ("a.xlsx", "word,synonym,,word,antonym\nbig,large,,auf,zu", "second table .* column 4"),
        ("a.csv", "word,synonym,word,antonym\nbig,large,auf,zu", "second table .* column 3"),
        ("a.xlsx", "Synonyms,,,Antonyms\nbig,large,,auf,zu", "second table .* column 4"),
        ("a.csv", "big,large,,auf,zu\nfast,quick,,ein,aus", "second table .* column 4"),
        ("a.csv", "term,synonyms,antonyms\nbig,large,huge,small", "line 2 has 4 cells"),
        ("a.csv", "term,synonyms,antonyms,notes\nbig,large,huge,small,ok", "line 2 has 5 cells"),
        ("a.txt", "cars\n  UF autos\n  BT vehicles\ndogs\n  BT animals", "head,relation,tail.$"),
    ],
)
def test_a_file_that_changes_relation_is_refused(save, name, content, message):
    with pytest.raises(KbvecError, match=message):
        load_knowledge(save(name, content))


INVERTED = 'term,synonym\nmi,"infarction, myocardial"\nbig,large'
FLAGGED = "word1,word2,is_antonym\nauf,zu,1\nbig,large,0\nein,aus,1"


@pytest.mark.parametrize(
    ("name", "content", "answer", "expected"),
    [
        ("a.csv", INVERTED, 0, synonyms("mi infarction,_myocardial", "big large")),
        ("a.csv", INVERTED, 1, synonyms("mi infarction myocardial", "big large")),
        ("a.csv", 'C01,a\nC01,"b, c"\nC02,d\nC02,e', 0, synonyms("a b,_c", "d e")),
        ("a.tsv", "a\tb, c\nd\te\nf\tg", 0, {"a linked b,_c", "d linked e", "f linked g"}),
        ("a.csv", 'head,relation,tail\na,IsA,"b, c"', 0, {"a hypernym b,_c"}),
        ("a.csv", 'head,relation,tail\na,IsA,"b, c"', 1, {"a hypernym b", "a hypernym c"}),
        ("a.csv", 'term,NT\na,"b, c"', 1, {"b hypernym a", "c hypernym a"}),
        ("a.txt", "a    b c\nd    e", 0, {"a linked b_c", "d linked e"}),
        ("a.txt", "a    b c\nd    e", 1, {"a linked b", "a linked c", "d linked e"}),
        ("a.csv", "adjectif;contraire\nauf;zu\nein;aus", 0, OPPOSED),
        ("a.csv", "term,synonym\nbig,large\nfast,quick\ndesk,k.A.", 0, PAIRS),
        ("a.csv", 'term,synonym\nbig,large\nfast,quick\ndesk,See above\n"""",lamp', 0, PAIRS),
        ("a.csv", "term,synonym,status\nbig,large,ok\nbig,a,Rejected\nfast,quick", 0, PAIRS),
        ("a.csv", "term,synonym,deleted\nbig,large,\nbig,a,x\nfast,quick,", 0, PAIRS),
        ("a.csv", FLAGGED, 0, OPPOSED),
        ("a.csv", FLAGGED.replace("is_", ""), 0, OPPOSED),
        ("no_antonyms.csv", "big,large\nfast,quick", 1, PAIRS),
        ("antonyms-removed.csv", "big,large\nfast,quick", 1, PAIRS),
        ("antonyms.txt", "a: b, c\nd: e", 0, antonyms("a b", "a c", "d e")),
        ("antonyms.txt", "auf <-> zu\nein <=> aus", 0, OPPOSED),
        ("antonyms.txt", "auf/zu\nein/aus", 0, OPPOSED),
        ("a.csv", "a,b,c\nopposite,antonym", 0, synonyms("a b c", "opposite antonym")),
        ("a.txt", "a b\nantonym c", 0, {"a linked b", "antonym linked c"}),
    ],
)
def test_an_offered_answer_settles_the_doubt(save, name, content, answer, expected):
    with pytest.raises(KbvecError) as caught:
        load_knowledge(save(name, content))
    _, setting, value, file = caught.value.remedies[answer]
    assert set(edges(load_knowledge(InputFile(file, **{setting: value})))) == expected


def test_a_flag_is_never_a_term(save):
    with pytest.raises(KbvecError, match="is_antonym=keep"):
        load_knowledge(save("a.csv", FLAGGED), relation_map={"is_antonym": "antonym"})


def test_a_first_row_that_stated_columns_leave_as_data_is_pointed_out(save):
    path = save("a.csv", "Ausgang;Ziel\nheiß;warm")
    (notice,) = load_knowledge(InputFile(path, columns="term,synonym")).notices
    assert "line 1 as data" in notice
    assert "Ausgang=term,Ziel=synonym" in notice


def test_a_second_answer_keeps_the_first(save):
    path = save("a.csv", 'term,synonym,status\na,"b, c",ok\na,d,rejected')
    with pytest.raises(KbvecError) as caught:
        load_knowledge(InputFile(path, columns="status=keep"))
    answered = InputFile(path, columns=caught.value.remedies[1].value)
    assert set(edges(load_knowledge(answered))) == synonyms("a b c")


@pytest.mark.parametrize(
    ("name", "header"), [("a.csv", "term,synonyms\n"), ("my_synonyms.txt", "")]
)
def test_terms_without_synonyms_are_no_headings(save, name, header):
    lone = ["antonymous", "opposite", *(f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxyz")]
    rows = "".join(f"big,large\nfast,quick\n{term}\n" for term in lone)
    assert set(edges(load_knowledge(save(name, header + rows)))) == PAIRS


def test_a_registered_format_gets_its_file_before_any_refusal(tmp_path, monkeypatch):
    def read(reading, context):
        edges = Edges(reading)
        for term, listed in json.loads(reading.start).items():
            edges.link(term, listed, "synonym")
        return edges.build(context)

    path = tmp_path / "terms.json"
    path.write_text('{"sofa": ["couch"]}')
    with pytest.raises(KbvecError, match="is JSON"):
        sources.load_knowledge(path)
    added = Format("json", "JSON", lambda reading: reading.suffix == ".json", read)
    for name in ("PUBLISHED_FORMATS", "FORMATS"):
        monkeypatch.setattr(sources, name, [added, *getattr(sources, name)])
    assert sources.load_knowledge(path).terms == ["sofa", "couch"]


def test_chinese_commas_between_cells_are_offered_as_the_separator(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("大，巨大，庞大\n快，迅速\n", encoding="utf-8")
    with pytest.raises(KbvecError, match="separator='，'"):
        sources.load_knowledge(path)
    assert sources.load_knowledge(InputFile(path, separator="，")).relations == {"synonym": 8}
