"""Load a submission as a module and answer the cases. This is the child process of `--call`.

Students leave a demo at the top level of their files, so only a part of it runs. Imports and
definitions always do. An assignment, a `try` or an `if` does if it sets a name that the call can
reach, and none that the case or the call supplies. Nothing runs that would replace the student's
own function or class.
"""

from __future__ import annotations

import ast
import builtins
import json
import os
import sys
import warnings
from importlib import import_module
from types import CodeType
from typing import NamedTuple, TypedDict

from ..lloyd import KMeansError
from .replies import Reply, excerpt, raised, read_value
from .source import DEFINITIONS, Source, names_read, names_set

MODULE = "submission"
ARRAYS = {"X": "points", "C": "initial", "L": "labels"}  # Each name is that list as an array.
SEEDS = {  # These are the module and the function that seed each package's global random numbers.
    "random": ("random", "seed"),
    "numpy": ("numpy.random", "seed"),
    "torch": ("torch", "manual_seed"),
}
IMPORTS = (ast.Import, ast.ImportFrom)
ALWAYS = (*IMPORTS, *DEFINITIONS)
IF_NEEDED = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Try, ast.If)
NOT_RUN = "is not run, as it may be part of a demo; set it in --call"


class Request(TypedDict):
    """One case, as it is sent to this process."""

    seed: int
    is_fresh: bool  # If true, the global variables are set anew.
    k: int
    lists: dict[str, list[list[float]]]  # It has the points, and perhaps the start and the labels.


class Statement(NamedTuple):
    node: ast.stmt
    code: CodeType
    sets: set[str]
    reads: set[str]


def compile_call(call: str) -> tuple[CodeType, CodeType]:
    """Compile the statements of the call and its last expression separately."""
    try:
        body = ast.parse(call).body
        if body and isinstance(last := body.pop(), ast.Expr):
            statements = compile(ast.Module(body, []), "<call>", "exec")
            return statements, compile(ast.Expression(last.value), "<call>", "eval")
    except (SyntaxError, ValueError) as error:
        raise KMeansError(f"--call is not Python: {error}") from None
    raise KMeansError('--call must end with the answer, as in "m = Model(k); m.fit(X); m"')


def read_by(call: str) -> set[str]:
    return {name for code in compile_call(call) for name in names_read(code)}


class Script:
    """A submission, loaded into the globals of its module.

    Each case supplies the `offered` names.
    """

    def __init__(
        self, names: dict[str, object], file: str, source: Source, call: str, offered: list[str]
    ) -> None:
        self.names, self.file, self.source, self.call = names, file, source, compile_call(call)
        self.missing = {name: f"; it is in a cell with a {why}" for name, why in source.broken}
        calling = ast.parse(call).body
        statements = _keeping(read_by(call), _statements(ast.parse(source.text).body, file))
        statements += _statements([x for x in calling if isinstance(x, IMPORTS)], "<call>")
        own = {name for x in calling if not isinstance(x, IMPORTS) for name in _variables(x)}

        needed, reached = _needed(statements, read_by(call), {*offered, *own})
        self.supplied = reached.intersection(offered)
        self.assignments = [x for x in needed if not isinstance(x.node, ALWAYS)]
        names["__file__"] = file
        for statement in statements:
            self._explain(statement, NOT_RUN)
        for statement in needed:
            self._run(statement)

        # An assignment may need the case, as `n = len(X)` does, so its name may come later.
        later = {name for x in self.assignments if x.reads & self.supplied for name in x.sets}
        self.undefined = sorted(read_by(call) - {*names, *vars(builtins), *offered, *own, *later})

    def answer(self, request: Request) -> Reply:
        lists, k = request["lists"], request["k"]
        points = list(map(tuple, lists["points"]))
        try:
            given: dict[str, object] = {"k": k, **{x: lists[x] for x in self.supplied & {*lists}}}
            for name in self.supplied & ARRAYS.keys():
                given[name] = import_module("numpy").array(lists[ARRAYS[name]])
            self.names.update(given)
            for package, (module, function) in SEEDS.items():
                if package == "random" or package in sys.modules:
                    getattr(import_module(module), function)(request["seed"])
            for statement in self.assignments if request["is_fresh"] else ():
                self._run(statement)
            exec(self.call[0], self.names)
            value = eval(self.call[1], self.names)
        except (Exception, SystemExit) as error:
            reply = raised(error, self.file, self.source.place)
            whys = (why for name, why in self.missing.items() if f"name '{name}'" in str(error))
            return reply._replace(note=reply.note + next(whys, ""))
        return read_value(value, points, k)

    def _run(self, statement: Statement) -> None:
        """Run a statement. If it fails, keep the reason in case one of its names is used later.

        In this way a missing plotting library does no harm.
        """
        try:
            exec(statement.code, self.names)
        except (Exception, SystemExit) as error:
            self._explain(statement, f"raised {type(error).__name__}: {excerpt(str(error))}")

    def _explain(self, statement: Statement, why: str) -> None:
        is_called = statement.code.co_filename == "<call>"
        place = "the call" if is_called else self.source.place(statement.node.lineno)
        self.missing.update(dict.fromkeys(statement.sets, f"; {place}, which sets it, {why}"))


def _statements(body: list[ast.stmt], file: str) -> list[Statement]:
    future = [node for node in body if getattr(node, "module", "") == "__future__"]
    codes = (compile(ast.Module([*future, x], []), file, "exec", dont_inherit=True) for x in body)
    return [Statement(x, code, {*names_set(x)}, names_read(code)) for x, code in zip(body, codes)]


def _variables(node: ast.stmt) -> list[str]:
    """Return the names that a statement binds anew, which leaves out `m` in `m.centers = C`."""
    names = (x for x in ast.walk(node) if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store))
    return [name.id for name in names] or [*filter(None, [getattr(node, "name", "")])]


def _keeping(called: set[str], statements: list[Statement]) -> list[Statement]:
    """Leave out each import or assignment that replaces a definition which the call names.

    Students often end by comparing their `KMeans` with that of a library, under the same name.
    """
    kept: list[Statement] = []
    defined: set[str] = set()
    for statement in statements:
        node = statement.node
        if isinstance(node, DEFINITIONS):
            defined |= statement.sets & called
        elif defined.intersection(
            statement.sets if isinstance(node, IMPORTS) else _variables(node)
        ):
            continue
        kept.append(statement)
    return kept


def _needed(
    statements: list[Statement], called: set[str], supplied: set[str]
) -> tuple[list[Statement], set[str]]:
    """Return the statements that run, in their order, and every name that the call can reach."""
    allowed = [
        x
        for x in statements
        if isinstance(x.node, ALWAYS) or (isinstance(x.node, IF_NEEDED) and not x.sets & supplied)
    ]
    reached = set(called)
    while more := {name for x in allowed if x.sets & reached for name in x.reads} - reached:
        reached |= more
    return [x for x in allowed if isinstance(x.node, ALWAYS) or x.sets & reached], reached


def serve() -> None:
    """Say why the submission did not load, or nothing. Then answer each case on standard input."""
    lines, out = sys.stdin.read().splitlines(), os.fdopen(os.dup(1), "w")
    # What the submission prints goes nowhere, in an encoding that has every letter.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.stdout = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115
    # With the backend Agg, plt.show() does not wait for a window to close.
    os.environ.update(PYTHONIOENCODING="utf-8", MPLBACKEND="Agg")
    warnings.simplefilter("ignore")
    script: Script = import_module(MODULE).__script__
    whys = (f"{x} is not defined{script.missing.get(x, '')}" for x in script.undefined)
    print(json.dumps(next(whys, "")), "end", sep="\n", file=out, flush=True)
    for line in lines:
        reply = script.answer(json.loads(line))
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")  # Otherwise each case would draw on top of all the earlier ones.
        text = json.dumps(reply, default=lambda fraction: {"/": str(fraction)})
        print(text, "end", sep="\n", file=out, flush=True)
