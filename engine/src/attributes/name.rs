//! The names of symbols, as callers pass them.

use crate::attributes::{Attr, AttrKind};
use crate::context::Context;

/// The name of a symbol: text without the `@`, or the string attribute that the IR keeps it as.
///
/// ```
/// use tessir_engine::{Attr, Context};
///
/// let cx = Context::new();
/// let stored = Attr::string(&cx, "main");
/// assert_eq!(Attr::symbol_ref(&cx, "main"), Attr::symbol_ref(&cx, stored));
/// ```
pub trait IntoName {
    /// The string attribute.
    fn into_name(self, cx: &Context) -> Attr;
}

impl IntoName for Attr {
    #[inline(always)]
    fn into_name(self, _: &Context) -> Attr {
        self
    }
}

impl<Text: AsRef<[u8]> + ?Sized> IntoName for &Text {
    fn into_name(self, cx: &Context) -> Attr {
        Attr::string(cx, self)
    }
}

impl IntoName for String {
    fn into_name(self, cx: &Context) -> Attr {
        Attr::string(cx, self)
    }
}

/// What the setter of a name that can be absent takes: [any name](IntoName), or an `Option<Attr>`.
pub trait IntoOptionalName {
    /// The string attribute, if there is a name.
    fn into_optional_name(self, cx: &Context) -> Option<Attr>;
}

impl<Name: IntoName> IntoOptionalName for Name {
    fn into_optional_name(self, cx: &Context) -> Option<Attr> {
        Some(self.into_name(cx))
    }
}

impl IntoOptionalName for Option<Attr> {
    fn into_optional_name(self, _: &Context) -> Option<Attr> {
        self
    }
}

impl Attr {
    /// `@name`
    pub fn symbol_ref(cx: &Context, name: impl IntoName) -> Attr {
        Attr::new(cx, AttrKind::SymbolRef { root: name.into_name(cx), nested: &[] })
    }

    /// `@outer::@inner`, with any number of `inner` names.
    pub fn nested_symbol_ref(
        cx: &Context,
        outer: impl IntoName,
        inner: impl IntoIterator<Item: IntoName>,
    ) -> Attr {
        let nested: Vec<Attr> = inner.into_iter().map(|name| name.into_name(cx)).collect();
        Attr::new(cx, AttrKind::SymbolRef { root: outer.into_name(cx), nested: &nested })
    }
}
