//! Making composites, and taking them apart.

use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{
    Attr, Builder, Context, Error, Folded, Folder, OpState, Outline, Result, Type, Value,
    define_ops,
};

use super::fields::*;
use super::memory::parse_two_operands;
use crate::constraints::{COMPOSITE, INTEGER, SCALAR, SPIRV_TYPE, VECTOR};
use crate::instructions::INSTRUCTION;
use crate::opcode;
use crate::rules::forward;
use crate::types::{CompositeType, CooperativeMatrixType, as_vector};

define_ops! {
    pub(super) const OPS;

    /// Makes a composite from its elements. A vector can also be made from shorter vectors, and a
    /// cooperative matrix is made from one number.
    pub struct CompositeConstruct = "spirv.CompositeConstruct" {
        operands: { constituents: Variadic<SPIRV_TYPE> },
        results: { composite: COMPOSITE },
        format: "$constituents attr-dict `:` `(` type($constituents) `)` `->` type($composite)",
        traits: [INSTRUCTION, Pure],
        opcode: opcode::CompositeConstruct,
        fits_syntax: |op| op.operand_types().len() > 0,
        verify_outline: verify_construct,
    }

    /// A part of a composite: `spirv.CompositeExtract %c[1 : i32] : vector<4xf32>`.
    pub struct CompositeExtract = "spirv.CompositeExtract" {
        operands: { composite: COMPOSITE },
        results: { component: SPIRV_TYPE },
        attributes: { indices: I32ArrayAttr -> Attr },
        traits: [INSTRUCTION, Pure],
        opcode: opcode::CompositeExtract,
        parse: parse_extract,
        print_outline: print_extract,
        fits_syntax: has_no_dictionary,
        verify_outline: verify_extract,
        fold: fold_extract,
    }

    /// A composite with a part replaced:
    /// `spirv.CompositeInsert %x, %c[1 : i32] : f32 into vector<4xf32>`.
    pub struct CompositeInsert = "spirv.CompositeInsert" {
        operands: { object: SPIRV_TYPE, composite: COMPOSITE },
        results: { updated: COMPOSITE },
        attributes: { indices: I32ArrayAttr -> Attr },
        traits: [INSTRUCTION, Pure],
        opcode: opcode::CompositeInsert,
        parse: parse_insert,
        print_outline: print_insert,
        fits_syntax: has_no_dictionary,
        verify_outline: verify_insert,
    }

    /// The element of a vector at an index that is known only at run time.
    pub struct VectorExtractDynamic = "spirv.VectorExtractDynamic" {
        operands: { vector: VECTOR, index: INTEGER },
        inferred_results: { component: SCALAR },
        format: "$vector `[` $index `]` attr-dict `:` type($vector) `,` type($index)",
        traits: [INSTRUCTION, Pure, TypeFrom {
            summary: "type of 'result' matches element type of 'vector'",
            from: "vector",
            to: "component",
            map: Type::element_or_self,
        }],
        opcode: opcode::VectorExtractDynamic,
    }

    /// A vector with the element replaced at an index that is known only at run time.
    pub struct VectorInsertDynamic = "spirv.VectorInsertDynamic" {
        operands: { vector: VECTOR, component: SCALAR, index: INTEGER },
        inferred_results: { result: VECTOR },
        format: "$component `,` $vector `[` $index `]` attr-dict `:` type($vector) `,` type($index)",
        traits: [
            INSTRUCTION,
            Pure,
            TypeFrom {
                summary: "type of 'component' matches element type of 'vector'",
                from: "vector",
                to: "component",
                map: Type::element_or_self,
            },
            SameTypes(&["vector", "result"]),
        ],
        opcode: opcode::VectorInsertDynamic,
    }

    /// Picks elements from two vectors that are numbered as one. A component of -1 is undefined.
    pub struct VectorShuffle = "spirv.VectorShuffle" {
        operands: { vector1: VECTOR, vector2: VECTOR },
        results: { shuffled: VECTOR },
        attributes: { components: I32ArrayAttr -> Attr },
        format: "attr-dict $components $vector1 `,` $vector2 `:` type($vector1) `,` \
                 type($vector2) `->` type($shuffled)",
        traits: [INSTRUCTION, Pure, OutlineHolds("all of {vector1, vector2, result} have same element type", share_element)],
        opcode: opcode::VectorShuffle,
        verify_outline: verify_shuffle,
    }
}

impl CompositeExtract {
    /// Makes the op that takes the part of `composite` at `indices`, or says why there is none.
    pub fn of(b: &mut Builder<'_>, composite: Value, indices: &[i32]) -> Result<Self> {
        let indices = i32_list(b, indices.iter().copied());
        let part =
            selected(b, composite.ty(b), indices).map_err(|why| Error::new(b, b.location, why))?;
        Ok(Self::build(b, part, composite, indices))
    }

    /// Like [`of`](Self::of), for a pattern, which needs no reason.
    pub fn try_build(b: &mut Builder<'_>, composite: Value, indices: &[i32]) -> Option<Self> {
        Self::of(b, composite, indices).ok()
    }
}

fn verify_construct(op: Outline<'_>) -> Result {
    let (ty, parts) = (op.ty("composite"), op.types("constituents"));
    let composite = CompositeType::of(&op, ty).expect("the result is a composite");
    let is_cooperative = || CooperativeMatrixType::of(&op, ty).is_some();
    let (expected, provided) =
        (composite.count().or_else(|| is_cooperative().then_some(1)), parts.len() as u64);
    if expected == Some(provided) {
        return parts.zip(0..).try_for_each(|(part, index)| {
            let element = composite.element(index).expect("the index is in bounds");
            require_equal(op, (element, part), |expected, provided| {
                format!("operand type mismatch: expected operand type {expected}, but provided {provided}")
            })
        });
    }
    let (expected, provided) = match as_vector(ty, &op) {
        Some((length, element)) => (length.into(), count_components(op, element)?),
        None if is_cooperative() => (1, provided),
        None => {
            let message = "expected to return a vector or cooperative matrix when the number of \
                           constituents is less than what the result needs";
            return Err(op.error(message));
        }
    };
    match expected == provided {
        true => Ok(()),
        false => Err(op.error(format!(
            "has incorrect number of operands: expected {expected}, but provided {provided}"
        ))),
    }
}

/// How many numbers the constituents have between them. All must be of type `element`.
fn count_components(op: Outline<'_>, element: Type) -> Result<u64> {
    op.types("constituents").try_fold(0, |count, part| {
        let (length, own) = as_vector(part, &op).unwrap_or((1, part));
        if own.width(&op).is_none() {
            let expected =
                "operand type mismatch: expected operand to have a scalar or vector type";
            return Err(op.error(format!("{expected}, but provided '{}'", part.display(&op))));
        }
        require_equal(op, (element, own), |expected, provided| {
            format!(
                "operand element type mismatch: expected to be {expected}, but provided {provided}"
            )
        })?;
        Ok(count + u64::from(length))
    })
}

/// The type of the part of a `ty` that `indices` select.
fn selected(cx: &Context, ty: Type, indices: Attr) -> Result<Type, String> {
    let indices =
        indices.as_array(cx).ok_or("expected a 32-bit integer array attribute for 'indices'")?;
    if indices.is_empty() {
        return Err("expected at least one index for spirv.CompositeExtract".into());
    }
    indices.iter().try_fold(ty, |ty, index| {
        let index = index.as_i64(cx).ok_or_else(|| {
            format!("expected an 32-bit integer for index, but found '{}'", index.display(cx))
        })?;
        let composite = CompositeType::of(cx, ty).ok_or_else(|| {
            format!(
                "cannot extract from non-composite type '{}' with index {index}",
                ty.display(cx)
            )
        })?;
        let element = composite.element(index as u64);
        element.ok_or_else(|| format!("index {index} out of bounds for '{}'", ty.display(cx)))
    })
}

fn indices(op: Outline<'_>) -> Attr {
    op.attr("indices").expect("the op has its required attributes")
}

fn verified_part(op: Outline<'_>) -> Result<Type> {
    selected(&op, op.ty("composite"), indices(op)).map_err(|problem| op.bare_error(problem))
}

fn parse_extract(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, composite) = (p.context(), p.operand()?);
    let (at, indices, ty) = (p.position(), p.attr()?, p.colon_type()?);
    state.operands.push(p.resolve(composite, ty)?);
    state.result_types.push(selected(cx, ty, indices).map_err(|problem| p.op_error(at, problem))?);
    state.set_declared_attr(cx, 0, Some(indices));
    Ok(())
}

fn print_extract(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    p.write(" ");
    p.operands_of(op, 0..1);
    p.attr(indices(op));
    print_colon_type(p, op.ty("composite"));
}

fn verify_extract(op: Outline<'_>) -> Result {
    let part = verified_part(op)?;
    require_equal(op, (part, op.ty("component")), |expected, provided| {
        format!("invalid result type: expected {expected} but provided {provided}")
    })
}

fn parse_insert(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let ([object, composite], indices, part) = (parse_two_operands(p)?, p.attr()?, p.colon_type()?);
    if !p.eat_keyword("into") {
        return Err(p.op_error(p.position(), "expected 'into'"));
    }
    let ty = p.ty()?;
    state.operands.extend([p.resolve(object, part)?, p.resolve(composite, ty)?]);
    state.result_types.push(ty);
    state.set_declared_attr(p.context(), 0, Some(indices));
    Ok(())
}

fn print_insert(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    p.write(" ");
    p.operands_of(op, 0..2);
    p.attr(indices(op));
    print_colon_type(p, op.ty("object"));
    p.write(" into ");
    p.ty(op.ty("composite"));
}

fn verify_insert(op: Outline<'_>) -> Result {
    let part = verified_part(op)?;
    require_equal(op, (part, op.ty("object")), |expected, found| {
        format!("object operand type should be {expected}, but found {found}")
    })?;
    require_equal(op, (op.ty("composite"), op.ty("updated")), |composite, result| {
        format!(
            "result type should be the same as the composite type, but found {composite} vs {result}"
        )
    })
}

fn share_element(op: Outline<'_>) -> bool {
    let element = result_type(op).element_or_self(&op);
    op.operand_types().all(|ty| ty.element_or_self(&op) == element)
}

fn verify_shuffle(op: Outline<'_>) -> Result {
    let length = |name| as_vector(op.ty(name), &op).map_or(0, |(length, _)| length as i32);
    let components = op.attr("components").expect("the op has its required attributes");
    let (mut selectors, expected) = (i32s(&op, components), length("shuffled"));
    if selectors.len() != expected as usize {
        let count = selectors.len();
        let message = format!(
            "result type element count ({expected}) mismatch with the number of component \
             selectors ({count})"
        );
        return Err(op.error(message));
    }
    let total = length("vector1") + length("vector2");
    selectors.find(|selector| !(-1..total).contains(selector)).map_or(Ok(()), |selector| {
        let (selector, range) = (selector as u32, format!("[0, {total}) or 0xffffffff"));
        Err(op.error(format!(
            "component selector {selector} out of range: expected to be in {range}"
        )))
    })
}

/// How many inserts an extract looks through, so that many extracts from a long chain stay linear.
const MOST_INSERTS: usize = 64;

/// `insert(x, c)[i] = x` where it inserts at `i`, and `c[i]` where it inserts apart from `i`;
/// `construct(a, b)[1] = b`; and a part of a constant is a constant.
fn fold_extract(op: CompositeExtract, ir: &Folder<'_>) -> Option<Folded> {
    let (indices, mut composite) = (op.indices(ir), op.composite(ir));
    for _ in 0..MOST_INSERTS {
        let Some(insert) = composite.defined_by::<CompositeInsert>(ir) else { break };
        if insert.indices(ir) == indices {
            return forward(*op, ir, insert.object(ir));
        }
        i32s(ir, insert.indices(ir)).zip(i32s(ir, indices)).find(|(a, b)| a != b)?;
        composite = insert.composite(ir);
    }
    if let Some(construct) = composite.defined_by::<CompositeConstruct>(ir) {
        let (parts, mut indices) = (construct.constituents(ir), i32s(ir, indices));
        let is_whole = CompositeType::of(ir, composite.ty(ir))?.count()? == parts.len() as u64;
        let index = indices.next().filter(|_| is_whole && indices.len() == 0)?;
        return forward(*op, ir, parts.get(index as usize)?);
    }
    constant_part(ir, ir.constant(op.composite(ir))?, composite.ty(ir), indices).map(Folded::from)
}

/// The part at `indices` of the constant `value` of type `ty`.
fn constant_part(cx: &Context, mut value: Attr, mut ty: Type, indices: Attr) -> Option<Attr> {
    // Below the array attributes is a dense one, in which the remaining indices add up.
    let mut position: Option<u64> = None;
    for index in i32s(cx, indices) {
        let (composite, index) = (CompositeType::of(cx, ty)?, u64::try_from(index).ok()?);
        ty = composite.element(index)?;
        if let Some(elements) = value.as_array(cx) {
            value = *elements.get(index as usize)?;
        } else {
            let earlier = position.unwrap_or(0).checked_mul(composite.count().unwrap_or(0))?;
            position = Some(earlier.checked_add(index)?);
        }
    }
    let Some(position) = position else { return Some(value) };
    let dense = value.as_dense(cx).filter(|dense| dense.element() == ty)?;
    dense.splat_value().or_else(|| Some(dense.get(position as usize)))
}
