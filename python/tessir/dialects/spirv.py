"""SPIR-V."""

from ._declared.spirv import *
