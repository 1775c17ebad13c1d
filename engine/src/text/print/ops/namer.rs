//! Naming values and blocks, as MLIR does.
//!
//! A region's values are named before those of any region nested in it. A nested region starts from
//! the counters and the names that its parent ended with, so its siblings reuse its names, and a
//! function in another arena can be named by whoever prints it. Where names must be unique, as in
//! the generic form, the counters run on through the whole module instead, last region first.

use super::names::{Name, Names};
use crate::attributes::LocationKind;
use crate::ir::{Block, Entry, Ir, Op, OpData, Region, Value, ValueData};
use crate::scoped_table::ScopedTable;
use crate::text::PrintOptions;

#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    /// The next suffix for a name that is taken.
    conflict: u32,
}

/// What a region's guests start from.
#[derive(Default)]
pub(super) struct Scope {
    counters: Counters,
    taken: Vec<Box<[u8]>>,
}

/// Takes the names that an op suggests for its values. A name that is taken gets a suffix.
pub struct Namer<'a> {
    ir: &'a Ir,
    options: &'a PrintOptions,
    is_generic: bool,
    names: Names,
    counters: Counters,
    /// The suggestions that were taken as they were, in this region and those around it.
    /// Names with a suffix are far more, and need no set: each has its own number.
    taken: ScopedTable<Name>,
    suffixed: Vec<Name>,
    first_suffix: u32,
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
            names: Names::default(),
            counters: Counters::default(),
            taken: ScopedTable::default(),
            suffixed: Vec::new(),
            first_suffix: 0,
            has_lookalikes: false,
            pending: Vec::new(),
        }
    }

    /// Adds to `names` everything in `root`, which is in a region that ended with `scope`.
    pub(super) fn name_all(&mut self, root: Op, scope: &Scope, names: &mut Names) {
        std::mem::swap(&mut self.names, names);
        (self.counters, self.first_suffix) = (scope.counters, scope.counters.conflict);
        self.has_lookalikes = !scope.taken.is_empty();
        for name in &scope.taken {
            let start = self.names.text.len();
            self.names.text.extend_from_slice(name);
            let name = self.names.ending_from(start);
            self.taken.push(self.names.hash(&name), name);
        }
        let taken = self.taken.len();
        root.regions(self.ir).for_each(|region| self.pending.push((region, scope.counters, taken)));
        self.any_results(root);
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
        *self.names.get(value.data(self.ir)) != Name::NONE
    }

    /// Makes the suggestion that the text ends with a name that no other value in scope has.
    fn make_unique(&mut self, start: usize) -> Name {
        sanitize(&mut self.names.text, start + 1);
        let suggestion = self.names.ending_from(start);
        let suffix = suffix_of(self.names.spelling(&suggestion));
        self.has_lookalikes |= suffix.is_some();
        match suffix.is_some_and(|it| self.was_made(&suggestion, it)) {
            true => self.add_suffix(suggestion),
            false => self.take(suggestion),
        }
    }

    /// Takes a suggestion, or else gives it a suffix.
    #[inline(always)]
    fn take(&mut self, suggestion: Name) -> Name {
        if self.is_taken(&suggestion) {
            return self.add_suffix(suggestion);
        }
        self.taken.push(self.names.hash(&suggestion), suggestion);
        suggestion
    }

    #[inline(always)]
    fn add_suffix(&mut self, suggestion: Name) -> Name {
        self.suffixed.truncate((self.counters.conflict - self.first_suffix) as usize);
        loop {
            let name = self.names.numbered(suggestion, "_", self.counters.conflict);
            self.counters.conflict += 1;
            if !(self.has_lookalikes && self.is_taken(&name)) {
                self.suffixed.push(name);
                return name;
            }
            self.suffixed.push(Name::NONE);
        }
    }

    fn suffixed_in_scope(&self) -> &[Name] {
        &self.suffixed[..(self.counters.conflict - self.first_suffix) as usize]
    }

    fn was_made(&self, name: &Name, suffix: u32) -> bool {
        let made = self.suffixed_in_scope().get(suffix.wrapping_sub(self.first_suffix) as usize);
        made.is_some_and(|made| self.names.are_equal(made, name))
    }

    #[inline(always)]
    fn is_taken(&self, name: &Name) -> bool {
        self.taken
            .find(self.names.hash(name), 0, |taken| self.names.are_equal(taken, name))
            .is_some()
    }

    fn region(&mut self, region: Region) {
        let (ir, options, first_nested) = (self.ir, self.options, self.pending.len());
        let owner = region.parent(ir).filter(|_| !self.is_generic);
        if let Some((op, suggest)) = owner.and_then(|op| Some((op, op.def(ir).argument_names?))) {
            suggest(op, region, self);
        }
        let leaves_guests = !(self.has_running_counters() || options.value_users);
        let mut has_guests = false;
        for (block, number) in region.blocks(ir).zip(0..) {
            self.names.blocks.insert(block, number);
            self.arguments(block, number == 0);
            for entry in block.entries(ir) {
                match entry {
                    Entry::Op(op) => self.op(op),
                    Entry::Guest { .. } if leaves_guests => has_guests = true,
                    Entry::Guest { op, .. } => self.any_op(op),
                }
            }
        }
        for (_, counters, taken) in &mut self.pending[first_nested..] {
            (*counters, *taken) = (self.counters, self.taken.len());
        }
        // Where their order makes no difference, regions are named as they lie in memory.
        if !self.has_running_counters() {
            self.pending[first_nested..].reverse();
        }
        if has_guests {
            let taken = self.taken.since(0).chain(self.suffixed_in_scope());
            let taken = taken.map(|name| self.names.spelling(name).into()).collect();
            self.names.guest_scopes.insert(region, Scope { counters: self.counters, taken });
        }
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
            if *self.names.get(result) != Name::NONE {
                return;
            }
        }
        self.number(result);
    }

    #[inline(never)]
    fn any_op(&mut self, op: Op) {
        self.any_results(op);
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
