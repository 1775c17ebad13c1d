//! Analyses that use each other.

use std::rc::Rc;

use tessir_engine::analysis::{Analyses, Cfg, DomTree, Frontiers, LoopForest};
use tessir_engine::*;

use crate::toy::Func;
use crate::{all, parse};

const LOOP: &str = r#"toy.func @f {
    "x.br"()[^loop] : () -> ()
    ^loop: "x.br"()[^loop, ^exit] : () -> ()
    ^exit: toy.return }"#;

/// How many ops are in loops.
struct LoopedOps(usize);

impl Analysis for LoopedOps {
    fn compute(ir: &Ir, op: Op, analyses: &mut Analyses) -> Self {
        let forest = analyses.get::<LoopForest>(ir);
        let is_looped = |op: &Op| forest.innermost(op.block(ir).unwrap()).is_some();
        Self(op.walk(ir).filter(is_looped).count())
    }
}

fn function() -> (Module, Op) {
    let module = parse(LOOP);
    let op = *all::<Func>(&module)[0];
    (module, op)
}

/// Which of the graph, the loops and the count are the same after a change and then `finish`.
fn survivors(finish: fn(&mut Analyses, &Ir)) -> [bool; 3] {
    let (mut ir, op) = function();
    let mut analyses = Analyses::new(op);
    let count = analyses.get::<LoopedOps>(&ir);
    let (forest, cfg) = (analyses.get::<LoopForest>(&ir), analyses.get::<Cfg>(&ir));
    ir.set_location(op, Location::UNKNOWN);
    finish(&mut analyses, &ir);
    [
        Rc::ptr_eq(&cfg, &analyses.get(&ir)),
        Rc::ptr_eq(&forest, &analyses.get(&ir)),
        Rc::ptr_eq(&count, &analyses.get(&ir)),
    ]
}

#[test]
fn an_analysis_expires_with_what_it_was_computed_from() {
    assert_eq!(survivors(|_, _| {}), [false; 3]);
    assert_eq!(survivors(Analyses::preserve::<LoopedOps>), [false; 3]);
    assert_eq!(survivors(Analyses::preserve::<Cfg>), [true, true, false]);
    let both = |analyses: &mut Analyses, ir: &Ir| {
        analyses.preserve::<LoopedOps>(ir);
        analyses.preserve::<Cfg>(ir);
    };
    assert_eq!(survivors(both), [true; 3]);
}

#[test]
fn changing_an_analysis_leaves_its_handles_alone() {
    let (ir, op) = function();
    let mut analyses = Analyses::new(op);
    analyses.get_mut::<LoopedOps>(&ir).0 += 10;
    let held = analyses.get::<LoopedOps>(&ir);
    assert_eq!([held.0, analyses.get_mut::<LoopedOps>(&ir).0], [11, 1]);
    assert_eq!(LoopedOps::new(&ir, op).0, 1);
}

#[test]
fn a_pass_holds_several_and_cannot_preserve_what_an_earlier_one_broke() {
    static STEP: PassDef = PassDef::new("step", "", |_| unreachable!("instances are given"));
    let mut manager = PassManager::new();
    let functions = manager.nest("toy.func");
    functions.add_instance(&STEP, |_: Op, ir: &mut Ir, cx: &mut PassContext| {
        let (tree, forest) =
            (cx.analyses().get::<DomTree>(ir), cx.analyses().get::<LoopForest>(ir));
        let frontiers = cx.analyses().get::<Frontiers>(ir);
        let [_, header, exit] = *forest.order() else { panic!("there are three blocks") };
        let branch = header.last_op(ir).unwrap();
        ir.set_successor(branch, 0, exit);
        assert!(tree.dominates(header, exit) && frontiers.frontier(header) == [header]);
        Ok(())
    });
    functions.add_instance(&STEP, |_: Op, ir: &mut Ir, cx: &mut PassContext| {
        cx.preserve::<Cfg>(ir);
        assert_eq!(cx.analysis::<LoopForest>(ir).loops().len(), 0);
        Ok(())
    });
    manager.run(&mut parse(LOOP)).unwrap();
}

#[test]
#[should_panic = "in a cycle: ir::analysis_cache::Hen -> ir::analysis_cache::Egg -> ir::analysis_cache::Hen"]
fn a_cycle_names_its_members() {
    let (ir, op) = function();
    Analyses::new(op).get::<Hen>(&ir);
}

struct Hen;
struct Egg;

impl Analysis for Hen {
    fn compute(ir: &Ir, _: Op, analyses: &mut Analyses) -> Self {
        analyses.get::<Egg>(ir);
        Self
    }
}

impl Analysis for Egg {
    fn compute(ir: &Ir, _: Op, analyses: &mut Analyses) -> Self {
        analyses.get::<Hen>(ir);
        Self
    }
}

#[test]
#[should_panic = "must implement `new` or `compute`"]
fn an_analysis_must_say_how_it_is_computed() {
    struct Empty;
    impl Analysis for Empty {}
    let (ir, op) = function();
    Analyses::new(op).get::<Empty>(&ir);
}
