//! The passes on memory work on a dialect that has only their interfaces.

use tessir::constraints::*;
use tessir::interfaces::{Access, CarriesValues, Slot};
use tessir::*;

use crate::run;

static CELLS: Dialect = Dialect { ops: &[OPS], ..Dialect::named("cells") };

const CELL: Slot = Slot {
    contents: |_, _| Some(Type::I32),
    initial: |op, ir| Some(op.operand(ir, 0)),
    undefined: |_, _| unreachable!("a cell starts with a value"),
    shape: |_, _| None,
    allocate_part: |_, _, _| unreachable!("a cell has no parts"),
    composites: None,
};
const GET: Access = Access::Load { address: first_operand, forward: |_, value, _| value };
const SET: Access = Access::Store { address: first_operand, value: 1 };
const REPEAT: CarriesValues = CarriesValues::looping("inits");

fn first_operand(op: Op, ir: &Ir) -> Option<ValueRange<'_>> {
    Some(op.operands(ir).slice(0..1))
}

define_ops! {
    const OPS;

    /// Makes a cell.
    pub struct New = "cells.new" {
        operands: { first: I32 },
        inferred_results: { cell: I64 },
        format: "$first attr-dict",
        traits: [Allocates("cell")],
        interfaces: [CELL],
    }

    /// Reads one.
    pub struct Get = "cells.get" {
        operands: { cell: I64 },
        inferred_results: { value: I32 },
        format: "$cell attr-dict",
        traits: [Reads("cell")],
        interfaces: [GET],
    }

    /// Writes one.
    pub struct Set = "cells.set" {
        operands: { cell: I64, value: I32 },
        format: "$cell `,` $value attr-dict",
        traits: [Writes("cell")],
        interfaces: [SET],
    }

    /// Runs its region some times.
    pub struct Repeat = "cells.repeat" {
        operands: { inits: Variadic<I32> },
        results: { outputs: Variadic<I32> },
        regions: { body: ONE_BLOCK },
        traits: [RecursiveEffects],
        interfaces: [REPEAT],
    }

    /// Ends that region.
    pub struct Next = "cells.next" {
        operands: { values: Variadic<I32> },
        format: "`(` $values `)` attr-dict",
        traits: [Pure, ReturnLike],
    }
}

fn after(passes: &str, body: &str) -> String {
    let mut cx = tessir::context();
    cx.register(&CELLS);
    let text = format!("func.func @f(%x: i32, %y: i32) -> i32 {{ %c = cells.new %x {body} }}");
    run(&cx, passes, &text)
}

#[test]
fn a_loop_carries_a_promoted_cell() {
    let body = r#""cells.repeat"() ({
          %old = cells.get %c
          %new = arith.addi %old, %y : i32
          cells.set %c, %new
          cells.next()
        }) : () -> ()
        %last = cells.get %c
        return %last : i32"#;
    let promoted = after("mem2reg", body);
    let expected =
        r#"%0 = "cells.repeat"(%arg0) ({ ^bb0(%arg2: i32): %1 = arith.addi %arg2, %arg1"#;
    assert!(promoted.contains(expected) && promoted.contains("return %0"), "{promoted}");
}

#[test]
fn a_load_is_forwarded_and_its_cell_is_then_dead() {
    let text = after("gvn,adce", "cells.set %c, %y  %z = cells.get %c  return %z : i32");
    assert!(text.ends_with("{ return %arg1 : i32 }"), "{text}");
}
