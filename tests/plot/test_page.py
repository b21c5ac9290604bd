"""The page, as a file and in real Chromium."""

from io import BytesIO
from random import Random

import pytest

from kmeans_ref import kmeans
from kmeans_ref.plot.look import COLORS, TUTORIAL, Look
from kmeans_ref.plot.page import to_page
from kmeans_ref.plot.png import to_png
from kmeans_ref.plot.svg import to_svg

from .. import model
from ..support import iris, need_module, need_program
from .support import MARKUP, SIX, TEN, run_of, scene, story

OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]


def plane():
    return story(SIX, [SIX[0], SIX[3]], "plane-tutorial", look=TUTORIAL)


def integer():
    return story(TEN, [2, 16], "integer-tutorial", look=TUTORIAL)


def long_run():
    """Thirty centers start at one end of a line, and creep along it."""
    return story(range(1500), range(30))


def crowd():
    random = Random(2)
    points = [(random.random(), random.random()) for _ in range(12_000)]
    return story(points, points[:4])


def test_a_long_run_keeps_its_start_and_end_and_says_what_it_skips():
    page, result = to_page(long_run()), kmeans(range(1500), initial=range(30))
    frames = run_of(page)["frames"]
    (skip,) = [frame for frame in frames if frame["kind"] == "skip"]
    assert result.iterations > 300 and len(page) < 300_000
    assert f"to {skip['pass']:,}." in skip["sentence"]
    assert [frame["kind"] for frame in frames[:3]] == ["start", "assign", "update"]
    labels = {}
    for frame in frames:
        changes = frame.get("changes", [])
        labels.update(zip(changes[::2], changes[1::2]))
    assert (tuple(labels.values()), frames[-1]["pass"]) == (result.labels, result.iterations)


def test_a_large_input_draws_a_sample_and_counts_every_point():
    page = to_page(crowd())
    run = run_of(page)
    assert len(page) < 150_000 and f"{len(run['spots']):,} points are drawn" in page
    assert sum(run["frames"][1]["sizes"]) == 12_000


def test_of_two_equal_centers_only_the_winner_of_ties_has_a_region():
    start = run_of(to_page(story(SIX, [SIX[0], SIX[0]])))["frames"][0]
    assert [bool(region) for region in start["regions"]] == [True, False]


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
    """For each point, the fill of the shapes that cover it, as the browser works it out."""
    return tab.evaluate(
        """shapes => run.spots.map(([x, y]) => [...document.querySelectorAll(shapes)]
            .filter((shape) => shape.isPointInFill(new DOMPoint(x, y)))
            .map((shape) => shape.getAttribute("fill")))""",
        shapes,
    )


def test_buttons_step_through_assign_and_update_and_stop_at_the_ends(visit):
    tab = visit(to_page(plane()))
    passes = [f"Pass {number}: {half}" for number in (1, 2, 3) for half in ("assign", "update")]
    assert [press(tab, "Forward") for _ in range(8)] == [*passes, "Stop", "Stop"]
    assert [press(tab, "Back") for _ in range(8)] == [*passes[::-1], "Start", "Start"]


def test_keys_and_slider_move_one_step_wherever_the_focus_is(visit):
    tab = visit(to_page(integer()))
    for focus in ("body", "#slider", "#back"):
        tab.focus(focus)
        for key in ("End", "Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
            tab.keyboard.press(key)
        assert (tab.inner_text("#heading"), tab.input_value("#slider")) == ("Pass 1: update", "2")
    tab.fill("#slider", "5")
    assert "12 is equally near centers 1 and 2" in tab.inner_text("#sentence")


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
    tab, passes = visit(to_page(story(points, points[:3]))), model.lloyd(points, points[:3])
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
        sizes = tab.locator("#legend small").all_inner_texts()
        assert sizes == [str(labels.count(j)) for j in range(3)]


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


def searched():
    return story(iris(), iris()[:4], found=kmeans(iris(), 4))


def extreme():
    return story([(-1e308, 0), (1e308, 5e-324)], [(0, 0), (0, 1e308)])


def single():
    return story([5], [5], look=Look("x" * 300))


@pytest.mark.parametrize("make", [plane, integer, searched, long_run, extreme, single])
def test_a_phone_shows_picture_and_buttons_at_once_in_every_frame(visit, make):
    tab = visit(to_page(make()), width=340)
    widths = tab.evaluate("frames.map((_, t) => (show(t), document.documentElement.scrollWidth))")
    assert set(widths) == {340}
    for button in tab.get_by_role("button").all():
        box = button.bounding_box()
        assert box["height"] >= 44 and box["y"] + box["height"] < 740


def test_names_stay_text_in_the_page(visit):
    tab = visit(to_page(story(SIX, SIX[:2], look=Look(MARKUP[0], MARKUP))))
    assert tab.title() == tab.inner_text("h1") == MARKUP[0]
    assert MARKUP[0] in tab.locator("#picture text").all_text_contents()
    assert tab.locator("b").count() == 0 and press(tab, "Forward") == "Pass 1: assign"


def test_chromium_draws_the_svg_as_we_draw_the_png(visit):
    Image, chops = need_module("PIL.Image"), need_module("PIL.ImageChops")
    picture = scene(iris(), iris()[::25])
    picture = picture._replace(shapes=[s for s in picture.shapes if not hasattr(s, "text")])
    tab = visit(to_svg(picture), name="picture.svg")
    clip = {"x": 0, "y": 0, "width": picture.width, "height": picture.height}
    theirs = Image.open(BytesIO(tab.screenshot(clip=clip))).convert("RGB")
    ours = Image.open(BytesIO(to_png(picture))).reduce(2)
    gaps = chops.difference(ours, theirs).convert("L").histogram()
    assert sum(theirs.convert("L").histogram()[:200]) > 5000 and sum(gaps[100:]) < 20
