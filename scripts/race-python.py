#!/usr/bin/env python3
"""Times the Python package against `jaxlib.mlir`, with the same script for both.

A time is the least of several runs. Both packages must be installed.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

RUNS = 7
PACKAGES = ["tessir", "jaxlib.mlir"]


def seconds(job: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        _kept_past_the_clock = job()
        return time.perf_counter() - start

    return min(once() for _ in range(RUNS))


def import_seconds(package: str) -> float:
    code = (
        f"import time; t = time.perf_counter(); import {package}.ir; print(time.perf_counter() - t)"
    )
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(RUNS))


def seconds_per_op(package: str, ops: int) -> dict[str, float]:
    ir, passmanager, arith, func = (
        import_module(f"{package}.{name}")
        for name in ("ir", "passmanager", "dialects.arith", "dialects.func")
    )
    registry = ir.DialectRegistry()
    if package == "jaxlib.mlir":
        import_module("jaxlib.mlir._mlir_libs._jax_mlir_ext").register_dialects(registry)

    def build(add: Callable[[Any, Any], Any] = arith.addi) -> Any:
        module, i32 = ir.Module.create(), ir.IntegerType.get_signless(32)
        with ir.InsertionPoint(module.body):
            block = func.FuncOp("f", ([i32], [i32])).add_entry_block()
        with ir.InsertionPoint(block):
            x = total = block.arguments[0]
            for _ in range(ops):
                total = add(total, x)
            func.ReturnOp([total])
        return module

    def iterate() -> None:
        for op in module.body.operations[0].regions[0].blocks[0].operations:
            _ = op.operation.name

    def optimize() -> None:
        passmanager.PassManager.parse("builtin.module(canonicalize, cse)").run(module.operation)

    with ir.Context() as context, ir.Location.unknown():
        context.append_dialect_registry(registry)
        context.load_all_available_dialects()
        module, advance = build(), ir.WalkResult.ADVANCE
        text = str(module)
        jobs = {
            "build, by function": build,
            "build, by class": lambda: build(lambda x, y: arith.AddIOp(x, y).result),
            "walk": lambda: module.operation.walk(lambda _: advance),
            "iterate": iterate,
            "parse": lambda: ir.Module.parse(text),
            "print": lambda: str(module),
            "canonicalize + cse": optimize,
        }
        return {name: seconds(job) / ops for name, job in jobs.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ops", type=int, default=100_000, help="in the module (%(default)s)")
    ops = parser.parse_args().ops
    ours, theirs = (
        {name: 1e9 * each for name, each in seconds_per_op(package, ops).items()}
        | {"import, in ms": 1e3 * import_seconds(package)}
        for package in PACKAGES
    )
    print(f"{'ns for each op':20}{PACKAGES[0]:>12}{PACKAGES[1]:>12}")
    for name, our in ours.items():
        print(f"{name:20}{our:12.0f}{theirs[name]:12.0f}{theirs[name] / our:8.1f}x")


if __name__ == "__main__":
    main()
