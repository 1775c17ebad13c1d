//! What a module allows the optimizer to do to its functions.

use tessir_dialect::spirv::availability::TargetEnv;
use tessir_dialect::spirv::types::{CompositeType, StructType};
use tessir_dialect::spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModeId, ExecutionModeOp,
    GlobalVariable, MemoryModel, Module, Version, debug_info,
};
use tessir_engine::{Attr, Ir, NamedAttr, Op, Type};

/// The facts about a module that a part needs while it sees only one function.
#[derive(Clone, Copy)]
pub(super) struct Target {
    env: TargetEnv,
    /// Whether arithmetic on floats must stay as it is.
    pub has_exact_floats: bool,
    /// Whether a pointer to a variable can reach only that variable, and cannot be stored.
    pub is_logical: bool,
    /// Whether it has instructions of a debug set.
    pub has_debug_instructions: bool,
    /// The attributes of an op whose only decoration is `RelaxedPrecision`.
    pub relaxed: Attr,
}

impl Target {
    /// The facts about `module`. `exact_floats` is what the user has asked for.
    pub fn of(ir: &Ir, module: Module, exact_floats: bool) -> Self {
        let env = module.vce_triple(ir).map_or_else(TargetEnv::default, |it| {
            TargetEnv::new(it.version, &it.capabilities, &it.extensions)
        });
        let is_kernel = module.memory_model(ir) == MemoryModel::OpenCL;
        let mut ops = module.body(ir).ops(ir);
        let relaxed = NamedAttr::new(ir, "relaxed_precision", Attr::UNIT);
        Self {
            env,
            has_exact_floats: exact_floats
                || is_kernel
                || ops.clone().any(|op| controls_floats(op, ir) || is_invariant(op, ir)),
            is_logical: matches!(
                module.addressing_model(ir),
                AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64
            ),
            has_debug_instructions: ops.any(|op| debug_info::number(op, ir).is_some()),
            relaxed: Attr::dictionary(ir, &[relaxed]),
        }
    }

    /// Whether there can be a constant of this type. Some narrow types are only for storage.
    pub fn has_constants_of(&self, ir: &Ir, ty: Type) -> bool {
        let element = ty.element_or_self(ir);
        !matches!(element.width(ir), Some(8 | 16)) || self.env.allows_type(ir, element, None)
    }

    /// Whether the module has `capability`.
    pub fn has(&self, capability: Capability) -> bool {
        self.env.has(capability)
    }

    /// Whether one boolean can select a composite.
    pub fn selects_composites(&self) -> bool {
        self.env.version() >= Version::V1_4
    }

    /// Whether `op` has no decoration that a rewrite must keep.
    pub fn is_plain(&self, ir: &Ir, op: Op) -> bool {
        op.dictionary(ir).is_none_or(|it| it == self.relaxed)
    }
}

/// Whether `op` is an execution mode that says how to compute with floats.
fn controls_floats(op: Op, ir: &Ir) -> bool {
    use ExecutionMode::*;
    let mode = (op.cast::<ExecutionModeOp>(ir).map(|it| it.execution_mode(ir)))
        .or_else(|| op.cast::<ExecutionModeId>(ir).map(|it| it.execution_mode(ir)));
    matches!(
        mode,
        Some(
            DenormPreserve
                | DenormFlushToZero
                | SignedZeroInfNanPreserve
                | RoundingModeRTE
                | RoundingModeRTZ
                | RoundingModeRTPINTEL
                | RoundingModeRTNINTEL
                | FloatingPointModeALTINTEL
                | FloatingPointModeIEEEINTEL
                | FPFastMathDefault
        )
    )
}

/// Whether `op` is a variable that another shader must be able to give the very same value.
fn is_invariant(op: Op, ir: &Ir) -> bool {
    let Some(variable) = op.cast::<GlobalVariable>(ir) else { return false };
    let ty = variable.pointer_type(ir).pointee();
    let element = CompositeType::of(ir, ty).and_then(CompositeType::uniform_element);
    op.attr(ir, "invariant").is_some()
        || StructType::of(ir, element.unwrap_or(ty))
            .is_some_and(|it| it.decorations().any(|it| it.decoration == Decoration::Invariant))
}
