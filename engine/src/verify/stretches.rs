//! Verifying the body of one huge function in parallel.
//!
//! It is cut into *stretches*: between the ops of its entry block, and then between blocks. A worker
//! sees only the values of its stretch, and those that the entry block has defined in earlier ones.
//! If any finds a fault, the verifier goes through the body alone, and so reports the first.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::{Open, Place, Trust, Verifier};
use crate::ir::{Arena, Block, Entity, Ir, Op, Use};

/// The size of the smallest arena whose functions may be worth cutting.
pub(super) const FEWEST_OPS: usize = 1 << 15;
const STRETCH_OPS: usize = 1024;
const STRETCH_BLOCKS: usize = 256;

/// What is left to check after a stretch.
struct Loose {
    isolated: Vec<Op>,
    symbol_users: Vec<Op>,
    doubtful: Vec<Use>,
}

/// The body of a function, while it is cut.
struct Body<'a> {
    ir: &'a Ir,
    arena: &'a Arena,
    root: Op,
    entry: Block,
    /// By index, for each value of the entry block that has been passed, one more than the number
    /// of the first stretch that comes after it.
    seen_from: Vec<AtomicU32>,
}

impl Body<'_> {
    fn start_of(&self, block: Block) -> (Block, u32) {
        (block, self.arena.blocks[block.handle().index()].ops.first)
    }

    /// Where the stretch with this number ends, if it starts at `node` of `block`.
    fn end_of(&self, number: u32, (block, mut node): (Block, u32)) -> Place {
        if block != self.entry {
            let mut blocks = std::iter::successors(Some(block), |block| block.next(self.ir));
            return blocks.nth(STRETCH_BLOCKS).map(|block| self.start_of(block));
        }
        for _ in 0..STRETCH_OPS {
            if node == 0 {
                return block.next(self.ir).map(|block| self.start_of(block));
            }
            self.arena.prefetch_after(node);
            let results = std::iter::once(&node).chain(self.arena.later_results(node));
            results.for_each(|&it| self.seen_from[it as usize].store(number + 2, Relaxed));
            node = self.arena.nodes[node].links.next;
        }
        Some((block, node))
    }

    fn is_seen(&self, number: u32, Use { op, position }: Use) -> bool {
        let value = op.operand(self.ir, position).handle().index();
        (1..=number + 1).contains(&self.seen_from[value as usize].load(Relaxed))
    }
}

impl Verifier {
    /// Takes `root`, which has just been entered, to its end if it is huge and all goes well.
    #[inline(never)]
    pub(super) fn in_stretches(&mut self, ir: &Ir, arena: &Arena, root: Op) -> Option<()> {
        let is_possible = self.trust == Trust::Nothing && !arena.is_host() && ir.is_parallel();
        let region = (is_possible && root.region_count(ir) == 1).then(|| root.region(ir, 0))?;
        let entry = region.entry(ir)?;
        // Each task costs the size of the arena, which may hold many smaller functions.
        region.ops(ir).nth(arena.nodes.len() / 64)?;

        let seen_from = (0..arena.nodes.bound()).map(|_| AtomicU32::new(0)).collect();
        let body = Body { ir, arena, root, entry, seen_from };
        entry
            .arguments(ir)
            .for_each(|it| body.seen_from[it.handle().index() as usize].store(1, Relaxed));
        let mut next = Some(body.start_of(entry));
        let stretches = (0..).map_while(|number| {
            let start = next?;
            next = body.end_of(number, start);
            Some((number, start, next))
        });
        let new = || Verifier { depth: self.depth, ..Verifier::default() };
        let verify = |worker: &mut Verifier, (number, start, end)| {
            worker.stretch(&body, number, start, end).or_else(|| {
                *worker = new();
                None
            })
        };
        let mut loose: Vec<Loose> =
            ir.par_map_lazily(stretches, new, verify).into_iter().collect::<Option<_>>()?;

        for Loose { isolated, symbol_users, .. } in &mut loose {
            self.isolated.append(isolated);
            self.symbol_users.append(symbol_users);
        }
        self.scopes.leave_region(arena);
        self.scopes.add_doubtful(loose.into_iter().flat_map(|loose| loose.doubtful));
        self.open.last_mut()?.at = None;
        Some(())
    }

    fn stretch(
        &mut self,
        body: &Body<'_>,
        number: u32,
        start: (Block, u32),
        end: Place,
    ) -> Option<Loose> {
        let Body { ir, arena, root, entry, .. } = *body;
        let outer = self.scopes.begin(arena);
        self.scopes.enter_block(arena, entry);
        if start.0 != entry {
            self.scopes.enter_block(arena, start.0);
        }
        let (at, stop) = (Some(start), end.map_or(0, |(_, node)| node));
        self.open.push(Open { op: root, at, stop, isolated: 0, symbol_users: 0, is_known: false });
        while self.open.len() > 1 || self.open[0].at != end {
            self.step(ir, arena).ok()?;
        }
        self.open.clear();
        let doubtful =
            self.scopes.take_doubtful().filter(|&at| !body.is_seen(number, at)).collect();
        self.scopes.end(outer);
        let (isolated, symbol_users) = (&mut self.isolated, &mut self.symbol_users);
        Some(Loose {
            isolated: std::mem::take(isolated),
            symbol_users: std::mem::take(symbol_users),
            doubtful,
        })
    }
}
