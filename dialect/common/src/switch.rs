//! What `cf.switch` and `spirv.Switch` share: how their cases are stored, written and checked.

use std::ops::Range;

use tessir_engine::interfaces::Forwarding;
use tessir_engine::number::Int;
use tessir_engine::text::{OpParser, OpPrinter, OperandNames};
use tessir_engine::{
    Attr, Block, Context, Dense, DenseArray, Ir, Op, OpState, Result, Type, Types, ValueRange,
    Values, attr_constraints,
};

attr_constraints! {
    /// A dense attribute of integers.
    pub struct IntElementsAttr(Attr) {
        summary: "integer elements attribute",
        read: |cx, attr| {
            let element = attr.as_dense(cx)?.element();
            (element == Type::INDEX || element.is_integer(cx)).then_some(attr)
        },
    }
}

/// A switch of either dialect. Both declare their operands and attributes in the order below, and
/// have the default as their first successor.
#[derive(Clone, Copy)]
pub struct SwitchLike(pub Op);

const FLAG: usize = 0;
const DEFAULT_ARGUMENTS: usize = 1;
const CASE_ARGUMENTS: usize = 2;

/// How many of the case arguments each case has.
const SIZES: usize = 0;
/// The value of each case, unless there is none.
const VALUES: usize = 1;

/// What a dialect's messages call the parts of a case.
pub struct Words {
    /// The value of one case.
    pub value: &'static str,
    /// The values of all cases.
    pub values: &'static str,
    /// The blocks that cases go to.
    pub targets: &'static str,
}

impl SwitchLike {
    /// The value of each case.
    pub fn values(self, ir: &Ir) -> impl Iterator<Item = Int> {
        self.dense_values(ir).and_then(Dense::ints).into_iter().flatten()
    }

    /// The successor of each case, and the operands passed to it.
    pub fn case_edges(self, ir: &Ir) -> impl Iterator<Item = (Block, ValueRange<'_>)> {
        let all = self.case_arguments(ir);
        self.0.successors(ir).skip(1).zip(self.segments(ir).map(move |segment| all.slice(segment)))
    }

    /// Checks that the cases fit the flag and the successors.
    pub fn verify(self, ir: &Ir, words: Words) -> Result {
        let (op, values) = (self.0, self.dense_values(ir));
        let (flag, name) = (op.operand(ir, FLAG).ty(ir), op.def(ir).operands[FLAG].name);
        if let Some(element) = values.map(Dense::element).filter(|&element| element != flag) {
            let ([flag, element], value) = ([flag, element].map(|ty| ty.display(ir)), words.value);
            let message =
                format!("'{name}' type ('{flag}') should match {value} type ('{element}')");
            return Err(op.error(ir, message));
        }
        let (count, cases) = (values.map_or(0, Dense::len), op.successor_count(ir) - 1);
        if count != cases {
            let Words { values, targets, .. } = words;
            let message =
                format!("number of {values} ({count}) should match number of {targets} ({cases})");
            return Err(op.error(ir, message));
        }
        Ok(())
    }

    fn dense_values(self, ir: &Ir) -> Option<Dense<'_>> {
        self.0.stored_attr(ir, VALUES)?.as_dense(ir)
    }

    fn case_arguments(self, ir: &Ir) -> ValueRange<'_> {
        self.0.operand_group(ir, CASE_ARGUMENTS)
    }

    fn sizes(self, ir: &Ir) -> DenseArray<'_> {
        let sizes = self.0.stored_attr(ir, SIZES).and_then(|it| it.as_dense_array(ir));
        sizes.expect("the sizes are a dense array")
    }

    /// Each case's part of the case arguments.
    fn segments(self, ir: &Ir) -> impl Iterator<Item = Range<usize>> {
        self.sizes(ir).iter().scan(0, |end, size| {
            *end += size as usize;
            Some(*end - size as usize..*end)
        })
    }

    fn segment(self, ir: &Ir, case: usize) -> Range<usize> {
        // Most switches pass nothing, and then need no sum of the earlier sizes.
        if self.case_arguments(ir).is_empty() {
            return 0..0;
        }
        let sizes = self.sizes(ir);
        let start = sizes.iter().take(case).sum::<i64>() as usize;
        start..start + sizes.get(case) as usize
    }
}

/// The attribute that holds the values of the cases, for a flag of this type.
pub fn values_attr<'a>(
    cx: &Context,
    flag: Type,
    values: impl ExactSizeIterator<Item = &'a Int>,
) -> Option<Attr> {
    // A vector cannot be empty, and so a switch without cases has no such attribute.
    let ty = Type::vector(cx, &[values.len() as i64], flag).ok()?;
    Some(Attr::dense_ints(cx, ty, values))
}

/// Which operands a switch passes to each successor.
pub const FORWARDING: Forwarding =
    Forwarding::Many { get: passed_to, get_all: passed_to_each, set_all: pass_to_each };

fn passed_to(op: Op, ir: &Ir, position: usize) -> ValueRange<'_> {
    let switch = SwitchLike(op);
    match position.checked_sub(1) {
        None => op.operand_group(ir, DEFAULT_ARGUMENTS),
        Some(case) => switch.case_arguments(ir).slice(switch.segment(ir, case)),
    }
}

fn passed_to_each(op: Op, ir: &Ir) -> Vec<ValueRange<'_>> {
    let cases = SwitchLike(op).case_edges(ir).map(|(_, passed)| passed);
    [op.operand_group(ir, DEFAULT_ARGUMENTS)].into_iter().chain(cases).collect()
}

fn pass_to_each(op: Op, ir: &mut Ir, lists: &[Values]) {
    let (groups, (default, cases)) = (op.def(ir).operands, (&lists[0], &lists[1..]));
    let sizes: Vec<i32> = cases.iter().map(|list| list.len() as i32).collect();
    ir.set_declared_attr(op, SIZES, Some(Attr::i32_array(ir, &sizes)));
    ir.set_operand_group(op, groups[DEFAULT_ARGUMENTS].name, default);
    let all: Values = cases.iter().flatten().copied().collect();
    ir.set_operand_group(op, groups[CASE_ARGUMENTS].name, &all);
}

/// Checks that the stored sizes divide the operands among the cases.
pub fn check_segments(op: Op, ir: &Ir) -> Result {
    let (switch, name) = (SwitchLike(op), op.def(ir).slot_name(SIZES));
    let (sizes, found) = (switch.sizes(ir), switch.case_arguments(ir).len());
    let cases = op.successor_count(ir) - 1;
    let problem = match sizes.iter().sum::<i64>() {
        _ if sizes.iter().any(|size| size < 0) => {
            format!("'{name}' attribute cannot have negative elements")
        }
        total if total != found as i64 => format!(
            "case operand count ({found}) does not match with the total size ({total}) specified \
             in attribute '{name}'"
        ),
        _ if sizes.len() != cases => {
            format!("'{name}' attribute must have {cases} elements, but got {}", sizes.len())
        }
        _ => return Ok(()),
    };
    Err(op.error(ir, problem))
}

/// Reads a switch after its name.
pub fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, flag) = (p.context(), p.operand()?);
    p.expect(":")?;
    let (type_at, ty) = (p.position(), p.ty()?);
    let Some((width, _)) = ty.as_integer(cx) else {
        let found = format!("expected builtin.integer, but found '{}'", ty.display(cx));
        return Err(p.op_error(type_at, format!("invalid kind of type specified: {found}")));
    };
    state.operands.push(p.resolve(flag, ty)?);
    p.expect(",")?;
    p.expect("[")?;
    if !p.eat_keyword("default") {
        return Err(p.op_error(p.position(), "expected 'default'"));
    }
    let default_size = parse_target(p, state)?;
    let (mut values, mut sizes) = (Vec::new(), Vec::new());
    while p.eat(",") {
        values.push(Int::from_u128(128, p.integer::<i128>()? as u128).resize(width, true));
        sizes.push(parse_target(p, state)?);
    }
    p.expect("]")?;
    state.set_declared_attr(cx, VALUES, values_attr(cx, ty, values.iter()));
    state.set_declared_attr(cx, SIZES, Some(Attr::i32_array(cx, &sizes)));
    state.set_operand_group_sizes(cx, &[1, default_size, sizes.iter().sum()]);
    p.optional_attr_dict(state)
}

/// Reads `: ^block(%a : i32)` into `state`, and says how many operands that has.
fn parse_target(p: &mut OpParser<'_>, state: &mut OpState) -> Result<i32> {
    p.expect(":")?;
    state.successors.push(p.successor()?);
    let (mut names, mut types) = (OperandNames::new(), Types::new());
    if p.eat("(") {
        let at = p.position();
        p.operands(&mut names)?;
        p.expect(":")?;
        p.types(&mut types)?;
        p.expect(")")?;
        p.resolve_all(&names, &types, at, &mut state.operands)?;
    }
    Ok(names.len() as i32)
}

/// Writes what [`parse`] reads.
pub fn print(op: Op, p: &mut OpPrinter<'_>) {
    let (ir, switch) = (p.ir(), SwitchLike(op));
    let flag = op.operand(ir, FLAG);
    p.write(" ");
    p.operand(flag);
    p.write(" : ");
    p.ty(flag.ty(ir));
    p.write(", [");
    p.newline();
    p.write("  default");
    print_target(p, op.successor(ir, 0), op.operand_group(ir, DEFAULT_ARGUMENTS));
    let mut digits = Vec::new();
    for (value, (block, arguments)) in switch.values(ir).zip(switch.case_edges(ir)) {
        p.write(",");
        p.newline();
        p.write("  ");
        digits.clear();
        value.write_decimal(value.width() > 64, &mut digits);
        p.write(&digits);
        print_target(p, block, arguments);
    }
    if switch.dense_values(ir).is_some() {
        p.newline();
    }
    p.write("]");
    p.attr_dict(op, &[SIZES, VALUES].map(|slot| op.def(ir).slot_name(slot)));
}

fn print_target(p: &mut OpPrinter<'_>, block: Block, arguments: ValueRange<'_>) {
    p.write(": ");
    p.successor(block);
    if !arguments.is_empty() {
        p.write("(");
        p.operands(arguments.clone());
        p.write(" : ");
        p.types(arguments.types());
        p.write(")");
    }
}
