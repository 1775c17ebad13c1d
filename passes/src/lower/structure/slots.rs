//! What the blocks of a region hand to each other.

use hashbrown::HashMap;
use tessir_engine::{Block, Ir, Op, Type, Value};

/// A variable, as a position in [`Slots::types`].
pub(super) type Slot = usize;

/// Holds the position of the block that runs next.
pub(super) const NEXT: Slot = 0;

/// How one block deals with the slots.
#[derive(Default)]
pub(super) struct Traffic {
    /// Where branches leave its arguments. They do so even for an edge that they do not take.
    pub arguments: Vec<Slot>,
    /// Its operands that other blocks define: the op, the operand's position, and the slot.
    pub imports: Vec<(Op, usize, Slot)>,
    /// Its values that other blocks use.
    pub exports: Vec<(Value, Slot)>,
    /// All slots that it changes.
    pub writes: Vec<Slot>,
}

/// The variables of a region whose blocks no longer dominate each other.
pub(super) struct Slots {
    pub types: Vec<Type>,
    /// Where a block that leaves the region puts what it gives.
    pub results: Vec<Slot>,
    pub positions: HashMap<Block, usize>,
    /// By the position of the block.
    pub traffic: Vec<Traffic>,
}

impl Slots {
    /// The first of `blocks` needs no slots for its values. `exit` is an op that leaves the region.
    pub fn new(ir: &Ir, blocks: &[Block], exit: Op) -> Self {
        let mut types = vec![Type::I32];
        let mut add = |value: Value| {
            types.push(value.ty(ir));
            types.len() - 1
        };
        let results: Vec<Slot> = exit.operands(ir).map(&mut add).collect();
        let positions: HashMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
        let mut traffic: Vec<Traffic> = blocks.iter().map(|_| Traffic::default()).collect();

        let mut exported = HashMap::new();
        for (at, block) in blocks.iter().enumerate().skip(1) {
            traffic[at].arguments = block.arguments(ir).map(&mut add).collect();
            for op in block.walk(ir) {
                for (position, value) in op.operands(ir).enumerate() {
                    let home = value.block(ir).and_then(|it| positions.get(&it));
                    let Some(&home) = home.filter(|&&it| it != 0 && it != at) else { continue };
                    let slot = *exported.entry(value).or_insert_with(|| {
                        let slot = add(value);
                        traffic[home].exports.push((value, slot));
                        slot
                    });
                    traffic[at].imports.push((op, position, slot));
                }
            }
        }
        for (at, block) in blocks.iter().enumerate() {
            let mut writes = vec![NEXT];
            writes.extend(traffic[at].exports.iter().map(|it| it.1));
            writes.extend(block.successors(ir).flat_map(|it| &traffic[positions[&it]].arguments));
            if block.successors(ir).next().is_none() {
                writes.extend(&results);
            }
            traffic[at].writes = writes;
        }
        Self { types, results, positions, traffic }
    }

    /// The slots that any of the blocks at `positions` changes, each once.
    pub fn written_by(&self, positions: std::ops::Range<usize>) -> Vec<Slot> {
        let traffic = self.traffic[positions].iter();
        let mut slots: Vec<Slot> = traffic.flat_map(|it| &it.writes).copied().collect();
        slots.sort_unstable();
        slots.dedup();
        slots
    }
}
