//! The bounds of `scf.forall`: how they are stored, written and checked.

use tessir_engine::text::{OpParser, OpPrinter, OperandNames};
use tessir_engine::{
    Attr, AttrKind, DYNAMIC, Flags, Interface, Ir, OpState, OpView, Result, Type, attr_constraints,
};

use super::syntax::*;
use super::{Forall, InParallel, terminator_of};
use crate::mixed::{self, Mixed};

attr_constraints! {
    /// For each loop, an attribute of some dialect that says which of a device's threads run it.
    pub struct DeviceMappingAttr(&'c [Attr]) {
        summary: "Device Mapping array attribute",
        read: |cx, attr| {
            let is_mapping =
                |it: &Attr| matches!(it.kind(cx), AttrKind::Dialect { .. } | AttrKind::Opaque { .. } | AttrKind::Enum { .. });
            attr.as_array(cx).filter(|all| all.iter().all(is_mapping))
        },
        make: Attr::array,
    }
}

/// A bound or step of `scf.forall`.
pub type Bound = Mixed;

/// The lower bound, upper bound and step of one loop of a nest.
pub type Dimension = [Bound; 3];

/// The operand group, the attribute and the name in messages of each list of bounds.
const LISTS: [(&str, &str, &str); 3] = [
    ("lowers", "staticLowerBound", "lower bound"),
    ("uppers", "staticUpperBound", "upper bound"),
    ("steps", "staticStep", "step"),
];

impl Forall {
    /// The number of loops.
    pub fn rank(self, ir: &Ir) -> usize {
        self.numbers(ir, 0).len()
    }

    /// The loops, outermost first.
    pub fn dimensions(self, ir: &Ir) -> impl Iterator<Item = Dimension> {
        let [lowers, uppers, steps] = [0, 1, 2].map(|list| self.bounds(ir, list));
        lowers.zip(uppers).zip(steps).map(|((lower, upper), step)| [lower, upper, step])
    }

    /// Replaces the loops. The body's arguments stay as they are.
    pub fn set_dimensions(self, ir: &mut Ir, dimensions: &[Dimension]) {
        for (list, (group, attr, _)) in LISTS.into_iter().enumerate() {
            let (numbers, operands) = mixed::split(ir, dimensions.iter().map(|it| it[list]));
            ir.set_attr(self, attr, numbers);
            ir.set_operand_group(self, group, &operands);
        }
    }

    /// Whether no thread writes to a shared tensor.
    pub fn combines_nothing(self, ir: &Ir) -> bool {
        terminator_of::<InParallel>(self.body(ir), ir).body(ir).ops(ir).next().is_none()
    }

    fn static_bounds(self, ir: &Ir, list: usize) -> Attr {
        [Self::static_lowers, Self::static_uppers, Self::static_steps][list](self, ir)
    }

    fn numbers(self, ir: &Ir, list: usize) -> impl ExactSizeIterator<Item = i64> {
        mixed::numbers(ir, self.static_bounds(ir, list))
    }

    fn bounds(self, ir: &Ir, list: usize) -> impl Iterator<Item = Bound> {
        mixed::join(ir, self.static_bounds(ir, list), self.operand_group(ir, list))
    }
}

pub(super) fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, mut arguments, mut sizes) = (p.context(), parse_variables(p)?, [0; 4]);
    let rank = arguments.len();
    if p.eat_keyword("in") {
        state.set_attr(cx, LISTS[0].1, Attr::i64_array(cx, &vec![0; rank]));
        sizes[1] = parse_bounds(p, state, 1)?;
        state.set_attr(cx, LISTS[2].1, Attr::i64_array(cx, &vec![1; rank]));
    } else {
        p.expect("=")?;
        sizes[0] = parse_bounds(p, state, 0)?;
        expect_keyword(p, "to")?;
        sizes[1] = parse_bounds(p, state, 1)?;
        expect_keyword(p, "step")?;
        sizes[2] = parse_bounds(p, state, 2)?;
    }
    let (at, mut shared) = (p.position(), OperandNames::new());
    if p.eat_keyword("shared_outs") {
        parse_assignments(p, &mut arguments, &mut shared)?;
        parse_results(p, state)?;
        p.resolve_all(&shared, &state.result_types, at, &mut state.operands)?;
    }
    sizes[3] = shared.len() as i32;
    state.set_operand_group_sizes(cx, &sizes);
    give_types(&mut arguments[rank..], &state.result_types);
    parse_body(p, state, &arguments)?;
    p.optional_attr_dict(state)
}

/// Reads `(4, %n)` into `state`, and says how many operands that has.
fn parse_bounds(p: &mut OpParser<'_>, state: &mut OpState, list: usize) -> Result<i32> {
    let (numbers, names) = mixed::parse(p, "()")?;
    for &name in &names {
        state.operands.push(p.resolve(name, Type::INDEX)?);
    }
    state.set_attr(p.context(), LISTS[list].1, numbers);
    Ok(names.len() as i32)
}

pub(super) fn print(op: Forall, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    let (arguments, rank) = (op.body(ir).arguments(ir), op.rank(ir));
    let is_normal =
        |[lower, _, step]: Dimension| lower.constant(ir) == Some(0) && step.constant(ir) == Some(1);
    let lists: &[_] = match op.dimensions(ir).all(is_normal) {
        true => &[(") in (", 1)],
        false => &[(") = (", 0), (") to (", 1), (") step (", 2)],
    };
    p.write(" (");
    p.operands(arguments.slice(0..rank));
    for &(opening, list) in lists {
        p.write(opening);
        mixed::print(p, op.bounds(ir, list));
    }
    p.write(")");
    print_assignments(p, " shared_outs", arguments.slice(rank..arguments.len()), op.shared(ir));
    print_results_in_parentheses(p, *op);
    print_body(p, op.body(ir), !op.outputs(ir).is_empty());
    p.attr_dict(*op, &LISTS.map(|list| list.1));
}

pub(super) fn verify(op: Forall, ir: &Ir) -> Result {
    let fail = |message: String| Err(op.error(ir, message));
    let (rank, arguments, shared) = (op.rank(ir), op.body(ir).arguments(ir), op.shared(ir));
    let (results, outputs) = (op.outputs(ir).len(), shared.len());
    if results != outputs {
        return fail(format!("produces {results} results, but has only {outputs} outputs"));
    }
    if arguments.len() != rank + outputs {
        return fail(format!("region expects {rank} arguments"));
    }
    if let Some(at) = arguments.types().take(rank).position(|ty| ty != Type::INDEX) {
        return fail(format!("expects {at}-th block argument to be an index"));
    }
    if let Some(at) = arguments.types().skip(rank).zip(shared.types()).position(|(a, b)| a != b) {
        return fail(format!(
            "type mismatch between {at}-th output and corresponding block argument"
        ));
    }
    if let Some(at) = op.outputs(ir).types().zip(shared.types()).position(|(a, b)| a != b) {
        return fail(format!("type mismatch between {at}-th output and corresponding result"));
    }
    if let Some(mapping) = op.mapping(ir).filter(|it| !it.is_empty()) {
        let masks = mapping.iter().filter(|&&it| is_mask(ir, it)).count();
        if mapping.len() - masks != rank {
            return fail("mapping attribute size must match op rank".into());
        }
        if masks > 1 {
            return fail("\"mapping\" supports at most one device masking attribute".into());
        }
    }
    for (list, (.., noun)) in LISTS.into_iter().enumerate() {
        let found = op.numbers(ir, list).len();
        if found != rank {
            return Err(op.bare_error(ir, format!("expected {rank} {noun} values, got {found}")));
        }
        let dynamic = op.numbers(ir, list).filter(|&number| number == DYNAMIC).count();
        if dynamic != op.operand_group(ir, list).len() {
            return Err(op.bare_error(ir, format!("expected {dynamic} dynamic {noun} values")));
        }
    }
    Ok(())
}

/// Whether an entry of a mapping is for no loop, but says which threads take part.
fn is_mask(ir: &Ir, entry: Attr) -> bool {
    matches!(entry.kind(ir), AttrKind::Dialect(def, _) if def.name == "gpu.mask")
}

/// The interface of an op in `scf.forall.in_parallel`, which writes a part of a shared tensor.
pub struct Combining {
    /// The position of the operand that is that tensor.
    pub destination: usize,
}

impl Interface for Combining {
    fn has_checks(&self) -> bool {
        false
    }
}

pub(super) fn verify_in_parallel(op: InParallel, ir: &Ir) -> Result {
    let forall = Forall::wrap(op.parent(ir).expect("the op has been checked to be in a loop"));
    let shared = forall.body(ir).arguments(ir).skip(forall.rank(ir));
    for write in op.body(ir).ops(ir).filter(|it| !it.has(ir, Flags::UNREGISTERED)) {
        let Some(combining) = write.interface::<Combining>(ir) else {
            return Err(op.error(ir, "expected only ParallelCombiningOpInterface ops"));
        };
        let destination = write.operands(ir).get(combining.destination);
        let is_shared = destination.is_none_or(|value| shared.clone().any(|it| it == value));
        write.require(ir, is_shared, "may only insert into an output block argument")?;
    }
    Ok(())
}
