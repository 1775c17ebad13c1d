//! The structured ops of linalg, on tensors and on buffers.

use tessir::Op;
use tessir::dialect::linalg::{Index, StructuredOp, map_of};

use super::affine::{datum, evaluate, points};
use super::control::Outcome;
use super::views::require;
use super::{Machine, Undefined};

impl Machine<'_> {
    /// Runs the loops in order. An op on tensors works on a copy of each init.
    pub(super) fn linalg_op(&mut self, op: Op) -> Outcome {
        let ir = self.ir;
        if let Some(index) = op.cast::<Index>(ir) {
            return Ok(vec![datum(self.counters[index.dim(ir) as usize])]);
        }
        let op = StructuredOp::of(op, ir).expect("the evaluator knows only structured ops");
        let maps: Vec<_> = op.indexing_maps(ir).into_iter().map(|it| map_of(ir, it)).collect();
        let (inits, mut layouts) = (op.inits(ir).positions(), Vec::new());
        let mut loops = vec![None; maps.first().map_or(0, |it| it.dims as usize)];
        for (position, operand) in op.operands(ir).enumerate() {
            let ty = operand.ty(ir);
            let mut layout = ty.shape(ir).map(|_| self.layout(operand)).transpose()?;
            if let Some(layout) = &mut layout {
                if ty.is_tensor(ir) && inits.contains(&position) {
                    *layout = self.duplicate(layout)?;
                }
                for (result, &size) in maps[position].results().zip(&layout.sizes) {
                    if let Some(counter) = result.as_dim() {
                        require(*loops[counter as usize].get_or_insert(size) == size)?;
                    }
                }
            }
            layouts.push(layout);
        }

        let loops: Vec<_> = loops.into_iter().map(|size| [0, size.unwrap(), 1]).collect();
        for point in points(&loops) {
            let (mut elements, mut places) = (Vec::new(), Vec::new());
            for ((operand, map), layout) in op.operands(ir).zip(&maps).zip(&layouts) {
                let indices = map.results().map(|it| evaluate(it, &point, &[]));
                let indices: Vec<_> = indices.collect::<Result<_, Undefined>>()?;
                elements.push(match layout {
                    Some(layout) => *self.at(layout, &indices)?,
                    None => self.values[&operand],
                });
                places.push(indices);
            }
            let outer = std::mem::replace(&mut self.counters, point);
            for (init, element) in inits.clone().zip(self.region(op.region(ir, 0), elements)?) {
                *self.at(layouts[init].as_ref().unwrap(), &places[init])? = element;
            }
            self.counters = outer;
        }
        let written = op.results(ir).zip(layouts.drain(inits).flatten());
        written.map(|(result, layout)| self.tensor(result, layout)).collect()
    }
}
