//! Whether the target has an op or a type, and what it lacks if not.

use tessir_dialect::spirv::availability::{self, Requirement, TargetEnv};
use tessir_dialect::spirv::grammar::ExtendedSet;
use tessir_dialect::spirv::{Capability, GlobalVariable, StorageClass};
use tessir_engine::convert::{Outcome, Reason};
use tessir_engine::{Context, Enum, Ir, Op, Type};

use super::{Environment, State};

impl Environment {
    /// Succeeds if the target has `ty` as the type of a value.
    pub fn check_type(&self, cx: &Context, ty: Type) -> Outcome {
        let named =
            |lack: Reason| format!("type '{}': {}", ty.display(cx), lack.message(cx)).into();
        check_type(&self.target, cx, ty, None).map_err(named)
    }

    /// Succeeds if the target has this value of an enum.
    pub fn check_enum<E: Enum>(&self, value: E) -> Outcome {
        let mut unmet = None;
        let need = &mut |need| unmet = (!self.target.meets(need)).then_some(need).or(unmet);
        availability::of_enum(value, need);
        unmet.map_or(Ok(()), |need| Err(format!("'{}' {}", value.spelling(), lack(need)).into()))
    }

    /// Succeeds if the target has `capability`.
    pub fn check_capability(&self, capability: &'static Capability) -> Outcome {
        self.check(Requirement::Capability(std::slice::from_ref(capability)))
    }

    /// Succeeds if the target meets `need`.
    pub(super) fn check(&self, need: Requirement) -> Outcome {
        if self.target.meets(need) { Ok(()) } else { Err(format!("it {}", lack(need)).into()) }
    }
}

impl State {
    /// Succeeds if the target has this op of the `spirv` dialect, and the types of its values.
    pub fn check_op(&self, op: Op, ir: &Ir) -> Outcome {
        let (target, mut unmet) = (&self.env.target, None);
        let mut note = |need| unmet = unmet.or((!target.meets(need)).then_some(need));
        // As in MLIR, any target has GLSL's instructions.
        if !matches!(op.def(ir).opcode.and_then(ExtendedSet::split), Some((ExtendedSet::Gl, _))) {
            availability::of_op(op, ir, &mut note);
        }
        let mut check = |ty| {
            if !matches!(ty, Type::I32 | Type::F32 | Type::I1) && !self.has_type(ir, ty) {
                availability::of_type(ir, ty, None, &mut note);
            }
        };
        op.operands(ir).types().for_each(&mut check);
        op.results(ir).types().for_each(&mut check);
        if let Some(variable) = op.cast::<GlobalVariable>(ir) {
            check(variable.ty(ir));
        }
        unmet.map_or(Ok(()), |need| Err(format!("'{}' {}", op.name(ir), lack(need)).into()))
    }

    fn has_type(&self, cx: &Context, ty: Type) -> bool {
        let mut known = self.available_types.borrow_mut();
        *known.entry(ty).or_insert_with(|| self.env.target.allows_type(cx, ty, None))
    }
}

/// Succeeds if the target has `ty` as the type of a value, or of memory in `storage`.
pub(super) fn check_type(
    target: &TargetEnv,
    cx: &Context,
    ty: Type,
    storage: Option<StorageClass>,
) -> Outcome {
    // A capability says more than the extension that brings it, and comes after it.
    let mut unmet = None;
    let need = &mut |need| unmet = (!target.meets(need)).then_some(need).or(unmet);
    availability::of_type(cx, ty, storage, need);
    unmet.map_or(Ok(()), |need| Err(format!("it {}", lack(need)).into()))
}

#[cold]
fn lack(need: Requirement) -> String {
    fn names<E: Enum>(any: &[E]) -> String {
        any.iter().map(|it| it.spelling()).collect::<Vec<_>>().join(" or ")
    }
    let needed = match need {
        Requirement::Since(first) => format!("version {} or later", first.spelling()),
        Requirement::Until(last) => format!("version {} or earlier", last.spelling()),
        Requirement::Extension(any) => format!("the extension {}", names(any)),
        Requirement::Capability(any) => format!("the capability {}", names(any)),
    };
    format!("needs {needed}, which the target does not have")
}
