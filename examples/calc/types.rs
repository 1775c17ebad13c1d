//! The dialect's type and its attribute.

use tessir::constraints::{AttrSyntax, TypeConstraint};
use tessir::text::{Parser, Printer};
use tessir::{Attr, AttrDef, Context, Param, Result, TypeDef, attr_constraints};

/// `!calc.num`: a signed integer of 64 bits that wraps.
pub static NUM_TYPE: TypeDef =
    TypeDef::new("calc.num", |p| Ok(NUM_TYPE.get(p.context(), &[])), |_, _| {});

/// Admits `!calc.num` alone.
pub const NUM: TypeConstraint =
    TypeConstraint::new("a number", |ty, cx| NUM_TYPE.params(cx, ty).is_some());

/// The numbers from `min` to `max`, both included.
#[derive(Clone, Copy)]
pub struct Range {
    pub min: i64,
    pub max: i64,
}

/// `#calc.range<0, 255>`
pub static RANGE: AttrDef = AttrDef { name: "calc.range", parse: parse_range, print: print_range };

attr_constraints! {
    /// Lets an op read and write a `#calc.range` as a [`Range`].
    pub struct RangeAttr(Range) {
        summary: "a range",
        syntax: AttrSyntax::Dialect(&RANGE),
        read: |cx, attr| Range::of(cx, attr),
        make: |cx, range| range.to_attr(cx),
    }
}

impl Range {
    /// Every number.
    pub const ALL: Self = Self { min: i64::MIN, max: i64::MAX };

    fn of(cx: &Context, attr: Attr) -> Option<Self> {
        let &[Param::Int(min), Param::Int(max)] = RANGE.params(cx, attr)? else { return None };
        Some(Self { min, max })
    }

    fn to_attr(self, cx: &Context) -> Attr {
        RANGE.get(cx, &[Param::Int(self.min), Param::Int(self.max)])
    }

    /// The number in the range that is nearest to `value`.
    pub fn clamp(self, value: i64) -> i64 {
        value.clamp(self.min, self.max)
    }
}

fn parse_range(p: &mut Parser) -> Result<Attr> {
    let start = p.position();
    p.expect("<")?;
    let min = p.integer()?;
    p.expect(",")?;
    let max = p.integer()?;
    p.expect(">")?;
    if min > max {
        return Err(p.error_at(start, "the range is empty"));
    }
    Ok(Range { min, max }.to_attr(p.context()))
}

fn print_range(attr: Attr, p: &mut Printer) {
    let Range { min, max } = Range::of(p.context(), attr).expect("the attribute is a range");
    p.write(format!("<{min}, {max}>"));
}
