from io import BytesIO
from math import pi

import pytest

from kmeans_ref.plot.charts import BLACK, MARKERS, Style
from kmeans_ref.plot.png import in_font, to_png
from kmeans_ref.plot.svg import WHITE, Strokes, Text

from ..support import need_module
from .support import ACCENTED, NOT_LATIN

Image = need_module("PIL.Image")
DOT = [[(0, 0), (0, 0)]]


def drawn(*shapes):
    """A picture from (0, 0) to (84, 64), as Pillow reads it."""
    content = to_png([Strokes([], WHITE, 1, [(12, 12), (72, 52)]), *shapes])
    Image.open(BytesIO(content)).verify()
    return Image.open(BytesIO(content))


def ink(image):
    """The black area, in the shapes' units."""
    return (
        sum(shade * count for shade, count in enumerate(image.convert("L").histogram()[::-1]))
        / 255
        / 4
    )


def test_a_dot_has_its_place_color_and_true_area_with_a_smooth_edge():
    image = drawn(Strokes(DOT, "#123456", 8, [(20, 40)]))
    assert image.size == (168, 128) and image.getpixel((40, 80)) == (0x12, 0x34, 0x56)
    assert Image.eval(image, lambda value: 255 - value).getbbox() == (32, 72, 48, 88)
    assert len(image.getcolors()) > 2
    assert ink(drawn(Strokes(DOT, BLACK, 18.6, [(40, 30)]))) == pytest.approx(pi * 9.3**2, rel=0.01)


@pytest.mark.parametrize("cluster", range(len(MARKERS)))
def test_markers_are_filled_and_alike_in_area(cluster):
    image = drawn(Style(colors=[BLACK]).marks(cluster, 9, [(40, 30)], points=1))
    assert image.crop((71, 51, 89, 69)).convert("L").getextrema() == (0, 0)
    assert ink(image) == pytest.approx(pi * 9**2, rel=0.25)


def test_a_line_covers_its_length_times_its_width():
    line = Strokes([[(15, 15), (55, 45)]], BLACK, 2, [(0, 0)])
    assert ink(drawn(line)) == pytest.approx(100 + pi, rel=0.02)


def test_every_character_has_a_picture_of_its_own():
    characters = [*map(chr, range(32, 127)), *"éÉüőęŁłœæ±↑→\N{EN DASH}"]
    assert len({drawn(Text(20, 30, c, 24)).tobytes() for c in characters}) == len(characters)


def test_the_font_knows_what_it_lacks():
    assert all(map(in_font, ACCENTED)) and not any(map(in_font, NOT_LATIN))


def test_an_accent_with_no_letter_is_drawn_too():
    assert ink(drawn(Text(20, 30, "\N{COMBINING ACUTE ACCENT} \N{DIAERESIS}", 12, BLACK))) > 0


@pytest.mark.parametrize(("anchor", "left"), [("start", 40), ("middle", 28.5), ("end", 17)])
def test_text_hangs_on_its_anchor(anchor, left):
    image = drawn(Text(40, 30, "0000", 10, BLACK, anchor))
    box = Image.eval(image, lambda value: 255 - value).getbbox()
    assert [edge / 2 for edge in box] == pytest.approx([left, 26, left + 23, 34], abs=1)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [("10³/µL", "10^3/µL"), ("10¹²", "10^12"), ("2ⁿ", "2^n"), ("10₂", "10_2"), ("1½", "1?")],
)
def test_raised_and_lowered_digits_do_not_run_into_the_number_before_them(typed, shown):
    assert drawn(Text(20, 30, typed)).tobytes() == drawn(Text(20, 30, shown)).tobytes()
    assert in_font(typed) == ("?" not in shown)


def test_a_sign_that_is_spelled_out_stays_in_the_picture():
    short, spelled = (drawn(Text(20, 30, text * 30)) for text in ("㎉", "kcal"))
    assert short.tobytes() == spelled.tobytes()
