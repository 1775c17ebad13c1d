//! What is particular to the output of an HLSL front end.
//!
//! HLSL treats textures and buffers as values, which can be in variables and structs and be passed
//! around. Vulkan allows none of that, and it all goes away once every call is inlined and every variable
//! has become values.

mod phis;

use hashbrown::HashSet;
use tessir_dialect::spirv::instructions::GrammarType;
use tessir_dialect::spirv::types::{
    CompositeType, ImageType, PointerType, SampledImageType, StructType,
};
use tessir_dialect::spirv::{
    AccessChain, AddressOf, Capability, CompositeExtract, Constant, FunctionCall, GlobalVariable,
    Load, Module, StorageClass, Variable, i32s, opcode,
};
use tessir_engine::interfaces::{DebugRole, FunctionLike};
use tessir_engine::{Builder, Effects, Ir, Op, Region, Type, TypeKind, Value, Values};

use super::target::Target;

/// Whether `module` holds or passes resources in a way that Vulkan forbids.
pub(super) fn needs_legalization(ir: &Ir, module: Module, target: &Target) -> bool {
    let mut scan = Scan { ir, resources: Resources::new(target) };
    target.is_logical && module.walk(ir).any(|op| scan.is_illegal(op))
}

/// Makes each use of a resource in `body` come from a load of just that resource, as far as it can yet.
pub(super) fn expose_resources(ir: &mut Ir, body: Region, target: &Target) {
    let mut resources = Resources::new(target);
    let extracts = body.ops(ir).filter_map(|op| op.cast::<CompositeExtract>(ir));
    let extracts: Vec<_> =
        extracts.filter(|it| resources.are_in(ir, it.component(ir).ty(ir))).collect();
    for extract in extracts {
        load_part(ir, extract);
    }
    phis::remove(ir, body, &mut resources);
}

/// Replaces `extract` with a load, if it takes a part of an array of resources that has been loaded.
fn load_part(ir: &mut Ir, extract: CompositeExtract) -> Option<()> {
    let whole = extract.composite(ir).defined_by::<Load>(ir)?;
    if whole.effects(ir) != Effects::NONE
        || whole.dictionary(ir).or(extract.dictionary(ir)).is_some()
    {
        return None;
    }
    let (base, path): (_, Vec<i32>) = (whole.ptr(ir), i32s(ir, extract.indices(ir)).collect());
    let b = &mut Builder::before(ir, *extract);
    let indices: Values =
        path.into_iter().map(|it| Constant::int(b, Type::I32, it.into())).collect();
    let pointer = AccessChain::try_build(b, base, &indices)?.component_ptr(b);
    let part = Load::through(b, pointer);
    b.replace_with(extract, part);
    Some(())
}

/// Erases the debug instructions that give the value of a struct or an array of resources. Not even an
/// undefined value can have such a type.
pub(super) fn remove_debug_values(ir: &mut Ir, body: Region, target: &Target) {
    let mut resources = Resources::new(target);
    let is_illegal = |op: &Op| match op.debug_role(ir) {
        Some(DebugRole::Describes(value)) => {
            !is_opaque(ir, value.ty(ir)) && resources.are_in(ir, value.ty(ir)) && !op.is_used(ir)
        }
        _ => false,
    };
    let ops: Vec<Op> = body.ops(ir).filter(is_illegal).collect();
    ir.erase_ops(&ops);
}

struct Scan<'a> {
    ir: &'a Ir,
    resources: Resources,
}

impl Scan<'_> {
    fn is_illegal(&mut self, op: Op) -> bool {
        let ir = self.ir;
        if let Some(variable) = op.cast::<Variable>(ir) {
            let pointer = PointerType::of(ir, variable.pointer(ir).ty(ir));
            pointer.is_some_and(|it| self.resources.are_in(ir, it.pointee()))
        } else if let Some(variable) = op.cast::<GlobalVariable>(ir) {
            let pointer = variable.pointer_type(ir);
            pointer.storage_class() == StorageClass::Private
                && self.resources.are_in(ir, pointer.pointee())
        } else if let Some(call) = op.cast::<FunctionCall>(ir) {
            call.arguments(ir).any(|it| !self.can_pass(it))
        } else if let Some(function) = op.cast::<FunctionLike>(ir) {
            function.result_types(ir).iter().any(|&it| self.resources.are_in(ir, it))
        } else {
            false
        }
    }

    fn can_pass(&mut self, argument: Value) -> bool {
        use StorageClass::*;
        let (ir, ty) = (self.ir, argument.ty(self.ir));
        let Some(pointer) = PointerType::of(ir, ty) else {
            return StructType::of(ir, ty).is_none() || !self.resources.are_in(ir, ty);
        };
        let is_whole = argument
            .defining_op(ir)
            .is_none_or(|op| op.is::<Variable>(ir) || op.is::<AddressOf>(ir));
        match pointer.storage_class() {
            UniformConstant | PhysicalStorageBuffer => true,
            StorageBuffer | Workgroup if self.resources.has_variable_pointers => true,
            Function | Private | Workgroup | AtomicCounter => is_whole,
            _ => false,
        }
    }
}

/// Tells the types that are or hold an image, a sampler, an acceleration structure, or a pointer that only a
/// declaration can have.
struct Resources {
    has_variable_pointers: bool,
    /// The types that are known to hold none.
    harmless: HashSet<Type>,
}

impl Resources {
    fn new(target: &Target) -> Self {
        Self {
            has_variable_pointers: target.has(Capability::VariablePointersStorageBuffer),
            harmless: HashSet::new(),
        }
    }

    fn are_in(&mut self, ir: &Ir, ty: Type) -> bool {
        if !matches!(ty.kind(ir), TypeKind::Dialect(..)) {
            return false;
        }
        let (mut pending, mut seen) = (vec![ty], HashSet::new());
        while let Some(ty) = pending.pop() {
            if self.harmless.contains(&ty) || !seen.insert(ty) {
                continue;
            }
            let is_logical =
                |it: PointerType| it.storage_class() != StorageClass::PhysicalStorageBuffer;
            if is_opaque(ir, ty)
                || !self.has_variable_pointers && PointerType::of(ir, ty).is_some_and(is_logical)
            {
                return true;
            }
            pending.extend(StructType::of(ir, ty).into_iter().flat_map(StructType::members));
            pending.extend(CompositeType::of(ir, ty).and_then(CompositeType::uniform_element));
        }
        self.harmless.extend(seen);
        false
    }
}

fn is_opaque(ir: &Ir, ty: Type) -> bool {
    let opcode = GrammarType::of(ir, ty).map(|it| it.instruction().opcode);
    ImageType::of(ir, ty).is_some()
        || SampledImageType::of(ir, ty).is_some()
        || matches!(
            opcode,
            Some(
                opcode::TypeImage..=opcode::TypeSampledImage | opcode::TypeAccelerationStructureKHR
            )
        )
}
