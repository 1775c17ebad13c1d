//! How a declared op holds its instruction, worked out from its declaration and the grammar.
//!
//! One list of steps turns words or [arguments](super) into an op, and an op into either.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use tessir_engine::constraints::AttrSyntax;
use tessir_engine::{Arity, Attr, Context, Enum, EnumDef, OpDef, OpState, Outline, Type, Value};

use super::GrammarOp;
use super::slots::ML_OPERATIONS;
use crate::grammar::{self, Category, Instruction, Kind, Quantifier};
use crate::typing::Types;
use crate::{DIALECT, MemoryAccess, opcode};

/// A declared op that is one instruction.
pub(crate) struct Regular {
    pub def: &'static OpDef,
    pub instruction: &'static Instruction,
    steps: Vec<Step>,
    /// Without attributes, the instruction is *plain*: any type and result, and then this many
    /// operands. Most are.
    pub plain: Option<RangeInclusive<usize>>,
}

/// What the next inputs of an instruction are. A number is the slot of an attribute.
#[derive(Clone, Copy)]
enum Step {
    Operand,
    OptionalOperand,
    /// All the operands that are left.
    Operands,
    /// A literal, which the op has as a constant operand.
    LiteralOperand,
    /// A literal, which the instruction can end before.
    Enum(usize, &'static EnumDef),
    /// The id of a constant.
    EnumConstant(usize, &'static EnumDef),
    /// The parameters of the memory access before: its alignment, and then ids. The op has those
    /// as operands after the ones that it declares.
    AccessParameters(usize),
    Integer(usize),
    /// Literals up to the end of the instruction.
    Integers(usize),
    /// The id of a type or a function.
    Id(usize),
    /// Ids of what is outside functions, up to the end of the instruction.
    Ids(usize),
    /// A literal that repeats what the result's type says.
    ResultStorageClass,
    /// An extended set, and a number in it.
    Extended(&'static str, u32),
}

/// The inputs of an instruction, to be taken in order. Each method gives `None` if the next is not
/// of its kind.
pub(crate) trait Source {
    /// How many are left.
    fn remaining(&self) -> usize;

    fn value(&mut self) -> Option<Value>;

    fn literal(&mut self) -> Option<u32>;

    /// A literal, as a constant that is made for it.
    fn literal_value(&mut self) -> Option<Value>;

    /// The number in a constant.
    fn constant(&mut self) -> Option<u32>;

    /// What stands for an id where there are no SSA values, or the name of an extended set.
    fn attr(&mut self) -> Option<Attr>;

    /// All the literals that are left, as an [`I32ArrayAttr`](crate::I32ArrayAttr).
    fn integers(&mut self) -> Option<Attr>;
}

/// An input of the instruction that an op is.
#[derive(Clone, Copy)]
pub(crate) enum Input {
    /// The operand at this position.
    Operand(usize),
    /// The number in the constant operand at this position, as a literal.
    LiteralOperand(usize),
    Literal(u32),
    /// A 32-bit constant.
    Constant(u32),
    /// A type, a symbol or a constant.
    Id(Attr),
    /// The name of an extended set.
    Set(&'static str),
}

/// By the upper and then the lower half of the opcode, a position among all.
struct Table {
    all: Vec<Regular>,
    positions: [Vec<Option<u16>>; 3],
}

fn table() -> &'static Table {
    static TABLE: OnceLock<Table> = OnceLock::new();
    TABLE.get_or_init(|| {
        let declared = DIALECT.op_defs().filter(|&def| !GrammarOp::declares(def));
        let all: Vec<_> = declared.filter_map(Regular::new).collect();
        let mut positions: [Vec<_>; 3] = Default::default();
        for (regular, position) in all.iter().zip(0..) {
            let opcode = regular.instruction.opcode;
            let (set, number) = (&mut positions[(opcode >> 16) as usize], opcode as u16 as usize);
            set.resize(set.len().max(number + 1), None);
            set[number] = Some(position);
        }
        Table { all, positions }
    })
}

impl Regular {
    /// Each such op.
    pub fn all() -> &'static [Self] {
        &table().all
    }

    /// The declared op for the instruction with this opcode, if there is one.
    pub fn of_opcode(opcode: u32) -> Option<&'static Self> {
        let Table { all, positions } = table();
        let at = (*positions.get((opcode >> 16) as usize)?.get(opcode as u16 as usize)?)?;
        Some(&all[usize::from(at)])
    }

    /// `def`, if it is such an op.
    pub fn of(def: &OpDef) -> Option<&'static Self> {
        Self::of_opcode(def.opcode?).filter(|it| it.def == def)
    }

    /// Pairs the instruction's operands with the op's operands and attributes, which an op
    /// declares in SPIR-V's order. An id is an operand, and all else is an attribute.
    fn new(def: &'static OpDef) -> Option<Self> {
        use Step::*;
        let instruction = grammar::instruction(def.opcode?)?;
        GrammarOp::def_of(instruction.opcode)?;
        let mode = Enum(1, <crate::ExecutionMode as tessir_engine::Enum>::DEF);
        let steps = match instruction.opcode {
            opcode::EntryPoint | opcode::GraphEntryPointARM => return None,
            opcode::ExecutionMode => vec![Id(0), mode, Integers(2)],
            opcode::ExecutionModeId => vec![Id(0), mode, Ids(2)],
            opcode::ExtInst => vec![Extended(ML_OPERATIONS, 0), Integer(0), Operands],
            _ => steps_of(def, instruction)?,
        };
        let plain = plain_counts(&steps).filter(|_| instruction.has_type == instruction.has_result);
        Some(Self { def, instruction, steps, plain })
    }

    /// Whether the instruction has first what the op has as its last operand.
    fn is_rotated(&self) -> bool {
        self.instruction.opcode == opcode::MaskedScatterINTEL
    }

    /// How many of the first inputs are operands, if no later one is.
    pub fn leading_operands(&self) -> Option<usize> {
        let count = self.steps.iter().take_while(|step| matches!(step, Step::Operand)).count();
        matches!(self.steps[count..], [] | [Step::Integers(_)]).then_some(count)
    }

    /// Gives `state` the operands and attributes in `source`, unless the op cannot hold them.
    pub fn decode(
        &self,
        cx: &Context,
        source: &mut impl Source,
        state: &mut OpState,
    ) -> Option<()> {
        // The latest enum is the mask that parameters depend on.
        let mut mask = 0;
        let int = |word: u32| Attr::int(cx, Type::I32, word.into());
        for &step in &self.steps {
            let (slot, attr) = match step {
                Step::OptionalOperand | Step::Enum(..) | Step::AccessParameters(_)
                    if source.remaining() == 0 =>
                {
                    continue;
                }
                Step::Operand | Step::OptionalOperand | Step::Operands => {
                    let count = if matches!(step, Step::Operands) { source.remaining() } else { 1 };
                    take_values(source, count, state)?;
                    continue;
                }
                Step::LiteralOperand => {
                    state.operands.push(source.literal_value()?);
                    continue;
                }
                Step::Enum(slot, def) => {
                    mask = source.literal().filter(|&word| def.admits(word))?;
                    (slot, def.attr(cx, mask))
                }
                Step::EnumConstant(slot, def) => {
                    (slot, def.attr(cx, source.constant().filter(|&word| def.admits(word))?))
                }
                Step::AccessParameters(slot) => {
                    if mask & MemoryAccess::ALIGNED.bits() != 0 {
                        state.set_declared_attr(cx, slot, Some(int(source.literal()?)));
                    }
                    take_values(source, access_ids(mask), state)?;
                    continue;
                }
                Step::Integer(slot) => (slot, int(source.literal()?)),
                Step::Integers(slot) => (slot, source.integers()?),
                Step::Id(slot) => {
                    let is_admitted = |&attr: &Attr| (self.def.attributes[slot].admits)(cx, attr);
                    (slot, source.attr().filter(is_admitted)?)
                }
                Step::Ids(slot) => {
                    let ids: Option<Vec<_>> =
                        (0..source.remaining()).map(|_| source.attr()).collect();
                    (slot, Attr::array(cx, &ids?))
                }
                Step::ResultStorageClass => {
                    source.literal()?;
                    continue;
                }
                Step::Extended(set, number) => {
                    source.attr()?.as_bytes(cx).filter(|&name| name == set.as_bytes())?;
                    source.literal().filter(|&word| word == number)?;
                    continue;
                }
            };
            state.set_declared_attr(cx, slot, Some(attr));
        }
        if self.is_rotated() {
            state.operands.rotate_left(1);
        }
        (source.remaining() == 0).then_some(())
    }

    /// Gives `take` each input of the instruction that `op` is. Operands that no step accounts for
    /// come last.
    #[inline(always)]
    pub fn encode<E>(
        &self,
        op: Outline<'_>,
        mut take: impl FnMut(Input) -> Result<(), E>,
    ) -> Result<(), E> {
        let count = op.operand_types().len();
        let shift = if self.is_rotated() { count.saturating_sub(1) } else { 0 };
        let mut operands = (shift..count).chain(0..shift);
        let case = |slot, def: &EnumDef| def.value(&op, op.declared_attr(slot)?);
        let integer = |attr: Attr| Input::Literal(attr.as_i64(&op).unwrap_or_default() as u32);
        let list = |slot| {
            let items = op.declared_attr(slot).and_then(|list| list.as_array(op.context()));
            items.unwrap_or_default().iter().copied()
        };
        // A mask that is absent is written after all if a later one is present.
        let (mut mask, mut absent_masks) = (0, 0);
        for &step in &self.steps {
            match step {
                Step::Operand | Step::OptionalOperand => {
                    operands.next().map_or(Ok(()), |at| take(Input::Operand(at)))?
                }
                Step::Operands => operands.by_ref().map(Input::Operand).try_for_each(&mut take)?,
                Step::LiteralOperand => {
                    operands.next().map_or(Ok(()), |at| take(Input::LiteralOperand(at)))?
                }
                Step::Enum(slot, def) => match case(slot, def) {
                    Some(word) => {
                        (0..std::mem::take(&mut absent_masks))
                            .try_for_each(|_| take(Input::Literal(0)))?;
                        take(Input::Literal(word))?;
                        mask = word;
                    }
                    None => (mask, absent_masks) = (0, absent_masks + 1),
                },
                Step::EnumConstant(slot, def) => {
                    take(Input::Constant(case(slot, def).unwrap_or_default()))?
                }
                Step::AccessParameters(slot) => {
                    op.declared_attr(slot).map_or(Ok(()), |it| take(integer(it)))?;
                    let ids = operands.by_ref().take(access_ids(mask));
                    ids.map(Input::Operand).try_for_each(&mut take)?;
                }
                Step::Integer(slot) => {
                    op.declared_attr(slot).map_or(Ok(()), |it| take(integer(it)))?
                }
                Step::Integers(slot) => list(slot).map(integer).try_for_each(&mut take)?,
                Step::Id(slot) => {
                    op.declared_attr(slot).map_or(Ok(()), |it| take(Input::Id(it)))?
                }
                Step::Ids(slot) => list(slot).map(Input::Id).try_for_each(&mut take)?,
                Step::ResultStorageClass => {
                    let storage = op.result_types().next().and_then(|ty| op.shape(ty).storage);
                    take(Input::Literal(storage.unwrap_or_default().bits()))?
                }
                Step::Extended(set, number) => {
                    take(Input::Set(set))?;
                    take(Input::Literal(number))?;
                }
            }
        }
        operands.map(Input::Operand).try_for_each(take)
    }
}

fn take_values(source: &mut impl Source, count: usize, state: &mut OpState) -> Option<()> {
    for _ in 0..count {
        state.operands.push(source.value()?);
    }
    Some(())
}

/// How many ids follow a memory access with this mask.
fn access_ids(mask: u32) -> usize {
    let members = Kind::MemoryAccess.enumerants(mask & !MemoryAccess::ALIGNED.bits());
    members.flatten().map(|member| member.parameters.len()).sum()
}

fn steps_of(def: &OpDef, instruction: &Instruction) -> Option<Vec<Step>> {
    let (mut groups, mut slots, mut steps) =
        (def.operands.iter(), 0..def.attributes.len(), Vec::new());
    let mut operand = || {
        groups.next().map(|group| match group.arity {
            Arity::One => Step::Operand,
            Arity::Optional => Step::OptionalOperand,
            Arity::Variadic => Step::Operands,
        })
    };
    let enum_at = |slot: usize| match def.attributes[slot].syntax {
        AttrSyntax::Enum(values) => Some((slot, values)),
        _ => None,
    };
    let inputs = instruction
        .operands
        .iter()
        .filter(|it| !matches!(it.kind, Kind::IdResultType | Kind::IdResult));
    for (position, input) in inputs.enumerate() {
        let is_constant = matches!(input.kind, Kind::IdScope | Kind::IdMemorySemantics)
            || matches!(
                (instruction.opcode, position),
                (opcode::CooperativeMatrixLoadKHR, 1) | (opcode::CooperativeMatrixStoreKHR, 2)
            );
        steps.push(match (instruction.opcode, position, input.kind.category()) {
            _ if is_constant => {
                enum_at(slots.next()?).map(|(slot, values)| Step::EnumConstant(slot, values))?
            }
            (opcode::FunctionCall | opcode::CooperativeMatrixLengthKHR, 0, _) => {
                Step::Id(slots.next()?)
            }
            (opcode::GenericCastToPtrExplicit, 1, _) => Step::ResultStorageClass,
            (opcode::MaskedGatherINTEL | opcode::MaskedScatterINTEL, _, Category::Literal) => {
                operand().and(Some(Step::LiteralOperand))?
            }
            (.., Category::Id) => operand()?,
            (.., Category::Literal) if input.quantifier == Quantifier::Many => {
                Step::Integers(slots.next()?)
            }
            (.., Category::Literal) => Step::Integer(slots.next()?),
            _ => enum_at(slots.next()?).map(|(slot, values)| Step::Enum(slot, values))?,
        });
        match input.kind {
            Kind::MemoryAccess => steps.push(Step::AccessParameters(slots.next()?)),
            Kind::ImageOperands => steps.push(operand()?),
            _ => {}
        }
    }
    operand().is_none().then_some(steps)
}

/// How many words `steps` can take as operands alone, if they need nothing else.
fn plain_counts(steps: &[Step]) -> Option<RangeInclusive<usize>> {
    use Step::*;
    let least = steps.iter().take_while(|step| matches!(step, Operand)).count();
    let is_optional =
        |step: &Step| matches!(step, OptionalOperand | Operands | Enum(..) | AccessParameters(_));
    let most = match steps.get(least) {
        Some(Operands) => usize::MAX,
        Some(OptionalOperand) => least + 1,
        _ => least,
    };
    steps[least..].iter().all(is_optional).then_some(least..=most)
}
