# This makes mypy read random.py as strategies.random, and not in place of the standard module.
