//! The rules that need the dominators of a function: for its blocks, its values and its phis.

use tessir_engine::analysis::{Cfg, DomTree};

use super::flow::Flow;
use super::index::Index;
use super::{Check, require};
use crate::binary::words::{Fault, Instruction};

impl Flow {
    /// `far_uses` has the offsets of definitions, each with that of a use in another block.
    pub fn check_dominance(
        &self,
        index: &Index<'_>,
        far_uses: &[(usize, usize)],
    ) -> Result<(), Fault> {
        let successors = |block| self.graph.successors(block).iter().copied();
        let tree = DomTree::from(Cfg::from_successors(0, successors));
        for (number, block) in self.blocks.iter().enumerate() {
            if tree.immediate_dominator(number).is_some_and(|dominator| dominator > number) {
                let message = "must come after the blocks that dominate it";
                return index.at(block.label).blame(Err(message.into()));
            }
        }
        for &(definition, user) in far_uses {
            if !tree.dominates(self.block_at(definition), self.block_at(user)) {
                let id = index.at(definition).word(1);
                let message = format!("uses %{id}, whose definition does not dominate it");
                return index.at(user).blame(Err(message));
            }
        }
        if self.phis.is_empty() {
            return Ok(());
        }

        let edges = |source| successors(source).map(move |target| (target, source));
        let mut edges: Vec<_> = (0..self.blocks.len()).flat_map(edges).collect();
        edges.sort_unstable();
        edges.dedup();
        let mut named = Vec::new();
        self.phis.iter().try_for_each(|&offset| {
            let (phi, block) = (index.at(offset), self.block_at(offset));
            let entries = &edges[edges.partition_point(|edge| edge.0 < block)..];
            let entries = &entries[..entries.partition_point(|edge| edge.0 == block)];
            phi.blame(self.check_incoming(index, &tree, phi, &mut named).and_then(|()| {
                let is_each_once = named.iter().eq(entries.iter().map(|edge| &edge.1));
                require!(is_each_once, "needs one value for each block that leads to its own");
                Ok(())
            }))
        })
    }

    /// Checks that each value of `phi` dominates its block. `named` gets those blocks, in order.
    fn check_incoming(
        &self,
        index: &Index<'_>,
        tree: &DomTree<usize>,
        phi: Instruction<'_>,
        named: &mut Vec<usize>,
    ) -> Check {
        named.clear();
        let function = |offset| index.functions.partition_point(|words| words.start <= offset);
        for &[value, label] in phi.words_from(2).as_chunks().0 {
            let parent = self.block_of(index, label);
            let parent =
                parent.ok_or_else(|| format!("needs %{label} to be a block of its function"))?;
            named.push(parent);
            let definition = index.definition(value).offset();
            if definition >= index.globals().end {
                require!(
                    function(definition) == function(phi.offset)
                        && tree.dominates(self.block_at(definition), parent),
                    "takes %{value} from %{label}, which its definition does not dominate"
                );
            }
        }
        named.sort_unstable();
        Ok(())
    }

    /// The block that has the instruction at `offset`. Parameters are in the first.
    fn block_at(&self, offset: usize) -> usize {
        self.blocks.partition_point(|block| block.label <= offset).saturating_sub(1)
    }
}
