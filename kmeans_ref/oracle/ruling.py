"""A verdict, with the findings behind it."""

from __future__ import annotations

from typing import NamedTuple

from .findings import Finding
from .problem import State

UNFINISHED = Finding("note", "there are too many ways to break the ties to try them all")


class Ruling(NamedTuple):
    verdict: str
    findings: list[Finding]
    passes: int = 0  # after which an early answer stopped

    @property
    def kinds(self) -> frozenset[str]:
        return frozenset(finding.kind for finding in self.findings)


PASS = Ruling("pass", [])


def failed(found: list[Finding], certain: bool) -> Ruling:
    return Ruling("wrong", found) if certain else Ruling("undecided", [*found, UNFINISHED])


def stopped_early(found: list[Finding], state: State) -> Ruling:
    text = f"this is Lloyd's state after pass {state.passes}, but the run is not over there"
    return Ruling("early", [*found, Finding("note", text)], state.passes)
