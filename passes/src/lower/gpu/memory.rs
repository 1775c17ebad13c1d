//! The buffers that a kernel has of its own, and its views of others.

use smallvec::SmallVec;
use tessir_dialect::memref::{self, Alloca, MemRefType, ReinterpretCast};
use tessir_dialect::spirv::types::{
    ArrayType, CompositeType, PointerType, StructType, size_in_bytes,
};
use tessir_dialect::spirv::{self, StorageClass};
use tessir_dialect::{Mixed, arith, gpu};
use tessir_engine::builtin::UnrealizedConversionCast;
use tessir_engine::convert::Outcome;
use tessir_engine::{Attr, Builder, DYNAMIC, Enum, InsertPoint, Ir, Op, Type, TypeKind, Value};

use crate::lower::arith::with_data;
use crate::lower::memref::{memref_operand, storage_class};
use crate::lower::types::element_bits;
use crate::lower::{self, Emit, Lowerer};

/// Makes an allocation of each of the function's attributions.
pub(super) fn allocate_attributions(op: gpu::Func, rw: &mut Lowerer<'_>) {
    let shared = op.workgroup_attributions(rw).map(|it| (it, StorageClass::Workgroup));
    let own = op.private_attributions(rw).map(|it| (it, StorageClass::Function));
    let attributions: SmallVec<[_; 4]> = shared.chain(own).collect();
    let entry = op.body(rw).entry(rw).expect("a GPU function has a body");
    let start = InsertPoint::Before(entry.first_op(rw).expect("a block has a terminator"));
    for &(buffer, class) in &attributions {
        let is_private = storage_class(rw, buffer) == Some(StorageClass::Private);
        if !(is_private && class == StorageClass::Function) {
            set_storage_class(rw, buffer, class);
        }
        let (ty, location, b) = (buffer.ty(rw), buffer.location(rw), &mut rw.at(start));
        b.location = location;
        let allocated = Alloca::build(b, ty, &[], &[]).memref(b);
        b.replace_uses(buffer, allocated);
    }
    if !attributions.is_empty() {
        let count = op.function().argument_types(rw).len();
        rw.erase_arguments(entry, |position| position >= count);
    }
}

/// What a kernel allocates on its stack in the default memory space is in its function's memory.
pub(super) fn lower_alloca(op: Alloca, rw: &mut Lowerer<'_>) -> Outcome {
    let buffer = op.memref(rw);
    match storage_class(rw, buffer) {
        Some(StorageClass::StorageBuffer | StorageClass::CrossWorkgroup) => {
            set_storage_class(rw, buffer, StorageClass::Function);
            Ok(())
        }
        Some(class @ (StorageClass::Function | StorageClass::Private))
            if let Some(value) = op.attr(rw, INITIAL_VALUE) =>
        {
            if class == StorageClass::Private {
                set_storage_class(rw, buffer, StorageClass::Function);
                return Ok(());
            }
            lower_table(op, rw, value)
        }
        _ => lower::memref::lower_alloca(op, rw),
    }
}

/// The attribute of a `memref.alloca` that has the elements which it starts with.
pub const INITIAL_VALUE: &str = "tessir.initial_value";

/// The most constituents that one instruction can list.
const MAX_CONSTITUENTS: u32 = 65_532;

/// A variable that starts with the bytes of `value`, whatever its array is of.
fn lower_table(op: Alloca, rw: &mut Lowerer<'_>, value: Attr) -> Outcome {
    let (ty, env) = (rw.converted_type(op.memref(rw))?, rw.state.env);
    let pointee = PointerType::of(rw, ty).expect("a memref becomes a pointer").pointee();
    let member =
        StructType::of(rw, pointee).and_then(|_| CompositeType::of(rw, pointee)?.element(0));
    let array = ArrayType::of(rw, member.unwrap_or(pointee)).ok_or("its size is not fixed")?;
    if array.count() > MAX_CONSTITUENTS {
        return Err("its initial value is too long for SPIR-V: pass it as an argument".into());
    }
    let dense = with_data(rw, value)?.as_dense(rw).ok_or("its initial value is not dense")?;
    let width = element_bits(rw, dense.element(), &env) as usize;
    let mut bytes =
        vec![0; size_in_bytes(array.ty(), rw).ok_or("its elements have no size")? as usize];
    for (position, element) in dense.iter().enumerate() {
        let integer = element.as_integer(rw).and_then(|it| it.to_u128());
        let bits =
            integer.or(element.as_float(rw).map(|it| it.bits())).ok_or("it is not of numbers")?;
        for (byte, part) in
            bytes[position * width / 8..].iter_mut().zip(&bits.to_le_bytes()[..width.div_ceil(8)])
        {
            *byte |= part << (position * width % 8);
        }
    }
    let tensor = Type::tensor(rw, &[array.count().into()], array.element())?;
    let elements = Attr::dense_raw(rw, tensor, &bytes).ok_or("it is not of numbers")?;
    let elements = spirv::Constant::build(rw, array.ty(), elements).constant(rw);
    let variable = spirv::Variable::build(rw, ty, None, StorageClass::Function).pointer(rw);
    let mut pointer = variable;
    if member.is_some() {
        let (first, ty) =
            (rw.int(Type::I32, 0), PointerType::new(rw, array.ty(), StorageClass::Function));
        pointer = rw.emit::<spirv::AccessChain>(ty.ty(), &[variable, first]);
    }
    spirv::Store::build(rw, pointer, elements);
    rw.replace(op, &[variable]);
    Ok(())
}

/// Changes the type of `buffer`, and of the views of it.
fn set_storage_class(ir: &mut Ir, buffer: Value, class: StorageClass) {
    let (mut pending, space) = (SmallVec::<[Value; 4]>::from_elem(buffer, 1), class.to_attr(ir));
    while let Some(view) = pending.pop() {
        let mut kind = *view.ty(ir).kind(ir);
        if let TypeKind::MemRef { memory_space, .. } | TypeKind::UnrankedMemRef { memory_space, .. } =
            &mut kind
            && memory_space.replace(space) != Some(space)
        {
            let ty = Type::new(ir, kind);
            ir.set_type(view, ty);
            let is_view = |op: &Op| op.is::<memref::Cast>(ir) || op.is::<ReinterpretCast>(ir);
            pending.extend(view.users(ir).filter(is_view).map(|op| op.result(ir, 0)));
        }
    }
}

/// A view that is its source's pointer, with a static layout, needs no more than that.
pub(super) fn lower_view(op: ReinterpretCast, rw: &mut Lowerer<'_>) -> Outcome {
    let (source, view) = (op.source(rw), op.result(rw));
    let layout = op.result_type(rw).strides(rw).expect("a view is strided");
    let is_static = layout.offset != DYNAMIC && !layout.strides.contains(&DYNAMIC);
    let is_plain = is_static && rw.converted_type(source) == rw.converted_type(view);
    match flat_type(rw, source.ty(rw)) {
        Some(flat_type) if !is_plain && source != view => flatten(op, rw, flat_type),
        _ => lower::memref::lower_reinterpret_cast(op, rw),
    }
}

/// A shader cannot move or retype a pointer, so the users of a view go to the memory that it is of,
/// each with the one index that its own come to.
fn flatten(op: ReinterpretCast, rw: &mut Lowerer<'_>, flat_type: Type) -> Outcome {
    let (source, view) = (op.source(rw), op.result(rw));
    rw.converted_type(source)?;
    let can_follow = |user: Op| {
        user.is::<ReinterpretCast>(rw)
            || user.cast::<memref::Dim>(rw).is_some_and(|dim| size_asked(op, dim, rw).is_some())
            || memref_operand(user, rw).is_some_and(|at| is_linear(user, at, view, rw))
    };
    let users: Vec<Op> = view.users(rw).collect();
    if !users.iter().copied().all(can_follow) {
        return Err("the view is used other than to reach its elements".into());
    }

    let flat = if source.ty(rw) == flat_type { source } else { whole_view(rw, source, flat_type) };
    let (offset, strides): (_, SmallVec<[_; 4]>) = (op.offset(rw), op.mixed_strides(rw).collect());
    for user in users {
        let b = &mut Builder::before(rw, user);
        if let Some(position) = memref_operand(user, b) {
            let mut operands = user.operands(b).to_vec();
            let mut sum = offset.to_value(b);
            for (&index, stride) in operands[position + 1..].iter().zip(&strides) {
                let stride = stride.to_value(b);
                let term = b.binary::<arith::MulI>(index, stride);
                sum = b.binary::<arith::AddI>(sum, term);
            }
            operands.truncate(position);
            operands.extend([flat, sum]);
            b.set_operands(user, &operands);
        } else if let Some(dim) = user.cast::<memref::Dim>(b) {
            let size = size_asked(op, dim, b).expect("it has been checked").to_value(b);
            b.replace(user, &[size]);
        } else {
            b.set_operand(user, 0, source);
        }
    }
    rw.erase(op);
    Ok(())
}

/// The type of a memref with one dimension and the elements of `ty`, if those are packed in order.
fn flat_type(ir: &Ir, ty: Type) -> Option<Type> {
    let memref = MemRefType::of(ir, ty).filter(|it| it.layout.is_none())?;
    let count = ty.element_count(ir).map_or(Some(DYNAMIC), |count| count.try_into().ok())?;
    Type::memref(ir, &[count], memref.element, None, memref.memory_space).ok()
}

/// A view of all of `source`, which becomes the same pointer.
fn whole_view(b: &mut Builder<'_>, source: Value, ty: Type) -> Value {
    let count = ty.element_count(b).unwrap_or(0) as i64;
    let [offset, size, stride] = [0, count, 1].map(|number| Attr::i64_array(b, &[number]));
    ReinterpretCast::build(b, ty, source, &[], &[], &[], offset, size, stride).result(b)
}

fn size_asked(view: ReinterpretCast, dim: memref::Dim, ir: &Ir) -> Option<Mixed> {
    let mut index = dim.index(ir);
    // The index may have been lowered already.
    if let Some(cast) = index.defined_by::<UnrealizedConversionCast>(ir) {
        index = cast.inputs(ir).next()?;
    }
    view.mixed_sizes(ir).nth(index.constant(ir)?.as_i64(ir)?.try_into().ok()?)
}

/// Whether the access at `view`, which is its operand `at`, reaches along one dimension at most.
fn is_linear(access: Op, at: usize, view: Value, ir: &Ir) -> bool {
    let accessed = if at == 0 { access.result(ir, 0) } else { access.operand(ir, 0) };
    access.operand(ir, at) == view && accessed.ty(ir).shape(ir).is_none_or(|shape| shape.len() <= 1)
}
