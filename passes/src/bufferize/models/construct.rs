//! The ops that need a new buffer.

use tessir_dialect::affine::ValueMap;
use tessir_dialect::memref::{self, SubView};
use tessir_dialect::tensor::{self, size_of, sizes_of};
use tessir_dialect::views::{Dims, MixedList, Slice};
use tessir_dialect::{Mixed, linalg, scf};
use tessir_engine::{
    Block, DYNAMIC, InsertPoint, OpKind, OpView, Region, Result, Shape, Type, Types, Value, Values,
};

use super::{operands, replace};
use crate::bufferize::{BufferBuilder, Bufferizable, Contents};

pub(super) const EMPTY: Bufferizable = Bufferizable {
    contents: |_, _| Ok(Contents::Undefined),
    ..Bufferizable::new(|op, b| {
        if !op.is_used(b) {
            b.erase(op);
            return Ok(());
        }
        let (ty, sizes) = (op.result(b, 0).ty(b), operands(op, b));
        let buffer = b.allocate(ty, &sizes)?;
        replace(b, op, buffer)
    })
};

pub(super) const FROM_ELEMENTS: Bufferizable = Bufferizable::new(|op, b| {
    let (ty, elements) = (op.result(b, 0).ty(b), operands(op, b));
    let (buffer, shape) = (b.allocate(ty, &[])?, Shape::from(ty.shape(b).unwrap_or_default()));
    let longest = shape.iter().max().filter(|_| !elements.is_empty()).copied().unwrap_or(0);
    let numbers: Values = (0..longest).map(|it| Mixed::Static(it).to_value(b)).collect();
    for (mut rest, &element) in (0..).zip(&elements) {
        let mut indices = Values::new();
        for &size in shape.iter().rev() {
            indices.push(numbers[(rest % size) as usize]);
            rest /= size;
        }
        indices.reverse();
        memref::Store::build(b, element, buffer, &indices);
    }
    replace(b, op, buffer)
});

/// Makes a `linalg.map` from `inputs` to all of `buffer`, and gives its empty body.
fn map_over(b: &mut BufferBuilder<'_>, inputs: &[Value], buffer: Value) -> Block {
    let map = linalg::Map::build(b, &[], inputs, buffer);
    let elements: Types = map.operands(b).types().map(|ty| ty.element_or_self(b)).collect();
    let body = map.body(b);
    b.append_block_with(body, &elements)
}

/// For an op that converts each element of its one operand.
pub(super) const CONVERT: Bufferizable = Bufferizable::new(|op, b| {
    let (input, ty) = (op.operand(b, 0), op.result(b, 0).ty(b));
    let buffer = allocate_beside(b, input, ty, |b, dim| size_of(b, input, dim))?;
    let body = map_over(b, &[input], buffer);
    let (def, element, ty) = (op.def(b), body.argument(b, 0), ty.element_or_self(b));
    let inner = &mut b.at(InsertPoint::End(body));
    let converted = inner.create_plain(def, &[element], Some(ty)).result(inner, 0);
    linalg::Yield::build(inner, &[converted]);
    replace(b, op, buffer)
});

/// Fills `buffer` with what `generator` yields for the indices of each element.
fn generate(b: &mut BufferBuilder<'_>, buffer: Value, generator: Region) {
    let (from, end) = (scf::block_of(generator, b), InsertPoint::End(map_over(b, &[], buffer)));
    let (exit, rank) = (from.last_op(b).expect("the body yields"), from.arguments(b).len());
    let indices: Values =
        (0..rank).map(|dim| linalg::Index::build(&mut b.at(end), dim as _).result(b)).collect();
    b.inline_block(from, end, &indices);
    b.set_kind(exit, linalg::Yield::def());
}

pub(super) const SPLAT: Bufferizable = Bufferizable::new(|op, b| {
    let this = tensor::Splat::wrap(op);
    let (ty, sizes, element) =
        (this.result(b).ty(b), this.dynamic_sizes(b).to_vec(), this.input(b));
    let buffer = b.allocate(ty, &sizes)?;
    let body = map_over(b, &[], buffer);
    linalg::Yield::build(&mut b.at(InsertPoint::End(body)), &[element]);
    replace(b, op, buffer)
});

pub(super) const GENERATE: Bufferizable = Bufferizable::new(|op, b| {
    let (ty, sizes) = (op.result(b, 0).ty(b), operands(op, b));
    let buffer = b.allocate(ty, &sizes)?;
    generate(b, buffer, tensor::Generate::wrap(op).body(b));
    replace(b, op, buffer)
});

/// A buffer for a tensor of type `ty` in the memory space of `source`. It asks `size` for each
/// dimension that is dynamic.
fn allocate_beside(
    b: &mut BufferBuilder<'_>,
    source: Value,
    ty: Type,
    mut size: impl FnMut(&mut BufferBuilder<'_>, usize) -> Mixed,
) -> Result<Value> {
    let shape = Shape::from(ty.shape(b).unwrap_or_default());
    let dynamic = (0..shape.len()).filter(|&dim| shape[dim] == DYNAMIC);
    let sizes: Values = dynamic.map(|dim| size(b, dim).to_value(b)).collect();
    let space = memref::memory_space(b, source.ty(b));
    b.allocate_in(ty, &sizes, space)
}

/// Copies `source`, which has these sizes, into `buffer` at `offsets`.
fn copy_to(
    b: &mut BufferBuilder<'_>,
    source: Value,
    sizes: MixedList,
    buffer: Value,
    offsets: MixedList,
) {
    let (strides, all) =
        (MixedList::from_elem(Mixed::Static(1), sizes.len()), Dims::from_iter(0..sizes.len()));
    let mut slice = Slice { offsets, sizes, strides };
    slice.keep_valid(b, buffer);
    let part = SubView::of_slice(b, buffer, &slice, &all).result(b);
    b.copy(source, part);
}

fn sum(b: &mut BufferBuilder<'_>, terms: &[Mixed]) -> Mixed {
    let pairs: Vec<_> = terms.iter().map(|&it| (it, Mixed::Static(1))).collect();
    ValueMap::sum_of_products(b, Mixed::Static(0), &pairs)
}

pub(super) const PAD: Bufferizable = Bufferizable::new(|op, b| {
    let this = tensor::Pad::wrap(op);
    let (source, ty, [low, high]) = (this.source(b), this.result(b).ty(b), this.amounts(b));
    let sizes = sizes_of(b, source);
    let buffer =
        allocate_beside(b, source, ty, |b, dim| sum(b, &[sizes[dim], low[dim], high[dim]]))?;
    generate(b, buffer, this.body(b));
    copy_to(b, source, sizes, buffer, low);
    replace(b, op, buffer)
});

pub(super) const CONCAT: Bufferizable = Bufferizable::new(|op, b| {
    let (inputs, ty, along) =
        (operands(op, b), op.result(b, 0).ty(b), tensor::Concat::wrap(op).dim(b) as usize);
    let sizes: Vec<MixedList> = inputs.iter().map(|&it| sizes_of(b, it)).collect();
    let mut starts = vec![Mixed::Static(0)];
    for (at, own) in sizes.iter().enumerate() {
        starts.push(sum(b, &[starts[at], own[along]]));
    }
    let size = |_: &mut BufferBuilder<'_>, dim| {
        if dim == along { starts[inputs.len()] } else { sizes[0][dim] }
    };
    let buffer = allocate_beside(b, inputs[0], ty, size)?;
    for ((&input, sizes), &start) in inputs.iter().zip(sizes).zip(&starts) {
        let mut offsets = MixedList::from_elem(Mixed::Static(0), sizes.len());
        offsets[along] = start;
        copy_to(b, input, sizes, buffer, offsets);
    }
    replace(b, op, buffer)
});
