"""Modules, and searches among ops."""

from __future__ import annotations

import os
from typing import TypeVar

from .. import _native
from .._native import Block, Operation, OpView
from ._context import Context, resolve
from ._locations import Location

View = TypeVar("View", bound=OpView)


class Module:
    """A `builtin.module` that is in no other op."""

    operation: Operation

    @staticmethod
    def _of(operation: Operation) -> Module:
        module = Module()
        module.operation = operation
        return module

    @staticmethod
    def create(loc: Location | None = None) -> Module:
        operation = Operation.create("builtin.module", regions=1, loc=loc, ip=False)
        operation.regions[0].blocks.append()
        return Module._of(operation)

    @staticmethod
    def parse(asm: str | bytes, context: Context | None = None) -> Module:
        """Reads text or bytecode, and verifies it."""
        return Module._of(_native.parse_op(asm, "", True, context))

    @staticmethod
    def parseFile(path: str | os.PathLike[str], context: Context | None = None) -> Module:
        context = resolve(context)
        try:
            with open(path, "rb") as file:
                source = file.read()
        except OSError as error:
            message = f"could not open input file {path}: {error.strerror}"
            fields = ("error", Location.unknown(context), message, ())
            raise context._failure("Unable to parse module assembly", [fields]) from error
        return Module._of(_native.parse_op(source, os.fspath(path), True, context))

    @property
    def context(self) -> Context:
        return self.operation.context

    @property
    def body(self) -> Block:
        return self.operation.regions[0].blocks[0]

    def dump(self) -> None:
        self.operation.dump()

    def __str__(self) -> str:
        return str(self.operation)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Module) and self.operation == other.operation

    def __hash__(self) -> int:
        return hash(self.operation)


def get_ops_of_type(
    root: OpView | Operation | Module, op_class: type[OpView] | None = None
) -> list[OpView]:
    """The ops of this class in `root`, which can be one itself, each after those in it."""
    found: list[OpView] = []
    root.operation.walk(lambda op: found.append(op.opview), op_class=op_class)
    return found


def get_parent_of_type(op: OpView | Operation, op_class: type[View]) -> View | None:
    """The nearest op of this class around `op`."""
    parent = op.parent
    while parent is not None:
        if isinstance(view := parent.opview, op_class):
            return view
        parent = parent.parent
    return None
