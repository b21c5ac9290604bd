"""No false pass: each change that spoils a right k-means is found, and no other is blamed."""

import pytest

from .mutation import CHANGES, GIVES, SOURCE, STARTS, changed, is_fixed_point, mismatches, spoiled


def test_each_change_is_in_one_place_and_gives_another_program():
    sources = {changed(change) for change in CHANGES}
    assert len(sources) == len(CHANGES) and SOURCE not in sources


@pytest.mark.parametrize(
    "answer, right",
    [
        ({"labels": [0, 0, 1, 1]}, True),
        ({"centers": [(1,), (11,)]}, True),
        ({"labels": [1, 1, 0, 0], "centers": [(11,), (1,)]}, True),
        ({"labels": [0, 1, 1, 1]}, False),
        ({"labels": [0, 0, 0, 0]}, False),
        ({"centers": [(1,), (11.001,)]}, False),
        ({"labels": [0, 0, 1, 1], "centers": [(11,), (1,)]}, False),
    ],
)
def test_the_arithmetic_knows_a_fixed_point(answer, right):
    assert is_fixed_point([(0,), (2,), (10,), (12,)], 2, **answer) == right


@pytest.mark.slow
@pytest.mark.parametrize("start", STARTS)
def test_the_unchanged_program_is_right_and_every_limit_spoils_it(start):
    assert not spoiled(SOURCE, start)
    limits = [change for change in CHANGES if "range(min(" in change.new]
    assert len(limits) == 22
    assert [c.name for c in limits if spoiled(changed(c), start) != set(GIVES)] == []


@pytest.mark.slow
@pytest.mark.parametrize("gives", GIVES)
@pytest.mark.parametrize("start", STARTS)
def test_a_change_is_found_if_and_only_if_it_spoils_the_answers(start, gives):
    spoiling = sum(gives in spoiled(changed(change), start) for change in CHANGES)
    assert spoiling >= 70 and len(CHANGES) - spoiling >= 20
    lines = list(mismatches(start, gives))
    assert not lines, "\n".join([f"With the {start} start, judged by {gives}:", *lines])
