"""Asking an op for the types of its results."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .._native import Attribute, Operation, OpView, Region, Type, Value
from ._attributes import DictAttr
from ._context import Context, resolve
from ._locations import Location
from ._shaped import ShapedType


class InferTypeOpInterface:
    """Takes an op whose result types follow from its operands and attributes, or its class."""

    def __init__(self, object: Any, context: Context | None = None) -> None:
        self._op = object.operation if isinstance(object, Operation | OpView) else None
        self._name = object.OPERATION_NAME if self._op is None else self._op.name
        self._context = resolve(context) if self._op is None else self._op.context
        declaration = self._context._declaration(self._name)
        if declaration is None or not declaration.infers_results:
            raise ValueError(f"the operation does not implement {type(self).__name__}")

    @property
    def operation(self) -> Operation:
        if self._op is None:
            raise TypeError("Cannot get an operation from a static interface")
        return self._op

    @property
    def opview(self) -> OpView:
        return self.operation.opview

    def inferReturnTypes(
        self,
        operands: Sequence[Value | Sequence[Value]] | None = None,
        attributes: DictAttr | None = None,
        properties: object = None,
        regions: Sequence[Region] | None = None,
        context: Context | None = None,
        loc: Location | None = None,
    ) -> list[Type]:
        groups = ([it] if isinstance(it, Value) else it for it in operands or ())
        trial = Operation.create(
            self._name,
            operands=[value for group in groups for value in group],
            attributes={it.name: it.attr for it in attributes or ()},
            loc=loc or Location.unknown(self._context),
            ip=False,
            infer_type=True,
        )
        types = trial.results.types
        trial.erase()
        return types


class ShapedTypeComponents:
    """What is known of a shaped type."""

    def __init__(self, shape: list[int] | None, element_type: Type) -> None:
        self.shape, self.element_type = shape, element_type
        self.has_rank = shape is not None
        self.rank = None if shape is None else len(shape)

    @staticmethod
    def get(
        shape: list[int] | Type | None = None,
        element_type: Type | None = None,
        attribute: Attribute | None = None,
    ) -> ShapedTypeComponents:
        """Takes an element type, with a shape before it or without."""
        if isinstance(shape, Type):
            return ShapedTypeComponents(None, shape)
        if element_type is None:
            raise TypeError("an element type is required")
        return ShapedTypeComponents(shape, element_type)


class InferShapedTypeOpInterface(InferTypeOpInterface):
    def inferReturnTypeComponents(self, *args: Any, **keywords: Any) -> list[ShapedTypeComponents]:
        """Takes what `inferReturnTypes` does."""
        types = map(ShapedType, self.inferReturnTypes(*args, **keywords))
        return [
            ShapedTypeComponents(it.shape if it.has_rank else None, it.element_type) for it in types
        ]
