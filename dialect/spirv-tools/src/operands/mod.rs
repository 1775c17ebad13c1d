//! The operands of an instruction, by the grammar.
//!
//! [`walk`] says which operand comes next. A [`Source`] supplies it: the decoder from words, and
//! the assembler from text.

mod accessors;
mod declarations;
mod decode;
mod float_format;
mod sets;
#[rustfmt::skip]
mod set_tables;

pub use accessors::{EntryPointOperands, Operands, string, string_bytes};
pub use declarations::{Declarations, Encoding, NumberType};
pub use decode::{Field, decode};
pub use float_format::{FloatFormat, Scaled};
use sets::Slot;
pub use sets::{Enumeration, ExtendedInstruction, Set};
use tessir_dialect_spirv::grammar::{Category, Class, Instruction, Kind, Operand, Quantifier};

/// Where the operands of an instruction come from.
pub trait Source {
    /// Why the walk ends early.
    type Stop;

    /// Whether the instruction has no more operands.
    fn is_at_end(&self) -> bool;
    /// The word that was supplied at this position of the operands.
    fn word(&self, position: usize) -> u32;
    /// Ends the walk at the next operand.
    fn refuse(&self, message: String) -> Self::Stop;

    fn result(&mut self) -> Result<(), Self::Stop>;
    fn id(&mut self) -> Result<(), Self::Stop>;
    fn number(&mut self, ty: NumberType) -> Result<(), Self::Stop>;
    fn string(&mut self) -> Result<(), Self::Stop>;
    /// An enumerant or a set of them, which the grammar must have.
    fn enumerant(&mut self, of: Enumeration) -> Result<u32, Self::Stop>;
    /// An instruction of `set`. Only a non-semantic set can have one that the grammar lacks.
    fn extended(&mut self, set: Set) -> Result<Option<&'static ExtendedInstruction>, Self::Stop>;
    /// The operation of an `OpSpecConstantOp`, which [`is_operation`].
    fn operation(&mut self) -> Result<&'static Instruction, Self::Stop>;
}

/// Asks `source` for each of `operands`, and for those that their values call for.
#[inline(always)]
pub fn walk<S: Source>(
    source: &mut S,
    known: &Declarations,
    operands: &[Operand],
) -> Result<(), S::Stop> {
    for &Operand { kind, quantifier } in operands {
        match (kind, quantifier) {
            (Kind::IdRef | Kind::IdResultType, Quantifier::One) => source.id()?,
            (Kind::IdResult, _) => source.result()?,
            // The set's grammar replaces the list of ids that follows.
            (Kind::LiteralExtInstInteger, _) => return extended(source, known),
            (_, Quantifier::Optional) if source.is_at_end() => {}
            (_, Quantifier::One | Quantifier::Optional) => operand(source, known, kind)?,
            (Kind::IdRef, Quantifier::Many) => {
                while !source.is_at_end() {
                    source.id()?;
                }
            }
            (_, Quantifier::Many) => {
                while !source.is_at_end() {
                    operand(source, known, kind)?;
                }
            }
        }
    }
    Ok(())
}

/// The same for the operands that another one calls for.
#[inline(never)]
fn walk_more<S: Source>(
    source: &mut S,
    known: &Declarations,
    operands: &[Operand],
) -> Result<(), S::Stop> {
    walk(source, known, operands)
}

/// Whether `OpSpecConstantOp` can be written with this operation. The validator allows fewer.
pub fn is_operation(entry: &Instruction) -> bool {
    entry.has_type && !matches!(entry.class, Class::ConstantCreation | Class::Extension)
}

fn operand<S: Source>(source: &mut S, known: &Declarations, kind: Kind) -> Result<(), S::Stop> {
    match kind {
        Kind::PairIdRefIdRef => source.id().and_then(|()| source.id()),
        Kind::LiteralInteger => source.number(NumberType::U32),
        Kind::LiteralFloat => source.number(NumberType::F32),
        Kind::LiteralString => source.string(),
        Kind::LiteralContextDependentNumber => match known.number_type(source.word(0)) {
            Some(ty) => source.number(ty),
            None => Err(source.refuse("needs an integer or float type for its value".into())),
        },
        Kind::LiteralSpecConstantOpInteger => {
            let operation = source.operation()?;
            walk_more(source, known, &operation.operands[2..])
        }
        Kind::PairLiteralIntegerIdRef => match known.number_type(known.type_of(source.word(0))) {
            Some(ty) if ty.is_integer() => source.number(ty).and_then(|()| source.id()),
            _ => Err(source.refuse("needs an integer selector for its cases".into())),
        },
        _ => match kind.category() {
            Category::ValueEnum | Category::BitEnum => enumerant(source, known, kind.into()),
            Category::Composite => {
                kind.info().bases.iter().try_for_each(|&base| operand(source, known, base))
            }
            Category::Id | Category::Literal => source.id(),
        },
    }
}

fn enumerant<S: Source>(
    source: &mut S,
    known: &Declarations,
    of: Enumeration,
) -> Result<(), S::Stop> {
    let word = source.enumerant(of)?;
    of.members(word)
        .flatten()
        .filter(|member| !member.parameters.is_empty())
        .try_for_each(|member| walk_more(source, known, member.parameters))
}

fn extended<S: Source>(source: &mut S, known: &Declarations) -> Result<(), S::Stop> {
    let Some(set) = known.set(source.word(2)) else {
        return Err(source.refuse("does not name a known extended instruction set".into()));
    };
    for slot in source.extended(set)?.map_or(&[][..], |entry| entry.operands) {
        match *slot {
            Slot::Core(operand) => walk_more(source, known, &[operand])?,
            Slot::Own(&of) => enumerant(source, known, of)?,
        }
    }
    while set.is_non_semantic() && !source.is_at_end() {
        source.id()?;
    }
    Ok(())
}
