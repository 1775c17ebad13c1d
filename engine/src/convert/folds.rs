//! Folding ops before they are converted.

use super::Conversion;
use crate::ir::{Builder, Ir, Op, Values};
use crate::ops::{Flags, Folded, Folder};
use crate::rewrite::{materialize, move_constants_right};

impl<S> Conversion<S> {
    /// Folds those of `ops` that are not legal, and says whether any was folded.
    ///
    /// All are folded before any is replaced, so that each fold sees the ops of the input.
    pub(super) fn fold_all(&self, ir: &mut Ir, root: Op, ops: impl Iterator<Item = Op>) -> bool {
        let mut folds = Vec::new();
        for op in ops.filter(|&op| op != root) {
            let (def, must_go) = (op.def(ir), |ir: &Ir| self.allows(ir, op) != Some(true));
            if def.has_in(ir, Flags::COMMUTATIVE) && must_go(ir) {
                move_constants_right(ir, op);
            }
            if !def.has(Flags::CONSTANT) {
                let holds = || self.folds.is_some_and(|holds| holds(op, ir, &self.state));
                let folded = Folder::new(ir).fold(op).filter(|_| must_go(ir) && holds());
                folds.extend(folded.map(|it| (op, it)));
            }
        }
        // Users go first: the value that replaces one may be replaced in its turn.
        for (op, folded) in folds.iter().rev() {
            self.replace_folded(&mut Builder::before(ir, *op), *op, folded);
        }
        !folds.is_empty()
    }

    fn replace_folded(&self, b: &mut Builder<'_>, op: Op, folded: &Folded) {
        if !b.contains(op) {
            return;
        }
        let (mut values, mut constants) = (Values::new(), Vec::new());
        for (position, folded) in folded.each().iter().enumerate() {
            values.extend(match *folded {
                Folded::Value(value) => {
                    Some(value).filter(|&it| b.contains(it) && it.defining_op(b) != Some(op))
                }
                Folded::Constant(value) => {
                    let (def, ty) = (op.def(b), op.result(b, position).ty(b));
                    let constant = materialize(b, def, value, ty);
                    constants.extend(constant.and_then(|it| it.defining_op(b)));
                    constant
                }
                Folded::Each(_) => None,
            });
        }
        let can_become_legal = |&it: &Op| {
            self.allows(b, it) == Some(true)
                || self.patterns.of(it.def(b)).next().is_some()
                    && self.types.convert_all(b, it.results(b).types()).is_ok()
        };
        if values.len() == op.results(b).len() && constants.iter().all(can_become_legal) {
            b.replace(op, &values);
        } else {
            b.erase_ops(&constants);
        }
    }
}
