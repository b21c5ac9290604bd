"""The points that are clustered: the table's own, or their standardized form."""

from __future__ import annotations

from argparse import ArgumentParser
from dataclasses import dataclass

from ..arithmetic import Rounded
from ..clusters import Clustering
from ..dataset import Dataset
from ..files.columns import variance_notes
from ..files.scaling import Scaling
from ..files.table import Table
from ..inputs import Centers, Row
from ..partition import group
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
            scaling = Scaling.of(table.points, table.weights)
            return cls(table, scaling, scaling.apply(table.points))
        if advise:
            for text in variance_notes(table.columns, table.points):
                note(text)
        return cls(table, None, table.points)

    def scaled(self, rows: list[Row]) -> list[Row]:
        return self.scaling.apply(rows) if self.scaling else rows

    def centers_in_file_units(self, result: Clustering) -> Centers:
        if not self.scaling:
            return tuple(map(tuple, result.centers))
        # Scaling back would turn a mean of 5 into 4.999999999999999, so take the true means.
        data = Dataset.of(self.table.points, self.table.weights)
        return tuple(
            (Rounded().mean(data, members) if result.converged else None)
            or self.scaling.undo(center)
            for center, members in zip(result.centers, group(result.labels, len(result.centers)))
        )
