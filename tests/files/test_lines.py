"""Every line is accounted for, and the advice of each refusal works."""

import re
import tracemalloc
from random import Random

import pytest

from kmeans_ref import KMeansError
from kmeans_ref.files.labelled import labelled


def lines(text):
    return text.replace(" / ", "\n") + "\n"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('name,x,y / "Big Al,1,2 / Bo,3,4 / Cy,3,5 / TV 40",5,6 / Di,7,8', 2),
        ('name,x,y / A,1,2 / ",3,4 / ",5,6 / B,7,8', 3),
        ('x,y,name / 1,2,A / 3,4," / 5,6," / 7,8,B', 3),
        ('x y t / 1 2 a / # the "best / 3 4 b" / 5 6 c', 3),
        ('x,t,u / 1,5" nail,"a / 2,b,c / 3,d,e', 2),
    ],
)
def test_a_stray_quote_loses_no_row(read, text, line):
    with pytest.raises(KMeansError, match=f"line {line} opens a quote"):
        read(lines(text))


def test_a_cell_of_several_lines_may_hold_commas_and_numbers(read):
    text = 'x,y,review\n1,2,"good, cheap, quick\npaid 1,200 in May, 2020\nthanks"\n3,4,b\n'
    assert read(text).points == [(1, 2), (3, 4)]


@pytest.mark.parametrize(
    ("text", "message", "options", "points"),
    [
        ("6 2 / 1 1 / 1 2 / 2 1 / 8 8 / 8 9 / 9 8", "--skip 1 ", {"skip": 1}, 6),
        ("6 2 / 1 1 / 1 2 / 2 1 / 8 8 / 8 9 / 9 8", "--no-header", {"header": False}, 7),
        ("3 / 1.5 1 / 1 2 / 2 1", "--skip 1 ", {"skip": 1}, 3),
        ("a\tb\tt / c\tc\td / \t\tclass / 1\t2\tu / 3\t4\tv", "--skip 3 ", {"skip": 3}, 2),
        ("Year,2024 / x,y / 1,2 / 3,4", "--skip 1 ", {"skip": 1}, 2),
        ("s,x,y / Total,60,66 / A,10,11 / B,20,22", "--totals drop", {"totals": "drop"}, 2),
        ("s,x,y / Total,60,66 / A,10,11 / B,20,22", "--totals keep", {"totals": "keep"}, 3),
        ("x,y / 1,2 / 3,lost / 5,6", "--missing lost,", {"missing": ["lost"]}, 2),
        ("x / 1 / $gap / 5", r"--missing '\$gap'", {"missing": ["$gap"]}, 2),
        ("t  x  unit cost / a  1  2 / b  3  4", "quote text with spaces.*--skip", {"skip": 1}, 2),
        (
            "x y, / 1.5 2, / 3 4,",
            "two kinds of separator.*--separator space",
            {"separator": " "},
            2,
        ),
        ("x y,t / 1.5 2,a / 3 4,b", "two kinds of separator", {"separator": " "}, 2),
        ("x y,z / 1.5 2,3 / 3 4,5", "two kinds.*--separator ,", {"separator": ","}, 2),
        ("Report /  / 1,2 / 3,4", "one number or two.*--separator ,", {"separator": ","}, 2),
        ("x,a b / 1,2 / 3,4 / 5,six", "--ignore 'a b'$", {"ignore": ["a b"]}, 3),
        ("1,05 / 2,50", "--separator , for two", {"separator": ","}, 2),
        ("1,200.5 / 980 / 2,300.5", "--separator none", {"separator": ""}, 3),
        ("+1 1:10 2:20 / -1 1:20 2:11", "libsvm", {"separator": " "}, 2),
        ("1 12:30 / 2 14:45", "libsvm.*--separator space", {"separator": " "}, 2),
        ("1 1:1 2:10 / 2 1:3 2:4", "libsvm.*--separator space", {"separator": " "}, 2),
    ],
)
def test_the_option_that_a_refusal_names_settles_it(read, text, message, options, points):
    with pytest.raises(KMeansError, match=message):
        read(lines(text), drop_missing=True)
    assert len(read(lines(text), drop_missing=True, **options).points) == points


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("name x y / A 1 2 / # 3 4 / B 5 6", [(1, 2), (3, 4), (5, 6)]),
        ("x y / 1 2 / # 2 clusters / 5 6", [(1, 2), (5, 6)]),
        ("#f00,255,0 / #0f0,0,255", [(255, 0), (0, 255)]),
        ("@DATA / 410001,150010 / 410002,150020", [(410001, 150010), (410002, 150020)]),
        ("x,y / a,1,10 / b,2,11", [(1, 10), (2, 11)]),
        ('"t","x" / "say \\"hi\\", Bo",1 / "5\\"",2 / "C:\\",3', [(1,), (2,), (3,)]),
        ("title,bpm / Hello,120 / 3,135 / Roar,90", [(120,), (135,), (90,)]),
        ("land,2019,2020,2021 / A,1,2,3 / B,4,5,7", [(1, 2, 3), (4, 5, 7)]),
        ("x,note / 1,a / 2,b / 5,Total / 4,in total", [(1,), (2,), (5,), (4,)]),
        ("name,note,x / A,a,1 / B,b,2 / C,total,5", [(1,), (2,), (5,)]),
        ("x y / 1 2 / 3 4 / Source: made up", [(1, 2), (3, 4)]),
        ("wind,0-1,1-2,2+ / N,1,2,3 / S,4,5,7", [(1, 2, 3), (4, 5, 7)]),
        ('# made 2024 / "24","9.5" / "37","2.5"', [(24, 9.5), (37, 2.5)]),
        ("x,y /  / 1,2 /  / 3,4", [(1, 2), (3, 4)]),
        ("x /  / 1,2 /  / 3,4", [(1.2,), (3.4,)]),
        ("# a; b / x,tags / 1.5,a;1 / 2.5,b;2", [(1.5,), (2.5,)]),
        ("# my data / 1,5 / 2,6", [(1, 5), (2, 6)]),
        ("``` / 1,5 / 2,6 / ```", [(1, 5), (2, 6)]),
        ("x,y / # in cm / 1,5 / 2,6", [(1, 5), (2, 6)]),
        ("x,tags /  / 1.5,a;1 / 2.5,b;2", [(1.5,), (2.5,)]),
        ("Sales, north /  / 56|65,4 / 64|85,0", [(56, 65.4), (64, 85)]),
        ('"unit cost" / 1 200 / 3 400', [(1200,), (3400,)]),
        ("x y / 1 2 / 3 4 /  / The data are from 2020.", [(1, 2), (3, 4)]),
    ],
)
def test_a_table_that_could_mislead_is_read_right(read, text, points):
    assert read(lines(text)).points == points


@pytest.mark.parametrize(
    "text",
    ["x y / 1 2 / # 3 4 / 5 6", "name,x / A,1 / #5 shop / B,2", "x,y / 1,2 / #N/A,#N/A / 5,6"],
)
def test_a_row_that_resembles_a_comment_is_not_passed_over(read, text):
    with pytest.raises(KMeansError, match="line 3"):
        read(lines(text))


def test_a_comment_amid_the_data_is_named_and_an_empty_line_is_no_row(read):
    table = read(lines("# made up / x,y / 1,2 /  / # later, more / 3,4 / # end"))
    assert table.for_all_rows("ab") == ["a", None, "b"]
    assert [re.search(r"line (\d)", note)[1] for note in table.notes] == ["1", "5", "7"]


def test_subtotals_are_found_wherever_they_stand(read):
    north, south = "N,a,1,5 / N,b,2,5 / N,c,4,5", "S,a,2,1 / S,b,2,2 / S,c,2,2"
    text = lines(f"r,s,x,y / {north} / N,Total,7,15 / {south} / S Total,,6,5 / Grand Total,,13,20")
    table = read(text, totals="drop")
    assert list(table.kept) == [0, 1, 2, 4, 5, 6]
    written, _ = labelled(table.sheet, table.for_all_rows([0] * 6))
    assert written.decode().splitlines()[3:5] == ["N,c,4,5,0", "N,Total,7,15,"]


def test_any_character_can_be_named_as_the_separator(read):
    assert read("x:y\n1:2\n3:4\n", separator=":").points == [(1, 2), (3, 4)]


TEXTS = ["Ann", "Bo", "Cy", "Di", '"Al', 'TV"', '"', '"a b"', "#", "#5", "#x", "NA", '"x\ny"', "'"]
OTHERS = ["", "# a note", "#end", '# the "best', "# a, b", "```"]


@pytest.mark.parametrize("count", [300, pytest.param(12_000, marks=pytest.mark.slow)])
def test_each_line_with_numbers_is_a_labelled_row_a_dropped_row_or_an_error(read, count):
    outcomes = []
    for seed in range(count):
        random = Random(seed)
        separator, d, place = random.choice(",;\t| "), random.randint(1, 3), random.randint(0, 3)
        rows, expected = [], []
        for i in range(random.randint(3, 8)):
            cells = [f"{10 + i}.{j + 1}5" for j in range(d)]
            if i > 1 and random.random() < 0.15:
                cells[random.randrange(d)] = "NA"
            else:
                expected.append(tuple(map(float, cells)))
            cells.insert(place, random.choice(TEXTS if random.random() < 0.4 else TEXTS[:4]))
            rows.append(separator.join(cells))
        if random.random() < 0.7:
            names = list("xyz"[:d])
            names.insert(place, "name")
            rows.insert(0, separator.join(names))
        for _ in range(random.randrange(3)):
            rows.insert(random.randint(0, len(rows)), random.choice(OTHERS))
        text = random.choice(["\n", "\r\n"]).join(rows)
        try:
            points = read(text, drop_missing=True).points
        except KMeansError as error:
            assert re.search(r"line \d|no column to use", str(error)), text
            outcomes.append("refused")
        else:
            assert points == expected, text
            outcomes.append("read")
    assert outcomes.count("read") > outcomes.count("refused") > 50


def test_a_long_run_of_spaces_is_written_back(read):
    text = f"x t\n1{' ' * 900_000}-b(\n3 c\n"
    assert labelled(read(text).sheet, [0, 1])[1] == 1


def peak_memory(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.slow
def test_comments_above_a_table_cost_little_memory(read):
    text = "#\n" * 500_000 + "x,y\n1,2\n3,4\n"
    assert peak_memory(lambda: read(text)) < 60e6


@pytest.mark.slow
@pytest.mark.parametrize("separator", ", ")
def test_wide_lines_under_narrow_ones_are_refused_before_they_are_cut(read, separator):
    text = (f"1{separator}2\n" * 300 + (f"1{separator}" * 100_000 + "1\n") * 210).encode()

    def refuse():
        with pytest.raises(KMeansError, match="20,000,000 cells"):
            read(text)

    assert peak_memory(refuse) < 3 * len(text)


@pytest.mark.parametrize("filler", [" ", "1", "-", "(", "1,"])
def test_a_very_long_cell_is_read_and_written(read, filler):
    """A pattern that backtracks would take minutes here."""
    cell = f'"a{filler * 40_000}b"' if filler != "1" else f"{filler * 40_000}bb"
    table = read(f"x,{cell},t\n1,2,-{cell[1:-1].replace(',', '')}\n3,4,{cell}\n")
    assert table.points == [(1, 2), (3, 4)]
    assert labelled(table.sheet, [0, 1])[0].endswith(b",1\n")
