"""Separators, headers and the lines around a table."""

import pytest

from kmeans_ref import KMeansError

POINTS = [(1.5, 20), (3, -4.25), (5, 6)]
PLAIN = "x,y\n1.5,20\n3,-4.25\n5,6\n"
ROWS = PLAIN[4:]
GERMAN = PLAIN.replace(",", ";").replace(".", ",")

SAME_TABLE = {
    "semicolons": PLAIN.replace(",", ";"),
    "decimal commas": GERMAN,
    "tabs": PLAIN.replace(",", "\t"),
    "tabs that align": "x\t\ty\n1.5\t20\n3\t\t-4.25\n5\t\t6\n",
    "bars": GERMAN.replace(";", "|"),
    "runs of spaces": "  x     y\n1.5    20 \n  3 -4.25\n  5 \t  6\n",
    "spaces and decimal commas": GERMAN.replace(";", " "),
    "a space after each comma": PLAIN.replace(",", ", "),
    "quotes": '"x","y"\n"1.5","20"\n"3","-4.25"\n"5","6"\n',
    "quoted decimal commas": 'x,y\n"1,5",20\n3,"-4,25"\n5,6\n',
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "no last line end": PLAIN.strip(),
    "a byte-order mark": "\ufeff" + PLAIN,
    "blank rows": "\n\nx,y\n\n1.5,20\n   \n3,-4.25\n,\n5,6\n,\n\n",
    "a trailing separator": PLAIN.replace("\n", ",\n"),
    "a trailing separator on the data only": "x,y\n" + ROWS.replace("\n", ",\n"),
    "a title": "Sales report\n" + PLAIN,
    "a padded title": "Sales report,\n,\n" + PLAIN,
    "a title with a comma": "Sales, north\n\n" + PLAIN,
    "a title with a number": "Year,2024\n\n" + PLAIN,
    "a title above spaces": "Sales report\n" + PLAIN.replace(",", " "),
    "comments": "# Exported: 2024-01-05\n# by 3 people\n" + PLAIN + "#end\n",
    "many comments": "# a note\n" * 300 + PLAIN,
    "a header as a comment": "# " + PLAIN.replace(",", " "),
    "a line for Excel": "sep=;\n" + GERMAN,
    "a code fence": f"```csv\n{PLAIN}```\n",
    "units": "x,y\n(cm),kg\n" + ROWS,
    "years under the names": "t,x,y\n,2023,2024\na,1.5,20\nb,3,-4.25\nc,5,6\n",
    "a ruler": "| t | x | y |\n|---|--:|--:|\n| a | 1.5 | 20 |\n| b | 3 | -4.25 |\n| c | 5 | 6 |\n",
    "a padded footnote": PLAIN + ",\nSource: made up,\n",
    "R's unquoted row numbers": "x\ty\n15\t1.5\t20\n7\t3\t-4.25\n31\t5\t6\n",
    "spaces, text and decimal commas": 't x y\n"A b" 1,5 20\nc 3 -4,25\n"D e" 5 6\n',
    "units and a dash": "x,y\n-,m/s\n" + ROWS,
    "spaces, and commas in text and numbers": 't x y\nA 1,5 20,0\nB 3,0 (4,25)\n"C, d" 5,0 6,0\n',
    "group names": "Values,\n" + PLAIN,
    "a footnote": PLAIN + "\nSource: made up\n",
    "R's short header": '"x" "y"\n"1" 1.5 20\n"7" 3 -4.25\n"3" 5 6\n',
    "other separators in text": "x,y,t\n1.5,20,a;1;2\n3,-4.25,b|3\n5,6,c\t4 5\n",
    "a line break in text": 'x,y,t\n1.5,20,"a\n7,8"\n3,-4.25,b\n5,6,c\n',
    "a NUL in text": "x,y,t\n1.5,20,a\0\n3,-4.25,b\n5,6,c\n",
    "names that start with #": "t,x,y\n# a,1.5,20\n#,3,-4.25\n#c,5,6\n",
    "short rows that lack only text": "x,y,t\n1.5,20\n3,-4.25,b\n5,6\n",
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_the_form_of_a_table_changes_nothing(read, text):
    table = read(text)
    assert (table.columns, table.points) == (["x", "y"], POINTS)


@pytest.mark.parametrize("top", ["", "\ufeff", "Report\n", "Sales report\n\n", "# made: today\n"])
@pytest.mark.parametrize(
    "rows", [ROWS, GERMAN[4:], ROWS.replace(",", " "), ROWS.replace(",", "\t")]
)
def test_without_a_header_no_row_is_lost(read, top, rows):
    table = read(top + rows)
    assert (table.columns, table.points) == (["1", "2"], POINTS)


@pytest.mark.parametrize(
    ("text", "options", "points"),
    [
        ("1\n2.5\n", {}, [(1,), (2.5,)]),
        ("unit price\n1\n \n2.5\n", {}, [(1,), (2.5,)]),
        ("Sales report\nprice\n1\n2.5\n", {}, [(1,), (2.5,)]),
        ("price\n1,5\n2,5\n", {}, [(1.5,), (2.5,)]),
        ("price\n1 200\n980\n", {}, [(1200,), (980,)]),
        ("price,\n1.5,\n2,\n", {}, [(1.5,), (2,)]),
        ("1,5\n2,5\n", {}, [(1, 5), (2, 5)]),
        ("1,5\n2,5\n", {"decimal": ","}, [(1.5,), (2.5,)]),
        ("Weight, kg\n1,5\n2,5\n", {"decimal": ","}, [(1.5,), (2.5,)]),
        ("a, b\n1,5\n2,5\n", {"decimal": "."}, [(1, 5), (2, 5)]),
        ("1,5 2,5\n3,5 4,5\n", {}, [(1.5, 2.5), (3.5, 4.5)]),
        ("31 Jan 2024,5,1\n2 Feb 2024,6,2\n", {}, [(5, 1), (6, 2)]),
        ("Shop 1,5\nShop 2,6\n", {"decimal": "."}, [(5,), (6,)]),
        ("Shop 1,5\nShop 2,6\n", {"decimal": ","}, [(1.5,), (2.6,)]),
        ("1,2,a;3\n4,5,b\n6,7,c\n", {}, [(1, 2), (4, 5), (6, 7)]),
        ("1, 2\n3, 4\n", {}, [(1, 2), (3, 4)]),
        (
            't x y\n"A b" 0,5 (0,5)\nc 1,5 2,5\n"D, e" 3,5 4,5\n',
            {},
            [(0.5, -0.5), (1.5, 2.5), (3.5, 4.5)],
        ),
        ("x\n(20,09)\n(78.518,94)\n", {}, [(-20.09,), (-78518.94,)]),
        ("x\n(701,62)\n3,50\n", {}, [(-701.62,), (3.5,)]),
        ("7,8\n", {}, [(7, 8)]),
        ("land,2019,2020\nA,1,2\nB,3,4\n", {"header": True}, [(1, 2), (3, 4)]),
        (",2019,2020\nA,1,2\nB,3,4\n", {}, [(1, 2), (3, 4)]),
        ("x,0,1\n5,1,2\n6,3,4\n", {}, [(5, 1, 2), (6, 3, 4)]),
        ("0,1\n3,4\n", {"header": False}, [(0, 1), (3, 4)]),
        ("PM2.5\n1\n2\n", {}, [(1,), (2,)]),
        ("2024 sales\n1\n2\n", {}, [(1,), (2,)]),
        ("Na\n1\n2\n", {}, [(1,), (2,)]),
    ],
)
def test_narrow_and_unusual_tables_are_read_right(read, text, options, points):
    assert read(text, **options).points == points


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("land,2019,2020\nA,1,2\nB,3,4\n", "line 1 .* --header or --no-header"),
        ("0,1\n3,4\n5,6\n", "--header or --no-header"),
        ("0\n3.5\n5.0\n6.1\n", "--header or --no-header"),
        *[(f"{cell}\n1\n2\n", "line 1 .* --header") for cell in ("98O", "inf", "#REF!", "ca. 1.5")],
        ('""\n1\n2\n', "line 1, .*--drop-missing"),
        ("98O,1\n3,4\n5,6\n", "--header or --no-header"),
        ("s,400,410,420\na,.1,.2,.3\nb,.1,.2,.3\nc,.1,.2,.3\n", "--header or --no-header"),
        ("Weight, kg\n1,5\n2,5\n", "one number or two; pass --decimal"),
        ("Shop 1,5\nShop 2,6\n", "one number or two; pass --decimal"),
        ("7,555 1234\n8,555 9876\n", "one number or two; pass --decimal"),
        ("1,05\n2,50\n", "one number or two; pass --decimal"),
        ("NA,NA\n1,2\n3,4\n", "line 1, .*--drop-missing"),
        ("x,y\nNA,NA\n1,2\n", "line 2, .*--drop-missing"),
        ("x\nabc\n1\n2\n", 'line 2, column "x" is "abc"'),
        ("name,x,y\nAnn,a,b\nBo,1,2\nCy,3,4\n", 'line 2, column "x" is "a"'),
        ("x,y\n1,2\n3\n4,5\n", 'line 3, column "y" is empty'),
        ("x,y\n1,2\n3,4,5\n6,7\n", r"line 3 .* has 3 cells"),
        ("name,x\nAnn,1,5\nBo,2,5\n", r"line 2 .* has 3 cells"),
        ("x y t\n1 2 a\n3 b\n4 5 c\n", r"line 3 .* has 2 cells"),
        ('x,t\n1,"a\n2,b\n3,c\n', "line 2 opens a quote"),
        ('x,t\n1,"a\n2,b\n3,"c\n', "line 2 opens a quote"),
        ("x,y\n1,2\n3,4\n\nx,y\n5,6\n", 'line 5, column "x" is "x"'),
        ("x,y\n<0.1,<0.5\n1,2\n3,4\n", 'line 2, column "x" is "<0.1"'),
        ("t,x\na,1\nb,2\nAnn Lee,\n", "line 4, .*--drop-missing"),
        ("store,1,2,3\nA,10,25,30\nB,30,40,22\n", "--header or --no-header"),
        ("s,400.5,410.5,420.5\na,.1,.5,.3\nb,.4,.2,.3\n", "--header or --no-header"),
        ("582\n68,29\n7,5\n", "one number or two; pass --decimal"),
        ("x y t\n 22.5 a\n19.5  b\n", "line 2 .* write NA for a blank"),
        ("  x    y    z\n1.5         3\n     2.5    4\n", "line 2 .* write NA for a blank"),
        ('x t y z\n "A b" 905 23,3\n979 c  \n', "write NA for a blank"),
        ("77,05  70,51  839\n55,83         649\n66,53  42,59  481\n", "line 2 .* write NA"),
        ("x,y\n-,-\n1,2\n", "line 2, .*--drop-missing"),
        ("", "is empty"),
        ("x,y\n", "no data rows"),
        ("a,b\nc,d\n", "no column to use"),
        (PLAIN.encode("utf-16"), "--encoding utf-16$"),
        (PLAIN.encode("utf-16-be"), "--encoding utf-16-be"),
        (b"PK\3\4\x14\0", "save it as CSV"),
    ],
)
def test_a_doubtful_or_broken_table_is_refused_with_its_cause(read, text, message):
    with pytest.raises(KMeansError, match=message):
        read(text)


def test_every_line_that_is_left_out_is_said(read):
    notes = read("Sales report\nx,y\ncm,kg\n" + ROWS + "Source: made up\n").notes
    assert len(notes) == 3
    for note, line in zip(notes, ['1 ("Sales report")', '3 ("cm,kg")', '7 ("Source: made up")']):
        assert f"line {line}" in note


@pytest.mark.parametrize("text", ["x,y\n1,2\n,\n3,4\n", "x\n1\n\n3\n"])
def test_a_row_of_blank_cells_amid_the_data_is_said(read, text):
    table = read(text)
    assert table.notes == ["left out 1 blank or comment line amid the data, first on line 3"]
    assert table.for_all_rows("ab") == ["a", None, "b"]


def test_a_name_may_hold_a_line_break(read):
    assert read('x,"unit\r\ncost"\n1,2\n3,4\n').columns == ["x", "unit cost"]


def test_years_are_names_although_one_value_looks_like_a_year(read):
    rows = "".join(f"r{i},{i},{1999 * i}\n" for i in range(9))
    assert read(",1951,1956\n" + rows).columns == ["1951", "1956"]


def test_a_name_in_another_encoding_points_to_the_option(read):
    assert "--encoding" in read("Größe;y\n1;2\n".encode("cp1252")).notes[0]


def test_line_numbers_count_titles_blanks_and_breaks_inside_cells(read):
    with pytest.raises(KMeansError, match='line 7, column "x"'):
        read('Title\n\nx,t\n1,"a\nb"\n\n2x,c\n3,d\n')


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_the_given_encoding_is_used(read, encoding):
    table = read("Größe;y\n1,5 €;2\n".encode(encoding), encoding=encoding)
    assert (table.columns, table.points) == (["Größe", "y"], [(1.5, 2)])


def test_a_currency_sign_in_another_encoding_does_not_hide_its_column(read):
    with pytest.raises(KMeansError, match="--encoding"):
        read("x;y\n1,5 €;2\n3 €;4\n".encode("cp1252"))


@pytest.mark.parametrize(
    "text, points",
    [
        (
            'x y\n(4,004,645.97) "1,999 €"\n2,003.00 "5,195,944 €"\n',
            [(-4004645.97, 1999), (2003, 5195944)],
        ),
        (
            'x note y\n0.47 a;b (856,116.79)\n1,993.00 "two\nlines" 2,013.00\n',
            [(0.47, -856116.79), (1993, 2013)],
        ),
        (
            "x y\n$1,961.00 (0.01)\n$1.00 1,946.00\n-$30.16 (1,973.00)\n$1.00 1,946.00\n",
            [(1961, -0.01), (1, 1946), (-30.16, -1973), (1, 1946)],
        ),
    ],
)
def test_grouping_commas_between_spaces_cost_no_rows(read, text, points):
    assert read(text).points == points
