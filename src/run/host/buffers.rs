//! The ops of `memref`.

use super::control::yield_to_parent;
use super::{Datum, Host, Step, fault, unsupported};
use crate::dialect::memref::{self, AtomicKind};
use crate::dialect::views::Slice;
use crate::run::datum::Element;
use crate::run::view::{View, packed_strides};
use crate::{Attr, AttrKind, DYNAMIC, Op, OpView, Result, Shape, Value, ValueRange};

pub fn step_for(name: &str) -> Option<Step> {
    Some(match name {
        "alloc" | "alloca" => |host, op| {
            let (ir, alloc) = (host.ir, <memref::Allocation>::wrap(op));
            host.allocate(op, alloc.dynamic_sizes(ir), alloc.symbols(ir))
        },
        "realloc" => realloc,
        "dealloc" => |host, op| host.view(op.operand(host.ir, 0))?.memory.free(),
        "get_global" => get_global,
        "load" => load,
        "store" => store,
        "copy" => |host, op| {
            let op = memref::CopyOp::wrap(op);
            host.copy(op.source(host.ir), op.target(host.ir))
        },
        "atomic_rmw" => atomic_update,
        "generic_atomic_rmw" => |host, op| {
            load(host, op)?;
            host.enter(op.region(host.ir, 0), [host.get(op.result(host.ir, 0)).clone()]);
            Ok(())
        },
        "atomic_yield" => |host, op| {
            let (ir, update) = (host.ir, memref::GenericAtomicRmw::wrap(host.parent(op)));
            let (indices, value) = (host.indices(update.indices(ir))?, host.operand(op, 0).clone());
            host.leave(*update, []);
            host.view(update.memref(ir))?.store(&mut host.state.device, &indices, &value)
        },
        "alloca_scope" => |host, op| {
            host.enter(op.region(host.ir, 0), []);
            Ok(())
        },
        "alloca_scope.return" => yield_to_parent,
        "assume_alignment" | "distinct_objects" | "memory_space_cast" | "prefetch" => {
            |host, op| host.forward(op)
        }
        "dim" => dim,
        "rank" => |host, op| host.give(op, Datum::index(source(host, op)?.sizes.len() as i64)),
        "extract_strided_metadata" => metadata,
        "cast" => |host, op| host.give_checked(op, source(host, op)?),
        "reinterpret_cast" => reinterpret,
        "subview" => subview,
        "expand_shape" => expand,
        "collapse_shape" => collapse,
        "reshape" => reshape,
        "transpose" => transpose,
        "view" => view_bytes,
        _ => return None,
    })
}

impl Host<'_> {
    /// The shape of the first result of `op`, with `dynamic` for each `?`.
    fn result_sizes(&self, op: Op, mut dynamic: ValueRange<'_>) -> Result<Shape> {
        let shape = op.result(self.ir, 0).ty(self.ir).shape(self.ir).ok_or_else(unsupported)?;
        let size = |&size: &i64| {
            if size == DYNAMIC {
                self.index(dynamic.next().ok_or_else(unsupported)?)
            } else {
                Ok(size)
            }
        };
        shape.iter().map(size).collect()
    }

    pub(super) fn allocate(
        &mut self,
        op: Op,
        sizes: ValueRange<'_>,
        symbols: ValueRange<'_>,
    ) -> Result {
        let ty = op.result(self.ir, 0).ty(self.ir);
        self.give(
            op,
            View::allocate(self.ir, ty, self.result_sizes(op, sizes)?, &self.indices(symbols)?)?,
        )
    }

    pub(super) fn copy(&mut self, source: Value, target: Value) -> Result {
        let (source, target) = (self.view(source)?, self.view(target)?);
        target.copy_from(&source, &mut self.state.device)
    }

    /// Gives `op` a view that the program has promised to be of the result's type.
    fn give_checked(&mut self, op: Op, view: View) -> Result {
        if let Some(size) = view.sizes.iter().find(|&&it| it < 0) {
            return Err(fault(format_args!("has the negative size {size}")));
        }
        view.check_type(self.ir, op.result(self.ir, 0).ty(self.ir))?;
        self.give(op, view)
    }

    fn lists(&self, slice: &Slice) -> Result<[Shape; 3]> {
        let read = |list: &[_]| list.iter().map(|&it| self.mixed(it)).collect::<Result<Shape>>();
        Ok([read(&slice.offsets)?, read(&slice.sizes)?, read(&slice.strides)?])
    }
}

/// The view that is the first operand.
fn source(host: &Host<'_>, op: Op) -> Result<View> {
    host.view(op.operand(host.ir, 0)).map(|it| View::clone(&it))
}

/// Runs an op whose operands are a memref and indices.
pub fn load(host: &mut Host<'_>, op: Op) -> Result {
    let operands = op.operands(host.ir);
    let indices = host.indices(operands.slice(1..operands.len()))?;
    let value = host.view(op.operand(host.ir, 0))?.load(&mut host.state.device, &indices)?;
    host.give(op, value)
}

/// Runs an op whose operands are a value, a memref and indices.
pub fn store(host: &mut Host<'_>, op: Op) -> Result {
    let (operands, value) = (op.operands(host.ir), host.operand(op, 0).clone());
    let indices = host.indices(operands.slice(2..operands.len()))?;
    host.view(op.operand(host.ir, 1))?.store(&mut host.state.device, &indices, &value)
}

fn atomic_update(host: &mut Host<'_>, op: Op) -> Result {
    use AtomicKind::*;
    let (ir, update) = (host.ir, memref::AtomicRmw::wrap(op));
    let (view, indices) = (host.view(update.memref(ir))?, host.indices(update.indices(ir))?);
    let old = view.load(&mut host.state.device, &indices)?;
    let new: Datum = match (update.kind(ir), &old, host.get(update.value(ir))) {
        (Assign, _, new) => new.clone(),
        (kind, &Datum::Float(a), &Datum::Float(b)) => Datum::Float(match kind {
            AddF => a + b,
            MulF => a * b,
            MaximumF => a.maximum(b),
            MinimumF => a.minimum(b),
            MaxNumF => a.maxnum(b),
            _ => a.minnum(b),
        }),
        (kind, Datum::Int(a), Datum::Int(b)) => Datum::Int(match kind {
            AddI => a.wrapping_add(b),
            MulI => a.wrapping_mul(b),
            AndI => a & b,
            OrI => a | b,
            XOrI => a ^ b,
            MaxS => a.smax(b),
            MinS => a.smin(b),
            MaxU => a.umax(b),
            _ => a.umin(b),
        }),
        _ => return Err(unsupported()),
    };
    view.store(&mut host.state.device, &indices, &new)?;
    host.give(op, old)
}

fn realloc(host: &mut Host<'_>, op: Op) -> Result {
    let operands = op.operands(host.ir);
    host.allocate(op, operands.slice(1..operands.len()), operands.slice(0..0))?;
    let (old, new) = (source(host, op)?, host.view(op.result(host.ir, 0))?);
    let sizes = Shape::from_slice(&[old.sizes[0].min(new.sizes[0])]);
    let kept = View { sizes: sizes.clone(), ..old };
    View { sizes, ..View::clone(&new) }.copy_from(&kept, &mut host.state.device)?;
    kept.memory.free()
}

fn get_global(host: &mut Host<'_>, op: Op) -> Result {
    let ir = host.ir;
    let global = host.symbols.get(memref::GetGlobal::wrap(op).global(ir));
    let global = global.and_then(|it| it.cast::<memref::Global>(ir)).ok_or_else(unsupported)?;
    if !host.state.globals.contains_key(&*global) {
        let value = global
            .initial_value(ir)
            .ok_or_else(|| fault("names a global that is only declared"))?;
        let ty = global.ty(ir);
        let view = View::allocate(ir, ty, ty.shape(ir).unwrap_or_default().into(), &[])?;
        if value != Attr::UNIT {
            initialize(host, &view, value)?;
        }
        host.state.globals.insert(*global, view.into());
    }
    host.give(op, host.state.globals[&*global].clone())
}

fn initialize(host: &mut Host<'_>, view: &View, value: Attr) -> Result {
    let (ir, element, device) = (host.ir, view.element, &mut host.state.device);
    let unreadable = || fault("names a global whose initial value the host cannot read");
    let dense = value.as_dense(ir);
    let raw = match *value.kind(ir) {
        AttrKind::DenseResource { key, .. } => {
            Some(ir.blob(key).ok_or_else(unreadable)?.data[..].into())
        }
        _ => dense.filter(|_| element.scalar.width() >= 8).map(|it| it.raw()),
    };
    let is_packed = view.offset == 0 && view.outer_rank() == 0 && element.scalar_bits >= 8;
    if let Some(raw) = raw.filter(|it| is_packed && it.len() == view.memory.size) {
        return view.memory.write(device, |bytes| bytes.copy_from_slice(&raw));
    }
    let dense = dense.filter(|_| element.lanes.is_none()).ok_or_else(unreadable)?;
    let bits: Box<dyn Iterator<Item = u128>> = match (dense.ints(), dense.floats()) {
        (Some(ints), _) => Box::new(ints.map(|it| Datum::Int(it).bits())),
        (_, floats) => Box::new(floats.ok_or_else(unreadable)?.map(|it| it.bits())),
    };
    let pairs = view.starts()?.zip(bits);
    view.memory
        .write(device, |bytes| pairs.for_each(|(at, bits)| element.write_scalar(bytes, at, bits)))
}

fn dim(host: &mut Host<'_>, op: Op) -> Result {
    let (view, dim) = (host.view(op.operand(host.ir, 0))?, host.index(op.operand(host.ir, 1))?);
    match usize::try_from(dim).ok().and_then(|it| view.sizes.get(it)) {
        Some(&size) => host.give(op, Datum::index(size)),
        None => Err(fault(format_args!("asks for dimension {dim} of {}", view.sizes.len()))),
    }
}

fn metadata(host: &mut Host<'_>, op: Op) -> Result {
    let view = source(host, op)?;
    let base = View { offset: 0, sizes: Shape::new(), strides: Shape::new(), ..view.clone() };
    let numbers = [view.offset].into_iter().chain(view.sizes).chain(view.strides);
    host.set_all(op.results(host.ir), [base.into()].into_iter().chain(numbers.map(Datum::index)));
    Ok(())
}

fn reinterpret(host: &mut Host<'_>, op: Op) -> Result {
    let [offsets, sizes, strides] =
        host.lists(&memref::ReinterpretCast::wrap(op).layout(host.ir))?;
    host.give_checked(op, View { offset: offsets[0], sizes, strides, ..source(host, op)? })
}

fn subview(host: &mut Host<'_>, op: Op) -> Result {
    let (ir, subview, mut view) = (host.ir, memref::SubView::wrap(op), source(host, op)?);
    let [offsets, sizes, steps] = host.lists(&subview.slice(ir))?;
    for dim in 0..sizes.len() {
        let last = i128::from(offsets[dim]) + (i128::from(sizes[dim]) - 1) * i128::from(steps[dim]);
        let is_inside =
            [offsets[dim].into(), last].iter().all(|it| (0..view.sizes[dim].into()).contains(it));
        if !is_inside && !sizes.contains(&0) {
            let (first, size) = (offsets[dim], view.sizes[dim]);
            return Err(fault(format_args!(
                "is out of bounds: it goes from {first} to {last} in dimension {dim}, whose size is {size}"
            )));
        }
        view.offset = view.offset.saturating_add(offsets[dim].saturating_mul(view.strides[dim]));
        view.strides[dim] = view.strides[dim].saturating_mul(steps[dim]);
    }
    let kept = subview.kept_dims(ir);
    let [sizes, strides] =
        [&sizes, &view.strides].map(|all| kept.iter().map(|&dim| all[dim]).collect());
    host.give_checked(op, View { sizes, strides, ..view })
}

fn expand(host: &mut Host<'_>, op: Op) -> Result {
    let (ir, expand, view) = (host.ir, memref::ExpandShape::wrap(op), source(host, op)?);
    let sizes: Shape =
        expand.mixed_sizes(ir).into_iter().map(|it| host.mixed(it)).collect::<Result<_>>()?;
    let mut strides = Shape::from_elem(1, sizes.len());
    for (dim, group) in expand.groups(ir).groups().enumerate() {
        let (parts, whole) = (&sizes[group.clone()], view.sizes[dim]);
        if count_of(parts) != Some(whole) {
            return Err(fault(format_args!("splits a dimension of size {whole} into {parts:?}")));
        }
        for (stride, packed) in strides[group].iter_mut().zip(packed_strides(parts)) {
            *stride = packed.saturating_mul(view.strides[dim]);
        }
    }
    host.give_checked(op, View { sizes, strides, ..view })
}

fn count_of(sizes: &[i64]) -> Option<i64> {
    sizes.iter().try_fold(1_i64, |count, &size| count.checked_mul(size))
}

fn collapse(host: &mut Host<'_>, op: Op) -> Result {
    let (view, mut sizes, mut strides) = (source(host, op)?, Shape::new(), Shape::new());
    for group in memref::CollapseShape::wrap(op).groups(host.ir).groups() {
        let (mut size, mut stride) = (1_i64, view.strides[group.end - 1]);
        for dim in group.rev().filter(|&dim| view.sizes[dim] != 1) {
            if size == 1 {
                stride = view.strides[dim];
            } else if view.strides[dim] != stride.saturating_mul(size) && !view.is_empty() {
                return Err(fault("merges dimensions whose elements are not evenly spaced"));
            }
            size = size.saturating_mul(view.sizes[dim]);
        }
        sizes.push(size);
        strides.push(stride);
    }
    host.give_checked(op, View { sizes, strides, ..view })
}

fn reshape(host: &mut Host<'_>, op: Op) -> Result {
    let (view, shape) = (source(host, op)?, host.view(op.operand(host.ir, 1))?);
    let size = |dim| Ok(shape.load(&mut host.state.device, &[dim])?.bits() as i64);
    let sizes: Shape = (0..shape.sizes[0]).map(size).collect::<Result<_>>()?;
    if count_of(&sizes) != count_of(&view.sizes) {
        let (from, to) = (&view.sizes[..], &sizes[..]);
        return Err(fault(format_args!("gives a buffer of shape {from:?} the shape {to:?}")));
    }
    host.give_checked(op, View { strides: packed_strides(&sizes), sizes, ..view })
}

fn transpose(host: &mut Host<'_>, op: Op) -> Result {
    let (order, view) = (memref::Transpose::wrap(op).order(host.ir), source(host, op)?);
    let [sizes, strides] =
        [&view.sizes, &view.strides].map(|all| order.iter().map(|&dim| all[dim]).collect());
    host.give(op, View { sizes, strides, ..view })
}

fn view_bytes(host: &mut Host<'_>, op: Op) -> Result {
    let (ir, cast, bytes) = (host.ir, memref::View::wrap(op), source(host, op)?);
    let (shift, sizes) =
        (host.index(cast.byte_shift(ir))?, host.result_sizes(op, cast.dynamic_sizes(ir))?);
    if !(0..=bytes.sizes[0]).contains(&shift) {
        return Err(fault(format_args!(
            "is out of bounds: it starts at byte {shift} of {}",
            bytes.sizes[0]
        )));
    }
    let element = Element::of(ir, cast.result(ir).ty(ir).element_or_self(ir))?;
    let (base, strides) = (bytes.base + shift as usize, packed_strides(&sizes));
    host.give_checked(op, View { base, element, sizes, strides, ..bytes })
}
