//! The instructions of all the inputs, with ids that differ.

use hashbrown::HashMap;
use tessir_dialect_spirv::binary::Fault;
pub use tessir_dialect_spirv::binary::Section;
use tessir_dialect_spirv::binary::words::{HEADER_WORDS, Instruction, instructions};
use tessir_dialect_spirv::grammar;
use tessir_dialect_spirv::opcode as op;

use crate::id_map::IdMap;
use crate::operands::{Declarations, Field, Operands, decode};

/// An instruction of an input.
#[derive(Clone, Copy)]
pub struct Item {
    /// Where it is in the merged words.
    start: usize,
    pub section: Section,
    /// Which input it is from, and where it is in that.
    pub input: usize,
    pub word_offset: usize,
    /// The function that it is part of, or zero.
    pub function: u32,
}

/// Modules side by side. A decoration group is replaced with the decorations that it stands for.
#[derive(Default)]
pub struct Merged {
    /// In the order of the inputs.
    pub items: Vec<Item>,
    words: Vec<u32>,
    /// For each word, whether it is an id.
    is_id: Vec<bool>,
    /// For each id from 1, the position of the item that defines it.
    definitions: Vec<Option<usize>>,
}

impl Merged {
    /// Adds the instructions of `binary`, which is the input at this position.
    pub fn add(&mut self, input: usize, binary: &[u32]) -> Result<(), Fault> {
        let (known, mut ids) = (Declarations::of(binary), IdMap::<u32>::new(binary.len()));
        let first_item = self.items.len();
        let (mut code, mut function_start) = (None, None);
        for inst in instructions(binary, HEADER_WORDS) {
            let (inst, start) = (inst?, self.words.len());
            self.words.extend(&binary[inst.offset..inst.end()]);
            self.is_id.resize(self.words.len(), false);
            let renumber = |position: usize, field| {
                let (Field::Id(old) | Field::Result(old)) = field else { return };
                if ids.get(old) == 0 {
                    self.definitions.push(None);
                    ids.set(old, self.definitions.len() as u32);
                }
                let at = start + 1 + position;
                (self.words[at], self.is_id[at]) = (ids.get(old), true);
            };
            decode(inst, &known, renumber).map_err(|message| inst.fault(message))?;

            match inst.code() {
                op::Function => function_start = Some(self.items.len()),
                op::GraphARM | op::GraphEntryPointARM => code = Some(Section::Graphs),
                _ => {}
            }
            let section = code.unwrap_or_else(|| section_of(inst));
            self.items.push(Item { start, section, input, word_offset: inst.offset, function: 0 });
            if let (op::FunctionEnd, Some(first)) = (inst.code(), function_start) {
                self.end_function(first);
                (code, function_start) = (Some(Section::FunctionDefinitions), None);
            }
        }
        if let Some(first) = function_start {
            return Err(Fault::new(self.items[first].word_offset, "OpFunction has no end"));
        }
        self.expand_groups(first_item);
        for position in first_item..self.items.len() {
            let item = self.items[position];
            if let Some(id) = self.instruction(&item).result()
                && self.definitions[id as usize - 1].replace(position).is_some()
            {
                return Err(Fault::new(item.word_offset, "the result is defined a second time"));
            }
        }
        Ok(())
    }

    /// Notes that the items from `first` on are a function.
    fn end_function(&mut self, first: usize) {
        let function = self.instruction(&self.items[first]).word(1);
        let has_body =
            self.items[first..].iter().any(|it| self.instruction(it).code() == op::Label);
        let section =
            if has_body { Section::FunctionDefinitions } else { Section::FunctionDeclarations };
        for item in &mut self.items[first..] {
            (item.section, item.function) = (section, function);
        }
    }

    /// Replaces the decoration groups among the items from `first` on.
    fn expand_groups(&mut self, first: usize) {
        let groups = self.items[first..].iter().map(|item| self.instruction(item));
        let groups = groups.filter(|inst| inst.code() == op::DecorationGroup);
        let mut groups: HashMap<u32, Vec<Item>> =
            groups.map(|it| (it.word(0), Vec::new())).collect();
        if groups.is_empty() {
            return;
        }
        for item in self.items.split_off(first) {
            let inst = self.instruction(&item);
            let is_note = matches!(item.section, Section::Annotations | Section::Names);
            let Some(decorations) = groups.get_mut(&inst.word(0)).filter(|_| is_note) else {
                self.items.push(item);
                continue;
            };
            let (targets, words) = match inst.code() {
                op::GroupDecorate => (inst.words_from(1).to_vec(), 1),
                op::GroupMemberDecorate => (inst.words_from(1).to_vec(), 2),
                op::Decorate | op::DecorateId | op::DecorateString => {
                    decorations.push(item);
                    continue;
                }
                _ => continue,
            };
            for target in targets.chunks(words) {
                for decoration in decorations.iter() {
                    self.decorate_like(decoration, target);
                }
            }
        }
    }

    /// Adds a copy of `decoration` for `target`, which is an id and perhaps a member.
    fn decorate_like(&mut self, decoration: &Item, target: &[u32]) {
        let inst = self.instruction(decoration);
        let opcode = match (target.len(), inst.code()) {
            (1, own) => own,
            (_, op::Decorate) => op::MemberDecorate,
            (_, op::DecorateString) => op::MemberDecorateString,
            _ => op::MemberDecorateIdEXT,
        };
        let (start, rest) = (self.words.len(), decoration.start + 2..inst.end());
        self.words.push(((1 + target.len() + rest.len()) as u32) << 16 | opcode);
        self.words.extend(target);
        self.is_id.extend(&[false, true, false][..=target.len()]);
        self.words.extend_from_within(rest.clone());
        self.is_id.extend_from_within(rest);
        self.items.push(Item { start, ..*decoration });
    }

    /// One more than the greatest id.
    pub fn bound(&self) -> u32 {
        self.definitions.len() as u32 + 1
    }

    pub fn instruction(&self, item: &Item) -> Instruction<'_> {
        Instruction::whole_at(&self.words, item.start).expect("an item is a whole instruction")
    }

    /// The item that defines `id`.
    pub fn definition(&self, id: u32) -> Option<&Item> {
        Some(&self.items[(*self.definitions.get((id as usize).checked_sub(1)?)?)?])
    }

    /// The items of one section, with their instructions.
    pub fn section(&self, section: Section) -> impl Iterator<Item = (&Item, Instruction<'_>)> {
        let items = self.items.iter().filter(move |item| item.section == section);
        items.map(|item| (item, self.instruction(item)))
    }

    /// Appends the words of `item`, with what `map` gives for each id.
    pub fn copy(&self, item: &Item, out: &mut Vec<u32>, mut map: impl FnMut(u32) -> u32) {
        let words = item.start..self.instruction(item).end();
        out.extend(
            words.map(|at| if self.is_id[at] { map(self.words[at]) } else { self.words[at] }),
        );
    }
}

/// That of an instruction before the first function.
fn section_of(inst: Instruction<'_>) -> Section {
    grammar::instruction(inst.code()).and_then(Section::of).unwrap_or(Section::Declarations)
}
