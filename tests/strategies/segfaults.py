import os
import signal


class Player:
    def initial(self, board, *hand):
        print("last words")
        os.kill(os.getpid(), signal.SIGSEGV)
