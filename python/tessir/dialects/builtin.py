"""The builtin dialect."""

from __future__ import annotations

from typing import Any

from .. import ir
from ..extras.meta import region_op
from ._declared import builtin as _declared
from ._declared.builtin import *


@ir.register_operation(_declared._Dialect, replace=True)
class ModuleOp(_declared.ModuleOp):
    """A module with an empty body."""

    def __init__(self, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.regions[0].blocks.append()

    @property
    def body(self) -> ir.Block:
        return self.regions[0].blocks[0]


@region_op
def module(*, attrs: dict[str, ir.Attribute] | None = None, **keywords: Any) -> ModuleOp:
    """A decorator that makes a module of what a function builds."""
    op = ModuleOp(**keywords)
    for name, attr in (attrs or {}).items():
        op.attributes[name] = attr
    return op
