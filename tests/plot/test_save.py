import pickle

import pytest

from kmeans_ref import KMeansError, choose, kmeans, load, optimum, save_page, save_plot

from .support import ACCENTED, NOT_LATIN, SIX, TEN, run_of, texts


@pytest.mark.parametrize(
    "make", [lambda: kmeans(SIX, 2), lambda: optimum(TEN, 3), lambda: choose(SIX)]
)
def test_the_ending_picks_the_format(make, tmp_path):
    save_plot(make(), tmp_path / "a.PNG")
    save_plot(make(), str(tmp_path / "a.svg"), title="Fruit")
    assert (tmp_path / "a.PNG").read_bytes().startswith(b"\x89PNG")
    assert texts((tmp_path / "a.svg").read_bytes())[0] == "Fruit"


def test_columns_name_the_axes(tmp_path):
    save_plot(kmeans(SIX, 2), tmp_path / "a.svg", columns=iter(["Größe", 7]))
    assert {"Größe →", "↑ 7"} <= set(texts((tmp_path / "a.svg").read_bytes()))


def test_a_notebook_shows_the_saved_picture_also_after_pickling(tmp_path):
    result = kmeans(SIX, 2)
    save_plot(result, tmp_path / "a.svg")
    saved = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert result._repr_svg_() == pickle.loads(pickle.dumps(result))._repr_svg_() == saved


def test_a_standardized_weighted_result_is_drawn_as_such():
    result = kmeans([(20, 3e4), (24, 9e4), (61, 3e4)], 2, standardize=True, weights=[1, 2, 3])
    lines = texts(result._repr_svg_())
    assert "standardized" in lines[1] and "weigh more" in lines[1] and {"60", "80000"} <= set(lines)


def test_a_loaded_result_has_no_picture(tmp_path):
    kmeans(SIX, 2).save(tmp_path / "a.json")
    loaded = load(tmp_path / "a.json")
    assert loaded._repr_svg_() is None
    with pytest.raises(KMeansError, match="no points to draw"):
        save_plot(loaded, tmp_path / "a.svg")


def test_a_png_has_stand_ins_for_just_the_names_that_it_cannot_show(tmp_path):
    def png(*columns, title=None):
        save_plot(kmeans(SIX, 2), tmp_path / "a.png", columns=columns, title=title)
        return (tmp_path / "a.png").read_bytes()

    noted = png(NOT_LATIN[0], ACCENTED[0])
    assert noted == png("column 1", ACCENTED[0], title=NOT_LATIN[1]) != png("column 1", ACCENTED[0])


def test_the_page_follows_the_rules_and_weights_given(tmp_path):
    save_page([1, 2, 9], [0, 9], tmp_path / "a.html", rules="integer-tutorial", weights=[1, 5, 1])
    frames = run_of((tmp_path / "a.html").read_text(encoding="utf-8"))["frames"]
    assert frames[-1]["inertia"] == "5"  # 11 / 6 is cut to 1, which leaves 5 * (2 - 1)**2


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: save_plot(kmeans(SIX, 2), "a.jpg"), "end it in .png or .svg"),
        (lambda: save_plot(kmeans(SIX, 2), "a.html"), "save_page"),
        (lambda: save_plot(kmeans(SIX, 2), None), "path is None"),
        (lambda: save_plot(kmeans(SIX, 2), "no/a.png"), "no folder"),
        (lambda: save_plot(kmeans(SIX, 2), "a.png", columns="xy"), "columns has 1 name"),
        (lambda: save_plot(SIX, "a.png"), "give a Clustering or a Choice"),
        (lambda: save_page(SIX, SIX[:2], "a.png"), "end it in .html"),
        (lambda: save_page(TEN, SIX, "a.html"), "initial"),
    ],
)
def test_a_bad_call_names_its_cause_and_writes_nothing(call, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(KMeansError, match=said):
        call()
    assert list(tmp_path.iterdir()) == []
