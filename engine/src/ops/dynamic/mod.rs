//! Dialects that are defined at run time.
//!
//! These builders make the same declarations that a `static` holds. Each hook there is a plain
//! function, which finds its closure through the op, type or attribute that it is called for.

mod op;
mod parametric;

pub use op::DynamicOp;
pub(crate) use op::Hooks;
pub use parametric::Parametric;

use super::inlining::Inlining;
use super::{Attachment, DeclarationError, Dialect, OpDef};
use crate::attributes::{Attr, AttrDef};
use crate::ir::{Builder, Value};
use crate::types::{Type, TypeDef};

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn leak_str(text: impl Into<String>) -> &'static str {
    text.into().leak()
}

type ConstantHook = dyn Fn(&mut Builder<'_>, Attr, Type) -> Option<Value> + Send + Sync;

/// Builds a [`Dialect`] from strings and closures.
///
/// What these builders are given lives until the process ends, as a `static` does, even if it is
/// refused. So build a dialect once, and register it in any number of contexts.
///
/// ```
/// use tessir_engine::constraints::INTEGER;
/// use tessir_engine::{Arity, Context, DynamicDialect, DynamicOp, Module, Trait};
///
/// let source = DynamicOp::new("toy.source")
///     .result("value", Arity::One, INTEGER)
///     .format("attr-dict `:` type($value)")
///     .traits([Trait::Pure]);
/// let mut cx = Context::new();
/// cx.try_register(DynamicDialect::new("toy").op(source).build()?)?;
/// Module::parse(&cx, b"%0 = toy.source : i8", &Default::default())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct DynamicDialect {
    dialect: Dialect,
    ops: Vec<DynamicOp>,
    types: Vec<&'static TypeDef>,
    attributes: Vec<&'static AttrDef>,
    attachments: Vec<Attachment>,
    constant: Option<&'static ConstantHook>,
}

impl DynamicDialect {
    /// A dialect with nothing in it.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            dialect: Dialect::named(leak_str(name)),
            ops: Vec::new(),
            types: Vec::new(),
            attributes: Vec::new(),
            attachments: Vec::new(),
            constant: None,
        }
    }

    /// Adds an op.
    pub fn op(mut self, op: DynamicOp) -> Self {
        self.ops.push(op);
        self
    }

    /// Adds a type. [`Context::type_def`](crate::Context::type_def) finds it by its name.
    pub fn ty(mut self, ty: Parametric) -> Self {
        let (def, syntax) = ty.into_type();
        self.types.push(def);
        self.attach(syntax)
    }

    /// Adds an attribute. [`Context::attr_def`](crate::Context::attr_def) finds it by its name.
    pub fn attr(mut self, attr: Parametric) -> Self {
        let (def, syntax) = attr.into_attr();
        self.attributes.push(def);
        self.attach(syntax)
    }

    /// Adds to [`Dialect::attachments`].
    pub fn attach(mut self, attachment: Attachment) -> Self {
        self.attachments.push(attachment);
        self
    }

    /// Sets [`Dialect::inlining`].
    pub fn inlining(mut self, inlining: Inlining) -> Self {
        self.dialect.inlining = Some(inlining);
        self
    }

    /// Sets what does the work of [`Dialect::constant`].
    pub fn constant(
        mut self,
        hook: impl Fn(&mut Builder<'_>, Attr, Type) -> Option<Value> + Send + Sync + 'static,
    ) -> Self {
        self.constant = Some(leak(hook));
        self
    }

    /// The dialect, unless [`Dialect::check`] refuses it.
    pub fn build(self) -> Result<&'static Dialect, DeclarationError> {
        let ops: Vec<&OpDef> = self.ops.into_iter().map(|op| op.build(self.constant)).collect();
        let dialect = leak(Dialect {
            ops: leak([&*ops.leak()]),
            types: self.types.leak(),
            attributes: self.attributes.leak(),
            attachments: self.attachments.leak(),
            ..self.dialect
        });
        dialect.check().map(|()| dialect)
    }
}
