"""Arithmetic on `index`."""

from ._declared.index import *
