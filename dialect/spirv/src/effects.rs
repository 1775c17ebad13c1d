//! The effects of variables, and of reading and writing through pointers.
//!
//! They are known only in a [`Func`]. Elsewhere these ops are part of a program of another dialect,
//! which may give memory any meaning.

use hashbrown::HashSet;
use tessir_engine::interfaces::Speculation;
use tessir_engine::{
    Attr, Effect, EffectList, Flags, Ir, MemoryEffects, Op, OpView, Rewriter, Trait, Type, Value,
};

use crate::types::{CompositeType, PointerType, StructType};
use crate::*;

/// The attribute of an [`AddressOf`] whose variable is decorated `Volatile` or `Coherent`. A pass
/// on a function cannot see the variable.
pub(crate) const VOLATILE: &str = "volatile";

/// The trait of a [`GlobalVariable`] that gives its addresses [`VOLATILE`] where a file does not.
pub(crate) const MARKS_ADDRESSES: Trait = Trait::Alias(mark_volatile_addresses);

/// The most access chains that are followed to find where a pointer is from.
const MAX_CHAINS: usize = 8;

pub(crate) const LOAD: MemoryEffects = MemoryEffects { list: load };
pub(crate) const EARLY_LOAD: Speculation = Speculation { is_safe: can_load_early };
pub(crate) const STORE: MemoryEffects = MemoryEffects { list: store };
pub(crate) const COPY: MemoryEffects = MemoryEffects { list: copy };
pub(crate) const VARIABLE: MemoryEffects = MemoryEffects { list: variable };

/// The first volatile variable of a module does this for all of them.
fn mark_volatile_addresses(variable: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let is_volatile = |op: &Op| {
        op.is::<GlobalVariable>(rw) && op.attr(rw, VOLATILE).or(op.attr(rw, "coherent")).is_some()
    };
    let mut earlier = std::iter::successors(variable.previous(rw), |op| op.previous(rw));
    if !is_volatile(&variable) || earlier.any(|op| is_volatile(&op)) {
        return None;
    }
    let names: HashSet<Attr> =
        variable.onwards(rw).filter(is_volatile).filter_map(|op| op.symbol_name(rw)).collect();
    let addresses = variable.parent(rw)?.walk(rw).filter_map(|op| op.cast::<AddressOf>(rw));
    let lacks_mark =
        |it: &AddressOf| names.contains(&it.variable(rw)) && it.attr(rw, VOLATILE).is_none();
    let unmarked: Vec<AddressOf> = addresses.filter(lacks_mark).collect();
    for &address in &unmarked {
        rw.set_attr(address, VOLATILE, Attr::UNIT);
    }
    (!unmarked.is_empty()).then_some(())
}

/// `effects` if they are all that `op` has, as it `is_plain`.
fn known(op: Op, ir: &Ir, is_plain: bool, effects: &[Effect]) -> EffectList {
    let is_known = is_plain && is_in_function(op, ir);
    EffectList::from_slice(if is_known { effects } else { &Effect::UNKNOWN })
}

pub(crate) fn is_in_function(op: Op, ir: &Ir) -> bool {
    op.ancestors(ir).find(|it| it.has(ir, Flags::ISOLATED)).is_some_and(|it| it.is::<Func>(ir))
}

fn load(op: Op, ir: &Ir) -> EffectList {
    let load = Load::wrap(op);
    let pointer = load.ptr(ir);
    let is_constant = matches!(
        class_of(pointer, ir),
        Some(StorageClass::UniformConstant | StorageClass::PushConstant)
    );
    let effects = if is_constant { None } else { Some(Effect::Read(Some(pointer))) };
    known(op, ir, is_plain(ir, pointer, load.memory_access(ir)), effects.as_slice())
}

/// A push constant is always there, unlike what a descriptor refers to.
fn can_load_early(op: Op, ir: &Ir) -> bool {
    let pointer = Load::wrap(op).ptr(ir);
    let is_fixed = |chain: Op| chain.operands(ir).skip(1).all(|index| index.constant(ir).is_some());
    class_of(pointer, ir) == Some(StorageClass::PushConstant)
        && bases(pointer, ir).filter_map(|it| chain_of(it, ir)).all(is_fixed)
        && bases(pointer, ir).any(|it| it.defined_by::<AddressOf>(ir).is_some())
}

fn store(op: Op, ir: &Ir) -> EffectList {
    let store = Store::wrap(op);
    let pointer = store.ptr(ir);
    known(op, ir, is_plain(ir, pointer, store.memory_access(ir)), &[Effect::Write(Some(pointer))])
}

fn copy(op: Op, ir: &Ir) -> EffectList {
    let copy = CopyMemory::wrap(op);
    let (source, target) = (copy.source(ir), copy.target(ir));
    let effects = [Effect::Read(Some(source)), Effect::Write(Some(target))];
    known(op, ir, is_plain_copy(copy, ir), &effects)
}

pub(crate) fn is_plain_copy(copy: CopyMemory, ir: &Ir) -> bool {
    is_plain(ir, copy.source(ir), copy.source_memory_access(ir))
        && is_plain(ir, copy.target(ir), copy.memory_access(ir))
}

fn variable(op: Op, ir: &Ir) -> EffectList {
    known(op, ir, true, &[Effect::Allocate(Some(Variable::wrap(op).pointer(ir)))])
}

fn class_of(pointer: Value, ir: &Ir) -> Option<StorageClass> {
    PointerType::of(ir, pointer.ty(ir)).map(PointerType::storage_class)
}

/// The access chain that gives `pointer`.
#[inline(always)]
fn chain_of(pointer: Value, ir: &Ir) -> Option<Op> {
    let is_chain =
        |op: &Op| matches!(op.def(ir).opcode, Some(opcode::AccessChain..=opcode::PtrAccessChain));
    pointer.defining_op(ir).filter(is_chain)
}

/// `pointer`, and those that it points into.
fn bases(pointer: Value, ir: &Ir) -> impl Iterator<Item = Value> {
    std::iter::successors(Some(pointer), |&it| chain_of(it, ir)?.operands(ir).next())
        .take(MAX_CHAINS)
}

/// The last of the [`bases`] of `pointer`.
fn root_of(mut pointer: Value, ir: &Ir) -> Value {
    for _ in 1..MAX_CHAINS {
        let Some(base) = chain_of(pointer, ir).and_then(|it| it.operands(ir).next()) else { break };
        pointer = base;
    }
    pointer
}

/// Whether an access through `pointer` is known to be neither volatile nor synchronizing.
pub(crate) fn is_plain(ir: &Ir, pointer: Value, access: Option<MemoryAccess>) -> bool {
    use StorageClass::*;
    if access.is_some_and(|it| !(MemoryAccess::ALIGNED | MemoryAccess::NONTEMPORAL).contains(it)) {
        return false;
    }
    let Some(class) = class_of(pointer, ir) else { return false };
    let is_marked = |op: Op| op.dictionary(ir).is_some_and(|it| it.entry(ir, VOLATILE).is_some());
    match class {
        UniformConstant | PushConstant => return true,
        Function | Private => return !root_of(pointer, ir).defining_op(ir).is_some_and(is_marked),
        _ => {}
    }
    for base in bases(pointer, ir) {
        if PointerType::of(ir, base.ty(ir)).is_none_or(|it| has_volatile_member(ir, it.pointee())) {
            return false;
        }
        if let Some(address) = base.defined_by::<AddressOf>(ir) {
            return !is_marked(*address);
        }
        if chain_of(base, ir).is_none() {
            // A physical pointer has no variable.
            return class == PhysicalStorageBuffer;
        }
    }
    false
}

/// Whether `ty` is a struct with a volatile or coherent member, or an array of those.
fn has_volatile_member(ir: &Ir, ty: Type) -> bool {
    let Some(composite) = CompositeType::of(ir, ty) else { return false };
    StructType::of(ir, composite.uniform_element().unwrap_or(ty)).is_some_and(|it| {
        it.decorations()
            .any(|it| matches!(it.decoration, Decoration::Volatile | Decoration::Coherent))
    })
}
