//! Merging arenas, so that code can go from one function to another.
//!
//! Links within the IR are indices into one arena. Before a change links entities of two arenas, the
//! smaller is absorbed by the larger. Its entities keep their handles, which lead to their new place
//! by a slower way, so nothing but the time can show that this has happened. An entity moves only
//! as often as its arena doubles, and once into the root arena.

use super::layout::HOSTED;
use super::records::Links;
use super::table::Handles;
use super::{Arena, Entity, Ir, Op, ROOT_ARENA, parallel};

impl Ir {
    /// Brings two entities into one arena, and says whether any has moved.
    #[inline(always)]
    #[track_caller]
    pub(super) fn unite(&mut self, a: impl Entity, b: impl Entity) -> bool {
        a.handle().arena() != b.handle().arena()
            && self.merge(self.locate(a).0.number(), self.locate(b).0.number())
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn unite_all(&mut self, one: impl Entity, others: &[impl Entity]) {
        for &other in others {
            self.unite(one, other);
        }
    }

    /// Ends the stay of `op` as a guest, if a change has tied it to its surroundings.
    #[inline(always)]
    #[track_caller]
    pub(super) fn settle(&mut self, op: Op) {
        if let Links { parent: HOSTED, previous: host, .. } = self.node_of(op).1.links
            && !op.is_self_contained(self)
        {
            self.merge(self.arena_number(op), host);
        }
    }

    /// Makes one arena of those with these numbers, and says whether they were two.
    #[cold]
    #[track_caller]
    fn merge(&mut self, a: u32, b: u32) -> bool {
        if a == b {
            return false;
        }
        if !self.is_whole() {
            parallel::out_of_bounds();
        }
        let rank = |number| (number == ROOT_ARENA, self.arena(number).slot_count());
        let (kept, gone) = if rank(a) >= rank(b) { (a, b) } else { (b, a) };
        let emptied = Arena { successor: Some(kept), ..Arena::default() };
        let gone = std::mem::replace(self.arena_mut(gone), emptied);
        let arena = self.arena_mut(kept);
        let first = arena.slot_count() as u32;
        arena.absorb(&gone, Handles::Kept);
        for index in first..arena.slot_count() as u32 {
            self.relink(kept, index);
        }
        self.guest_arena = None;
        true
    }

    /// Mends the link between a guest and its stub, if the node that has moved to `index` is either.
    fn relink(&mut self, number: u32, index: u32) {
        let arena = self.arena_mut(number);
        let node = arena.nodes[index];
        match (node.guest(), node.links) {
            // A vacant node looks like a stub, but is in no block.
            (Some(guest), Links { parent: 1.., .. }) => {
                let (arena, guest) = self.locate_mut(guest);
                arena.nodes[guest].links = Links { parent: HOSTED, previous: number, next: index };
                if arena.number() == number {
                    arena.replace_stub(index, guest);
                }
            }
            (None, Links { parent: HOSTED, previous: host, next: stub }) if host == number => {
                arena.replace_stub(stub, index)
            }
            _ => {}
        }
    }
}

impl Arena {
    /// Puts a guest, which is now in the arena of its block, in the place of its stub.
    fn replace_stub(&mut self, stub: u32, guest: u32) {
        self.link_op(guest, self.nodes[stub].links.parent, stub);
        self.unlink_op(stub);
        self.nodes.remove(stub);
        self.stubs -= 1;
    }
}
