//! Telling whether a module is still as an HLSL front end has left it.
//!
//! HLSL treats textures and buffers as values, which can be in variables and structs and be passed
//! around. Vulkan allows none of that, and it all goes away once every call is inlined and every variable
//! has become values.

use hashbrown::HashSet;
use tessir_dialect::spirv::instructions::GrammarType;
use tessir_dialect::spirv::types::{
    CompositeType, ImageType, PointerType, SampledImageType, StructType,
};
use tessir_dialect::spirv::{
    AddressOf, Capability, FunctionCall, GlobalVariable, Module, StorageClass, Variable, opcode,
};
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{Ir, Op, Type, Value};

use super::target::Target;

/// Whether `module` holds or passes resources in a way that Vulkan forbids.
pub(super) fn needs_legalization(ir: &Ir, module: Module, target: &Target) -> bool {
    let has_variable_pointers = target.has(Capability::VariablePointersStorageBuffer);
    let mut scan = Scan { ir, has_variable_pointers, harmless: HashSet::new() };
    target.is_logical && module.walk(ir).any(|op| scan.is_illegal(op))
}

struct Scan<'a> {
    ir: &'a Ir,
    has_variable_pointers: bool,
    /// The types that are known to hold no resource.
    harmless: HashSet<Type>,
}

impl Scan<'_> {
    fn is_illegal(&mut self, op: Op) -> bool {
        let ir = self.ir;
        if let Some(variable) = op.cast::<Variable>(ir) {
            let pointer = PointerType::of(ir, variable.pointer(ir).ty(ir));
            pointer.is_some_and(|it| self.holds_resource(it.pointee()))
        } else if let Some(variable) = op.cast::<GlobalVariable>(ir) {
            let pointer = variable.pointer_type(ir);
            pointer.storage_class() == StorageClass::Private
                && self.holds_resource(pointer.pointee())
        } else if let Some(call) = op.cast::<FunctionCall>(ir) {
            call.arguments(ir).any(|it| !self.can_pass(it))
        } else if let Some(function) = op.cast::<FunctionLike>(ir) {
            function.result_types(ir).iter().any(|&it| self.holds_resource(it))
        } else {
            false
        }
    }

    fn can_pass(&mut self, argument: Value) -> bool {
        use StorageClass::*;
        let (ir, ty) = (self.ir, argument.ty(self.ir));
        let Some(pointer) = PointerType::of(ir, ty) else {
            return StructType::of(ir, ty).is_none() || !self.holds_resource(ty);
        };
        let is_whole = argument
            .defining_op(ir)
            .is_none_or(|op| op.is::<Variable>(ir) || op.is::<AddressOf>(ir));
        match pointer.storage_class() {
            UniformConstant | PhysicalStorageBuffer => true,
            StorageBuffer | Workgroup if self.has_variable_pointers => true,
            Function | Private | Workgroup | AtomicCounter => is_whole,
            _ => false,
        }
    }

    /// Whether a value of this type is or holds an image, a sampler, an acceleration structure, or a
    /// pointer that only a declaration can have.
    fn holds_resource(&mut self, ty: Type) -> bool {
        let (ir, mut pending) = (self.ir, vec![ty]);
        while let Some(ty) = pending.pop() {
            if !self.harmless.insert(ty) {
                continue;
            }
            let opaque = GrammarType::of(ir, ty).map(|it| it.instruction().opcode);
            let is_logical =
                |it: PointerType| it.storage_class() != StorageClass::PhysicalStorageBuffer;
            if ImageType::of(ir, ty).is_some()
                || SampledImageType::of(ir, ty).is_some()
                || matches!(
                    opaque,
                    Some(
                        opcode::TypeImage
                            ..=opcode::TypeSampledImage | opcode::TypeAccelerationStructureKHR
                    )
                )
                || !self.has_variable_pointers && PointerType::of(ir, ty).is_some_and(is_logical)
            {
                // The scan ends here, so it does not matter that this type has been taken for harmless.
                return true;
            }
            pending.extend(StructType::of(ir, ty).into_iter().flat_map(StructType::members));
            pending.extend(CompositeType::of(ir, ty).and_then(CompositeType::uniform_element));
        }
        false
    }
}
