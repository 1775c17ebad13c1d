"""What the builders of dialects share. The files that `mlir-tblgen` writes import it too."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any, ParamSpec

from .. import ir
from ..ir._attributes import DYNAMIC
from ..ir._context import resolve
from ..ir._locations import UNTRACED
from ..ir._registry import DIALECT_PACKAGES

_cext = SimpleNamespace(
    ir=ir,
    register_dialect=ir.register_dialect,
    register_operation=ir.register_operation,
    register_type_caster=ir.register_type_caster,
    register_value_caster=ir.register_value_caster,
    globals=SimpleNamespace(
        dialect_search_modules=DIALECT_PACKAGES,
        append_dialect_search_prefix=DIALECT_PACKAGES.append,
        register_traceback_file_exclusion=UNTRACED.add,
    ),
)

Parameters = ParamSpec("Parameters")
#: A value, or an op with one result.
Operand = ir.Value | ir.Operation | ir.OpView
#: Any number of those, or an op for its results.
Operands = Iterable[Operand] | ir.Operation | ir.OpView
#: A number that is known now, or only at run time.
Mixed = int | ir.IntegerAttr | Operand


def get_default_loc_context(location: ir.Location | None = None) -> ir.Context:
    return resolve(None) if location is None else location.context


def get_op_result_or_value(arg: Operand | ir.OpResultList) -> ir.Value:
    if isinstance(arg, ir.Operation | ir.OpView):
        return arg.operation.result
    value = arg[0] if isinstance(arg, ir.OpResultList) else arg
    if not isinstance(value, ir.Value):
        raise TypeError(f"expected a Value or an operation, and not {arg!r}")
    return value


def get_op_results_or_values(arg: Operands | None) -> list[ir.Value]:
    if isinstance(arg, ir.Operation | ir.OpView):
        return list(arg.operation.results)
    return [get_op_result_or_value(each) for each in arg or ()]


def get_op_result_or_op_results(op: ir.Operation | ir.OpView) -> Any:
    """The op's one result, its several results, or else the op itself."""
    results = op.operation.results
    return results[0] if len(results) == 1 else results or op


def results_of(cls: Callable[Parameters, ir.OpView]) -> Callable[Parameters, Any]:
    """The function that goes with an op's class."""

    def build(*args: Parameters.args, **keywords: Parameters.kwargs) -> Any:
        return get_op_result_or_op_results(cls(*args, **keywords))

    vars(build)["__wrapped__"] = cls
    return build


def segmented_accessor(elements: Any, raw_segments: ir.Attribute, idx: int) -> Any:
    sizes = list(ir.DenseI32ArrayAttr(raw_segments))
    start = sum(sizes[:idx])
    return elements[start : start + sizes[idx]]


def equally_sized_accessor(
    elements: Any,
    n_simple: int,
    n_variadic: int,
    n_preceding_simple: int,
    n_preceding_variadic: int,
) -> tuple[int, int]:
    """The start of a group, and the size of each variadic one."""
    size = (len(elements) - n_simple) // n_variadic
    return n_preceding_simple + n_preceding_variadic * size, size


def split_mixed(numbers: Iterable[Mixed]) -> tuple[list[ir.Value], list[int]]:
    """The values, and a list of the integers in which each value is marked as dynamic."""
    values, integers = [], []
    for number in numbers:
        if isinstance(number, Operand):
            values.append(get_op_result_or_value(number))
            integers.append(DYNAMIC)
        else:
            integers.append(int(number))
    return values, integers
