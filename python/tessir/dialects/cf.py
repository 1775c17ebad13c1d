"""Branches between blocks."""

from ._declared.cf import *
