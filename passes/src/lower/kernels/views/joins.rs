//! Passing views through selects, branches and loops.
//!
//! The value that was the memref becomes the number of its buffer. Its other numbers are added after
//! all values, in the same order where they are passed and where they arrive.

use tessir_dialect::{Mixed, arith};
use tessir_engine::{Builder, Ir, Op, OpView, Result, Type, Value, Values};

use super::Flattener;
use super::layout::{View, dynamic_extents};
use super::origins::{Origin, cannot_choose};

impl Flattener {
    /// The number of the buffer of the memref `value`, and then its other numbers.
    fn send(&self, b: &mut Builder<'_>, op: Op, value: Value) -> Result<Values> {
        let ty = self.origins.type_of(b, value);
        let mut view = self.views.get(&value).ok_or_else(|| cannot_choose(op, b, ty))?.clone();
        let mut numbers = Values::from_elem(view.buffer.to_value(b), 1);
        if self.origins.moves_starts {
            numbers.push(view.start.to_value(b));
        }
        for extent in dynamic_extents(b, ty) {
            numbers.push(view.extent(extent).to_value(b));
        }
        Ok(numbers)
    }

    /// Makes a view of the memref `value`, from the number of a buffer and those that `next` gives.
    fn receive(
        &mut self,
        ir: &mut Ir,
        value: Value,
        buffer: Value,
        mut next: impl FnMut(&mut Ir) -> Value,
    ) {
        let (ty, origin) = (value.ty(ir), self.origins.of_value[&value]);
        let mut view = match self.origins.buffers_of(origin)[..] {
            [only] => View::of_type(ir, ty, Origin::Buffer(only), Mixed::Static(only as i64)),
            _ => View::of_type(ir, ty, origin, Mixed::Dynamic(buffer)),
        };
        if self.origins.moves_starts {
            view.start = Mixed::Dynamic(next(ir));
        }
        for extent in dynamic_extents(ir, ty) {
            *view.extent(extent) = Mixed::Dynamic(next(ir));
        }
        self.views.insert(value, view);
    }

    pub(super) fn rewrite_poison(&mut self, b: &mut Builder<'_>, op: Op) -> Result {
        let (value, any) = (op.result(b, 0), Mixed::Static(0).to_value(b));
        self.receive(b, value, any, |_| any);
        Ok(())
    }

    pub(super) fn rewrite_select(&mut self, b: &mut Builder<'_>, op: Op) -> Result {
        let select = arith::Select::wrap(op);
        let (condition, result) = (select.condition(b), select.result(b));
        let [yes, no] = [1, 2].map(|position| op.operand(b, position));
        let pairs = self.send(b, op, yes)?.into_iter().zip(self.send(b, op, no)?);
        let chosen: Values =
            pairs.map(|(yes, no)| arith::Select::build(b, condition, yes, no).result(b)).collect();
        let mut rest = chosen[1..].iter();
        self.receive(b, result, chosen[0], |_| *rest.next().expect("both have its type"));
        Ok(())
    }

    pub(super) fn rewrite_branch(&mut self, b: &mut Builder<'_>, op: Op) -> Result {
        let mut operands = op.operands(b).to_vec();
        for position in 0..operands.len() {
            if self.origins.type_of(b, operands[position]).is_memref(b) {
                let numbers = self.send(b, op, operands[position])?;
                operands[position] = numbers[0];
                operands.extend_from_slice(&numbers[1..]);
            }
        }
        b.set_operands(op, &operands);

        let (results, location) = (op.results(b).to_vec(), b.location);
        self.receive_in_place(b, &results, |ir| ir.add_result(op, Type::INDEX));
        for block in op.regions(b).filter_map(|region| region.entry(b)).collect::<Vec<_>>() {
            let arguments = block.arguments(b).to_vec();
            self.receive_in_place(b, &arguments, |ir| {
                ir.add_argument(block, Type::INDEX, location)
            });
        }
        Ok(())
    }

    fn receive_in_place(
        &mut self,
        ir: &mut Ir,
        values: &[Value],
        mut add: impl FnMut(&mut Ir) -> Value,
    ) {
        for &value in values {
            if value.ty(ir).is_memref(ir) {
                self.receive(ir, value, value, &mut add);
                ir.set_type(value, Type::INDEX);
            }
        }
    }
}
