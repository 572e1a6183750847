"""The course's students write a package `agent`, with a class `Agent`."""

import xadmin


class Player:
    def __init__(self, module):
        self.agent = module.Agent()

    def take_turn(self, view, legal):
        return self.agent.action(view, time_remaining=xadmin.time_left())
