"""Run these with `python -m pytest`, in the project's folder. They need Python alone."""

from __future__ import annotations

import pytest
from xadmin import local

CONDITIONS = ["Max", "Min", "Linear", "Quadratic", "ZeroM", "SumNeg", "SumPos"]


def play(condition: str) -> dict[str, list[float]]:
    """The columns after ten turns for column A, against an opponent that always plays 0."""
    player = local.player("@SCRIPT@")
    data: dict[str, list[float]] = {name: [] for name in "ABCDE"}
    for _ in range(10):
        row = player.take_turn({name: data[name].copy() for name in data}, (condition, "A"))
        assert row.keys() == data.keys()
        for name, column in data.items():
            column += [row[name], 0.0]
    return data


@pytest.mark.parametrize("condition", CONDITIONS)
def test_its_values_are_in_range(condition: str) -> None:
    assert all(-1023 <= value <= 1023 for column in play(condition).values() for value in column)


def test_it_makes_its_sum_positive() -> None:
    assert sum(play("SumPos")["A"]) > 0
