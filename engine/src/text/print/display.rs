//! Types, attributes and ops in messages.

use std::fmt;

use super::{PrintOptions, Printer};
use crate::attributes::Attr;
use crate::context::Context;
use crate::ir::{Ir, Op};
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

impl Op {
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
