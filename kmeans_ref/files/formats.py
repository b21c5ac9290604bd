"""Read ARFF and .npy files. They declare their columns, so nothing has to be guessed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import overload

from ..disk import limit_cells
from ..lloyd import KMeansError, Number
from ..npy import open_npy
from ..text import quoted
from .sheet import Sheet

_VALUE = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,{}%]+)"""
_TOKEN = re.compile(rf"{_VALUE}|[{{}}]|%.*|(?<=,)(?=[ \t]*,)")
_TEXT = {"{": "nominal", "string": "string", "date": "date"}
_SPECIAL = re.compile("['\"%{]")  # A row without these is just values between commas.
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


class Printed(Sequence[str]):
    """A column of a .npy file. Its numbers become text only where text is asked for."""

    def __init__(self, values: Sequence[Number]) -> None:
        self.values = values

    def __len__(self) -> int:
        return len(self.values)

    @overload
    def __getitem__(self, i: int) -> str: ...
    @overload
    def __getitem__(self, i: slice) -> Printed: ...
    def __getitem__(self, i: int | slice) -> str | Printed:
        return Printed(self.values[i]) if isinstance(i, slice) else repr(self.values[i])


def read_npy(path: str) -> Sheet:
    file = open_npy(path)
    limit_cells(path, file.rows * file.columns)
    values, rows, places = file.read(), range(file.rows), range(file.columns)
    columns: list[Sequence[str]] = [Printed(values[j :: file.columns]) for j in places]
    names = [str(j + 1) for j in places]
    return Sheet(path, rows=rows, data=rows, names=names, columns=columns, declared={})


def is_arff(lines: list[str]) -> bool:
    texts = (line.strip("\ufeff \t\r\n") for line in lines)
    first = next((text for text in texts if text[:1] not in "%"), "")
    return bool(re.match(r"(?i)@(relation|attribute|data)(\s|$)", first))


def read_arff(name: str, lines: list[str], encoding: str) -> Sheet:
    sheet = Sheet(name, encoding, starts=range(len(lines)))
    rows = (i for i, line in enumerate(lines) if line.lstrip()[:1] not in "%")
    # A sparse row leaves out some columns, and `omitted` has the value that each then takes.
    kinds, omitted = [], []
    for i in rows:
        keyword, title, kind, first, *_ = *_tokens(lines[i].lstrip("\ufeff")), "", "", "", ""
        if keyword.lower() == "@data":  # The first row may follow on the same line.
            lines[i] = lines[i].lstrip("\ufeff \t")[len(keyword) :]
            sheet.rows = sheet.data = [i, *rows] if _tokens(lines[i]) else list(rows)
            break
        if keyword.lower() == "@attribute":
            if not re.match(r"(?i)numeric|real|integer|string|date|\{", kind):
                raise KMeansError(
                    f"{sheet.place(i)} is not a numeric, nominal, string or date attribute; "
                    "correct it, or save the file as CSV"
                )
            sheet.names.append(title)
            kinds.append(kind.lower())
            omitted.append(first if kind == "{" else "0")
    if not sheet.rows:
        raise KMeansError(f"{name} has no data rows; an ARFF file has them under a line @data")
    if kinds:
        sheet.declared = {j: _TEXT[kind] for j, kind in enumerate(kinds) if kind in _TEXT}
    else:
        omitted = ["0"] * len(_tokens(lines[sheet.rows[0]]))
        sheet.names = [str(j + 1) for j in range(len(omitted))]
    limit_cells(name, len(sheet.rows) * len(omitted))
    sheet.columns = list(zip(*(_instance(lines[i], omitted, i + 1) for i in sheet.rows)))
    return sheet


def _instance(line: str, omitted: list[str], number: int) -> list[str]:
    """Return the cells of one data row of an ARFF file."""
    width = len(omitted)
    if line.count(",") == width - 1 and not _SPECIAL.search(line):
        return line.split(",")
    cells = _tokens(line)
    place = f"line {number} ({quoted(line.strip())})"
    if re.search(r",\s*\{[^,{}]*\}\s*$", line):
        raise KMeansError(f"{place} has a weight; put it in an attribute, for --weights")
    # A sparse row is written as {index value, index value}.
    if line.lstrip()[0] == "{" and len(cells) % 2 == 0:
        given = dict(zip(cells[1:-1:2], cells[2::2]))
        cells = list({**dict(zip(map(str, range(width)), omitted)), **given}.values())
    if len(cells) != width:
        raise KMeansError(f"{place} does not fit the {width} attributes; correct it")
    return cells


def _tokens(line: str) -> list[str]:
    return [_unquoted(token) for token in _TOKEN.findall(line) if token[:1] != "%"]


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[0] != token[-1]:
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])
