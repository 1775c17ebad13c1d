//! Passing small values instead of pointers to them.
//!
//! Front ends pass every argument in a variable. Until that is undone, neither side of the call can keep
//! it in a value.

use smallvec::SmallVec;
use tessir_dialect::spirv::inlining::is_return;
use tessir_dialect::spirv::types::{CompositeType, PointerType, is_scalar};
use tessir_dialect::spirv::{
    Decoration, Func, FunctionCall, Load, ReturnValue, StorageClass, Store, Variable, debug_info,
};
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{Builder, Enum, InsertPoint, Ir, Op, OpView, Type, Types, Value};

use super::accesses::Accesses;

/// The most scalars that are copied for one argument.
const MOST_SCALARS: u64 = 16;

/// A parameter that points to a variable of a function.
struct Pointer {
    position: usize,
    pointee: Type,
    is_written: bool,
    /// Whether the function only loads and stores through it.
    is_simple: bool,
}

/// Makes `function`, which only `calls` call, take values for the pointers that it can do without. If it
/// has no result, it can return one of those that it changes.
pub(super) fn pass_by_value(ir: &mut Ir, function: Func, calls: &[FunctionCall]) {
    let signature = FunctionLike::wrap(*function);
    let parameters = function.body(ir).arguments(ir).to_vec();
    let pointer = |(position, &parameter): (usize, &Value)| {
        let ty = PointerType::of(ir, parameter.ty(ir))
            .filter(|it| it.storage_class() == StorageClass::Function)?;
        let accesses = Accesses::of(ir, parameter);
        let is_bare = signature.argument_attrs(ir, position).iter().all(|it| {
            it.name_bytes(ir) == debug_info::NAME.as_bytes()
                || it.value == Decoration::RelaxedPrecision.to_attr(ir)
        });
        let is_simple = accesses.others.is_empty() && is_bare;
        Some(Pointer {
            position,
            pointee: ty.pointee(),
            is_written: !is_simple || !accesses.stores.is_empty(),
            is_simple,
        })
    };
    let pointers: SmallVec<[Pointer; 4]> =
        parameters.iter().enumerate().filter_map(pointer).collect();
    let is_written = pointers.iter().any(|it| it.is_written);
    if is_written && !calls.iter().all(|&call| has_distinct_variables(ir, call, &pointers)) {
        return;
    }

    let mut can_return = signature.result_types(ir).is_empty();
    let (mut promoted, mut returned) = (SmallVec::<[&Pointer; 4]>::new(), None);
    for pointer in pointers.iter().filter(|it| it.is_simple && is_small(ir, it.pointee)) {
        let is_output = pointer.is_written
            && !calls.iter().all(|&call| is_only_input(ir, call, pointer.position));
        if !is_output {
            promoted.push(pointer);
        } else if std::mem::take(&mut can_return) {
            promoted.push(pointer);
            returned = Some(pointer);
        }
    }
    if promoted.is_empty() {
        return;
    }
    change_function(ir, function, &promoted, returned);
    for &call in calls {
        change_call(ir, call, &promoted, returned);
    }
}

/// Whether a value of this type is a few numbers.
fn is_small(ir: &Ir, ty: Type) -> bool {
    let (mut pending, mut scalars) = (vec![ty], 0);
    for _ in 0..4 * MOST_SCALARS {
        let Some(ty) = pending.pop() else { return scalars <= MOST_SCALARS };
        match CompositeType::of(ir, ty).and_then(|it| Some((it, it.count()?))) {
            Some((composite, count @ ..=MOST_SCALARS)) => {
                pending.extend((0..count).filter_map(|it| composite.element(it)))
            }
            None if is_scalar(ty, ir) => scalars += 1,
            _ => break,
        }
    }
    false
}

/// Whether `call` passes another variable for each of `pointers`, so that none changes through another.
fn has_distinct_variables(ir: &Ir, call: FunctionCall, pointers: &[Pointer]) -> bool {
    let mut arguments: SmallVec<[Value; 4]> =
        pointers.iter().map(|it| call.operand(ir, it.position)).collect();
    arguments.sort_unstable();
    arguments.iter().all(|it| it.defined_by::<Variable>(ir).is_some())
        && arguments.is_sorted_by(|a, b| a < b)
}

/// Whether nothing can see what `call` leaves in the variable that it passes at `position`: that is set
/// for each run of the call, and used for nothing else.
fn is_only_input(ir: &Ir, call: FunctionCall, position: usize) -> bool {
    let variable = call.operand(ir, position);
    let mut others = variable.users(ir).filter(|&it| it != *call);
    let is_setter = |op: Op| {
        op.cast::<Store>(ir).is_some_and(|it| it.ptr(ir) == variable)
            && op.block(ir) == call.block(ir)
    };
    others.next().is_some_and(is_setter) && others.next().is_none()
}

/// Gives `function` a variable of its own for each of the `promoted` parameters.
fn change_function(ir: &mut Ir, function: Func, promoted: &[&Pointer], returned: Option<&Pointer>) {
    let (signature, body) = (FunctionLike::wrap(*function), function.body(ir));
    let entry = body.entry(ir).expect("the function has a body");
    let mut output = None;
    for pointer in promoted {
        let parameter = entry.argument(ir, pointer.position);
        let (ty, b) = (parameter.ty(ir), &mut Builder::new(ir, InsertPoint::Start(entry)));
        let variable = Variable::build(b, ty, None, StorageClass::Function).pointer(b);
        b.replace_uses(parameter, variable);
        b.set_type(parameter, pointer.pointee);
        Store::build(b, variable, parameter);
        if returned.is_some_and(|it| it.position == pointer.position) {
            output = Some(variable);
        }
    }
    let inputs: Types = entry.arguments(ir).types().collect();
    let results: Types =
        signature.result_types(ir).iter().copied().chain(returned.map(|it| it.pointee)).collect();
    signature.set_signature(ir, &inputs, &results);
    let Some(output) = output else { return };
    let returns: Vec<Op> =
        body.blocks(ir).filter_map(|it| it.last_op(ir)).filter(|&op| is_return(op, ir)).collect();
    for exit in returns {
        let b = &mut Builder::before(ir, exit);
        let value = Load::through(b, output).value(b);
        ReturnValue::build(b, value);
        b.erase(exit);
    }
}

/// The call keeps its handle, which the call graph holds.
fn change_call(ir: &mut Ir, call: FunctionCall, promoted: &[&Pointer], returned: Option<&Pointer>) {
    if let Some(pointer) = returned {
        let (variable, result) =
            (call.operand(ir, pointer.position), ir.add_result(call, pointer.pointee));
        Store::build(
            &mut Builder::before(ir, *call).at(InsertPoint::After(*call)),
            variable,
            result,
        );
    }
    for pointer in promoted {
        let (argument, b) = (call.operand(ir, pointer.position), &mut Builder::before(ir, *call));
        let value = Load::through(b, argument).value(b);
        b.set_operand(call, pointer.position, value);
    }
}
