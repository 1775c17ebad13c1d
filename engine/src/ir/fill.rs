//! Filling a region with a closure.

use super::{Builder, InsertPoint, Region, Value};
use crate::diagnostic::Result;
use crate::types::Type;

/// What a closure that fills a region returns: nothing, or a [`Result`] if it can fail. The function
/// that takes the closure then returns its op, or a `Result` of that.
pub trait Filled: Sized {
    /// `T`, or `Result<T>`.
    type With<T>;

    /// Goes on with `next`, unless this is a failure.
    fn and_fill(self, next: impl FnOnce() -> Self) -> Self;

    /// Gives `op`, unless this is a failure.
    fn with<T>(self, op: T) -> Self::With<T>;
}

impl Filled for () {
    type With<T> = T;

    fn and_fill(self, next: impl FnOnce()) {
        next();
    }

    fn with<T>(self, op: T) -> T {
        op
    }
}

impl Filled for Result {
    type With<T> = Result<T>;

    fn and_fill(self, next: impl FnOnce() -> Self) -> Self {
        self.and_then(|()| next())
    }

    fn with<T>(self, op: T) -> Result<T> {
        self.map(|()| op)
    }
}

impl Builder<'_> {
    /// Adds a block at the end of `region`, and calls `fill` with a builder there and the block's
    /// arguments. This builder stays where it is.
    ///
    /// ```
    /// use tessir_engine::builtin::ModuleOp;
    /// use tessir_engine::{Builder, Context, Filled, Module};
    ///
    /// fn named<R: Filled>(b: &mut Builder, name: &str, fill: impl FnOnce(&mut Builder) -> R) -> R::With<ModuleOp> {
    ///     let op = ModuleOp::build(b).set_sym_name(b, name);
    ///     b.fill(op.body(b), &[], |b, _| fill(b)).with(op)
    /// }
    ///
    /// let mut module = Module::new(&Context::new());
    /// let outer = named(&mut module.builder(), "outer", |b| _ = named(b, "inner", |_| {}));
    /// assert_eq!(outer.display(&module).to_string(), "module @outer {\n  module @inner {\n  }\n}");
    /// ```
    #[track_caller]
    pub fn fill<R>(
        &mut self,
        region: Region,
        argument_types: &[Type],
        fill: impl FnOnce(&mut Builder<'_>, &[Value]) -> R,
    ) -> R {
        let block = self.append_block_with(region, argument_types);
        let arguments = block.arguments(self).to_vec();
        fill(&mut self.at(InsertPoint::End(block)), &arguments)
    }
}
