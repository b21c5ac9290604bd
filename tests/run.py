"""python tests/run.py [--all] [PYTEST ARGS]: run the tests in a virtual environment of their own.

--all adds the slow tests (mutants, installs, compiled programs, a browser, large sizes), and
installs the peers, such as scikit-learn.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

if __name__ == "__main__":
    tests = Path(__file__).resolve().parent
    home = tests.parent / ".venv-{}.{}".format(*sys.version_info)
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.with_name("pip" + python.suffix).exists():
        venv.create(home, with_pip=True, symlinks=os.name != "nt")
    wanted = ["-r", tests / "requirements.txt"]
    if "--all" in sys.argv:
        wanted += ["-r", tests / "requirements-peers.txt"]
    install = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *wanted]
    run = [python, "-m", "pytest", *sys.argv[1:]]
    sys.exit(subprocess.call(install) or subprocess.call(run, cwd=tests.parent))
