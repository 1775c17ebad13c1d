//! What starts from the builtin dialect: every context, and most modules.

use super::{DIALECT, ModuleOp};
use crate::attributes::Location;
use crate::context::Context;
use crate::ir::{Block, Ir, Module, Op, OpState};
use crate::ops::OpKind;

impl Context {
    /// A context that knows the builtin dialect only.
    pub fn new() -> Self {
        let mut context = Self::empty();
        context.register(&DIALECT);
        context
    }
}

impl Default for Context {
    fn default() -> Self {
        Self::new()
    }
}

impl Module {
    /// An empty `builtin.module`.
    pub fn new(cx: &Context) -> Self {
        Self::with_root(cx, OpState::new(ModuleOp::def(), Location::UNKNOWN))
    }

    /// The IR that a file is read into, with the module for its outermost ops and the block of that.
    pub(crate) fn for_file(cx: &Context, file: Location) -> (Ir, Op, Block) {
        let mut ir = Ir::for_module(cx);
        let (wrapper, block) = ir.create_container(OpState::new(ModuleOp::def(), file));
        (ir, wrapper, block)
    }

    /// Puts the root in a new `builtin.module`, which becomes the root.
    pub fn wrap(&mut self) {
        self.wrap_in(OpState::new(ModuleOp::def(), self.root().location(self)));
    }
}
