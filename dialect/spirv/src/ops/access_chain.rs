//! Pointers into composites.

use tessir_engine::{
    Attr, Builder, Error, Ir, Op, Result, Rewriter, Type, Value, ValueRange, Values, define_ops,
};

use super::fields::require_equal;
use super::{Constant, ReferenceOf};
use crate::constraints::{INTEGER, POINTER};
use crate::instructions::INSTRUCTION;
use crate::rules::{NON_UNIFORM, is_non_uniform};
use crate::types::{CompositeType, PointerType};
use crate::typing::{MOST_INDICES, Types};
use crate::{StorageClass, opcode};

define_ops! {
    pub(super) const OPS;

    /// The pointer to the part of a composite that `indices` select, outermost first. An index
    /// into a struct must be a constant.
    pub struct AccessChain = "spirv.AccessChain" {
        operands: { base_ptr: POINTER, indices: Variadic<INTEGER> },
        results: { component_ptr: POINTER },
        format: "$base_ptr `[` $indices `]` attr-dict `:` type($base_ptr) `,` type($indices) \
                 `->` type($component_ptr)",
        traits: [INSTRUCTION, Pure],
        interfaces: [crate::memory::PART],
        opcode: opcode::AccessChain,
        fits_syntax: |op| op.types("indices").len() > 0,
        verify: |op: AccessChain, ir| verify(*op, ir, op.base_ptr(ir), op.indices(ir)),
        patterns: [combine],
    }

    /// An [`AccessChain`] whose result is known to be within the same object.
    pub struct InBoundsAccessChain = "spirv.InBoundsAccessChain" {
        operands: { base_ptr: POINTER, indices: Variadic<INTEGER> },
        results: { component_ptr: POINTER },
        format: "$base_ptr `[` $indices `]` attr-dict `:` type($base_ptr) `,` type($indices) \
                 `->` type($component_ptr)",
        traits: [INSTRUCTION, Pure],
        interfaces: [crate::memory::PART],
        opcode: opcode::InBoundsAccessChain,
        fits_syntax: |op| op.types("indices").len() > 0,
        verify: |op: InBoundsAccessChain, ir| verify(*op, ir, op.base_ptr(ir), op.indices(ir)),
    }

    /// Like [`AccessChain`], where `base_ptr` is first moved by `element` whole pointees.
    pub struct PointerAccess {
        operands: { base_ptr: POINTER, element: INTEGER, indices: Variadic<INTEGER> },
        results: { component_ptr: POINTER },
        format: "$base_ptr `[` $element ($indices^)? `]` attr-dict `:` type($base_ptr) `,` \
                 type($element) (`,` type($indices)^)? `->` type($component_ptr)",
        traits: [INSTRUCTION, Pure],
        verify: |op: PointerAccess, ir| verify(*op, ir, op.base_ptr(ir), op.indices(ir)),
    } for {
        /// An access chain from any element of the array that `base_ptr` points into.
        PtrAccessChain = "spirv.PtrAccessChain" { opcode: opcode::PtrAccessChain },
        /// A [`PtrAccessChain`] whose result is known to be within the same object.
        InBoundsPtrAccessChain = "spirv.InBoundsPtrAccessChain" { opcode: opcode::InBoundsPtrAccessChain },
    }
}

impl AccessChain {
    /// Makes the pointer to the part of `*base_ptr` that `indices` select, or says why there is none.
    pub fn of(b: &mut Builder<'_>, base_ptr: Value, indices: &[Value]) -> Result<Self> {
        let fail =
            |why: String| Error::new(b, b.location, format_args!("'spirv.AccessChain' {why}"));
        let base =
            PointerType::of(b, base_ptr.ty(b)).ok_or_else(|| fail("op needs a pointer".into()))?;
        let part = selected(b, base.pointee(), indices.iter().copied()).map_err(fail)?;
        Ok(Self::build(b, PointerType::new(b, part, base.storage_class()).ty(), base_ptr, indices))
    }

    /// Like [`of`](Self::of), for a pattern, which needs no reason.
    pub fn try_build(b: &mut Builder<'_>, base_ptr: Value, indices: &[Value]) -> Option<Self> {
        Self::of(b, base_ptr, indices).ok()
    }

    /// The type of that pointer.
    pub fn result_type(
        ir: &Ir,
        base_ptr: Value,
        indices: impl Iterator<Item = Value>,
    ) -> Option<PointerType> {
        let base = PointerType::of(ir, base_ptr.ty(ir))?;
        Some(PointerType::new(
            ir,
            selected(ir, base.pointee(), indices).ok()?,
            base.storage_class(),
        ))
    }
}

/// The type of the part of a `ty` that `indices` select.
fn selected(ir: &Ir, mut ty: Type, indices: impl Iterator<Item = Value>) -> Result<Type, String> {
    let mut previous = 0;
    for index in indices {
        let Some(composite) = CompositeType::of(ir, ty) else {
            let ty = ty.display(ir);
            return Err(format!(
                "op cannot extract from non-composite type '{ty}' with index {previous}"
            ));
        };
        (ty, previous) = match composite.uniform_element() {
            Some(element) => (element, 0),
            None => {
                let at = member_index(ir, index)?;
                let out_of_bounds =
                    || format!("op index {at} out of bounds for '{}'", ty.display(ir));
                (composite.element(at as u64).ok_or_else(out_of_bounds)?, at)
            }
        };
    }
    Ok(ty)
}

fn member_index(ir: &Ir, index: Value) -> Result<i64, String> {
    const RULE: &str = "index must be an integer spirv.Constant to access element of spirv.struct";
    let op = index.defining_op(ir).ok_or_else(|| format!("op {RULE}"))?;
    // The constant may be in a later block, and so not yet be known to have a value.
    let value = op.is::<Constant>(ir).then(|| op.stored_attr(ir, 0)?.as_i64(ir)).flatten();
    value.ok_or_else(|| format!("{RULE}, but provided {}", op.name(ir)))
}

/// What a typed pointer points to, and in which storage class.
#[inline(always)]
fn pointee_of(ir: &Ir, ty: Type) -> Option<(Type, StorageClass)> {
    match PointerType::of(ir, ty) {
        Some(pointer) => Some((pointer.pointee(), pointer.storage_class())),
        None => ir.shape(ty).pointee().zip(ir.shape(ty).storage),
    }
}

fn verify(op: Op, ir: &Ir, base_ptr: Value, indices: ValueRange<'_>) -> Result {
    let result = op.result(ir, 0).ty(ir);
    let (Some((whole, class)), Some(found)) =
        (pointee_of(ir, base_ptr.ty(ir)), pointee_of(ir, result))
    else {
        return Ok(());
    };
    let part = match selected(ir, whole, indices.clone()) {
        Ok(part) if (part, class) == found => return Ok(()),
        Ok(part) => part,
        // A constant with decorations is a symbol, whose value only the validator sees.
        Err(_) if indices.clone().any(|it| it.defined_by::<ReferenceOf>(ir).is_some()) => {
            return Ok(());
        }
        Err(problem) => return Err(op.bare_error(ir, format!("'spirv.AccessChain' {problem}"))),
    };
    let expected = PointerType::new(ir, part, class);
    require_equal(op.outline(ir), (expected.ty(), result), |expected, provided| {
        format!("invalid result type: expected {expected}, but provided {provided}")
    })
}

/// `p[a][b] = p[a, b]`
fn combine(op: AccessChain, r: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.base_ptr(r).defined_by::<AccessChain>(r)?;
    // A chain that can only grow to a limit also ends where unreachable code has a cycle.
    if !(1..=MOST_INDICES.saturating_sub(op.indices(r).len())).contains(&inner.indices(r).len()) {
        return None;
    }
    let indices: Values = inner.indices(r).chain(op.indices(r)).collect();
    let combined = AccessChain::build(r, op.component_ptr(r).ty(r), inner.base_ptr(r), &indices);
    let decorations = op.discardable_attrs(r).to_vec();
    r.set_discardable_attrs(combined, &decorations);
    if is_non_uniform(*inner, r) {
        r.set_attr(combined, NON_UNIFORM, Attr::UNIT);
    }
    r.replace_with(op, combined);
    Some(())
}
