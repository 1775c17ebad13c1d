//! Selections, negations and the conditions of branches.

use tessir_dialect::spirv;
use tessir_dialect::spirv::instructions::op_def;
use tessir_dialect::spirv::opcode::*;
use tessir_engine::{Folded, Folder, Op, Value};

use super::Simplifier;

/// Pairs of comparisons of which exactly one holds.
const OPPOSITES: [(u32, u32); 7] = [
    (LogicalEqual, LogicalNotEqual),
    (IEqual, INotEqual),
    (ULessThan, UGreaterThanEqual),
    (SLessThan, SGreaterThanEqual),
    (UGreaterThan, ULessThanEqual),
    (SGreaterThan, SLessThanEqual),
    (FOrdEqual, FUnordNotEqual),
];

impl Simplifier<'_> {
    fn boolean(&self, value: Value) -> Option<bool> {
        self.splat_constant(value)?.as_bool()
    }

    pub(super) fn select(&mut self, op: Op) -> Option<Value> {
        let ([condition, yes, no], ty) = (self.operands(op), self.ty());
        if self.is_undefined(yes) || self.is_undefined(condition) {
            return Some(no);
        }
        if self.is_undefined(no) {
            return Some(yes);
        }
        if let Some([opposite]) = self.made_by(condition, LogicalNot) {
            return Some(self.emit::<spirv::Select>(ty, &[opposite, no, yes]));
        }
        if let Some(single) = self.repeated(condition).filter(|_| self.target.selects_composites())
        {
            return Some(self.emit::<spirv::Select>(ty, &[single, yes, no]));
        }
        // `c ? (c ? x : y) : z = c ? x : z`
        for (position, arm) in [(1, yes), (2, no)] {
            if let Some(inner) = self.made_by::<3>(arm, Select).filter(|it| it[0] == condition) {
                self.set_operand(op, position, inner[position]);
                return self.fold(op);
            }
        }
        if condition.ty(self) != ty {
            return None;
        }
        let if_true = self.boolean(yes).or((yes == condition).then_some(true));
        let if_false = self.boolean(no).or((no == condition).then_some(false));
        match (if_true, if_false) {
            (Some(true), Some(false)) => Some(condition),
            (Some(false), Some(true)) => Some(self.emit::<spirv::LogicalNot>(ty, &[condition])),
            (Some(true), _) => Some(self.emit::<spirv::LogicalOr>(ty, &[condition, no])),
            (_, Some(false)) => Some(self.emit::<spirv::LogicalAnd>(ty, &[condition, yes])),
            _ => None,
        }
    }

    /// `!(x < y) = x >= y`
    pub(super) fn not(&mut self, op: Op) -> Option<Value> {
        let [operand] = self.operands(op);
        let (opcode, inner) = self.source(operand).filter(|_| self.has_one_user(operand))?;
        let mut pairs = OPPOSITES.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        let opposite = op_def(pairs.find(|it| it.0 == opcode)?.1)?;
        Some(self.emit_kind(opposite, self.ty(), &self.operands::<2>(inner)))
    }

    /// `(c ? 1 : 0) != 0 = c`: a comparison of constants depends only on how they were selected.
    pub(super) fn compare_selected(&mut self, op: Op) -> Option<Value> {
        let ([selected, bound], ty) = (self.operands(op), self.ty());
        let bound = bound.constant(self)?;
        let [condition, yes, no] =
            self.made_by(selected, Select).filter(|it| it[0].ty(self) == ty)?;
        let answer = |arm: Value| {
            let arm = arm.constant(self)?;
            let assumed = |value| Some(if value == selected { arm } else { bound });
            match Folder::assuming(self, &assumed).fold(op)? {
                Folded::Constant(answer) => Some(answer),
                _ => None,
            }
        };
        let [yes, no] = [answer(yes)?, answer(no)?].map(|it| self.constant(ty, it));
        Some(self.emit::<spirv::Select>(ty, &[condition, yes, no]))
    }

    /// A branch on `!c` is one on `c` with its targets swapped.
    pub(super) fn branch(&mut self, op: Op) {
        let Some(branch) = op.cast::<spirv::BranchConditional>(self) else { return };
        let Some([condition]) = self.made_by(branch.condition(self), LogicalNot) else { return };
        if branch.branch_weights(self).is_some() {
            return;
        }
        let (yes, no) =
            (branch.true_arguments(self).to_vec(), branch.false_arguments(self).to_vec());
        let targets = [branch.false_target(self), branch.true_target(self)];
        self.set_operand(op, 0, condition);
        self.ir.set_operand_group(op, "true_arguments", &no);
        self.ir.set_operand_group(op, "false_arguments", &yes);
        self.ir.set_successors(op, &targets);
    }
}
