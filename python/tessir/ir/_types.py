"""The builtin types that have no shape, and those of dialects that Python defines."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from typing import Self

from .._native import Attribute, Type, make_type
from ._context import Context
from ._registry import TypeID, concrete


class _Plain(Type):
    """A type with no parameters."""

    @classmethod
    def get(cls, context: Context | None = None) -> Self:
        return make_type(context, cls.static_typeid._kind)


class _Signedness(enum.Enum):
    SIGNLESS = 0
    SIGNED = 1
    UNSIGNED = 2


@concrete("integer")
class IntegerType(Type):
    Signedness = _Signedness
    SIGNLESS = _Signedness.SIGNLESS
    SIGNED = _Signedness.SIGNED
    UNSIGNED = _Signedness.UNSIGNED

    @staticmethod
    def get(
        width: int, signedness: _Signedness = SIGNLESS, context: Context | None = None
    ) -> IntegerType:
        return make_type(context, "integer", width, signedness.value)

    @staticmethod
    def get_signless(width: int, context: Context | None = None) -> IntegerType:
        return make_type(context, "integer", width, 0)

    @staticmethod
    def get_signed(width: int, context: Context | None = None) -> IntegerType:
        return IntegerType.get(width, _Signedness.SIGNED, context)

    @staticmethod
    def get_unsigned(width: int, context: Context | None = None) -> IntegerType:
        return IntegerType.get(width, _Signedness.UNSIGNED, context)

    @property
    def width(self) -> int:
        return self._fields[0]

    @property
    def signedness(self) -> _Signedness:
        return _Signedness(self._fields[1])

    @property
    def is_signless(self) -> bool:
        return self.signedness is _Signedness.SIGNLESS

    @property
    def is_signed(self) -> bool:
        return self.signedness is _Signedness.SIGNED

    @property
    def is_unsigned(self) -> bool:
        return self.signedness is _Signedness.UNSIGNED


@concrete("index")
class IndexType(_Plain): ...


@concrete("none")
class NoneType(_Plain): ...


class FloatType(_Plain):
    """Any floating-point type."""

    @property
    def width(self) -> int:
        return self._fields[0]


@concrete("f4E2M1FN")
class Float4E2M1FNType(FloatType): ...


@concrete("f6E2M3FN")
class Float6E2M3FNType(FloatType): ...


@concrete("f6E3M2FN")
class Float6E3M2FNType(FloatType): ...


@concrete("f8E3M4")
class Float8E3M4Type(FloatType): ...


@concrete("f8E4M3")
class Float8E4M3Type(FloatType): ...


@concrete("f8E4M3B11FNUZ")
class Float8E4M3B11FNUZType(FloatType): ...


@concrete("f8E4M3FN")
class Float8E4M3FNType(FloatType): ...


@concrete("f8E4M3FNUZ")
class Float8E4M3FNUZType(FloatType): ...


@concrete("f8E5M2")
class Float8E5M2Type(FloatType): ...


@concrete("f8E5M2FNUZ")
class Float8E5M2FNUZType(FloatType): ...


@concrete("f8E8M0FNU")
class Float8E8M0FNUType(FloatType): ...


@concrete("bf16")
class BF16Type(FloatType): ...


@concrete("f16")
class F16Type(FloatType): ...


@concrete("tf32")
class FloatTF32Type(FloatType): ...


@concrete("f32")
class F32Type(FloatType): ...


@concrete("f64")
class F64Type(FloatType): ...


@concrete("f80")
class F80Type(FloatType): ...


@concrete("f128")
class F128Type(FloatType): ...


FloatType._KINDS = frozenset(cls.static_typeid._kind for cls in FloatType.__subclasses__())


@concrete("complex")
class ComplexType(Type):
    @staticmethod
    def get(element_type: Type, /) -> ComplexType:
        return make_type(element_type.context, "complex", element_type)

    @property
    def element_type(self) -> Type:
        return self._fields[0]


@concrete("tuple")
class TupleType(Type):
    @staticmethod
    def get_tuple(elements: Sequence[Type], context: Context | None = None) -> TupleType:
        return make_type(context, "tuple", elements)

    def get_type(self, pos: int) -> Type:
        return self._fields[0][pos]

    @property
    def num_types(self) -> int:
        return len(self._fields[0])


@concrete("function")
class FunctionType(Type):
    @staticmethod
    def get(
        inputs: Sequence[Type], results: Sequence[Type], context: Context | None = None
    ) -> FunctionType:
        return make_type(context, "function", inputs, results)

    @property
    def inputs(self) -> list[Type]:
        return self._fields[0]

    @property
    def results(self) -> list[Type]:
        return self._fields[1]


@concrete("opaque")
class OpaqueType(Type):
    """A type of an unknown dialect, as text."""

    @staticmethod
    def get(dialect_namespace: str, buffer: str, context: Context | None = None) -> OpaqueType:
        return make_type(context, "opaque", dialect_namespace, buffer)

    @property
    def dialect_namespace(self) -> str:
        return self._fields[0].decode()

    @property
    def data(self) -> str:
        return self._fields[1].decode()


class DialectKinds:
    """The kinds of the types and attributes of dialects."""

    def __contains__(self, kind: object) -> bool:
        return "." in str(kind)


class DynamicType(Type):
    """A type of a dialect, as a list of parameters. `get` makes those that Python defines."""

    _KINDS = DialectKinds()

    @staticmethod
    def get(
        full_type_name: str, attributes: Sequence[Attribute], context: Context | None = None
    ) -> DynamicType:
        return DynamicType(make_type(context, full_type_name, attributes))

    @staticmethod
    def lookup_typeid(full_type_name: str, context: Context | None = None) -> TypeID:
        return TypeID(full_type_name)

    @property
    def params(self) -> list[Attribute | Type | int | None]:
        return self._fields[0]
