//! Giving each point of a group a *team* of threads, which share its inner loops.
//!
//! A workgroup has several teams. If the points are too few to keep a device busy, each has several
//! teams in different workgroups. Those write their *parts* to a buffer, and a second kernel
//! combines them.

use tessir_dialect::Mixed::{self, Static};
use tessir_dialect::gpu;
use tessir_engine::{Builder, Value, Values};

use super::combiner::Combiner;
use super::plan::{Limits, Teams};
use super::point::{Point, Step, Work};
use super::workgroups::{for_each_workgroup, shared_buffer};
use crate::gpu::{Workgroup, index};
use crate::route::code::{self, both, coordinates, fold, for_each, place, when};

pub fn launch(b: &mut Builder<'_>, work: &Work<'_>, plan: Teams, limits: &Limits) {
    if plan.parts == 1 {
        return for_each_team(b, work, plan, |b, team, point| {
            team.finish(b, work, point, |b, point, step| team.run_loops(b, point, step));
        });
    }
    let parts = Parts::new(b, work, plan.parts);
    for_each_team(b, work, plan, |b, team, mut point| {
        point.prepare(b);
        let (values, is_leader) = (team.reduce_terms(b, &point, work.main()), team.is_leader(b));
        when(b, is_leader, |b| parts.store(b, team.part, team.number, &values));
    });
    parts.combine(b, work, limits);
}

/// For each init of the reduction of a group, a buffer with a row for each part and a column for
/// each point.
pub struct Parts {
    buffers: Values,
    count: i64,
}

impl Parts {
    pub fn new(b: &mut Builder<'_>, work: &Work<'_>, count: i64) -> Self {
        let sizes = [Static(count), code::total(b, &work.outer)];
        let allocate = |it: &Combiner| code::allocate(b, &sizes, it.ty);
        Self { buffers: combiners(work.main()).iter().map(allocate).collect(), count }
    }

    pub fn store(&self, b: &mut Builder<'_>, part: Mixed, point: Mixed, values: &[Value]) {
        for (&value, &buffer) in values.iter().zip(&self.buffers) {
            code::store(b, value, buffer, &[part, point]);
        }
    }

    /// Launches the kernel that combines the parts, and runs the rest of the group.
    pub fn combine(self, b: &mut Builder<'_>, work: &Work<'_>, limits: &Limits) {
        let plan = Teams::for_parts(work.group, self.count, limits);
        for_each_team(b, work, plan, |b, team, point| {
            team.finish(b, work, point, |b, point, step| {
                let terms = team.reduce(b, combiners(step), Static(self.count), |b, part| {
                    self.buffers.iter().map(|&it| code::load(b, it, &[part, team.number])).collect()
                });
                point.finish(b, step.stage, &terms)
            });
        });
    }
}

fn combiners(step: Step<'_>) -> &[Combiner] {
    step.stage.nest.combiners.as_deref().expect("only such a reduction is shared")
}

fn for_each_team<'a>(
    b: &mut Builder<'_>,
    work: &'a Work<'a>,
    plan: Teams,
    body: impl FnOnce(&mut Builder<'_>, &Team, Point<'a>),
) {
    let grid = |b: &mut Builder<'_>| {
        let points = code::total(b, &work.outer);
        [Static(plan.parts), index::ceil_div(b, points, Static(plan.count))]
    };
    for_each_workgroup(b, grid, plan.count * plan.size, |b, workgroup, [part, position]| {
        let (thread, count, size) = (workgroup.thread(b), Static(plan.count), Static(plan.size));
        let mut own =
            coordinates(b, thread, &if plan.is_adjacent { [count, size] } else { [size, count] });
        if !plan.is_adjacent {
            own.reverse();
        }
        // A team without a point repeats the last, so that it gets to each barrier.
        let (points, number) = (code::total(b, &work.outer), place(b, position, count, own[0]));
        let has_point = code::is_inside(b, number, points, plan.count);
        let number = code::clamp(b, number, points, plan.count);
        let point = Point::new(work, coordinates(b, number, &work.outer));
        body(b, &Team { plan, workgroup, number, part, rank: own[1], has_point }, point);
    });
}

/// A team, as one of its threads sees it.
struct Team {
    plan: Teams,
    workgroup: Workgroup,
    /// That of its point, in row-major order.
    number: Mixed,
    part: Mixed,
    /// The position of the thread in the team.
    rank: Mixed,
    has_point: Option<Value>,
}

impl Team {
    fn is_leader(&self, b: &mut Builder<'_>) -> Option<Value> {
        let is_first = (self.plan.size > 1).then(|| index::is_less(b, self.rank, Static(1)));
        both(b, self.has_point, is_first)
    }

    /// Runs all stages in each thread, and has one of them store the results.
    fn finish<'a>(
        &self,
        b: &mut Builder<'_>,
        work: &Work<'_>,
        mut point: Point<'a>,
        run_loops: impl FnMut(&mut Builder<'_>, &Point<'a>, Step<'_>) -> Values,
    ) {
        point.run(b, run_loops);
        if work.group.loops().any(|it| !it.reduces()) {
            // The others may not have read yet what the leader is about to replace.
            gpu::Barrier::build(b);
        }
        let is_leader = self.is_leader(b);
        point.store(b, is_leader);
    }

    fn run_loops(&self, b: &mut Builder<'_>, point: &Point<'_>, step: Step<'_>) -> Values {
        if step.stage.reduces() {
            let terms = self.reduce_terms(b, point, step);
            return point.finish(b, step.stage, &terms);
        }
        when(b, self.has_point, |b| {
            let length = code::total(b, step.sizes);
            self.share(b, length, &[], |b, number, _| {
                let inner = coordinates(b, number, step.sizes);
                point.write(b, step.stage, &inner);
                Values::new()
            });
        });
        Values::new()
    }

    /// Makes the loop over this thread's share of `length` iterations.
    fn share(
        &self,
        b: &mut Builder<'_>,
        length: Mixed,
        inits: &[Value],
        body: impl FnOnce(&mut Builder<'_>, Mixed, &[Value]) -> Values,
    ) -> Values {
        let first = place(b, self.part, Static(self.plan.size), self.rank);
        let stride = self.plan.size * self.plan.parts;
        match length {
            // A driver unrolls a loop whose trips it knows, and then has several loads under way.
            Static(length) if length % stride == 0 => {
                fold(b, Static(length / stride), inits, |b, trip, so_far| {
                    let number = place(b, trip, Static(stride), first);
                    body(b, number, so_far)
                })
            }
            _ => for_each(b, [first, length, Static(stride)], inits, body),
        }
    }

    fn reduce_terms(&self, b: &mut Builder<'_>, point: &Point<'_>, step: Step<'_>) -> Values {
        let (combiners, length) = (combiners(step), code::total(b, step.sizes));
        let terms: Values = combiners.iter().map(|it| it.term).collect();
        self.reduce(b, combiners, length, |b, number| {
            let inner = coordinates(b, number, step.sizes);
            let terms = point.evaluate(b, step.stage, &inner, &terms);
            combiners.iter().zip(terms).map(|(it, term)| it.widen(b, term)).collect()
        })
    }

    /// Combines the team's share of `length` terms, and gives the results to all its threads.
    fn reduce(
        &self,
        b: &mut Builder<'_>,
        combiners: &[Combiner],
        length: Mixed,
        terms: impl FnOnce(&mut Builder<'_>, Mixed) -> Values,
    ) -> Values {
        let combine = |b: &mut Builder<'_>, lhs: &[Value], rhs: &[Value]| -> Values {
            let pairs = combiners.iter().zip(lhs.iter().zip(rhs));
            pairs.map(|(it, (&lhs, &rhs))| it.kind.combine(b, lhs, rhs)).collect()
        };
        let identities: Values = combiners.iter().map(|it| it.identity(b)).collect();
        let mut values = self.share(b, length, &identities, |b, number, so_far| {
            let next = terms(b, number);
            combine(b, so_far, &next)
        });

        // In each round, all threads combine the values of up to `RADIX` of them. Ranks that differ
        // only in the digits so far then have the same.
        const RADIX: i64 = 16;
        let (thread, threads) = (self.workgroup.thread(b), self.workgroup.size);
        let (mut done, apart) = (1, if self.plan.is_adjacent { 1 } else { self.plan.count });
        while done < self.plan.size {
            let (radix, distance) = (RADIX.min(self.plan.size / done), Static(done * apart));
            let slots: Values = combiners
                .iter()
                .map(|it| shared_buffer(b, self.workgroup, &[threads], it.ty))
                .collect();
            for (&value, &slots) in values.iter().zip(&slots) {
                code::store(b, value, slots, &[thread]);
            }
            gpu::Barrier::build(b);
            let digit = index::div(b, thread, distance);
            let digit = index::rem(b, digit, Static(radix));
            let before = index::mul(b, digit, distance);
            let first = index::sub(b, thread, before);
            values = fold(b, Static(radix), &identities, |b, digit, so_far| {
                let other = place(b, digit, distance, first);
                let next: Values = slots.iter().map(|&it| code::load(b, it, &[other])).collect();
                combine(b, so_far, &next)
            });
            done *= radix;
        }
        values
    }
}
