"""What the picture tests share."""

import json
import re
from xml.etree import ElementTree

from hypothesis import strategies as st

from kmeans_ref import Rules, kmeans
from kmeans_ref.inputs import read_centers, read_data
from kmeans_ref.plot.charts import clustering_scene
from kmeans_ref.plot.look import Look
from kmeans_ref.plot.story import Story

SIX = [(2, 3), (5, 3.4), (1.3, 1), (3, 4), (2, 3.5), (7, 5)]
TEN = [2, 4, 10, 12, 3, 20, 30, 11, 25, 23]
MARKUP = ['</text></script><b id="x">&amp; $title', "a\x00b\x1b\udc80\ufffe ]]> <!--"]

SMALL = st.integers(-6, 6)
DOUBLES = st.floats(allow_nan=False, allow_infinity=False)
CLOSE = st.integers(0, 3).map(lambda i: 1e15 + i / 8)


@st.composite
def runs(draw, numbers, dimensions=(1, 2, 3)):
    """Points and starting centers."""
    row = st.tuples(*[numbers] * draw(st.sampled_from(dimensions)))
    return draw(st.lists(row, min_size=1, max_size=12)), draw(st.lists(row, min_size=1, max_size=4))


def story(points, initial, rules="default", weights=None, look=None, found=None):
    rules = Rules.named(rules)
    data = read_data(points, weights, rules.arithmetic.read)
    return Story(
        data, read_centers(initial, data, rules.arithmetic.read), rules, look or Look(), found
    )


def scene(points, initial, rules="default", weights=None, look=None, **options):
    result = kmeans(points, initial=initial, rules=rules, weights=weights, **options)
    data = read_data(points, weights, Rules.named(rules).arithmetic.read)
    return clustering_scene(data, result, look or Look())


def texts(svg):
    """What a reader of this SVG sees written. It must be well-formed XML."""
    return [text.text for text in ElementTree.fromstring(svg).iterfind("{*}text")]


def run_of(page):
    """The frames that a page holds."""
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
