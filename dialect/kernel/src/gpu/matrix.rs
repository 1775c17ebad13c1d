//! Matrices that the threads of a subgroup hold together, and multiply in hardware.

use tessir_engine::constraints::*;
use tessir_engine::text::{Parser, Printer};
use tessir_engine::{
    Context, EnumStorage, Ir, Op, Param, Result, Signedness, Type, TypeDef, TypeKind, Value,
    define_enum, define_ops,
};

use super::collective::NUMBER;
use crate::memref::MemRefType;

/// `!gpu.mma_matrix<16x16xf16, "AOp">`. See [`MmaMatrixType`].
pub static MMA_MATRIX: TypeDef = TypeDef::new("gpu.mma_matrix", parse_type, print_type);

/// Which matrix of `A * B + C` a value can be.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum MmaOperand {
    /// The left factor.
    A,
    /// The right factor.
    B,
    /// The addend, and the result.
    C,
}

const OPERANDS: [(MmaOperand, &str); 3] =
    [(MmaOperand::A, "AOp"), (MmaOperand::B, "BOp"), (MmaOperand::C, "COp")];

/// The parts of a `!gpu.mma_matrix`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct MmaMatrixType {
    /// The number of rows.
    pub rows: i64,
    /// The number of columns.
    pub columns: i64,
    /// `si8`, `ui8`, `i32`, `f16`, `f32` or `f64`.
    pub element: Type,
    /// Its place in a product.
    pub operand: MmaOperand,
}

impl MmaMatrixType {
    /// The parts of `ty`, if it is such a matrix.
    pub fn of(cx: &Context, ty: Type) -> Option<Self> {
        use Param::*;
        let &[Int(rows), Int(columns), Type(element), Int(operand)] = MMA_MATRIX.params(cx, ty)?
        else {
            return None;
        };
        Some(Self { rows, columns, element, operand: OPERANDS[operand as usize].0 })
    }

    /// The type with these parts.
    pub fn get(self, cx: &Context) -> Type {
        let [rows, columns, operand] =
            [self.rows, self.columns, self.operand as i64].map(Param::Int);
        MMA_MATRIX.get(cx, &[rows, columns, Param::Type(self.element), operand])
    }
}

fn parse_type(p: &mut Parser<'_>) -> Result<Type> {
    let (cx, at) = (p.context(), p.position());
    p.expect("<")?;
    let (shape, element) = (p.dimensions(false)?, p.ty()?);
    p.expect(",")?;
    let name = p.string()?;
    p.expect(">")?;
    let Some(&(operand, _)) = OPERANDS.iter().find(|it| it.1.as_bytes() == &*name) else {
        return Err(p.error_at(at, "operand expected to be one of AOp, BOp or COp"));
    };
    let [rows, columns] = shape[..] else {
        return Err(p.error_at(at, "MMAMatrixType must have exactly two dimensions"));
    };
    if !is_factor(element, cx) && !is_sum(element) {
        return Err(
            p.error_at(at, "MMAMatrixType elements must be SI8, UI8, I32, F16, F32, or F64")
        );
    }
    Ok(MmaMatrixType { rows, columns, element, operand }.get(cx))
}

fn print_type(ty: Type, p: &mut Printer<'_>) {
    let Some(matrix) = MmaMatrixType::of(p.context(), ty) else { return };
    p.write("<");
    for size in [matrix.rows, matrix.columns] {
        p.number(size);
        p.write("x");
    }
    p.ty(matrix.element);
    p.write(", ");
    p.string(OPERANDS[matrix.operand as usize].1.as_bytes());
    p.write(">");
}

fn is_factor(element: Type, cx: &Context) -> bool {
    matches!(element.as_integer(cx), Some((8, Signedness::Signed | Signedness::Unsigned)))
        || [Type::F16, Type::F32, Type::F64].contains(&element)
}

fn is_sum(element: Type) -> bool {
    [Type::I32, Type::F16, Type::F32, Type::F64].contains(&element)
}

fn is_matrix(ty: Type, cx: &Context) -> bool {
    MMA_MATRIX.params(cx, ty).is_some()
}

const MATRIX: TypeConstraint = TypeConstraint::new("MMAMatrix type", is_matrix);

const STORED: TypeConstraint = TypeConstraint::new(
    "gpu.mma_matrix of 8-bit signed integer or 8-bit unsigned integer or 32-bit signless integer or \
     16-bit float or 32-bit float or 64-bit float values",
    is_matrix,
);

const FACTOR: TypeConstraint = TypeConstraint::new(
    "gpu.mma_matrix of 8-bit signed integer or 8-bit unsigned integer or 16-bit float or 32-bit \
     float or 64-bit float values",
    |ty, cx| MmaMatrixType::of(cx, ty).is_some_and(|it| is_factor(it.element, cx)),
);

const SUM: TypeConstraint = TypeConstraint::new(
    "gpu.mma_matrix of 32-bit signless integer or 16-bit float or 32-bit float or 64-bit float values",
    |ty, cx| MmaMatrixType::of(cx, ty).is_some_and(|it| is_sum(it.element)),
);

const SPLAT: TypeConstraint = TypeConstraint::new(
    "8-bit signed integer or 8-bit unsigned integer or 32-bit signless integer or 16-bit float or \
     32-bit float",
    |ty, cx| ty != Type::F64 && (is_factor(ty, cx) || is_sum(ty)),
);

const BUFFER: TypeConstraint = TypeConstraint::new(
    "memref of 8-bit signless integer or 32-bit signless integer or 16-bit float or 32-bit float or \
     64-bit float or vector of 8-bit signless integer or 32-bit signless integer or 16-bit float or \
     32-bit float or 64-bit float values of ranks 1 values",
    |ty, cx| {
        MemRefType::of(cx, ty).is_some_and(|ty| {
            let scalar = match *ty.element.kind(cx) {
                TypeKind::Vector { shape: [_], element, .. } => element,
                _ => ty.element,
            };
            scalar == Type::I8 || is_sum(scalar)
        })
    },
);

define_enum! {
    /// What an [`MmaElementwise`] computes.
    pub enum MmaElementwiseKind {
        AddF = 0 as "addf",
        MulF = 1 as "mulf",
        SubF = 2 as "subf",
        MaxF = 3 as "maxf",
        MinF = 4 as "minf",
        DivF = 5 as "divf",
        AddI = 6 as "addi",
        MulI = 7 as "muli",
        SubI = 8 as "subi",
        DivS = 9 as "divs",
        DivU = 10 as "divu",
        NegateF = 11 as "negatef",
        NegateS = 12 as "negates",
        ExtF = 13 as "extf",
    }
    name: "::mlir::gpu::MMAElementwiseOp",
    summary: "elementwise operation to apply to mma matrix",
    storage: EnumStorage::Bare("gpu.mma_element_wise"),
    attr_class: Some("MMAElementWiseAttr"),
}

const SUMS_AGREE: &str = "all of {opC, res} have same type";
const HAS_ELEMENT_TYPE: &str = "value type matches element type of mma_matrix";

define_ops! {
    pub(super) const OPS;

    /// The matrix that starts at `indices`, whose rows are `lead_dimension` elements apart, or whose
    /// columns are if it `is_transposed`.
    pub struct MmaLoad = "gpu.subgroup_mma_load_matrix" {
        operands: { memref: BUFFER, indices: Variadic<INDEX> },
        results: { result: MATRIX },
        attributes: { lead_dimension as "leadDimension": IndexAttr },
        options: { is_transposed as "transpose": UnitAttr = false },
        format: "$memref `[` $indices `]` attr-dict `:` type($memref) `->` type($result)",
        traits: [Convergent, Reads("memref")],
        verify: verify_load,
    }

    /// Writes a matrix where an [`MmaLoad`] would read it.
    pub struct MmaStore = "gpu.subgroup_mma_store_matrix" {
        operands: { value: STORED, memref: BUFFER, indices: Variadic<INDEX> },
        attributes: { lead_dimension as "leadDimension": IndexAttr },
        options: { is_transposed as "transpose": UnitAttr = false },
        format: "$value `,` $memref `[` $indices `]` attr-dict `:` type($value) `,` type($memref)",
        traits: [Convergent, Writes("memref")],
        verify: verify_store,
    }

    /// `a * b + c`. The options say that a factor was loaded transposed.
    pub struct MmaCompute = "gpu.subgroup_mma_compute" {
        operands: { a: FACTOR, b: FACTOR, c: SUM },
        inferred_results: { result: MATRIX },
        options: { a_transpose: UnitAttr = false, b_transpose: UnitAttr = false },
        format: "$a `,` $b `,` $c attr-dict `:` type($a) `,` type($b) `->` type($result)",
        traits: [
            Convergent, Pure,
            TypeFrom { summary: SUMS_AGREE, from: "result", to: "c", map: |ty, _| ty },
        ],
        infer: |state, ir| Ok(state.operands.iter().skip(2).map(|it| it.ty(ir)).collect()),
        verify: verify_compute,
    }

    /// The matrix whose elements are all `value`.
    pub struct MmaConstant = "gpu.subgroup_mma_constant_matrix" {
        operands: { value: SPLAT },
        results: { result: MATRIX },
        format: "$value attr-dict `:` type($result)",
        traits: [Pure, TypeFrom { summary: HAS_ELEMENT_TYPE, from: "result", to: "value", map: element_of }],
    }

    /// One of the elements that this thread holds.
    pub struct MmaExtract = "gpu.subgroup_mma_extract_thread_local" {
        operands: { matrix: MATRIX, indices: Variadic<INDEX> },
        inferred_results: { result: NUMBER },
        format: "$matrix `[` $indices `]` attr-dict `:` type($matrix) `->` type($result)",
        traits: [Pure, TypeFrom { summary: HAS_ELEMENT_TYPE, from: "matrix", to: "result", map: element_of }],
    }

    /// The matrix with `value` as one of the elements that this thread holds.
    pub struct MmaInsert = "gpu.subgroup_mma_insert_thread_local" {
        operands: { value: NUMBER, matrix: MATRIX, indices: Variadic<INDEX> },
        results: { result: MATRIX },
        format: "$value `,` $matrix `[` $indices `]` attr-dict `:` type($value) `,` type($matrix) \
                 `->` type($result)",
        traits: [Pure, TypeFrom { summary: HAS_ELEMENT_TYPE, from: "matrix", to: "value", map: element_of }],
    }

    /// Arithmetic on each element of matrices.
    pub struct MmaElementwise = "gpu.subgroup_mma_elementwise" {
        operands: { inputs: Variadic<MATRIX> },
        results: { result: MATRIX },
        attributes: { kind as "opType": EnumAttr<MmaElementwiseKind> },
        format: "` ` $opType $inputs attr-dict `:` functional-type($inputs, $result)",
        traits: [Pure],
    }
}

fn element_of(ty: Type, cx: &Context) -> Type {
    MmaMatrixType::of(cx, ty).map_or(ty, |it| it.element)
}

fn matrix_type(matrix: Value, ir: &Ir) -> MmaMatrixType {
    MmaMatrixType::of(ir, matrix.ty(ir)).expect("the value is a matrix")
}

fn check_rows_are_packed(op: Op, ir: &Ir, buffer: Value, role: &str) -> Result {
    let layout = MemRefType::of(ir, buffer.ty(ir)).and_then(|it| it.strides(ir));
    let is_packed = layout.is_some_and(|it| it.strides.last().is_none_or(|&stride| stride == 1));
    if is_packed {
        return Ok(());
    }
    Err(op.bare_error(ir, format!("expected {role} memref most minor dim must have unit stride")))
}

fn verify_load(op: MmaLoad, ir: &Ir) -> Result {
    check_rows_are_packed(*op, ir, op.memref(ir), "source")
}

fn verify_store(op: MmaStore, ir: &Ir) -> Result {
    check_rows_are_packed(*op, ir, op.memref(ir), "destination")?;
    if matrix_type(op.value(ir), ir).operand == MmaOperand::C {
        return Ok(());
    }
    Err(op.bare_error(ir, "expected the operand matrix being stored to have 'COp' operand type"))
}

fn verify_compute(op: MmaCompute, ir: &Ir) -> Result {
    let [a, b, c] = [op.a(ir), op.b(ir), op.c(ir)].map(|it| matrix_type(it, ir));
    if [a.operand, b.operand, c.operand] != OPERANDS.map(|it| it.0) {
        return Err(op.bare_error(ir, "operands must be in the order AOp, BOp, COp"));
    }
    if a.columns != b.rows || a.rows != c.rows || b.columns != c.columns {
        return Err(op.bare_error(ir, "operand shapes do not satisfy matmul constraints"));
    }
    Ok(())
}
