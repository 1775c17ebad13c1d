//! Checking that a module is within the limits of the readers, before any of it is written.

use std::io;

use hashbrown::HashSet;

use super::layout::HOSTED;
use super::records::RegionRecord;
use super::{Arena, Ir, Module, Op};
use crate::attributes::Element;
use crate::context::Contents;
use crate::depth::{MAX_NESTING, MAX_REGION_DEPTH};
use crate::diagnostic::{Error, Result};

/// How many levels are followed outwards from a region, before its arena counts as deep.
const SHALLOW: usize = 32;

impl Module {
    /// Fails if no reader would take the module, with an error of the kind
    /// [`InvalidInput`](io::ErrorKind::InvalidInput) that wraps an [`Error`]. Unless the context has
    /// something oversized or the regions nest deeply, this looks at no op.
    pub fn check_limits(&self) -> io::Result<()> {
        let checked = self.check_regions().and_then(|()| self.check_elements());
        checked.map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))
    }

    fn check_regions(&self) -> Result {
        let fits = |depth| self.depth_bound(depth) <= MAX_REGION_DEPTH as usize;
        if fits(|arena| arena.regions.len()) || fits(Arena::depth_bound) {
            return Ok(());
        }
        match self.root().deepest_region(self) {
            (depth, op) if depth > MAX_REGION_DEPTH => {
                let problem = format_args!("has regions nested deeper than {MAX_NESTING} levels");
                Err(unwritable(self, op, problem))
            }
            _ => Ok(()),
        }
    }

    fn check_elements(&self) -> Result {
        if !self.storage.contents().has(Contents::OVERSIZED) {
            return Ok(());
        }
        let (root, mut checked) = (self.root(), HashSet::new());
        for op in [root].into_iter().chain(root.walk(self)) {
            for element in elements(self, op) {
                let noun = match element {
                    Element::Type(_) => "a type",
                    Element::Attr(_) => "an attribute",
                    Element::Location(_) => "a location",
                };
                self.check_readable(element, &mut checked).map_err(|excess| {
                    unwritable(self, op, format_args!("has {noun} that {excess}"))
                })?;
            }
        }
        Ok(())
    }
}

/// The types, attributes and locations of `op` and of the values that it defines.
fn elements(ir: &Ir, op: Op) -> impl Iterator<Item = Element> {
    let blocks = op.regions(ir).flat_map(|region| region.blocks(ir));
    let values = op.results(ir).chain(blocks.flat_map(|block| block.arguments(ir)));
    let declared = (0..op.def(ir).slot_count()).filter_map(move |slot| op.stored_attr(ir, slot));
    let attrs = declared.chain(op.dictionary(ir)).map(Element::Attr);
    let of_values = values.flat_map(|value| [value.ty(ir).into(), value.location(ir).into()]);
    attrs.chain(of_values).chain([op.location(ir).into()])
}

/// The error does not show the op, whose text may be endless.
#[cold]
fn unwritable(ir: &Ir, op: Op, problem: impl std::fmt::Display) -> Error {
    let message = format_args!("'{}' op {problem}, so it could not be read back", op.name(ir));
    Error::new(ir, op.location(ir), message)
}

impl Op {
    /// How deeply the regions that have blocks nest in this op, and the op that has the innermost.
    pub(crate) fn deepest_region(self, ir: &Ir) -> (u32, Op) {
        let (mut deepest, mut pending) = ((0, self), vec![(1, self)]);
        while let Some((depth, op)) = pending.pop() {
            for block in op.regions(ir).flat_map(|region| region.blocks(ir)) {
                if depth > deepest.0 {
                    deepest = (depth, op);
                }
                let holders = block.ops(ir).filter(|op| op.region_count(ir) > 0);
                pending.extend(holders.map(|op| (depth + 1, op)));
            }
        }
        deepest
    }
}

impl Ir {
    /// No region is deeper than this, given such a bound within each arena.
    fn depth_bound(&self, within: fn(&Arena) -> usize) -> usize {
        let (mut hosts, mut others) = (0, 0);
        for arena in self.others.iter().chain([&self.home]) {
            match arena.is_host() {
                true => hosts += within(arena),
                false => others = within(arena).max(others),
            }
        }
        hosts + others
    }
}

impl Arena {
    /// No region is in more of this arena's regions than this. It looks at few ops.
    fn depth_bound(&self) -> usize {
        // This is a loop of its own, in which no read waits for the one before.
        let outer = |region: &RegionRecord| {
            let block = self.nodes[region.parent].links.parent;
            self.blocks[if block == HOSTED { 0 } else { block }].links.parent
        };
        let outer: Vec<u32> = self.regions.onwards(0).iter().map(outer).collect();
        let is_deep = |&region: &u32| {
            let outwards = std::iter::successors(Some(region), |&it| Some(outer[it as usize]));
            outwards.take(SHALLOW).all(|region| region != 0)
        };
        if outer.iter().any(is_deep) { outer.len() } else { SHALLOW.min(self.regions.len()) }
    }
}
