//! What Vulkan asks beyond SPIR-V. Each rule here follows the core rules for its instruction.

mod built_in_table;
mod built_ins;
mod capabilities;
mod declarations;
mod images;
mod interfaces;
mod locations;
mod operations;
mod variables;

use super::Check;
use super::index::Index;
use super::visit::Visit;
use crate::binary::words::Instruction;
use crate::grammar::Class;
use crate::opcode as op;

impl Index<'_> {
    /// Applies Vulkan's rules that are about one instruction.
    pub fn check_for_vulkan(&self, inst: Instruction<'_>, visit: &mut Visit) -> Check {
        match (inst.code(), inst.entry().class) {
            (op::Capability, _) => self.check_vulkan_capability(inst),
            (op::Variable | op::UntypedVariableKHR, _) => self.check_vulkan_variable(inst),
            (op::TypeImage | op::ImageTexelPointer | op::UntypedImageTexelPointerEXT, _)
            | (_, Class::Image) => self.check_vulkan_image(inst),
            (_, Class::ModeSetting) => self.check_vulkan_mode(inst),
            (_, Class::Annotation) => self.check_vulkan_decoration(inst),
            (_, Class::TypeDeclaration) => self.check_vulkan_type(inst),
            (_, Class::Memory) => self.check_vulkan_memory(inst, visit),
            _ => self.check_vulkan_operation(inst),
        }
    }
}
