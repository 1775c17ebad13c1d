//! The context: what modules share.
//!
//! A [`Context`] holds the registered dialects and the one copy of every type and attribute.
//! It owns no ops; a [`Module`](crate::Module) does. Any number of threads can read from it and
//! intern into it at once.

mod extent;
mod id;
mod in_order;
mod pages;
mod parallel;
mod registry;
mod storage;
mod sweep;
mod uniquer;

use std::sync::Arc;

pub(crate) use id::Id;
pub(crate) use in_order::InOrder;
pub(crate) use storage::Contents;
pub use sweep::Footprint;

use crate::builtin;
use crate::ops::{Attachment, Attachments, DeclarationError, Dialect, Filter, OpDef};
use registry::Registry;
use storage::Storage;

/// Registered dialects, and uniqued types and attributes.
///
/// A clone is cheap and shares the original's types and attributes. Dialects, attachments and
/// options are copied, so set them up before making modules. Types and attributes stay until the
/// last clone and module is dropped, or until a [`sweep`](Self::sweep).
///
/// ```
/// use tessir_engine::{Context, Module};
///
/// let mut cx = Context::new();
/// cx.options.allow_unregistered_dialects = true;
/// let module = Module::parse(&cx, br#""my.op"() : () -> ()"#, &Default::default())?;
/// assert!(module.shares_storage_with(&cx));
/// # Ok::<(), tessir_engine::Error>(())
/// ```
#[derive(Clone)]
pub struct Context {
    pub(crate) storage: Arc<Storage>,
    registry: Arc<Registry>,
    /// A copy of the registry's, which takes one load less.
    pub(crate) attached: Filter,
    /// Switches that affect everything done with this context.
    pub options: ContextOptions,
}

/// Switches that affect everything done with a [`Context`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ContextOptions {
    /// Accept ops, types and attributes of dialects that are not registered. Off by default.
    pub allow_unregistered_dialects: bool,
    /// Spread large jobs over the current rayon pool. On by default.
    pub threading: bool,
    /// Show the op in a note on each error about an op. On by default.
    pub print_op_on_diagnostic: bool,
}

impl Context {
    /// A context that knows the builtin dialect only.
    pub fn new() -> Self {
        let options = ContextOptions {
            allow_unregistered_dialects: false,
            threading: true,
            print_op_on_diagnostic: true,
        };
        let mut context = Self {
            storage: Arc::default(),
            registry: Arc::default(),
            attached: Filter::default(),
            options,
        };
        context.register(&builtin::DIALECT);
        context
    }

    /// A context with the same dialects and options, and types and attributes of its own.
    pub fn fresh(&self) -> Self {
        Self { storage: Arc::default(), ..self.clone() }
    }

    /// Makes a dialect's ops, types and attributes known. Registering it again does nothing.
    ///
    /// # Panics
    ///
    /// If [`try_register`](Self::try_register) would fail.
    #[track_caller]
    pub fn register(&mut self, dialect: &'static Dialect) {
        if let Err(error) = self.edit_registry(|registry| registry.add(dialect)) {
            panic!("{error}");
        }
    }

    /// Like [`register`](Self::register), but changes nothing if another dialect has the same name,
    /// or if a declaration or an attachment is refused.
    pub fn try_register(&mut self, dialect: &'static Dialect) -> Result<(), DeclarationError> {
        self.edit_registry_or_keep(|registry| registry.add(dialect))
    }

    /// Adds to an op, a type or an attribute, for this context and the clones and modules that are
    /// made from it later. If its dialect is not registered yet, registering that checks it.
    pub fn attach(&mut self, attachment: Attachment) -> Result<(), DeclarationError> {
        self.edit_registry_or_keep(|registry| registry.attach(attachment))
    }

    fn edit_registry<R>(&mut self, edit: impl FnOnce(&mut Registry) -> R) -> R {
        let result = edit(Arc::make_mut(&mut self.registry));
        self.attached = self.registry.attachments.filter;
        result
    }

    fn edit_registry_or_keep(
        &mut self,
        edit: impl FnOnce(&mut Registry) -> Result<(), DeclarationError>,
    ) -> Result<(), DeclarationError> {
        let before = self.clone();
        self.edit_registry(edit).inspect_err(|_| *self = before)
    }

    pub(crate) fn attachments(&self) -> &Attachments {
        &self.registry.attachments
    }

    /// The registered dialects, ordered by name.
    pub fn dialects(&self) -> &[&'static Dialect] {
        self.registry.dialects()
    }

    /// The registered dialect with this name.
    pub fn dialect(&self, name: impl AsRef<[u8]>) -> Option<&'static Dialect> {
        // The first byte rules out most of them with no call.
        let is_it = |own: &[u8]| own.first() == name.as_ref().first() && own == name.as_ref();
        self.dialects().iter().copied().find(|dialect| is_it(dialect.name.as_bytes()))
    }

    /// The declaration of the registered op with this full name, such as `arith.addi`.
    pub fn op_def(&self, name: &str) -> Option<&'static OpDef> {
        self.registry.op(name)
    }

    /// Whether types and attributes of `other` are valid in this context.
    pub fn shares_storage_with(&self, other: &Context) -> bool {
        Arc::ptr_eq(&self.storage, &other.storage)
    }
}

impl Default for Context {
    fn default() -> Self {
        Self::new()
    }
}
