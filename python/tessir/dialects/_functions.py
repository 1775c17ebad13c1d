"""What the classes of functions have in common."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from .. import ir


class Function:
    attributes: Any
    regions: Any
    location: Any

    def _build_body(self, body_builder: Callable[[Any], object] | None) -> None:
        if body_builder is not None:
            with ir.InsertionPoint(self.add_entry_block()):
                body_builder(self)

    @property
    def name(self) -> Any:
        """The function's own name, as a `StringAttr`. That of the op is `operation.name`."""
        return self.attributes["sym_name"]

    @property
    def type(self) -> ir.FunctionType:
        return ir.FunctionType(self.attributes["function_type"].value)

    @property
    def is_external(self) -> bool:
        return not self.regions[0].blocks

    @property
    def entry_block(self) -> ir.Block:
        if self.is_external:
            raise IndexError("External function does not have a body")
        return self.regions[0].blocks[0]

    def add_entry_block(self, arg_locs: Sequence[ir.Location] | None = None) -> ir.Block:
        if not self.is_external:
            raise IndexError("The function already has an entry block!")
        inputs = self.type.inputs
        arg_locs = arg_locs or [ir.Location.current or self.location] * len(inputs)
        return self.regions[0].blocks.append(*inputs, arg_locs=arg_locs)

    @property
    def arguments(self) -> ir.BlockArgumentList:
        return self.entry_block.arguments
