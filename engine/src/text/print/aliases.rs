//! Aliases: the names, such as `#map1`, that stand for long types and attributes.
//!
//! They are defined before they are used, so the module is first *surveyed*: printed by printers
//! that only record what they are given. Names are then handed out by depth, so that a definition
//! follows those it uses, then by stem, then in order of first use.
//!
//! Text in local scope, or of a nested op, has aliases only for long locations. Each op of an inlined
//! chain of calls would otherwise spell out the whole chain.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashSet;

use super::Printer;
use crate::attributes::{Attr, AttrKind, Element, Location, LocationKind};
use crate::context::{Contents, Context};
use crate::scoped_table::ScopedTable;
use crate::types::TypeKind;

/// The uses of things that have or hold an alias in one part of a module, in order.
#[derive(Default)]
pub(crate) struct Survey {
    /// Each with whether its definition could wait until the end of the file.
    uses: Vec<(Element, bool)>,
    /// The types and attributes in `uses`. Locations seldom repeat, so they are not tracked.
    seen: HashSet<Element>,
}

/// The start of an alias's name. Aliases of one depth are defined in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stem {
    Tuple,
    Distinct,
    Location,
    Map,
    Set,
}

impl Stem {
    const SPELLINGS: [&str; 5] = ["!tuple", "#distinct", "#loc", "#map", "#set"];

    fn of(cx: &Context, element: Element) -> Option<Stem> {
        match element {
            Element::Location(_) => Some(Self::Location),
            Element::Type(ty) => match ty.kind(cx) {
                kind @ TypeKind::Tuple(_) if kind.own_contents() != Contents::NONE => {
                    Some(Self::Tuple)
                }
                _ => None,
            },
            Element::Attr(attr) => match *attr.kind(cx) {
                AttrKind::AffineMap(_) => Some(Self::Map),
                AttrKind::IntegerSet(_) => Some(Self::Set),
                AttrKind::Distinct { referenced, .. } if referenced != Attr::UNIT => {
                    Some(Self::Distinct)
                }
                _ => None,
            },
        }
    }
}

/// Something that has an alias, or holds something that does.
struct Node {
    element: Element,
    stem: Option<Stem>,
    /// What follows the stem. Zero is left out.
    number: u32,
    /// The longest chain from here down to an alias, counting both ends, or 0 if there is none.
    depth: u32,
    /// Whether only ops' locations use it, so that it is defined at the end of the file.
    deferred: bool,
}

/// The aliases of a module.
#[derive(Default)]
pub(crate) struct Aliases {
    /// In order of first use.
    nodes: Vec<Node>,
    indices: ScopedTable<u32>,
    /// The nodes that have a stem, in the order they are defined.
    definitions: Vec<u32>,
    /// Whether only long locations get an alias.
    is_local: bool,
}

/// One step of a depth-first walk.
enum Step {
    Enter(Element),
    Leave(u32),
}

/// Locations on neighbouring lines get neighbouring buckets. A module can have one for each op.
fn hash(cx: &Context, element: Element) -> u32 {
    let hasher = FixedState::default();
    match element {
        Element::Location(it) if let LocationKind::File { file, line, column } = it.kind(cx) => {
            (hasher.hash_one((file, line / 64, column)) as u32).wrapping_add(line % 64)
        }
        _ => hasher.hash_one(element) as u32,
    }
}

/// Visits what is written inside `element` and can matter to aliases.
fn for_each_child(cx: &Context, element: Element, mut visit: impl FnMut(Element)) {
    let relevant = |child| match child {
        _ if !cx.storage.contents_of(child).has(Contents::ALIAS) => {}
        Element::Attr(attr) => visit(Element::of_attr(cx, attr)),
        _ => visit(child),
    };
    match element {
        Element::Type(ty) => ty.kind(cx).for_each_child(relevant),
        Element::Attr(attr) => attr.kind(cx).for_each_child(relevant),
        Element::Location(location) => match location.kind(cx) {
            LocationKind::File { .. } | LocationKind::Name { child: Location::UNKNOWN, .. } => {}
            kind => AttrKind::Location(kind).for_each_child(relevant),
        },
    }
}

impl Aliases {
    /// Names what `surveys`, which are in source order, have found.
    pub fn new(cx: &Context, is_local: bool, surveys: Vec<Survey>) -> Self {
        let (mut aliases, mut steps) = (Self { is_local, ..Self::default() }, Vec::new());
        let locations = surveys.iter().map(|it| it.uses.len() - it.seen.len()).sum();
        aliases.indices.reserve(locations);
        for (element, deferred) in surveys.into_iter().flat_map(|survey| survey.uses) {
            let deferred = deferred && !is_local;
            steps.push(Step::Enter(element));
            while let Some(step) = steps.pop() {
                match step {
                    Step::Enter(element) => aliases.enter(cx, element, deferred, &mut steps),
                    Step::Leave(index) => aliases.measure(cx, index),
                }
            }
        }
        aliases.number();
        aliases
    }

    /// Notes a use. A node is walked at most twice: when it is new, and when it stops being deferred.
    fn enter(&mut self, cx: &Context, element: Element, deferred: bool, steps: &mut Vec<Step>) {
        if self.is_local && !cx.storage.contents_of(element).has(Contents::LONG_LOCATION) {
            return;
        }
        if let Some(known) = self.index(cx, element) {
            let node = &mut self.nodes[known];
            if deferred || !node.deferred {
                return;
            }
            node.deferred = false;
        } else {
            let index = self.nodes.len() as u32;
            let stem = Stem::of(cx, element).filter(|&it| !self.is_local || it == Stem::Location);
            steps.push(Step::Leave(index));
            self.indices.push(hash(cx, element), index);
            self.nodes.push(Node { element, stem, number: 0, depth: 0, deferred });
        }
        let first = steps.len();
        for_each_child(cx, element, |child| steps.push(Step::Enter(child)));
        steps[first..].reverse();
    }

    fn measure(&mut self, cx: &Context, index: u32) {
        let mut deepest = 0;
        for_each_child(cx, self.nodes[index as usize].element, |child| {
            deepest = deepest.max(self.node(cx, child).map_or(0, |node| node.depth));
        });
        let node = &mut self.nodes[index as usize];
        node.depth = if deepest > 0 || node.stem.is_some() { deepest + 1 } else { 0 };
    }

    fn number(&mut self) {
        let nodes = &mut self.nodes;
        let named = (0..nodes.len() as u32).filter(|&index| nodes[index as usize].stem.is_some());
        self.definitions = named.collect();
        self.definitions.sort_by_key(|&at| (nodes[at as usize].depth, nodes[at as usize].stem));
        let mut counts = [0; Stem::SPELLINGS.len()];
        for &index in &self.definitions {
            let node = &mut nodes[index as usize];
            if let Some(stem) = node.stem {
                node.number = counts[stem as usize];
                counts[stem as usize] += 1;
            }
        }
    }

    /// Whether nothing has an alias.
    pub fn is_empty(&self) -> bool {
        self.definitions.is_empty()
    }

    fn index(&self, cx: &Context, element: Element) -> Option<usize> {
        let is_it = |&index: &u32| self.nodes[index as usize].element == element;
        self.indices.find(hash(cx, element), 0, is_it).map(|&index| index as usize)
    }

    fn node(&self, cx: &Context, element: Element) -> Option<&Node> {
        self.index(cx, element).map(|index| &self.nodes[index])
    }
}

impl Printer<'_> {
    /// What a surveying printer has recorded since the last call.
    pub(crate) fn take_survey(&mut self) -> Survey {
        self.survey.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// If this printer is surveying, records a use of `element` and returns `true`.
    pub(super) fn surveyed(&mut self, element: Element, deferred: bool) -> bool {
        let Some(survey) = &mut self.survey else { return false };
        match element {
            Element::Location(_) => survey.uses.push((element, deferred)),
            Element::Type(_) if !self.cx.storage.type_contents().has(Contents::ALIAS) => {}
            _ if !self.cx.storage.contents_of(element).has(Contents::ALIAS) => {}
            _ if !survey.seen.insert(element) => {}
            Element::Attr(attr) => survey.uses.push((Element::of_attr(self.cx, attr), deferred)),
            Element::Type(_) => survey.uses.push((element, deferred)),
        }
        true
    }

    /// If `element` has an alias, writes it and returns `true`.
    pub(super) fn alias(&mut self, element: Element) -> bool {
        let node = self.aliases.and_then(|aliases| aliases.node(self.cx, element));
        node.is_some_and(|node| self.alias_name(node))
    }

    fn alias_name(&mut self, node: &Node) -> bool {
        let Some(stem) = node.stem else { return false };
        self.write(Stem::SPELLINGS[stem as usize]);
        if node.number > 0 {
            self.number(node.number);
        }
        true
    }

    /// Writes a line for each alias that is defined after the top op if `deferred`, or else before.
    pub(crate) fn alias_definitions(&mut self, deferred: bool) {
        let Some(aliases) = self.aliases else { return };
        let nodes = aliases.definitions.iter().map(|&index| &aliases.nodes[index as usize]);
        for node in nodes.filter(|node| node.deferred == deferred) {
            self.alias_name(node);
            self.write(" = ");
            match node.element {
                Element::Type(ty) => self.type_in_full(ty),
                Element::Attr(attr) => self.compound_attr(attr),
                Element::Location(location) => self.location(location, false),
            }
            self.write("\n");
        }
    }
}
