//! An op of arith, index, math or ub, read once so that it can be run often.

use tessir::dialect::arith::{CmpF, CmpI, Overflow, TruncI, Truncating, Wrapping};
use tessir::dialect::index;
use tessir::{AttrKind, Enum, Ir, Op, Value};

use super::{Datum, Scalar, Undefined, floats, integers};

/// How one result of an op follows from its operands.
#[derive(Clone, PartialEq, Debug)]
pub struct Instruction {
    /// The op's name, without its dialect.
    pub(super) name: &'static str,
    pub(super) predicate: &'static str,
    /// Which of the op's results this is.
    pub(super) position: usize,
    pub(super) input: Scalar,
    pub output: Scalar,
    pub(super) nsw: bool,
    pub(super) nuw: bool,
    pub(super) exact: bool,
    constant: Datum,
}

impl Instruction {
    pub fn of(result: Value, ir: &Ir, index_width: u32) -> Self {
        let op = result.defining_op(ir).unwrap();
        let scalar = |value: Value| Scalar::of(value.ty(ir), ir, index_width);
        let output = scalar(result);
        let overflow = (op.cast::<Wrapping>(ir).map(|it| it.overflow(ir)))
            .or_else(|| op.cast::<TruncI>(ir).map(|it| it.overflow(ir)))
            .unwrap_or_default();
        let constant = result.constant(ir).and_then(|attr| match attr.kind(ir) {
            AttrKind::Integer(_, bits) | AttrKind::Float(_, bits) => {
                Some(output.wrap(bits.words()[0].into()))
            }
            _ => None,
        });
        Self {
            name: op.def(ir).name.rsplit_once('.').unwrap().1,
            predicate: predicate(op, ir).unwrap_or_default(),
            position: usize::from(op.result(ir, 0) != result),
            input: op.operands(ir).get(0).map_or(output, scalar),
            output,
            nsw: overflow.contains(Overflow::NSW),
            nuw: overflow.contains(Overflow::NUW),
            exact: op.cast::<Truncating>(ir).is_some_and(|it| it.is_exact(ir)),
            constant,
        }
    }

    /// The op with this name and no attributes, whose operands and result are each a `ty`.
    pub(super) fn named(name: &'static str, ty: Scalar) -> Self {
        let (input, output, [nsw, nuw, exact]) = (ty, ty, [false; 3]);
        Self { name, predicate: "", position: 0, input, output, nsw, nuw, exact, constant: None }
    }

    pub fn run(&self, operands: &[Datum]) -> Result<Datum, Undefined> {
        Ok(match *operands {
            [] => self.constant,
            [a, b, c] if self.name == "fma" => {
                let [a, b, c] = [a, b, c].map(|it| Some(self.input.float(it?)));
                a.zip(b).zip(c).map(|((a, b), c)| self.output.round(a.mul_add(b, c)))
            }
            [condition, yes, no] => condition.and_then(|it| if it == 1 { yes } else { no }),
            [a] if self.input.is_float() || self.output.is_float() => {
                a.and_then(|a| floats::unary(self, a))
            }
            [a] => a.and_then(|a| integers::unary(self, a)),
            [a, b] if self.input.is_float() => a.zip(b).map(|(a, b)| floats::binary(self, a, b)),
            [a, b] if self.name.contains("div") || self.name.starts_with("rem") => {
                integers::divide(self, a, b)?
            }
            [a, b] => a.zip(b).and_then(|(a, b)| integers::binary(self, a, b)),
            _ => self.unknown(),
        })
    }

    pub(super) fn unknown(&self) -> ! {
        panic!("the evaluator does not know {self:?}")
    }
}

fn predicate(op: Op, ir: &Ir) -> Option<&'static str> {
    fn keyword<E: Enum>(predicate: E) -> Option<&'static str> {
        E::DEF.keyword_of(predicate.bits())
    }
    (op.cast::<CmpI>(ir).and_then(|it| keyword(it.predicate(ir))))
        .or_else(|| keyword(op.cast::<CmpF>(ir)?.predicate(ir)))
        .or_else(|| keyword(op.cast::<index::Cmp>(ir)?.predicate(ir)))
}
