//! Freeing the types and attributes that nothing uses any more.
//!
//! A sweep copies what is in use to a new storage, under the same ids, and moves the context and
//! its modules there. The old storage is not changed, so a sweep needs no lock, waits for no other
//! thread, and cannot harm a module that it was not told about.
//!
//! No cache has to be cleared. A thread's recently interned ids count only if the table confirms
//! them, the caches of the parser, printer, verifier and rewriter last for one call that borrows
//! the module, and declarations hold only handles that are valid in every context.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::{Context, Id};
use crate::attributes::{Attr, AttrKind, Element};
use crate::types::{Type, TypeKind};

/// How much a [`Context`] holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Footprint {
    /// The number of types.
    pub types: usize,
    /// The number of attributes.
    pub attrs: usize,
    /// About how much memory they take.
    pub bytes: usize,
}

impl Context {
    /// Moves to a storage with only the universal elements, those that `list` names, and all that
    /// these hold.
    pub(crate) fn keep_only(&mut self, list: impl FnOnce(&mut dyn FnMut(Element))) {
        let mut survivors = Survivors::default();
        let mut keep = |element| survivors.add(self, element);
        universal_elements().for_each(&mut keep);
        list(&mut keep);
        self.storage = Arc::new(self.storage.keeping(&survivors));
    }

    /// How much this context holds, together with its clones.
    pub fn footprint(&self) -> Footprint {
        self.storage.footprint()
    }
}

fn universal_elements() -> impl Iterator<Item = Element> {
    let types = (0..TypeKind::universal().count()).map(|index| Type(Id::universal(index)).into());
    let attrs = (0..AttrKind::universal().count()).map(|index| Attr(Id::universal(index)).into());
    types.chain(attrs)
}

/// Some types and attributes, with all that they hold.
#[derive(Default)]
pub(super) struct Survivors {
    /// Each with the body that it had when it was added, since another thread can set one.
    pub types: HashMap<Type, Option<Type>>,
    pub attrs: HashSet<Attr>,
    pending: Vec<Element>,
}

impl Survivors {
    pub fn contains(&self, element: Element) -> bool {
        match element {
            Element::Type(ty) => self.types.contains_key(&ty),
            Element::Attr(attr) => self.attrs.contains(&attr),
            Element::Location(location) => self.attrs.contains(&location.anchor()),
        }
    }

    fn add(&mut self, cx: &Context, root: Element) {
        self.pending.push(root);
        while let Some(element) = self.pending.pop() {
            match element {
                Element::Location(location) => self.pending.push(location.anchor().into()),
                Element::Attr(attr) if self.attrs.insert(attr) => {
                    attr.kind(cx).for_each_child(|child| self.pending.push(child));
                }
                Element::Type(ty) if !self.types.contains_key(&ty) => {
                    let body = ty.body(cx);
                    self.types.insert(ty, body);
                    self.pending.extend(body.map(Element::Type));
                    ty.kind(cx).for_each_child(|child| self.pending.push(child));
                }
                Element::Attr(_) | Element::Type(_) => {}
            }
        }
    }
}
