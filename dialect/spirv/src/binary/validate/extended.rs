//! Extended instruction sets, and what their instructions need beyond their signatures.

use super::index::Index;
use super::limits::Limit;
use super::shapes::Shape;
use super::visit::Visit;
use super::{Check, require};
use crate::Extension::{SPV_EXT_relaxed_printf_string_address_space, SPV_KHR_non_semantic_info};
use crate::StorageClass::*;
use crate::binary::words::{Instruction, split_string};
use crate::grammar::ExtendedSet;
use crate::opcode::{self as op, cl, gl};
use crate::typing::signature;
use crate::{AddressingModel, Version};

/// What an `OpExtInstImport` imports.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Set {
    Grammar(ExtendedSet),
    /// Another whose instructions compute with values.
    Vendor,
    /// `DebugInfo` or `OpenCL.DebugInfo.100`.
    DebugInfo,
    /// `NonSemantic.Shader.DebugInfo`, in this version.
    ShaderDebugInfo(u32),
    /// Any other that a consumer can ignore.
    NonSemantic,
}

impl Set {
    pub fn imported_by(inst: Instruction<'_>) -> Check<Self> {
        let (name, _) = split_string(inst.words_from(1)).ok_or("has an endless string")?;
        if let Some(set) = ExtendedSet::named(&name) {
            return Ok(Self::Grammar(set));
        }
        let name = String::from_utf8_lossy(&name);
        if let Some(version) = name.strip_prefix("NonSemantic.Shader.DebugInfo.") {
            let version = version.parse().ok().filter(|&version| version >= 100);
            return version
                .map(Self::ShaderDebugInfo)
                .ok_or_else(|| format!("of '{name}' needs a version from 100 on"));
        }
        Ok(match &*name {
            "SPV_AMD_gcn_shader"
            | "SPV_AMD_shader_ballot"
            | "SPV_AMD_shader_explicit_vertex_parameter"
            | "SPV_AMD_shader_trinary_minmax"
            | "TOSA.001000.1"
            | "Arm.MotionEngine.100" => Self::Vendor,
            "DebugInfo" | "OpenCL.DebugInfo.100" => Self::DebugInfo,
            _ if name.starts_with("NonSemantic.") => Self::NonSemantic,
            _ => return Err(format!("has an unknown set, '{name}'")),
        })
    }

    pub fn is_non_semantic(self) -> bool {
        matches!(self, Self::ShaderDebugInfo(_) | Self::NonSemantic)
    }
}

impl Index<'_> {
    /// The set of `inst`, if it is an extended instruction.
    pub fn set_of(&self, inst: Instruction<'_>) -> Option<Set> {
        let is_extended = matches!(inst.code(), op::ExtInst | op::ExtInstWithForwardRefsKHR);
        if is_extended { self.extended_set(inst.word(2)) } else { None }
    }

    pub fn is_non_semantic(&self, inst: Instruction<'_>) -> bool {
        self.set_of(inst).is_some_and(Set::is_non_semantic)
    }

    pub fn check_import(&self, inst: Instruction<'_>) -> Check {
        match self.extended_set(inst.word(0)) {
            Some(set) if set.is_non_semantic() => {
                self.features.need_version_or(Version::V1_6, &[SPV_KHR_non_semantic_info])
            }
            _ => Ok(()),
        }
    }

    pub fn check_extended(&self, inst: Instruction<'_>, visit: &mut Visit) -> Check {
        let Some(set) = self.set_of(inst) else { return Ok(()) };
        if inst.code() == op::ExtInstWithForwardRefsKHR {
            require!(set.is_non_semantic(), "needs a set that is not semantic");
            let is_later = |&id: &u32| self.definition(id).offset() >= inst.offset;
            require!(inst.words_from(4).iter().any(is_later), "needs an id that is defined later");
        }
        let is_global = inst.offset < self.globals().end;
        match set {
            Set::Grammar(_) | Set::Vendor if is_global => {
                Err("must be in a block of a function".into())
            }
            Set::Grammar(set) => {
                let Some(entry) = set.instruction(inst.word(3)) else { return Ok(()) };
                let check = self.check_types(entry.opcode, signature(entry.opcode), inst, 4);
                let check = check.and_then(|()| match set {
                    ExtendedSet::Gl => self.check_gl(entry.opcode, inst, visit),
                    ExtendedSet::Cl => self.check_cl(entry.opcode, inst),
                });
                check.map_err(|why| format!("{} {why}", entry.name))
            }
            Set::ShaderDebugInfo(version) => self.check_debug_info(inst, version, visit),
            _ => Ok(()),
        }
    }

    fn check_gl(&self, code: u32, inst: Instruction<'_>, visit: &mut Visit) -> Check {
        let (result, last) = (self.shape(inst.word(0)), self.shape(inst.word(5)));
        match code {
            gl::Radians..=gl::Log2 => {
                require!(result.width <= 32, "needs floats of 16 or 32 bits");
            }
            gl::IMix => return Err("is not in its set".into()),
            gl::Frexp => self.check_exponents(last, result)?,
            gl::InterpolateAtCentroid..=gl::InterpolateAtOffset => {
                visit.limit(Limit::Fragment, inst);
                // Before it is legalized, HLSL interpolates what it has loaded.
                let load = self.source(inst.word(4));
                let is_loaded = self.options.before_hlsl_legalization && load.code() == op::Load;
                let pointer = self.shape(if is_loaded { load.word(2) } else { inst.word(4) });
                require!(
                    pointer.storage == Some(Input) && pointer.element == result.id,
                    "needs a pointer to an input of its result type"
                );
                let is_32_bits = code == gl::InterpolateAtCentroid || last.width == 32;
                require!(result.width == 32 && is_32_bits, "needs numbers of 32 bits");
            }
            _ => {}
        }
        Ok(())
    }

    /// Requires that `pointer` is to an exponent for each component of `result`.
    fn check_exponents(&self, pointer: &Shape, result: &Shape) -> Check {
        let Some(exponents) = pointer.pointee().map(|ty| self.shape(ty)) else { return Ok(()) };
        require!(
            exponents.scalar == op::TypeInt
                && exponents.width <= 32
                && exponents.count == result.count,
            "needs a pointer to a 32-bit integer for each component"
        );
        Ok(())
    }

    fn check_cl(&self, code: u32, inst: Instruction<'_>) -> Check {
        let input = |position: usize| self.shape(inst.word(4 + position));
        let result = self.shape(inst.word(0));
        let is_writable = |pointer: &Shape| {
            matches!(pointer.storage, Some(Generic | CrossWorkgroup | Workgroup | Function))
        };
        match code {
            cl::fract | cl::modf | cl::sincos | cl::frexp | cl::lgamma_r | cl::remquo => {
                let pointer = input(if code == cl::remquo { 2 } else { 1 });
                require!(is_writable(pointer), "needs a pointer that it can write through");
                if matches!(code, cl::frexp | cl::lgamma_r | cl::remquo) {
                    self.check_exponents(pointer, result)?;
                }
            }
            cl::cross => {
                require!(matches!(result.count, 3 | 4), "needs 3 or 4 components");
            }
            cl::distance..=cl::fast_normalize => {
                require!(input(0).count <= 4, "can have at most 4 components");
            }
            cl::u_upsample | cl::s_upsample => {
                require!(result.width / 2 == input(0).width, "needs a result twice as wide");
            }
            cl::vloadn..=cl::vstorea_halfn_r => {
                let is_load = matches!(
                    code,
                    cl::vloadn | cl::vload_half | cl::vload_halfn | cl::vloada_halfn
                );
                let (data, offset, pointer) = if is_load {
                    (result, input(0), input(1))
                } else {
                    (input(0), input(1), input(2))
                };
                self.check_size_type(offset)?;
                let is_constant = is_load && pointer.storage == Some(UniformConstant);
                require!(
                    is_writable(pointer) || is_constant,
                    "cannot take a pointer of that storage class"
                );
                let fits = pointer.pointee().is_none_or(|ty| match code {
                    cl::vloadn | cl::vstoren => ty == data.component(),
                    _ => (self.shape(ty).code, self.shape(ty).width) == (op::TypeFloat, 16),
                });
                require!(fits, "needs a pointer to the numbers that it moves");
                let count = inst.operands.get(6).filter(|_| is_load);
                require!(
                    count.is_none_or(|&count| count == data.count),
                    "needs the count of its result"
                );
                require!(is_load || result.code == op::TypeVoid, "needs a void result");
            }
            cl::printf => {
                let is_relaxed =
                    self.features.has_extension(SPV_EXT_relaxed_printf_string_address_space);
                require!(
                    is_relaxed || input(0).storage == Some(UniformConstant),
                    "needs a format in storage class UniformConstant"
                );
            }
            cl::prefetch => {
                require!(
                    input(0).storage == Some(CrossWorkgroup),
                    "needs a CrossWorkgroup pointer"
                );
                self.check_size_type(input(1))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Requires that `shape` is OpenCL's `size_t`.
    pub fn check_size_type(&self, shape: &Shape) -> Check {
        let width = match self.features.addressing {
            AddressingModel::Logical => return Err("needs a physical addressing model".into()),
            AddressingModel::Physical32 => 32,
            _ => 64,
        };
        require!(shape.is_int(width), "needs sizes of {width} bits, as addresses are");
        Ok(())
    }
}
