//! Which neighbouring ops can be one kernel.
//!
//! The ops of a group have some parallel loops in common, whose iterations are its *points*. All that
//! one op passes to a later one is an element of that point's own, so a point can run all ops by
//! itself, and keep those elements in registers. That covers the fill, the bias and the activation
//! around a contraction, and the reductions of a softmax over each row.

use std::rc::Rc;

use smallvec::SmallVec;
use tessir_dialect::memref;
use tessir_engine::{Ir, Value};

use super::nest::{Loops, Nest};
use crate::route::MAX_BUFFERS;
use crate::route::buffers::{is_only_used_by, may_alias, root_of, without_unit_reshapes};

const MAX_STAGES: usize = 16;

/// For each dimension of a buffer that can have several elements, the coordinate of a point that is
/// its index, or none if that is 0. Each coordinate is there, so no two points share an element.
pub type Key = SmallVec<[Option<usize>; 4]>;

#[derive(Clone)]
pub struct Access {
    pub buffer: Value,
    /// Which operand it is, unless the body names it.
    pub position: Option<usize>,
    /// It has one if a point reaches only an element of its own.
    pub key: Option<Key>,
    pub is_written: bool,
}

impl Access {
    fn conflicts_with(&self, other: &Self, ir: &Ir) -> bool {
        let is_same = self.buffer == other.buffer && self.key.is_some() && self.key == other.key;
        (self.is_written || other.is_written)
            && !is_same
            && may_alias(self.buffer, other.buffer, ir)
    }
}

/// One op of a group.
#[derive(Clone)]
pub struct Stage {
    pub nest: Rc<Nest>,
    /// The loop for each coordinate of a point.
    pub outer: Loops,
    /// The other loops: all reductions, or all parallel.
    pub inner: Loops,
    pub accesses: Vec<Access>,
}

impl Stage {
    fn new(nest: Rc<Nest>, outer: Loops, ir: &Ir) -> Option<Self> {
        let rest: Loops = nest.parallel.iter().copied().filter(|it| !outer.contains(it)).collect();
        if rest.len() + outer.len() != nest.parallel.len()
            || !rest.is_empty() && !nest.reduced.is_empty()
        {
            return None;
        }
        let inner = if rest.is_empty() { nest.reduced.clone() } else { rest };
        let (op, mut stage) = (nest.op, Self { nest, outer, inner, accesses: Vec::new() });
        for (position, (operand, element)) in
            op.operands(ir).zip(op.body(ir).arguments(ir)).enumerate()
        {
            let is_written = op.inits(ir).positions().contains(&position);
            if operand.ty(ir).is_memref(ir) && (is_written || element.is_used(ir)) {
                let (buffer, key) =
                    (without_unit_reshapes(operand, ir), stage.key_of(ir, position));
                stage.accesses.push(Access { buffer, position: Some(position), key, is_written });
            }
        }
        let named = op.body(ir).walk(ir).flat_map(|it| it.operands(ir));
        for buffer in named.filter(|it| it.ty(ir).is_memref(ir)) {
            stage.accesses.push(Access { buffer, position: None, key: None, is_written: false });
        }
        Some(stage)
    }

    fn key_of(&self, ir: &Ir, position: usize) -> Option<Key> {
        let mut key = Key::new();
        for index in self.nest.subscripts(ir, position) {
            let at = index.as_dim()? as usize;
            let coordinate = self.outer.iter().position(|&it| it == at);
            if coordinate.is_none() && self.nest.shape[at] != 1 {
                return None;
            }
            key.push(coordinate);
        }
        (0..self.outer.len()).all(|it| key.contains(&Some(it))).then_some(key)
    }

    /// The outer loops with which the operand at `position` could have `key`.
    fn outer_for(&self, ir: &Ir, position: usize, key: &Key) -> Option<Loops> {
        let mut outer = Loops::from_elem(0, key.iter().flatten().count());
        for (index, &coordinate) in self.nest.subscripts(ir, position).zip(key) {
            if let Some(coordinate) = coordinate {
                *outer.get_mut(coordinate)? = index.as_dim()? as usize;
            }
        }
        Some(outer)
    }

    /// The access to each init.
    pub fn written(&self) -> impl Iterator<Item = &Access> {
        self.accesses.iter().filter(|it| it.is_written)
    }

    pub fn reduces(&self) -> bool {
        !self.nest.reduced.is_empty()
    }
}

#[derive(Clone)]
pub struct Group {
    pub stages: Vec<Stage>,
}

impl Group {
    pub fn of(nest: Nest, ir: &Ir) -> Self {
        let outer = nest.parallel.clone();
        let stage = Stage::new(Rc::new(nest), outer, ir).expect("each parallel loop is outer");
        Self { stages: vec![stage] }
    }

    fn accesses(&self) -> impl Iterator<Item = &Access> + Clone {
        self.stages.iter().flat_map(|it| &it.accesses)
    }

    /// The stages that have inner loops.
    pub fn loops(&self) -> impl Iterator<Item = &Stage> {
        self.stages.iter().filter(|it| !it.inner.is_empty())
    }

    /// The group of both, if `next` uses what this one writes, and the result stays the same.
    pub fn followed_by(&self, next: &Self, ir: &Ir) -> Option<Self> {
        if self.stages.len() + next.stages.len() > MAX_STAGES {
            return None;
        }
        let (link, outer) = next.stages.iter().find_map(|stage| {
            stage.accesses.iter().find_map(|read| {
                let write = self.accesses().find(|it| it.is_written && it.buffer == read.buffer)?;
                Some((stage, stage.outer_for(ir, read.position?, write.key.as_ref()?)?))
            })
        })?;
        let mut all = self.clone();
        for stage in &next.stages {
            let own = |at: &usize| Some(stage.outer[link.outer.iter().position(|it| it == at)?]);
            let outer = outer.iter().map(own).collect::<Option<_>>()?;
            let stage = Stage::new(stage.nest.clone(), outer, ir)?;
            if stage.accesses.iter().any(|new| all.accesses().any(|it| it.conflicts_with(new, ir)))
            {
                return None;
            }
            all.stages.push(stage);
        }
        let mut buffers: Vec<Value> = all.accesses().map(|it| it.buffer).collect();
        buffers.sort_unstable();
        buffers.dedup();
        (buffers.len() <= MAX_BUFFERS).then_some(all)
    }

    /// Whether only the group uses `buffer`, and only what it has written there in the same run.
    pub fn owns(&self, buffer: Value, ir: &Ir) -> bool {
        let (root, block) = (root_of(buffer, ir), self.stages[0].nest.op.block(ir));
        root.defined_by::<memref::Allocation>(ir).is_some_and(|it| it.block(ir) == block)
            && is_only_used_by(root, ir, |user| {
                user.is::<memref::Dim>(ir)
                    || user.is::<memref::Dealloc>(ir)
                    || self.stages.iter().any(|it| *it.nest.op == user)
            })
    }
}
