//! Where in a source an op or a block argument comes from.

use bumpalo_herd::Member;

use crate::attributes::{Attr, AttrKind, Element};
use crate::context::{Contents, Context};

const COLUMN_BITS: u32 = 8;

/// A source location.
///
/// Nearly every location is a file, a line and a column. Those are held in the handle itself,
/// so that parsing interns nothing for them; the rest are attributes. Each location has only one
/// of the two forms, so equal locations have equal handles.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Location {
    /// The file's name if `position` is set, and otherwise the whole location.
    anchor: Attr,
    /// The line above the column, or 0.
    position: u32,
}

/// The structure of a location. Files and names are string attributes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs, reason = "each variant's example shows its fields")]
pub enum LocationKind<'a> {
    /// `unknown`
    Unknown,
    /// `"file":1:2`
    File { file: Attr, line: u32, column: u32 },
    /// `"file":1:2 to 3:4`
    Range { file: Attr, line: u32, column: u32, end_line: u32, end_column: u32 },
    /// `"name"(child)`
    Name { name: Attr, child: Location },
    /// `callsite(callee at caller)`
    CallSite { callee: Location, caller: Location },
    /// `fused<metadata>[a, b]`
    Fused { parts: &'a [Location], metadata: Option<Attr> },
}

impl Location {
    /// `loc(unknown)`
    pub const UNKNOWN: Location = Location { anchor: Attr::UNKNOWN_LOCATION, position: 0 };

    /// The location with this structure. [`Location::fused`] also simplifies it.
    pub fn new(cx: &Context, kind: LocationKind<'_>) -> Location {
        Self::inline(kind).unwrap_or_else(|| Location {
            anchor: Attr::new(cx, AttrKind::Location(kind)),
            position: 0,
        })
    }

    /// `loc("file":line:column)`, where both count from 1.
    pub fn in_file(cx: &Context, file: &str, line: u32, column: u32) -> Location {
        Self::new(cx, LocationKind::File { file: Attr::string(cx, file), line, column })
    }

    fn inline(kind: LocationKind<'_>) -> Option<Location> {
        let LocationKind::File { file, line, column } = kind else { return None };
        let fits = (1..1 << (32 - COLUMN_BITS)).contains(&line) && column < 1 << COLUMN_BITS;
        fits.then_some(Location { anchor: file, position: line << COLUMN_BITS | column })
    }

    /// One location for all of `locations`, without repeats, unknown parts or needless nesting.
    pub fn fused(cx: &Context, locations: &[Location], metadata: Option<Attr>) -> Location {
        let mut parts = Vec::with_capacity(locations.len());
        for &location in locations {
            match location.kind(cx) {
                LocationKind::Fused { parts: inner, metadata: own } if own == metadata => {
                    parts.extend_from_slice(inner)
                }
                LocationKind::Unknown => {}
                _ => parts.push(location),
            }
        }
        let mut seen = hashbrown::HashSet::new();
        parts.retain(|&part| seen.insert(part));
        match (&parts[..], metadata) {
            ([], None) => Self::UNKNOWN,
            ([], _) => Self::new(cx, LocationKind::Fused { parts: &[Self::UNKNOWN], metadata }),
            (&[only], None) => only,
            (parts, _) => Self::new(cx, LocationKind::Fused { parts, metadata }),
        }
    }

    /// The location's structure.
    pub fn kind(self, cx: &Context) -> LocationKind<'_> {
        if self.position != 0 {
            let (line, column) = (self.position >> COLUMN_BITS, self.position % (1 << COLUMN_BITS));
            return LocationKind::File { file: self.anchor, line, column };
        }
        match *self.anchor.kind(cx) {
            AttrKind::Location(kind) => kind,
            _ => unreachable!("a location without a position is a location attribute"),
        }
    }

    /// The location as an attribute.
    pub fn to_attr(self, cx: &Context) -> Attr {
        cx.storage.record(Contents::ALIAS);
        Attr::new(cx, AttrKind::Location(self.kind(cx)))
    }

    /// The location in `attr`, if it is one.
    #[inline]
    pub fn from_attr(cx: &Context, attr: Attr) -> Option<Location> {
        let AttrKind::Location(kind) = *attr.kind(cx) else { return None };
        Some(Self::inline(kind).unwrap_or(Location { anchor: attr, position: 0 }))
    }

    pub(crate) fn anchor(self) -> Attr {
        self.anchor
    }
}

impl Default for Location {
    fn default() -> Self {
        Self::UNKNOWN
    }
}

impl LocationKind<'_> {
    pub(super) fn for_each_child(self, mut visit: impl FnMut(Element)) {
        match self {
            Self::Unknown => {}
            Self::File { file, .. } | Self::Range { file, .. } => visit(file.into()),
            Self::Name { name, child } => {
                [name.into(), Element::Location(child)].into_iter().for_each(visit)
            }
            Self::CallSite { callee, caller } => {
                [callee, caller].into_iter().map(Element::Location).for_each(visit)
            }
            Self::Fused { parts, metadata } => {
                let parts = parts.iter().copied().map(Element::Location);
                metadata.map(Element::Attr).into_iter().chain(parts).for_each(visit)
            }
        }
    }

    pub(super) fn copy_into<'b>(self, bump: &Member<'b>) -> LocationKind<'b> {
        use LocationKind::*;
        match self {
            Unknown => Unknown,
            File { file, line, column } => File { file, line, column },
            Range { file, line, column, end_line, end_column } => {
                Range { file, line, column, end_line, end_column }
            }
            Name { name, child } => Name { name, child },
            CallSite { callee, caller } => CallSite { callee, caller },
            Fused { parts, metadata } => Fused { parts: bump.alloc_slice_copy(parts), metadata },
        }
    }
}
