//! An op for each instruction of the grammar, declared at compile time.
//!
//! `OpDPdx` is `spirv.OpDPdx`, and the extended instructions are `spirv.OpGL.Fma` and
//! `spirv.OpCL.fma`. Where an op is declared for the instruction, the one here is only its alias in
//! [the regular form](super::regular_form).

use tessir_engine::analysis::SymbolTable;
use tessir_engine::constraints::ArrayAttr;
use tessir_engine::{
    Arity, Attr, AttrSpec, Context, Folded, Folder, Ir, Op, OpDef, OpState, Result, Trait,
    ValueSpec,
};

use super::{arguments, effects, regular_form};
use crate::constraints::SPIRV_TYPE;
use crate::grammar::tables::core::CORE;
use crate::grammar::tables::extended::{CL_SET, GL_SET};
use crate::grammar::{self, Class, Instruction};
use crate::opcode;

const ARGUMENTS: &str = "arguments";

/// An op made from the grammar. It is an instruction that has no declared op, or one that computes
/// what that op has as an attribute, such as a scope that is not a plain constant.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct GrammarOp(Op);

impl GrammarOp {
    /// The op or the alias that the grammar gives the instruction with this opcode.
    pub(crate) fn def_of(opcode: u32) -> Option<&'static OpDef> {
        Some(&DEFS[DEFS.binary_search_by_key(&Some(opcode), |def| def.opcode).ok()?])
    }

    /// Whether `def` is made from the grammar.
    pub fn declares(def: &OpDef) -> bool {
        DEFS.as_ptr_range().contains(&std::ptr::from_ref(def))
    }

    /// `op`, if it is made from the grammar.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        Self::declares(op.def(ir)).then_some(Self(op))
    }

    /// The instruction that the op is.
    pub fn instruction(self, ir: &Ir) -> &'static Instruction {
        instruction_of(self.0.def(ir))
    }

    /// The instruction's operands, where each `unit` is the op's next operand.
    pub fn arguments(self, ir: &Ir) -> impl Iterator<Item = Attr> {
        let stored = self.stored_arguments(ir);
        let implied = if stored.is_some() { 0 } else { self.0.operands(ir).len() };
        stored.unwrap_or_default().iter().copied().chain(std::iter::repeat_n(Attr::UNIT, implied))
    }

    /// Sets the arguments of an op that is being made.
    pub(crate) fn set_arguments(cx: &Context, state: &mut OpState, arguments: &[Attr]) {
        state.set_declared_attr(cx, 0, Self::stored(cx, arguments));
    }

    /// The attribute that holds `arguments`. There is none if all are `unit`.
    pub(super) fn stored(cx: &Context, arguments: &[Attr]) -> Option<Attr> {
        arguments.iter().any(|&argument| argument != Attr::UNIT).then(|| Attr::array(cx, arguments))
    }

    fn stored_arguments(self, ir: &Ir) -> Option<&[Attr]> {
        self.0.stored_attr(ir, 0)?.as_array(ir)
    }
}

pub(super) fn instruction_of(def: &OpDef) -> &'static Instruction {
    def.opcode.and_then(grammar::instruction).expect("the op is an instruction")
}

/// Whether the instruction with this opcode ends a block.
pub const fn is_terminator(opcode: u32) -> bool {
    matches!(
        opcode,
        opcode::Branch
            ..=opcode::Unreachable
                | opcode::TerminateInvocation
                | opcode::IgnoreIntersectionKHR
                | opcode::TerminateRayKHR
                | opcode::EmitMeshTasksEXT
                | opcode::AbortKHR
    )
}

const fn has_op(instruction: &Instruction) -> bool {
    let is_type = matches!(instruction.name.as_bytes(), [b'O', b'p', b'T', b'y', b'p', b'e', ..]);
    !is_type
        && !matches!(instruction.class, Class::ConstantCreation | Class::Annotation)
        && !matches!(
            instruction.opcode,
            opcode::Undef
                | opcode::Name..=opcode::Line
                | opcode::NoLine
                | opcode::ExtInstImport
                | opcode::MemoryModel
                | opcode::Function..=opcode::FunctionEnd
                | opcode::Phi..=opcode::Switch
                | opcode::GraphConstantARM
                | opcode::GraphARM..=opcode::GraphEndARM
        )
}

const INSTRUCTIONS: usize = CORE.len() + GL_SET.len() + CL_SET.len();

/// The instruction at this position of the whole grammar, and what precedes its name.
const fn nth(position: usize) -> (&'static Instruction, &'static str) {
    if position < CORE.len() {
        (&CORE[position], "spirv.")
    } else if position < CORE.len() + GL_SET.len() {
        (&GL_SET[position - CORE.len()], "spirv.OpGL.")
    } else {
        (&CL_SET[position - CORE.len() - GL_SET.len()], "spirv.OpCL.")
    }
}

/// Runs the body, at compile time, for each instruction that has an op.
macro_rules! for_each_op {
    (|$instruction:pat_param, $prefix:pat_param| $body:block) => {
        let mut position = 0;
        while position < INSTRUCTIONS {
            if has_op(nth(position).0) {
                let ($instruction, $prefix) = nth(position);
                $body
            }
            position += 1;
        }
    };
}

/// The number of ops, and the length of all their names.
const SIZES: (usize, usize) = {
    let (mut count, mut bytes) = (0, 0);
    for_each_op!(|instruction, prefix| {
        count += 1;
        bytes += prefix.len() + instruction.name.len();
    });
    (count, bytes)
};

static NAMES: [u8; SIZES.1] = {
    let mut names = [0; SIZES.1];
    let mut rest = names.as_mut_slice();
    for_each_op!(|instruction, prefix| {
        let (name, after) = rest.split_at_mut(prefix.len() + instruction.name.len());
        let (start, end) = name.split_at_mut(prefix.len());
        start.copy_from_slice(prefix.as_bytes());
        end.copy_from_slice(instruction.name.as_bytes());
        rest = after;
    });
    names
};

/// In order of opcode.
static DEFS: [OpDef; SIZES.0] = {
    let mut defs = [const { OpDef::new("") }; SIZES.0];
    let (mut count, mut names) = (0, NAMES.as_slice());
    for_each_op!(|instruction, prefix| {
        let name;
        (name, names) = names.split_at(prefix.len() + instruction.name.len());
        let Ok(name) = str::from_utf8(name) else { panic!("names are text") };
        declare(&mut defs[count], name, instruction);
        count += 1;
    });
    defs
};

pub(crate) static OPS: [&OpDef; SIZES.0] = {
    let (mut ops, mut position) = ([&DEFS[0]; SIZES.0], 0);
    while position < ops.len() {
        ops[position] = &DEFS[position];
        position += 1;
    }
    ops
};

const fn declare(def: &mut OpDef, name: &'static str, instruction: &Instruction) {
    (def.name, def.opcode) = (name, Some(instruction.opcode));
    def.operands =
        &[ValueSpec { name: "operands", arity: Arity::Variadic, constraint: &SPIRV_TYPE }];
    if instruction.has_result || matches!(instruction.class, Class::Extended) {
        def.results = &[ValueSpec { name: "result", arity: Arity::One, constraint: &SPIRV_TYPE }];
    }
    def.attributes = const { &[AttrSpec::new::<ArrayAttr>(ARGUMENTS, false)] };

    def.add_traits(const { &[Trait::Alias(regular_form::resolve_read)] });
    def.add_traits(effects::traits(instruction));
    def.parse = Some(regular_form::parse);
    def.print_outline = Some(regular_form::print);
    def.verify_outline = Some(|op| regular_form::check(op).map_err(|message| op.error(message)));
    if instruction.opcode == opcode::CopyObject {
        def.fold = Some(fold_copy);
    }
    if instruction.opcode == opcode::ExtInst {
        def.add_interfaces(&[&crate::debug_ops::DEBUG_OP]);
    }
    def.verify_symbol_uses = Some(verify_symbols);
}

/// A copy is its operand, unless it is there to be decorated.
fn fold_copy(op: Op, ir: &Folder<'_>) -> Option<Folded> {
    op.operands(ir).next().filter(|_| op.dictionary(ir).is_none()).map(Folded::Value)
}

fn verify_symbols(op: Op, ir: &Ir, symbols: &SymbolTable) -> Result {
    let arguments = GrammarOp(op).stored_arguments(ir).unwrap_or_default();
    let unknown = arguments::unknown_symbol(ir, arguments, |name| symbols.get(name).is_some());
    unknown.map_or(Ok(()), |message| Err(op.error(ir, message)))
}
