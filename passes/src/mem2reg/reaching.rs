//! Finding the definition that each load reads.

use hashbrown::HashMap;
use tessir_engine::analysis::Frontiers;
use tessir_engine::interfaces::{Branch, CarriesValues, RegionBranch};
use tessir_engine::{Block, Ir, Op, Region};

use super::Variable;
use super::timeline::{Event, EventKind, Point, Timeline};

/// A position in [`Definitions::all`].
pub type DefinitionId = u32;

/// A value that a variable has from `start` to `end`, except where a later definition holds.
#[derive(Clone, Copy)]
pub struct Definition {
    pub origin: Origin,
    pub variable: u32,
    pub start: Point,
    end: Point,
    /// Whether anything reads it.
    pub is_needed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// An allocation or a store, in this span.
    Event(u32),
    /// A new argument of the block with this span.
    Join(u32),
    /// A new result of this holder. If that is a loop, the arguments of its regions follow.
    Result(u32),
    /// A new argument of a loop's region, and the result that it goes with.
    Carried(Region, DefinitionId),
}

/// An operand that an op gets, to pass a definition on.
pub struct Input {
    pub op: Op,
    /// The block that it goes to, if the op is a branch.
    pub successor: Option<Block>,
    /// The [`Origin::Join`] or the [`Origin::Result`] that it is for.
    pub target: DefinitionId,
    /// There is none in unreachable code.
    pub source: Option<DefinitionId>,
}

#[derive(Default)]
pub struct Definitions {
    /// Those of each variable are together.
    pub all: Vec<Definition>,
    /// For each event, the definition that holds before it, and the one that it makes.
    pub read: Vec<DefinitionId>,
    pub written: Vec<DefinitionId>,
    pub inputs: Vec<Input>,
}

impl Definitions {
    pub fn find(ir: &Ir, timeline: &Timeline, variables: &mut [Variable]) -> Self {
        let events = &timeline.events;
        let (read, written) = (vec![0; events.len()], vec![0; events.len()]);
        let mut search = Search {
            ir,
            timeline,
            found: Self { read, written, ..Self::default() },
            first: 0,
            variable: 0,
            steps: Vec::new(),
            order: Vec::new(),
            pending: Vec::new(),
            carried: vec![u32::MAX; timeline.holders.len()],
            frontiers: HashMap::new(),
        };
        let mut by_variable: Vec<(usize, Event)> = events.iter().copied().enumerate().collect();
        by_variable.sort_by_key(|it| it.1.variable);
        for events in by_variable.chunk_by(|a, b| a.1.variable == b.1.variable) {
            variables[events[0].1.variable as usize].is_promoted = search.variable(events);
        }
        search.found
    }
}

struct Search<'a> {
    ir: &'a Ir,
    timeline: &'a Timeline,
    found: Definitions,
    /// The variable at hand, and its first definition, which is its allocation.
    variable: u32,
    first: DefinitionId,
    /// Each point from which another of its definitions holds, in order.
    steps: Vec<(Point, DefinitionId)>,
    order: Vec<DefinitionId>,
    /// The definitions that are needed, and whose inputs are yet to be found.
    pending: Vec<DefinitionId>,
    /// For each holder, the last variable that it carries.
    carried: Vec<u32>,
    frontiers: HashMap<Region, Option<Frontiers>>,
}

impl Search<'_> {
    /// Finds the definitions of the variable that has these events, or returns `false`.
    fn variable(&mut self, events: &[(usize, Event)]) -> bool {
        let allocation = events[0].1;
        (self.variable, self.first) = (allocation.variable, self.found.all.len() as u32);
        for &(number, Event { kind, span, point, .. }) in events {
            if kind.writes() {
                self.found.written[number] = self.define(Origin::Event(span), point + 1, span);
            }
        }
        for (_, event) in events.iter().filter(|it| it.1.kind.writes()) {
            self.carry(event.span, allocation.span);
        }
        self.sort();
        if self.may_need_joins(events) {
            self.place_joins();
            self.sort();
        }

        let inputs = self.found.inputs.len();
        for &(number, event) in &events[1..] {
            self.found.read[number] = self.at(event.point);
            if event.kind.reads() {
                self.need(self.found.read[number]);
            }
        }
        while let Some(id) = self.pending.pop() {
            if !self.find_inputs(id) {
                self.pending.clear();
                self.found.all.truncate(self.first as usize);
                self.found.inputs.truncate(inputs);
                return false;
            }
        }
        true
    }

    fn get(&self, id: DefinitionId) -> Definition {
        self.found.all[id as usize]
    }

    fn own(&self) -> &[Definition] {
        &self.found.all[self.first as usize..]
    }

    /// Adds a definition that holds from `start` in all that the block of `span` dominates.
    fn define(&mut self, origin: Origin, start: Point, span: u32) -> DefinitionId {
        let (variable, end) = (self.variable, self.timeline.span(span).end);
        self.found.all.push(Definition { origin, variable, start, end, is_needed: false });
        self.found.all.len() as u32 - 1
    }

    /// Adds the definitions of the holders between a store in `span` and the allocation in `home`.
    fn carry(&mut self, mut span: u32, home: u32) {
        let (ir, timeline) = (self.ir, self.timeline);
        let outermost = timeline.span(home).holder;
        while let Some(number) = timeline.span(span).holder.filter(|&it| Some(it) != outermost)
            && std::mem::replace(&mut self.carried[number as usize], self.variable) != self.variable
        {
            let holder = &timeline.holders[number as usize];
            let result = self.define(Origin::Result(number), holder.after, holder.span);
            if carrying(ir, holder.op).inits.is_some() {
                for region in holder.op.regions(ir) {
                    if let Some(entry) = region.entry(ir).and_then(|it| timeline.number(it)) {
                        self.define(
                            Origin::Carried(region, result),
                            timeline.span(entry).start,
                            entry,
                        );
                    }
                }
            }
            span = holder.span;
        }
    }

    /// Makes `steps` from the definitions, whose intervals are nested or apart.
    fn sort(&mut self) {
        let Self { found: Definitions { all, .. }, order, steps, pending: open, .. } = self;
        order.clear();
        order.extend(self.first..all.len() as u32);
        order.sort_unstable_by_key(|&id| all[id as usize].start);
        steps.clear();
        // The allocation outlasts the others, and one more round ends those.
        let starts = order.iter().map(|&id| (all[id as usize].start, id));
        for (start, id) in starts.chain([(Point::MAX, self.first)]) {
            while let Some(ended) = open.pop_if(|it| all[*it as usize].end <= start) {
                steps.extend(open.last().map(|&outer| (all[ended as usize].end, outer)));
            }
            open.push(id);
            steps.push((start, id));
        }
        open.clear();
    }

    /// The definition that holds at `point`.
    fn at(&self, point: Point) -> DefinitionId {
        let later = self.steps.partition_point(|step| step.0 <= point);
        self.steps[later.saturating_sub(1)].1
    }

    /// Most variables are stored once before all loads, or just before each.
    fn may_need_joins(&self, events: &[(usize, Event)]) -> bool {
        let is_stored_once = self.own().len() == 2;
        let is_settled = |event: &Event| {
            let id = self.at(event.point);
            self.get(id).origin == Origin::Event(event.span) || is_stored_once && id != self.first
        };
        let asks = |event: &&Event| event.kind.reads() || event.kind == EventKind::Declare;
        self.own().len() > 2 && !self.timeline.holders.is_empty()
            || self.own().len() > 1 && !events.iter().map(|it| &it.1).filter(asks).all(is_settled)
    }

    /// Adds a definition for each block that may need an argument.
    fn place_joins(&mut self) {
        let (ir, timeline, allocation) = (self.ir, self.timeline, self.get(self.first));
        let span_of = |it: &Definition| match it.origin {
            Origin::Event(span) => Some(timeline.span(span)),
            Origin::Result(holder) => Some(timeline.span(timeline.holders[holder as usize].span)),
            Origin::Join(_) | Origin::Carried(..) => None,
        };
        let spans = self.own()[1..].iter().filter_map(span_of);
        let mut blocks: Vec<(Region, Block)> =
            spans.filter_map(|it| Some((it.block.parent(ir)?, it.block))).collect();
        blocks.sort_unstable();
        blocks.dedup();
        let is_in_scope = |block| {
            let start = timeline.number(block).map(|it| timeline.span(it).start);
            start.is_some_and(|it| (allocation.start..allocation.end).contains(&it))
        };
        let mut joins = Vec::new();
        for blocks in blocks.chunk_by(|a, b| a.0 == b.0) {
            let find = || timeline.walk.tree(blocks[0].0).map(Frontiers::of);
            if let Some(frontiers) = self.frontiers.entry(blocks[0].0).or_insert_with(find) {
                joins.extend(frontiers.iterated_within(blocks.iter().map(|it| it.1), is_in_scope));
            }
        }
        for span in joins.into_iter().filter_map(|block| timeline.number(block)) {
            self.define(Origin::Join(span), timeline.span(span).start, span);
        }
    }

    fn need(&mut self, id: DefinitionId) {
        if !std::mem::replace(&mut self.found.all[id as usize].is_needed, true) {
            self.pending.push(id);
        }
    }

    fn pass(&mut self, op: Op, successor: Option<Block>, target: DefinitionId, at: Option<Point>) {
        let source = at.map(|point| self.at(point));
        if let Some(source) = source {
            self.need(source);
        }
        self.found.inputs.push(Input { op, successor, target, source });
    }

    /// Adds the inputs of a definition, and says whether they can be passed.
    fn find_inputs(&mut self, id: DefinitionId) -> bool {
        let (ir, timeline) = (self.ir, self.timeline);
        match self.get(id).origin {
            Origin::Event(_) => {}
            Origin::Carried(_, result) => self.need(result),
            Origin::Join(span) => {
                let block = timeline.span(span).block;
                for op in block.uses(ir).map(|edge| edge.op) {
                    if op.interface::<Branch>(ir).is_none() {
                        return false;
                    }
                    self.pass(op, Some(block), id, timeline.point_of_terminator(ir, op));
                }
            }
            Origin::Result(holder) => {
                let holder = &timeline.holders[holder as usize];
                let (op, carrying) = (holder.op, carrying(ir, holder.op));
                if carrying.inits.is_some() || op.regions(ir).any(|it| it.is_empty(ir)) {
                    self.pass(op, None, id, Some(holder.before));
                }
                for exit in RegionBranch::exits(op, ir).filter(|&it| (carrying.is_exit)(it, ir)) {
                    self.pass(exit, None, id, timeline.point_of_terminator(ir, exit));
                }
                let is_carried = |it: &&mut Definition| matches!(it.origin, Origin::Carried(..));
                for it in self.found.all[id as usize + 1..].iter_mut().take_while(is_carried) {
                    it.is_needed = true;
                }
            }
        }
        true
    }
}

/// The interface of an op in which a variable is stored to.
pub fn carrying(ir: &Ir, holder: Op) -> &'static CarriesValues {
    holder.interface(ir).expect("the op carries values")
}
