"""SPIR-V binaries, as `bytes`. Keywords stand for the flags of `tessir-spirv`.

So `target_env="vulkan1.3"` is `--target-env=vulkan1.3`, and `strip_debug=True` is `--strip-debug`.
"""

from __future__ import annotations

from typing import Any, Literal

from . import _native
from .ir import Context, Module, Operation, OpView

__all__ = [
    "SpirvError",
    "assemble",
    "compile",
    "deserialize",
    "disassemble",
    "optimize",
    "reflect",
    "serialize",
    "validate",
]

Flag = str | int | bool | None


class SpirvError(ValueError):
    """The input is not valid, or a flag is not. The text is what `tessir-spirv` would print."""


def _tool(arguments: list[str], source: bytes, flags: dict[str, Flag]) -> bytes:
    for keyword, value in flags.items():
        flag = "--" + keyword.replace("_", "-")
        if value is True:
            arguments.append(flag)
        elif value is not None and value is not False:
            arguments.append(f"{flag}={value}")
    succeeded, output, errors = _native.capture_spirv_tool(
        [*arguments, "-"], bytes(memoryview(source))
    )
    if not succeeded:
        raise SpirvError(errors.decode(errors="replace").rstrip())
    return output


def validate(binary: bytes, **flags: Flag) -> None:
    """Raises `SpirvError` unless the binary is valid."""
    _tool(["val"], binary, flags)


def optimize(binary: bytes, level: Literal["O", "Os"] | None = "O", **flags: Flag) -> bytes:
    """Optimizes for speed, for size, or with `None` only as the flags say."""
    if level not in ("O", "Os", None):
        raise ValueError(f"the level is 'O', 'Os' or None, and not {level!r}")
    return _tool(["opt", f"-{level}"] if level else ["opt"], binary, flags)


def reflect(binary: bytes) -> dict[str, Any]:
    """The entry points, descriptor sets, push constants, specialization constants and structs."""
    import json

    interface: dict[str, Any] = json.loads(_tool(["reflect", "--json"], binary, {}))
    return interface


def disassemble(binary: bytes, **flags: Flag) -> str:
    """The binary as SPIR-V assembly."""
    return _tool(["dis"], binary, flags).decode(errors="replace")


def assemble(text: str, **flags: Flag) -> bytes:
    """The binary that SPIR-V assembly spells. It is not validated."""
    return _tool(["as"], text.encode(), flags)


def deserialize(binary: bytes, context: Context | None = None) -> Module:
    """A module with the binary's `spirv.module` in it."""
    return Module._of(_native.deserialize_spirv(bytes(memoryview(binary)), context))


def serialize(module: Module | Operation | OpView) -> bytes:
    """The validated binary of the one `spirv.module` that an op is or holds."""
    return _native.serialize_spirv(module.operation)


def compile(module: Module | Operation | OpView, target: str | None = None) -> bytes:
    """The binary of a module's kernels, for a target such as `vulkan1.2+Float16`.

    The module stays as it is.
    """
    from .passmanager import PassManager

    copy = module.operation.clone(ip=False)
    manager = PassManager(context=copy.context)
    manager.add("lower-to-spirv{flat" + (f' target="{target}"}}' if target else "}"))
    manager.run(copy)
    return serialize(copy)
