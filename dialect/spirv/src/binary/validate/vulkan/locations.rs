//! The locations of inputs and outputs: that each has one, and that no two share a component.

use hashbrown::HashSet;

use crate::Decoration::{self, Block, Component, Location, Patch, PerVertexKHR};
use crate::ExecutionModel::{Fragment, Geometry, TessellationControl, TessellationEvaluation};
use crate::StorageClass::{Input, Output};
use crate::binary::validate::entry_points::Entry;
use crate::binary::validate::index::Index;
use crate::binary::validate::shapes::{Holds, Shape};
use crate::binary::words::Fault;
use crate::opcode as op;
use crate::typing::{Check, require};

/// No device has as many locations, and those beyond are not compared.
const MAX_LOCATIONS: u32 = 4096;

/// For each location, the components that are taken, as bits.
#[derive(Default)]
struct Taken(Vec<u8>);

impl Index<'_> {
    pub(super) fn check_locations(&self, entry: &Entry<'_>) -> Result<(), Fault> {
        if entry.model > Fragment {
            return Ok(());
        }
        let mut seen = HashSet::new();
        for storage in [Input, Output] {
            // Variables of a patch are numbered apart, and so are the second outputs for blending.
            let mut spaces: [Taken; 3] = Default::default();
            for variable in self.listed_in(entry, storage).filter(|&it| seen.insert(it)) {
                let space = match self.decorations.value(variable, Decoration::Index) {
                    Some(1) => 2,
                    _ => usize::from(self.is_of_patch(variable)),
                };
                let check = self.place_variable(entry, variable, &mut spaces[space]);
                let name = || self.name_of(variable);
                self.source(variable).blame(check.map_err(|why| format!("{} {why}", name())))?;
            }
        }
        Ok(())
    }

    /// Whether `variable`, or the members of its block, are `Patch`.
    pub(super) fn is_of_patch(&self, variable: u32) -> bool {
        let block = self.without_arrays(self.pointee_of(variable).id);
        self.decorations.has(variable, Patch) || self.decorations.has_member(block.id, Patch)
    }

    fn place_variable(&self, entry: &Entry<'_>, variable: u32, taken: &mut Taken) -> Check {
        if self.is_built_in(variable) {
            return Ok(());
        }
        let value = |decoration| self.decorations.value(variable, decoration);
        let (is_input, mut ty) =
            (self.shape(variable).storage == Some(Input), self.pointee_of(variable));
        let is_fragment = entry.model == Fragment;
        require!(
            value(Decoration::Index).is_none() || is_fragment,
            "can have an Index only in a fragment shader"
        );
        if value(PerVertexKHR).is_some() {
            require_by!(
                self,
                "PerVertexKHR-06777",
                is_fragment,
                "can be PerVertexKHR only in a fragment shader"
            );
            require_by!(
                self,
                "Input-06778",
                ty.is_array(),
                "is PerVertexKHR, so it must be an array"
            );
        }
        let is_per_vertex = match entry.model {
            TessellationControl => !self.is_of_patch(variable),
            TessellationEvaluation => is_input && !self.is_of_patch(variable),
            Geometry => is_input,
            _ => value(PerVertexKHR).is_some(),
        };
        if is_per_vertex {
            ty = self.without_array(ty);
        }

        let vuid = if is_input { "OpEntryPoint-08721" } else { "OpEntryPoint-08722" };
        if let Some(location) = value(Location) {
            return self.place(ty, location, value(Component).unwrap_or(0), taken, vuid);
        }
        let unplaced = if ty.code == op::TypeStruct { "Location-04917" } else { "Location-04916" };
        require_by!(self, unplaced, self.decorations.has(ty.id, Block), "needs a Location");
        for (member, &part) in (0..).zip(self.members(ty)) {
            let value = |decoration| self.decorations.member_value(ty.id, decoration, member);
            let unplaced = || {
                self.cite("Location-04919", format!("needs a Location, or one on member {member}"))
            };
            let location = value(Location).ok_or_else(unplaced)?;
            self.place(self.shape(part), location, value(Component).unwrap_or(0), taken, vuid)?;
        }
        Ok(())
    }

    /// Takes the room for a value of `ty`. If another has some of it, that breaks the rule `vuid`.
    fn place(
        &self,
        ty: &Shape,
        first: u32,
        component: u32,
        taken: &mut Taken,
        vuid: &str,
    ) -> Check {
        require_by!(
            self,
            "Location-04918",
            !ty.holds.has(Holds::LOCATED_STRUCT),
            "has a Location, so the members of its struct cannot"
        );
        require!(!ty.holds.has(Holds::NO_LOCATION), "has a type that takes no location");
        // The components that an element takes in its first location and in its second.
        let element = self.without_arrays(ty.id);
        let count = match element.code {
            op::TypeStruct | op::TypeMatrix => 8,
            _ => element.count.clamp(1, 4) * if element.widest == 8 { 2 } else { 1 },
        };
        let components = (((1u32 << count) - 1) << component.min(3)).to_le_bytes()[0];
        let masks = [components & 0xf, if count > 4 { components >> 4 } else { components & 0xf }];

        let end = first.saturating_add(ty.locations).min(MAX_LOCATIONS);
        taken.0.resize(taken.0.len().max(end as usize), 0);
        for (location, mask) in (first..end).zip(masks.into_iter().cycle()) {
            let before = taken.0[location as usize];
            require_by!(
                self,
                vuid,
                before & mask == 0,
                "shares component {} of location {location} with another",
                (before & mask).trailing_zeros()
            );
            taken.0[location as usize] |= mask;
        }
        Ok(())
    }
}
