//! Adding all of one arena to another.

use super::Arena;
use super::layout::HOSTED;
use super::pool::{Edge, Span};
use super::records::{
    ARGUMENT, BlockRecord, Ends, Extras, LATER_RESULT, Links, Node, RegionRecord,
};
use super::table::Handles;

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
    /// Adds a copy of everything in `part`, and says how far its nodes and its blocks have moved.
    /// The links between guests and their stubs are left as they are.
    #[inline(always)]
    pub(super) fn absorb(&mut self, part: &Arena, handles: Handles) -> (Shift, Shift) {
        let [nodes, blocks, regions] =
            [self.nodes.bound(), self.blocks.bound(), self.regions.bound()]
                .map(|bound| Shift(bound as u32 - 1));
        let [operands, successors] =
            [&self.operands, &self.successors].map(|it| Shift(it.last_slot()));
        let [extras, attrs, indices] =
            [self.extras.last_slot(), self.attrs.last_slot(), self.indices.last_slot()].map(Shift);

        self.stubs += part.stubs;
        self.nodes.append(&part.nodes, handles, |node, tag| match node.guest() {
            Some(_) => Node { tag, links: nodes.links(blocks, node.links), ..*node },
            None => Node {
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
                    links if links.parent == HOSTED => links,
                    links => nodes.links(blocks, links),
                },
                ..*node
            },
        });
        self.blocks.append(&part.blocks, handles, |block, tag| BlockRecord {
            tag,
            links: blocks.links(regions, block.links),
            ops: nodes.ends(block.ops),
            arguments: indices.span(block.arguments),
            first_use: successors.of(block.first_use),
            is_fenced: block.is_fenced,
        });
        self.regions.append(&part.regions, handles, |region, tag| RegionRecord {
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
}
