//! A whole tree of ops.

use std::ops::{Deref, DerefMut};

use super::{Arena, Block, Builder, InsertPoint, Ir, Op, OpState, ROOT_ARENA};
use crate::attributes::{Location, Resources};
use crate::builtin::ModuleOp;
use crate::context::Context;
use crate::ops::{OpKind, OpView};

/// A tree of ops and the storage that holds it. It dereferences to its [`Ir`].
pub struct Module {
    ir: Ir,
    root: Op,
    /// The data that `dense_resource` attributes refer to.
    pub resources: Resources,
    /// The oldest release whose spelling the module's text had. It is printed in that spelling.
    pub release: Option<&'static crate::text::Release>,
}

impl Module {
    /// An empty `builtin.module`.
    pub fn new(cx: &Context) -> Self {
        Self::with_root(cx, OpState::new(ModuleOp::def(), Location::UNKNOWN))
    }

    /// A module whose root is made from `root`, with one empty block.
    ///
    /// # Panics
    ///
    /// If `root` has operands or successors, or declares no region.
    pub fn with_root(cx: &Context, root: OpState) -> Self {
        let mut ir = Ir::new(cx, Arena::new(ROOT_ARENA, 0));
        let root = ir.create_detached(root);
        ir.append_block(root.region(&ir, 0));
        Self::from_parts(ir, root, Resources::default())
    }

    /// The IR that a file is read into, with the module for its outermost ops and the block of that.
    pub(crate) fn for_file(cx: &Context, file: Location) -> (Ir, Op, Block) {
        let mut ir = Ir::new(cx, Arena::new(ROOT_ARENA, 64));
        let wrapper = ir.create_detached(OpState::new(ModuleOp::def(), file));
        let block = ir.append_block(wrapper.region(&ir, 0));
        (ir, wrapper, block)
    }

    pub(crate) fn from_parts(ir: Ir, root: Op, resources: Resources) -> Self {
        Self { ir, root, resources, release: None }
    }

    /// Puts the root in a new `builtin.module`, which becomes the root.
    pub fn wrap(&mut self) {
        let inner = self.root;
        let state = OpState::new(ModuleOp::def(), inner.location(self));
        self.root = self.ir.create_detached(state);
        let body = self.ir.append_block(self.root.region(&self.ir, 0));
        self.move_op(inner, InsertPoint::End(body));
    }

    /// The outermost op, which is usually a `builtin.module`.
    pub fn root(&self) -> Op {
        self.root
    }

    /// The first block of the root.
    ///
    /// # Panics
    ///
    /// If the root has none.
    pub fn body(&self) -> Block {
        self.root.region(self, 0).entry(self).expect("the root has a block")
    }

    /// Every `T` in the root, in the order of the text. The list does not borrow the module, so the
    /// ops can be changed as they are visited.
    pub fn all<T: OpView>(&self) -> Vec<T> {
        self.root.walk(self).filter_map(|op| op.cast(self)).collect()
    }

    /// A builder at the end of [`body`](Self::body).
    pub fn builder(&mut self) -> Builder<'_> {
        let body = self.body();
        Builder::new(self, InsertPoint::End(body))
    }
}

impl Deref for Module {
    type Target = Ir;

    fn deref(&self) -> &Ir {
        &self.ir
    }
}

impl DerefMut for Module {
    fn deref_mut(&mut self) -> &mut Ir {
        &mut self.ir
    }
}
