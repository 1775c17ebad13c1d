//! The verifier.
//!
//! Each op is checked in six steps, and a later step may rely on an earlier one:
//!
//! 1. its structure: the counts of operands, results, regions and successors, and structural traits;
//! 2. the declared constraints on its attributes, types and regions;
//! 3. its other traits, and its interfaces;
//! 4. its own `verify`;
//! 5. once the ops in its regions are valid, the traits and interfaces that look into regions;
//! 6. its own `verify_regions`.
//!
//! An isolated op is verified on its own, in parallel with its siblings, up to its first error.
//! Dominance is checked when all else in that op holds.

mod checks;
mod declared;
mod memo;
mod scopes;
mod structure;
mod symbols;
mod type_traits;

pub(crate) use checks::Checks;
use memo::Memo;
use scopes::Scopes;

use crate::depth::recurse;
use crate::diagnostic::{Error, Result};
use crate::ir::{Arena, Block, Entity, Ir, Module, Node, Op};
use crate::ops::Flags;

impl Module {
    /// Checks every op in the module. The error has the first fault of each invalid function.
    pub fn verify(&self) -> Result {
        self.root().verify(self)
    }
}

impl Op {
    /// Checks the op and all that it contains. References to symbols are checked with the op whose
    /// table they are in.
    pub fn verify(self, ir: &Ir) -> Result {
        Verifier::default().verify(ir, self).map(|_| ())
    }
}

/// The verifier's scratch space, which is worth keeping from one function to the next.
#[derive(Default)]
pub(crate) struct Verifier {
    memo: Memo,
    scopes: Scopes,
    /// The ops whose regions are being verified, outermost first.
    open: Vec<Open>,
    /// The isolated ops that wait for their parent's other ops.
    isolated: Vec<Op>,
    /// The ops that wait for their symbol table to be complete.
    symbol_users: Vec<Op>,
    /// The uses of symbols in trusted ops that must be checked all the same.
    doubtful_users: Vec<Op>,
    /// What is known of nested isolated ops.
    trust: Trust,
    depth: u32,
}

/// How much of the isolated ops in an op is known to be valid.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Trust {
    #[default]
    Nothing,
    /// They are valid in themselves.
    Contents,
    /// So are their uses of symbols, other than those that the verifier was given.
    SymbolUses,
}

/// The block being verified and the next node of its list, unless all blocks are done.
type Place = Option<(Block, u32)>;

/// An op whose regions are being verified.
struct Open {
    op: Op,
    at: Place,
    /// How long the verifier's lists were when the op was entered.
    isolated: usize,
    symbol_users: usize,
    /// Whether its local checks are known to hold.
    is_known: bool,
}

/// The first block in the regions of `op` other than the `skipped` first.
fn first_block(arena: &Arena, op: Op, skipped: usize) -> Option<Block> {
    let regions = &arena.regions_of(op.handle().index())[skipped..];
    regions.iter().find_map(|&region| arena.block_at(arena.regions[region].blocks.first))
}

impl Verifier {
    /// Checks `op`, and returns the ops in it that use symbols of the table around it.
    pub fn verify(&mut self, ir: &Ir, op: Op) -> Result<impl Iterator<Item = Op>> {
        let verified = self.scope(ir, op);
        self.trust = Trust::Nothing;
        let users = self.symbol_users.drain(..);
        verified.map(|()| users)
    }

    /// Like [`verify`](Self::verify), when the isolated ops in `op` are known to be valid in
    /// themselves. If no symbol has changed, `doubtful` can list all of their uses of symbols that
    /// may have.
    pub fn verify_around_isolated(
        &mut self,
        ir: &Ir,
        op: Op,
        doubtful: Option<Vec<Op>>,
    ) -> Result<impl Iterator<Item = Op>> {
        self.trust = if doubtful.is_some() { Trust::SymbolUses } else { Trust::Contents };
        self.doubtful_users = doubtful.unwrap_or_default();
        self.verify(ir, op)
    }

    /// Checks `root`, as the outermost op whose values can be used in it.
    fn scope(&mut self, ir: &Ir, root: Op) -> Result {
        let (open, isolated, outer) =
            (self.open.len(), self.isolated.len(), self.scopes.begin(ir.locate(root).0));
        let verified = self.walk(ir, root).and_then(|()| self.scopes.check_dominance(ir, root));
        self.open.truncate(open);
        self.isolated.truncate(isolated);
        self.scopes.end(outer);
        verified
    }

    fn walk(&mut self, ir: &Ir, root: Op) -> Result {
        let (outside, (arena, index)) = (self.open.len(), ir.locate(root));
        self.enter(ir, arena, index)?;
        while self.open.len() > outside {
            self.step(ir, arena)?;
        }
        Ok(())
    }

    /// Gets on with the innermost open op.
    #[inline(always)]
    fn step(&mut self, ir: &Ir, arena: &Arena) -> Result {
        let Open { op: owner, at, .. } = self.open[self.open.len() - 1];
        match at {
            None => self.leave(ir),
            Some((block, 0)) => {
                let record = &arena.blocks[block.handle().index()];
                // A terminator has had its successors checked.
                if !arena.nodes[record.ops.last].def.has(Flags::TERMINATOR) {
                    structure::check_block_end(ir, block)?;
                }
                match record.links.next {
                    0 => self.scopes.leave_region(arena),
                    next => self.scopes.leave_for(arena, next),
                }
                let later = || arena.regions[record.links.parent].number as usize + 1;
                let next = arena.block_at(record.links.next);
                self.open_block(ir, arena, next.or_else(|| first_block(arena, owner, later())))
            }
            Some((block, node)) => self.ops_from(ir, arena, block, node),
        }
    }

    /// Goes on in `block` to its end, or to an op whose regions must be verified first.
    #[inline(never)]
    fn ops_from(&mut self, ir: &Ir, arena: &Arena, block: Block, mut next: u32) -> Result {
        let depth = self.open.len();
        while next != 0 {
            let (op, node) = (next, &arena.nodes[next]);
            next = node.links.next;
            // A guest has no operands, results or successors, so nothing else here concerns it.
            if let Some(guest) = node.guest() {
                self.isolated.push(guest);
                continue;
            }
            self.scopes.use_operands(arena, op, node);
            if !node.has_extras() {
                self.leaf(ir, arena, op, node)?;
                continue;
            }
            let extras = &arena.extras[node.extras];
            if extras.successors.len > 0 && next != 0 {
                let message = "operation with block successors must terminate its parent block";
                return Err(arena.op(op).bare_error(ir, message));
            }
            if extras.regions.len > 0 && node.def.has(Flags::ISOLATED) {
                self.isolated.push(arena.op(op));
                self.scopes.define_results(arena, op);
            } else {
                self.enter(ir, arena, op)?;
                if self.open.len() > depth {
                    break;
                }
            }
        }
        self.open[depth - 1].at = Some((block, next));
        Ok(())
    }

    /// All six steps for an op without regions.
    #[inline(always)]
    fn leaf(&mut self, ir: &Ir, arena: &Arena, op: u32, node: &Node) -> Result {
        if node.def.verify_symbol_uses.is_some() {
            self.symbol_users.push(arena.op(op));
        }
        self.scopes.define_results(arena, op);
        self.memo.check(ir, arena, op, node)
    }

    /// Steps 1 to 4, and for an op without regions the rest too.
    #[inline(never)]
    fn enter(&mut self, ir: &Ir, arena: &Arena, index: u32) -> Result {
        let (op, node) = (arena.op(index), &arena.nodes[index]);
        if arena.extras_of(index).regions.len == 0 {
            return self.leaf(ir, arena, index, node);
        }
        if node.def.verify_symbol_uses.is_some() {
            self.symbol_users.push(op);
        }
        let is_known = self.memo.knows(ir, arena, node);
        checks::before_regions(ir, op, node.def, is_known)?;
        structure::check_regions(ir, op)?;
        let (isolated, symbol_users) = (self.isolated.len(), self.symbol_users.len());
        self.open.push(Open { op, at: None, isolated, symbol_users, is_known });
        self.open_block(ir, arena, first_block(arena, op, 0))
    }

    /// Moves the innermost open op on to `block`, or to its end.
    #[inline(always)]
    fn open_block(&mut self, ir: &Ir, arena: &Arena, block: Option<Block>) -> Result {
        let at = block.map(|block| (block, arena.blocks[block.handle().index()].ops.first));
        self.open.last_mut().into_iter().for_each(|open| open.at = at);
        let Some((block, first)) = at else { return Ok(()) };
        self.scopes.enter_block(arena, block);
        if first == 0 { structure::check_empty_block(ir, block) } else { Ok(()) }
    }

    /// Verifies the isolated ops in the innermost open op, and then does its steps 5 and 6.
    fn leave(&mut self, ir: &Ir) -> Result {
        let Some(Open { op, isolated, symbol_users, is_known, .. }) = self.open.pop() else {
            return Ok(());
        };
        if self.isolated.len() > isolated {
            let isolated = self.isolated.split_off(isolated);
            self.depth += 1;
            let verified = recurse(self.depth, || self.isolated_ops(ir, op, &isolated));
            self.depth -= 1;
            verified?;
        }
        if op.has(ir, Flags::ISOLATED) {
            self.scopes.check_isolation(ir, op)?;
        }
        if self.open.is_empty() {
            self.symbol_users.append(&mut self.doubtful_users);
        }
        if op.has(ir, Flags::SYMBOL_TABLE) {
            let users = self.symbol_users.split_off(symbol_users);
            if self.trust != Trust::SymbolUses || !users.is_empty() {
                symbols::check_table(ir, op, &users)?;
            }
        }
        checks::after_regions(ir, op, op.def(ir), is_known)?;
        let (arena, index) = ir.locate(op);
        if !is_known {
            self.memo.remember(ir, arena, &arena.nodes[index]);
        }
        self.scopes.define_results(arena, index);
        Ok(())
    }

    /// Verifies each of `ops`, with a task for those of each other arena.
    fn isolated_ops(&mut self, ir: &Ir, parent: Op, ops: &[Op]) -> Result {
        if self.trust == Trust::SymbolUses {
            return Ok(());
        }
        let trusts_isolated = self.trust == Trust::Contents;
        let verify = |verifier: &mut Verifier, ops: &[Op]| {
            Error::collect(ops.iter().map(|&op| {
                match trusts_isolated && op.has(ir, Flags::ISOLATED) {
                    true => {
                        symbols::find_users(ir, op, &mut verifier.symbol_users);
                        Ok(())
                    }
                    false => verifier.scope(ir, op),
                }
            }))
        };
        if ops.iter().all(|op| op.arena_number() == parent.arena_number()) {
            return verify(self, ops);
        }
        let (by_arena, depth) =
            (ops.chunk_by(|a, b| a.arena_number() == b.arena_number()), self.depth);
        let new = || Verifier { depth, ..Verifier::default() };
        let tasks = ir.par_map_with(by_arena.collect(), new, |verifier, ops: &[Op]| {
            (verify(verifier, ops), std::mem::take(&mut verifier.symbol_users))
        });
        Error::collect(tasks.into_iter().map(|(verified, mut users)| {
            self.symbol_users.append(&mut users);
            verified
        }))
    }
}
