//! Variables of the module that the host cannot see.

use hashbrown::{HashMap, HashSet};
use tessir_dialect::spirv::types::{ArrayType, PointerType, StructType};
use tessir_dialect::spirv::{
    AddressOf, Constant, Decoration, Func, GlobalVariable, MemoryAccess, Module, ReferenceOf,
    StorageClass, Store, Variable, debug_info,
};
use tessir_engine::analysis::Visibility;
use tessir_engine::{Attr, Builder, InsertPoint, Ir, Op, OpView, Value};

use super::accesses::Accesses;
use super::call_graph::{CallGraph, is_exported};
use super::constants::Constants;
use super::debug_symbols::GlobalVariables;

/// One variable, and each op that takes its address, with the function that it is in.
struct Uses {
    variable: GlobalVariable,
    addresses: Vec<(Func, AddressOf)>,
}

/// Removes the stores to `Private` and `Workgroup` variables that are never read. Replaces the `Private`
/// ones that only ever hold one constant, and makes those local that only entry points use. Says whether
/// any other function has changed.
pub(super) fn simplify(
    ir: &mut Ir,
    module: Module,
    graph: &CallGraph,
    constants: &Constants,
) -> bool {
    let variables = module.body(ir).ops(ir).filter_map(|op| op.cast::<GlobalVariable>(ir));
    let mut all: Vec<Uses> = variables
        .filter(|&it| is_hidden(ir, it))
        .map(|variable| Uses { variable, addresses: Vec::new() })
        .collect();
    if all.is_empty() {
        return false;
    }
    let numbers: HashMap<Attr, usize> =
        all.iter().map(|it| it.variable.sym_name(ir)).zip(0..).collect();
    for function in super::functions(ir, module) {
        for address in function.body(ir).ops(ir).filter_map(|op| op.cast::<AddressOf>(ir)) {
            if let Some(&number) = numbers.get(&address.variable(ir)) {
                all[number].addresses.push((function, address));
            }
        }
    }
    // These run once in an invocation.
    let outermost = graph.nodes.iter().filter(|it| it.is_entry_point && it.calls.is_empty());
    let outermost: HashSet<Op> = outermost.map(|it| *it.function).collect();
    let (mut debug, mut has_changed_others) = (GlobalVariables::of(ir, module), false);
    for uses in all {
        let mut accesses = Accesses::default();
        uses.addresses.iter().for_each(|it| accesses.add(ir, it.1.pointer(ir)));
        let is_private = uses.variable.pointer_type(ir).storage_class() == StorageClass::Private;
        if accesses.loads.is_empty() && accesses.others.iter().all(|&op| is_published(op, ir)) {
            accesses.stores.extend(accesses.others.drain(..).map(Store::wrap));
        }
        if !accesses.others.is_empty() || !accesses.declarations.is_empty() {
            continue;
        }
        let is_local = uses.addresses.iter().all(|it| outermost.contains(&*it.0));
        let before = ir.change_count();
        if accesses.loads.is_empty() {
            accesses.stores.iter().for_each(|&store| ir.erase_op(store));
        } else if is_private && is_local {
            make_local(ir, &uses, &accesses, constants, &mut debug);
        } else if is_private {
            forward_constant(ir, uses.variable, &accesses, constants);
        }
        for op in accesses.chains.iter().rev().copied().chain(uses.addresses.iter().map(|it| *it.1))
        {
            if ir.contains(op) && !op.is_used(ir) {
                ir.erase_op(op);
            }
        }
        has_changed_others |= !is_local && ir.change_count() != before;
    }
    has_changed_others
}

/// Whether `op` is a store of a number that is only special in that it is made visible to other invocations.
fn is_published(op: Op, ir: &Ir) -> bool {
    op.cast::<Store>(ir).is_some_and(|store| {
        store.memory_access(ir).is_some_and(|it| !it.contains(MemoryAccess::VOLATILE))
            && !PointerType::is(store.value(ir).ty(ir), ir)
    })
}

/// Whether only the loads and stores in this module can tell what `variable` holds.
fn is_hidden(ir: &Ir, variable: GlobalVariable) -> bool {
    let pointer = variable.pointer_type(ir);
    let innermost = std::iter::successors(Some(pointer.pointee()), |&it| {
        Some(ArrayType::of(ir, it)?.element())
    })
    .last();
    let innermost = innermost.unwrap_or(pointer.pointee());
    let has_aliasing =
        ["aliased_pointer", "restrict_pointer"].iter().any(|it| variable.attr(ir, it).is_some());
    let is_own = match pointer.storage_class() {
        // A variable of a function must say whether the address that it holds has aliases.
        StorageClass::Private => {
            has_aliasing
                || PointerType::of(ir, innermost)
                    .is_none_or(|it| it.storage_class() != StorageClass::PhysicalStorageBuffer)
        }
        // Blocks in a workgroup's memory overlap.
        StorageClass::Workgroup => {
            StructType::of(ir, innermost).is_none_or(|it| !it.has_decoration(Decoration::Block))
        }
        _ => false,
    };
    is_own && variable.linkage_attributes(ir).is_none() && !is_exported(*variable, ir)
}

fn make_local(
    ir: &mut Ir,
    uses: &Uses,
    accesses: &Accesses,
    constants: &Constants,
    debug: &mut GlobalVariables,
) {
    let local = |ir: &Ir, pointer: Value| {
        PointerType::of(ir, pointer.ty(ir))
            .map(|it| PointerType::new(ir, it.pointee(), StorageClass::Function).ty())
    };
    let retyped =
        accesses.chains.iter().map(|it| it.result(ir, 0)).map(|it| Some((it, local(ir, it)?)));
    let Some(retyped) = retyped.collect::<Option<Vec<_>>>() else { return };
    retyped.into_iter().for_each(|(pointer, ty)| ir.set_type(pointer, ty));

    let (global, pointee) = (uses.variable, uses.variable.pointer_type(ir).pointee());
    let ty = PointerType::new(ir, pointee, StorageClass::Function).ty();
    for addresses in uses.addresses.chunk_by(|a, b| a.0 == b.0) {
        let entry = addresses[0].0.body(ir).entry(ir).expect("the function has a body");
        let b = &mut Builder::new(ir, InsertPoint::Start(entry));
        let initializer = global.initializer(b).map(|name| match constants.get(name) {
            Some(value) => Constant::build(b, pointee, value).constant(b),
            None => ReferenceOf::build(b, pointee, name).reference(b),
        });
        let variable = Variable::build(b, ty, initializer, StorageClass::Function);
        let (decorations, name) =
            (global.discardable_attrs(b).to_vec(), debug_info::source_name(*global, b));
        b.set_discardable_attrs(variable, &decorations);
        b.set_attr(variable, debug_info::NAME, name);
        b.set_attr(variable, Visibility::ATTRIBUTE, None);
        let (pointer, symbol) = (variable.pointer(b), global.sym_name(b));
        debug.declare_local(b, symbol, pointer);
        addresses.iter().for_each(|it| ir.replace_op(it.1, &[pointer]));
    }
}

/// Before its first store a variable holds its initializer or anything at all. So if all that it is given
/// is one constant, any load can have that.
fn forward_constant(
    ir: &mut Ir,
    variable: GlobalVariable,
    accesses: &Accesses,
    constants: &Constants,
) {
    let stored = accesses.stores.iter().map(|it| it.value(ir).constant(ir));
    let mut values =
        variable.initializer(ir).map(|name| constants.get(name)).into_iter().chain(stored);
    let Some(value) = values.next().flatten().filter(|&first| values.all(|it| it == Some(first)))
    else {
        return;
    };
    if !accesses.chains.is_empty() {
        return;
    }
    for &load in &accesses.loads {
        let (ty, b) = (load.value(ir).ty(ir), &mut Builder::before(ir, *load));
        let constant = Constant::build(b, ty, value);
        b.replace_with(load, constant);
    }
    accesses.stores.iter().for_each(|&store| ir.erase_op(store));
}
