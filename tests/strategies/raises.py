class Player:
    def playing_as(self, color):
        print("thinking about", color)
        self.plan(color)

    def plan(self, color):
        raise ValueError(f"no plan for \x1b[31m{color}")
