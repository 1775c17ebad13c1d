//! The text of the ops with regions.

use smallvec::SmallVec;
use tessir_engine::text::{Argument, OpParser, OpPrinter, OperandNames, RegionStyle};
use tessir_engine::{Attr, Op, OpState, Outline, Region, Result, Type, Types, ValueRange};

use super::{ExecuteRegion, If, IndexSwitch, Parallel, While, terminator_of};

pub(super) type Arguments<'a> = SmallVec<[Argument<'a>; 4]>;

pub(super) fn expect_keyword(p: &mut OpParser<'_>, keyword: &str) -> Result {
    match p.eat_keyword(keyword) {
        true => Ok(()),
        false => Err(p.op_error(p.position(), format_args!("expected '{keyword}'"))),
    }
}

/// Reads `-> types` as the op's results, if an arrow is next.
pub(super) fn parse_results(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    if p.eat("->") { p.function_results(&mut state.result_types) } else { Ok(()) }
}

/// Reads a region into `state`, and adds the terminator that the text may leave out.
pub(super) fn parse_body<'a>(
    p: &mut OpParser<'a>,
    state: &mut OpState,
    arguments: &[Argument<'a>],
) -> Result {
    let region = p.region(arguments)?;
    p.complete_region(region, state);
    state.regions.push(region);
    Ok(())
}

/// Reads `(%i, %j)`, the variables of a nest of loops.
pub(super) fn parse_variables<'a>(p: &mut OpParser<'a>) -> Result<Arguments<'a>> {
    let mut variables = Arguments::new();
    p.each_item_in("()", |p| p.argument(Type::INDEX).map(|it| variables.push(it)))?;
    Ok(variables)
}

/// Reads `(%argument = %value, ...)`. The arguments get their types later.
pub(super) fn parse_assignments<'a>(
    p: &mut OpParser<'a>,
    arguments: &mut Arguments<'a>,
    values: &mut OperandNames,
) -> Result {
    p.each_item_in("()", |p| {
        arguments.push(p.argument(Type::NONE)?);
        p.expect("=")?;
        p.operand().map(|value| values.push(value))
    })
}

pub(super) fn give_types(arguments: &mut [Argument<'_>], types: &[Type]) {
    arguments.iter_mut().zip(types).for_each(|(argument, &ty)| argument.ty = ty);
}

/// Writes `{prefix}(%argument = %value, ...)`, unless there are no values.
pub(super) fn print_assignments(
    p: &mut OpPrinter<'_>,
    prefix: &str,
    arguments: ValueRange<'_>,
    values: ValueRange<'_>,
) {
    if !values.is_empty() {
        p.write(prefix);
        p.write("(");
        p.each_item(arguments.zip(values), |p, (argument, value)| {
            p.operand(argument);
            p.write(" = ");
            p.operand(value);
        });
        p.write(")");
    }
}

/// Writes ` -> (types)`, unless the op has no results.
pub(super) fn print_results_in_parentheses(p: &mut OpPrinter<'_>, op: Op) {
    let results = op.results(p.ir());
    if !results.is_empty() {
        p.write(" -> (");
        p.types(results.types());
        p.write(")");
    }
}

/// Writes ` -> types`, unless the op has no results.
fn print_results(p: &mut OpPrinter<'_>, op: Op) {
    let types: Types = op.results(p.ir()).types().collect();
    if !types.is_empty() {
        p.write(" -> ");
        p.function_results(&types);
    }
}

/// Writes a space and a region, without its arguments.
pub(super) fn print_body(p: &mut OpPrinter<'_>, region: Region, terminator: bool) {
    p.write(" ");
    p.region(region, RegionStyle { terminator, ..RegionStyle::BODY });
}

/// Writes the attributes that the op does not declare.
fn print_discardable(p: &mut OpPrinter<'_>, op: Op, declared: &[&str]) {
    if op.dictionary(p.ir()).is_some() {
        p.attr_dict(op, declared);
    }
}

pub(super) fn parse_if(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let condition = p.operand()?;
    state.operands.push(p.resolve(condition, Type::I1)?);
    parse_results(p, state)?;
    parse_body(p, state, &[])?;
    if p.eat_keyword("else") {
        parse_body(p, state, &[])?;
    }
    p.optional_attr_dict(state)
}

pub(super) fn print_if(op: If, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    let has_results = !op.outputs(ir).is_empty();
    p.write(" ");
    p.operand(op.condition(ir));
    print_results_in_parentheses(p, *op);
    print_body(p, op.then_region(ir), has_results);
    if !op.else_region(ir).is_empty(ir) {
        p.write(" else");
        print_body(p, op.else_region(ir), has_results);
    }
    print_discardable(p, *op, &[]);
}

pub(super) fn parse_index_switch(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, flag) = (p.context(), p.operand()?);
    p.optional_attr_dict(state)?;
    if p.eat("->") {
        p.types(&mut state.result_types)?;
    }
    let mut values = Vec::new();
    while p.eat_keyword("case") {
        values.push(p.integer()?);
        state.regions.push(p.region(&[])?);
    }
    state.set_attr(cx, "cases", Attr::i64_array(cx, &values));
    expect_keyword(p, "default")?;
    parse_body(p, state, &[])?;
    state.regions.rotate_right(1);
    p.resolve(flag, Type::INDEX).map(|flag| state.operands.push(flag))
}

pub(super) fn print_index_switch(op: IndexSwitch, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    p.write(" ");
    p.operand(op.flag(ir));
    print_discardable(p, *op, &["cases"]);
    if !op.outputs(ir).is_empty() {
        p.write(" -> ");
        p.types(op.outputs(ir).types());
    }
    p.write(" ");
    for (value, region) in op.case_values(ir).zip(op.case_regions(ir)) {
        p.newline();
        p.write("case ");
        p.number(value);
        print_body(p, region, true);
    }
    p.newline();
    p.write("default");
    let has_attrs = terminator_of::<Op>(op.default_region(ir), ir).dictionary(ir).is_some();
    print_body(p, op.default_region(ir), has_attrs || !op.outputs(ir).is_empty());
}

pub(super) fn parse_execute_region(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    parse_results(p, state)?;
    if p.eat_keyword("no_inline") {
        state.set_attr(p.context(), "no_inline", Attr::UNIT);
    }
    state.regions.push(p.region(&[])?);
    p.optional_attr_dict(state)
}

pub(super) fn print_execute_region(op: ExecuteRegion, p: &mut OpPrinter<'_>) {
    print_results(p, *op);
    if op.no_inline(p.ir()) {
        p.write(" no_inline");
    }
    print_body(p, op.body(p.ir()), true);
    print_discardable(p, *op, &["no_inline"]);
}

pub(super) fn parse_for(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    if p.eat_keyword("unsigned") {
        state.set_attr(p.context(), "unsignedCmp", Attr::UNIT);
    }
    let (mut arguments, mut inits) = (Arguments::new(), OperandNames::new());
    arguments.push(p.argument(Type::INDEX)?);
    p.expect("=")?;
    let lower = p.operand()?;
    expect_keyword(p, "to")?;
    let upper = p.operand()?;
    expect_keyword(p, "step")?;
    let step = p.operand()?;
    if p.eat_keyword("iter_args") {
        parse_assignments(p, &mut arguments, &mut inits)?;
        p.expect("->")?;
        p.function_results(&mut state.result_types)?;
    }
    if inits.len() != state.result_types.len() {
        let message = "mismatch in number of loop-carried values and defined values";
        return Err(p.op_error(p.name_position(), message));
    }
    let ty = p.optional_colon_type()?.unwrap_or(Type::INDEX);
    arguments[0].ty = ty;
    give_types(&mut arguments[1..], &state.result_types);
    parse_body(p, state, &arguments)?;
    for bound in [lower, upper, step] {
        state.operands.push(p.resolve(bound, ty)?);
    }
    p.resolve_all(&inits, &state.result_types, p.name_position(), &mut state.operands)?;
    p.optional_attr_dict(state)
}

pub(super) fn print_for(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    let bounds = [" = ", " to ", " step "];
    p.write(if op.attr("unsignedCmp").is_some() { " unsigned " } else { " " });
    p.argument_of(op, 0);
    for (position, before) in bounds.into_iter().enumerate() {
        p.write(before);
        p.operands_of(op, position..position + 1);
    }
    let carried = op.result_types().len();
    if carried > 0 {
        p.write(" iter_args(");
        p.each_item(0..carried, |p, at| {
            p.argument_of(op, 1 + at);
            p.write(" = ");
            p.operands_of(op, bounds.len() + at..bounds.len() + at + 1);
        });
        p.write(") -> (");
        p.types(op.result_types());
        p.write(")");
    }
    let ty = op.ty("lower");
    if ty != Type::INDEX {
        p.write("  : ");
        p.ty(ty);
    }
    p.write(" ");
    p.region_of(op, RegionStyle { terminator: carried > 0, ..RegionStyle::BODY });
    p.attr_dict_of(op, &["unsignedCmp"]);
}

pub(super) fn parse_while(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (mut arguments, mut inits) = (Arguments::new(), OperandNames::new());
    if p.at("(") {
        parse_assignments(p, &mut arguments, &mut inits)?;
    }
    let at = p.position();
    let Some((inputs, results)) = p.colon_type()?.as_function(p.context()) else {
        return Err(p.op_error(at, "invalid kind of type specified"));
    };
    if inputs.len() != inits.len() {
        let counts = format!("(expected {} got {})", inits.len(), inputs.len());
        return Err(p.op_error(at, format!("expected as many input types as operands {counts}")));
    }
    state.result_types.extend_from_slice(results);
    p.resolve_all(&inits, inputs, at, &mut state.operands)?;
    give_types(&mut arguments, inputs);
    state.regions.push(p.region(&arguments)?);
    expect_keyword(p, "do")?;
    state.regions.push(p.region(&[])?);
    p.optional_attr_dict_with_keyword(state)
}

pub(super) fn print_while(op: While, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    print_assignments(p, " ", op.before(ir).arguments(ir), op.inits(ir));
    p.write(" : ");
    p.functional_type(op.inits(ir), op.outputs(ir));
    print_body(p, op.before(ir), true);
    p.write(" do ");
    p.region(op.after(ir), RegionStyle::FULL);
    p.attr_dict_with_keyword(*op, &[]);
}

pub(super) fn parse_parallel(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let variables = parse_variables(p)?;
    p.expect("=")?;
    parse_bounds(p, state, variables.len())?;
    expect_keyword(p, "to")?;
    parse_bounds(p, state, variables.len())?;
    expect_keyword(p, "step")?;
    parse_bounds(p, state, variables.len())?;
    let mut inits = OperandNames::new();
    if p.eat_keyword("init") {
        p.operands_in("()", &mut inits)?;
    }
    parse_results(p, state)?;
    parse_body(p, state, &variables)?;
    let rank = variables.len() as i32;
    state.set_operand_group_sizes(p.context(), &[rank, rank, rank, inits.len() as i32]);
    p.optional_attr_dict(state)?;
    p.resolve_all(&inits, &state.result_types, p.name_position(), &mut state.operands)
}

/// Reads `(%a, %b)`, which are `count` indices, into `state`.
fn parse_bounds(p: &mut OpParser<'_>, state: &mut OpState, count: usize) -> Result {
    let (at, mut names) = (p.position(), OperandNames::new());
    p.operands_in("()", &mut names)?;
    if names.len() != count {
        return Err(p.op_error(at, format_args!("expected {count} operands")));
    }
    names.iter().try_for_each(|&it| p.resolve(it, Type::INDEX).map(|it| state.operands.push(it)))
}

pub(super) fn print_parallel(op: Parallel, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    let lists = [
        (" (", op.body(ir).arguments(ir)),
        (" = (", op.lowers(ir)),
        (" to (", op.uppers(ir)),
        (" step (", op.steps(ir)),
        (" init (", op.inits(ir)),
    ];
    for (opening, values) in lists.into_iter().filter(|(_, values)| !values.is_empty()) {
        p.write(opening);
        p.operands(values);
        p.write(")");
    }
    print_results(p, *op);
    print_body(p, op.body(ir), true);
    print_discardable(p, *op, &[]);
}
