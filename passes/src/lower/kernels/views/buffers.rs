//! The memory that views are of, and what it is an array of.

use tessir_dialect::memref::{self, MemRefType};
use tessir_dialect::spirv::StorageClass;
use tessir_dialect::{Mixed, arith};
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{
    Builder, Context, DYNAMIC, Ir, Op, OpView, Result, Type, TypeKind, Types, Value,
};

use super::Flattener;
use super::layout::{View, layout_of};
use super::origins::Origin;
use super::sizes::SizeBuffer;
use crate::lower::Environment;
use crate::lower::memref::storage_class;
use crate::lower::types::{element_bits, span};

/// An argument or an allocation.
pub(super) struct Buffer {
    /// The memref, which is an array of units once it is flattened.
    pub value: Value,
    /// The type that it had.
    pub ty: Type,
    /// What each access reaches a whole number of, if there is any access.
    unit: Option<Type>,
    /// Whether it can stay as it is, with all its users.
    pub is_plain: bool,
}

/// `ty`, or its scalar if it is a vector that no array of a shader can hold.
pub(super) fn storable(cx: &Context, ty: Type) -> Type {
    match *ty.kind(cx) {
        TypeKind::Vector { shape: [2..=4], element, .. } if element != Type::I1 => ty,
        TypeKind::Vector { element, .. } => element,
        _ => ty,
    }
}

impl Buffer {
    /// There is none for an image, or for a memref that has no strides.
    pub fn of(ir: &Ir, value: Value, env: &Environment) -> Option<Self> {
        let (ty, element) = (value.ty(ir), value.ty(ir).element_or_self(ir));
        let (shape, layout) = layout_of(ir, ty)?;
        if storage_class(ir, value) == Some(StorageClass::Image)
            || element_bits(ir, element, env) == 0
        {
            return None;
        }
        let mut buffer = Self { value, ty, unit: None, is_plain: false };
        let is_static = layout.strides.iter().chain([&layout.offset]).all(|&it| it >= 0);
        let is_sized = buffer.length(ir, env).is_some()
            || shape.contains(&DYNAMIC) && value.defining_op(ir).is_none();
        buffer.is_plain =
            is_static && is_sized && !shape.contains(&0) && buffer.unit(ir) == element;
        Some(buffer)
    }

    pub fn unit(&self, cx: &Context) -> Type {
        self.unit.unwrap_or_else(|| storable(cx, self.ty.element_or_self(cx)))
    }

    /// Accesses of different types meet in their scalar, or else in the narrowest integer.
    pub fn note_access(&mut self, cx: &Context, unit: Type, env: &Environment) {
        let known = self.unit.unwrap_or(unit);
        let scalars = [known, unit].map(|it| it.element_or_self(cx));
        let unit = if known == unit {
            unit
        } else if scalars[0] == scalars[1] {
            scalars[0]
        } else {
            let [first, second] = scalars.map(|it| element_bits(cx, it, env));
            Type::integer(cx, first.min(second) as u32)
        };
        self.unit = Some(unit);
        self.is_plain &= unit == self.ty.element_or_self(cx);
    }

    /// How many units hold `count` of the buffer's own elements, if that is under 4 GiB.
    fn units_for(&self, cx: &Context, count: i64, env: &Environment) -> Option<i64> {
        let own = element_bits(cx, self.ty.element_or_self(cx), env);
        let bits = u64::try_from(count).ok()?.checked_mul(own).filter(|&it| it < 1 << 35)?;
        Some(bits.div_ceil(element_bits(cx, self.unit(cx), env).max(1)).max(1) as i64)
    }

    /// How many units the buffer has, if its type says.
    fn length(&self, cx: &Context, env: &Environment) -> Option<i64> {
        let memref = MemRefType::of(cx, self.ty).filter(|it| !it.shape.contains(&DYNAMIC))?;
        self.units_for(cx, span(cx, memref).ok()?, env)
    }

    fn flat_type(&self, cx: &Context, length: i64) -> Type {
        let space = memref::memory_space(cx, self.ty);
        Type::memref(cx, &[length], self.unit(cx), None, space).expect("a unit is an element")
    }
}

impl Flattener {
    /// The number of the buffer that `value` is, and a view of it, unless it stays as it is.
    fn view_of_buffer(&self, ir: &Ir, value: Value) -> Option<(usize, View)> {
        let &origin @ Origin::Buffer(number) = self.origins.of_value.get(&value)? else {
            return None;
        };
        let view = View::of_type(ir, value.ty(ir), origin, Mixed::Static(number as i64));
        Some((number, view)).filter(|_| !self.origins.buffers[number].is_plain)
    }

    /// Flattens the function's arguments and attributions.
    pub(super) fn flatten_arguments(
        &mut self,
        ir: &mut Ir,
        function: FunctionLike,
        sizes: &SizeBuffer,
    ) -> Result {
        let b = &mut Builder::before(ir, sizes.first_op);
        let arguments = function.body(b).arguments(b).to_vec();
        let (count, results) =
            (function.argument_types(b).len(), Types::from(function.result_types(b)));
        for (position, &argument) in arguments.iter().enumerate() {
            let Some((number, mut view)) = self.view_of_buffer(b, argument) else { continue };
            for (extent, value) in sizes.of_argument(position) {
                *view.extent(extent) = Mixed::Dynamic(value);
            }
            let buffer = &self.origins.buffers[number];
            if has_no_layout(b, buffer.ty) {
                view.pack(b);
            }
            let flat = buffer.flat_type(b, buffer.length(b, &self.env).unwrap_or(DYNAMIC));
            b.set_type(argument, flat);
            self.views.insert(argument, view);
        }
        let types: Types = arguments[..count].iter().map(|it| it.ty(b)).collect();
        function.set_signature(b, &types, &results);
        Ok(())
    }

    /// An allocation of dynamic sizes gets room for the greatest that they can be.
    pub(super) fn flatten_allocation(&mut self, b: &mut Builder<'_>, op: Op) -> Result {
        let op = <memref::Allocation>::wrap(op);
        let (old, dynamic) = (op.memref(b), op.dynamic_sizes(b).to_vec());
        let Some((number, mut view)) = self.view_of_buffer(b, old) else { return Ok(()) };
        let buffer = &mut self.origins.buffers[number];
        let length = if has_no_layout(b, buffer.ty) {
            view.set_sizes(b, buffer.ty, &dynamic);
            let count = view.sizes.iter().try_fold(1_i64, |count, &size| {
                Some(count.saturating_mul(upper_bound(b, size, MAX_DEPTH)?.max(0)))
            });
            count.and_then(|count| buffer.units_for(b, count, &self.env))
        } else {
            buffer.length(b, &self.env)
        };
        let message = "needs a size that is known when the kernel is compiled, and under 4 GiB";
        let ty = buffer.flat_type(b, length.ok_or_else(|| op.error(b, message))?);
        let new = memref::Alloca::build(b, ty, &[], &[]);
        let attrs = op.discardable_attrs(b).to_vec();
        b.set_discardable_attrs(new, &attrs);
        buffer.value = new.memref(b);
        self.views.insert(old, view);
        Ok(())
    }
}

pub(super) fn has_no_layout(cx: &Context, ty: Type) -> bool {
    MemRefType::of(cx, ty).is_some_and(|it| it.layout.is_none())
}

/// How many minima and selects are looked through for a bound.
const MAX_DEPTH: u32 = 8;

/// The greatest that `size` can be, if it is a constant or is chosen among some, as a tile's is.
fn upper_bound(ir: &Ir, size: Mixed, depth: u32) -> Option<i64> {
    let (Mixed::Dynamic(value), None) = (size, size.constant(ir)) else { return size.constant(ir) };
    let (op, depth) = (value.defining_op(ir)?, depth.checked_sub(1)?);
    let bound = |it| upper_bound(ir, Mixed::Dynamic(it), depth);
    if op.is::<arith::MinSI>(ir) || op.is::<arith::MinUI>(ir) {
        op.operands(ir).filter_map(bound).filter(|&it| it >= 0).min()
    } else if op.is::<arith::Select>(ir) {
        Some(bound(op.operand(ir, 1))?.max(bound(op.operand(ir, 2))?))
    } else {
        None
    }
}
