from io import BytesIO
from math import pi

import pytest

from kmeans_ref.plot import font
from kmeans_ref.plot.look import OUTLINES
from kmeans_ref.plot.png import to_png
from kmeans_ref.plot.scene import BLACK, Box, Lines, Marks, Scene, Text

from ..support import need_module

Image = need_module("PIL.Image")


def drawn(*shapes):
    """A 60 by 40 scene, as Pillow reads it."""
    content = to_png(Scene(60, 40, "", list(shapes)))
    Image.open(BytesIO(content)).verify()
    return Image.open(BytesIO(content))


def ink(image):
    """The black area, in the scene's units."""
    return sum(255 - value for value in image.convert("L").tobytes()) / 255 / 4


def test_a_box_has_its_place_and_color():
    image = drawn(Box(10, 5, 20, 3, "#123456"))
    assert image.size == (120, 80)
    assert sorted(image.getcolors()) == [(240, (0x12, 0x34, 0x56)), (9360, (255, 255, 255))]
    assert image.getpixel((20, 10)) == image.getpixel((59, 15)) == (0x12, 0x34, 0x56)


@pytest.mark.parametrize("outline", OUTLINES)
def test_a_mark_covers_its_true_area_with_a_smooth_edge(outline):
    corners = zip(outline, outline[1:] + outline[:1])
    area = sum(x * v - y * u for (x, y), (u, v) in corners) / 2 or pi
    image = drawn(Marks([(30, 20)], BLACK, 9.3, outline))
    assert ink(image) == pytest.approx(area * 9.3**2, rel=0.01)
    assert len(image.getcolors()) > 2


def test_a_line_covers_its_length_times_its_width():
    assert ink(drawn(Lines([[(5, 5), (45, 35)]], BLACK, 2))) == pytest.approx(100 + pi, rel=0.02)


def test_a_mark_on_the_edge_is_cut_and_does_not_wrap_around():
    assert ink(drawn(Marks([(0, 0)], BLACK, 8))) == pytest.approx(pi * 16, rel=0.02)


def test_every_ascii_character_has_a_picture_of_its_own():
    characters = [*map(chr, range(32, 127)), "é", "É", "ü", "体"]
    assert len({drawn(Text(20, 30, c, 24)).tobytes() for c in characters}) == len(characters)


def test_unknown_letters_are_boxes_and_unknown_accents_are_left_off():
    assert font.glyph("体") == font.glyph("ж") != font.glyph(" ")
    assert font.glyph(*font.letters("ő")) == font.glyph("o")
    assert len(font.letters("\N{COMBINING ACUTE ACCENT}a")) == 2


@pytest.mark.parametrize(("anchor", "left"), [("start", 30), ("middle", 18.5), ("end", 7)])
def test_text_hangs_on_its_anchor(anchor, left):
    image = drawn(Text(30, 30, "0000", 10, BLACK, anchor))
    box = Image.eval(image, lambda value: 255 - value).getbbox()
    assert [edge / 2 for edge in box] == pytest.approx([left, 22, left + 23, 30], abs=1)
