"""What many tests share: paths, the command line, and the real peers."""

import csv
import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests" / "data"
IRIS = ROOT / "docs" / "data" / "iris.csv"


def iris():
    with IRIS.open(newline="") as file:
        return [tuple(map(float, row[:4])) for row in list(csv.reader(file))[1:]]


def labels_of(clusters):
    """The labels that a list of Clusters stands for."""
    return [j for _, j in sorted((i, j) for j, c in enumerate(clusters) for i in c.indices)]


def cli(*args, env=None, **options):
    """Run `python -m kmeans_ref ARGS` as a user would. Options go to `subprocess.run`."""
    options = {"capture_output": True, "text": True, "timeout": 300, **options}
    env = {**os.environ, "PYTHONPATH": str(ROOT), **(env or {})}
    return subprocess.run([sys.executable, "-m", "kmeans_ref", *map(str, args)], env=env, **options)


def need_module(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        return _missing(f"the Python package {name}")


def need_program(name):
    return shutil.which(name) or _missing(f"the program {name}")


def need_path(path):
    return path if path.exists() else _missing(str(path))


def _missing(what):
    """A missing peer skips its tests, except where CI has installed them all."""
    if os.environ.get("KMEANS_REF_REQUIRE_PEERS"):
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"{what} is not installed", allow_module_level=True)
