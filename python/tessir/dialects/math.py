"""Elementary functions."""

from ._declared.math import *
