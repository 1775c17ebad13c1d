//! Allocating buffers.

use tessir_engine::constraints::*;
use tessir_engine::text::Namer;
use tessir_engine::{
    DYNAMIC, Flags, Ir, Op, OpState, OpView, Outline, Result, Rewriter, Type, define_ops,
};

use super::cast::can_cast;
use super::rules::views::with_constant_sizes;
use super::{AlignmentAttr, Cast, Dealloc, MEMREF, MemRefType, RANKED, Store};

const LIST: TypeConstraint = TypeConstraint::new("1D memref of any type values", |ty, cx| {
    MemRefType::of(cx, ty).is_some_and(|it| it.shape.len() == 1)
})
.of_class(&RANKED);

define_ops! {
    pub(super) const OPS;

    /// A new buffer. It takes the dynamic sizes of its type, and the symbols of its layout.
    pub struct Allocation {
        operands: { dynamic_sizes: Variadic<INDEX>, symbols: Variadic<INDEX> },
        results: { memref: MEMREF },
        options: { alignment: AlignmentAttr -> i64 },
        format: "`(` $dynamic_sizes `)` (`` `[` $symbols^ `]`)? attr-dict `:` type($memref)",
        traits: [SizedOperandGroups, Allocates("memref")],
        result_names: name,
        verify_outline: verify,
        patterns: [make_sizes_static, erase_unread],
    } for {
        /// A buffer on the heap, which lasts until a [`Dealloc`].
        Alloc = "memref.alloc",
        /// A buffer on the stack, which lasts until the closest allocation scope ends.
        Alloca = "memref.alloca" { traits: [Check(check_scope)], interfaces: [super::slots::ALLOCA] },
    }

    /// A buffer of another size with the elements of `source`, which it frees.
    pub struct Realloc = "memref.realloc" {
        operands: { source: LIST, size: Optional<INDEX> },
        results: { result: LIST },
        options: { alignment: AlignmentAttr -> i64 },
        format: "$source (`(` $size^ `)`)? attr-dict `:` type($source) `to` type($result)",
        traits: [Reads("source"), Frees("source"), Allocates("result")],
        verify_outline: verify_realloc,
        patterns: [erase_unread],
    }
}

impl Allocation {
    /// The type of the buffer.
    pub fn memref_type(self, ir: &Ir) -> MemRefType<'_> {
        MemRefType::of(ir, self.memref(ir).ty(ir)).expect("the result is a ranked memref")
    }
}

fn name(op: Allocation, namer: &mut Namer<'_>) {
    let ir = namer.ir();
    namer.name(op.memref(ir), if op.is::<Alloc>(ir) { "alloc" } else { "alloca" });
}

fn check_scope(op: Op, ir: &Ir) -> Result {
    if op.ancestors(ir).any(|it| it.has(ir, Flags::ALLOCATION_SCOPE)) {
        return Ok(());
    }
    Err(op.error(ir, "requires an ancestor op with AutomaticAllocationScope trait"))
}

/// Checks that `op` has one of its `dynamic_sizes` for each in `shape`.
pub(super) fn check_dynamic_sizes(op: Outline<'_>, shape: &[i64]) -> Result {
    let found = op.types("dynamic_sizes").len();
    let expected = shape.iter().filter(|&&size| size == DYNAMIC).count();
    op.require(
        found == expected,
        format_args!("incorrect number of dynamic sizes, has {found}, expected {expected}"),
    )
}

fn verify(op: Outline<'_>) -> Result {
    let ty = MemRefType::expect(&op, op.ty("memref"));
    check_dynamic_sizes(op, ty.shape)?;
    let (found, expected) = (op.types("symbols").len(), ty.symbol_count(&op));
    op.require(
        found == expected,
        format_args!(
            "symbol operand count does not equal memref symbol count: expected {expected}, got {found}"
        ),
    )
}

fn verify_realloc(op: Outline<'_>) -> Result {
    let (cx, types) = (op.context(), ["source", "result"].map(|it| op.ty(it)));
    let [source, result] = types.map(|ty| MemRefType::expect(cx, ty));
    let [from, to] = types.map(|ty| ty.display(cx));
    let differ = |what| {
        format!(
            "different {what} specified for source memref type '{from}' and result memref type '{to}'"
        )
    };
    let message = match (result.shape[0] == DYNAMIC, op.types("size").len()) {
        _ if !source.has_identity_layout(cx) => {
            format!("unsupported layout for source memref type '{from}'")
        }
        _ if !result.has_identity_layout(cx) => {
            format!("unsupported layout for result memref type '{to}'")
        }
        _ if source.memory_space != result.memory_space => differ("memory spaces"),
        _ if source.element != result.element => differ("element types"),
        (true, 0) => format!("missing dimension operand for result type '{to}'"),
        (false, 1) => format!("unnecessary dimension operand for result type '{to}'"),
        _ => return Ok(()),
    };
    Err(op.bare_error(message))
}

/// `alloc(4) : memref<?xT> = cast(alloc() : memref<4xT>)`
fn make_sizes_static(op: Allocation, rw: &mut Rewriter<'_>) -> Option<()> {
    let sizes = op.dynamic_sizes(rw);
    sizes.get(0)?;
    let (ty, old_type) = (op.memref_type(rw), op.memref(rw).ty(rw));
    let (shape, remaining) = with_constant_sizes(rw, ty.shape, sizes)?;
    let new_type = Type::memref(rw, &shape, ty.element, ty.layout, ty.memory_space).ok()?;
    if !can_cast(rw, new_type, old_type) {
        return None;
    }

    let mut state = OpState::of(rw, *op);
    state.result_types[0] = new_type;
    let new: Allocation = OpView::wrap(rw.create(&state));
    rw.set_operand_group(new, "dynamic_sizes", &remaining);
    let memref = new.memref(rw);
    let cast = Cast::build(rw, old_type, memref);
    rw.replace_with(op, cast);
    Some(())
}

/// A buffer that is only stored to and freed is dead.
fn erase_unread(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let memref = op.result(rw, 0);
    let is_blind = |user: Op| {
        user.is::<Dealloc>(rw) || user.cast::<Store>(rw).is_some_and(|it| it.value(rw) != memref)
    };
    if !memref.users(rw).all(is_blind) {
        return None;
    }
    while let Some(user) = { memref.users(rw).next() } {
        rw.erase(user);
    }
    rw.erase(op);
    Some(())
}
