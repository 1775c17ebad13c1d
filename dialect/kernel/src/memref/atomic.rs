//! Updating an element in one indivisible step.

use tessir_engine::constraints::*;
use tessir_engine::text::{OpParser, OpPrinter, OperandNames, RegionStyle};
use tessir_engine::{
    Context, Effects, Enum, Ir, OpState, Outline, Result, Type, Value, define_ops,
};

use super::access::{bypass_cast, print_subscripts, resolve_indices};
use super::{AtomicKind, MemRefType, RANKED};

fn is_number(ty: Type, cx: &Context) -> bool {
    ty.is_signless_integer(cx) || ty.is_float(cx)
}

const NUMBER: TypeConstraint = TypeConstraint::new("signless integer or floating-point", is_number);

const NUMBERS: TypeConstraint =
    TypeConstraint::new("memref of signless integer or floating-point values", |ty, cx| {
        MemRefType::of(cx, ty).is_some_and(|it| is_number(it.element, cx))
    })
    .of_class(&RANKED);

define_ops! {
    pub(super) const OPS;

    /// Combines the element at `indices` with `value`, and gives what the element was before.
    pub struct AtomicRmw = "memref.atomic_rmw" {
        operands: { value: NUMBER, memref: NUMBERS, indices: Variadic<INDEX> },
        inferred_results: { result: NUMBER },
        attributes: { kind: EnumAttr<AtomicKind> },
        format: "$kind $value `,` $memref `[` $indices `]` attr-dict `:` \
                 `(` type($value) `,` type($memref) `)` `->` type($result)",
        traits: [
            Reads("memref"),
            Writes("memref"),
            SameTypes(&["value", "result"]),
            TypeFrom {
                summary: "value type matches element type of memref",
                from: "memref",
                to: "value",
                map: Type::element_or_self,
            },
        ],
        verify_outline: verify,
        patterns: [bypass_cast],
    }

    /// Replaces the element at `indices` with what the body makes of it, which may run several times.
    /// Gives what the element was before.
    pub struct GenericAtomicRmw = "memref.generic_atomic_rmw" {
        operands: { memref: NUMBERS, indices: Variadic<INDEX> },
        inferred_results: { result: NUMBER },
        regions: { body as "atomic_body": ANY_REGION },
        traits: [
            Reads("memref"),
            Writes("memref"),
            ImplicitTerminator("memref.atomic_yield"),
            TypeFrom {
                summary: "result type matches element type of memref",
                from: "memref",
                to: "result",
                map: Type::element_or_self,
            },
        ],
        parse: parse_generic,
        print: print_generic,
        verify: verify_generic,
        verify_regions: verify_body,
    }

    /// Ends the body of a [`GenericAtomicRmw`], with the new element.
    pub struct AtomicYield = "memref.atomic_yield" {
        operands: { value: ANY },
        format: "$value attr-dict `:` type($value)",
        traits: [HasParent(&["memref.generic_atomic_rmw"]), Pure, ReturnLike],
        verify: verify_yield,
    }
}

impl GenericAtomicRmw {
    /// The argument of the body: the element as it is.
    pub fn current(self, ir: &Ir) -> Value {
        self.body(ir).arguments(ir).next().expect("the body has an argument")
    }
}

fn check_subscripts(op: Outline<'_>) -> Result {
    let rank = MemRefType::expect(&op, op.ty("memref")).shape.len();
    let has_all_indices = op.types("indices").len() == rank;
    op.require(has_all_indices, "expects the number of subscripts to be equal to memref rank")
}

fn verify(op: Outline<'_>) -> Result {
    check_subscripts(op)?;
    let kind = op.attr("kind").and_then(|it| AtomicKind::from_attr(&op, it));
    let (kind, is_float) = (kind.expect("the op has a kind"), op.ty("value").is_float(&op));
    if kind.takes_floats().is_none_or(|it| it == is_float) {
        return Ok(());
    }
    let expected = if is_float { "an integer" } else { "a floating-point" };
    Err(op.error(format!("with kind '{}' expects {expected} type", kind.spelling())))
}

fn parse_generic(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (memref, mut indices) = (p.operand()?, OperandNames::new());
    p.operands_in("[]", &mut indices)?;
    let ty = p.colon_type()?;
    state.operands.push(p.resolve(memref, ty)?);
    resolve_indices(p, &indices, state)?;
    state.result_types.push(ty.element_or_self(p.context()));
    state.regions.push(p.region(&[])?);
    p.optional_attr_dict(state)
}

fn print_generic(op: GenericAtomicRmw, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    p.write(" ");
    print_subscripts(op.outline(ir), p, 0..op.operands(ir).len());
    p.write(" : ");
    p.ty(op.memref(ir).ty(ir));
    p.write(" ");
    p.region(op.body(ir), RegionStyle::FULL);
    p.attr_dict(*op, &[]);
}

fn verify_generic(op: GenericAtomicRmw, ir: &Ir) -> Result {
    let count = op.body(ir).entry(ir).map_or(0, |it| it.arguments(ir).len());
    op.require(ir, count == 1, "expected single number of entry block arguments")?;
    let has_same_type = op.current(ir).ty(ir) == op.result(ir).ty(ir);
    op.require(ir, has_same_type, "expected block argument of the same type result type")?;
    check_subscripts(op.outline(ir))
}

fn verify_body(op: GenericAtomicRmw, ir: &Ir) -> Result {
    let message =
        "body of 'memref.generic_atomic_rmw' should contain only operations with no side effects";
    match op.body(ir).ops(ir).find(|it| it.effects(ir) != Effects::NONE) {
        Some(culprit) => Err(culprit.bare_error(ir, message)),
        None => Ok(()),
    }
}

fn verify_yield(op: AtomicYield, ir: &Ir) -> Result {
    let parent = op.parent(ir).expect("the op has a parent");
    let (own, expected) = (op.value(ir).ty(ir), parent.result(ir, 0).ty(ir));
    let [found, wanted] = [own, expected].map(|ty| ty.display(ir));
    let message =
        format_args!("types mismatch between yield op: '{found}' and its parent: '{wanted}'");
    op.require(ir, own == expected, message)
}
