//! Types, attributes and ops in messages.

use std::fmt;

use super::{PrintOptions, Printer};
use crate::attributes::Attr;
use crate::context::Context;
use crate::ir::{Ir, Module, Op};
use crate::types::Type;

fn display(cx: &Context, print: impl Fn(&mut Printer<'_>)) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let options = PrintOptions::default();
        let mut printer = Printer { is_message: true, ..Printer::without_aliases(cx, &options) };
        print(&mut printer);
        f.pad(&String::from_utf8_lossy(&printer.out))
    })
}

impl Type {
    /// The type's text, without aliases.
    pub fn display(self, cx: &Context) -> impl fmt::Display {
        display(cx, move |printer| printer.ty(self))
    }
}

impl Attr {
    /// The attribute's text, without aliases. A location is cut short after 1 MiB.
    pub fn display(self, cx: &Context) -> impl fmt::Display {
        display(cx, move |printer| printer.attr(self))
    }
}

/// The module's text.
impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Op {
    /// The op's text, without aliases or a final newline. The op can be invalid, or in no block.
    ///
    /// Its values have the names that they have in their function, so this takes time in proportion
    /// to that. [`to_text`](Self::to_text) takes options.
    ///
    /// ```
    /// use tessir_engine::{Context, Module};
    ///
    /// let text = b"%one = builtin.unrealized_conversion_cast to i32";
    /// let module = Module::parse(&Context::new(), text, &Default::default())?;
    /// let op = module.body().first_op(&module).unwrap();
    /// assert_eq!(op.display(&module).to_string(), "%0 = unrealized_conversion_cast to i32");
    /// # Ok::<(), tessir_engine::Error>(())
    /// ```
    #[track_caller]
    pub fn display(self, ir: &Ir) -> impl fmt::Display {
        self.def(ir);
        fmt::from_fn(move |f| {
            let options = PrintOptions { local_scope: true, ..PrintOptions::default() };
            f.pad(&String::from_utf8_lossy(&self.to_text(ir, &options)))
        })
    }

    /// The op as messages show it: in the generic form, which is safe for invalid ops.
    pub(crate) fn text_for_message(self, ir: &Ir) -> String {
        let options = PrintOptions {
            generic: true,
            local_scope: true,
            elide_elements_above: Some(16),
            ..PrintOptions::default()
        };
        String::from_utf8_lossy(&self.to_text(ir, &options)).into_owned()
    }
}
