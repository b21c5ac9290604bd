"""`--call CODE`: run Python as it was written, in a child process."""

from __future__ import annotations

import ast
import json
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from importlib import import_module
from pathlib import Path
from types import CodeType, ModuleType

from ..lloyd import KMeansError
from .cases import Case
from .course import Rows
from .protocol import Program
from .replies import Reply, excerpt, raised, read_value

ARRAYS = {"X": "points", "C": "initial"}
HARMLESS_CALLS = {"float", "int", "list", "dict", "set", "__import__", "namedtuple", "TypeVar"}
IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (*IMPORTS, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
ASSIGNMENTS = (ast.Assign, ast.AnnAssign)


@dataclass(frozen=True)
class Call(Program):
    """A child process that runs `serve`. Its replies are JSON, since they tell of crashes too."""

    code: str
    is_ours = True

    @classmethod
    def of(cls, code: str, file: str, integers: bool, timeout: float) -> Call:
        _compiled(code)
        if file and not os.path.exists(file):
            raise KMeansError(f"there is no file {file}")
        root = Path(__file__).parents[__name__.count(".")]
        start = f"import sys; sys.path[:0] = [{str(root)!r}]; from {__name__} import serve; "
        serving = f"del sys.path[0]; serve(*sys.argv[1:], {integers})"
        return cls([sys.executable, "-B", "-c", start + serving, code, file], timeout, code)

    @property
    def own_start(self) -> bool:
        return not _names(self.code) & {"initial", "C"}

    def decode(self, text: str, case: Case) -> Reply:
        return Reply(*json.loads(text, object_hook=lambda x: Fraction(x["/"]) if "/" in x else x))

    def again(self, case: Case) -> str:
        rows = {"points": [*map(list, case.points)], "initial": [*map(list, case.initial)]}
        values = {"k": len(case.initial), **rows}
        values.update({name: f"numpy.array({rows[ARRAYS[name]]}, float)" for name in ARRAYS})
        named = _names(self.code)
        return "; ".join([*(f"{x} = {values[x]}" for x in values if x in named), self.code])


def _names(code: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}


def _compiled(code: str) -> tuple[CodeType, CodeType]:
    """The statements of CODE, and its last expression."""
    try:
        body = ast.parse(code).body
        if body and isinstance(last := body.pop(), ast.Expr):
            statements = compile(ast.Module(body, []), "<call>", "exec")
            return statements, compile(ast.Expression(last.value), "<call>", "eval")
    except (SyntaxError, ValueError) as error:
        raise KMeansError(f"--call is not Python: {error}") from None
    raise KMeansError('--call must end with the answer, as in "m = Model(k); m.fit(X); m"')


def _is_harmless(node: ast.AST) -> bool:
    """Whether this is an import, a definition, or an assignment that runs none of the program."""
    if isinstance(node, (*DEFINITIONS, ast.Lambda)):
        return True
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") not in HARMLESS_CALLS:
        return False
    if isinstance(node, ast.stmt) and not isinstance(node, (*ASSIGNMENTS, ast.Try, ast.Pass)):
        return False
    return all(map(_is_harmless, ast.iter_child_nodes(node)))


class Script:
    """The harmless statements of a file, and the imports of the call, run as a module."""

    def __init__(self, file: str, call: str) -> None:
        module = sys.modules["submission"] = ModuleType("submission")
        self.names = vars(module)
        self.names["__file__"] = file
        self.missing: dict[str, str] = {}  # why a name is not defined
        self.assignments: list[CodeType] = []
        body = ast.parse(Path(file).read_bytes(), file).body if file else []
        body += [node for node in ast.parse(call).body if isinstance(node, IMPORTS)]
        future = [node for node in body if getattr(node, "module", "") == "__future__"]
        for node in body:
            why = "is not run, as it may be part of a demo; set it in --call"
            try:
                if _is_harmless(node):
                    code = compile(ast.Module([*future, node], []), file, "exec", dont_inherit=True)
                    exec(code, self.names)
                    self.assignments += [code] * isinstance(node, ASSIGNMENTS)
                    continue
            except (Exception, SystemExit) as error:  # a missing plotting library does no harm
                why = f"raised {type(error).__name__}: {excerpt(str(error))}"
            for name in _bound(node):
                self.missing[name] = f"; line {node.lineno}, which sets it, {why}"

    def run(self, code: tuple[CodeType, CodeType], given: dict[str, object]) -> object:
        for assignment in self.assignments:  # each case finds the global variables as new
            exec(assignment, self.names)
        self.names.update(given)
        exec(code[0], self.names)
        return eval(code[1], self.names)


def _bound(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            yield node.name


def serve(code: str, file: str, integers: bool) -> None:
    """Answer the cases on standard input. The file reads and prints to nowhere."""
    lines, out = iter(sys.stdin.read().splitlines()), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.environ["MPLBACKEND"] = "Agg"  # so that plt.show() waits for nobody
    sys.argv, sys.path[:0] = [file], [os.path.dirname(os.path.abspath(file or "-"))]
    compiled, named, kind = _compiled(code), _names(code), int if integers else float
    try:
        script = Script(file, code)
    except (OSError, SyntaxError, ValueError) as error:
        sys.exit(f"{type(error).__name__}: {error}")
    print("end", file=out, flush=True)
    for line in lines:
        n, _, k = map(int, line.split())
        rows: Rows = [tuple(map(kind, next(lines).split())) for _ in range(n + k)]
        lists = {"points": [*map(list, rows[:n])], "initial": [*map(list, rows[n:])]}
        given: dict[str, object] = {"k": k, **{x: lists[x] for x in named & lists.keys()}}
        try:
            for name in named & ARRAYS.keys():
                given[name] = import_module("numpy").array(lists[ARRAYS[name]])
            reply = read_value(script.run(compiled, given), rows[:n], k)
        except (Exception, SystemExit) as error:
            reply = raised(error)
            why = (why for name, why in script.missing.items() if f"name '{name}'" in str(error))
            reply = reply._replace(note=reply.note + next(why, ""))
        text = json.dumps(reply, default=lambda fraction: {"/": str(fraction)})
        print(text, "end", sep="\n", file=out, flush=True)
