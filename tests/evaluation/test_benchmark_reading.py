import subprocess
import sys

import openpyxl
import pytest

from kbvec.errors import KbvecError
from kbvec.evaluation.benchmarks.items import Pair, Question
from kbvec.evaluation.benchmarks.reading import parse_question, read_pairs, read_questions

PAIRS = (Pair("old", "new", 1.58), Pair("null", "nan", 9), Pair("café", "bar", 6.125))
ROWS = "old,new,1.58\nnull,nan,9\ncafé,bar,6.125\n"
AUGUST = Question("august", ("common", "ridiculous", "dignified", "petty"), 2)
QUESTIONS = (AUGUST, Question("void", ("null", "ice cream", "nan", "wet"), 0))
COMPACT = "AUGUST::Common,Ridiculous,Dignified,Petty::Dignified\nVOID::Null,Ice cream,Nan,Wet::Null"
PRINTED = (
    "Which word is closest to the AUGUST? A.Common B. Ridiculous C.Dignified D. Petty Answer: C\n"
    "Which word is closest to VOID? A. Null B. Ice cream C. Nan D. Wet Answer: A"
)
TABLE = "august,common,ridiculous,dignified,petty,{}\nvoid,null,ice cream,nan,wet,{}\n"
HEADER = "keyword,A,B,C,D,answer\n"


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="mine.csv"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return saved


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        for line in text.splitlines():
            sheet.append(line.split(","))
    book.save(path)
    return path


@pytest.mark.parametrize(
    "content",
    [
        ROWS,
        ROWS.upper(),
        ROWS.title(),
        ROWS.replace(",", " "),
        "Word 1;Word 2;Human (mean)\n" + ROWS.replace(",", ";").replace(".", ","),
        "Wort;Partner;Note\n" + ROWS.replace(",", ";").replace(".", ","),
        "Ratings, May 2024\nRaters:,12\n\nword1,word2,score\n,,\n" + ROWS + "\nAverage,,5.6\nEnd",
        "# About\n# Word 1\tWord 2\tHuman (mean)\n" + ROWS.replace(",", "\t"),
        "id,score,sd,word1,word2\n1,1.58,1,old,new\n2,9,1,null,nan\n3,6.125,2,café,bar\n",
        "word1,word2,POS,conc(w1),SimLex999\nold,new,A,1,1.58\nnull,nan,N,2,9\ncafé,bar,N,3,6.125",
        "1,old,new,A,1.58\n2,null,nan,N,9\n3,café,bar,N,6.125\n",
        "word1,word2,score\n" + ROWS.replace("null", "word1,word2,score\nnull"),
    ],
)
def test_pairs_as_people_save_them(saved, content):
    pairs = read_pairs(saved(content))
    assert (pairs.name, pairs.items) == ("mine", PAIRS)


def test_words_in_a_mixed_file_keep_their_capitals(saved):
    items = read_pairs(saved("FBI,police,8\nMars,water,3\nall,every,9\n")).items
    assert [pair.first for pair in items] == ["FBI", "Mars", "all"]
    table = HEADER + "AIDS,Disease,Helps,CD,Dog,A\nBig,Large,Red,Cat,Dog,A\nOld,Aged,Red,Cat,Dog,A"
    items = read_questions(saved(table)).items
    assert items[0] == Question("AIDS", ("disease", "helps", "CD", "dog"), 0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ROWS.replace("9", "high"), "line 2: the rating 'high' is not a number"),
        (ROWS.replace("1.58", "n/a"), "line 1: the rating 'n/a'"),
        (ROWS.replace("1.58", ""), "line 1: the rating is missing"),
        (ROWS + "cat,dog\n", "line 4: the rating is missing"),
        (ROWS + "cat dog 5\n", "line 4: the rating is missing"),
        (ROWS.replace("nan", ""), "line 2: a word is missing"),
        (ROWS.replace(".", ","), "decimal comma"),
        ("word1,word2,score\n" + ROWS.replace(".", ","), "line 2: the comma in 1,58"),
        ("a;b;1,250\nc;d;7\n", "line 1: .*thousands"),
        ("a,b,1,2.5\nc,d,3,4.5\n", "several columns of numbers"),
        ("word1,word2,score\n", "no rated pairs"),
    ],
)
def test_doubtful_pairs_are_refused(saved, content, message):
    with pytest.raises(KbvecError, match=rf"mine\.csv.*{message}"):
        read_pairs(saved(content))


@pytest.mark.parametrize(
    "content",
    [
        COMPACT,
        COMPACT.lower().replace("::", " :: ").replace(",", "; "),
        "My test, part 1\n\n1. " + COMPACT.replace("\n", "\n\n2. "),
        '"' + COMPACT.replace("\n", '",,\n"') + '",,',
        PRINTED,
        PRINTED.upper(),
        "Test\n" + PRINTED.replace("? ", "?\n").replace(" B.", "\nB)").replace(" Ans", "\nAns"),
        PRINTED.replace("Answer: C", "Answer: C. Dignified").replace("Answer: A", "answer: null"),
        TABLE.format("dignified", "null"),
        TABLE.format("C", "a").upper().replace(",", ";"),
        "My test\n\n" + HEADER + TABLE.format("(c)", "Null"),
        HEADER + TABLE.format(2, 0),
        "\n".join(
            ",".join(row.split(",")[::-1]) for row in (HEADER + TABLE.format(*"CA")).split("\n")
        ),
        'Answer,Word,Options\nC,august,"common, ridiculous, dignified, petty"\n'
        "null,void,null|ice cream|nan|wet",
    ],
)
def test_questions_as_people_save_them(saved, content):
    assert read_questions(saved(content)).items == QUESTIONS


def test_distractors_stand_beside_the_answer(saved):
    path = saved("question,correct,distractor 1,distractor 2\nbig,large,red,wet\n")
    assert read_questions(path).items == (Question("big", ("large", "red", "wet"), 0),)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (COMPACT + "\nBIG::Red,Wet::Large", "line 3: the answer 'large' is not one of the options"),
        (COMPACT + "\nBIG::Red,Wet", "line 3: the answer is missing"),
        (COMPACT + "\nBIG:Red,Large:Large", "line 3: cannot read"),
        (COMPACT + "\nBIG::Large::Large", "line 3: .*two or more options"),
        (COMPACT + "\nBIG::Large,large::Large", "line 3: 'large' is an option twice"),
        (PRINTED.replace(" Answer: C", ""), "line 1: the answer is missing"),
        (PRINTED.replace("B. Ice", "E. Ice"), "line 2: .*not lettered"),
        (PRINTED + "\nWhich is the opposite of UP? A. Down B. On Answer: A", "line 3: cannot read"),
        (HEADER + TABLE.format(3, 1), "line 2: .*from 0 or from 1"),
        (HEADER, "no questions"),
    ],
)
def test_doubtful_questions_are_refused(saved, content, message):
    with pytest.raises(KbvecError, match=rf"mine\.csv.*{message}"):
        read_questions(saved(content))


def test_one_typed_question():
    assert parse_question(COMPACT.splitlines()[0]) == AUGUST
    assert parse_question(PRINTED.splitlines()[0]) == AUGUST
    with pytest.raises(KbvecError, match="neither form"):
        parse_question("august")


def test_workbooks(tmp_path):
    path = tmp_path / "book.xlsx"
    assert read_pairs(workbook(path, Notes="Rated in May", Data=ROWS)).items == PAIRS
    for content in (COMPACT, PRINTED, HEADER + TABLE.format("C", "A")):
        assert read_questions(workbook(path, Data=content, Notes="By,me")).items == QUESTIONS
    with pytest.raises(KbvecError, match="several sheets"):
        read_pairs(workbook(path, Nouns=ROWS, Verbs=ROWS))
    with pytest.raises(KbvecError, match="'Verbs', row 2"):
        read_pairs(workbook(path, Nouns=ROWS, Verbs=ROWS.replace("9", "x")))


def test_reading_imports_no_heavy_library(saved):
    program = (
        "import sys; from kbvec.evaluation.benchmarks.reading import read_pairs;"
        "read_pairs(sys.argv[1]);"
        "sys.exit(len({'pandas', 'gensim', 'openpyxl'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program, saved(ROWS)]).returncode == 0
