import json
import shutil
import subprocess
import sys
import zipapp
from fractions import Fraction

import pytest

from kmeans_ref import KMeansError, conformance
from kmeans_ref.rules import PRESETS

from .. import model
from ..support import ROOT, cli, need_program
from .programs import lloyd

ADAPTERS = ROOT / "docs" / "adapters"


def plain(points, initial):
    labels, centers = lloyd.kmeans(points, initial)
    return {"labels": labels, "centers": centers}


def from_first_points(points, initial):
    return plain(points, list(dict.fromkeys(points))[: len(initial)])


@pytest.mark.slow
def test_a_right_function_passes_and_may_change_its_arguments():
    def careless(points, initial):
        answer = plain(points, initial)
        points.clear()
        return answer

    outcome = conformance(careless)
    assert outcome and outcome.ok and len(outcome.cases) > 200
    assert (outcome.causes, outcome.part, outcome.remarks) == ((), None, ())


@pytest.mark.parametrize(
    "first", ["import kmeans_ref.conformance.run", "import kmeans_ref.cli.test"]
)
def test_the_public_name_is_the_function_whatever_was_imported_first(first):
    script = f"""{first}
import kmeans_ref
from kmeans_ref import conformance
assert conformance is kmeans_ref.conformance and not conformance(lambda p, c: c, only="mean/skewed")
assert callable(kmeans_ref.conformance)"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


@pytest.mark.parametrize(
    "function, verdict",
    [
        (lambda points, initial: 1 / 0, "crash"),
        (lambda points, initial: int("x"), "refused"),
        (lambda points, initial: {"error": "no"}, "refused"),
        (lambda points, initial: "done", "bad-reply"),
        (lambda points, initial: {"inertia": 0}, "bad-reply"),
        (lambda points, initial: {"labels": [7]}, "wrong"),
    ],
)
def test_a_broken_function_gets_a_verdict(function, verdict):
    outcome = conformance(function, only="mean/skewed*")
    assert not outcome and {case.verdict for case in outcome.cases} == {verdict}
    assert f"judged {verdict}" in str(outcome)


def test_what_is_not_a_function_is_an_error():
    with pytest.raises(KMeansError, match="not a function"):
        conformance("./program")


@pytest.mark.slow
def test_plain_doubles_pass_as_the_default_rules_but_not_on_extreme_cases():
    assert conformance(plain, rules="default")
    assert not conformance(plain, only="extreme/*")


@pytest.mark.slow
def test_another_path_is_a_remark_unless_strict():
    outcome = conformance(from_first_points, only="mean/*")
    assert outcome.ok and outcome.remarks == ("other-path",)
    assert conformance(from_first_points, only="mean/*", strict=True).causes == ("other-start",)
    assert conformance(from_first_points, only="mean/*", strict=True, own_start=True)


@pytest.mark.slow
def test_a_local_optimum_fails_when_the_optimum_is_demanded():
    outcome = conformance(from_first_points, only="mean/*", optimal=True)
    assert outcome.causes == ("local-optimum",) and len(outcome.examples[0].case.points) <= 4


@pytest.mark.slow
def test_shrinking_respects_the_limits():
    seen = []

    def halved(points, initial):
        seen.append((points, initial))
        return {"centers": [[x / 2 for x in c] for c in plain(points, initial)["centers"]]}

    limits = {"points": 7, "dimensions": 2, "clusters": 3, "integers": True, "no_empty": True}
    outcome = conformance(halved, only="mean/*", **limits)
    assert len(seen) > len(outcome.cases)
    for points, initial in seen:
        assert (len(points), len(points[0]), len(initial)) == (7, 2, 3)
        assert {type(x) for row in points + initial for x in row} == {int}
    smallest = outcome.examples[0].case
    assert all(len(set(s.labels)) == 3 for s in model.lloyd(smallest.points, smallest.initial))


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        *(f"--rules {name}" for name in PRESETS),
        "--own-start",
        "--optimal",
        "--seeding",
        "--strict",
        "--only extreme/*",
        "--only extreme/* --rules default",
        "--only extreme/* --rules exact",
        "--only extreme/* --optimal",
    ],
)
def test_this_copy_passes_its_own_test(options):
    done = cli("test", *options.split())
    assert (done.returncode, done.stderr) == (0, "") and done.stdout.startswith("PASS")


@pytest.mark.slow
def test_a_bare_python_tests_a_zipped_or_renamed_copy_and_notices_damage(tmp_path):
    def tested(*words):
        command = [sys.executable, "-S", "-E", "-B", *words, "test"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)

    copy, ignore = tmp_path / "vendor" / "km", shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "kmeans_ref", copy, ignore=ignore)
    zipapp.create_archive(copy.parent, tmp_path / "km.pyz", main="km.cli.main:main")
    assert tested("-m", "vendor.km").returncode == tested("km.pyz").returncode == 0
    loop = copy / "lloyd.py"
    loop.write_text(loop.read_text().replace("not any(moved)", "not all(moved)"))
    damaged = tested("-m", "vendor.km")
    assert damaged.returncode == 1 and "Cause: and-instead-of-or" in damaged.stdout


@pytest.mark.slow
@pytest.mark.parametrize("rules", model.ROUNDING)
def test_vectors_hold_the_models_answers(rules):
    vectors = json.loads(cli("vectors", "--rules", rules).stdout)
    assert vectors["rules"] == rules and len(vectors["cases"]) >= 150
    for case in vectors["cases"][::3]:
        passes = model.lloyd(case["points"], case["initial"], rules)
        assert (case["labels"], case["iterations"]) == (passes[-1].labels, len(passes))
        assert [tuple(map(Fraction, center)) for center in case["centers"]] == passes[-1].means
        assert Fraction(case["inertia"]) == model.ROUNDING[rules](passes[-1].inertia)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["adapter.py", "adapter.cpp", "adapter.js", "adapter.R"])
def test_each_adapter_passes(name, tmp_path):
    source = ADAPTERS / name
    if source.suffix == ".cpp":
        command = [tmp_path / "adapter"]
        subprocess.run(
            [need_program("g++"), "-Wall", "-Werror", "-o", *command, source], check=True
        )
    else:
        runner = {".py": sys.executable, ".js": "node", ".R": "Rscript"}[source.suffix]
        command = [need_program(runner), source]
    done = cli("test", "--strict", "--", *command)
    assert done.returncode == 0, done.stdout


def test_a_failure_that_does_not_recur_is_said_not_to():
    calls = []

    def wrong_once(points, initial):
        calls.append(points)
        return {"centers": initial} if len(calls) == 1 else plain(points, initial)

    assert "came out right" in str(conformance(wrong_once, only="mean/skewed"))
    always = conformance(lambda points, initial: {"centers": initial}, only="mean/skewed")
    assert not always.ok and "came out right" not in str(always)


@pytest.mark.slow
def test_digits_are_allowed_for_in_a_program_that_prints_large_numbers_in_full_as_r_does():
    def as_r(points, initial):
        rows = plain(points, initial)["centers"]
        return {"centers": [[round(x) if x > 1e7 else float(f"{x:.7g}") for x in r] for r in rows]}

    only = ["mean/skewed*", "scale/1e6*"]
    assert conformance(as_r, only=only).remarks == ("rounding",)
    assert "--significant 7 " in str(conformance(as_r, only=only, strict=True))
