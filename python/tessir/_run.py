"""Running programs, with their kernels on a Vulkan device."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _native
from ._native import devices
from .ir import Context, Module, Operation, OpView

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["Program", "devices", "run"]

Source = Module | Operation | OpView | str | bytes


class Program:
    """A copy of a module whose functions can be called. Its kernels are compiled once.

    `device` is a position in `devices()`, or part of a name.
    """

    def __init__(self, module: Source, *, device: int | str | None = None) -> None:
        if isinstance(module, str | bytes):
            module = Module.parse(module, Context.current or Context())
        self._program = _native.Program(module.operation, None if device is None else str(device))

    def __call__(self, *arguments: ArrayLike, function: str = "main") -> Any:
        """Returns the function's result as an array, several as a tuple, and none as `None`."""
        import numpy as np

        results = tuple(
            np.frombuffer(data, f"<{kind}{size}").reshape(shape)
            for kind, size, shape, data in self._program.call(function, _parts(arguments))
        )
        return results[0] if len(results) == 1 else results or None

    def time(self, *arguments: ArrayLike, function: str = "main") -> float:
        """The seconds that one call takes, once its arguments are on the device."""
        return self._program.time(function, _parts(arguments))


def _parts(arguments: tuple[ArrayLike, ...]) -> list[tuple[str, int, list[int], bytes]]:
    import numpy as np

    arrays = (np.asarray(argument) for argument in arguments)
    little = (it.astype(it.dtype.newbyteorder("<"), copy=False) for it in arrays)
    return [(it.dtype.kind, it.dtype.itemsize, list(it.shape), it.tobytes()) for it in little]


def run(
    module: Source, *arguments: ArrayLike, function: str = "main", device: int | str | None = None
) -> Any:
    """Calls one function of a module, or of its text or bytecode, as a `Program` does."""
    return Program(module, device=device)(*arguments, function=function)
