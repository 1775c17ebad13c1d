//! What general passes need to turn variables into values, and to tell pointers apart.

use tessir_engine::interfaces::{Access, Composites, GlobalAddress, GlobalMemory, Slot};
use tessir_engine::{
    Attr, Builder, Context, Ir, Op, OpState, OpView, Shape, Type, Value, ValueRange,
};

use crate::effects::{is_in_function, is_plain, is_plain_copy};
use crate::instructions::GrammarOp;
use crate::rules::{NON_UNIFORM, is_non_uniform};
use crate::types::*;
use crate::*;

pub(crate) const LOAD: Access = Access::Load {
    address: |op, ir| address(op, ir, Load::wrap(op).memory_access(ir)),
    forward: keep_non_uniform,
};

pub(crate) const STORE: Access = Access::Store {
    address: |op, ir| address(op, ir, Store::wrap(op).memory_access(ir)),
    value: 1,
};

pub(crate) const PART: Access = Access::Part { address: |op, ir| Some(op.operands(ir)) };

pub(crate) const COPY: Access = Access::Copy {
    pointers: |op, ir| {
        let copy = CopyMemory::wrap(op);
        let is_known = is_plain_copy(copy, ir) && is_in_function(op, ir);
        is_known.then(|| (copy.source(ir), copy.target(ir)))
    },
};

pub(crate) const VARIABLE: Slot = Slot {
    contents,
    initial: |op, ir| Variable::wrap(op).initializer(ir),
    undefined: |b, ty| Undef::build(b, ty).value(b),
    shape,
    allocate_part,
    composites: Some(Composites {
        can_select,
        extract,
        insert,
        part: |b, whole, number| extract_at(b, whole, &[number as i32]),
        construct: |b, ty, parts| CompositeConstruct::build(b, ty, parts).composite(b),
        load: |b, pointer| Load::through(b, pointer).value(b),
        store: |b, pointer, value| _ = Store::build(b, pointer, value),
    }),
};

pub(crate) const ADDRESS: GlobalAddress = GlobalAddress { memory: global_memory };

fn address(op: Op, ir: &Ir, access: Option<MemoryAccess>) -> Option<ValueRange<'_>> {
    let is_known = is_plain(ir, op.operand(ir, 0), access) && is_in_function(op, ir);
    is_known.then(|| op.operands(ir).slice(0..1))
}

/// `value`, or a copy of it that is `NonUniform` if only `load` says that it is.
fn keep_non_uniform(load: Op, value: Value, b: &mut Builder<'_>) -> Value {
    let is_said = || value.defining_op(b).is_some_and(|it| is_non_uniform(it, b));
    if !is_non_uniform(load, b) || is_said() || value.constant(b).is_some() {
        return value;
    }
    let def = GrammarOp::def_of(opcode::CopyObject).expect("the grammar has the instruction");
    let mut state = OpState::new(def, b.location);
    state.operands.push(value);
    state.result_types.push(value.ty(b));
    state.set_attr(b, NON_UNIFORM, Attr::UNIT);
    b.create(&state).result(b, 0)
}

fn contents(op: Op, ir: &Ir) -> Option<Type> {
    PointerType::of(ir, Variable::wrap(op).pointer(ir).ty(ir)).map(PointerType::pointee)
}

/// Vectors and matrices stay whole, since instructions compute with them.
fn shape(op: Op, ir: &Ir) -> Option<Shape> {
    let ty = contents(op, ir)?;
    let count = match ArrayType::of(ir, ty) {
        Some(array) => array.count().into(),
        None => StructType::of(ir, ty)?.count() as i64,
    };
    Some(Shape::from_slice(&[count]))
}

fn allocate_part(op: Op, number: usize, b: &mut Builder<'_>) -> Value {
    let part = contents(op, b).and_then(|ty| CompositeType::of(b, ty)?.element(number as u64));
    let part = part.expect("the variable has this part");
    let ty = PointerType::new(b, part, StorageClass::Function).ty();
    let variable = Variable::build(b, ty, None, StorageClass::Function);
    if op.attr(b, "relaxed_precision").is_some() {
        b.set_attr(variable, "relaxed_precision", Attr::UNIT);
    }
    if is_physical_pointer(ArrayType::of(b, part).map_or(part, ArrayType::element), b) {
        b.set_attr(variable, "aliased_pointer", Attr::UNIT);
    }
    variable.pointer(b)
}

/// The indices of an instruction on composites.
type Literals = smallvec::SmallVec<[i32; 4]>;

/// Those of the first `indices` that are constants within bounds, and the type that they select.
fn literals(ir: &Ir, mut ty: Type, indices: &[Value]) -> (Literals, Type) {
    let mut literals = Literals::new();
    for index in indices {
        let literal = index.constant(ir).and_then(|it| i32::try_from(it.as_i64(ir)?).ok());
        let composite = CompositeType::of(ir, ty).filter(|it| it.count().is_some());
        let part = |(literal, it): (i32, CompositeType<'_>)| it.element(literal.try_into().ok()?);
        let Some(part) = literal.zip(composite).and_then(part) else { break };
        literals.extend(literal);
        ty = part;
    }
    (literals, ty)
}

/// Only the component of a vector can be picked at run time.
fn can_select(ir: &Ir, ty: Type, indices: &[Value]) -> bool {
    let (literals, part) = literals(ir, ty, indices);
    let is_of_scalars = || as_vector(part, ir).is_some_and(|it| is_scalar(it.1, ir));
    literals.len() == indices.len() || literals.len() + 1 == indices.len() && is_of_scalars()
}

fn extract_at(b: &mut Builder<'_>, whole: Value, literals: &[i32]) -> Value {
    if literals.is_empty() {
        return whole;
    }
    CompositeExtract::of(b, whole, literals).expect("the value has this part").component(b)
}

fn extract(b: &mut Builder<'_>, whole: Value, indices: &[Value]) -> Value {
    let (literals, _) = literals(b, whole.ty(b), indices);
    let part = extract_at(b, whole, &literals);
    match indices.get(literals.len()) {
        Some(&index) => VectorExtractDynamic::build(b, part, index).component(b),
        None => part,
    }
}

fn insert(b: &mut Builder<'_>, whole: Value, indices: &[Value], mut part: Value) -> Value {
    let (literals, _) = literals(b, whole.ty(b), indices);
    if let Some(&index) = indices.get(literals.len()) {
        let vector = extract_at(b, whole, &literals);
        part = VectorInsertDynamic::build(b, vector, part, index).result(b);
    }
    if literals.is_empty() {
        return part;
    }
    let (ty, literals) = (whole.ty(b), i32_list(b, literals));
    CompositeInsert::build(b, ty, part, whole, literals).updated(b)
}

/// The host can bind one buffer twice, and blocks in a workgroup's memory overlap.
fn global_memory(op: Op, ir: &Ir) -> GlobalMemory {
    use StorageClass::*;
    let address = AddressOf::wrap(op);
    let Some(pointer) = PointerType::of(ir, address.pointer(ir).ty(ir)) else {
        return GlobalMemory::Named(Attr::UNIT);
    };
    let is_block = || {
        let ty = pointer.pointee();
        let element = CompositeType::of(ir, ty).and_then(CompositeType::uniform_element);
        StructType::of(ir, element.unwrap_or(ty))
            .is_some_and(|it| it.has_decoration(Decoration::Block))
    };
    match pointer.storage_class() {
        UniformConstant | PushConstant | Input => GlobalMemory::Constant,
        Uniform if is_block() => GlobalMemory::Constant,
        Private | Output => GlobalMemory::Named(address.variable(ir)),
        Workgroup if !is_block() => GlobalMemory::Named(address.variable(ir)),
        _ => GlobalMemory::Named(Attr::UNIT),
    }
}

/// Whether `ty` is made of numbers and booleans, so that any module can have a phi of it.
pub(crate) fn is_data(ty: Type, cx: &Context) -> bool {
    let element = |&ty: &Type| CompositeType::of(cx, ty)?.uniform_element();
    let innermost = std::iter::successors(Some(ty), element).last();
    innermost.is_some_and(|it| is_scalar(it, cx))
}
