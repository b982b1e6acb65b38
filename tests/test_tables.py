from pathlib import Path

import pytest

from bench.data.tables import parse_seconds, read_table
from bench.errors import UserError

EXPECTED = [
    {"path": "a.jpg", "label": "पताका", "group": ""},
    {"path": "b, c.jpg", "label": "two", "group": ""},
]


def read(content):
    Path("table.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(Path("table.csv"), ["path", "label"], ["group"])


@pytest.mark.parametrize(
    "text",
    [
        'path,label\na.jpg,पताका\n"b, c.jpg",two\n',
        "\ufeffpath;label\r\na.jpg;पताका\r\nb, c.jpg;two",
        "path\tlabel\ra.jpg\tपताका\rb, c.jpg\ttwo\r",
        'LABEL , Notes, Path\nपताका , x, a.jpg\ntwo,, "b, c.jpg"\n',
        'My "photos, by label\n\npath;label;;\n;;;\na.jpg;पताका;;\n\nb, c.jpg;two\n',
        "path;label;group\na.jpg;पताका\npath;label;group\nb, c.jpg;two;\n",
    ],
)
def test_tables_as_people_save_them_read_alike(text):
    assert [row.cells for row in read(text)] == EXPECTED


def test_a_row_knows_its_line():
    assert [row.line for row in read('Title\npath,label\n\na,"two\nlines"\nb,c\n')] == [4, 6]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no header"),
        ("Title\npath,class\na,b\n", "line 2: the header has no 'label' column"),
        ("path,label,Label\na,b,c\n", "line 1: two columns are named 'label'"),
        ("path,label\na,b\nc,d,e\n", "line 3: there are 3 cells"),
        ('path,label\na,"b\nc,d\n', "line 2: a double quote opens"),
        ("path,label\na,caf\xe9\n".encode("cp1252"), "line 2: this is not UTF-8"),
        ("path,label\na,b\n".encode("utf-16"), "line 1: this is not UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_line(content, message):
    with pytest.raises(UserError, match=f"table.csv.*{message}"):
        read(content)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("75", 75),
        ("1.250", 1.25),
        ("1,5", 1.5),
        ("5E-01", 0.5),
        ("0,250", 0.25),
        ("1:15.5", 75.5),
        ("90:00", 5400),
        ("1:02:03,250", 3723.25),
    ],
)
def test_times(text, seconds):
    assert parse_seconds(text) == seconds


@pytest.mark.parametrize("text", ["", "-1", "nan", "1:75", "1:5", "1:60:00", "0:01:02:03", "1,250"])
def test_what_is_no_time_or_may_be_two_is_refused(text):
    with pytest.raises(ValueError, match=f"'{text}'"):
        parse_seconds(text)
