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
mod scopes;
mod structure;
mod symbols;
mod type_traits;

pub(crate) use checks::Checks;
use checks::Memo;
use scopes::Scopes;

use crate::depth::recurse;
use crate::diagnostic::{Error, Result};
use crate::ir::{Block, Ir, Module, Op};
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
        Verifier::default().verify(ir, self)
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
    /// Whether nested isolated ops are known to be valid in themselves.
    trusts_isolated: bool,
    depth: u32,
}

/// An op whose regions are being verified.
struct Open {
    op: Op,
    /// The block being verified, and the next op in it.
    at: Option<(Block, Option<Op>)>,
    /// How long the verifier's lists were when the op was entered.
    isolated: usize,
    symbol_users: usize,
}

impl Verifier {
    pub fn verify(&mut self, ir: &Ir, op: Op) -> Result {
        let verified = self.scope(ir, op);
        self.symbol_users.clear();
        verified
    }

    /// Checks `op` when the isolated ops in it are already known to be valid in themselves.
    pub fn verify_around_isolated(&mut self, ir: &Ir, op: Op) -> Result {
        self.trusts_isolated = true;
        let verified = self.verify(ir, op);
        self.trusts_isolated = false;
        verified
    }

    /// Checks `root`, as the outermost op whose values can be used in it.
    fn scope(&mut self, ir: &Ir, root: Op) -> Result {
        let (open, isolated, outer) = (self.open.len(), self.isolated.len(), self.scopes.begin());
        let verified = self.walk(ir, root).and_then(|()| self.scopes.check_dominance(ir, root));
        self.open.truncate(open);
        self.isolated.truncate(isolated);
        self.scopes.end(outer);
        verified
    }

    fn walk(&mut self, ir: &Ir, root: Op) -> Result {
        let outside = self.open.len();
        self.enter(ir, root)?;
        while let Some(open) = self.open[outside..].last_mut() {
            let Some((block, next)) = &mut open.at else {
                self.leave(ir)?;
                continue;
            };
            let Some(op) = *next else {
                let (owner, block) = (open.op, *block);
                structure::check_block_end(ir, block)?;
                self.scopes.leave_block(ir, block);
                self.open_block(ir, structure::block_after(ir, owner, block))?;
                continue;
            };
            *next = op.next(ir);
            // A guest has no operands, results or successors, so nothing else here concerns it.
            if op.arena_number() != block.arena_number() {
                self.isolated.push(op);
                continue;
            }
            if next.is_some() && op.successor_count(ir) > 0 {
                return Err(op.bare_error(
                    ir,
                    "operation with block successors must terminate its parent block",
                ));
            }
            self.scopes.use_operands(ir, op);
            if op.has(ir, Flags::ISOLATED) && op.region_count(ir) > 0 {
                self.isolated.push(op);
                self.scopes.define_results(ir, op);
            } else {
                self.enter(ir, op)?;
            }
        }
        Ok(())
    }

    /// Steps 1 to 4, and for an op without regions the rest too.
    #[inline]
    fn enter(&mut self, ir: &Ir, op: Op) -> Result {
        if op.def(ir).verify_symbol_uses.is_some() {
            self.symbol_users.push(op);
        }
        if op.region_count(ir) == 0 {
            self.memo.check(ir, op)?;
            self.scopes.define_results(ir, op);
            return Ok(());
        }
        checks::before_regions(ir, op, false)?;
        structure::check_regions(ir, op)?;
        let (isolated, symbol_users) = (self.isolated.len(), self.symbol_users.len());
        self.open.push(Open { op, at: None, isolated, symbol_users });
        self.open_block(ir, op.regions(ir).find_map(|region| region.entry(ir)))
    }

    /// Moves the innermost open op on to `block`, or to its end.
    fn open_block(&mut self, ir: &Ir, block: Option<Block>) -> Result {
        if let Some(open) = self.open.last_mut() {
            open.at = block.map(|block| (block, block.first_op(ir)));
        }
        block.map_or(Ok(()), |block| {
            self.scopes.enter_block(ir, block);
            structure::check_block_start(ir, block)
        })
    }

    /// Verifies the isolated ops in the innermost open op, and then does its steps 5 and 6.
    fn leave(&mut self, ir: &Ir) -> Result {
        let Some(Open { op, isolated, symbol_users, .. }) = self.open.pop() else { return Ok(()) };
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
        if op.has(ir, Flags::SYMBOL_TABLE) {
            symbols::check_table(ir, op, &self.symbol_users.split_off(symbol_users))?;
        }
        checks::after_regions(ir, op, false)?;
        self.scopes.define_results(ir, op);
        Ok(())
    }

    /// Verifies each of `ops`, with a task for those of each other arena.
    fn isolated_ops(&mut self, ir: &Ir, parent: Op, ops: &[Op]) -> Result {
        let trusts_isolated = self.trusts_isolated;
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
        let tasks = ir.par_map(by_arena.collect(), |ops| {
            let mut verifier = Verifier { depth, ..Verifier::default() };
            (verify(&mut verifier, ops), verifier.symbol_users)
        });
        Error::collect(tasks.into_iter().map(|(verified, mut users)| {
            self.symbol_users.append(&mut users);
            verified
        }))
    }
}
