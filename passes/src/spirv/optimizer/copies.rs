//! Variables that are written once, as a whole, and then only read.
//!
//! An array that is indexed at run time cannot become values. If it is a copy of memory that does not
//! change meanwhile, its readers can read that instead. If it is a constant, it needs no store, and one variable
//! will do for all its copies.

use hashbrown::{HashMap, HashSet};
use tessir_dialect::spirv::types::{CompositeType, PointerType, StructType};
use tessir_dialect::spirv::{
    AccessChain, AddressOf, CompositeConstruct, CompositeExtract, Constant, CopyMemory, Decoration,
    Load, StorageClass, Store, Variable, i32s, opcode,
};
use tessir_engine::analysis::Dominance;
use tessir_engine::{Attr, Builder, Effects, Ir, Op, Region, Type, Value, Values};

use super::accesses::{Accesses, is_chain, pointee};

/// How deeply the making of a value is followed.
const MOST_STEPS: usize = 8;

/// How many ops are searched for a write between a copy and its readers.
const MOST_OPS: usize = 1024;

/// A pointer, and constant indices that go on from it.
#[derive(Clone, PartialEq)]
struct Place {
    pointer: Value,
    indices: Vec<i32>,
    /// The op that has read it.
    reader: Op,
}

/// The variables that are written at most once, each with the op that does so.
type Writers = HashMap<Value, Option<Op>>;

/// Removes the copies among the variables of the flat `body`.
pub(super) fn propagate(ir: &mut Ir, body: Region) {
    let Some(entry) = body.entry(ir) else { return };
    let variables: Vec<Variable> = entry.ops(ir).filter_map(|op| op.cast(ir)).collect();
    let (mut tables, mut writers, mut copies) = (HashMap::new(), Writers::new(), Vec::new());
    for variable in variables {
        let (pointer, accesses) = (variable.pointer(ir), Accesses::of(ir, variable.pointer(ir)));
        if let Some(constant) = only_constant(ir, variable, &accesses) {
            share_constant(ir, variable, constant, &accesses, &mut tables);
            writers.insert(pointer, None);
        } else if let Some(writer) = only_writer(ir, pointer, &accesses) {
            writers.insert(pointer, Some(writer));
            if variable.initializer(ir).is_none() {
                copies.push((variable, writer));
            }
        }
    }
    // What is made below is never asked about, so the order that is known stays good enough.
    let mut dominance = Dominance::default();
    for (variable, writer) in copies {
        forward_copy(ir, variable, writer, &writers, &mut dominance);
    }
}

/// The constant that is all that `variable` is ever given.
fn only_constant(ir: &Ir, variable: Variable, accesses: &Accesses) -> Option<Attr> {
    let is_whole = accesses.stores.iter().all(|it| it.ptr(ir) == variable.pointer(ir));
    let stored = accesses.stores.iter().map(|it| it.value(ir));
    let mut values = variable.initializer(ir).into_iter().chain(stored).map(|it| it.constant(ir));
    let first = values.next()??;
    (is_whole && accesses.others.is_empty() && values.all(|it| it == Some(first))).then_some(first)
}

/// Makes `constant` the initializer of `variable`, or replaces that with one of the `tables` that has it.
fn share_constant(
    ir: &mut Ir,
    variable: Variable,
    constant: Attr,
    accesses: &Accesses,
    tables: &mut HashMap<(Type, Attr), Value>,
) {
    let (pointer, ty) = (variable.pointer(ir), variable.pointer(ir).ty(ir));
    let Some(pointee) = pointee(ir, pointer) else { return };
    accesses.stores.iter().for_each(|&store| ir.erase_op(store));
    let table = *tables.entry((ty, constant)).or_insert(pointer);
    if table != pointer {
        ir.replace_op(variable, &[table]);
    } else if variable.initializer(ir).is_none() {
        let value =
            Constant::build(&mut Builder::before(ir, *variable), pointee, constant).constant(ir);
        ir.set_operands(variable, &[value]);
    }
}

/// The one op that writes to the variable at `pointer`, if it writes all of it.
fn only_writer(ir: &Ir, pointer: Value, accesses: &Accesses) -> Option<Op> {
    match (&accesses.stores[..], &accesses.others[..]) {
        (&[store], []) => (store.ptr(ir) == pointer).then_some(*store),
        ([], &[other]) => {
            let copy = other.cast::<CopyMemory>(ir)?;
            (copy.target(ir) == pointer && other.effects(ir) != Effects::ALL).then_some(other)
        }
        _ => None,
    }
}

/// Makes the readers of `variable` read what `writer` has copied to it.
fn forward_copy(
    ir: &mut Ir,
    variable: Variable,
    writer: Op,
    writers: &Writers,
    dominance: &mut Dominance,
) -> Option<()> {
    let (pointer, accesses) = (variable.pointer(ir), Accesses::of(ir, variable.pointer(ir)));
    let place = match writer.cast::<CopyMemory>(ir) {
        Some(copy) => Place { pointer: copy.source(ir), indices: Vec::new(), reader: writer },
        None => place_of(ir, writer.operand(ir, 1), MOST_STEPS)?,
    };
    if !is_fixed(ir, &place, writers, dominance) && !is_read_at_once(ir, &place, &accesses)
        || !accesses.loads.iter().all(|&it| dominance.runs_before(ir, writer, *it))
    {
        return None;
    }
    // The two can differ in layout, and so in the types of their structs and arrays.
    let source = place.indices.iter().try_fold(pointee(ir, place.pointer)?, |ty, &index| {
        CompositeType::of(ir, ty)?.element(index as u64)
    })?;
    let mut paths = Vec::new();
    for &load in &accesses.loads {
        let path = path_from(ir, pointer, load.ptr(ir))?;
        let step = |ty, index: &Value| {
            let composite = CompositeType::of(ir, ty)?;
            composite
                .uniform_element()
                .or_else(|| composite.element(index.constant(ir)?.as_i64(ir)? as u64))
        };
        if path.iter().try_fold(source, step) != Some(load.value(ir).ty(ir))
            || load.memory_access(ir).is_some()
        {
            return None;
        }
        paths.push(path);
    }
    for (&load, path) in accesses.loads.iter().zip(paths) {
        let b = &mut Builder::before(ir, *load);
        let mut indices: Values =
            place.indices.iter().map(|&it| Constant::int(b, Type::I32, it.into())).collect();
        indices.extend(path);
        let chain = if indices.is_empty() {
            None
        } else {
            AccessChain::try_build(b, place.pointer, &indices)
        };
        // Only the last chain has to say that the address is `NonUniform`.
        if let Some((chain, old)) =
            chain.zip(load.ptr(b).defining_op(b).filter(|&it| is_chain(it, b)))
        {
            let decorations = old.discardable_attrs(b).to_vec();
            b.set_discardable_attrs(chain, &decorations);
        }
        let address = chain.map_or(place.pointer, |it| it.component_ptr(b));
        b.set_operand(load, 0, address);
    }
    let dead: Vec<Op> = [writer]
        .into_iter()
        .chain(accesses.chains)
        .chain(accesses.declarations)
        .chain([*variable])
        .collect();
    ir.erase_ops(&dead);
    Some(())
}

/// The indices of the access chains from `base` to `pointer`, unless one before the last has a
/// decoration.
fn path_from(ir: &Ir, base: Value, mut pointer: Value) -> Option<Values> {
    let mut path = Values::new();
    while pointer != base {
        let chain =
            pointer.defining_op(ir).filter(|it| path.is_empty() || it.dictionary(ir).is_none())?;
        path.insert_many(0, chain.operands(ir).skip(1));
        pointer = chain.operand(ir, 0);
    }
    Some(path)
}

/// The memory that `value` has been read from, as a whole or in parts.
fn place_of(ir: &Ir, value: Value, steps: usize) -> Option<Place> {
    let (op, steps) =
        (value.defining_op(ir).filter(|it| it.dictionary(ir).is_none())?, steps.checked_sub(1)?);
    if let Some(load) = op.cast::<Load>(ir) {
        let is_plain = load.memory_access(ir).is_none() && !op.effects(ir).writes;
        return is_plain.then(|| Place { pointer: load.ptr(ir), indices: Vec::new(), reader: op });
    }
    if let Some(extract) = op.cast::<CompositeExtract>(ir) {
        let mut place = place_of(ir, extract.composite(ir), steps)?;
        place.indices.extend(i32s(ir, extract.indices(ir)));
        return Some(place);
    }
    if op.def(ir).opcode == Some(opcode::CopyLogical) {
        return place_of(ir, op.operand(ir, 0), steps);
    }
    let parts =
        op.cast::<CompositeConstruct>(ir).filter(|_| !value.ty(ir).is_vector(ir))?.constituents(ir);
    let mut whole = None;
    for (part, index) in parts.zip(0..) {
        let mut place = place_of(ir, part, steps)?;
        if place.indices.pop() != Some(index)
            || *whole.get_or_insert_with(|| place.clone()) != place
        {
            return None;
        }
    }
    whole
}

/// Whether what is at `place` stays as it was read.
fn is_fixed(ir: &Ir, place: &Place, writers: &Writers, dominance: &mut Dominance) -> bool {
    let mut root = place.pointer;
    while let Some(chain) = root.defining_op(ir).filter(|&op| is_chain(op, ir)) {
        if chain.dictionary(ir).is_some() {
            return false;
        }
        root = chain.operand(ir, 0);
    }
    if let Some(writer) = writers.get(&root) {
        return writer.is_none_or(|it| dominance.runs_before(ir, it, place.reader));
    }
    let Some(pointer) = root.defined_by::<AddressOf>(ir).and(PointerType::of(ir, root.ty(ir)))
    else {
        return false;
    };
    let element = CompositeType::of(ir, pointer.pointee()).and_then(CompositeType::uniform_element);
    let block = StructType::of(ir, element.unwrap_or(pointer.pointee()));
    match pointer.storage_class() {
        StorageClass::UniformConstant | StorageClass::PushConstant | StorageClass::Input => true,
        StorageClass::Uniform => block.is_some_and(|it| it.has_decoration(Decoration::Block)),
        _ => false,
    }
}

/// Whether `place` is in a buffer, and the loads of its copy all come before anything can change that.
fn is_read_at_once(ir: &Ir, place: &Place, copy: &Accesses) -> bool {
    use StorageClass::*;
    let class =
        |pointer: Value| PointerType::of(ir, pointer.ty(ir)).map(PointerType::storage_class);
    let is_decorated = place.pointer.defining_op(ir).is_some_and(|it| it.dictionary(ir).is_some());
    if !matches!(class(place.pointer), Some(StorageBuffer | Uniform)) || is_decorated {
        return false;
    }
    let is_harmless = |op: &Op| match op.cast::<Store>(ir) {
        Some(store) => matches!(class(store.ptr(ir)), Some(Function | Private | Workgroup)),
        None => !op.effects(ir).writes || op.debug_role(ir).is_some(),
    };
    let loads: HashSet<Op> = copy.loads.iter().map(|it| **it).collect();
    let quiet = place.reader.onwards(ir).skip(1).take(MOST_OPS).take_while(is_harmless);
    quiet.filter(|op| loads.contains(op)).take(loads.len()).count() == loads.len()
}
