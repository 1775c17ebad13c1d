"""`tessir.spirv`, `tessir.run`, the tools and the example. Kernels need a Vulkan driver."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pytest
import tessir
from tessir import ir, spirv

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def binary(context: ir.Context) -> bytes:
    return spirv.compile(ir.Module.parseFile(EXAMPLES / "prefix_sum.mlir"))


def test_binaries(binary: bytes) -> None:
    spirv.validate(binary, target_env="vulkan1.3")
    small = spirv.optimize(binary, "Os", strip_debug=True)
    assert len(small) < len(binary)
    assert spirv.reflect(small).keys() >= {"entry_points", "descriptor_sets"}
    text = spirv.disassemble(binary, raw_id=True, no_header=True)
    again = spirv.assemble(text, preserve_numeric_ids=True)
    assert spirv.disassemble(again, raw_id=True, no_header=True) == text
    assert spirv.serialize(spirv.deserialize(binary))[:4] == binary[:4]


def test_bad_binaries_and_flags(binary: bytes) -> None:
    with pytest.raises(spirv.SpirvError, match="error"):
        spirv.validate(binary[:-4])
    with pytest.raises(spirv.SpirvError, match="--no-such-flag"):
        spirv.optimize(binary, no_such_flag=True)
    with pytest.raises(ir.MLIRError, match="Unable to deserialize"):
        spirv.deserialize(b"text")
    with pytest.raises(ir.MLIRError, match="Unable to serialize"):
        spirv.serialize(ir.Module.create())


def test_host_code() -> None:
    text = """func.func @both(%x: i64, %m: memref<?xi16>) -> (i64, memref<?xi16>) {
      %0 = arith.muli %x, %x : i64
      return %0, %m : i64, memref<?xi16>
    }"""
    square, back = tessir.run(text, 7, np.arange(6, dtype=">i2")[::2], function="both")
    assert (square, back.dtype, back.tolist()) == (49, np.int16, [0, 2, 4])
    with pytest.raises(ir.MLIRError, match=r"memref<\?xi16>"):
        tessir.run(text, 7, np.zeros((2, 2), np.int16), function="both")


def test_a_model_runs_on_a_device() -> None:
    program, random = (
        tessir.Program((EXAMPLES / "classifier.mlir").read_text()),
        np.random.default_rng(1),
    )
    for batch in 1, 40:
        shapes = (batch, 64), (64, 100), (100,), (100, 10)
        x, w, b, v = (random.normal(size=it).astype(np.float32) / 4 for it in shapes)
        scores = np.exp(np.tanh(x @ w + b) @ v)
        expected = scores / scores.sum(1, keepdims=True)
        np.testing.assert_allclose(program(x, w, b, v), expected, atol=1e-4)
    assert tessir.devices() and program.time(x, w, b, v) > 0


def output(*command: object, stdin: bytes = b"") -> bytes:
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def test_the_example() -> None:
    assert b"// [8, 111]" in output(sys.executable, EXAMPLES / "kernels.py", "6", "27")


def test_the_tools_are_installed(binary: bytes) -> None:
    tools = Path(sysconfig.get_path("scripts"))
    flags = "--lower-to-spirv", "--emit-spirv"
    assert output(tools / "tessir-opt", EXAMPLES / "prefix_sum.mlir", *flags) == binary
    assert b"spirv.module" in output(
        tools / "tessir-translate", "--deserialize-spirv", stdin=binary
    )
    assert b"OpEntryPoint" in output(tools / "tessir-spirv", "dis", "-", stdin=binary)
    assert b"--input" in output(tools / "tessir-run", "--help")
    with pytest.raises(subprocess.CalledProcessError):
        output(tools / "tessir-opt", stdin=b"not MLIR")


def test_importing_loads_neither_numpy_nor_a_dialect() -> None:
    loaded = output(sys.executable, "-c", "import sys, tessir; print(*sys.modules)").split()
    assert not [it for it in loaded if it.startswith((b"numpy", b"tessir.dialects"))]
