//! The cases of `cf.switch`.

use tessir_engine::interfaces::Branch;
use tessir_engine::number::Int;
use tessir_engine::{
    Attr, Block, Builder, Folder, Ir, Op, OpView, Result, Value, ValueRange, Values,
};

use super::Switch;
use tessir_dialect_common::switch::{FORWARDING, SwitchLike, Words, values_attr};

/// Where a branch goes, and what it passes.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Target {
    /// The successor.
    pub block: Block,
    /// The values of its arguments.
    pub arguments: Values,
}

/// A case of a switch.
#[derive(Clone, Debug)]
pub struct Case {
    /// The value of the flag.
    pub value: Int,
    /// Where the switch then goes.
    pub target: Target,
}

impl Switch {
    /// Makes a switch with these cases.
    pub fn with_cases(b: &mut Builder<'_>, flag: Value, default: &Target, cases: &[Case]) -> Self {
        let targets = || cases.iter().map(|case| &case.target);
        let arguments: Values = targets().flat_map(|it| it.arguments.iter().copied()).collect();
        let sizes: Vec<i32> = targets().map(|it| it.arguments.len() as i32).collect();
        let blocks: Vec<Block> = targets().map(|it| it.block).collect();
        let sizes = Attr::i32_array(b, &sizes);
        let values = values_attr(b, flag.ty(b), cases.iter().map(|case| &case.value));
        Self::build(b, flag, &default.arguments, &arguments, sizes, default.block, &blocks)
            .set_case_values(b, values)
    }

    /// Where the switch goes if no case applies.
    pub fn default_target(self, ir: &Ir) -> Target {
        Target { block: self.default_dest(ir), arguments: self.default_arguments(ir).to_vec() }
    }

    /// The cases, in order.
    pub fn cases(self, ir: &Ir) -> impl Iterator<Item = Case> {
        self.values(ir).zip(self.case_edges(ir)).map(|(value, (block, arguments))| Case {
            value,
            target: Target { block, arguments: arguments.to_vec() },
        })
    }

    /// The value of each case.
    pub(super) fn values(self, ir: &Ir) -> impl Iterator<Item = Int> {
        SwitchLike(*self).values(ir)
    }

    /// The successor of each case, and the operands passed to it.
    pub(super) fn case_edges(self, ir: &Ir) -> impl Iterator<Item = (Block, ValueRange<'_>)> {
        SwitchLike(*self).case_edges(ir)
    }

    /// The position of the successor that is taken if the flag is `flag`.
    pub(super) fn position_for(self, ir: &Ir, flag: &Int) -> usize {
        self.values(ir).position(|value| value == *flag).map_or(0, |case| case + 1)
    }
}

pub(super) const BRANCH: Branch = Branch { forwarding: FORWARDING, taken };

fn taken(op: Op, ir: &Folder<'_>) -> Option<Block> {
    let op = Switch::wrap(op);
    if op.case_values(ir).is_none() {
        return Some(op.default_dest(ir));
    }
    let flag = ir.constant(op.flag(ir))?.as_integer(ir)?;
    Some(op.successor(ir, op.position_for(ir, &flag)))
}

pub(super) fn verify(op: Op, ir: &Ir) -> Result {
    let (value, values, targets) = ("case value", "case values", "case destinations");
    SwitchLike(op).verify(ir, Words { value, values, targets })
}
