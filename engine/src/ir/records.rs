//! The data of entities. Every `u32` here is an index into a table or pool of the same arena, with
//! 0 for "none".

use super::Op;
use super::entities::{Handle, Tag};
use super::pool::{Span, Used};
use super::table::Record;
use crate::attributes::{Attr, Location};
use crate::ops::{OpDef, STUB};
use crate::types::Type;

/// The kind of the node of a block's argument.
pub(super) static ARGUMENT: OpDef = OpDef::new("<argument>");
/// The kind of the node of an op's result other than the first.
pub(super) static LATER_RESULT: OpDef = OpDef::new("<result>");

/// An op together with its first result, or another value, or the stub of a guest.
///
/// Nearly every op has one result, so going from a value to its definition is no step at all.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub def: &'static OpDef,
    pub location: Location,
    pub tag: Tag,
    /// The type of the node's value, if it has one.
    pub ty: Option<Type>,
    pub first_use: u32,
    /// The first declared attribute.
    pub attr: Option<Attr>,
    pub operands: Span,
    /// Where its [`Extras`] are. They are empty at 0.
    pub extras: u32,
    /// An op's place in its block. For another value, `parent` is the block or op that defines it,
    /// and `previous` is how many values of theirs come before it.
    pub links: Links,
}

/// What most ops have none of.
#[derive(Clone, Copy, Default)]
pub(super) struct Extras {
    /// All results, if there are several.
    pub results: Span,
    /// The declared attributes after the first, up to the last that is set.
    pub attrs: Span,
    pub dictionary: Option<Attr>,
    pub regions: Span,
    pub successors: Span,
}

/// An op's place in its block, or a block's in its region.
#[derive(Clone, Copy, Default)]
pub(super) struct Links {
    pub parent: u32,
    pub previous: u32,
    pub next: u32,
}

/// A record in a doubly linked list.
pub(super) trait Linked {
    fn links(&mut self) -> &mut Links;
}

/// The ends of a block's list of ops, or of a region's list of blocks.
#[derive(Clone, Copy, Default)]
pub(super) struct Ends {
    pub first: u32,
    pub last: u32,
}

#[derive(Clone, Default)]
pub(super) struct BlockRecord {
    pub tag: Tag,
    pub links: Links,
    pub ops: Ends,
    pub arguments: Span,
    pub first_use: u32,
    /// Whether its ops are being changed one apart from the other. See [`super::parallel`].
    pub is_fenced: bool,
}

#[derive(Clone, Default)]
pub(super) struct RegionRecord {
    pub tag: Tag,
    pub blocks: Ends,
    pub parent: u32,
    /// Its position among its parent's regions.
    pub number: u32,
}

impl Node {
    /// The value at `position` of `owner`, where `def` is [`ARGUMENT`] or [`LATER_RESULT`].
    #[inline(always)]
    pub(super) fn value(def: &'static OpDef, ty: Type, owner: u32, position: u32) -> Self {
        let links = Links { parent: owner, previous: position, next: 0 };
        Self { def, ty: Some(ty), links, ..Self::default() }
    }

    /// The node that keeps the place of `guest`. Two fields that a stub has no use for hold the
    /// guest's handle, and its attribute is set if the guest has regions, and so is isolated.
    pub(super) fn stub(guest: Op, is_isolated: bool) -> Self {
        let operands = Span { start: guest.0.index(), len: 0 };
        Self {
            def: &STUB,
            operands,
            attr: is_isolated.then_some(Attr::UNIT),
            first_use: guest.0.tag(),
            ..Self::default()
        }
    }

    /// The guest whose place this node keeps, if it is a stub.
    #[inline(always)]
    pub fn guest(&self) -> Option<Op> {
        let handle = || Handle::new(Tag::from_bits(self.first_use), self.operands.start);
        (self.def == &STUB).then(|| Op(handle()))
    }

    #[inline(always)]
    pub fn has_extras(&self) -> bool {
        self.extras != 0
    }

    /// The type of a node that is known to be a value.
    #[inline(always)]
    pub fn value_type(&self) -> Type {
        self.ty.unwrap_or(Type::NONE)
    }
}

impl Default for Node {
    #[inline(always)]
    fn default() -> Self {
        Self {
            def: &STUB,
            location: Location::UNKNOWN,
            tag: Tag::VACANT,
            ty: None,
            first_use: 0,
            attr: None,
            operands: Span::default(),
            extras: 0,
            links: Links::default(),
        }
    }
}

macro_rules! accessors {
    ($trait:ident, $field:ident: $ty:ty, for $($record:ty),*) => {$(
        impl $trait for $record {
            #[inline(always)]
            fn $field(&mut self) -> &mut $ty {
                &mut self.$field
            }
        }
    )*};
}
accessors!(Used, first_use: u32, for Node, BlockRecord);
accessors!(Linked, links: Links, for Node, BlockRecord);

macro_rules! records {
    ($($record:ty),*) => {$(
        impl Record for $record {
            #[inline(always)]
            fn tag(&self) -> Tag {
                self.tag
            }
        }
    )*};
}
records!(Node, BlockRecord, RegionRecord);

#[test]
fn hot_records_stay_small() {
    assert!(size_of::<Node>() <= 56);
    assert_eq!(size_of::<super::pool::Edge>(), 16);
    assert_eq!(size_of::<Option<Op>>(), 8);
}
