//! The `cf` dialect: branches between the blocks of a region.

pub(crate) mod conditions;
mod patterns;
mod switch;

use tessir_engine::constraints::*;
use tessir_engine::interfaces::{Branch, Forwarding, Inlining};
use tessir_engine::{Attr, Block, Dialect, Folder, Ir, Op, OpView, Result, define_ops};

pub use switch::{Case, Target};
pub use tessir_dialect_common::switch::IntElementsAttr;

/// The `cf` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[OPS],
    branch: Some(|b, block, values| _ = Br::build(b, values, block)),
    inlining: Some(Inlining::ALWAYS),
    dependencies: &[&crate::arith::DIALECT],
    is_checked_lazily: true,
    ..Dialect::named("cf")
};

/// The operands that `cf.cond_br` passes to each successor.
const COND_BRANCH_GROUPS: [&str; 2] = ["true_arguments", "false_arguments"];

define_ops! {
    const OPS;

    /// Stops the program with a message, unless the condition holds.
    pub struct Assert = "cf.assert" {
        operands: { condition: I1 },
        attributes: { msg: StringAttr },
        format: "$condition `,` $msg attr-dict",
        traits: [Writes("")],
        patterns: [patterns::erase_true_assertion],
    }

    /// Goes to a block.
    pub struct Br = "cf.br" {
        operands: { arguments: Variadic<ANY> },
        successors: { dest: Block },
        format: "$dest (`(` $arguments^ `:` type($arguments) `)`)? attr-dict",
        traits: [Pure, Terminator],
        interfaces: [Branch {
            forwarding: Forwarding::Custom {
                get: |op, ir, _| op.operands(ir),
                set: |op, ir, _, values| ir.set_operands(op, values),
            },
            taken: |op, ir| Some(op.successor(ir, 0)),
        }],
        patterns: [patterns::merge_only_successor, patterns::skip_empty_successor],
    }

    /// Goes to one of two blocks.
    pub struct CondBr = "cf.cond_br" {
        operands: { condition: I1, true_arguments: Variadic<ANY>, false_arguments: Variadic<ANY> },
        options: { branch_weights: DenseI32ArrayAttr },
        successors: { true_dest: Block, false_dest: Block },
        format: "$condition (`weights` `(` $branch_weights^ `)`)? `,` \
                 $true_dest (`(` $true_arguments^ `:` type($true_arguments) `)`)? `,` \
                 $false_dest (`(` $false_arguments^ `:` type($false_arguments) `)`)? attr-dict",
        traits: [Pure, Terminator, SizedOperandGroups],
        interfaces: [Branch {
            forwarding: Forwarding::Custom {
                get: |op, ir, position| match CondBr::wrap(op) {
                    op if position == 0 => op.true_arguments(ir),
                    op => op.false_arguments(ir),
                },
                set: |op, ir, position, values| ir.set_operand_group(op, COND_BRANCH_GROUPS[position], values),
            },
            taken: taken_by_condition,
        }],
        verify: verify_weights,
        patterns: [
            patterns::decide_by_constant,
            patterns::skip_empty_successors,
            patterns::join_equal_successors,
            patterns::decide_by_predecessor,
            patterns::propagate_condition,
            patterns::avoid_unreachable,
        ],
    }

    /// Goes to the block of the first case that equals `flag`, or else to the default block:
    /// `%flag : i32, [default: ^a, 1: ^b(%x : f32)]`. See [`cases`](Self::cases).
    pub struct Switch = "cf.switch" {
        operands: { flag: INTEGER, default_arguments: Variadic<ANY>, case_arguments: Variadic<ANY> },
        attributes: { case_operand_segments: DenseI32ArrayAttr },
        options: { case_values: IntElementsAttr -> Attr },
        successors: { default_dest: Block, case_dests: Variadic<Block> },
        traits: [Pure, Terminator, SizedOperandGroups, Check(tessir_dialect_common::switch::check_segments)],
        interfaces: [switch::BRANCH],
        parse: tessir_dialect_common::switch::parse,
        print: tessir_dialect_common::switch::print,
        verify: switch::verify,
        patterns: [
            patterns::take_only_default,
            patterns::drop_cases_like_default,
            patterns::switch_on_constant,
            patterns::skip_empty_cases,
            patterns::switch_after_switch,
        ],
    }
}

fn taken_by_condition(op: Op, ir: &Folder<'_>) -> Option<Block> {
    let op = CondBr::wrap(op);
    let condition = ir.constant(op.condition(ir))?.as_bool()?;
    Some(if condition { op.true_dest(ir) } else { op.false_dest(ir) })
}

fn verify_weights(op: CondBr, ir: &Ir) -> Result {
    let weights = op.branch_weights(ir).and_then(|it| it.as_dense_array(ir));
    let Some(weights) = weights.filter(|it| !it.is_empty()) else { return Ok(()) };
    if weights.len() != 2 {
        let message = format!(
            "expects number of branch weights to match number of successors: {} vs 2",
            weights.len()
        );
        return Err(op.bare_error(ir, message));
    }
    if weights.iter().all(|weight| weight == 0) {
        return Err(op.bare_error(ir, "branch weights cannot all be zero"));
    }
    Ok(())
}
