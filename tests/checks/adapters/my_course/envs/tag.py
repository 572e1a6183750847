"""A parallel environment with no factory, no render, a compound action and global randomness."""

import random

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

ACTIONS = spaces.Dict(
    push=spaces.Box(0.1, 0.7, (2,), np.float32),
    gears=spaces.MultiDiscrete([2, 3]),
    extras=spaces.Tuple([spaces.MultiBinary(2), spaces.Box(-np.inf, np.inf, (1,))]),
)
MASK = {"gears": (np.int8([1, 1]), np.int8([1, 0, 1]))}


class Tag(ParallelEnv):
    def __init__(self, runners=3):
        self.possible_agents = [f"runner_{number}" for number in range(runners)]

    def action_space(self, agent):
        return ACTIONS

    def reset(self, seed=None, options=None):
        self.agents = list(self.possible_agents)
        self.wind = random.random() + np.random.rand()
        return self.observe()

    def observe(self):
        seen = {agent: np.float32([len(self.agents), np.inf, np.nan]) for agent in self.agents}
        return seen, {agent: {"action_mask": MASK, "wind": self.wind} for agent in self.agents}

    def step(self, actions):
        assert list(actions) == self.agents
        assert all(ACTIONS.contains(a) and a["gears"][1] != 1 for a in actions.values())
        rewards = {agent: float(a["push"][0]) * self.wind for agent, a in actions.items()}
        slowest = min(rewards, key=rewards.get)
        tagged = {agent: agent == slowest or len(actions) == 2 for agent in actions}
        seen, infos = self.observe()
        self.agents = [agent for agent in actions if not tagged[agent]]
        return seen, rewards, tagged, dict.fromkeys(actions, False), infos
