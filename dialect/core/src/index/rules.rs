//! The folds and patterns. Each holds whether an index has 32 bits or 64.

use std::cmp::Ordering;

use tessir_engine::interfaces::Ranges;
use tessir_engine::number::{Int, IntRange};
use tessir_engine::{Attr, Enum, Folded, Folder, Op, OpView, Rewriter, Type, Value};

use super::{Binary, Cast, CastS, Cmp, Constant, MaxS, MaxU, MinS, MinU, Predicate, Sub};
use crate::arith::IntPredicate;
use tessir_dialect_common::fold::{Known, NARROW_INDEX};

/// The widths that an index can have.
const WIDTHS: [u32; 2] = [NARROW_INDEX, 64];

/// What an op computes, or `None` where that is undefined or poison.
pub type Function = fn(&Int, &Int) -> Option<Int>;

/// `f(a, b)`, if cutting it to 32 bits gives what a 32-bit target computes.
fn on_any_target(a: &Int, b: &Int, f: Function) -> Option<Int> {
    let narrow = f(&a.trunc(NARROW_INDEX), &b.trunc(NARROW_INDEX))?;
    f(a, b).filter(|wide| wide.trunc(NARROW_INDEX) == narrow)
}

/// The answer that `f` gives for every width of an index, if there is one.
fn agreed<T: PartialEq>(f: impl Fn(u32) -> Option<T>) -> Option<T> {
    let [narrow, wide] = WIDTHS.map(f);
    narrow.filter(|narrow| wide.as_ref() == Some(narrow))
}

pub fn fold(op: Binary, ir: &Folder<'_>, f: Function) -> Option<Folded> {
    let value = on_any_target(&ir.int(op.lhs(ir))?, &ir.int(op.rhs(ir))?, f)?;
    Some(Attr::integer(ir, Type::INDEX, &value).into())
}

/// `x + 0 = x - 0 = x`
pub fn fold_offset(op: Binary, ir: &Folder<'_>, f: Function) -> Option<Folded> {
    fold(op, ir, f).or_else(|| ir.is_zero(op.rhs(ir)).then(|| op.lhs(ir).into()))
}

pub fn fold_mul(op: Binary, ir: &Folder<'_>) -> Option<Folded> {
    fold(op, ir, |a, b| Some(a.wrapping_mul(b))).or_else(|| match ir.int(op.rhs(ir))? {
        // x * 0 = 0
        c if c.is_zero() => Some(op.rhs(ir).into()),
        // x * 1 = x
        c => c.is_one().then(|| op.lhs(ir).into()),
    })
}

/// Where dividing by minus one overflows, any result will do, so the other width decides.
pub fn ceil_divide(a: &Int, b: &Int) -> Option<Int> {
    if b.is_all_ones() { Some(a.wrapping_neg()) } else { a.ceil_sdiv(b) }
}

/// `(x + a) + b = x + (a + b)`, for any associative op.
pub fn reassociate(op: Binary, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.lhs(rw).defined_by::<Binary>(rw).filter(|inner| inner.def(rw) == op.def(rw))?;
    let (x, operand, a) = (inner.lhs(rw), op.lhs(rw), inner.rhs(rw).constant(rw)?);
    // The op itself computes `a + b`, when it is told that its left operand is `a`.
    let constants = |value: Value| if value == operand { Some(a) } else { value.constant(rw) };
    op.rhs(rw).constant(rw)?;
    let Folded::Constant(merged) = Folder::assuming(rw, &constants).fold(op)? else { return None };
    let merged = merged.as_i64(rw)?;
    let merged = Constant::build(rw, merged).result(rw);
    rw.set_operands(op, &[x, merged]);
    Some(())
}

pub fn fold_cast(op: Cast, ir: &Folder<'_>) -> Option<Folded> {
    let (x, ty, signed) = (ir.int(op.input(ir))?, op.output(ir).ty(ir), op.is::<CastS>(ir));
    let width = ty.width(ir)?;
    let value = match ty {
        Type::INDEX => x.resize(width, signed),
        _ => agreed(|index| Some(x.trunc(index).resize(width, signed)))?,
    };
    Some(Attr::integer(ir, ty, &value).into())
}

pub fn fold_cmp(op: Cmp, ir: &Folder<'_>) -> Option<Folded> {
    let (lhs, rhs, predicate) = (op.lhs(ir), op.rhs(ir), IntPredicate::from(op.predicate(ir)));
    // x == x, x <= x, and so on
    if lhs == rhs {
        return Some(Attr::bool(predicate.accepts(Ordering::Equal)).into());
    }
    let b = ir.int(rhs)?;
    let holds = match ir.int(lhs) {
        Some(a) => agreed(|width| Some(predicate.holds(&a.trunc(width), &b.trunc(width)))),
        // max(x, 1) > 0, and so on
        None => {
            let clamp = lhs.defined_by::<Binary>(ir)?;
            agreed(|width| Range::of(clamp, ir, width)?.decides(predicate, &b.trunc(width)))
        }
    };
    holds.map(|holds| Attr::bool(holds).into())
}

/// `(x - y == 0) = (x == y)`, and likewise for `!=`. A difference that wraps has no order to keep.
pub fn compare_terms(op: Cmp, rw: &mut Rewriter<'_>) -> Option<()> {
    let (lhs, rhs) = (op.lhs(rw), op.rhs(rw));
    let terms = match (lhs.defined_by::<Sub>(rw), rhs.defined_by::<Sub>(rw)) {
        (Some(difference), _) if rw.is_zero(rhs) => [difference.lhs(rw), difference.rhs(rw)],
        (_, Some(difference)) if rw.is_zero(lhs) => [difference.rhs(rw), difference.lhs(rw)],
        _ => return None,
    };
    IntPredicate::from(op.predicate(rw)).is_equality().then(|| rw.set_operands(op, &terms))
}

impl From<Predicate> for IntPredicate {
    fn from(predicate: Predicate) -> Self {
        Self::from_bits(predicate.bits()).expect("both dialects number their predicates alike")
    }
}

/// The values from `low` to `high`, in the signed or the unsigned order.
struct Range {
    low: Int,
    high: Int,
    is_signed: bool,
}

impl Range {
    fn full(width: u32, is_signed: bool) -> Self {
        match is_signed {
            true => Self { low: Int::signed_min(width), high: Int::signed_max(width), is_signed },
            false => Self { low: Int::zero(width), high: Int::all_ones(width), is_signed },
        }
    }

    /// What a minimum or maximum with a constant can be.
    fn of(op: Binary, ir: &Folder<'_>, width: u32) -> Option<Self> {
        let bound = ir.int(op.rhs(ir))?.trunc(width);
        let full = Self::full(width, op.is::<MaxS>(ir) || op.is::<MinS>(ir));
        if op.is::<MaxS>(ir) || op.is::<MaxU>(ir) {
            Some(Self { low: bound, ..full })
        } else {
            (op.is::<MinS>(ir) || op.is::<MinU>(ir)).then_some(Self { high: bound, ..full })
        }
    }

    /// What comparing with `c` gives, if that is the same for all values in the range.
    fn decides(self, predicate: IntPredicate, c: &Int) -> Option<bool> {
        let is_signed =
            if predicate.is_equality() { self.is_signed } else { predicate.is_signed() };
        // The two orders agree on values of one sign.
        let applies =
            is_signed == self.is_signed || self.low.is_negative() == self.high.is_negative();
        let Self { low, high, .. } = if applies { self } else { Self::full(c.width(), is_signed) };
        let [first, last] =
            [low, high].map(|end| if is_signed { end.scmp(c) } else { end.ucmp(c) });
        let answer = predicate.accepts(first);
        let between = Ordering::Equal.clamp(first, last);
        [between, last].iter().all(|&order| predicate.accepts(order) == answer).then_some(answer)
    }
}

pub fn range_of_cmp(op: Op, _: Value, ir: &Ranges<'_>) -> Option<IntRange> {
    let op = Cmp::wrap(op);
    let (lhs, rhs) = (ir.range(op.lhs(ir))?, ir.range(op.rhs(ir))?);
    Some(IntRange::of_bool(IntPredicate::from(op.predicate(ir)).decide(lhs, rhs)))
}

pub fn range_of_size(_: Op, result: Value, ir: &Ranges<'_>) -> Option<IntRange> {
    let width = ir.width(result)?;
    IntRange::only(&Int::new(width, width.into()))
}
