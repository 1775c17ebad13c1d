//! What each function uses, itself or through its callees, that matters to an entry point.
//!
//! Callees come first, so that entry points which share them do not each search them again.

use hashbrown::HashSet;
use tessir_engine::analysis::StrongComponents;

use super::index::Index;
use super::limits::Limit;
use super::visit::Summary;

/// The most uses that are copied from a function to its callers, beyond what those have themselves.
/// A long chain of calls that each add one would otherwise take quadratic memory.
const MAX_COPIED: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Use {
    /// A global variable.
    Variable(u32),
    /// What is asked of an entry point, and the offset of an instruction that asks it.
    Limit(Limit, usize),
    /// The offset of a function that calls itself, or is called by what it calls.
    Recursion(usize),
}

impl Use {
    /// The same without its offset. A set has only the first of those that are then equal.
    fn kind(self) -> Self {
        match self {
            Self::Variable(_) => self,
            Self::Limit(limit, _) => Self::Limit(limit, 0),
            Self::Recursion(_) => Self::Recursion(0),
        }
    }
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
                let Summary { variables, limits, .. } = &summaries[member];
                set.uses.extend(variables.iter().map(|&it| Use::Variable(it)));
                set.uses.extend(limits.iter().map(|&(limit, offset)| Use::Limit(limit, offset)));
                for callee in callees(member) {
                    match set_of.get(components.component_of(callee)) {
                        Some(&other) => set.include(other, &sets),
                        None => set.uses.push(Use::Recursion(index.functions[member].start)),
                    }
                }
            }
            set.uses.sort_unstable();
            set.uses.dedup_by_key(|it| it.kind());
            set.includes.sort_unstable();
            set.includes.dedup();
            match set.includes[..] {
                [only] if set.uses.iter().all(|&it| sets[only].has(it)) => set_of.push(only),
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
    fn has(&self, used: Use) -> bool {
        self.uses.binary_search_by_key(&used.kind(), |it| it.kind()).is_ok()
    }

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
