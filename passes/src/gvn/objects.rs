//! Which pointers may point to the same memory.
//!
//! Each pointer is into an *object*: an allocation, a named global, constant memory, or anything.
//! An allocation whose pointer does not escape is *private*, and all other objects are *shared*.

use hashbrown::HashMap;
use smallvec::SmallVec;
use tessir_engine::interfaces::{GlobalAddress, GlobalMemory, Slot};
use tessir_engine::{Attr, Components, Effect, Flags, Ir, Op, Value, ValueRange};

use crate::body::pointers::{Usage, find_uses, resolve, root_of};

/// A set of *tracks*, on each of which accesses are kept in order. Objects can share a track.
pub type Tracks = u64;

/// The track of all accesses to shared objects, and that of those to an unknown one.
pub const SHARED: usize = 0;
pub const UNKNOWN: usize = 1;
pub const TRACKS: usize = Tracks::BITS as usize;

/// The numbers of the tracks in a set.
pub fn each(mut tracks: Tracks) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let track = (tracks != 0).then(|| tracks.trailing_zeros())?;
        tracks &= tracks - 1;
        Some(track as usize)
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Object {
    Constant,
    Private(u32),
    Shared(u32),
    Unknown,
}

impl Object {
    /// The track that has all accesses which are known to be to this object.
    pub fn track(self) -> usize {
        match self {
            Self::Private(number) | Self::Shared(number) => 2 + number as usize % (TRACKS - 2),
            Self::Constant | Self::Unknown => SHARED,
        }
    }

    /// The tracks that an access to the object is put on.
    pub fn marks(self) -> Tracks {
        match self {
            Self::Private(_) => 1 << self.track(),
            Self::Shared(_) => 1 << self.track() | 1 << SHARED,
            Self::Constant | Self::Unknown => 1 << UNKNOWN | 1 << SHARED,
        }
    }

    /// The tracks that have all accesses which may be to the object.
    pub fn watches(self) -> Tracks {
        match self {
            Self::Constant => 0,
            Self::Private(_) | Self::Unknown => 1 << self.track(),
            Self::Shared(_) => 1 << self.track() | 1 << UNKNOWN,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Index {
    Constant(i64),
    Variable(Value),
}

/// What a load or a store accesses.
#[derive(Clone, PartialEq)]
pub struct Place {
    pub object: Object,
    root: Value,
    path: SmallVec<[Index; 2]>,
}

impl Place {
    /// Whether the two are known not to overlap.
    pub fn is_apart_from(&self, other: &Self) -> bool {
        if self.root == other.root {
            let differ = |it| matches!(it, (Index::Constant(a), Index::Constant(b)) if a != b);
            return self.path.iter().copied().zip(other.path.iter().copied()).any(differ);
        }
        match (self.object, other.object) {
            (Object::Private(_), _) | (_, Object::Private(_)) => true,
            (Object::Shared(a), Object::Shared(b)) => a != b,
            _ => false,
        }
    }
}

/// What an op does to memory.
#[derive(Default)]
pub struct Footprint {
    /// The tracks that its reads are put on, and those that decide what they read.
    pub reads: Tracks,
    pub watches: Tracks,
    pub writes: Tracks,
    pub allocates: bool,
}

#[derive(Default)]
pub struct Objects {
    of_roots: Components<Value, Object>,
    names: HashMap<Attr, u32>,
    count: u32,
    uses: Vec<(Op, Usage)>,
}

impl Objects {
    pub fn place(&mut self, ir: &Ir, address: ValueRange<'_>) -> Place {
        let (root, path) = resolve(address, ir);
        let index = |&it: &Value| {
            it.constant(ir)
                .and_then(|it| it.as_i64(ir))
                .map_or(Index::Variable(it), Index::Constant)
        };
        Place { object: self.of_root(ir, root), root, path: path.iter().map(index).collect() }
    }

    /// What `op` does, with the ops in its regions. Markers and debug ops touch no memory.
    pub fn footprint(&mut self, ir: &Ir, op: Op) -> Footprint {
        let mut it = Footprint::default();
        if op.has(ir, Flags::BLOCK_MARKER | Flags::BRANCH_MARKER) || op.debug_role(ir).is_some() {
            return Footprint { allocates: true, ..it };
        }
        for effect in op.effect_list(ir) {
            let object =
                effect.value().map_or(Object::Unknown, |it| self.of_root(ir, root_of(it, ir)));
            match effect {
                Effect::Read(_) if object == Object::Constant => {}
                Effect::Read(_) => {
                    it.reads |= object.marks();
                    it.watches |= object.watches();
                }
                Effect::Write(_) | Effect::Free(_) => it.writes |= object.marks(),
                Effect::Allocate(_) => it.allocates = true,
            }
        }
        it
    }

    /// The first answer stands, even if the pointer stops escaping.
    fn of_root(&mut self, ir: &Ir, root: Value) -> Object {
        self.of_roots.get(root).copied().unwrap_or_else(|| {
            let object = root.defining_op(ir).map_or(Object::Unknown, |op| self.made_by(ir, op));
            self.of_roots.insert(root, object);
            object
        })
    }

    fn made_by(&mut self, ir: &Ir, op: Op) -> Object {
        let mut new_number = || {
            self.count += 1;
            self.count - 1
        };
        if let Some(global) = op.interface::<GlobalAddress>(ir) {
            return match (global.memory)(op, ir) {
                GlobalMemory::Constant => Object::Constant,
                GlobalMemory::Named(name) => {
                    Object::Shared(*self.names.entry(name).or_insert_with(new_number))
                }
            };
        }
        let allocates = op.has(ir, Flags::ALLOCATES) || op.interface::<Slot>(ir).is_some();
        if !allocates || op.results(ir).len() != 1 {
            Object::Unknown
        } else if find_uses(ir, op, &mut self.uses) {
            Object::Private(new_number())
        } else {
            Object::Shared(new_number())
        }
    }
}
