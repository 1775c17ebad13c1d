//! The parts of an op that is yet to be made.

use smallvec::SmallVec;

use super::{Block, Head, Ir, Node, Op, Region, Values};
use crate::attributes::{Attr, Location, NamedAttr, NamedAttrs};
use crate::context::Context;
use crate::ops::{OpDef, OpKind, Unregistered};
use crate::types::Types;

/// Everything that an op is made from. Each op's `build` function fills one in; use it directly
/// for an op whose kind is known only at run time.
#[derive(Clone)]
pub struct OpState {
    /// The kind of op.
    pub def: &'static OpDef,
    /// Where it comes from.
    pub location: Location,
    /// Its operands.
    pub operands: Values,
    /// The types of its results.
    pub result_types: Types,
    /// Its successors.
    pub successors: SmallVec<[Block; 2]>,
    /// Regions that the parser has read for it. Any more that it declares are made empty.
    pub regions: SmallVec<[Region; 2]>,
    /// The declared attributes by slot, up to the last that is set.
    pub(crate) attrs: SmallVec<[Option<Attr>; 4]>,
    pub(crate) dictionary: Option<Attr>,
}

impl OpState {
    /// An op of this kind with nothing in it.
    #[inline(always)]
    pub fn new(def: &'static OpDef, location: Location) -> Self {
        Self {
            def,
            location,
            operands: Values::new(),
            result_types: Types::new(),
            successors: SmallVec::new(),
            regions: SmallVec::new(),
            attrs: SmallVec::new(),
            dictionary: None,
        }
    }

    /// The op with this full name, which is [`Unregistered`] unless the context knows it.
    pub fn named(cx: &Context, name: &str, location: Location) -> Self {
        cx.op_def(name).map(|def| Self::new(def, location)).unwrap_or_else(|| {
            let mut state = Self::new(Unregistered::def(), location);
            state.set_declared_attr(cx, 0, Some(Attr::string(cx, name)));
            state
        })
    }

    /// A copy of `op`, without what is in its regions.
    #[track_caller]
    pub fn of(ir: &Ir, op: Op) -> Self {
        let def = op.def(ir);
        let mut state = Self { dictionary: op.dictionary(ir), ..Self::new(def, op.location(ir)) };
        op.operands(ir).for_each(|value| state.operands.push(value));
        op.results(ir).for_each(|value| state.result_types.push(value.ty(ir)));
        op.successors(ir).for_each(|block| state.successors.push(block));
        (0..def.slot_count()).for_each(|slot| state.store(slot, op.stored_attr(ir, slot)));
        state
    }

    /// Makes this the state of another op, keeping its allocations.
    pub fn reset(&mut self, def: &'static OpDef, location: Location) {
        (self.def, self.location, self.dictionary) = (def, location, None);
        self.operands.clear();
        self.result_types.clear();
        self.successors.clear();
        self.regions.clear();
        self.attrs.clear();
    }

    /// The kind, the first result type and the first attribute.
    #[inline(always)]
    pub(crate) fn head(&self) -> Head {
        Head { def: self.def, ty: self.result_types.first().copied(), attr: self.declared_attr(0) }
    }

    /// The node of the op, without its operands.
    #[inline(always)]
    pub(super) fn node(&self) -> Node {
        let Head { def, ty, attr } = self.head();
        Node { def, location: self.location, ty, attr, ..Node::default() }
    }

    /// Whether the op has more than its node and its operands.
    #[inline(always)]
    pub(crate) fn has_extras(&self) -> bool {
        self.result_types.len() > 1
            || self.attrs.len() > 1
            || self.dictionary.is_some()
            || !self.successors.is_empty()
            || !self.regions.is_empty()
    }

    /// The attribute with this name, if it has been set.
    pub fn attr(&self, cx: &Context, name: &str) -> Option<Attr> {
        match self.def.attr_slot(name.as_bytes()) {
            Some(slot) => self.declared_attr(slot),
            None => self.dictionary?.entry(cx, name),
        }
    }

    pub(crate) fn declared_attr(&self, slot: usize) -> Option<Attr> {
        *self.attrs.get(slot)?
    }

    /// Sets the attribute with this name, declared or discardable.
    pub fn set_attr(&mut self, cx: &Context, name: &str, value: Attr) {
        match self.def.attr_slot(name.as_bytes()) {
            Some(slot) => self.set_declared_attr(cx, slot, Some(value)),
            None => self.add_attrs(cx, &[NamedAttr::new(cx, name, value)]),
        }
    }

    /// Sets each of `attrs`, declared or discardable.
    pub fn add_attrs(&mut self, cx: &Context, attrs: &[NamedAttr]) {
        let old = self.dictionary.and_then(|dictionary| dictionary.as_dictionary(cx));
        let mut discardable = NamedAttrs::from_slice(old.unwrap_or_default());
        for &entry in attrs {
            match self.def.attr_slot(entry.name_bytes(cx)) {
                Some(slot) => self.set_declared_attr(cx, slot, Some(entry.value)),
                None => discardable.push(entry),
            }
        }
        self.dictionary = (!discardable.is_empty()).then(|| Attr::dictionary(cx, &discardable));
    }

    /// Sets the attribute at `slot` of the op's declaration.
    pub fn set_declared_attr(&mut self, cx: &Context, slot: usize, value: Option<Attr>) {
        self.store(slot, self.def.unless_default(cx, slot, value));
    }

    /// Sets `slot` to a value that is known not to be its default.
    #[inline(always)]
    pub(crate) fn store(&mut self, slot: usize, value: Option<Attr>) {
        if slot < self.attrs.len() {
            self.attrs[slot] = value;
        } else if value.is_some() {
            (self.attrs.len()..slot).for_each(|_| self.attrs.push(None));
            self.attrs.push(value);
        }
    }

    /// Says how many operands each declared group has, if the op stores that.
    pub fn set_operand_group_sizes(&mut self, cx: &Context, sizes: &[i32]) {
        if let Some(slot) = self.def.segments_slot() {
            self.store(slot, Some(Attr::i32_array(cx, sizes)));
        }
    }
}
