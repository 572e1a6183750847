"""A Melburnia player whose moves come from real work in each scientific library."""

import io
import multiprocessing.dummy
import pickle

import numba
import numpy as np
import pandas as pd
from scipy import optimize, sparse, stats
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestRegressor


@numba.njit(parallel=True)
def squares(values):
    total = 0.0
    for at in numba.prange(len(values)):
        total += values[at] ** 2
    return total


POINTS = np.random.default_rng(1).integers(0, 9, (60, 3)).astype(float)
TABLE = pd.read_csv(io.StringIO(pd.DataFrame(POINTS, columns=list("xyz")).to_csv()))
FOREST = RandomForestRegressor(8, n_jobs=2, random_state=0).fit(POINTS[:, :2], POINTS[:, 2])
FIGURES = [
    np.linalg.svd(POINTS)[1][0] + np.corrcoef(POINTS.T)[0, 1],
    optimize.minimize_scalar(lambda x: (x - 2) ** 2).x + stats.norm.cdf(1) + sparse.eye(3).sum(),
    TABLE.groupby("x").y.mean().max(),
    KMeans(2, n_init=1, random_state=0).fit(POINTS).inertia_ / 100,
    pickle.loads(pickle.dumps(FOREST)).predict([[1, 2]])[0]
    + sum(multiprocessing.dummy.Pool(2).map(abs, [-1, -2]))
    + squares(POINTS[:, 0].copy()) / 100,
]


class Player:
    def take_turn(self, data, victory):
        return {name: round(float(figure), 6) for name, figure in zip(sorted(data), FIGURES)}
