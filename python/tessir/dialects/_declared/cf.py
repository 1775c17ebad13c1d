# Written by scripts/python-dialects.py.
from .._classes import declare

declare("cf", globals())
