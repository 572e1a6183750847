import sys


class Player:
    def others(self, colors):
        sys.exit(4)
