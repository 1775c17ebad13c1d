//! Naming values and blocks, as MLIR does.
//!
//! A region's values are named before those of any region nested in it. A nested region starts from
//! the counters and the names that its parent ended with, so its siblings reuse its names, and a
//! function in another arena, or a loop in a long block, can be named by whoever prints it. Where
//! names must be unique, as in the generic form, the counters run on through the whole module instead, last region first.

use std::sync::Arc;

use super::name::Name;
use super::names::Names;
use crate::attributes::LocationKind;
use crate::ir::{Block, Cut, Entry, Ir, Op, OpData, Region, Value, ValueData};
use crate::ops::Flags;
use crate::scoped_table::ScopedTable;
use crate::text::PrintOptions;

#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    /// The next suffix for a name that is taken.
    conflict: u32,
}

/// What the names in a region's ops start from: what a [`Namer`] knew at the end of that region.
#[derive(Clone, Default)]
pub(super) struct Scope {
    counters: Counters,
    taken: ScopedTable<Name>,
    /// By their suffixes.
    suffixed: Vec<Name>,
    has_lookalikes: bool,
    text: Vec<u8>,
}

/// Takes the names that an op suggests for its values. A name that is taken gets a suffix.
pub struct Namer<'a> {
    ir: &'a Ir,
    options: &'a PrintOptions,
    is_generic: bool,
    /// Whether all that is named is printed, so that some of the naming can be left to the printer.
    pub(super) may_leave: bool,
    names: Names,
    /// The scope around the op that is being named.
    outer: Arc<Scope>,
    counters: Counters,
    /// The suggestions that were taken as they were, in this region and the op's others around it.
    /// Names with a suffix are far more, and need no set: each has its own number.
    taken: ScopedTable<Name>,
    suffixed: Vec<Name>,
    /// Whether any suggestion has looked like a name with a suffix.
    has_lookalikes: bool,
    /// The regions yet to be named, each with its counters and how many names it sees as taken.
    pending: Vec<(Region, Counters, usize)>,
}

impl<'a> Namer<'a> {
    pub(super) fn new(ir: &'a Ir, options: &'a PrintOptions, is_generic: bool) -> Self {
        Self {
            ir,
            options,
            is_generic,
            may_leave: true,
            names: Names::default(),
            counters: Counters::default(),
            taken: ScopedTable::default(),
            suffixed: Vec::new(),
            outer: Arc::default(),
            has_lookalikes: false,
            pending: Vec::new(),
        }
    }

    /// Adds to `names` everything in `root`, which is in a region that ended with `scope`.
    pub(super) fn name_all(&mut self, root: Op, scope: &Arc<Scope>, names: &mut Names) {
        self.name_with_table(scope, names, |namer| namer.any_op(root));
    }

    /// The same for an op whose results have been named.
    pub(super) fn name_regions(&mut self, root: Op, scope: &Arc<Scope>, names: &mut Names) {
        self.name_with_table(scope, names, |namer| namer.schedule(root));
    }

    fn name_with_table(
        &mut self,
        scope: &Arc<Scope>,
        names: &mut Names,
        begin: impl FnOnce(&mut Self),
    ) {
        std::mem::swap(&mut self.names, names);
        if !Arc::ptr_eq(&self.outer, scope) {
            self.outer = scope.clone();
        }
        (self.counters, self.has_lookalikes) = (scope.counters, scope.has_lookalikes);
        begin(self);
        self.pending.iter_mut().for_each(|pending| pending.1 = scope.counters);
        while let Some((region, counters, taken)) = self.pending.pop() {
            if !self.has_running_counters() {
                self.counters = counters;
            }
            self.taken.truncate(taken);
            self.region(region);
        }
        self.taken.truncate(0);
        std::mem::swap(&mut self.names, names);
    }

    fn has_running_counters(&self) -> bool {
        self.is_generic || self.options.unique_ssa_ids
    }

    /// The IR being printed.
    pub fn ir(&self) -> &'a Ir {
        self.ir
    }

    /// Suggests `name` for `value`. Characters that a name cannot have are replaced.
    pub fn name(&mut self, value: Value, name: impl AsRef<[u8]>) {
        self.name_with(value, |text| text.extend_from_slice(name.as_ref()));
    }

    /// Suggests the name that `write` appends to a buffer.
    pub fn name_with(&mut self, value: Value, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.names.text.len();
        self.names.text.push(b'%');
        match self.location_name(value) {
            Some(name) => self.names.text.extend_from_slice(name),
            None => write(&mut self.names.text),
        }
        if self.names.text.len() == start + 1 {
            self.names.text.truncate(start);
            return self.number(value.data(self.ir));
        }
        let name = self.make_unique(start);
        self.names.set(value.data(self.ir), name);
    }

    fn location_name(&self, value: Value) -> Option<&'a [u8]> {
        let location = self.options.name_locations_as_prefixes.then(|| value.location(self.ir))?;
        match location.kind(self.ir) {
            LocationKind::Name { name, .. } => name.as_bytes(self.ir),
            _ => None,
        }
    }

    #[inline(always)]
    fn number(&mut self, value: ValueData<'_>) {
        let name = self.names.numbered(Name::VALUE, "", self.counters.value);
        self.names.set(value, name);
        self.counters.value += 1;
    }

    fn is_named(&self, value: Value) -> bool {
        self.names.get(value.data(self.ir)).exists()
    }

    /// Makes the suggestion that the text ends with a name that no other value in scope has.
    fn make_unique(&mut self, start: usize) -> Name {
        sanitize(&mut self.names.text, start + 1);
        let suggestion = Name::ending(&mut self.names.text, start);
        let suffix = suffix_of(suggestion.spelling(&self.names.text));
        self.has_lookalikes |= suffix.is_some();
        let hash = suggestion.hash(&self.names.text);
        if suffix.is_some_and(|it| self.was_made(&suggestion, it))
            || self.is_taken(&suggestion, hash)
        {
            return self.add_suffix(suggestion);
        }
        self.taken.push(hash, suggestion);
        suggestion
    }

    #[inline(always)]
    fn add_suffix(&mut self, suggestion: Name) -> Name {
        self.suffixed.truncate(self.suffixed_in_scope().len());
        loop {
            let name = self.names.numbered(suggestion, "_", self.counters.conflict);
            self.counters.conflict += 1;
            if !(self.has_lookalikes && self.is_taken(&name, name.hash(&self.names.text))) {
                self.suffixed.push(name);
                return name;
            }
            self.suffixed.push(Name::NONE);
        }
    }

    fn suffixed_in_scope(&self) -> &[Name] {
        &self.suffixed[..(self.counters.conflict - self.outer.counters.conflict) as usize]
    }

    fn was_made(&self, name: &Name, suffix: u32) -> bool {
        let (made, text) = match suffix.checked_sub(self.outer.counters.conflict) {
            Some(own) => (self.suffixed_in_scope().get(own as usize), &self.names.text),
            None => (self.outer.suffixed.get(suffix as usize), &self.outer.text),
        };
        made.is_some_and(|made| Name::are_equal((name, &self.names.text), (made, text)))
    }

    #[inline(always)]
    fn is_taken(&self, name: &Name, hash: u32) -> bool {
        let is_in = |taken: &ScopedTable<Name>, text| {
            let is_it = |it: &Name| Name::are_equal((name, &self.names.text), (it, text));
            taken.find(hash, 0, is_it).is_some()
        };
        is_in(&self.taken, &self.names.text) || is_in(&self.outer.taken, &self.outer.text)
    }

    fn region(&mut self, region: Region) {
        let (ir, options, first_nested) = (self.ir, self.options, self.pending.len());
        let owner = region.parent(ir).filter(|_| !self.is_generic);
        if let Some((op, suggest)) = owner.and_then(|op| Some((op, op.def(ir).argument_names?))) {
            suggest(op, region, self);
        }
        let may_leave =
            !(self.has_running_counters() || options.value_users || self.names.is_nested());
        let mut has_left = false;
        for (block, number) in region.blocks(ir).zip(0..) {
            self.names.set_block(block, number);
            self.arguments(block, number == 0);
            let mut visit = |namer: &mut Self, entry| match entry {
                Entry::Op(op) => namer.op(op),
                Entry::Guest { .. } if may_leave => has_left = true,
                Entry::Guest { op, .. } => namer.any_op(op),
            };
            if may_leave && self.may_leave && number == 0 && block.is_in_large_arena(ir) {
                has_left |= self.any_long_block(block, visit);
            } else {
                block.entries(ir).for_each(|entry| visit(self, entry));
            }
        }
        for (_, counters, taken) in &mut self.pending[first_nested..] {
            (*counters, *taken) = (self.counters, self.taken.len());
        }
        // Where their order makes no difference, regions are named as they lie in memory.
        if !self.has_running_counters() {
            self.pending[first_nested..].reverse();
        }
        if has_left {
            let scope = Arc::new(self.scope());
            self.names.scopes.insert(region, scope);
        }
    }

    /// Shows `visit` the ops of a block. If it is long, this keeps its cuts for the printer, and
    /// leaves the regions of its small ops to that too. Says whether any are left.
    fn any_long_block(
        &mut self,
        block: Block,
        mut visit: impl FnMut(&mut Self, Entry<'a>),
    ) -> bool {
        let (ir, first_nested) = (self.ir, self.pending.len());
        let Some(first) = block.first_op(ir) else { return false };
        let mut cuts = first.cuts_onwards(ir, |entry| visit(self, entry));
        let cuts: Vec<_> = match (cuts.next(), cuts.next()) {
            (Some(first), Some(second)) => [first, second].into_iter().chain(cuts).collect(),
            _ => return false,
        };
        // A function is named faster in a table of its arena.
        let has_functions = block.parent_op(ir).is_some_and(|op| op.has(ir, Flags::SYMBOL_TABLE));
        let leaves = !has_functions && self.pending.len() > first_nested;
        if leaves {
            self.pending.truncate(first_nested);
            for &cut in &cuts {
                match cut {
                    Cut::Large(op) if ir.arena_number(op) == ir.arena_number(block) => {
                        self.schedule(op)
                    }
                    _ => {}
                }
            }
        }
        self.names.cuts.insert(block, cuts);
        leaves
    }

    /// What is in scope now.
    fn scope(&self) -> Scope {
        let Self { counters, has_lookalikes, .. } = *self;
        let (own, mut scope) =
            (&self.names.text, Scope { counters, has_lookalikes, ..(*self.outer).clone() });
        for name in self.taken.since(0) {
            scope.taken.push(name.hash(own), name.copied(own, &mut scope.text));
        }
        let suffixed = self.suffixed_in_scope().iter();
        scope.suffixed.extend(suffixed.map(|name| name.copied(own, &mut scope.text)));
        scope
    }

    fn arguments(&mut self, block: Block, is_entry: bool) {
        for argument in block.arguments(self.ir) {
            if self.is_named(argument) {
                continue;
            }
            let number = self.counters.argument;
            self.counters.argument += u32::from(is_entry);
            match (self.options.name_locations_as_prefixes, is_entry) {
                (true, true) => self.name(argument, format!("arg{number}")),
                (true, false) => self.name(argument, ""),
                (false, true) => {
                    let name = self.names.numbered(Name::ARGUMENT, "", number);
                    self.names.set(argument.data(self.ir), name)
                }
                (false, false) => self.number(argument.data(self.ir)),
            }
        }
    }

    /// Names an op's results, and leaves its regions for later.
    #[inline(always)]
    fn op(&mut self, op: OpData<'_>) {
        if op.later_results().len() > 0
            || op.has_regions()
            || self.options.name_locations_as_prefixes
            || self.options.value_users
        {
            return self.any_op(op.op());
        }
        let Some(result) = op.first_result() else { return };
        if let Some(suggest) = op.def().result_names.filter(|_| !self.is_generic) {
            suggest(op.op(), self);
            if self.names.get(result).exists() {
                return;
            }
        }
        self.number(result);
    }

    #[inline(never)]
    fn any_op(&mut self, op: Op) {
        self.any_results(op);
        self.schedule(op);
    }

    fn schedule(&mut self, op: Op) {
        op.regions(self.ir).for_each(|nested| self.pending.push((nested, self.counters, 0)));
    }

    fn any_results(&mut self, op: Op) {
        let (def, results) = (op.def(self.ir), op.results(self.ir));
        let Some(first) = results.get(0) else {
            if self.options.value_users {
                self.names.ops.insert(op, self.counters.value);
                self.counters.value += 1;
            }
            return;
        };
        let suggest = def.result_names.filter(|_| !self.is_generic);
        if let Some(suggest) = suggest {
            suggest(op, self);
        }
        if suggest.is_none() || !self.is_named(first) {
            match self.options.name_locations_as_prefixes {
                true => self.name(first, ""),
                false => self.number(first.data(self.ir)),
            }
        }
        if results.len() > 1 {
            self.group(&results.to_vec());
        }
    }

    /// Numbers each result without a name after the last one before it that has one: `%0#1`.
    fn group(&mut self, results: &[Value]) {
        let groups: Vec<_> = results.chunk_by(|_, &it| !self.is_named(it)).collect();
        for group in groups.into_iter().filter(|group| group.len() > 1) {
            let shared = *self.names.get(group[0].data(self.ir));
            for (&result, position) in group.iter().zip(0..) {
                let name = self.names.numbered(shared, "#", position);
                self.names.set(result.data(self.ir), name);
            }
        }
    }
}

/// Makes the text from `start` on a name that cannot be taken for a number.
fn sanitize(text: &mut Vec<u8>, start: usize) {
    let is_allowed =
        |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'$' | b'.' | b'_' | b'-');
    if !text[start..].iter().fold(true, |all, byte| all & is_allowed(byte)) {
        for byte in text.split_off(start) {
            match byte {
                b' ' => text.push(b'_'),
                _ if is_allowed(&byte) => text.push(byte),
                _ => text.extend(format!("{byte:X}").bytes()),
            }
        }
    }
    // This comes last, since an escape can also start with a digit.
    if text[start].is_ascii_digit() {
        text.insert(start, b'_');
    }
}

/// The 7 of `%name_7`.
fn suffix_of(name: &[u8]) -> Option<u32> {
    let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let (stem, digits) = name.split_at(name.len() - digits);
    stem.ends_with(b"_").then(|| str::from_utf8(digits).ok()?.parse().ok())?
}
