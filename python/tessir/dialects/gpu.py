"""Kernels, and launching them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from .. import ir
from ..extras.meta import region_op
from ..ir._registry import concrete
from ._declared import gpu as _declared
from ._declared.gpu import *
from ._functions import Function
from ._loops import add_block
from ._ods_common import Operand, get_default_loc_context, results_of
from .arith import constant as _constant

_register = ir.register_operation(_declared._Dialect, replace=True)

Size = Sequence[int | Operand]


@concrete("gpu.async.token")
class AsyncTokenType(ir.Type):
    @staticmethod
    def get(context: ir.Context | None = None) -> AsyncTokenType:
        return AsyncTokenType(ir.Type.parse("!gpu.async.token", context))


gpu_async_token = AsyncTokenType.get


@_register
class GPUFuncOp(Function, _declared.GPUFuncOp):
    """A function of a GPU module. It has a body if `body_builder` fills one."""

    KERNEL_ATTR_NAME = "gpu.kernel"
    KNOWN_BLOCK_SIZE_ATTR_NAME = "known_block_size"
    KNOWN_GRID_SIZE_ATTR_NAME = "known_grid_size"
    FUNCTION_TYPE_ATTR_NAME = "function_type"
    SYM_NAME_ATTR_NAME = "sym_name"

    def __init__(
        self,
        function_type: ir.Type | ir.TypeAttr,
        sym_name: str | ir.StringAttr | None = None,
        kernel: bool | None = None,
        workgroup_attrib_attrs: Any = None,
        private_attrib_attrs: Any = None,
        known_block_size: Any = None,
        known_grid_size: Any = None,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
        body_builder: Callable[[GPUFuncOp], object] | None = None,
        **keywords: Any,
    ) -> None:
        super().__init__(
            function_type,
            workgroup_attrib_attrs=workgroup_attrib_attrs,
            private_attrib_attrs=private_attrib_attrs,
            known_block_size=known_block_size,
            known_grid_size=known_grid_size,
            loc=loc,
            ip=ip,
            **keywords,
        )
        if isinstance(sym_name, str):
            sym_name = ir.StringAttr.get(sym_name, self.context)
        if sym_name is not None:
            self.attributes["sym_name"] = sym_name
        if kernel:
            self.attributes[self.KERNEL_ATTR_NAME] = ir.UnitAttr.get(self.context)
        self._build_body(body_builder)

    @property
    def is_kernel(self) -> bool:
        return self.KERNEL_ATTR_NAME in self.attributes


def _indices(sizes: Size, loc: ir.Location | None, ip: ir.InsertionPoint | None) -> list[Any]:
    if len(sizes) != 3:
        raise ValueError("a size has three numbers")
    index = ir.IndexType.get(get_default_loc_context(loc))
    return [_constant(index, it, loc=loc, ip=ip) if isinstance(it, int) else it for it in sizes]


def _token(dependencies: Sequence[Operand] | None, loc: ir.Location | None) -> ir.Type | None:
    return AsyncTokenType.get(get_default_loc_context(loc)) if dependencies else None


@_register
class LaunchFuncOp(_declared.LaunchFuncOp):
    """A launch of `[module, function]`. With dependencies, it gives a token."""

    def __init__(
        self,
        kernel: Sequence[str] | ir.Attribute,
        grid_size: Size,
        block_size: Size,
        kernel_operands: Sequence[Operand] | None = None,
        async_dependencies: Sequence[Operand] | None = None,
        dynamic_shared_memory_size: Operand | None = None,
        async_object: Operand | None = None,
        cluster_size: Size | None = None,
        *,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
    ) -> None:
        gx, gy, gz = _indices(grid_size, loc, ip)
        bx, by, bz = _indices(block_size, loc, ip)
        cx, cy, cz = _indices(cluster_size, loc, ip) if cluster_size else [None] * 3
        super().__init__(
            _token(async_dependencies, loc),
            async_dependencies or [],
            kernel,
            *(gx, gy, gz, bx, by, bz),
            kernel_operands or [],
            clusterSizeX=cx,
            clusterSizeY=cy,
            clusterSizeZ=cz,
            dynamicSharedMemorySize=dynamic_shared_memory_size,
            asyncObject=async_object,
            loc=loc,
            ip=ip,
        )


launch_func = results_of(LaunchFuncOp)


@_register
class LaunchOp(_declared.LaunchOp):
    """A launch with an empty body, whose twelve arguments are the ids and the sizes."""

    def __init__(
        self,
        grid_size: Size,
        block_size: Size,
        async_dependencies: Sequence[Operand] | None = None,
        dynamic_shared_memory_size: Operand | None = None,
        *,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
    ) -> None:
        gx, gy, gz = _indices(grid_size, loc, ip)
        bx, by, bz = _indices(block_size, loc, ip)
        super().__init__(
            _token(async_dependencies, loc),
            async_dependencies or [],
            *(gx, gy, gz, bx, by, bz),
            dynamicSharedMemorySize=dynamic_shared_memory_size,
            loc=loc,
            ip=ip,
        )
        add_block(self, 0, [ir.IndexType.get(self.context)] * 12)


launch = region_op(LaunchOp, terminator=lambda _: TerminatorOp())


def wait(
    async_dependencies: Sequence[Operand] | None = None,
    *,
    loc: ir.Location | None = None,
    ip: ir.InsertionPoint | None = None,
) -> ir.Value:
    """A token that is ready when these are."""
    token = AsyncTokenType.get(get_default_loc_context(loc))
    return _declared.wait(token, async_dependencies or [], loc=loc, ip=ip)


def printf(
    format: str, *args: Operand, loc: ir.Location | None = None, ip: ir.InsertionPoint | None = None
) -> PrintfOp:
    return PrintfOp(format, args, loc=loc, ip=ip)
