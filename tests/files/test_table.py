"""Numbers, columns, gaps and totals."""

from fractions import Fraction

import pytest

from kmeans_ref import KMeansError
from kmeans_ref.files.answers import read_label_file

from ..support import DATA


def sample(name):
    return (DATA / "tables" / name).read_bytes()


def column(*cells, separator=";"):
    return "".join(f'{name}{separator}"{cell}"\n' for name, cell in zip("tabcdef", ["x", *cells]))


def test_the_sample_files_give_their_right_results(read):
    ids = read(sample("ids.csv"))
    assert (ids.columns, ids.skipped) == (["age", "spend"], {"customer_id": "an identifier"})
    pandas = read(sample("pandas.csv"))
    assert (pandas.columns, pandas.points) == (["0", "1"], [(3, 4), (9, 8), (4, 5), (7, 7)])
    money = read(sample("money.csv"))
    assert list(money.skipped) == ["name", "joined"]
    assert money.points == [(3, 1120.5, 5), (9, 980, 10), (4, -150, 0), (7, 2010, 5)]
    assert read(sample("thousands.csv"), decimal=",").points[0] == (3, 1200)
    assert read(sample("thousands.csv"), decimal=".").points[0] == (3, 1.2)


@pytest.mark.parametrize("drop_missing", [False, True])
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("thousands.csv", r'"1.200", which may be 1.2 or 1200; pass --decimal'),
        ("totals.csv", 'line 6 is labelled "Total"'),
        ("typo.csv", 'line 3, column "spend" is "98O"'),
    ],
)
def test_the_faulty_sample_files_are_refused(read, name, message, drop_missing):
    with pytest.raises(KMeansError, match=message):
        read(sample(name), drop_missing=drop_missing)


@pytest.mark.parametrize("rules", ["default", "exact"])
@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *[(cell, 1234.5) for cell in ("1,234.5", "1.234,5", "1 234,5", "1\u202f234,5", "1'234.5")],
        *[
            (cell, -150)
            for cell in ("($150.00)", "$(150.00)", "-$150", "$-150", "150-", "\u2212150")
        ],
        *[(cell, 12.5) for cell in ("12,50 €", "R$ 12,50", "CHF 12.50", "12.5%", " 12,5 % ")],
        *[
            (cell, 0.5)
            for cell in (".5", ",5", "+0.5", "5E-1", "5,0e-01", "0,500", "\uff10.\uff15")
        ],
        ("1,234,567", 1234567),
        ("1.234.567", 1234567),
        ("12,34,567", 1234567),
        ("$ -  ", 0),
    ],
)
def test_a_number_is_read_however_it_is_dressed(read, cell, value, rules):
    assert read(column(cell, "0"), rules).points == [(value,), (0,)]


@pytest.mark.parametrize(
    "cell",
    [
        *[
            "98O",
            "1_000",
            "inf",
            "1e999",
            "0x10",
            "10²",
            "½",
            "1.2.3",
            "1,23,4.5",
            "--1",
            ".-2",
            "(-1)",
            "1$2",
            "$5%",
            "#DIV/0!",
            "<5",
            "1-2",
        ],
        "1 2",
    ],
)
def test_what_is_not_a_number_is_never_read_as_one(read, cell):
    with pytest.raises(KMeansError, match='line 3, column "x"'):
        read(column("1.5", cell, "2"), drop_missing=True)


@pytest.mark.parametrize("cells", [("$1", "€2"), ("5%", "0.05"), ("1.5", "2,5"), ("1,5", "2.5")])
def test_a_column_keeps_one_unit_and_one_decimal_mark(read, cells):
    with pytest.raises(KMeansError, match='line 3, column "x"'):
        read(column(*cells))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (column("1.200", "0.125"), 1.2),
        (column("1.200", "3,5"), 1200),
        (column("1.200", "1.200.000"), 1200),
        ("x;y\n1.200;3,5\n", 1200),
        ("x;y\n1.200;3.5\n", 1.2),
        ("x,y\n1.200,3\n", 1.2),
        ("x y\n1.200 3\n", 1.2),
        ("x\ty\n1.200\t3.125\n", 1.2),
        (column("1,200", "980", separator=","), 1200),
        (column("$1,200", "$3,400", separator=","), 1200),
    ],
)
def test_three_digits_after_a_mark_follow_the_evidence(read, text, value):
    assert read(text).points[0][0] == value


@pytest.mark.parametrize(
    "text",
    [
        column("1.200", "3.400"),
        column("1,200", "980"),
        column("1.200", "980", separator="\t"),
        column("1,200", "3,400", separator=","),
        "x\n1.200\n980\n",
        "x;y;z\n1.200;3.5;4,5\n",
    ],
)
def test_without_evidence_both_readings_are_named(read, text):
    with pytest.raises(KMeansError, match=r"(1\.2 or 1200|1200 or 1\.2); pass --decimal"):
        read(text)


def test_exact_rules_read_a_decimal_as_it_is_written(read):
    big = 10**30 + 1
    assert read(f"x\n3.4\n1e-400\n{big}\n", "exact").points == [
        (Fraction(17, 5),),
        (Fraction(1, 10**400),),
        (big,),
    ]
    assert read(f"x\n3.0\n{big}\n", "integer-tutorial").points == [(3,), (big,)]


@pytest.mark.parametrize(
    ("cell", "rules", "message"),
    [
        ("1e999999999", "exact", "exponent within 1000"),
        ("1e-999999999", "exact", "exponent within 1000"),
        ("1e" + "9" * 5000, "exact", "1000 digits"),
        ("9" * 5000, "exact", "1000 digits"),
        ("1e999999999", "default", "too large for a double"),
        ("1.5", "integer-tutorial", "whole numbers"),
    ],
)
def test_a_number_that_the_rules_cannot_take_is_cited(read, cell, rules, message):
    with pytest.raises(KMeansError, match=f'line 3, column "x".*{message}'):
        read(f"x\n1\n{cell}\n", rules)


@pytest.mark.parametrize(
    "name",
    [
        "id",
        "Customer ID",
        "CustomerID",
        "orderId",
        "api-key",
        "Zip Code",
        "ZIP",
        "index",
        "cluster",
    ],
)
def test_an_identifier_is_skipped_unless_asked_for(read, name):
    text = f"x,{name}\n1,2\n3,4\n"
    assert list(read(text).skipped) == [name]
    assert read(text, columns=[name, "x"]).points == [(2, 1), (4, 3)]


@pytest.mark.parametrize(
    "name", ["price index", "paid", "GRID", "monkey", "code lines", "id count"]
)
def test_a_measure_with_a_similar_name_is_used(read, name):
    assert read(f"x,{name}\n1,2\n3,4\n").columns == ["x", name]


def test_serial_dates_are_skipped_only_under_the_name_of_a_date(read):
    table = read("OrderDate,salary,jobs created\n45296,45296,3\n45310.5,45310,4\n")
    assert table.skipped == {"OrderDate": "dates"}


def test_columns_are_found_by_name(read):
    text = "Sepal Length,a,A,a\n1,2,3,4\n"
    assert read(text, columns=["A", "sepal_length", "a_2"]).points == [(3, 1, 4)]
    assert read(text, ignore=["a", "A"]).points == [(1, 4)]
    with pytest.raises(KMeansError, match='no column "b"; it has Sepal Length, a, A, a_2'):
        read(text, ignore=["b"])
    with pytest.raises(KMeansError, match="twice"):
        read(text, columns=["a", "a"])


@pytest.mark.parametrize("rules", ["default", "exact"])
@pytest.mark.parametrize("gap", ["", " ", "NA", "NaN", "n/a", "#N/A", "null", "?", "#NULL!"])
def test_a_gap_is_an_error_or_drops_its_row_everywhere(read, gap, rules):
    text = f"x,w,kind,t\n1,2,a,\n{gap},3,b,\n4,{gap},c,\n5,6,,\n7,8,d,\n"
    with pytest.raises(KMeansError, match=r'line 3, column "x".*--drop-missing'):
        read(text, rules)
    table = read(text, rules, drop_missing=True, weights="w", labels="kind")
    assert (table.points, table.weights, table.labels) == ([(1,), (7,)], [2, 8], ["a", "d"])
    assert table.for_all_rows([0, 1]) == [0, None, None, None, 1]
    assert table.notes == [
        'dropped 3 rows with missing values, first on line 3, in "x" (1), "w" (1), "kind" (1)'
    ]


def test_a_negative_weight_is_cited(read):
    with pytest.raises(KMeansError, match='line 3, column "w" is "-1"'):
        read("x,w\n1,2\n3,-1\n", weights="w")


@pytest.mark.parametrize(
    "end", ["Total,7", "TOTAL:,", "Grand Total,6", "Total sales,6", "Total,6\nAverage,2"]
)
def test_a_total_is_refused(read, end):
    with pytest.raises(KMeansError, match="line 5 is labelled"):
        read(f"t,x\na,1\nb,2\nc,3\n{end}\n", drop_missing=True)


@pytest.mark.parametrize(
    "end",
    [
        "Gesamtergebnis,7,7",
        "Total général,7,7",
        "Average,2,5.33",
        "All,2,5",
        "c Total,3,7",
        ",6,16",
    ],
)
def test_a_pivot_tables_last_row_or_an_unlabelled_sum_is_refused(read, end):
    with pytest.raises(KMeansError, match=r"line 5 .* is a total"):
        read(f"t,x,All\na,1,4\nb,2,5\nc,3,7\n{end}\n")


@pytest.mark.parametrize("end", ["Average,9,1", ",6,1", "All,9,1"])
def test_a_last_row_that_only_resembles_a_total_is_data(read, end):
    assert len(read(f"t,x,y\nGood,1,4\nPoor,2,5\nFair,3,7\n{end}\n").points) == 4


def test_months_and_numbers_with_units_are_skipped_for_what_they_are(read):
    month, mass = read("month;mass;x\n09.2024;70 kg;1,5\n10.2024;80 kg;2\n").skipped.values()
    assert month == "dates"
    assert '"70 kg"; remove the unit' in mass


def test_a_column_that_is_used_and_weighs_is_not_called_skipped(read):
    table = read("x,w\n1,2\n3,4\n", columns=["x", "w"], weights="w")
    assert (table.columns, table.weights, table.skipped) == (["x", "w"], [2, 4], {})


def test_a_name_with_total_in_it_is_data_unless_it_adds_up(read):
    assert len(read("t,x\na,1\nb,2\nc,3\nTotal Wines,9\n").points) == 4


def test_a_used_column_that_may_be_no_measure_is_noted(read):
    rows = [f"{100 + i},{45_300 + i * i},{age}" for i, age in enumerate([23, 45, 31, 52, 38, 36])]
    first, second = read("\n".join(["badge,since,age", *rows])).notes
    assert '"badge" looks like an id' in first
    assert '"since" may be a spreadsheet\'s dates' in second


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    ("name", "values", "skipped"),
    [
        ("ZipCode", "72756 2601 72756 90210", True),
        ("CustomerId", "1007 5012 1033 1007", True),
        ("UserId", "7 3 7 9", True),
        ("RowNumber", "1 2 3 4", True),
        ("Sample Number", "1 2 3 1 2", True),
        ("StoreNum", "1 2 8 7 10", True),
        ("invoice_no", "536365 536365 536366 536360", True),
        ("Sr. No.", "1 2 3 4", True),
        ("obs", "1 2 3 4", True),
        ("obs", "14 3 9 40", False),
        ("lines_of_code", "1200 3400 2100 5600", False),
        ("LinesOfCode", "1200 3400 2100 5600", False),
        ("AmountPaid", "1200 3400 2100 5600", False),
        ("education_num", "13 9 13 7", False),
        ("Mach number", "0.8 1.2 2.5 0.3", False),
        ("id", "0.8 1.2 2.5 0.3", False),
        ("x", "1 2 3 4", False),
    ],
)
def test_an_identifier_is_told_by_its_name_and_its_values(read, case, name, values, skipped):
    table = read(f"{case(name)},v\n" + "".join(f"{value},0.5\n" for value in values.split()))
    assert table.skipped == ({case(name): "an identifier"} if skipped else {})


def test_a_column_of_a_few_whole_values_may_be_a_category(read):
    text = "kind,rate,x\n" + "".join(f"{i % 3},{i % 2}.5,{i * i % 17}\n" for i in range(12))
    (note,) = read(text).notes
    assert note.startswith('"kind" looks like a category')


def test_a_range_of_columns_runs_in_the_files_order(read):
    text = "t,2000,2001,2002,a..b\nA,1,2,3,4\nB,5,6,7,8\n"
    assert read(text, header=True, columns=["2001..2002", "a..b"]).points[0] == (2, 3, 4)
    assert read(text, header=True, ignore=["2000..2001"]).columns == ["2002", "a..b"]


GAPPY = "x,y,z\n1,,7\n2,4,7\n:,NA,8\n6,9,8\n"


def test_the_error_for_gaps_counts_them_and_names_the_ways_out(read):
    ways = "--ignore COLUMN or --drop-missing or --fill-missing"
    with pytest.raises(KMeansError, match=rf'2 of 4 rows, in "y" \(2\), "x" \(1\); pass {ways}$'):
        read(GAPPY)
    with pytest.raises(KMeansError, match=r"pass --drop-missing$"):
        read(GAPPY, weights="y")
    with pytest.raises(KMeansError, match=r"pass --fill-missing$"):
        read("x,y\n1,\n,2\n", drop_missing=True)


@pytest.mark.parametrize("rules", ["default", "exact"])
def test_gaps_are_filled_with_the_mean_of_the_other_cells(read, rules):
    table = read(GAPPY, rules, fill_missing=True)
    assert table.points == [(1, 6.5, 7), (2, 4, 7), (3, 6.5, 8), (6, 9, 8)]
    assert table.fill == (3, 6.5, 7.5)
    assert table.notes == ["""filled 3 gaps with the column's mean, in "y" (2), "x" (1)"""]


def test_a_number_can_stand_for_a_gap_however_it_is_written(read):
    table = read("x\n1\n-999\n-999.0\n3\n", missing=["-999"], drop_missing=True)
    assert table.points == [(1,), (3,)]


@pytest.mark.parametrize("text", ["a b\n2\n\n", "label\r\na b\r\n2", '"","x"\n"1","a b"\n"2",2\n'])
def test_a_file_of_labels_is_read_with_or_without_a_header(tmp_path, text):
    (tmp_path / "labels").write_bytes(text.encode())
    assert read_label_file(str(tmp_path / "labels"), count=2) == ["a b", "2"]
