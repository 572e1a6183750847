"""Starts Python's launcher. The arguments are the modules that it is to import."""

import sys

from xadmin_host import launcher

launcher.main(sys.argv[1:])
