//! Branches between blocks.

use tessir_engine::constraints::{ANY, DenseI32ArrayAttr, I32Attr};
use tessir_engine::interfaces::{self, Forwarding};
use tessir_engine::number::Int;
use tessir_engine::text::{Fields, OpParser, OpPrinter};
use tessir_engine::{
    Attr, Block, Builder, Directive, Folder, Ir, Op, OpView, Result, Value, ValueRange, Values,
    define_ops,
};

use super::fields::{I32ArrayAttr, has_no_dictionary, i32s, parse_as};
use super::scope::IN_FUNCTION;
use crate::constraints::{BOOL, INTEGER, SPIRV_TYPE};
use crate::opcode;
use tessir_dialect_common::switch::{self, IntElementsAttr, SwitchLike, Words};

define_ops! {
    pub(super) const OPS;

    /// Goes to a block.
    pub struct Branch = "spirv.Branch" {
        operands: { arguments: Variadic<SPIRV_TYPE> },
        successors: { target: Block },
        format: "$target (`(` $arguments^ `:` type($arguments) `)`)? attr-dict",
        traits: [IN_FUNCTION, Pure, Terminator],
        interfaces: [interfaces::Branch { forwarding: Forwarding::Groups(&["arguments"]), taken: |_, _| None }],
        opcode: opcode::Branch,
    }

    /// Goes to one of two blocks. The weights, `[5, 1]`, say how likely each is.
    pub struct BranchConditional = "spirv.BranchConditional" {
        operands: {
            condition: BOOL,
            true_arguments: Variadic<SPIRV_TYPE>,
            false_arguments: Variadic<SPIRV_TYPE>,
        },
        options: { branch_weights: I32ArrayAttr -> Attr },
        successors: { true_target: Block, false_target: Block },
        format: "$condition `` custom<Weights>($branch_weights) `,` \
                 $true_target (`(` $true_arguments^ `:` type($true_arguments) `)`)? `,` \
                 $false_target (`(` $false_arguments^ `:` type($false_arguments) `)`)? attr-dict",
        traits: [SizedOperandGroups, IN_FUNCTION, Pure, Terminator],
        interfaces: [interfaces::Branch {
            forwarding: Forwarding::Groups(&["true_arguments", "false_arguments"]),
            taken: taken_by_condition,
        }],
        opcode: opcode::BranchConditional,
        directives: [Directive { name: "Weights", parse: parse_weights, print: print_weights }],
        fits_syntax: has_no_dictionary,
        verify: verify_weights,
    }

    /// Goes to the block of the case that equals `selector`:
    /// `spirv.Switch %x : i32, [default: ^other, 1: ^one(%a : f32)]`.
    pub struct Switch = "spirv.Switch" {
        operands: { selector: INTEGER, default_arguments: Variadic<ANY>, case_arguments: Variadic<ANY> },
        attributes: { case_operand_segments: DenseI32ArrayAttr },
        options: { literals: IntElementsAttr -> Attr },
        successors: { default_target: Block, targets: Variadic<Block> },
        traits: [SizedOperandGroups, IN_FUNCTION, Pure, Terminator, Check(switch::check_segments)],
        interfaces: [interfaces::Branch { forwarding: switch::FORWARDING, taken: taken_by_selector }],
        opcode: opcode::Switch,
        parse: switch::parse,
        print: switch::print,
        verify: verify_switch,
    }
}

fn taken_by_condition(op: Op, ir: &Folder<'_>) -> Option<Block> {
    let branch = BranchConditional::wrap(op);
    let holds = ir.constant(branch.condition(ir))?.as_bool()?;
    Some(if holds { branch.true_target(ir) } else { branch.false_target(ir) })
}

fn taken_by_selector(op: Op, ir: &Folder<'_>) -> Option<Block> {
    let switch = Switch::wrap(op);
    let selector = ir.constant(switch.selector(ir))?.as_integer(ir)?;
    Some(
        switch
            .cases(ir)
            .find(|case| case.0 == selector)
            .map_or(switch.default_target(ir), |case| case.1),
    )
}

impl Switch {
    /// Makes a switch. Each case is a value, a block and the values of its arguments.
    pub fn with_cases(
        b: &mut Builder<'_>,
        selector: Value,
        (default, default_arguments): (Block, &[Value]),
        cases: &[(Int, Block, Values)],
    ) -> Self {
        let literals = switch::values_attr(b, selector.ty(b), cases.iter().map(|case| &case.0));
        let targets: Vec<Block> = cases.iter().map(|case| case.1).collect();
        let arguments: Values = cases.iter().flat_map(|case| case.2.iter().copied()).collect();
        let sizes: Vec<i32> = cases.iter().map(|case| case.2.len() as i32).collect();
        let sizes = Attr::i32_array(b, &sizes);
        Self::build(b, selector, default_arguments, &arguments, sizes, default, &targets)
            .set_literals(b, literals)
    }

    /// The value of each case, its block and the values of that block's arguments.
    pub fn cases(self, ir: &Ir) -> impl Iterator<Item = (Int, Block, ValueRange<'_>)> {
        let cases = SwitchLike(*self).values(ir).zip(SwitchLike(*self).case_edges(ir));
        cases.map(|(value, (block, arguments))| (value, block, arguments))
    }
}

fn verify_switch(op: Op, ir: &Ir) -> Result {
    SwitchLike(op).verify(ir, Words { value: "literals", values: "literals", targets: "targets" })
}

fn parse_weights(p: &mut OpParser<'_>, fields: &mut Fields) -> Result {
    if p.eat("[") {
        let (cx, first) = (p.context(), parse_as::<I32Attr>(p)?);
        p.expect(",")?;
        let weights = Attr::array(cx, &[first, parse_as::<I32Attr>(p)?]);
        fields.state.set_attr(cx, "branch_weights", weights);
        p.expect("]")?;
    }
    Ok(())
}

fn print_weights(op: Op, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    if let Some(weights) = BranchConditional::wrap(op).branch_weights(ir) {
        p.write(" [");
        p.comma_separated(i32s(ir, weights), |p, weight| p.number(weight));
        p.write("]");
    }
}

fn verify_weights(op: BranchConditional, ir: &Ir) -> Result {
    let Some(mut weights) = op.branch_weights(ir).map(|it| i32s(ir, it)) else { return Ok(()) };
    if weights.len() != 2 {
        Err(op.error(ir, "must have exactly two branch weights"))
    } else if weights.all(|weight| weight == 0) {
        Err(op.error(ir, "branch weights cannot both be zero"))
    } else {
        Ok(())
    }
}
