"""The classes and functions of ops."""

from collections.abc import Iterator

import pytest
from mlir import ir
from mlir.dialects import arith, builtin, func, math, memref, scf, vector
from mlir.extras import types as T


@pytest.fixture
def module(context: ir.Context) -> Iterator[ir.Module]:
    module = ir.Module.create()
    with ir.InsertionPoint(module.body):
        yield module


def assert_is(module: ir.Module, text: str) -> None:
    assert module.operation.verify()
    assert str(module) == str(ir.Module.parse(text))


def test_arithmetic(module: ir.Module) -> None:
    @func.func(T.f32(), T.i32())
    def f(x: ir.Value, n: ir.Value) -> list[ir.Value]:
        half = arith.ConstantOp(T.f32(), 0.5)
        product = arith.MulFOp(
            x, half, fastmath=arith.FastMathFlags.nnan | arith.FastMathFlags.ninf
        )
        assert (half.literal_value, product.lhs, product.rhs) == (0.5, x, half.result)
        is_less = arith.cmpf(
            arith.CmpFPredicate.OLT, math.sqrt(product.result), arith.sitofp(T.f32(), n)
        )
        low, _ = arith.mulsi_extended(n, n)
        return [arith.select(is_less, low, arith.constant(T.i32(), -1)), is_less]

    assert_is(
        module,
        """func.func @f(%x: f32, %n: i32) -> (i32, i1) {
          %half = arith.constant 0.5 : f32
          %0 = arith.mulf %x, %half fastmath<nnan,ninf> : f32
          %1 = math.sqrt %0 : f32
          %2 = arith.sitofp %n : i32 to f32
          %3 = arith.cmpf olt, %1, %2 : f32
          %low, %high = arith.mulsi_extended %n, %n : i32
          %4 = arith.constant -1 : i32
          %5 = arith.select %3, %low, %4 : i32
          return %5, %3 : i32, i1
        }""",
    )


def test_functions_and_calls(module: ir.Module) -> None:
    callee = func.FuncOp("g", ([T.bool()], [T.bool()]), visibility="private")
    callee.arg_attrs = [ir.DictAttr.get({"mine.flag": ir.UnitAttr.get()})]
    assert callee.is_external and callee.name.value == "g"
    caller = func.FuncOp("f", callee.type)
    with ir.InsertionPoint(caller.add_entry_block()):
        first = func.CallOp(callee, list(caller.arguments))
        func.ReturnOp(func.CallOp([T.bool()], "g", [first]).results)
    builtin.ModuleOp().sym_name = ir.StringAttr.get("inner")
    assert first.callee.value == "g"
    assert_is(
        module,
        """func.func private @g(i1 {mine.flag}) -> i1
        func.func @f(%x: i1) -> i1 {
          %0 = call @g(%x) : (i1) -> i1
          %1 = call @g(%0) : (i1) -> i1
          return %1 : i1
        }
        module @inner {}""",
    )


def test_loops_and_buffers(module: ir.Module) -> None:
    @func.func(T.memref(8, T.f32()), T.f32(), T.bool())
    def f(buffer: ir.Value, start: ir.Value, flag: ir.Value) -> ir.Value:
        for i, total, result in scf.for_(0, 8, 2, iter_args=[start]):
            branch = scf.IfOp(flag)
            with ir.InsertionPoint(branch.then_block):
                memref.store(total, buffer, [i])
                scf.yield_([])
            scf.yield_([arith.addf(total, memref.load(buffer, [i]))])
        return result

    assert_is(
        module,
        """func.func @f(%buffer: memref<8xf32>, %start: f32, %flag: i1) -> f32 {
          %c0 = arith.constant 0 : index
          %c8 = arith.constant 8 : index
          %c2 = arith.constant 2 : index
          %r = scf.for %i = %c0 to %c8 step %c2 iter_args(%total = %start) -> f32 {
            scf.if %flag { memref.store %total, %buffer[%i] : memref<8xf32> }
            %0 = memref.load %buffer[%i] : memref<8xf32>
            %1 = arith.addf %total, %0 : f32
            scf.yield %1 : f32
          }
          return %r : f32
        }""",
    )


def test_views_and_vectors(module: ir.Module) -> None:
    @func.func(T.index())
    def f(i: ir.Value) -> ir.Value:
        buffer = memref.AllocOp(T.memref(8, 8, T.f32()), [], [], alignment=16)
        assert (buffer.alignment.value, len(buffer.dynamicSizes)) == (16, 0)
        view = memref.subview(buffer.result, [2, 0], [4, 8], [1, 1])
        lanes = vector.load(T.vector(4, T.f32()), view, [i, i])
        return vector.reduction(T.f32(), vector.CombiningKind.ADD, lanes)

    assert_is(
        module,
        """!view = memref<4x8xf32, strided<[8, 1], offset: 16>>
        func.func @f(%i: index) -> f32 {
          %0 = memref.alloc() {alignment = 16} : memref<8x8xf32>
          %1 = memref.subview %0[2, 0] [4, 8] [1, 1] : memref<8x8xf32> to !view
          %2 = vector.load %1[%i, %i] : !view, vector<4xf32>
          %3 = vector.reduction <add>, %2 : vector<4xf32> into f32
          return %3 : f32
        }""",
    )


def test_a_class_for_an_op_of_ones_own(module: ir.Module) -> None:
    class PackOp(ir.OpView):
        OPERATION_NAME = "mine.pack"
        _ODS_OPERAND_SEGMENTS = [1, 0, -1]  # noqa: RUF012

    x = arith.constant(T.bool(), 1)
    op = PackOp.build_generic(results=[T.i8()], operands=[x, None, [x, x]])
    assert list(op.attributes["operandSegmentSizes"]) == [1, 0, 2]
    assert (op.name, len(op.operands)) == ("mine.pack", 3)
