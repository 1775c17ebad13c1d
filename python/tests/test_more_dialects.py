"""The dialects and passes that `jaxlib.mlir` lacks, and what all op classes have."""

import inspect
from importlib import import_module

import pytest
from tessir import _native, ir
from tessir.dialects import affine, arith, cf, func, gpu, linalg, spirv, tensor
from tessir.extras import types as T


@pytest.mark.parametrize("name", ir.Context()._dialect_names())
def test_each_op_has_a_class_and_a_function(name: str) -> None:
    members = vars(import_module(f"tessir.dialects.{name}")).values()
    classes = {getattr(it, "OPERATION_NAME", None) for it in members if isinstance(it, type)}
    for declaration in _native.Dialect.standard(name).ops:
        assert declaration.name in classes
        view = ir.Operation.create(declaration.name).opview
        assert declaration.name == view.OPERATION_NAME
        assert list(inspect.signature(view._CONSTRUCTOR).parameters)[-2:] == ["loc", "ip"]


def assert_is(function: object, text: str) -> None:
    assert str(function.func_op) == str(ir.Operation.parse(text))


def test_wrong_arguments() -> None:
    x = arith.constant(T.i32(), 1)
    with pytest.raises(TypeError, match="'arith.addi' is missing the required argument 'rhs'"):
        arith.addi(x)
    with pytest.raises(TypeError, match="unexpected keyword argument 'flags'"):
        arith.AddIOp(x, x, flags=1)
    with pytest.raises(ValueError, match="an operand must be a Value"):
        arith.addi(x, 1)
    with pytest.raises(ValueError, match="'less' is not a case"):
        arith.cmpi("less", x, x)


def test_linalg() -> None:
    matrix = T.tensor(4, 4, T.f32())

    @func.func(matrix)
    def f(a: ir.Value) -> ir.Value:
        zeros = linalg.fill(arith.constant(T.f32(), 0.0), outs=[tensor.empty([4, 4], T.f32())])
        product, maps = linalg.matmul(a, a, outs=[zeros]), [ir.AffineMap.get_identity(2)] * 2

        @linalg.generic([product], [zeros], maps, ["parallel"] * 2)
        def negated(x: T.f32(), _: T.f32()) -> ir.Value:
            return arith.negf(x)

        return negated

    assert_is(
        f,
        """!t = tensor<4x4xf32>
        #id = affine_map<(i, j) -> (i, j)>
        func.func @f(%a: !t) -> !t {
          %zero = arith.constant 0.0 : f32
          %0 = tensor.empty() : !t
          %1 = linalg.fill ins(%zero : f32) outs(%0 : !t) -> !t
          %2 = linalg.matmul ins(%a, %a : !t, !t) outs(%1 : !t) -> !t
          %3 = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
              ins(%2 : !t) outs(%1 : !t) {
          ^bb0(%x: f32, %y: f32):
            %4 = arith.negf %x : f32
            linalg.yield %4 : f32
          } -> !t
          return %3 : !t
        }""",
    )


def test_affine_in_a_launch() -> None:
    @func.func(T.memref(8, T.index()))
    def f(buffer: ir.Value) -> None:
        one = arith.constant(T.index(), 1)
        with ir.InsertionPoint(gpu.LaunchOp([one] * 3, [one] * 3).body.blocks[0]):
            for i in affine.for_(0, 8):
                thread = gpu.thread_id(gpu.Dimension.x)
                affine.store(thread, buffer, [i], ir.AffineMap.get_identity(1))
                affine.yield_([])
            gpu.terminator()

    assert_is(
        f,
        """func.func @f(%buffer: memref<8xindex>) {
          %1 = arith.constant 1 : index
          gpu.launch blocks(%a, %b, %c) in (%d = %1, %e = %1, %f = %1)
                     threads(%g, %h, %j) in (%k = %1, %l = %1, %m = %1) {
            affine.for %i = 0 to 8 {
              %x = gpu.thread_id x
              affine.store %x, %buffer[%i] : memref<8xindex>
            }
            gpu.terminator
          }
          return
        }""",
    )


def test_branches_and_spirv() -> None:
    @func.func(T.i32(), results=[T.i32()])
    def f(x: ir.Value, func_op: func.FuncOp) -> None:
        end = func_op.body.blocks.append(T.i32())
        cf.cond_br(spirv.IEqualOp(x, x), [x], [spirv.IAddOp(x, x)], end, end)
        func.ReturnOp(end.arguments, ip=ir.InsertionPoint(end))

    assert_is(
        f,
        """func.func @f(%x: i32) -> i32 {
          %0 = spirv.IEqual %x, %x : i32
          %1 = spirv.IAdd %x, %x : i32
          cf.cond_br %0, ^end(%x : i32), ^end(%1 : i32)
        ^end(%r: i32):
          return %r : i32
        }""",
    )
