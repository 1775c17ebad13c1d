//! `arith-expand`: replaces the ops of `arith` that many targets lack with simpler ones.

mod formula;
mod narrow_floats;

use tessir_dialect::arith::{self, FastMath, FloatPredicate, IntPredicate};
use tessir_engine::number::FloatKind;
use tessir_engine::{
    Builder, Folded, Folder, Ir, Op, OpKind, Pass, PassContext, PassDef, PassOption, Result, Type,
    Value,
};

use formula::Formula;

const fn flag(name: &'static str, summary: &'static str) -> PassOption {
    PassOption { name, default: "false", summary }
}

/// Expands rounding divisions, minima, maxima and scaled casts, and on request the casts of some
/// narrow floats.
pub static ARITH_EXPAND: PassDef = PassDef {
    title: "ArithExpandOpsPass",
    options: &[
        flag("include-bf16", "Also expand casts between bf16 and f32"),
        flag("include-f4e2m1", "Also expand casts to and from f4E2M1FN"),
        flag("include-f8e8m0", "Also expand casts to and from f8E8M0FNU"),
    ],
    is_divisible: true,
    ..PassDef::new("arith-expand", "Replace ops of arith that many targets lack", |options| {
        let mut narrow = Vec::new();
        for (name, kind) in [
            ("include-bf16", FloatKind::BF16),
            ("include-f4e2m1", FloatKind::F4E2M1FN),
            ("include-f8e8m0", FloatKind::F8E8M0FNU),
        ] {
            if options.flag(name)? {
                narrow.push(kind);
            }
        }
        Ok(Box::new(Expand { narrow }))
    })
};

struct Expand {
    /// The kinds of float whose casts go too.
    narrow: Vec<FloatKind>,
}

impl Pass for Expand {
    fn run(&mut self, _: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
        let ops: Vec<Op> = cx.walk(ir).filter(|&op| self.is_illegal(op, ir)).collect();
        ops.into_iter().try_for_each(|op| self.legalize(ir, op))
    }
}

impl Expand {
    fn is_illegal(&self, op: Op, ir: &Ir) -> bool {
        if op.is::<arith::ExtF>(ir) {
            return self.narrow.contains(&kind_of(ir, op.operand(ir, 0)));
        }
        if op.is::<arith::TruncF>(ir) {
            return self.narrow.contains(&kind_of(ir, op.result(ir, 0)));
        }
        expansion_of(op, ir).is_some()
    }

    /// Expands `op`, and then the casts that this makes.
    fn legalize(&self, ir: &mut Ir, op: Op) -> Result {
        let (before, ty) = (op.previous(ir), op.result(ir, 0).ty(ir));
        let expand = expansion_of(op, ir).unwrap_or(narrow_floats::expand_cast);
        let formula = &mut Formula { b: Builder::before(ir, op), ty };
        let Some(value) = folded(&mut formula.b, op).or_else(|| expand(formula, op)) else {
            let name = op.name(ir);
            let message =
                format!("failed to legalize operation '{name}' that was explicitly marked illegal");
            return Err(op.bare_error(ir, message));
        };
        let earlier = std::iter::successors(op.previous(ir), |it| it.previous(ir));
        let made = earlier.take_while(|&it| Some(it) != before);
        let casts: Vec<Op> = made.filter(|&it| self.is_illegal(it, ir)).collect();
        ir.replace_op(op, &[value]);
        // The last comes first, since it can fold only while the casts before it are there.
        casts.into_iter().try_for_each(|cast| self.legalize(ir, cast))
    }
}

fn folded(b: &mut Builder<'_>, op: Op) -> Option<Value> {
    let ty = op.result(b, 0).ty(b);
    match Folder::new(b).fold(op)? {
        Folded::Value(value) => Some(value).filter(|&it| it != op.result(b, 0)),
        Folded::Constant(value) => arith::materialize(b, value, ty),
        Folded::Each(_) => None,
    }
}

fn kind_of(ir: &Ir, value: Value) -> FloatKind {
    value.ty(ir).element_or_self(ir).as_float(ir).expect("the value is of floats")
}

/// Computes the result of an op, unless its types are ones that it has no meaning for.
type Expansion = fn(&mut Formula<'_>, Op) -> Option<Value>;

fn expansion_of(op: Op, ir: &Ir) -> Option<Expansion> {
    Some(match op.def(ir).name.strip_prefix("arith.")? {
        "ceildivsi" => ceil_div_signed,
        "ceildivui" => ceil_div_unsigned,
        "floordivsi" => floor_div_signed,
        "maxsi" => |f, op| int_extreme(f, op, IntPredicate::Sgt),
        "maxui" => |f, op| int_extreme(f, op, IntPredicate::Ugt),
        "minsi" => |f, op| int_extreme(f, op, IntPredicate::Slt),
        "minui" => |f, op| int_extreme(f, op, IntPredicate::Ult),
        "maximumf" => |f, op| extreme_or_nan(f, op, FloatPredicate::Ugt),
        "minimumf" => |f, op| extreme_or_nan(f, op, FloatPredicate::Ult),
        "maxnumf" => |f, op| extreme_number(f, op, FloatPredicate::Ugt),
        "minnumf" => |f, op| extreme_number(f, op, FloatPredicate::Ult),
        "scaling_extf" => scaling_extension,
        "scaling_truncf" => scaling_truncation,
        _ => return None,
    })
}

/// `a / b + 1`, if the quotient is positive and not exact.
fn ceil_div_signed(f: &mut Formula<'_>, op: Op) -> Option<Value> {
    let ([a, b], [zero, one]) = (f.operands(op), f.constants(f.ty, [0, 1])?);
    let (quotient, is_inexact) = divide(f, a, b);
    let rounds = signs_relate(f, [a, b], zero, IntPredicate::Eq);
    let rounds = f.binary(arith::AndI::def(), is_inexact, rounds);
    let rounded = f.binary(arith::AddI::def(), quotient, one);
    Some(f.select(rounds, rounded, quotient))
}

/// `a / b - 1`, if the quotient is negative and not exact.
fn floor_div_signed(f: &mut Formula<'_>, op: Op) -> Option<Value> {
    let [a, b] = f.operands(op);
    let (quotient, is_inexact) = divide(f, a, b);
    let zero = f.constant(f.ty, 0)?;
    let rounds = signs_relate(f, [a, b], zero, IntPredicate::Ne);
    let rounds = f.binary(arith::AndI::def(), is_inexact, rounds);
    let rounded = f.with_constant(arith::AddI::def(), quotient, -1)?;
    Some(f.select(rounds, rounded, quotient))
}

fn divide(f: &mut Formula<'_>, a: Value, b: Value) -> (Value, Value) {
    let quotient = f.binary(arith::DivSI::def(), a, b);
    let product = f.binary(arith::MulI::def(), quotient, b);
    (quotient, f.compare(IntPredicate::Ne, a, product))
}

fn signs_relate(f: &mut Formula<'_>, pair: [Value; 2], zero: Value, how: IntPredicate) -> Value {
    let [a, b] = pair.map(|it| f.compare(IntPredicate::Slt, it, zero));
    f.compare(how, a, b)
}

/// `a == 0 ? 0 : (a - 1) / b + 1`
fn ceil_div_unsigned(f: &mut Formula<'_>, op: Op) -> Option<Value> {
    let ([a, b], zero) = (f.operands(op), f.constant(f.ty, 0)?);
    let (is_zero, one) = (f.compare(IntPredicate::Eq, a, zero), f.constant(f.ty, 1)?);
    let less = f.binary(arith::SubI::def(), a, one);
    let quotient = f.binary(arith::DivUI::def(), less, b);
    let rounded = f.binary(arith::AddI::def(), quotient, one);
    Some(f.select(is_zero, zero, rounded))
}

fn int_extreme(f: &mut Formula<'_>, op: Op, wins: IntPredicate) -> Option<Value> {
    let [a, b] = f.operands(op);
    let first_wins = f.compare(wins, a, b);
    Some(f.select(first_wins, a, b))
}

/// The operand that wins, or the second if `tested` is a NaN.
fn float_extreme(
    f: &mut Formula<'_>,
    [a, b]: [Value; 2],
    wins: FloatPredicate,
    tested: Value,
) -> Value {
    let first_wins = f.compare_floats(wins, a, b);
    let winner = f.select(first_wins, a, b);
    let is_nan = f.compare_floats(FloatPredicate::Uno, tested, tested);
    f.select(is_nan, b, winner)
}

fn extreme_number(f: &mut Formula<'_>, op: Op, wins: FloatPredicate) -> Option<Value> {
    let [a, b] = f.operands(op);
    Some(float_extreme(f, [a, b], wins, a))
}

/// Zeros compare as equal, so their bits must say which is the greater.
fn extreme_or_nan(f: &mut Formula<'_>, op: Op, wins: FloatPredicate) -> Option<Value> {
    let [a, b] = f.operands(op);
    let result = float_extreme(f, [a, b], wins, b);
    if op.cast::<arith::FloatBinary>(&f.b)?.fastmath(&f.b).contains(FastMath::NSZ) {
        return Some(result);
    }
    let bits = Type::integer(&f.b, kind_of(&f.b, a).width());
    let [x, y] = [a, b].map(|it| f.cast(arith::Bitcast::def(), it, bits));
    let merge = if wins == FloatPredicate::Ugt { arith::AndI::def() } else { arith::OrI::def() };
    let (merged, float) = (f.binary(merge, x, y), f.ty.element_or_self(&f.b));
    let merged = f.cast(arith::Bitcast::def(), merged, float);
    let are_equal = f.compare_floats(FloatPredicate::Oeq, a, b);
    Some(f.select(are_equal, merged, result))
}

/// The scale of `op` as a `ty`. Only the exponent of a scale of 16 bits or more counts.
fn scale_as(f: &mut Formula<'_>, op: Op, ty: Type) -> Option<Value> {
    let mut scale = op.operand(&f.b, 1);
    if kind_of(&f.b, scale).width() >= 16 {
        scale = f.resize(scale, Type::float(FloatKind::F8E8M0FNU), op)?;
    }
    if kind_of(&f.b, scale) != FloatKind::F8E8M0FNU {
        return None;
    }
    f.resize(scale, ty.element_or_self(&f.b), op)
}

/// `ext(input) * ext(scale)`
fn scaling_extension(f: &mut Formula<'_>, op: Op) -> Option<Value> {
    let ([input, _], element) = (f.operands(op), f.ty.element_or_self(&f.b));
    let scale = scale_as(f, op, element)?;
    let input = f.resize(input, element, op)?;
    let product = f.binary(arith::MulF::def(), input, scale);
    Some(f.with_attr_of(op, "fastmath", product))
}

/// `trunc(input / ext(scale))`
fn scaling_truncation(f: &mut Formula<'_>, op: Op) -> Option<Value> {
    let ([input, _], element) = (f.operands(op), f.ty.element_or_self(&f.b));
    let scale = scale_as(f, op, input.ty(&f.b))?;
    let quotient = f.binary(arith::DivF::def(), input, scale);
    let quotient = f.with_attr_of(op, "fastmath", quotient);
    let result = f.resize(quotient, element, op)?;
    Some(f.with_attr_of(op, "roundingmode", result))
}
