//! The ops whose elements are each those at some indices of another tensor.

use tessir_dialect::Mixed::{self, Dynamic, Static};
use tessir_dialect::linalg::{Pack, Tiling, Unpack, identity};
use tessir_dialect::tensor::{self, Empty, size_of, sizes_of};
use tessir_dialect::{arith, bufferization, mixed};
use tessir_engine::{Attr, Builder, Mapping, Op, Region, Type, Value};

use super::{extract, generic, tabulate};
use crate::gpu::index;
use crate::route::code::{self, Extents, both, choose, place};

/// The result of `op`, if it is one of these.
pub fn expand(b: &mut Builder<'_>, op: Op) -> Option<Value> {
    let ty = op.result(b, 0).ty(b);
    Some(if let Some(op) = op.cast(b) {
        pad(b, op)
    } else if let Some(op) = op.cast::<tensor::Generate>(b) {
        let sizes = op.dynamic_sizes(b).to_vec();
        let empty = Empty::build(b, ty, &sizes).result(b);
        tabulate(b, empty, |b, indices| inline(b, op.body(b), indices))
    } else if let Some(op) = op.cast(b) {
        pack(b, op)
    } else if let Some(op) = op.cast(b) {
        unpack(b, op)
    } else if let Some(op) = op.cast(b) {
        gather(b, op)
    } else if let Some(op) = op.cast(b) {
        scatter(b, op)
    } else {
        bitcast(b, op.cast(b)?)?
    })
}

/// What the body of a pad or a generation yields for these indices.
fn inline(b: &mut Builder<'_>, body: Region, indices: &[Mixed]) -> Value {
    let (indices, point, mut mapping) = (code::to_values(b, indices), b.point, Mapping::default());
    for (argument, index) in body.arguments(b).zip(indices) {
        mapping.map_value(argument, index);
    }
    for op in body.ops(b).filter(|it| it.next(b).is_some()).collect::<Vec<_>>() {
        b.clone_op(op, point, &mut mapping);
    }
    mapping.value(tensor::Yield::value_of(body, b))
}

/// Whether `0 <= index < size`.
fn is_in_range(b: &mut Builder<'_>, index: Mixed, size: Mixed) -> Option<Value> {
    let [index, size] = [index, size].map(|it| it.to_value(b));
    Some(arith::CmpI::build(b, index, size, arith::IntPredicate::Ult).result(b))
}

fn pad(b: &mut Builder<'_>, op: tensor::Pad) -> Value {
    let (source, [low, high], padded) = (op.source(b), op.amounts(b), op.padded_sizes(b));
    let (sizes, element) = (sizes_of(b, source), source.ty(b).element_or_self(b));
    let empty = Empty::with_sizes(b, &padded, element).result(b);
    tabulate(b, empty, |b, indices| {
        let (mut is_inside, mut own) = (None, Extents::new());
        for dim in 0..sizes.len() {
            own.push(index::sub(b, indices[dim], low[dim]));
            if [low[dim], high[dim]] != [Static(0); 2] {
                let test = is_in_range(b, own[dim], sizes[dim]);
                is_inside = both(b, is_inside, test);
            }
        }
        let body = op.body(b);
        choose(b, is_inside, element, |b| extract(b, source, &own), |b| inline(b, body, indices))
    })
}

fn pack(b: &mut Builder<'_>, op: Pack) -> Value {
    let (source, tiling, padding) = (op.source(b), Tiling::of(*op, b), op.padding_value(b));
    let sizes = sizes_of(b, source);
    tabulate(b, op.dest(b), |b, indices| {
        let mut own: Extents =
            (0..sizes.len()).map(|dim| indices[tiling.outer_position(dim)]).collect();
        let mut is_inside = None;
        for ((&dim, &tile), &offset) in
            tiling.inner_dims.iter().zip(&tiling.tiles).zip(&indices[sizes.len()..])
        {
            let dim = dim as usize;
            own[dim] = place(b, own[dim], tile, offset);
            if padding.is_some() {
                let test = is_in_range(b, own[dim], sizes[dim]);
                is_inside = both(b, is_inside, test);
            }
        }
        match padding {
            Some(padding) => {
                choose(b, is_inside, padding.ty(b), |b| extract(b, source, &own), |_| padding)
            }
            None => extract(b, source, &own),
        }
    })
}

fn unpack(b: &mut Builder<'_>, op: Unpack) -> Value {
    let tiling = Tiling::of(*op, b);
    tabulate(b, op.dest(b), |b, indices| {
        let mut own = Extents::from(indices);
        for (dim, &index) in indices.iter().enumerate() {
            own[tiling.outer_position(dim)] = index;
        }
        for (&dim, &tile) in tiling.inner_dims.iter().zip(&tiling.tiles) {
            let index = indices[dim as usize];
            own[tiling.outer_position(dim as usize)] = index::div(b, index, tile);
            own.push(index::rem(b, index, tile));
        }
        extract(b, op.source(b), &own)
    })
}

/// How the slices of a gather or a scatter lie in the whole tensor.
struct Slices {
    coordinates: Value,
    /// The dimensions of the whole that those are for.
    dims: Vec<usize>,
    whole_rank: usize,
    /// How many of their first dimensions pick a row of coordinates.
    row_rank: usize,
    /// Whether they keep a dimension of one element for each coordinate.
    keeps_dims: bool,
}

impl Slices {
    fn of(b: &Builder<'_>, [whole, coordinates, slices]: [Value; 3], dims: Attr) -> Self {
        let [whole_rank, coordinate_rank, own_rank] =
            [whole, coordinates, slices].map(|it| it.ty(b).shape(b).map_or(0, <[i64]>::len));
        let dims = mixed::numbers(b, dims).map(|it| it as usize).collect();
        let row_rank = coordinate_rank - 1;
        Self {
            coordinates,
            dims,
            whole_rank,
            row_rank,
            keeps_dims: own_rank == row_rank + whole_rank,
        }
    }

    /// The indices in the whole of an element of the slices.
    fn locate(&self, b: &mut Builder<'_>, indices: &[Mixed]) -> Extents {
        let (row, rest) = indices.split_at(self.row_rank);
        let mut own = Extents::from(rest);
        for (column, &dim) in (0..).zip(&self.dims) {
            let mut index = extract(b, self.coordinates, &[row, &[Static(column)]].concat());
            if index.ty(b) != Type::INDEX {
                index = arith::IndexCast::build(b, Type::INDEX, index).output(b);
            }
            if self.keeps_dims {
                own.remove(dim);
            }
            own.insert(dim, Dynamic(index));
        }
        own
    }
}

fn gather(b: &mut Builder<'_>, op: tensor::Gather) -> Value {
    let (source, coordinates) = (op.source(b), op.indices(b));
    let slices = Slices::of(b, [source, coordinates, op.result(b)], op.gather_dims(b));
    let mut sizes: Extents = (0..slices.row_rank).map(|dim| size_of(b, coordinates, dim)).collect();
    for dim in 0..slices.whole_rank {
        match slices.dims.contains(&dim) {
            true => sizes.extend(slices.keeps_dims.then_some(Static(1))),
            false => sizes.push(size_of(b, source, dim)),
        }
    }
    let element = source.ty(b).element_or_self(b);
    let empty = Empty::with_sizes(b, &sizes, element).result(b);
    tabulate(b, empty, |b, indices| {
        let own = slices.locate(b, indices);
        extract(b, source, &own)
    })
}

/// No structured op writes where its data says, so this is a parallel loop over a copy in a buffer.
fn scatter(b: &mut Builder<'_>, op: tensor::Scatter) -> Value {
    let (source, dest) = (op.source(b), op.dest(b));
    let slices = Slices::of(b, [dest, op.indices(b), source], op.scatter_dims(b));
    let (whole, element) = (sizes_of(b, dest), dest.ty(b).element_or_self(b));
    let buffer = code::allocate(b, &whole, element);
    let copy = bufferization::MaterializeInDestination::build(b, None, dest, buffer);
    copy.set_writable(b, true);

    let sizes = sizes_of(b, source);
    let (inside, indices) = code::parallel(b, &sizes);
    let inner = &mut b.at(inside);
    let (own, value) = (slices.locate(inner, &indices), extract(inner, source, &indices));
    code::store(inner, value, buffer, &own);
    let ty = dest.ty(b);
    let result = bufferization::ToTensor::build(b, ty, buffer);
    result.set_restrict(b, true).set_writable(b, true).tensor(b)
}

fn bitcast(b: &mut Builder<'_>, op: tensor::Bitcast) -> Option<Value> {
    let (source, element) = (op.source(b), op.dest(b).ty(b).element_or_self(b));
    let has_bits = |ty: Type| ty.is_float(b) || ty.is_signless_integer(b);
    let rank = source.ty(b).shape(b)?.len();
    if !has_bits(element) || !has_bits(source.ty(b).element_or_self(b)) {
        return None;
    }
    let (sizes, map) = (sizes_of(b, source), identity(b, rank));
    let empty = Empty::with_sizes(b, &sizes, element).result(b);
    Some(generic(b, &[(source, map), (empty, map)], |b, x| {
        arith::Bitcast::build(b, element, x[0]).output(b)
    }))
}
