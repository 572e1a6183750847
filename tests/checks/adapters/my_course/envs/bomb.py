"""A turn-based environment whose agents finish one by one. Its mask is in the info."""

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv


class Bomb(AECEnv):
    """Each burns one to three of a hidden fuse, but not as much as the last did."""

    def __init__(self, render_mode=None):
        self.metadata = {"render_modes": ["human"]}
        self.possible_agents = ["red", "green", "blue"]
        self.render_mode = render_mode

    def action_space(self, agent):
        return spaces.Discrete(3, start=1)

    def reset(self, seed=None, options=None):
        self.rng = np.random.default_rng(seed)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self.agent_selection = "red"
        self.fuse = self.rng.integers(5, 12)
        self.tell(burnt=2)

    def tell(self, burnt):
        self.burnt = burnt
        mask = np.int8([length != burnt for length in (1, 2, 3)])
        self.infos = {agent: {"action_mask": mask, "fuse": self.fuse} for agent in self.agents}

    def observe(self, agent):
        return np.int64(self.burnt)

    def step(self, action):
        agent = self.agent_selection
        if self.terminations[agent]:
            return self._was_dead_step(action)
        assert action in (1, 2, 3) and action != self.burnt
        self._cumulative_rewards[agent] = 0
        self.rewards = {other: action * (other == agent) for other in self.agents}
        self.fuse -= action
        if self.fuse <= 0:
            self.fuse = self.rng.integers(5, 12)
            self.rewards[agent] = -10
            self.terminations = {a: a == agent or len(self.agents) == 2 for a in self.agents}
        self.tell(action)
        self._accumulate_rewards()
        self.agent_selection = self.agents[(self.agents.index(agent) + 1) % len(self.agents)]
        self._deads_step_first()

    def render(self):
        if self.render_mode == "human":
            print(f"\x1b[31mThe fuse is {self.fuse} long\x1b[0m")


def env(**keywords):
    return Bomb(**keywords)
