"""The ways between tensors and buffers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .. import ir
from ._declared import bufferization as _declared
from ._declared.bufferization import *
from ._ods_common import Operands, get_op_results_or_values, results_of


@ir.register_operation(_declared._Dialect, replace=True)
class DeallocOp(_declared.DeallocOp):
    def __init__(
        self,
        memrefs: Operands,
        conditions: Operands,
        retained: Operands,
        *,
        results: Sequence[ir.Type] | None = None,
        **keywords: Any,
    ) -> None:
        kept = get_op_results_or_values(retained)
        flags = [ir.IntegerType.get_signless(1, it.context) for it in kept]
        super().__init__(results or flags, memrefs, conditions, kept, **keywords)


dealloc = results_of(DeallocOp)
