//! Building and changing functions in parallel.
//!
//! A worker is lent one arena, and can read those that are not lent. What it could reach besides its
//! own op would then depend on which functions share an arena. So the blocks of those ops are
//! *fenced* meanwhile, in a module of any size: a look at the ops in one panics.

use std::sync::Arc;

use hashbrown::HashMap;

use super::records::BlockRecord;
use super::{Arena, Block, Builder, InsertPoint, Ir, MAX_ARENAS, Op, ROOT_ARENA, slot};

/// Some of a list of ops, each after its position in that list.
pub(crate) type Share = Vec<(usize, Op)>;

impl Ir {
    /// Runs `change` on each of `ops` in parallel, and returns what it gives, in the same order.
    /// The ops are isolated, and none contains another.
    ///
    /// `change` can change its op and all in it, and read the ops that it is nested in. This thread
    /// lends it `scratch`, and each worker has a default one.
    ///
    /// # Panics
    ///
    /// If `change` looks at the ops beside its own, or changes one around it.
    pub fn change_in_parallel<S: Default, R: Send>(
        &mut self,
        ops: &[Op],
        scratch: &mut S,
        change: impl Fn(&mut Ir, &mut S, Op) -> R + Sync,
    ) -> Vec<R> {
        let mut blocks: Vec<Block> = ops.iter().filter_map(|op| op.block(self)).collect();
        blocks.dedup();
        let shares = self.change_shares(&blocks, ops, scratch, |ir, scratch, share| {
            Vec::from_iter(share.into_iter().map(|(at, op)| (at, change(ir, scratch, op))))
        });
        let mut results: Vec<_> = shares.into_iter().flatten().collect();
        results.sort_by_key(|result| result.0);
        results.into_iter().map(|result| result.1).collect()
    }

    /// Like [`change_in_parallel`](Self::change_in_parallel) for `ops` that are in `blocks`, with one
    /// call for all that a worker takes at a time. The results are in no order.
    pub(crate) fn change_shares<S: Default, R: Send>(
        &mut self,
        blocks: &[Block],
        ops: &[Op],
        scratch: &mut S,
        change: impl Fn(&mut Ir, &mut S, Share) -> R + Sync,
    ) -> Vec<R> {
        let (mut lent, mut kept) = (Vec::<(u32, Share)>::new(), Share::new());
        let (mut job_of_arena, mut positions) = (HashMap::new(), 0..);
        for run in ops.chunk_by(|a, b| a.0.arena() == b.0.arena()) {
            let number = self.arena_number(run[0]);
            let share = if self.can_lend(number) {
                let job = *job_of_arena.entry(number).or_insert_with(|| {
                    lent.push((number, Share::new()));
                    lent.len() - 1
                });
                &mut lent[job].1
            } else {
                &mut kept
            };
            share.extend(run.iter().zip(&mut positions).map(|(&op, position)| (position, op)));
        }

        let fenced: Vec<Block> =
            blocks.iter().copied().filter(|&block| self.set_fence(block, true)).collect();
        let mut results = if lent.is_empty() { Vec::new() } else { self.lend(lent, &change) };
        results.push(change(self, scratch, kept));
        for block in fenced {
            self.set_fence(block, false);
        }
        results
    }

    /// Says whether that changes anything.
    fn set_fence(&mut self, block: Block, is_fenced: bool) -> bool {
        let (changes, (arena, index)) = (self.changes, self.locate(block));
        let differs = arena.blocks[index].is_fenced != is_fenced;
        if differs {
            self.locate_mut(block).0.blocks[index].is_fenced = is_fenced;
            self.changes = changes;
        }
        differs
    }

    /// Runs `build` on each job in parallel, and appends the ops that the jobs make to `block`, in
    /// the order of the jobs. Each job comes with a guess at how many ops it makes in all, and is
    /// best sized at a few thousand.
    ///
    /// A job can read the rest of the IR, and change only what it has made. If one fails, the
    /// result is the first failure, and the ops of that job and of later ones are left out.
    ///
    /// # Panics
    ///
    /// If an op at a job's builder has operands, results or successors, or regions that are not
    /// isolated.
    pub fn append_in_parallel<J: Send, E: Send>(
        &mut self,
        block: Block,
        jobs: Vec<(J, usize)>,
        build: impl Fn(&mut Builder<'_>, J) -> Result<(), E> + Sync + Send,
    ) -> Result<(), E> {
        let first = self.next_arena();
        if !self.is_whole() || jobs.len() > (MAX_ARENAS - first) as usize {
            let mut builder = Builder::new(self, InsertPoint::End(block));
            return jobs.into_iter().try_for_each(|(job, _)| build(&mut builder, job));
        }
        // Handles are quickest to look up in the home arena, and one job has no use for another.
        if jobs.len() == 1 && self.arena_number(block) == ROOT_ARENA {
            let (job, ops) = jobs.into_iter().next().expect("there is a job");
            self.home_mut().make_room(ops);
            let kept = std::mem::replace(&mut self.keeps_functions, true);
            let built = self.build_detached(|builder| build(builder, job));
            self.keeps_functions = kept;
            built?.into_iter().for_each(|op| self.move_op(op, InsertPoint::End(block)));
            return Ok(());
        }
        let jobs: Vec<_> = (first..).zip(jobs).collect();
        jobs.iter().for_each(|&(number, _)| self.push_arena(Arena::new(number, 0)));
        let built = self.lend(jobs, |ir, _: &mut (), (job, ops)| {
            *ir.home_mut() = Arena::new(ir.home_number, ops);
            let guests = ir.build_detached(|builder| build(builder, job))?;
            *ir.home_mut() = std::mem::take(ir.home_mut()).trimmed();
            Ok(guests)
        });
        built
            .into_iter()
            .try_for_each(|guests| guests.map(|guests| self.append_guests(&guests, block)))
    }

    /// The self-contained ops that `build` makes in the home arena, which are in no block.
    fn build_detached<E>(
        &mut self,
        build: impl FnOnce(&mut Builder<'_>) -> Result<(), E>,
    ) -> Result<Vec<Op>, E> {
        let scratch = self.home_mut().add_block();
        build(&mut Builder::new(self, InsertPoint::End(scratch)))?;
        let ops: Vec<Op> = scratch.ops(self).collect();
        for &op in &ops {
            assert!(op.is_self_contained(self), "a job makes self-contained ops");
            self.detach_op(op);
        }
        self.home_mut().free_block(scratch.0.index());
        Ok(ops)
    }

    /// Makes all arenas read-only, so that other IRs can read them too.
    fn share(&mut self) {
        self.others.resize_with(self.others.len().max(1), Arena::default);
        self.others[slot(ROOT_ARENA)] = std::mem::take(&mut self.home);
        (self.home_number, self.lender) = (0, Some(Arc::new(std::mem::take(&mut self.others))));
    }

    fn unshare(&mut self) {
        self.others = self.lender.take().and_then(Arc::into_inner).expect("no other IR reads them");
        (self.home_number, self.home) =
            (ROOT_ARENA, std::mem::take(&mut self.others[slot(ROOT_ARENA)]));
    }

    /// An IR that has `arena` to itself, and can read all that this one shares.
    fn borrower(&self, arena: Arena) -> Self {
        let (lender, shared_resources) = (self.lender.clone(), self.shared_resources.clone());
        Self { lender, shared_resources, ..Self::new(&self.cx, arena) }
    }

    /// Whether no other worker needs to read the arena with this number, for the ops around its own.
    fn can_lend(&self, number: u32) -> bool {
        self.is_whole() && number != ROOT_ARENA && !self.arena(number).is_host()
    }

    /// Runs `work` on each job in parallel, with the arena that the job names to itself.
    fn lend<J: Send, S: Default, R: Send>(
        &mut self,
        jobs: Vec<(u32, J)>,
        work: impl Fn(&mut Ir, &mut S, J) -> R + Sync,
    ) -> Vec<R> {
        let take = |(number, job)| (std::mem::take(&mut self.others[slot(number)]), job);
        let loans: Vec<(Arena, J)> = jobs.into_iter().map(take).collect();
        self.share();
        let returns = self.cx.par_map_with(loans, S::default, |scratch, (arena, job)| {
            let mut ir = self.borrower(arena);
            let result = work(&mut ir, scratch, job);
            ([ir.changes, ir.header_changes], ir.home, result)
        });
        self.unshare();
        let put_back = |([changes, header_changes], arena, result): ([u64; 2], Arena, R)| {
            self.changes += changes;
            self.header_changes += header_changes;
            let at = slot(arena.number());
            self.others[at] = arena;
            result
        };
        returns.into_iter().map(put_back).collect()
    }
}

impl Arena {
    /// The record of a block whose ops are about to be looked at.
    #[inline(always)]
    #[track_caller]
    pub(super) fn open_block(&self, block: u32) -> &BlockRecord {
        let record = &self.blocks[block];
        if record.is_fenced {
            out_of_bounds();
        }
        record
    }
}

#[cold]
#[track_caller]
pub(super) fn out_of_bounds() -> ! {
    panic!(
        "work on one function can only read the ops around it, and cannot see those beside it; a \
         pass can use `PassContext::siblings` and `defer`"
    )
}
