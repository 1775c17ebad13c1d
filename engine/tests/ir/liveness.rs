//! Liveness, and the values that regions capture.

use std::fmt::Write;

use proptest::prelude::*;
use tessir_engine::analysis::Liveness;
use tessir_engine::*;

use crate::{context, parse, seeded};

/// The definition: some path from after `op` has a use of `value` before its definition.
fn is_used_after(ir: &Ir, value: Value, op: Op) -> bool {
    let (mut pending, mut seen) = (vec![op], Vec::new());
    while let Some(op) = pending.pop() {
        let entered = op.successors(ir).filter(|it| !it.arguments(ir).any(|it| it == value));
        for next in op.next(ir).into_iter().chain(entered.filter_map(|it| it.first_op(ir))) {
            if next.walk(ir).chain([next]).any(|it| it.operands(ir).any(|it| it == value)) {
                return true;
            }
            if value.defining_op(ir) != Some(next) && !seen.contains(&next) {
                seen.push(next);
                pending.push(next);
            }
        }
    }
    false
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn liveness_is_what_paths_give(blocks in prop::collection::vec(any::<[u8; 4]>(), 1..8)) {
        let mut text = String::from("\"x.f\"() ({ ^entry: \"x.br\"()[^b0] : () -> ()\n");
        for (n, choices) in blocks.iter().enumerate() {
            let [a, b, left, right] = choices.map(|it| usize::from(it) % blocks.len());
            write!(text, "^b{n}(%a{n}: i1): \"x.nop\"() : () -> ()\n %v{n} = \"x.def\"(%a{a}) : (i1) -> i1\n").unwrap();
            writeln!(text, "\"x.nest\"() ({{ \"x.use\"(%v{b}) : (i1) -> () }}) : () -> ()").unwrap();
            writeln!(text, "\"x.br\"()[^b{left}, ^b{right}] : () -> ()").unwrap();
        }
        // Liveness does not rely on dominance, so the text need not have it.
        let options = text::ParseOptions { verify: false, ..Default::default() };
        let ir = Module::parse(&context(), (text + "}) : () -> ()").as_bytes(), &options).unwrap();
        let function = ir.body().first_op(&ir).unwrap();
        let (liveness, body) = (Liveness::new(&ir, function), function.region(&ir, 0));
        let defined = |block: Block| block.arguments(&ir).chain(block.ops(&ir).flat_map(|op| op.results(&ir)));
        let values: Vec<Value> = body.blocks(&ir).flat_map(defined).collect();
        for (op, &value) in body.ops(&ir).flat_map(|op| values.iter().map(move |it| (op, it))) {
            prop_assert_eq!(liveness.is_live_after(&ir, value, op), is_used_after(&ir, value, op));
        }
        for block in body.blocks(&ir) {
            let live_after = |op| Vec::from_iter(values.iter().copied().filter(|&it| is_used_after(&ir, it, op)));
            prop_assert_eq!(liveness.live_out(block), live_after(block.last_op(&ir).unwrap()));
            let mut live_in = live_after(block.first_op(&ir).unwrap());
            live_in.retain(|it| it.block(&ir) != Some(block));
            prop_assert_eq!(liveness.live_in(block), live_in);
        }
    }
}

const NEST: &str = r#""x.f"() ({
  %a, %b, %c = "x.def"() : () -> (i1, i1, i1)
  %r = "x.loop"(%c) ({
  ^body(%i: i1):
    %own = "x.use"(%b, %i, %b) : (i1, i1, i1) -> i1
    "x.yield"(%own) : (i1) -> ()
  }, {
    "x.use"(%a, %b) : (i1, i1) -> ()
  }) : (i1) -> i1
  "x.return"(%r) : (i1) -> ()
}) : () -> ()"#;

#[test]
fn a_captured_value_is_live_all_through_the_op() {
    let ir = parse(NEST);
    let [function, def, nest, user, exit, ..] = ir.all::<Op>()[..] else { panic!() };
    let liveness = Liveness::new(&ir, function);
    let is_live =
        |value: Value| [user, exit, nest].map(|op| liveness.is_live_after(&ir, value, op));
    assert_eq!(is_live(def.result(&ir, 1)), [true, true, false]);
    assert_eq!(is_live(user.result(&ir, 0)), [true, false, false]);
    assert_eq!(is_live(nest.result(&ir, 0)), [false, false, true]);
}

#[test]
fn captured_values_come_once_in_the_order_of_use() {
    let ir = parse(NEST);
    let [function, def, nest, ..] = ir.all::<Op>()[..] else { panic!() };
    let [a, b] = [0, 1].map(|position| def.result(&ir, position));
    assert_eq!(nest.captured_values(&ir), [b, a]);
    assert_eq!(nest.region(&ir, 0).captured_values(&ir), [b]);
    assert_eq!(nest.region(&ir, 1).captured_values(&ir), [a, b]);
    assert_eq!(function.captured_values(&ir), []);
}
