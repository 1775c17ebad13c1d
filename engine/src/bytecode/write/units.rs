//! Cutting a module into units that are encoded apart, and joining their encodings.

use super::buffer::Buffer;
use crate::bytecode::format::{Section, since};
use crate::ir::{Block, Ir, Module, Op};
use crate::ops::Flags;

/// The most units that a block is cut into.
const MAX_UNITS: usize = 128;
/// The modules in a block are cut too if it has no more ops than this, and is not too deep.
const FEW_OPS: usize = 4;
const MAX_DEPTH: u32 = 4;

/// Consecutive ops that refer to nothing around them.
#[derive(Clone, Copy)]
pub struct Unit {
    first: Op,
    count: usize,
    /// If this is one op without what is in its block: how many ops that has. They are the units
    /// that follow.
    pub inner_ops: Option<usize>,
}

impl Unit {
    pub fn ops(self, ir: &Ir) -> impl Iterator<Item = Op> {
        // The root is in no block.
        std::iter::once(self.first).chain(self.first.onwards(ir).skip(1)).take(self.count)
    }
}

/// The units of `module`, in the order of the text.
pub fn of(module: &Module) -> Vec<Unit> {
    let mut units = Vec::new();
    cut(module, module.root(), 0, &mut units);
    units
}

fn cut(ir: &Ir, op: Op, depth: u32, units: &mut Vec<Unit>) {
    let body = divisible_body(ir, op).filter(|_| depth < MAX_DEPTH);
    units.push(Unit { first: op, count: 1, inner_ops: body.map(|(_, count)| count) });
    match body {
        None => {}
        Some((block, ..=FEW_OPS)) => block.ops(ir).for_each(|op| cut(ir, op, depth + 1, units)),
        Some((block, all)) => {
            let each = all.div_ceil(MAX_UNITS);
            for (at, first) in block.ops(ir).enumerate().step_by(each) {
                units.push(Unit { first, count: each.min(all - at), inner_ops: None });
            }
        }
    }
}

/// The only block of `op` and the number of its ops, if it defines no values.
fn divisible_body(ir: &Ir, op: Op) -> Option<(Block, usize)> {
    let is_module = op.has(ir, Flags::SYMBOL_TABLE) && op.region_count(ir) == 1;
    let block = is_module.then(|| op.region(ir, 0))?.single_block(ir)?;
    let stands_alone =
        |it: Op| ir.arena_number(it) != ir.arena_number(op) || it.is_self_contained(ir);
    let count = block.ops(ir).try_fold(0, |count, it| stands_alone(it).then_some(count + 1))?;
    block.arguments(ir).is_empty().then_some((block, count))
}

/// Adds the next `count` ops to `out`, from units and their encodings.
pub fn join<'a>(
    out: &mut Buffer<'a>,
    mut count: usize,
    units: &mut impl Iterator<Item = (Unit, Buffer<'a>)>,
    version: u32,
) {
    while count > 0
        && let Some((unit, encoding)) = units.next()
    {
        count -= unit.count;
        out.append(encoding);
        let Some(ops) = unit.inner_ops else { continue };
        let (regions, blocks, values, mut body) = (1, 1, 0, Buffer::default());
        out.flagged(regions, true);
        body.count(blocks);
        body.count(values);
        body.flagged(ops, false);
        join(&mut body, ops, units, version);
        match version >= since::BODY_SECTIONS {
            true => out.section(Section::Ops, body),
            false => out.append(body),
        }
    }
}
