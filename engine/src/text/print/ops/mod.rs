//! Writing ops.

mod affine;
mod file;
mod format;
mod generic;
mod name;
mod namer;
mod names;
mod older;
mod pad;
mod region;
mod tasks;
mod templates;
mod users;

use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;

use smallvec::SmallVec;

use super::{PrintOptions, Printer};
use crate::attributes::Attr;
use crate::context::Spare;
use crate::ir::{Block, Ir, Op, OutlineCache, Value, ValueRange};
use crate::ops::Outline;
use names::Names;
use tasks::Segment;
use templates::{Hole, Mention, Named, Template};

pub use namer::Namer;
pub use region::RegionStyle;

const INDENT: usize = 2;

/// Writes ops. An op's `print` hook gets one just after the op's name. It dereferences to the
/// [`Printer`] of types, attributes and tokens.
pub struct OpPrinter<'a> {
    printer: Printer<'a>,
    ir: &'a Ir,
    names: Arc<Names>,
    namer: Namer<'a>,
    /// The names of the last guests printed, and their arena.
    guest_names: Option<(u32, Arc<Names>)>,
    /// The names in the last small op of a long block.
    nested_names: Option<Arc<Names>>,
    templates: Spare<OutlineCache<Template>, (PrintOptions, bool)>,
    pad: Box<pad::Buffer>,
    /// While an op that is to become a template is written: the names in it so far.
    mentions: Option<SmallVec<[Mention; 4]>>,
    is_generic: bool,
    /// Whether this is the dry run that finds aliases.
    is_survey: bool,
    place: Place,
    /// While this printer leaves most of the work to others: what it has printed and left so far.
    segments: Option<Vec<Segment>>,
}

/// What the text of an op depends on, besides the op.
#[derive(Clone, Copy)]
struct Place {
    indent: usize,
    depth: u32,
    default_dialect: &'static str,
}

impl<'a> OpPrinter<'a> {
    fn new(ir: &'a Ir, printer: Printer<'a>, names: Arc<Names>, is_generic: bool) -> Self {
        Self {
            namer: Namer::new(ir, printer.options, is_generic),
            is_survey: printer.survey.is_some(),
            printer,
            ir,
            names,
            guest_names: None,
            nested_names: None,
            templates: Spare::default(),
            pad: Box::new([0; _]),
            mentions: None,
            is_generic,
            place: Place { indent: 0, depth: 0, default_dialect: "builtin" },
            segments: None,
        }
    }

    /// The IR being printed.
    #[inline(always)]
    pub fn ir(&self) -> &'a Ir {
        self.ir
    }

    /// Starts a line at the current op's indentation.
    pub fn newline(&mut self) {
        self.write("\n");
        self.indent();
    }

    /// Runs `print` with new lines indented one more level.
    pub fn indented(&mut self, print: impl FnOnce(&mut Self)) {
        self.place.indent += INDENT;
        print(self);
        self.place.indent -= INDENT;
    }

    #[inline(always)]
    fn indent(&mut self) {
        match self.place.indent {
            short @ ..=16 => self.write_part(&[b' '; 16], short),
            long => self.printer.out.resize(self.out.len() + long, b' '),
        }
    }

    /// Like [`Printer::comma_separated`], for items that need an op printer.
    pub fn each_item<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        print: impl FnMut(&mut Self, T),
    ) {
        super::separated(self, items, |p| p.write(", "), print);
    }

    /// Writes a value's name.
    pub fn operand(&mut self, value: Value) {
        self.mention(Named::Value(value), |p| p.names.write(value.data(p.ir), &mut p.printer));
    }

    /// Writes values' names, separated by commas.
    pub fn operands(&mut self, values: impl IntoIterator<Item = Value>) {
        self.each_item(values, Self::operand);
    }

    /// For a [`print_outline`](crate::OpDef::print_outline) hook: writes the names of the operands at
    /// these positions, separated by commas.
    pub fn operands_of(&mut self, op: Outline<'_>, positions: Range<usize>) {
        self.each_item(positions, |p, position| {
            let value = op.op.operand(p.ir, position);
            match u8::try_from(position) {
                Ok(at) => p.fill(op.op, Hole::Operand(at)),
                Err(_) => p.operand(value),
            }
        });
    }

    /// For such a hook: writes the name of an argument of the op's first region.
    pub fn argument_of(&mut self, op: Outline<'_>, position: usize) {
        match u8::try_from(position) {
            Ok(at) => self.fill(op.op, Hole::Argument(at)),
            Err(_) => self.operands(op.op.region(self.ir, 0).arguments(self.ir).get(position)),
        }
    }

    /// For such a hook: writes the op's first region.
    pub fn region_of(&mut self, op: Outline<'_>, style: RegionStyle) {
        self.fill(op.op, Hole::Region(style));
    }

    /// For such a hook: see [`attr_dict`](Self::attr_dict).
    pub fn attr_dict_of(&mut self, op: Outline<'_>, elided: &[&str]) {
        self.attr_dict(op.op, elided);
    }

    /// Writes an op in a region of the current one, without its results and its location.
    pub fn nested_op(&mut self, op: Op) {
        if self.is_survey {
            self.printer.trailing_location(op.location(self.ir), true);
        }
        self.unnamed_op(op.data(self.ir));
    }

    /// Writes `^name`.
    pub fn successor(&mut self, block: Block) {
        self.mention(Named::Block(block), |p| p.names.write_block(block, &mut p.printer));
    }

    /// Writes `(types of inputs) -> types of results`.
    pub fn functional_type(&mut self, inputs: ValueRange<'_>, results: ValueRange<'_>) {
        self.write("(");
        self.types(inputs.types());
        self.write(") -> ");
        self.function_results(&results.types().collect::<crate::Types>());
    }

    /// Writes ` {name = value, ...}` with the op's attributes, if any are left without the `elided`
    /// ones and those that have their defaults.
    pub fn attr_dict(&mut self, op: Op, elided: &[&str]) {
        self.attr_dict_except(op, " {", elided);
    }

    /// Like [`attr_dict`](Self::attr_dict), but with `attributes` before the brace.
    pub fn attr_dict_with_keyword(&mut self, op: Op, elided: &[&str]) {
        self.attr_dict_except(op, " attributes {", elided);
    }

    fn attr_dict_except(&mut self, op: Op, opening: &str, elided: &[&str]) {
        let def = op.def(self.ir);
        let is_shown = |name: &[u8]| !elided.iter().any(|it| it.as_bytes() == name);
        self.entries(op, opening, |slot| slot < def.attributes.len(), is_shown);
    }

    /// Writes the chosen declared attributes of `op` and its discardable ones, sorted by name.
    fn entries(
        &mut self,
        op: Op,
        opening: &str,
        has_slot: impl Fn(usize) -> bool,
        has_name: impl Fn(&[u8]) -> bool,
    ) {
        let (ir, def) = (self.ir, op.def(self.ir));
        let declared = (0..def.slot_count()).filter(|&slot| has_slot(slot));
        let declared =
            declared.filter_map(|at| Some((def.slot_name(at).as_bytes(), op.stored_attr(ir, at)?)));
        let discardable = op.discardable_attrs(ir).iter().map(|it| (it.name_bytes(ir), it.value));
        let mut entries: SmallVec<[_; 8]> =
            declared.chain(discardable).filter(|it| has_name(it.0)).collect();
        sort_by_name(&mut entries);
        self.dictionary(opening, &entries, "}");
    }

    /// Writes `entries` between `opening` and `closing`, unless there are none.
    fn dictionary(&mut self, opening: &str, entries: &[(&[u8], Attr)], closing: &str) {
        if !entries.is_empty() {
            self.write(opening);
            self.comma_separated(entries, |p, &(name, value)| p.entry(name, value));
            self.write(closing);
        }
    }

    /// Writes an op of `block`. A guest is named first, while that also brings it into the cache.
    #[inline(always)]
    fn line_in(&mut self, block: Block, op: Op) {
        if self.ir.arena_number(op) == self.ir.arena_number(block) || self.is_survey {
            self.line(op)
        } else {
            self.guest_line(block, op)
        }
    }

    fn guest_line(&mut self, block: Block, op: Op) {
        let scope = block.parent(self.ir).and_then(|region| self.names.scopes.get(&region));
        let Some(scope) = scope else { return self.line(op) };
        // Names that a task still refers to are left to it.
        let spare = self.guest_names.take().filter(|(_, names)| Arc::strong_count(names) == 1);
        let (arena, mut shared) = spare.unwrap_or_default();
        let names = Arc::get_mut(&mut shared).expect("no task has these names");
        if arena != self.ir.arena_number(op) {
            names.clear();
        }
        self.namer.name_all(op, scope, names);
        let outer = std::mem::replace(&mut self.names, shared);
        self.line(op);
        self.guest_names =
            Some((self.ir.arena_number(op), std::mem::replace(&mut self.names, outer)));
    }

    /// Runs `print`, once the regions of `op` are named if that was left to its printer.
    fn with_regions_named(&mut self, op: Op, print: impl FnOnce(&mut Self)) {
        let (ir, names) = (self.ir, &self.names);
        let is_unnamed = |block| names.block(block).is_none();
        let is_left = !names.scopes.is_empty()
            && !self.is_survey
            && op.regions(ir).find_map(|region| region.entry(ir)).is_some_and(is_unnamed);
        let scope = is_left.then(|| names.scopes.get(&op.parent_region(ir)?)).flatten();
        let Some(scope) = scope else { return print(self) };
        let mut shared = self.nested_names.take().unwrap_or_default();
        let nested = Arc::get_mut(&mut shared).expect("no task has these names");
        nested.nest_in(names);
        self.namer.name_regions(op, scope, nested);
        // A small op leaves no tasks.
        let (outer, segments) = (std::mem::replace(&mut self.names, shared), self.segments.take());
        print(self);
        self.segments = segments;
        self.nested_names = Some(std::mem::replace(&mut self.names, outer));
    }

    /// Writes an op, with its results and location, as a line of its own.
    fn line(&mut self, op: Op) {
        let (ir, data) = (self.ir, op.data(self.ir));
        if self.is_survey {
            self.trailing_location(op.location(ir), true);
        }
        self.indent();
        if let Some(first) = data.first_result() {
            match data.later_results().len() {
                0 => self.names.write(first, &mut self.printer),
                _ => {
                    self.names.write_groups(op.results(ir).map(|it| it.data(ir)), &mut self.printer)
                }
            }
            self.write(" = ");
        }
        self.unnamed_op(data);
        if self.options.debug_info {
            self.trailing_location(op.location(ir), true);
        }
        if self.options.value_users {
            self.users_of_op(op);
        }
        self.write("\n");
    }
}

impl<'a> Deref for OpPrinter<'a> {
    type Target = Printer<'a>;

    #[inline(always)]
    fn deref(&self) -> &Printer<'a> {
        &self.printer
    }
}

impl DerefMut for OpPrinter<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.printer
    }
}

fn sort_by_name(entries: &mut [(&[u8], Attr)]) {
    entries.sort_by_key(|entry| entry.0);
}
