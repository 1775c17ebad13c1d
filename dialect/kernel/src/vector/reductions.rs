//! Combining the elements of a vector along its dimensions.

use tessir_dialect_core::arith::FastMath;
use tessir_engine::constraints::*;
use tessir_engine::text::Namer;
use tessir_engine::{Builder, Enum, Ir, Result, Shape, Value, define_ops};

use super::rules::reduction;
use super::types::{DenseIndices, RANKED_VECTOR, VECTOR, keeps_element};
use super::{CombiningKind, Extents, Maskable, VectorType, vector_of};

define_ops! {
    pub(super) const OPS;

    /// Combines the elements of a vector of at most one dimension, and `acc` if it is given.
    pub struct Reduction = "vector.reduction" {
        operands: { vector: VECTOR, acc: Optional<ANY> },
        results: { dest: ANY },
        attributes: { kind: EnumAttr<CombiningKind> },
        options: { fastmath: EnumAttr<FastMath> = FastMath::NONE },
        format: "$kind `,` $vector (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict `:` \
                 type($vector) `into` type($dest)",
        traits: [
            Pure,
            Holds("source operand and result have same element type", keeps_element::<0>),
            TypeFrom {
                summary: "dest and acc have the same type",
                from: "dest",
                to: "acc",
                map: |ty, _| ty,
            },
        ],
        interfaces: [Maskable::LIKE_FIRST_OPERAND],
        verify: verify_reduction,
        patterns: [reduction::of_one_element],
    }

    /// Combines `acc` with the elements of `source` along `reduction_dims`. The result has the
    /// other dimensions, or is a scalar.
    pub struct MultiReduction = "vector.multi_reduction" {
        operands: { source: RANKED_VECTOR, acc: ANY },
        inferred_results: { dest: ANY },
        attributes: { kind: EnumAttr<CombiningKind>, reduction_dims: DenseIndices -> Shape },
        format: "$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($dest)",
        traits: [
            Pure,
            SameTypes(&["dest", "acc"]),
            Holds("source operand and result have same element type", keeps_element::<0>),
        ],
        interfaces: [Maskable::LIKE_FIRST_OPERAND],
        verify: verify_multi_reduction,
        patterns: [reduction::along_unit_dims],
    }

    /// The running combinations along `reduction_dim`, and the last of them.
    ///
    /// If it is `inclusive`, each has the element in its own place. Otherwise they start with
    /// `initial_value`, and each has only the elements before its place.
    pub struct Scan = "vector.scan" {
        operands: { source: RANKED_VECTOR, initial_value: VECTOR },
        inferred_results: { dest: RANKED_VECTOR, accumulated_value: VECTOR },
        attributes: { kind: EnumAttr<CombiningKind>, reduction_dim: I64Attr, inclusive: BoolAttr },
        format: "$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)",
        traits: [
            Pure,
            SameTypes(&["source", "dest"]),
            SameTypes(&["initial_value", "accumulated_value"]),
        ],
        result_names: name_scan_results,
        verify: verify_scan,
    }
}

impl Reduction {
    /// Makes the `arith` op for one step, which combines the scalars `x` and `y`.
    pub fn combine(self, b: &mut Builder<'_>, x: Value, y: Value) -> Value {
        let (kind, flags) = (self.kind(b), self.fastmath(b));
        kind.combine(b, x, y, flags)
    }
}

impl MultiReduction {
    /// Whether each dimension of the source is reduced.
    pub fn reduced(self, ir: &Ir) -> Vec<bool> {
        let mut reduced = vec![false; VectorType::of_value(ir, self.source(ir)).rank()];
        for dim in self.reduction_dims(ir) {
            if let Some(flag) = reduced.get_mut(dim as usize) {
                *flag = true;
            }
        }
        reduced
    }
}

fn name_scan_results(op: Scan, namer: &mut Namer<'_>) {
    let ir = namer.ir();
    namer.name(op.dest(ir), "dest");
    namer.name(op.accumulated_value(ir), "accumulated_value");
}

fn verify_reduction(op: Reduction, ir: &Ir) -> Result {
    let rank = VectorType::of_value(ir, op.vector(ir)).rank();
    op.require(ir, rank <= 1, format_args!("unsupported reduction rank: {rank}"))?;
    let (ty, kind) = (op.dest(ir).ty(ir), op.kind(ir));
    if kind.admits(ir, ty) {
        return Ok(());
    }
    let (ty, kind) = (ty.display(ir), kind.spelling());
    Err(op.error(ir, format!("unsupported reduction type ''{ty}'' for kind '{kind}'")))
}

fn verify_multi_reduction(op: MultiReduction, ir: &Ir) -> Result {
    let (source, reduced) = (VectorType::of_value(ir, op.source(ir)), op.reduced(ir));
    let kept: Extents =
        (0..source.rank()).filter(|&dim| !reduced[dim]).map(|dim| source.extent(dim)).collect();
    let expected =
        if kept.is_empty() { source.element } else { vector_of(ir, &kept, source.element) };
    let (from, to) = (op.source(ir).ty(ir), op.dest(ir).ty(ir));
    let (source, dest) = (from.display(ir), to.display(ir));
    let message =
        format_args!("destination type '{dest}' is incompatible with source type '{source}'");
    op.require(ir, to == expected, message)
}

fn verify_scan(op: Scan, ir: &Ir) -> Result {
    let [source, initial] =
        [op.source(ir), op.initial_value(ir)].map(|it| VectorType::of_value(ir, it));
    let (dim, rank) = (op.reduction_dim(ir), source.rank());
    op.require(ir, dim >= 0, format_args!("reduction dimension {dim} is negative"))?;
    let message = format_args!("reduction dimension {dim} has to be less than {rank}");
    op.require(ir, dim < rank as i64, message)?;
    let (found, expected) = (initial.rank(), rank - 1);
    let message = format_args!("initial value rank {found} has to be equal to {expected}");
    op.require(ir, found == expected, message)?;
    let others = source.shape[..dim as usize].iter().chain(&source.shape[dim as usize + 1..]);
    op.require(ir, others.eq(initial.shape), "incompatible input/initial value shapes")?;

    let kind = op.kind(ir);
    if !kind.admits(ir, source.element) {
        let (ty, kind) = (source.element.display(ir), kind.spelling());
        return Err(op.error(ir, format!("unsupported reduction type '{ty}' for kind '{kind}'")));
    }
    op.require(ir, source.element == initial.element, "incompatible input/initial element types")
}
