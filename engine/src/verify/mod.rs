//! The verifier.
//!
//! Each op is checked in six steps, and a later step may rely on an earlier one:
//!
//! 1. its structure: the counts of operands, results, regions and successors, and structural traits;
//! 2. the declared constraints on its attributes, types and regions;
//! 3. its other traits, and its interfaces;
//! 4. its own `verify_outline` and `verify`;
//! 5. once the ops in its regions are valid, the traits and interfaces that look into regions;
//! 6. its own `verify_regions`.
//!
//! An isolated op is verified on its own, in parallel with its siblings, up to its first error.
//! So are the ops of a long block, and the blocks of a long region. Dominance is checked when all else in that op holds.

mod checks;
mod declared;
mod memo;
mod scopes;
mod spans;
mod spellings;
mod structure;
mod symbols;
mod type_traits;

use memo::Memo;
use scopes::Scopes;

use crate::depth::recurse;
use crate::diagnostic::{Error, Result};
use crate::ir::{Block, Entry, Ir, Module, Op, OpData, TASK_OPS};
use crate::ops::Flags;

/// After this many blocks of one op, the rest are worth sharing out.
const MANY_BLOCKS: usize = 512;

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
    /// How many ops it has come to.
    passed: usize,
    /// Whether it has only a span of a long block or region, and so shares out no other.
    has_span: bool,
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

/// An op whose regions are being verified.
struct Open {
    op: Op,
    /// The block being verified, unless all are done, and the op in it to go on with, if any is left.
    at: Option<(Block, Option<Op>)>,
    /// How long the verifier's lists were when the op was entered.
    isolated: usize,
    symbol_users: usize,
    /// How many ops the verifier had come to at the start of the block.
    passed: usize,
    /// How many of its blocks are done.
    blocks: usize,
    /// Whether its local checks are known to hold.
    is_known: bool,
}

/// The ops that a worker leaves to the verifier that it works for.
struct Findings {
    isolated: Vec<Op>,
    symbol_users: Vec<Op>,
    aliases: Vec<Op>,
}

/// The first block in the regions of `op` other than the `skipped` first.
fn first_block(ir: &Ir, op: Op, skipped: usize) -> Option<Block> {
    op.regions(ir).skip(skipped).find_map(|region| region.entry(ir))
}

impl Verifier {
    /// A verifier for what has just been read, which gathers the aliases.
    fn reading(as_written: bool) -> Self {
        let mut verifier = Self::default();
        (verifier.memo.as_written, verifier.memo.aliases) = (as_written, Some(Vec::new()));
        verifier
    }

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
        self.memo.resume(ir);
        let (open, isolated, outer) =
            (self.open.len(), self.isolated.len(), self.scopes.begin(root.data(ir).arena()));
        let verified = self.walk(ir, root).and_then(|()| self.scopes.check_dominance(ir, root));
        self.open.truncate(open);
        self.isolated.truncate(isolated);
        self.scopes.end(outer);
        verified
    }

    fn walk(&mut self, ir: &Ir, root: Op) -> Result {
        let outside = self.open.len();
        self.enter(ir, root.data(ir))?;
        self.finish_open(ir, outside)
    }

    /// Verifies the rest of the open ops, other than the `outside` outermost.
    fn finish_open(&mut self, ir: &Ir, outside: usize) -> Result {
        while let Some(&Open { op, at, passed, .. }) =
            self.open.get(outside..).and_then(<[_]>::last)
        {
            match at {
                None => self.leave(ir)?,
                Some((block, None)) => self.end_block(ir, op, block)?,
                Some((block, Some(next)))
                    if self.passed - passed >= TASK_OPS && self.can_share_out(ir, block) =>
                {
                    let large = self.share_out_ops(ir, block, next)?;
                    self.go_to(Some((block, large)));
                }
                Some((block, Some(next))) => self.ops_from(ir, block, next)?,
            }
        }
        Ok(())
    }

    /// Goes on in `block` for a while, and no further than an op whose regions must be verified first.
    #[inline(never)]
    fn ops_from(&mut self, ir: &Ir, block: Block, first: Op) -> Result {
        let (depth, mut entries) = (self.open.len(), first.entries_onwards(ir));
        for entry in entries.by_ref().take(TASK_OPS) {
            self.passed += 1;
            if self.visit(ir, entry)? {
                break;
            }
        }
        self.open[depth - 1].at = Some((block, entries.next().map(Entry::op)));
        Ok(())
    }

    /// Verifies an op, or leaves it for later, or else opens it and returns `true`.
    #[inline(always)]
    fn visit(&mut self, ir: &Ir, entry: Entry<'_>) -> Result<bool> {
        let op = match entry {
            Entry::Guest { op, is_isolated: true } => {
                self.isolated.push(op);
                return Ok(false);
            }
            _ => entry.data(ir),
        };
        self.scopes.use_operands(op);
        if op.is_plain() {
            return self.leaf(ir, op).map(|()| false);
        }
        if op.successors().len() > 0 && !op.is_last() {
            let message = "operation with block successors must terminate its parent block";
            return Err(op.op().bare_error(ir, message));
        }
        if op.def().has(Flags::ISOLATED) && op.has_regions() {
            self.isolated.push(op.op());
            self.scopes.define_results(op);
            return Ok(false);
        }
        self.enter(ir, op).map(|()| op.has_regions())
    }

    /// All six steps for an op without regions.
    #[inline(always)]
    fn leaf(&mut self, ir: &Ir, op: OpData<'_>) -> Result {
        if op.def().verify_symbol_uses.is_some() {
            self.symbol_users.push(op.op());
        }
        self.scopes.define_results(op);
        self.memo.check(ir, op)
    }

    /// Steps 1 to 4, and for an op without regions the rest too.
    #[inline(never)]
    fn enter(&mut self, ir: &Ir, data: OpData<'_>) -> Result {
        if !data.has_regions() {
            return self.leaf(ir, data);
        }
        let op = data.op();
        if data.def().verify_symbol_uses.is_some() {
            self.symbol_users.push(op);
        }
        let is_known = self.memo.knows(ir, data);
        checks::before_regions(ir, op, data.def(), is_known)?;
        structure::check_regions(ir, op)?;
        let (isolated, symbol_users) = (self.isolated.len(), self.symbol_users.len());
        self.open.push(Open {
            op,
            at: None,
            isolated,
            symbol_users,
            passed: 0,
            blocks: 0,
            is_known,
        });
        self.open_block(ir, first_block(ir, op, 0), true);
        Ok(())
    }

    /// Moves the innermost open op on to `block`, or to its end.
    #[inline(always)]
    fn open_block(&mut self, ir: &Ir, block: Option<Block>, is_entry: bool) {
        self.go_to(block.map(|block| (block, block.first_op(ir))));
        if let Some(block) = block {
            self.scopes.enter_block(ir, block, is_entry);
        }
    }

    #[inline(always)]
    fn go_to(&mut self, at: Option<(Block, Option<Op>)>) {
        let open = self.open.last_mut().expect("an op is open");
        (open.at, open.passed) = (at, self.passed);
    }

    /// Goes on from `block` to the next one of `owner`.
    #[inline(always)]
    fn end_block(&mut self, ir: &Ir, owner: Op, block: Block) -> Result {
        structure::check_block_end(ir, block)?;
        let open = self.open.last_mut().expect("an op is open");
        open.blocks += 1;
        let next = match block.next(ir) {
            Some(next) if open.blocks >= MANY_BLOCKS && self.can_share_out(ir, next) => {
                self.share_out_blocks(ir, next)?
            }
            next => next,
        };
        if let Some(next) = next {
            self.scopes.leave_for(next.single_predecessor(ir));
            self.open_block(ir, Some(next), false);
        } else {
            self.scopes.leave_region();
            let done = block.parent(ir).map_or(0, |region| region.position(ir) + 1);
            self.open_block(ir, first_block(ir, owner, done), true);
        }
        Ok(())
    }

    /// Verifies the isolated ops in the innermost open op, and then does its steps 5 and 6.
    fn leave(&mut self, ir: &Ir) -> Result {
        let Some(Open { op, isolated, symbol_users, is_known, .. }) = self.open.pop() else {
            return Ok(());
        };
        if self.isolated.len() > isolated {
            let isolated = self.isolated.split_off(isolated);
            self.depth += 1;
            let verified = recurse(self.depth, || self.isolated_ops(ir, &isolated));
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
        let data = op.data(ir);
        if !is_known {
            self.memo.remember(ir, data);
        }
        self.scopes.define_results(data);
        Ok(())
    }

    /// Verifies each of `ops`, with a task for those of each arena.
    fn isolated_ops(&mut self, ir: &Ir, ops: &[Op]) -> Result {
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
        // An op in a host, such as a module, can have any number of arenas in it.
        let is_one_task = |&a: &Op, &b: &Op| {
            let number = ir.arena_number(a);
            number == ir.arena_number(b) && !ir.arena(number).is_host()
        };
        let shares: Vec<_> = ops.chunk_by(is_one_task).collect();
        if shares.len() == 1 || !ir.is_parallel() {
            return verify(self, ops);
        }
        let task = |worker: &mut Self, ops| (verify(worker, ops), worker.take_findings());
        let tasks = ir.par_map_with(shares, self.forks(), task);
        Error::collect(tasks.into_iter().map(|(verified, findings)| {
            self.add_findings(findings);
            verified
        }))
    }

    /// Makes verifiers with the same settings, for workers.
    fn forks(&self) -> impl Fn() -> Self + use<> {
        let (depth, settings) = (self.depth, self.memo.fork());
        move || Self { depth, memo: settings.fork(), ..Self::default() }
    }

    fn take_findings(&mut self) -> Findings {
        Findings {
            isolated: std::mem::take(&mut self.isolated),
            symbol_users: std::mem::take(&mut self.symbol_users),
            aliases: self.memo.aliases.as_mut().map(std::mem::take).unwrap_or_default(),
        }
    }

    fn add_findings(&mut self, Findings { isolated, symbol_users, aliases }: Findings) {
        self.isolated.extend(isolated);
        self.symbol_users.extend(symbol_users);
        if let Some(all) = &mut self.memo.aliases {
            all.extend(aliases);
        }
    }
}
