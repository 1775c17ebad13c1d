//! Writing affine expressions around an op's operands.

use super::OpPrinter;
use crate::affine::{AffineExpr, Word};
use crate::ops::Outline;

impl OpPrinter<'_> {
    /// Writes `%i * 2 + symbol(%n)`. The dimensions of `expr` are the operands of `op` from the
    /// position `dims` on, and its symbols are those from `symbols` on.
    pub fn affine_expr_of(
        &mut self,
        op: Outline<'_>,
        expr: AffineExpr<'_>,
        dims: usize,
        symbols: usize,
    ) {
        expr.spell(|word| match word {
            Word::Text(text) => self.write(text),
            Word::Number(number) => self.number(number),
            Word::Dim(at) => self.operand(op.op.operand(self.ir, dims + at as usize)),
            Word::Symbol(at) => {
                self.write("symbol(");
                self.operand(op.op.operand(self.ir, symbols + at as usize));
                self.write(")");
            }
        });
    }
}
