"""One column of text as numbers, or an error that cites the cell."""

from __future__ import annotations

from ..lloyd import KMeansError, Number
from ..rules.arithmetic import Arithmetic, Rounded
from .numerals import clean_doubles, is_missing, numeral, value_of
from .sheet import Sheet
from .text import is_undecoded, quoted


class Cells:
    """A column that is being read, and the rows in which its value is missing."""

    def __init__(self, sheet: Sheet, name: str, cells: list[str], drop_missing: bool) -> None:
        self.sheet, self.name, self.cells, self.drop_missing = sheet, name, cells, drop_missing
        self.gaps: set[int] = set()

    def numbers(self, mark: str, arithmetic: Arithmetic) -> list[Number]:
        """A number for each row. A gap holds 0."""
        if isinstance(arithmetic, Rounded):
            cells = self.cells
            if self.drop_missing and ("" in cells or "NA" in cells):  # the usual gaps
                self.gaps = {i for i, cell in enumerate(cells) if cell in ("", "NA")}
                cells = ["0" if cell in ("", "NA") else cell for cell in cells]
            if doubles := clean_doubles(cells, mark):
                return list(doubles)
        return self._one_by_one(mark, arithmetic)

    def _one_by_one(self, mark: str, arithmetic: Arithmetic) -> list[Number]:
        values: list[Number] = []
        units: dict[str, str] = {}  # each unit so far, with a cell that has it
        for i, cell in enumerate(self.cells):
            found = numeral(cell, mark)
            if not found:
                if not is_missing(cell):
                    raise self.fault(i, self._advice(cell, mark))
                self._skip(i)
                values.append(0)
                continue
            try:
                values.append(value_of(found.plain, arithmetic))
            except ValueError as advice:
                raise self.fault(i, str(advice)) from None
            if values[-1] and found.unit not in units:
                # A bare amount among dollars is dollars, but 0.05 among percentages may be 5%.
                for unit, other in units.items():
                    if "%" in (unit, found.unit) or (unit and found.unit):
                        raise self.fault(i, f"an earlier cell is {quoted(other)}, so use one unit")
                units[found.unit] = cell
        return values

    def words(self) -> list[str]:
        """The cells as text, such as another program's labels."""
        words = list(map(str.strip, self.cells))
        for i, word in enumerate(words):
            if word in ("", "NA", "NaN", "nan"):  # but "None" and "-" can name a group
                self._skip(i)
        return words

    def _skip(self, row: int) -> None:
        if not self.drop_missing:
            raise self.fault(row, "fill it in or pass --drop-missing")
        self.gaps.add(row)

    def fault(self, row: int, advice: str) -> KMeansError:
        cell = self.cells[row].strip()
        place = f"line {self.sheet.line(row)}, column {quoted(self.name)}"
        return KMeansError(f"{place} is {quoted(cell) if cell else 'empty'}; {advice}")

    def _advice(self, cell: str, mark: str) -> str:
        if any(map(is_undecoded, cell)):
            return f"that is not {self.sheet.encoding} text, so pass --encoding, such as cp1252"
        if numeral(cell, "," if mark == "." else "."):
            return f'the decimal mark here is "{mark}", so correct it or see --decimal'
        return "that is not a number, so correct it or --ignore the column"
