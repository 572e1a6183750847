class Player:
    def start(self, flag):
        raise ValueError("giving up")
