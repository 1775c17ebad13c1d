//! Building and changing functions in parallel.

use hashbrown::HashMap;

use super::{Arena, Block, Builder, InsertPoint, Ir, MAX_ARENAS, Op};

impl Ir {
    /// Runs `change` on each of `ops` in parallel, and returns what it gives, in the same order.
    /// The ops are isolated, and none contains another.
    ///
    /// `change` can change its op and all in it, and read the ops around it. This thread lends it
    /// `scratch`, and each worker has a default one.
    pub fn change_in_parallel<S: Default, R: Send>(
        &mut self,
        ops: &[Op],
        scratch: &mut S,
        change: impl Fn(&mut Ir, &mut S, Op) -> R + Sync,
    ) -> Vec<R> {
        let mut results: Vec<Option<R>> = ops.iter().map(|_| None).collect();
        let (jobs, own) = self.lendable(ops);
        own.into_iter().for_each(|at| results[at] = Some(change(self, scratch, ops[at])));
        if !jobs.is_empty() {
            let run = |ir: &mut Ir, scratch: &mut S, positions: Vec<usize>| -> Vec<_> {
                positions.into_iter().map(|at| (at, change(ir, scratch, ops[at]))).collect()
            };
            for (at, result) in self.lend(jobs, run).into_iter().flatten() {
                results[at] = Some(result);
            }
        }
        results.into_iter().map(|result| result.expect("each op is changed")).collect()
    }

    /// The positions in `ops` for each arena that can be lent, and those of the other ops.
    fn lendable(&self, ops: &[Op]) -> (Vec<(u32, Vec<usize>)>, Vec<usize>) {
        let (mut jobs, mut job_of_arena) = (Vec::<(u32, Vec<usize>)>::new(), HashMap::new());
        let mut others = Vec::new();
        for (position, &op) in ops.iter().enumerate() {
            if op.parent(self).is_some_and(|parent| self.can_lend(op, parent)) {
                let job = *job_of_arena.entry(op.arena_number()).or_insert_with_key(|&arena| {
                    jobs.push((arena, Vec::new()));
                    jobs.len() - 1
                });
                jobs[job].1.push(position);
            } else {
                others.push(position);
            }
        }
        (jobs, others)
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
        let jobs: Vec<_> = (first..).zip(jobs).collect();
        jobs.iter().for_each(|&(number, _)| self.push_arena(Arena::new(number, 0)));
        let built = self.lend(jobs, |ir, _: &mut (), (job, ops)| {
            *ir.home_mut() = Arena::new(ir.home_number, ops);
            let scratch = ir.home_mut().add_block();
            build(&mut Builder::new(ir, InsertPoint::End(scratch)), job)?;
            let guests: Vec<Op> = scratch.ops(ir).collect();
            for &guest in &guests {
                assert!(guest.is_self_contained(ir), "a job makes self-contained ops");
                ir.detach_op(guest);
            }
            ir.home_mut().free_block(scratch.0.index());
            *ir.home_mut() = std::mem::take(ir.home_mut()).trimmed();
            Ok(guests)
        });
        built.into_iter().try_for_each(|guests| guests.map(|guests| self.host(&guests, block)))
    }
}
