"""An agent that takes one stone at a time."""

from engine import Take


class Agent:
    def action(self, heap, time_remaining):
        return Take(1)
