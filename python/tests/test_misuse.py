"""What crashes MLIR's bindings raises an exception, and leaves the IR as it was."""

import gc
from collections.abc import Callable

import pytest
from tessir import ir, rewrite
from tessir.dialects import arith
from tessir.extras import types as T

TEXT = """func.func @f(%x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  return %0 : i32
}"""


def test_all_that_was_in_an_erased_op_is_invalid() -> None:
    function = ir.Module.parse(TEXT).body.operations[0]
    block = function.entry_block
    add, point = block.operations[0], ir.InsertionPoint.at_block_begin(block)
    region, argument, operands, attributes = block.region, add.lhs, add.operands, add.attributes
    function.erase()
    uses: list[Callable[[], object]] = [
        lambda: add.name,
        lambda: str(block),
        lambda: list(region),
        lambda: argument.type,
        lambda: operands[0],
        lambda: len(attributes),
        lambda: arith.addi(argument, argument),
        lambda: ir.Operation.create("mine.op", ip=point),
        function.erase,
    ]
    for use in uses:
        with pytest.raises(RuntimeError, match="has been invalidated"):
            use()


def test_what_is_used_cannot_be_erased() -> None:
    block = ir.Module.parse(TEXT).body.operations[0].entry_block
    with pytest.raises(ValueError, match="cannot erase 'arith.addi', which 'func.return' still"):
        block.operations[0].erase()
    with pytest.raises(ValueError, match="still has uses"):
        block.erase_argument(0)
    assert block.owner.verify()


def test_another_context_is_refused() -> None:
    with ir.Context(), ir.Location.unknown() as location:
        other, index = ir.Module.parse(TEXT), T.index()
    module = ir.Module.parse(TEXT)
    (add, _), foreign = module.body.operations[0].entry_block, other.body.operations[0]
    uses: list[Callable[[], object]] = [
        lambda: arith.addi(add.lhs, foreign.arguments[0]),
        lambda: add.result.replace_all_uses_with(foreign.arguments[0]),
        lambda: add.result.set_type(index),
        lambda: add.attributes.__setitem__("a", foreign.name),
        lambda: ir.TupleType.get_tuple([index]),
        lambda: arith.addi(add.lhs, add.lhs, loc=location),
        lambda: module.body.append(foreign),
    ]
    for use in uses:
        with pytest.raises(ValueError, match="belongs to another context"):
            use()
    assert str(module) == str(other)


def test_nothing_moves_into_itself() -> None:
    module = ir.Module.parse(TEXT)
    function = module.body.operations[0]
    with pytest.raises(ValueError, match="into itself"):
        function.entry_block.append(function)
    with pytest.raises(ValueError, match="into itself"):
        module.body.append_to(function.body)


def test_a_value_outlives_its_module_and_context() -> None:
    value = ir.Module.parse(TEXT, ir.Context()).body.operations[0].arguments[0]
    gc.collect()
    assert str(value.owner.owner.parent) == str(ir.Module.parse(TEXT))


def test_an_op_without_its_parts() -> None:
    op = ir.Operation.create("arith.addi").opview
    assert isinstance(op, arith.AddIOp)
    with pytest.raises(RuntimeError, match="not fit for this call"):
        _ = op.rhs
    with pytest.raises(RuntimeError, match="__init__ has not been called"):
        str(arith.AddIOp.__new__(arith.AddIOp))


def test_nesting_past_the_limits() -> None:
    module = ir.Module.create()
    block = module.body
    for _ in range(5000):
        op = ir.Operation.create("mine.op", regions=1, ip=ir.InsertionPoint(block))
        block = op.regions[0].blocks.append()
    with pytest.raises(ValueError, match="nested deeper than 4096"):
        str(module)
    assert len(ir.get_ops_of_type(module.operation.clone())) == 5001

    attr = ir.UnitAttr.get()
    with pytest.raises(ValueError, match="nested deeper"):
        for _ in range(5000):
            attr = ir.ArrayAttr.get([attr])


def test_a_walk_may_erase_what_is_ahead() -> None:
    module = ir.Module.parse('"m.a"() : () -> ()\n"m.b"() : () -> ()\n"m.c"() : () -> ()')
    second, seen = module.body.operations[1], []

    def visit(op: ir.Operation) -> None:
        seen.append(op.name)
        if op.name == "m.a":
            second.erase()

    module.operation.walk(visit)
    assert seen == ["m.a", "m.c", "builtin.module"]


def test_the_driver_can_erase_what_a_pattern_has_detached() -> None:
    module = ir.Module.parse("""func.func @f(%x: i32) -> i32 {
      %0 = arith.addi %x, %x : i32
      %1 = arith.muli %x, %x : i32
      %2 = arith.xori %0, %1 : i32
      return %2 : i32
    }""")
    function = module.body.operations[0]
    product = function.entry_block.operations[1]

    def bypass(op: arith.AddIOp, rewriter: rewrite.PatternRewriter) -> None:
        product.result.replace_all_uses_with(op.lhs)
        product.detach_from_parent()
        rewriter.replace_op(op, op.lhs)

    patterns, config = rewrite.RewritePatternSet(), rewrite.GreedyRewriteConfig()
    patterns.add(arith.AddIOp, bypass)
    config.use_top_down_traversal = True
    rewrite.apply_patterns_and_fold_greedily(module, patterns.freeze(), config)

    larger = ir.Module.parse("module {}" * 20)
    larger.body.append(function)
    assert "@f" in str(larger) and "muli" not in str(larger)
