//! `spirv-webgpu-prepare`: spells out the ops that WGSL has no counterpart of.

use tessir_dialect::spirv::{
    BitwiseAnd, BitwiseOr, CompositeConstruct, Constant, ExtendedArithmetic, FloatTest, IAdd,
    IAddCarry, IMul, IsInf, IsNan, SMulExtended, Select, ShiftLeftLogical, ShiftRightArithmetic,
    ShiftRightLogical, ULessThan, UMulExtended,
};
use tessir_engine::rewrite::Patterns;
use tessir_engine::{Builder, Ir, PassDef, Rewriter, Type, Value};

use crate::greedy::GreedyPass;

/// Expands extended arithmetic on 32-bit integers, and assumes that floats are finite.
pub static SPIRV_WEBGPU_PREPARE: PassDef = PassDef {
    title: "SPIRVWebGPUPreparePass",
    anchor: Some("spirv.module"),
    ..PassDef::new("spirv-webgpu-prepare", "Expand the SPIR-V ops that WebGPU lacks", |_| {
        let mut patterns = Patterns::default();
        patterns
            .add(|op: SMulExtended, r| expand_product(op.family(), r, true))
            .add(|op: UMulExtended, r| expand_product(op.family(), r, false))
            .add(expand_sum)
            .add(|op: IsInf, r| assume_finite(op.family(), r))
            .add(|op: IsNan, r| assume_finite(op.family(), r));
        Ok(GreedyPass::boxed(patterns))
    })
};

/// The operands and their type, if they are of the one width that WebGPU has.
fn operands(op: ExtendedArithmetic, ir: &Ir) -> Option<(Value, Value, Type)> {
    let ty = op.operand1(ir).ty(ir);
    (ty.element_or_self(ir).width(ir) == Some(32)).then(|| (op.operand1(ir), op.operand2(ir), ty))
}

fn replace_with_halves(op: ExtendedArithmetic, r: &mut Rewriter<'_>, halves: [Value; 2]) {
    let ty = op.result(r).ty(r);
    let pair = CompositeConstruct::build(r, ty, &halves);
    r.replace_with(op, pair);
}

/// A sum has carried if it is less than an operand.
fn expand_sum(op: IAddCarry, r: &mut Rewriter<'_>) -> Option<()> {
    let (x, y, ty) = operands(op.family(), r)?;
    let (one, zero) = (Constant::int(r, ty, 1), Constant::int(r, ty, 0));
    let sum = IAdd::build(r, x, y).result(r);
    let has_carried = ULessThan::build(r, sum, x).result(r);
    let carry = Select::build(r, has_carried, one, zero).result(r);
    replace_with_halves(op.family(), r, [sum, carry]);
    Some(())
}

/// Long multiplication in base 2^16, where a product of digits plus two more digits fits a word.
fn expand_product(op: ExtendedArithmetic, r: &mut Rewriter<'_>, is_signed: bool) -> Option<()> {
    let (x, y, ty) = operands(op, r)?;
    let base = Base { mask: Constant::int(r, ty, 0xffff), bits: Constant::int(r, ty, 16) };
    let (xs, ys) = (base.digits(r, x, is_signed), base.digits(r, y, is_signed));

    let mut product = [None; 4];
    for (i, &x) in xs.iter().enumerate() {
        for (place, &y) in (i..product.len()).zip(&ys) {
            let term = IMul::build(r, x, y).result(r);
            let sum = add(r, product[place], term);
            product[place] = Some(base.low(r, sum));
            if let Some(next) = product.get_mut(place + 1) {
                let carry = base.high(r, sum);
                *next = Some(add(r, *next, carry));
            }
        }
    }
    let [d0, d1, d2, d3] =
        product.map(|digit| digit.expect("a term or a carry reaches each place"));
    let halves = [base.join(r, d0, d1), base.join(r, d2, d3)];
    replace_with_halves(op, r, halves);
    Some(())
}

fn add(b: &mut Builder<'_>, sum: Option<Value>, term: Value) -> Value {
    sum.map_or(term, |sum| IAdd::build(b, sum, term).result(b))
}

/// The constants that split a word into two digits.
struct Base {
    mask: Value,
    bits: Value,
}

impl Base {
    fn low(&self, b: &mut Builder<'_>, word: Value) -> Value {
        BitwiseAnd::build(b, word, self.mask).result(b)
    }

    fn high(&self, b: &mut Builder<'_>, word: Value) -> Value {
        ShiftRightLogical::build(b, word, self.bits).result(b)
    }

    /// The digits of `word` extended to 64 bits, lowest first, without those known to be zero.
    fn digits(&self, b: &mut Builder<'_>, word: Value, is_signed: bool) -> Vec<Value> {
        let mut digits = vec![self.low(b, word), self.high(b, word)];
        if is_signed {
            let extended = ShiftRightArithmetic::build(b, word, self.bits).result(b);
            digits.extend([self.high(b, extended); 2]);
        }
        digits
    }

    fn join(&self, b: &mut Builder<'_>, low: Value, high: Value) -> Value {
        let high = ShiftLeftLogical::build(b, high, self.bits).result(b);
        BitwiseOr::build(b, low, high).result(b)
    }
}

/// WebGPU lets an implementation assume that there are no infinities or NaNs.
fn assume_finite(op: FloatTest, r: &mut Rewriter<'_>) -> Option<()> {
    let ty = op.result(r).ty(r);
    let never = Constant::int(r, ty, 0);
    r.replace(op, &[never]);
    Some(())
}
