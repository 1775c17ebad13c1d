# Written by scripts/python-dialects.py.
# mypy: disable-error-code="assignment, override"

from collections.abc import Sequence
from typing import Any as _Any

from ..._native import DeclaredOp
from ...ir import Block, Dialect, InsertionPoint, Location, OpOperandList, OpResult, OpResultList, OpSuccessors, Region, RegionSequence, Type, Value
from .._classes import Enum, Flag
from .._ods_common import Operand, Operands

class _Dialect(Dialect): ...

class ModuleOp(DeclaredOp):
    sym_name: _Any; sym_visibility: _Any; bodyRegion: Region
    def __init__(self, *, sym_name: _Any = None, sym_visibility: _Any = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> None: ...
def module(*, sym_name: _Any = None, sym_visibility: _Any = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> ModuleOp: ...
class UnrealizedConversionCastOp(DeclaredOp):
    inputs: OpOperandList; outputs: OpResultList
    def __init__(self, outputs: Sequence[Type], inputs: Operands, *, loc: Location | None = None, ip: InsertionPoint | None = None) -> None: ...
def unrealized_conversion_cast(outputs: Sequence[Type], inputs: Operands, *, loc: Location | None = None, ip: InsertionPoint | None = None) -> _Any: ...
__all__ = ['UnrealizedConversionCastOp', '_Dialect', 'unrealized_conversion_cast']
