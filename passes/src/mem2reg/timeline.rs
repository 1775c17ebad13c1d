//! Where each block and each access is in a walk down the dominator trees.

use tessir_engine::interfaces::DebugRole;
use tessir_engine::{Block, Components, Ir, Op, Region};

use super::Variable;
use crate::body::pointers::{Usage, address_of, resolve};
use crate::body::walk::{DominanceWalk, Step};

/// A place in the walk. Code dominates the points from its own to the `end` of its block.
pub type Point = u32;

pub struct Timeline {
    pub walk: DominanceWalk,
    /// The reachable blocks.
    pub spans: Vec<Span>,
    numbers: Components<Block, u32>,
    pub holders: Vec<Holder>,
    /// In the order of their points.
    pub events: Vec<Event>,
}

/// The points of a block.
pub struct Span {
    pub block: Block,
    pub start: Point,
    /// After its ops.
    pub last: Point,
    /// After the blocks that it dominates.
    pub end: Point,
    pub holder: Option<u32>,
}

/// An op whose regions are part of the body.
pub struct Holder {
    pub op: Op,
    pub span: u32,
    pub before: Point,
    pub after: Point,
}

/// Something that happens to a variable. It reads at its point, and writes just after that.
#[derive(Clone, Copy)]
pub struct Event {
    pub op: Op,
    pub kind: EventKind,
    pub variable: u32,
    pub span: u32,
    pub point: Point,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EventKind {
    Allocate,
    Load,
    Store,
    /// A store to a part, which also reads the rest.
    Update,
    Declare,
}

impl Timeline {
    pub fn new(ir: &Ir, body: Region, variables: &[Variable]) -> Self {
        let mut known = Components::<Op, (u32, EventKind)>::new();
        for (number, variable) in (0..).zip(variables) {
            known.insert(variable.op, (number, EventKind::Allocate));
            for &(op, usage) in &variable.uses {
                if let Some(kind) = EventKind::of(ir, variable, op, usage) {
                    known.insert(op, (number, kind));
                }
            }
        }
        let mut it = Self {
            walk: DominanceWalk::new(ir, body),
            spans: Vec::new(),
            numbers: Components::new(),
            holders: Vec::new(),
            events: Vec::new(),
        };
        let (mut point, mut span, mut open) = (0, 0, Vec::new());
        while let Some(step) = it.walk.step(ir) {
            point += 2;
            match step {
                Step::Op(op) => {
                    if let Some(&(variable, kind)) = known.get(op) {
                        it.events.push(Event { op, kind, variable, span, point });
                    }
                }
                Step::Enter(block) => {
                    span = it.spans.len() as u32;
                    it.numbers.insert(block, span);
                    let holder = open.last().copied();
                    it.spans.push(Span { block, start: point, last: point, end: point, holder });
                }
                Step::End => it.spans[span as usize].last = point,
                Step::Leave(block) => it.spans[it.numbers[block] as usize].end = point,
                Step::Open(op) => {
                    open.push(it.holders.len() as u32);
                    it.holders.push(Holder { op, span, before: point, after: point });
                }
                Step::Close(_) => {
                    let holder = &mut it.holders[open.pop().expect("an op is open") as usize];
                    (holder.after, span) = (point, holder.span);
                }
            }
        }
        it
    }

    /// The number of the span of `block`, if that is reachable.
    pub fn number(&self, block: Block) -> Option<u32> {
        self.numbers.get(block).copied()
    }

    pub fn span(&self, number: u32) -> &Span {
        &self.spans[number as usize]
    }

    /// The point of the terminator `op`, if that is reachable.
    pub fn point_of_terminator(&self, ir: &Ir, op: Op) -> Option<Point> {
        Some(self.span(self.number(op.block(ir)?)?).last)
    }
}

impl EventKind {
    fn of(ir: &Ir, variable: &Variable, op: Op, usage: Usage) -> Option<Self> {
        let is_partial = || {
            variable.slot.composites.is_some()
                && address_of(op, ir).is_some_and(|it| !resolve(it, ir).1.is_empty())
        };
        let declaration = DebugRole::Declares(variable.op.result(ir, 0));
        match usage {
            Usage::Load => Some(Self::Load),
            Usage::Store if is_partial() => Some(Self::Update),
            Usage::Store => Some(Self::Store),
            Usage::Debug if op.debug_role(ir) == Some(declaration) => Some(Self::Declare),
            Usage::Debug | Usage::Part | Usage::Copy => None,
        }
    }

    pub fn reads(self) -> bool {
        matches!(self, Self::Load | Self::Update)
    }

    pub fn writes(self) -> bool {
        matches!(self, Self::Allocate | Self::Store | Self::Update)
    }
}
