//! Carrying out a [`Plan`], step by step.
//!
//! Once the step that defines a tensor is done, its users have its buffer for an operand. So each op
//! finds buffers when its turn comes, and one that stays on tensors gets them back then.

use hashbrown::HashMap;
use tessir_dialect::bufferization::{ToBuffer, ToTensor};
use tessir_dialect::{scf, vector};
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{Definition, InsertPoint, Op, Result, Type, Types, Use, Value};

use super::analysis::{Action, CarriedLayout, Plan};
use super::program::*;
use super::{BufferBuilder, Layout, models, types};

/// Rewrites the body of `function`, or of an op that is none. If `infers_results`, the function's
/// results get the types of the buffers that it returns.
pub(super) fn rewrite(
    b: BufferBuilder<'_>,
    program: &Program,
    plan: &Plan,
    function: Option<FunctionLike>,
    infers_results: bool,
) -> Result {
    let mut rewriter =
        Rewriter { b, program, plan, function, counterparts: HashMap::new(), returns: Vec::new() };
    for step in &program.steps {
        match *step {
            Step::Op { op, kind, operands, results } => rewriter.op(op, kind, operands, results)?,
            Step::Block { block, arguments } => {
                rewriter.retype(arguments, InsertPoint::Start(block))?
            }
            Step::Finish { op, results } => {
                rewriter.retype(results, InsertPoint::After(op))?;
                rewriter.b.go_before(op);
                models::finish(op, &mut rewriter.b);
            }
            Step::Open(_) | Step::Close(_) => {}
        }
    }
    function.map_or(Ok(()), |it| rewriter.finish_returns(it, infers_results))
}

struct Rewriter<'a> {
    b: BufferBuilder<'a>,
    program: &'a Program,
    plan: &'a Plan,
    function: Option<FunctionLike>,
    /// The buffer of a tensor that stays, or the tensor for a buffer that a foreign op uses.
    counterparts: HashMap<TensorId, Value>,
    returns: Vec<Op>,
}

impl Rewriter<'_> {
    fn op(&mut self, op: Op, kind: Kind, operands: Span, results: Span) -> Result {
        let (mut skipped, mut moved_view) = (None, None);
        for id in operands.ids::<OperandId>() {
            self.prepare(op, id)?;
            match self.plan.actions[id] {
                Action::Skip => skipped = Some(self.current(id)),
                Action::MoveView { copies } => moved_view = Some(copies),
                _ => {}
            }
        }
        let results = results.of(&self.program.defined);
        let has_foreign_use =
            results.iter().any(|&it| self.program.tensors[it].foreign_use.is_some());
        let next = (has_foreign_use || moved_view.is_some()).then(|| op.next(&self.b));
        let after = next.map(|it| {
            it.map_or_else(
                || InsertPoint::End(op.block(&self.b).expect("the op is in a block")),
                InsertPoint::Before,
            )
        });
        let first_use = moved_view.and_then(|_| op.result(&self.b, 0).uses(&self.b).next());
        if let (Some(kept), true) =
            (op.cast::<ToTensor>(&self.b), has_foreign_use && matches!(kind, Kind::Modelled(_)))
        {
            self.counterparts.insert(results[0], kept.tensor(&self.b));
            let (tensor, buffer) = (kept.tensor(&self.b), kept.buffer(&self.b));
            self.b.replace_uses(tensor, buffer);
            return Ok(());
        }
        self.b.go_before(op);
        match (kind, skipped) {
            (_, Some(dest)) => self.b.replace(op, &[dest][..results.len()]),
            (Kind::Modelled(model), _) => (model.rewrite)(op, &mut self.b)?,
            (Kind::Call(callee), _) => self.call(op, callee)?,
            (Kind::Return, _) => self.returns.push(op),
            (Kind::Flow | Kind::Foreign, _) => return Ok(()),
        }
        let Some(after) = after else { return Ok(()) };
        self.b.point = after;
        if let (Some(copies), Some(Use { op: user, position })) = (moved_view, first_use) {
            let view = user.operand(&self.b, position);
            let uses: Vec<Use> = view.uses(&self.b).collect();
            let new = self.new_buffer(view, copies)?;
            uses.into_iter().for_each(|it| self.b.set_operand(it.op, it.position, new));
        }
        results.iter().for_each(|&tensor| self.keep_tensor(tensor));
        Ok(())
    }

    /// What the op has for `operand` by now.
    fn current(&self, operand: OperandId) -> Value {
        let (op, position) = self.program.site(operand);
        op.operand(&self.b, position)
    }

    /// Gives `op` what the plan says for the operand `id`.
    fn prepare(&mut self, op: Op, id: OperandId) -> Result {
        let Operand { tensor, position, access, .. } = self.program.operands[id];
        let is_foreign = self.program.tensors[tensor].origin == Origin::Foreign;
        let action = self.plan.actions[id];
        if !is_foreign
            && !matches!(action, Action::Move { .. })
            && !matches!(access, Access::Foreign | Access::Repeat(_))
        {
            return Ok(());
        }
        let mut value = match (is_foreign, access == Access::Foreign) {
            (true, false) => self.buffer_of_foreign(tensor)?,
            (false, true) => self.counterparts[&tensor],
            _ => self.current(id),
        };
        // These hold nothing but the ops that they are about.
        let is_wrapper =
            |it: &Op| it.is::<vector::Mask>(&self.b) || it.is::<scf::InParallel>(&self.b);
        self.b.go_before(op.parent(&self.b).filter(is_wrapper).unwrap_or(op));
        if let Action::Move { copies } = action {
            value = self.new_buffer(value, copies)?;
        }
        if let Access::Repeat(carried) = access {
            let ty = self.program.tensors[carried].value.ty(&self.b);
            value = self.b.convert(value, ty)?;
        }
        self.b.set_operand(op, position as usize, value);
        Ok(())
    }

    fn new_buffer(&mut self, old: Value, copies: bool) -> Result<Value> {
        if copies { self.b.duplicate(old) } else { self.b.allocate_like(old) }
    }

    fn buffer_of_foreign(&mut self, id: TensorId) -> Result<Value> {
        if let Some(&buffer) = self.counterparts.get(&id) {
            return Ok(buffer);
        }
        let (Tensor { value, ty, .. }, b) = (&self.program.tensors[id], &mut self.b);
        b.location = value.location(b);
        b.point = match value.definition(b) {
            Definition::Result(op, _) => InsertPoint::After(op),
            Definition::Argument(block, _) => InsertPoint::Start(block),
        };
        let space = types::memory_space(b, *ty, b.options).unwrap_or_default();
        let ty = b.buffer_type(*ty, b.options.unknown_layout, space)?;
        let buffer = ToBuffer::build(b, ty, *value).buffer(b);
        self.counterparts.insert(id, buffer);
        Ok(buffer)
    }

    /// Makes a tensor of the buffer that `id` has just got, if an op needs one.
    fn keep_tensor(&mut self, id: TensorId) {
        let Tensor { ty, foreign_use: Some(operand), origin, .. } = self.program.tensors[id] else {
            return;
        };
        if origin != Origin::Foreign {
            let buffer = self.current(operand);
            self.counterparts.insert(id, ToTensor::build(&mut self.b, ty, buffer).tensor(&self.b));
        }
    }

    /// Makes buffers of `tensors`, which are passed to a block or to the end of an op.
    fn retype(&mut self, tensors: Span, after: InsertPoint) -> Result {
        let tensors = tensors.of(&self.program.defined);
        for &id in tensors {
            let Tensor { value, origin, .. } = self.program.tensors[id];
            let ty = match (origin, value.definition(&self.b), self.function) {
                (Origin::Foreign, ..) => continue,
                (Origin::Parameter { .. }, Definition::Argument(_, position), Some(function)) => {
                    function.argument_types(&self.b)[position]
                }
                _ => self.join(id)?,
            };
            self.b.set_type(value, ty);
        }
        self.b.point = after;
        for &id in tensors {
            self.b.location = self.program.tensors[id].value.location(&self.b);
            self.keep_tensor(id);
        }
        Ok(())
    }

    /// Chooses a type for the buffer of `tensor`, and converts each that is passed to it.
    fn join(&mut self, tensor: TensorId) -> Result<Type> {
        let sources = self.program.links_to(tensor).map(|link| self.program.site(link.source));
        self.b.location = self.program.tensors[tensor].value.location(&self.b);
        let mut ty = self.common_type(sources.clone())?.expect("the tensor has a link");
        match self.plan.layouts.get(&tensor) {
            None | Some(CarriedLayout::Kept) => {}
            Some(CarriedLayout::Packed) if types::is_packed(&self.b, ty) => {}
            Some(_) => ty = types::with_layout(&self.b, ty, Layout::FullyDynamic),
        }
        for (op, position) in sources {
            self.convert_operand(op, position, ty)?;
        }
        Ok(ty)
    }

    /// A type that each of `operands` can be cast to, if there are any.
    fn common_type(&self, operands: impl Iterator<Item = (Op, usize)>) -> Result<Option<Type>> {
        let b = &self.b;
        let mut types = operands.map(|(op, position)| op.operand(b, position).ty(b));
        let Some(first) = types.next() else { return Ok(None) };
        types.try_fold(first, |a, other| types::common(b, a, other)).map(Some).ok_or_else(|| {
            b.error("inconsistent memory space on the branches that give this tensor")
        })
    }

    fn convert_operand(&mut self, op: Op, position: usize, ty: Type) -> Result {
        self.b.go_before(op);
        let old = op.operand(&self.b, position);
        let new = self.b.convert(old, ty)?;
        self.b.set_operand(op, position, new);
        Ok(())
    }

    fn call(&mut self, op: Op, callee: Op) -> Result {
        let callee: FunctionLike = callee.cast(&self.b).expect("the callee is a function");
        for position in 0..op.operands(&self.b).len() {
            self.convert_operand(op, position, callee.argument_types(&self.b)[position])?;
        }
        for position in 0..op.results(&self.b).len() {
            let (result, ty) =
                (op.result(&self.b, position), callee.result_types(&self.b)[position]);
            self.b.set_type(result, ty);
        }
        Ok(())
    }

    fn finish_returns(&mut self, function: FunctionLike, infers_results: bool) -> Result {
        let returns = std::mem::take(&mut self.returns);
        let (inputs, outputs) = function.signature(&self.b);
        let (inputs, mut outputs) = (Types::from(inputs), Types::from(outputs));
        self.b.location = function.location(&self.b);
        for (position, ty) in outputs.iter_mut().enumerate() {
            if infers_results {
                *ty = self.common_type(returns.iter().map(|&op| (op, position)))?.unwrap_or(*ty);
            }
            for &op in &returns {
                self.convert_operand(op, position, *ty)?;
            }
        }
        function.set_signature(&mut self.b, &inputs, &outputs);
        Ok(())
    }
}
