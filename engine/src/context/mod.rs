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
mod spares;
mod storage;
mod sweep;
mod uniquer;

use std::sync::Arc;

pub(crate) use id::Id;
pub(crate) use in_order::InOrder;
pub(crate) use spares::Spare;
pub(crate) use storage::Contents;
pub use sweep::Footprint;

use crate::ops::registry::Registered;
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
    pub(crate) dialects: Registered,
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
    /// A context that knows no dialect.
    pub(crate) fn empty() -> Self {
        let options = ContextOptions {
            allow_unregistered_dialects: false,
            threading: true,
            print_op_on_diagnostic: true,
        };
        Self { storage: Arc::default(), dialects: Registered::default(), options }
    }

    /// A context with the same dialects and options, and types and attributes of its own.
    pub fn fresh(&self) -> Self {
        Self { storage: Arc::default(), ..self.clone() }
    }

    /// Whether types and attributes of `other` are valid in this context.
    pub fn shares_storage_with(&self, other: &Context) -> bool {
        Arc::ptr_eq(&self.storage, &other.storage)
    }
}
