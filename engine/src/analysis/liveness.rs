//! Where each value may still be used.
//!
//! Each value is followed back from its uses to its definition, so the time is that of writing the
//! answer down, and there is no fixed point to iterate to.

use hashbrown::HashMap;

use super::Analysis;
use crate::ir::{Block, Components, Ir, Op, Region, Value};

/// The values that are live at each point in the regions of an op: some path from there uses them
/// before it comes to their definition.
///
/// A use in a nested region counts as one by the op around it that is in the value's own region. So
/// a block lists only values of its region, and what a loop [captures](Op::captured_values) is live
/// all through the loop.
///
/// ```
/// use tessir_engine::analysis::{Analysis, Liveness};
/// use tessir_engine::{Context, Module};
///
/// let mut cx = Context::new();
/// cx.options.allow_unregistered_dialects = true;
/// let text = br#""my.func"() ({
///     ^entry(%x: i32): "my.br"()[^exit] : () -> ()
///     ^exit: "my.return"(%x) : (i32) -> ()
/// }) : () -> ()"#;
/// let ir = Module::parse(&cx, text, &Default::default())?;
/// let [function, branch, exit] = ir.all::<tessir_engine::Op>()[..] else { panic!() };
/// let (liveness, x) = (Liveness::new(&ir, function), exit.operand(&ir, 0));
/// assert_eq!(liveness.live_in(branch.successor(&ir, 0)), [x]);
/// assert!(liveness.is_live_after(&ir, x, branch) && !liveness.is_live_after(&ir, x, exit));
/// # Ok::<(), tessir_engine::Error>(())
/// ```
#[derive(Default)]
pub struct Liveness {
    live_in: Components<Block, Vec<Value>>,
    live_out: Components<Block, Vec<Value>>,
    /// For each block that a value is live at the end of or used in, the position of the op after
    /// which it is dead there.
    ends: HashMap<(Block, Value), u32>,
    positions: Components<Op, u32>,
}

/// The end of a value that outlives its block.
const NEVER: u32 = u32::MAX;

impl Analysis for Liveness {
    fn new(ir: &Ir, op: Op) -> Self {
        let mut liveness = Self::default();
        for region in [op].into_iter().chain(op.walk(ir)).flat_map(|op| op.regions(ir)) {
            for (op, position) in region.blocks(ir).flat_map(|block| block.ops(ir).zip(0..)) {
                liveness.positions.insert(op, position);
            }
            for block in region.blocks(ir) {
                for value in block.arguments(ir).chain(block.ops(ir).flat_map(|it| it.results(ir)))
                {
                    liveness.follow(ir, value, block, region);
                }
            }
        }
        liveness
    }
}

impl Liveness {
    /// The values that are live before the block's arguments get theirs, in the order of their
    /// definitions in the text.
    pub fn live_in(&self, block: Block) -> &[Value] {
        self.live_in.get(block).map_or(&[], Vec::as_slice)
    }

    /// The values that are live after the block's terminator, in the same order.
    pub fn live_out(&self, block: Block) -> &[Value] {
        self.live_out.get(block).map_or(&[], Vec::as_slice)
    }

    /// Whether `value`, which the analysed op's regions define, may be used once `op` has finished.
    pub fn is_live_after(&self, ir: &Ir, value: Value, op: Op) -> bool {
        let Some((block, outer)) = value.region(ir).and_then(|it| place_in(ir, it, op)) else {
            return false;
        };
        let Some(&end) = self.ends.get(&(block, value)) else { return false };
        // An op in the regions of another comes after all that is before that one.
        let finished = self.positions[outer] + u32::from(outer == op);
        let definition = value.defining_op(ir).filter(|it| it.block(ir) == Some(block));
        finished <= end && definition.is_none_or(|it| self.positions[it] < finished)
    }

    /// Notes where `value`, which `home` in `region` defines, is live.
    fn follow(&mut self, ir: &Ir, value: Value, home: Block, region: Region) {
        let mut pending = Vec::new();
        for (block, user) in value.users(ir).filter_map(|user| place_in(ir, region, user)) {
            let end = self.ends.entry((block, value)).or_default();
            *end = self.positions[user].max(*end);
            pending.push(block);
        }
        while let Some(block) = pending.pop() {
            if block != home && add(&mut self.live_in, block, value) {
                for source in block.predecessors(ir) {
                    if add(&mut self.live_out, source, value) {
                        self.ends.insert((source, value), NEVER);
                        pending.push(source);
                    }
                }
            }
        }
    }
}

/// The op directly in `region` that is or contains `op`, after its block.
fn place_in(ir: &Ir, region: Region, op: Op) -> Option<(Block, Op)> {
    let mut outward = [op].into_iter().chain(op.ancestors(ir));
    let outer = outward.find(|it| it.parent_region(ir) == Some(region))?;
    Some((outer.block(ir)?, outer))
}

/// Says whether `value` is new in the block's list. Values are followed one at a time, so it could
/// only be the last.
fn add(lists: &mut Components<Block, Vec<Value>>, block: Block, value: Value) -> bool {
    match lists.get_mut(block) {
        Some(list) if list.last() == Some(&value) => return false,
        Some(list) => list.push(value),
        None => _ = lists.insert(block, vec![value]),
    }
    true
}
