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
use tessir_engine::interfaces::{Branch, RegionBranch};
use tessir_engine::{Block, Components, Flags, Ir, Op, Region};

use crate::body::constructs::Constructs;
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

impl Control {
    /// Adds the guards of `region`, and returns its own.
    pub fn add_region(&mut self, ir: &Ir, region: Region) -> GuardId {
        let own = self.add_guard(None);
        self.regions.insert(region, own);
        if region.single_block(ir).is_none() && !region.is_empty(ir) {
            if let Some(constructs) = Constructs::of(ir, region) {
                self.add_constructs(ir, &constructs, own);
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

    fn add_constructs(&mut self, ir: &Ir, constructs: &Constructs, own: GuardId) {
        let first = self.guards.len();
        let guard_of = |scope: Option<usize>| scope.map_or(own, |it| (first + it) as GuardId);
        for scope in &constructs.scopes {
            let guard = self.add_guard(Some(guard_of(scope.outer)));
            scope.markers().for_each(|marker| self.govern(guard, marker));
        }
        let place_of = |block| constructs.place(block).expect("the entry leads to the block");
        for &block in &constructs.order {
            let place = place_of(block);
            let (guard, scope) =
                (guard_of(place.after), place.after.map(|it| &constructs.scopes[it]));
            let header = scope.and_then(|it| it.header.block(ir));
            let merge = scope.and_then(|it| it.merge?.block(ir));
            for successor in block.successors(ir).filter(|&it| ![header, merge].contains(&Some(it)))
            {
                match place_of(successor) {
                    it if it.before == place.after => {}
                    // A break or a continue decides what else of the outer construct runs.
                    it if it.declarer.is_some() => self.require(guard_of(it.declarer), guard),
                    it => self.roots.extend([guard, guard_of(it.before)]),
                }
            }
            // A construct that never ends is no empty one.
            let shortcut = merge.filter(|it| it.uses(ir).next().is_some() && can_jump(ir, block));
            if shortcut.is_none() {
                self.roots.push(guard);
            }
            let ops =
                if scope.is_some_and(|it| it.is_loop(ir)) { guard } else { guard_of(place.before) };
            self.add_block(ir, block, Guarded { ops, terminator: guard, shortcut });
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
