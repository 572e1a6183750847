"""Run these with `python -m unittest`, in the project's folder. They need Python alone."""

from __future__ import annotations

import unittest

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


class Columns(unittest.TestCase):
    def test_its_values_are_in_range(self) -> None:
        for condition in CONDITIONS:
            values = [value for column in play(condition).values() for value in column]
            self.assertLessEqual(max(map(abs, values)), 1023, condition)

    def test_it_makes_its_sum_positive(self) -> None:
        self.assertGreater(sum(play("SumPos")["A"]), 0)
