"""Jobs run without the GIL, and threads can share a context or a module."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import pytest
from tessir import ir
from tessir.dialects import arith
from tessir.extras import types as T
from tessir.passmanager import PassManager

BODY = "(%x: i32) -> i32 { %0 = arith.subi %x, %x : i32\nreturn %0 : i32 }\n"
TEXT = "".join(f"func.func @f{n}{BODY}" for n in range(500))


def canonicalize(module: ir.Module) -> ir.Module:
    PassManager.parse("any(canonicalize)", module.context).run(module)
    return module


@pytest.mark.parametrize("job", [lambda _: ir.Module.parse(TEXT), canonicalize, str])
def test_another_thread_runs_during_a_job(job: Callable[[ir.Module], object]) -> None:
    module, go, ran = ir.Module.parse(TEXT), threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: go.wait() and ran.set())
    thread.start()
    # Python itself now hands the GIL to no other thread.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        go.set()
        assert any(job(module) and ran.is_set() for _ in range(100))
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_threads_share_a_context(context: ir.Context) -> None:
    with ThreadPoolExecutor(4) as pool:
        texts = pool.map(lambda _: str(canonicalize(ir.Module.parse(TEXT, context))), range(8))
    assert set(texts) == {str(canonicalize(ir.Module.parse(TEXT)))}


def test_threads_share_a_module(context: ir.Context) -> None:
    module = ir.Module.create()

    def work(number: int) -> None:
        with ir.Location.unknown(context):
            module.body.append(arith.ConstantOp(T.i32(), number))
        assert f"constant {number} :" in str(module)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(200)))
    assert sorted(op.literal_value for op in module.body) == list(range(200))
