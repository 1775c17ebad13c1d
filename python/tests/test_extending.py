"""Dialects, folds, patterns and passes that are written in Python."""

from typing import Any

import pytest
from tessir import ir, rewrite
from tessir.dialects import arith, ext, func
from tessir.extras import types as T
from tessir.passmanager import PassManager


class Toy(ext.Dialect, name="toy"): ...


class BoxType(Toy.Type, name="box"):
    content: ir.Type


class DoubleOp(
    Toy.Operation,
    name="double",
    traits=[ext.Pure, ext.SameOperandsAndResultType],
    format="$input attr-dict `:` type($input)",
):
    input: ext.Operand[ir.IntegerType]
    output: ext.Result

    def fold(self, constant: Any) -> ir.Attribute | None:
        return constant and ir.IntegerAttr.get(constant.type, 2 * constant.value)


class ScaleOp(Toy.Operation, name="scale", traits=[ext.Pure, ext.SameOperandsAndResultType]):
    input: ext.Operand
    factor: int
    output: ext.Result

    def check(self) -> str | None:
        return "needs a positive factor" if self.factor.value <= 0 else None

    def canonicalize(self, rewriter: rewrite.PatternRewriter) -> None:
        if self.factor.value == 2:
            rewriter.replace_op(self, DoubleOp(self.input))


class PackOp(Toy.Operation, name="pack"):
    first: ext.Operand | None
    rest: list[ext.Operand]
    label: str | None
    box: ext.Result[BoxType]


class FaultyOp(Toy.Operation, name="faulty", traits=[ext.Pure]):
    output: ext.Result

    def fold(self) -> None:
        self.erase()


@pytest.fixture(autouse=True)
def toy(context: ir.Context) -> None:
    Toy.load()


def canonical(text: str) -> str:
    module = ir.Module.parse(text)
    PassManager.parse("builtin.module(canonicalize, cse)").run(module)
    return str(module)


def test_ops_and_types_are_built_printed_and_read() -> None:
    module = ir.Module.create()
    with ir.InsertionPoint(module.body):
        twice = DoubleOp(arith.constant(T.i8(), 1))
        pack = PackOp(BoxType.get(T.i8()), [twice, twice], label="two")
    assert str(twice) == "%0 = toy.double %c1_i8 : i8"
    again = ir.Module.parse(str(module)).body.operations[2]
    assert isinstance(again, PackOp) and str(again) == str(pack)
    assert (again.first, len(again.rest), again.label.value) == (None, 2, "two")
    assert (str(again.box.type), again.box.type.content) == ("!toy.box<i8>", T.i8())


@pytest.mark.parametrize(
    ("op", "message"),
    [
        ("toy.double %x : f32", "operand 'input' must be IntegerType, but got 'f32'"),
        ('"toy.scale"(%x) {factor = 0} : (f32) -> f32', "'toy.scale' op needs a positive factor"),
        ('"toy.scale"(%x) : (f32) -> f32', "requires attribute 'factor'"),
    ],
)
def test_verification(op: str, message: str) -> None:
    with pytest.raises(ir.MLIRError, match=message):
        ir.Module.parse(f"%x = arith.constant 1.0 : f32\n%y = {op}")


def test_folds_and_patterns_run_on_all_threads() -> None:
    def functions(body: str) -> str:
        return "".join(
            f"func.func @f{n}() -> i32 {{ {body}\nreturn %y : i32 }}" for n in range(2000)
        )

    scaled = '%x = arith.constant 21 : i32 %y = "toy.scale"(%x) {factor = 2} : (i32) -> i32'
    module = ir.Module.parse(functions(scaled))
    PassManager.parse("builtin.module(func.func(canonicalize))").run(module)
    assert str(module) == canonical(functions("%y = arith.constant 42 : i32"))


def test_an_exception_of_a_hook_reaches_the_script() -> None:
    with pytest.raises(RuntimeError, match="a fold or a check can only read IR"):
        canonical('func.func @f() -> i1 { %0 = "toy.faulty"() : () -> i1\nreturn %0 : i1 }')


def test_a_wrong_declaration_is_refused() -> None:
    class Wrong(ext.Dialect, name="wrong"): ...

    class LossyOp(Wrong.Operation, name="lossy", format="attr-dict"):
        input: ext.Operand

    with pytest.raises(ValueError, match=r"wrong\.lossy.*input"):
        Wrong.load()


ADDS = """func.func @f(%x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  %1 = arith.addi %0, %x : i32
  return %1 : i32
}"""


@pytest.mark.parametrize(
    "driver", [rewrite.apply_patterns_and_fold_greedily, rewrite.walk_and_apply_patterns]
)
def test_patterns(driver: Any) -> None:
    def to_double(op: arith.AddIOp, rewriter: rewrite.PatternRewriter) -> bool:
        if op.lhs == op.rhs:
            rewriter.replace_op(op, DoubleOp(op.lhs))
            return False
        return True

    module, patterns = ir.Module.parse(ADDS), rewrite.RewritePatternSet()
    patterns.add(arith.AddIOp, to_double)
    driver(module, patterns.freeze())
    assert str(module) == canonical(ADDS.replace("arith.addi %x, %x", "toy.double %x"))


def test_patterns_that_never_converge() -> None:
    patterns = rewrite.RewritePatternSet()
    patterns.add("arith.addi", lambda op, it: it.replace_op(op, arith.addi(op.rhs, op.lhs)))
    with pytest.raises(RuntimeError, match="failed to converge"):
        rewrite.apply_patterns_and_fold_greedily(ir.Module.parse(ADDS), patterns.freeze())


def test_passes_mix_with_those_built_in(capsys: pytest.CaptureFixture[str]) -> None:
    def hide(op: ir.Operation, _: object) -> None:
        assert isinstance(op.opview, func.FuncOp)
        ir.SymbolTable.set_visibility(op, "private")

    module, manager = ir.Module.parse(ADDS), PassManager("builtin.module")
    manager.add(hide, op_name="func.func")
    manager.add("symbol-dce")
    manager.enable_ir_printing()
    manager.run(module)
    assert not module.body.operations
    assert [line for line in capsys.readouterr().err.splitlines() if "IR Dump" in line] == [
        "// -----// IR Dump After hide //----- //",
        "// -----// IR Dump After SymbolDCE (symbol-dce) //----- //",
    ]
