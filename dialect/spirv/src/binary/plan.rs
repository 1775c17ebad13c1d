//! What each op in a function is in a binary.

use std::sync::OnceLock;

use hashbrown::HashMap;
use tessir_engine::{OpDef, OpKind};

use crate::grammar::Class;
pub(super) use crate::instructions::Regular;
use crate::instructions::{ContinueBlock, GrammarOp, LoopHeader, MergeBlock, SelectionHeader};
use crate::*;

/// What an op in a function is in a binary.
pub(super) enum Plan {
    /// One instruction, whose operands are the op's operands and attributes.
    Regular(&'static Regular),
    /// One instruction, whose operands are the arguments of a [`GrammarOp`].
    Grammar,
    // These stand for something that is declared outside the function.
    Constant,
    Replicate,
    Undef,
    Reference,
    SpecOperation,
    GraphConstant,
    // These are control flow.
    Branch,
    BranchConditional,
    Switch,
    Selection,
    Loop,
    Merge,
    Marker,
    GraphOutputs,
}

fn plans() -> &'static HashMap<&'static OpDef, Plan> {
    static PLANS: OnceLock<HashMap<&'static OpDef, Plan>> = OnceLock::new();
    PLANS.get_or_init(|| {
        let irregular = [
            (Constant::def(), Plan::Constant),
            (ConstantCompositeReplicateEXT::def(), Plan::Replicate),
            (Undef::def(), Plan::Undef),
            (AddressOf::def(), Plan::Reference),
            (ReferenceOf::def(), Plan::Reference),
            (SpecConstantOperation::def(), Plan::SpecOperation),
            (GraphConstant::def(), Plan::GraphConstant),
            (Branch::def(), Plan::Branch),
            (BranchConditional::def(), Plan::BranchConditional),
            (Switch::def(), Plan::Switch),
            (Selection::def(), Plan::Selection),
            (Loop::def(), Plan::Loop),
            (Merge::def(), Plan::Merge),
            (SelectionHeader::def(), Plan::Marker),
            (LoopHeader::def(), Plan::Marker),
            (MergeBlock::def(), Plan::Marker),
            (ContinueBlock::def(), Plan::Marker),
            (GraphOutputs::def(), Plan::GraphOutputs),
        ];
        let regular = Regular::all().iter().filter(|it| it.instruction.class != Class::ModeSetting);
        regular.map(|it| (it.def, Plan::Regular(it))).chain(irregular).collect()
    })
}

impl Plan {
    /// The plan of an op, unless it cannot be in a function of a binary.
    pub fn of(def: &'static OpDef) -> Option<&'static Self> {
        plans().get(def).or_else(|| GrammarOp::declares(def).then_some(&Self::Grammar))
    }
}

#[cfg(test)]
mod tests {
    use tessir_engine::Flags;

    use super::*;

    #[test]
    fn every_op_in_a_function_has_a_plan() {
        let outside = [
            EntryPoint::def(),
            ExecutionModeOp::def(),
            ExecutionModeId::def(),
            GraphEntryPoint::def(),
            Yield::def(),
        ];
        let is_lost = |def: &&'static OpDef| {
            !def.has(Flags::SYMBOL) && !outside.contains(def) && Plan::of(def).is_none()
        };
        assert_eq!(DIALECT.op_defs().filter(is_lost).collect::<Vec<_>>(), Vec::<&OpDef>::new());
    }
}
