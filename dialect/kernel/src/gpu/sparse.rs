//! Calls of a vendor's library for sparse matrices, which works on handles to buffers.

use tessir_engine::constraints::*;
use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{
    Attr, Context, Enum, EnumStorage, Ir, OpState, Result, Type, TypeDef, Types, define_enum,
    define_ops,
};

use super::asynchronous::*;
use crate::memref::MEMREF;

/// `!gpu.sparse.dntensor_handle`: a dense vector or matrix.
pub static DENSE_HANDLE: TypeDef = TypeDef::new(
    "gpu.sparse.dntensor_handle",
    |p| Ok(DENSE_HANDLE.get(p.context(), &[])),
    |_, _| {},
);

/// `!gpu.sparse.spmat_handle`: a sparse matrix.
pub static SPARSE_HANDLE: TypeDef =
    TypeDef::new("gpu.sparse.spmat_handle", |p| Ok(SPARSE_HANDLE.get(p.context(), &[])), |_, _| {});

/// `!gpu.sparse.spgemmop_handle`: a product of two sparse matrices that is under way.
pub static PRODUCT_HANDLE: TypeDef = TypeDef::new(
    "gpu.sparse.spgemmop_handle",
    |p| Ok(PRODUCT_HANDLE.get(p.context(), &[])),
    |_, _| {},
);

const DENSE: TypeConstraint =
    TypeConstraint::new("dense tensor handle type", |ty, cx| DENSE_HANDLE.params(cx, ty).is_some());
const SPARSE: TypeConstraint = TypeConstraint::new("sparse matrix handle type", |ty, cx| {
    SPARSE_HANDLE.params(cx, ty).is_some()
});
const PRODUCT: TypeConstraint = TypeConstraint::new("SpGEMM operation handle type", |ty, cx| {
    PRODUCT_HANDLE.params(cx, ty).is_some()
});

/// The type of handle that `constraint` asks for, if it asks for one.
pub(super) fn handle_for(cx: &Context, constraint: TypeConstraint) -> Option<Type> {
    let handles = [(DENSE, &DENSE_HANDLE), (SPARSE, &SPARSE_HANDLE), (PRODUCT, &PRODUCT_HANDLE)];
    handles.iter().find(|it| it.0.summary == constraint.summary).map(|it| it.1.get(cx, &[]))
}

define_enum! {
    /// Whether a matrix is made to have two zeros in each four elements, and checked for that.
    pub enum Pruning {
        None = 0 as "NONE",
        PruneOnly = 1 as "PRUNE_ONLY",
        PruneAndCheck = 2 as "PRUNE_AND_CHECK",
    }
    name: "::mlir::gpu::Prune2To4SpMatFlag",
    summary: "pruning strategy for 2:4 sparse matrix",
    storage: EnumStorage::Bare("gpu.prune_2to4_spmat_flag"),
    attr_class: Some("GPU_Prune2To4SpMatFlagAttr"),
}

define_enum! {
    /// What is done to a matrix before it is multiplied.
    pub enum TransposeMode {
        None = 0 as "NON_TRANSPOSE",
        Transpose = 1 as "TRANSPOSE",
        ConjugateTranspose = 2 as "CONJUGATE_TRANSPOSE",
    }
    name: "::mlir::gpu::TransposeMode",
    summary: "transpose mode of sparse matrix supported by sparse tensor ops",
    storage: EnumStorage::Bare("gpu.mat_transpose_mode"),
    attr_class: Some("GPU_TransposeModeAttr"),
}

define_enum! {
    /// A step of a product of two sparse matrices.
    pub enum SpGemmStep {
        WorkEstimation = 0 as "WORK_ESTIMATION",
        Compute = 1 as "COMPUTE",
    }
    name: "::mlir::gpu::SpGEMMWorkEstimationOrComputeKind",
    summary: "choose whether spgemm_work_estimation_or_compute does work estimation or compute",
    storage: EnumStorage::Bare("gpu.spgemm_work_estimation_or_compute_kind"),
    attr_class: Some("GPU_SpGEMMWorkEstimationOrComputeKindAttr"),
}

define_ops! {
    pub(super) const OPS;

    /// A handle to `memref` as a dense tensor of these sizes.
    pub struct CreateDnTensor = "gpu.create_dn_tensor" {
        operands: { dependencies: Variadic<TOKEN>, memref: MEMREF, sizes: Variadic<INDEX> },
        results: { dn_tensor: DENSE, token: Optional<TOKEN> },
        format: "custom<Async>($dependencies, type($dependencies), type(results)) $memref `,` $sizes \
                 attr-dict `:` type($sizes) `into` type($memref)",
        traits: [],
        directives: [ASYNC],
        result_names: name_results,
    }

    /// Frees the handle of a dense tensor.
    pub struct DestroyDnTensor = "gpu.destroy_dn_tensor" {
        operands: { dependencies: Variadic<TOKEN>, tensor: DENSE },
        results: { token: Optional<TOKEN> },
        format: "custom<Async>($dependencies, type($dependencies), type($tensor), type(results)) \
                 $tensor attr-dict",
        traits: [],
        directives: [ASYNC],
    }

    /// A handle to a sparse matrix of `count` elements, whose places two buffers give.
    pub struct CreateSpMat {
        operands: {
            dependencies: Variadic<TOKEN>, rows: INDEX, columns: INDEX, count: INDEX, major: MEMREF,
            minor: MEMREF, values: MEMREF,
        },
        results: { spmat: SPARSE, token: Optional<TOKEN> },
        format: "custom<Async>($dependencies, type($dependencies), type(results)) $rows `,` $columns \
                 `,` $count `,` $major `,` $minor `,` $values attr-dict `:` type($major) `,` \
                 type($minor) `,` type($values)",
        traits: [],
        directives: [ASYNC],
        result_names: name_results,
    } for {
        /// The row of each element, and its column.
        CreateCoo = "gpu.create_coo",
        /// Where each row starts, and the column of each element.
        CreateCsr = "gpu.create_csr",
        /// Where each column starts, and the row of each element.
        CreateCsc = "gpu.create_csc",
    }

    /// A handle to a sparse matrix, with the row and the column of each element side by side.
    pub struct CreateCooAos = "gpu.create_coo_aos" {
        operands: {
            dependencies: Variadic<TOKEN>, rows: INDEX, columns: INDEX, count: INDEX,
            indices: MEMREF, values: MEMREF,
        },
        results: { spmat: SPARSE, token: Optional<TOKEN> },
        format: "custom<Async>($dependencies, type($dependencies), type(results)) $rows `,` $columns \
                 `,` $count `,` $indices `,` $values attr-dict `:` type($indices) `,` type($values)",
        traits: [],
        directives: [ASYNC],
        result_names: name_results,
    }

    /// Like [`CreateCsr`], for a matrix whose elements are dense blocks.
    pub struct CreateBsr = "gpu.create_bsr" {
        operands: {
            dependencies: Variadic<TOKEN>, rows: INDEX, columns: INDEX, count: INDEX,
            block_rows: INDEX, block_columns: INDEX, major: MEMREF, minor: MEMREF, values: MEMREF,
        },
        results: { spmat: SPARSE, token: Optional<TOKEN> },
        format: "custom<Async>($dependencies, type($dependencies), type(results)) $rows `,` $columns \
                 `,` $count `,` $block_rows `,` $block_columns `,` $major `,` $minor `,` $values \
                 attr-dict `:` type($major) `,` type($minor) `,` type($values)",
        traits: [],
        directives: [ASYNC],
        result_names: name_results,
    }

    /// A handle to a dense matrix that has two zeros in each four elements.
    pub struct Create2To4SpMat = "gpu.create_2to4_spmat" {
        operands: { dependencies: Variadic<TOKEN>, rows: INDEX, columns: INDEX, memref: MEMREF },
        results: { sp_mat: SPARSE, token: Optional<TOKEN> },
        options: { pruning as "pruneFlag": EnumAttr<Pruning> = Pruning::PruneAndCheck },
        format: "custom<Async>($dependencies, type($dependencies), type(results)) `{` ` ` `` \
                 $pruneFlag `}` $rows `,` $columns `,` $memref attr-dict `:` type($memref)",
        traits: [],
        directives: [ASYNC],
        result_names: name_results,
    }

    /// Frees the handle of a sparse matrix.
    pub struct DestroySpMat = "gpu.destroy_sp_mat" {
        operands: { dependencies: Variadic<TOKEN>, matrix: SPARSE },
        results: { token: Optional<TOKEN> },
        format: "custom<Async>($dependencies, type($dependencies), type($matrix), type(results)) \
                 $matrix attr-dict",
        traits: [],
        directives: [ASYNC],
    }

    /// The numbers of rows, columns and stored elements of a sparse matrix.
    pub struct SpMatGetSize = "gpu.spmat_get_size" {
        operands: { dependencies: Variadic<TOKEN>, matrix: SPARSE },
        results: { rows: INDEX, cols: INDEX, nnz: INDEX, token: Optional<TOKEN> },
        format: "custom<Async>($dependencies, type($dependencies), type($matrix), type(results)) \
                 $matrix attr-dict",
        traits: [],
        directives: [ASYNC],
        result_names: name_results,
    }

    /// Gives a sparse matrix other buffers, like those of a [`CreateCsr`].
    pub struct SetCsrPointers = "gpu.set_csr_pointers" {
        operands: {
            dependencies: Variadic<TOKEN>, matrix: SPARSE, major: MEMREF, minor: MEMREF,
            values: MEMREF,
        },
        results: { token: Optional<TOKEN> },
        format: "custom<Async>($dependencies, type($dependencies), type($matrix), type(results)) \
                 $matrix `,` $major `,` $minor `,` $values attr-dict `:` type($major) `,` \
                 type($minor) `,` type($values)",
        traits: [],
        directives: [ASYNC],
    }

    /// Starts a product of two sparse matrices.
    pub struct SpGemmCreateDescr = "gpu.spgemm_create_descr" {
        operands: { dependencies: Variadic<TOKEN> },
        results: { desc: PRODUCT, token: Optional<TOKEN> },
        format: "custom<Async>($dependencies, type($dependencies), type(results)) attr-dict",
        traits: [],
        directives: [ASYNC],
        result_names: name_results,
    }

    /// Frees the handle of a product.
    pub struct SpGemmDestroyDescr = "gpu.spgemm_destroy_descr" {
        operands: { dependencies: Variadic<TOKEN>, product: PRODUCT },
        results: { token: Optional<TOKEN> },
        format: "custom<Async>($dependencies, type($dependencies), type($product), type(results)) \
                 $product attr-dict",
        traits: [],
        directives: [ASYNC],
    }

    /// The bytes that an [`SpMv`] needs in its buffer.
    pub struct SpMvBufferSize = "gpu.spmv_buffer_size" {
        operands: { dependencies: Variadic<TOKEN>, a: SPARSE, x: DENSE, y: DENSE },
        results: { buffer_sz: INDEX, token: Optional<TOKEN> },
        attributes: { compute_type as "computeType": TypeAttr },
        options: { mode_a as "modeA": EnumAttr<TransposeMode> = TransposeMode::None },
        format: "custom<Async>($dependencies, type($dependencies), type($a), type($x), type($y), \
                 type(results)) $a (`{` ` ` `` $modeA^ `}`)? `,` $x `,` $y attr-dict `into` \
                 $computeType",
        traits: [],
        directives: [ASYNC],
        result_names: name_results,
    }

    /// `y += a * x`, of a sparse matrix and dense vectors.
    pub struct SpMv = "gpu.spmv" {
        operands: { dependencies: Variadic<TOKEN>, a: SPARSE, x: DENSE, y: DENSE, buffer: MEMREF },
        results: { token: Optional<TOKEN> },
        attributes: { compute_type as "computeType": TypeAttr },
        options: { mode_a as "modeA": EnumAttr<TransposeMode> = TransposeMode::None },
        format: "custom<Async>($dependencies, type($dependencies), type($a), type($x), type($y), \
                 type(results)) $a (`{` ` ` `` $modeA^ `}`)? `,` $x `,` $y `,` $buffer attr-dict `:` \
                 type($buffer) `into` $computeType",
        traits: [],
        directives: [ASYNC],
    }

    /// The bytes that an [`SpMm`] needs in each of its buffers. `others` are the sizes after the
    /// first, and then the token.
    pub struct SpMmBufferSize = "gpu.spmm_buffer_size" {
        operands: { dependencies: Variadic<TOKEN>, a: SPARSE, b: DENSE, c: DENSE },
        results: { buffer_szs: INDEX, others: Variadic<ANY> },
        attributes: {
            compute_type as "computeType": TypeAttr,
            result_counts as "resultSegmentSizes": DenseI32ArrayAttr,
        },
        options: {
            mode_a as "modeA": EnumAttr<TransposeMode> = TransposeMode::None,
            mode_b as "modeB": EnumAttr<TransposeMode> = TransposeMode::None,
        },
        traits: [],
        parse: parse_buffer_sizes,
        print: print_buffer_sizes,
        result_names: name_results,
        verify: verify_buffer_sizes,
    }

    /// `c += a * b`, where only `a` is sparse.
    pub struct SpMm = "gpu.spmm" {
        operands: {
            dependencies: Variadic<TOKEN>, a: SPARSE, b: DENSE, c: DENSE, buffers: Variadic<MEMREF>,
        },
        results: { token: Optional<TOKEN> },
        attributes: { compute_type as "computeType": TypeAttr },
        options: {
            mode_a as "modeA": EnumAttr<TransposeMode> = TransposeMode::None,
            mode_b as "modeB": EnumAttr<TransposeMode> = TransposeMode::None,
        },
        format: "custom<Async>($dependencies, type($dependencies), type($a), type($b), type($c), \
                 type(results)) $a (`{` ` ` `` $modeA^ `}`)? `,` $b (`{` ` ` `` $modeB^ `}`)? `,` $c \
                 `,` $buffers attr-dict `:` type($buffers) `into` $computeType",
        traits: [],
        directives: [ASYNC],
    }

    /// The bytes that an [`Sddmm`] needs in its buffer.
    pub struct SddmmBufferSize = "gpu.sddmm_buffer_size" {
        operands: { dependencies: Variadic<TOKEN>, a: DENSE, b: DENSE, c: SPARSE },
        results: { buffer_sz: INDEX, token: Optional<TOKEN> },
        attributes: { compute_type as "computeType": TypeAttr },
        options: {
            mode_a as "modeA": EnumAttr<TransposeMode> = TransposeMode::None,
            mode_b as "modeB": EnumAttr<TransposeMode> = TransposeMode::None,
        },
        format: "custom<Async>($dependencies, type($dependencies), type($a), type($b), type($c), \
                 type(results)) $a (`{` ` ` `` $modeA^ `}`)? `,` $b (`{` ` ` `` $modeB^ `}`)? `,` $c \
                 attr-dict `into` $computeType",
        traits: [],
        directives: [ASYNC],
        result_names: name_results,
    }

    /// Those elements of the dense product `a * b` that the sparse `c` has.
    pub struct Sddmm = "gpu.sddmm" {
        operands: { dependencies: Variadic<TOKEN>, a: DENSE, b: DENSE, c: SPARSE, buffer: MEMREF },
        results: { token: Optional<TOKEN> },
        attributes: { compute_type as "computeType": TypeAttr },
        options: {
            mode_a as "modeA": EnumAttr<TransposeMode> = TransposeMode::None,
            mode_b as "modeB": EnumAttr<TransposeMode> = TransposeMode::None,
        },
        format: "custom<Async>($dependencies, type($dependencies), type($a), type($b), type($c), \
                 type(results)) $a (`{` ` ` `` $modeA^ `}`)? `,` $b (`{` ` ` `` $modeB^ `}`)? `,` $c \
                 `,` $buffer attr-dict `:` type($buffer) `into` $computeType",
        traits: [],
        directives: [ASYNC],
    }

    /// A step of the sparse product `c = a * b`, and the bytes that it needs in `buffer`.
    pub struct SpGemmWork = "gpu.spgemm_work_estimation_or_compute" {
        operands: {
            dependencies: Variadic<TOKEN>, product: PRODUCT, a: SPARSE, b: SPARSE, c: SPARSE,
            size: INDEX, buffer: MEMREF,
        },
        results: { buffer_sz_new: INDEX, token: Optional<TOKEN> },
        attributes: { compute_type as "computeType": TypeAttr, kind: EnumAttr<SpGemmStep> },
        options: {
            mode_a as "modeA": EnumAttr<TransposeMode> = TransposeMode::None,
            mode_b as "modeB": EnumAttr<TransposeMode> = TransposeMode::None,
        },
        format: "custom<Async>($dependencies, type($dependencies), type($product), type($a), \
                 type($b), type($c), type(results)) `{` ` ` `` $kind `}` $a (`{` ` ` `` $modeA^ `}`)? \
                 `,` $b (`{` ` ` `` $modeB^ `}`)? `,` $c `,` $product `,` $size `,` $buffer attr-dict \
                 `:` $computeType `into` type($buffer)",
        traits: [],
        directives: [ASYNC],
        result_names: name_results,
    }

    /// Puts a finished sparse product in `c`.
    pub struct SpGemmCopy = "gpu.spgemm_copy" {
        operands: {
            dependencies: Variadic<TOKEN>, product: PRODUCT, a: SPARSE, b: SPARSE, c: SPARSE,
        },
        results: { token: Optional<TOKEN> },
        attributes: { compute_type as "computeType": TypeAttr },
        options: {
            mode_a as "modeA": EnumAttr<TransposeMode> = TransposeMode::None,
            mode_b as "modeB": EnumAttr<TransposeMode> = TransposeMode::None,
        },
        format: "custom<Async>($dependencies, type($dependencies), type($product), type($a), \
                 type($b), type($c), type(results)) $a (`{` ` ` `` $modeA^ `}`)? `,` $b (`{` ` ` `` \
                 $modeB^ `}`)? `,` $c `,` $product attr-dict `:` $computeType",
        traits: [],
        directives: [ASYNC],
    }
}

/// The operands of an [`SpMmBufferSize`], each with the attribute that follows it.
const FACTORS: [(&TypeDef, &str); 3] =
    [(&SPARSE_HANDLE, "modeA"), (&DENSE_HANDLE, "modeB"), (&DENSE_HANDLE, "")];

fn parse_buffer_sizes(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let cx = p.context();
    let (token, dependencies) = parse_dependencies(p)?;
    for name in dependencies {
        state.operands.push(p.resolve(name, token_type(cx))?);
    }
    for (handle, mode) in FACTORS {
        let name = p.operand()?;
        state.operands.push(p.resolve(name, handle.get(cx, &[]))?);
        if mode.is_empty() {
            break;
        }
        if p.eat("{") {
            state.set_attr(cx, mode, p.attr_spelled(TransposeMode::SYNTAX, mode)?);
            p.expect("}")?;
        }
        p.expect(",")?;
    }
    p.optional_attr_dict(state)?;
    p.expect(":")?;
    let mut sizes = Types::new();
    p.types(&mut sizes)?;
    p.expect_keyword("into")?;
    state.set_attr(cx, "computeType", p.attr()?);
    let counts = [sizes.len() as i32, token.is_some().into()];
    state.set_attr(cx, "resultSegmentSizes", Attr::i32_array(cx, &counts));
    state.result_types.extend(sizes.into_iter().chain(token));
    Ok(())
}

fn print_buffer_sizes(op: SpMmBufferSize, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    p.write(" ");
    print_dependencies(*op, p);
    p.write(" ");
    for (operand, mode) in [(op.a(ir), op.mode_a(ir)), (op.b(ir), op.mode_b(ir))] {
        p.operand(operand);
        if mode != TransposeMode::None {
            p.write(format!("{{ {}}}", mode.spelling()));
        }
        p.write(", ");
    }
    p.operand(op.c(ir));
    p.attr_dict(*op, &["modeA", "modeB", "computeType", "resultSegmentSizes"]);
    p.write(" : ");
    p.types(op.results(ir).types().filter(|&ty| ty == Type::INDEX));
    p.write(" into ");
    p.ty(op.compute_type(ir));
}

fn verify_buffer_sizes(op: SpMmBufferSize, ir: &Ir) -> Result {
    let tokens = usize::from(token_of(*op, ir).is_some());
    let sizes = op.results(ir).len() - tokens;
    let are_sizes = op.results(ir).types().take(sizes).all(|ty| ty == Type::INDEX);
    op.require(ir, are_sizes, "expected results of type 'index', and then at most a token")?;
    let is_counted = op.result_counts(ir) == Attr::i32_array(ir, &[sizes as i32, tokens as i32]);
    op.require(ir, is_counted, "'resultSegmentSizes' must count the sizes and the token")
}
