//! How each op is encoded, worked out from its declaration and the grammar.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use hashbrown::HashMap;
use tessir_engine::constraints::AttrSyntax;
use tessir_engine::{Arity, EnumDef, OpDef, OpKind};

use crate::grammar::{self, Category, Instruction, Kind, Quantifier};
use crate::instructions::{ContinueBlock, GrammarOp, LoopHeader, MergeBlock, SelectionHeader};
use crate::*;

/// What an op in a function is in a binary.
pub(super) enum Plan {
    /// One instruction, whose operands are the op's operands and attributes.
    Regular(Regular),
    /// One instruction, whose operands are the arguments of a [`GrammarOp`].
    Grammar,
    // These stand for something that is declared outside the function.
    Constant,
    Replicate,
    Undef,
    Reference,
    SpecOperation,
    GraphConstant,
    // These are control flow.
    Branch,
    BranchConditional,
    Switch,
    Selection,
    Loop,
    Merge,
    Marker,
    GraphOutputs,
}

/// One of MLIR's ops that is one instruction.
pub(super) struct Regular {
    pub def: &'static OpDef,
    pub instruction: &'static Instruction,
    pub steps: Vec<Step>,
    /// Without attributes, the instruction is *plain*: any type and result, and then this many
    /// operands. Most are.
    pub plain: Option<RangeInclusive<usize>>,
}

/// What the next words of an instruction are. A number is the slot of an attribute.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Operand,
    OptionalOperand,
    /// All the operands that are left.
    Operands,
    /// A literal, which the instruction can end before.
    Enum(usize, &'static EnumDef),
    /// The id of a constant.
    EnumConstant(usize, &'static EnumDef),
    /// A literal that is there if the memory access before it is `Aligned`.
    Alignment(usize),
    /// Literals up to the end of the instruction.
    Integers(usize),
    /// The id of a type or a function.
    Id(usize),
    /// A literal that repeats what the result's type says.
    ResultStorageClass,
}

#[derive(Default)]
struct Plans {
    all: Vec<Plan>,
    /// Positions in `all`.
    by_def: HashMap<&'static OpDef, usize>,
    /// Likewise, by the upper and then the lower half of the opcode.
    by_opcode: [Vec<Option<u16>>; 3],
}

impl Plans {
    fn add(&mut self, def: &'static OpDef, plan: Plan) {
        if let Plan::Regular(Regular { instruction, .. }) = plan {
            let (set, number) = (
                &mut self.by_opcode[(instruction.opcode >> 16) as usize],
                instruction.opcode as u16 as usize,
            );
            set.resize(set.len().max(number + 1), None);
            set[number] = Some(self.all.len() as u16);
        }
        self.by_def.insert(def, self.all.len());
        self.all.push(plan);
    }
}

fn plans() -> &'static Plans {
    static PLANS: OnceLock<Plans> = OnceLock::new();
    PLANS.get_or_init(|| {
        let irregular = [
            (Constant::def(), Plan::Constant),
            (ConstantCompositeReplicateEXT::def(), Plan::Replicate),
            (Undef::def(), Plan::Undef),
            (AddressOf::def(), Plan::Reference),
            (ReferenceOf::def(), Plan::Reference),
            (SpecConstantOperation::def(), Plan::SpecOperation),
            (GraphConstant::def(), Plan::GraphConstant),
            (Branch::def(), Plan::Branch),
            (BranchConditional::def(), Plan::BranchConditional),
            (Switch::def(), Plan::Switch),
            (Selection::def(), Plan::Selection),
            (Loop::def(), Plan::Loop),
            (Merge::def(), Plan::Merge),
            (SelectionHeader::def(), Plan::Marker),
            (LoopHeader::def(), Plan::Marker),
            (MergeBlock::def(), Plan::Marker),
            (ContinueBlock::def(), Plan::Marker),
            (GraphOutputs::def(), Plan::GraphOutputs),
        ];
        let mut plans = Plans::default();
        irregular.into_iter().for_each(|(def, plan)| plans.add(def, plan));
        for def in DIALECT.op_defs().filter(|&def| !GrammarOp::declares(def)) {
            if let Some(regular) = Regular::new(def).filter(|_| !plans.by_def.contains_key(def)) {
                plans.add(def, Plan::Regular(regular));
            }
        }
        plans
    })
}

impl Plans {
    fn of_opcode(&self, opcode: u32) -> Option<&Plan> {
        let at = (*self.by_opcode.get((opcode >> 16) as usize)?.get(opcode as u16 as usize)?)?;
        Some(&self.all[usize::from(at)])
    }
}

impl Plan {
    /// The plan of an op, unless it cannot be in a function of a binary.
    pub fn of(def: &'static OpDef) -> Option<&'static Self> {
        let plans = plans();
        plans
            .by_def
            .get(def)
            .map(|&at| &plans.all[at])
            .or_else(|| GrammarOp::declares(def).then_some(&Self::Grammar))
    }
}

impl Regular {
    /// MLIR's op for the instruction with this opcode, if it has a regular one.
    pub fn of_opcode(opcode: u32) -> Option<&'static Self> {
        if let Plan::Regular(regular) = plans().of_opcode(opcode)? { Some(regular) } else { None }
    }

    /// Pairs the instruction's operands with the op's operands and attributes, which an op
    /// declares in SPIR-V's order. An id is an operand, and all else is an attribute.
    fn new(def: &'static OpDef) -> Option<Self> {
        let instruction = grammar::instruction(def.opcode?)?;
        GrammarOp::def_of(instruction.opcode)?;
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
                (.., Category::Id) => operand()?,
                (.., Category::Literal) if input.quantifier == Quantifier::Many => {
                    Step::Integers(slots.next()?)
                }
                _ => enum_at(slots.next()?).map(|(slot, values)| Step::Enum(slot, values))?,
            });
            match input.kind {
                Kind::MemoryAccess => steps.push(Step::Alignment(slots.next()?)),
                Kind::ImageOperands => steps.push(operand()?),
                _ => {}
            }
        }
        let is_outside_functions = instruction.class == grammar::Class::ModeSetting;
        let plain = plain_counts(&steps).filter(|_| instruction.has_type == instruction.has_result);
        (operand().is_none() && !is_outside_functions).then_some(Self {
            def,
            instruction,
            steps,
            plain,
        })
    }
}

/// How many words `steps` can take as operands alone, if they need nothing else.
fn plain_counts(steps: &[Step]) -> Option<RangeInclusive<usize>> {
    use Step::*;
    let least = steps.iter().take_while(|step| matches!(step, Operand)).count();
    let is_optional =
        |step: &Step| matches!(step, OptionalOperand | Operands | Enum(..) | Alignment(_));
    let most = match steps.get(least) {
        Some(Operands) => usize::MAX,
        Some(OptionalOperand) => least + 1,
        _ => least,
    };
    steps[least..].iter().all(is_optional).then_some(least..=most)
}

#[cfg(test)]
mod tests {
    use tessir_engine::Flags;

    use super::*;

    #[test]
    fn every_op_in_a_function_has_a_plan() {
        let outside =
            [EntryPoint::def(), ExecutionModeOp::def(), GraphEntryPoint::def(), Yield::def()];
        let is_lost = |def: &&'static OpDef| {
            !def.has(Flags::SYMBOL) && !outside.contains(def) && Plan::of(def).is_none()
        };
        assert_eq!(DIALECT.op_defs().filter(is_lost).collect::<Vec<_>>(), Vec::<&OpDef>::new());
    }
}
