"""Every example in the docs and the docstrings runs, and prints what it shows."""

import doctest
import os
import pkgutil
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import kmeans_ref

from .support import ROOT, need_module, need_program

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
MODULES = [module.name for module in pkgutil.walk_packages(kmeans_ref.__path__, "kmeans_ref.")]
PEER_MODULES = r"(?m)^>>> (?:from|import) (numpy|pandas|sklearn|scipy|distributed)\b"
PEER_PROGRAMS = r"(?m)^\$ .*?(?<![\w/])(g\+\+|Rscript|node) "
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def pages_with(text):
    pages = [page for page in PAGES if text in page.read_text(encoding="utf-8")]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    for folder in ("docs", "kmeans_ref"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)


def test_docstring_examples_run():
    results = [doctest.testmod(import_module(name), optionflags=FLAGS) for name in MODULES]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


@pytest.mark.slow
@pages_with(">>> ")
def test_python_examples_run(page, scratch):
    for name in re.findall(PEER_MODULES, page.read_text(encoding="utf-8")):
        need_module(name)
    result = doctest.testfile(str(page), module_relative=False, optionflags=FLAGS, encoding="utf-8")
    assert not result.failed


@pytest.mark.slow
@pages_with("```console")
def test_console_examples_print_what_they_show(page, scratch):
    bash, text = need_program("bash"), page.read_text(encoding="utf-8")
    for name in re.findall(PEER_PROGRAMS, text):
        need_program(name)
    if re.search(r'--call "[^"]*\bX\b', text):
        need_module("numpy")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for block in re.findall(r"(?ms)^```console\n(.*?)^```", text):
        for example in re.split(r"(?m)^\$ ", block)[1:]:
            command, shown = re.split(r"(?<!\\)\n", example, maxsplit=1)
            printed = subprocess.run(
                [bash, "-c", command],
                env={**os.environ, "PATH": path, "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                timeout=300,
            ).stdout
            assert doctest.OutputChecker().check_output(shown, printed, FLAGS), (
                f"$ {command}\n{printed}"
            )


@pages_with("](")
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pages_with("](")
def test_links_to_a_heading_find_it(page):
    def anchors(path):
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = re.findall(r"\]\(([\w./-]*\.md|)#([^)]+)\)", page.read_text(encoding="utf-8"))
    lost = [(to, at) for to, at in links if at not in anchors(page.parent / (to or page.name))]
    assert lost == []


@pytest.mark.parametrize("page", ["README.md", "docs/algorithm.md"])
def test_the_code_that_a_page_quotes_is_the_real_reference(page):
    lesson = (ROOT / page).read_text(encoding="utf-8")
    source = " ".join((ROOT / "kmeans_ref" / "lloyd.py").read_text(encoding="utf-8").split())
    quotes = re.findall(r"(?ms)^```python\n(.*?)^```", lesson)
    assert quotes and all(" ".join(quote.split()) in source for quote in quotes)
