"""The course's strategy, looking two of its own turns ahead."""

from fish_strategy import CoursePlayer


class Player(CoursePlayer):
    depth = 2
