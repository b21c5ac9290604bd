"""python tests/run.py [--peers] [PYTEST ARGS]: run the tests in a virtual environment of their own.

Without --peers, tests that need scikit-learn, SciPy and the like skip, and say why.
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
    if "--peers" in sys.argv:
        wanted += ["-r", tests / "requirements-peers.txt"]
    install = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *wanted]
    run = [python, "-m", "pytest", *(arg for arg in sys.argv[1:] if arg != "--peers")]
    sys.exit(subprocess.call(install) or subprocess.call(run, cwd=tests.parent))
