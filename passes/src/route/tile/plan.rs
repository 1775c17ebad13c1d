//! Choosing how a group runs, from its loops and the limits of the target.
//!
//! Vulkan does not say how many threads a device runs at once. The choices are for a large GPU, and
//! cost a small one only some extra parts to add up.

use tessir_engine::{DYNAMIC, Ir};

use super::contraction::Contraction;
use super::group::{Group, Stage};
pub use crate::lower::Limits;
use crate::route::dependence::{Dependence, set_of};

/// The lanes of a vector.
pub const LANES: i64 = 4;
/// About as many threads as a large GPU holds.
const DEVICE_THREADS: i64 = 1 << 18;
/// About as many cores as it has, each of which runs whole workgroups.
const DEVICE_CORES: i64 = 128;
/// As many threads as read adjacent elements at once.
const SUBGROUP: i64 = 32;
/// What a dynamic size is taken to be.
const USUAL_SIZE: i64 = 1024;

pub enum Plan {
    /// A thread runs each point.
    Threads,
    Teams(Teams),
    Tiles(Tiles, Contraction),
}

impl Plan {
    /// There is none for a group that is better run as several.
    pub fn of(group: &Group, ir: &Ir, limits: &Limits) -> Option<Self> {
        let mut stages = group.loops();
        let Some(main) = stages.next() else { return Some(Self::Threads) };
        let mut others = stages.peekable();
        let is_alone = others.peek().is_none();
        if !main.reduces() {
            return None;
        }
        let Some(terms) = terms_of(main) else { return is_alone.then_some(Self::Threads) };
        if let Some(product) = Contraction::of(main, ir)
            && let Some(tiles) = Tiles::choose(main, &product, ir, limits)
        {
            return is_alone.then_some(Self::Tiles(tiles, product));
        }
        let (points, mut length) = (count(main, &main.outer), count(main, &main.inner));
        if is_alone && main.inner.iter().any(|&it| main.nest.shape[it] == DYNAMIC) {
            length = length.max(DEVICE_THREADS / points);
        }
        let is_adjacent = terms.adjacent & set_of(&main.outer) == 0;
        let teams = Teams::choose(points, length, is_adjacent, limits);
        let suits_team = |other: &Stage| {
            let is_along_rows = match terms_of(other) {
                Some(terms) if other.reduces() => terms.adjacent & set_of(&other.outer) == 0,
                _ => !other.reduces() && other.nest.parallel.ends_with(&other.inner),
            };
            is_adjacent && is_along_rows && teams.parts == 1 && count(other, &other.inner) <= length
        };
        // Each reduction has up to two slots of 8 bytes for each thread and init.
        let inits: usize =
            group.loops().filter_map(|it| it.nest.combiners.as_ref()).map(Vec::len).sum();
        let fits = inits as i64 * teams.count * teams.size * 16 <= limits.workgroup_memory.into();
        match others.all(suits_team) {
            true if fits && teams.size > 1 => Some(Self::Teams(teams)),
            true if fits || is_alone => Some(Self::Threads),
            _ => None,
        }
    }
}

/// How many iterations some loops are likely to have.
fn count(stage: &Stage, loops: &[usize]) -> i64 {
    let size = |&at: &usize| {
        if stage.nest.shape[at] == DYNAMIC { USUAL_SIZE } else { stage.nest.shape[at] }
    };
    loops.iter().map(size).fold(1, i64::saturating_mul).min(1 << 40)
}

fn terms_of(stage: &Stage) -> Option<Dependence> {
    let terms = stage.nest.combiners.as_ref()?.iter();
    terms.map(|it| stage.nest.dependence(it.term)).reduce(Dependence::join)
}

/// The greatest power of two that is at most `number`, or 1.
fn round_down(number: i64) -> i64 {
    1 << number.max(1).ilog2()
}

fn round_up(number: i64) -> i64 {
    round_down(2 * number - 1)
}

fn ceil_div(x: i64, y: i64) -> i64 {
    (x + y - 1) / y
}

fn most_threads(limits: &Limits) -> i64 {
    round_down(limits.workgroup_threads.min(limits.workgroup_size[0]).min(256).into())
}

#[derive(Clone, Copy)]
pub struct Teams {
    /// How many threads a team has: a power of two.
    pub size: i64,
    /// How many teams a workgroup has.
    pub count: i64,
    /// Whether the threads of a team are neighbours. Otherwise neighbours have adjacent points.
    pub is_adjacent: bool,
    /// How many teams share a point.
    pub parts: i64,
}

impl Teams {
    /// For `points` reductions of `length` terms, which are adjacent in memory or not.
    fn choose(points: i64, length: i64, is_adjacent: bool, limits: &Limits) -> Self {
        let threads = most_threads(limits);
        let least = if is_adjacent { SUBGROUP } else { 1 };
        let most = if length < SUBGROUP { 1 } else { length / 4 };
        let wanted = round_down((DEVICE_THREADS / points).max(least).min(most));
        let side_by_side = if is_adjacent { 1 } else { round_up(points).min(SUBGROUP) };
        let size = wanted.min(threads / side_by_side).max(1);
        // A second kernel pays only if each thread would have a long way to go without it.
        let parts =
            if length / size >= 64 && wanted / size >= 4 { (wanted / size).min(1024) } else { 1 };
        Self { size, count: (threads / size).min(round_up(points)), is_adjacent, parts }
    }

    /// For combining this many parts of each point of a group.
    pub fn for_parts(group: &Group, parts: i64, limits: &Limits) -> Self {
        let points = count(&group.stages[0], &group.stages[0].outer);
        Self { parts: 1, ..Self::choose(points, parts, false, limits) }
    }
}

/// The rows or the columns of a tile.
#[derive(Clone, Copy)]
pub struct Side {
    pub threads: i64,
    /// How many vectors each thread has.
    pub each: i64,
}

impl Side {
    pub fn vectors(self) -> i64 {
        self.threads * self.each
    }

    pub fn length(self) -> i64 {
        self.vectors() * LANES
    }
}

#[derive(Clone, Copy)]
pub struct Tiles {
    pub sides: [Side; 2],
    /// How many terms a step has.
    pub depth: i64,
    /// How many workgroups share the terms of a tile.
    pub parts: i64,
}

/// The threads and the vectors of each, for the rows and for the columns, and the depth. Larger
/// tiles leave a core too few workgroups to run while one waits.
const SHAPES: [([(i64, i64); 2], i64); 5] = [
    ([(8, 2), (16, 1)], 16),
    ([(8, 1), (8, 1)], 16),
    ([(4, 1), (16, 1)], 16),
    ([(16, 1), (4, 1)], 16),
    ([(4, 1), (4, 1)], 4),
];

impl Tiles {
    pub fn threads(self) -> i64 {
        self.sides[0].threads * self.sides[1].threads
    }

    /// The quickest way, unless the matrices are too thin for tiles to pay.
    fn choose(stage: &Stage, product: &Contraction, ir: &Ir, limits: &Limits) -> Option<Self> {
        let count_of = |own: &[usize]| {
            count(stage, &own.iter().map(|&it| stage.outer[it]).collect::<Vec<_>>())
        };
        let (batch, lengths) =
            (count_of(&product.batch), product.factors.each_ref().map(|it| count_of(&it.own)));
        let (terms, bytes) = (count(stage, &stage.inner), i64::from(product.sum.ty.width(ir)? / 8));
        if lengths[0].min(lengths[1]) <= LANES || terms < LANES {
            return None;
        }
        let all = SHAPES.into_iter().flat_map(|(sides, depth)| {
            let sides = sides.map(|(threads, each)| Side { threads, each });
            [1, 2, 3, 4, 6, 8, 16, 32, 64, 128].map(|parts| Self { sides, depth, parts })
        });
        let fits = |it: &Self| {
            let vectors: i64 = it.sides.iter().map(|side| side.vectors() + 1).sum();
            it.threads() <= most_threads(limits)
                && vectors * LANES * it.depth * bytes <= limits.workgroup_memory.into()
        };
        let time = |it: &Self| it.time(batch, lengths, terms);
        all.filter(fits).min_by(|a, b| time(a).total_cmp(&time(b)))
    }

    /// An estimate in clock cycles.
    fn time(self, batch: i64, lengths: [i64; 2], terms: i64) -> f64 {
        let [rows, columns] = self.sides.map(|it| it.length() as f64);
        let tiles = [0, 1].map(|side| ceil_div(lengths[side], self.sides[side].length()) as f64);
        let workgroups = batch as f64 * tiles[0] * tiles[1] * self.parts as f64;
        let (steps, depth) = (ceil_div(terms, self.depth * self.parts) as f64, self.depth as f64);
        let step = depth * (rows * columns + 24.0 * (rows + columns)) / 100.0;
        let busy = (workgroups / DEVICE_CORES as f64).ceil() * step;
        let points = batch as f64 * lengths[0] as f64 * lengths[1] as f64;
        let combining =
            if self.parts > 1 { 6000.0 + points * self.parts as f64 / 200.0 } else { 0.0 };
        steps * (busy + 600.0) + combining
    }
}
