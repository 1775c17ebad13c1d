//! Making one op of a [`Group`].

use tessir_dialect::affine::ValueMap;
use tessir_dialect::linalg::{Generic, Index, Maps, StructuredOp, Yield};
use tessir_engine::{Block, Builder, InsertPoint, Ir, Mapping, Types, Value, Values};

use super::group::{Group, Role};

/// Replaces the consumer of `group` with the fused op, and erases the producers that it absorbs.
pub(super) fn merge(b: &mut Builder<'_>, group: &Group) {
    let consumer = group.members[0].op;
    let (operands, maps): (Values, Maps) = group.operands(b).unzip();
    let (inputs, loops) = (group.inputs(), consumer.iterator_types(b));
    let (ins, outs) = operands.split_at(inputs.len());
    let fused = Generic::with_loops(b, ins, outs, &maps, &loops);
    let element_type = |it: &Value| match it.ty(b) {
        ty if ty.is_tensor(b) => ty.element_or_self(b),
        ty => ty,
    };
    let (region, types): (_, Types) = (fused.body(b), operands.iter().map(element_type).collect());
    let block = b.append_block_with(region, &types);
    fill_body(&mut b.at(InsertPoint::End(block)), block, group, &inputs, loops.len());

    let results = fused.results(b).to_vec();
    let own = results.len() - consumer.results(b).len();
    b.replace(*consumer, &results[own..]);
    for &producer in &group.absorbed {
        // It can still be the init of another, which has become an init of the fused op.
        if !producer.is_used(b) {
            b.erase(producer);
        }
    }
}

fn fill_body(b: &mut Builder<'_>, block: Block, group: &Group, inputs: &[usize], loops: usize) {
    let mut mappings = vec![Mapping::default(); group.members.len()];
    let mut elements = vec![None; group.elements.len()];
    for (&element, argument) in inputs.iter().zip(block.arguments(b)) {
        elements[element] = Some(argument);
    }
    for ((member, init), argument) in group.inits().zip(block.arguments(b).skip(inputs.len())) {
        mappings[member].map_value(group.members[member].op.body(b).argument(b, init), argument);
    }

    for at in producers_first(group) {
        let (member, body) = (&group.members[at], group.members[at].op.body(b));
        for (argument, &role) in body.arguments(b).zip(&member.operands) {
            let Role::Element(element) = role else { continue };
            let new = elements[element].unwrap_or_else(|| {
                let element = &group.elements[element];
                let producer = element.member.expect("an element is an input or is computed");
                mappings[producer].value(yielded_for(b, group.members[producer].op, element.value))
            });
            mappings[at].map_value(argument, new);
        }
        let needed = if body.ops(b).any(|it| it.is::<Index>(b)) { loops } else { 0 };
        let counters: Values =
            (0..needed).map(|dim| Index::build(b, dim as i64).result(b)).collect();
        let mut next = body.first_op(b);
        while let Some(op) = next.filter(|it| !it.is::<Yield>(b)) {
            if let Some(index) = op.cast::<Index>(b) {
                let map = ValueMap::of(b, member.loops, counters.iter().copied());
                let expr = map.results[index.dim(b) as usize];
                mappings[at].map_value(index.result(b), map.apply(b, expr).to_value(b));
            } else {
                b.clone_op(op, InsertPoint::End(block), &mut mappings[at]);
            }
            next = op.next(b);
        }
    }

    let yielded = |(at, init): (usize, usize)| {
        let op = group.members[at].op;
        let old = op.yielded(b).get(init - op.inputs(b).len()).expect("each init has a value");
        mappings[at].value(old)
    };
    let values: Values = group.inits().map(yielded).collect();
    Yield::build(b, &values);
}

/// What the body of `op` yields for its `result`.
fn yielded_for(ir: &Ir, op: StructuredOp, result: Value) -> Value {
    let mut pairs = op.results(ir).zip(op.yielded(ir));
    pairs.find(|pair| pair.0 == result).expect("the value is a result of the op").1
}

/// The members, each after those that it uses. As in MLIR, a later operand's come first.
fn producers_first(group: &Group) -> Vec<usize> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; group.members.len()]);
    let mut stack = vec![(0, false)];
    while let Some((member, is_ready)) = stack.pop() {
        if is_ready {
            order.push(member);
        } else if !std::mem::replace(&mut is_seen[member], true) {
            stack.push((member, true));
            let producers =
                group.members[member].elements().filter_map(|it| group.elements[it].member);
            stack.extend(producers.map(|producer| (producer, false)));
        }
    }
    order
}
