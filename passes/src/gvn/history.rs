//! The writes that may come before the op at hand.
//!
//! Those that dominate it are listed one by one. Where paths meet, one entry stands for the writes on
//! all of them, as a block argument does for values. The number of the last entry that may touch a
//! place is then a *version* of it: two loads of one version read the same.

use tessir_engine::analysis::{DomTree, Frontiers};
use tessir_engine::{Block, Components, Flags, Ir, Op, Region, Value};

use super::objects::{Object, Objects, Place, SHARED, TRACKS, Tracks, UNKNOWN, each};
use crate::body::{self, has_only_nested_effects, runs_in_place};

/// How many stores to other places a search passes.
const MOST_PASSED: usize = 64;

/// One more than a position in [`History::writes`], or 0 for the start of the body.
pub type Version = u32;

/// A plain store.
pub struct Store {
    pub op: Op,
    pub place: Place,
    pub value: Value,
    /// The versions before it, on the track of its object and on that of all shared ones.
    previous: Version,
    previous_shared: Version,
}

pub struct History {
    /// An entry that is no store may write anything on its tracks.
    writes: Vec<Option<Store>>,
    /// For each track, its last write, and the version when it was last read on any path.
    latest: [Version; TRACKS],
    last_read: [Version; TRACKS],
    /// What `latest` was in the blocks that dominate the one at hand.
    outer: Vec<[Version; TRACKS]>,
    /// The tracks that are written in each block, in each op with regions, and on the ways to a block.
    in_blocks: Components<Block, Tracks>,
    in_holders: Components<Op, Tracks>,
    at_joins: Components<Block, Tracks>,
}

fn add<E: tessir_engine::Entity>(table: &mut Components<E, Tracks>, entity: E, tracks: Tracks) {
    table.insert(entity, table.get(entity).copied().unwrap_or(0) | tracks);
}

impl History {
    /// Sees what each block of `body` writes, and gives each allocation its object.
    pub fn new(ir: &Ir, body: Region, objects: &mut Objects) -> Self {
        let (mut in_blocks, mut in_holders) = (Components::new(), Components::<Op, Tracks>::new());
        let ops: Vec<Op> =
            body::ops(ir, body).filter(|op| !op.has(ir, Flags::NO_EFFECTS)).collect();
        for op in ops.into_iter().rev() {
            let mut tracks = in_holders.get(op).copied().unwrap_or(0);
            if !runs_in_place(op, ir) {
                tracks = objects.footprint(ir, op).writes;
            } else if !has_only_nested_effects(op, ir) {
                tracks |= Object::Unknown.marks();
                in_holders.insert(op, tracks);
            }
            if tracks != 0
                && let Some((block, parent)) = op.block(ir).zip(op.parent(ir))
            {
                add(&mut in_blocks, block, tracks);
                add(&mut in_holders, parent, tracks);
            }
        }
        let (writes, outer, at_joins) = Default::default();
        let (latest, last_read) = ([0; TRACKS], [0; TRACKS]);
        Self { writes, latest, last_read, outer, in_blocks, in_holders, at_joins }
    }

    /// Finds where the writes of a region meet other paths.
    pub fn find_joins(&mut self, tree: &DomTree) {
        let written = |block| Some((block, *self.in_blocks.get(block)?));
        let writers: Vec<(Block, Tracks)> =
            tree.cfg().preorder().skip(1).filter_map(written).collect();
        if writers.is_empty() {
            return;
        }
        let frontiers = Frontiers::of(tree);
        for track in each(writers.iter().fold(0, |all, it| all | it.1)) {
            let blocks = writers.iter().filter(|it| it.1 >> track & 1 != 0).map(|it| it.0);
            for block in frontiers.iterated(blocks) {
                add(&mut self.at_joins, block, 1 << track);
            }
        }
    }

    pub fn enter(&mut self, block: Block) {
        self.outer.push(self.latest);
        self.write(self.at_joins.get(block).copied().unwrap_or(0));
    }

    pub fn leave(&mut self) {
        self.latest = self.outer.pop().expect("a block has been entered");
    }

    /// Notes that the regions of `holder` may have run.
    pub fn pass_holder(&mut self, holder: Op) {
        self.write(self.in_holders.get(holder).copied().unwrap_or(0));
    }

    pub fn read(&mut self, tracks: Tracks) {
        each(tracks).for_each(|track| self.last_read[track] = self.writes.len() as Version);
    }

    pub fn write(&mut self, tracks: Tracks) {
        if tracks != 0 {
            self.push(tracks, None);
        }
    }

    pub fn store(&mut self, op: Op, place: Place, value: Value) {
        let (previous, previous_shared) = (self.latest[place.object.track()], self.latest[SHARED]);
        self.push(
            place.object.marks(),
            Some(Store { op, place, value, previous, previous_shared }),
        );
    }

    fn push(&mut self, tracks: Tracks, store: Option<Store>) {
        self.writes.push(store);
        each(tracks).for_each(|track| self.latest[track] = self.writes.len() as Version);
    }

    /// The last write on any of `tracks`.
    pub fn version(&self, tracks: Tracks) -> Version {
        each(tracks).map(|track| self.latest[track]).max().unwrap_or(0)
    }

    /// The version of `place`, with the store that made it if that is to just this place.
    pub fn find(&self, place: &Place) -> (Version, Option<&Store>) {
        let floor = match place.object {
            Object::Constant => return (0, None),
            Object::Shared(_) => self.latest[UNKNOWN],
            Object::Private(_) | Object::Unknown => 0,
        };
        let mut version = self.latest[place.object.track()];
        for _ in 0..MOST_PASSED {
            if version <= floor {
                break;
            }
            match &self.writes[version as usize - 1] {
                Some(store) if store.place == *place => return (version, Some(store)),
                Some(store) if store.place.is_apart_from(place) => {
                    let is_unknown = place.object == Object::Unknown;
                    version = if is_unknown { store.previous_shared } else { store.previous };
                }
                _ => break,
            }
        }
        (version.max(floor), None)
    }

    /// Whether `object` may have been read since it had this version.
    pub fn is_read_since(&self, object: Object, version: Version) -> bool {
        each(object.watches()).any(|track| self.last_read[track] >= version)
    }
}
