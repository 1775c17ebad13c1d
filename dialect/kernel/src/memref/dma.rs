//! Copies that go on while the program does.

use std::ops::Range;

use tessir_engine::constraints::*;
use tessir_engine::text::{OpParser, OpPrinter, OperandName, OperandNames};
use tessir_engine::{Ir, OpState, Outline, Result, Type, Types, ValueRange, define_ops};

use super::access::{print_subscripts, resolve_indices};
use super::rules::storage::bypass_casts;
use super::{MEMREF, MemRefType};

define_ops! {
    pub(super) const OPS;

    /// Starts to copy some elements, and signals an element of a third buffer when done:
    /// `%source[%i], %target[%j], %count, %tag[%k], %stride, %per_stride : three types`. The last
    /// two operands are optional.
    pub struct DmaStart = "memref.dma_start" {
        operands: { arguments: Variadic<ANY> },
        traits: [],
        parse: parse,
        print_outline: print,
        verify_outline: verify_start,
        patterns: [bypass_casts],
    }

    /// Waits for the [`DmaStart`] that has this tag.
    pub struct DmaWait = "memref.dma_wait" {
        operands: { tag: MEMREF, indices: Variadic<INDEX>, count: INDEX },
        format: "$tag `[` $indices `]` `,` $count attr-dict `:` type($tag)",
        traits: [],
        verify_outline: verify_wait,
        patterns: [bypass_casts],
    }
}

impl DmaStart {
    /// The source, the target and the tag: each a buffer, and then its indices.
    pub fn elements(self, ir: &Ir) -> [ValueRange<'_>; 3] {
        positions(self.outline(ir)).map(|range| self.arguments(ir).slice(range))
    }
}

/// Where the source, the target and the tag are among the operands. The count precedes the tag.
fn positions(op: Outline<'_>) -> [Range<usize>; 3] {
    let element = |start| {
        let shape = op.operand_types().nth(start).and_then(|ty| ty.shape(op.context()));
        start..start + 1 + shape.map_or(0, <[i64]>::len)
    };
    let source = element(0);
    let target = element(source.end);
    let tag = element(target.end + 1);
    [source, target, tag]
}

/// Reads the stride and the number of elements for each, if they are next.
pub(crate) fn parse_strides(p: &mut OpParser<'_>) -> Result<OperandNames> {
    let mut names = OperandNames::new();
    if p.eat(",") {
        p.each_item(|p| p.operand().map(|it| names.push(it)))?;
    }
    match names.len() {
        0 | 2 => Ok(names),
        _ => Err(p.op_error(p.name_position(), "expected two stride related operands")),
    }
}

fn parse_element(p: &mut OpParser<'_>) -> Result<(OperandName, OperandNames)> {
    let (memref, mut indices) = (p.operand()?, OperandNames::new());
    p.operands_in("[]", &mut indices)?;
    Ok((memref, indices))
}

fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let source = parse_element(p)?;
    p.expect(",")?;
    let mut target = parse_element(p)?;
    p.expect(",")?;
    target.1.push(p.operand()?);
    p.expect(",")?;
    let (mut tag, mut types) = (parse_element(p)?, Types::new());
    tag.1.extend(parse_strides(p)?);
    p.optional_attr_dict(state)?;
    p.expect(":")?;
    p.types(&mut types)?;
    if types.len() != 3 {
        return Err(p.op_error(p.name_position(), "fewer/more types expected"));
    }
    for ((memref, indices), ty) in [source, target, tag].into_iter().zip(types) {
        state.operands.push(p.resolve(memref, ty)?);
        resolve_indices(p, &indices, state)?;
    }
    Ok(())
}

fn print(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    let ([source, target, tag], types) = (positions(op), op.operand_types().collect::<Types>());
    p.write(" ");
    print_subscripts(op, p, source.clone());
    p.write(", ");
    print_subscripts(op, p, target.clone());
    p.write(", ");
    p.operands_of(op, target.end..tag.start);
    p.write(", ");
    print_subscripts(op, p, tag.clone());
    p.write(if tag.end < types.len() { ", " } else { "" });
    p.operands_of(op, tag.end..types.len());
    p.attr_dict_of(op, &[]);
    p.write(" : ");
    p.types([source, target, tag].map(|it| types[it.start]));
}

fn verify_start(op: Outline<'_>) -> Result {
    let types: Types = op.operand_types().collect();
    let are_indices = |range: Range<usize>| types[range].iter().all(|&ty| ty == Type::INDEX);
    let at_least = |count| {
        op.require(types.len() >= count, format_args!("expected at least {count} operands"))
    };
    let mut needed = 4;
    at_least(needed)?;
    for (name, range) in ["source", "destination", "tag"].into_iter().zip(positions(op)) {
        if name == "tag" {
            let is_index = are_indices(range.start - 1..range.start);
            op.require(is_index, "expected num elements to be of index type")?;
        }
        let is_memref = MemRefType::of(&op, types[range.start]).is_some();
        op.require(is_memref, format_args!("expected {name} to be of memref type"))?;
        needed += range.len() - 1;
        at_least(needed)?;
        let fit = are_indices(range.start + 1..range.end);
        op.require(fit, format_args!("expected {name} indices to be of index type"))?;
    }
    op.require([needed, needed + 2].contains(&types.len()), "incorrect number of operands")?;
    op.require(
        are_indices(needed..types.len()),
        "expected stride and num elements per stride to be of type index",
    )
}

fn verify_wait(op: Outline<'_>) -> Result {
    let rank = MemRefType::expect(&op, op.ty("tag")).shape.len();
    let found = op.types("indices").len();
    op.require(
        found == rank,
        format_args!(
            "expected tagIndices to have the same number of elements as the tagMemRef rank, \
             expected {rank}, but got {found}"
        ),
    )
}
