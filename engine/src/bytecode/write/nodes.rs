//! Scratch data about ops and values.

use crate::ir::Arena;

/// A `T` for each node of the arenas that a worker has met. Each node belongs to one piece, so the
/// tables need no clearing between pieces.
#[derive(Default)]
pub struct NodeTables<T>(Vec<Vec<T>>);

impl<T: Clone + Default> NodeTables<T> {
    pub fn of(&mut self, arena: &Arena) -> &mut [T] {
        let number = arena.number() as usize;
        if self.0.get(number).is_none_or(Vec::is_empty) {
            self.add(number, arena.nodes.bound());
        }
        &mut self.0[number]
    }

    #[cold]
    fn add(&mut self, number: usize, nodes: usize) {
        self.0.resize_with(self.0.len().max(number + 1), Vec::new);
        self.0[number] = vec![T::default(); nodes];
    }
}
