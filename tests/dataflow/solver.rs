//! What the solver promises to any client.

use std::cell::Cell;

use tessir::analysis::IntRanges;
use tessir::analysis::dataflow::{Fact, Facts, ForwardAnalysis, Lattice, solve};
use tessir::dialect::{cf, scf};
use tessir::{Analysis, Op};

use crate::{parse, seen};

/// The most ops on a chain that leads to a value. This lattice has no top, and does not widen.
#[derive(Clone, PartialEq, Debug)]
struct Depth(u64);

thread_local!(static STEPS: Cell<usize> = const { Cell::new(0) });

impl Lattice for Depth {
    fn join(&self, other: &Self) -> Option<Self> {
        STEPS.set(STEPS.get() + 1);
        Some(Self(self.0.max(other.0)))
    }
}

struct Depths;

impl ForwardAnalysis for Depths {
    type Lattice = Depth;

    fn transfer(&self, op: Op, ir: &Facts<'_, Self>, results: &mut Vec<Fact<Depth>>) {
        let deepest = op.operands(ir).try_fold(0, |deepest, operand| match ir.get(operand) {
            Fact::Unreached => Some(deepest),
            fact => Some(deepest.max(fact.known()?.0)),
        });
        results.push(deepest.map(|it| Depth(it + 1)).into());
    }
}

fn depths(text: &str) -> Vec<Fact<Depth>> {
    let ir = parse(text);
    let solution = solve(&ir, ir.root(), &Depths);
    seen(&ir).into_iter().map(|(value, _)| solution.fact(value).clone()).collect()
}

#[test]
fn a_fact_that_never_settles_is_given_up() {
    let text = r#"
        func.func private @down(%x: i32) -> i32 {
          %y = arith.addi %x, %x : i32
          %z = call @down(%y) : (i32) -> i32
          "test.see"(%x, %z) : (i32, i32) -> ()
          return %z : i32
        }
        %one = arith.constant 1 : i32
        func.call @down(%one) : (i32) -> i32
        %cycle = arith.addi %cycle, %one : i32
        "test.see"(%one, %cycle) : (i32, i32) -> ()"#;
    assert_eq!(
        depths(text),
        [Fact::Unknown, Fact::Unreached, Fact::Known(Depth(1)), Fact::Unknown]
    );
}

#[test]
fn a_loop_that_shifts_its_values_takes_linear_work() {
    const COUNT: usize = 500;
    let list = |item: fn(usize) -> String| (0..COUNT).map(item).collect::<Vec<_>>().join(", ");
    let types = list(|_| "i32".into());
    let text = format!(
        r#"%a = arith.constant 1 : i32
        %b = arith.addi %a, %a : i32
        %r:{COUNT} = scf.for %i = %a to %b step %a iter_args({}) -> ({types}) : i32 {{
          scf.yield {} : {types}
        }}
        "test.see"(%r#0) : (i32) -> ()"#,
        list(|n| format!("%x{n} = %a")),
        list(|n| if n + 1 < COUNT { format!("%x{}", n + 1) } else { "%b".into() }),
    );
    STEPS.set(0);
    assert_eq!(depths(&text), [Fact::Known(Depth(2))]);
    assert!(STEPS.get() < 10 * COUNT, "{} joins", STEPS.get());
}

#[test]
fn an_edge_can_be_dead_between_blocks_that_run() {
    let ir = parse(
        "func.func @f(%x: i8) {
          %low = arith.extui %x : i8 to i32
          %limit = arith.constant 256 : i32
          %fits = arith.cmpi slt, %low, %limit : i32
          cf.cond_br %fits, ^a, ^b
        ^a: cf.br ^b
        ^b: return
        ^c: cf.br ^b
        }",
    );
    let branch = ir.root().walk(&ir).find(|op| op.is::<cf::CondBr>(&ir)).unwrap();
    let blocks: Vec<_> = branch.parent_region(&ir).unwrap().blocks(&ir).collect();
    let ranges = IntRanges::<64>::new(&ir, ir.root());
    let solution = ranges.solution();
    assert_eq!(
        [0, 1, 2, 3].map(|it| solution.is_executable(blocks[it])),
        [true, true, true, false]
    );
    let is_taken =
        |(from, to): (usize, usize)| solution.is_edge_executable(blocks[from], blocks[to]);
    assert_eq!([(0, 1), (0, 2), (1, 2), (3, 2)].map(is_taken), [true, false, true, false]);
}

#[test]
fn an_op_that_is_not_isolated_sees_the_values_around_it() {
    let ir = parse(
        r#"%a = arith.constant 1 : i32
        scf.execute_region { %b = arith.addi %a, %a : i32  "test.see"(%b) : (i32) -> ()  scf.yield }"#,
    );
    let inner = ir.root().walk(&ir).find(|op| op.is::<scf::ExecuteRegion>(&ir)).unwrap();
    assert_eq!(solve(&ir, inner, &Depths).fact(seen(&ir)[0].0), &Fact::Known(Depth(2)));
}
