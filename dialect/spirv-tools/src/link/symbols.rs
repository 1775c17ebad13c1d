//! Matching imports with exports.

use hashbrown::{HashMap, HashSet};
use tessir_dialect_spirv::binary::words::Instruction;
use tessir_dialect_spirv::grammar::Kind;
use tessir_dialect_spirv::{Decoration, LinkageType, opcode as op};
use tessir_engine::{Error, Result};

use super::Linker;
use super::merged::{Item, Section};
use super::output::is_decoration;
use super::sharing::Replacements;
use crate::operands::{Operands, string};

/// A function or a variable with a `LinkageAttributes` decoration.
pub struct Symbol<'a> {
    name: String,
    pub id: u32,
    linkage: u32,
    /// The instruction that defines the id.
    item: &'a Item,
}

/// Symbols that give way, each with the one that takes its place.
pub type Matches<'a> = Vec<(&'a Symbol<'a>, &'a Symbol<'a>)>;

const EXPORT: u32 = LinkageType::Export as u32;
const IMPORT: u32 = LinkageType::Import as u32;

impl Linker<'_> {
    /// The symbols of all the inputs, but for built-ins, which the host defines.
    pub(super) fn symbols(&self) -> Result<Vec<Symbol<'_>>> {
        let built_ins: HashSet<u32> =
            self.decorations(Decoration::BuiltIn).map(|(_, inst)| inst.word(0)).collect();
        let mut symbols = Vec::new();
        for (decoration, inst) in self.decorations(Decoration::LinkageAttributes) {
            let (id, name) = (inst.word(0), string(inst.words_from(2)));
            let linkage = inst.word(inst.operands.len() - 1);
            let Some(item) = self.merged.definition(id) else {
                return Err(self.error(decoration, format!("nothing has the id of '{name}'")));
            };
            if !built_ins.contains(&id) {
                symbols.push(Symbol { name, id, linkage, item });
            }
        }
        Ok(symbols)
    }

    /// Matches each symbol with the export of its name, or else with the first definition that may
    /// be repeated, or else with the first import.
    pub(super) fn resolve<'s>(&self, symbols: &'s [Symbol<'s>]) -> Result<Matches<'s>> {
        let rank = |symbol: &Symbol<'_>| (symbol.linkage != EXPORT, symbol.linkage == IMPORT);
        let mut chosen = HashMap::new();
        for symbol in symbols {
            let best: &mut &Symbol<'_> = chosen.entry(&symbol.name).or_insert(symbol);
            if rank(symbol) < rank(best) {
                *best = symbol;
            }
        }
        let mut matches = Vec::new();
        Error::collect(symbols.iter().map(|symbol| {
            let (name, best) = (&symbol.name, chosen[&symbol.name]);
            if best.linkage == IMPORT && !self.options.allow_partial_linkage {
                return Err(self
                    .error(symbol.item, format!("'{name}' is imported, but no input exports it")));
            }
            if symbol.id == best.id {
                return Ok(());
            }
            if symbol.linkage == EXPORT {
                return Err(self.clash(
                    symbol.item,
                    best.item,
                    format!("'{name}' is exported twice"),
                ));
            }
            matches.push((symbol, best));
            Ok(())
        }))?;
        Ok(matches)
    }

    /// Checks that each symbol has the type of the one that takes its place.
    pub(super) fn check_types(&self, matches: &Matches<'_>, same: &Replacements) -> Result {
        let ty = |symbol: &Symbol<'_>| {
            let inst = self.merged.instruction(symbol.item);
            same.get(inst.word(if inst.code() == op::Function { 3 } else { 0 }))
        };
        Error::collect(matches.iter().filter(|(old, new)| ty(old) != ty(new)).map(|(old, new)| {
            let (here, there) = (self.describe(ty(old), 4), self.describe(ty(new), 4));
            let detail = match here == there {
                true => format!("both are {here}, but they differ in a member or a decoration"),
                false => format!("{here} here, and {there} there"),
            };
            Err(self.clash(old.item, new.item, format!("'{}' has two types: {detail}", old.name)))
        }))
    }

    /// A type for a message, down to some `depth`.
    fn describe(&self, ty: u32, depth: u32) -> String {
        /// The most members or parameters that are shown.
        const SHOWN: usize = 12;

        let Some(item) = self.merged.definition(ty).filter(|_| depth > 0) else {
            return "...".into();
        };
        let inst = self.merged.instruction(item);
        let inner = |position| self.describe(inst.word(position), depth - 1);
        let list = |first: usize| {
            let mut parts: Vec<_> = (first..inst.operands.len()).take(SHOWN).map(inner).collect();
            if inst.operands.len() > first + SHOWN {
                parts.push("...".into());
            }
            parts.join(", ")
        };
        match inst.code() {
            _ if let Some(scalar) = crate::reflect::scalar(inst) => scalar.to_string(),
            op::TypeVector => format!("vec{}<{}>", inst.word(2), inner(1)),
            op::TypeMatrix => format!("mat{}<{}>", inst.word(2), inner(1)),
            op::TypeArray => format!("{}[{}]", inner(1), inner(2)),
            op::TypeRuntimeArray => format!("{}[]", inner(1)),
            op::TypeStruct => format!("{{{}}}", list(1)),
            op::TypeFunction => format!("fn({}) -> {}", list(2), inner(1)),
            op::TypePointer => {
                let storage = Kind::StorageClass.enumerant(inst.word(1));
                format!("ptr<{}, {}>", inner(2), storage.map_or("?", |it| it.name))
            }
            op::Constant => inst.word(2).to_string(),
            _ => inst.name().trim_start_matches("OpType").to_lowercase(),
        }
    }

    /// Each `OpDecorate` with this decoration.
    pub(super) fn decorations(
        &self,
        decoration: Decoration,
    ) -> impl Iterator<Item = (&Item, Instruction<'_>)> {
        let all = self.merged.section(Section::Annotations);
        all.filter(move |(_, inst)| is_decoration(*inst, decoration))
    }
}
