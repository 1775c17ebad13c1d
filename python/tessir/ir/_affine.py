"""Affine expressions, maps and sets. Each is held as an attribute."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from .. import _native
from .._native import Attribute, affine_parts
from ._context import Context


class _Held:
    _attr: Attribute

    @classmethod
    def _of(cls, attr: Attribute) -> Self:
        held = cls.__new__(cls)
        held._attr = attr
        return held

    @property
    def context(self) -> Context:
        return self._attr.context

    def dump(self) -> None:
        print(self, file=sys.stderr)

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, AffineExpr) == isinstance(self, AffineExpr)
        return is_alike and isinstance(other, _Held) and self._attr == other._attr

    def __hash__(self) -> int:
        return hash(self._attr)

    def __str__(self) -> str:
        return str(self._attr).partition("<")[2][:-1]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self})"


_CLASSES: dict[str, type[AffineExpr]] = {}


def _expression(attr: Attribute) -> Any:
    return _CLASSES[affine_parts(attr)[0]]._of(attr)


def _binary(operator: str, lhs: AffineExpr | int, rhs: AffineExpr | int) -> Any:
    context = next((it.context for it in (lhs, rhs) if isinstance(it, AffineExpr)), None)
    left, right = (
        it._attr if isinstance(it, AffineExpr) else _native.affine_leaf(context, "constant", it)
        for it in (lhs, rhs)
    )
    return _expression(_native.affine_binary(operator, left, right))


class AffineExpr(_Held):
    """An expression of dimensions, symbols and constants. It is simplified as it is built."""

    _KIND: ClassVar[str]

    def __init_subclass__(cls, kind: str | None = None) -> None:
        if kind:
            cls._KIND, _CLASSES[kind] = kind, cls

    def __init__(self, expr: AffineExpr) -> None:
        if not self.isinstance(expr):
            name = type(self).__name__
            raise ValueError(f"Cannot cast affine expression to {name} (from {expr!r})")
        self._attr = expr._attr

    @classmethod
    def isinstance(cls, other: AffineExpr) -> bool:
        return issubclass(type(other.maybe_downcast()), cls)

    def maybe_downcast(self) -> AffineExpr:
        return _expression(self._attr)

    @staticmethod
    def get_constant(value: int, context: Context | None = None) -> AffineConstantExpr:
        return _expression(_native.affine_leaf(context, "constant", value))

    @staticmethod
    def get_dim(position: int, context: Context | None = None) -> AffineDimExpr:
        return _expression(_native.affine_leaf(context, "dim", position))

    @staticmethod
    def get_symbol(position: int, context: Context | None = None) -> AffineSymbolExpr:
        return _expression(_native.affine_leaf(context, "symbol", position))

    @staticmethod
    def get_add(lhs: AffineExpr | int, rhs: AffineExpr | int, /) -> AffineExpr:
        return _binary("+", lhs, rhs)

    @staticmethod
    def get_mul(lhs: AffineExpr | int, rhs: AffineExpr | int, /) -> AffineExpr:
        return _binary("*", lhs, rhs)

    @staticmethod
    def get_mod(lhs: AffineExpr | int, rhs: AffineExpr | int, /) -> AffineExpr:
        return _binary("mod", lhs, rhs)

    @staticmethod
    def get_floor_div(lhs: AffineExpr | int, rhs: AffineExpr | int, /) -> AffineExpr:
        return _binary("floordiv", lhs, rhs)

    @staticmethod
    def get_ceil_div(lhs: AffineExpr | int, rhs: AffineExpr | int, /) -> AffineExpr:
        return _binary("ceildiv", lhs, rhs)

    @staticmethod
    def simplify_affine_expr(expr: AffineExpr, num_dims: int, num_symbols: int) -> AffineExpr:
        return _expression(_native.affine_simplify(expr._attr))

    def __add__(self, other: AffineExpr | int) -> AffineExpr:
        return _binary("+", self, other)

    def __mul__(self, other: AffineExpr | int) -> AffineExpr:
        return _binary("*", self, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __sub__(self, other: AffineExpr | int) -> AffineExpr:
        return self + other * -1

    def __rsub__(self, other: int) -> AffineExpr:
        return self * -1 + other

    def __mod__(self, other: AffineExpr | int) -> AffineExpr:
        return _binary("mod", self, other)

    def __rmod__(self, other: int) -> AffineExpr:
        return _binary("mod", other, self)

    def _replace(self, replacement: Callable[[AffineExpr], AffineExpr | None]) -> AffineExpr:
        """The expression with each outermost part replaced that `replacement` gives one for."""
        if (replaced := replacement(self.maybe_downcast())) is not None:
            return replaced
        kind, *parts = affine_parts(self._attr)
        if len(parts) == 1:
            return self
        return _binary(kind, *(_expression(part)._replace(replacement) for part in parts))

    def _walk(self) -> Iterator[AffineExpr]:
        yield (expr := self.maybe_downcast())
        if isinstance(expr, AffineBinaryExpr):
            yield from expr.lhs._walk()
            yield from expr.rhs._walk()

    def _substitute(self, cls: type[_Variable], new: dict[int, AffineExpr]) -> AffineExpr:
        return self._replace(lambda it: new.get(it.position) if isinstance(it, cls) else None)

    def compose(self, map: AffineMap, /) -> AffineExpr:
        """The expression with the results of `map` in place of its dimensions."""
        return self._substitute(AffineDimExpr, dict(enumerate(map.results)))

    def shift_dims(self, num_dims: int, shift: int, offset: int = 0) -> AffineExpr:
        new = {at: self.get_dim(at + shift, self.context) for at in range(offset, num_dims)}
        return self._substitute(AffineDimExpr, {**new})

    def shift_symbols(self, num_symbols: int, shift: int, offset: int = 0) -> AffineExpr:
        new = {at: self.get_symbol(at + shift, self.context) for at in range(offset, num_symbols)}
        return self._substitute(AffineSymbolExpr, {**new})

    def __str__(self) -> str:
        return _native.affine_text(self._attr)

    def __repr__(self) -> str:
        return f"AffineExpr({self})"


class AffineConstantExpr(AffineExpr, kind="constant"):
    get = staticmethod(AffineExpr.get_constant)

    @property
    def value(self) -> int:
        return affine_parts(self._attr)[1]


class _Variable(AffineExpr):
    @property
    def position(self) -> int:
        return affine_parts(self._attr)[1]


class AffineDimExpr(_Variable, kind="dim"):
    get = staticmethod(AffineExpr.get_dim)


class AffineSymbolExpr(_Variable, kind="symbol"):
    get = staticmethod(AffineExpr.get_symbol)


class AffineBinaryExpr(AffineExpr):
    @classmethod
    def get(cls, lhs: AffineExpr | int, rhs: AffineExpr | int, /) -> AffineExpr:
        return _binary(cls._KIND, lhs, rhs)

    @property
    def lhs(self) -> AffineExpr:
        return _expression(affine_parts(self._attr)[1])

    @property
    def rhs(self) -> AffineExpr:
        return _expression(affine_parts(self._attr)[2])


class AffineAddExpr(AffineBinaryExpr, kind="+"): ...


class AffineMulExpr(AffineBinaryExpr, kind="*"): ...


class AffineModExpr(AffineBinaryExpr, kind="mod"): ...


class AffineFloorDivExpr(AffineBinaryExpr, kind="floordiv"): ...


class AffineCeilDivExpr(AffineBinaryExpr, kind="ceildiv"): ...


class _System(_Held):
    """Expressions of a number of dimensions and symbols."""

    @classmethod
    def _make(
        cls,
        context: Context | None,
        counts: tuple[int, int],
        exprs: Sequence[AffineExpr],
        equalities: list[bool] | None = None,
    ) -> Self:
        if not all(isinstance(expr, AffineExpr) for expr in exprs):
            raise TypeError(f"Invalid expression when attempting to create an {cls.__name__}")
        return cls._of(_native.affine_map(context, counts, [it._attr for it in exprs], equalities))

    @property
    def _counts(self) -> tuple[int, int]:
        return _native.affine_unpack(self._attr)[0]

    @property
    def _exprs(self) -> list[AffineExpr]:
        return [_expression(attr) for attr in _native.affine_unpack(self._attr)[1]]

    @property
    def n_dims(self) -> int:
        return self._counts[0]

    @property
    def n_symbols(self) -> int:
        return self._counts[1]

    @property
    def n_inputs(self) -> int:
        return sum(self._counts)


class AffineMap(_System):
    @staticmethod
    def get(
        dim_count: int,
        symbol_count: int,
        exprs: Sequence[AffineExpr],
        context: Context | None = None,
    ) -> AffineMap:
        return AffineMap._make(context, (dim_count, symbol_count), exprs)

    @staticmethod
    def _projection(count: int, dims: Sequence[int], context: Context | None) -> AffineMap:
        return AffineMap.get(count, 0, [AffineDimExpr.get(dim, context) for dim in dims], context)

    @staticmethod
    def get_constant(value: int, context: Context | None = None) -> AffineMap:
        return AffineMap.get(0, 0, [AffineConstantExpr.get(value, context)], context)

    @staticmethod
    def get_empty(context: Context | None = None) -> AffineMap:
        return AffineMap.get(0, 0, [], context)

    @staticmethod
    def get_identity(n_dims: int, context: Context | None = None) -> AffineMap:
        return AffineMap._projection(n_dims, range(n_dims), context)

    @staticmethod
    def get_minor_identity(
        n_dims: int, n_results: int, context: Context | None = None
    ) -> AffineMap:
        return AffineMap._projection(n_dims, range(n_dims - n_results, n_dims), context)

    @staticmethod
    def get_permutation(permutation: Sequence[int], context: Context | None = None) -> AffineMap:
        if sorted(permutation) != list(range(len(permutation))):
            raise RuntimeError("Invalid permutation when attempting to create an AffineMap")
        return AffineMap._projection(len(permutation), permutation, context)

    @staticmethod
    def compress_unused_symbols(
        affine_maps: Sequence[AffineMap], context: Context | None, /
    ) -> list[AffineMap]:
        """The maps without the symbols that none of them uses."""
        parts = (part for map in affine_maps for expr in map.results for part in expr._walk())
        used = sorted({part.position for part in parts if isinstance(part, AffineSymbolExpr)})
        new = {old: AffineExpr.get_symbol(at, context) for at, old in enumerate(used)}
        return [
            AffineMap.get(
                map.n_dims,
                len(used),
                [expr._substitute(AffineSymbolExpr, {**new}) for expr in map.results],
                context,
            )
            for map in affine_maps
        ]

    @property
    def results(self) -> list[AffineExpr]:
        return self._exprs

    def get_submap(self, result_positions: Sequence[int]) -> AffineMap:
        results = self.results
        if not all(0 <= at < len(results) for at in result_positions):
            raise ValueError("result position out of bounds")
        return self._make(self.context, self._counts, [results[at] for at in result_positions])

    def _spare_results(self, n_results: int) -> int:
        if not 0 <= n_results < len(self.results):
            raise ValueError("number of results out of bounds")
        return len(self.results) - n_results

    def get_major_submap(self, n_results: int) -> AffineMap:
        return self.get_submap(range(len(self.results) - self._spare_results(n_results)))

    def get_minor_submap(self, n_results: int) -> AffineMap:
        return self.get_submap(range(self._spare_results(n_results), len(self.results)))

    def replace(
        self, expr: AffineExpr, replacement: AffineExpr, n_result_dims: int, n_result_syms: int
    ) -> AffineMap:
        results = [it._replace({expr: replacement}.get) for it in self.results]
        return AffineMap.get(n_result_dims, n_result_syms, results, self.context)

    @property
    def is_projected_permutation(self) -> bool:
        results = self.results
        dims = {expr for expr in results if isinstance(expr, AffineDimExpr)}
        return self.n_symbols == 0 and len(dims) == len(results)

    @property
    def is_permutation(self) -> bool:
        return self.is_projected_permutation and self.n_dims == len(self.results)


class IntegerSetConstraint(NamedTuple):
    """`expr == 0` or `expr >= 0`."""

    expr: AffineExpr
    is_eq: bool


class IntegerSet(_System):
    @staticmethod
    def get(
        num_dims: int,
        num_symbols: int,
        exprs: Sequence[AffineExpr],
        eq_flags: Sequence[bool],
        context: Context | None = None,
    ) -> IntegerSet:
        if len(exprs) != len(eq_flags):
            raise ValueError("Expected the number of constraints to match that of equality flags")
        if not exprs:
            raise ValueError("Expected non-empty list of constraints")
        return IntegerSet._make(context, (num_dims, num_symbols), exprs, [*map(bool, eq_flags)])

    @staticmethod
    def get_empty(num_dims: int, num_symbols: int, context: Context | None = None) -> IntegerSet:
        one = AffineConstantExpr.get(1, context)
        return IntegerSet.get(num_dims, num_symbols, [one], [True], context)

    def get_replaced(
        self,
        dim_exprs: Sequence[AffineExpr],
        symbol_exprs: Sequence[AffineExpr],
        num_result_dims: int,
        num_result_symbols: int,
    ) -> IntegerSet:
        if (len(dim_exprs), len(symbol_exprs)) != self._counts:
            raise ValueError("Expected one replacement for each dimension and each symbol")
        context = self.context
        new: dict[AffineExpr, AffineExpr] = {
            **{AffineDimExpr.get(at, context): it for at, it in enumerate(dim_exprs)},
            **{AffineSymbolExpr.get(at, context): it for at, it in enumerate(symbol_exprs)},
        }
        exprs = [expr._replace(new.get) for expr in self._exprs]
        return IntegerSet.get(num_result_dims, num_result_symbols, exprs, self._flags, context)

    @property
    def _flags(self) -> list[bool]:
        return _native.affine_unpack(self._attr)[2]

    @property
    def constraints(self) -> list[IntegerSetConstraint]:
        return [*map(IntegerSetConstraint, self._exprs, self._flags)]

    @property
    def is_canonical_empty(self) -> bool:
        return self == IntegerSet.get_empty(*self._counts, self.context)

    @property
    def n_equalities(self) -> int:
        return self._flags.count(True)

    @property
    def n_inequalities(self) -> int:
        return self._flags.count(False)


AffineExprList = list[AffineExpr]
IntegerSetConstraintList = list[IntegerSetConstraint]
