"""The page and the SVG, in real Chromium."""

from io import BytesIO
from itertools import combinations
from math import dist
from random import Random

import pytest

from kmeans_ref import choose, kmeans
from kmeans_ref.plot.charts import COLORS, TUTORIAL, Style, choice_chart, clustering_chart
from kmeans_ref.plot.page import to_page
from kmeans_ref.plot.png import to_png
from kmeans_ref.plot.svg import Strokes, extent, to_svg
from kmeans_ref.plot.walkthrough import Walkthrough

from .. import model
from ..support import iris, need_module, need_program
from .support import ACCENTED, ARABIC, HEBREW, LONG, MARKUP, NOT_LATIN, SIX, TEN, chart, walk

pytestmark = pytest.mark.slow
OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]


def plane():
    return walk(SIX, [SIX[0], SIX[3]], "plane-tutorial", style=TUTORIAL)


def integer():
    return walk(TEN, [2, 16], "integer-tutorial", style=TUTORIAL)


@pytest.fixture(scope="module")
def browser():
    chromium, api = need_program("chromium"), need_module("playwright.sync_api")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a file. The test fails if it logs an error, or asks for any other file."""
    context, faults = browser.new_context(offline=True, reduced_motion="reduce"), []

    def visit(content, width=1200, name="run.html"):
        path, tab = tmp_path / name, context.new_page()
        path.write_text(content, encoding="utf-8")
        tab.set_viewport_size({"width": width, "height": 740})
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("console", lambda message: faults.append(message.text))
        tab.on("request", lambda sent: sent.url == path.as_uri() or faults.append(sent.url))
        tab.clock.install()
        tab.goto(path.as_uri())
        return tab

    yield visit
    context.close()
    assert faults == []


def press(tab, name):
    tab.get_by_role("button", name=name).click(force=True)
    return tab.inner_text("#heading")


def colors_at(tab, shapes):
    """For each point, the colors of the shapes that cover it, as the browser works it out."""
    return tab.evaluate(
        """shapes => run.positions.map(([x, y]) => [...document.querySelectorAll(shapes)]
            .filter((s) => s[s.hasAttribute("stroke") ? "isPointInStroke" : "isPointInFill"](
                new DOMPoint(x, y)))
            .map((s) => s.getAttribute("stroke") ?? s.getAttribute("fill")))""",
        shapes,
    )


def legend(tab):
    """Each cluster's name, center, size and points."""
    cells = [" ".join(cell.split()) for cell in tab.locator("#legend td").all_inner_texts()]
    return [cells[i : i + 4] for i in range(0, len(cells), 4)]


def test_buttons_step_through_assign_and_update_and_stop_at_the_ends(visit):
    tab = visit(to_page(plane()))
    passes = [f"Pass {number}, {half}" for number in (1, 2, 3) for half in ("assign", "update")]
    assert [press(tab, "Forward") for _ in range(8)] == [*passes, "Stop", "Stop"]
    assert [press(tab, "Back") for _ in range(8)] == [*passes[::-1], "Start", "Start"]


def test_keys_and_slider_move_one_step_wherever_the_focus_is(visit):
    tab = visit(to_page(integer()))
    for focus in ("body", "#slider", "#back"):
        tab.focus(focus)
        for key in ("End", "Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
            tab.keyboard.press(key)
        assert (tab.inner_text("#heading"), tab.input_value("#slider")) == ("Pass 1, update", "2")
    tab.fill("#slider", "5")
    assert "12 is equally near centers #1 and #2" in tab.inner_text("#sentence")


def test_play_runs_to_the_end_and_can_be_paused_and_started_over(visit):
    tab = visit(to_page(plane()))
    press(tab, "Play")
    paused = press(tab, "Pause")
    tab.clock.run_for(20_000)
    assert tab.inner_text("#heading") == paused != "Stop"
    press(tab, "Play")
    tab.clock.run_for(20_000)
    assert (tab.inner_text("#heading"), tab.inner_text("#play")) == ("Stop", "Play")
    assert press(tab, "Play") == "Start"


def test_every_frame_draws_the_models_labels_regions_rings_and_inertia(visit):
    points = [(7 * i % 23, 40 * (5 * i % 17) + i / 7) for i in range(25)]  # on unequal scales
    tab, passes = visit(to_page(walk(points, points[:3]))), model.lloyd(points, points[:3])
    assert len(passes) > 2
    for before, (_, labels, means, inertia) in zip([passes[0], *passes], passes):
        press(tab, "Forward")
        expected = [[COLORS[j]] for j in labels]
        assert colors_at(tab, "#points path") == colors_at(tab, "#regions polygon") == expected
        ringed = [bool(rings) for rings in colors_at(tab, "#rings path")]
        assert ringed == [old != new for old, new in zip(before.labels, labels)]
        press(tab, "Forward")
        assert colors_at(tab, "#points path") == expected
        nearest = [[COLORS[model.nearest(point, means)]] for point in points]
        assert colors_at(tab, "#regions polygon") == nearest
        assert float(tab.inner_text("#inertia")) == pytest.approx(inertia, rel=1e-4)
        assert [size for _, _, size, _ in legend(tab)] == [str(labels.count(j)) for j in range(3)]


def test_trails_and_the_curve_grow_with_the_run_and_going_back_restores_the_picture(visit):
    tab = visit(to_page(integer()))

    def lengths():
        return tab.eval_on_selector_all("#trails path", "all => all.map(p => p.getTotalLength())")

    start, before = tab.inner_html("main"), lengths()
    tab.keyboard.press("End")
    one, two = (new - old for new, old in zip(lengths(), before))
    assert one / two == pytest.approx((7 - 2) / (24 - 16), rel=0.01)
    heights = tab.evaluate("[...curve.points].map((corner) => corner.y)")
    assert len(heights) == 9 and heights == sorted(heights) and heights[0] < heights[-1]
    tab.keyboard.press("Home")
    assert tab.inner_html("main") == start


def test_space_plays_whichever_button_was_clicked_last(visit):
    tab = visit(to_page(integer()))
    for name in ("Forward", "Forward", "Forward", "Back"):
        press(tab, name)
    tab.keyboard.press("Space")
    assert (tab.input_value("#slider"), tab.inner_text("#play")) == ("3", "Pause")
    tab.focus("#play")
    tab.keyboard.press("Space")
    assert (tab.input_value("#slider"), tab.inner_text("#play")) == ("3", "Play")


@pytest.mark.parametrize(
    ("make", "answer"),
    [
        (integer, ["#1 7 6 2, 4, 10, 12, 3, 11", "#2 24 4 20, 30, 25, 23"]),
        (
            plane,
            [
                "#1 (2.075, 2.875) 4 (2, 3), (1.3, 1), (3, 4), (2, 3.5)",
                "#2 (6, 4.2) 2 (5, 3.4), (7, 5)",
            ],
        ),
    ],
)
def test_the_tutorials_answers_can_be_read_off_their_pages(visit, make, answer):
    tab = visit(to_page(make()))
    tab.keyboard.press("End")
    assert list(map(" ".join, legend(tab))) == answer


def test_the_page_follows_dark_mode_with_readable_text(visit):
    tab = visit(to_page(plane()))
    for scheme, sign in [("light", 1), ("dark", -1)]:
        tab.emulate_media(color_scheme=scheme)
        card, *inks = tab.evaluate(
            """[["#picture", "backgroundColor"], ["#sentence", "color"], ["th", "color"],
                ["#picture text", "fill"], ["#numbers text", "fill"], ["#trails", "stroke"]]
            .map(([where, what]) => getComputedStyle(document.querySelector(where))[what])
            .map((color) => Number(color.match(/\\d+/g)[1]))"""
        )
        assert all(sign * (card - ink) > 140 for ink in inks)


def searched():
    return Walkthrough.of_search(kmeans(iris(), 12), 0, Style(columns=[*LONG, *NOT_LATIN]))


def long_run():
    """Thirty centers start at one end of a line, and creep along it."""
    return walk(range(900), range(30))


def extreme():
    return walk([(-1e308, 0), (1e308, 5e-324)], [(0, 0), (0, 1e308)])


def single():
    return walk([5], [5], style=Style("x" * 100))


def failed():
    return walk(TEN, [2, 100], "integer-tutorial", style=TUTORIAL)


def crowded():
    return walk([(0, 1), (1, 0), (2, 2), (8, 8)], [(1, 1), (1, 1), (8, 8), (900, 5), (-900, 900)])


def named(names):
    return walk(
        [(-x * 1e6, y / 1e4) for x, y in SIX], [(-2e6, 0), (-6e6, 0)], style=Style(names[0], names)
    )


WALKS = [plane, integer, searched, long_run, extreme, single, failed, crowded]
NAMES = [LONG, ACCENTED, NOT_LATIN, ["W" * 90, "Щ" * 90]]
# Every piece of text that is outside what holds it, or on another piece. Two centers' numbers may
# meet, since each stays on its center.
MISPLACED = """() => {
  const pieces = [], faults = [], texts = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
  const isNumber = (node) => node.parentElement.matches("#numbers text, [font-size='11']");
  while (texts.nextNode()) {
    const node = texts.currentNode, range = new Range(), text = node.data.trim();
    const holder = node.parentElement.closest("svg, .card, body");
    range.selectNodeContents(node);
    for (const box of text && holder ? range.getClientRects() : []) {
      const room = holder.getBoundingClientRect();
      if (box.left < room.left || box.right > room.right || box.top < room.top
          || box.bottom > room.bottom) faults.push(`clipped: ${text}`);
      const pad = box.height * 0.15;  // a line's box is taller than its letters
      for (const [other, b] of pieces) {
        if ([node, other].every(isNumber)) continue;
        if (other !== node && box.left + 0.5 < b.right && b.left + 0.5 < box.right
            && box.top + pad < b.bottom && b.top < box.bottom - pad) {
          faults.push(`${text} is on ${other.data}`);
        }
      }
      pieces.push([node, box]);
    }
  }
  return pieces.length > 10 ? faults : ["no text"];
}"""


@pytest.mark.parametrize("width", [340, 1200])
@pytest.mark.parametrize("case", [*WALKS, *NAMES])
def test_no_label_of_any_frame_is_clipped_or_on_another(visit, case, width):
    tab = visit(to_page(case() if callable(case) else named(case)), width)
    assert tab.evaluate(f"frames.flatMap((_, t) => (show(t), ({MISPLACED})()))") == []
    assert tab.evaluate("document.documentElement.scrollWidth") == width
    if not callable(case):
        assert case[0] in tab.inner_text("#across") and case[1] in tab.inner_text("#up")


@pytest.mark.parametrize("case", [*WALKS, *NAMES, None])
def test_no_label_of_a_picture_is_clipped_or_on_another(visit, case):
    if case:
        run = case() if callable(case) else named(case)
        shapes = clustering_chart(kmeans(run.given.points, initial=run.start), run.style)
    else:
        shapes = choice_chart(choose([1e9 * x for x in TEN]), Style(NOT_LATIN[1]))
    assert visit(to_svg(shapes), name="a.svg").evaluate(MISPLACED) == []


def test_misplaced_labels_are_found(visit):
    tab = visit(to_page(plane()))
    tab.evaluate("numbers[0].style.transform = 'translate(900px, 50px)'")
    tab.evaluate("byId('count').style = 'position: absolute'")
    assert {"clipped: 1", "step 0 of 7 is on Start"} <= set(tab.evaluate(MISPLACED))


def skewed(dimensions):
    """Most of these twelve centers crowd together near 0."""
    random = Random(0)
    points = [[random.lognormvariate(0, 1) for _ in range(dimensions)] for _ in range(5000)]
    return kmeans(points, 12, restarts=1, refine=False)


def middles(tab, selector):
    boxes = [element.bounding_box() for element in tab.locator(selector).all()]
    return [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes]


@pytest.mark.parametrize("width", [None, 340, 1200])
@pytest.mark.parametrize("dimensions", [1, 2])
def test_each_number_is_nearest_to_its_own_center(visit, dimensions, width):
    """A center is known by its color. With no width, this is the SVG and not the page."""
    found = skewed(dimensions)
    if width:
        tab = visit(to_page(Walkthrough.of_search(found, 0, Style())), width)
        tab.keyboard.press("End")
        numbers, disc = "#numbers text", "#centers [stroke='{}']"
    else:
        tab = visit(to_svg(clustering_chart(found, Style())), name="a.svg")
        numbers, disc = "text[font-size='11']", "[stroke='#000000'] + [stroke='{}']"
    discs = [middles(tab, disc.format(color))[0] for color in COLORS[:12]]
    assert tab.locator(numbers).all_text_contents() == list(map(str, range(12)))
    for j, number in enumerate(middles(tab, numbers)):
        distances = [dist(number, center) for center in discs]
        assert distances[j] == min(distances) < 2
    if dimensions == 1:
        height = tab.locator(numbers).first.bounding_box()["height"]
        assert all(dist(a, b) > height for a, b in combinations(discs, 2))


def left_to_right(element, words):
    """These words of an element, in the order in which the browser draws them."""
    lefts = element.evaluate(
        """(element, words) => words.map((word) => {
            const node = element.firstChild, range = new Range(), start = node.data.indexOf(word);
            range.setStart(node, start);
            range.setEnd(node, start + word.length);
            return range.getBoundingClientRect().left;
        })""",
        words,
    )
    return [word for _, word in sorted(zip(lefts, words))]


@pytest.mark.parametrize("names", [ARABIC, HEBREW])
def test_each_right_to_left_name_is_above_its_own_value(visit, names):
    tab = visit(to_page(walk([(170, 65, 30)], [(170, 65, 30)], style=Style(columns=names))))
    above = left_to_right(tab.locator("th").nth(1), names)
    below = left_to_right(tab.locator("#legend td").nth(1), ["170", "65", "30"])
    assert dict(zip(above, below)) == dict(zip(names, ["170", "65", "30"]))


@pytest.mark.parametrize("names", [ARABIC, HEBREW])
def test_each_right_to_left_name_follows_its_own_weight(visit, names):
    points, style = [(0, 0, 0), (6, 3, 2)], Style(columns=names)  # the direction is (6, 3, 2) / 7
    terms = ["0.86", names[0], "0.43", names[1], "0.29", names[2]]
    page = visit(to_page(walk(points, points, style=style)))
    assert left_to_right(page.locator("#across"), terms) == terms
    picture = visit(to_svg(chart(points, points, style=style)), name="a.svg")
    lines = picture.locator("text[text-anchor=middle]", has_text="·").all()  # the title is wrapped
    shown = [left_to_right(line, [t for t in terms if t in line.text_content()]) for line in lines]
    assert [term for line in shown for term in line] == terms


def test_a_phone_lists_all_twelve_clusters_with_no_box_to_scroll(visit):
    tab = visit(to_page(searched()), width=340)
    card, last = (tab.locator(x).last.bounding_box() for x in ("#clusters", "#legend tr"))
    assert len(legend(tab)) == 12 and last["y"] + last["height"] <= card["y"] + card["height"]


@pytest.mark.parametrize("make", [plane, integer, long_run, extreme, single, crowded])
def test_a_phone_shows_picture_and_buttons_at_once(visit, make):
    for button in visit(to_page(make()), width=340).get_by_role("button").all():
        box = button.bounding_box()
        assert box["height"] >= 44 and box["y"] + box["height"] < 740


def test_the_page_ends_in_the_colors_and_markers_of_the_picture(visit):
    run = searched()
    tab = visit(to_page(run))
    tab.keyboard.press("End")
    drawn = tab.eval_on_selector_all(
        "#points path", "all => all.map((p) => [p.getAttribute('stroke'), p.getAttribute('d')])"
    )
    shapes = [s for s in clustering_chart(run.found, run.style) if isinstance(s, Strokes)]
    marks = [s for s in shapes if s.color in COLORS and len(s.paths) == 1][:12]
    assert {(color, d.count("M"), d.count(",")) for color, d in drawn} == {
        (s.color, len(s.positions), len(s.positions) * len(s.paths[0])) for s in marks
    }


def test_names_stay_text_in_the_page(visit):
    tab = visit(to_page(walk(SIX, SIX[:2], style=Style(MARKUP[0], MARKUP))))
    assert tab.title() == tab.inner_text("h1") == MARKUP[0]
    assert MARKUP[0] in tab.inner_text("#across")
    assert tab.locator("b").count() == 0 and press(tab, "Forward") == "Pass 1, assign"


def test_chromium_draws_the_svg_as_we_draw_the_png(visit):
    Image, chops = need_module("PIL.Image"), need_module("PIL.ImageChops")
    picture = [shape for shape in chart(iris(), iris()[::25]) if isinstance(shape, Strokes)]
    tab = visit(to_svg(picture), name="picture.svg")
    clip = dict(zip(["x", "y", "width", "height"], (0, 0, *extent(picture)[2:])))
    theirs = Image.open(BytesIO(tab.screenshot(clip=clip))).convert("RGB")
    ours = Image.open(BytesIO(to_png(picture))).reduce(2)
    gaps = chops.difference(ours, theirs).convert("L").histogram()
    assert sum(theirs.convert("L").histogram()[:200]) > 5000 and sum(gaps[100:]) < 20
