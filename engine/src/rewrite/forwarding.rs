//! Simplifying the values that an op passes to, between and out of its regions.
//!
//! An *input* is a result or a region's argument that gets its value along a [`RegionEdge`].
//!
//! [`RegionEdge`]: crate::interfaces::RegionEdge

use smallvec::{SmallVec, smallvec};

use crate::interfaces::RegionBranch;
use crate::ir::{Definition, Ir, Op, Value, Values};
use crate::ops::Rewriter;
use crate::types::Types;

/// A pattern for any op with the [`RegionBranch`] interface and at most one variadic operand group.
/// It replaces the results and arguments of regions that always equal another value, and erases
/// those that are unused.
pub fn simplify_forwarding(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let mut flow = Flow::of(rw, op)?;
    flow.replace_invariants(rw)
        .or_else(|| flow.erase_unused(rw))
        .or_else(|| flow.replace_duplicates(rw))
}

/// An operand, and an input that it can become.
#[derive(Clone, Copy)]
struct Link {
    value: Value,
    /// The operand's number among those of all of the flow's sources.
    operand: u32,
    /// The position of the operand's op among the flow's sources.
    source: u32,
    /// The input's position in the flow's values.
    input: u32,
}

/// What an input can be, in the end.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Nothing,
    Only(Value),
    Several,
}

impl Origin {
    fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, it) | (it, Self::Nothing) => it,
            _ if self == other => self,
            _ => Self::Several,
        }
    }
}

type Marks = SmallVec<[bool; 32]>;

struct Flow {
    op: Op,
    /// The op's results, and then the arguments of each region.
    values: SmallVec<[Value; 8]>,
    /// Where each region's arguments start in `values`.
    starts: SmallVec<[usize; 2]>,
    /// The ops that edges leave from, each with the number of its first operand.
    sources: SmallVec<[(Op, usize); 4]>,
    operand_count: usize,
    links: SmallVec<[Link; 8]>,
}

impl Flow {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        if op.results(ir).is_empty() && op.regions(ir).all(|it| it.arguments(ir).is_empty()) {
            return None;
        }
        let (mut values, mut starts) = (SmallVec::new(), SmallVec::<[usize; 2]>::new());
        op.results(ir).for_each(|result| values.push(result));
        for region in op.regions(ir) {
            starts.push(values.len());
            region.arguments(ir).for_each(|argument| values.push(argument));
        }
        let (mut sources, mut links) = (SmallVec::<[(Op, usize); 4]>::new(), SmallVec::new());
        let (mut first_operand, mut operand_count) = (0, 0);
        op.interface::<RegionBranch>(ir)?.for_each_edge(op, ir, |from, edge| {
            if sources.last().is_none_or(|last| last.0 != from) {
                first_operand = operand_count;
                operand_count += from.operands(ir).len();
                sources.push((from, first_operand));
            }
            let source = sources.len() as u32 - 1;
            let operand = first_operand + edge.operands.positions().start;
            let start = edge.to.map_or(0, |region| starts[region.position(ir)]);
            let input = start + edge.inputs.positions().start;
            for (at, value) in edge.operands.clone().enumerate() {
                links.push(Link {
                    value,
                    operand: (operand + at) as u32,
                    source,
                    input: (input + at) as u32,
                });
            }
        });
        (!links.is_empty()).then_some(Self { op, values, starts, sources, operand_count, links })
    }

    /// Where `value` is among the op's results and its regions' arguments.
    fn position_of(&self, ir: &Ir, value: Value) -> Option<usize> {
        match value.definition(ir) {
            Definition::Result(op, position) => (op == self.op).then_some(position),
            Definition::Argument(block, position) => {
                let region = block.parent(ir).filter(|it| it.parent(ir) == Some(self.op))?;
                block.is_entry(ir).then(|| self.starts[region.position(ir)] + position)
            }
        }
    }

    /// An input that only one value from outside the op can reach is that value.
    fn replace_invariants(&self, rw: &mut Rewriter<'_>) -> Option<()> {
        let mut origins: SmallVec<[Origin; 8]> = smallvec![Origin::Several; self.values.len()];
        self.links.iter().for_each(|link| origins[link.input as usize] = Origin::Nothing);
        let mut copies = SmallVec::<[(usize, usize); 8]>::new();
        for &Link { value, input, .. } in &self.links {
            let input = input as usize;
            let is_inside = || value.region(rw).and_then(|it| it.parent(rw)) == Some(self.op);
            match self.position_of(rw, value) {
                Some(position) => copies.push((position, input)),
                None if is_inside() => origins[input] = Origin::Several,
                None => origins[input] = origins[input].join(Origin::Only(value)),
            }
        }
        until_stable(&copies, |&(from, to)| {
            let joined = origins[to].join(origins[from]);
            std::mem::replace(&mut origins[to], joined) != joined
        });

        let mut replaced = None;
        for (&input, origin) in self.values.iter().zip(origins) {
            if let Origin::Only(value) = origin
                && input.is_used(rw)
            {
                rw.replace_uses(input, value);
                replaced = Some(());
            }
        }
        replaced
    }

    /// Unused inputs go, with their operands, unless one of those also becomes an input that stays.
    fn erase_unused(&self, rw: &mut Rewriter<'_>) -> Option<()> {
        let is_unused = |link: &Link| !self.values[link.input as usize].is_used(rw);
        if !self.links.iter().any(is_unused) {
            return None;
        }
        let mut inputs: Marks = smallvec![false; self.values.len()];
        let mut operands: Marks = smallvec![false; self.operand_count];
        for link in &self.links {
            (inputs[link.input as usize], operands[link.operand as usize]) =
                (is_unused(link), true);
        }
        until_stable(&self.links, |link| {
            let (input, operand) =
                (&mut inputs[link.input as usize], &mut operands[link.operand as usize]);
            let differ = *input != *operand;
            if differ {
                (*input, *operand) = (false, false);
            }
            differ
        });
        inputs.contains(&true).then(|| self.erase(rw, &inputs, &operands))
    }

    fn erase(&self, rw: &mut Rewriter<'_>, inputs: &[bool], operands: &[bool]) {
        for &(source, first) in &self.sources {
            let marked = source.operands(rw).zip(&operands[first..]);
            let kept: Values = marked.filter(|it| !it.1).map(|it| it.0).collect();
            rw.set_operands(source, &kept);
        }
        for (position, &start) in self.starts.iter().enumerate() {
            if let Some(entry) = self.op.region(rw, position).entry(rw) {
                rw.erase_arguments(entry, |at| inputs[start + at]);
            }
        }
        let kept: Values =
            self.op.results(rw).zip(inputs).filter(|it| !it.1).map(|it| it.0).collect();
        let new = rw.rebuild(self.op, &kept.iter().map(|it| it.ty(rw)).collect::<Types>());
        for (position, &old) in kept.iter().enumerate() {
            let result = new.result(rw, position);
            rw.replace_uses(old, result);
        }
        rw.erase(self.op);
    }

    /// Two results, or two arguments of a region, that get the same values are the first of them.
    fn replace_duplicates(&mut self, rw: &mut Rewriter<'_>) -> Option<()> {
        // Most ops have no two inputs of one kind, and then pass at most one value along an edge.
        let passes_two = |[a, b]: &[Link; 2]| {
            a.source == b.source && a.input + 1 == b.input && a.operand + 1 == b.operand
        };
        if !self.links.array_windows().any(passes_two) {
            return None;
        }
        self.links.sort_unstable_by_key(|link| (link.input, link.source));
        let owner =
            |links: &[Link]| self.starts.partition_point(|&it| it <= links[0].input as usize);
        let key = |link: &Link| (link.source, link.value);
        let compare = |a: &[Link], b: &[Link]| {
            owner(a).cmp(&owner(b)).then_with(|| a.iter().map(key).cmp(b.iter().map(key)))
        };
        let mut inputs: SmallVec<[&[Link]; 8]> =
            self.links.chunk_by(|a, b| a.input == b.input).collect();
        inputs.sort_by(|a, b| compare(a, b));

        let mut duplicates = SmallVec::<[(usize, usize); 4]>::new();
        for equal in inputs.chunk_by(|a, b| compare(a, b).is_eq()) {
            let later = equal[1..].iter().map(|links| links[0].input as usize);
            let used = later.filter(|&input| self.values[input].is_used(rw));
            duplicates.extend(used.map(|input| (input, equal[0][0].input as usize)));
        }
        duplicates.sort_unstable();
        duplicates
            .iter()
            .for_each(|&(old, new)| rw.replace_uses(self.values[old], self.values[new]));
        (!duplicates.is_empty()).then_some(())
    }
}

/// Applies `step` to all of `items` until it changes nothing. Going back and forth takes a change
/// along a chain in one sweep, whichever way the chain runs.
fn until_stable<T>(items: &[T], mut step: impl FnMut(&T) -> bool) {
    while items.iter().filter(|it| step(it)).count() > 0 {
        items.iter().rev().for_each(|it| _ = step(it));
    }
}
