"""Programs that misbehave get a verdict, and leave nothing running."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from kmeans_ref.conformance.cases import Plan
from kmeans_ref.conformance.protocol import Program
from kmeans_ref.conformance.run import run_plan

from ..support import ROOT, cli, need_program
from .variants import python

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell"),
]
LOOP = "        labels, centers = kmeans("


def verdicts(*words):
    done = cli("test", "--json", *words)
    assert done.stderr == ""
    result = json.loads(done.stdout)
    assert done.returncode == (0 if result["ok"] else 1)
    return result["ok"], {case["verdict"] for case in result["cases"]}


def is_running(pid):
    """A zombie has ended, whether or not anything in this container collects it."""
    for _ in range(100):
        try:
            os.kill(pid, 0)
            if ") Z" in Path(f"/proc/{pid}/stat").read_text():
                return False
        except ProcessLookupError:
            return False
        except FileNotFoundError:
            pass
        time.sleep(0.05)
    return True


@pytest.mark.parametrize(
    "script, verdict",
    [
        ("exit 3", "crash"),
        ("kill -SEGV $$", "crash"),
        ("true", "bad-reply"),
        ("cat", "bad-reply"),
        ("echo labels 0 0 1", "bad-reply"),
        ("printf '\\377\\000junk\\nend'", "bad-reply"),
        ("yes", "bad-reply"),
        ("yes end", "bad-reply"),
        ("yes | tr -d '\\n'", "bad-reply"),
        ("echo error no; echo end", "refused"),
        ("echo labels 7; echo end", "wrong"),
    ],
)
def test_a_broken_program_gets_a_verdict(script, verdict):
    assert verdicts("--only", "mean/skewed", "--", "sh", "-c", script) == (False, {verdict})


@pytest.mark.parametrize("script", ["sleep 600", "yes >&2", "exec >&-; sleep 600"])
def test_a_hang_is_a_timeout(script):
    options = ("--only", "mean/skewed", "--timeout", "0.3")
    assert verdicts(*options, "--", "sh", "-c", script) == (False, {"timeout"})


def test_a_run_in_which_every_case_is_excusably_refused_still_fails():
    refuse = ("sh", "-c", "echo error no; echo end")
    done = cli("test", "--only", "empty/far-start", "--", *refuse)
    assert done.returncode == 1 and "No case was answered" in done.stdout


@pytest.mark.parametrize("ending", ["wait", "exit 0"])
def test_what_a_program_starts_is_ended_too(ending, tmp_path):
    script = f"sleep 600 & echo $! > {tmp_path}/pid; {ending}"
    assert not verdicts("--only", "mean/skewed", "--timeout", "1", "--", "sh", "-c", script)[0]
    assert not is_running(int((tmp_path / "pid").read_text()))


def test_a_hung_program_under_a_timeout_wrapper_is_ended(tmp_path):
    inner = f"echo \\$\\$ > {tmp_path}/pid; exec sleep 600"
    script = f'{need_program("timeout")} 600 sh -c "{inner}"; true'
    assert not verdicts("--only", "mean/skewed", "--timeout", "1", "--", "sh", "-c", script)[0]
    assert not is_running(int((tmp_path / "pid").read_text()))


def test_an_unreadable_reply_shows_the_output_and_the_other_ways():
    said = cli("test", "--only", "mean/skewed", "--", "sh", "-c", "echo Enter k").stdout
    assert "'Enter k'" in said and "--call CODE" in said and "--centers" in said


def test_the_line_again_escapes_what_a_terminal_would_act_on():
    said = cli("test", "--only", "mean/skewed", "--", "sh", "-c", ": \x1b[2J").stdout
    assert "\x1b" not in said and "| sh -c ': \\x1b[2J'" in said


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_ends_the_program(number, tmp_path):
    script = f"echo $$ > {tmp_path}/new; mv {tmp_path}/new {tmp_path}/pid; exec sleep 600"
    command = [sys.executable, "-m", "kmeans_ref", "test", "--", "sh", "-c", script]
    default = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, **default) as runner:
        while not (tmp_path / "pid").exists() and runner.poll() is None:
            time.sleep(0.05)
        time.sleep(0.2)
        runner.send_signal(number)
        try:
            assert runner.wait(30) == 128 + number and b"Traceback" not in runner.stderr.read()
        finally:
            runner.kill()
    assert not is_running(int((tmp_path / "pid").read_text()))


def test_a_crash_that_loses_buffered_replies_is_blamed_on_its_own_cases(tmp_path):
    command = python({LOOP: "        k == 3 and __import__('os')._exit(9)\n" + LOOP}).build(
        tmp_path
    )
    outcome = run_plan(Plan(only="mean/skewed*"), Program(command, 60))
    expected = ["crash" if trial.case.shape[2] == 3 else "pass" for trial in outcome.cases]
    assert [trial.verdict for trial in outcome.cases] == expected and len(set(expected)) == 2
    assert outcome.examples[0].case.shape == (4, 1, 3)


def test_a_program_that_always_hangs_is_given_up_on():
    outcome = run_plan(Plan(), Program(["sleep", "600"], 0.1))
    assert len(outcome.cases) == 1 and outcome.not_run > 200 and not outcome.ok


def test_a_program_that_does_not_exit_after_its_replies_passes(tmp_path):
    linger = {"    main()": "    main(); sys.stdout.flush(); __import__('time').sleep(600)"}
    assert verdicts("--only", "ties/*", "--", *python(linger).build(tmp_path)) == (True, {"pass"})


@pytest.mark.parametrize(
    "words", [("--", "./no-such-program"), ("--", "."), ("--timeout", "0"), ("--timeout", "nan")]
)
def test_bad_usage_is_one_clear_line(words):
    done = cli("test", *words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


def test_the_printed_command_replays_the_smallest_failure(tmp_path):
    command = python({"sum(column) / len(column)": "sum(column) // len(column)"}).build(tmp_path)
    lines = cli("test", "--only", "mean/*", "--", *command).stdout.splitlines()
    assert lines[1].startswith("Cause: floor-means") and "  initial:" in lines[5]
    again = next(line for line in lines if "again:" in line).partition(":")[2]
    replayed = subprocess.run(again, shell=True, capture_output=True, text=True, check=True)
    labels, centers, *_ = replayed.stdout.replace(".0", "").splitlines()
    assert len(labels.split()[1:]) == 3
    assert f"returned: {labels}; {centers}" in lines[6].replace(",", "")


def test_a_program_for_one_case_may_read_its_input_to_the_end(tmp_path):
    rest = "[list(map(float, row)) for row in zip(*[words] * d)]"
    one = python({"[[float(next(words)) for _ in range(d)] for _ in range(n + k)]": rest})
    assert verdicts("--only", "ties/grid*", "--", *one.build(tmp_path)) == (True, {"pass"})
