"""The attributes that hold many numbers, and the ways between them and NumPy's arrays."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from .._native import Attribute, Type, make_attribute
from ._attributes import IntegerAttr
from ._context import Context
from ._registry import concrete
from ._shaped import RankedTensorType, ShapedType
from ._types import ComplexType, F16Type, F32Type, F64Type, IndexType, IntegerType

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

Number = TypeVar("Number")


class _DenseArrayAttr(Attribute, Generic[Number]):
    #: The element, as `struct` calls it.
    _FORMAT: ClassVar[str]

    @classmethod
    def get(cls, values: Iterable[Number], context: Context | None = None) -> Self:
        numbers = list(values)
        try:
            data = struct.pack(f"<{len(numbers)}{cls._FORMAT}", *numbers)
        except struct.error as error:
            raise TypeError(f"the values do not fit a {cls.__name__}: {error}") from None
        element = _element_type(cls._FORMAT, len(struct.pack("<" + cls._FORMAT, 0)), True, context)
        return make_attribute(context, "dense_array", element, data)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> Number:
        return self._element(index)

    def __iter__(self) -> Iterator[Number]:
        return map(self._element, range(self._length))

    def __add__(self, more: Iterable[Number]) -> Self:
        return self.get([*self, *more], self.context)


@concrete("dense_array/i1")
class DenseBoolArrayAttr(_DenseArrayAttr[bool]):
    _FORMAT = "?"


@concrete("dense_array/i8")
class DenseI8ArrayAttr(_DenseArrayAttr[int]):
    _FORMAT = "b"


@concrete("dense_array/i16")
class DenseI16ArrayAttr(_DenseArrayAttr[int]):
    _FORMAT = "h"


@concrete("dense_array/i32")
class DenseI32ArrayAttr(_DenseArrayAttr[int]):
    _FORMAT = "i"


@concrete("dense_array/i64")
class DenseI64ArrayAttr(_DenseArrayAttr[int]):
    _FORMAT = "q"


@concrete("dense_array/f32")
class DenseF32ArrayAttr(_DenseArrayAttr[float]):
    _FORMAT = "f"


@concrete("dense_array/f64")
class DenseF64ArrayAttr(_DenseArrayAttr[float]):
    _FORMAT = "d"


_FLOATS: dict[str, type[F16Type | F32Type | F64Type]] = {"e": F16Type, "f": F32Type, "d": F64Type}


def _element_type(format: str, size: int, signless: bool, context: Context | None) -> Type:
    """The type of a buffer's elements, from their format and size."""
    code = format.lstrip("@=<")
    if code in _FLOATS:
        return _FLOATS[code].get(context)
    if code in ("Zf", "Zd"):
        return ComplexType.get(_FLOATS[code[1]].get(context))
    if code == "?":
        return IntegerType.get_signless(1, context)
    if code.lower() not in ("b", "h", "i", "l", "q", "n"):
        raise ValueError(f"unimplemented array format conversion from format: {format}")
    signedness = IntegerType.SIGNED if code.islower() else IntegerType.UNSIGNED
    return IntegerType.get(8 * size, IntegerType.SIGNLESS if signless else signedness, context)


def _dtype(element: Type) -> str:
    """What NumPy calls an element."""
    match element:
        case IntegerType(width=1):
            return "?"
        case IntegerType(width=8 | 16 | 32 | 64):
            return f"<{'u' if element.is_unsigned else 'i'}{element.width // 8}"
        case IndexType():
            return "<i8"
        case F16Type() | F32Type() | F64Type():
            return f"<f{element.width // 8}"
        case ComplexType(element_type=F32Type(width=width) | F64Type(width=width)):
            return f"<c{width // 4}"
    raise TypeError(f"NumPy has no type for the elements of type {element}")


def _static(type: Type) -> ShapedType:
    if not (ShapedType.isinstance(type) and ShapedType(type).has_static_shape):
        raise ValueError(
            f"Expected a static ShapedType for the shaped_type parameter: Type({type})"
        )
    return ShapedType(type)


@concrete("dense", "dense/integer", "dense/float", name="builtin.dense_int_or_fp_elements")
class DenseElementsAttr(Attribute):
    """A constant tensor or vector. `numpy.array` takes one."""

    @staticmethod
    def get(
        array: Any = None,
        signless: Any = True,
        type: Any = None,
        shape: Sequence[int] | None = None,
        context: Context | None = None,
        *,
        attrs: Sequence[Attribute] | None = None,
    ) -> DenseElementsAttr:
        """Takes a buffer, such as a NumPy array, or else `get(attrs, type=None, context=None)`.

        With a `type`, which is that of the elements or of the whole, the buffer's bytes are taken
        as they are. A buffer of one element stands for all.
        """
        if attrs is not None or isinstance(array, list | tuple):
            if not isinstance(signless, bool):
                type, context = signless, context or type
            return _of_attributes(array if attrs is None else attrs, type, context)

        # NumPy has no buffer for a type that it gets from elsewhere, such as `bfloat16`.
        if type is not None and getattr(getattr(array, "dtype", None), "isbuiltin", 1) == 2:
            array = array.view(f"V{array.itemsize}")
        view = memoryview(array)
        if view.format.startswith((">", "!")):
            raise ValueError("the buffer must be little-endian")
        if type is None:
            type = _element_type(view.format, view.itemsize, signless, context)
        if not ShapedType.isinstance(type):
            type = RankedTensorType.get((view.shape or ()) if shape is None else shape, type)
        elif shape is not None:
            raise ValueError(
                "Shape can only be specified explicitly when the type is not a shaped type."
            )
        return make_attribute(context or type.context, "dense/raw", _static(type), view.tobytes())

    @staticmethod
    def get_splat(shaped_type: Type, element_attr: Attribute) -> DenseElementsAttr:
        return _of_attributes([element_attr], shaped_type, None)

    @property
    def is_splat(self) -> bool:
        return self._is_splat

    def get_splat_value(self) -> Attribute:
        if not self.is_splat:
            raise ValueError("get_splat_value called on a non-splat attribute")
        return self._element(0)

    def __len__(self) -> int:
        return self._length

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        import numpy as np

        type = ShapedType(self.type)
        flat = np.frombuffer(self._fields[0], _dtype(type.element_type))
        array = np.broadcast_to(flat[0], type.shape) if self.is_splat else flat.reshape(type.shape)
        return array.astype(
            array.dtype if dtype is None else dtype, order="C" if copy else "K", copy=bool(copy)
        )

    def __buffer__(self, flags: int) -> memoryview:
        return self.__array__().data


def _of_attributes(
    attrs: Sequence[Attribute], type: Type | None, context: Context | None
) -> DenseElementsAttr:
    if not attrs:
        raise ValueError("Attributes list must be non-empty.")
    if not all(isinstance(attr, Attribute) for attr in attrs):
        raise TypeError("expected a buffer, or a list of attributes")
    shaped = RankedTensorType.get([len(attrs)], attrs[0].type) if type is None else _static(type)
    for attr in attrs:
        if attr.type != shaped.element_type:
            raise ValueError(
                "Shaped element type and attribute type must be equal: "
                f"shaped=Type({shaped}), element=Attribute({attr})"
            )
    return make_attribute(context or shaped.context, "dense", shaped, attrs)


@concrete("dense/integer", name="builtin.dense_int_or_fp_elements")
class DenseIntElementsAttr(DenseElementsAttr):
    def __getitem__(self, index: int) -> int:
        element = self._element(index)
        return element.value if element._kind == "integer/bool" else IntegerAttr(element).value


@concrete("dense/float", name="builtin.dense_int_or_fp_elements")
class DenseFPElementsAttr(DenseElementsAttr):
    def __getitem__(self, index: int) -> float:
        return self._element(index)._fields[0]


@concrete("dense_resource", name="builtin.dense_resource_elements")
class DenseResourceElementsAttr(Attribute):
    """A constant whose bytes are kept apart from the ops."""

    @staticmethod
    def get_from_buffer(
        array: Any,
        name: str,
        type: Type,
        alignment: int | None = None,
        is_mutable: bool = False,
        context: Context | None = None,
    ) -> DenseResourceElementsAttr:
        """Copies the buffer."""
        view = memoryview(array)
        alignment = view.itemsize if alignment is None else alignment
        if alignment <= 0 or alignment.bit_count() != 1:
            raise ValueError("the alignment must be a power of two")
        fields = (ShapedType(type), name, alignment, view.tobytes())
        return make_attribute(context or type.context, "dense_resource", *fields)
