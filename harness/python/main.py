"""Starts Python's launcher. The one argument is JSON: the module path, and what to import."""

import json
import sys

from xadmin_host import launcher

launcher.main(**json.loads(sys.argv.pop()))
