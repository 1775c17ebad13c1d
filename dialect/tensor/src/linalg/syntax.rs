//! The text that structured ops share: `ins(..) outs(..) -> ..`.

use tessir_engine::constraints::AttrSyntax;
use tessir_engine::text::{Namer, OpParser, OpPrinter};
use tessir_engine::{Attr, Ir, Op, OpState, Outline, Region, Result, Type, Types};

use super::Maps;
use crate::shaped::is_ranked;
use crate::syntax::{parse_typed_operands, print_typed_operands};

/// Reads any properties and attributes, and then `ins(..) outs(..)`. Says how many inits there are.
pub(super) fn parse_operands(p: &mut OpParser<'_>, state: &mut OpState) -> Result<usize> {
    if p.eat("<") {
        p.optional_attr_dict(state)?;
        p.expect(">")?;
    }
    p.optional_attr_dict(state)?;
    let mut sizes = [0; 2];
    for (size, keyword) in sizes.iter_mut().zip(["ins", "outs"]) {
        if p.eat_keyword(keyword) {
            *size = parse_typed_operands(p, state)?;
        }
    }
    state.set_operand_group_sizes(p.context(), &sizes.map(|size| size as i32));
    Ok(sizes[1])
}

pub(super) fn print_operands(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    print_typed_operands(p, " ins(", op, 0);
    print_typed_operands(p, " outs(", op, 1);
}

pub(super) fn parse_results(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    if p.eat("->") { p.function_results(&mut state.result_types) } else { Ok(()) }
}

pub(super) fn print_results(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    let types: Types = op.result_types().collect();
    if !types.is_empty() {
        p.write(" -> ");
        p.function_results(&types);
    }
}

/// Reads the operands of an op that has a result for each init that is a tensor, then `list = [..]`
/// if it has such an attribute, and then its other attributes.
pub(super) fn parse_with_implied_results(
    p: &mut OpParser<'_>,
    state: &mut OpState,
    list: Option<&str>,
) -> Result {
    let (cx, inits) = (p.context(), parse_operands(p, state)?);
    let ir: &Ir = p.ir();
    let types = state.operands[state.operands.len() - inits..].iter().map(|init| init.ty(ir));
    state.result_types.extend(types.filter(|&ty| is_ranked(ty, cx)));
    if let Some(name) = list {
        p.expect_keyword(name)?;
        p.expect("=")?;
        state.set_attr(cx, name, p.attr_spelled(AttrSyntax::DenseArray(Type::I64), name)?);
    }
    p.optional_attr_dict(state)
}

/// Writes what [`parse_with_implied_results`] reads.
pub(super) fn print_with_implied_results(op: Op, p: &mut OpPrinter<'_>, list: Option<&str>) {
    print_operands(op.outline(p.ir()), p);
    if let Some((name, numbers)) = list.and_then(|name| Some((name, op.attr(p.ir(), name)?))) {
        p.write(" ");
        p.write(name);
        p.write(" = ");
        p.dense_array_body(numbers);
        p.write(" ");
    }
    p.attr_dict(op, list.as_slice());
}

/// Reads `indexing_maps = [..]`, if that is next.
pub(super) fn parse_optional_maps(p: &mut OpParser<'_>) -> Result<Option<Attr>> {
    if !p.eat_keyword("indexing_maps") {
        return Ok(None);
    }
    p.expect("=")?;
    let (cx, at, array) = (p.context(), p.position(), p.attr()?);
    let maps: Maps = array.as_array(cx).unwrap_or_default().into();
    if maps.is_empty() || maps.iter().any(|map| map.as_affine_map(cx).is_none()) {
        return Err(p.op_error(at, "element of indexing_maps array is not an affine_map"));
    }
    Ok(Some(array))
}

pub(super) fn print_maps(p: &mut OpPrinter<'_>, maps: &[Attr]) {
    p.write(" indexing_maps = [");
    p.each_item(maps, |p, &map| p.attr(map));
    p.write("]");
}

/// Names the arguments of a body `in` for the inputs, and `init` for the others.
pub(super) fn name_arguments(op: Op, body: Region, namer: &mut Namer<'_>, init: &str) {
    let ir = namer.ir();
    let inputs = op.operand_group(ir, 0).len();
    for (at, argument) in body.arguments(ir).enumerate() {
        namer.name(argument, if at < inputs { "in" } else { init });
    }
}

/// Names the results after the op.
pub(super) fn name_results(op: Op, namer: &mut Namer<'_>) {
    let ir = namer.ir();
    let name = match op.def(ir).name.trim_start_matches("linalg.") {
        "broadcast" => "broadcasted",
        "map" => "mapped",
        "reduce" => "reduced",
        "transpose" => "transposed",
        name => name,
    };
    if let Some(first) = op.results(ir).next() {
        namer.name(first, name);
    }
}
