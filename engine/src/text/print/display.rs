//! Types and attributes in messages.
impl crate::Attr {
    /// The attribute's text.
    pub fn display(self, _cx: &crate::Context) -> impl std::fmt::Display { format!("{self:?}") }
}
