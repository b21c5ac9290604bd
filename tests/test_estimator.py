"""The KMeans class, with or without NumPy. Beside scikit-learn: see ecosystem/."""

import pickle
import subprocess
import sys
from fractions import Fraction
from math import inf, nextafter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_ref import KMeans, KMeansError, kmeans

from .support import ROOT, iris

ROWS = [[0, 0], [0, 2], [8, 0], [8, 2]]


def listed(array):
    return array if isinstance(array, list) else array.tolist()


def test_attributes_and_methods_by_hand():
    model = KMeans(2).fit(ROWS, sample_weight=[1, 1, 3, 1])
    assert listed(model.labels_) == [0, 0, 1, 1]
    assert listed(model.cluster_centers_) == [[0, 1], [8, 0.5]]
    assert (model.inertia_, model.n_features_in_) == (5, 2)
    assert listed(model.predict([[9, 9], [1, 1]])) == [1, 0]
    assert listed(model.transform([[8, 7]])) == [[10, 6.5]]
    assert model.score([[0, 4], [8, 0]], sample_weight=[2, 4]) == -19
    assert listed(pickle.loads(pickle.dumps(model)).predict(ROWS)) == [0, 0, 1, 1]


def test_fit_predict_and_fit_transform_read_a_generator_once():
    assert listed(KMeans(2).fit_predict(iter(ROWS))) == [0, 0, 1, 1]
    assert listed(KMeans(2).fit_transform(iter(ROWS)))[0] == [1, 65**0.5]


@given(*[st.tuples(*[st.floats(-1e100, 1e100).filter(lambda x: abs(x) > 1e-100)] * 3)] * 2)
def test_transform_is_the_double_nearest_to_the_true_distance(center, point):
    square = sum((Fraction(a) - Fraction(b)) ** 2 for a, b in zip(center, point))
    found = float(KMeans(1).fit([center]).transform([point])[0][0])
    low, high = ((Fraction(found) + Fraction(nextafter(found, end))) / 2 for end in (0, inf))
    assert low**2 <= square <= high**2


def test_transform_reaches_both_ends_of_the_doubles():
    rows = [[3 * unit, 4 * unit] for unit in (2.0**1000, 1, 5e-324)]
    assert listed(KMeans(1).fit([[0, 0]]).transform(rows)) == [[5 * 2.0**1000], [5], [2.5e-323]]
    with pytest.raises(KMeansError, match="too large for a double"):
        KMeans(1).fit([1e308]).transform([-1e308])


@pytest.mark.parametrize("cap", [1, 2])
def test_max_iter_is_that_many_plain_passes(cap):
    model = KMeans(3, init="random", n_init=1, max_iter=cap, random_state=5).fit(iris())
    plain = kmeans(iris(), 3, initial="random", refine=False, max_iterations=cap, seed=5)
    assert (model.n_iter_, model.inertia_) == (cap, plain.inertia)
    assert model.inertia_ > 79


def test_a_run_that_rests_is_refined_and_keeps_its_count_of_passes():
    model = KMeans(8, n_init=3).fit(iris())
    plain = kmeans(iris(), 8, restarts=3, refine=False)
    assert model.n_iter_ == plain.iterations
    assert plain.inertia > model.inertia_ == pytest.approx(29.988944)  # the best known


@pytest.mark.parametrize("init", ["k-means++", "random"])
def test_an_explicit_single_start_is_one_plain_run(init):
    plain = kmeans(iris(), 8, initial=init, refine=False, seed=2)
    assert tuple(KMeans(8, init=init, n_init=1, random_state=2).fit_predict(iris())) == plain.labels
    assert KMeans(8, init=init, random_state=2).fit(iris()).inertia_ < plain.inertia


@pytest.mark.parametrize("weight", [0, -1.5, float("nan")])
def test_a_single_weight_is_checked_like_any_other(weight):
    with pytest.raises(KMeansError, match="weight"):
        KMeans(2).fit(ROWS, sample_weight=weight)


def test_given_centers_keep_their_order_and_tol_can_end_their_run():
    assert listed(KMeans(2, init=[[8, 0], [0, 0]]).fit_predict(ROWS)) == [1, 1, 0, 0]
    line, start = [0, 1, 5, 1000], [0, 1, 1000]
    assert [KMeans(3, init=start, tol=tol).fit(line).inertia_ for tol in (1e-4, 0)] == [5, 0.5]


@pytest.mark.filterwarnings("ignore:only 2 of 3")
def test_labels_are_the_nearest_even_where_the_last_pass_refills_a_cluster():
    model = KMeans(3, init=[0, 9, 10]).fit([0, 1, 5, 5])
    assert listed(model.labels_) == listed(model.predict([0, 1, 5, 5]))
    assert model.inertia_ == -model.score([0, 1, 5, 5])


def test_a_function_gives_each_start_and_verbose_tells_of_each(capsys):
    starts = iter([[[0, -1], [0, 1]], [[-4, 0], [4, 0]]])  # These are measured from the mean.
    model = KMeans(2, init=lambda X, k, random_state: next(starts), n_init=2, verbose=1)
    assert model.fit(ROWS).inertia_ == 4
    assert capsys.readouterr().out.split("\n")[:2] == [
        "Inertia 64 after 1 iteration(s)",
        "Inertia 4 after 1 iteration(s)",
    ]


def test_too_few_distinct_points_is_a_warning():
    with pytest.warns(UserWarning, match="only 2 of 3 clusters"):
        model = KMeans(3).fit([7, 1, 7])
    assert (listed(model.labels_), model.inertia_) == ([1, 0, 1], 0)


def test_set_params_changes_all_or_nothing():
    model = KMeans().set_params(n_clusters=3, random_state=1)
    with pytest.raises(KMeansError, match="no parameter 'colour'"):
        model.set_params(n_clusters=4, colour="red")
    assert model.get_params() == {**KMeans().get_params(), "n_clusters": 3, "random_state": 1}


@pytest.mark.parametrize(
    "name", ["n_clusters", "init", "n_init", "max_iter", "random_state", "tol", "algorithm"]
)
def test_a_bad_parameter_is_called_by_its_own_name(name):
    with pytest.raises(KMeansError, match=f"{name} is -1"):
        KMeans(2).set_params(**{name: -1}).fit(ROWS)


def test_using_it_too_early_or_on_other_shapes_is_an_error():
    with pytest.raises(KMeansError, match="call fit first"):
        KMeans().predict(ROWS)
    with pytest.raises(KMeansError, match="X has 3 features, but KMeans is expecting 2"):
        KMeans(2).fit(ROWS).transform([[1, 2, 3]])
    with pytest.raises(KMeansError, match="n_clusters is 8, but X has 4"):
        KMeans().fit(ROWS)
    with pytest.raises(KMeansError, match="init has 4 centers, but n_clusters is 2"):
        KMeans(2, init=ROWS).fit(ROWS)


def test_with_no_other_package_it_gives_lists():
    code = f"""
from kmeans_ref import KMeans
def init(X, k, random_state):
    return X[:1] + random_state.sample(X[2:], 1)
model = KMeans(2, init=init).fit({ROWS})
print(model.labels_, model.cluster_centers_, model.predict([[9, 9]]), model.transform([[0, 7]]))
"""
    done = subprocess.run(
        [sys.executable, "-S", "-c", code], cwd=ROOT, capture_output=True, text=True
    )
    assert done.stdout == "[0, 0, 1, 1] [[0.0, 1.0], [8.0, 1.0]] [1] [[6.0, 10.0]]\n", done.stderr


def test_only_this_class_loads_other_packages():
    code = (
        "import sys, kmeans_ref; kmeans_ref.kmeans([1, 2, 9], 2).predict([3]); "
        "sys.exit(bool({'sklearn', 'numpy', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
