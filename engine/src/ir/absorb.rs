//! Adding all of one arena to another. This joins the parts of a function that were read apart.

use super::pool::{Edge, Span};
use super::records::{
    ARGUMENT, BlockRecord, Ends, Extras, LATER_RESULT, Links, Node, RegionRecord,
};
use super::{Arena, Block, Entity, Region};

/// How far the indices of a table or pool move when its arena is absorbed.
#[derive(Clone, Copy)]
pub(crate) struct Shift(u32);

impl Shift {
    /// Where `index` goes. "None" stays none.
    #[inline(always)]
    pub fn of(self, index: u32) -> u32 {
        if index == 0 { 0 } else { index.wrapping_add(self.0) }
    }

    #[inline(always)]
    fn span(self, span: Span) -> Span {
        Span { start: self.of(span.start), len: span.len }
    }

    #[inline(always)]
    fn ends(self, ends: Ends) -> Ends {
        Ends { first: self.of(ends.first), last: self.of(ends.last) }
    }

    #[inline(always)]
    fn links(self, parents: Self, Links { parent, previous, next }: Links) -> Links {
        Links { parent: parents.of(parent), previous: self.of(previous), next: self.of(next) }
    }

    #[inline(always)]
    fn edge(self, targets: Self, owners: Self, edge: Edge) -> Edge {
        let (previous, next) = (self.of(edge.previous), self.of(edge.next));
        Edge { target: targets.of(edge.target), owner: owners.of(edge.owner), previous, next }
    }
}

impl Arena {
    /// Whether [`absorb`](Self::absorb) can take `part`.
    pub(crate) fn can_absorb(&self, part: &Arena) -> bool {
        self.nodes.is_dense()
            && self.blocks.is_dense()
            && self.regions.is_dense()
            && !part.is_host()
    }

    /// Adds a copy of everything in `part`, and says how far its nodes and its blocks have moved.
    pub(crate) fn absorb(&mut self, part: &Arena) -> (Shift, Shift) {
        let [nodes, blocks, regions] =
            [self.nodes.bound(), self.blocks.bound(), self.regions.bound()]
                .map(|bound| Shift(bound as u32 - 1));
        let [operands, successors] =
            [&self.operands, &self.successors].map(|it| Shift(it.last_slot()));
        let [extras, attrs, indices] =
            [self.extras.last_slot(), self.attrs.last_slot(), self.indices.last_slot()].map(Shift);

        self.nodes.append(&part.nodes, |node, tag| Node {
            tag,
            first_use: operands.of(node.first_use),
            operands: operands.span(node.operands),
            extras: extras.of(node.extras),
            links: match node.links {
                links if node.def == &ARGUMENT => {
                    Links { parent: blocks.of(links.parent), ..links }
                }
                links if node.def == &LATER_RESULT => {
                    Links { parent: nodes.of(links.parent), ..links }
                }
                links => nodes.links(blocks, links),
            },
            ..*node
        });
        self.blocks.append(&part.blocks, |block, tag| BlockRecord {
            tag,
            links: blocks.links(regions, block.links),
            ops: nodes.ends(block.ops),
            arguments: indices.span(block.arguments),
            first_use: successors.of(block.first_use),
        });
        self.regions.append(&part.regions, |region, tag| RegionRecord {
            tag,
            blocks: blocks.ends(region.blocks),
            parent: nodes.of(region.parent),
            number: region.number,
        });
        self.operands.append(&part.operands, |edge| operands.edge(nodes, nodes, edge));
        self.successors.append(&part.successors, |edge| successors.edge(blocks, nodes, edge));
        self.extras.append(&part.extras, |it| Extras {
            results: indices.span(it.results),
            attrs: attrs.span(it.attrs),
            dictionary: it.dictionary,
            regions: indices.span(it.regions),
            successors: successors.span(it.successors),
        });
        self.attrs.append(&part.attrs, |attr| attr);

        // All lists of indices are of nodes, but those of regions.
        self.indices.append(&part.indices, |node| nodes.of(node));
        for region in (1..part.regions.bound() as u32).map(|region| regions.of(region)) {
            if let RegionRecord { parent: op @ 1.., number, .. } = self.regions[region] {
                let list = self.extras_of(op).regions;
                self.indices[list][number as usize] = region;
            }
        }
        (nodes, blocks)
    }

    /// Goes on from `block`, the last of `region`, with the absorbed region whose first block is
    /// `sequel`, and gives the block that is then last.
    pub(crate) fn continue_with(&mut self, region: Region, block: Block, sequel: u32) -> Block {
        let (region, block) = (region.handle().index(), block.handle().index());
        let BlockRecord { links, ops, .. } = self.blocks.retire(sequel);
        self.regions.retire(links.parent);
        let mut op = ops.first;
        while op != 0 {
            let next = self.nodes[op].links.next;
            self.link_op(op, block, 0);
            op = next;
        }
        let mut later = links.next;
        while later != 0 {
            let next = self.blocks[later].links.next;
            self.link_block(later, region, 0);
            later = next;
        }
        self.block(self.regions[region].blocks.last)
    }

    /// Hands the newer uses of the value `stand_in` to `value`, and drops it.
    pub(crate) fn merge_values(&mut self, stand_in: u32, value: u32) {
        self.operands.transfer(&mut self.nodes, stand_in, value);
        self.nodes.retire(stand_in);
    }

    /// Makes one block of two, and gives it. At most one is in a region, and that one stays.
    pub(crate) fn merge_blocks(&mut self, older: u32, newer: u32) -> u32 {
        self.successors.transfer(&mut self.blocks, newer, older);
        if self.blocks[newer].links.parent == 0 {
            self.blocks.retire(newer);
            return older;
        }
        self.successors.transfer(&mut self.blocks, older, newer);
        self.blocks.retire(older);
        newer
    }
}
