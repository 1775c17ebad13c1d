//! Running an op on only some of its lanes.

use tessir_engine::constraints::*;
use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{
    Builder, InsertPoint, Interface, Ir, Op, OpState, Result, Type, Types, Value, define_ops,
};

use super::VectorType;
use super::rules::masking;
use super::types::MASK;

/// The interface of an op that can be in a [`Mask`].
pub struct Maskable {
    /// The type of the mask, which has a lane for each step of the op's work.
    pub mask_type: fn(Op, &Ir) -> Type,
    /// Whether the mask can give a value for the lanes that are off.
    pub takes_passthru: bool,
}

impl Interface for Maskable {
    fn has_checks(&self) -> bool {
        false
    }
}

impl Maskable {
    pub(super) const LIKE_FIRST_OPERAND: Self = Self {
        mask_type: |op, ir| VectorType::of_value(ir, op.operand(ir, 0)).mask(ir),
        takes_passthru: false,
    };
    pub(super) const LIKE_RESULT: Self = Self {
        mask_type: |op, ir| VectorType::of_value(ir, op.result(ir, 0)).mask(ir),
        takes_passthru: false,
    };
}

define_ops! {
    pub(super) const OPS;

    /// Runs the one [`Maskable`] op in it, if there is one, on the lanes where `mask` is set:
    /// `%mask, %passthru { op } : vector<4xi1> -> vector<4xf32>`. The result has the elements of
    /// `passthru` in the others.
    pub struct Mask = "vector.mask" {
        operands: { mask: MASK, passthru: Optional<ANY> },
        results: { outputs: Variadic<ANY> },
        regions: { body as "maskRegion": ONE_BLOCK },
        traits: [ImplicitTerminator("vector.yield"), NoRegionArguments, RecursiveEffects, Sealed],
        parse: parse,
        print: print,
        verify: verify,
        verify_regions: verify_masked,
        patterns: [masking::unwrap, masking::to_select, masking::refine_masked, masking::of_reduction],
    }

    /// Ends a [`Mask`], with its results.
    pub struct Yield = "vector.yield" {
        operands: { values: Variadic<ANY> },
        format: "attr-dict ($values^ `:` type($values))?",
        traits: [Pure, ReturnLike],
    }
}

impl Mask {
    /// The mask that `op` is in.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        op.parent(ir)?.cast(ir)
    }

    /// Makes the op, and moves `masked` into it. Nothing uses that yet.
    pub fn around(b: &mut Builder<'_>, masked: Op, mask: Value, passthru: Option<Value>) -> Self {
        let (results, types) =
            (masked.results(b).to_vec(), Types::from_iter(masked.results(b).types()));
        let op = Self::build(b, &types, mask, passthru);
        let region = op.body(b);
        let block = b.append_block_with(region, &[]);
        b.move_op(masked, InsertPoint::End(block));
        Yield::build(&mut b.at(InsertPoint::End(block)), &results);
        op
    }

    /// The op that is masked.
    pub fn masked(self, ir: &Ir) -> Option<Op> {
        self.body(ir).entry(ir)?.first_op(ir).filter(|it| it.next(ir).is_some())
    }

    /// The op that ends it.
    pub fn terminator(self, ir: &Ir) -> Yield {
        tessir_dialect_core::scf::terminator_of(self.body(ir), ir)
    }
}

fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let mask = p.operand()?;
    let passthru = if p.eat(",") { Some(p.operand()?) } else { None };
    let region = p.region(&[])?;
    let ir = p.ir();
    if let Some(block) = region.single_block(ir)
        && let Some(only) = block.first_op(ir).filter(|it| it.next(ir).is_none())
        && !only.is::<Yield>(ir)
    {
        let (results, mut b) =
            (only.results(ir).to_vec(), Builder::new(ir, InsertPoint::End(block)));
        b.location = state.location;
        Yield::build(&mut b, &results);
    }
    p.complete_region(region, state);
    state.regions.push(region);

    p.optional_attr_dict(state)?;
    let mask_type = p.colon_type()?;
    if p.eat("->") {
        p.function_results(&mut state.result_types)?;
    }
    state.operands.push(p.resolve(mask, mask_type)?);
    if let Some(passthru) = passthru {
        let Some(&ty) = state.result_types.first() else {
            let message = "expects a result if passthru operand is provided";
            return Err(p.op_error(p.name_position(), message));
        };
        state.operands.push(p.resolve(passthru, ty)?);
    }
    Ok(())
}

fn print(op: Mask, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    p.write(" ");
    p.operands(op.operands(ir));
    p.write(" { ");
    p.nested_op(op.masked(ir).unwrap_or_else(|| *op.terminator(ir)));
    p.write(" }");
    p.attr_dict(*op, &[]);
    p.write(" : ");
    p.ty(op.mask(ir).ty(ir));
    let types: Types = op.outputs(ir).types().collect();
    if !types.is_empty() {
        p.write(" -> ");
        p.function_results(&types);
    }
}

fn verify(op: Mask, ir: &Ir) -> Result {
    op.require(ir, op.body(ir).ops(ir).nth(2).is_none(), "expects only one operation to mask")?;
    let Some(end) = op.body(ir).ops(ir).last().filter(|it| it.is::<Yield>(ir)) else {
        return Err(op.error(ir, "expects a terminator within the mask region"));
    };
    let (outputs, yielded) = (op.outputs(ir), end.operands(ir));
    let message = "expects number of results to match mask region yielded values";
    op.require(ir, yielded.len() == outputs.len(), message)?;
    let Some(masked) = op.masked(ir) else {
        let message = "expects result types to match mask region yielded values";
        return op.require(ir, yielded.types().eq(outputs.types()), message);
    };

    let message = "expects a MaskableOpInterface within the mask region";
    op.require(ir, masked.interface::<Maskable>(ir).is_some(), message)?;
    let message = "expects number of results to match maskable operation number of results";
    op.require(ir, masked.results(ir).len() == outputs.len(), message)?;
    let message = "expects all the results from the MaskableOpInterface to match all the values \
                   returned by the terminator";
    op.require(ir, masked.results(ir).eq(yielded), message)?;
    let message = "expects result type to match maskable operation result type";
    op.require(ir, masked.results(ir).types().eq(outputs.types()), message)?;
    let vectors = outputs.types().filter(|it| it.is_vector(ir)).count();
    op.require(ir, vectors <= 1, "multiple vector results not supported")
}

fn verify_masked(op: Mask, ir: &Ir) -> Result {
    let Some(masked) = op.masked(ir) else { return Ok(()) };
    let maskable = masked.interface::<Maskable>(ir).expect("`verify` has checked that");
    let expected = (maskable.mask_type)(masked, ir);
    let ty = expected.display(ir);
    let message = format_args!("expects a '{ty}' mask for the maskable operation");
    op.require(ir, op.mask(ir).ty(ir) == expected, message)?;

    let Some(passthru) = op.passthru(ir) else { return Ok(()) };
    let message = "doesn't expect a passthru argument for this maskable operation";
    op.require(ir, maskable.takes_passthru, message)?;
    let message = "expects result when passthru argument is provided";
    op.require(ir, op.outputs(ir).len() == 1, message)?;
    let fits = passthru.ty(ir) == op.result(ir, 0).ty(ir);
    op.require(ir, fits, "expects passthru type to match result type")
}
