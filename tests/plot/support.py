"""What the picture tests share."""

import json
import re
from xml.etree import ElementTree

from hypothesis import strategies as st

from kmeans_ref import Rules, kmeans
from kmeans_ref.clustering.scaling import Standardize
from kmeans_ref.plot.charts import Style, clustering_chart
from kmeans_ref.plot.walkthrough import Walkthrough

SIX = [(2, 3), (5, 3.4), (1.3, 1), (3, 4), (2, 3.5), (7, 5)]
TEN = [2, 4, 10, 12, 3, 20, 30, 11, 25, 23]
MARKUP = ['</text></script><b id="x">&amp; $title', "a\x00b\x1b\udc80\ufffe ]]> <!--"]
LONG = [
    f"average_monthly_household_spending_on_{x}_in_constant_2020_dollars" for x in ("food", "rent")
]
ACCENTED = ["Łódź \N{EN DASH} cœur d\N{RIGHT SINGLE QUOTATION MARK}été ± 1", "Größe m² Ångström"]
NOT_LATIN = ["Средний доход домохозяйства, тысяч рублей в месяц", "世帯あたりの月平均支出" * 6]
ARABIC = ["الطول", "الوزن", "العمر"]
HEBREW = ["גובה", "משקל", "גיל"]
PERSIAN = "قیمت\u200cها"  # noqa: RUF001

SMALL = st.integers(-6, 6)
DOUBLES = st.floats(allow_nan=False, allow_infinity=False)
CLOSE = st.integers(0, 3).map(lambda i: 1e15 + i / 8)


@st.composite
def runs(draw, numbers, dimensions=(1, 2, 3)):
    """Points and starting centers."""
    row = st.tuples(*[numbers] * draw(st.sampled_from(dimensions)))
    return draw(st.lists(row, min_size=1, max_size=12)), draw(st.lists(row, min_size=1, max_size=4))


def walk(points, initial, rules="default", weights=None, style=None, standardize=False):
    rules = Rules.named(rules)
    kind = Standardize if standardize else None
    return Walkthrough.of_run(points, initial, rules, style or Style(), weights, kind)


def chart(points, initial, rules="default", style=None, **options):
    result = kmeans(points, initial=initial, rules=rules, **options)
    return clustering_chart(result, style or Style())


def texts(svg):
    """What a reader of this SVG sees written. It must be well-formed XML."""
    return [text.text for text in ElementTree.fromstring(svg).iterfind("{*}text")]


def run_of(page):
    """What a page holds for its script. Each frame is filled in from the one before."""
    run = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    frame, labels = {}, {}
    for t, own in enumerate(run["frames"]):
        frame = {**frame, **own}
        labels.update(zip(frame["changes"][::2], frame["changes"][1::2]))
        run["frames"][t] = {**frame, "labels": list(labels.values())}
    return run
