# Written by scripts/python-dialects.py.
"""All that comes straight from the declarations."""
