//! Changing memory that other threads may change too.

use tessir_dialect::memref::{AtomicKind, AtomicRmw, GenericAtomicRmw};
use tessir_dialect::spirv::{self, Capability, MemorySemantics, Scope, StorageClass};
use tessir_engine::convert::Outcome;
use tessir_engine::{Enum, InsertPoint, OpDef, OpKind, Type, Value};

use super::element::{Element, Packed};
use crate::lower::{Emit, Emulate, Environment, Lowerer, Sign};

/// A word or an element, and the threads that share it.
#[derive(Clone, Copy)]
struct Shared {
    pointer: Value,
    scope: Scope,
    semantics: MemorySemantics,
}

impl Shared {
    /// There is none in a thread's own memory, where SPIR-V has no atomics.
    fn of(rw: &Lowerer<'_>, element: Element, is_ordered: bool) -> Option<Self> {
        let scope = match element.class {
            StorageClass::Function | StorageClass::Private => return None,
            StorageClass::Workgroup => Scope::Workgroup,
            _ => Scope::Device,
        };
        // MLIR names no memory, which orders nothing, and which Vulkan refuses.
        let env = &rw.state.env;
        let semantics = match env.options.is_exact {
            true if is_ordered && env.options.orders_atomics => env.ordering(),
            true => MemorySemantics::NONE,
            false => MemorySemantics::ACQUIRE_RELEASE,
        };
        Some(Self { pointer: element.pointer, scope, semantics })
    }

    /// Applies an atomic op that has one operand, and returns what was there before.
    fn apply(self, rw: &mut Lowerer<'_>, def: &'static OpDef, operand: Value) -> Value {
        let mut state = rw.state(def);
        state.operands.extend([self.pointer, operand]);
        state.result_types.push(operand.ty(rw));
        state.set_attr(rw, "memory_scope", self.scope.to_attr(rw));
        state.set_attr(rw, "semantics", self.semantics.to_attr(rw));
        rw.create(&state).result(rw, 0)
    }

    /// Replaces the integer of type `ty` with `change` of it, trying until no other thread comes
    /// between. Returns what was there before.
    fn exchange_until_done(
        self,
        rw: &mut Lowerer<'_>,
        ty: Type,
        change: impl FnOnce(&mut Lowerer<'_>, Value) -> Outcome<Value>,
    ) -> Outcome<Value> {
        let (Self { pointer, scope, semantics }, relaxed) = (self, MemorySemantics::NONE);
        // Lavapipe 22.3 takes an ordered atomic for a barrier, which must not be in this loop.
        let is_fenced = rw.state.env.is_exact_shader() && semantics != relaxed;
        let fence = |rw: &mut Lowerer<'_>| {
            if is_fenced {
                spirv::MemoryBarrier::build(rw, scope, semantics);
            }
        };
        let semantics = if is_fenced { relaxed } else { semantics };
        fence(rw);
        // A wrong guess costs one turn, as a load would.
        let (guess, outside) = (rw.int(ty, 0), rw.point);
        let repeat = spirv::Loop::build(rw, &[ty], spirv::LoopControl::NONE);
        let body = repeat.body(rw);
        let [entry, header, again, done] =
            [&[][..], &[ty], &[], &[]].map(|arguments| rw.append_block_with(body, arguments));
        spirv::Branch::build(&mut rw.at(InsertPoint::End(entry)), &[guess], header);

        rw.point = InsertPoint::End(header);
        let old = header.argument(rw, 0);
        let new = change(rw, old)?;
        let found =
            spirv::AtomicCompareExchange::build(rw, pointer, new, old, scope, semantics, relaxed);
        let found = found.result(rw);
        let was_right = rw.compare::<spirv::IEqual>(found, old);
        spirv::BranchConditional::build(rw, was_right, &[], &[], done, again);
        spirv::Branch::build(&mut rw.at(InsertPoint::End(again)), &[found], header);
        spirv::Merge::build(&mut rw.at(InsertPoint::End(done)), &[old]);
        rw.point = outside;
        fence(rw);
        Ok(repeat.result(rw, 0))
    }
}

/// Replaces what the element's pointer points to with `change` of it, and returns what was there.
fn update(
    rw: &mut Lowerer<'_>,
    element: Element,
    change: impl FnOnce(&mut Lowerer<'_>, Value) -> Outcome<Value>,
) -> Outcome<Value> {
    if let Some(shared) = Shared::of(rw, element, true) {
        return shared.exchange_until_done(rw, element.stored, change);
    }
    let old = spirv::Load::through(rw, element.pointer).value(rw);
    let new = change(rw, old)?;
    spirv::Store::build(rw, element.pointer, new);
    Ok(old)
}

/// The element's place in its word.
#[derive(Clone, Copy)]
struct Field {
    shift: Value,
    low_mask: Value,
    /// The bits of the other elements.
    others: Value,
}

impl Field {
    fn of(rw: &mut Lowerer<'_>, packed: Packed) -> Self {
        let (shift, low_mask) = (packed.shift(rw), packed.low_mask(rw));
        let own = rw.binary_folded::<spirv::ShiftLeftLogical>(low_mask, shift);
        let ty = own.ty(rw);
        Self { shift, low_mask, others: rw.folded::<spirv::Not>(ty, &[own]) }
    }

    /// `word`, with the encoded `bits` in place of the element.
    fn insert(self, rw: &mut Lowerer<'_>, word: Value, bits: Value) -> Value {
        let cleared = rw.binary::<spirv::BitwiseAnd>(word, self.others);
        rw.binary::<spirv::BitwiseOr>(cleared, bits)
    }
}

/// Stores the converted `value`, and leaves the rest of the word to other threads.
pub(super) fn store_packed(rw: &mut Lowerer<'_>, packed: Packed, value: Value) {
    let (element, field) = (packed.element, Field::of(rw, packed));
    let bits = packed.encode(rw, value, field.low_mask, field.shift);
    packed.aim(rw);
    if let Some(shared) = Shared::of(rw, element, false) {
        shared.apply(rw, spirv::AtomicAnd::def(), field.others);
        shared.apply(rw, spirv::AtomicOr::def(), bits);
    } else {
        let old = spirv::Load::through(rw, element.pointer).value(rw);
        let new = field.insert(rw, old, bits);
        spirv::Store::build(rw, element.pointer, new);
    }
}

pub(super) fn lower_update(op: AtomicRmw, rw: &mut Lowerer<'_>) -> Outcome {
    use AtomicKind::*;
    let (kind, memref, indices) = (op.kind(rw), op.memref(rw), op.indices(rw).to_vec());
    if matches!(kind, MaximumF | MinimumF | MaxNumF | MinNumF) {
        return Err("there is no atomic minimum or maximum of floats".into());
    }
    let (scalar, value) = (op.value(rw).ty(rw), op.value(rw));
    let value = rw.converted(value)?;
    let is_computable = scalar != Type::I1 && scalar.is_float(rw) == value.ty(rw).is_float(rw);
    if !is_computable || value.ty(rw) == Type::BF16 {
        return Err(format!("there are no atomics on type '{}'", scalar.display(rw)).into());
    }
    let element = Element::locate_to_write(rw, memref, &indices)?;
    let old = match element.packed(rw) {
        Some(packed) => update_packed(rw, element, packed, kind, value)?,
        None => update_whole(rw, element, kind, value)?,
    };
    rw.replace(op, &[old]);
    Ok(())
}

/// The body runs until no other thread has come between. The result is what was there before.
pub fn lower_generic_update(op: GenericAtomicRmw, rw: &mut Lowerer<'_>) -> Outcome {
    let (memref, indices) = (op.memref(rw), op.indices(rw).to_vec());
    let block = op.body(rw).single_block(rw).ok_or("its body has several blocks")?;
    let element = Element::locate_to_write(rw, memref, &indices)?;
    if !element.stored.is_integer(rw) {
        return Err("SPIR-V compares and exchanges only integers".into());
    }
    if Shared::of(rw, element, true).is_some() {
        check_atomic_type(rw, AtomicKind::Assign, element.stored)?;
    }
    let run_body = |rw: &mut Lowerer<'_>, old: Value| {
        let (end, point) = (block.terminator(rw).expect("the body yields"), rw.point);
        rw.convert_blocks(&[block])?;
        rw.inline_block(block, point, &[old]);
        let new = end.operand(rw, 0);
        let new = rw.converted(new)?;
        rw.erase(end);
        Ok(new)
    };
    let old = match element.packed(rw) {
        Some(packed) => {
            let field = Field::of(rw, packed);
            packed.aim(rw);
            let word = update_field(rw, packed, field, run_body)?;
            packed.decode(rw, word, field.shift)?
        }
        None => update(rw, element, run_body)?,
    };
    rw.replace(op, &[old]);
    Ok(())
}

/// Like [`update`], for the one element in a word. It returns the whole word.
fn update_field(
    rw: &mut Lowerer<'_>,
    packed: Packed,
    field: Field,
    change: impl FnOnce(&mut Lowerer<'_>, Value) -> Outcome<Value>,
) -> Outcome<Value> {
    update(rw, packed.element, |rw, word| {
        let old = packed.decode(rw, word, field.shift)?;
        let new = change(rw, old)?;
        let bits = packed.encode(rw, new, field.low_mask, field.shift);
        Ok(field.insert(rw, word, bits))
    })
}

/// Whether the target adds floats of type `ty` atomically. Narrow ones are reached through words.
pub fn has_float_addition(env: &Environment, ty: Type) -> bool {
    ty == Type::F32 && env.target.has(Capability::AtomicFloat32AddEXT)
        || ty == Type::F64 && env.target.has(Capability::AtomicFloat64AddEXT)
}

fn update_whole(
    rw: &mut Lowerer<'_>,
    element: Element,
    kind: AtomicKind,
    value: Value,
) -> Outcome<Value> {
    if let Some(shared) = Shared::of(rw, element, true) {
        check_atomic_type(rw, kind, element.stored)?;
        match instruction(kind) {
            Some(def) => return Ok(shared.apply(rw, def, value)),
            None if element.stored.is_float(rw) => {
                return Err("SPIR-V can only add or exchange a float atomically".into());
            }
            None => {}
        }
    }
    update(rw, element, |rw, old| Ok(combine(rw, kind, element.scalar, old, value)))
}

/// Succeeds if the target has atomics of this kind on `ty`. MLIR does not ask about integers.
fn check_atomic_type(rw: &Lowerer<'_>, kind: AtomicKind, ty: Type) -> Outcome {
    let env = &rw.state.env;
    env.check_capability(match (kind, ty, ty.width(rw)) {
        (AtomicKind::AddF, Type::F16, _) => &Capability::AtomicFloat16AddEXT,
        (AtomicKind::AddF, Type::F32, _) => &Capability::AtomicFloat32AddEXT,
        (AtomicKind::AddF, ..) => &Capability::AtomicFloat64AddEXT,
        _ if !env.options.is_exact || ty.is_float(rw) => return Ok(()),
        (_, _, Some(..32)) => return Err("an atomic integer has at least 32 bits".into()),
        (_, _, Some(64)) => &Capability::Int64Atomics,
        _ => return Ok(()),
    })
}

fn update_packed(
    rw: &mut Lowerer<'_>,
    element: Element,
    packed: Packed,
    kind: AtomicKind,
    value: Value,
) -> Outcome<Value> {
    let field = Field::of(rw, packed);
    packed.aim(rw);
    let is_bitwise = matches!(kind, AtomicKind::AndI | AtomicKind::OrI | AtomicKind::XOrI);
    let word = match Shared::of(rw, element, true).zip(instruction(kind)).filter(|_| is_bitwise) {
        Some((shared, def)) => {
            let mut bits = packed.encode(rw, value, field.low_mask, field.shift);
            if kind == AtomicKind::AndI {
                bits = rw.binary::<spirv::BitwiseOr>(bits, field.others);
            }
            shared.apply(rw, def, bits)
        }
        None => update_field(rw, packed, field, |rw, old| {
            Ok(combine(rw, kind, element.scalar, old, value))
        })?,
    };
    packed.decode(rw, word, field.shift)
}

/// The op that makes an update of this kind, if SPIR-V has one.
fn instruction(kind: AtomicKind) -> Option<&'static OpDef> {
    Some(match kind {
        AtomicKind::Assign => spirv::AtomicExchange::def(),
        AtomicKind::AddF => spirv::AtomicFAddEXT::def(),
        AtomicKind::AddI => spirv::AtomicIAdd::def(),
        AtomicKind::AndI => spirv::AtomicAnd::def(),
        AtomicKind::OrI => spirv::AtomicOr::def(),
        AtomicKind::XOrI => spirv::AtomicXor::def(),
        AtomicKind::MaxS => spirv::AtomicSMax::def(),
        AtomicKind::MaxU => spirv::AtomicUMax::def(),
        AtomicKind::MinS => spirv::AtomicSMin::def(),
        AtomicKind::MinU => spirv::AtomicUMin::def(),
        _ => return None,
    })
}

/// What an update makes of `old`. Both values are converted from the type `scalar`.
fn combine(
    rw: &mut Lowerer<'_>,
    kind: AtomicKind,
    scalar: Type,
    old: Value,
    value: Value,
) -> Value {
    use AtomicKind::*;
    match kind {
        Assign => value,
        AddF => rw.binary::<spirv::FAdd>(old, value),
        MulF => rw.binary::<spirv::FMul>(old, value),
        AddI => rw.binary::<spirv::IAdd>(old, value),
        MulI => rw.binary::<spirv::IMul>(old, value),
        AndI => rw.binary::<spirv::BitwiseAnd>(old, value),
        OrI => rw.binary::<spirv::BitwiseOr>(old, value),
        XOrI => rw.binary::<spirv::BitwiseXor>(old, value),
        MaxS | MaxU | MinS | MinU => {
            let sign = if matches!(kind, MaxS | MinS) { Sign::Signed } else { Sign::Unsigned };
            let width = scalar.width(rw).expect("it is an integer");
            let [old, value] = [old, value].map(|it| rw.extend_from(it, width, sign));
            let is_less = match sign {
                Sign::Signed => rw.compare::<spirv::SLessThan>(old, value),
                Sign::Unsigned => rw.compare::<spirv::ULessThan>(old, value),
            };
            let [yes, no] = if matches!(kind, MinS | MinU) { [old, value] } else { [value, old] };
            rw.select(is_less, yes, no)
        }
        MaximumF | MinimumF | MaxNumF | MinNumF => unreachable!("these have been refused"),
    }
}
