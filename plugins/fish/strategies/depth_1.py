"""The course's strategy, looking one turn ahead."""

from fish_strategy import CoursePlayer


class Player(CoursePlayer):
    depth = 1
