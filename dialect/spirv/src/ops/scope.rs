//! Where ops can appear.

use tessir_engine::{Flags, Ir, Op, Trait};

use super::{Graph, Loop, Selection};

/// The op is directly in a symbol table. A function that a pass works on alone has no parent.
pub(crate) const IN_MODULE: Trait =
    Trait::Holds("op must appear in a module-like op's block", |op, ir| {
        op.parent(ir).is_none_or(|parent| parent.has(ir, Flags::SYMBOL_TABLE))
    });

/// The op is in a function of any dialect.
pub(crate) const IN_FUNCTION: Trait =
    Trait::Holds("op must appear in a function-like op's block", |op, ir| {
        // A selection or a loop has been checked itself, so the search is short at any depth.
        let is_checked = |parent: Op| parent.is::<Selection>(ir) || parent.is::<Loop>(ir);
        within_module(op, ir).any(|parent| parent.has(ir, Flags::FUNCTION) || is_checked(parent))
    });

/// The op is in a [`Graph`].
pub(super) const IN_GRAPH: Trait =
    Trait::Holds("op must appear in a spirv.ARM.Graph op's block", |op, ir| {
        within_module(op, ir).any(|parent| parent.is::<Graph>(ir))
    });

/// The ops that `op` is in, innermost first, inside the nearest symbol table.
fn within_module(op: Op, ir: &Ir) -> impl Iterator<Item = Op> {
    op.ancestors(ir).take_while(|parent| !parent.has(ir, Flags::SYMBOL_TABLE))
}
