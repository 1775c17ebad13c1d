//! Branches, loops and calls: the ops of `cf`, `func` and `scf`.

use super::{Datum, Host, Step, fault, print, unsupported};
use crate::dialect::scf::{self, Forall, Parallel, Reduce};
use crate::dialect::{Mixed, cf, func};
use crate::interfaces::Branch;
use crate::{Block, Op, OpView, Region, Result, Value};

/// A program that has this many calls under way is taken to recurse without end.
const MAX_FRAMES: usize = 100_000;

/// A call that has not returned.
pub struct Frame {
    call: Op,
    function: Op,
    /// The values of an earlier call of the function that has not returned either.
    saved: Vec<(Value, Datum)>,
}

pub fn step_for(name: &str) -> Option<Step> {
    Some(match name {
        "cf.assert" => assert,
        "cf.br" => |host, op| host.branch(op, 0),
        "cf.cond_br" => |host, op| host.branch(op, usize::from(!host.condition(op)?)),
        "cf.switch" => switch,
        "func.call" => |host, op| {
            let call = func::Call::wrap(op);
            let callee = host.symbols.get(call.callee(host.ir)).ok_or_else(unsupported)?;
            host.call(op, callee, host.all(call.arguments(host.ir)))
        },
        "func.call_indirect" => |host, op| {
            let &Datum::Function(callee) = host.operand(op, 0) else { return Err(unsupported()) };
            host.call(op, callee, host.all(func::CallIndirect::wrap(op).arguments(host.ir)))
        },
        "func.constant" => |host, op| {
            let function = host.symbols.get(func::Constant::wrap(op).value(host.ir));
            host.give(op, Datum::Function(function.ok_or_else(unsupported)?))
        },
        "func.return" => return_from_call,
        "scf.condition" => condition,
        "scf.execute_region" | "scf.while" => |host, op| {
            host.enter(op.region(host.ir, 0), host.all(op.operands(host.ir)));
            Ok(())
        },
        "scf.for" => |host, op| {
            let op = scf::For::wrap(op);
            host.run_trip(op, host.get(op.lower(host.ir)).clone(), host.all(op.inits(host.ir)))
        },
        "scf.forall" | "scf.parallel" => start_nest,
        "scf.forall.in_parallel" => |host, op| host.advance_nest(host.parent(op)),
        "scf.if" => |host, op| {
            host.enter(op.region(host.ir, usize::from(!host.condition(op)?)), []);
            Ok(())
        },
        "scf.index_switch" => |host, op| {
            let op = scf::IndexSwitch::wrap(op);
            host.enter(op.region_for(host.ir, host.index(op.flag(host.ir))?), []);
            Ok(())
        },
        "scf.reduce" => |host, op| host.reduce_from(Reduce::wrap(op), 0),
        "scf.reduce.return" => end_reduction,
        "scf.yield" => yield_to_parent,
        _ => return None,
    })
}

impl Host<'_> {
    /// Goes to the start of `region`, unless it is empty.
    pub(super) fn enter(&mut self, region: Region, arguments: impl IntoIterator<Item = Datum>) {
        if let Some(block) = region.entry(self.ir) {
            self.jump(block, arguments);
        }
    }

    /// Goes on after `op`, which has these results.
    pub(super) fn leave(&mut self, op: Op, results: impl IntoIterator<Item = Datum>) {
        self.set_all(op.results(self.ir), results);
        self.next = op.next(self.ir);
    }

    pub(super) fn parent(&self, op: Op) -> Op {
        op.parent(self.ir).expect("an op that runs is in a function")
    }

    fn jump(&mut self, block: Block, arguments: impl IntoIterator<Item = Datum>) {
        self.set_all(block.arguments(self.ir), arguments);
        self.next = block.first_op(self.ir);
    }

    /// Whether the first operand is true.
    fn condition(&self, op: Op) -> Result<bool> {
        Ok(!self.int(op.operand(self.ir, 0))?.is_zero())
    }

    fn branch(&mut self, op: Op, successor: usize) -> Result {
        let ir = self.ir;
        let passed =
            op.interface::<Branch>(ir).ok_or_else(unsupported)?.operands(op, ir, successor);
        self.jump(op.successor(ir, successor), self.all(passed));
        Ok(())
    }

    fn call(&mut self, call: Op, function: Op, arguments: Vec<Datum>) -> Result {
        let ir = self.ir;
        let body = function.cast::<func::Func>(ir).ok_or_else(unsupported)?.body(ir);
        if body.is_empty(ir) {
            return print::call_external(self, call, function);
        }
        if self.frames.len() == MAX_FRAMES {
            return Err(fault(format_args!("is nested in {MAX_FRAMES} other calls")));
        }
        let (activations, mut saved) = (self.activations.entry(function).or_default(), Vec::new());
        *activations += 1;
        if *activations > 1 {
            let ops = || function.walk(ir).chain([function]);
            let blocks = ops().flat_map(|it| it.regions(ir)).flat_map(|it| it.blocks(ir));
            let values =
                ops().flat_map(|it| it.results(ir)).chain(blocks.flat_map(|it| it.arguments(ir)));
            saved.extend(values.filter_map(|it| Some((it, self.values.remove(it)?))));
        }
        self.frames.push(Frame { call, function, saved });
        self.enter(body, arguments);
        Ok(())
    }

    /// Runs the trip in which the loop's variable is `variable`, or ends the loop.
    fn run_trip(&mut self, op: scf::For, variable: Datum, carried: Vec<Datum>) -> Result {
        let ir = self.ir;
        let Datum::Int(number) = &variable else { return Err(unsupported()) };
        let (upper, step, is_unsigned) =
            (self.int(op.upper(ir))?, self.int(op.step(ir))?, op.is_unsigned(ir));
        let order = if is_unsigned { number.ucmp(upper) } else { number.scmp(upper) };
        if order.is_ge() {
            self.leave(*op, carried);
        } else if step.is_zero() || !is_unsigned && step.is_negative() {
            return Err(step_is_not_positive());
        } else {
            self.enter(op.body(ir), [variable].into_iter().chain(carried));
        }
        Ok(())
    }

    /// The lower bound, upper bound and step of each loop of an `scf.parallel` or an `scf.forall`.
    fn bounds(&self, op: Op) -> Result<Vec<[i64; 3]>> {
        let ir = self.ir;
        let read = |[lower, upper, step]: [Mixed; 3]| {
            Ok([self.mixed(lower)?, self.mixed(upper)?, self.mixed(step)?])
        };
        match op.cast::<Parallel>(ir) {
            Some(op) => op.dimensions(ir).map(|it| read(it.map(Mixed::Dynamic))).collect(),
            None => Forall::wrap(op).dimensions(ir).map(read).collect(),
        }
    }

    pub(super) fn mixed(&self, index: Mixed) -> Result<i64> {
        match index {
            Mixed::Static(number) => Ok(number),
            Mixed::Dynamic(value) => self.index(value),
        }
    }

    /// Runs the next iteration of a nest in row-major order, or ends the nest.
    fn advance_nest(&mut self, op: Op) -> Result {
        let (ir, body) = (self.ir, op.region(self.ir, 0));
        for (variable, [lower, upper, step]) in body.arguments(ir).zip(self.bounds(op)?).rev() {
            let next = self.index(variable)?.checked_add(step).filter(|&it| it < upper);
            self.values.insert(variable, Datum::index(next.unwrap_or(lower)));
            if next.is_some() {
                self.enter(body, []);
                return Ok(());
            }
        }
        self.leave(op, []);
        Ok(())
    }

    /// Runs the reductions from `position` on. The loop's results are what has been reduced so far.
    fn reduce_from(&mut self, op: Reduce, position: usize) -> Result {
        let (ir, parallel) = (self.ir, self.parent(*op));
        let Some(value) = op.values(ir).get(position) else { return self.advance_nest(parallel) };
        let pair = [parallel.result(ir, position), value].map(|it| self.get(it).clone());
        self.enter(op.region(ir, position), pair);
        Ok(())
    }
}

fn step_is_not_positive() -> crate::Error {
    fault("has a step that is not positive")
}

fn assert(host: &mut Host<'_>, op: Op) -> Result {
    if host.condition(op)? {
        return Ok(());
    }
    Err(fault(format_args!(
        "failed: {}",
        String::from_utf8_lossy(cf::Assert::wrap(op).msg(host.ir))
    )))
}

fn switch(host: &mut Host<'_>, op: Op) -> Result {
    let (ir, switch) = (host.ir, cf::Switch::wrap(op));
    let (flag, cases) =
        (host.int(switch.flag(ir))?, switch.case_values(ir).and_then(|it| it.as_dense(ir)?.ints()));
    let case = cases.into_iter().flatten().position(|it| it == *flag);
    host.branch(op, case.map_or(0, |case| case + 1))
}

fn return_from_call(host: &mut Host<'_>, op: Op) -> Result {
    let results = host.all(op.operands(host.ir));
    let Some(Frame { call, function, saved }) = host.frames.pop() else {
        host.results = results;
        return Ok(());
    };
    host.activations.entry(function).and_modify(|count| *count -= 1);
    for (value, datum) in saved {
        host.values.insert(value, datum);
    }
    host.leave(call, results);
    Ok(())
}

fn condition(host: &mut Host<'_>, op: Op) -> Result {
    let (ir, parent) = (host.ir, scf::While::wrap(host.parent(op)));
    let values = host.all(scf::Condition::wrap(op).values(ir));
    if host.condition(op)? {
        host.enter(parent.after(ir), values);
    } else {
        host.leave(*parent, values);
    }
    Ok(())
}

pub fn yield_to_parent(host: &mut Host<'_>, op: Op) -> Result {
    let (ir, parent) = (host.ir, host.parent(op));
    let values = host.all(op.operands(ir));
    if let Some(parent) = parent.cast::<scf::While>(ir) {
        host.enter(parent.before(ir), values);
    } else if let Some(parent) = parent.cast::<scf::For>(ir) {
        let (variable, step) = (host.int(parent.variable(ir))?, host.int(parent.step(ir))?);
        let (next, overflows) = if parent.is_unsigned(ir) {
            variable.overflowing_uadd(step)
        } else {
            variable.overflowing_sadd(step)
        };
        if !overflows {
            return host.run_trip(parent, next.into(), values);
        }
        host.leave(*parent, values);
    } else {
        host.leave(parent, values);
    }
    Ok(())
}

fn start_nest(host: &mut Host<'_>, op: Op) -> Result {
    let (ir, bounds) = (host.ir, host.bounds(op)?);
    match op.cast::<Parallel>(ir) {
        Some(op) => host.set_all(op.outputs(ir), host.all(op.inits(ir))),
        None if op.results(ir).is_empty() => {}
        None => return Err(unsupported()),
    }
    if bounds.iter().any(|[lower, upper, _]| lower >= upper) {
        return Ok(());
    }
    if bounds.iter().any(|&[.., step]| step <= 0) {
        return Err(step_is_not_positive());
    }
    host.enter(op.region(ir, 0), bounds.iter().map(|&[lower, ..]| Datum::index(lower)));
    Ok(())
}

fn end_reduction(host: &mut Host<'_>, op: Op) -> Result {
    let (ir, reduce) = (host.ir, host.parent(op));
    let position = op.parent_region(ir).expect("the op is in a reduction").position(ir);
    host.values.insert(host.parent(reduce).result(ir, position), host.operand(op, 0).clone());
    host.reduce_from(Reduce::wrap(reduce), position + 1)
}
