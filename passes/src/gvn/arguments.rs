//! Block arguments that always equal another value.

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;
use tessir_engine::analysis::DomTree;
use tessir_engine::interfaces::Undefined;
use tessir_engine::{Block, Ir, Value};

use crate::body::edges::{Edges, erase_arguments, stop_passing};

/// What each edge that can run passes to an argument. `None` stands for the argument itself.
type Incoming = SmallVec<[Option<Value>; 4]>;

/// The arguments that have been replaced. They are erased together, so that a branch changes once.
#[derive(Default)]
pub struct Arguments {
    edges: Edges,
    blocks: Vec<Block>,
    replaced: HashSet<Value>,
}

impl Arguments {
    /// Replaces each argument of `block` that gets only one value, or the same as an earlier one.
    pub fn simplify(&mut self, ir: &mut Ir, block: Block, tree: &DomTree) {
        let Some(all) = self.incoming(ir, block, tree) else { return };
        let (mut seen, before) = (HashMap::new(), self.replaced.len());
        let has_several = all.len() > 1;
        // One argument may be passed to another, so nothing is replaced while the lists are read.
        let mut equal = SmallVec::<[(Value, Value); 4]>::new();
        for (argument, incoming) in block.arguments(ir).zip(all) {
            let value = match only_value(ir, block, tree, &incoming) {
                Some(value) => value,
                None if has_several => *seen.entry((argument.ty(ir), incoming)).or_insert(argument),
                None => argument,
            };
            if value != argument {
                equal.push((argument, value));
            }
        }
        for (argument, value) in equal {
            ir.replace_uses(argument, value);
            self.replaced.insert(argument);
        }
        if self.replaced.len() > before {
            self.blocks.push(block);
        }
    }

    fn incoming(&mut self, ir: &Ir, block: Block, tree: &DomTree) -> Option<Vec<Incoming>> {
        let mut all = vec![Incoming::new(); block.arguments(ir).len()];
        for edge in block.uses(ir) {
            let passed = self.edges.passed(ir, edge)?;
            if tree.is_reachable(edge.op.block(ir)?) {
                for ((incoming, argument), value) in
                    all.iter_mut().zip(block.arguments(ir)).zip(passed)
                {
                    incoming.push(Some(value).filter(|&it| it != argument));
                }
            }
        }
        Some(all)
    }

    pub fn erase_replaced(self, ir: &mut Ir) {
        let is_kept = |argument| !self.replaced.contains(&argument);
        stop_passing(ir, &self.blocks, &is_kept);
        erase_arguments(ir, &self.blocks, &is_kept);
    }
}

/// The one value that is passed, if it is defined before `block`. An undefined one counts as any.
fn only_value(ir: &Ir, block: Block, tree: &DomTree, incoming: &Incoming) -> Option<Value> {
    let is_undefined =
        |it: &Value| it.defining_op(ir).is_some_and(|op| op.interface::<Undefined>(ir).is_some());
    let is_available = |it: &Value| {
        it.block(ir).is_some_and(|home| {
            home != block && (home.parent(ir) != block.parent(ir) || tree.dominates(home, block))
        })
    };
    let mut values = incoming.iter().flatten().copied();
    let mut defined = values.clone().filter(|it| !is_undefined(it));
    match defined.next() {
        Some(first) => {
            Some(first).filter(|it| defined.all(|other| other == *it) && is_available(it))
        }
        None => values.find(is_available),
    }
}
