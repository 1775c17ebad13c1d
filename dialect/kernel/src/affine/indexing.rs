//! Going between one index and several, as between an address and the subscripts of a packed array.
//!
//! The *basis* gives the extent of each of the several indices. It can leave out the first, which no
//! arithmetic needs.

use tessir_dialect_core::mixed::{self, Mixed};
use tessir_engine::constraints::*;
use tessir_engine::interfaces::Speculation;
use tessir_engine::text::{Fields, OpParser, OpPrinter};
use tessir_engine::{
    Builder, DYNAMIC, Directive, Ir, Op, OpView, Outline, Result, Type, Types, Value, define_ops,
};

use super::rules::indexing as rules;
use crate::views::MixedList;

define_ops! {
    pub(super) const OPS;

    /// Splits an index into several: `%i into (4, %n) : index, index`.
    pub struct DelinearizeIndex = "affine.delinearize_index" {
        operands: { linear: INDEX, dynamic_basis: Variadic<INDEX> },
        results: { indices: Variadic<INDEX> },
        attributes: { static_basis: DenseI64ArrayAttr },
        format: "$linear `into` custom<Basis>($dynamic_basis, $static_basis) attr-dict `:` type($indices)",
        traits: [NoEffects],
        interfaces: [Speculation { is_safe: has_constant_divisors }],
        directives: [BASIS],
        verify_outline: verify_delinearize,
        fold: rules::fold_delinearize,
        patterns: [
            rules::embed_constant_basis,
            rules::cancel_tail,
            rules::drop_unit_extents,
            rules::split_last_index,
        ],
    }

    /// Joins several indices into one: `disjoint [%i, %j] by (4, %n) : index`. If it is `disjoint`,
    /// each index is within its extent.
    pub struct LinearizeIndex = "affine.linearize_index" {
        operands: { indices: Variadic<INDEX>, dynamic_basis: Variadic<INDEX> },
        inferred_results: { linear: INDEX },
        attributes: { static_basis: DenseI64ArrayAttr },
        options: { is_disjoint as "disjoint": UnitProp = false },
        format: "(`disjoint` $disjoint^)? ` ` `[` $indices `]` `by` \
            custom<Basis>($dynamic_basis, $static_basis) attr-dict `:` type($linear)",
        traits: [Pure, SizedOperandGroups],
        directives: [BASIS],
        verify_outline: verify_linearize,
        fold: rules::fold_linearize,
        patterns: [
            rules::embed_constant_basis,
            rules::cancel_run,
            rules::drop_leading_zero,
            rules::drop_unit_indices,
        ],
    }
}

const BASIS: Directive = Directive { name: "Basis", parse: parse_basis, print: print_basis };

pub(super) fn basis(op: Op, ir: &Ir) -> impl Iterator<Item = Mixed> {
    let numbers = op.declared_attr(ir, 0).expect("the op has its basis");
    mixed::join(ir, numbers, op.operand_group(ir, 1))
}

/// The extent of each of `count` indices. That of the first may be unknown.
fn extents(op: Op, ir: &Ir, count: usize) -> Vec<Option<Mixed>> {
    let mut extents: Vec<_> = basis(op, ir).map(Some).collect();
    if extents.len() < count {
        extents.insert(0, None);
    }
    extents
}

impl DelinearizeIndex {
    /// Makes the op from the extent of each result. Only the first can be absent.
    pub fn with_extents(b: &mut Builder<'_>, linear: Value, extents: &[Option<Mixed>]) -> Self {
        let (numbers, values) = mixed::split(b, extents.iter().flatten().copied());
        Self::build(b, &Types::from_elem(Type::INDEX, extents.len()), linear, &values, numbers)
    }

    /// The extent of each result. Only the first can be absent.
    pub fn extents(self, ir: &Ir) -> Vec<Option<Mixed>> {
        extents(*self, ir, self.indices(ir).len())
    }

    /// The extent of each result but the first.
    pub fn inner_extents(self, ir: &Ir) -> MixedList {
        self.extents(ir).into_iter().skip(1).flatten().collect()
    }
}

impl LinearizeIndex {
    /// Makes the op from the extent of each index. Only the first can be absent.
    pub fn with_extents(
        b: &mut Builder<'_>,
        indices: &[Value],
        extents: &[Option<Mixed>],
        is_disjoint: bool,
    ) -> Self {
        let (numbers, values) = mixed::split(b, extents.iter().flatten().copied());
        Self::build(b, indices, &values, numbers).set_is_disjoint(b, is_disjoint)
    }

    /// The extent of each index. Only the first can be absent.
    pub fn extents(self, ir: &Ir) -> Vec<Option<Mixed>> {
        extents(*self, ir, self.indices(ir).len())
    }

    /// The extent of each index but the first.
    pub fn inner_extents(self, ir: &Ir) -> MixedList {
        self.extents(ir).into_iter().skip(1).flatten().collect()
    }
}

fn has_constant_divisors(op: Op, ir: &Ir) -> bool {
    DelinearizeIndex::wrap(op).inner_extents(ir).iter().all(|it| it.constant(ir) > Some(0))
}

fn parse_basis(p: &mut OpParser<'_>, fields: &mut Fields) -> Result {
    let (numbers, names) = mixed::parse(p, "()")?;
    fields.state.set_declared_attr(p.context(), 0, Some(numbers));
    fields.set_operands("dynamic_basis", &names);
    Ok(())
}

fn print_basis(op: Op, p: &mut OpPrinter<'_>) {
    p.write("(");
    mixed::print(p, basis(op, p.ir()));
    p.write(")");
}

/// Checks that the basis is for `count` indices, or fails with `mismatch`. Gives its numbers.
fn check_basis(op: Outline<'_>, count: usize, mismatch: &str) -> Result<Vec<i64>> {
    let numbers = op.declared_attr(0).expect("the op has its basis");
    let numbers: Vec<_> = mixed::numbers(&op, numbers).collect();
    op.require(count == numbers.len() || count == numbers.len() + 1, mismatch)?;
    op.require(
        numbers.iter().filter(|&&it| it == DYNAMIC).count() == op.types("dynamic_basis").len(),
        "mismatch between dynamic and static basis (kDynamic marker but no corresponding dynamic \
         basis entry)",
    )?;
    Ok(numbers)
}

fn verify_delinearize(op: Outline<'_>) -> Result {
    let mismatch = "should return an index for each basis element and up to one extra index";
    let numbers = check_basis(op, op.result_types().len(), mismatch)?;
    let are_positive = numbers.iter().all(|&it| it > 0 || it == DYNAMIC);
    op.require(are_positive, "no basis element may be statically non-positive")
}

fn verify_linearize(op: Outline<'_>) -> Result {
    let mismatch = "should be passed a basis element for each index except possibly the first";
    check_basis(op, op.types("indices").len(), mismatch).map(|_| ())
}
