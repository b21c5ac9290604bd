"""Any program is judged by what it prints."""

import json
import os
import subprocess
import sys

import pytest

from ..support import ROOT, cli, need_program

PYTHON = (sys.executable, "-S", "-E")
SCRIPT = """import sys
k = int(sys.argv[1])
text = open(sys.argv[2]).read() if sys.argv[2:] else sys.stdin.read()
points = [tuple(map(float, line.split(","))) for line in text.splitlines()]
centers, old = points[:k], None
while centers != old:
    gaps = [[sum((x - y) ** 2 for x, y in zip(p, c)) for c in centers] for p in points]
    labels = [row.index(min(row)) for row in gaps]
    groups = [[p for p, i in zip(points, labels) if i == j] for j in range(k)]
    old, centers = centers, [tuple(sum(xs) / len(g) for xs in zip(*g)) for g in groups]
    for j, center in enumerate(centers):
        print(f"Center{j + 1}: (" + ", ".join(f"np.float64({x:.3f})" for x in center) + ")")
        print(f"Group {j}:", [[round(x, 1) for x in point] for point in groups[j]])
    print("labels:", labels)
"""


def judged(folder, *words, script=SCRIPT, arguments=("{k}",)):
    (folder / "a & b.py").write_text(script)
    options = ("--only", "random/decimals-[2-6]", "--separator", ",", *words)
    return cli("test", *options, "--", *PYTHON, folder / "a & b.py", *arguments, cwd=folder)


@pytest.mark.parametrize(
    "words, remarks",
    [
        (("--centers", r"^Center.*"), ["rounding"]),
        (("--labels", r"labels: (.+)"), []),
        (("--groups", r"Group \d+: (.*)", "--centers", r"Center\d: (.+)"), ["rounding"]),
    ],
)
def test_the_answer_is_the_last_that_was_printed(words, remarks, tmp_path):
    result = json.loads(judged(tmp_path, "--json", *words).stdout)
    assert (result["ok"], result["remarks"]) == (True, remarks)


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="the line is for a POSIX shell")
@pytest.mark.parametrize("arguments", [("{k}",), ("{k}", "{file}")])
def test_the_line_again_gives_the_program_its_case(arguments, tmp_path):
    script = SCRIPT + "sys.exit(1 / 0)"
    limits = ("--points", "13", "--timeout", "60")
    done = judged(tmp_path, "--labels", "labels: (.+)", *limits, script=script, arguments=arguments)
    assert "judged crash" in done.stdout
    again = done.stdout.partition("again:")[2].splitlines()[0]
    replayed = subprocess.run(again, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert replayed.stdout.splitlines()[-1].count(",") == 12


def test_on_windows_the_line_again_is_for_cmd(monkeypatch):
    from kmeans_ref.conformance.process import shell_line

    monkeypatch.setattr(sys, "platform", "win32")
    line = shell_line("2 1 1\n0\n(1)\n", ["C:\\my files\\k.exe", "a&b"])
    assert line == '(echo.2 1 1& echo.0& echo.^(1^)) | "C:\\my files\\k.exe" "a&b"'


@pytest.mark.slow
def test_output_that_no_pattern_matches_is_shown(tmp_path):
    done = judged(tmp_path, "--centers", "Centroid (.+)", "--points", "13")
    assert done.returncode == 1 and "no numbers where --centers" in done.stdout
    assert "labels: [" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        ("--centers", "(", "--", "x"),
        ("--centers", "(.+)"),
        ("--separator", ",", "--", "x"),
        ("--centers", ".", "--call", "f()", "--", "x"),
        ("--points", "9..3"),
    ],
)
def test_bad_usage_is_one_clear_line(words):
    done = cli("test", *words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    "change, causes", [("||", []), ("&&", ["and-instead-of-or"])], ids=["or", "and"]
)
def test_homework_that_prompts_and_prints_as_the_tutorial_is_judged_as_it_is(
    change, causes, tmp_path
):
    source = (ROOT / "docs" / "programs" / "homework.cpp").read_text().replace("||", change)
    (tmp_path / "homework.cpp").write_text(source)
    subprocess.run([need_program("g++"), "homework.cpp"], cwd=tmp_path, check=True)
    limits = "--rules integer-tutorial --points 10 --dimensions 1 --clusters 2".split()  # noqa: SIM905
    patterns = ("--groups", r"Final Cluster \d: (.*) Mean", "--centers", "Mean = (.+)")
    words = (*limits, *patterns, "--input", "{points} {initial}", "--", tmp_path / "a.out")
    result = json.loads(cli("test", "--json", *words).stdout)
    assert (result["ok"], result["causes"]) == (not causes, causes)
