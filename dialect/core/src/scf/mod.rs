//! The `scf` dialect: conditionals and loops whose bodies are regions.

mod builders;
mod carrying;
mod edges;
mod forall;
mod patterns;
mod syntax;
mod verify;

use tessir_engine::constraints::*;
use tessir_engine::interfaces::{InferIntRange, Inlining, Loop, Ranges, RegionBranch, Speculation};
use tessir_engine::number::IntRange;
use tessir_engine::rewrite::simplify_forwarding;
use tessir_engine::{Attr, Block, Dialect, Ir, Op, OpView, Region, Value, ValueRange, define_ops};

use patterns::{conditionals, loops, regions, while_loops};

pub use forall::{Bound, Combining, DeviceMappingAttr, Dimension};

/// The `scf` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[OPS],
    inlining: Some(Inlining::ALWAYS),
    dependencies: &[&crate::cf::DIALECT],
    is_checked_lazily: true,
    ..Dialect::named("scf")
};

const RANKED_TENSOR: TypeConstraint =
    TypeConstraint::new("ranked tensor of any type values", |ty, cx| {
        ty.is_tensor(cx) && ty.shape(cx).is_some()
    });

define_ops! {
    const OPS;

    /// Runs one of two regions: `%c -> (i32) {..} else {..}`.
    pub struct If = "scf.if" {
        operands: { condition: I1 },
        results: { outputs: Variadic<ANY> },
        regions: { then_region as "thenRegion": ONE_BLOCK, else_region as "elseRegion": AT_MOST_ONE_BLOCK },
        traits: [
            ImplicitTerminator("scf.yield"), NoRegionArguments, RecursiveEffects, RecursivelySpeculatable,
        ],
        interfaces: [RegionBranch { edges: edges::of_if }, carrying::IF],
        parse: syntax::parse_if,
        print: syntax::print_if,
        verify: verify::verify_if,
        patterns: [
            If::swap_negated,
            conditionals::merge_with_previous,
            conditionals::merge_nested,
            conditionals::propagate_condition,
            conditionals::hoist_selects,
            conditionals::drop_empty_else,
            conditionals::take_known_branch,
            conditionals::yield_condition,
            conditionals::simplify_results,
        ],
    }

    /// Runs the region of the case that equals `flag`: `%i -> i32 case 1 {..} default {..}`.
    pub struct IndexSwitch = "scf.index_switch" {
        operands: { flag: INDEX },
        results: { outputs: Variadic<ANY> },
        attributes: { cases: DenseI64ArrayAttr },
        regions: {
            default_region as "defaultRegion": ONE_BLOCK,
            case_regions as "caseRegions": Variadic<ONE_BLOCK>,
        },
        traits: [ImplicitTerminator("scf.yield"), RecursiveEffects],
        interfaces: [RegionBranch { edges: edges::of_index_switch }, carrying::ONCE],
        parse: syntax::parse_index_switch,
        print: syntax::print_index_switch,
        verify: verify::verify_index_switch,
        patterns: [
            regions::switch_on_constant,
            simplify_forwarding,
        ],
    }

    /// Runs its region once, which can have several blocks: `-> i32 {..}`.
    pub struct ExecuteRegion = "scf.execute_region" {
        results: { outputs: Variadic<ANY> },
        options: { no_inline: UnitAttr = false },
        regions: { body as "region": ANY_REGION },
        traits: [RecursiveEffects],
        interfaces: [RegionBranch { edges: edges::of_execute_region }, carrying::ONCE],
        parse: syntax::parse_execute_region,
        print: syntax::print_execute_region,
        verify: verify::verify_execute_region,
        patterns: [
            regions::inline_single_block,
            regions::inline_blocks,
            simplify_forwarding,
        ],
    }

    /// A counted loop, which can carry values from one trip to the next:
    /// `%i = %lower to %upper step %step iter_args(%a = %init) -> (f32) {..}`.
    pub struct For = "scf.for" {
        operands: {
            lower: SIGNLESS_INTEGER_OR_INDEX,
            upper: SIGNLESS_INTEGER_OR_INDEX,
            step: SIGNLESS_INTEGER_OR_INDEX,
            inits: Variadic<ANY>,
        },
        results: { outputs: Variadic<ANY> },
        options: { is_unsigned as "unsignedCmp": UnitAttr = false },
        regions: { body as "region": ONE_BLOCK },
        traits: [
            OutlineHolds("all of {lowerBound, upperBound, step} have same type", verify::bounds_agree),
            ImplicitTerminator("scf.yield"), AllocationScope, RecursiveEffects, RecursivelySpeculatable,
            RegionCheck(verify::check_for_body),
        ],
        interfaces: [
            RegionBranch { edges: edges::of_for },
            carrying::LOOP,
            carrying::COUNTED,
            Loop { regions: &[0] },
            Speculation { is_safe: always_ends },
            InferIntRange::Custom(range_of_variable),
        ],
        parse: syntax::parse_for,
        print_outline: syntax::print_for,
        verify: verify::verify_for,
        patterns: [
            loops::remove_trivial_for,
            loops::simplify_carried,
        ],
    }

    /// A loop that runs `before`, and while that says so `after` and `before` again:
    /// `(%a = %init) : (f32) -> f32 {..} do {..}`.
    pub struct While = "scf.while" {
        operands: { inits: Variadic<ANY> },
        results: { outputs: Variadic<ANY> },
        regions: { before: ONE_BLOCK, after: ONE_BLOCK },
        traits: [SingleBlock, RecursiveEffects],
        interfaces: [RegionBranch { edges: edges::of_while }, carrying::LOOP, Loop { regions: &[0, 1] }],
        parse: syntax::parse_while,
        print: syntax::print_while,
        verify: verify::verify_while,
        patterns: [
            while_loops::propagate_condition,
            while_loops::propagate_comparison,
            while_loops::align_arguments,
            while_loops::move_if_down,
            simplify_forwarding,
        ],
    }

    /// Passes values to the `after` region of a while loop if the condition holds, and otherwise
    /// makes them the loop's results.
    pub struct Condition = "scf.condition" {
        operands: { condition: I1, values: Variadic<ANY> },
        format: "`(` $condition `)` attr-dict ($values^ `:` type($values))?",
        traits: [HasParent(&["scf.while"]), Pure, Terminator],
    }

    /// Ends a region, and passes values to the op around it.
    pub struct Yield = "scf.yield" {
        operands: { values: Variadic<ANY> },
        format: "attr-dict ($values^ `:` type($values))?",
        traits: [
            HasParent(&["scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while"]),
            Pure, ReturnLike,
        ],
    }

    /// A nest of loops whose trips can run in any order, and be reduced to results:
    /// `(%i) = (%lower) to (%upper) step (%step) init (%zero) -> f32 {..}`.
    pub struct Parallel = "scf.parallel" {
        operands: {
            lowers: Variadic<INDEX>,
            uppers: Variadic<INDEX>,
            steps: Variadic<INDEX>,
            inits: Variadic<ANY>,
        },
        results: { outputs: Variadic<ANY> },
        regions: { body as "region": ONE_BLOCK },
        traits: [SizedOperandGroups, ImplicitTerminator("scf.reduce"), AllocationScope, RecursiveEffects],
        interfaces: [RegionBranch { edges: edges::of_parallel_loop }, Loop { regions: &[0] }],
        parse: syntax::parse_parallel,
        print: syntax::print_parallel,
        verify: verify::verify_parallel,
        patterns: [
            loops::remove_trivial_parallel,
            loops::merge_nested_parallel,
        ],
    }

    /// Ends a trip of `scf.parallel`. Each region combines one value with the result so far.
    pub struct Reduce = "scf.reduce" {
        operands: { values: Variadic<ANY> },
        regions: { reductions: Variadic<ONE_BLOCK> },
        format: "(`(` $values^ `:` type($values) `)`)? $reductions attr-dict",
        traits: [HasParent(&["scf.parallel"]), Terminator, RecursiveEffects],
        verify: verify::verify_reduce,
        verify_regions: verify::verify_reductions,
    }

    /// Ends a region of `scf.reduce`, with the combined value.
    pub struct ReduceReturn = "scf.reduce.return" {
        operands: { value: ANY },
        format: "$value attr-dict `:` type($value)",
        traits: [HasParent(&["scf.reduce"]), Pure, Terminator],
        verify: verify::verify_reduce_return,
    }

    /// A nest of loops whose trips are threads: `(%i, %j) in (4, %n) {..}`, or
    /// `(%i) = (%lower) to (8) step (2) {..}`. See [`dimensions`](Self::dimensions).
    pub struct Forall = "scf.forall" {
        operands: {
            lowers: Variadic<INDEX>,
            uppers: Variadic<INDEX>,
            steps: Variadic<INDEX>,
            shared: Variadic<RANKED_TENSOR>,
        },
        results: { outputs: Variadic<ANY> },
        attributes: {
            static_lowers as "staticLowerBound": DenseI64ArrayAttr,
            static_uppers as "staticUpperBound": DenseI64ArrayAttr,
            static_steps as "staticStep": DenseI64ArrayAttr,
        },
        options: { mapping: DeviceMappingAttr -> &[Attr] },
        regions: { body as "region": ONE_BLOCK },
        traits: [SizedOperandGroups, ImplicitTerminator("scf.forall.in_parallel"), AllocationScope, RecursiveEffects],
        interfaces: [RegionBranch { edges: edges::of_parallel_loop }, Loop { regions: &[0] }],
        parse: forall::parse,
        print: forall::print,
        verify: forall::verify,
        patterns: [
            loops::embed_constant_bounds,
            loops::drop_unwritten_tensors,
            loops::remove_trivial_forall,
            loops::replace_fixed_variable,
        ],
    }

    /// Ends a thread of `scf.forall`, with the ops that write its part of the shared tensors.
    pub struct InParallel = "scf.forall.in_parallel" {
        regions: { body as "region": ONE_BLOCK },
        format: "$region attr-dict",
        traits: [HasParent(&["scf.forall"]), Pure, Terminator, GraphRegions, NoTerminator, SingleBlock],
        verify: forall::verify_in_parallel,
    }
}

/// The block of a region that has exactly one.
#[doc(hidden)]
pub fn block_of(region: Region, ir: &Ir) -> Block {
    region.entry(ir).expect("the region has a block")
}

/// The terminator of a region that has exactly one block, which is known to be a `T`.
#[doc(hidden)]
pub fn terminator_of<T: OpView>(region: Region, ir: &Ir) -> T {
    T::wrap(block_of(region, ir).last_op(ir).expect("the block has a terminator"))
}

/// The operands of the terminator of a region that has exactly one block.
fn yielded(region: Region, ir: &Ir) -> ValueRange<'_> {
    terminator_of::<Op>(region, ir).operands(ir)
}

/// With a step of 1 a loop cannot pass over its upper bound, so it ends whatever its bounds are.
fn always_ends(op: Op, ir: &Ir) -> bool {
    For::wrap(op).step(ir).constant(ir).and_then(|step| step.as_i64(ir)) == Some(1)
}

/// The variable goes from the lower bound in positive steps, and stays below the upper bound.
fn range_of_variable(op: Op, _: Value, ir: &Ranges<'_>) -> Option<IntRange> {
    let op = For::wrap(op);
    let bounds = |value| Some(ir.range(value)?.bounds(!op.is_unsigned(ir)));
    let (lower, upper, step) = (bounds(op.lower(ir))?, bounds(op.upper(ir))?, bounds(op.step(ir))?);
    if step.1 <= 0 {
        return None;
    }
    let mut last = upper.1 - 1;
    if lower.0 == lower.1 && step.0 == step.1 {
        last -= (last - lower.0).rem_euclid(step.0);
    }
    Some(IntRange::new(ir.width(op.variable(ir))?, lower.0..=last))
}

impl For {
    /// The argument of the body that counts.
    pub fn variable(self, ir: &Ir) -> Value {
        block_of(self.body(ir), ir).argument(ir, 0)
    }

    /// The arguments of the body that are carried from one trip to the next.
    pub fn carried(self, ir: &Ir) -> ValueRange<'_> {
        let arguments = self.body(ir).arguments(ir);
        arguments.slice(1..arguments.len())
    }
}

impl While {
    /// The terminator of `before`.
    pub fn condition_op(self, ir: &Ir) -> Condition {
        terminator_of(self.before(ir), ir)
    }
}

impl IndexSwitch {
    /// The value of each case.
    pub fn case_values(self, ir: &Ir) -> impl ExactSizeIterator<Item = i64> + Clone {
        self.cases(ir).as_dense_array(ir).expect("the cases are a dense array").iter()
    }

    /// The region that runs if the flag is `flag`.
    pub fn region_for(self, ir: &Ir, flag: i64) -> Region {
        let case = self.case_values(ir).position(|value| value == flag);
        self.region(ir, case.map_or(0, |case| case + 1))
    }
}
