//! A transfer as a nest of loops over its rows.
//!
//! A loop cannot index the rows of a vector, so the vector and its mask go through buffers.

use tessir_dialect::memref::{Alloca, Load, MemRefType, Store};
use tessir_dialect::vector::{Transfer, TypeCast, VectorType};
use tessir_engine::{Builder, Flags, InsertPoint, Op, Shape, Type, Types, Value, Values};

use super::guard::{RowMask, guarded, row};
use super::{Options, Payload};
use crate::vector::emit::Emit;

/// A vector in a buffer.
#[derive(Clone)]
struct Cell {
    buffer: Value,
    indices: Values,
}

impl Cell {
    fn new(b: &mut Builder<'_>, vector: Type) -> Self {
        let ty = Type::memref(b, &[], vector, None, None).expect("a memref can hold vectors");
        Self { buffer: Alloca::build(b, ty, &[], &[]).memref(b), indices: Values::new() }
    }

    fn load(&self, b: &mut Builder<'_>) -> Value {
        Load::build(b, self.buffer, &self.indices).result(b)
    }

    fn store(&self, b: &mut Builder<'_>, vector: Value) {
        Store::build(b, vector, self.buffer, &self.indices);
    }

    /// The same vector as a list of rows, which takes one more index.
    fn unpacked(&self, b: &mut Builder<'_>) -> Self {
        let memref = MemRefType::of(b, self.buffer.ty(b)).expect("the buffer is a memref");
        let vector = VectorType::of(b, memref.element).expect("the buffer holds vectors");
        let shape: Shape = memref.shape.iter().chain(&vector.shape[..1]).copied().collect();
        let row = vector.inner(1).resized(b, &vector.shape[1..]);
        let ty = Type::memref(b, &shape, row, None, None).expect("a memref can hold vectors");
        Self {
            buffer: TypeCast::build(b, ty, self.buffer).result(b),
            indices: self.indices.clone(),
        }
    }

    fn at(&self, index: Value) -> Self {
        Self { buffer: self.buffer, indices: self.indices.iter().copied().chain([index]).collect() }
    }
}

pub(super) fn lower(
    op: Op,
    b: &mut Builder<'_>,
    mut transfer: Transfer,
    payload: Payload,
    options: Options,
) -> Option<Values> {
    let is_scope = |it: &Op| it.parent(b).is_some_and(|it| it.has(b, Flags::ALLOCATION_SCOPE));
    let top = [op].into_iter().chain(op.ancestors(b)).find(is_scope)?.parent_region(b)?.entry(b)?;
    let first = top.first_op(b)?;
    let start = &mut b.at(InsertPoint::Before(first));
    let data = Cell::new(start, transfer.ty);
    let mask = transfer.mask.map(|it| it.ty(start)).map(|it| Cell::new(start, it));
    if let Some((cell, value)) = mask.as_ref().zip(transfer.mask) {
        cell.store(b, value);
        transfer.mask = Some(cell.load(b));
    }

    let padding = match payload {
        Payload::Padding(padding) => Some(padding),
        Payload::Stored(vector) => {
            data.store(b, vector);
            None
        }
    };
    let results = Nest { padding, options }.transfer(b, &transfer, &data, mask.as_ref());
    Some(if padding.is_some() { Values::from_elem(data.load(b), 1) } else { results })
}

#[derive(Clone, Copy)]
struct Nest {
    /// A read has one.
    padding: Option<Value>,
    options: Options,
}

impl Nest {
    /// Moves the vector in `data`. Gives the new tensor, if it writes to one.
    fn transfer(
        self,
        b: &mut Builder<'_>,
        transfer: &Transfer,
        data: &Cell,
        mask: Option<&Cell>,
    ) -> Values {
        let masking = RowMask::of(b, transfer);
        let (count, rows) = (transfer.vector(b).shape[0], data.unpacked(b));
        let masks =
            mask.map(|it| if masking == RowMask::Row { it.unpacked(b) } else { it.clone() });
        let bounds = [0, count, 1].map(|it| b.index(it));
        let is_carried = self.padding.is_none() && transfer.base.ty(b).is_tensor(b);
        let tensor = Values::from_elem(transfer.base, usize::from(is_carried));
        let types: Types = tensor.iter().map(|it| it.ty(b)).collect();
        b.repeat(bounds, &tensor, &mut |b, at, carried| {
            let inside = &mut |b: &mut Builder<'_>| {
                let row = Transfer {
                    base: *carried.first().unwrap_or(&transfer.base),
                    ..row(b, transfer, at)
                };
                let mask = match masking {
                    RowMask::None => None,
                    RowMask::Same => masks.clone(),
                    RowMask::Row => masks.as_ref().map(|it| it.at(at)),
                };
                self.row(b, row, &rows.at(at), mask.as_ref())
            };
            guarded(b, transfer, at, &types, inside, &mut |b| {
                if let Some(padding) = self.padding {
                    let padding = b.broadcast(padding, rows.buffer.ty(b).element_or_self(b));
                    rows.at(at).store(b, padding);
                }
                carried.into()
            })
        })
    }

    fn row(
        self,
        b: &mut Builder<'_>,
        mut row: Transfer,
        data: &Cell,
        mask: Option<&Cell>,
    ) -> Values {
        let stored = self.padding.is_none().then(|| data.load(b));
        row.mask = mask.map(|it| it.load(b));
        if self.options.peels(b, &row) {
            return self.transfer(b, &row, data, mask);
        }
        if let Some(padding) = self.padding {
            let vector = row.read(b, padding).vector(b);
            data.store(b, vector);
        }
        stored.and_then(|it| row.write(b, it).result(b)).into_iter().collect()
    }
}
