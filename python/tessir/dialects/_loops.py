"""What the structured ops of `scf` and `affine` have in common."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from .. import ir


def add_block(op: ir.OpView, region: int, types: Iterable[ir.Type] = ()) -> ir.Block:
    """Gives a region of `op` a block, whose arguments are located as the op is."""
    types = list(types)
    return op.regions[region].blocks.append(*types, arg_locs=[op.location] * len(types))


class Loop:
    """A loop with one counter, and values that it carries."""

    regions: Any
    results: Any

    @property
    def body(self) -> ir.Block:
        return self.regions[0].blocks[0]

    @property
    def induction_variable(self) -> ir.BlockArgument:
        return self.body.arguments[0]

    @property
    def inner_iter_args(self) -> ir.BlockArgumentList:
        return self.body.arguments[1:]

    def _enter(self) -> Iterator[Any]:
        """Yields once, in the body: the counter, and any carried values and results."""
        carried = tuple(self.inner_iter_args)
        with ir.InsertionPoint(self.body):
            if not carried:
                yield self.induction_variable
            elif len(carried) == 1:
                yield self.induction_variable, carried[0], self.results[0]
            else:
                yield self.induction_variable, carried, self.results


class Conditional:
    regions: Any

    @property
    def then_block(self) -> ir.Block:
        return self.regions[0].blocks[0]

    @property
    def else_block(self) -> ir.Block | None:
        return next(iter(self.regions[1]), None)
