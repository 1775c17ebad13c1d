//! Reading an op.

use std::borrow::Cow;
use std::fmt::Display;

use super::misuse::no_such;
use super::pool::Span;
use super::range::List;
use super::{Block, Ir, Op, Region, Value, ValueRange};
use crate::attributes::{Attr, Location, NamedAttr};
use crate::diagnostic::Error;
use crate::ops::{Flags, Interface, OpDef, OpView, Trait, Unregistered};

/// What an op is.
impl Op {
    /// The op's declaration. All unregistered ops share one; see [`Unregistered`].
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn def(self, ir: &Ir) -> &'static OpDef {
        ir.node_of(self).1.def
    }

    /// The op's full name, such as `arith.addi`.
    #[track_caller]
    pub fn name(self, ir: &Ir) -> Cow<'_, str> {
        match self.cast::<Unregistered>(ir) {
            Some(op) => String::from_utf8_lossy(op.op_name(ir)),
            None => self.def(ir).name.into(),
        }
    }

    /// The op as a `T`, if it is one.
    #[inline(always)]
    #[track_caller]
    pub fn cast<T: OpView>(self, ir: &Ir) -> Option<T> {
        self.is::<T>(ir).then(|| T::wrap(self))
    }

    /// Whether the op is a `T`.
    #[inline(always)]
    #[track_caller]
    pub fn is<T: OpView>(self, ir: &Ir) -> bool {
        T::matches(self.def(ir))
    }

    /// Whether the op's traits include any of `flags`.
    #[inline(always)]
    #[track_caller]
    pub fn has(self, ir: &Ir, flags: Flags) -> bool {
        self.def(ir).has_in(ir, flags)
    }

    /// The op's traits.
    #[track_caller]
    pub fn traits(self, ir: &Ir) -> impl Iterator<Item = &'static Trait> {
        self.def(ir).traits_in(ir)
    }

    /// The op's implementation of an interface.
    #[inline(always)]
    #[track_caller]
    pub fn interface<I: Interface>(self, ir: &Ir) -> Option<&'static I> {
        self.def(ir).interface_in(ir)
    }

    /// Where the op comes from.
    #[track_caller]
    pub fn location(self, ir: &Ir) -> Location {
        ir.node_of(self).1.location
    }
}

/// What an op holds.
impl Op {
    /// The values that the op uses.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn operands(self, ir: &Ir) -> ValueRange<'_> {
        let (arena, node) = ir.node_of(self);
        ValueRange::new(arena, List::Operands, node.operands)
    }

    /// The operand at `position`, which must exist.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn operand(self, ir: &Ir, position: usize) -> Value {
        let (arena, node) = ir.node_of(self);
        let Span { start, len } = node.operands;
        if position >= len as usize {
            no_such("op", "operand", position);
        }
        arena.value(arena.operands[start + position as u32].target)
    }

    /// The values that the op defines.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn results(self, ir: &Ir) -> ValueRange<'_> {
        let (arena, index) = ir.locate(self);
        let node = &arena.nodes[index];
        match arena.extras[node.extras].results {
            Span { len: 0, .. } => ValueRange::new(
                arena,
                List::Nodes,
                Span { start: index, len: node.ty.is_some().into() },
            ),
            several => ValueRange::new(arena, List::Indices, several),
        }
    }

    /// The result at `position`, which must exist.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn result(self, ir: &Ir, position: usize) -> Value {
        let (arena, node) = ir.node_of(self);
        let result = match position {
            0 => node.ty.map(|_| Value(self.0)),
            _ => arena.indices[arena.extras[node.extras].results]
                .get(position)
                .map(|&it| arena.value(it)),
        };
        let Some(result) = result else { no_such("op", "result", position) };
        result
    }

    /// Whether any result is used.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn is_used(self, ir: &Ir) -> bool {
        let (arena, node) = ir.node_of(self);
        arena.is_used(node)
    }

    /// The regions nested in the op.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn regions(
        self,
        ir: &Ir,
    ) -> impl ExactSizeIterator<Item = Region> + DoubleEndedIterator + Clone {
        let (arena, node) = ir.node_of(self);
        arena.indices[arena.extras[node.extras].regions].iter().map(|&region| arena.region(region))
    }

    /// How many regions the op has.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn region_count(self, ir: &Ir) -> usize {
        let (arena, node) = ir.node_of(self);
        arena.extras[node.extras].regions.len as usize
    }

    /// The region at `position`, which must exist.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn region(self, ir: &Ir, position: usize) -> Region {
        let (arena, node) = ir.node_of(self);
        match arena.indices[arena.extras[node.extras].regions].get(position) {
            Some(&region) => arena.region(region),
            None => no_such("op", "region", position),
        }
    }

    /// The blocks that the op can branch to.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn successors(
        self,
        ir: &Ir,
    ) -> impl ExactSizeIterator<Item = Block> + DoubleEndedIterator + Clone {
        let (arena, node) = ir.node_of(self);
        let edges = &arena.successors[arena.extras[node.extras].successors];
        edges.iter().map(|edge| arena.block(edge.target))
    }

    /// How many successors the op has.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn successor_count(self, ir: &Ir) -> usize {
        let (arena, node) = ir.node_of(self);
        arena.extras[node.extras].successors.len as usize
    }

    /// The successor at `position`, which must exist.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn successor(self, ir: &Ir, position: usize) -> Block {
        let (arena, node) = ir.node_of(self);
        match arena.successors[arena.extras[node.extras].successors].get(position) {
            Some(edge) => arena.block(edge.target),
            None => no_such("op", "successor", position),
        }
    }

    /// The attribute with this name, declared or discardable.
    #[track_caller]
    pub fn attr(self, ir: &Ir, name: &str) -> Option<Attr> {
        match self.def(ir).attr_slot(name.as_bytes()) {
            Some(slot) => self.declared_attr(ir, slot),
            None => self.dictionary(ir)?.entry(ir, name),
        }
    }

    /// The attribute at `slot` of the op's declaration, or its default.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn declared_attr(self, ir: &Ir, slot: usize) -> Option<Attr> {
        self.stored_attr(ir, slot).or_else(|| self.def(ir).default_attr(ir, slot))
    }

    /// The attribute at `slot` of the op's declaration, unless it has its default.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn stored_attr(self, ir: &Ir, slot: usize) -> Option<Attr> {
        let (arena, node) = ir.node_of(self);
        arena.attr_of(node, slot)
    }

    /// The dictionary of the attributes that the op does not declare, unless it is empty.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn dictionary(self, ir: &Ir) -> Option<Attr> {
        let (arena, node) = ir.node_of(self);
        arena.extras[node.extras].dictionary
    }

    /// The attributes that the op does not declare, sorted by name.
    #[track_caller]
    pub fn discardable_attrs(self, ir: &Ir) -> &[NamedAttr] {
        self.dictionary(ir).and_then(|dictionary| dictionary.as_dictionary(ir)).unwrap_or_default()
    }

    /// Whether both ops are of one kind and have equal attributes.
    #[track_caller]
    pub fn has_same_kind_and_attrs(self, ir: &Ir, other: Op) -> bool {
        let def = self.def(ir);
        def == other.def(ir)
            && self.dictionary(ir) == other.dictionary(ir)
            && (0..def.slot_count()).all(|at| self.stored_attr(ir, at) == other.stored_attr(ir, at))
    }
}

/// Where an op is.
impl Op {
    /// The block that the op is in.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn block(self, ir: &Ir) -> Option<Block> {
        let (arena, _, links) = ir.node(self);
        arena.block_at(links.parent)
    }

    /// The region that the op is in.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn parent_region(self, ir: &Ir) -> Option<Region> {
        self.block(ir)?.parent(ir)
    }

    /// The op that the op is directly in.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn parent(self, ir: &Ir) -> Option<Op> {
        let (arena, _, links) = ir.node(self);
        arena.op_at(arena.regions[arena.blocks[links.parent].links.parent].parent)
    }

    /// The ops that the op is in, innermost first.
    #[track_caller]
    pub fn ancestors(mut self, ir: &Ir) -> impl Iterator<Item = Op> {
        ir.locate(self);
        std::iter::from_fn(move || self.parent(ir).inspect(|&parent| self = parent))
    }

    /// The innermost `T` that the op is in.
    #[track_caller]
    pub fn enclosing<T: OpView>(self, ir: &Ir) -> Option<T> {
        self.ancestors(ir).find_map(|op| op.cast(ir))
    }

    /// Whether `other` is this op or is nested in it.
    #[track_caller]
    pub fn contains(self, ir: &Ir, other: Op) -> bool {
        self == other || other.ancestors(ir).any(|op| op == self)
    }

    /// The next op in the block.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn next(self, ir: &Ir) -> Option<Op> {
        let (arena, _, links) = ir.open_node(self);
        arena.op_at(links.next)
    }

    /// The op, and those after it in its block.
    #[track_caller]
    pub fn onwards(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        let (arena, node, _) = ir.open_node(self);
        arena.ops_from(node)
    }

    /// The previous op in the block.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn previous(self, ir: &Ir) -> Option<Op> {
        let (arena, _, links) = ir.open_node(self);
        arena.op_at(links.previous)
    }
}

/// Errors about an op.
impl Op {
    /// The error "'dialect.op' op {message}".
    #[cold]
    #[track_caller]
    pub fn error(self, ir: &Ir, message: impl Display) -> Error {
        self.bare_error(ir, format_args!("'{}' op {message}", self.name(ir)))
    }

    /// Fails with [`error`](Self::error) unless a condition `holds`.
    #[track_caller]
    pub fn require(self, ir: &Ir, holds: bool, message: impl Display) -> crate::Result {
        if holds { Ok(()) } else { Err(self.error(ir, message)) }
    }

    /// An error at the op that does not start with its name.
    #[cold]
    #[track_caller]
    pub fn bare_error(self, ir: &Ir, message: impl Display) -> Error {
        let location = self.location(ir);
        let function =
            std::iter::once(self).chain(self.ancestors(ir)).find(|op| op.has(ir, Flags::FUNCTION));
        let error = match function.and_then(|op| op.symbol_name(ir)?.as_text(ir)) {
            // The function is all that tells a reader where the op is.
            Some(name) if location == Location::UNKNOWN => {
                Error::new(ir, location, format_args!("{message}, in function @{name}"))
            }
            _ => Error::new(ir, location, message),
        };
        self.shown_in(ir, error)
    }

    /// `error` with a note that shows the op, if the context wants that.
    fn shown_in(self, ir: &Ir, error: Error) -> Error {
        if !ir.options.print_op_on_diagnostic || SKIPS_OP_NOTES.get() {
            return error;
        }
        let text = self.text_for_message(ir);
        let gap = if text.contains('\n') { "\n" } else { "" };
        error.note(ir, self.location(ir), format_args!("see current operation: {gap}{text}"))
    }
}

thread_local! {
    static SKIPS_OP_NOTES: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Runs checks whose errors no one will read. A note would print the op, which can take as long as
/// its function is.
pub(crate) fn without_op_notes<T>(checks: impl FnOnce() -> T) -> T {
    struct Restore(bool);

    impl Drop for Restore {
        fn drop(&mut self) {
            SKIPS_OP_NOTES.set(self.0);
        }
    }

    let _restore = Restore(SKIPS_OP_NOTES.replace(true));
    checks()
}
