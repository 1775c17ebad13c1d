//! Selections and loops, whose regions hold the blocks of one structured construct.

use tessir_engine::constraints::{ANY, ANY_REGION, EnumAttr};
use tessir_engine::text::{OpParser, OpPrinter, RegionStyle};
use tessir_engine::{Block, Enum, Ir, Op, OpState, Region, Result, define_ops, interfaces};

use super::Branch;
use super::fields::{has_no_dictionary, parse_bare};
use super::scope::IN_FUNCTION;
use crate::keywords::print_case;
use crate::rules::selections::store_selected_in_region;
use crate::{LoopControl, SelectionControl};

/// A loop too is entered once: its back edge is among its blocks.
const CARRIES_VALUES: interfaces::CarriesValues = interfaces::CarriesValues {
    is_exit: |op, ir| op.is::<Merge>(ir),
    ..interfaces::CarriesValues::ONCE
};

define_ops! {
    pub(super) const OPS;

    /// An `if` or a `switch`: `spirv.mlir.selection control(Flatten) -> i32 { ... }`.
    ///
    /// The first block is the header, which branches. The last has only a [`Merge`].
    pub struct Selection = "spirv.mlir.selection" {
        results: { outputs: Variadic<ANY> },
        attributes: { selection_control: EnumAttr<SelectionControl> },
        regions: { body: ANY_REGION },
        traits: [IN_FUNCTION, KeepsLastBlocks(1)],
        interfaces: [CARRIES_VALUES],
        parse: parse::<SelectionControl>,
        print: print::<SelectionControl>,
        fits_syntax: has_no_dictionary,
        verify_regions: verify_selection,
        patterns: [store_selected_in_region],
    }

    /// A loop: `spirv.mlir.loop control(Unroll) -> i32 { ... }`.
    ///
    /// The first block has only a [`Branch`] to the second, which is the header. The last has only
    /// a [`Merge`]. The one before it, the continue block, is the only other to go to the header.
    pub struct Loop = "spirv.mlir.loop" {
        results: { outputs: Variadic<ANY> },
        attributes: { loop_control: EnumAttr<LoopControl> },
        regions: { body: ANY_REGION },
        traits: [IN_FUNCTION, KeepsLastBlocks(2)],
        interfaces: [interfaces::Loop { regions: &[0] }, CARRIES_VALUES],
        parse: parse::<LoopControl>,
        print: print::<LoopControl>,
        fits_syntax: has_no_dictionary,
        verify_regions: verify_loop,
    }

    /// Leaves a [`Selection`] or a [`Loop`], with its results.
    pub struct Merge = "spirv.mlir.merge" {
        operands: { values: Variadic<ANY> },
        format: "attr-dict ($values^ `:` type($values))?",
        traits: [Pure, HasParent(&["spirv.mlir.selection", "spirv.mlir.loop"]), ReturnLike],
    }
}

fn parse<Control: Enum + Default>(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, mut control) = (p.context(), Control::default());
    if p.eat_keyword("control") {
        p.expect("(")?;
        control = parse_bare(p, state.def.slot_name(0))?;
        p.expect(")")?;
    }
    state.set_declared_attr(cx, 0, Some(control.to_attr(cx)));
    if p.eat("->") {
        p.types(&mut state.result_types)?;
    }
    state.regions.push(p.region(&[])?);
    Ok(())
}

fn print<Control: Enum>(op: Op, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    let control = op.stored_attr(ir, 0).and_then(|attr| Control::from_attr(ir, attr));
    if let Some(control) = control.filter(|control| control.bits() != 0) {
        p.write(" control(");
        print_case(p, control);
        p.write(")");
    }
    if !op.results(ir).is_empty() {
        p.write(" -> ");
        p.types(op.results(ir).types());
    }
    p.write(" ");
    p.region(op.region(ir, 0), RegionStyle::FULL);
}

/// The op in `block`, if it has exactly one.
fn only_op(block: Block, ir: &Ir) -> Option<Op> {
    block.first_op(ir).filter(|op| op.next(ir).is_none())
}

fn verify_selection(op: Selection, ir: &Ir) -> Result {
    verify(*op, ir, |entry, merge| (entry == merge).then_some("must have a selection header block"))
}

fn verify_loop(op: Loop, ir: &Ir) -> Result {
    verify(*op, ir, |entry, merge| loop_problem(ir, entry, merge))
}

/// Checks the merge block, and what `own` has to say given the first block and the last.
fn verify(op: Op, ir: &Ir, own: impl FnOnce(Block, Block) -> Option<&'static str>) -> Result {
    let body = op.region(ir, 0);
    let (Some(entry), Some(last)) = (body.entry(ir), body.last_block(ir)) else { return Ok(()) };
    let Some(merge) = only_op(last, ir).and_then(|op| op.cast::<Merge>(ir)) else {
        let message = "last block must be the merge block with only one 'spirv.mlir.merge' op";
        return Err(op.error(ir, message));
    };
    let problem = if merges_early(body, last, ir) {
        "should not have 'spirv.mlir.merge' op outside the merge block"
    } else if let Some(problem) = own(entry, last) {
        problem
    } else if !merge.values(ir).types().eq(op.results(ir).types()) {
        "result types must match the operand types of 'spirv.mlir.merge'"
    } else {
        return Ok(());
    };
    Err(op.error(ir, problem))
}

fn merges_early(body: Region, last: Block, ir: &Ir) -> bool {
    let merges = |block: Block| block.last_op(ir).is_some_and(|op| op.is::<Merge>(ir));
    body.blocks(ir).any(|block| block != last && merges(block))
}

fn loop_problem(ir: &Ir, entry: Block, merge: Block) -> Option<&'static str> {
    let (Some(header), Some(latch)) = (entry.next(ir), merge.previous(ir)) else {
        return Some("must have an entry block branching to the loop header block");
    };
    let first = only_op(entry, ir).and_then(|op| op.cast::<Branch>(ir));
    Some(if header == merge {
        "must have a loop header block branched from the entry block"
    } else if first.is_none_or(|branch| branch.target(ir) != header) {
        "entry block must only have one 'spirv.Branch' op to the second block"
    } else if header == latch {
        "requires a loop continue block branching to the loop header block"
    } else if !latch.successors(ir).any(|block| block == header) {
        "second to last block must be the loop continue block that branches to the loop header block"
    } else if header.predecessors(ir).any(|block| ![entry, header, latch].contains(&block)) {
        "can only have the entry and loop continue block branching to the loop header block"
    } else {
        return None;
    })
}
