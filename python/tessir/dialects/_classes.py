"""Making classes, functions and enums of a dialect's declarations."""

from __future__ import annotations

import enum
from typing import Any

from .. import _native, ir
from .._native import Accessor, Constructor, Declaration
from ._layout import Layout, enum_members, layout, snake_case
from ._spellings import ENUMS, OPS


def _constructor(declaration: Declaration, layout: Layout, is_function: bool) -> Constructor:
    parameters = [
        (snake_case(it.name) if is_function else it.name, it.role, it.position)
        for it in layout.required + layout.keywords
    ]
    return Constructor(declaration, parameters, len(layout.required))


def members(declaration: Declaration, layout: Layout) -> dict[str, Any]:
    """What the class of an op has."""
    constructor = _constructor(declaration, layout, False)
    regions = [it.arity for it in layout.parts if it.role == "region"]
    operands = [arity for role, _, arity in declaration.parts if role == "operand"]
    sizes = [{"one": 1, "optional": 0, "variadic": -1}[arity] for arity in operands]
    return {
        **{it.name: Accessor(declaration, it.role, it.position) for it in layout.parts},
        "OPERATION_NAME": declaration.name,
        "_CONSTRUCTOR": constructor,
        "_ODS_REGIONS": (regions.count("one"), "variadic" not in regions),
        "_ODS_OPERAND_SEGMENTS": sizes if declaration.has_segments else None,
    }


def function(declaration: Declaration, layout: Layout, module: str) -> Constructor:
    """What makes an op, and returns its one result, its several results, or else the op."""
    made = _constructor(declaration, layout, True)
    vars(made).update(__name__=layout.function_name, __module__=module)
    return made


class _Cases:
    """What the enums of dialects have in common."""

    _FULL_NAME: str

    def attribute(self: Any, context: ir.Context | None = None) -> ir.Attribute:
        """The attribute that stands for this value."""
        return _native.enum_attribute(self._FULL_NAME, self.value, context)

    def __str__(self: Any) -> str:
        keywords = self._KEYWORDS
        return keywords.get(self.value) or self._SEPARATOR.join(keywords[it.value] for it in self)


class Enum(_Cases, enum.IntEnum):
    __str__ = _Cases.__str__


class Flag(_Cases, enum.IntFlag):
    __str__ = _Cases.__str__


def declare(name: str, namespace: dict[str, Any]) -> None:
    """Puts all that a built-in dialect declares in the namespace of a module."""
    dialect, module = _native.Dialect.standard(name), f"tessir.dialects.{name}"
    owner = type("_Dialect", (ir.Dialect,), {"DIALECT_NAMESPACE": name, "__module__": module})
    namespace["_Dialect"] = ir.register_dialect(owner)
    for declaration in dialect.ops:
        shape = layout(declaration, OPS.get(declaration.name))
        body = members(declaration, shape) | {"__module__": module}
        cls = type(shape.class_name, (_native.DeclaredOp,), body)
        namespace[shape.class_name] = ir.register_operation(owner, replace=True)(cls)
        namespace[shape.function_name] = function(declaration, shape, module)
    for full_name, cases, separator in dialect.enums:
        title, names = enum_members(full_name, cases, ENUMS.get(full_name))
        base: Any = Enum if separator is None else Flag
        made = namespace[title] = base(title, names, module=module)
        made._FULL_NAME, made._SEPARATOR = full_name, separator
        made._KEYWORDS = {value: keyword for keyword, value in reversed(cases)}
