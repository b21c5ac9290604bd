"""Is 1.200 a little over one, or twelve hundred?"""

from __future__ import annotations

from ..lloyd import KMeansError
from .numerals import is_missing, numeral, proven_mark
from .records import SPACES
from .sheet import Sheet
from .text import quoted


def decimal_marks(
    sheet: Sheet, text: dict[str, list[str]], usual: str | None
) -> dict[str, str | None]:
    """Each column's decimal mark: as its own cells prove, as the others' do, or the `usual`.

    None means that nothing proves it, and a point will do.
    """
    if sheet.separator in (",", SPACES) and not any("," in "".join(c) for c in text.values()):
        return dict.fromkeys(text, ".")
    proven = {name: proven_mark(cells) for name, cells in text.items()}
    seen = {mark for mark in proven.values() if mark}
    if usual and not seen:
        seen = {usual}
    for name in text:
        if not proven[name] and len(seen) != 1:
            _refuse_two_readings(sheet, name, text, mixed=bool(seen))
    shared = seen.pop() if len(seen) == 1 else None
    return {name: mark or shared for name, mark in proven.items()}


def _refuse_two_readings(sheet: Sheet, name: str, text: dict[str, list[str]], mixed: bool) -> None:
    """No cell of this column proves its mark. Unless the kind of file does, ask."""
    cells = text[name]
    for i, cell in enumerate(cells):
        if "." not in cell and "," not in cell:
            continue
        point, comma = numeral(cell, "."), numeral(cell, ",")
        if not point or not comma or point == comma:
            continue
        if sheet.separator == ",":  # commas group, unless every cell could have three decimals
            settled = "." in cell or point.unit or not all("," in c or is_missing(c) for c in cells)
        else:  # a program that writes three decimals writes them everywhere
            everywhere = (c for column in text.values() for c in column if "." not in c)
            settled = sheet.separator != ";" and all(map(is_missing, everywhere))
        if settled and not mixed:
            return
        raise KMeansError(
            f"line {sheet.line(i)}, column {quoted(name)} is {quoted(cell.strip())}, which may be "
            f"{float(point.plain):g} or {float(comma.plain):g}; "
            "pass --decimal . for the first, or --decimal , for the second"
        )
