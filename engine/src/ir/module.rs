//! A whole tree of ops.

use std::ops::{Deref, DerefMut};

use super::{Arena, Block, Builder, InsertPoint, Ir, Op, OpState, ROOT_ARENA};
use crate::attributes::Resources;
use crate::context::Context;
use crate::ops::OpView;
use crate::ops::release::Release;

/// A tree of ops and the storage that holds it. It dereferences to its [`Ir`].
pub struct Module {
    ir: Ir,
    root: Op,
    /// The data that `dense_resource` attributes refer to.
    pub resources: Resources,
    /// The oldest release whose spelling the module's text had. It is printed in that spelling.
    pub release: Option<&'static Release>,
}

impl Module {
    /// A module whose root is made from `root`, with one empty block.
    ///
    /// # Panics
    ///
    /// If `root` has operands or successors, or declares no region.
    pub fn with_root(cx: &Context, root: OpState) -> Self {
        let mut ir = Ir::for_module(cx);
        let (root, _) = ir.create_container(root);
        Self::from_parts(ir, root, Resources::default())
    }

    pub(crate) fn from_parts(ir: Ir, root: Op, resources: Resources) -> Self {
        Self { ir, root, resources, release: None }
    }

    /// Puts the root in a new op that is made from `root`, which becomes the root.
    pub(crate) fn wrap_in(&mut self, root: OpState) {
        let (outer, body) = self.ir.create_container(root);
        let inner = std::mem::replace(&mut self.root, outer);
        self.move_op(inner, InsertPoint::End(body));
    }

    /// The outermost op, which is usually a `builtin.module`.
    pub fn root(&self) -> Op {
        self.root
    }

    /// Makes any op of this IR the one that is printed, verified and given to passes, and returns
    /// the last such op. That op stays as it is, so one IR can hold several trees.
    pub fn set_root(&mut self, root: Op) -> Op {
        std::mem::replace(&mut self.root, root)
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

impl Ir {
    pub(crate) fn for_module(cx: &Context) -> Self {
        Self::new(cx, Arena::new(ROOT_ARENA, 64))
    }

    /// Makes a detached op, and an empty block in its first region.
    pub(crate) fn create_container(&mut self, state: OpState) -> (Op, Block) {
        let op = self.create_detached(state);
        (op, self.append_block(op.region(self, 0)))
    }
}

/// A copy that shares only the context. It takes about as long as copying the module's memory.
///
/// Each handle that exists by then names the same thing in both modules. One that is made later is
/// for its own module only, and the other may take it for one of its own.
///
/// ```
/// use tessir_engine::{Context, Module};
///
/// let mut module = Module::parse(&Context::new(), b"module @a {}  module @b {}", &Default::default())?;
/// let (before, last) = (module.clone(), module.body().last_op(&module).unwrap());
/// module.erase_op(last);
/// assert_eq!(last.display(&before).to_string(), "module @b {\n}");
/// # Ok::<(), tessir_engine::Error>(())
/// ```
impl Clone for Module {
    fn clone(&self) -> Self {
        let Ir { guest_arena, changes, header_changes, .. } = self.ir;
        let (others, home) = (self.others.clone(), Ir::new(&self.cx, self.home.clone()));
        let ir = Ir { others, guest_arena, changes, header_changes, ..home };
        Self { ir, resources: self.resources.clone(), ..*self }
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
