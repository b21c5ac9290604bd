"""What a user, or an earlier fit, can say about a table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..lloyd import Row


@dataclass(frozen=True)
class Options:
    """Each has the name of its flag. `weights` and `labels` name columns to set apart."""

    columns: Sequence[str] | None = None
    ignore: Sequence[str] = ()
    by: Sequence[str] = ()
    drop_missing: bool = False
    fill_missing: bool = False
    missing: Sequence[str] = ()
    decimal: str | None = None
    separator: str | None = None
    skip: int = 0
    header: bool | None = None
    totals: str | None = None
    encoding: str = "utf-8"
    weights: str | None = None
    labels: str | None = None
    globe: bool = False  # whether only a latitude and a longitude are used

    # These have no flag. They tell how the table of a stored result was read.
    fitted: bool = False
    marks: Mapping[str, str] = field(default_factory=dict)  # its decimal mark, by its separator
    units: Sequence[str] = ()  # this and `fill` go with the used columns
    fill: Row | None = None
