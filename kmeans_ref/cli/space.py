"""The points that are clustered: the table's own, or their standardized form."""

from __future__ import annotations

from dataclasses import dataclass

from ..clustering.scaling import Scaling
from ..dataset import Dataset
from ..files.table import Table
from ..lloyd import Row


@dataclass(frozen=True)
class Space:
    table: Table
    scaling: Scaling | None
    points: list[Row]

    @classmethod
    def of(cls, table: Table, standardize: bool) -> Space:
        if standardize:
            data = Dataset.of(table.points, table.weights)
            scaling = Scaling.of(data)
            return cls(table, scaling, scaling.apply(data).points)
        return cls(table, None, table.points)

    def scaled(self, rows: list[Row]) -> list[Row]:
        return self.scaling.apply(Dataset.of(rows)).points if self.scaling else rows
