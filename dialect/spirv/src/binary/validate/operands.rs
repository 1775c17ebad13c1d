//! Walks an instruction's operands by the grammar: their number, their ids and their enumerants.

use super::definition::Flag;
use super::digest::Digest;
use super::functions::Summary;
use super::index::Index;
use super::{Check, require};
use crate::binary::words::Instruction;
use crate::grammar::{Category, Class, Kind, Operand, Quantifier};
use crate::opcode as op;

/// The operands of one instruction that are yet to be checked.
struct Walk<'w, 'a> {
    index: &'w Index<'a>,
    inst: Instruction<'w>,
    rest: &'w [u32],
    summary: &'w mut Summary,
}

impl Index<'_> {
    pub fn check_operands(
        &self,
        digest: Digest,
        inst: Instruction<'_>,
        summary: &mut Summary,
    ) -> Check {
        let mut walk = Walk { index: self, inst, rest: inst.operands, summary };
        if digest.is_only_ids(inst.operands.len()) {
            if digest.has_type {
                walk.id(inst.word(0))?;
            }
            let first = usize::from(digest.has_type) + usize::from(digest.has_result);
            inst.words_from(first).iter().try_for_each(|&id| walk.id(id))?;
        } else {
            walk.operands(inst.entry().operands)?;
            require!(walk.rest.is_empty(), "has too many operands");
        }
        if digest.has_type && self.shape(inst.word(0)).is_logical_pointer {
            self.check_pointer_result(inst, summary)?;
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
            Kind::IdRef | Kind::IdResultType => self.id(word),
            _ => self.rare_operand(kind, word),
        }
    }

    #[inline(never)]
    fn rare_operand(&mut self, kind: Kind, word: u32) -> Check {
        let index = self.index;
        match kind {
            Kind::IdScope => self.id(word).and_then(|()| index.check_scope(word))?,
            Kind::IdMemorySemantics => self.id(word)?,
            Kind::LiteralString => {
                let is_last = |word: &u32| word.to_le_bytes().contains(&0);
                if !is_last(&word) {
                    let last = self.rest.iter().position(is_last).ok_or("has an endless string")?;
                    self.rest = &self.rest[last + 1..];
                }
            }
            Kind::LiteralContextDependentNumber => self.rest = &[],
            // Other sets can have literals among their operands.
            Kind::LiteralExtInstInteger => match index.extended_set(self.inst.word(2)) {
                Some(set) => {
                    let entry = set.instruction(word).ok_or("is not in its set")?;
                    index.features.need(entry.needs.capabilities)?;
                    self.operands(entry.operands)?;
                }
                None => self.rest = &[],
            },
            Kind::LiteralSpecConstantOpInteger => self.rest = &[],
            // The cases of a switch are as wide as its selector.
            Kind::PairLiteralIntegerIdRef => {
                if index.shape(self.inst.word(0)).width > 32 {
                    self.operand(Kind::LiteralInteger)?;
                }
                self.operand(Kind::IdRef)?;
            }
            Kind::PairIdRefIdRef | Kind::PairIdRefLiteralInteger => {
                self.id(word)?;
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

    #[inline(always)]
    fn id(&mut self, id: u32) -> Check {
        let definition = self.index.definition(id);
        require!(definition.offset() != 0, "uses %{id}, which is not defined");
        if definition.is(Flag::GlobalVariable) {
            self.summary.variables.push(id);
        }
        if definition.is(Flag::Restricted) { self.restricted_value(id) } else { Ok(()) }
    }

    fn restricted_value(&self, id: u32) -> Check {
        let shape = self.index.shape(id);
        if shape.is_logical_pointer {
            return self.index.check_pointer_operand(self.inst, shape);
        }
        if matches!(self.inst.entry().class, Class::Annotation | Class::Debug) {
            return Ok(());
        }
        self.index.check_rounded_value(self.inst, id)?;
        match self.inst.code() {
            op::CopyObject | op::Store | op::FConvert | op::UConvert | op::SConvert => Ok(()),
            _ => self.index.check_computable(shape),
        }
    }
}
