"""Poison."""

from ._declared.ub import *
