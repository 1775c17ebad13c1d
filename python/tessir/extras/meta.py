"""Decorators that make an op, and fill its region by calling a function."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from ..dialects._ods_common import get_op_result_or_op_results
from ..ir import InsertionPoint, OpView, Region, Type

Terminator = Callable[[Sequence[Any]], object]


def op_region_builder(
    op: OpView, op_region: Region, terminator: Terminator | None = None
) -> Callable[[Callable[..., Any]], Any]:
    """A decorator that calls a function in the region's first block, and returns the op's results.

    If the region has no block, it gets one whose arguments have the types that the function's
    parameters are annotated with. `terminator` is given what the function returns, as a list.
    """

    def fill(body: Callable[..., Any]) -> Any:
        if not op_region.blocks:
            import inspect

            types = [it.annotation for it in inspect.signature(body).parameters.values()]
            if not all(isinstance(it, Type) for it in types):
                raise ValueError(
                    f"each parameter of {body.__name__} must have a Type as annotation"
                )
            op_region.blocks.append(*types)
        block = op_region.blocks[0]
        with InsertionPoint(block):
            returned = body(*block.arguments)
        with InsertionPoint(op_region.blocks[-1]):
            if terminator is not None:
                is_list = isinstance(returned, tuple | list)
                terminator(list(returned) if is_list else [] if returned is None else [returned])
        return get_op_result_or_op_results(op)

    return fill


def region_op(
    op_constructor: Callable[..., OpView], terminator: Terminator | None = None
) -> Callable[..., Any]:
    """Makes a decorator, which takes the constructor's arguments, of an op with a region."""

    @wraps(op_constructor, updated=())
    def decorator(*args: Any, **keywords: Any) -> Any:
        if len(args) == 1 and not keywords and callable(args[0]):
            return decorator()(args[0])
        op = op_constructor(*args, **keywords)
        return op_region_builder(op, op.regions[0], terminator)

    return decorator
