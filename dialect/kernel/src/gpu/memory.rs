//! Buffers on a device: allocating, filling and copying them from the host.

use tessir_engine::constraints::*;
use tessir_engine::{
    DYNAMIC, Effect, Enum, Ir, Op, OpView, Result, Rewriter, Type, TypeKind, Value, define_ops,
};

use super::AddressSpace;
use super::asynchronous::{ASYNC, TOKEN, name_results};
use crate::memref::{self, MEMREF, MemRefType};

const UNRANKED: TypeConstraint =
    TypeConstraint::new("unranked.memref of any type values", |ty, cx| {
        matches!(ty.kind(cx), TypeKind::UnrankedMemRef { .. })
    });

const BYTES: TypeConstraint =
    TypeConstraint::new("1D memref of 8-bit signless integer values", |ty, cx| {
        MemRefType::of(cx, ty).is_some_and(|it| it.shape.len() == 1 && it.element == Type::I8)
    });

define_ops! {
    pub(super) const OPS;

    /// A new buffer on the device, which the host can use too if it is `host_shared`. It takes the
    /// dynamic sizes of its type, and the symbols of its layout.
    pub struct Alloc = "gpu.alloc" {
        operands: {
            dependencies: Variadic<TOKEN>,
            dynamic_sizes: Variadic<INDEX>,
            symbols: Variadic<INDEX>,
        },
        results: { memref: MEMREF, token: Optional<TOKEN> },
        options: { is_host_shared as "hostShared": UnitAttr = false },
        format: "custom<Async>($dependencies, type($dependencies), type($token)) \
                 (`host_shared` $hostShared^)? ` ` `(` $dynamic_sizes `)` (`` `[` $symbols^ `]`)? \
                 attr-dict `:` type($memref)",
        traits: [SizedOperandGroups, Allocates("memref")],
        directives: [ASYNC],
        result_names: name_results,
        verify: verify_alloc,
    }

    /// Frees a buffer that an [`Alloc`] has made.
    pub struct Dealloc = "gpu.dealloc" {
        operands: { dependencies: Variadic<TOKEN>, memref: MEMREF },
        results: { token: Optional<TOKEN> },
        format: "custom<Async>($dependencies, type($dependencies), type($token)) $memref attr-dict \
                 `:` type($memref)",
        traits: [Frees("memref")],
        directives: [ASYNC],
    }

    /// Copies the elements of one buffer to another. Each can be on the host or on the device.
    pub struct Memcpy = "gpu.memcpy" {
        operands: { dependencies: Variadic<TOKEN>, target: MEMREF, source: MEMREF },
        results: { token: Optional<TOKEN> },
        format: "custom<Async>($dependencies, type($dependencies), type($token)) $target `,` $source \
                 `:` type($target) `,` type($source) attr-dict",
        traits: [Writes("target"), Reads("source")],
        directives: [ASYNC],
        verify: verify_memcpy,
        patterns: [bypass_casts, erase_unread_copy],
    }

    /// Sets each element of a buffer to `value`.
    pub struct Memset = "gpu.memset" {
        operands: { dependencies: Variadic<TOKEN>, target: MEMREF, value: ANY },
        results: { token: Optional<TOKEN> },
        format: "custom<Async>($dependencies, type($dependencies), type($token)) $target `,` $value \
                 `:` type($target) `,` type($value) attr-dict",
        traits: [Writes("target"), Holds("all of {dst, value} have same element type", value_fits)],
        directives: [ASYNC],
        patterns: [bypass_casts],
    }

    /// Says whether a device can use a buffer of the host.
    pub struct Registration {
        operands: { memref: UNRANKED },
        format: "$memref attr-dict `:` type($memref)",
        traits: [],
    } for {
        /// From here on it can.
        HostRegister = "gpu.host_register",
        /// From here on it cannot.
        HostUnregister = "gpu.host_unregister",
    }

    /// Chooses the device that later ops use.
    pub struct SetDefaultDevice = "gpu.set_default_device" {
        operands: { device: I32 },
        format: "attr-dict $device",
        traits: [Writes("")],
    }

    /// The bytes of workgroup memory that the launch has asked for.
    pub struct DynamicSharedMemory = "gpu.dynamic_shared_memory" {
        results: { memref: BYTES },
        format: "attr-dict `:` type($memref)",
        traits: [Pure],
        verify: verify_shared_memory,
    }
}

fn memref_type(buffer: Value, ir: &Ir) -> MemRefType<'_> {
    MemRefType::of(ir, buffer.ty(ir)).expect("the value is a ranked memref")
}

fn verify_alloc(op: Alloc, ir: &Ir) -> Result {
    let ty = memref_type(op.memref(ir), ir);
    let found = op.dynamic_sizes(ir).len();
    let expected = ty.shape.iter().filter(|&&size| size == DYNAMIC).count();
    let message =
        format_args!("incorrect number of dynamic sizes, has {found}, expected {expected}");
    op.require(ir, found == expected, message)?;
    let message = "symbol operand count does not equal memref symbol count";
    op.require(ir, op.symbols(ir).len() == ty.symbol_count(ir), message)
}

fn verify_memcpy(op: Memcpy, ir: &Ir) -> Result {
    let (target, source) = (op.target(ir).ty(ir), op.source(ir).ty(ir));
    let elements_agree = target.element_or_self(ir) == source.element_or_self(ir);
    op.require(ir, elements_agree, "arguments have incompatible element type")?;
    op.require(ir, target.has_compatible_shape(ir, source), "arguments have incompatible shape")
}

fn value_fits(op: Op, ir: &Ir) -> bool {
    let op = Memset::wrap(op);
    let (element, value) = (memref_type(op.target(ir), ir).element, op.value(ir).ty(ir));
    element == value || element == value.element_or_self(ir)
}

fn verify_shared_memory(op: DynamicSharedMemory, ir: &Ir) -> Result {
    let has_table = op.enclosing_symbol_table(ir).is_some();
    op.require(ir, has_table, "must be inside an op with symbol table")?;
    let ty = memref_type(op.memref(ir), ir);
    let space = ty.memory_space.and_then(|it| AddressSpace::from_attr(ir, it));
    let message = "address space must be address_space<workgroup>";
    op.require(ir, space == Some(AddressSpace::Workgroup), message)?;
    let message = "result memref type must be memref<?xi8, #gpu.address_space<workgroup>>";
    op.require(ir, ty.shape == [DYNAMIC], message)
}

/// The buffers can be those that were cast, as long as their shapes can still agree.
fn bypass_casts(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let fits_copy = |ty: Type| {
        op.cast::<Memcpy>(rw).is_none_or(|it| {
            [it.target(rw), it.source(rw)].iter().all(|it| it.ty(rw).has_compatible_shape(rw, ty))
        })
    };
    let (position, source) = op.operands(rw).enumerate().find_map(|(position, buffer)| {
        let source = buffer.defined_by::<memref::Cast>(rw)?.source(rw);
        MemRefType::of(rw, source.ty(rw))?;
        let is_stored = op.cast::<Memset>(rw).is_some_and(|it| it.value(rw) == buffer);
        (source != buffer && !is_stored && fits_copy(source.ty(rw))).then_some((position, source))
    })?;
    rw.set_operand(op, position, source);
    Some(())
}

/// A copy to a new buffer that is then only freed is dead.
fn erase_unread_copy(op: Memcpy, rw: &mut Rewriter<'_>) -> Option<()> {
    let (target, dependencies) = (op.target(rw), op.dependencies(rw).to_vec());
    let only_does = |it: Op, effect: Effect| it.effect_list(rw)[..] == [effect];
    let is_dead = only_does(target.defining_op(rw)?, Effect::Allocate(Some(target)))
        && target.users(rw).all(|it| it == *op || only_does(it, Effect::Free(Some(target))));
    if !is_dead || dependencies.len() != op.results(rw).len() {
        return None;
    }
    rw.replace(op, &dependencies);
    Some(())
}

/// `dim(alloc(n), 0) = n`
pub(super) fn size_of_alloc(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let (buffer, axis) = (op.operand(rw, 0), op.operand(rw, 1).constant(rw)?.as_i64(rw)?);
    let alloc = buffer.defined_by::<Alloc>(rw)?;
    let (before, rest) = memref_type(buffer, rw).shape.split_at_checked(axis.try_into().ok()?)?;
    if rest.first() != Some(&DYNAMIC) {
        return None;
    }
    let size = alloc.dynamic_sizes(rw).get(before.iter().filter(|&&it| it == DYNAMIC).count())?;
    rw.replace(op, &[size]);
    Some(())
}
