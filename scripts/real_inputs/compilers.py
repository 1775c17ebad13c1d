"""Takes a model through JAX, IREE and MLIR, and returns the text that each of them writes."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import jax
import jax.numpy as jnp
from iree.compiler.tools.binaries import find_tool

from .models import Model

MLIR_OPT = shutil.which("mlir-opt-22") or "mlir-opt"
UNREGISTERED = "--allow-unregistered-dialect"

# Locations name a file without its folder, so the text is the same wherever it is made.
jax.config.update("jax_hlo_source_file_canonicalization_regex", ".*/")


def output_of(command: list[str], text: str) -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def stablehlo(model: Model) -> str:
    """In generic form and with locations, so that a tool without the dialect can read it."""
    shapes = jax.tree.map(lambda it: jax.ShapeDtypeStruct(it.shape, jnp.float32), model.arguments)
    module = jax.jit(model.function).lower(*shapes).compiler_ir()
    return str(module.operation.get_asm(print_generic_op_form=True, enable_debug_info=True))


def linalg(stablehlo: str) -> str:
    """One function, `main`, on tensors."""
    passes = [
        "--iree-stablehlo-input-transformation-pipeline",
        "--inline",
        "--symbol-dce",
        "--canonicalize",
    ]
    return output_of([find_tool("iree-opt"), *passes], stablehlo)


def loops(linalg: str) -> str:
    """Nests of `scf.for` on memrefs."""
    bufferize = "--one-shot-bufferize=bufferize-function-boundaries"
    return output_of([MLIR_OPT, bufferize, "--convert-linalg-to-loops"], linalg)


def is_mlir_22(text: str) -> bool:
    done = subprocess.run(
        [MLIR_OPT, UNREGISTERED], input=text, capture_output=True, text=True, check=False
    )
    return done.returncode == 0


def kernels(linalg: str) -> list[str]:
    """The `spirv.module` of each kernel, but for those with ops that are newer than MLIR 22."""
    with tempfile.TemporaryDirectory() as folder:
        flags = [
            "--iree-hal-target-device=vulkan",
            "--iree-vulkan-target=ampere",
            "--iree-hal-link-executables=false",
            f"--iree-hal-dump-executable-intermediates-to={folder}",
        ]
        output_of([find_tool("iree-compile"), *flags, "-", "-o", f"{folder}/module.vmfb"], linalg)
        modules = [path.read_text() + "\n" for path in sorted(Path(folder).glob("*.spirv.mlir"))]
    return list(filter(is_mlir_22, modules))
