from fractions import Fraction
from math import inf, isnan

import pytest

from kmeans_ref.conformance.protocol import decode


@pytest.mark.parametrize(
    "text",
    [
        "labels 0 1\n",
        "Enter the initial centers: labels 0 1\r\n",
        "Enter k:labels\t0  1 \n",
        "labels 1 1\nlabels 0 1\n",
        "labels 0 1\nall labels are set after 3 iterations\nsublabels 5\n",
        "error 0.25\nlabels 0 1\nsquared error 0.5\n",
        "labels 0 1\nDone after 3 iterations (no change)\nFinal centers (1, 2) (3, 4)\n",
    ],
)
def test_prompts_and_chatter_are_ignored_and_the_last_line_wins(text):
    assert decode(text, 1)[:3] == ({"labels": [0, 1]}, "", "")


def test_two_keywords_may_share_a_line():
    assert decode("labels 0 1 centers 2 3", 1).stated == {"labels": [0, 1], "centers": [[2], [3]]}


def test_every_spelling_of_a_number_parses():
    flat = decode("centers nan -nan NA NaN -nan(ind) inf 1e+09 17/5", 8).stated["centers"][0]
    assert all(map(isnan, flat[:5])) and flat[5:] == [inf, 1e9, Fraction(17, 5)]


@pytest.mark.parametrize("text", ["error empty", "k? error empty", "labels 0 1\nerror empty"])
def test_an_error_is_a_refusal(text):
    assert decode(text, 1)[:3] == ({}, "refused", "it refused the case: 'empty'")


@pytest.mark.parametrize("text", ["hello", "inertia 1", "labels 0 x", "centers 1\nlabels [0, 1]"])
def test_a_reply_that_cannot_be_read_is_bad_and_shown(text):
    reply = decode(text, 1)
    assert reply.trouble == "bad-reply" and all(x in reply.note for x in text.split("\n"))


def test_a_programs_text_cannot_steer_the_terminal():
    assert decode("error \x1b[2J\x9b", 1).note.isprintable()
