//! Why something cannot be converted.

use std::borrow::Cow;

use crate::context::Context;
use crate::diagnostic::Severity;
use crate::types::Type;

/// What a pattern returns, and what the steps of one return.
pub type Outcome<T = ()> = Result<T, Reason>;

/// Why a pattern does not apply, or why a type has no conversion. It becomes a note if the
/// conversion fails.
///
/// Any string is one, so a pattern can match with `.ok_or("the shape is dynamic")?`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Reason {
    text: Cow<'static, str>,
    /// The type that has no conversion. It is printed only if the reason is reported.
    ty: Option<Type>,
    pub(super) severity: Severity,
}

impl Reason {
    /// A reason that is reported as an error of its own, instead of as a note.
    pub fn error(text: impl Into<Cow<'static, str>>) -> Self {
        Self { text: text.into(), ty: None, severity: Severity::Error }
    }

    /// A reason that is reported as a remark of its own, and as a note too.
    pub fn remark(text: impl Into<Cow<'static, str>>) -> Self {
        Self { text: text.into(), ty: None, severity: Severity::Remark }
    }

    /// This, as the reason why `ty` has no conversion. It goes on naming a part of `ty` if it does.
    pub(super) fn about(self, ty: Type) -> Self {
        Self { ty: self.ty.or(Some(ty)), ..self }
    }

    /// The reason in words.
    pub fn message(&self, cx: &Context) -> String {
        match self.ty {
            Some(ty) => format!("type '{}' has no conversion: {}", ty.display(cx), self.text),
            None => self.text.to_string(),
        }
    }
}

impl From<&'static str> for Reason {
    fn from(text: &'static str) -> Self {
        Self { text: text.into(), ty: None, severity: Severity::Note }
    }
}

impl From<String> for Reason {
    fn from(text: String) -> Self {
        Self { text: text.into(), ty: None, severity: Severity::Note }
    }
}
