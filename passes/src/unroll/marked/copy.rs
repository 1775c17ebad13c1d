//! Making the copies of a loop's blocks.

use tessir_engine::{Block, Builder, InsertPoint, Ir, Mapping, Op, Use, Value, Values};

use super::{MarkedLoop, Plan, branch_of, invariant_op, markers, passed};
use crate::body::{after_markers, replace_with_jump};

impl MarkedLoop<'_> {
    pub(super) fn unroll(&self, ir: &mut Ir, plan: &Plan) {
        // The header may end or continue another construct, and that comes before all copies.
        let start = self.new_block(ir);
        let is_own = |op: Op| self.scope.markers().any(|it| it == op);
        for marker in markers(ir, self.header).filter(|&it| !is_own(it)).collect::<Vec<_>>() {
            ir.move_op(marker, InsertPoint::End(start));
        }
        self.merge_escaping(ir, &plan.escaping, start);
        let carried = self.carried(ir);
        for Use { op, position } in [self.entry, self.back_edge] {
            branch_of(ir, op).set_operands(op, ir, position, &[]);
        }
        ir.set_successor(self.entry.op, self.entry.position, start);

        // Each trip starts with an empty block, which the one before branches back to.
        let mut open = start;
        if plan.has_breaks {
            open = self.wrap(ir, open, self.merge);
        }
        let mut values: Values = carried.iter().map(|it| it.first).collect();
        let mut mapping = Mapping::default();
        for _ in 0..plan.trips {
            for (it, &value) in carried.iter().zip(&values) {
                mapping.map_value(it.argument, value);
            }
            open = self.copy_trip(ir, plan, open, &mut mapping);
            values = carried.iter().map(|it| mapping.value(it.next)).collect();
        }

        let last = plan.test.block(ir).expect("the test is in a block");
        if plan.has_continues && self.tree.dominates(self.continue_target, last) {
            open = self.wrap(ir, open, self.continue_target);
        }
        self.end_with_jump(ir, open, self.header);
        for (it, value) in carried.iter().zip(values) {
            ir.replace_uses(it.argument, value);
        }
        ir.erase_arguments(self.header, |_| true);
        decide(ir, plan.test, |successor| successor == self.merge);
        for marker in self.scope.markers() {
            ir.erase_op(marker);
        }
    }

    fn new_block(&self, ir: &mut Ir) -> Block {
        ir.insert_block(
            self.header.parent(ir).expect("the header is in a region"),
            Some(self.header),
        )
    }

    fn end_with_jump(&self, ir: &mut Ir, block: Block, target: Block) {
        let b = &mut Builder::before(ir, self.scope.header);
        (self.jump)(&mut b.at(InsertPoint::End(block)), target, &[]);
    }

    /// Makes the uses of `values` after the loop see those of the trip that has left it.
    fn merge_escaping(&self, ir: &mut Ir, values: &[Value], start: Block) {
        let (mut inner, mut outer) = (Values::new(), Values::new());
        for &value in values {
            if let Some(op) = invariant_op(ir, value) {
                ir.move_op(op, InsertPoint::End(start));
                continue;
            }
            let argument = ir.add_argument(self.merge, value.ty(ir), value.location(ir));
            ir.replace_uses_if(value, argument, |ir, at| self.is_outside(ir, at.op));
            inner.push(value);
            outer.push(argument);
        }
        if inner.is_empty() {
            return;
        }
        // The merge block may be the header of the next loop, whose back edge changes nothing.
        for edge in self.merge.uses(ir).collect::<Vec<_>>() {
            let mut all = passed(ir, edge).to_vec();
            all.extend_from_slice(if self.contains(edge.op.block(ir)) { &inner } else { &outer });
            branch_of(ir, edge.op).set_operands(edge.op, ir, edge.position, &all);
        }
    }

    /// Goes on from the `open` block with a loop that never goes round and ends at `merge`. Returns the
    /// header of that, which is open.
    fn wrap(&self, ir: &mut Ir, open: Block, merge: Block) -> Block {
        let region = open.parent(ir).expect("the block is in a region");
        let header = ir.insert_block(region, open.next(ir));
        let latch = ir.insert_block(region, Some(merge));
        self.end_with_jump(ir, open, header);
        let mapping = &mut Mapping::default();
        ir.clone_op(self.scope.header, InsertPoint::Start(header), mapping);
        for (marker, block) in [(self.scope.merge, merge), (self.scope.continue_target, latch)] {
            let marker = marker.expect("the loop has its markers");
            ir.clone_op(marker, after_markers(ir, block), mapping);
        }
        self.end_with_jump(ir, latch, header);
        header
    }

    /// Goes on from the `open` block with one whole trip, and returns the open block after that.
    fn copy_trip(&self, ir: &mut Ir, plan: &Plan, mut open: Block, mapping: &mut Mapping) -> Block {
        let first = if plan.has_continues || plan.has_breaks { self.new_block(ir) } else { open };
        let others = self.blocks()[1..].iter().map(|_| self.new_block(ir));
        let copies: Vec<Block> = [first].into_iter().chain(others).collect();
        for (&block, &copy) in self.blocks().iter().zip(&copies).skip(1) {
            mapping.map_block(block, copy);
            for argument in block.arguments(ir).to_vec() {
                mapping.map_value(
                    argument,
                    ir.add_argument(copy, argument.ty(ir), argument.location(ir)),
                );
            }
        }
        let next = self.new_block(ir);
        mapping.map_block(self.header, next);
        for (&block, &copy) in self.blocks().iter().zip(&copies) {
            let mut original = block.first_op(ir);
            while let Some(op) = original {
                original = op.next(ir);
                if self.scope.markers().all(|marker| marker != op) {
                    let copy = ir.clone_op(op, InsertPoint::End(copy), mapping);
                    if op == plan.test {
                        decide(ir, copy, |successor| successor != self.merge);
                    }
                }
            }
        }
        if plan.has_continues {
            open = self.wrap(ir, open, mapping.block(self.continue_target));
        }
        if first != open {
            self.end_with_jump(ir, open, first);
        }
        next
    }
}

/// Leaves `test` only its edge to the successor that `is_taken`.
fn decide(ir: &mut Ir, test: Op, is_taken: impl Fn(Block) -> bool) {
    let position = test.successors(ir).position(is_taken).expect("the test has both ways");
    let values = passed(ir, Use { op: test, position }).to_vec();
    replace_with_jump(ir, test, test.successor(ir, position), &values);
}
