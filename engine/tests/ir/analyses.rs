//! Dominance, equivalence and symbol tables.

use proptest::prelude::*;
use tessir_engine::analysis::{DomTree, Dominance, SymbolTable};
use tessir_engine::*;

use crate::toy::{Binary, Func, Scope};
use crate::{all, parse, seeded};

/// Whether a path leads from block 0 to `target` without going through `avoided`.
fn reaches(edges: &[Vec<usize>], target: usize, avoided: Option<usize>) -> bool {
    let (mut seen, mut pending) = (vec![false; edges.len()], vec![0]);
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && !std::mem::replace(&mut seen[block], true) {
            pending.extend(&edges[block]);
        }
    }
    seen[target]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_tree_agrees_with_the_definition(edges in (2..14_usize).prop_flat_map(|count| {
        prop::collection::vec(prop::collection::vec(1..count, 1..4), count)
    })) {
        let block = |(number, targets): (usize, &Vec<usize>)| {
            let targets: Vec<_> = targets.iter().map(|target| format!("^b{target}")).collect();
            format!("^b{number}: \"x.br\"()[{}] : () -> ()\n", targets.join(", "))
        };
        let module = parse(&format!("toy.func @f {{ {} }}", edges.iter().enumerate().map(block).collect::<String>()));
        let region = all::<Func>(&module)[0].body(&module);
        let (tree, blocks) = (DomTree::new(&module, region), region.blocks(&module).collect::<Vec<_>>());
        for (b, &below) in blocks.iter().enumerate() {
            prop_assert_eq!(tree.is_reachable(below), reaches(&edges, b, None));
            for (a, &above) in blocks.iter().enumerate() {
                prop_assert_eq!(tree.dominates(above, below), !reaches(&edges, b, Some(a)));
            }
        }
        let order = tree.preorder();
        for (at, &(above, count)) in order.iter().enumerate() {
            prop_assert!(order[at + 1..=at + count].iter().all(|it| tree.dominates(above, it.0)));
            prop_assert!(order[at + count + 1..].iter().all(|it| !tree.dominates(above, it.0)));
        }
    }
}

const SCOPES: &str = "toy.func @f { ^bb0(%x: i32, %y: i32):
    toy.scope loud { %a = toy.add %x, %y : i32  %b = toy.sub %a, %x : i32 }
    toy.scope loud { %a = toy.add %y, %x : i32  %b = toy.sub %a, %x : i32 }
    toy.scope loud { %a = toy.add %x, %y : i32  %b = toy.sub %x, %a : i32 }
    toy.return }";

#[test]
fn a_value_is_available_after_it_in_its_own_region() {
    let module = parse(SCOPES);
    let (ops, mut dominance) = (all::<Binary>(&module), Dominance::default());
    let available =
        ops.iter().map(|user| dominance.is_available(&module, ops[0].result(&module), **user));
    assert_eq!(available.collect::<Vec<_>>(), [false, true, false, false, false, false]);
}

#[test]
fn equivalence_looks_into_regions_and_knows_what_commutes() {
    let module = parse(SCOPES);
    let scopes = all::<Scope>(&module);
    let hash = |op: Scope| op.structural_hash(&module);
    assert!(scopes[0].is_equivalent_to(&module, *scopes[1]) && hash(scopes[0]) == hash(scopes[1]));
    assert!(!scopes[0].is_equivalent_to(&module, *scopes[2]));
}

#[test]
fn a_table_resolves_nested_names_and_renames_clashes() {
    let mut module = parse("toy.func @f {} module @m { toy.func @f {} }");
    let (mut table, functions) = (SymbolTable::new(&module, module.root()), all::<Func>(&module));
    let resolve = |text| table.resolve(&module, Attr::parse(&module, text).unwrap());
    assert_eq!(
        ["@f", "@m::@f", "@f::@f"].map(resolve),
        [Some(*functions[0]), Some(*functions[1]), None]
    );

    let copy =
        module.clone_op(functions[0], InsertPoint::After(*functions[0]), &mut Mapping::default());
    assert_eq!(table.insert(&mut module, copy), Attr::string(&module, "f_0"));
    module.verify().unwrap();
}
