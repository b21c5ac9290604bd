"""Every way onto a machine, tried outside the checkout with nothing else installed."""

import json
import os
import re
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from ..support import DATA, IRIS, ROOT, need_module, need_program

pytestmark = pytest.mark.slow
BARE = (sys.executable, "-S")  # without site-packages
ENV = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}


def run(*command, cwd):
    command = list(map(str, command))
    return subprocess.run(command, cwd=cwd, env=ENV, capture_output=True, text=True, timeout=600)


def must(*command, cwd):
    done = run(*command, cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def works(*program, cwd):
    fit = must(*program, "fit", IRIS, "-k", 3, "--restarts", 2, "--jobs", 2, cwd=cwd)
    assert "Inertia 78.85" in fit
    plane = (DATA / "tutorials" / "plane.txt").read_text()
    assert must(*program, "tutorial", "plane", cwd=cwd) == plane
    must(*program, "test", cwd=cwd)
    (cwd / "wrong.json").write_text(f'{{"labels": {[0, 1] * 75}}}')
    verdict = run(*program, "check", IRIS, "wrong.json", "--json", cwd=cwd)
    assert (verdict.returncode, json.loads(verdict.stdout)["verdict"]) == (1, "wrong")
    assert run(*program, "fit", IRIS, cwd=cwd).returncode == 2


@pytest.fixture
def source(tmp_path):
    """A copy of what is shipped."""
    folder = tmp_path / "source"
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "kmeans_ref", folder / "kmeans_ref", ignore=ignore)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    return folder


def installed(tmp_path, requirement):
    """Install into an empty environment, with the pip and flit_core at hand and no network."""
    need_module("flit_core")
    need_module("pip")
    pip = (sys.executable, "-m", "pip", "--disable-pip-version-check")
    must(*pip, "wheel", "--no-index", "--no-build-isolation", requirement, cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env", symlinks=os.name != "nt")
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    must(*pip, "--python", tmp_path / "env", "install", "--no-index", wheel, cwd=tmp_path)
    return wheel, scripts / "kmeans-ref"


def test_a_copied_folder_works(source):
    works(*BARE, "-m", "kmeans_ref", cwd=source)


def test_a_renamed_sub_package_works(source, tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop" / "__init__.py").touch()
    (source / "kmeans_ref").rename(tmp_path / "shop" / "clusters")
    works(*BARE, "-m", "shop.clusters", cwd=tmp_path)
    code = "from shop.clusters import optimum; print(optimum([1, 2, 9], 2).labels)"
    assert must(*BARE, "-c", code, cwd=tmp_path) == "(0, 0, 1)\n"


def test_the_documented_zipapp_runs_and_imports(source, tmp_path):
    page = (ROOT / "docs" / "install.md").read_text(encoding="utf-8")
    must(*BARE, "-c", re.search(r'python -c "(import zipapp.*)"', page)[1], cwd=source)
    archive = (source / "kmeans-ref.pyz").rename(tmp_path / "kmeans-ref.pyz")
    tops = {name.split("/")[0] for name in zipfile.ZipFile(archive).namelist()}
    assert tops == {"kmeans_ref", "__main__.py"}
    works(*BARE, archive, cwd=tmp_path)
    code = "import sys; sys.path.append('kmeans-ref.pyz'); import kmeans_ref as k; "
    code += "print(k.optimum([1, 2, 9], 2).labels)"
    assert must(*BARE, "-c", code, cwd=tmp_path) == "(0, 0, 1)\n"


def test_a_wheel_holds_the_whole_package_and_works(source, tmp_path):
    wheel, script = installed(tmp_path, source)
    files = {path.relative_to(source).as_posix() for path in source.glob("kmeans_ref/**/*.*")}
    assert files | {"kmeans_ref/py.typed"} <= set(zipfile.ZipFile(wheel).namelist())
    works(script, cwd=tmp_path)


def test_an_install_from_a_git_url_works(source, tmp_path):
    git = (need_program("git"), "-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Add the package"]):
        must(*git, *words, cwd=source)
    works(installed(tmp_path, f"git+{source.as_uri()}")[1], cwd=tmp_path)
