//! Terminators that pass values to the arguments of their successors.

use super::{Arity, DeclarationError, Folder, Interface, OpDef};
use crate::diagnostic::Result;
use crate::ir::{Block, Ir, Op, Value, ValueRange, Values};

/// The interface of a terminator that passes operands to its successors' arguments.
pub struct Branch {
    /// Which operands go to each successor.
    pub forwarding: Forwarding,
    /// The successor that is taken, if the constant operands decide that.
    pub taken: fn(Op, &Folder<'_>) -> Option<Block>,
}

/// Which operands a branch passes to each successor.
pub enum Forwarding {
    /// The operand groups with these names, one for each successor.
    Groups(&'static [&'static str]),
    /// What these functions, given a successor's position, read and replace.
    #[allow(missing_docs)]
    Custom {
        get: for<'a> fn(Op, &'a Ir, usize) -> ValueRange<'a>,
        set: fn(Op, &mut Ir, usize, &[Value]),
    },
    /// For an op with any number of successors, whose lists cost as much to find or to replace one
    /// at a time as all at once.
    #[allow(missing_docs)]
    Many {
        get: for<'a> fn(Op, &'a Ir, usize) -> ValueRange<'a>,
        get_all: for<'a> fn(Op, &'a Ir) -> Vec<ValueRange<'a>>,
        set_all: fn(Op, &mut Ir, &[Values]),
    },
}

impl Branch {
    pub(crate) fn forwarded_groups(def: &OpDef) -> Vec<usize> {
        let Some(Self { forwarding: Forwarding::Groups(names), .. }) = def.interface() else {
            return Vec::new();
        };
        names.iter().filter_map(|name| def.operand_group(name)).collect()
    }

    /// The operands that `op` passes to its successor at `position`.
    pub fn operands<'a>(&self, op: Op, ir: &'a Ir, position: usize) -> ValueRange<'a> {
        match self.forwarding {
            Forwarding::Groups(names) => {
                let def = op.def(ir);
                // The plan knows nothing of an attached interface.
                let known = def.plan().forwarded_groups.get(position).copied();
                let group = known.or_else(|| def.operand_group(names[position]));
                op.operand_group(ir, group.expect("the op declares the forwarded operands"))
            }
            Forwarding::Custom { get, .. } | Forwarding::Many { get, .. } => get(op, ir, position),
        }
    }

    /// Replaces the operands that `op` passes to its successor at `position`.
    pub fn set_operands(&self, op: Op, ir: &mut Ir, position: usize, values: &[Value]) {
        match self.forwarding {
            Forwarding::Groups(names) => ir.set_operand_group(op, names[position], values),
            Forwarding::Custom { set, .. } => set(op, ir, position, values),
            Forwarding::Many { get_all, set_all, .. } => {
                let mut lists: Vec<_> = get_all(op, ir).iter().map(ValueRange::to_vec).collect();
                lists[position] = values.into();
                set_all(op, ir, &lists);
            }
        }
    }

    /// Each successor of `op`, with the operands that are passed to it.
    pub fn edges<'a>(&self, op: Op, ir: &'a Ir) -> impl Iterator<Item = (Block, ValueRange<'a>)> {
        let mut all = match self.forwarding {
            Forwarding::Many { get_all, .. } => Some(get_all(op, ir).into_iter()),
            _ => None,
        };
        op.successors(ir).enumerate().map(move |(position, successor)| {
            (
                successor,
                all.as_mut()
                    .and_then(Iterator::next)
                    .unwrap_or_else(|| self.operands(op, ir, position)),
            )
        })
    }

    /// Lets `edit` change what `op` passes to each successor.
    pub fn edit_operands(&self, op: Op, ir: &mut Ir, edit: impl Fn(&Ir, Block, &mut Values)) {
        let edited = self.edges(op, ir).map(|(successor, passed)| {
            let mut values = passed.to_vec();
            edit(ir, successor, &mut values);
            values
        });
        let lists: Vec<Values> = edited.collect();
        match self.forwarding {
            Forwarding::Many { set_all, .. } => set_all(op, ir, &lists),
            _ => lists.iter().enumerate().for_each(|(at, it)| self.set_operands(op, ir, at, it)),
        }
    }
}

impl Interface for Branch {
    fn check_declaration(&self, def: &OpDef) -> std::result::Result<(), DeclarationError> {
        let Forwarding::Groups(names) = self.forwarding else { return Ok(()) };
        let singles = def.successors.iter().filter(|it| it.arity == Arity::One).count();
        let problem = match names.iter().find(|name| def.operand_group(name).is_none()) {
            Some(name) => format!("forwards `{name}`, which is not one of its operands"),
            None if names.len() == singles && singles == def.successors.len() => return Ok(()),
            None => "must forward one group of operands to each successor".into(),
        };
        Err(DeclarationError::new(def.name, problem))
    }

    fn verify(&self, op: Op, ir: &Ir) -> Result {
        if op.operands(ir).is_empty() && op.successors(ir).all(|it| it.arguments(ir).is_empty()) {
            return Ok(());
        }
        for (position, (successor, passed)) in self.edges(op, ir).enumerate() {
            let expected = successor.arguments(ir);
            if passed.len() != expected.len() {
                let (passed, expected) = (passed.len(), expected.len());
                let message = format!(
                    "branch has {passed} operands for successor #{position}, but target block has {expected}"
                );
                return Err(op.bare_error(ir, message));
            }
            if let Some(argument) = passed.types().zip(expected.types()).position(|(a, b)| a != b) {
                let message =
                    format!("type mismatch for bb argument #{argument} of successor #{position}");
                return Err(op.bare_error(ir, message));
            }
        }
        Ok(())
    }
}
