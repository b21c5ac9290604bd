"""python -m tests.benchmarks [NAME ...] [--seed N]: print the tables behind docs/performance.md."""

import os
import platform
import sys
import time
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from random import randrange

if __name__ == "__main__":
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    known = sorted(path.stem[6:] for path in Path(__file__).parent.glob("bench_*.py"))
    parser = ArgumentParser(prog="python -m tests.benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(known)}")
    parser.add_argument("--seed", type=int, default=randrange(10**6), help="default: a fresh one")
    args = parser.parse_args()
    print(f"Python {platform.python_version()}, {platform.machine()}, seed {args.seed}")
    for name in args.names or known:
        start = time.perf_counter()
        import_module(f".bench_{name}", __package__).main(args.seed)
        print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
