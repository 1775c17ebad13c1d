//! Running the ops of a group at one of its points.

use hashbrown::HashMap;
use tessir_dialect::Mixed::{self, Static};
use tessir_engine::{Builder, Ir, Value, Values};

use super::group::{Group, Stage};
use crate::route::code::{self, Extents, when};

/// A group with the sizes of its loops, which the host has computed.
pub struct Work<'a> {
    pub group: &'a Group,
    /// The size of each coordinate of a point.
    pub outer: Extents,
    /// The sizes of the inner loops of each stage.
    inner: Vec<Extents>,
    /// The buffers that are written, and need not be.
    dead: Vec<Value>,
}

impl<'a> Work<'a> {
    pub fn new(b: &mut Builder<'_>, group: &'a Group) -> Self {
        let written = group.stages.iter().flat_map(Stage::written);
        let dead = written.map(|it| it.buffer).filter(|&it| group.owns(it, b)).collect();
        let main = group.loops().next().unwrap_or(&group.stages[0]);
        let inner = group.stages.iter().map(|it| it.nest.sizes(b, &it.inner)).collect();
        Self { group, outer: main.nest.sizes(b, &main.outer), inner, dead }
    }

    pub fn steps(&self) -> impl Iterator<Item = Step<'_>> {
        self.group.stages.iter().zip(&self.inner).map(|(stage, sizes)| Step { stage, sizes })
    }

    /// The first stage that has inner loops.
    pub fn main(&self) -> Step<'_> {
        self.steps().find(|it| !it.sizes.is_empty()).expect("the group reduces")
    }
}

/// A stage with the sizes of its inner loops.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub stage: &'a Stage,
    pub sizes: &'a [Mixed],
}

pub struct Point<'a> {
    work: &'a Work<'a>,
    coordinates: Extents,
    /// What the stages so far have written to the point's element of each buffer.
    held: HashMap<Value, Value>,
}

impl<'a> Point<'a> {
    pub fn new(work: &'a Work<'a>, coordinates: Extents) -> Self {
        Self { work, coordinates, held: HashMap::new() }
    }

    /// Runs each stage. `run_loops` runs one that has inner loops, and gives the results if it is a
    /// reduction. Nothing that the point holds is [stored](Self::store) yet.
    pub fn run(
        &mut self,
        b: &mut Builder<'_>,
        mut run_loops: impl FnMut(&mut Builder<'_>, &Self, Step<'_>) -> Values,
    ) {
        for step @ Step { stage, .. } in self.work.steps() {
            let values = match stage.inner.is_empty() {
                true => self.iterate(b, stage, &[], &[]),
                false => run_loops(b, self, step),
            };
            self.held.extend(stage.written().map(|it| it.buffer).zip(values));
        }
    }

    /// Runs the stages before the first with inner loops, which may compute what that one reads.
    pub fn prepare(&mut self, b: &mut Builder<'_>) {
        for stage in self.work.group.stages.iter().take_while(|it| it.inner.is_empty()) {
            let values = self.iterate(b, stage, &[], &[]);
            self.held.extend(stage.written().map(|it| it.buffer).zip(values));
        }
    }

    /// Stores what the point holds and others will read, unless `condition` is false.
    pub fn store(mut self, b: &mut Builder<'_>, condition: Option<Value>) {
        self.held.retain(|buffer, _| !self.work.dead.contains(buffer));
        if self.held.is_empty() {
            return;
        }
        when(b, condition, |b| {
            for stage in &self.work.group.stages {
                for access in stage.written() {
                    if let Some((value, position)) =
                        self.held.remove(&access.buffer).zip(access.position)
                    {
                        let counters = self.counters(b, stage, &[]);
                        stage.nest.store(b, value, position, &counters);
                    }
                }
            }
        });
    }

    /// The counters of all loops of a stage. Inner ones that are not given are 0.
    fn counters(&self, b: &mut Builder<'_>, stage: &Stage, inner: &[Mixed]) -> Values {
        let mut all = Extents::from_elem(Static(0), stage.nest.shape.len());
        let given = stage.outer.iter().zip(&self.coordinates).chain(stage.inner.iter().zip(inner));
        for (&at, &counter) in given {
            all[at] = counter;
        }
        code::to_values(b, &all)
    }

    fn known(&self, ir: &Ir, stage: &Stage, carried: &[Value]) -> HashMap<usize, Value> {
        let accesses = stage.accesses.iter();
        let held = accesses.filter_map(|it| Some((it.position?, *self.held.get(&it.buffer)?)));
        held.chain(stage.nest.op.inits(ir).positions().zip(carried.iter().copied())).collect()
    }

    /// Some values of the body of a stage, in one iteration of its inner loops.
    pub fn evaluate(
        &self,
        b: &mut Builder<'_>,
        stage: &Stage,
        inner: &[Mixed],
        wanted: &[Value],
    ) -> Values {
        let (counters, known) = (self.counters(b, stage, inner), self.known(b, stage, &[]));
        stage.nest.evaluate(b, &counters, &known, wanted)
    }

    /// What that iteration yields. If there are `carried` values, they stand for the inits.
    pub fn iterate(
        &self,
        b: &mut Builder<'_>,
        stage: &Stage,
        inner: &[Mixed],
        carried: &[Value],
    ) -> Values {
        let (counters, known) = (self.counters(b, stage, inner), self.known(b, stage, carried));
        let yielded = stage.nest.op.yielded(b).to_vec();
        stage.nest.evaluate(b, &counters, &known, &yielded)
    }

    /// Runs one iteration of a stage whose inner loops are parallel.
    pub fn write(&self, b: &mut Builder<'_>, stage: &Stage, inner: &[Mixed]) {
        let (values, counters) =
            (self.iterate(b, stage, inner, &[]), self.counters(b, stage, inner));
        for (position, value) in stage.nest.op.inits(b).positions().zip(values) {
            stage.nest.store(b, value, position, &counters);
        }
    }

    /// The elements that a reduction starts from.
    pub fn inits(&self, b: &mut Builder<'_>, stage: &Stage) -> Values {
        let op = stage.nest.op;
        let arguments = op.body(b).arguments(b).slice(op.inits(b).positions()).to_vec();
        self.evaluate(b, stage, &[], &arguments)
    }

    /// The results of a reduction that has combiners, from what each makes of all its terms.
    pub fn finish(&self, b: &mut Builder<'_>, stage: &Stage, terms: &[Value]) -> Values {
        let pairs = self.inits(b, stage).into_iter().zip(terms);
        let combiners = stage.nest.combiners.iter().flatten();
        combiners.zip(pairs).map(|(it, (init, &terms))| it.finish(b, init, terms)).collect()
    }
}
