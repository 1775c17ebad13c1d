//! Short ways to make loops, branches and accesses.

use smallvec::SmallVec;
use tessir_dialect::Mixed::{self, Dynamic, Static};
use tessir_dialect::views::static_numbers;
use tessir_dialect::{arith, memref, scf};
use tessir_engine::{Builder, InsertPoint, Type, Value, Values};

use crate::gpu::index;
use crate::scf::nests::if_then;

/// Sizes, or an index for each.
pub type Extents = SmallVec<[Mixed; 4]>;

/// Makes an `scf.for` from its lower bound, upper bound and step. `body` gets the counter and the
/// values so far, and gives the next ones.
pub fn for_each(
    b: &mut Builder<'_>,
    bounds: [Mixed; 3],
    inits: &[Value],
    body: impl FnOnce(&mut Builder<'_>, Mixed, &[Value]) -> Values,
) -> Values {
    let bounds = bounds.map(|it| it.to_value(b));
    let op = scf::For::define(b, bounds, inits, |b, counter, so_far| {
        let next = body(b, Dynamic(counter), so_far);
        scf::Yield::build(b, &next);
    });
    op.outputs(b).to_vec()
}

/// Like [`for_each`] from 0 to `count`, but one iteration needs no loop.
pub fn fold(
    b: &mut Builder<'_>,
    count: Mixed,
    inits: &[Value],
    body: impl FnOnce(&mut Builder<'_>, Mixed, &[Value]) -> Values,
) -> Values {
    match count {
        Static(1) => body(b, Static(0), inits),
        _ => for_each(b, [Static(0), count, Static(1)], inits, body),
    }
}

/// A [`fold`] that carries nothing.
pub fn repeat(b: &mut Builder<'_>, count: i64, body: impl FnOnce(&mut Builder<'_>, Mixed)) {
    fold(b, Static(count), &[], |b, counter, _| {
        body(b, counter);
        Values::new()
    });
}

/// Makes an `scf.parallel` over a box, and returns where its body goes, with the coordinates.
pub fn parallel(b: &mut Builder<'_>, sizes: &[Mixed]) -> (InsertPoint, Extents) {
    let loops = if sizes.is_empty() { &[Static(1)] } else { sizes };
    let bounds = |&size| [Static(0), size, Static(1)].map(|it| it.to_value(b));
    let bounds: Vec<_> = loops.iter().map(bounds).collect();
    let body = scf::Parallel::define(b, &bounds, &[], |_, _| {}).body(b);
    let inside = InsertPoint::Before(scf::terminator_of(body, b));
    (inside, body.arguments(b).take(sizes.len()).map(Dynamic).collect())
}

/// Runs `body` unless there is a condition and it is false.
pub fn when(b: &mut Builder<'_>, condition: Option<Value>, body: impl FnOnce(&mut Builder<'_>)) {
    let point = condition.map_or(b.point, |it| if_then(b, it));
    body(&mut b.at(point));
}

/// The value of type `ty` that `then` gives, or `otherwise` if there is a condition and it is false.
pub fn choose(
    b: &mut Builder<'_>,
    condition: Option<Value>,
    ty: Type,
    then: impl FnOnce(&mut Builder<'_>) -> Value,
    otherwise: impl FnOnce(&mut Builder<'_>) -> Value,
) -> Value {
    fn yielding(value: impl FnOnce(&mut Builder<'_>) -> Value) -> impl FnOnce(&mut Builder<'_>) {
        |b| {
            let value = value(b);
            scf::Yield::build(b, &[value]);
        }
    }
    match condition {
        Some(it) => scf::If::define(b, it, &[ty], yielding(then), yielding(otherwise)).result(b, 0),
        None => then(b),
    }
}

/// Whether two conditions hold. One that is absent does.
pub fn both(b: &mut Builder<'_>, first: Option<Value>, second: Option<Value>) -> Option<Value> {
    match (first, second) {
        (Some(first), Some(second)) => Some(arith::AndI::build(b, first, second).result(b)),
        _ => first.or(second),
    }
}

/// Whether `index < size`, where `index` is in one of the pieces of `piece` indices that cover
/// `size`. If those fit exactly, there is nothing to test.
pub fn is_inside(b: &mut Builder<'_>, index: Mixed, size: Mixed, piece: i64) -> Option<Value> {
    let fits = matches!(size, Static(size) if size % piece == 0);
    (!fits).then(|| index::is_less(b, index, size))
}

/// Like [`is_inside`], but gives the nearest index that is.
pub fn clamp(b: &mut Builder<'_>, index: Mixed, size: Mixed, piece: i64) -> Mixed {
    if matches!(size, Static(size) if size % piece == 0) {
        return index;
    }
    let last = index::sub(b, size, Static(1));
    index::min(b, index, last)
}

/// `count * size + offset`
pub fn place(b: &mut Builder<'_>, count: Mixed, size: Mixed, offset: Mixed) -> Mixed {
    let start = if count == Static(0) { count } else { index::mul(b, count, size) };
    index::add(b, start, offset)
}

/// How many points a box of these sizes has.
pub fn total(b: &mut Builder<'_>, sizes: &[Mixed]) -> Mixed {
    sizes.iter().fold(Static(1), |total, &size| index::mul(b, total, size))
}

/// The coordinates of the point of a box that has this number in row-major order.
pub fn coordinates(b: &mut Builder<'_>, mut number: Mixed, sizes: &[Mixed]) -> Extents {
    let mut all = Extents::from_elem(Static(0), sizes.len());
    let first = sizes.iter().position(|&it| it != Static(1)).unwrap_or(sizes.len());
    for dim in (first..sizes.len()).rev() {
        all[dim] = number;
        if dim > first {
            all[dim] = index::rem(b, number, sizes[dim]);
            number = index::div(b, number, sizes[dim]);
        }
    }
    all
}

/// A new buffer of numbers on the heap.
pub fn allocate(b: &mut Builder<'_>, sizes: &[Mixed], element: Type) -> Value {
    let ty = Type::memref(b, &static_numbers(sizes), element, None, None);
    let dynamic: Values =
        sizes.iter().filter(|it| matches!(it, Dynamic(_))).map(|it| it.to_value(b)).collect();
    memref::Alloc::build(b, ty.expect("it holds numbers"), &dynamic, &[]).memref(b)
}

pub fn to_values(b: &mut Builder<'_>, indices: &[Mixed]) -> Values {
    indices.iter().map(|it| it.to_value(b)).collect()
}

pub fn load(b: &mut Builder<'_>, buffer: Value, indices: &[Mixed]) -> Value {
    let indices = to_values(b, indices);
    memref::Load::build(b, buffer, &indices).result(b)
}

pub fn store(b: &mut Builder<'_>, value: Value, buffer: Value, indices: &[Mixed]) {
    let indices = to_values(b, indices);
    memref::Store::build(b, value, buffer, &indices);
}
