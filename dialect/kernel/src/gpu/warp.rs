//! Code that one lane runs for its whole subgroup.

use tessir_engine::constraints::*;
use tessir_engine::text::{OpParser, OpPrinter, OperandNames, RegionStyle};
use tessir_engine::{Attr, Ir, OpState, Result, Type, Types, ValueRange, define_ops};

use super::Yield;

define_ops! {
    pub(super) const OPS;

    /// Runs its body in the lane whose `lane` is 0. A vector that goes in or out is either the same
    /// in all `warp_size` lanes, or whole in the body and split evenly among the lanes outside.
    pub struct WarpExecuteOnLane0 = "gpu.warp_execute_on_lane_0" {
        operands: { lane: INDEX, arguments: Variadic<ANY> },
        results: { outputs: Variadic<ANY> },
        attributes: { warp_size: I64Attr },
        regions: { body as "warpRegion": ONE_BLOCK },
        traits: [Convergent, ImplicitTerminator("gpu.yield"), RecursiveEffects],
        parse: parse,
        print: print,
        verify_regions: verify,
    }
}

fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let cx = p.context();
    p.expect("(")?;
    let lane = p.operand()?;
    p.expect(")")?;
    p.expect("[")?;
    state.set_attr(cx, "warp_size", Attr::int(cx, Type::I64, p.integer()?));
    p.expect("]")?;
    state.operands.push(p.resolve(lane, Type::INDEX)?);
    if p.eat_keyword("args") {
        let (mut names, mut types) = (OperandNames::new(), Types::new());
        p.expect("(")?;
        let at = p.position();
        p.operands(&mut names)?;
        p.expect(":")?;
        p.types(&mut types)?;
        p.expect(")")?;
        p.resolve_all(&names, &types, at, &mut state.operands)?;
    }
    if p.eat("->") {
        p.function_results(&mut state.result_types)?;
    }
    let body = p.region(&[])?;
    p.complete_region(body, state);
    state.regions.push(body);
    p.optional_attr_dict(state)
}

fn print(op: WarpExecuteOnLane0, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    let (arguments, outputs) = (op.arguments(ir), op.outputs(ir));
    p.write("(");
    p.operand(op.lane(ir));
    p.write(")[");
    p.number(op.warp_size(ir));
    p.write("]");
    if !arguments.is_empty() {
        p.write(" args(");
        p.operands(arguments.clone());
        p.write(" : ");
        p.types(arguments.types());
        p.write(")");
    }
    if !outputs.is_empty() {
        p.write(" -> (");
        p.types(outputs.types());
        p.write(")");
    }
    p.write(" ");
    p.region(op.body(ir), RegionStyle { terminator: !outputs.is_empty(), ..RegionStyle::FULL });
    p.attr_dict(*op, &["warp_size"]);
}

fn verify(op: WarpExecuteOnLane0, ir: &Ir) -> Result {
    let (inner, outer) = (op.body(ir).arguments(ir), op.arguments(ir));
    let message = "expected same number op arguments and block arguments.";
    op.require(ir, inner.len() == outer.len(), message)?;
    let last = op.body(ir).entry(ir).and_then(|it| it.last_op(ir)?.cast::<Yield>(ir));
    let yielded = last.expect("the terminator has been checked").values(ir);
    let message = "expected same number of yield operands and return values.";
    op.require(ir, yielded.len() == op.outputs(ir).len(), message)?;
    let check = |whole: ValueRange<'_>, parts: ValueRange<'_>| {
        whole
            .types()
            .zip(parts.types())
            .try_for_each(|(whole, part)| check_split(op, ir, whole, part))
    };
    check(inner, outer)?;
    check(yielded, op.outputs(ir))
}

/// Checks that each lane has all of `whole`, or that the lanes' parts make it up.
fn check_split(op: WarpExecuteOnLane0, ir: &Ir, whole: Type, part: Type) -> Result {
    if whole == part {
        return Ok(());
    }
    let are_vectors = whole.is_vector(ir) && part.is_vector(ir);
    op.require(ir, are_vectors, "expected vector type for distributed operands.")?;
    let [sizes, shares] = [whole, part].map(|it| it.shape(ir).unwrap_or_default());
    let are_alike =
        sizes.len() == shares.len() && whole.element_or_self(ir) == part.element_or_self(ir);
    op.require(ir, are_alike, "expected distributed vectors to have same rank and element type.")?;
    let mut lanes = 1_i64;
    for (axis, (size, share)) in sizes.iter().zip(shares).enumerate() {
        let message = format_args!(
            "expected expanded vector dimension #{axis} ({size}) to be a multipler of the \
             distributed vector dimension ({share})"
        );
        op.require(ir, size % share == 0, message)?;
        lanes = lanes.saturating_mul(size / share);
    }
    let (whole, part, size) = (whole.display(ir), part.display(ir), op.warp_size(ir));
    let message = format_args!(
        "incompatible distribution dimensions from '{whole}' to '{part}' with warp size = {size}"
    );
    op.require(ir, lanes == size, message)
}
