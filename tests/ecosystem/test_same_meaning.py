"""Less common uses of KMeans mean what they mean in scikit-learn, or differ as the docs say."""

import warnings

import pytest

from kmeans_ref import KMeans

from ..support import iris, need_module

np, pd = need_module("numpy"), need_module("pandas")
Theirs = need_module("sklearn.cluster").KMeans
X = np.array(iris())
NOISE = np.random.RandomState(0).normal([100, -7], size=(200, 2))
both = pytest.mark.parametrize("Model", [KMeans, Theirs], ids=["ours", "theirs"])


def assert_alike(ours, theirs):
    assert (ours.labels_.tolist(), ours.n_iter_) == (theirs.labels_.tolist(), theirs.n_iter_)
    assert np.allclose(ours.cluster_centers_, theirs.cluster_centers_)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)


def some_rows(X, k, random_state):
    return X[random_state.choice(X.shape[0], k, replace=False)]


def near_the_origin(X, k, random_state):
    return random_state.normal(size=(k, X.shape[1]))


@pytest.mark.parametrize("init", [some_rows, near_the_origin])
@pytest.mark.parametrize("n_init", [1, "auto"])
@pytest.mark.parametrize("state", [int, np.random.RandomState])
@pytest.mark.parametrize("weights", [None, np.arange(200) + 1])
def test_an_init_function_leads_to_the_same_clusters(init, n_init, state, weights):
    models = (M(4, init=init, n_init=n_init, random_state=state(3)) for M in (KMeans, Theirs))
    assert_alike(*(model.fit(NOISE, sample_weight=weights) for model in models))


@both
@pytest.mark.parametrize("sparse", [False, True])
def test_an_init_function_gets_the_callers_generator_and_centered_data_unless_sparse(Model, sparse):
    seen, state = [], np.random.RandomState(0)

    def init(X, k, random_state):
        seen.append((np.ravel(X.mean(axis=0)), random_state))
        return X[:k].toarray() if hasattr(X, "toarray") else X[:k]

    table = need_module("scipy.sparse").csr_matrix(X) if sparse else X
    Model(2, init=init, n_init=1, random_state=state).fit(table)
    [(mean, generator)] = seen
    assert generator is state
    assert np.allclose(mean, X.mean(axis=0) if sparse else 0)


@both
def test_given_centers_draw_no_random_numbers(Model):
    state = np.random.RandomState(0)
    Model(3, init=X[::50], random_state=state).fit(X)
    assert state.rand() == np.random.RandomState(0).rand()


@both
@pytest.mark.parametrize("init", ["k-means++", "random"])
def test_single_runs_on_noise_differ_from_seed_to_seed(Model, init):
    runs = [Model(5, init=init, n_init=1, random_state=seed).fit(NOISE) for seed in range(10)]
    assert len({round(run.inertia_, 6) for run in runs}) >= 8


@both
@pytest.mark.parametrize("method", ["predict", "transform", "score"])
def test_names_on_only_one_side_are_a_warning(Model, method):
    frame = pd.DataFrame(X, columns=list("abcd"))
    named, bare = (getattr(Model(2, init=X[::75]).fit(table), method) for table in (frame, X))
    with pytest.warns(UserWarning, match="^X does not have valid feature names"):
        named(X)
    with pytest.warns(UserWarning, match="^X has feature names"):
        bare(frame)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert np.allclose(named(frame), bare(X))


@pytest.mark.parametrize("weight", [2.0, 3, np.float32(0.5)])
def test_one_number_is_the_weight_of_every_row(weight):
    ours, theirs = (M(3, init=X[::50]).fit(X, sample_weight=weight) for M in (KMeans, Theirs))
    assert_alike(ours, theirs)
    assert ours.score(X, sample_weight=weight) == pytest.approx(weight * theirs.score(X))


@both
def test_a_subclass_may_pass_on_its_keywords(Model):
    class Tagged(Model):
        def __init__(self, tag="a", **kwargs):
            super().__init__(**kwargs)
            self.tag = tag

    model = Tagged(n_clusters=2).set_params(tag="b").fit(X)
    assert (model.get_params(), repr(model)) == ({"tag": "b"}, "Tagged(tag='b')")
    assert model.cluster_centers_.shape == (2, 4)


@both
def test_centers_set_by_hand_need_no_fit(Model):
    model = Model(2)
    model.cluster_centers_ = np.array([[0.0, 0.0], [6.0, 8.0]])
    assert model.transform([[3, 4], [0, 0]]).tolist() == [[5, 5], [0, 10]]
    with pytest.raises(ValueError, match="dimension"):
        model.transform([[1, 2, 3]])


@pytest.mark.filterwarnings("ignore:only 2 of 3", "ignore:Number of distinct")
def test_only_ours_assigns_again_after_it_fills_an_empty_cluster():
    rows, start = [[0], [1], [5], [5]], [[0], [9], [10]]
    ours, theirs = (Model(3, init=start).fit(rows) for Model in (KMeans, Theirs))
    assert ours.labels_.tolist() == ours.predict(rows).tolist()
    assert theirs.labels_.tolist() != theirs.predict(rows).tolist()
