"""Contexts, and the dialects in them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from .. import _native
from ._diagnostics import Diagnostic, DiagnosticHandler, DiagnosticInfo, Fields, MLIRError, emit
from ._registry import DIALECT_CLASSES, class_property, import_dialect

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.forbid_threads)


class DialectRegistry:
    """Stands for a set of dialects. Every context has all the built-in ones from the start."""


class ThreadPool:
    """Stands for the one pool of threads that all contexts share."""

    def get_max_concurrency(self) -> int:
        return Context().get_num_threads()


_REGISTRY = DialectRegistry()
_LOADED_ON_CREATE: list[str] = []


def get_dialect_registry() -> DialectRegistry:
    return _REGISTRY


def append_load_on_create_dialect(dialect: str) -> None:
    _LOADED_ON_CREATE.append(dialect)


def get_load_on_create_dialects() -> list[str]:
    return _LOADED_ON_CREATE


class DialectDescriptor:
    def __init__(self, namespace: str) -> None:
        self.namespace = namespace

    def __repr__(self) -> str:
        return f"<DialectDescriptor {self.namespace}>"


class Dialect:
    """A dialect of a context. The classes of its ops are attributes of it."""

    DIALECT_NAMESPACE: ClassVar[str]

    def __init__(self, descriptor: DialectDescriptor) -> None:
        self.descriptor = descriptor

    def __repr__(self) -> str:
        cls = type(self)
        return f"<Dialect {self.descriptor.namespace} (class {cls.__module__}.{cls.__name__})>"


class Dialects:
    """The dialects of a context, as items and as attributes."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def _get(self, name: str, missing: type[Exception]) -> Any:
        if name not in self._context._dialect_names():
            raise missing(f"Dialect '{name}' not found")
        import_dialect(name)
        return DIALECT_CLASSES.get(name, Dialect)(DialectDescriptor(name))

    def __getitem__(self, name: str) -> Any:
        return self._get(name, IndexError)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._get(name, AttributeError)


class Context(_native.Context):
    """What owns types, attributes and locations. In a `with` block it is the default."""

    current = class_property(_native.Context._current)

    def __init__(
        self,
        load_on_create_dialects: Iterable[str] | None = None,
        thread_pool: ThreadPool | None = None,
    ) -> None:
        self._handlers: list[DiagnosticHandler] = []
        #: Whether errors go to the handlers, and not into the `MLIRError`.
        self.emit_error_diagnostics = False
        for name in load_on_create_dialects or _LOADED_ON_CREATE:
            self.get_dialect_descriptor(name)

    @property
    def dialects(self) -> Dialects:
        return Dialects(self)

    d = dialects

    def get_dialect_descriptor(self, dialect_name: str) -> DialectDescriptor:
        if dialect_name not in self._dialect_names():
            raise ValueError(f"Dialect '{dialect_name}' not found")
        return DialectDescriptor(dialect_name)

    def append_dialect_registry(self, registry: DialectRegistry) -> None:
        """Has no effect, since all the built-in dialects are loaded."""

    def load_all_available_dialects(self) -> None:
        """Has no effect, since all the built-in dialects are loaded."""

    def set_thread_pool(self, pool: ThreadPool) -> None:
        self.enable_multithreading(True)

    def attach_diagnostic_handler(
        self, callback: Callable[[Diagnostic], object]
    ) -> DiagnosticHandler:
        """Gives diagnostics to `callback`, which returns whether it has dealt with each."""
        return DiagnosticHandler(self._handlers, callback)

    def _report(self, diagnostics: Iterable[Fields]) -> None:
        for fields in diagnostics:
            emit(self._handlers, Diagnostic(fields))

    def _failure(self, title: str, diagnostics: Iterable[Fields]) -> MLIRError:
        errors = []
        for fields in diagnostics:
            if fields[0] == "error" and not self.emit_error_diagnostics:
                errors.append(DiagnosticInfo(Diagnostic(fields)))
            else:
                self._report([fields])
        return MLIRError(title, errors)


def resolve(context: Context | None) -> Context:
    """The given context, or else the current one."""
    return _native.make_location(context, "unknown").context
