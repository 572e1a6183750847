"""The parts of the adapter. Importing it first tells a user who lacks PettingZoo what to do."""

import os

from xadmin import Illegal

# The sandbox has no screen, and pygame would look for one.
os.environ["SDL_VIDEODRIVER"] = "dummy"

try:
    import pettingzoo  # noqa: F401
except ModuleNotFoundError as error:
    raise Illegal(
        f"PettingZoo is not installed ({error}); run `pip install 'pettingzoo[classic]'` "
        "with Python 3.11 or later, and name that Python with --python"
    ) from None
