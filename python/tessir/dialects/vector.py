"""Vectors of any shape."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .. import ir
from ._declared import vector as _declared
from ._declared.vector import *
from ._ods_common import Operand, Operands, get_op_result_or_value, results_of


@ir.register_operation(_declared._Dialect, replace=True)
class ExtractOp(_declared.ExtractOp):
    def __init__(
        self,
        source: Operand,
        dynamic_position: Operands,
        static_position: Any,
        *,
        results: Sequence[ir.Type] | None = None,
        **keywords: Any,
    ) -> None:
        whole, depth = ir.VectorType(get_op_result_or_value(source).type), len(static_position)
        part = whole.element_type
        if depth < whole.rank:
            part = ir.VectorType.get(
                whole.shape[depth:], part, scalable=whole.scalable_dims[depth:]
            )
        (part,) = results or [part]
        super().__init__(part, source, dynamic_position, static_position, **keywords)


extract = results_of(ExtractOp)
