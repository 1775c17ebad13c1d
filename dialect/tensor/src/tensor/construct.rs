//! Making a tensor from scalars, or from nothing.

use tessir_dialect_core::scf::terminator_of;
use tessir_engine::constraints::*;
use tessir_engine::text::{OpParser, OpPrinter, OperandNames};
use tessir_engine::{Context, Ir, OpState, Outline, Region, Result, Type, Value, define_ops};

use super::rules::{casts, elements};
use super::{TENSOR, name};
use crate::shaped::{RANKED, is_ranked, shape_of, verify_dynamic_sizes};

const STATIC: TypeConstraint =
    TypeConstraint::new("statically shaped tensor of any type values", |ty, cx| {
        is_ranked(ty, cx) && ty.element_count(cx).is_some()
    });

define_ops! {
    pub(super) const OPS;

    /// A tensor that has a shape, and whose elements can be anything.
    pub struct Empty = "tensor.empty" {
        operands: { dynamic_sizes: Variadic<INDEX> },
        results: { result: TENSOR },
        format: "`(` $dynamic_sizes `)` attr-dict `:` type($result)",
        traits: [Pure],
        verify_outline: verify_sizes,
        patterns: [casts::embed_sizes],
    }

    /// A tensor whose elements are all `input`.
    pub struct Splat = "tensor.splat" {
        operands: { input: ANY, dynamic_sizes: Variadic<INDEX> },
        results: { result: TENSOR },
        format: "$input (`[` $dynamic_sizes^ `]`)? attr-dict `:` type($result)",
        traits: [
            Pure,
            TypeFrom {
                summary: "operand type matches element type of result",
                from: "result",
                to: "input",
                map: Type::element_or_self,
            },
        ],
        result_names: name,
        verify_outline: verify_sizes,
        fold: elements::fold_splat,
    }

    /// A tensor of these elements, in row-major order.
    pub struct FromElements = "tensor.from_elements" {
        operands: { elements: Variadic<ANY> },
        results: { result: STATIC },
        traits: [Pure, OutlineHolds("operand types match result element type", has_each_element)],
        parse: parse_elements,
        print_outline: print_elements,
        result_names: name,
        fold: elements::fold_from_elements,
    }

    /// A tensor of what `body` yields for the indices of each element.
    pub struct Generate = "tensor.generate" {
        operands: { dynamic_sizes: Variadic<INDEX> },
        results: { result: TENSOR },
        regions: { body: ONE_BLOCK },
        format: "$dynamic_sizes $body attr-dict `:` type($result)",
        traits: [RecursiveEffects, ImplicitTerminator("tensor.yield")],
        result_names: name,
        verify_outline: verify_sizes,
        verify_regions: verify_generate,
        patterns: [casts::embed_sizes],
    }

    /// Gives an element to the op around it.
    pub struct Yield = "tensor.yield" {
        operands: { value: ANY },
        format: "$value attr-dict `:` type($value)",
        traits: [Pure, ReturnLike, HasParent(&["tensor.generate", "tensor.pad"])],
    }
}

impl Yield {
    /// The element that the body of a [`Generate`] or a [`Pad`](super::Pad) yields.
    pub fn value_of(body: Region, ir: &Ir) -> Value {
        terminator_of::<Self>(body, ir).value(ir)
    }
}

fn verify_sizes(op: Outline<'_>) -> Result {
    verify_dynamic_sizes(op, "dynamic_sizes")
}

fn count_and_type(cx: &Context, tensor: Type) -> (Option<u64>, Type) {
    (tensor.element_count(cx), tensor.element_or_self(cx))
}

fn has_each_element(op: Outline<'_>) -> bool {
    let ((count, element), mut types) = (count_and_type(&op, op.ty("result")), op.operand_types());
    count == Some(types.len() as u64) && types.all(|ty| ty == element)
}

fn parse_elements(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (at, mut names) = (p.position(), OperandNames::new());
    p.operands(&mut names)?;
    p.optional_attr_dict(state)?;
    p.expect(":")?;
    let ty = p.type_of_class(&RANKED)?;
    state.result_types.push(ty);
    let (Some(count), element) = count_and_type(p.context(), ty) else {
        let (summary, ty) = (STATIC.summary, ty.display(p.context()));
        return Err(p.op_error(at, format_args!("'result' must be {summary}, but got '{ty}'")));
    };
    if count != names.len() as u64 {
        let counts = format_args!("got {} operands and {count} types", names.len());
        return Err(
            p.op_error(at, format_args!("number of operands and types do not match: {counts}"))
        );
    }
    for name in names {
        state.operands.push(p.resolve(name, element)?);
    }
    Ok(())
}

fn print_elements(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    p.write(" ");
    p.operands_of(op, 0..op.operand_types().len());
    p.attr_dict_of(op, &[]);
    p.write(" : ");
    p.ty(op.ty("result"));
}

fn verify_generate(op: Generate, ir: &Ir) -> Result {
    let (indices, result) = (op.body(ir).arguments(ir), op.result(ir));
    if indices.types().any(|ty| ty != Type::INDEX) {
        return Err(op.bare_error(ir, "all body arguments must be index"));
    }
    if indices.len() != shape_of(ir, result).len() {
        return Err(op.bare_error(ir, "must have one body argument per input dimension"));
    }
    op.require(
        ir,
        Yield::value_of(op.body(ir), ir).ty(ir) == result.ty(ir).element_or_self(ir),
        "body must be terminated with a `yield` operation of the tensor element type",
    )
}
