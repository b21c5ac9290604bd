"""The package imports only the standard library, and its own parts in one direction."""

import ast
import subprocess
import sys

import pytest

from .support import ROOT

PACKAGE = ROOT / "kmeans_ref"
FILES = sorted(PACKAGE.rglob("*.py"))
ORDER = """lloyd figures text exact dataset arrays npy disk inputs fast rules clustering search api
    estimator oracle conformance plot tutorials __init__ files cli __main__""".split()  # noqa: SIM905
EXCEPTIONS = {("clustering", "plot")}  # the notebook picture, imported inside its method


def imports(path):
    """Each import's number of leading dots, and its module."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.level, node.module or alias.name) for alias in node.names)


def test_only_the_standard_library_is_imported():
    modules = {module for path in FILES for dots, module in imports(path) if not dots}
    bare = [sys.executable, "-I", "-S", "-c", f"import {', '.join(modules)}"]  # no site-packages
    assert subprocess.run(bare, capture_output=True, text=True).stderr == ""


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(PACKAGE)))
def test_imports_go_one_way(path):
    parts = path.relative_to(PACKAGE).with_suffix("").parts
    for dots, module in imports(path):
        target = module.split(".")[0]
        target = "__init__" if target == "__version__" else target
        if dots == len(parts) and (parts[0], target) not in EXCEPTIONS:
            assert ORDER.index(target) < ORDER.index(parts[0]), module


def test_the_outer_parts_load_on_first_use():
    script = """
import sys, kmeans_ref
assert not {"kmeans_ref." + part for part in ("oracle", "files", "plot", "cli")} & set(sys.modules)
assert all(getattr(kmeans_ref, name).__name__ == name for name in kmeans_ref.__all__)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.stderr == ""
