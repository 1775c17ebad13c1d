//! Vulkan's rules for an entry point, and for the variables that it lists and uses.

use crate::Decoration::{self, Centroid, Flat, NoPerspective, Sample};
use crate::ExecutionMode::{LocalSize, LocalSizeId, TileShadingRateQCOM};
use crate::ExecutionModel::{Fragment, MeshEXT, Vertex};
use crate::StorageClass::*;
use crate::binary::validate::entry_points::Entry;
use crate::binary::validate::index::Index;
use crate::binary::validate::limits::COMPUTE_LIKE;
use crate::binary::validate::shapes::Holds;
use crate::binary::words::Fault;
use crate::opcode as op;
use crate::typing::{Check, require};

impl Index<'_> {
    /// Checks an entry point that uses these global `variables`.
    pub fn check_vulkan_entry(&self, entry: &Entry<'_>, variables: &[u32]) -> Result<(), Fault> {
        entry.inst.blame(self.check_counts(entry, variables))?;
        for &variable in variables {
            self.source(variable).blame(self.check_built_in_use(entry, variable))?;
        }
        for variable in self.listed_in(entry, Input).chain(self.listed_in(entry, Output)) {
            self.source(variable).blame(self.check_stage_variable(entry, variable))?;
        }
        entry.inst.blame(self.check_unique_built_ins(entry))?;
        self.check_locations(entry)
    }

    /// The rules for what an entry point needs one of, or can have only one of.
    fn check_counts(&self, entry: &Entry<'_>, variables: &[u32]) -> Check {
        let sizes = [LocalSize, LocalSizeId, TileShadingRateQCOM];
        require_by!(
            self,
            "None-10685",
            !COMPUTE_LIKE.contains(&entry.model)
                || entry.workgroup_size.is_some()
                || sizes.into_iter().any(|mode| self.mode(entry.function, mode).is_some()),
            "of model {:?} needs LocalSize, LocalSizeId or the built-in WorkgroupSize",
            entry.model
        );
        for (storage, vuid) in [
            (PushConstant, "OpVariable-06673"),
            (IncomingRayPayloadKHR, "IncomingRayPayloadKHR-04700"),
            (HitAttributeKHR, "HitAttributeKHR-04702"),
            (IncomingCallableDataKHR, "IncomingCallableDataKHR-04706"),
        ] {
            let is_single = self.listed_in(entry, storage).count() <= 1;
            require_by!(
                self,
                vuid,
                is_single,
                "can list only one variable in storage class {storage:?}"
            );
        }
        let pushed = variables.iter().filter(|&&it| self.shape(it).storage == Some(PushConstant));
        require_by!(
            self,
            "OpEntryPoint-06674",
            pushed.count() <= 1,
            "can use only one block of push constants"
        );
        Ok(())
    }

    /// The rules for an input or an output of `entry`.
    fn check_stage_variable(&self, entry: &Entry<'_>, variable: u32) -> Check {
        let (is_input, pointee) =
            (self.shape(variable).storage == Some(Input), self.pointee_of(variable));
        let (name, has) =
            (|| self.name_of(variable), |it: Decoration| self.decorations.has(variable, it));
        for (part, vuid, what) in [
            (Holds::PHYSICAL_POINTER, "Input-09557", "an address"),
            (Holds::BFLOAT16, "OpTypeFloat-10370", "bf16"),
            (Holds::FLOAT8, "OpTypeFloat-10823", "an 8-bit float"),
        ] {
            require_by!(
                self,
                vuid,
                !pointee.holds.has(part),
                "{} cannot take {what} between stages",
                name()
            );
        }
        require_by!(
            self,
            "Location-04915",
            !self.is_built_in(variable)
                || !has(Decoration::Location) && !has(Decoration::Component),
            "{} is a built-in, so it cannot have a Location or a Component",
            name()
        );
        let is_interpolated = [Flat, NoPerspective, Sample, Centroid].into_iter().any(has);
        match (entry.model, is_input) {
            (Vertex, true) | (Fragment, false) => {
                let vuid = if is_input { "Flat-06202" } else { "Flat-06201" };
                require_by!(
                    self,
                    vuid,
                    !is_interpolated,
                    "{} is not interpolated in {entry}, so it cannot say how",
                    name()
                );
                require!(
                    !has(Decoration::PerPrimitiveEXT),
                    "{} cannot be PerPrimitiveEXT in {entry}",
                    name()
                );
            }
            (Fragment, true) => {
                require_by!(
                    self,
                    "Flat-04744",
                    has(Flat)
                        || pointee.scalar != op::TypeInt && pointee.width != 64
                        || pointee.code == op::TypeMatrix,
                    "{} is an input of integers or doubles, so it must be Flat in {entry}",
                    name()
                );
            }
            (MeshEXT, true) => {
                require!(
                    !has(Decoration::PerPrimitiveEXT),
                    "{} cannot be PerPrimitiveEXT in {entry}",
                    name()
                );
            }
            (MeshEXT, false) => {
                require!(pointee.code == op::TypeArray, "{} must be an array in {entry}", name());
            }
            _ => {}
        }
        Ok(())
    }
}
