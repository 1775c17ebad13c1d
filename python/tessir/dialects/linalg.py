"""Structured ops. The function of a named op is `name(*ins, outs, **attributes)`, and makes its body."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from .. import _native, ir
from ..extras.meta import region_op
from ._declared import linalg as _declared
from ._declared.linalg import *
from ._layout import identifier
from ._ods_common import (
    Mixed,
    Operand,
    Operands,
    get_op_result_or_op_results,
    get_op_results_or_values,
    split_mixed,
)

fill_builtin_region = _native.fill_body
get_indexing_maps = _native.indexing_maps


def _tensor_types(outs: Operands) -> list[ir.Type]:
    types = (value.type for value in get_op_results_or_values(outs))
    return [type for type in types if ir.RankedTensorType.isinstance(type)]


def _with_body(op: ir.OpView) -> Any:
    try:
        fill_builtin_region(op)
    except ir.MLIRError:
        op.erase()
        raise
    return op


def _named(cls: Any) -> Callable[..., Any]:
    def build(*ins: Operand, outs: Operands, **keywords: Any) -> Any:
        for name in "strides", "dilations":
            if isinstance(steps := keywords.get(name), Sequence):
                i64 = ir.IntegerType.get_signless(64)
                keywords[name] = ir.DenseElementsAttr.get(
                    [ir.IntegerAttr.get(i64, n) for n in steps]
                )
        op = cls(_tensor_types(outs), ins, outs, **keywords)
        return get_op_result_or_op_results(_with_body(op))

    build.__name__ = identifier(cls.OPERATION_NAME.partition(".")[2])
    return build


def _is_named(cls: Any) -> bool:
    return isinstance(cls, type) and hasattr(cls, "outputs") and cls is not GenericOp


_NAMED = [_named(it) for it in vars(_declared).values() if _is_named(it)]
vars().update({it.__name__: it for it in _NAMED})


class GenericOp_(GenericOp):
    """A `GenericOp` with no body, whose results follow from its outputs."""

    def __init__(
        self,
        inputs: Operands,
        outputs: Operands,
        indexing_maps: Any,
        iterator_types: Any,
        **keywords: Any,
    ) -> None:
        if not isinstance(iterator_types, ir.Attribute):
            iterator_types = [
                IteratorType[it] if isinstance(it, str) else it for it in iterator_types
            ]
        types = _tensor_types(outputs)
        super().__init__(types, inputs, outputs, indexing_maps, iterator_types, **keywords)


generic = region_op(GenericOp_, terminator=YieldOp)
reduce = region_op(ReduceOp, terminator=YieldOp)
map = region_op(MapOp, terminator=YieldOp)


def _only(outs: Operands) -> ir.Value:
    values = get_op_results_or_values(outs)
    if len(values) != 1:
        raise ValueError(f"expected one value in outs, and not {len(values)}")
    return values[0]


def transpose(input: Operand, *, outs: Operands, permutation: Any, **keywords: Any) -> TransposeOp:
    return _with_body(TransposeOp(_tensor_types(outs), input, _only(outs), permutation, **keywords))


def broadcast(input: Operand, *, outs: Operands, dimensions: Any, **keywords: Any) -> BroadcastOp:
    return _with_body(BroadcastOp(_tensor_types(outs), input, _only(outs), dimensions, **keywords))


def _tiled(build: Callable[..., Any]) -> Callable[..., ir.Value]:
    def tiled(
        source: Operand,
        dest: Operand,
        inner_dims_pos: Any,
        inner_tiles: Sequence[Mixed],
        **keywords: Any,
    ) -> ir.Value:
        return build(source, dest, inner_dims_pos, *split_mixed(inner_tiles), **keywords)

    return tiled


pack = _tiled(_declared.pack)
unpack = _tiled(_declared.unpack)
