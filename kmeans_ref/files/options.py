"""Hold the options that say how to read a table, as given by a user or by an earlier fit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..lloyd import Row


@dataclass(frozen=True)
class Options:
    """Each option is named after its flag. `weights` and `labels` are names of columns."""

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
    globe: bool = False  # If true, only a latitude and a longitude are used.

    # These have no flag. They tell how the table of a stored result was read.
    fitted: bool = False
    # This maps the fit's separator to its decimal mark.
    marks: Mapping[str, str] = field(default_factory=dict)
    units: Sequence[str] = ()  # This and `fill` have an entry for each used column.
    fill: Row | None = None
