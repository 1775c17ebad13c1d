//! Attributes, other than those with a file of their own.

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::{Parser, Position};
use crate::attributes::{Attr, AttrKind, NamedAttr, NamedAttrs};
use crate::diagnostic::Result;
use crate::types::{DYNAMIC, Shape, Type};

/// A dictionary with more entries than this finds repeated keys with a table.
const FEW_ENTRIES: usize = 32;

impl Parser<'_> {
    /// Reads an attribute.
    pub fn attr(&mut self) -> Result<Attr> {
        self.attr_of_type(None)
    }

    /// Reads an attribute. If `ty` is given, the text leaves out the `: type` of a number, a string
    /// or elements. Other attributes ignore it.
    pub fn attr_of_type(&mut self, ty: Option<Type>) -> Result<Attr> {
        if self.at_keyword("array") {
            return self.remembering(|parser| &mut parser.attr_spellings, Self::dense_array);
        }
        if let Some(attr) = self.optional_attr(ty)? {
            return Ok(attr);
        }
        match self.peek_keyword() {
            Some(b"strided") => self.strided_layout(),
            Some(b"distinct") => self.nested(|parser| parser.distinct(ty)),
            _ => Err(self.wrong_token("expected attribute value")),
        }
    }

    /// Reads an attribute if one is next. As in MLIR, `array`, `strided` and `distinct` do not
    /// count as the start of one.
    pub fn optional_attr(&mut self, ty: Option<Type>) -> Result<Option<Attr>> {
        let attr = match self.peek() {
            b'0'..=b'9' => self.number_attr(ty),
            b'-' if self.at("-") => self.number_attr(ty),
            b'"' => self.string_attr(ty),
            b'@' => self.symbol_ref(),
            b'[' => self.nested(Self::array),
            b'{' if self.at("{") => self.nested(Self::dictionary),
            b'#' if !self.at("#-}") => self.alias_or_dialect_attr(ty),
            _ => match self.peek_keyword() {
                Some(b"true") => self.constant("true", Attr::TRUE),
                Some(b"false") => self.constant("false", Attr::FALSE),
                Some(b"unit") => self.constant("unit", Attr::UNIT),
                Some(b"dense") => self.dense_elements(ty),
                Some(b"sparse") => self.sparse_elements(ty),
                Some(b"dense_resource") => self.dense_resource(ty),
                Some(b"affine_map") => self.affine_map(),
                Some(b"affine_set") => self.integer_set(),
                Some(b"loc") => self.inline_location().map(|location| location.to_attr(self.cx)),
                _ => return Ok(self.optional_type()?.map(|ty| Attr::from_type(self.cx, ty))),
            },
        };
        attr.map(Some)
    }

    /// Reads `{name = value, name}`, and appends the entries in the order they are written.
    pub fn attr_dict(&mut self, entries: &mut NamedAttrs) -> Result {
        let (first, mut many_names) = (entries.len(), HashSet::new());
        self.bracketed("{}", " in attribute dictionary", |parser| {
            let at = parser.position();
            let name = parser.entry_name(at)?;
            let earlier = &entries[first..];
            let repeated = earlier.iter().take(FEW_ENTRIES).any(|entry| entry.name == name)
                || earlier.len() >= FEW_ENTRIES && !many_names.insert(name);
            if repeated {
                let name = name.as_text(parser.cx).unwrap_or_default();
                let message = format_args!("duplicate key '{name}' in dictionary attribute");
                return Err(parser.error_at(at, message));
            }
            let value = if parser.eat("=") { parser.value_of_entry(name)? } else { Attr::UNIT };
            entries.push(NamedAttr { name, value });
            Ok(())
        })
    }

    fn entry_name(&mut self, at: Position) -> Result<Attr> {
        match self.optional_keyword_or_string()? {
            None => Err(self.wrong_token("expected attribute name")),
            Some(name) if name.is_empty() => {
                Err(self.error_at(at, "expected valid attribute name"))
            }
            Some(name) => Ok(self.key_now(&name)),
        }
    }

    fn constant(&mut self, keyword: &str, attr: Attr) -> Result<Attr> {
        self.advance(keyword.len());
        Ok(attr)
    }

    /// Takes `keyword`, which is next, and the `<` after it.
    pub(super) fn open_attr(&mut self, keyword: &str) -> Result {
        self.advance(keyword.len());
        self.expect_or("<", format_args!("expected '<' after '{keyword}'"))
    }

    /// The type that the caller gave, or else the one after a colon, if there is one.
    pub(super) fn given_or_optional_type(&mut self, given: Option<Type>) -> Result<Option<Type>> {
        if given.is_some() { Ok(given) } else { self.optional_colon_type() }
    }

    fn string_attr(&mut self, ty: Option<Type>) -> Result<Attr> {
        let text = self.string()?;
        let ty = self.given_or_optional_type(ty)?.filter(|&ty| ty != Type::NONE);
        Ok(Attr::new(self.cx, AttrKind::String(&text, ty)))
    }

    /// Reads `@root`, or `@root::@nested`.
    pub fn symbol_ref(&mut self) -> Result<Attr> {
        let (root, mut nested) = (self.symbol_name()?, SmallVec::<[Attr; 4]>::new());
        while self.at(":") {
            let colon = self.position();
            self.advance(1);
            if !self.eat(":") {
                self.seek(colon);
                break;
            }
            let (at, name) = (self.position(), self.optional_symbol_name()?);
            let missing = || self.error_at(at, "expected nested symbol reference identifier");
            nested.push(name.ok_or_else(missing)?);
        }
        Ok(Attr::new(self.cx, AttrKind::SymbolRef { root, nested: &nested }))
    }

    fn array(&mut self) -> Result<Attr> {
        self.advance(1);
        let mut elements = SmallVec::<[Attr; 8]>::new();
        self.list_until("]", |parser| parser.attr().map(|attr| elements.push(attr)))?;
        Ok(Attr::array(self.cx, &elements))
    }

    fn dictionary(&mut self) -> Result<Attr> {
        let mut entries = NamedAttrs::new();
        self.attr_dict(&mut entries)?;
        Ok(Attr::dictionary(self.cx, &entries))
    }

    fn strided_layout(&mut self) -> Result<Attr> {
        self.open_attr("strided")?;
        let (mut strides, mut offset) = (Shape::new(), 0);
        self.bracketed("[]", "", |parser| parser.stride().map(|stride| strides.push(stride)))?;
        if !self.eat(">") {
            self.expect(",")?;
            if !self.eat_keyword("offset") {
                return Err(self.wrong_token("expected 'offset' after comma"));
            }
            self.expect_or(":", "expected ':' after 'offset'")?;
            offset = self.stride()?;
            self.expect(">")?;
        }
        Ok(Attr::new(self.cx, AttrKind::Strided { offset, strides: &strides }))
    }

    fn stride(&mut self) -> Result<i64> {
        if self.eat("?") {
            return Ok(DYNAMIC);
        }
        let (at, sign) = (self.position(), if self.eat("-") { -1 } else { 1 });
        let Some(magnitude) = self.optional_unsigned::<i64>() else {
            self.seek(at);
            return Err(self.error("expected a 64-bit signed integer or '?'"));
        };
        Ok(sign * magnitude)
    }
}
