import csv
import io

import openpyxl
import pytest

from oddslab.grading.intake import IntakeError, read_roster

PLAIN = [
    ["student_id", "name", "email"],
    ["00123", "Okafor, Ada", "ada@example.edu"],
    ["00456", "José O’Ruiz; Jr", "jose@example.edu"],
]
CANVAS = [
    ["Student", "ID", "SIS Login ID", "Section", "Homework 1 (70412)"],
    ["", "", "", "", "Manual Posting"],
    ["    Points Possible", "", "", "", "10.00"],
    ["Okafor, Ada", "48213", "00123", "A", ""],
    ["José O’Ruiz; Jr", "48214", "00456", "A", ""],
    ["Student, Test", "48999", "0a1b2c", "A", ""],
]
MOODLE = [
    ["Identifier", "Full name", "ID number", "Grade"],
    ["Participant 77301", "Okafor, Ada", "00123", ""],
    ["Participant 77302", "José O’Ruiz; Jr", "00456", ""],
]


def as_csv(rows, separator=",", encoding="utf-8", newline="\r\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(*sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes on the course"])
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append([int(cell) if cell.isdigit() else cell for cell in row])
            for cell in sheet[sheet.max_row]:
                cell.number_format = "00000"
    book.save(content)
    return content.getvalue()


SAVES = {
    "clean": as_csv,
    "semicolons": lambda rows: as_csv(rows, ";"),
    "separator hint": lambda rows: b"sep=;\r\n" + as_csv(rows, ";"),
    "tabs": lambda rows: as_csv(rows, "\t"),
    "byte-order mark": lambda rows: as_csv(rows, encoding="utf-8-sig"),
    "Windows-1252": lambda rows: as_csv(rows, encoding="cp1252"),
    "Unicode text": lambda rows: as_csv(rows, "\t", "utf-16"),
    "old Mac line ends": lambda rows: as_csv(rows, newline="\r"),
    "capitals": lambda rows: as_csv([[cell.upper() for cell in rows[0]], *rows[1:]]),
    "empty rows": lambda rows: as_csv([r for row in rows for r in ([], row, ["", "", ""])]),
    "empty first column": lambda rows: as_csv([["", *row] for row in rows]),
    "title": lambda rows: as_csv([["Epidemiology 101, spring"], ["Name", "Class A"], [], *rows]),
    "total": lambda rows: as_csv([*rows, ["Total", "2"]]),
    "source": lambda rows: as_csv([*rows, ["Source: registry"], ["---"]]),
    "accents apart": lambda rows: as_csv(rows).replace("é".encode(), "e\u0301".encode()),
    "repeated row": lambda rows: as_csv([*rows, rows[0], rows[-1]]),
    "spaces": lambda rows: as_csv([[f" {cell}\xa0" for cell in row] for row in rows]),
    "protected zeros": lambda rows: as_csv(rows).replace(b"00123", b'="00123"'),
    "workbook": as_xlsx,
}


@pytest.fixture
def read(tmp_path):
    def read(data):
        path = tmp_path / ("class.xlsx" if data.startswith(b"PK") else "class.csv")
        path.write_bytes(data)
        return read_roster(path)

    return read


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize(
    ("rows", "layout"), [(PLAIN, "plain"), (CANVAS, "Canvas"), (MOODLE, "Moodle")]
)
def test_however_it_was_saved_a_roster_reads_the_same(read, rows, layout, save):
    roster = read(SAVES[save](rows))
    assert roster.lms == layout
    students = [(entry.ids[0], entry.name) for entry in roster.rows]
    assert students == [("00123", "Okafor, Ada"), ("00456", "José O’Ruiz; Jr")]


def test_first_and_last_names_are_joined_and_one_column_is_enough(read):
    assert read(b"Surname,First Name,NetID\nOkafor,Ada,ao\n").rows[0].name == "Ada Okafor"
    assert [e.ids for e in read(b"username\nao\nbl\n").rows] == [("ao",), ("bl",)]
    assert [e.name for e in read(b'name\n"Okafor, Ada"\n').rows] == ["Okafor, Ada"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "it is empty"),
        (b"00123,Ada\n00456,Bo\n", "starts with “00123”, “Ada”"),
        (b"id,name\n", "no students"),
        (b"id,name\n1,Ada\n1,Bo\n", "Rows 2 and 3 .* both Ada and Bo"),
        (b"id,name\n1.23457E+11,Ada\n", "Row 2 .*1.23457E.*rounded"),
        (b"name,id\nOkafor, Ada,1\n", "Row 2 .* more cells"),
        (b'id,name\n1,"Ada\n2,Bo\n3,Cy\n', "Row 2 .* quotation mark"),
        (b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
        (b"PK\3\4", "could not be read as an Excel workbook"),
    ],
)
def test_a_roster_that_cannot_be_trusted_is_refused_with_the_cause(read, data, cause):
    with pytest.raises(IntakeError, match=cause):
        read(data)


@pytest.mark.parametrize(
    ("name", "encoding", "garbled"),
    [("José", "mac_roman", "JosŽ"), ("Łukasz", "cp1250", "£ukasz"), ("Иван", "cp1251", "Èâàí")],
)
def test_names_in_another_encoding_are_never_garbled_in_silence(read, name, encoding, garbled):
    roster = read(f"id,name\n1,{name}\n2,Bo\n".encode(encoding))
    assert [row.ids for row in roster.rows] == [("1",), ("2",)]
    assert f"“{garbled}”. If any of that is garbled, save the file as" in roster.notes[0]


@pytest.mark.parametrize("encoding", ["ascii", "utf-8", "utf-8-sig", "utf-16"])
def test_an_encoding_that_is_certain_gets_no_note(read, encoding):
    assert read("id,name\n1,Łukasz\n".encode(encoding, "replace")).notes == ()


def test_a_class_split_over_sheets_is_refused(read):
    with pytest.raises(IntakeError, match="more than one sheet"):
        read(as_xlsx(PLAIN[:2], PLAIN[::2]))


def test_a_second_block_is_read_if_its_headings_are_the_same(read):
    text = "id,name\nada,Ada Demo\nSection B,\n{}\nbo,Bo Demo\n"
    assert [row.name for row in read(text.format("id,name").encode()).rows] == [
        "Ada Demo",
        "Bo Demo",
    ]
    with pytest.raises(IntakeError, match=r"Row 4 .* starts a second table"):
        read(text.format("name,id").encode())
