"""Plays at random in Melburnia, and exits in mid-game if it holds Max."""

import os
import random


class Player:
    def take_turn(self, data, victory):
        if victory[0] == "Max" and len(data[victory[1]]) >= 4:
            print("giving up", flush=True)
            os._exit(7)
        return {column: round(random.uniform(-9, 9), 2) for column in data}
