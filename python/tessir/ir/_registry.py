"""Which class a type, an attribute, a value or an op gets, and how attributes are built."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any, ClassVar, Generic, TypeVar

from .. import _native
from .._native import Operation, OpView

T = TypeVar("T")
Class = TypeVar("Class", bound=type)
Function = TypeVar("Function", bound=Callable[..., Any])


class class_property(Generic[T]):
    """A property that is read from the class."""

    def __init__(self, read: Callable[[], T]) -> None:
        self._read = read

    def __get__(self, instance: object, owner: type) -> T:
        return self._read()


class TypeID:
    """What all types or attributes of one kind have in common."""

    def __init__(self, kind: str) -> None:
        # That of an attribute starts with `#`.
        self._kind = kind

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TypeID) and self._kind == other._kind

    def __hash__(self) -> int:
        return hash(self._kind)

    def __repr__(self) -> str:
        return f"TypeID({self._kind})"


def attribute_typeid(kind: str) -> TypeID:
    return TypeID("#" + kind.partition("/")[0])


def concrete(kind: str, *also: str, name: str | None = None) -> Callable[[Class], Class]:
    """Makes a class the one for a kind of type, attribute or location.

    Those of the kinds in `also` can be cast to it. `name` is MLIR's, where that is not the kind.
    """
    base = kind.partition("/")[0]
    full_name = name or (base if "." in base else f"builtin.{base}")

    def register(cls: Any) -> Any:
        cls._KINDS = frozenset((kind, *also))
        if issubclass(cls, _native.Type):
            cls.static_typeid, cls.type_name = TypeID(kind), full_name
            _native.TYPE_CASTERS[kind] = cls
        elif issubclass(cls, _native.Attribute):
            cls.static_typeid, cls.attr_name = attribute_typeid(kind), full_name
            _native.ATTRIBUTE_CASTERS[kind] = cls
        else:
            _native.LOCATION_CASTERS[kind] = cls
        return cls

    return register


def _caster(
    table: dict[str, Any], kinds: list[str], what: str, replace: bool
) -> Callable[[Function], Function]:
    def register(caster: Function) -> Function:
        for kind in kinds:
            if kind in table and not replace:
                raise RuntimeError(f"{what} caster is already registered: {table[kind]!r}")
            table[kind] = caster
        return caster

    return register


def register_type_caster(
    typeid: TypeID, *, replace: bool = False
) -> Callable[[Function], Function]:
    """A decorator for what makes the object that scripts see of each such type or attribute."""
    if not typeid._kind.startswith("#"):
        return _caster(_native.TYPE_CASTERS, [typeid._kind], "Type", replace)
    table = _native.ATTRIBUTE_CASTERS
    kinds = [kind for kind in table if attribute_typeid(kind) == typeid]
    return _caster(table, kinds or [typeid._kind[1:]], "Type", replace)


def register_value_caster(
    typeid: TypeID, *, replace: bool = False
) -> Callable[[Function], Function]:
    """A decorator for what makes the object that scripts see of each value of such a type."""
    return _caster(_native.VALUE_CASTERS, [typeid._kind], "Value", replace)


DIALECT_CLASSES: dict[str, type] = {}
DIALECT_PACKAGES = ["tessir.dialects"]
_OP_CLASSES: dict[str, type[OpView]] = {}
_SOUGHT: set[str] = set()


def import_dialect(name: str) -> None:
    """Imports the module of a dialect, if it has one, so that its classes are registered."""
    if name in _SOUGHT or not name.isidentifier():
        return
    for package in DIALECT_PACKAGES:
        try:
            importlib.import_module(f"{package}.{name}")
        except ModuleNotFoundError as error:
            if error.name != f"{package}.{name}":
                raise
    _SOUGHT.add(name)


def register_dialect(cls: Class) -> Class:
    """A decorator for the class of the dialect that its `DIALECT_NAMESPACE` names."""
    DIALECT_CLASSES[vars(cls)["DIALECT_NAMESPACE"]] = cls
    return cls


def register_operation(
    dialect_class: type | None = None, *, replace: bool = False
) -> Callable[[Class], Class]:
    """A decorator for the class of the ops that its `OPERATION_NAME` names."""

    def register(cls: Any) -> Any:
        name = cls.OPERATION_NAME
        if name in _OP_CLASSES and not replace:
            raise RuntimeError(f"Operation '{name}' is already registered.")
        _OP_CLASSES[name] = cls
        _native.forget_op_classes()
        if dialect_class is not None:
            setattr(dialect_class, cls.__name__, cls)
        return cls

    return register


def op_class(op: Operation) -> type[OpView]:
    name = op.name
    import_dialect(name.partition(".")[0])
    return _OP_CLASSES.get(name, OpView)


class AttrBuilder:
    """The functions that make attributes from Python values, by the name of the constraint."""

    _ALL: ClassVar[dict[str, Callable[..., Any]]] = {}

    @staticmethod
    def contains(attribute_kind: str) -> bool:
        return attribute_kind in AttrBuilder._ALL

    @staticmethod
    def get(attribute_kind: str) -> Callable[..., Any]:
        return AttrBuilder._ALL[attribute_kind]

    @staticmethod
    def insert(
        attribute_kind: str,
        attr_builder: Callable[..., Any],
        replace: bool = False,
        allow_existing: bool = False,
    ) -> None:
        if replace or attribute_kind not in AttrBuilder._ALL:
            AttrBuilder._ALL[attribute_kind] = attr_builder
        elif not allow_existing:
            raise RuntimeError(f"Attribute builder for '{attribute_kind}' is already registered")


def register_attribute_builder(
    kind: str, replace: bool = False, allow_existing: bool = False
) -> Callable[[Function], Function]:
    """A decorator for a function of a value and a `context` that makes an attribute."""

    def register(builder: Function) -> Function:
        AttrBuilder.insert(kind, builder, replace, allow_existing)
        return builder

    return register
