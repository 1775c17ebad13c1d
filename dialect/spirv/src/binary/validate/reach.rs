//! What each function uses, itself or through its callees, that matters to an entry point.
//!
//! Callees come first, so that entry points which share them do not each search them again.

use hashbrown::HashSet;
use tessir_engine::analysis::StrongComponents;

use super::functions::Summary;
use super::index::Index;

/// The most uses that are copied from a function to its callers, beyond what those have themselves.
/// A long chain of calls that each add one would otherwise take quadratic memory.
const MAX_COPIED: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Use {
    /// A variable that must be in the interface.
    Variable(u32),
    /// The opcode of an instruction that only some execution models have.
    Restricted(u32),
}

pub(super) struct Reach {
    components: StrongComponents,
    /// For each component, a position in `sets`.
    set_of: Vec<usize>,
    sets: Vec<Set>,
}

/// Some uses in order, and other sets that this one includes.
#[derive(Default)]
struct Set {
    uses: Vec<Use>,
    includes: Vec<usize>,
}

impl Index<'_> {
    /// The position of the function `id` among all.
    fn function_position(&self, id: u32) -> Option<usize> {
        self.functions.binary_search_by_key(&self.definition(id).offset(), |it| it.start).ok()
    }
}

impl Reach {
    pub fn new(index: &Index<'_>, summaries: &[Summary]) -> Self {
        let callees = |function: usize| {
            summaries[function].callees.iter().filter_map(|&id| index.function_position(id))
        };
        let components = StrongComponents::new(summaries.len(), callees);
        let (mut set_of, mut sets) = (Vec::new(), Vec::<Set>::new());
        for members in components.iter() {
            let mut set = Set::default();
            for &member in members {
                let Summary { variables, restricted, .. } = &summaries[member];
                let listed = variables.iter().filter(|&&it| index.must_be_listed(it));
                set.uses.extend(listed.map(|&it| Use::Variable(it)));
                set.uses.extend(restricted.iter().map(|&it| Use::Restricted(index.at(it).code())));
                for callee in
                    callees(member).filter_map(|it| set_of.get(components.component_of(it)))
                {
                    set.include(*callee, &sets);
                }
            }
            set.uses.sort_unstable();
            set.uses.dedup();
            set.includes.sort_unstable();
            set.includes.dedup();
            match set.includes[..] {
                [only] if set.uses.iter().all(|it| sets[only].uses.binary_search(it).is_ok()) => {
                    set_of.push(only)
                }
                _ => {
                    set_of.push(sets.len());
                    sets.push(set);
                }
            }
        }
        Self { components, set_of, sets }
    }

    /// What the function `id` uses. Something can be listed more than once.
    pub fn uses_of(&self, index: &Index<'_>, id: u32) -> Vec<Use> {
        let first =
            index.function_position(id).map(|it| self.set_of[self.components.component_of(it)]);
        let (mut pending, mut seen, mut uses) = (Vec::from_iter(first), HashSet::new(), Vec::new());
        while let Some(set) = pending.pop() {
            uses.extend_from_slice(&self.sets[set].uses);
            pending.extend(self.sets[set].includes.iter().filter(|&&it| seen.insert(it)));
        }
        uses
    }
}

impl Set {
    fn include(&mut self, other: usize, sets: &[Set]) {
        let Set { uses, includes } = &sets[other];
        if uses.len() + includes.len() > MAX_COPIED {
            self.includes.push(other);
        } else {
            self.uses.extend_from_slice(uses);
            self.includes.extend_from_slice(includes);
        }
    }
}
