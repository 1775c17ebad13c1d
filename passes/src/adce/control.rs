//! Which branches matter if some code does.
//!
//! Each op runs under a *guard*, and a guard needs some terminators and other guards. The guards of a
//! region are of one of three kinds:
//!
//! - With markers, each structured construct has one, so it stays or goes whole.
//! - Without, each block has one, which needs the branches that the block is control dependent on.
//! - A region whose blocks have fixed roles has only its own, which needs all its terminators.

use smallvec::SmallVec;
use tessir_engine::analysis::{Cfg, ControlDependence, PostDomTree};
use tessir_engine::interfaces::{Branch, Construct, RegionBranch};
use tessir_engine::{Block, Components, Flags, Ir, Op, Region};

use crate::body::jump_for;

/// A position in [`Control::guards`].
pub type GuardId = u32;

/// How many control dependences a region can have for each block. Deep nests of loops have a
/// quadratic number, and then keep all their branches.
const DEPENDENCES_PER_BLOCK: usize = 32;

#[derive(Default)]
pub struct Guard {
    pub needed_guards: SmallVec<[GuardId; 2]>,
    /// Terminators, markers, and for a region the op that has it.
    pub needed_ops: SmallVec<[Op; 2]>,
}

/// The guards of a block.
#[derive(Clone, Copy)]
pub struct Guarded {
    pub ops: GuardId,
    pub terminator: GuardId,
    /// Where the block can go at once if its terminator does not matter.
    pub shortcut: Option<Block>,
}

#[derive(Default)]
pub struct Control {
    pub guards: Vec<Guard>,
    pub blocks: Components<Block, Guarded>,
    /// The guards that are needed whatever else is.
    pub roots: Vec<GuardId>,
    pub regions: Components<Region, GuardId>,
    /// The terminators and markers that matter only if their guards do.
    pub governed: Components<Op, ()>,
}

/// A construct, while its region is read.
#[derive(Clone, Copy)]
struct Scope {
    guard: GuardId,
    header: Option<Block>,
    merge: Option<Block>,
}

impl Control {
    /// Adds the guards of `region`, and returns its own.
    pub fn add_region(&mut self, ir: &Ir, region: Region) -> GuardId {
        let own = self.add_guard(None);
        self.regions.insert(region, own);
        if let Some(entry) = region.entry(ir).filter(|it| it.next(ir).is_some()) {
            if region.blocks(ir).any(|block| Construct::headed_by(ir, block).is_some()) {
                self.add_constructs(ir, entry, own);
            } else if has_free_blocks(ir, region) {
                self.add_dependences(ir, region, own);
            }
        }
        for block in region.blocks(ir) {
            if !self.blocks.contains(block) {
                self.add_block(ir, block, Guarded { ops: own, terminator: own, shortcut: None });
            }
        }
        own
    }

    fn add_guard(&mut self, outer: Option<GuardId>) -> GuardId {
        self.guards.push(Guard { needed_guards: outer.into_iter().collect(), ..Guard::default() });
        self.guards.len() as u32 - 1
    }

    fn require(&mut self, guard: GuardId, needed: GuardId) {
        self.guards[guard as usize].needed_guards.push(needed);
    }

    fn govern(&mut self, guard: GuardId, op: Op) {
        self.governed.insert(op, ());
        self.guards[guard as usize].needed_ops.push(op);
    }

    fn add_block(&mut self, ir: &Ir, block: Block, guarded: Guarded) {
        self.blocks.insert(block, guarded);
        let Some(terminator) = block.last_op(ir).filter(|op| op.has(ir, Flags::TERMINATOR)) else {
            return;
        };
        let effects = terminator.effects(ir);
        if !effects.writes && !effects.frees {
            self.govern(guarded.terminator, terminator);
        }
    }

    /// Places each block in its innermost construct. A header is met before all that it declares.
    fn add_constructs(&mut self, ir: &Ir, entry: Block, own: GuardId) {
        // The scope of each block that has been met, and the construct that declares it.
        let mut met = Components::<Block, (Scope, Option<GuardId>)>::new();
        met.insert(entry, (Scope { guard: own, header: None, merge: None }, None));
        let mut pending = vec![entry];
        while let Some(block) = pending.pop() {
            let outer = met[block].0;
            let mut meet = |block, scope, declarer| {
                if !met.contains(block) {
                    met.insert(block, (scope, declarer));
                    pending.push(block);
                }
                met[block]
            };
            let (mut scope, mut ops) = (outer, outer.guard);
            if let Some((header, construct)) = Construct::headed_by(ir, block) {
                let guard = self.add_guard(Some(outer.guard));
                let markers =
                    [(construct.merge)(header, ir), (construct.continue_target)(header, ir)];
                let [merge, continue_target] = markers.map(|it| it?.block(ir));
                for marker in markers.into_iter().flatten().chain([header]) {
                    self.govern(guard, marker);
                }
                // A construct that never ends is no empty one.
                let merge_with_edge = merge.filter(|it| it.uses(ir).next().is_some());
                scope = Scope { guard, header: Some(block), merge: merge_with_edge };
                for (declared, scope) in [(merge, outer), (continue_target, scope)] {
                    if let Some(declared) = declared {
                        meet(declared, scope, Some(guard));
                    }
                }
                if header.has(ir, Flags::BLOCK_MARKER) {
                    ops = guard;
                }
            }
            for successor in block.successors(ir) {
                let (its, declarer) = meet(successor, scope, None);
                if its.guard == scope.guard
                    || [scope.header, scope.merge].contains(&Some(successor))
                {
                    continue;
                }
                // A break or a continue decides what else of the outer construct runs.
                match declarer {
                    Some(outer) => self.require(outer, scope.guard),
                    None => self.roots.extend([scope.guard, its.guard]),
                }
            }
            let shortcut = scope.merge.filter(|_| can_jump(ir, block));
            if shortcut.is_none() && scope.guard != own {
                self.roots.push(scope.guard);
            }
            self.add_block(ir, block, Guarded { ops, terminator: scope.guard, shortcut });
        }
    }

    fn add_dependences(&mut self, ir: &Ir, region: Region, own: GuardId) {
        let cfg = Cfg::new(ir, region);
        let tree = PostDomTree::of(&cfg);
        let dependence = ControlDependence::of(&tree);
        let (mut controllers, mut room) = (Vec::new(), DEPENDENCES_PER_BLOCK * cfg.len());
        for block in cfg.preorder() {
            let found = dependence.controllers(block);
            let Some(left) = room.checked_sub(found.len()) else { return };
            room = left;
            controllers.push(found);
        }
        for block in cfg.preorder() {
            let ops = self.add_guard(Some(own));
            let terminator = self.add_guard(Some(ops));
            let shortcut = tree.immediate_post_dominator(block).filter(|_| can_jump(ir, block));
            if shortcut.is_none() {
                self.require(own, terminator);
            }
            self.add_block(ir, block, Guarded { ops, terminator, shortcut });
        }
        for (block, controllers) in cfg.preorder().zip(controllers) {
            for controller in controllers {
                self.require(self.blocks[block].ops, self.blocks[controller].terminator);
            }
        }
    }
}

/// Whether the blocks of `region` mean nothing but their control flow.
fn has_free_blocks(ir: &Ir, region: Region) -> bool {
    let is_plain =
        |op: Op| op.has(ir, Flags::FUNCTION) || op.interface::<RegionBranch>(ir).is_some();
    region.parent(ir).is_some_and(is_plain)
}

/// Whether the terminator of `block` is a branch that an unconditional one can replace.
fn can_jump(ir: &Ir, block: Block) -> bool {
    block.last_op(ir).is_some_and(|op| {
        op.interface::<Branch>(ir).is_some()
            && op.results(ir).is_empty()
            && jump_for(op, ir).is_some()
    })
}
