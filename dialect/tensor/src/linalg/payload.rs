//! `map` and `reduce`, whose maps are implied and whose body can be just the name of an op.

use tessir_dialect_core::arith::FastMath;
use tessir_dialect_core::mixed;
use tessir_engine::constraints::*;
use tessir_engine::text::{Namer, OpParser, OpPrinter, RegionStyle};
use tessir_engine::{
    Attr, Builder, Enum, Flags, InsertPoint, Ir, NamedAttr, NamedAttrs, Op, OpState, Outline,
    Region, Result, Shape, Type, TypeKind, Types, Values, attr_constraints, define_ops,
};

use super::rules::shapes::{erase_empty, refine_tensors};
use super::structured::{EFFECTS, INITS, SPECULATION, YIELDS, init_rank, parallel_loops};
use super::syntax::{
    name_arguments, name_results, parse_with_implied_results, print_with_implied_results,
};
use super::{IteratorType, IteratorTypes, Maps, Structured, Yield, identity, projection};
use crate::shaped::{ANY_TENSOR, numbers_in, shape_of, spell_list};

pub(super) const RANKED: TypeConstraint = TypeConstraint::new(
    "memref of any type values or ranked tensor of any type values",
    |ty, cx| matches!(ty.kind(cx), TypeKind::Tensor { .. } | TypeKind::MemRef { .. }),
);

attr_constraints! {
    /// Dimensions, in increasing order.
    pub struct SortedAttr(Attr) {
        summary: "i64 dense array attribute should be in increasing order",
        read: |cx, attr| {
            DenseI64ArrayAttr::read(cx, attr).filter(|_| mixed::numbers(cx, attr).is_sorted_by(|a, b| a < b))
        },
    }
}

define_ops! {
    pub(super) const OPS;

    /// What the body yields for the elements at each position of operands that have one shape.
    pub struct Map = "linalg.map" {
        operands: { inputs: Variadic<RANKED>, init: RANKED },
        results: { outputs: Variadic<ANY_TENSOR> },
        regions: { body as "mapper": ONE_BLOCK },
        traits: [YIELDS, RecursiveEffects, RecursivelySpeculatable],
        interfaces: [INITS, EFFECTS, SPECULATION, Structured {
            indexing_maps: |op| Maps::from_elem(identity(&op, init_rank(op)), op.operand_types().len()),
            iterator_types: parallel_loops,
        }],
        parse: |p, state| parse(p, state, None),
        print: |op: Op, p| print(op, p, None),
        result_names: name_results,
        argument_names: name,
        verify: verify_map,
        patterns: [refine_tensors, erase_empty],
    }

    /// Combines the elements along `dimensions` of each input into its init.
    pub struct Reduce = "linalg.reduce" {
        operands: { inputs: Variadic<RANKED>, inits: Variadic<RANKED> },
        results: { outputs: Variadic<ANY_TENSOR> },
        attributes: { dimensions: SortedAttr -> Attr },
        regions: { body as "combiner": ONE_BLOCK },
        traits: [YIELDS, RecursiveEffects, RecursivelySpeculatable, SameVariadicOperandSize],
        interfaces: [INITS, EFFECTS, SPECULATION, Structured { indexing_maps, iterator_types }],
        parse: |p, state| parse(p, state, Some("dimensions")),
        print: |op: Op, p| print(op, p, Some("dimensions")),
        result_names: name_results,
        argument_names: name,
        verify: verify_reduce,
        patterns: [refine_tensors, erase_empty],
    }
}

fn iterator_types(op: Outline<'_>) -> IteratorTypes {
    let rank = op.types("inputs").next().and_then(|ty| ty.shape(&op)).map_or(0, <[_]>::len);
    let mut types = IteratorTypes::from_elem(IteratorType::Parallel, rank);
    for dim in numbers_in(op, "dimensions").into_iter().filter(|dim| (0..rank as i64).contains(dim))
    {
        types[dim as usize] = IteratorType::Reduction;
    }
    types
}

fn indexing_maps(op: Outline<'_>) -> Maps {
    let (loops, count) = (iterator_types(op), op.operand_types().len() / 2);
    let kept = (0..loops.len()).filter(|&dim| loops[dim] == IteratorType::Parallel);
    let mut maps = Maps::from_elem(identity(&op, loops.len()), count);
    maps.resize(2 * count, projection(&op, loops.len(), kept));
    maps
}

fn name(op: Op, body: Region, namer: &mut Namer<'_>) {
    name_arguments(op, body, namer, "init");
}

/// The operands of the one op in a short body: those of a map are its inputs, and those of a
/// reduction its init and then its inputs.
fn payload_operands(mut arguments: Values, is_reduction: bool) -> Values {
    if let Some(init) = arguments.pop().filter(|_| is_reduction) {
        arguments.insert(0, init);
    }
    arguments
}

fn parse(p: &mut OpParser<'_>, state: &mut OpState, list: Option<&str>) -> Result {
    let payload = if p.eat("{") { Some(parse_payload(p, state)?) } else { None };
    parse_with_implied_results(p, state, list)?;
    let Some(mut payload) = payload else {
        let mut arguments = Vec::new();
        p.each_item_in("()", |p| {
            let mut argument = p.typed_argument()?;
            p.argument_location(&mut argument)?;
            arguments.push(argument);
            Ok(())
        })?;
        state.regions.push(p.region(&arguments)?);
        return Ok(());
    };
    let (region, ir) = (p.empty_region(), p.ir());
    state.regions.push(region);
    let types: Types = state.operands.iter().map(|it| it.ty(ir).element_or_self(ir)).collect();
    let Some(&result) = types.last() else { return Ok(()) };
    let block = ir.append_block(region);
    let arguments = types.iter().map(|&ty| ir.add_argument(block, ty, state.location)).collect();
    payload.operands = payload_operands(arguments, list.is_some());
    payload.result_types.push(result);
    let mut b = Builder::new(ir, InsertPoint::End(block));
    b.location = state.location;
    let value = b.create(&payload).result(&b, 0);
    Yield::build(&mut b, &[value]);
    Ok(())
}

/// Reads the rest of `{ name {attributes} }`.
fn parse_payload(p: &mut OpParser<'_>, state: &OpState) -> Result<OpState> {
    let name = String::from_utf8_lossy(p.keyword()?);
    let mut payload = OpState::named(p.context(), &name, state.location);
    p.optional_attr_dict(&mut payload)?;
    p.expect("}")?;
    Ok(payload)
}

/// The op in `body`, if its name and its attributes say all that there is to the body.
fn payload(body: Region, ir: &Ir, is_reduction: bool) -> Option<Op> {
    let block = body.entry(ir)?;
    let (op, last) = (block.first_op(ir)?, block.last_op(ir)?);
    let operands = payload_operands(block.arguments(ir).to_vec(), is_reduction);
    let is_all = op.next(ir) == Some(last)
        && !operands.is_empty()
        && op.operands(ir).eq(operands)
        && op.results(ir).len() == 1
        && last.operands(ir).eq(op.results(ir))
        && op.region_count(ir) == 0;
    is_all.then_some(op)
}

fn print(op: Op, p: &mut OpPrinter<'_>, list: Option<&str>) {
    let (ir, body) = (p.ir(), op.region(p.ir(), 0));
    if let Some(payload) = payload(body, ir, list.is_some()) {
        print_payload(payload, p);
        return print_with_implied_results(op, p, list);
    }
    print_with_implied_results(op, p, list);
    p.indented(|p| {
        p.newline();
        p.write("(");
        p.each_item(body.arguments(ir), |p, argument| {
            p.typed_argument(argument);
            p.argument_location(argument);
        });
        p.write(") ");
        p.region(body, RegionStyle::BODY);
    });
}

/// Of the attributes that have their defaults, MLIR leaves out only the flags of floats.
fn print_payload(op: Op, p: &mut OpPrinter<'_>) {
    let (ir, def) = (p.ir(), op.def(p.ir()));
    let mut entries = NamedAttrs::from_slice(op.discardable_attrs(ir));
    let slots = if def.has(Flags::UNREGISTERED) { 0 } else { def.slot_count() };
    for slot in 0..slots {
        let value = op.declared_attr(ir, slot);
        let shown = value.filter(|&it| FastMath::from_attr(ir, it) != Some(FastMath::NONE));
        entries.extend(shown.map(|it| NamedAttr::new(ir, def.slot_name(slot), it)));
    }
    p.write(" { ");
    p.write(&*op.name(ir));
    if !entries.is_empty() {
        p.write(" ");
        p.attr(Attr::dictionary(ir, &entries));
    }
    p.write(" }");
}

fn verify_map(op: Map, ir: &Ir) -> Result {
    let (fail, arguments) =
        (|message: String| Err(op.error(ir, message)), op.body(ir).arguments(ir));
    let (operands, arity) = (op.operands(ir).len(), arguments.len());
    if operands != arity {
        return fail(format!(
            "expects number of operands to match the arity of mapper, but got: {operands} and {arity}"
        ));
    }
    if let Some([element, argument]) = mismatch(ir, op.inputs(ir).types().zip(arguments.types())) {
        return fail(format!(
            "expected element type of input '{element}' to match bbArg type '{argument}'"
        ));
    }
    let output = shape_of(ir, op.init(ir));
    match op.inputs(ir).map(|input| shape_of(ir, input)).find(|&input| input != output) {
        Some(input) => fail(format!(
            "expected shape of input ({}) to match shape of output ({})",
            spell_list(input),
            spell_list(output)
        )),
        None => Ok(()),
    }
}

/// The first operand's element type that differs from the type of its argument, and that type.
fn mismatch(ir: &Ir, pairs: impl Iterator<Item = (Type, Type)>) -> Option<[String; 2]> {
    let mut elements = pairs.map(|(operand, argument)| [operand.element_or_self(ir), argument]);
    Some(elements.find(|[a, b]| a != b)?.map(|ty| ty.display(ir).to_string()))
}

fn verify_reduce(op: Reduce, ir: &Ir) -> Result {
    let (fail, arguments) =
        (|message: String| Err(op.error(ir, message)), op.body(ir).arguments(ir));
    let groups = [("input", op.inputs(ir)), ("output", op.inits(ir))];
    let [Some(input), Some(init)] = groups.each_ref().map(|it| Some(shape_of(ir, it.1.get(0)?)))
    else {
        return fail("expected at least one input".into());
    };
    for ((noun, values), first) in groups.iter().zip([input, init]) {
        if let Some(at) = values.clone().position(|it| shape_of(ir, it) != first) {
            return fail(format!(
                "expects all {noun}s to have the same shapes. Shape at {noun}-index {at} is not \
                 equal to the shape at {noun}-index 0."
            ));
        }
    }
    let rank = input.len() as i64;
    if mixed::numbers(ir, op.dimensions(ir)).any(|dim| !(0..rank).contains(&dim)) {
        return fail(format!("dimensions for reduction should be in the range [0, {}].", rank - 1));
    }
    let loops = input.iter().zip(iterator_types(op.outline(ir)));
    let kept: Shape = loops.filter(|it| it.1 == IteratorType::Parallel).map(|it| *it.0).collect();
    if kept.len() != init.len() {
        return fail(format!(
            "number of dimensions after reduction {} doesn't match the init rank {}",
            kept.len(),
            init.len()
        ));
    }
    if kept[..] != *init {
        return fail(format!(
            "init dimensions [{}] doesn't match input dimensions after reduction [{}]",
            spell_list(init),
            spell_list(&kept)
        ));
    }
    if arguments.len() != op.operands(ir).len() {
        return fail("mismatching number of operands and block arguments".into());
    }
    for (noun, values) in groups {
        let pairs = values.types().zip(arguments.slice(values.positions()).types());
        if let Some([element, argument]) = mismatch(ir, pairs) {
            return fail(format!(
                "{noun} element type '{element}' does not match corresponding block argument type \
                 '{argument}'"
            ));
        }
    }
    Ok(())
}
