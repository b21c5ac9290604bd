import csv
import io
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from math import isfinite

from hypothesis import given
from hypothesis import strategies as st

from kmeans_ref import KMeansError
from kmeans_ref.files.labelled import labelled

TEXTS = ["Ann Lee", "Lee, Bo", "a;b", 'say "hi"', "two\nlines", "31 Jan 2024", "Größe", "#1", "a|b"]
STYLES = [(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", "\xa0")]
DRESSES = ["{sign}{}", "{sign}${}", "{sign}{} €", "{sign}{}%", "{open}{}{close}"]


@st.composite
def tables(draw):
    """A file's bytes, its encoding, and the numbers that were written into it."""
    n, d = draw(st.integers(2, 6)), draw(st.integers(1, 3))
    cents = st.lists(st.integers(-(10**9), 10**9), min_size=n, max_size=n)
    numbers = [[Decimal(c) / 100 for c in draw(cents)] for _ in range(d)]
    mark, grouping = draw(st.sampled_from(STYLES))
    separator, header = draw(st.sampled_from(",;\t| ")), draw(st.booleans())
    # Without a header, 1,50 alone or beside a space can as well be two cells.
    header = header or ("," in (mark, grouping) and (separator == " " or d == 1))

    def write(value, dress):
        digits = f"{abs(value):,.2f}".translate({ord(","): grouping, ord("."): mark})
        owed = value < 0
        return dress.format(digits, sign="-" * owed, open="(" * owed, close=")" * owed)

    columns = []
    for name, values in zip("xyz", numbers):
        dress = draw(st.sampled_from(DRESSES))
        columns.append([name, *(write(value, dress) for value in values)])
    if draw(st.booleans()):
        texts = draw(st.lists(st.sampled_from(TEXTS), min_size=n, max_size=n))
        columns.insert(draw(st.integers(0, d)), ["note", *texts])
    end = draw(st.sampled_from(["\n", "\r\n"]))
    file = io.StringIO()
    file.write(draw(st.sampled_from(["", f"Sales report{end}{end}"])) if header else "")
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    writer = csv.writer(file, delimiter=separator, lineterminator=end, quoting=quoting)
    writer.writerows(list(zip(*columns))[not header :])
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return file.getvalue().encode(encoding), encoding.removesuffix("-sig"), list(zip(*numbers))


@given(tables())
def test_a_table_in_any_dialect_reads_back_the_same(read, table):
    content, encoding, points = table
    assert read(content, encoding=encoding).points == [tuple(map(float, p)) for p in points]
    exact = read(content, "exact", encoding=encoding)
    assert exact.points == [tuple(map(Fraction, p)) for p in points]


@given(tables())
def test_a_labelled_table_reads_back_with_its_labels(read, table):
    content, encoding, points = table
    first = read(content, encoding=encoding)
    name = "cluster" if first.sheet.header is not None else str(len(first.sheet.names) + 1)
    again = read(labelled(first.sheet, range(len(points)))[0], encoding=encoding, labels=name)
    assert again.points == first.points
    assert again.labels == [str(i) for i in range(len(points))]


PIECES = [*',;\t |"\n\n\n\r#0011259.-e%$(x\0', "NA", "Total", "sep=", "```", "\ufeff", "2020"]
NOISE = st.binary(max_size=60) | st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@given(
    NOISE,
    st.sampled_from(["default", "exact"]),
    st.sampled_from([None, None, True, False]),
    st.sampled_from([None, None, ".", ","]),
    st.booleans(),
)
def test_any_bytes_give_a_table_or_a_clear_error(read, content, rules, header, decimal, drop):
    with suppress(KMeansError):
        table = read(content, rules, header=header, decimal=decimal, drop_missing=drop)
        assert {len(point) for point in table.points} == {len(table.columns)}
        assert rules == "exact" or all(isfinite(x) for point in table.points for x in point)
        assert labelled(table.sheet, table.for_all_rows([0] * len(table.points)))
