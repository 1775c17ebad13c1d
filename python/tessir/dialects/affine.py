"""Loops, conditions and accesses that are stated by affine maps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from .. import ir
from ._declared import affine as _declared
from ._declared.affine import *
from ._loops import Conditional, Loop, add_block
from ._ods_common import Operand, Operands, get_op_result_or_value, get_op_results_or_values

Bound = int | Operand | ir.AffineMap


def _bound(
    side: str, bound: Bound, operands: Operands | None
) -> tuple[ir.AffineMap, list[ir.Value]]:
    values = get_op_results_or_values(operands)
    if isinstance(bound, int):
        bound = ir.AffineMap.get_constant(bound)
    elif isinstance(bound, Operand):
        if values:
            raise ValueError(f"a {side} bound that is a value takes no operands")
        values = [get_op_result_or_value(bound)]
        bound = ir.AffineMap.get_identity(1)
    if not isinstance(bound, ir.AffineMap):
        raise ValueError(f"the {side} bound must be an integer, a value or an AffineMap")
    if len(values) != bound.n_inputs:
        raise ValueError(f"the {side} bound takes {bound.n_inputs} operands, and not {len(values)}")
    return bound, values


@ir.register_operation(_declared._Dialect, replace=True)
class AffineForOp(Loop, _declared.AffineForOp):
    """A loop with an empty body. A bound is an integer, a value, or a map with its operands."""

    def __init__(
        self,
        lower_bound: Bound,
        upper_bound: Bound,
        step: int | ir.Attribute | None = None,
        iter_args: Operands | None = None,
        *,
        lower_bound_operands: Operands | None = None,
        upper_bound_operands: Operands | None = None,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
    ) -> None:
        lower, lows = _bound("lower", lower_bound, lower_bound_operands)
        upper, highs = _bound("upper", upper_bound, upper_bound_operands)
        inits = get_op_results_or_values(iter_args)
        types, step = [it.type for it in inits], 1 if step is None else step
        super().__init__(types, lows, highs, inits, lower, upper, step, loc=loc, ip=ip)
        add_block(self, 0, [ir.IndexType.get(self.context), *types])


def for_(
    start: Bound,
    stop: Bound,
    step: int | None = None,
    iter_args: Operands | None = None,
    *,
    loc: ir.Location | None = None,
    ip: ir.InsertionPoint | None = None,
) -> Iterator[Any]:
    """As `scf.for_`, for an `AffineForOp`."""
    yield from AffineForOp(start, stop, step, iter_args, loc=loc, ip=ip)._enter()


@ir.register_operation(_declared._Dialect, replace=True)
class AffineIfOp(Conditional, _declared.AffineIfOp):
    """A conditional with empty blocks, on whether `cond_operands` are in a set."""

    def __init__(
        self,
        cond: ir.IntegerSet,
        results_: Sequence[ir.Type] | None = None,
        *,
        cond_operands: Operands | None = None,
        has_else: bool = False,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
    ) -> None:
        operands = get_op_results_or_values(cond_operands)
        if len(operands) != cond.n_inputs:
            raise ValueError(f"expected {cond.n_inputs} condition operands, got {len(operands)}")
        super().__init__(results_ or [], operands, cond, loc=loc, ip=ip)
        add_block(self, 0)
        if has_else:
            add_block(self, 1)
