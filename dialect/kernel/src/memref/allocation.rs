//! Allocating buffers.

use tessir_engine::constraints::INDEX;
use tessir_engine::text::Namer;
use tessir_engine::{
    DYNAMIC, Flags, Ir, Op, OpState, OpView, Result, Rewriter, Shape, Type, Value, Values,
    define_ops,
};

use super::cast::can_cast;
use super::{AlignmentAttr, Cast, Dealloc, MEMREF, MemRefType, Store};

define_ops! {
    pub(super) const OPS;

    /// A new buffer. It takes the dynamic sizes of its type, and the symbols of its layout.
    pub struct Allocation {
        operands: { dynamic_sizes: Variadic<INDEX>, symbols: Variadic<INDEX> },
        results: { memref: MEMREF },
        options: { alignment: AlignmentAttr },
        format: "`(` $dynamic_sizes `)` (`` `[` $symbols^ `]`)? attr-dict `:` type($memref)",
        traits: [SizedOperandGroups, Allocates("memref")],
        result_names: name,
        verify: verify,
        patterns: [make_sizes_static, erase_unread],
    } for {
        /// A buffer on the heap, which lasts until a [`Dealloc`].
        Alloc = "memref.alloc",
        /// A buffer on the stack, which lasts until the closest allocation scope ends.
        Alloca = "memref.alloca" { traits: [Check(check_scope)] },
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

fn verify(op: Allocation, ir: &Ir) -> Result {
    let ty = op.memref_type(ir);
    let found = op.dynamic_sizes(ir).len();
    let expected = ty.shape.iter().filter(|&&size| size == DYNAMIC).count();
    if found != expected {
        let message =
            format!("incorrect number of dynamic sizes, has {found}, expected {expected}");
        return Err(op.error(ir, message));
    }
    let (found, expected) = (op.symbols(ir).len(), ty.symbol_count(ir));
    if found != expected {
        let message = format!(
            "symbol operand count does not equal memref symbol count: expected {expected}, got {found}"
        );
        return Err(op.error(ir, message));
    }
    Ok(())
}

/// `alloc(4) : memref<?xT> = cast(alloc() : memref<4xT>)`
fn make_sizes_static(op: Allocation, rw: &mut Rewriter<'_>) -> Option<()> {
    let known = |size: Value| size.constant(rw)?.as_i64(rw).filter(|&size| size >= 0);
    op.dynamic_sizes(rw).find_map(known)?;
    let (ty, old_type) = (op.memref_type(rw), op.memref(rw).ty(rw));
    let (mut shape, mut remaining) = (Shape::from(ty.shape), Values::new());
    for (size, value) in shape.iter_mut().filter(|it| **it == DYNAMIC).zip(op.dynamic_sizes(rw)) {
        match known(value) {
            Some(constant) => *size = constant,
            None => remaining.push(value),
        }
    }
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
fn erase_unread(op: Allocation, rw: &mut Rewriter<'_>) -> Option<()> {
    let memref = op.memref(rw);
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
