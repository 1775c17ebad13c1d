//! `sccp`: sparse conditional constant propagation.
//!
//! The dataflow solver finds the values that are constant on every path that can run. This module
//! then replaces them. Branches and unreachable code stay, for `canonicalize` to remove.

mod constants;

use hashbrown::HashMap;
use tessir_engine::analysis::dataflow::{Fact, Solution, solve};
use tessir_engine::rewrite::materialize;
use tessir_engine::{
    Attr, Block, Builder, Flags, Folded, Folder, InsertPoint, Ir, Op, OpDef, PassContext, PassDef,
    Result, Type, Value,
};

use constants::{Constant, Folding};

/// Replaces the values that are constant, looking through branches, regions and calls.
pub static SCCP: PassDef = PassDef {
    title: "SCCP",
    ..PassDef::new("sccp", "Propagate constants through branches, regions and calls", |_| {
        Ok(Box::new(run))
    })
};

/// Says what the results of an op equal, given what the folder knows about its operands.
pub type Fold<'a> = &'a dyn Fn(Op, &Folder<'_>) -> Option<Folded>;

/// The [`Fold`] that each op declares.
pub fn fold_as_declared(op: Op, folder: &Folder<'_>) -> Option<Folded> {
    folder.fold(op)
}

fn run(root: Op, ir: &mut Ir, _: &mut PassContext<'_>) -> Result {
    propagate(ir, root, &fold_as_declared, false);
    Ok(())
}

/// Runs [`SCCP`] on one isolated op, such as a function, with `fold` in place of the ops' own folds.
/// Constant ops stay as they are, so nothing changes unless something else is found to be constant.
pub fn propagate_constants(ir: &mut Ir, root: Op, fold: Fold<'_>) {
    propagate(ir, root, fold, true);
}

fn propagate(ir: &mut Ir, root: Op, fold: Fold<'_>, keeps_constants: bool) {
    let facts = solve(ir, root, &Folding(fold));
    let mut replacer =
        Replacer { facts, keeps_constants, constants: HashMap::new(), blocks: Vec::new() };
    replacer.enter(ir, root, None);
    while let Some((block, home)) = replacer.blocks.pop() {
        replacer.block(ir, block, home);
    }
}

struct Replacer {
    facts: Solution<Constant>,
    keeps_constants: bool,
    /// The constants that have been made: by their block, dialect, value and type.
    constants: HashMap<(Block, &'static str, Attr, Type), Value>,
    /// The blocks that are left, each with the block that its constants go to.
    blocks: Vec<(Block, Block)>,
}

impl Replacer {
    /// Schedules the blocks of `op`, given where the constants around it go.
    fn enter(&mut self, ir: &Ir, op: Op, home: Option<Block>) {
        let home = home.filter(|_| !op.has(ir, Flags::KEEPS_CONSTANTS | Flags::UNREGISTERED));
        for region in op.regions(ir) {
            let Some(home) = home.or(region.entry(ir)) else { continue };
            let blocks = std::iter::successors(region.last_block(ir), |block| block.previous(ir));
            self.blocks.extend(blocks.map(|block| (block, home)));
        }
    }

    fn block(&mut self, ir: &mut Ir, block: Block, home: Block) {
        let mut next = block.first_op(ir);
        while let Some(op) = next {
            next = op.next(ir);
            if self.keeps_constants && op.has(ir, Flags::CONSTANT) {
                continue;
            }
            let count = op.results(ir).len();
            let replaced =
                (0..count).filter(|&at| self.replace(ir, op.result(ir, at), home)).count();
            if count > 0 && replaced == count && op.is_removable(ir) {
                ir.erase_op(op);
            } else if op.region_count(ir) > 0 && !op.has(ir, Flags::SEALED) {
                self.enter(ir, op, Some(home));
            }
        }
        for position in 0..block.arguments(ir).len() {
            self.replace(ir, block.argument(ir, position), home);
        }
    }

    /// Makes the users of `value` use a constant, if it is one, and says whether it is.
    fn replace(&mut self, ir: &mut Ir, value: Value, home: Block) -> bool {
        let Fact::Known(Constant { attr, origin }) = *self.facts.fact(value) else { return false };
        let Some(constant) = self.constant(ir, home, origin, attr, value.ty(ir)) else {
            return false;
        };
        ir.replace_uses(value, constant);
        true
    }

    /// The one constant in `home` for what an op of the kind `origin` folded to.
    fn constant(
        &mut self,
        ir: &mut Ir,
        home: Block,
        origin: &OpDef,
        attr: Attr,
        ty: Type,
    ) -> Option<Value> {
        let key = |def: &OpDef| (home, def.dialect(), attr, ty);
        if let Some(&known) = self.constants.get(&key(origin)) {
            return Some(known);
        }
        let made = materialize(&mut Builder::new(ir, InsertPoint::Start(home)), origin, attr, ty)?;
        // A dialect can use another's constant op, as many do for poison.
        let op = made.defining_op(ir)?;
        let constant = *self.constants.entry(key(op.def(ir))).or_insert(made);
        if constant != made {
            ir.erase_op(op);
        }
        self.constants.insert(key(origin), constant);
        Some(constant)
    }
}
