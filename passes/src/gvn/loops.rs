//! Telling whether a value would have to leave a loop to get to an op.
//!
//! No load is replaced with such a value. It would save one load, after a loop in which all
//! invocations must keep the value, and some drivers lose it for those that leave early.

use hashbrown::HashMap;
use tessir_engine::analysis::{Cfg, LoopForest};
use tessir_engine::{Ir, Op, Region, Value};

/// The loops among the blocks of each region that has been asked about.
#[derive(Default)]
pub struct Loops(HashMap<Region, LoopForest>);

impl Loops {
    /// Whether `value`, which dominates `user`, is defined in a loop that `user` is not in.
    pub fn is_left(&mut self, ir: &Ir, value: Value, user: Op) -> bool {
        let Some((home, region)) = value.block(ir).zip(value.region(ir)) else { return false };
        let mut blocks = [user].into_iter().chain(user.ancestors(ir)).filter_map(|op| op.block(ir));
        let Some(block) = blocks.find(|it| it.parent(ir) == Some(region)) else { return false };
        if block == home || home.is_entry(ir) {
            return false;
        }
        let forest = self.0.entry(region).or_insert_with(|| LoopForest::of(&Cfg::new(ir, region)));
        forest.innermost(home).is_some_and(|it| !it.contains(block))
    }
}
