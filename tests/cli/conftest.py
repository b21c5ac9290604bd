import json
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

import pytest

from kmeans_ref.cli.main import dispatch


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text("name,x,y\nA,1,1\nB,1,3\nC,9,9\nD,9,13\nE,9,11\n")


def run(*words):
    """A command in this process, which is quicker: its output and its notes."""
    with redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
        assert dispatch(list(map(str, words))) == 0
    return out.getvalue(), err.getvalue()


def run_json(*words):
    """Parse the output strictly, and keep it as COMMAND.json."""
    out, _ = run(*words, "--json")
    Path(f"{words[0]}.json").write_text(out)
    return json.loads(out, parse_constant=pytest.fail)
