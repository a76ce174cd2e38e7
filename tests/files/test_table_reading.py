import csv
import io
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbvec.errors import KbvecError
from kbvec.files.input import reading, tables
from kbvec.files.input.cells import case_changes, parse_number
from kbvec.files.output.spreadsheet import to_csv


def read_tables(path):
    return tables.read_tables(reading.Reading(path))


WORDS = st.sampled_from(["null", "NA", "café", "€uro", "½", "a, b", "c; d", 'say "x"', "#tag", "x"])


@given(
    rows=st.lists(st.lists(WORDS, min_size=3, max_size=3), min_size=1, max_size=6),
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_what_a_spreadsheet_saves_reads_back(tmp_path_factory, rows, separator, encoding, ending):
    rows = [["one", "two", "three"], *rows]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    assert [row.cells for row in read_tables(path)[0].rows] == rows


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ('sep=;\n;a, b;c\n;;\n; "d" ;e;\n', [(2, ["a, b", "c"]), (4, ["d", "e"])]),
        ('# note\n"a\nb",c\nd,e\n', [(2, ["a\nb", "c"]), (4, ["d", "e"])]),
        ('a\tb\n"\tc\nd\te\n', [(1, ["a", "b"]), (2, ['"', "c"]), (3, ["d", "e"])]),
        ("a  b 1,5\nc d 2,5\n", [(1, ["a", "b", "1,5"]), (2, ["c", "d", "2,5"])]),
    ],
)
def test_rows_keep_their_line_numbers(tmp_path, content, rows):
    (tmp_path / "t.txt").write_text(content)
    assert read_tables(tmp_path / "t.txt")[0].rows == rows


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", b'a,b\n"c,d\ne,f\n', "line 2: a quotation mark"),
        ("t.csv", b"", "is empty"),
        ("t.csv", b"# only this\n,,\n", "only comments"),
        ("t.csv", b"PK\x03\x04\0\0", "not plain text"),
        ("t.csv", b"a,b\n" * 11, "more than 10 lines"),
        ("t.xlsx", b"a,b\n", "not a workbook"),
        ("t.pdf", b"a,b\n", r"Save it as \.xlsx"),
    ],
)
def test_broken_tables(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(reading, "MAX_LINES", 10)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(KbvecError, match=message):
        read_tables(tmp_path / name)


def test_a_workbook_gives_its_visible_sheets(tmp_path):
    book = openpyxl.Workbook()
    book.active["B3"], book.active["C3"] = " null ", 1.5
    book.create_sheet("Empty")
    hidden = book.create_sheet("Hidden")
    hidden["A1"], hidden.sheet_state = "old", "hidden"
    book.save(tmp_path / "t.xlsx")
    (table,) = read_tables(tmp_path / "t.xlsx")
    assert table.rows == [(3, ["null", "1.5"])]
    assert table.place(table.rows[0]).endswith("t.xlsx, sheet 'Sheet', row 3")


def test_an_overblown_workbook_is_not_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(34 << 20))
    with pytest.raises(KbvecError, match="times its size"):
        read_tables(tmp_path / "t.xlsx")


def test_numbers_and_words():
    cells = ["1,5", "−2.5", "1e-1", "50 %", ".5", "nan", "inf", "1_0", "1e999", ""]
    assert list(map(parse_number, cells)) == [1.5, -2.5, 0.1, 0.5, 0.5, *[None] * 5]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("BIG,LARGE/AIDS,DISEASE", "big,large/aids,disease"),
        ("Big,Large/AIDS,HIV Infection/X-Ray,Scan", "big,large/AIDS,HIV infection/x-ray,scan"),
        ("Big,large/Fast,quick/Ice cream,sorbet", "big,large/fast,quick/ice cream,sorbet"),
        ("BIG,large/FAST,quick/HAPPY,glad", "big,large/fast,quick/happy,glad"),
        ("TRUE,right/big,large", "true,right/big,large"),
        ("ALL,leukemia/big,large/Paris,city/fast,quick", None),
        ("ALL,acute leukemia/MI,heart attack/TB,tuberculosis", None),
        ("ALL,leukemia/AIDS,infection/MI,infarction", None),
        ("Paris,city", None),
    ],
)
def test_capitals_are_typography_only_where_a_column_has_them_throughout(typed, meant):
    rows = [row.split(",") for row in typed.split("/")]
    changes = case_changes([row[0] for row in rows], [row[1] for row in rows])
    read = "/".join(",".join(changes.get(word, word) for word in row) for row in rows)
    assert read == (meant or typed)


def test_words_stay_text_in_a_spreadsheet_and_numbers_stay_numbers():
    frame = pd.DataFrame(
        {
            "=word": ["=cmd", "-ism", " @a", "a;=b", "well-read"],
            "score": [-0.5, 1, 2, 3, None],
            "mixed": [-1, "+x", None, "b", "c"],
        }
    )
    assert list(csv.reader(io.StringIO(to_csv(frame)))) == [
        ["'=word", "score", "mixed"],
        ["'=cmd", "-0.5", "-1"],
        ["'-ism", "1.0", "'+x"],
        ["' @a", "2.0", ""],
        ["a;'=b", "3.0", "b"],
        ["well-read", "", "c"],
    ]
    assert frame.iloc[0, 0] == "=cmd"
    assert to_csv(frame.set_index("=word")) == to_csv(frame)
