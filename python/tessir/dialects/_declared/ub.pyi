# Written by scripts/python-dialects.py.
# mypy: disable-error-code="assignment, override"

from collections.abc import Sequence
from typing import Any as _Any

from ..._native import DeclaredOp
from ...ir import Block, Dialect, InsertionPoint, Location, OpOperandList, OpResult, OpResultList, OpSuccessors, Region, RegionSequence, Type, Value
from .._classes import Enum, Flag
from .._ods_common import Operand, Operands

class _Dialect(Dialect): ...

class PoisonOp(DeclaredOp):
    value: _Any; result: OpResult
    def __init__(self, result: Type, *, value: _Any = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> None: ...
def poison(result: Type, *, value: _Any = None, loc: Location | None = None, ip: InsertionPoint | None = None) -> OpResult: ...
class UnreachableOp(DeclaredOp):
    def __init__(self, *, loc: Location | None = None, ip: InsertionPoint | None = None) -> None: ...
def unreachable(*, loc: Location | None = None, ip: InsertionPoint | None = None) -> UnreachableOp: ...
