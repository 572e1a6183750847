"""One face for PettingZoo's two kinds of environment, turn-based and parallel."""

from __future__ import annotations

import random
from collections.abc import Mapping
from typing import Any

import numpy as np
import pettingzoo

from adapter.finding import Maker


class Episode:
    """An environment in play. `acting` holds the observation and info of each agent to move."""

    def __init__(self, make: Maker, seed: int) -> None:
        # Many a course's environment ignores the seed of `reset`, and draws from these.
        random.seed(seed)
        np.random.seed(seed)
        self.env = make()
        self.parallel = isinstance(self.env, pettingzoo.ParallelEnv)
        self.totals = dict.fromkeys(self.env.possible_agents, 0.0)
        self.recent = dict(self.totals)
        self.acting: dict[Any, tuple[Any, Any]] = {}
        opening = self.env.reset(seed=seed)
        if self.parallel:
            self.ask_all(self.env.agents, *opening)
        else:
            self.ask_next()

    def step(self, actions: dict[Any, Any]) -> None:
        self.recent.update(dict.fromkeys(actions, 0.0))
        if self.parallel:
            observations, rewards, terminated, truncated, infos = self.env.step(actions)
            self.pay(rewards)
            live = [a for a in self.env.agents if not (terminated.get(a) or truncated.get(a))]
            self.ask_all(live, observations, infos)
        else:
            self.env.step(actions[self.env.agent_selection])
            self.pay(self.env.rewards)
            self.ask_next()

    def pay(self, rewards: dict[Any, Any]) -> None:
        for agent, reward in rewards.items():
            self.totals[agent] += float(reward)
            self.recent[agent] += float(reward)

    def ask_all(self, agents: list[Any], observations: Any, infos: Any) -> None:
        self.acting = {agent: (observations[agent], infos.get(agent)) for agent in agents}

    def ask_next(self) -> None:
        self.acting = {}
        while self.env.agents:
            agent = self.env.agent_selection
            if not (self.env.terminations[agent] or self.env.truncations[agent]):
                self.acting = {agent: (self.env.observe(agent), self.env.infos.get(agent))}
                return
            # A finished agent leaves by a step of its own, which no player need hear of.
            self.env.step(None)

    def mask(self, agent: Any) -> Any:
        for place in self.acting[agent]:
            if isinstance(place, Mapping) and "action_mask" in place:
                return place["action_mask"]
        return None
