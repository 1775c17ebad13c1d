"""Modules, operations, regions, blocks and values."""

import io
from pathlib import Path

import pytest
from mlir import ir
from mlir.dialects import arith, func
from mlir.extras import types as T
from mlir.passmanager import PassManager

TEXT = """\
module {
  func.func @f(%arg0: i32, %arg1: i1) -> i32 {
    %c1_i32 = arith.constant 1 : i32
    %0 = arith.addi %arg0, %c1_i32 : i32
    %1:2 = "mine.pair"(%0, %arg0) {flag, n = 2 : i64} : (i32, i32) -> (i32, f32)
    "mine.branch"(%arg1)[^bb1, ^bb2] : (i1) -> ()
  ^bb1:  // pred: ^bb0
    return %0 : i32
  ^bb2:  // pred: ^bb0
    return %1#0 : i32
  }
}
"""


@pytest.fixture
def module(context: ir.Context) -> ir.Module:
    return ir.Module.parse(TEXT)


@pytest.fixture
def entry(module: ir.Module) -> ir.Block:
    return module.body.operations[0].regions[0].blocks[0]


def test_text_and_bytecode(module: ir.Module, tmp_path: Path) -> None:
    assert str(module) == TEXT == module.operation.get_asm(binary=True).decode()
    assert str(ir.Module.parse(module.operation.get_asm(print_generic_op_form=True))) == TEXT
    for version in None, 0:
        file = io.BytesIO()
        module.operation.write_bytecode(file, desired_version=version)
        assert file.getvalue().startswith(b"ML\xefR")
        assert str(ir.Module.parse(file.getvalue())) == TEXT
    (tmp_path / "f.mlir").write_text(TEXT)
    assert str(ir.Module.parseFile(str(tmp_path / "f.mlir"))) == TEXT


def test_options_for_printing(entry: ir.Block) -> None:
    file = io.StringIO()
    entry.operations[1].print(file=file, enable_debug_info=True, use_local_scope=True)
    assert file.getvalue() == '%0 = arith.addi %arg0, %c1_i32 : i32 loc("-":4:10)'
    assert (
        entry.owner.get_asm(skip_regions=True) == "func.func @f(%arg0: i32, %arg1: i1) -> i32 {...}"
    )
    large = ir.Operation.parse("arith.constant dense<[1, 2, 3]> : tensor<3xi8>")
    assert "dense_resource<__elided__>" in large.get_asm(large_elements_limit=2)


def test_structure(module: ir.Module, entry: ir.Block) -> None:
    constant, add, pair, branch = entry
    assert [type(it) for it in (constant, add, pair)] == [arith.ConstantOp, arith.AddIOp, ir.OpView]
    assert (entry.operations[-1], len(entry.operations)) == (branch, 4)
    assert add.parent == entry.owner and add.parent.parent == module.operation
    assert module.operation.parent is None
    assert add.operation.opview == add == add.operation and len({add, add.operation}) == 1
    _, first, second = entry.region
    assert list(branch.successors) == list(entry.successors) == [first, second]
    assert list(first.predecessors) == [entry]
    assert constant.is_before_in_block(pair) and not pair.is_before_in_block(add)
    assert str(first) == "^bb1:  // pred: ^bb0\n  func.return %0 : i32\n"


def test_values(entry: ir.Block) -> None:
    _, add, pair, _ = entry
    x, y = entry.arguments[0], pair.results[1]
    assert (type(x), x.arg_number, x.owner, x.type) == (ir.BlockArgument, 0, entry, T.i32())
    assert (type(y), y.result_number, y.owner) == (ir.OpResult, 1, pair)
    assert (x.get_name(), y.get_name(ir.AsmState(entry.owner))) == ("%arg0", "%1#1")
    assert {(it.owner, it.operand_number) for it in x.uses} == {(add, 0), (pair, 1)}
    assert pair.results.types == [T.i32(), T.f32()]
    assert list(pair.operands[::-1]) == [x, add.result]
    assert entry.arguments[:1] + entry.arguments[1:] == list(entry.arguments)
    with pytest.raises(ValueError, match="has 2 results"):
        _ = pair.result


def test_replacing_values(entry: ir.Block) -> None:
    constant, add, pair, _ = entry
    entry.arguments[0].replace_all_uses_except(constant.result, add.operation)
    assert (add.lhs, pair.operands[1]) == (entry.arguments[0], constant.result)
    add.result.replace_all_uses_with(constant.result)
    assert list(add.result.uses) == []
    pair.operands[0] = add.result
    pair.results[1].set_type(T.i8())
    assert str(pair).endswith("(%0, %c1_i32) {flag, n = 2 : i64} : (i32, i32) -> (i32, i8)")


def test_attributes(entry: ir.Block) -> None:
    attributes = entry.operations[2].attributes
    attributes["a"] = ir.StringAttr.get("x")
    del attributes["flag"]
    assert (list(attributes), attributes["n"].value, attributes[0].name) == (["a", "n"], 2, "a")
    with pytest.raises(KeyError):
        attributes["flag"]
    assert entry.operations[0].attributes["value"] == ir.IntegerAttr.get(T.i32(), 1)


def test_moving_cloning_and_erasing(entry: ir.Block) -> None:
    constant, add, pair, _ = entry
    copy = add.clone(ir.InsertionPoint(pair))
    assert copy != add and list(copy.operands) == list(add.operands)
    copy.move_before(add)
    constant.detach_from_parent()
    assert not constant.attached
    ir.InsertionPoint(copy).insert(constant)
    assert list(entry)[:3] == [constant, copy, add]
    copy.erase()
    assert str(entry.owner.parent) == TEXT
    with pytest.raises(RuntimeError, match="invalidated"):
        str(copy)


def test_an_op_moves_to_another_module(module: ir.Module) -> None:
    other, function = ir.Module.create(), module.body.operations[0]
    other.body.append(function)
    assert (str(other), len(module.body.operations)) == (TEXT, 0)
    assert function.parent == other.operation


def test_building_regions_and_blocks() -> None:
    op = ir.Operation.create("mine.op", [T.bool()], attributes={"a": ir.UnitAttr.get()}, regions=2)
    middle = op.regions[0].blocks.append(T.i8())
    first, last = middle.create_before(), middle.create_after(T.f32())
    last.add_argument(T.index(), ir.Location.unknown())
    last.erase_argument(0)
    ir.Operation.create("mine.jump", successors=[middle], ip=ir.InsertionPoint(first))
    assert list(op.regions[0]) == [first, middle, last]
    last.append_to(op.regions[1])
    assert [len(it.blocks) for it in op.regions] == [2, 1]
    assert op.regions[1].blocks[0].arguments.types == [T.index()]


def test_result_types_are_inferred(entry: ir.Block) -> None:
    x = entry.arguments[0]
    with ir.InsertionPoint.at_block_begin(entry):
        assert (
            ir.Operation.create("arith.muli", operands=[x, x], infer_type=True).result.type
            == x.type
        )


def test_invalid_ir_prints_in_the_generic_form(module: ir.Module, entry: ir.Block) -> None:
    assert module.operation.verify()
    entry.operations[1].operands[0] = entry.arguments[1]
    with pytest.raises(ir.MLIRError, match="'arith.addi' op requires the same type"):
        module.operation.verify()
    assert str(module).startswith('"builtin.module"()')


def test_walks() -> None:
    root = ir.Operation.parse(
        '"m.a"() ({ "m.b"() ({ "m.c"() : () -> () }) : () -> ()"m.d"() : () -> () }) : () -> ()'
    )

    def walked(order: ir.WalkOrder, at_b: ir.WalkResult) -> str:
        seen = []

        def visit(op: ir.Operation) -> ir.WalkResult:
            seen.append(op.name[-1])
            return at_b if op.name == "m.b" else ir.WalkResult.ADVANCE

        root.operation.walk(visit, order)
        return "".join(seen)

    assert walked(ir.WalkOrder.POST_ORDER, ir.WalkResult.ADVANCE) == "cbda"
    assert walked(ir.WalkOrder.PRE_ORDER, ir.WalkResult.ADVANCE) == "abcd"
    assert walked(ir.WalkOrder.PRE_ORDER, ir.WalkResult.SKIP) == "abd"
    assert walked(ir.WalkOrder.POST_ORDER, ir.WalkResult.INTERRUPT) == "cb"
    with pytest.raises(RuntimeError, match="Exception raised in callback"):
        root.operation.walk(lambda _: 1 // 0)


def test_symbol_tables() -> None:
    module = ir.Module.parse(
        "func.func private @g()\nfunc.func @f() { call @g() : () -> ()\n return }"
    )
    table = ir.SymbolTable(module.operation)
    assert "g" in table and "h" not in table
    twin = func.FuncOp("g", ([], []), visibility="private", ip=ir.InsertionPoint(module.body))
    assert table.insert(twin).value == "g_0"
    ir.SymbolTable.replace_all_symbol_uses("g", "g_0", table["f"])
    del table["g"]
    ir.SymbolTable.set_visibility(table["g_0"], "nested")
    assert ir.SymbolTable.get_visibility(table["g_0"]).value == "nested"
    assert "call @g_0()" in str(module) and module.operation.verify()
    with pytest.raises(KeyError):
        table["g"]


def test_pipelines() -> None:
    module = ir.Module.parse("func.func private @f(%x: i32) -> i32 { return %x : i32 }")
    manager = PassManager("builtin.module")
    manager.add("symbol-dce")
    assert str(manager) == "builtin.module(symbol-dce)"
    manager.run(module.operation)
    assert str(module) == "module {\n}\n"
    with pytest.raises(ValueError, match="'nothing' does not refer to a registered pass"):
        PassManager.parse("builtin.module(nothing)")
    with pytest.raises(
        ir.MLIRError, match="can't run 'func.func' pass manager on 'builtin.module'"
    ):
        PassManager("func.func").run(module.operation)


def test_a_pass_in_python(module: ir.Module) -> None:
    def mark(op: ir.Operation, _: object) -> None:
        op.attributes["mine.seen"] = ir.UnitAttr.get()

    manager = PassManager()
    manager.add(mark)
    manager.run(module.operation)
    assert "mine.seen" in module.operation.attributes
    manager.add(lambda _, state: state.signal_pass_failure())
    with pytest.raises(ir.MLIRError, match="Failure while executing pass pipeline"):
        manager.run(module.operation)
