"""Judge each library again, and rewrite the table in docs/peers.md."""

import json
import re
import subprocess
import tempfile
from importlib.metadata import version
from pathlib import Path

from ...support import ROOT, cli
from .libraries import CALLS

HERE, PAGE = Path(__file__).parent, ROOT / "docs" / "peers.md"
R_LLOYD = ROOT / "docs" / "adapters" / "adapter.R"
NPM = {"ml-kmeans": (), "skmeans": ("--own-start",), "kmpp": ("--own-start",)}


def r_default(folder):
    """The adapter, calling R's kmeans(x, centers) with nothing else set."""
    path = Path(folder) / "default.R"
    path.write_text(R_LLOYD.read_text().replace(', iter.max = 1000, algorithm = "Lloyd"', ""))
    return path


def r_lloyd(folder):
    """The adapter, with Lloyd's algorithm and R's own cap of ten passes."""
    path = Path(folder) / "lloyd.R"
    path.write_text(R_LLOYD.read_text().replace(", iter.max = 1000", ""))
    return path


def runs(folder):
    r = subprocess.check_output(["Rscript", "-e", "cat(format(getRversion()))"], text=True)
    yield f"R {r}", "kmeans(x, centers)", ("--", "Rscript", r_default(folder))
    yield f"R {r}", 'algorithm="Lloyd"', ("--", "Rscript", r_lloyd(folder))
    for package, call, code, *options in CALLS:
        yield f"{package} {version(package)}", call, (*options, "--call", code)
    for package, options in NPM.items():
        installed = json.loads((HERE / "node_modules" / package / "package.json").read_text())
        command = "node", HERE / "libraries.js", package
        yield f"{package} {installed['version']}", "defaults", (*options, "--", *command)


def row(name, call, words):
    done = cli("test", "--json", *words)
    print(name, call, done.stderr, flush=True)
    result = json.loads(done.stdout)
    why = ", ".join(result["causes"]) or result["part"]
    verdict = "pass" if result["ok"] else f"**fail**: {why}" if why else "**fail**"
    return f"| {name} | `{call}` | {verdict} | {', '.join(result['remarks'])} |\n"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        rows = "".join(row(*run) for run in runs(folder))
    PAGE.write_text(re.sub(r"(?<=---\|\n)(\|.*\n)*", lambda _: rows, PAGE.read_text(), count=1))
