//! Replacing the accesses with the values that they read and write.

use std::ops::Range;

use hashbrown::HashMap;
use tessir_engine::interfaces::{Branch, DebugOp, DebugRole};
use tessir_engine::{Block, Builder, Components, Flags, InsertPoint, Ir, Op, Value, Values};

use super::Variable;
use super::reaching::{DefinitionId, Definitions, Input, Origin, carrying};
use super::timeline::{Event, EventKind, Point, Timeline};
use crate::body::pointers::{Usage, address_of, replace_load, resolve, stored_value};

pub fn rewrite(ir: &mut Ir, variables: &[Variable], timeline: &Timeline, definitions: Definitions) {
    let mut rewriter = Rewriter {
        ir,
        variables,
        timeline,
        values: vec![None; definitions.all.len()],
        undefined: vec![None; variables.len()],
        declarations: vec![None; variables.len()],
        definitions: &definitions,
    };
    rewriter.add_arguments();
    // A load is replaced before any store that it dominates, so no value in the table goes stale.
    for (number, event) in timeline.events.iter().enumerate() {
        if variables[event.variable as usize].is_promoted {
            rewriter.replace(event, definitions.read[number], definitions.written[number]);
        }
    }
    rewriter.describe_arguments();
    rewriter.pass_inputs();
    for (number, _) in (0..).zip(variables).filter(|it| it.1.is_promoted) {
        rewriter.erase(number);
    }
}

struct Rewriter<'a> {
    ir: &'a mut Ir,
    variables: &'a [Variable],
    timeline: &'a Timeline,
    definitions: &'a Definitions,
    /// The value of each definition, unless it is undefined or is not needed.
    values: Vec<Option<Value>>,
    /// For each variable: its undefined value, and the first debug op that declares it with the
    /// points which that dominates.
    undefined: Vec<Option<Value>>,
    declarations: Vec<Option<(Op, Range<Point>)>>,
}

impl Rewriter<'_> {
    fn add_arguments(&mut self) {
        let (ir, timeline) = (&mut *self.ir, self.timeline);
        for (it, value) in self.definitions.all.iter().zip(&mut self.values) {
            let Variable { op, ty, .. } = self.variables[it.variable as usize];
            let location = op.location(ir);
            *value = match it.origin {
                _ if !it.is_needed => None,
                Origin::Event(_) => None,
                Origin::Join(span) => {
                    Some(ir.add_argument(timeline.span(span).block, ty, location))
                }
                Origin::Result(holder) => {
                    Some(ir.add_result(timeline.holders[holder as usize].op, ty))
                }
                Origin::Carried(region, _) => {
                    region.entry(ir).map(|entry| ir.add_argument(entry, ty, location))
                }
            };
        }
    }

    fn value(&mut self, variable: u32, definition: Option<DefinitionId>) -> Value {
        definition.and_then(|id| self.values[id as usize]).unwrap_or_else(|| {
            let Variable { op, slot, ty, .. } = self.variables[variable as usize];
            let make = || (slot.undefined)(&mut Builder::before(self.ir, op), ty);
            *self.undefined[variable as usize].get_or_insert_with(make)
        })
    }

    fn replace(&mut self, event: &Event, read: DefinitionId, written: DefinitionId) {
        let Event { op, variable, point, .. } = *event;
        let slot = self.variables[variable as usize].slot;
        let path = |ir: &Ir| resolve(address_of(op, ir).expect("an access has an address"), ir).1;
        match event.kind {
            EventKind::Allocate => self.values[written as usize] = (slot.initial)(op, self.ir),
            EventKind::Load if !op.is_used(self.ir) => self.ir.erase_op(op),
            EventKind::Load => {
                let mut value = self.value(variable, Some(read));
                if let Some(composites) = &slot.composites
                    && let path = path(self.ir)
                    && !path.is_empty()
                {
                    value = (composites.extract)(&mut Builder::before(self.ir, op), value, &path);
                }
                replace_load(self.ir, op, value);
            }
            EventKind::Store | EventKind::Update => {
                let mut value = stored_value(op, self.ir);
                if let (EventKind::Update, Some(composites)) = (event.kind, &slot.composites) {
                    let (old, path) = (self.value(variable, Some(read)), path(self.ir));
                    value =
                        (composites.insert)(&mut Builder::before(self.ir, op), old, &path, value);
                }
                self.values[written as usize] = Some(value);
                if let Some(declaration) = self.declaration(variable, point) {
                    describe(&mut Builder::before(self.ir, op), declaration, value);
                }
                self.ir.erase_op(op);
            }
            EventKind::Declare => {
                let scope = point..self.timeline.span(event.span).end;
                self.declarations[variable as usize].get_or_insert((op, scope));
                if let Some(value) = self.values[read as usize] {
                    describe(&mut Builder::before(self.ir, op), op, value);
                }
            }
        }
    }

    fn declaration(&self, variable: u32, point: Point) -> Option<Op> {
        let (op, scope) = self.declarations[variable as usize].as_ref()?;
        scope.contains(&point).then_some(*op)
    }

    /// Tells a debugger about each new block argument and result.
    fn describe_arguments(&mut self) {
        for (it, value) in self.definitions.all.iter().zip(&self.values) {
            let Some((declaration, value)) = self.declaration(it.variable, it.start).zip(*value)
            else {
                continue;
            };
            let point = match (it.origin, value.defining_op(self.ir)) {
                (Origin::Event(_), _) => continue,
                (_, Some(holder)) => InsertPoint::After(holder),
                (_, None) => {
                    let block = value.block(self.ir).expect("an argument has a block");
                    let Some(point) = description_point(self.ir, block) else { continue };
                    point
                }
            };
            describe(&mut Builder::before(self.ir, declaration).at(point), declaration, value);
        }
    }

    /// Gives each op its new operands, in the order of the arguments or results that they are for.
    fn pass_inputs(&mut self) {
        let mut inputs: Vec<&Input> = self.definitions.inputs.iter().collect();
        inputs.sort_by_key(|input| input.target);
        let (mut ops, mut added) = (Vec::new(), HashMap::<_, (DefinitionId, Values)>::new());
        for &Input { op, successor, target, source } in inputs {
            let value = self.value(self.definitions.all[target as usize].variable, source);
            ops.push(op);
            let (last, values) = added.entry((op, successor)).or_insert((u32::MAX, Values::new()));
            // Two edges from one branch to one block pass the same.
            if std::mem::replace(last, target) != target {
                values.push(value);
            }
        }
        let mut done = Components::<Op, ()>::new();
        for op in ops.into_iter().filter(|&op| done.insert(op, ()).is_none()) {
            let values = |successor| added.get(&(op, successor)).map_or(&[][..], |it| &it.1);
            match op.interface::<Branch>(self.ir) {
                Some(branch) => branch.edit_operands(op, self.ir, |_, successor, passed| {
                    passed.extend_from_slice(values(Some(successor)))
                }),
                None if op.region_count(self.ir) > 0 => start_carrying(self.ir, op, values(None)),
                None => append_operands(self.ir, op, values(None)),
            }
        }
    }

    /// Erases what is left of a variable: its parts, its debug ops, and its accesses that never run.
    fn erase(&mut self, number: u32) {
        let variable = &self.variables[number as usize];
        for &(op, usage) in variable.uses.iter().rev() {
            if !self.ir.contains(op) {
                continue;
            }
            if usage != Usage::Load {
                self.ir.erase_op(op);
                continue;
            }
            let undefined = match op.result(self.ir, 0).ty(self.ir) {
                ty if ty == variable.ty => self.value(number, None),
                ty => (variable.slot.undefined)(&mut Builder::before(self.ir, op), ty),
            };
            self.ir.replace_op(op, &[undefined]);
        }
        self.ir.erase_op(variable.op);
    }
}

fn describe(b: &mut Builder<'_>, declaration: Op, value: Value) {
    let debug = declaration.interface::<DebugOp>(b).expect("a declaration is a debug op");
    (debug.describe)(declaration, value, b);
}

/// The place in `block` after its markers and its position in the source. There is none in a block
/// that only leaves its region, since that may have to be all that it does.
fn description_point(ir: &Ir, block: Block) -> Option<InsertPoint> {
    let is_leading =
        |op: &Op| op.has(ir, Flags::BLOCK_MARKER) || op.debug_role(ir) == Some(DebugRole::Position);
    let first = block.ops(ir).find(|op| !is_leading(op))?;
    let only_leaves = first.next(ir).is_none() && first.successor_count(ir) == 0;
    (!only_leaves).then_some(InsertPoint::Before(first))
}

fn append_operands(ir: &mut Ir, op: Op, values: &[Value]) {
    let operands: Values = op.operands(ir).chain(values.iter().copied()).collect();
    ir.set_operands(op, &operands);
}

/// Makes `values` the first that the loop `op` carries, or else what the regions that it lacks pass on.
fn start_carrying(ir: &mut Ir, op: Op, values: &[Value]) {
    let carrying = carrying(ir, op);
    if let Some(name) = carrying.inits {
        let group = op.def(ir).operand_group(name).expect("the op declares these operands");
        let inits: Values = op.operand_group(ir, group).chain(values.iter().copied()).collect();
        return ir.set_operand_group(op, name, &inits);
    }
    let missing: Vec<_> = op.regions(ir).filter(|it| it.is_empty(ir)).collect();
    (carrying.complete)(op, ir);
    for region in missing {
        if let Some(exit) = region.entry(ir).and_then(|block| block.last_op(ir)) {
            append_operands(ir, exit, values);
        }
    }
}
