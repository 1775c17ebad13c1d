//! Phis of resources, which are left where a variable that held one was set on several paths.

use hashbrown::HashSet;
use tessir_dialect::spirv::control_flow::after_markers;
use tessir_dialect::spirv::types::CompositeType;
use tessir_dialect::spirv::{AddressOf, CompositeConstruct, CompositeExtract, Load, Undef};
use tessir_engine::{
    Block, Builder, Definition, Effects, Flags, InsertPoint, Ir, Mapping, Op, Region, Type, Value,
    Values, interfaces,
};

use super::{Resources, is_opaque};
use crate::spirv::optimizer::accesses::is_chain;
use crate::spirv::optimizer::flow::passed;

/// The most parts that a phi is split into.
const MOST_PARTS: u64 = 64;

/// Splits the phis of composites that hold resources into one for each part, and replaces those of a
/// resource that is the same on each path. The old phis stay, unused.
pub(super) fn remove(ir: &mut Ir, body: Region, resources: &mut Resources) {
    for block in body.blocks(ir).skip(1).collect::<Vec<_>>() {
        for (position, phi) in block.arguments(ir).to_vec().into_iter().enumerate() {
            if !phi.is_used(ir) || !resources.are_in(ir, phi.ty(ir)) {
                continue;
            }
            let replacement = if is_opaque(ir, phi.ty(ir)) {
                reload(ir, block, phi)
            } else {
                split(ir, block, position)
            };
            if let Some(replacement) = replacement {
                ir.replace_uses(phi, replacement);
            }
        }
    }
}

/// Gives `block` an argument for each part of the one at `position`, and returns them as a whole.
fn split(ir: &mut Ir, block: Block, position: usize) -> Option<Value> {
    let phi = block.argument(ir, position);
    let (ty, location) = (phi.ty(ir), phi.location(ir));
    let composite = CompositeType::of(ir, ty)?;
    let count = composite.count().filter(|&it| it <= MOST_PARTS)?;
    let types: Vec<Type> = (0..count).filter_map(|index| composite.element(index)).collect();
    for edge in block.uses(ir).collect::<Vec<_>>() {
        let mut values = passed(ir, edge.op, edge.position).to_vec();
        // A selection's marker is just before its branch.
        let marker = edge.op.previous(ir).filter(|it| it.has(ir, Flags::BRANCH_MARKER));
        let (whole, b) = (values[position], &mut Builder::before(ir, marker.unwrap_or(edge.op)));
        for index in 0..count as i32 {
            let part =
                CompositeExtract::of(b, whole, &[index]).expect("the composite has this part");
            values.push(part.component(b));
        }
        let branch = edge.op.interface::<interfaces::Branch>(ir).expect("the op is a branch");
        branch.set_operands(edge.op, ir, edge.position, &values);
    }
    let parts: Values = types.into_iter().map(|ty| ir.add_argument(block, ty, location)).collect();
    let start = after_markers(ir, block);
    let b = &mut Builder::new(ir, start);
    Some(CompositeConstruct::build(b, ty, &parts).composite(b))
}

/// Loads the resource `phi` of `block` again, if all that reaches it is undefined or is from one place.
fn reload(ir: &mut Ir, block: Block, phi: Value) -> Option<Value> {
    let (mut pending, mut seen, mut found) = (vec![phi], HashSet::new(), None::<(Op, Load)>);
    while let Some(value) = pending.pop() {
        match value.definition(ir) {
            _ if !seen.insert(value) => {}
            Definition::Argument(block, _) if block.is_entry(ir) => return None,
            Definition::Argument(block, position) => {
                pending.extend(
                    block.uses(ir).filter_map(|it| passed(ir, it.op, it.position).get(position)),
                );
            }
            Definition::Result(op, _) if op.is::<Undef>(ir) => {}
            Definition::Result(op, _) => {
                let load = op.cast::<Load>(ir).filter(|_| op.effects(ir) == Effects::NONE)?;
                let address = load.ptr(ir).defining_op(ir).filter(|&it| is_fixed(ir, it))?;
                if !found.get_or_insert((address, load)).0.is_equivalent_to(ir, address) {
                    return None;
                }
            }
        }
    }
    let ((address, load), mapping) = (found?, &mut Mapping::default());
    let address = ir.clone_op(address, after_markers(ir, block), mapping);
    Some(ir.clone_op(load, InsertPoint::After(address), mapping).result(ir, 0))
}

/// Whether `op` gives a pointer into a variable from nothing but what the function starts with.
fn is_fixed(ir: &Ir, op: Op) -> bool {
    let is_first = |value: Value| value.block(ir).is_some_and(|it| it.is_entry(ir));
    op.is::<AddressOf>(ir) || is_chain(op, ir) && op.operands(ir).all(is_first)
}
