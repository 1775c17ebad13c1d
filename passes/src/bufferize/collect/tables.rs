//! Adding tensors, their uses and the links between them to the [`Program`].

use tessir_engine::{Ir, Op, Result, Value, ValueRange};

use super::Collector;
use crate::bufferize::Relation;
use crate::bufferize::program::*;

impl Collector<'_> {
    pub(super) fn id(&mut self, ir: &Ir, value: Value) -> TensorId {
        if let Some(&id) = self.ids.get(value) {
            return id;
        }
        let id = next_id(&self.program.tensors);
        self.ids.insert(value, id);
        self.program.tensors.push(Tensor {
            value,
            ty: value.ty(ir),
            origin: Origin::Linked,
            defined: Time::NEVER,
            link: None,
            foreign_use: None,
        });
        id
    }

    /// Defines the tensors among `values` in the next step. `origin` is for those without a link.
    pub(super) fn define(
        &mut self,
        ir: &Ir,
        values: ValueRange<'_>,
        origin: impl Fn(&Ir, usize) -> Origin,
    ) -> Span {
        let (first, now) = (self.program.defined.len(), self.now());
        for (position, value) in super::tensors(ir, values) {
            let id = self.id(ir, value);
            let tensor = &mut self.program.tensors[id];
            tensor.defined = now;
            if tensor.link.is_none() {
                tensor.origin = origin(ir, position);
            }
            self.program.defined.push(id);
        }
        Span::since(first, &self.program.defined)
    }

    /// Adds an operand of the next step.
    pub(super) fn operand(
        &mut self,
        ir: &Ir,
        op: Op,
        position: usize,
        access: Access,
        reads: bool,
    ) -> Result<OperandId> {
        let (id, time) = (next_id(&self.program.operands), self.now());
        let tensor = self.id(ir, op.operand(ir, position));
        let Program { tensors, operands, scopes, links, .. } = &mut self.program;
        let defined = tensors[tensor].defined;
        if defined == Time::NEVER {
            return Err(op.error(
                ir,
                "cannot be bufferized: it comes before the definition of a tensor that it uses",
            ));
        }
        if access == Access::Foreign {
            tensors[tensor].foreign_use = Some(id);
        }
        let outermost = self.loops.partition_point(|&it| scopes[it].start < defined);
        operands.push(Operand {
            tensor,
            time,
            position: position as u32,
            access,
            reads,
            slice: SliceId::WHOLE,
            repeated_in: self.loops.get(outermost).copied(),
            links: Span::since(links.len(), links),
        });
        Ok(id)
    }

    /// Links the last operand that was added to `target`.
    pub(super) fn link(&mut self, ir: &Ir, source: OperandId, target: Value, relation: Relation) {
        let target = self.id(ir, target);
        let Program { tensors, operands, links, .. } = &mut self.program;
        let previous = tensors[target].link.replace(next_id(links));
        links.push(Link { source, target, relation, previous });
        operands[source].links.end += 1;
    }
}
