"""Run any program as it was written, once for each case, and pick its answer out of its output."""

from __future__ import annotations

import os
import re
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

from .cases import Case
from .course import Rows
from .process import Process, shell_line
from .protocol import in_rows, read_number
from .replies import Reply, Stated, labels_of_groups

# This finds numbers, but not the digits in a word such as "Cluster1" or "np.float64".
NUMBER = re.compile(r"(?<![\w.])[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:nan|inf)|NA\b)")
FIELD = re.compile(r"\{(n|d|k|points|initial|file|program|built)\}")
EXCEPTION = re.compile(r"(?<!Value)\BError\b|Exception\b|^\s+at |panic|Assertion", re.MULTILINE)


@dataclass(frozen=True)
class Printer:
    """A program that prints its labels, centers or groups where these patterns say."""

    command: Sequence[str]
    timeout: float
    patterns: Mapping[str, re.Pattern[str]]
    template: str
    separator: str
    files: Mapping[str, str]  # This gives the paths that {program} and {built} stand for.

    def replies(self, cases: Sequence[Case]) -> Generator[Reply]:
        with TemporaryDirectory() as folder:
            file = os.path.join(folder, "case.txt")
            for case in cases:
                text, command = self._filled(case, file)
                Path(file).write_bytes(text.encode())
                with Process(command, text, self.timeout) as process:
                    process.read()
                    reply = self._reply(process, case)
                yield reply

    def again(self, case: Case) -> str:
        file = "kmeans-case.txt" if any("{file}" in word for word in self.command) else ""
        return shell_line(*self._filled(case, file), file)

    def _filled(self, case: Case, file: str) -> tuple[str, list[str]]:
        """Return the program's input and its arguments."""
        fields = dict(zip("ndk", map(str, case.shape)), **self.files)
        fields.update(points=self._text(case.points), initial=self._text(case.initial), file=file)
        forms = self.template.replace("\\n", "\n").removesuffix("\n") + "\n", *self.command
        text, *command = (FIELD.sub(lambda field: fields[field[1]], form) for form in forms)
        return text, command

    def _text(self, rows: Rows) -> str:
        """Write the rows without exponents, which a parser written by hand may not read."""
        return "\n".join(self.separator.join(f"{Decimal(str(x)):f}" for x in row) for row in rows)

    def _reply(self, process: Process, case: Case) -> Reply:
        output, errors = process.unread.decode(errors="replace"), process.errors()
        stated = self._stated(output.replace("\r\n", "\n"), case)
        lack = f"its output has no numbers where --{', --'.join(self.patterns)} looks for them"
        if process.status is None or process.status < 0:
            return process.trouble(lack)
        # An exit code alone is no failure, since a C program with `void main` exits with any code.
        if stated and not (process.status and errors):
            return Reply(stated)
        trouble = process.trouble(lack)
        refused = process.status or re.search(r"(?im)^error\b", output + errors)
        if refused and not EXCEPTION.search(errors) and process.status < 128:
            return trouble._replace(trouble="refused")
        return trouble

    def _stated(self, output: str, case: Case) -> Stated:
        (n, d, k), stated = case.shape, Stated()
        for key, pattern in self.patterns.items():
            captures = (" ".join(m.groups("") or [m[0]]) for m in pattern.finditer(output))
            matches = [list(map(read_number, NUMBER.findall(capture))) for capture in captures]
            numbers = [x for match in matches for x in match]
            if not numbers:
                return {}
            if key == "labels":
                stated["labels"] = numbers[-n:]
            elif key == "centers":
                stated["centers"] = in_rows(numbers[-k * d :], d)
            else:
                groups = [in_rows(match[: len(match) // d * d], d) for match in matches[-k:]]
                rows = ([tuple(map(float, row)) for row in group] for group in groups)
                stated.setdefault("labels", labels_of_groups(rows, case.points))
        return stated
