//! What the threads of a workgroup or a subgroup do together.

use tessir_engine::constraints::*;
use tessir_engine::text::{Fields, Namer, OpParser, OpPrinter};
use tessir_engine::{
    Attr, Context, Directive, Enum, Folded, Folder, Ir, Op, OpState, Outline, Result, Rewriter,
    Type, TypeKind, Types, attr_constraints, define_ops,
};

use super::{BroadcastKind, Launch, ReductionKind, ShuffleMode, ranges};

fn is_number(ty: Type, cx: &Context) -> bool {
    ty.is_signless_integer(cx) || ty.is_float(cx)
}

pub(super) const NUMBER: TypeConstraint = TypeConstraint::new("Integer or Float", is_number);

const NUMBERS: TypeConstraint = TypeConstraint::new(
    "Integer or Float or fixed-length vector of Integer or Float values of ranks 1",
    |ty, cx| match *ty.kind(cx) {
        TypeKind::Vector { shape: [_], scalable, element } => {
            !scalable.contains(&true) && is_number(element, cx)
        }
        _ => is_number(ty, cx),
    },
);

attr_constraints! {
    /// A number of lanes to move by.
    pub struct LaneOffsetAttr(i32) {
        summary: "32-bit signless integer attribute whose minimum value is 0",
        syntax: AttrSyntax::OfType(Type::I32),
        read: |cx, attr| I32Attr::read(cx, attr).filter(|&offset| offset >= 0),
        make: |cx, offset| Attr::int(cx, Type::I32, offset.into()),
    }

    /// The number of lanes that take part.
    pub struct LaneCountAttr(u32) {
        summary: "32-bit signless integer attribute whose value is a power of two > 0",
        syntax: AttrSyntax::OfType(Type::I32),
        read: |cx, attr| Some(I32Attr::read(cx, attr)? as u32).filter(|it| it.is_power_of_two()),
        make: |cx, count| Attr::int(cx, Type::I32, count.into()),
    }
}

define_ops! {
    pub(super) const OPS;

    /// Waits for all threads of the workgroup, and makes what they wrote visible to each.
    pub struct Barrier = "gpu.barrier" {
        format: "attr-dict",
        traits: [Convergent],
        patterns: [merge_barriers],
    }

    /// The `value` of another lane among the first `width` of the subgroup, and whether there is
    /// such a lane.
    pub struct Shuffle = "gpu.shuffle" {
        operands: { value: NUMBERS, offset: I32, width: I32 },
        inferred_results: { result: NUMBERS, valid: I1 },
        attributes: { mode: EnumAttr<ShuffleMode> },
        format: "` ` $mode $value `,` $offset `,` $width attr-dict `:` type($value)",
        traits: [Convergent, Pure, Holds("all of {value, shuffleResult} have same type", keeps_type)],
        infer: infer_exchange,
        result_names: name_results,
    }

    /// The `value` of the lane `(lane + offset) % width`, and whether this lane is among the first
    /// `width`.
    pub struct Rotate = "gpu.rotate" {
        operands: { value: NUMBERS },
        inferred_results: { result: NUMBERS, valid: I1 },
        attributes: { offset: LaneOffsetAttr -> i32, width: LaneCountAttr -> u32 },
        format: "$value `,` $offset `,` $width attr-dict `:` type($value)",
        traits: [Convergent, Pure, Holds("all of {value, rotateResult} have same type", keeps_type)],
        infer: infer_exchange,
        result_names: name_results,
        verify: verify_rotate,
    }

    /// Combines the `value` of all threads of the workgroup, by `kind` or else by its body.
    /// `uniform` says that all of them get here, or none.
    pub struct AllReduce = "gpu.all_reduce" {
        operands: { value: NUMBER },
        inferred_results: { result: NUMBER },
        options: { kind as "op": EnumAttr<ReductionKind>, uniform: UnitAttr = false },
        regions: { body: ANY_REGION },
        format: "custom<Kind>($op) $value (`uniform` $uniform^)? $body attr-dict \
                 `:` functional-type(operands, results)",
        traits: [Convergent, SameOperandsAndResultType, Isolated],
        directives: [KIND],
        verify_regions: verify_all_reduce,
        patterns: [mark_uniform],
    }

    /// Combines the `value` of all lanes of the subgroup, or of each cluster of lanes that are
    /// `cluster_stride` apart. `uniform` says that all of them get here, or none.
    pub struct SubgroupReduce = "gpu.subgroup_reduce" {
        operands: { value: NUMBERS },
        inferred_results: { result: NUMBERS },
        attributes: { kind as "op": EnumAttr<ReductionKind> },
        options: { uniform: UnitAttr = false, cluster_size: I32Attr, cluster_stride: I32Attr = 1 },
        format: "custom<Kind>($op) $value (`uniform` $uniform^)? \
                 (`cluster` `(` `size` `=` $cluster_size^ (`,` `stride` `=` $cluster_stride^)? `)`)? \
                 attr-dict `:` functional-type(operands, results)",
        traits: [Convergent, SameOperandsAndResultType],
        directives: [KIND],
        fits_syntax: has_stride_only_in_cluster,
        verify: verify_subgroup_reduce,
        fold: fold_subgroup_reduce,
        patterns: [mark_uniform],
    }

    /// The `value` of one lane of the subgroup: `lane`, or else the first that is active.
    pub struct SubgroupBroadcast = "gpu.subgroup_broadcast" {
        operands: { value: ANY, lane: Optional<I32> },
        inferred_results: { result: ANY },
        attributes: { kind as "broadcast_type": EnumAttr<BroadcastKind> },
        format: "$value `,` ` ` $broadcast_type ($lane^)? attr-dict `:` type($result)",
        traits: [
            Convergent, NoEffects,
            TypeFrom { summary: "all of {result, src} have same type", from: "result", to: "value", map: |ty, _| ty },
        ],
        interfaces: [ranges::OF_BROADCAST],
        infer: |state, ir| Ok(state.operands.iter().take(1).map(|it| it.ty(ir)).collect()),
        verify: verify_broadcast,
        fold: fold_broadcast,
    }

    /// Ends the body of an [`AllReduce`] or a [`WarpExecuteOnLane0`](super::WarpExecuteOnLane0).
    pub struct Yield = "gpu.yield" {
        operands: { values: Variadic<ANY> },
        format: "attr-dict ($values^ `:` type($values))?",
        traits: [Pure, ReturnLike],
    }
}

/// The syntax has the stride inside the clause that the size opens.
fn has_stride_only_in_cluster(op: Outline<'_>) -> bool {
    let stride = op.attr("cluster_stride").and_then(|it| it.as_i64(op.context()));
    stride.is_none_or(|it| it == 1) || op.attr("cluster_size").is_some()
}

/// The kind of a reduction, if it has one. Both ops keep it in their first slot.
const KIND: Directive = Directive { name: "Kind", parse: parse_kind, print: print_kind };

fn parse_kind(p: &mut OpParser<'_>, fields: &mut Fields) -> Result {
    let Some(keyword) = p.optional_keyword() else { return Ok(()) };
    let kind = ReductionKind::DEF.value_of(keyword);
    let kind = kind.ok_or_else(|| p.op_error(p.position(), "invalid op kind"))?;
    fields.state.set_declared_attr(
        p.context(),
        0,
        Some(ReductionKind::DEF.attr(p.context(), kind)),
    );
    Ok(())
}

fn print_kind(op: Op, p: &mut OpPrinter<'_>) {
    if let Some(kind) = op.stored_attr(p.ir(), 0) {
        p.write(" ");
        p.attr_spelled(kind, ReductionKind::SYNTAX);
    }
}

fn keeps_type(op: Op, ir: &Ir) -> bool {
    op.operand(ir, 0).ty(ir) == op.result(ir, 0).ty(ir)
}

fn infer_exchange(state: &OpState, ir: &Ir) -> Result<Types> {
    Ok(state.operands.iter().take(1).map(|value| value.ty(ir)).chain([Type::I1]).collect())
}

fn name_results(op: Op, namer: &mut Namer<'_>) {
    let ir = namer.ir();
    namer
        .name(op.result(ir, 0), if op.is::<Rotate>(ir) { "rotateResult" } else { "shuffleResult" });
    namer.name(op.result(ir, 1), "valid");
}

fn verify_rotate(op: Rotate, ir: &Ir) -> Result {
    let (offset, width) = (op.offset(ir) as u32, op.width(ir));
    op.require(ir, offset < width, format_args!("offset must be in the range [0, {width})"))
}

/// Checks that `kind` can combine the elements of the op's result.
fn check_kind(op: Op, ir: &Ir, kind: ReductionKind) -> Result {
    use ReductionKind::*;
    let ty = op.result(ir, 0).ty(ir);
    let is_float = ty.element_or_self(ir).is_float(ir);
    match kind {
        Add | Mul => Ok(()),
        MinNumF | MaxNumF | MinimumF | MaximumF if is_float => Ok(()),
        MinUI | MinSI | MaxUI | MaxSI | And | Or | Xor if !is_float => Ok(()),
        _ => {
            let (kind, ty) = (kind.spelling(), ty.display(ir));
            let message =
                format!("`{kind}` reduction operation is not compatible with type '{ty}'");
            Err(op.bare_error(ir, message))
        }
    }
}

fn verify_all_reduce(op: AllReduce, ir: &Ir) -> Result {
    match (op.kind(ir), op.body(ir).is_empty(ir)) {
        (Some(kind), true) => check_kind(*op, ir, kind),
        (None, false) => body_fault(op, ir).map_or(Ok(()), |fault| Err(op.bare_error(ir, fault))),
        _ => Err(op.bare_error(ir, "expected either an op attribute or a non-empty body")),
    }
}

/// Why the body does not combine two values into one.
fn body_fault(op: AllReduce, ir: &Ir) -> Option<&'static str> {
    let (body, ty) = (op.body(ir), op.result(ir).ty(ir));
    if body.arguments(ir).len() != 2 {
        return Some("expected two region arguments");
    }
    if body.arguments(ir).types().any(|it| it != ty) {
        return Some("incorrect region argument type");
    }
    let mut yields = body.blocks(ir).filter_map(|it| it.last_op(ir)?.cast::<Yield>(ir)).peekable();
    if yields.peek().is_none() {
        return Some("expected gpu.yield op in region");
    }
    yields.find_map(|it| match it.values(ir) {
        values if values.len() != 1 => Some("expected one gpu.yield operand"),
        values => values.types().any(|it| it != ty).then_some("incorrect gpu.yield type"),
    })
}

fn verify_subgroup_reduce(op: SubgroupReduce, ir: &Ir) -> Result {
    check_kind(*op, ir, op.kind(ir))?;
    let check = |what, number: i32| {
        let number = number as u32;
        let message = format_args!("cluster {what} {number} is not a power of two");
        op.require(ir, number.is_power_of_two(), message)
    };
    let (size, stride) = (op.cluster_size(ir), op.cluster_stride(ir));
    size.map_or(Ok(()), |size| check("size", size))?;
    let message = "cluster stride can only be specified if cluster size is specified";
    op.require(ir, stride == 1 || size.is_some(), message)?;
    check("stride", stride)
}

/// A reduction over clusters of one lane is that lane's value.
fn fold_subgroup_reduce(op: SubgroupReduce, ir: &Folder<'_>) -> Option<Folded> {
    (op.cluster_size(ir)? == 1).then(|| op.value(ir).into())
}

/// All threads of a launch get to the ops in its first block.
fn mark_uniform(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let launch = op.parent(rw)?.cast::<Launch>(rw)?;
    if op.attr(rw, "uniform").is_some() || op.block(rw) != Some(launch.entry(rw)) {
        return None;
    }
    rw.set_attr(op, "uniform", Attr::UNIT);
    Some(())
}

fn verify_broadcast(op: SubgroupBroadcast, ir: &Ir) -> Result {
    match (op.kind(ir), op.lane(ir)) {
        (BroadcastKind::FirstActiveLane, Some(_)) => {
            Err(op.error(ir, "lane can only be specified for `specific_lane` broadcast"))
        }
        (BroadcastKind::SpecificLane, None) => {
            Err(op.error(ir, "lane must be specified for `specific_lane` broadcast"))
        }
        _ => Ok(()),
    }
}

/// What has been broadcast is the same in all lanes.
fn fold_broadcast(op: SubgroupBroadcast, ir: &Folder<'_>) -> Option<Folded> {
    op.value(ir).defined_by::<SubgroupBroadcast>(ir).map(|earlier| earlier.result(ir).into())
}

/// Two barriers in a row are one.
fn merge_barriers(op: Barrier, rw: &mut Rewriter<'_>) -> Option<()> {
    op.next(rw)?.is::<Barrier>(rw).then(|| rw.erase(op))
}
