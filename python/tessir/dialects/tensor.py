"""Making tensors, and taking them apart."""

from __future__ import annotations

from collections.abc import Sequence

from .. import ir
from ..extras.meta import region_op
from ._declared import tensor as _declared
from ._declared.tensor import *
from ._ods_common import Mixed, results_of, split_mixed


@ir.register_operation(_declared._Dialect, replace=True)
class EmptyOp(_declared.EmptyOp):
    """A tensor whose sizes are integers or values."""

    def __init__(
        self,
        sizes: Sequence[Mixed],
        element_type: ir.Type,
        *,
        encoding: ir.Attribute | None = None,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
    ) -> None:
        dynamic, shape = split_mixed(sizes)
        type = ir.RankedTensorType.get(shape, element_type, encoding)
        super().__init__(type, dynamic, loc=loc, ip=ip)


empty = results_of(EmptyOp)


generate = region_op(GenerateOp, terminator=lambda values: YieldOp(*values))
