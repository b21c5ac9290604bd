"""Both tutorials print the compiled programs' bytes, and the pages' samples."""

import os
import subprocess
import sys

import pytest

from kmeans_ref import kmeans

from .support import DATA, ROOT, cli

SAMPLE = "2 4 10 12 3 20 30 11 25 23 2 16"


@pytest.mark.parametrize("name", ["integer", "plane"])
@pytest.mark.parametrize("flags", [[], ["--as-published"]])
def test_the_output_is_the_original_byte_for_byte(name, flags, tmp_path):
    typed = SAMPLE if name == "integer" and not flags else ""
    done = cli("tutorial", name, *flags, input=typed.encode(), text=False, cwd=tmp_path)
    expected = DATA / "tutorials" / f"{name}{'-as-published' if flags else ''}.txt"
    assert (done.returncode, done.stdout) == (0, expected.read_bytes())


def test_any_twelve_integers_across_any_white_space():
    done = cli("tutorial", "integer", input="-1 -2\t-4\r\n\n-7 -9 +5 6 8 9 011\n-3\n4\n")
    assert done.stdout.splitlines()[-3:] == [
        "Clusters have converged after 2 iteration(s).",
        "Final Cluster 1: -1 -2 -4 -7 -9   Mean = -4",
        "Final Cluster 2: 5 6 8 9 11   Mean = 7",
    ]


@pytest.mark.parametrize(
    "typed, message",
    [
        ("", "after 0 of 12 integers"),
        ("1 2 3 4 5 6 7 8 9 10 11", "after 11 of 12 integers"),
        ("1 2 3.5", "number 3 is '3.5'"),
        ("1_000", "number 1 is '1_000'"),
        ("1 2 3 4 5 6 7 8 9 10 5 5", "cluster 2 is empty in iteration 1"),
    ],
)
def test_bad_input_gets_a_clear_error(typed, message):
    done = cli("tutorial", "integer", input=typed)
    assert done.returncode == 2
    assert message in done.stderr and "Traceback" not in done.stderr


def test_each_prompt_comes_before_its_answer_is_read():
    terminal, keyboard = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "kmeans_ref", "tutorial", "integer"]
    with subprocess.Popen(command, cwd=ROOT, stdin=keyboard, stdout=subprocess.PIPE) as process:
        for prompt, answer in [
            (b"\nEnter 10 numbers:\n", b"2 4 10 12 3 20 30 11 25 23\n"),
            (b"\nEnter initial mean 1: ", b"2\n"),
            (b"Enter initial mean 2: ", b"16\n"),
        ]:
            assert process.stdout.read(len(prompt)) == prompt
            os.write(terminal, answer)
        assert b"after 4 iteration(s)" in process.stdout.read()
    os.close(terminal)
    os.close(keyboard)


def test_the_plane_pages_sample_is_a_worse_fixed_point():
    points = [(2, 3), (5, 3.4), (1.3, 1), (3, 4), (2, 3.5), (7, 5)]
    program = kmeans(points, initial=[points[0], points[3]], rules="plane-tutorial")
    page = kmeans(points, initial=[points[3], points[5]], rules="plane-tutorial")
    assert (program.iterations, round(program.inertia, 9)) == (3, 9.935)
    assert round(page.inertia, 9) == 13.72
