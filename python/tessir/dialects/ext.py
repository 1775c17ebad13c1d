"""Defining dialects in Python.

    class Toy(Dialect, name="toy"): ...

    class DoubleOp(Toy.Operation, name="double", traits=[Pure, SameOperandsAndResultType]):
        input: Operand[ir.IntegerType]
        output: Result

    Toy.load()

An op's annotations declare its parts, and its methods `check`, `fold` and `canonicalize` are hooks.
"""

from __future__ import annotations

import types
import typing
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from .. import _native, ir
from ..ir._context import resolve
from ..ir._registry import concrete
from ..rewrite import first_that_applies
from ._classes import members
from ._layout import identifier, layout

T = TypeVar("T")


class Operand(ir.Value, Generic[T]):
    """Declares an operand. `Operand[ir.FloatType]` must have a type of that class."""


class Result(ir.OpResult, Generic[T]):
    """Declares a result, as `Operand` does an operand."""


class Trait(NamedTuple):
    name: str
    arguments: tuple[str, ...] = ()

    def __call__(self, *arguments: str) -> Trait:
        return Trait(self.name, arguments)


Pure = Trait("Pure")
NoEffects = Trait("NoEffects")
RecursiveEffects = Trait("RecursiveEffects")
Convergent = Trait("Convergent")
Commutative = Trait("Commutative")
Idempotent = Trait("Idempotent")
Involution = Trait("Involution")
Constant = Trait("Constant")
Terminator = Trait("Terminator")
ReturnLike = Trait("ReturnLike")
Isolated = Trait("Isolated")
GraphRegions = Trait("GraphRegions")
SingleBlock = Trait("SingleBlock")
NoTerminator = Trait("NoTerminator")
Symbol = Trait("Symbol")
SymbolTable = Trait("SymbolTable")
Elementwise = Trait("Elementwise")
SameOperandTypes = Trait("SameOperandTypes")
SameOperandsAndResultType = Trait("SameOperandsAndResultType")
SameOperandsAndResultShape = Trait("SameOperandsAndResultShape")
#: Each of these is called with names: of ops, of operands and results, or of one of those.
HasParent = Trait("HasParent")
SameTypes = Trait("SameTypes")
Reads = Trait("Reads")
Writes = Trait("Writes")
Allocates = Trait("Allocates")
Frees = Trait("Frees")

_PLAIN = {int: ir.IntegerAttr, float: ir.FloatAttr, bool: ir.BoolAttr, str: ir.StringAttr}


class _Field(NamedTuple):
    role: str
    name: str
    arity: str
    #: The class of its attribute, or of its type.
    cls: Any
    kind: str = ""


def _field(name: str, hint: Any) -> _Field:
    arity, arguments = "one", typing.get_args(hint)
    if typing.get_origin(hint) in (typing.Union, types.UnionType) and type(None) in arguments:
        arity, hint = "optional", arguments[arguments[0] is type(None)]
    elif typing.get_origin(hint) in (list, Sequence):
        arity, hint = "variadic", arguments[0]
    roles = {Operand: "operand", Result: "result", ir.Region: "region", ir.Block: "successor"}
    if role := roles.get(typing.get_origin(hint) or hint):
        return _Field(role, name, arity, next(iter(typing.get_args(hint)), object))
    cls = _PLAIN.get(hint, hint)
    if arity == "variadic" or not (isinstance(cls, type) and issubclass(cls, ir.Attribute)):
        raise TypeError(f"'{name}' is not an operand, a result, an attribute, a region or a block")
    return _Field(
        "attribute", name, "optional" if cls is ir.UnitAttr else arity, cls, hint.__name__
    )


class _Spec(NamedTuple):
    """What the native module declares an op from."""

    name: str
    parts: list[tuple[str, str, str, str]]
    traits: list[tuple[str, list[str]]]
    format: str | None
    infers_results: bool
    check: Callable[..., Any] | None
    fold: Callable[..., Any] | None
    pattern: Callable[..., Any] | None


def _fits(part: Any, cls: Any) -> bool:
    if isinstance(cls, types.UnionType):
        return any(_fits(part, each) for each in typing.get_args(cls))
    return cls is object or cls.isinstance(part)


def _problems(op: Any, fields: list[_Field]) -> Iterator[str | None]:
    for field in fields:
        found = getattr(op, identifier(field.name))
        if field.cls not in (object, ir.UnitAttr) and found is not None:
            for part in found if field.arity == "variadic" else [found]:
                if not _fits(seen := part if field.role == "attribute" else part.type, field.cls):
                    wanted = getattr(field.cls, "__name__", field.cls)
                    yield f"{field.role} '{field.name}' must be {wanted}, but got '{seen}'"
    yield op.check() if hasattr(op, "check") else None


def _fold(op: Any, constants: list[ir.Attribute | None]) -> Any:
    with op.operation.location:
        folded = op.fold(*constants)
    return [folded] if isinstance(folded, ir.Attribute | ir.Value) else folded


class Operation(_native.DeclaredOp):
    """The base of a dialect's ops. A class takes `name`, and can take `traits` and `format`.

    Its constructor takes the types of the results unless a trait gives them, the operands and the
    attributes, and has keywords for those that are optional. It can have these methods:

    - `check(self)` returns what is wrong with the op, or `None`.
    - `fold(self, *constants)` gets the attribute that each operand is, or `None`. It returns an
      attribute or a value for the result, a list for several, or `None`.
    - `canonicalize(self, rewriter)` is a pattern.
    """

    _DIALECT: ClassVar[type[Dialect]]

    def __init_subclass__(
        cls, name: str | None = None, traits: Sequence[Trait] = (), format: str | None = None
    ) -> None:
        if name is None:
            return
        hints = typing.get_type_hints(cls).items()
        fields = [_field(*it) for it in hints if typing.get_origin(it[1]) is not ClassVar]
        known = {it.name for it in fields if it.role == "operand" and it.arity == "one"}
        tied = [set(it.arguments) for it in traits if it.name == SameTypes.name]
        known = known.union(*(names for names in tied if names & known))
        is_uniform = SameOperandsAndResultType in traits and known
        results = [it for it in fields if it.role == "result"]
        is_checked = hasattr(cls, "check") or any(it.cls is not object for it in fields)
        if sum(it.role == "operand" and it.arity != "one" for it in fields) > 1:
            traits = [*traits, Trait("SizedOperandGroups")]

        def check(op: Any) -> str | None:
            with op.operation.location:
                return next(_problems(op, fields))

        spec = _Spec(
            f"{cls._DIALECT.DIALECT_NAMESPACE}.{name}",
            [(it.role, it.name, it.arity, it.kind) for it in fields],
            [(it.name, list(it.arguments)) for it in traits],
            format,
            bool(results)
            and all(it.arity == "one" and (is_uniform or it.name in known) for it in results),
            check if is_checked else None,
            _fold if hasattr(cls, "fold") else None,
            first_that_applies([cls.canonicalize]) if hasattr(cls, "canonicalize") else None,
        )
        cls._DIALECT._add(cls._DIALECT._ops, (cls, spec))
        cls.OPERATION_NAME = spec.name


class _Parametric:
    _DIALECT: ClassVar[type[Dialect]]
    _NAME: ClassVar[str]
    _make: ClassVar[Callable[..., Any]]
    _fields: Any

    def __init_subclass__(cls, name: str | None = None) -> None:
        if name is not None:
            cls._NAME = f"{cls._DIALECT.DIALECT_NAMESPACE}.{name}"
            dialect = cls._DIALECT
            dialect._add(dialect._types if issubclass(cls, ir.Type) else dialect._attrs, cls._NAME)
            concrete(cls._NAME)(cls)
            for at, field in enumerate(cls.__annotations__):
                setattr(cls, field, property(lambda self, at=at: self._fields[0][at]))  # type: ignore[misc]

    @classmethod
    def get(cls, *params: ir.Attribute | ir.Type, context: ir.Context | None = None) -> Self:
        if len(params) != len(cls.__annotations__):
            raise TypeError(f"'{cls._NAME}' has {len(cls.__annotations__)} parameters")
        attrs = [ir.TypeAttr.get(it) if isinstance(it, ir.Type) else it for it in params]
        return cls._make(context, cls._NAME, attrs)


class Type(_Parametric, ir.Type):
    """The base of a dialect's types. Annotations name the parameters: types and attributes."""

    _make = staticmethod(_native.make_type)


class Attribute(_Parametric, ir.Attribute):
    """The base of a dialect's attributes, which are declared as its types are."""

    _make = staticmethod(_native.make_attribute)


class Dialect(ir.Dialect):
    """The base of a dialect. Its ops, types and attributes derive from the classes in it."""

    Operation: ClassVar[Any]
    Type: ClassVar[Any]
    Attribute: ClassVar[Any]
    _ops: ClassVar[list[tuple[Any, _Spec]]]
    _types: ClassVar[list[str]]
    _attrs: ClassVar[list[str]]
    _built: ClassVar[_native.Dialect | None] = None

    def __init_subclass__(cls, name: str) -> None:
        cls.DIALECT_NAMESPACE, cls._ops, cls._types, cls._attrs = name, [], [], []
        for base in Operation, Type, Attribute:
            setattr(cls, base.__name__, type(base.__name__, (base,), {"_DIALECT": cls}))

    @classmethod
    def _add(cls, members: list[T], member: T) -> None:
        if cls._built is not None:
            raise RuntimeError(f"'{cls.DIALECT_NAMESPACE}' has been loaded, and cannot grow")
        members.append(member)

    @classmethod
    def constant(cls, value: ir.Attribute, type: ir.Type) -> ir.Value | None:
        """Builds the op for a constant that a fold has given: by default, an `arith.constant`."""
        from . import arith

        return arith.constant(type, value) if value.type == type else None

    @classmethod
    def load(cls, context: ir.Context | None = None) -> None:
        """Registers the dialect in a context, or in the current one."""

        def materialize(
            value: ir.Attribute, type: ir.Type, loc: ir.Location, ip: ir.InsertionPoint
        ) -> ir.Value | None:
            with loc, ip:
                return cls.constant(value, type)

        if cls._built is None:
            specs = [spec for _, spec in cls._ops]
            built = _native.Dialect(
                cls.DIALECT_NAMESPACE, specs, cls._types, cls._attrs, materialize
            )
            classes = {spec.name: op for op, spec in cls._ops}
            for declaration in built.ops:
                for name, member in members(declaration, layout(declaration)).items():
                    setattr(classes[declaration.name], name, member)
            cls._built = built
        resolve(context)._register(cls._built)
        ir.register_dialect(cls)
        for op, _ in cls._ops:
            ir.register_operation(cls, replace=True)(op)
