"""Symbol tables."""

from __future__ import annotations

from collections.abc import Callable

from .._native import Attribute, Operation, OpView, WalkOrder, WalkResult
from ._attributes import ArrayAttr, DictAttr, StringAttr, SymbolRefAttr

AnyOp = Operation | OpView


def _string(op: AnyOp, key: str, what: str) -> StringAttr:
    attr = op.attributes.get(key)
    if not isinstance(attr, StringAttr):
        raise ValueError(f"Expected operation to have a symbol {what}.")
    return attr


def _renamed(attr: Attribute, old: str, new: str) -> Attribute:
    if SymbolRefAttr.isinstance(attr):
        root, *nested = SymbolRefAttr(attr).value
        return SymbolRefAttr.get([new, *nested], attr.context) if root == old else attr
    if isinstance(attr, ArrayAttr):
        return ArrayAttr.get([_renamed(it, old, new) for it in attr], attr.context)
    if isinstance(attr, DictAttr):
        return DictAttr.get({it.name: _renamed(it.attr, old, new) for it in attr}, attr.context)
    return attr


class SymbolTable:
    """The symbols directly in an op: those that it has now, and those inserted through this."""

    def __init__(self, operation: AnyOp, /) -> None:
        if not operation.operation._is_symbol_table:
            raise TypeError("Operation is not a Symbol Table.")
        self._body = operation.regions[0].blocks[0]
        named = ((op.attributes.get("sym_name"), op) for op in self._body)
        self._symbols = {name.value: op for name, op in named if isinstance(name, StringAttr)}
        self._suffix = 0

    def __getitem__(self, name: str) -> OpView:
        if name not in self._symbols:
            raise KeyError(f"Symbol '{name}' not in the symbol table.")
        return self._symbols[name]

    def __contains__(self, name: str) -> bool:
        return name in self._symbols

    def __delitem__(self, name: str) -> None:
        self.erase(self[name])

    def insert(self, operation: AnyOp) -> StringAttr:
        """Adds a symbol, and returns its name, which gets a suffix if it is taken."""
        name = wanted = self.get_symbol_name(operation).value
        if not operation.attached or operation.operation.block != self._body:
            ops = self._body.operations
            if ops and ops[-1]._is_terminator:
                operation.move_before(ops[-1])
            else:
                self._body.append(operation)
        while self._symbols.get(name, operation) != operation:
            name = f"{wanted}_{self._suffix}"
            self._suffix += 1
        self.set_symbol_name(operation, name)
        self._symbols[name] = operation.opview
        return self.get_symbol_name(operation)

    def erase(self, operation: AnyOp) -> None:
        name = self.get_symbol_name(operation).value
        operation.erase()
        if self._symbols.get(name) == operation:
            del self._symbols[name]

    @staticmethod
    def get_symbol_name(symbol: AnyOp) -> StringAttr:
        return _string(symbol, "sym_name", "name")

    @staticmethod
    def set_symbol_name(symbol: AnyOp, name: str) -> None:
        SymbolTable.get_symbol_name(symbol)
        symbol.attributes["sym_name"] = StringAttr.get(name, symbol.context)

    @staticmethod
    def get_visibility(symbol: AnyOp) -> StringAttr:
        return _string(symbol, "sym_visibility", "visibility")

    @staticmethod
    def set_visibility(symbol: AnyOp, visibility: str) -> None:
        if visibility not in ("public", "private", "nested"):
            raise ValueError("Expected visibility to be 'public', 'private' or 'nested'")
        SymbolTable.get_symbol_name(symbol)
        symbol.attributes["sym_visibility"] = StringAttr.get(visibility, symbol.context)

    @staticmethod
    def replace_all_symbol_uses(old_symbol: str, new_symbol: str, from_op: AnyOp) -> None:
        """Renames the references in `from_op`, but not those in the symbol tables in it."""

        def rename(op: Operation) -> WalkResult:
            for name, attr in op.attributes.items():
                if (renamed := _renamed(attr, old_symbol, new_symbol)) != attr:
                    op.attributes[name] = renamed
            return WalkResult.SKIP if op._is_symbol_table and op != from_op else WalkResult.ADVANCE

        from_op.walk(rename, WalkOrder.PRE_ORDER)

    @staticmethod
    def walk_symbol_tables(
        from_op: AnyOp, all_sym_uses_visible: bool, callback: Callable[[Operation, bool], object]
    ) -> None:
        """Calls `callback` with each table, innermost first, and whether all its uses are seen."""

        def is_seen(op: Operation | None) -> bool:
            while op is not None:
                visibility = op.attributes.get("sym_visibility")
                is_private = isinstance(visibility, StringAttr) and visibility.value == "private"
                if not op._is_symbol_table or "sym_name" not in op.attributes or is_private:
                    return True
                op = None if op == from_op else op.parent
            return all_sym_uses_visible

        def visit(op: Operation) -> None:
            if op._is_symbol_table:
                callback(op, is_seen(op))

        from_op.walk(visit)
