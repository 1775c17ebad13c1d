//! What general passes need to keep the debug instructions of a function true.

use smallvec::SmallVec;
use tessir_engine::interfaces::{DebugOp, DebugRole};
use tessir_engine::{Attr, Builder, Ir, Op, OpState, Type, Value};

use crate::debug_info::{DECLARE, INLINED_AT, VALUE, number};
use crate::instructions::GrammarOp;
use crate::{Constant, Undef};

pub(crate) const DEBUG_OP: DebugOp = DebugOp { role, describe, declare_part, forget };

// Positions among the arguments of a `DebugDeclare` or a `DebugValue`.
const SET: usize = 0;
const NUMBER: usize = 1;
const SUBJECT: usize = 3;

fn arguments(op: Op, ir: &Ir) -> SmallVec<[Attr; 8]> {
    GrammarOp::of(ir, op).expect("the op is an extended instruction").arguments(ir).collect()
}

/// The position among the operands of the pointer or the value, unless that is a symbol.
fn subject(op: Op, ir: &Ir) -> Option<usize> {
    let arguments = arguments(op, ir);
    let is_operand = *arguments.get(SUBJECT)? == Attr::UNIT;
    is_operand.then(|| arguments[..SUBJECT].iter().filter(|&&it| it == Attr::UNIT).count())
}

fn role(op: Op, ir: &Ir) -> Option<DebugRole> {
    let about = |role: fn(Value) -> DebugRole| Some(role(op.operand(ir, subject(op, ir)?)));
    let role = match number(op, ir)? {
        DECLARE => about(DebugRole::Declares),
        VALUE => about(DebugRole::Describes),
        INLINED_AT => Some(DebugRole::Detail),
        _ => None,
    };
    role.or(Some(DebugRole::Position))
}

/// Makes an instruction like `declaration` about `value`, with these `arguments` and one more `index`.
fn restate(
    declaration: Op,
    arguments: &[Attr],
    value: Value,
    index: Option<Value>,
    b: &mut Builder<'_>,
) {
    let mut state = OpState::of(b, declaration);
    state.location = b.location;
    state.operands[subject(declaration, b).expect("the op declares an operand")] = value;
    state.operands.extend(index);
    GrammarOp::set_arguments(b, &mut state, arguments);
    b.create(&state);
}

fn describe(declaration: Op, value: Value, b: &mut Builder<'_>) {
    let mut arguments = arguments(declaration, b);
    arguments[NUMBER] = Attr::int(b, Type::I32, VALUE.into());
    restate(declaration, &arguments, value, None, b);
}

/// Only the set for shaders can declare a part of a variable.
fn declare_part(declaration: Op, number: usize, pointer: Value, b: &mut Builder<'_>) {
    let mut arguments = arguments(declaration, b);
    if arguments[SET].as_bytes(b).is_some_and(|set| set.starts_with(b"NonSemantic.")) {
        arguments.push(Attr::UNIT);
        let index = Constant::int(b, Type::I32, number as i64);
        restate(declaration, &arguments, pointer, Some(index), b);
    }
}

fn forget(op: Op, ir: &mut Ir) {
    let position = subject(op, ir).expect("the op describes an operand");
    let ty = op.operand(ir, position).ty(ir);
    let unknown = Undef::build(&mut Builder::before(ir, op), ty).value(ir);
    ir.set_operand(op, position, unknown);
}
