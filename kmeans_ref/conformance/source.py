"""Read the Python in a file or a notebook, and find the names that it reads and sets."""

from __future__ import annotations

import ast
import dis
import json
import re
from collections.abc import Iterator
from importlib.util import decode_source
from pathlib import Path
from types import CodeType
from typing import NamedTuple

from .replies import NotLoaded, excerpt

MAGIC = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)  # Such a line is for the notebook, not Python.
DEFINED = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
LOADS = ("LOAD_NAME", "LOAD_GLOBAL")  # These instructions read a name that is not local.


class Source(NamedTuple):
    text: str = ""
    cells: tuple[int, ...] = ()  # Each code cell of a notebook starts on one of these lines.
    # This pairs each name that a broken cell defines with that cell's syntax error.
    broken: tuple[tuple[str, str], ...] = ()

    @classmethod
    def read(cls, file: str) -> Source:
        """Read a file of Python, or a notebook. A cell with a syntax error is left out."""
        try:
            content = Path(file).read_bytes()
            if not is_notebook(file):
                compile(content, file, "exec", dont_inherit=True)
                return cls(decode_source(content))
            cells = [cell for cell in json.loads(content)["cells"] if cell["cell_type"] == "code"]
            return cls._of_cells(["".join(cell["source"]) for cell in cells])
        except SyntaxError as error:
            raise NotLoaded(_syntax(error, f"line {error.lineno}")) from None
        except OSError as error:
            raise NotLoaded(f"it cannot be read: {error.strerror}") from None
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            kind = "a Jupyter notebook" if is_notebook(file) else "Python"
            raise NotLoaded(f"it is not {kind}: {excerpt(str(error))}") from None

    @classmethod
    def _of_cells(cls, cells: list[str]) -> Source:
        texts, firsts, broken = [], [1], []
        for number, cell in enumerate(cells, 1):
            text = "\n".join(re.split(r"\r\n?|\n", cell))
            if _syntax_error(text):  # In Python too, a line may begin with % or with !=.
                text = MAGIC.sub(r"\1pass", text)
            if error := _syntax_error(text):
                why = _syntax(error, f"code cell {number}, line {error.lineno}")
                broken += [(name, why) for name in DEFINED.findall(text)]
                text = ""
            texts.append(text)
            firsts.append(firsts[-1] + text.count("\n") + 1)
        return cls("\n".join(texts), tuple(firsts), tuple(broken))

    def place(self, line: int) -> str:
        """Return where this line of the text is, for someone who has the submission open."""
        number = sum(first <= line for first in self.cells)
        if not number:
            return f"line {line}"
        return f"code cell {number}, line {line - self.cells[number - 1] + 1}"


def is_notebook(file: str) -> bool:
    return file.lower().endswith(".ipynb")


def _syntax_error(text: str) -> SyntaxError | None:
    try:
        compile(text, "<cell>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    return None


def _syntax(error: SyntaxError, place: str) -> str:
    return f"{type(error).__name__} at {place}: {error.msg}: {excerpt(error.text or '')}"


def names_read(code: CodeType) -> set[str]:
    """Return the global names that this code reads, in the functions that it defines too."""
    names = {step.argval for step in dis.get_instructions(code) if step.opname in LOADS}
    return names.union(*(names_read(x) for x in code.co_consts if isinstance(x, CodeType)))


def names_set(node: ast.AST) -> Iterator[str]:
    """Yield the global names that a statement sets or changes, such as `a` in `a.b[0] = 1`."""
    if isinstance(node, DEFINITIONS):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, (ast.Name, ast.Attribute, ast.Subscript)):
        target: ast.expr = node
        while isinstance(target, (ast.Attribute, ast.Subscript)):
            target = target.value
        if isinstance(node.ctx, ast.Store) and isinstance(target, ast.Name):
            yield target.id
    elif not isinstance(node, ast.comprehension):  # A comprehension's variables are its own.
        for child in ast.iter_child_nodes(node):
            yield from names_set(child)
