//! The declaration of an op, as data.

use std::any::{Any, TypeId};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use super::attached::bit_of;
use super::branch::Branch;
use super::checks::Checks;
use super::constraints::{AttrConstraint, AttrSyntax, TypeConstraint, UnitAttr, UnitProp};
use super::format::{Format, Padded};
use super::function::{FunctionLike, HeaderSlots};
use super::groups::varying_groups;
use super::symbols::SymbolTable;
use super::{
    DeclarationError, Directive, Extension, Flags, Folded, Folder, Inference, Interface, Outline,
    Pattern, Source, Trait, consistency,
};
use crate::attributes::Attr;
use crate::context::Context;
use crate::diagnostic::Result;
use crate::ir::{Ir, Op, OpState, Region};
use crate::text::{Namer, OpParser, OpPrinter};
use crate::types::Types;

/// How many things a declared name stands for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Arity {
    /// Exactly one.
    One,
    /// None or one.
    Optional,
    /// Any number.
    Variadic,
}

/// A declared group of operands or results.
#[derive(Clone, Copy)]
pub struct ValueSpec {
    /// Its name in accessors, formats and traits.
    pub name: &'static str,
    /// How many values it has.
    pub arity: Arity,
    /// What their types can be.
    pub constraint: &'static TypeConstraint,
}

/// A declared attribute. MLIR calls these inherent attributes, or properties.
#[derive(Clone, Copy)]
pub struct AttrSpec {
    /// Its name in text.
    pub name: &'static str,
    /// Whether every op must have it.
    pub is_required: bool,
    /// What it is when it is not set. An attribute that equals this is not stored.
    pub default: Option<fn(&Context) -> Option<Attr>>,
    /// What it can be, for messages.
    pub summary: &'static str,
    /// Whether it can be this.
    pub admits: fn(&Context, Attr) -> bool,
    /// How a format spells it.
    pub syntax: AttrSyntax,
}

impl AttrSpec {
    /// An attribute without a default.
    pub const fn new<C: AttrConstraint>(name: &'static str, is_required: bool) -> Self {
        let admits = |cx: &Context, attr| C::read(cx, attr).is_some();
        Self { name, is_required, default: None, summary: C::SUMMARY, admits, syntax: C::SYNTAX }
    }

    /// Whether it says something only by being there.
    pub(crate) fn is_flag(&self) -> bool {
        self.summary == UnitAttr::SUMMARY || self.summary == UnitProp::SUMMARY
    }
}

/// How many blocks a region can have.
#[derive(Clone, Copy)]
pub struct RegionConstraint {
    /// For messages.
    pub summary: &'static str,
    /// The fewest blocks.
    pub min: usize,
    /// The most blocks, if there is a limit.
    pub max: Option<usize>,
}

/// Any region.
pub const ANY_REGION: RegionConstraint =
    RegionConstraint { summary: "any region", min: 0, max: None };
/// A region with exactly one block.
pub const ONE_BLOCK: RegionConstraint =
    RegionConstraint { summary: "region with 1 blocks", min: 1, max: Some(1) };
/// A region with one block or none.
pub const AT_MOST_ONE_BLOCK: RegionConstraint =
    RegionConstraint { summary: "region with at most 1 blocks", min: 0, max: Some(1) };

/// A declared region. Only the last can be variadic.
#[derive(Clone, Copy)]
pub struct RegionSpec {
    /// Its name in accessors, formats and messages.
    pub name: &'static str,
    /// How many regions it stands for.
    pub arity: Arity,
    /// How many blocks each can have.
    pub constraint: RegionConstraint,
}

/// A declared successor. Only the last can be variadic.
#[derive(Clone, Copy)]
pub struct SuccessorSpec {
    /// Its name in accessors and formats.
    pub name: &'static str,
    /// How many successors it stands for.
    pub arity: Arity,
}

/// Everything that the engine knows about one kind of op.
///
/// [`define_ops!`](crate::define_ops) writes these, and has a key for each field.
pub struct OpDef {
    /// The full name, such as `arith.addi`.
    pub name: &'static str,
    /// The name of the op's typed view, such as `AddI`, if it has one.
    pub title: &'static str,
    /// The operands, in order.
    pub operands: &'static [ValueSpec],
    /// The results, in order.
    pub results: &'static [ValueSpec],
    /// Whether the result types follow from the operands and attributes.
    pub infers_results: bool,
    /// The attributes. An attribute's position here is its *slot*.
    pub attributes: &'static [AttrSpec],
    /// The regions, in order.
    pub regions: &'static [RegionSpec],
    /// The successors, in order.
    pub successors: &'static [SuccessorSpec],
    /// A number that the dialect gives the op, such as its opcode in a binary format.
    pub opcode: Option<u32>,

    /// The op's syntax after its name. See [`define_ops!`](crate::define_ops).
    pub format: Option<&'static str>,
    /// What each `custom<Name>` in the format stands for.
    pub directives: &'static [Directive],
    /// Reads the op after its name, for syntax that a format cannot express.
    pub parse: Option<fn(&mut OpParser<'_>, &mut OpState) -> Result>,
    /// Writes what `parse` reads.
    pub print: Option<fn(Op, &mut OpPrinter<'_>)>,
    /// The same, from the op's outline. Its text is then reused for ops that have the same one.
    pub print_outline: Option<fn(Outline<'_>, &mut OpPrinter<'_>)>,
    /// Whether the op's syntax can spell all of it. If not, it is written in the generic form.
    pub fits_syntax: Option<fn(Outline<'_>) -> bool>,
    /// The dialect whose prefix the ops directly in this op's regions can leave out.
    pub default_dialect: &'static str,
    /// Suggests names for the op's results.
    pub result_names: Option<fn(Op, &mut Namer<'_>)>,
    /// Suggests names for the block arguments in one of the op's regions.
    pub argument_names: Option<fn(Op, Region, &mut Namer<'_>)>,

    /// Gives the result types where traits and constraints do not. If it fails, it may say why.
    pub infer: Option<fn(&OpState, &Ir) -> Result<Types>>,
    /// Checks the op's outline, once its declared constraints and traits hold. The answer is reused
    /// for ops that have the same one.
    pub verify_outline: Option<fn(Outline<'_>) -> Result>,
    /// Checks the op, once all that holds.
    pub verify: Option<fn(Op, &Ir) -> Result>,
    /// Checks the op, once all the ops in its regions are valid.
    pub verify_regions: Option<fn(Op, &Ir) -> Result>,
    /// Checks the symbols that the op refers to, once all ops in their table are valid.
    pub verify_symbol_uses: Option<fn(Op, &Ir, &SymbolTable) -> Result>,

    /// Says what the results are equal to, if that is a value that exists or a constant.
    pub fold: Option<fn(Op, &Folder<'_>) -> Option<Folded>>,
    /// The rewrites that take the op towards its canonical form, in the order they are tried.
    pub patterns: &'static [Pattern],

    #[doc(hidden)]
    pub family: Option<TypeId>,
    /// Those of the op's family, and its own.
    traits: [&'static [Trait]; 2],
    interfaces: [&'static [&'static dyn Interface]; 2],
    flags: Flags,
    /// A Bloom filter of the types of the interfaces.
    interface_bits: OnceLock<u64>,
    plan: OnceLock<Box<Plan>>,
    /// Whether any context has attached a pattern to the op.
    pub(super) has_attached_patterns: AtomicBool,
}

/// What is worked out from a declaration when the op is first met, so that start-up pays nothing.
pub(crate) struct Plan {
    pub format: Option<Format>,
    /// How result types follow from operands and attributes.
    pub inference: Inference,
    pub only_result: Option<Source>,
    pub checks: Checks,
    /// For a branch, the position of the operand group that goes to each successor.
    pub forwarded_groups: Vec<usize>,
    /// Whether an op's text, but for names, follows from its outline.
    pub prints_from_outline: bool,
    /// Whether the first attribute is a symbol's name or a reference, which no local check
    /// can see. Ops that differ only in that then count as alike.
    pub is_named: bool,
    /// Whether that attribute is a reference, which a format spells by itself.
    pub spells_reference: bool,
    pub slots_by_name: Vec<usize>,
    pub header_slots: HeaderSlots,
    name: Padded,
    /// The dialect and the rest of the name, unless that would look like a full name.
    short_name: Option<(&'static str, Padded)>,
}

/// The kind of the record that keeps a guest's place, and of a vacant one.
pub(crate) static STUB: OpDef = OpDef::new("<stub>");

crate::compare_by_address!(OpDef);

impl OpDef {
    /// The name under which an op stores the sizes of its operand groups.
    pub const OPERAND_SEGMENT_SIZES: &str = "operandSegmentSizes";

    /// An op with nothing but a name.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            title: "",
            operands: &[],
            results: &[],
            infers_results: false,
            attributes: &[],
            regions: &[],
            successors: &[],
            opcode: None,
            format: None,
            directives: &[],
            parse: None,
            print: None,
            print_outline: None,
            fits_syntax: None,
            default_dialect: "",
            result_names: None,
            argument_names: None,
            infer: None,
            verify_outline: None,
            verify: None,
            verify_regions: None,
            verify_symbol_uses: None,
            fold: None,
            patterns: &[],
            family: None,
            traits: [&[], &[]],
            interfaces: [&[], &[]],
            flags: Flags::NONE,
            interface_bits: OnceLock::new(),
            plan: OnceLock::new(),
            has_attached_patterns: AtomicBool::new(false),
        }
    }

    /// The same op with this [`title`](Self::title).
    #[doc(hidden)]
    pub const fn titled(mut self, title: &'static str) -> Self {
        self.title = title;
        self
    }

    /// Adds traits, once the operands are set. A family and its member can each do so once.
    #[doc(hidden)]
    pub const fn add_traits(&mut self, traits: &'static [Trait]) {
        assert!(self.traits[0].is_empty(), "traits are added at most twice");
        self.traits = [self.traits[1], traits];
        self.flags = Trait::flags_of(self.traits[0]).union(Trait::flags_of(traits));
        if varying_groups(self.operands) > 1
            && !self.flags.intersects(Flags::SAME_VARIADIC_OPERAND_SIZE)
        {
            self.add_flags(Flags::SIZED_OPERAND_GROUPS);
        }
    }

    /// Adds interfaces. A family and its member can each do so once.
    #[doc(hidden)]
    pub const fn add_interfaces(&mut self, interfaces: &'static [&'static dyn Interface]) {
        assert!(self.interfaces[0].is_empty(), "interfaces are added at most twice");
        if !interfaces.is_empty() {
            self.interfaces = [self.interfaces[1], interfaces];
        }
    }

    pub(super) const fn add_flags(&mut self, flags: Flags) {
        self.flags = self.flags.union(flags);
    }

    /// The name of the op's dialect.
    pub fn dialect(&self) -> &'static str {
        &self.name[..self.name.bytes().position(|byte| byte == b'.').unwrap_or(self.name.len())]
    }

    /// The op's name where the prefix of `default_dialect` can be left out.
    #[inline(always)]
    pub(crate) fn name_within(&self, default_dialect: &str) -> &Padded {
        let plan = self.plan();
        match &plan.short_name {
            Some((dialect, short)) if *dialect == default_dialect => short,
            _ => &plan.name,
        }
    }

    /// The dialect that the op's name can do without, where that is the default.
    pub(crate) fn implied_dialect(&self) -> Option<&'static str> {
        self.plan().short_name.as_ref().map(|(dialect, _)| *dialect)
    }

    /// The name of the terminator that the op's text can leave out.
    pub(crate) fn implicit_terminator(&self) -> Option<&'static str> {
        self.traits().find_map(|it| {
            if let Trait::ImplicitTerminator(name) = it { Some(*name) } else { None }
        })
    }

    /// The traits that the op declares. [`traits_in`](Self::traits_in) has the attached ones too.
    pub fn traits(&self) -> impl Iterator<Item = &'static Trait> + use<> {
        self.traits.into_iter().flatten()
    }

    /// Whether the op has any of `flags`, which are of traits that cannot be attached.
    ///
    /// # Panics
    ///
    /// If one can be, since the answer then depends on a context. Ask [`has_in`](Self::has_in).
    #[inline(always)]
    #[track_caller]
    pub fn has(&self, flags: Flags) -> bool {
        assert!(flags.attachable() == Flags::NONE, "a trait that can be attached needs `has_in`");
        self.flags.intersects(flags)
    }

    #[inline(always)]
    pub(super) fn declared_flags(&self) -> Flags {
        self.flags
    }

    pub(crate) fn interfaces(&self) -> impl Iterator<Item = &'static dyn Interface> + use<> {
        self.interfaces.into_iter().flatten().copied()
    }

    /// The implementation of an interface that the op declares. A member's overrides its family's.
    /// [`interface_in`](Self::interface_in) finds an attached one too.
    #[inline]
    pub fn interface<I: Interface>(&self) -> Option<&'static I> {
        let bits = || self.interfaces().fold(0, |all, it| all | bit_of((it as &dyn Any).type_id()));
        let may_have = !self.interfaces[1].is_empty()
            && self.interface_bits.get_or_init(bits) & bit_of(TypeId::of::<I>()) != 0;
        if may_have { self.find_interface() } else { None }
    }

    fn find_interface<I: Interface>(&self) -> Option<&'static I> {
        let find = |all: &'static [&'static dyn Interface]| {
            all.iter().rev().find_map(|&interface| (interface as &dyn Any).downcast_ref())
        };
        find(self.interfaces[1]).or_else(|| find(self.interfaces[0]))
    }

    /// The position of the operand group with this name.
    pub fn operand_group(&self, name: &str) -> Option<usize> {
        self.operands.iter().position(|spec| spec.name == name)
    }

    /// The slot of the declared attribute with this name.
    pub fn attr_slot(&self, name: &[u8]) -> Option<usize> {
        let declared = self.attributes.iter().position(|spec| spec.name.as_bytes() == name);
        let segments = || {
            self.segments_slot()
                .filter(|_| matches!(name, b"operandSegmentSizes" | b"operand_segment_sizes"))
        };
        declared.or_else(segments)
    }

    /// The slot after the declared ones, if the op keeps the sizes of its operand groups there.
    pub(crate) fn segments_slot(&self) -> Option<usize> {
        self.has(Flags::SIZED_OPERAND_GROUPS).then_some(self.attributes.len())
    }

    /// The number of attribute slots.
    pub fn slot_count(&self) -> usize {
        self.attributes.len() + usize::from(self.has(Flags::SIZED_OPERAND_GROUPS))
    }

    /// The name of the attribute at `slot`.
    pub fn slot_name(&self, slot: usize) -> &'static str {
        self.attributes.get(slot).map_or(Self::OPERAND_SEGMENT_SIZES, |spec| spec.name)
    }

    /// What the attribute at `slot` is when it is not set.
    #[inline(never)]
    pub(crate) fn default_attr(&self, cx: &Context, slot: usize) -> Option<Attr> {
        self.attributes.get(slot)?.default?(cx)
    }

    /// What to store in `slot` for `value`.
    pub(crate) fn unless_default(
        &self,
        cx: &Context,
        slot: usize,
        value: Option<Attr>,
    ) -> Option<Attr> {
        let default = self.attributes.get(slot).and_then(|spec| spec.default);
        value.filter(|_| default.is_none_or(|default| default(cx) != value))
    }

    #[inline(always)]
    pub(crate) fn plan(&self) -> &Plan {
        self.plan.get_or_init(|| self.make_plan().unwrap_or_else(|error| panic!("{error}")))
    }

    /// Fails if the declaration is at odds with itself, or if text could lose part of such an op.
    /// An op that is used without this check panics instead.
    pub fn check(&self) -> std::result::Result<(), DeclarationError> {
        if self.plan.get().is_none() {
            _ = self.plan.set(self.make_plan()?);
        }
        Ok(())
    }

    /// Whether the first attribute is the name of a symbol, or refers to one.
    pub(crate) fn is_named(&self) -> bool {
        let syntax = self.attributes.first().map(|spec| spec.syntax);
        matches!(syntax, Some(AttrSyntax::FlatSymbolRef | AttrSyntax::SymbolName))
    }

    fn make_plan(&self) -> std::result::Result<Box<Plan>, DeclarationError> {
        consistency::check(self)?;
        let mut slots_by_name: Vec<_> = (0..self.slot_count()).collect();
        slots_by_name.sort_unstable_by_key(|&slot| self.slot_name(slot));
        let halves = self.name.split_once('.').filter(|(_, rest)| !rest.contains('.'));
        let has_hooks = self.parse.is_some()
            || self.print.is_some()
            || self.print_outline.is_some()
            || self.infer.is_some()
            || !self.directives.is_empty();
        let first = self.attributes.first();
        let is_reference = matches!(first.map(|it| it.syntax), Some(AttrSyntax::FlatSymbolRef));
        let format = self.format.map(|format| Format::compile(self, format)).transpose()?;
        let is_spelled = format.as_ref().is_some_and(|format| format.elided & 1 == 1);
        let inference = Inference::of_results(self)?;
        Ok(Box::new(Plan {
            is_named: self.is_named(),
            spells_reference: is_reference && is_spelled && !has_hooks,
            prints_from_outline: self.print.is_none() && self.directives.is_empty(),
            slots_by_name,
            header_slots: FunctionLike::header_slots(self),
            name: Padded::new(self.name),
            short_name: halves.map(|(dialect, rest)| (dialect, Padded::new(rest))),
            format,
            only_result: inference.only_result(self),
            inference,
            checks: Checks::new(self, &Extension::default()),
            forwarded_groups: Branch::forwarded_groups(self),
        }))
    }
}
