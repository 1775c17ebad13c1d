//! The sizes, strides and offsets that the types of a kernel's arguments leave open.

use tessir_dialect::Mixed;
use tessir_dialect::memref::{self, MemRefType};
use tessir_dialect::spirv::StorageClass;
use tessir_dialect::spirv::attributes::InterfaceVarAbi;
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{Builder, Enum, Ir, Op, Type, Value};

use super::buffers::{Buffer, has_no_layout};
use super::layout::{dynamic_extents, layout_of};
use crate::gpu::index;
use crate::lower::Environment;
use crate::lower::manifest::Extent;
use crate::lower::memref::storage_class;
use crate::lower::types::element_bits;

/// Each `?` in `types`, with the position of its type.
pub(in crate::lower::kernels) fn unknowns(ir: &Ir, types: &[Type]) -> Vec<(usize, Extent)> {
    let mut unknowns = Vec::new();
    for (position, &ty) in types.iter().enumerate() {
        let is_written = |it: &Extent| matches!(it, Extent::Size(_)) || !has_no_layout(ir, ty);
        unknowns.extend(
            dynamic_extents(ir, ty).into_iter().filter(is_written).map(|it| (position, it)),
        );
    }
    unknowns
}

/// A last argument with an index for each unknown. It goes again if lengths give all that is used.
pub(super) struct SizeBuffer {
    /// The position of an argument, one of its unknowns, and the value that is loaded for that.
    loads: Vec<(usize, Extent, Value)>,
    /// What the function's body started with.
    pub first_op: Op,
}

impl SizeBuffer {
    pub fn add(ir: &mut Ir, function: FunctionLike, is_kernel: bool, env: &Environment) -> Self {
        let first_op =
            function.body(ir).ops(ir).next().expect("a function with buffers has a body");
        let count = function.argument_types(ir).len();
        let unknowns =
            if is_kernel { unknowns(ir, function.argument_types(ir)) } else { Vec::new() };
        if unknowns.is_empty() {
            return Self { loads: Vec::new(), first_op };
        }
        let class = if env.is_opencl() {
            StorageClass::CrossWorkgroup
        } else {
            StorageClass::StorageBuffer
        };
        let ty =
            Type::memref(ir, &[unknowns.len() as i64], Type::INDEX, None, Some(class.to_attr(ir)));
        let (ty, location) = (ty.expect("it is of indices"), function.location(ir));
        let abi = next_binding(ir, function).map(|it| it.to_attr(ir));
        let buffer = function.insert_argument(ir, count, ty, location).expect("it has a body");
        function.set_argument_attr(ir, count, InterfaceVarAbi::NAME, abi);

        let b = &mut Builder::before(ir, first_op);
        b.location = location;
        let load = |(at, (position, extent))| {
            let at = Mixed::Static(at).to_value(b);
            (position, extent, memref::Load::build(b, buffer, &[at]).result(b))
        };
        Self { loads: (0..).zip(unknowns).map(load).collect(), first_op }
    }

    pub fn of_argument(&self, position: usize) -> impl Iterator<Item = (Extent, Value)> {
        let first = self.loads.partition_point(|it| it.0 < position);
        self.loads[first..].iter().take_while(move |it| it.0 == position).map(|it| (it.1, it.2))
    }

    /// Says whether the argument stays, now that the loads which nothing uses are gone.
    pub fn settle(
        mut self,
        ir: &mut Ir,
        function: FunctionLike,
        buffers: &[Buffer],
        env: &Environment,
    ) -> bool {
        if self.loads.is_empty() {
            return false;
        }
        self.loads.retain(|it| ir.contains(it.2));
        let rows = self.loads.iter().map(|&(position, ..)| {
            let argument = function.body(ir).arguments(ir).get(position)?;
            Rows::of(ir, buffers.iter().find(|it| it.value == argument)?, env)
        });
        let Some(rows) = rows.collect::<Option<Vec<_>>>() else { return true };
        for (rows, (.., loaded)) in rows.into_iter().zip(self.loads) {
            let load = loaded.defining_op(ir).expect("it is a result");
            let b = &mut Builder::before(ir, load);
            let count = rows.count(b);
            b.replace(load, &[count]);
        }
        let last = function.argument_types(ir).len() - 1;
        function.erase_arguments(ir, |position| position == last);
        false
    }
}

/// If the arguments say where they are bound: the binding after the last of set 0.
fn next_binding(ir: &Ir, function: FunctionLike) -> Option<InterfaceVarAbi> {
    let given =
        |at| InterfaceVarAbi::of(ir, function.argument_attr(ir, at, InterfaceVarAbi::NAME)?);
    let next =
        |it: InterfaceVarAbi| if it.descriptor_set == 0 { it.binding.saturating_add(1) } else { 0 };
    let binding = (0..function.argument_types(ir).len()).filter_map(given).map(next).max()?;
    Some(InterfaceVarAbi { descriptor_set: 0, binding, storage_class: None })
}

/// A storage buffer whose only unknown is its first size, which its length gives. The numbers count
/// the buffer's units.
struct Rows {
    buffer: Value,
    offset: i64,
    stride: i64,
    /// How far one row reaches.
    reach: i64,
}

impl Rows {
    fn of(ir: &Ir, buffer: &Buffer, env: &Environment) -> Option<Self> {
        let is_bound = storage_class(ir, buffer.value) == Some(StorageClass::StorageBuffer);
        if !is_bound || dynamic_extents(ir, buffer.ty)[..] != [Extent::Size(0)] {
            return None;
        }
        let (shape, layout) = layout_of(ir, buffer.ty)?;
        let mut reach = 1_i64;
        for (&size, &stride) in shape.iter().zip(&layout.strides).skip(1) {
            reach = reach.checked_add((size - 1).checked_mul(stride).filter(|&it| it >= 0)?)?;
        }
        let element = MemRefType::of(ir, buffer.ty)?.element;
        let [own, unit] = [element, buffer.unit(ir)].map(|it| element_bits(ir, it, env) as i64);
        let units = |count: i64| Some(count.checked_mul(own).filter(|it| it % unit == 0)? / unit);
        let [offset, stride, reach] =
            [units(layout.offset)?, units(layout.strides[0])?, units(reach)?];
        // A length is rounded up to a word, and that must not make room for another row.
        let is_exact = offset >= 0 && stride >= reach && reach.saturating_mul(unit) >= 32;
        is_exact.then_some(Self { buffer: buffer.value, offset, stride, reach })
    }

    /// The last row need not have its padding.
    fn count(&self, b: &mut Builder<'_>) -> Value {
        let first = Mixed::Static(0).to_value(b);
        let length = Mixed::Dynamic(memref::Dim::build(b, self.buffer, first).result(b));
        let slack = self.stride - self.reach - self.offset;
        let mut padded = index::add(b, length, Mixed::Static(slack));
        if slack < 0 {
            padded = index::max(b, padded, Mixed::Static(0));
        }
        index::div(b, padded, Mixed::Static(self.stride)).to_value(b)
    }
}
