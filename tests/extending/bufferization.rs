//! `one-shot-bufferize` works on ops that have only its interface.

use tessir::constraints::ANY;
use tessir::dialect::Destinations;
use tessir::passes::bufferize::{Bufferizable, Relation, Role};
use tessir::*;

use crate::{assert_refused, parse, run};

static SIGNAL: Dialect = Dialect { ops: &[OPS], ..Dialect::named("signal") };

/// The op stays as it is, but for the type of its result.
const ALIAS: Bufferizable = Bufferizable {
    role: |_, _, _| Role::View { result: 0, relation: Relation::Same },
    ..Bufferizable::new(|op, b| {
        let (result, ty) = (op.result(b, 0), op.operand(b, 0).ty(b));
        b.set_type(result, ty);
        Ok(())
    })
};

/// The op becomes a sort of a new buffer.
const SORTED: Bufferizable = Bufferizable::new(|op, b| {
    let input = op.operand(b, 0);
    let buffer = b.duplicate(input)?;
    Sort::build(b, &[], buffer);
    b.replace(op, &[buffer]);
    Ok(())
});

define_ops! {
    const OPS;

    /// Sorts a tensor or a buffer.
    pub struct Sort = "signal.sort" {
        operands: { data: ANY },
        results: { outputs: Variadic<ANY> },
        format: "$data attr-dict `:` functional-type(operands, results)",
        traits: [],
        interfaces: [Destinations { group: 0 }, Bufferizable::DESTINATIONS],
    }

    /// Gives its operand.
    pub struct Alias = "signal.alias" {
        operands: { input: ANY },
        inferred_results: { result: ANY },
        format: "$input attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType],
        interfaces: [ALIAS],
    }

    /// Gives a sorted copy, and says nothing of buffers.
    pub struct Sorted = "signal.sorted" {
        operands: { input: ANY },
        inferred_results: { result: ANY },
        format: "$input attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType],
    }
}

const BUFFERIZE: &str = "one-shot-bufferize{bufferize-function-boundaries buffer-alignment=0 \
                         function-boundary-type-conversion=identity-layout-map}";
const SORT: &str = "%0 = signal.sort %t : (tensor<4xi32>) -> tensor<4xi32>";
const SORT_OF_COPY: &str = "%alloc = memref.alloc() : memref<4xi32> \
                            memref.copy %arg0, %alloc : memref<4xi32> to memref<4xi32> \
                            signal.sort %alloc : (memref<4xi32>) -> ()";

fn context() -> Context {
    let mut cx = tessir::context();
    cx.register(&SIGNAL);
    cx
}

/// A function of `%t` that returns `%0`.
fn function(body: &str) -> String {
    format!(
        "func.func @f(%t: tensor<4xi32>) -> tensor<4xi32> {{ {body} return %0 : tensor<4xi32> }}"
    )
}

#[test]
fn an_op_writes_in_place() {
    let text = run(&context(), BUFFERIZE, &function(SORT));
    assert!(text.contains("{ signal.sort %arg0 : (memref<4xi32>) -> () return %arg0"), "{text}");
}

#[test]
fn a_view_that_is_read_later_costs_a_copy() {
    let sort = SORT.replace("%0", "%1");
    let body = format!("%0 = signal.alias %t : tensor<4xi32> {sort}");
    let text = run(&context(), BUFFERIZE, &function(&body));
    let expected = format!("%0 = signal.alias %arg0 : memref<4xi32> {SORT_OF_COPY} return %0");
    assert!(text.contains(&expected), "{text}");
}

#[test]
fn the_interface_can_be_attached() {
    let (mut cx, text) = (context(), function("%0 = signal.sorted %t : tensor<4xi32>"));
    assert_refused(passes::run(&mut parse(&cx, &text).unwrap(), BUFFERIZE), "was not bufferized");
    cx.attach(Attachment::Interface("signal.sorted", &SORTED)).unwrap();
    let text = run(&cx, BUFFERIZE, &text);
    assert!(text.contains(&format!("{SORT_OF_COPY} return %alloc")), "{text}");
}

#[test]
fn options_that_cannot_hold_are_refused() {
    let cases = [
        ("buffer-alignment=3", "0 or a power of two"),
        ("must-infer-memory-space use-encoding-for-memory-space", "only one of"),
        ("analysis-heuristic=sideways", "sideways"),
        ("unknown-type-conversion=infer-layout-map", "infer-layout-map"),
    ];
    for (options, message) in cases {
        let pass = format!("one-shot-bufferize{{{options}}}");
        assert_refused(passes::run(&mut Module::new(&context()), &pass), message);
    }
}
