//! The instructions of `NonSemantic.Shader.DebugInfo`.

use super::extended::Set;
use super::index::Index;
use super::visit::Visit;
use super::{Check, require};
use crate::binary::words::Instruction;
use crate::opcode as op;
use Takes::*;

const COMPILATION_UNIT: u32 = 1;
const TYPE_BASIC: u32 = 2;
const TYPE_VECTOR: u32 = 6;
const TYPE_COMPOSITE: u32 = 10;
const TYPE_TEMPLATE: u32 = 14;
const FUNCTION: u32 = 20;
const LEXICAL_BLOCK: u32 = 21;
const SCOPE: u32 = 23;
const NO_SCOPE: u32 = 24;
const INLINED_AT: u32 = 25;
const LOCAL_VARIABLE: u32 = 26;
const DECLARE: u32 = 28;
const VALUE: u32 = 29;
const OPERATION: u32 = 30;
const EXPRESSION: u32 = 31;
pub(super) const SOURCE: u32 = 35;
const FUNCTION_DEFINITION: u32 = 101;
pub(super) const LINE: u32 = 103;
pub(super) const NO_LINE: u32 = 104;
const TYPE_MATRIX: u32 = 108;

/// The last version of the set that is known here. A later one can have more instructions.
const LAST_VERSION: u32 = 101;

/// What an operand must be.
#[derive(Clone, Copy)]
enum Takes {
    Any,
    Text,
    /// A constant of 32 bits without a sign.
    Number,
    /// The description of a type.
    Type,
    /// A unit, a function, a block or a composite type.
    Scope,
    /// The instruction of the set that has this number.
    Own(u32),
    /// A core instruction with one of these opcodes.
    Core(&'static [u32]),
}

const FILE: Takes = Own(SOURCE);

/// The name of the instruction `number`, the operands that it must have, and those that may
/// follow. The last of those repeats if there is a `true`.
#[rustfmt::skip]
fn operands_of(number: u32) -> Option<(&'static str, &'static [Takes], &'static [Takes], bool)> {
    Some(match number {
        0 => ("DebugInfoNone", &[], &[], false),
        COMPILATION_UNIT => ("DebugCompilationUnit", &[Number, Number, FILE, Number], &[], false),
        TYPE_BASIC => ("DebugTypeBasic", &[Text, Number, Number, Any], &[Any], false),
        3 => ("DebugTypePointer", &[Any, Number, Number], &[], false),
        4 => ("DebugTypeQualifier", &[Any, Number], &[], false),
        5 => ("DebugTypeArray", &[Type], &[Any], true),
        TYPE_VECTOR => ("DebugTypeVector", &[Own(TYPE_BASIC), Number], &[], false),
        7 => ("DebugTypedef", &[Text, Any, FILE, Number, Number, Scope], &[], false),
        8 => ("DebugTypeFunction", &[Number, Any], &[Any], true),
        9 => ("DebugTypeEnum", &[Text, Any, FILE, Number, Number, Scope, Number, Number], &[Any], true),
        TYPE_COMPOSITE => ("DebugTypeComposite", &[Text, Number, FILE, Number, Number, Scope, Text, Any, Number], &[Any], true),
        11 => ("DebugTypeMember", &[Text, Type, FILE, Number, Number, Any, Any, Number], &[Any], false),
        12 => ("DebugTypeInheritance", &[Any, Any, Any, Any], &[], false),
        13 => ("DebugTypePtrToMember", &[Any, Any], &[], false),
        TYPE_TEMPLATE => ("DebugTypeTemplate", &[Any], &[Any], true),
        15 => ("DebugTypeTemplateParameter", &[Text, Any, Any, FILE, Number, Number], &[], false),
        16 => ("DebugTypeTemplateTemplateParameter", &[Text, Text, FILE, Number, Number], &[], false),
        17 => ("DebugTypeTemplateParameterPack", &[Text, FILE, Number, Number], &[Any], true),
        18 => ("DebugGlobalVariable", &[Text, Type, FILE, Number, Number, Scope, Text, Any, Number], &[Any], false),
        19 => ("DebugFunctionDeclaration", &[Text, Type, FILE, Number, Number, Scope, Text, Number], &[], false),
        FUNCTION => ("DebugFunction", &[Text, Type, FILE, Number, Number, Scope, Text, Number, Number], &[Own(19)], false),
        LEXICAL_BLOCK => ("DebugLexicalBlock", &[FILE, Number, Number, Scope], &[Text], false),
        22 => ("DebugLexicalBlockDiscriminator", &[FILE, Number, Any], &[], false),
        SCOPE => ("DebugScope", &[Scope], &[Own(INLINED_AT)], false),
        NO_SCOPE => ("DebugNoScope", &[], &[], false),
        INLINED_AT => ("DebugInlinedAt", &[Number, Scope], &[Own(INLINED_AT)], false),
        LOCAL_VARIABLE => ("DebugLocalVariable", &[Text, Type, FILE, Number, Number, Scope, Number], &[Number], false),
        27 => ("DebugInlinedVariable", &[Any, Any], &[], false),
        DECLARE => ("DebugDeclare", &[Own(LOCAL_VARIABLE), Core(&[op::Variable, op::FunctionParameter]), Own(EXPRESSION)], &[Any], true),
        VALUE => ("DebugValue", &[Own(LOCAL_VARIABLE), Any, Own(EXPRESSION)], &[Any], true),
        OPERATION => ("DebugOperation", &[Number], &[Number], true),
        EXPRESSION => ("DebugExpression", &[], &[Own(OPERATION)], true),
        32 => ("DebugMacroDef", &[Any, Any, Any], &[Any], false),
        33 => ("DebugMacroUndef", &[Any, Any, Any], &[], false),
        34 => ("DebugImportedEntity", &[Any, Any, Any, Any, Any, Any, Any], &[], false),
        SOURCE => ("DebugSource", &[Text], &[Text], false),
        FUNCTION_DEFINITION => ("DebugFunctionDefinition", &[Own(FUNCTION), Core(&[op::Function])], &[], false),
        102 => ("DebugSourceContinued", &[Text], &[], false),
        LINE => ("DebugLine", &[FILE, Number, Number, Number, Number], &[], false),
        NO_LINE => ("DebugNoLine", &[], &[], false),
        105 => ("DebugBuildIdentifier", &[Text, Number], &[], false),
        106 => ("DebugStoragePath", &[Text], &[], false),
        107 => ("DebugEntryPoint", &[Own(FUNCTION), Own(COMPILATION_UNIT), Text, Text], &[], false),
        TYPE_MATRIX => ("DebugTypeMatrix", &[Own(TYPE_VECTOR), Number, Any], &[], false),
        109 => ("DebugTypeVectorIdEXT", &[Type, Any], &[], false),
        110 => ("DebugTypeCooperativeMatrixKHR", &[Type, Any, Any, Any, Any], &[], false),
        _ => return None,
    })
}

impl Index<'_> {
    pub fn check_debug_info(&self, inst: Instruction<'_>, version: u32, visit: &Visit) -> Check {
        let Some((name, required, optional, repeats)) = operands_of(inst.word(3)) else {
            require!(version > LAST_VERSION, "is not in its set");
            return Ok(());
        };
        let operands = inst.words_from(4);
        let check = || {
            require!(self.shape(inst.word(0)).code == op::TypeVoid, "needs a void result");
            require!(operands.len() >= required.len(), "lacks an operand");

            let repeated = optional.last().filter(|_| repeats).into_iter().cycle();
            let kinds = required.iter().chain(optional).chain(repeated);
            for (position, (&id, &takes)) in operands.iter().zip(kinds).enumerate() {
                self.check_debug_operand(id, takes)
                    .map_err(|what| format!("needs {what} as operand #{position}"))?;
            }
            self.check_debug_place(inst)?;
            self.check_debug_values(inst, visit)
        };
        check().map_err(|why| format!("{name} {why}"))
    }

    /// An error says what the operand must be.
    fn check_debug_operand(&self, id: u32, takes: Takes) -> Result<(), &'static str> {
        let source = self.source(id);
        let is_own = matches!(self.set_of(source), Some(Set::ShaderDebugInfo(_)));
        let number = Some(source.word(3)).filter(|_| is_own);
        let (fits, what) = match takes {
            Any => (true, ""),
            Text => (source.code() == op::String, "an OpString"),
            Number => (
                self.is_constant(id) && self.shape(id).is_int(32) && !self.shape(id).is_signed,
                "a 32-bit constant without a sign",
            ),
            Type => (matches!(number, Some(TYPE_BASIC..=17 | TYPE_MATRIX..)), "a debug type"),
            Scope => (
                matches!(
                    number,
                    Some(COMPILATION_UNIT | TYPE_COMPOSITE | FUNCTION | LEXICAL_BLOCK)
                ),
                "a lexical scope",
            ),
            Own(own) => (number == Some(own), operands_of(own).map_or("", |row| row.0)),
            Core(codes) => (
                codes.contains(&source.code()),
                crate::grammar::instruction(codes[0]).map_or("", |entry| entry.name),
            ),
        };
        if fits { Ok(()) } else { Err(what) }
    }

    fn check_debug_place(&self, inst: Instruction<'_>) -> Check {
        let is_local = matches!(
            inst.word(3),
            SCOPE | NO_SCOPE | DECLARE | VALUE | FUNCTION_DEFINITION | LINE | NO_LINE
        );
        if inst.offset < self.globals().end {
            require!(!is_local, "must be in a function");
        } else {
            require!(is_local, "must come before the functions");
        }
        Ok(())
    }

    fn check_debug_values(&self, inst: Instruction<'_>, visit: &Visit) -> Check {
        match inst.word(3) {
            TYPE_VECTOR | TYPE_MATRIX => {
                let is_small =
                    self.constant(inst.word(5)).is_none_or(|count| (1..=4).contains(&count));
                require!(is_small, "needs a count from 1 to 4");
            }
            FUNCTION_DEFINITION => {
                require!(
                    visit.block == visit.function,
                    "must be in the first block of its function"
                );
                let is_own = self.definition(inst.word(5)).offset() == visit.function;
                require!(is_own, "needs the function that it is in");
            }
            LINE => {
                let [first, last, start, end] = [5, 6, 7, 8].map(|at| self.constant(inst.word(at)));
                require!(
                    first <= last || last.is_none(),
                    "needs its last line to be after its first"
                );
                let is_in_order = first != last || start <= end || end.is_none();
                require!(is_in_order, "needs its last column to be after its first");
            }
            _ => {}
        }
        Ok(())
    }
}
