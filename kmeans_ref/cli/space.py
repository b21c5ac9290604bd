"""The points that are clustered: the table's own, or their standardized form."""

from __future__ import annotations

from argparse import ArgumentParser
from dataclasses import dataclass

from ..clustering.scaling import Scaling
from ..dataset import Dataset
from ..files.columns import variance_notes
from ..files.table import Table
from ..lloyd import Row
from .console import note


def add_standardize_option(parser: ArgumentParser) -> None:
    explanation = "scale each column to mean 0 and standard deviation 1"
    parser.add_argument("--standardize", action="store_true", help=explanation)


@dataclass(frozen=True)
class Space:
    table: Table
    scaling: Scaling | None
    points: list[Row]

    @classmethod
    def of(cls, table: Table, standardize: bool, advise: bool = True) -> Space:
        if standardize:
            data = Dataset.of(table.points, table.weights)
            scaling = Scaling.of(data)
            return cls(table, scaling, scaling.apply(data).points)
        if advise:
            for text in variance_notes(table.columns, table.points):
                note(text)
        return cls(table, None, table.points)

    def scaled(self, rows: list[Row]) -> list[Row]:
        return self.scaling.apply(Dataset.of(rows)).points if self.scaling else rows
