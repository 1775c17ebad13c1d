//! The instructions of the debug sets: stripping them, and keeping them true in an inlined body.

use tessir_engine::interfaces::{DebugInfo, FunctionLike};
use tessir_engine::{
    Attr, Builder, Context, InsertPoint, Ir, LocationKind, Mapping, Op, OpState, OpView, Region,
    Type, Value,
};

pub use crate::binary::annotations::NAME;
use crate::binary::annotations::{NAMELESS, SOURCES, STRINGS, STRUCT_NAMES, is_made_up};
use crate::grammar::{self, Class};
use crate::instructions::{Global, GrammarOp, is_extended};
use crate::opcode;

// The numbers of instructions, which are the same in each set that has them.
/// `DebugInfoNone`
pub const NONE: u32 = 0;
/// `DebugGlobalVariable`
pub const GLOBAL_VARIABLE: u32 = 18;
/// `DebugScope`
pub const SCOPE: u32 = 23;
/// `DebugNoScope`
pub const NO_SCOPE: u32 = 24;
/// `DebugInlinedAt`
pub const INLINED_AT: u32 = 25;
/// `DebugLocalVariable`
pub const LOCAL_VARIABLE: u32 = 26;
/// `DebugDeclare`
pub const DECLARE: u32 = 28;
/// `DebugValue`
pub const VALUE: u32 = 29;
/// `DebugExpression`
pub const EXPRESSION: u32 = 31;
/// `DebugFunctionDefinition`
pub const FUNCTION_DEFINITION: u32 = 101;
/// `DebugLine`
pub const LINE: u32 = 103;
/// `DebugNoLine`
pub const NO_LINE: u32 = 104;

pub(crate) const IN_FUNCTION: DebugInfo = DebugInfo { strip: strip_function };
pub(crate) const IN_MODULE: DebugInfo = DebugInfo { strip: strip_module };

/// The number of `op` in its debug set, if it is an instruction of one.
#[inline(always)]
pub fn number(op: Op, ir: &Ir) -> Option<u32> {
    let may_be_one = op.def(ir).opcode.is_some_and(is_extended) || op.is::<Global>(ir);
    if may_be_one { extended_number(op, ir) } else { None }
}

fn extended_number(op: Op, ir: &Ir) -> Option<u32> {
    if let Some(global) = op.cast::<Global>(ir) {
        let is_extended = is_extended(global.instruction(ir).opcode);
        return number_in(ir, global.arguments(ir).iter().copied()).filter(|_| is_extended);
    }
    number_in(ir, GrammarOp::of(ir, op)?.arguments(ir))
}

fn number_in(cx: &Context, mut arguments: impl Iterator<Item = Attr>) -> Option<u32> {
    let (set, number) = (arguments.next()?.as_bytes(cx)?, arguments.next()?.as_i64(cx)?);
    let is_debug = set.starts_with(b"NonSemantic.Shader.DebugInfo.")
        || matches!(set, b"OpenCL.DebugInfo.100" | b"DebugInfo");
    is_debug.then_some(number as u32)
}

/// The name that the source gave the symbol, variable or function `op`.
pub fn source_name(op: Op, ir: &Ir) -> Option<Attr> {
    let name = op.attr(ir, NAME).or_else(|| op.symbol_name(ir))?;
    name.as_bytes(ir).filter(|it| !it.is_empty() && !is_made_up(it)).and(Some(name))
}

/// Whether `op` is a `DebugInlinedAt` in a function. A binary has it outside.
pub(crate) fn is_call_site(op: Op, ir: &Ir) -> bool {
    number(op, ir) == Some(INLINED_AT)
}

fn strip_function(op: Op, ir: &mut Ir) {
    let function = FunctionLike::wrap(op);
    for position in 0..function.argument_types(ir).len() {
        if function.argument_attr(ir, position, NAME).is_some() {
            function.set_argument_attr(ir, position, NAME, None);
        }
    }
    let ops = op.walk(ir).collect();
    strip(ir, ops);
}

/// Symbols keep their names in the IR, so the module says that a binary does not.
fn strip_module(op: Op, ir: &mut Ir) {
    for name in [SOURCES, STRINGS, STRUCT_NAMES] {
        ir.set_attr(op, name, None);
    }
    ir.set_attr(op, NAMELESS, Attr::UNIT);
    let ops = op.region(ir, 0).ops(ir).collect();
    strip(ir, ops);
}

/// Erases the debug instructions among `ops` with what only they use, and the names of the others.
fn strip(ir: &mut Ir, ops: Vec<Op>) {
    let (debug, others): (Vec<Op>, Vec<Op>) = ops.into_iter().partition(|&op| {
        let instruction = op.def(ir).opcode.and_then(grammar::instruction);
        number(op, ir).is_some() || instruction.is_some_and(|it| it.class == Class::Debug)
    });
    for op in others {
        if op.dictionary(ir).is_some_and(|it| it.entry(ir, NAME).is_some()) {
            ir.set_attr(op, NAME, None);
        }
    }
    // What is no debug instruction can still use one.
    for op in debug.into_iter().rev() {
        if !op.is_used(ir) {
            erase_with_operands(ir, op);
        }
    }
}

/// Erases `op`, and the ops without operands that only it uses.
fn erase_with_operands(ir: &mut Ir, op: Op) {
    let sources: Vec<Op> = op.operands(ir).filter_map(|it| it.defining_op(ir)).collect();
    ir.erase_op(op);
    for source in sources {
        if ir.contains(source) && source.operands(ir).is_empty() && source.is_dead(ir) {
            ir.erase_op(source);
        }
    }
}

/// The `DebugScope` and the `DebugLine` that hold at some place in a block.
#[derive(Clone, Copy, Default)]
pub struct Position {
    /// The `DebugScope`.
    pub scope: Option<Op>,
    /// The `DebugLine`.
    pub line: Option<Op>,
}

impl Position {
    /// Moves past `op`, which is the instruction with this [`number`].
    pub fn advance(&mut self, op: Op, number: u32) {
        match number {
            SCOPE => self.scope = Some(op),
            NO_SCOPE => self.scope = None,
            LINE => self.line = Some(op),
            NO_LINE => self.line = None,
            _ => {}
        }
    }

    fn of(ir: &Ir, op: Op) -> Self {
        Self { scope: in_effect(ir, op, SCOPE, NO_SCOPE), line: in_effect(ir, op, LINE, NO_LINE) }
    }
}

/// Changes the debug instructions in `copy`, the body that is to replace `call`, to say where it is.
/// Without the `position` of the call, that takes a search of its block.
pub fn inline(ir: &mut Ir, call: Op, position: Option<Position>, copy: Region) {
    let ops: Vec<(Op, u32)> = copy.walk(ir).filter_map(|op| Some((op, number(op, ir)?))).collect();
    if ops.is_empty() {
        return;
    }
    let Position { scope, line } = position.unwrap_or_else(|| Position::of(ir, call));
    let site = scope.and_then(|scope| call_site(ir, call, scope, line));
    for (op, number) in ops {
        match (number, site) {
            (FUNCTION_DEFINITION, _) => erase_with_operands(ir, op),
            (DECLARE, _) if !op.operands(ir).get(1).is_none_or(|it| can_be_declared(it, ir)) => {
                erase_with_operands(ir, op)
            }
            // The second operand is the site, which those from an earlier inlining have already.
            (SCOPE | INLINED_AT, Some(site)) if op.operands(ir).len() == 1 => append(ir, op, site),
            _ => {}
        }
    }
    for op in [line, scope].into_iter().flatten() {
        ir.clone_op(op, InsertPoint::After(call), &mut Mapping::default());
    }
}

/// The instruction with the number `begins` that holds at `op`.
fn in_effect(ir: &Ir, op: Op, begins: u32, ends: u32) -> Option<Op> {
    let mut earlier = std::iter::successors(op.previous(ir), |op| op.previous(ir));
    let latest = earlier.find(|&op| number(op, ir).is_some_and(|it| it == begins || it == ends));
    latest.filter(|&op| number(op, ir) == Some(begins))
}

/// Whether `value` is a variable or a parameter.
fn can_be_declared(value: Value, ir: &Ir) -> bool {
    match value.defining_op(ir) {
        Some(op) => {
            matches!(op.def(ir).opcode, Some(opcode::Variable | opcode::UntypedVariableKHR))
        }
        None => value.block(ir).is_some_and(|block| block.is_entry(ir)),
    }
}

/// Makes the `DebugInlinedAt` for `call`, at which this `DebugScope` and `DebugLine` hold.
fn call_site(ir: &mut Ir, call: Op, scope: Op, line: Option<Op>) -> Option<Value> {
    let start = line.and_then(|it| it.operands(ir).get(1)?.constant(ir));
    let line = start.unwrap_or_else(|| match call.location(ir).kind(ir) {
        LocationKind::File { line, .. } => Attr::int(ir, Type::I32, line.into()),
        _ => Attr::int(ir, Type::I32, 0),
    });
    let mut arguments: Vec<Attr> = GrammarOp::of(ir, scope)?.arguments(ir).collect();
    arguments.splice(1..2, [Attr::int(ir, Type::I32, INLINED_AT.into()), line]);
    let mut state = OpState::of(ir, scope);
    GrammarOp::set_arguments(ir, &mut state, &arguments);
    ir.create_op(&state, InsertPoint::Before(call)).results(ir).next()
}

/// Gives the instruction `op` one more operand.
fn append(ir: &mut Ir, op: Op, operand: Value) {
    let Some(instruction) = GrammarOp::of(ir, op) else { return };
    let arguments: Vec<Attr> = instruction.arguments(ir).chain([Attr::UNIT]).collect();
    let mut state = OpState::of(ir, op);
    state.operands.push(operand);
    GrammarOp::set_arguments(ir, &mut state, &arguments);
    let builder = &mut Builder::before(ir, op);
    let longer = builder.create(&state);
    builder.replace_with(op, longer);
}
