"""Contexts, locations, insertion points and diagnostics."""

from typing import Any

import pytest
from mlir import ir


def names(block: ir.Block) -> list[str]:
    return [op.operation.name for op in block]


def test_contexts_nest(context: ir.Context) -> None:
    with ir.Context() as inner:
        assert ir.Context.current is inner
        assert ir.Location.current is None
        assert ir.IndexType.get().context is inner
    assert ir.Context.current is context


def test_unregistered_dialects_are_refused_by_default() -> None:
    with ir.Context(), pytest.raises(ir.MLIRError, match="unregistered"):
        ir.Module.parse('"mine.op"() : () -> ()')


def test_dialects(context: ir.Context) -> None:
    assert context.is_registered_operation("arith.addi")
    assert not context.is_registered_operation("arith.nothing")
    assert context.dialects.arith.descriptor.namespace == "arith"
    with pytest.raises(IndexError):
        context.dialects["nothing"]


def test_locations() -> None:
    file, span = ir.Location.file("a.py", 1, 2), ir.Location.file("a.py", 1, 2, 3, 4)
    named = ir.Location.name("x", file)
    assert [str(it) for it in (file, span, named)] == [
        'loc("a.py":1:2)',
        'loc("a.py":1:2 to 3:4)',
        'loc("x"("a.py":1:2))',
    ]
    assert (
        str(ir.Location.callsite(file, [span])) == 'loc(callsite("a.py":1:2 at "a.py":1:2 to 3:4))'
    )
    fused = ir.Location.fused([file, named], ir.StringAttr.get("why"))
    assert str(fused) == 'loc(fused<"why">["a.py":1:2, "x"("a.py":1:2)])'
    assert (span.filename, span.start_line, span.end_col) == ("a.py", 1, 4)
    assert (named.name_str, named.child_loc, fused.locations) == ("x", file, [file, named])
    assert ir.Location.from_attr(file.attr) == file
    with file:
        assert ir.Operation.create("mine.op").location == file == ir.Location.current


def test_insertion_points() -> None:
    module = ir.Module.create()
    with ir.InsertionPoint(module.body) as point:
        assert ir.InsertionPoint.current is point
        b = ir.Operation.create("mine.b")
        with ir.InsertionPoint(b):
            ir.Operation.create("mine.a")
        ir.Operation.create("mine.d")
        detached = ir.Operation.create("mine.c", ip=False)
    ir.InsertionPoint.after(b).insert(detached)
    ir.Operation.create("mine.first", ip=ir.InsertionPoint.at_block_begin(module.body))
    assert names(module.body) == ["mine.first", "mine.a", "mine.b", "mine.c", "mine.d"]
    assert (point.block, point.ref_operation) == (module.body, None)
    with pytest.raises(ValueError, match="already attached"):
        point.insert(detached)


def test_nothing_goes_after_a_terminator() -> None:
    module = ir.Module.parse("func.func @f() { return }")
    block = module.body.operations[0].entry_block
    with pytest.raises(IndexError, match="already has a terminator"):
        ir.Operation.create("mine.late", ip=ir.InsertionPoint(block))
    ir.Operation.create("mine.op", ip=ir.InsertionPoint.at_block_terminator(block))
    assert names(block) == ["mine.op", "func.return"]
    with pytest.raises(ValueError, match="no terminator"):
        ir.InsertionPoint.at_block_terminator(ir.Module.create().body)


def test_an_error_has_its_place_and_notes() -> None:
    with pytest.raises(ir.MLIRError) as caught:
        ir.Module.parse('%a = "mine.op"() : () -> i1\n%a = "mine.op"() : () -> i1')
    (error,) = caught.value.error_diagnostics
    assert caught.value.message == "Unable to parse module assembly"
    assert (error.severity, str(error.location)) == (ir.DiagnosticSeverity.ERROR, 'loc("-":2:1)')
    assert [note.message for note in error.notes] == ["previously defined here"]
    assert str(caught.value).splitlines()[1] == "error: \"-\":2:1: redefinition of SSA value '%a'"


def test_the_newest_handler_is_asked_first(context: ir.Context) -> None:
    seen = []

    def handler(name: str, takes: bool) -> Any:
        return lambda diagnostic: seen.append((name, diagnostic.message)) or takes

    with context.attach_diagnostic_handler(handler("outer", True)) as outer:
        inner = context.attach_diagnostic_handler(handler("inner", False))
        ir.Location.unknown().emit_error("one")
        inner.detach()
        ir.Location.unknown().emit_error("two")
    assert seen == [("inner", "one"), ("outer", "one"), ("outer", "two")]
    assert not outer.attached
