"""What everyday scikit-learn scripts do with a KMeans. Where they can, they run on both."""

import pytest

from kmeans_ref import KMeans, KMeansError, kmeans

from ..support import IRIS, iris, need_module

np, pd = need_module("numpy"), need_module("pandas")
Theirs = need_module("sklearn.cluster").KMeans
make_pipeline = need_module("sklearn.pipeline").make_pipeline
preprocessing = need_module("sklearn.preprocessing")
X = np.array(iris())
both = pytest.mark.parametrize("Model", [KMeans, Theirs], ids=["ours", "theirs"])


def test_the_parameters_and_their_defaults_are_the_same():
    assert KMeans().get_params() == Theirs().get_params()
    assert repr(KMeans(3, tol=0)) == repr(Theirs(3, tol=0))


@pytest.mark.parametrize("options", [{}, {"tol": 0}, {"tol": 0.05}, {"max_iter": 2}])
@pytest.mark.parametrize("start", [X[::50], X[[0, 8, 13]], [X[0], X[60], X[0] + 50]])
def test_from_the_same_start_it_takes_the_same_steps(start, options):
    ours, theirs = (Model(3, init=start, **options).fit(X) for Model in (KMeans, Theirs))
    assert (ours.labels_.tolist(), ours.n_iter_) == (theirs.labels_.tolist(), theirs.n_iter_)
    assert ours.labels_.dtype == theirs.labels_.dtype
    assert np.allclose(ours.cluster_centers_, theirs.cluster_centers_)
    assert np.allclose(ours.transform(X), theirs.transform(X))
    assert ours.score(X[:9]) == pytest.approx(theirs.score(X[:9]))


@both
def test_masks_and_indexing(Model):
    model = Model(3, n_init=10, tol=0, random_state=np.random.RandomState(0)).fit(X)
    labels, centers = model.labels_, model.cluster_centers_
    assert sorted(np.sum(labels == j) for j in range(3)) == [38, 50, 62]
    assert np.allclose(X[labels == 0].mean(axis=0), centers[0])
    assert sorted(centers[:, 0].round(2)) == [5.01, 5.9, 6.85]
    assert ((X - centers[labels]) ** 2).sum() == pytest.approx(78.851441)


@both
def test_words_from_tf_idf(Model):
    texts = ["cats purr", "cats nap", "cats eat", "stocks fell", "stocks rose", "stocks split"]
    words = need_module("sklearn.feature_extraction.text").TfidfVectorizer()
    model = Model(2, n_init=10, random_state=0).fit(words.fit_transform(texts))
    top = words.get_feature_names_out()[model.cluster_centers_.argsort()[:, -1]]
    assert top[model.predict(words.transform(["stocks", "cats"]))].tolist() == ["stocks", "cats"]


@both
def test_a_column_transformer_with_frames_out(Model):
    frame = pd.read_csv(IRIS)[::-3]
    steps = [("near", Model(2), ["petal_length", "petal_width"])]
    columns = need_module("sklearn.compose").ColumnTransformer(steps).set_output(transform="pandas")
    out = columns.fit_transform(frame)
    assert list(out.columns) == ["near__kmeans0", "near__kmeans1"]
    assert out.index.equals(frame.index)


@both
def test_the_names_of_the_last_fit_are_kept_and_held_to(Model):
    frame = pd.DataFrame({"a": [0, 0, 9], "b": [9, 9, 0]})
    model = Model(2).fit(frame)
    assert model.feature_names_in_.tolist() == ["a", "b"]
    with pytest.raises(ValueError, match=r"same order|has the columns \['b', 'a'\]"):
        model.predict(frame[["b", "a"]])
    assert not hasattr(model.fit(frame.to_numpy()), "feature_names_in_")


def test_either_packages_error_catches_a_use_before_fit():
    with pytest.raises(need_module("sklearn.exceptions").NotFittedError) as caught:
        KMeans().transform(X)
    assert isinstance(caught.value, KMeansError)


def test_it_works_at_the_end_and_in_the_middle_of_a_pipeline():
    result = kmeans(preprocessing.StandardScaler().fit_transform(X), 3)
    last = make_pipeline(preprocessing.StandardScaler(), KMeans()).set_params(kmeans__n_clusters=3)
    assert tuple(last.fit_predict(X)) == tuple(last.predict(X)) == result.labels
    assert last.score(X) == -result.inertia
    assert "KMeans" in last._repr_html_()

    species = np.arange(150) // 50
    regression = need_module("sklearn.linear_model").LogisticRegression(max_iter=999)
    assert make_pipeline(KMeans(6), regression).fit(X, species).score(X, species) > 0.9


def test_a_grid_search_can_tune_it():
    search = need_module("sklearn.model_selection").GridSearchCV
    found = search(KMeans(), {"n_clusters": [1, 4]}, cv=2, error_score="raise").fit(X[::4])
    assert found.best_params_ == {"n_clusters": 4}
