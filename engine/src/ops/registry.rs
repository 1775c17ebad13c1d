//! The registered dialects, their ops by name, and what is attached to them.

use std::sync::Arc;

use string_interner::backend::StringBackend;
use string_interner::{StringInterner, Symbol};

use super::{Attachment, Attachments, BUILTIN_TYPES, DeclarationError, Dialect, Filter, OpDef};
use crate::context::Context;

/// All that a context holds of declarations. Only this module looks inside.
#[derive(Clone, Default)]
pub(crate) struct Registered {
    registry: Arc<Registry>,
    /// A copy of the registry's, which takes one load less.
    pub(super) attached: Filter,
}

/// A registry that is shared is copied before it changes, so one address means one content.
impl PartialEq for Registered {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.registry, &other.registry)
    }
}

/// Dialects.
impl Context {
    /// Makes a dialect's ops, types and attributes known, and those of its
    /// [dependencies](Dialect::dependencies). Registering it again does nothing.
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
        let result = edit(Arc::make_mut(&mut self.dialects.registry));
        self.dialects.attached = self.dialects.registry.attachments.filter;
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
        &self.dialects.registry.attachments
    }

    /// The registered dialects, ordered by name.
    pub fn dialects(&self) -> &[&'static Dialect] {
        self.dialects.registry.dialects()
    }

    /// The registered dialect with this name.
    pub fn dialect(&self, name: impl AsRef<[u8]>) -> Option<&'static Dialect> {
        // The first byte rules out most of them with no call.
        let is_it = |own: &[u8]| own.first() == name.as_ref().first() && own == name.as_ref();
        self.dialects().iter().copied().find(|dialect| is_it(dialect.name.as_bytes()))
    }

    /// The declaration of the registered op with this full name, such as `arith.addi`.
    pub fn op_def(&self, name: &str) -> Option<&'static OpDef> {
        self.dialects.registry.op(name)
    }
}

#[derive(Clone)]
struct Registry {
    dialects: Vec<&'static Dialect>,
    op_names: StringInterner<StringBackend>,
    /// Indexed by the symbols of `op_names`.
    ops: Vec<&'static OpDef>,
    pub attachments: Attachments,
    /// The attachments that wait for their dialect, oldest first.
    pending: Vec<Attachment>,
}

impl Default for Registry {
    /// Has room for the built-in dialects, since every run of a tool registers them.
    fn default() -> Self {
        Self {
            dialects: Vec::new(),
            op_names: StringInterner::with_capacity(1500),
            ops: Vec::new(),
            attachments: Attachments::default(),
            pending: Vec::new(),
        }
    }
}

/// After an error, a registry is fit only to be dropped.
impl Registry {
    pub fn add(&mut self, dialect: &'static Dialect) -> Result<(), DeclarationError> {
        match self.position_of(dialect.name) {
            Ok(at) if std::ptr::eq(self.dialects[at], dialect) => return Ok(()),
            Ok(_) => {
                return Err(DeclarationError::new(dialect.name, "is the name of two dialects"));
            }
            Err(at) => self.dialects.insert(at, dialect),
        }
        if !dialect.is_checked_lazily {
            dialect.check()?;
        }
        for def in dialect.op_defs() {
            if self.op_names.get_or_intern_static(def.name).to_usize() != self.ops.len() {
                return Err(DeclarationError::new(def.name, "is the name of two ops"));
            }
            self.ops.push(def);
        }
        dialect.dependencies.iter().try_for_each(|it| self.add(it))?;
        let pending = std::mem::take(&mut self.pending);
        pending.iter().chain(dialect.attachments).try_for_each(|&it| self.attach(it))
    }

    pub fn attach(&mut self, attachment: Attachment) -> Result<(), DeclarationError> {
        let name = attachment.target();
        let Some((prefix, _)) = name.split_once('.') else {
            return Err(DeclarationError::new(name, "does not start with the name of a dialect"));
        };
        let Ok(at) = self.position_of(prefix) else {
            self.pending.push(attachment);
            return Ok(());
        };
        let unknown = |what| {
            DeclarationError::new(name, format!("is not {what}, so nothing can be attached to it"))
        };
        let (dialect, def) = (self.dialects[at], self.op(name));
        let def = || def.ok_or_else(|| unknown("an op"));
        match attachment {
            Attachment::Trait(_, added) => self.attachments.add_trait(def()?, added),
            Attachment::Interface(_, added) => self.attachments.add_interface(def()?, added),
            Attachment::Pattern(_, added) => {
                def().map(|it| self.attachments.add_pattern(it, added))
            }
            Attachment::TypeInterface(_, added)
                if BUILTIN_TYPES.contains(&name) || dialect.type_names().any(|it| it == name) =>
            {
                self.attachments.types.add(name, added)
            }
            Attachment::TypeInterface(..) => Err(unknown("a type")),
            Attachment::AttrInterface(_, added) if dialect.attr_names().any(|it| it == name) => {
                self.attachments.attrs.add(name, added)
            }
            Attachment::AttrInterface(..) => Err(unknown("a dialect's attribute")),
        }
    }

    fn position_of(&self, dialect: &str) -> Result<usize, usize> {
        self.dialects.binary_search_by_key(&dialect, |known| known.name)
    }

    pub fn dialects(&self) -> &[&'static Dialect] {
        &self.dialects
    }

    pub fn op(&self, name: &str) -> Option<&'static OpDef> {
        self.op_names.get(name).map(|symbol| self.ops[symbol.to_usize()])
    }
}
