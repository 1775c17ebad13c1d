"""Building ops for the classes that scripts or `mlir-tblgen` derive from `OpView`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .._native import Attribute, Block, InsertionPoint, Operation, OpView, _OperationBase
from ._context import Context
from ._dense import DenseI32ArrayAttr
from ._diagnostics import MLIRError
from ._locations import Location

if TYPE_CHECKING:
    from inspect import Signature

#: For each group: 1 for one value, 0 for one or none, and -1 for any number.
Segments = Sequence[int] | None


def _flatten(
    what: str, name: str, groups: Sequence[Any], spec: Segments
) -> tuple[list[Any], list[int]]:
    """The members of all groups, and how many each has."""
    if spec is None:
        return list(groups), []
    if len(spec) != len(groups):
        raise ValueError(
            f'Operation "{name}" requires {len(spec)} {what} segments but was provided {len(groups)}'
        )
    lists = []
    for at, (group, size) in enumerate(zip(groups, spec, strict=True)):
        if group is None and size == 1:
            raise ValueError(f'{what.title()} {at} of operation "{name}" is None, and not optional')
        lists.append([] if group is None else list(group) if size == -1 else [group])
    return [member for group in lists for member in group], [len(group) for group in lists]


def _build(
    name: str,
    opRegionSpec: tuple[int, bool],
    operandSegmentSpecObj: Segments = None,
    resultSegmentSpecObj: Segments = None,
    results: Sequence[Any] | None = None,
    operands: Sequence[Any] | None = None,
    attributes: dict[str, Attribute] | None = None,
    successors: Sequence[Block] | None = None,
    regions: int | None = None,
    loc: Location | None = None,
    ip: InsertionPoint | None = None,
) -> Operation:
    least, is_fixed = opRegionSpec
    regions = least if regions is None else regions
    if regions < least or (is_fixed and regions > least):
        bound = "minimum" if regions < least else "maximum"
        raise ValueError(
            f'Operation "{name}" requires a {bound} of {least} regions but was built with '
            f"regions={regions}"
        )
    attributes = dict(attributes or {})
    types, result_sizes = _flatten("result", name, results or (), resultSegmentSpecObj)
    values, operand_sizes = _flatten("operand", name, operands or (), operandSegmentSpecObj)
    for key, sizes in ("operandSegmentSizes", operand_sizes), ("resultSegmentSizes", result_sizes):
        if sizes:
            attributes[key] = DenseI32ArrayAttr.get(sizes, loc.context if loc else None)
    return Operation.create(
        name, types, values, attributes, successors, regions, loc, ip, infer_type=results is None
    )


def operation_of_view(cls: type[OpView], *args: Any, **keywords: Any) -> _OperationBase:
    given = args[0] if args else keywords.get("operation")
    return given if isinstance(given, _OperationBase) else _build(*args, **keywords)


def build_generic(cls: Any, *args: Any, **keywords: Any) -> Operation:
    specs = cls._ODS_REGIONS, cls._ODS_OPERAND_SEGMENTS, cls._ODS_RESULT_SEGMENTS
    return _build(cls.OPERATION_NAME, *specs, *args, **keywords)


def parse_view(
    cls: Any, source: str, *, source_name: str = "", context: Context | None = None
) -> OpView:
    op = Operation.parse(source, source_name=source_name, context=context)
    if (name := op.operation.name) != cls.OPERATION_NAME:
        raise MLIRError(f"Expected a '{cls.OPERATION_NAME}' op, got: '{name}'")
    view = cls.__new__(cls)
    OpView.__init__(view, op)
    return view


def signature(names: list[str], required: int) -> Signature:
    from inspect import Parameter, Signature

    positional = [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in names[:required]]
    keywords = [Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in names[required:]]
    return Signature(positional + keywords)
