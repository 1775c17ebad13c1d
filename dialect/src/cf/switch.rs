//! The cases of `cf.switch`: how they are stored, written and checked.

use std::ops::Range;

use tessir_engine::interfaces::{Branch, Forwarding};
use tessir_engine::number::Int;
use tessir_engine::text::{OpParser, OpPrinter, OperandNames};
use tessir_engine::{
    Attr, Block, Builder, Context, DenseArray, Folder, Ir, Op, OpState, OpView, Result, Type,
    Types, Value, ValueRange, Values, attr_constraints,
};

use super::SwitchOp;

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

/// Where a branch goes, and what it passes.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Target {
    /// The successor.
    pub block: Block,
    /// The values of its arguments.
    pub arguments: Values,
}

/// A case of a switch.
#[derive(Clone, Debug)]
pub struct Case {
    /// The value of the flag.
    pub value: Int,
    /// Where the switch then goes.
    pub target: Target,
}

impl SwitchOp {
    /// Makes a switch with these cases.
    pub fn with_cases(b: &mut Builder<'_>, flag: Value, default: &Target, cases: &[Case]) -> Self {
        let targets = || cases.iter().map(|case| &case.target);
        let arguments: Values = targets().flat_map(|it| it.arguments.iter().copied()).collect();
        let sizes: Vec<i32> = targets().map(|it| it.arguments.len() as i32).collect();
        let blocks: Vec<Block> = targets().map(|it| it.block).collect();
        let sizes = Attr::i32_array(b, &sizes);
        let values = values_attr(b, flag.ty(b), cases.iter().map(|case| &case.value));
        Self::build(b, flag, &default.arguments, &arguments, sizes, default.block, &blocks)
            .set_case_values(b, values)
    }

    /// Where the switch goes if no case applies.
    pub fn default_target(self, ir: &Ir) -> Target {
        Target { block: self.default_dest(ir), arguments: self.default_arguments(ir).to_vec() }
    }

    /// The cases, in order.
    pub fn cases(self, ir: &Ir) -> impl Iterator<Item = Case> {
        self.values(ir).zip(self.case_edges(ir)).map(|(value, (block, arguments))| Case {
            value,
            target: Target { block, arguments: arguments.to_vec() },
        })
    }

    /// The value of each case.
    pub(super) fn values(self, ir: &Ir) -> impl Iterator<Item = Int> {
        self.case_values(ir).and_then(|it| it.as_dense(ir)?.ints()).into_iter().flatten()
    }

    /// The successor of each case, and the operands passed to it.
    pub(super) fn case_edges(self, ir: &Ir) -> impl Iterator<Item = (Block, ValueRange<'_>)> {
        let all = self.case_arguments(ir);
        self.case_dests(ir).zip(self.segments(ir).map(move |segment| all.slice(segment)))
    }

    /// The position of the successor that is taken if the flag is `flag`.
    pub(super) fn position_for(self, ir: &Ir, flag: &Int) -> usize {
        self.values(ir).position(|value| value == *flag).map_or(0, |case| case + 1)
    }

    fn sizes(self, ir: &Ir) -> DenseArray<'_> {
        self.case_operand_segments(ir).as_dense_array(ir).expect("the sizes are a dense array")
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
        self.segments(ir).nth(case).expect("the switch has this case")
    }
}

fn values_attr<'a>(
    cx: &Context,
    flag: Type,
    values: impl ExactSizeIterator<Item = &'a Int>,
) -> Option<Attr> {
    // A vector cannot be empty, and so a switch without cases has no such attribute.
    let ty = Type::vector(cx, &[values.len() as i64], flag).ok()?;
    Some(Attr::dense_ints(cx, ty, values))
}

pub(super) const BRANCH: Branch =
    Branch { forwarding: Forwarding::Custom { get: passed_to, set: pass_to }, taken };

fn passed_to(op: Op, ir: &Ir, position: usize) -> ValueRange<'_> {
    let op = SwitchOp::wrap(op);
    match position.checked_sub(1) {
        None => op.default_arguments(ir),
        Some(case) => op.case_arguments(ir).slice(op.segment(ir, case)),
    }
}

fn pass_to(op: Op, ir: &mut Ir, position: usize, values: &[Value]) {
    let op = SwitchOp::wrap(op);
    let Some(case) = position.checked_sub(1) else {
        return ir.set_operand_group(op, "default_arguments", values);
    };
    let mut all: Vec<Value> = op.case_arguments(ir).collect();
    all.splice(op.segment(ir, case), values.iter().copied());
    let mut sizes: Vec<i32> = op.sizes(ir).iter().map(|size| size as i32).collect();
    sizes[case] = values.len() as i32;
    let sizes = Attr::i32_array(ir, &sizes);
    op.set_case_operand_segments(ir, sizes);
    ir.set_operand_group(op, "case_arguments", &all);
}

fn taken(op: Op, ir: &Folder<'_>) -> Option<Block> {
    let op = SwitchOp::wrap(op);
    if op.case_values(ir).is_none() {
        return Some(op.default_dest(ir));
    }
    let flag = ir.constant(op.flag(ir))?.as_integer(ir)?;
    Some(op.successor(ir, op.position_for(ir, &flag)))
}

pub(super) fn check_segments(op: Op, ir: &Ir) -> Result {
    const NAME: &str = "case_operand_segments";
    let op = SwitchOp::wrap(op);
    let (sizes, found, cases) =
        (op.sizes(ir), op.case_arguments(ir).len(), op.case_dests(ir).len());
    let problem = match sizes.iter().sum::<i64>() {
        _ if sizes.iter().any(|size| size < 0) => {
            format!("'{NAME}' attribute cannot have negative elements")
        }
        total if total != found as i64 => format!(
            "case operand count ({found}) does not match with the total size ({total}) specified \
             in attribute '{NAME}'"
        ),
        _ if sizes.len() != cases => {
            format!("'{NAME}' attribute must have {cases} elements, but got {}", sizes.len())
        }
        _ => return Ok(()),
    };
    Err(op.error(ir, problem))
}

pub(super) fn verify(op: SwitchOp, ir: &Ir) -> Result {
    let (values, flag) = (op.case_values(ir).and_then(|it| it.as_dense(ir)), op.flag(ir).ty(ir));
    if let Some(element) = values.map(|it| it.element()).filter(|&element| element != flag) {
        let [flag, element] = [flag, element].map(|ty| ty.display(ir));
        let message = format!("'flag' type ('{flag}') should match case value type ('{element}')");
        return Err(op.error(ir, message));
    }
    let (values, cases) = (values.map_or(0, |it| it.len()), op.case_dests(ir).len());
    if values != cases {
        let message = format!(
            "number of case values ({values}) should match number of case destinations ({cases})"
        );
        return Err(op.error(ir, message));
    }
    Ok(())
}

pub(super) fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, flag) = (p.context(), p.operand()?);
    p.expect(":")?;
    let (type_at, ty) = (p.position(), p.ty()?);
    let Some((width, _)) = ty.as_integer(cx) else {
        return Err(p.op_error(type_at, "invalid kind of type specified"));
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
    if let Some(values) = values_attr(cx, ty, values.iter()) {
        state.set_attr(cx, "case_values", values);
    }
    state.set_attr(cx, "case_operand_segments", Attr::i32_array(cx, &sizes));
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

pub(super) fn print(op: SwitchOp, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    p.write(" ");
    p.operand(op.flag(ir));
    p.write(" : ");
    p.ty(op.flag(ir).ty(ir));
    p.write(", [");
    p.newline();
    p.write("  default");
    print_target(p, op.default_dest(ir), op.default_arguments(ir));
    let mut digits = Vec::new();
    for (value, (block, arguments)) in op.values(ir).zip(op.case_edges(ir)) {
        p.write(",");
        p.newline();
        p.write("  ");
        digits.clear();
        value.write_decimal(value.width() > 64, &mut digits);
        p.write(&digits);
        print_target(p, block, arguments);
    }
    if op.case_values(ir).is_some() {
        p.newline();
    }
    p.write("]");
    p.attr_dict(*op, &["case_values", "case_operand_segments"]);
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
