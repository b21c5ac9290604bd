"""ARFF and .npy files, which declare what a text table leaves to be found."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import overload

from ..lloyd import KMeansError, Number
from .sheet import Sheet, cut_into_columns
from .text import limit_cells

_VALUE = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,{}%]+)"""
_TOKEN = re.compile(rf"{_VALUE}|[{{}}]|%.*|(?<=,)(?=[ \t]*,)")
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
    from .npy import open_npy

    file = open_npy(path)
    limit_cells(path, file.rows * file.columns)
    values, rows, places = file.read(), range(file.rows), range(file.columns)
    columns: list[Sequence[str]] = [Printed(values[j :: file.columns]) for j in places]
    names = [str(j + 1) for j in places]
    return Sheet(path, rows=rows, filled=rows, names=names, columns=columns, declared={})


def is_arff(lines: list[str]) -> bool:
    texts = (line.strip("\ufeff \t\r\n") for line in lines)
    first = next((text for text in texts if text[:1] not in "%"), "")
    return bool(re.match(r"(?i)@(relation|attribute)\s|@data$", first))


def read_arff(name: str, lines: list[str], encoding: str) -> Sheet:
    """Each instance is rewritten as a line of CSV, unless it is one already."""
    lines[0] = lines[0].removeprefix("\ufeff")
    sheet = Sheet(name, encoding, lines=lines, starts=range(len(lines)), declared={})
    start, omitted = _read_attributes(sheet)
    sheet.rows = [i for i in range(start, len(lines)) if lines[i].lstrip()[:1] not in "%"]
    if not sheet.rows:
        raise KMeansError(f"{name} has no data rows; an ARFF file has them under a line @data")
    if not sheet.names:
        sheet.names = [str(j + 1) for j in range(len(_tokens(lines[sheet.rows[0]])))]
        sheet.declared = None
    limit_cells(name, len(sheet.rows) * len(sheet.names))
    for i in sheet.rows:
        if lines[i].count(",") != len(sheet.names) - 1 or re.search("['\"%{]", lines[i]):
            cells = (cell.replace('"', '""') for cell in _instance(sheet, i, omitted))
            lines[i] = ",".join(f'"{cell}"' for cell in cells)
    sheet.filled = range(len(sheet.rows))
    cut_into_columns(sheet)
    sheet.lines = []
    return sheet


def _read_attributes(sheet: Sheet) -> tuple[int, list[str]]:
    """Return where the data starts, and each attribute's value where a sparse row omits it."""
    omitted: list[str] = []
    sheet.declared = {}
    for i, line in enumerate(sheet.lines):
        keyword, name, kind, first, *_ = *map(_unquoted, _tokens(line)), "", "", "", ""
        if keyword.lower() == "@data":
            return i + 1, omitted
        if keyword.lower() == "@attribute":
            if not re.match(r"(?i)numeric|real|integer|string|date|\{", kind):
                raise KMeansError(
                    f"{sheet.cite(i)} is not a numeric, nominal, string or date attribute; "
                    "correct it, or save the file as CSV"
                )
            if kind.lower() in ("{", "string", "date"):
                sheet.declared[len(omitted)] = "nominal" if kind == "{" else kind.lower()
            sheet.names.append(name)
            omitted.append(first if kind == "{" else "0")
    return len(sheet.lines), omitted


def _instance(sheet: Sheet, i: int, omitted: list[str]) -> list[str]:
    tokens, width = _tokens(sheet.lines[i]), len(sheet.names)
    if "{" in tokens[1:]:
        raise KMeansError(f"{sheet.cite(i)} has a weight; put it in an attribute, for --weights")
    if tokens[:1] + tokens[-1:] == ["{", "}"] and len(tokens) % 2 == 0:
        cells = dict(zip(map(str, range(width)), omitted))
        cells.update(zip(tokens[1:-1:2], map(_unquoted, tokens[2::2])))
        values = list(cells.values())
    else:
        values = list(map(_unquoted, tokens))
    if len(values) != width:
        raise KMeansError(f"{sheet.cite(i)} does not fit the {width} attributes; correct it")
    return values


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if token[:1] != "%"]


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[0] != token[-1]:
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])
