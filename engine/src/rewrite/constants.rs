//! Making constants, and gathering them at the top of their function.

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use crate::attributes::{Attr, Location};
use crate::ir::{Block, Builder, InsertPoint, Ir, Op, Value};
use crate::ops::{Flags, Hooks, OpDef};
use crate::types::Type;

/// Makes the constant that an op of the kind `folded` was found to equal, in that op's dialect.
pub fn materialize(
    builder: &mut Builder<'_>,
    folded: &OpDef,
    value: Attr,
    ty: Type,
) -> Option<Value> {
    if let Some(hooks) = folded.interface::<Hooks>() {
        return hooks.constant?(builder, value, ty);
    }
    (builder.dialect(folded.dialect())?.constant)(builder, value, ty)
}

/// The block that a constant goes to, and its kind, value and type.
type Key = (Block, &'static OpDef, Option<Attr>, Option<Type>);

/// The constants seen so far in a walk, one for each value.
#[derive(Default)]
pub(super) struct Constants {
    by_value: HashMap<Key, Op>,
    /// The last block that had a constant, and the block that its constants go to.
    last_home: Option<(Block, Block)>,
}

impl Constants {
    pub fn clear(&mut self) {
        // Clearing costs the table's capacity, which one huge function must not make everyone pay.
        if self.by_value.capacity() > 1024 + 16 * self.by_value.len() {
            self.by_value = HashMap::new();
        }
        self.by_value.clear();
        self.by_value.reserve(48);
        self.last_home = None;
    }

    /// Replaces the constant `op` with an equal one, or else moves it up and returns `true`.
    /// A constant that stands for several, or that leaves its block, has no one location.
    pub fn gather(&mut self, ir: &mut Ir, op: Op, root: Op) -> bool {
        let Some(block) = op.block(ir) else { return true };
        let home = match self.last_home {
            Some((last, home)) if last == block => home,
            _ => self.last_home.insert((block, home_of(ir, block, root))).1,
        };
        let data = op.data(ir);
        match self.by_value.entry((home, data.def(), data.attr(0), data.result_type())) {
            Entry::Occupied(itself) if *itself.get() == op => return true,
            Entry::Occupied(equal) => {
                let equal = *equal.get();
                if equal.location(ir) != Location::UNKNOWN {
                    ir.set_location(equal, Location::UNKNOWN);
                }
                ir.replace_with_value(op, equal.result(ir, 0));
                return false;
            }
            Entry::Vacant(slot) => _ = slot.insert(op),
        }
        if block != home {
            ir.set_location(op, Location::UNKNOWN);
        }
        if block != home
            || op.previous(ir).is_some_and(|previous| !previous.has(ir, Flags::CONSTANT))
        {
            ir.move_op(op, InsertPoint::Start(home));
        }
        true
    }
}

/// The entry block of the closest region around `block` that constants cannot leave.
fn home_of(ir: &Ir, block: Block, root: Op) -> Block {
    let keeps_them =
        |op: Op| op == root || op.has(ir, Flags::KEEPS_CONSTANTS | Flags::UNREGISTERED);
    let outward = |block: &Block| block.parent_op(ir).filter(|&op| !keeps_them(op))?.block(ir);
    let outermost = std::iter::successors(Some(block), outward).last();
    outermost.and_then(|block| block.parent(ir)?.entry(ir)).unwrap_or(block)
}
