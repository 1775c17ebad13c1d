//! Arenas whose functions are sketches, and the IRs that a [`Stream`](crate::Stream) reads the real
//! ones into.

use super::{Arena, Block, Ir, Op, ROOT_ARENA};

/// What stands behind an arena of sketches.
#[derive(Clone, Copy)]
pub(crate) struct Sketch {
    pub batch: usize,
    /// A guess at how many ops the batch has.
    pub ops: usize,
}

impl Ir {
    /// Says, in a job of [`append_in_parallel`](Self::append_in_parallel), that the functions that
    /// it makes have empty bodies, and are really `batch` of a [`Stream`](crate::Stream), which has
    /// about `ops` ops. Only their headers are then verified, and no pass runs on them.
    pub fn mark_as_sketch(&mut self, batch: usize, ops: usize) {
        assert_ne!(self.home_number, ROOT_ARENA, "a sketch has an arena of its own");
        self.home_mut().sketch = Some(Sketch { batch, ops });
    }

    /// Whether `op` is a sketch, or is in one or beside one in its arena.
    pub(crate) fn is_sketch(&self, op: Op) -> bool {
        self.arena(op.arena_number()).sketch.is_some()
    }

    /// About how many ops the batch of `sketch` has.
    pub(crate) fn batch_ops(&self, sketch: Op) -> usize {
        self.arena(sketch.arena_number()).sketch.map_or(0, |it| it.ops)
    }

    /// Whether `op` is the first sketch of its batch.
    pub(crate) fn starts_batch(&self, op: Op) -> bool {
        let is_apart = |previous: Op| previous.arena_number() != op.arena_number();
        self.is_sketch(op) && op.previous(self).is_none_or(is_apart)
    }

    /// Has `load` make the batch that the sketch `member` is in. Gives its IR, and each sketch with
    /// its real op, which is in the same place as far as it can tell.
    pub(crate) fn load_batch(
        &self,
        member: Op,
        load: &mut impl FnMut(usize, &mut Ir, Block) -> Option<()>,
    ) -> Option<(Ir, Vec<(Op, Op)>)> {
        let Sketch { batch, ops } = self.arena(member.arena_number()).sketch?;
        let arena = Arena::new(ROOT_ARENA + self.lender.as_ref()?.len() as u32, ops);
        let mut ir = self.borrower(arena);
        let scratch = ir.home_mut().add_block();
        load(batch, &mut ir, scratch)?;

        let is_beside = |op: &Op| op.arena_number() == member.arena_number();
        let first = std::iter::successors(Some(member), |op| op.previous(self).filter(is_beside));
        let sketches: Vec<Op> = first.last()?.onwards(self).take_while(is_beside).collect();
        let ops: Vec<Op> = scratch.ops(&ir).collect();
        let is_whole =
            ops.len() == sketches.len() && ops.iter().all(|op| op.is_self_contained(&ir));
        let pairs: Vec<_> = is_whole.then(|| sketches.into_iter().zip(ops).collect())?;
        for &(sketch, op) in &pairs {
            let (arena, index) = self.locate(sketch);
            ir.detach_op(op);
            ir.home_mut().nodes[op.0.index()].links = arena.nodes[index].links;
        }
        Some((ir, pairs))
    }
}
