"""Does all that real entries do which could make a result depend on the order of games."""

import random

import numpy as np
from scipy import stats


class Player:
    seen = []  # noqa: RUF012

    def take_turn(self, data, victory):
        Player.seen.append(victory)
        print("turn", len(Player.seen))
        for column in data.values():
            column.append(5000.0)
        noise = stats.norm.rvs(size=5) + np.random.default_rng().normal(size=5)
        scale = np.float32(len(Player.seen) * random.random())
        names = list(set(data))
        return {name: scale * value for name, value in zip(names, noise)}
