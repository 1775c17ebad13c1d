"""The builtin attributes, but for those that hold many numbers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import overload

from .._native import Attribute, Type, make_attribute
from ._affine import AffineMap, IntegerSet
from ._context import Context
from ._locations import Location, checked
from ._registry import TypeID, attribute_typeid, concrete
from ._types import DialectKinds, F32Type, F64Type

#: A size, a stride or an offset that is known only at run time.
DYNAMIC = -(2**63)


class NamedAttribute:
    def __init__(self, name: str, attr: Attribute) -> None:
        self.name, self.attr = name, attr

    def __repr__(self) -> str:
        return f"NamedAttribute({self.name}={self.attr})"


@concrete("unit")
class UnitAttr(Attribute):
    @staticmethod
    def get(context: Context | None = None) -> UnitAttr:
        return make_attribute(context, "unit")


@concrete("integer", "integer/bool")
class IntegerAttr(Attribute):
    @staticmethod
    def get(type: Type, value: int) -> IntegerAttr:
        """The attribute with the low bits of `value`."""
        attr = make_attribute(type.context, "integer", type, value)
        return IntegerAttr(attr) if attr._kind == "integer/bool" else attr

    @property
    def value(self) -> int:
        return self._fields[0]

    def __int__(self) -> int:
        return self.value


@concrete("integer/bool")
class BoolAttr(Attribute):
    @staticmethod
    def get(value: bool, context: Context | None = None) -> BoolAttr:
        return make_attribute(context, "integer/bool", value)

    @property
    def value(self) -> bool:
        return self._fields[0] != 0

    def __bool__(self) -> bool:
        return self.value


@concrete("float")
class FloatAttr(Attribute):
    @staticmethod
    def get(type: Type, value: float, loc: Location | None = None) -> FloatAttr:
        return checked(
            "Invalid attribute", loc, type, lambda cx: make_attribute(cx, "float", type, value)
        )

    @staticmethod
    def get_unchecked(type: Type, value: float, context: Context | None = None) -> FloatAttr:
        return FloatAttr.get(type, value)

    @staticmethod
    def get_f32(value: float, context: Context | None = None) -> FloatAttr:
        return FloatAttr.get(F32Type.get(context), value)

    @staticmethod
    def get_f64(value: float, context: Context | None = None) -> FloatAttr:
        return FloatAttr.get(F64Type.get(context), value)

    @property
    def value(self) -> float:
        return self._fields[0]

    def __float__(self) -> float:
        return self.value


@concrete("string")
class StringAttr(Attribute):
    @staticmethod
    def get(value: str | bytes, context: Context | None = None) -> StringAttr:
        return make_attribute(context, "string", value, None)

    @staticmethod
    def get_typed(type: Type, value: str | bytes) -> StringAttr:
        return make_attribute(type.context, "string", value, type)

    @property
    def value(self) -> str:
        return self.value_bytes.decode()

    @property
    def value_bytes(self) -> bytes:
        return self._fields[0]


@concrete("type")
class TypeAttr(Attribute):
    @staticmethod
    def get(value: Type, context: Context | None = None) -> TypeAttr:
        return make_attribute(context or value.context, "type", value)

    @property
    def value(self) -> Type:
        return self._fields[0]


@concrete("array")
class ArrayAttr(Attribute):
    @staticmethod
    def get(attributes: Iterable[Attribute], context: Context | None = None) -> ArrayAttr:
        return make_attribute(context, "array", attributes)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> Attribute:
        return self._element(index)

    def __iter__(self) -> Iterator[Attribute]:
        return map(self._element, range(self._length))

    def __add__(self, more: Iterable[Attribute]) -> ArrayAttr:
        return ArrayAttr.get([*self, *more], self.context)


@concrete("dictionary")
class DictAttr(Attribute):
    @staticmethod
    def get(
        value: Mapping[str, Attribute] | None = None, context: Context | None = None
    ) -> DictAttr:
        entries = value or {}
        return make_attribute(context, "dictionary", entries.keys(), entries.values())

    def __len__(self) -> int:
        return self._length

    def __contains__(self, name: str) -> bool:
        return self._entry(name) is not None

    def __iter__(self) -> Iterator[NamedAttribute]:
        return (self[index] for index in range(self._length))

    @overload
    def __getitem__(self, key: str) -> Attribute: ...
    @overload
    def __getitem__(self, key: int) -> NamedAttribute: ...
    def __getitem__(self, key: str | int) -> Attribute | NamedAttribute:
        if not isinstance(key, str):
            return NamedAttribute(*self._element(key))
        if (attr := self._entry(key)) is None:
            raise KeyError("attempt to access a non-existent attribute")
        return attr


@concrete("symbol_ref", "symbol_ref/flat")
class SymbolRefAttr(Attribute):
    @staticmethod
    def get(symbols: Sequence[str], context: Context | None = None) -> SymbolRefAttr:
        if not symbols:
            raise RuntimeError("SymbolRefAttr must be composed of at least one symbol.")
        if isinstance(symbols, str):
            raise TypeError("expected a list of names")
        return SymbolRefAttr(make_attribute(context, "symbol_ref", symbols))

    @property
    def value(self) -> list[str]:
        return self._fields[0]


@concrete("symbol_ref/flat")
class FlatSymbolRefAttr(Attribute):
    @staticmethod
    def get(value: str, context: Context | None = None) -> FlatSymbolRefAttr:
        return make_attribute(context, "symbol_ref", [value])

    @property
    def value(self) -> str:
        return self._fields[0][0]


@concrete("affine_map")
class AffineMapAttr(Attribute):
    @staticmethod
    def get(affine_map: AffineMap) -> AffineMapAttr:
        if not isinstance(affine_map, AffineMap):
            raise TypeError(f"expected an AffineMap, and not {affine_map!r}")
        return AffineMapAttr(affine_map._attr)

    @property
    def value(self) -> AffineMap:
        return AffineMap._of(self)


@concrete("integer_set")
class IntegerSetAttr(Attribute):
    @staticmethod
    def get(integer_set: IntegerSet) -> IntegerSetAttr:
        return IntegerSetAttr(integer_set._attr)

    @property
    def value(self) -> IntegerSet:
        return IntegerSet._of(self)


@concrete("strided_layout")
class StridedLayoutAttr(Attribute):
    @staticmethod
    def get(
        offset: int, strides: Sequence[int], context: Context | None = None
    ) -> StridedLayoutAttr:
        return make_attribute(context, "strided_layout", offset, strides)

    @staticmethod
    def get_fully_dynamic(rank: int, context: Context | None = None) -> StridedLayoutAttr:
        return StridedLayoutAttr.get(DYNAMIC, [DYNAMIC] * rank, context)

    @property
    def offset(self) -> int:
        return self._fields[0]

    @property
    def strides(self) -> list[int]:
        return self._fields[1]


@concrete("opaque")
class OpaqueAttr(Attribute):
    """An attribute of an unknown dialect, as text."""

    @staticmethod
    def get(
        dialect_namespace: str, buffer: bytes, type: Type, context: Context | None = None
    ) -> OpaqueAttr:
        return make_attribute(context, "opaque", dialect_namespace, bytes(memoryview(buffer)), type)

    @property
    def dialect_namespace(self) -> str:
        return self._fields[0].decode()

    @property
    def data(self) -> bytes:
        return self._fields[1]


class DynamicAttr(Attribute):
    """An attribute of a dialect, as a list of parameters. `get` makes those that Python defines."""

    _KINDS = DialectKinds()

    @staticmethod
    def get(
        full_attr_name: str, attributes: Sequence[Attribute], context: Context | None = None
    ) -> DynamicAttr:
        return DynamicAttr(make_attribute(context, full_attr_name, attributes))

    @staticmethod
    def lookup_typeid(full_attr_name: str, context: Context | None = None) -> TypeID:
        return attribute_typeid(full_attr_name)

    @property
    def params(self) -> list[Attribute | Type | int | None]:
        fields = self._fields[0]
        return fields if isinstance(fields, list) else [fields]
