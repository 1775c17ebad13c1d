//! `!spirv.type`

use tessir_engine::text::{Parser, Printer};
use tessir_engine::{Attr, Context, NamedAttr, NamedAttrs, Param, Result, Type, TypeDef};

use super::arguments;
use crate::grammar::{self, Instruction};
use crate::opcode;

pub(crate) static GRAMMAR_TYPE: TypeDef = TypeDef::new("spirv.type", parse, print);

pub(crate) static SAMPLER: TypeDef =
    TypeDef::new("spirv.sampler", |parser| Ok(SAMPLER.get(parser.context(), &[])), |_, _| {});
pub(crate) static NAMED_BARRIER: TypeDef = TypeDef::new(
    "spirv.named_barrier",
    |parser| Ok(NAMED_BARRIER.get(parser.context(), &[])),
    |_, _| {},
);

/// The types with names of their own, and the opcodes that declare them.
static NAMED: [(&TypeDef, u32); 2] =
    [(&SAMPLER, opcode::TypeSampler), (&NAMED_BARRIER, opcode::TypeNamedBarrier)];

const PREFIX: &str = "OpType";

/// A type that MLIR lacks, as the instruction that declares it and its decorations:
/// `!spirv.type<Event>`, `!spirv.type<Array(f32, @count) {array_stride = 4 : i32}>`.
///
/// Two have names of their own: `!spirv.sampler` and `!spirv.named_barrier`.
#[derive(Clone, Copy, Debug)]
pub struct GrammarType<'c> {
    ty: Type,
    instruction: &'static Instruction,
    arguments: &'c [Attr],
    decorations: Option<Attr>,
}

impl<'c> GrammarType<'c> {
    /// Whether `instruction` declares a type.
    pub fn is_declared_by(instruction: &Instruction) -> bool {
        instruction.has_result && instruction.name.starts_with(PREFIX)
    }

    /// The type that `instruction` declares with these arguments and this dictionary.
    pub fn new(
        cx: &'c Context,
        instruction: &'static Instruction,
        arguments: &[Attr],
        decorations: Option<Attr>,
    ) -> Self {
        let named = NAMED.iter().find(|it| it.1 == instruction.opcode);
        if let (Some((def, _)), [], None) = (named, arguments, decorations) {
            return Self { ty: def.get(cx, &[]), instruction, arguments: &[], decorations };
        }
        let (opcode, arguments) =
            (Param::Int(instruction.opcode.into()), Param::Attr(Attr::array(cx, arguments)));
        let ty = GRAMMAR_TYPE
            .get(cx, &[opcode, arguments, decorations.map_or(Param::Absent, Param::Attr)]);
        Self::of(cx, ty).expect("a type made from the grammar")
    }

    /// The same, unless the arguments do not fit the grammar.
    pub(crate) fn checked(
        cx: &'c Context,
        instruction: &'static Instruction,
        arguments: &[Attr],
        decorations: &[NamedAttr],
    ) -> Result<Self, String> {
        arguments::check(cx, instruction, arguments.iter().copied(), std::iter::empty())
            .map_err(|message| format!("type {message}"))?;
        let decorations = (!decorations.is_empty()).then(|| Attr::dictionary(cx, decorations));
        Ok(Self::new(cx, instruction, arguments, decorations))
    }

    /// The type of a result that is no value, and that other instructions can still refer to.
    pub fn void(cx: &'c Context) -> Self {
        Self::new(
            cx,
            grammar::instruction(opcode::TypeVoid).expect("the grammar has void"),
            &[],
            None,
        )
    }

    /// `ty`, if it is made from the grammar.
    pub fn of(cx: &'c Context, ty: Type) -> Option<Self> {
        let Some(&[Param::Int(opcode), Param::Attr(arguments), decorations]) =
            GRAMMAR_TYPE.params(cx, ty)
        else {
            let &(_, opcode) = NAMED.iter().find(|(def, _)| def.params(cx, ty).is_some())?;
            let instruction = grammar::instruction(opcode)?;
            return Some(Self { ty, instruction, arguments: &[], decorations: None });
        };
        let instruction = grammar::instruction(opcode as u32)?;
        Some(Self {
            ty,
            instruction,
            arguments: arguments.as_array(cx)?,
            decorations: decorations.as_attr(),
        })
    }

    /// The type that this is a view of.
    pub fn ty(self) -> Type {
        self.ty
    }

    /// The instruction that declares it.
    pub fn instruction(self) -> &'static Instruction {
        self.instruction
    }

    /// The instruction's operands after its result.
    pub fn arguments(self) -> &'c [Attr] {
        self.arguments
    }

    /// The dictionary of its decorations, unless it has none.
    pub fn decorations(self) -> Option<Attr> {
        self.decorations
    }
}

fn parse(mut parser: &mut Parser<'_>) -> Result<Type> {
    parser.expect("<")?;
    let (cx, at, name) = (parser.context(), parser.position(), parser.keyword()?);
    let is_named = |it: &&Instruction| {
        GrammarType::is_declared_by(it) && it.name.as_bytes()[PREFIX.len()..] == *name
    };
    let Some(instruction) = grammar::instructions().find(is_named) else {
        return Err(
            parser.error_at(at, format!("SPIR-V has no {PREFIX}{}", String::from_utf8_lossy(name)))
        );
    };
    let arguments = if parser.at("(") {
        arguments::parse(&mut parser, instruction, |_| Ok(false))?
    } else {
        Default::default()
    };
    let mut decorations = NamedAttrs::new();
    if parser.at("{") {
        parser.attr_dict(&mut decorations)?;
    }
    parser.expect(">")?;
    GrammarType::checked(cx, instruction, &arguments, &decorations)
        .map(GrammarType::ty)
        .map_err(|message| parser.error_at(at, message))
}

fn print(ty: Type, mut printer: &mut Printer<'_>) {
    let it = GrammarType::of(printer.context(), ty).expect("a type made from the grammar");
    printer.write("<");
    printer.write(it.instruction.name.trim_start_matches(PREFIX));
    if !it.arguments.is_empty() {
        arguments::print(&mut printer, it.instruction, it.arguments.iter().copied(), |_| {});
    }
    if let Some(decorations) = it.decorations {
        printer.write(" ");
        printer.attr(decorations);
    }
    printer.write(">");
}
