//! Numbering the iterations of a parallel loop, and running some of them.

use std::cmp::Reverse;

use tessir_dialect::Mixed::{self, Dynamic, Static};
use tessir_dialect::arith;
use tessir_dialect::gpu::ForallMapping;
use tessir_dialect::scf::{self, Parallel, Reduce, terminator_of};
use tessir_engine::{Builder, InsertPoint, Ir, Op, Type, Types, Value, Values};

use super::{index, reduction};

/// The iterations of a loop, numbered from 0.
pub struct Iterations {
    op: Parallel,
    /// The position of each dimension with its count, from the one that changes least often.
    counts: Vec<(usize, Mixed)>,
    /// How many there are.
    pub total: Mixed,
}

/// For each dimension of a loop that was an `scf.forall`, the processors that it is mapped to.
pub fn mappings(op: Op, ir: &Ir) -> impl Iterator<Item = ForallMapping> {
    let entries = op.attr(ir, "mapping").and_then(|it| it.as_array(ir)).unwrap_or_default();
    entries.iter().filter_map(|&it| ForallMapping::of(ir, it))
}

/// How many iterations an `scf.parallel` or an `scf.forall` has, if that is a constant.
pub fn static_total(op: Op, ir: &Ir) -> Option<i64> {
    let loops: Vec<scf::Dimension> = match op.cast::<Parallel>(ir) {
        Some(op) => op.dimensions(ir).map(|it| it.map(Dynamic)).collect(),
        None => op.cast::<scf::Forall>(ir)?.dimensions(ir).collect(),
    };
    loops.into_iter().try_fold(1_i64, |total, bounds| {
        let [lower, upper, step] = bounds.map(|it| it.constant(ir));
        let (distance, step) = (upper?.checked_sub(lower?)?.max(0), step.filter(|&it| it > 0)?);
        total.checked_mul((distance as u64).div_ceil(step as u64) as i64)
    })
}

impl Iterations {
    /// Counts them at the builder's point.
    pub fn new(b: &mut Builder<'_>, op: Parallel) -> Self {
        let (mut counts, mut total) = (Vec::new(), Static(1));
        for (position, bounds) in op.dimensions(b).collect::<Vec<_>>().into_iter().enumerate() {
            let [lower, upper, step] = bounds.map(|it| index::known(b, it));
            let distance = index::sub(b, upper, lower);
            let distance = index::max(b, distance, Static(0));
            let count = index::ceil_div(b, distance, step);
            total = index::mul(b, total, count);
            counts.push((position, count));
        }
        let axes: Vec<u32> = mappings(*op, b).map(|it| it.axis).collect();
        if axes.len() == counts.len() {
            counts.sort_by_key(|&(position, _)| Reverse(axes[position]));
        }
        Self { op, counts, total }
    }

    /// Moves the loop's body to where it runs the iterations `first`, `first + stride` and so on,
    /// where `first` is less than `stride`. Only the loop's terminator stays.
    ///
    /// Returns what those iterations reduce to, without the initial values. If there are none, it
    /// means nothing.
    pub fn run(&self, b: &mut Builder<'_>, first: Mixed, stride: Mixed) -> Values {
        let inits = self.op.inits(b).to_vec();
        match (self.total, stride) {
            (Static(total), Static(stride)) if total == stride => return self.run_one(b, first),
            (Static(total), Static(stride)) if total < stride && inits.is_empty() => {
                let inside = index::if_less(b, first, self.total);
                return self.run_one(&mut b.at(inside), first);
            }
            _ => {}
        }
        let types: Types = inits.iter().map(|it| it.ty(b)).collect();
        let [lower, upper, step] = [first, self.total, stride].map(|it| it.to_value(b));
        let op = scf::For::build(b, &types, lower, upper, step, &inits);
        let (body, arguments) = (op.body(b), [&[Type::INDEX], &types[..]].concat());
        let end = InsertPoint::End(b.append_block_with(body, &arguments));

        let (variable, so_far) = (op.variable(b), op.carried(b).to_vec());
        let inner = &mut b.at(end);
        let mut values = self.run_one(inner, Dynamic(variable));
        if !values.is_empty() {
            let is_later = index::is_less(inner, first, Dynamic(variable));
            let combined = reduction::combine(inner, self.op, &so_far, &values);
            for (value, combined) in values.iter_mut().zip(combined) {
                *value = arith::Select::build(inner, is_later, combined, *value).result(inner);
            }
        }
        scf::Yield::build(inner, &values);
        op.outputs(b).to_vec()
    }

    fn run_one(&self, b: &mut Builder<'_>, number: Mixed) -> Values {
        let (body, mut rest) = (self.op.body(b), number);
        let loops: Vec<[Value; 3]> = self.op.dimensions(b).collect();
        for (depth, &(position, count)) in self.counts.iter().enumerate().rev() {
            let mut trip = rest;
            if depth > 0 {
                (trip, rest) = (index::rem(b, rest, count), index::div(b, rest, count));
            }
            let [lower, _, step] = loops[position].map(|it| index::known(b, it));
            let distance = index::mul(b, trip, step);
            let value = index::add(b, lower, distance).to_value(b);
            let variable = scf::block_of(body, b).argument(b, position);
            b.replace_uses(variable, value);
        }
        let (exit, point) = (terminator_of::<Reduce>(body, b), b.point);
        for op in body.ops(b).filter(|&it| it != *exit).collect::<Vec<_>>() {
            b.move_op(op, point);
        }
        exit.values(b).to_vec()
    }
}
