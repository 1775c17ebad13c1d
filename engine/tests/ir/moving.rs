//! Code goes from one function to another in the same way, whichever arenas they are in.

use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::prelude::*;
use tessir_engine::text::PrintOptions;
use tessir_engine::*;

use crate::toy::{Add, Func, Return};
use crate::{all, context, parse, seeded};

/// A module of some functions, with others of `gap` bytes between them.
struct Sample {
    module: Module,
    functions: Vec<Func>,
}

impl Sample {
    fn new(gap: usize) -> Self {
        let function = |n| {
            format!(
                "toy.func @f{n} {{\n^bb0(%x: i32, %c: i1):\n  %a = toy.add %x, %x : i32\n  \
                 toy.scope loud {{ %p:2 = toy.pack %a : (i32) -> (i32, i32) }}\n  toy.fork %c, ^next(%a : i32), ^end\n\
                 ^next(%y: i32):\n  %b = toy.max %y, %a : i32\n  toy.return %b : i32\n^end:\n  toy.return\n}}\n\
                 toy.func @gap{n} {{ toy.return }} // {}\n",
                " ".repeat(gap)
            )
        };
        let module = parse(&(0..5).map(function).collect::<String>());
        Self { functions: all::<Func>(&module).into_iter().step_by(2).collect(), module }
    }

    fn both() -> [Self; 2] {
        [Self::new(0), Self::new(70_000)]
    }

    /// All that can be seen: the text, the errors and the order of each value's uses.
    fn state(&self) -> (String, Result, Vec<Vec<(usize, usize)>>) {
        let (ir, options) = (&self.module, PrintOptions { generic: true, ..Default::default() });
        let ops: Vec<Op> = ir.root().walk(ir).collect();
        let place = |it: Use| (ops.iter().position(|&op| op == it.op).unwrap(), it.position);
        let uses =
            ops.iter().flat_map(|op| op.results(ir)).map(|it| it.uses(ir).map(place).collect());
        (String::from_utf8(ir.root().to_text(ir, &options)).unwrap(), ir.verify(), uses.collect())
    }
}

#[test]
fn a_region_moves_into_a_new_function_and_then_gets_arguments_for_what_it_captured() {
    let outline = |Sample { mut module, functions }| {
        let (old, scope) = (functions[3], all::<crate::toy::Scope>(&module)[3]);
        let name = Attr::string(&module, "outlined");
        let new = Func::build(&mut Builder::before(&mut module, *old), name);
        let (from, to) = (scope.body(&module), new.body(&module));
        let entry = from.entry(&module).unwrap();
        let [user, end] = [entry.first_op(&module).unwrap(), entry.last_op(&module).unwrap()];
        let captured = user.operand(&module, 0);
        module.move_blocks(from, to, None);

        assert_eq!((to.entry(&module), user.operand(&module, 0)), (Some(entry), captured));
        assert!(captured.users(&module).any(|op| op == user));
        let argument = module.add_argument(entry, Type::I32, Location::UNKNOWN);
        module.replace_uses_if(captured, argument, |ir, it| new.contains(ir, it.op));
        Return::build(&mut Builder::before(&mut module, end), &[]);
        module.erase_ops(&[end, *scope]);
        module.verify().unwrap();

        let mut bytes = Vec::new();
        module.write_bytecode(&mut bytes, &Default::default()).unwrap();
        let read = Module::from_bytecode(&context(), &bytes, &Default::default()).unwrap();
        assert_eq!(read.to_string(), module.to_string());
        module.to_string()
    };
    let [small, large] = Sample::both().map(outline);
    assert!(
        small.contains("@outlined {\n  ^bb0(%arg0: i32):\n    %0:2 = toy.pack %arg0"),
        "{small}"
    );
    assert_eq!(small, large);
}

#[test]
fn a_value_of_another_function_is_an_error_of_the_verifier() {
    for Sample { mut module, .. } in Sample::both() {
        let sums = all::<Add>(&module);
        let foreign = sums[0].result(&module);
        module.set_operand(sums[4], 0, foreign);
        let error = module.verify().unwrap_err().to_string();
        assert!(error.contains("using value defined outside the region"), "{error}");
    }
}

#[test]
fn an_erased_op_is_caught_after_it_has_moved() {
    for Sample { mut module, .. } in Sample::both() {
        let (sums, packs) = (all::<Add>(&module), all::<crate::toy::Pack>(&module));
        module.move_op(packs[0], InsertPoint::After(*sums[4]));
        module.erase_ops(&[*packs[0], *packs[4]]);
        let value = sums[4].result(&module);
        for _ in 0..4 {
            Add::build(&mut Builder::before(&mut module, *sums[4]), value, value);
        }
        assert!(!module.contains(*packs[0]) && !module.contains(*packs[4]));
    }
}

#[test]
fn work_on_one_function_cannot_reach_its_neighbours_at_any_size() {
    let trespasses: [fn(&mut Ir, Op); 5] = [
        |ir, op| _ = op.next(ir),
        |ir, op| _ = op.parent(ir).unwrap().walk(ir).count(),
        |ir, op| ir.set_attr(op.parent(ir).unwrap(), "my.mark", Attr::UNIT),
        |ir, op| _ = Return::build(&mut Builder::before(ir, op), &[]),
        |ir, op| ir.erase_op(op),
    ];
    for trespass in trespasses {
        for Sample { mut module, functions } in Sample::both() {
            let work = || {
                module.change_in_parallel(&[*functions[2]], &mut (), |ir, (), op| trespass(ir, op))
            };
            let panic = catch_unwind(AssertUnwindSafe(work)).unwrap_err();
            assert!(panic.downcast_ref::<&str>().unwrap().contains("cannot see those beside it"));
        }
    }
}

/// Makes one change, whose kind and whose ops `choices` pick.
fn change(Sample { module, functions }: &mut Sample, [kind, a, b]: [usize; 3]) {
    let ops: Vec<Op> = functions.iter().flat_map(|it| it.walk(module)).collect();
    let results: Vec<Value> = ops.iter().flat_map(|op| op.results(module)).collect();
    let (op, other) = (ops[a % ops.len()], ops[b % ops.len()]);
    let (Some(&first), Some(&second)) =
        (results.get(a % results.len().max(1)), results.get(b % results.len().max(1)))
    else {
        return;
    };
    let (block, region) = (op.block(module).unwrap(), other.parent_region(module).unwrap());
    match kind % 8 {
        0 if !op.contains(module, other) => module.move_op(op, InsertPoint::After(other)),
        1 if !block.walk(module).any(|it| it == other) => module.move_block(block, region, None),
        2 if !op.operands(module).is_empty() => module.set_operand(op, 0, second),
        3 => module.replace_uses(first, second),
        4 => _ = Add::build(&mut Builder::before(module, op), first, second),
        5 if op.successor_count(module) > 0 => {
            let target = other.block(module).unwrap();
            module.set_successor(op, 0, target)
        }
        6 => _ = module.clone_op(op, InsertPoint::Before(other), &mut Mapping::default()),
        7 if op.region_count(module) == 0 && !op.is_used(module) => module.erase_op(op),
        _ => {}
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_changes_give_the_same_at_any_size(changes in prop::collection::vec([0..1000usize, 0..1000, 0..1000], 1..24)) {
        let [mut small, mut large] = Sample::both();
        for choices in changes {
            change(&mut small, choices);
            change(&mut large, choices);
            prop_assert_eq!(small.state(), large.state());
        }
    }
}
