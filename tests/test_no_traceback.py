"""Each argument of each public function and command, given each odd value in turn.

The call may work, or end in a KMeansError. New parameters and options join by themselves.
"""

import json
import re
from contextlib import redirect_stdout, suppress
from dataclasses import fields
from decimal import Decimal
from fractions import Fraction
from inspect import signature
from io import StringIO
from itertools import product
from math import inf, nan
from pathlib import Path
from traceback import extract_tb

import pytest

import kmeans_ref as ref
from kmeans_ref.cli.main import COMMANDS, dispatch
from kmeans_ref.clustering.stored import Stored
from kmeans_ref.inputs import brief

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:only . of . clusters")]

HUGE = 10**5000
ROWS = [(1, 1), (1, 3), (9, 9), (9, 13), (9, 11)]
TABLE = "x,y\n" + "".join(f"{x},{y}\n" for x, y in ROWS)
NUMBERS = [0, -1, True, 2.5, 10**20, HUGE, -HUGE, 1.7e308, 5e-324, nan, inf, 1j]
NUMBERS += [Fraction(HUGE, 3), Fraction(1, HUGE), Decimal("sNaN"), Decimal("1e999")]
OTHERS = [None, "", "x", "\0.svg", "\ud800", "absent/x.svg", b"x", object(), {}, {1: 2}, {1}]
VALUES = [*NUMBERS, *OTHERS, [], [[]], lambda *args, **options: None]
VALUES += [shape for x in [*NUMBERS, None, "x"] for shape in ([x], [x] * 5, [(x, 1), (0, x)])]
VALUES += [[(x, 1), *ROWS[1:]] for x in (HUGE, 1.7e308, 5e-324)]
WORDS = ["", " ", "x", "0", "-1", "1.5", "1e999", "1e-999", "nan", "9" * 20, "9" * 5000, "1/0", "²"]
WORDS += ["(", "{", "{x}", '"', "\\", ",", ";", "..", "x..y", "\n", "\udcff", "t.csv", "empty"]
WORDS += ["absent/x.svg", "t.csv/x", "x" * 300 + ".svg", "junk.npy", "junk.gz", "junk.json"]


def lloyd(points, initial):
    return {"labels": ref.kmeans(points, initial=initial).labels}


def estimate(X=ROWS, sample_weight=None, new=ROWS, **params):
    model = ref.KMeans(**{"n_clusters": 2, **params}).fit(X, sample_weight=sample_weight)
    return repr(model.inertia_), model.predict(new), model.transform(new), model.score(new)


RESULT = ref.kmeans(ROWS, 2)
RUN = {"points": ROWS, "initial": ROWS[:2]}
ANSWER = {"labels": RESULT.labels, "centers": RESULT.centers}
CALLS = {
    "kmeans": (ref.kmeans, {"points": ROWS, "k": 2}),
    "kmeans, exact": (ref.kmeans, {"points": ROWS, "k": 2, "rules": "exact"}),
    "kmeans, standardize": (ref.kmeans, {**RUN, "standardize": True}),
    "kmeans, sklearn": (ref.kmeans, {**RUN, "rules": "sklearn"}),
    "kmeans, integers": (ref.kmeans, {**RUN, "rules": "integer-tutorial"}),
    "steps": (ref.steps, RUN),
    "choose": (ref.choose, {"points": ROWS}),
    "optimum": (ref.optimum, {"points": ROWS, "k": 2}),
    "check": (ref.check, {"points": ROWS, **ANSWER}),
    "check, exact": (ref.check, {**RUN, **ANSWER, "rules": "exact"}),
    "conformance": (ref.conformance, {"function": lloyd, "only": "basic/two-points"}),
    "save_plot": (ref.save_plot, {"result": RESULT, "path": "x.svg"}),
    "save_page": (ref.save_page, {**RUN, "path": "x.html"}),
    "predict": (RESULT.predict, {}),
    "save": (RESULT.save, {}),
    "load": (ref.load, {}),
    "Rules": (ref.Rules, {}),
    "Rules.named": (ref.Rules.named, {}),
    "Point": (ref.Point, {}),
    "KMeans": (estimate, ref.KMeans(2).get_params()),
}
LINES = [
    "fit t.csv -k 2",
    "fit t.csv --initial 1,1;9,9",
    "predict result.json t.csv",
    "choose t.csv",
    "check t.csv result.json",
    "test --only basic/two-points",
    "grade student.py --call=kmeans(points,initial) --only=basic/two-points --feedback out",
    "vectors",
    "tutorial plane",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Work one level down, or `grade ..` would run the files that all the other tests have left."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def crash(function, /, *args, **options):
    """Where the call ends in any other exception than ours. Its result must print, too."""
    try:
        result = function(*args, **options)
        str(result), repr(result)
    except ref.KMeansError:
        pass
    except Exception as error:
        place = extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
    return None


def assert_none(crashes):
    """Show one case for each place."""
    assert not (first := {where: case for case, where in reversed(crashes) if where}), "\n".join(
        f"{case}: {where}" for where, case in first.items()
    )


@pytest.mark.parametrize("call", CALLS)
def test_no_argument_ends_in_a_traceback(call):
    function, good = CALLS[call]
    names = {*good, *signature(function).parameters} - {"params"}
    assert_none(
        [
            (f"{name}={brief(value)}", crash(function, **{**good, name: value}))
            for name in sorted(names)
            for value in VALUES
        ]
    )


def command(words):
    """`main` turns an OSError into one line too."""
    with redirect_stdout(StringIO()) as printed, suppress(SystemExit, OSError):
        dispatch(words)
    return printed.getvalue()


@pytest.mark.parametrize("line", LINES)
def test_no_word_of_a_command_ends_in_a_traceback(line):
    files = {
        "t.csv": TABLE,
        "student.py": "def kmeans(points, initial):\n    return {'centers': initial}",
        "empty": "",
        **dict.fromkeys(["junk.npy", "junk.gz", "junk.json"], "[" * 5000),
    }

    def attempt(words):
        for name, text in files.items():
            Path(name).write_text(text)
        return brief(words[1:]), crash(command, words)

    words = line.split()
    attempt(words)
    files["result.json"] = command(["fit", "t.csv", "-k", "2", "--json"])
    options = re.findall(r"(?m)^  (-[-\w]+)( \S)?", command([words[0], "--help"]))
    if words[0] == "grade":  # its other options are those of `test`
        options = []
    cases = [[*words[:i], word, *words[i + 1 :]] for i in range(1, len(words)) for word in WORDS]
    cases += [[*words, f"{name}={word}"] for name, value in options if value for word in WORDS]
    cases += [[*words, name] for name, _ in options]
    assert_none(list(map(attempt, cases)))


def test_no_value_in_a_stored_result_ends_in_a_traceback():
    Path("t.csv").write_text(TABLE)
    stored = json.loads(command(["fit", "t.csv", "--json", "-k", "2", "--standardize"]))
    cells = ["null", "true", "0", "-1", "2.5", "1e308", "1e999", "NaN", "9" * 400, "9" * 5000]
    cells += ['"x"', '""', '"1/0"', '"\\ud800"', "[]", "{}"]
    shapes = [
        "@",
        "[@]",
        "[@, @]",
        "[@, 0, 1, 1, 1]",
        "[[@, 1], [9, @]]",
    ]
    shapes += ['{"means": [@, 1], "scales": [1, @]}']
    uses = {
        "predict": lambda: command(["predict", "result.json", "t.csv"]),
        "check": lambda: command(["check", "t.csv", "result.json"]),
        "load": lambda: (result := ref.load("result.json"), result.predict(ROWS), result.save("x")),
    }
    crashes = []
    for key, shape, cell in product([field.name for field in fields(Stored)], shapes, cells):
        value = shape.replace("@", cell)
        Path("result.json").write_text(json.dumps({**stored, key: "@"}).replace('"@"', value))
        crashes += [(f"{name}, {key}: {value:.40}", crash(use)) for name, use in uses.items()]
    assert_none(crashes)


def test_every_function_and_command_is_swept():
    functions = {name for name in ref.__all__ if name.islower()}
    assert functions <= CALLS.keys()
    assert COMMANDS.keys() == {line.split()[0] for line in LINES}
