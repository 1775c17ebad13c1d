//! How a vector is cut into pieces, and how lanes are taken from them and put together.

use std::ops::Range;

use smallvec::SmallVec;
use tessir_dialect::vector::{Broadcast, FromElements, ToElements, VectorType};
use tessir_engine::convert::{Converted, TypeConverter};
use tessir_engine::{Builder, Context, Type, Types, Value, Values};

use super::Unroller;
use crate::vector::MAX_UNROLLED;
use crate::vector::emit::Emit;

/// One element of a piece.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Lane {
    piece: Value,
    at: i64,
}

pub(super) type Lanes = SmallVec<[Lane; 4]>;

impl From<Value> for Lane {
    /// The lane that a scalar is.
    fn from(piece: Value) -> Self {
        Self { piece, at: 0 }
    }
}

impl Lane {
    pub fn of(piece: Value, at: i64) -> Self {
        Self { piece, at }
    }

    /// The lane as a value. It is made once for each pattern, so not in a new region.
    pub fn scalar(self, rw: &mut Unroller<'_>) -> Value {
        if !self.piece.ty(rw).is_vector(rw) {
            return self.piece;
        }
        if let Some(&known) = rw.state.scalars.get(&self) {
            return known;
        }
        let scalar = rw.extract(self.piece, &[self.at]);
        rw.state.scalars.insert(self, scalar);
        scalar
    }
}

/// The pieces of a vector, or a scalar.
pub(super) struct Pieces {
    pub values: Values,
    /// The number of lanes in a row, and the most in a piece.
    row: i64,
    width: i64,
}

impl Pieces {
    /// The pieces of `value`, whose type is known to have them.
    pub fn of(rw: &mut Unroller<'_>, value: Value) -> Self {
        let values = rw.converted_parts(value).expect("the type has been checked");
        Self { values, row: row_length(VectorType::of_value(rw, value)), width: rw.state.width }
    }

    /// The lane with the row-major index `flat`.
    pub fn lane(&self, flat: i64) -> Lane {
        let (row, column) = (flat / self.row, flat % self.row);
        let piece = row * ((self.row - 1) / self.width + 1) + column / self.width;
        Lane { piece: self.values[piece as usize], at: column % self.width }
    }

    pub fn scalar(&self, rw: &mut Unroller<'_>, flat: i64) -> Value {
        self.lane(flat).scalar(rw)
    }
}

pub(super) fn row_length(ty: VectorType<'_>) -> i64 {
    *ty.shape.last().unwrap_or(&1)
}

fn spans_of(ty: VectorType<'_>, width: i64) -> impl Iterator<Item = Range<i64>> + use<> {
    cut_rows(ty.count(), row_length(ty), width)
}

/// The spans of at most `width` lanes that cover `count` lanes, in rows of `row`.
pub(super) fn cut_rows(count: i64, row: i64, width: i64) -> impl Iterator<Item = Range<i64>> {
    (0..count).step_by(row as usize).flat_map(move |first| {
        let end = first + row;
        (first..end).step_by(width as usize).map(move |start| start..end.min(start + width))
    })
}

/// The row-major indices of the lanes in each piece of `value`.
pub(super) fn spans(rw: &Unroller<'_>, value: Value) -> impl Iterator<Item = Range<i64>> + use<> {
    spans_of(VectorType::of_value(rw, value), rw.state.width)
}

/// The type of a piece with `count` lanes.
pub(super) fn piece_type(cx: &Context, element: Type, count: i64) -> Type {
    match count {
        1 => element,
        _ => Type::vector(cx, &[count], element).expect("a vector can hold the element"),
    }
}

/// The piece with these lanes.
pub(super) fn assemble(rw: &mut Unroller<'_>, lanes: &[Lane]) -> Value {
    let first = lanes[0];
    let ty = piece_type(rw, first.piece.ty(rw).element_or_self(rw), lanes.len() as i64);
    let is_in_order = lanes.iter().zip(0..).all(|(&it, at)| it == Lane { at, ..first });
    if is_in_order && first.piece.ty(rw) == ty {
        return first.piece;
    }
    let scalars: Values = lanes.iter().map(|it| it.scalar(rw)).collect();
    join(rw, ty, &scalars)
}

/// The value of type `ty` with these elements.
fn join(b: &mut Builder<'_>, ty: Type, scalars: &[Value]) -> Value {
    let whole = match *scalars {
        [only] if !ty.is_vector(b) => return only,
        [first, _, ..] if scalars.iter().all(|&it| it == first) => *Broadcast::build(b, ty, first),
        _ => *FromElements::build(b, ty, scalars),
    };
    b.folded(whole)
}

/// The pieces for `result`, in which the lane at each row-major index is `lane` of that.
pub(super) fn tabulate(
    rw: &mut Unroller<'_>,
    result: Value,
    lane: &mut dyn FnMut(&mut Unroller<'_>, i64) -> Lane,
) -> Values {
    let mut pieces = Values::new();
    for span in spans(rw, result) {
        let lanes: Lanes = span.map(|flat| lane(rw, flat)).collect();
        pieces.push(assemble(rw, &lanes));
    }
    pieces
}

fn elements(b: &mut Builder<'_>, value: Value) -> Values {
    match value.ty(b).is_vector(b) {
        true => ToElements::build(b, value).elements(b).to_vec(),
        false => Values::from_elem(value, 1),
    }
}

fn cut(b: &mut Builder<'_>, whole: Value, types: &[Type]) -> Values {
    let elements = elements(b, whole);
    let mut rest = &elements[..];
    let piece = |&ty: &Type| {
        let count = ty.element_count(b).unwrap_or(1) as usize;
        join(b, ty, rest.split_off(..count).expect("the pieces have the lanes of the whole"))
    };
    types.iter().map(piece).collect()
}

/// Says what vector types become, and how a whole vector meets its pieces.
pub(super) fn add_rules(types: &mut TypeConverter, width: i64) {
    types.add(move |ty, cx, _| {
        let vector = VectorType::of(cx, ty)?;
        if !vector.is_fixed() {
            return Some(Converted::Refused("it is scalable".into()));
        }
        if vector.count() > MAX_UNROLLED {
            return Some(Converted::Refused(format!("it has over {MAX_UNROLLED} lanes").into()));
        }
        let piece = |span: Range<i64>| piece_type(cx, vector.element, span.end - span.start);
        let pieces: Types = spans_of(vector, width).map(piece).collect();
        Some(if let [only] = pieces[..] { Converted::To(only) } else { Converted::Several(pieces) })
    });
    types.add_source_materialization(|b, pieces, ty| {
        let scalars: Values = pieces.iter().flat_map(|&it| elements(b, it)).collect();
        Some(join(b, ty, &scalars))
    });
    types.add_target_materialization(|b, whole, ty| Some(cut(b, whole[0], &[ty])[0]));
    types.add_parts_materialization(|b, whole, types| Some(cut(b, whole, types)));
}
