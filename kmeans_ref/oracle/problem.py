"""Hold what a program was asked: the points, k, the start and the rules.

The points are read a chunk at a time, so they need not fit in memory.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from math import isfinite
from sys import float_info
from typing import TYPE_CHECKING, Protocol, SupportsIndex, TypeVar, cast

from ..dataset import Dataset
from ..inputs import Listener, Progress, Reader, read_centers, read_data, read_weights, read_whole
from ..lloyd import Centers, KMeansError, Number, Row
from ..npy import Npy
from ..rules import Rules
from ..rules.arithmetic import Arithmetic, Rounded
from .allowance import length
from .path import Path

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")
Chunk = Callable[[], Dataset]  # A worker calls a chunk to read its rows.

CHUNK = 2**19  # A chunk has this many values, which take some tens of megabytes in Python.
# A chunk has at least this many rows, so that merging its sums is not most of the work.
LEAST_ROWS = 256


@dataclass(frozen=True)
class ChunkedTable:
    """Points and their weights, from a list, a NumPy array or a .npy file.

    `cut(a, b)` returns the chunk that holds the rows from a up to b.
    """

    count: int
    dimensions: int
    cut: Callable[[int, int], Chunk]

    @classmethod
    def of(cls, points: object, weights: object, read: Reader) -> ChunkedTable:
        if not (isinstance(points, Npy) or _is_large_array(points)):
            return cls.holding(read_data(points, weights, read))
        source = cast("Npy | Array", points)
        n, d = (source.rows, source.columns) if isinstance(source, Npy) else source.shape
        w = None if weights is None else read_weights(weights, read, n)

        def cut(a: int, b: int) -> Chunk:
            raw = (
                partial(source.read, a, b)
                if isinstance(source, Npy)
                else partial(_flat, source[a:b])
            )
            return partial(_checked, raw, a, d, w and w[a:b], read)

        return cls(n, d, cut)

    @classmethod
    def holding(cls, data: Dataset) -> ChunkedTable:
        values, d, w = data.values, data.dimensions, data.weights
        if max(max(values), -min(values), *w or ()) > float_info.max:
            raise KMeansError("a number is too large for a double; scale the data down to check it")

        def cut(a: int, b: int) -> Chunk:
            return partial(Dataset, values[a * d : b * d], d, w and w[a:b], data.names)

        return cls(len(data), d, cut)

    @cached_property
    def whole(self) -> Dataset:
        return self.cut(0, self.count)()

    def part(self, rows: Sequence[int]) -> Dataset:
        pieces = [self.cut(i, i + 1)() for i in rows]
        weights = [w for piece in pieces for w in piece.weights or ()]
        return Dataset.of([tuple(piece.values) for piece in pieces], weights or None)

    def row(self, i: int) -> Row:
        return tuple(self.cut(i, i + 1)().values)


class Array(Protocol):
    shape: tuple[int, int]

    def __getitem__(self, rows: slice) -> Array: ...
    def tolist(self) -> list[list[Number]]: ...


def _flat(array: Array) -> Iterable[Number]:
    return chain.from_iterable(array.tolist())


def _is_large_array(points: object) -> bool:
    """Return whether it is a plain NumPy array of numbers, too large to turn into lists at once."""
    plain = type(points).__name__ in ("ndarray", "memmap") and getattr(points, "ndim", 0) == 2
    kind = getattr(getattr(points, "dtype", None), "char", "O")
    return plain and kind in "efdbhilqBHILQ" and getattr(points, "size", 0) > CHUNK


def _checked(
    raw: Callable[[], Iterable[Number]], first: int, d: int, w: list[Number] | None, read: Reader
) -> Dataset:
    values = list(raw())
    if not isfinite(sum(values)) and not all(map(isfinite, values)):
        row, column = divmod(list(map(isfinite, values)).index(False), d)
        place = f"row {first + row + 1}, column {column + 1}"
        raise KMeansError(f"{place} is not a finite number; leave the row out")
    try:
        return Dataset(values if type(values[0]) is read else list(map(read, values)), d, w)
    except ValueError as advice:
        raise KMeansError(f"{advice}; leave the rules out, or round the points") from None


def exactly(rules: Rules | None) -> Arithmetic:
    """Return the arithmetic of the rules, changed so that it rounds nothing but a finished mean."""
    return rules.arithmetic if rules and not isinstance(rules.arithmetic, Rounded) else Rounded()


@dataclass(frozen=True)
class Problem:
    table: ChunkedTable
    k: int  # It is 0 if k was not given and must be taken from the answer.
    initial: Centers | None = None
    rules: Rules | None = None  # Without rules, every right convention is accepted.
    executor: Executor | None = None
    progress: Listener | None = None
    # If rows of the table were dropped, messages cite the others by these numbers.
    row_numbers: Sequence[int] | None = None

    @property
    def size(self) -> int:
        """Return n·k·d, which measures the work of one pass."""
        return self.table.count * min(self.k, self.table.count) * self.table.dimensions

    @cached_property
    def path(self) -> Path:
        """Return Lloyd's run from the start.

        It is made once and serves every answer to this problem.
        """
        return Path(self)

    @cached_property
    def magnitude(self) -> float:
        """Return the mean length of a point."""
        return sum(length(point) / self.table.count for point in self.table.whole.doubles)

    @property
    def arithmetic(self) -> Arithmetic:
        return exactly(self.rules)

    def over_chunks(
        self, stage: str, job: Callable[[Chunk, Sequence[int]], T], labels: Sequence[int]
    ) -> Iterator[tuple[int, T]]:
        """Run the job on each chunk and its labels. Yield the chunk's first row and the result."""
        step = max(CHUNK // self.table.dimensions, LEAST_ROWS)
        firsts = range(0, self.table.count, step)
        tasks = [(self.table.cut(i, i + step), labels[i : i + step]) for i in firsts]
        spread = self.executor.map if self.executor and len(firsts) > 1 else map
        results = spread(partial(_do, job), tasks)
        for done, pair in enumerate(zip(firsts, results), 1):
            self.tell(stage, done, len(firsts))
            yield pair

    def tell(self, stage: str, done: int, total: int | None) -> None:
        if self.progress:
            self.progress(Progress(stage, done, total))


def _do(job: Callable[[Chunk, Sequence[int]], T], task: tuple[Chunk, Sequence[int]]) -> T:
    """Run a job on a pair, since the `map` of a `multiprocessing.Pool` passes only one argument."""
    return job(*task)


def pose(
    points: object,
    *,
    k: SupportsIndex | None = None,
    initial: object = None,
    weights: object = None,
    rules: str | Rules | None = None,
) -> Problem:
    """Validate the points, k, start, weights and rules, and return them as a problem."""
    given = None if rules is None else Rules.named(rules)
    read = exactly(given).read
    table = ChunkedTable.of(points, weights, read)
    k = None if k is None else read_whole(k, "k")
    start = None if initial is None else read_centers(initial, table.cut(0, 1)(), read, k=k)
    if start:
        ChunkedTable.holding(Dataset.of(start))  # This refuses a number too large for a double.
    return Problem(table, k or len(start or ()), start, given)
