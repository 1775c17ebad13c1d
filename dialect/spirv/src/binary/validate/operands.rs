//! Walks an instruction's operands by the grammar: their number, their ids and their enumerants.

use super::constants::is_spec_operation;
use super::definition::{Definition, Flag};
use super::digest::Digest;
use super::extended::Set;
use super::index::Index;
use super::visit::Visit;
use super::{Check, require};
use crate::binary::words::Instruction;
use crate::grammar::{self, Category, Class, Kind, Operand, Quantifier};
use crate::{Capability, StorageClass, opcode as op};

/// What an id must be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A value whose definition dominates the instruction.
    Value,
    /// A value, which the rules for phis place.
    Incoming,
    Type,
    Label,
    Function,
    ValueOrFunction,
    /// Whatever is defined before the instruction.
    Earlier,
    /// Whatever is defined.
    Any,
}

/// The role of the id at `position` of the operands of the instruction `code`.
#[inline(always)]
fn role(code: u32, class: Class, position: usize) -> Role {
    match (code, position) {
        (op::Branch | op::SelectionMerge | op::LoopMerge, _)
        | (op::BranchConditional | op::Switch, 1..) => Role::Label,
        (op::Phi, _) if position % 2 == 1 => Role::Label,
        (op::Phi, _) => Role::Incoming,
        (op::FunctionCall | op::ConstantFunctionPointerINTEL, 2)
        | (op::GetKernelWorkGroupSize | op::GetKernelPreferredWorkGroupSizeMultiple, 2)
        | (op::GetKernelMaxNumSubgroups, 2)
        | (op::GetKernelNDrangeSubGroupCount | op::GetKernelNDrangeMaxSubGroupSize, 3)
        | (op::GetKernelLocalSizeForSubgroupCount | op::CooperativeMatrixPerElementOpNV, 3)
        | (op::CooperativeMatrixReduceNV, 4)
        | (op::EnqueueKernel, 8) => Role::Function,
        (op::AbortKHR, 0)
        | (op::CooperativeMatrixLengthKHR | op::CooperativeMatrixLengthNV, 2)
        | (op::UntypedAccessChainKHR | op::UntypedInBoundsAccessChainKHR, 2)
        | (op::UntypedPtrAccessChainKHR..=op::UntypedArrayLengthKHR, 2)
        | (op::ConstantSizeOfEXT | op::UntypedImageTexelPointerEXT, 2)
        | (op::Function | op::UntypedVariableKHR, 3) => Role::Type,
        (op::GroupDecorate | op::GroupMemberDecorate, 0)
        | (op::ExtInst | op::ExtInstWithForwardRefsKHR | op::SizeOf, 2)
        | (op::Line | op::Source, _) => Role::Earlier,
        (op::GraphEntryPointARM | op::ConditionalExtensionINTEL, _) => Role::Any,
        (op::CooperativeMatrixLoadTensorNV, 7..) => Role::ValueOrFunction,
        (op::TypeArray | op::TypeVectorIdEXT | op::TypeTensorARM, 2..)
        | (op::TypeCooperativeMatrixKHR | op::TypeCooperativeMatrixNV, 2..)
        | (op::TypeTensorLayoutNV | op::TypeTensorViewNV, _) => Role::Value,
        _ => match class {
            // The index has seen that the parts of a type are earlier types.
            Class::TypeDeclaration => Role::Any,
            Class::Annotation | Class::Debug | Class::ModeSetting | Class::Other => Role::Any,
            _ if code == op::TypeNodePayloadArrayAMDX => Role::Any,
            _ => Role::Value,
        },
    }
}

/// The operands of one instruction that are yet to be checked.
struct Walk<'w, 'a> {
    index: &'w Index<'a>,
    inst: Instruction<'w>,
    class: Class,
    rest: &'w [u32],
    visit: &'w mut Visit,
}

impl Index<'_> {
    pub fn check_operands(
        &self,
        digest: Digest,
        inst: Instruction<'_>,
        visit: &mut Visit,
    ) -> Check {
        let mut walk = Walk { index: self, inst, class: digest.class, rest: inst.operands, visit };
        if digest.ids.contains(inst.operands.len()) {
            if digest.has_type {
                walk.id(inst.word(0), Role::Type)?;
            }
            for (position, &id) in inst.operands.iter().enumerate().skip(digest.first_input()) {
                walk.id(id, role(inst.code(), digest.class, position))?;
            }
        } else {
            walk.operands(inst.entry().operands)?;
            require!(walk.rest.is_empty(), "has too many operands");
        }
        if digest.has_type {
            let result = self.shape(inst.word(0));
            if result.is_logical_pointer {
                self.check_pointer_result(inst, &mut visit.summary)?;
            } else if result.storage == Some(StorageClass::PhysicalStorageBuffer) {
                visit.summary.laid_out.push(inst.offset);
            }
        }
        Ok(())
    }
}

impl Walk<'_, '_> {
    fn operands(&mut self, operands: &[Operand]) -> Check {
        for &Operand { kind, quantifier } in operands {
            match quantifier {
                Quantifier::Optional if self.rest.is_empty() => {}
                Quantifier::One | Quantifier::Optional => self.operand(kind)?,
                Quantifier::Many => {
                    while !self.rest.is_empty() {
                        self.operand(kind)?;
                    }
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn operand(&mut self, kind: Kind) -> Check {
        let [word, ref rest @ ..] = *self.rest else {
            return Err(format!("lacks an operand of kind {}", kind.info().name));
        };
        self.rest = rest;
        match kind {
            Kind::IdResult | Kind::LiteralInteger => Ok(()),
            Kind::IdResultType => self.id(word, Role::Type),
            Kind::IdRef => self.last_id(word),
            _ => self.rare_operand(kind, word),
        }
    }

    /// The position of the operand that was taken last.
    fn position(&self) -> usize {
        self.inst.operands.len() - self.rest.len() - 1
    }

    /// Checks the id that was taken last.
    fn last_id(&mut self, id: u32) -> Check {
        self.id(id, role(self.inst.code(), self.class, self.position()))
    }

    #[inline(never)]
    fn rare_operand(&mut self, kind: Kind, word: u32) -> Check {
        let index = self.index;
        match kind {
            Kind::IdScope => {
                self.last_id(word)?;
                index.check_scope(self.inst, self.position(), self.visit)?;
            }
            Kind::IdMemorySemantics => self.last_id(word)?,
            Kind::LiteralString => {
                let is_last = |word: &u32| word.to_le_bytes().contains(&0);
                if !is_last(&word) {
                    let last = self.rest.iter().position(is_last).ok_or("has an endless string")?;
                    self.rest = &self.rest[last + 1..];
                }
            }
            Kind::LiteralContextDependentNumber => self.number(self.inst.word(0), word)?,
            Kind::LiteralExtInstInteger => self.extended(word)?,
            Kind::LiteralSpecConstantOpInteger => {
                let entry = grammar::instruction(word).filter(|_| is_spec_operation(word));
                let entry = entry.ok_or_else(|| format!("cannot do the operation {word}"))?;
                if matches!(word, op::CooperativeMatrixLengthKHR | op::CooperativeMatrixLengthNV) {
                    require!(self.rest.len() == 1, "needs one type to take the length of");
                    return self.rest_as(Role::Type);
                }
                self.operands(&entry.operands[2..])?;
            }
            Kind::PairLiteralIntegerIdRef => {
                self.number(self.inst.word(0), word)?;
                self.operand(Kind::IdRef)?;
            }
            Kind::PairIdRefIdRef | Kind::PairIdRefLiteralInteger => {
                self.last_id(word)?;
                self.operand(kind.info().bases[1])?;
            }
            _ if matches!(kind.category(), Category::ValueEnum | Category::BitEnum) => {
                for enumerant in kind.enumerants(word) {
                    let enumerant =
                        enumerant.map_err(|value| format!("has an unknown {kind:?}, {value}"))?;
                    index.features.check_enumerant(kind, enumerant)?;
                    self.operands(enumerant.parameters)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes the rest of a literal that starts with `first`, and has the type of `typed`.
    fn number(&mut self, typed: u32, first: u32) -> Check {
        let ty = self.index.shape(typed);
        require!(ty.is_number() && ty.width != 0, "needs the type of an integer or a float");
        let more = self.rest.split_off(..(ty.width.div_ceil(32) - 1) as usize);
        let more = more.ok_or_else(|| format!("needs a literal of {} bits", ty.width))?;
        let (last, unused) = (more.last().copied().unwrap_or(first), ty.width.wrapping_neg() % 32);
        let extended = match ty.is_signed {
            true => ((last << unused).cast_signed() >> unused).cast_unsigned(),
            false => last << unused >> unused,
        };
        require!(last == extended, "has a literal that does not fit in {} bits", ty.width);
        Ok(())
    }

    /// Takes the operands of the extended instruction `number`.
    fn extended(&mut self, number: u32) -> Check {
        let set = self.index.extended_set(self.inst.word(2));
        match set.ok_or("needs the result of an OpExtInstImport as its set")? {
            Set::Grammar(set) => {
                let entry = set.instruction(number).ok_or("is not in its set")?;
                self.index.features.need(entry.needs.capabilities)?;
                self.operands(entry.operands)?;
                require!(self.rest.is_empty(), "has too many operands");
            }
            Set::Vendor => return self.rest_as(Role::Value),
            Set::NonSemantic | Set::ShaderDebugInfo(_) if self.inst.code() == op::ExtInst => {
                return self.rest_as(Role::Earlier);
            }
            Set::NonSemantic | Set::ShaderDebugInfo(_) => return self.rest_as(Role::Any),
            // These have literals among their operands.
            Set::DebugInfo => self.rest = &[],
        }
        Ok(())
    }

    fn rest_as(&mut self, role: Role) -> Check {
        std::mem::take(&mut self.rest).iter().try_for_each(|&id| self.id(id, role))
    }

    fn id(&mut self, id: u32, role: Role) -> Check {
        let (index, inst) = (self.index, self.inst);
        let definition = index.definition(id);
        require!(definition.offset() != 0, "uses %{id}, which is not defined");
        let is_earlier = definition.offset() < inst.offset;
        match role {
            Role::Value | Role::Incoming => return self.value(id, definition, role),
            Role::ValueOrFunction if index.source(id).code() == op::Function => {}
            Role::ValueOrFunction => return self.value(id, definition, Role::Value),
            Role::Label => {
                require!(definition.is(Flag::Label), "needs %{id} to be a label");
            }
            Role::Type => {
                require!(
                    definition.is(Flag::Type) && is_earlier,
                    "needs %{id} to be an earlier type"
                );
                require!(
                    index.shape(id).code != op::TypeFunction
                        || inst.code() == op::Function && id != inst.word(0),
                    "cannot use the type of a function"
                );
            }
            Role::Function => {
                require!(index.source(id).code() == op::Function, "needs %{id} to be a function");
            }
            Role::Earlier => {
                let is_local =
                    definition.is(Flag::Value) && definition.offset() > self.visit.function;
                if is_local || definition.is(Flag::GlobalVariable) {
                    self.visit.note_use(id, definition, inst);
                }
                require!(is_earlier, "uses %{id} before it is defined");
            }
            Role::Any => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn value(&mut self, id: u32, definition: Definition, role: Role) -> Check {
        let (index, inst) = (self.index, self.inst);
        if !definition.is(Flag::Value) {
            // Some instructions of vendors define what is neither a value nor a type.
            let class = index.source(id).entry().class;
            let is_vendors = matches!(class, Class::Other | Class::Reserved);
            require!(is_vendors && !definition.is(Flag::Type), "needs %{id} to be a value");
        }
        if role == Role::Value || definition.is(Flag::GlobalVariable) {
            let is_visible = self.visit.note_use(id, definition, inst);
            require!(definition.offset() < inst.offset, "uses %{id} before it is defined");
            require!(is_visible, "uses %{id}, which is in another function");
        }
        let shape = index.shape(id);
        if shape.is_logical_pointer {
            index.check_pointer_operand(inst, shape)?;
        } else if shape.is_storage_only
            && !matches!(inst.code(), op::CopyObject | op::Store | op::UConvert..=op::FConvert)
        {
            index.check_computable(shape)?;
        }
        if definition.is(Flag::Particular) { self.particular_value(id) } else { Ok(()) }
    }

    #[inline(never)]
    fn particular_value(&self, id: u32) -> Check {
        let (index, source) = (self.index, self.index.source(id));
        if index.is_non_semantic(source) {
            return Err(format!("cannot use %{id}, which is not semantic"));
        }
        if source.code() == op::SampledImage {
            require!(source.offset > self.visit.block, "needs its OpSampledImage in its own block");
            let can_take = self.class == Class::Image
                || matches!(self.inst.code(), op::CopyObject | op::ConvertSampledImageToUNV)
                || matches!(self.inst.code(), op::FragmentMaskFetchAMD | op::FragmentFetchAMD)
                || self.inst.code() == op::Store
                    && index.features.has(Capability::BindlessTextureNV);
            require!(can_take, "cannot take the result of OpSampledImage");
        }
        index.check_rounded_value(self.inst, id)
    }
}
