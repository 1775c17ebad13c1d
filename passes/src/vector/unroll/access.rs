//! Where the lanes of a vector are in memory, and moving them.
//!
//! A piece whose lanes are all on and next to each other is moved by one op, and any other a lane at
//! a time.

use std::ops::Range;

use hashbrown::HashMap;
use tessir_dialect::arith::{self, IntPredicate};
use tessir_dialect::memref::{self, MemRefType};
use tessir_dialect::vector::indexing::unflatten;
use tessir_dialect::vector::{Load, Store, Transfer, VectorType};
use tessir_engine::{Attr, Builder, Ir, Shape, Type, Value, Values};

use super::Unroller;
use super::pieces::{Lane, Pieces, cut_rows, piece_type, spans};
use crate::vector::emit::Emit;

/// Where a lane is in memory, and whether it is to be moved.
struct Place {
    indices: Values,
    is_on: Value,
}

/// The places of the lanes of a vector, in row-major order.
pub(super) struct Access {
    base: Value,
    places: Vec<Place>,
    /// Whether the lanes of a row are next to each other.
    is_contiguous: bool,
}

/// The shape of the vector, with a size of 1 for each dimension that is broadcast.
pub(super) fn distinct_shape(ir: &Ir, transfer: &Transfer) -> Shape {
    let sizes = transfer.vector(ir).shape.iter().zip(&transfer.dims);
    sizes.map(|(&size, dim)| if dim.is_some() { size } else { 1 }).collect()
}

/// Takes the indices of a lane of the transfer to the row-major index of its lane in a mask.
pub(super) fn mask_lane(ir: &Ir, transfer: &Transfer) -> impl Fn(&[i64]) -> i64 + use<> {
    let (dims, shape) = (transfer.mask_dims(), Shape::from_slice(transfer.vector(ir).shape));
    move |indices| dims.iter().fold(0, |flat, &dim| flat * shape[dim] + indices[dim])
}

fn all_set(rw: &mut Unroller<'_>, mut is_on: Value, masks: &[Pieces], flat: i64) -> Value {
    for mask in masks {
        let lane = mask.scalar(rw, flat);
        is_on = rw.and(is_on, lane);
    }
    is_on
}

impl Access {
    /// The lanes of the [distinct shape](distinct_shape) of a transfer.
    pub fn boxed(rw: &mut Unroller<'_>, transfer: &Transfer, masks: &[Pieces]) -> Self {
        let (base, shape) = (transfer.base, distinct_shape(rw, transfer));
        let always = rw.constant(Attr::bool(true));
        // For each dimension and place along it: the index, and whether that is in bounds.
        let mut steps = HashMap::new();
        for (at, dim) in transfer.dims.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?)))
        {
            let size = (!transfer.in_bounds[at]).then(|| rw.size(base, dim));
            for step in 0..shape[at] {
                let offset = rw.index(step);
                let index = rw.add(transfer.indices[dim], offset);
                // As an unsigned number, a negative index is past any size.
                let is_inside = size.map(|size| rw.compare(IntPredicate::Ult, index, size));
                steps.insert((at, step), (dim, index, is_inside));
            }
        }

        let (in_mask, mut places) = (mask_lane(rw, transfer), Vec::new());
        for flat in 0..shape.iter().product() {
            let (lane, mut indices, mut is_on) =
                (unflatten(flat, &shape), transfer.indices.clone(), always);
            for key in lane.iter().copied().enumerate() {
                if let Some(&(dim, index, is_inside)) = steps.get(&key) {
                    indices[dim] = index;
                    is_on = is_inside.map_or(is_on, |it| rw.and(is_on, it));
                }
            }
            places.push(Place { indices, is_on: all_set(rw, is_on, masks, in_mask(&lane)) });
        }
        let strides = MemRefType::of(rw, base.ty(rw)).and_then(|it| it.strides(rw));
        let is_contiguous = strides.is_some_and(|it| it.strides.last() == Some(&1))
            && transfer.dims.last() == Some(&Some(transfer.indices.len() - 1));
        Self { base, places, is_contiguous }
    }

    /// The lanes of a gather. An offset that passes the end of a row goes on in the next.
    pub fn scattered(
        rw: &mut Unroller<'_>,
        base: Value,
        start: &[Value],
        offsets: Value,
        masks: &[Pieces],
    ) -> Self {
        let (count, offsets) = (VectorType::of_value(rw, offsets).count(), Pieces::of(rw, offsets));
        let (always, one) = (rw.constant(Attr::bool(true)), rw.index(1));
        let (mut first, mut sizes) = (start[0], Values::new());
        for (dim, &index) in start.iter().enumerate().skip(1) {
            // An empty buffer must not make a division by zero.
            let size = rw.size(base, dim);
            let size = *arith::MaxUI::build(rw, size, one);
            sizes.push(rw.folded(size));
            let rows = *arith::MulI::build(rw, first, sizes[dim - 1]);
            let rows = rw.folded(rows);
            first = rw.add(rows, index);
        }

        let mut places = Vec::new();
        for flat in 0..count {
            let mut offset = offsets.scalar(rw, flat);
            if offset.ty(rw) != Type::INDEX {
                offset = arith::IndexCast::build(rw, Type::INDEX, offset).output(rw);
            }
            let mut indices = Values::from_elem(rw.add(first, offset), start.len());
            for (dim, &size) in sizes.iter().enumerate().rev() {
                let rest = indices[dim + 1];
                indices[dim + 1] = arith::RemUI::build(rw, rest, size).result(rw);
                indices[dim] = arith::DivUI::build(rw, rest, size).result(rw);
            }
            places.push(Place { indices, is_on: all_set(rw, always, masks, flat) });
        }
        Self { base, places, is_contiguous: false }
    }

    /// The lanes that `mask` sets, one after the other.
    pub fn packed(
        rw: &mut Unroller<'_>,
        base: Value,
        start: &[Value],
        vector: Value,
        mask: &Pieces,
    ) -> Self {
        let (mut indices, mut places, one) = (Values::from_slice(start), Vec::new(), rw.index(1));
        for flat in 0..VectorType::of_value(rw, vector).count() {
            let (is_on, last) = (mask.scalar(rw, flat), indices[start.len() - 1]);
            places.push(Place { indices: indices.clone(), is_on });
            let next = rw.add(last, one);
            indices[start.len() - 1] = rw.select(is_on, next, last);
        }
        Self { base, places, is_contiguous: false }
    }

    /// The indices of the lanes in `span`, if one op can move them all.
    fn run(&self, ir: &Ir, span: &Range<i64>) -> Option<&[Value]> {
        let places = &self.places[span.start as usize..span.end as usize];
        let is_run = self.is_contiguous
            && places.len() > 1
            && places.iter().all(|it| truth(ir, it.is_on) == Some(true));
        is_run.then(|| &places[0].indices[..])
    }

    /// Reads rows of `length` lanes. Those that are off come from `otherwise`, a vector or a scalar.
    pub fn load(
        &self,
        rw: &mut Unroller<'_>,
        otherwise: Option<Value>,
        element: Type,
        length: i64,
    ) -> Vec<Lane> {
        let is_scalar = otherwise.is_some_and(|it| !it.ty(rw).is_vector(rw));
        let (otherwise, mut lanes) = (otherwise.map(|it| Pieces::of(rw, it)), Vec::new());
        for span in cut_rows(self.places.len() as i64, length, rw.state.width) {
            if let Some(indices) = self.run(rw, &span) {
                let ty = piece_type(rw, element, span.end - span.start);
                let piece = Load::build(rw, ty, self.base, indices).result(rw);
                lanes.extend(span.zip(0..).map(|(_, at)| Lane::of(piece, at)));
                continue;
            }
            for flat in span {
                let fallback =
                    otherwise.as_ref().map(|it| it.lane(if is_scalar { 0 } else { flat }));
                let fallback = fallback.map(|it| it.scalar(rw));
                lanes.push(self.load_element(rw, flat, fallback).into());
            }
        }
        lanes
    }

    pub fn store(&self, rw: &mut Unroller<'_>, vector: Value) {
        let pieces = Pieces::of(rw, vector);
        for (span, &piece) in spans(rw, vector).zip(&pieces.values) {
            if let Some(indices) = self.run(rw, &span) {
                Store::build(rw, piece, self.base, indices);
                continue;
            }
            for flat in span {
                let value = pieces.scalar(rw, flat);
                self.store_element(rw, flat, value);
            }
        }
    }

    /// The element of the base at one place, or `otherwise` if that is off.
    pub fn load_element(&self, b: &mut Builder<'_>, flat: i64, otherwise: Option<Value>) -> Value {
        let Place { ref indices, is_on } = self.places[flat as usize];
        let load = &mut |b: &mut Builder<'_>| {
            memref::Load::build(b, self.base, indices).results(b).to_vec()
        };
        match (truth(b, is_on), otherwise) {
            (Some(true), _) | (_, None) => load(b)[0],
            (Some(false), Some(otherwise)) => otherwise,
            (None, Some(otherwise)) => {
                let ty = otherwise.ty(b);
                b.branch(is_on, &[ty], load, Some(&mut |_| Values::from_elem(otherwise, 1)))[0]
            }
        }
    }

    /// Sets the element of the base at one place, unless that is off.
    pub fn store_element(&self, b: &mut Builder<'_>, flat: i64, value: Value) {
        let Place { ref indices, is_on } = self.places[flat as usize];
        let store = &mut |b: &mut Builder<'_>| {
            memref::Store::build(b, value, self.base, indices);
            Values::new()
        };
        match truth(b, is_on) {
            Some(true) => _ = store(b),
            Some(false) => {}
            None => _ = b.branch(is_on, &[], store, None),
        }
    }
}

fn truth(ir: &Ir, condition: Value) -> Option<bool> {
    condition.constant(ir)?.as_bool()
}
