"""Structured control flow."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from .. import ir
from ._declared import scf as _declared
from ._declared.scf import *
from ._loops import Conditional, Loop, add_block
from ._ods_common import (
    Mixed,
    Operand,
    Operands,
    get_op_result_or_value,
    get_op_results_or_values,
    results_of,
    split_mixed,
)
from .arith import constant as _constant

_register = ir.register_operation(_declared._Dialect, replace=True)


@_register
class ForOp(Loop, _declared.ForOp):
    """A loop with an empty body."""

    def __init__(
        self,
        lower_bound: Operand,
        upper_bound: Operand,
        step: Operand,
        iter_args: Operands | None = None,
        *,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
    ) -> None:
        inits = get_op_results_or_values(iter_args)
        types = [it.type for it in inits]
        super().__init__(types, lower_bound, upper_bound, step, inits, loc=loc, ip=ip)
        add_block(self, 0, [self.operands[0].type, *types])


def for_(
    start: int | Operand,
    stop: int | Operand | None = None,
    step: int | Operand | None = None,
    iter_args: Operands | None = None,
    *,
    loc: ir.Location | None = None,
    ip: ir.InsertionPoint | None = None,
) -> Iterator[Any]:
    """Like `range`, for a Python loop whose body builds that of a `ForOp`, with its `yield_`.

    It gives the counter. With `iter_args`, it also gives the carried values and the results.
    """
    bounds = [0, start] if stop is None else [start, stop]
    bounds.append(1 if step is None else step)
    if any(isinstance(it, float) for it in bounds):
        raise ValueError("the bounds and the step of a loop must be integers")
    types = (get_op_result_or_value(it).type for it in bounds if not isinstance(it, int))
    type = next(types, None) or ir.IndexType.get()
    lower, upper, stride = (
        _constant(type, it, loc=loc, ip=ip) if isinstance(it, int) else it for it in bounds
    )
    yield from ForOp(lower, upper, stride, iter_args, loc=loc, ip=ip)._enter()


@_register
class IfOp(Conditional, _declared.IfOp):
    """A conditional with empty blocks. `hasElse` is the older name of `has_else`."""

    def __init__(
        self,
        cond: Operand,
        results_: Sequence[ir.Type] | None = None,
        *,
        has_else: bool = False,
        hasElse: bool = False,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
    ) -> None:
        super().__init__(results_ or [], cond, loc=loc, ip=ip)
        add_block(self, 0)
        if has_else or hasElse:
            add_block(self, 1)


@_register
class InParallelOp(_declared.InParallelOp):
    def __init__(
        self, *, loc: ir.Location | None = None, ip: ir.InsertionPoint | None = None
    ) -> None:
        super().__init__(loc=loc, ip=ip)
        add_block(self, 0)

    @property
    def block(self) -> ir.Block:
        """The block in the op."""
        return self.regions[0].blocks[0]


@_register
class ForallOp(_declared.ForallOp):
    """A parallel loop with an empty body. Bounds and steps are integers or values."""

    def __init__(
        self,
        lower_bounds: Sequence[Mixed],
        upper_bounds: Sequence[Mixed],
        steps: Sequence[Mixed],
        shared_outs: Operands | None = None,
        *,
        mapping: Any = None,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
    ) -> None:
        if not len(lower_bounds) == len(upper_bounds) == len(steps):
            raise ValueError("expected as many lower bounds as upper bounds and steps")
        outs = get_op_results_or_values(shared_outs)
        types = [it.type for it in outs]
        (a, lower), (b, upper), (c, by) = map(split_mixed, (lower_bounds, upper_bounds, steps))
        super().__init__(types, a, b, c, lower, upper, by, outs, mapping=mapping, loc=loc, ip=ip)
        add_block(self, 0, [ir.IndexType.get(self.context)] * len(steps) + types)

    @property
    def body(self) -> ir.Block:
        return self.regions[0].blocks[0]

    @property
    def rank(self) -> int:
        return len(self.staticStep)

    @property
    def induction_variables(self) -> ir.BlockArgumentList:
        return self.body.arguments[: self.rank]

    @property
    def inner_iter_args(self) -> ir.BlockArgumentList:
        return self.body.arguments[self.rank :]

    def terminator(self) -> InParallelOp:
        """The body's terminator, which is made if there is none."""
        ops = self.body.operations
        if ops and isinstance(last := ops[-1], InParallelOp):
            return last
        return InParallelOp(ip=ir.InsertionPoint(self.body))


@_register
class IndexSwitchOp(_declared.IndexSwitchOp):
    """A switch whose blocks are filled by `default_body_builder(op)`, and by
    `case_body_builder(op, position, case)`."""

    def __init__(
        self,
        results: Sequence[ir.Type],
        arg: Operand,
        cases: Sequence[int],
        case_body_builder: Callable[[IndexSwitchOp, int, int], object] | None = None,
        default_body_builder: Callable[[IndexSwitchOp], object] | None = None,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
    ) -> None:
        cases = list(cases)
        super().__init__(results, arg, cases, len(cases), loc=loc, ip=ip)
        default, *blocks = (add_block(self, at) for at in range(len(cases) + 1))
        if default_body_builder:
            with ir.InsertionPoint(default):
                default_body_builder(self)
        if case_body_builder:
            for at, block in enumerate(blocks):
                with ir.InsertionPoint(block):
                    case_body_builder(self, at, cases[at])

    @property
    def default_region(self) -> ir.Region:
        return self.regions[0]

    @property
    def default_block(self) -> ir.Block:
        return self.default_region.blocks[0]

    @property
    def case_regions(self) -> ir.RegionSequence:
        return self.regions[1:]

    def case_region(self, i: int) -> ir.Region:
        return self.case_regions[i]

    @property
    def case_blocks(self) -> list[ir.Block]:
        return [region.blocks[0] for region in self.case_regions]

    def case_block(self, i: int) -> ir.Block:
        return self.case_region(i).blocks[0]


index_switch = results_of(IndexSwitchOp)
