import xadmin
from engine import Take


class Agent:
    def action(self, heap, time_remaining):
        print("stones left:", heap.stones)
        if heap.stones < xadmin.setup.get("settings", {}).get("gives_up_below", 0):
            raise ValueError("giving up")
        return Take(heap.stones % 4 or 1)
