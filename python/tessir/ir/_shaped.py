"""Vectors, tensors and memrefs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .._native import Attribute, Type, make_type
from ._affine import AffineConstantExpr, AffineDimExpr, AffineExpr, AffineMap, AffineSymbolExpr
from ._attributes import DYNAMIC, AffineMapAttr
from ._context import Context
from ._locations import Location, checked
from ._registry import concrete


def _get(kind: str, loc: Location | None, element_type: Type, *fields: object) -> Any:
    return checked(
        "Invalid type", loc, element_type, lambda cx: make_type(cx, kind, element_type, *fields)
    )


class ShapedType(Type):
    _KINDS = frozenset(("vector", "tensor", "unranked_tensor", "memref", "unranked_memref"))

    @property
    def element_type(self) -> Type:
        return self._fields[0]

    @property
    def has_rank(self) -> bool:
        return not self._kind.startswith("unranked")

    @property
    def shape(self) -> list[int]:
        if not self.has_rank:
            raise ValueError("calling this method requires that the type has a rank.")
        return self._fields[1]

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def has_static_shape(self) -> bool:
        return self.has_rank and DYNAMIC not in self.shape

    def get_dim_size(self, dim: int) -> int:
        return self.shape[dim]

    def is_dynamic_dim(self, dim: int) -> bool:
        return self.shape[dim] == DYNAMIC

    def is_static_dim(self, dim: int) -> bool:
        return self.shape[dim] != DYNAMIC

    @staticmethod
    def is_dynamic_size(dim_size: int) -> bool:
        return dim_size == DYNAMIC

    @staticmethod
    def is_static_size(dim_size: int) -> bool:
        return dim_size != DYNAMIC

    @staticmethod
    def get_dynamic_size() -> int:
        return DYNAMIC

    is_dynamic_stride_or_offset = is_dynamic_size
    is_static_stride_or_offset = is_static_size
    get_dynamic_stride_or_offset = get_dynamic_size


@concrete("vector")
class VectorType(ShapedType):
    @staticmethod
    def get(
        shape: Sequence[int],
        element_type: Type,
        *,
        scalable: Sequence[bool] | None = None,
        scalable_dims: Sequence[int] | None = None,
        loc: Location | None = None,
    ) -> VectorType:
        if scalable is None:
            if not all(0 <= dim < len(shape) for dim in scalable_dims or ()):
                raise ValueError("Scalable dimension index out of bounds.")
            scalable = [dim in (scalable_dims or ()) for dim in range(len(shape))]
        elif scalable_dims is not None:
            raise ValueError("'scalable' and 'scalable_dims' kwargs are mutually exclusive.")
        elif len(scalable) != len(shape):
            raise ValueError("Expected len(scalable) == len(shape).")
        return _get("vector", loc, element_type, shape, [bool(it) for it in scalable])

    @staticmethod
    def get_unchecked(
        shape: Sequence[int],
        element_type: Type,
        *,
        scalable: Sequence[bool] | None = None,
        scalable_dims: Sequence[int] | None = None,
        context: Context | None = None,
    ) -> VectorType:
        return VectorType.get(shape, element_type, scalable=scalable, scalable_dims=scalable_dims)

    @property
    def scalable(self) -> bool:
        return any(self.scalable_dims)

    @property
    def scalable_dims(self) -> list[bool]:
        return self._fields[2] or [False] * self.rank


@concrete("tensor")
class RankedTensorType(ShapedType):
    @staticmethod
    def get(
        shape: Sequence[int],
        element_type: Type,
        encoding: Attribute | None = None,
        loc: Location | None = None,
    ) -> RankedTensorType:
        return _get("tensor", loc, element_type, shape, encoding)

    @staticmethod
    def get_unchecked(
        shape: Sequence[int],
        element_type: Type,
        encoding: Attribute | None = None,
        context: Context | None = None,
    ) -> RankedTensorType:
        return RankedTensorType.get(shape, element_type, encoding)

    @property
    def encoding(self) -> Attribute | None:
        return self._fields[2]


@concrete("unranked_tensor")
class UnrankedTensorType(ShapedType):
    @staticmethod
    def get(element_type: Type, loc: Location | None = None) -> UnrankedTensorType:
        return _get("unranked_tensor", loc, element_type)

    @staticmethod
    def get_unchecked(element_type: Type, context: Context | None = None) -> UnrankedTensorType:
        return UnrankedTensorType.get(element_type)


@concrete("memref")
class MemRefType(ShapedType):
    @staticmethod
    def get(
        shape: Sequence[int],
        element_type: Type,
        layout: Attribute | None = None,
        memory_space: Attribute | None = None,
        loc: Location | None = None,
    ) -> MemRefType:
        return _get("memref", loc, element_type, shape, layout, memory_space)

    @staticmethod
    def get_unchecked(
        shape: Sequence[int],
        element_type: Type,
        layout: Attribute | None = None,
        memory_space: Attribute | None = None,
        context: Context | None = None,
    ) -> MemRefType:
        return MemRefType.get(shape, element_type, layout, memory_space)

    @property
    def layout(self) -> Attribute:
        if (layout := self._fields[2]) is None:
            return AffineMapAttr.get(AffineMap.get_identity(self.rank, self.context))
        return layout

    @property
    def memory_space(self) -> Attribute | None:
        return self._fields[3]

    def get_strides_and_offset(self) -> tuple[list[int], int]:
        if (strided := self._strides()) is None:
            raise RuntimeError("Failed to extract strides and offset from memref.")
        return strided

    @property
    def affine_map(self) -> AffineMap:
        """The layout as a map. Each number that is dynamic is a symbol."""
        if isinstance(layout := self.layout, AffineMapAttr):
            return layout.value
        strides, offset = self.get_strides_and_offset()
        context, symbols = self.context, 0
        terms: list[AffineExpr] = []
        for number in (offset, *strides):
            if number == DYNAMIC:
                terms.append(AffineSymbolExpr.get(symbols, context))
                symbols += 1
            else:
                terms.append(AffineConstantExpr.get(number, context))
        steps = (AffineDimExpr.get(dim, context) * it for dim, it in enumerate(terms[1:]))
        return AffineMap.get(len(strides), symbols, [sum(steps, terms[0])], context)


@concrete("unranked_memref")
class UnrankedMemRefType(ShapedType):
    @staticmethod
    def get(
        element_type: Type, memory_space: Attribute | None, loc: Location | None = None
    ) -> UnrankedMemRefType:
        return _get("unranked_memref", loc, element_type, memory_space)

    @staticmethod
    def get_unchecked(
        element_type: Type, memory_space: Attribute | None, context: Context | None = None
    ) -> UnrankedMemRefType:
        return UnrankedMemRefType.get(element_type, memory_space)

    @property
    def memory_space(self) -> Attribute | None:
        return self._fields[1]
