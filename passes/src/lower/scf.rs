//! `convert-scf-to-spirv`
//!
//! Each pattern also lowers the terminators of its op's regions, so those of an op that stays are
//! left alone.

use smallvec::SmallVec;
use tessir_dialect::scf::{self, block_of};
use tessir_dialect::spirv::types::PointerType;
use tessir_dialect::spirv::{self, Branch, BranchConditional, StorageClass, cl, gl};
use tessir_engine::convert::Outcome;
use tessir_engine::number::Int;
use tessir_engine::{
    Block, Builder, Flags, InsertPoint, Ir, Op, PassDef, Region, Type, Types, Value, Values,
};

use super::{Emit, Lowerer, Lowering, Patterns, Sign, integers};

/// Lowers `scf.if`, `scf.index_switch`, `scf.for` and `scf.while`, and the `arith`, `func`, `index`
/// and `memref` ops in and around them.
pub static CONVERT_SCF_TO_SPIRV: PassDef = PassDef {
    title: "SCFToSPIRV",
    ..PassDef::new("convert-scf-to-spirv", "Lower scf to SPIR-V", |it| LOWERING.pass(it))
};

static LOWERING: Lowering = Lowering::partial(|_, patterns| {
    populate(patterns);
    super::arith::populate(patterns);
    super::func::populate(patterns);
    super::index::populate(patterns);
    super::memref::populate(patterns);
});

/// Adds the patterns for the `scf` dialect.
pub fn populate(patterns: &mut Patterns) {
    patterns.add(lower_if).add(lower_switch).add(lower_for).add(lower_while).add(lower_region);
}

/// A `spirv.mlir.selection` or `spirv.mlir.loop` that is being built for an op.
struct Construct {
    source: Op,
    op: Op,
    entry: Block,
    merge: Block,
    /// The variables that the results pass through, unless they are results of `op`.
    variables: Option<Values>,
}

impl Construct {
    /// Makes the op with `make`, and its first and last block. Fails before it makes anything.
    fn new(
        source: Op,
        rw: &mut Lowerer<'_>,
        make: fn(&mut Builder<'_>, &[Type]) -> Op,
    ) -> Outcome<Self> {
        let blocks = source.regions(rw).filter_map(|region| region.entry(rw));
        let values = source.results(rw).chain(blocks.flat_map(|block| block.arguments(rw)));
        for value in values {
            rw.state.env.check_type(rw, rw.converted_type(value)?)?;
        }
        let mut types = rw.types().convert_all(rw, source.results(rw).types())?;
        let variables = rw.state.env.options.has_result_variables.then(|| {
            std::mem::take(&mut types).into_iter().map(|ty| function_variable(rw, ty)).collect()
        });
        let op = make(rw, &types);
        let body = op.region(rw, 0);
        let (entry, merge) = (rw.append_block(body), rw.append_block_with(body, &types));
        let results = merge.arguments(rw).to_vec();
        spirv::Merge::build(&mut rw.at(InsertPoint::End(merge)), &results);
        Ok(Self { source, op, entry, merge, variables })
    }

    fn selection(source: Op, rw: &mut Lowerer<'_>) -> Outcome<Self> {
        Self::new(source, rw, |b, types| *spirv::Selection::build(b, types, Default::default()))
    }

    fn looping(source: Op, rw: &mut Lowerer<'_>) -> Outcome<Self> {
        Self::new(source, rw, |b, types| *spirv::Loop::build(b, types, Default::default()))
    }

    /// Moves the one block of `region` in, with converted arguments. Takes off its terminator, and
    /// returns the converted operands of that. The builder is left at the end of the block.
    fn adopt(&self, rw: &mut Lowerer<'_>, region: Region) -> Outcome<(Block, Values)> {
        let (block, body) = (block_of(region, rw), self.op.region(rw, 0));
        rw.move_block(block, body, Some(self.merge));
        rw.convert_blocks(&[block])?;
        let terminator = block.terminator(rw).expect("the block has a terminator");
        rw.point = InsertPoint::Before(terminator);
        let values = rw.converted_operands(terminator)?;
        rw.erase(terminator);
        rw.point = InsertPoint::End(block);
        Ok((block, values))
    }

    /// Adds an empty block that a branch can pass `values` to, and returns it with its arguments.
    fn add_block_for(&self, rw: &mut Lowerer<'_>, values: &[Value]) -> (Block, Values) {
        let (body, location) = (self.op.region(rw, 0), rw.location);
        let block = rw.insert_block(body, Some(self.merge));
        let types: Types = values.iter().map(|it| it.ty(rw)).collect();
        (block, types.iter().map(|&ty| rw.add_argument(block, ty, location)).collect())
    }

    /// Makes `values` the results, and returns what a branch to the merge block must pass.
    fn hand_over(&self, b: &mut Builder<'_>, values: &[Value]) -> Values {
        let Some(variables) = &self.variables else { return values.into() };
        for (&variable, &value) in variables.iter().zip(values) {
            spirv::Store::build(b, variable, value);
        }
        Values::new()
    }

    /// Adopts a region that ends the construct.
    fn add_arm(&self, rw: &mut Lowerer<'_>, region: Region) -> Outcome<Block> {
        let (block, values) = self.adopt(rw, region)?;
        let values = self.hand_over(rw, &values);
        Branch::build(rw, &values, self.merge);
        Ok(block)
    }

    fn finish(self, rw: &mut Lowerer<'_>) -> Outcome {
        rw.point = InsertPoint::Before(self.source);
        let results = match &self.variables {
            Some(all) => all.iter().map(|&it| spirv::Load::through(rw, it).value(rw)).collect(),
            None => self.op.results(rw).to_vec(),
        };
        rw.replace(self.source, &results);
        Ok(())
    }
}

fn function_variable(b: &mut Builder<'_>, ty: Type) -> Value {
    let pointer = PointerType::new(b, ty, StorageClass::Function).ty();
    spirv::Variable::build(b, pointer, None, StorageClass::Function).pointer(b)
}

fn lower_if(op: scf::If, rw: &mut Lowerer<'_>) -> Outcome {
    let (condition, then, otherwise) = (op.condition(rw), op.then_region(rw), op.else_region(rw));
    let it = Construct::selection(*op, rw)?;
    let then = it.add_arm(rw, then)?;
    let otherwise = if otherwise.is_empty(rw) { it.merge } else { it.add_arm(rw, otherwise)? };
    let header = &mut rw.at(InsertPoint::End(it.entry));
    BranchConditional::build(header, condition, &[], &[], then, otherwise);
    it.finish(rw)
}

fn lower_switch(op: scf::IndexSwitch, rw: &mut Lowerer<'_>) -> Outcome {
    let selector = rw.converted(op.flag(rw))?;
    let width = selector.ty(rw).width(rw).unwrap_or_default();
    let regions: SmallVec<[_; 8]> = op.case_values(rw).zip(op.case_regions(rw)).collect();
    if regions.iter().any(|&(value, _)| !Int::signed(64, value).fits(width, true)) {
        return Err(format!("a case does not fit in an index of {width} bits").into());
    }
    let (it, mut cases) = (Construct::selection(*op, rw)?, Vec::new());
    for (value, region) in regions {
        cases.push((Int::signed(width, value), it.add_arm(rw, region)?, Values::new()));
    }
    let default = it.add_arm(rw, op.default_region(rw))?;
    spirv::Switch::with_cases(
        &mut rw.at(InsertPoint::End(it.entry)),
        selector,
        (default, &[]),
        &cases,
    );
    it.finish(rw)
}

fn lower_for(op: scf::For, rw: &mut Lowerer<'_>) -> Outcome {
    let sign = if op.is_unsigned(rw) { Sign::Unsigned } else { Sign::Signed };
    let mut start = Values::new();
    start.push(integers::widened(rw, op.lower(rw), sign)?);
    let upper = integers::widened(rw, op.upper(rw), sign)?;
    let step = integers::widened(rw, op.step(rw), Sign::Unsigned)?;
    start.extend(rw.converted_all(&op.inits(rw).to_vec())?);
    let can_overflow = rw.state.env.options.is_exact && can_overflow(op, rw, upper, step);

    let it = Construct::looping(*op, rw)?;
    // A loop without trips gives its initial values.
    it.hand_over(&mut Builder::before(rw, it.op), &start[1..]);
    let (header, mut current) = it.add_block_for(rw, &start);
    Branch::build(&mut rw.at(InsertPoint::End(it.entry)), &start, header);

    let (body, mut next) = it.adopt(rw, op.body(rw))?;
    let (counter, variable_type) = (current[0], body.argument(rw, 0).ty(rw));
    it.hand_over(rw, &next);
    let step = if can_overflow { clamped_step(rw, counter, upper, step) } else { step };
    next.insert(0, rw.binary::<spirv::IAdd>(counter, step));
    Branch::build(rw, &next, header);

    rw.point = InsertPoint::End(header);
    current[0] = integers::resize(rw, counter, variable_type, sign);
    let goes_on = match sign {
        Sign::Signed => rw.compare::<spirv::SLessThan>(counter, upper),
        Sign::Unsigned => rw.compare::<spirv::ULessThan>(counter, upper),
    };
    let results = if it.variables.is_some() { &[] } else { &current[1..] };
    BranchConditional::build(rw, goes_on, &[], results, body, it.merge);
    for (position, &value) in current.iter().enumerate() {
        let argument = body.argument(rw, position);
        rw.replace_uses(argument, value);
    }
    rw.erase_arguments(body, |_| true);
    it.finish(rw)
}

/// Whether the counter might pass the end of its type on its way beyond `upper`.
fn can_overflow(op: scf::For, rw: &Lowerer<'_>, upper: Value, step: Value) -> bool {
    let constant = |value: Value| value.constant(rw)?.as_integer(rw);
    let Some(step) = constant(step) else { return true };
    let overflows = |upper: Int| match op.is_unsigned(rw) {
        true => upper.overflowing_uadd(&step).1,
        false => upper.overflowing_sadd(&step).1,
    };
    !step.is_one() && constant(upper).is_none_or(overflows)
}

/// The lesser of `step` and the distance from `counter` up to `upper`.
fn clamped_step(rw: &mut Lowerer<'_>, counter: Value, upper: Value, step: Value) -> Value {
    let distance = rw.binary::<spirv::ISub>(upper, counter);
    match rw.state.env.is_opencl() {
        true => rw.binary::<cl::UMin>(step, distance),
        false => rw.binary::<gl::UMin>(step, distance),
    }
}

fn lower_while(op: scf::While, rw: &mut Lowerer<'_>) -> Outcome {
    if rw.state.env.is_exact_shader() && may_give_what_it_reads(op, rw) {
        return lower_while_by_flag(op, rw);
    }
    let start = rw.converted_operands(op)?;
    let it = Construct::looping(*op, rw)?;
    let (header, values) = it.adopt(rw, op.before(rw))?;
    let (condition, values) = (values[0], &values[1..]);
    let results = it.hand_over(rw, values);
    let (body, next) = it.adopt(rw, op.after(rw))?;
    Branch::build(rw, &next, header);
    rw.point = InsertPoint::End(header);
    BranchConditional::build(rw, condition, values, &results, body, it.merge);
    Branch::build(&mut rw.at(InsertPoint::End(it.entry)), &start, header);
    it.finish(rw)
}

/// Whether a result might depend on more than the arguments of the loop's last trip.
fn may_give_what_it_reads(op: scf::While, ir: &Ir) -> bool {
    let mut ops = block_of(op.before(ir), ir).ops(ir);
    op.is_used(ir)
        && ops
            .any(|op| !op.has(ir, Flags::SPECULATABLE | Flags::TERMINATOR) || op.is_convergent(ir))
}

/// Carries the condition and the results round to the header, and leaves the loop from there.
///
/// Otherwise lavapipe 22.3 and SwiftShader lose what an invocation has read on its last trip, if its
/// neighbours go round again.
fn lower_while_by_flag(op: scf::While, rw: &mut Lowerer<'_>) -> Outcome {
    let inits = rw.converted_operands(op)?;
    let result_types = rw.types().convert_all(rw, op.results(rw).types())?;
    let mut start = Values::from_slice(&[rw.int(Type::I1, 1)]);
    start.extend_from_slice(&inits);
    start.extend(result_types.iter().map(|&ty| rw.emit::<spirv::Undef>(ty, &[])));

    let it = Construct::looping(*op, rw)?;
    let (header, current) = it.add_block_for(rw, &start);
    Branch::build(&mut rw.at(InsertPoint::End(it.entry)), &start, header);
    let (arguments, results) = current[1..].split_at(inits.len());

    let (before, values) = it.adopt(rw, op.before(rw))?;
    let (condition, values) = (values[0], &values[1..]);
    let (after, next) = it.adopt(rw, op.after(rw))?;
    let (latch, mut carried) = it.add_block_for(rw, &next);
    Branch::build(rw, &next, latch);
    rw.point = InsertPoint::End(before);
    BranchConditional::build(rw, condition, values, arguments, after, latch);

    carried.insert(0, condition);
    carried.extend_from_slice(values);
    Branch::build(&mut rw.at(InsertPoint::End(latch)), &carried, header);
    rw.point = InsertPoint::End(header);
    let results = it.hand_over(rw, results);
    BranchConditional::build(rw, current[0], arguments, &results, before, it.merge);
    it.finish(rw)
}

/// A region of one block is inlined.
fn lower_region(op: scf::ExecuteRegion, rw: &mut Lowerer<'_>) -> Outcome {
    let block = op.body(rw).single_block(rw).ok_or("its region has several blocks")?;
    let end = block.terminator(rw).filter(|end| end.is::<scf::Yield>(rw));
    let end = end.ok_or("its region does not yield")?;
    let results = end.operands(rw).to_vec();
    rw.erase(end);
    rw.inline_block(block, InsertPoint::Before(*op), &[]);
    rw.replace(op, &results);
    Ok(())
}
