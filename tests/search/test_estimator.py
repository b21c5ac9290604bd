"""The KMeans class, alone and inside scikit-learn."""

import pickle
import subprocess
import sys

import pytest

from kmeans_ref import KMeans, KMeansError, kmeans

from ..support import ROOT, iris, need_module
from .samples import cloud

ROWS = [[0, 0], [0, 2], [8, 0], [8, 2]]


def test_attributes_and_methods_by_hand():
    model = KMeans(2).fit(ROWS, sample_weight=[1, 1, 3, 1])
    assert (model.labels_, model.cluster_centers_) == ([0, 0, 1, 1], [[0, 1], [8, 0.5]])
    assert (model.inertia_, model.n_features_in_) == (5, 2)
    assert model.predict([[9, 9], [1, 1]]) == [1, 0]
    assert model.transform([[8, 7]]) == [[10, 6.5]]
    assert model.score([[0, 4], [8, 0]], sample_weight=[2, 4]) == -19
    assert pickle.loads(pickle.dumps(model)).predict(ROWS) == model.labels_


def test_fit_predict_and_fit_transform_read_a_generator_once():
    assert KMeans(2).fit_predict(iter(ROWS)) == [0, 0, 1, 1]
    assert KMeans(2).fit_transform(iter(ROWS)) == KMeans(2).fit(ROWS).transform(ROWS)


def test_parameters_reach_kmeans():
    points = cloud(1500, 5, 0)
    model = KMeans(6, init="random", n_init=2, max_iter=3, random_state=5).fit(points)
    result = kmeans(points, 6, initial="random", restarts=2, max_iterations=3, seed=5)
    assert (model.labels_, model.n_iter_) == (list(result.labels), result.iterations)
    assert KMeans(2, init=[[8, 0], [0, 0]]).fit_predict(ROWS) == [1, 1, 0, 0]


def test_set_params_changes_all_or_nothing():
    model = KMeans().set_params(n_clusters=3, random_state=1)
    with pytest.raises(KMeansError, match="no parameter 'colour'"):
        model.set_params(n_clusters=4, colour="red")
    expected = {"init": "k-means++", "n_init": "auto", "max_iter": None}
    assert model.get_params() == {"n_clusters": 3, "random_state": 1, **expected}


@pytest.mark.parametrize("name", ["n_clusters", "n_init", "max_iter", "random_state"])
def test_a_bad_parameter_is_called_by_its_own_name(name):
    with pytest.raises(KMeansError, match=f"{name} is -1"):
        KMeans(2).set_params(**{name: -1}).fit(ROWS)


def test_using_it_too_early_or_on_other_columns_is_an_error():
    with pytest.raises(KMeansError, match="call fit first"):
        KMeans().predict(ROWS)
    with pytest.raises(KMeansError, match=r"X has 3 column\(s\), but fit saw 2"):
        KMeans(2).fit(ROWS).transform([[1, 2, 3]])


def test_it_loads_no_other_package():
    code = (
        "import sys, kmeans_ref; kmeans_ref.KMeans(2).fit([1, 2, 9]).score([3]); "
        "sys.exit(bool({'sklearn', 'numpy', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


def test_from_the_same_start_it_agrees_with_scikit_learn():
    np, points = need_module("numpy"), iris()
    options = {"n_clusters": 3, "init": np.array(points[::50]), "n_init": 1}
    ours = KMeans(**options).fit(points)
    theirs = need_module("sklearn.cluster").KMeans(**options).fit(points)
    assert (ours.labels_, ours.n_iter_) == (theirs.labels_.tolist(), theirs.n_iter_)
    assert np.allclose(ours.cluster_centers_, theirs.cluster_centers_)
    assert np.allclose(ours.transform(points), theirs.transform(points))
    assert ours.score(points[:9]) == pytest.approx(theirs.score(points[:9]))


def test_clone_gives_an_unfitted_copy():
    base, model = need_module("sklearn.base"), KMeans(2, init=ROWS[1:3]).fit(ROWS)
    copy = base.clone(model)
    assert copy.get_params() == model.get_params() and not hasattr(copy, "labels_")
    assert base.is_clusterer(copy)


def test_it_works_at_the_end_and_in_the_middle_of_a_pipeline():
    make, points = need_module("sklearn.pipeline").make_pipeline, iris()
    scaler = need_module("sklearn.preprocessing").StandardScaler
    result = kmeans(scaler().fit_transform(points), 3)
    last = make(scaler(), KMeans()).set_params(kmeans__n_clusters=3).fit(points)
    assert last.predict(points) == last.fit_predict(points) == list(result.labels)
    assert last.score(points) == -result.inertia
    assert "KMeans" in repr(last) and "KMeans" in last._repr_html_()

    species = [i // 50 for i in range(150)]
    middle = make(KMeans(6), need_module("sklearn.linear_model").LogisticRegression(max_iter=999))
    assert middle.fit(points, species).score(points, species) > 0.9


def test_a_grid_search_can_tune_it():
    search = need_module("sklearn.model_selection").GridSearchCV
    found = search(KMeans(), {"n_clusters": [1, 4]}, cv=2, error_score="raise").fit(cloud(40, 2, 0))
    assert found.best_params_ == {"n_clusters": 4}


def test_a_frame_with_its_columns_in_another_order_is_refused():
    frame = need_module("pandas").DataFrame({"a": [0, 0, 9], "b": [9, 9, 0]})
    fitted = KMeans(2).fit(frame)
    assert fitted.predict(frame) == fitted.predict(frame.to_numpy()) == [0, 0, 1]
    with pytest.raises(KMeansError, match=r"columns \['b', 'a'\], but the data has \['a', 'b'\]"):
        fitted.predict(frame[["b", "a"]])
