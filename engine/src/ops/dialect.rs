//! Declaring a dialect.

use super::inlining::Inlining;
use super::release::Release;
use super::{Attachment, Flags, OpDef};
use crate::attributes::{Attr, AttrDef, EnumDef, NamedAttr};
use crate::diagnostic::Result;
use crate::ir::{Block, Builder, Ir, Op, Value};
use crate::suggestion::suggestion;
use crate::types::{Type, TypeDef};

/// A namespace of ops, types and attributes, kept in a `static`.
///
/// ```
/// use tessir_engine::constraints::I64Attr;
/// use tessir_engine::{Context, Dialect, Module, define_ops};
///
/// define_ops! {
///     const OPS;
///
///     /// Waits for some cycles.
///     pub struct Wait = "toy.wait" {
///         attributes: { cycles: I64Attr },
///         format: "$cycles attr-dict",
///         traits: [],
///     }
/// }
///
/// static TOY: Dialect = Dialect { ops: &[OPS], ..Dialect::named("toy") };
///
/// let mut cx = Context::new();
/// cx.register(&TOY);
/// let mut module = Module::parse(&cx, b"toy.wait 3", &Default::default())?;
/// Wait::build(&mut module.builder(), 4);
/// assert_eq!(module.all::<Wait>().iter().map(|op| op.cycles(&module)).sum::<i64>(), 7);
/// # Ok::<(), tessir_engine::Error>(())
/// ```
pub struct Dialect {
    /// The prefix of every name in the dialect.
    pub name: &'static str,
    /// The ops, in the groups that [`define_ops!`](crate::define_ops) lists.
    pub ops: &'static [&'static [&'static OpDef]],
    /// The dialects whose ops its folds and patterns make. They are registered with it.
    pub dependencies: &'static [&'static Dialect],
    /// Whether MLIR's dialect of this name has more in it. An unknown op or type is then reported
    /// as not supported.
    pub is_partial: bool,
    /// The types.
    pub types: &'static [&'static TypeDef],
    /// The attributes, other than enums.
    pub attributes: &'static [&'static AttrDef],
    /// The enums that are attributes of their own.
    pub enums: &'static [&'static EnumDef],
    /// What registering the dialect adds to ops, types and attributes of any dialect.
    pub attachments: &'static [Attachment],
    /// Whether each op's declaration is checked when the op is first used, and not when the dialect
    /// is registered. That saves start-up time for a large dialect whose tests call
    /// [`check`](Self::check).
    pub is_checked_lazily: bool,
    /// Makes the constant op for what one of the dialect's ops folded to, if it can.
    pub constant: fn(&mut Builder<'_>, Attr, Type) -> Option<Value>,
    /// Makes an unconditional branch, to stand for one of the dialect's terminators.
    pub branch: Option<fn(&mut Builder<'_>, Block, &[Value])>,
    /// How its ops take part in inlining. Without this, they never do.
    pub inlining: Option<Inlining>,
    /// Checks an attribute that is named `dialect.something`, on any op.
    pub verify_op_attr: fn(Op, &Ir, NamedAttr) -> Result,
    /// Checks such an attribute on a function's argument, given by position.
    pub verify_argument_attr: fn(Op, &Ir, usize, NamedAttr) -> Result,
    /// Checks such an attribute on a function's result, given by position.
    pub verify_result_attr: fn(Op, &Ir, usize, NamedAttr) -> Result,
    /// The older releases whose spellings are also read, newest first.
    pub older_releases: &'static [Release],
}

impl Dialect {
    /// A dialect with nothing in it, to fill in with `..Dialect::named(name)`.
    pub const fn named(name: &'static str) -> Self {
        Self {
            name,
            ops: &[],
            dependencies: &[],
            is_partial: false,
            types: &[],
            attributes: &[],
            enums: &[],
            attachments: &[],
            is_checked_lazily: false,
            constant: |_, _, _| None,
            branch: None,
            inlining: None,
            verify_op_attr: |_, _, _| Ok(()),
            verify_argument_attr: |_, _, _, _| Ok(()),
            verify_result_attr: |_, _, _, _| Ok(()),
            older_releases: &[],
        }
    }

    /// The declaration of each op.
    pub fn op_defs(&self) -> impl Iterator<Item = &'static OpDef> + use<> {
        self.ops.iter().copied().flatten().copied()
    }

    pub(crate) fn type_names(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.types.iter().map(|def| def.name)
    }

    pub(crate) fn attr_names(&self) -> impl Iterator<Item = &'static str> + Clone {
        let enums = self.enums.iter().filter_map(|def| def.attr_name());
        self.attributes.iter().map(|def| def.name).chain(enums)
    }

    /// What to add to a message about an op that the dialect lacks.
    #[cold]
    pub(crate) fn suggest_op(&self, name: &str) -> String {
        suggestion(name, self.op_defs().map(|def| def.name))
    }

    /// The message for an op that a [partial](Self::is_partial) dialect lacks.
    #[cold]
    pub(crate) fn unsupported_op(&self, name: &str) -> String {
        let mut ops: Vec<_> = self.op_defs().map(|def| &def.name[self.name.len() + 1..]).collect();
        ops.sort_unstable();
        format!(
            "'{name}' is not supported; the supported {} ops are: {}{}",
            self.name,
            ops.join(", "),
            self.suggest_op(name)
        )
    }
}

impl crate::Context {
    /// The declaration of the registered type with this full name, such as `spirv.ptr`.
    pub fn type_def(&self, name: &str) -> Option<&'static TypeDef> {
        self.dialect_of(name.as_bytes())?.types.iter().copied().find(|def| def.name == name)
    }

    /// The declaration of the registered attribute with this full name, unless it is an enum.
    pub fn attr_def(&self, name: &str) -> Option<&'static AttrDef> {
        self.dialect_of(name.as_bytes())?.attributes.iter().copied().find(|def| def.name == name)
    }

    /// The registered dialect that a name such as `spirv.target_env` has as its prefix.
    pub(crate) fn dialect_of(&self, name: &[u8]) -> Option<&'static Dialect> {
        self.dialect(&name[..name.iter().position(|&byte| byte == b'.')?])
    }
}

impl Op {
    /// Fails if the op was built in a context without its dialect, which could not read its text.
    pub(crate) fn check_registered(self, ir: &Ir, def: &OpDef) -> Result {
        let dialect = def.dialect();
        let message = format_args!(
            "was built in a context that lacks the dialect '{dialect}'; pass that to \
             `Context::register` before making the module"
        );
        self.require(ir, ir.dialect(dialect).is_some() || def.has(Flags::UNREGISTERED), message)
    }
}
