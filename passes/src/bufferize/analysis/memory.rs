//! What is known about the buffer of each tensor.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::bufferize::Relation;
use crate::bufferize::program::{ClassId, SliceId, TensorId, Time, next_id};

/// A name for some elements in memory. A part has a later one than the whole.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub(super) struct Place(u32);

/// Where one tensor is.
#[derive(Clone, Copy, Default)]
pub(super) struct Buffer {
    /// Buffers of different classes do not overlap.
    pub class: ClassId,
    /// Buffers with one place have the same elements in the same order, unless one is a copy that
    /// was made to change the layout.
    pub place: Place,
    /// Buffers with one view have the same element at each index.
    pub view: Place,
    /// The place that it would have if nothing were ever copied.
    pub lineage: Place,
    pub is_writable: bool,
    /// Whether anything has been put in it.
    pub is_defined: bool,
    /// Whether it is expected to have the identity layout.
    pub is_packed: bool,
}

/// Buffers that may overlap.
#[derive(Default)]
pub(super) struct Class {
    /// The class that it has become part of, or itself.
    parent: ClassId,
    /// The tensors in them that may still be read.
    pub members: SmallVec<[TensorId; 2]>,
    /// When the oldest was made.
    pub born: Time,
    /// Whether one was neither made nor passed for the function's own use.
    pub is_borrowed: bool,
    /// Before this time, something other than a member needs their elements.
    pub pinned_until: Time,
    /// The last step that has written one, or has taken one for the next trip of a loop.
    pub claimed: Option<Time>,
    pub is_written: bool,
}

#[derive(Default)]
pub(super) struct Memory {
    classes: Vec<Class>,
    place_count: u32,
    slices: HashMap<(Place, SliceId), Place>,
    /// What each slice is part of.
    wholes: HashMap<Place, Place>,
}

impl Memory {
    fn new_place(&mut self) -> Place {
        self.place_count += 1;
        Place(self.place_count)
    }

    /// A buffer that overlaps no other.
    pub fn allocate(&mut self, born: Time) -> Buffer {
        let (class, place) = (next_id(&self.classes), self.new_place());
        self.classes.push(Class { parent: class, born, ..Class::default() });
        Buffer {
            class,
            place,
            view: place,
            lineage: place,
            is_writable: true,
            is_defined: true,
            is_packed: true,
        }
    }

    pub fn class_id(&mut self, buffer: Buffer) -> ClassId {
        let mut id = buffer.class;
        while self.classes[id].parent != id {
            let grandparent = self.classes[self.classes[id].parent].parent;
            self.classes[id].parent = grandparent;
            id = grandparent;
        }
        id
    }

    pub fn class(&mut self, buffer: Buffer) -> &mut Class {
        let id = self.class_id(buffer);
        &mut self.classes[id]
    }

    /// Notes that the elements of `buffer` are needed until `time`.
    pub fn pin(&mut self, buffer: Buffer, time: Time) {
        let class = self.class(buffer);
        class.pinned_until = class.pinned_until.max(time);
    }

    /// Notes that the buffers may overlap.
    pub fn unite(&mut self, a: Buffer, b: Buffer) {
        let mut ids = [a, b].map(|it| self.class_id(it));
        ids.sort_by_key(|&id| self.classes[id].members.len());
        let [small, large] = ids;
        if small == large {
            return;
        }
        let gone = std::mem::replace(
            &mut self.classes[small],
            Class { parent: large, ..Class::default() },
        );
        let class = &mut self.classes[large];
        class.members.extend(gone.members);
        class.born = class.born.min(gone.born);
        class.is_borrowed |= gone.is_borrowed;
        class.pinned_until = class.pinned_until.max(gone.pinned_until);
        class.claimed = class.claimed.max(gone.claimed);
        class.is_written |= gone.is_written;
    }

    /// A buffer that is either `a` or `b`.
    pub fn either(&mut self, a: Buffer, b: Buffer) -> Buffer {
        self.unite(a, b);
        let new = self.new_place();
        let common = |a, b| if a == b { a } else { new };
        Buffer {
            class: a.class,
            place: common(a.place, b.place),
            view: common(a.view, b.view),
            lineage: common(a.lineage, b.lineage),
            is_writable: a.is_writable && b.is_writable,
            is_defined: a.is_defined || b.is_defined,
            is_packed: a.is_packed && b.is_packed,
        }
    }

    /// A view of `buffer`.
    pub fn view(&mut self, buffer: Buffer, relation: Relation, slice: SliceId) -> Buffer {
        let place = match relation {
            Relation::Same => return buffer,
            Relation::Reshaped => return Buffer { view: self.new_place(), ..buffer },
            Relation::Slice => self.part(buffer, slice).0,
            Relation::Unknown => self.new_place(),
        };
        Buffer { place, view: place, lineage: place, is_packed: false, ..buffer }
    }

    /// The place and the view of `slice` in `buffer`.
    pub fn part(&mut self, buffer: Buffer, slice: SliceId) -> (Place, Place) {
        if slice == SliceId::WHOLE {
            return (buffer.place, buffer.view);
        }
        let new = self.new_place();
        let place = *self.slices.entry((buffer.view, slice)).or_insert(new);
        self.wholes.insert(place, buffer.place);
        (place, place)
    }

    /// Whether `place` is known to lie in `whole`.
    pub fn is_within(&self, place: Place, whole: Place) -> bool {
        let mut outwards = std::iter::successors(Some(place), |it| self.wholes.get(it).copied());
        outwards.find(|&it| it <= whole) == Some(whole)
    }
}
