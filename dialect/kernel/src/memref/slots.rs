//! What general passes need to turn small buffers into values, and to tell elements apart.

use tessir_dialect_common::ub::Poison;
use tessir_engine::interfaces::{Access, Slot};
use tessir_engine::{Builder, Ir, Op, OpState, OpView, Shape, Type, Value, ValueRange};

use super::{Allocation, MemRefType};

/// The most elements of a buffer that is split.
const MOST_PARTS: u64 = 16;

pub(super) const LOAD: Access =
    Access::Load { address: |op, ir| address(op, ir, 0), forward: |_, value, _| value };
pub(super) const STORE: Access = Access::Store { address: |op, ir| address(op, ir, 1), value: 0 };

pub(super) const ALLOCA: Slot = Slot {
    contents: |op, ir| {
        (count(op, ir)? == 1).then(|| <Allocation>::wrap(op).memref_type(ir).element)
    },
    initial: |_, _| None,
    undefined: |b, ty| Poison::build(b, ty).result(b),
    shape,
    allocate_part,
    composites: None,
};

/// The operands from the buffer on. A layout could put two elements in one place.
fn address(op: Op, ir: &Ir, buffer: usize) -> Option<ValueRange<'_>> {
    let operands = op.operands(ir);
    let ty = MemRefType::of(ir, operands.get(buffer)?.ty(ir))?;
    ty.layout.is_none().then(|| operands.slice(buffer..operands.len()))
}

fn count(op: Op, ir: &Ir) -> Option<u64> {
    <Allocation>::wrap(op).memref(ir).ty(ir).element_count(ir)
}

fn shape(op: Op, ir: &Ir) -> Option<Shape> {
    let is_small = (2..=MOST_PARTS).contains(&count(op, ir)?);
    is_small.then(|| <Allocation>::wrap(op).memref_type(ir).shape.into())
}

fn allocate_part(op: Op, _: usize, b: &mut Builder<'_>) -> Value {
    let whole = <Allocation>::wrap(op).memref_type(b);
    let part = Type::memref(b, &[], whole.element, None, whole.memory_space);
    let mut state = OpState::new(op.def(b), b.location);
    state.result_types.push(part.expect("a buffer has this element and this memory space"));
    state.set_operand_group_sizes(b, &[0, 0]);
    b.create(&state).result(b, 0)
}
