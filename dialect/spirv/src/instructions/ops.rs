//! An op for each instruction of the grammar, declared at compile time.
//!
//! `OpDPdx` is `spirv.OpDPdx`, and the extended instructions are `spirv.OpGL.Fma` and
//! `spirv.OpCL.fma`. Those that MLIR also has are here too, for the uses that its own op refuses.

use tessir_engine::analysis::SymbolTable;
use tessir_engine::constraints::ArrayAttr;
use tessir_engine::text::{OpParser, OpPrinter, OperandNames};
use tessir_engine::{
    Arity, Attr, AttrSpec, Context, Ir, Op, OpDef, OpState, Result, Trait, Types, ValueSpec,
};

use super::arguments;
use crate::constraints::SPIRV_TYPE;
use crate::grammar::tables::core::CORE;
use crate::grammar::tables::extended::{CL_SET, GL_SET};
use crate::grammar::{self, Class, Instruction};
use crate::opcode::{self, cl, gl};

const ARGUMENTS: &str = "arguments";

/// An op made from the grammar.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct GrammarOp(Op);

impl GrammarOp {
    /// The op for the instruction with this opcode. There is none for one that only declares a
    /// type or a constant, annotates an id, or gives a function its shape.
    pub fn def_of(opcode: u32) -> Option<&'static OpDef> {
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

    /// Sets the arguments of an op that is being made. They are not stored if all are `unit`.
    pub fn set_arguments(cx: &Context, state: &mut OpState, arguments: &[Attr]) {
        let is_needed = arguments.iter().any(|&argument| argument != Attr::UNIT);
        state.set_declared_attr(cx, 0, is_needed.then(|| Attr::array(cx, arguments)));
    }

    fn stored_arguments(self, ir: &Ir) -> Option<&[Attr]> {
        self.0.stored_attr(ir, 0)?.as_array(ir)
    }
}

fn instruction_of(def: &OpDef) -> &'static Instruction {
    def.opcode.and_then(grammar::instruction).expect("the op is made from the grammar")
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

/// Whether an image instruction finds its level of detail from the neighbouring invocations.
const fn takes_derivatives(opcode: u32) -> bool {
    matches!(
        opcode,
        opcode::ImageSampleImplicitLod
            | opcode::ImageSampleDrefImplicitLod
            | opcode::ImageSampleProjImplicitLod
            | opcode::ImageSampleProjDrefImplicitLod
            | opcode::ImageSparseSampleImplicitLod
            | opcode::ImageSparseSampleDrefImplicitLod
            | opcode::ImageSparseSampleProjImplicitLod
            | opcode::ImageSparseSampleProjDrefImplicitLod
            | opcode::ImageQueryLod
            | opcode::ImageSampleFootprintNV
    )
}

/// Whether the invocations of a group run the instruction together.
const fn is_collective(instruction: &Instruction) -> bool {
    match instruction.opcode {
        opcode::MemoryBarrier => false,
        opcode::GroupReserveReadPipePackets..=opcode::GroupCommitWritePipe
        | opcode::CooperativeMatrixLoadKHR..=opcode::CooperativeMatrixMulAddKHR
        | opcode::CompositeConstructCoopMatQCOM..=opcode::CompositeExtractCoopMatQCOM
        | opcode::CooperativeMatrixConvertNV
        | opcode::SetMeshOutputsEXT
        | opcode::CooperativeMatrixLoadNV..=opcode::CooperativeMatrixMulAddNV
        | opcode::BeginInvocationInterlockEXT..=opcode::CooperativeMatrixPerElementOpNV
        | opcode::CooperativeMatrixTransposeNV => true,
        _ => matches!(instruction.class, Class::Barrier | Class::Group | Class::NonUniform),
    }
}

/// An instruction has unknown effects unless its chapter of the specification rules them out.
const fn traits(instruction: &Instruction) -> &'static [Trait] {
    const UNKNOWN: &[Trait] = &[];
    const NONE: &[Trait] = &[Trait::NoEffects];
    const READS: &[Trait] = &[Trait::Reads("")];
    match (instruction.opcode, instruction.class) {
        (opcode::EmitMeshTasksEXT, _) => &[Trait::Convergent, Trait::Terminator],
        (opcode, _) if is_terminator(opcode) => &[Trait::Terminator],
        (_, Class::Derivative) => &[Trait::Convergent, Trait::NoEffects],
        (opcode, _) if takes_derivatives(opcode) => &[Trait::Convergent, Trait::Reads("")],
        _ if is_collective(instruction) => &[Trait::Convergent],
        // Its uses must be in its block, so two of these are never one.
        (opcode::SampledImage, _) => &[Trait::Allocates("result")],
        (opcode::AccessChain..=opcode::ArrayLength | opcode::InBoundsPtrAccessChain, _) => NONE,
        (opcode::ImageWrite | gl::Modf | gl::Frexp, _) => UNKNOWN,
        (cl::fract | cl::frexp | cl::lgamma_r | cl::modf | cl::remquo | cl::sincos, _) => UNKNOWN,
        (cl::vloadn..=cl::vstorea_halfn_r | cl::printf | cl::prefetch, _) => UNKNOWN,
        // A texel of a storage image can change between two reads.
        (opcode::ImageRead | opcode::ImageSparseRead, _) => UNKNOWN,
        (gl::InterpolateAtCentroid..=gl::InterpolateAtOffset, _) => READS,
        (..=opcode::ImageSparseRead, Class::Image) => READS,
        (_, Class::Extended) => NONE,
        (
            ..=opcode::PtrDiff,
            Class::Arithmetic
            | Class::Bit
            | Class::Composite
            | Class::Conversion
            | Class::RelationalAndLogical,
        ) => NONE,
        _ => UNKNOWN,
    }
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

    def.add_traits(traits(instruction));
    def.parse = Some(parse);
    def.print = Some(print);
    def.verify = Some(verify);
    def.verify_symbol_uses = Some(verify_symbols);
}

fn parse(parser: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, mut names, mut types) = (parser.context(), OperandNames::new(), Types::new());
    let arguments = arguments::parse(parser, instruction_of(state.def), |parser| {
        Ok(parser.optional_operand()?.map(|name| names.push(name)).is_some())
    })?;
    GrammarOp::set_arguments(cx, state, &arguments);
    parser.optional_attr_dict(state)?;
    let at = parser.position();
    if let Some(signature) = parser.optional_colon_type()? {
        let (inputs, results) = signature
            .as_function(cx)
            .ok_or_else(|| parser.error_at(at, "expected a function type"))?;
        types.extend_from_slice(inputs);
        state.result_types.extend_from_slice(results);
    }
    parser.resolve_all(&names, &types, at, &mut state.operands)
}

fn print(op: Op, printer: &mut OpPrinter<'_>) {
    let ir = printer.ir();
    let (it, mut operands) = (GrammarOp(op), op.operands(ir));
    arguments::print(printer, it.instruction(ir), it.arguments(ir), |printer| {
        printer.operands(operands.next())
    });
    printer.attr_dict(op, &[ARGUMENTS]);
    if !op.operands(ir).is_empty() || !op.results(ir).is_empty() {
        printer.write(" : ");
        printer.functional_type(op.operands(ir), op.results(ir));
    }
}

fn verify(op: Op, ir: &Ir) -> Result {
    let (it, types) = (GrammarOp(op), op.operands(ir).types());
    arguments::check(ir, it.instruction(ir), it.arguments(ir), types)
        .map_err(|message| op.error(ir, message))
}

fn verify_symbols(op: Op, ir: &Ir, symbols: &SymbolTable) -> Result {
    let arguments = GrammarOp(op).stored_arguments(ir).unwrap_or_default();
    let unknown = arguments::unknown_symbol(ir, arguments, |name| symbols.get(name).is_some());
    unknown.map_or(Ok(()), |message| Err(op.error(ir, message)))
}
