//! Types and attributes that start with `!` or `#`: aliases, and those of dialects.
//!
//! `!dialect.name<...>` and `!dialect<name<...>>` are the same type. Either way its extent is found
//! first, by matching brackets, so that the text of an unregistered dialect can be kept unread.

use smallvec::SmallVec;

use super::hints::dialect_hint;
use super::{Parser, Position, is_keyword};
use crate::attributes::{Attr, AttrKind, Element};
use crate::depth::MAX_NESTING;
use crate::diagnostic::{Error, Result};
use crate::ops::Dialect;
use crate::types::{Type, TypeKind};

/// One level of a dialect's type or attribute can open several brackets.
const MAX_OPEN_BRACKETS: usize = 8 * MAX_NESTING as usize;

const UNREGISTERED: &str = "created with unregistered dialect. If this is intended, please call \
    allowUnregisteredDialects() on the MLIRContext, or use -allow-unregistered-dialect with the \
    MLIR opt tool used";

/// The text of a dialect's type or attribute.
struct Symbol<'a> {
    dialect: &'a [u8],
    /// What the dialect reads: `name<...>`.
    data: &'a [u8],
    data_at: Position,
    /// Where errors about the whole symbol point.
    at: Position,
}

/// Whether `name` is what follows the dialect's prefix in `full_name`.
fn is_named(dialect: &Dialect, full_name: &str, name: &[u8]) -> bool {
    full_name.as_bytes().get(dialect.name.len() + 1..) == Some(name)
}

fn text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

impl<'a> Parser<'a> {
    /// The identified types whose bodies are being read, outermost first.
    pub fn open_types(&self) -> &[Type] {
        &self.open_types
    }

    /// Runs `body` with `ty` among the [`open_types`](Self::open_types), so that the hook of a
    /// recursive type can tell a reference to it from a definition.
    pub fn inside_type<T>(&mut self, ty: Type, body: impl FnOnce(&mut Self) -> T) -> T {
        self.open_types.push(ty);
        let result = body(self);
        self.open_types.pop();
        result
    }

    /// Whether `name`, which is next, is the use of an alias.
    pub(super) fn is_alias(&self, name: &[u8]) -> bool {
        !name.contains(&b'.') && !self.has_body(name)
    }

    fn has_body(&self, name: &[u8]) -> bool {
        self.byte(self.offset + name.len()) == b'<'
    }

    pub(super) fn alias_or_dialect_type(&mut self) -> Result<Type> {
        let name = self.peek_alias()?;
        if self.has_body(name) {
            return self.remembering_type(Self::dialect_type);
        }
        if !self.is_alias(name) {
            return self.nested(Self::dialect_type);
        }
        match self.take_alias(name)? {
            Element::Type(ty) => Ok(ty),
            _ => unreachable!("an alias that starts with `!` stands for a type"),
        }
    }

    pub(super) fn alias_or_dialect_attr(&mut self, ty: Option<Type>) -> Result<Attr> {
        let (cx, name) = (self.cx, self.peek_alias()?);
        let attr = match self.is_alias(name) {
            true => self.take_alias(name).map(|value| self.aliased_attr(value))?,
            false => self.nested(|parser| parser.dialect_attr(ty))?,
        };
        match ty.and_then(|expected| Some((expected, attr.ty(cx)?))) {
            Some((expected, found)) if expected != found => Err(self.error(format_args!(
                "attribute type different than expected: expected '{}', but got '{}'",
                expected.display(cx),
                found.display(cx)
            ))),
            _ => Ok(attr),
        }
    }

    pub(super) fn aliased_attr(&self, value: Element) -> Attr {
        match value {
            Element::Attr(attr) => attr,
            Element::Location(location) => location.to_attr(self.cx),
            Element::Type(_) => unreachable!("an alias that starts with `#` is not a type"),
        }
    }

    fn dialect_type(&mut self) -> Result<Type> {
        let symbol = self.symbol()?;
        let Symbol { dialect, data, .. } = symbol;
        let Some(dialect) = self.dialect_named(dialect) else {
            self.check_opaque(&symbol, || {
                format!("`!\"{}\"<\"{}\">` type", text(dialect), text(data))
            })?;
            return Ok(Type::new(self.cx, TypeKind::Opaque { dialect, data }));
        };
        if dialect.types.is_empty() {
            return Err(self.no_hook(&symbol, "type"));
        }
        self.reread(&symbol, |parser, at, name| {
            match dialect.types.iter().find(|def| is_named(dialect, def.name, name)) {
                Some(def) => parser.declared(def.name, def.parse),
                None if dialect.is_partial => {
                    let message = format!("'!{}.{}' is not supported", dialect.name, text(name));
                    Err(parser.error_at(at, message))
                }
                // The two spaces are MLIR's.
                None => Err(parser.unknown_name(at, dialect, " type", name)),
            }
        })
    }

    fn dialect_attr(&mut self, ty: Option<Type>) -> Result<Attr> {
        let symbol = self.symbol()?;
        let Symbol { dialect, data, .. } = symbol;
        let ty = self.optional_colon_type()?.or(ty).filter(|&ty| ty != Type::NONE);
        let cx = self.cx;
        let Some(dialect) = self.dialect_named(dialect) else {
            self.check_opaque(&symbol, || {
                let ty = ty.unwrap_or(Type::NONE).display(cx);
                format!("#\"{}\"<\"{}\"> : '{ty}' attribute", text(dialect), text(data))
            })?;
            return Ok(Attr::new(cx, AttrKind::Opaque { dialect, data, ty }));
        };
        if dialect.attributes.is_empty() && dialect.enums.is_empty() {
            return Err(self.no_hook(&symbol, "attribute"));
        }
        self.reread(&symbol, |parser, at, name| {
            let is_it = |full_name| is_named(dialect, full_name, name);
            if let Some(def) = dialect.attributes.iter().find(|def| is_it(def.name)) {
                return parser.declared(def.name, def.parse);
            }
            match dialect.enums.iter().find(|def| def.attr_name().is_some_and(is_it)) {
                Some(def) => parser.enum_body(def),
                None => Err(parser.unknown_name(at, dialect, "attribute", name)),
            }
        })
    }

    /// Reads the type or attribute `name` with its declaration's hook.
    pub(super) fn declared<T>(
        &mut self,
        name: &'static str,
        parse: fn(&mut Parser<'_>) -> Result<T>,
    ) -> Result<T> {
        self.declaration = name;
        parse(self)
    }

    /// Goes back to read the name in `symbol`, and the rest with `read`, then returns here.
    fn reread<T>(
        &mut self,
        symbol: &Symbol<'_>,
        read: impl FnOnce(&mut Self, Position, &[u8]) -> Result<T>,
    ) -> Result<T> {
        let end = self.position();
        self.seek(symbol.data_at);
        self.advance(0);
        let (at, name) = (self.position(), self.keyword()?);
        let value = read(self, at, name)?;
        self.seek(end);
        Ok(value)
    }

    /// Takes the text of a dialect's type or attribute.
    fn symbol(&mut self) -> Result<Symbol<'a>> {
        let (start, name) = (self.position(), self.peek_alias()?);
        let (name_start, name_end) = (self.offset + 1, self.offset + name.len());
        let has_body = self.has_body(name);
        self.advance(name.len());
        let end = if has_body { self.end_of_body()? } else { name_end };
        if has_body {
            self.seek(Position(end as u32));
            self.advance(0);
        }
        let dot = memchr::memchr(b'.', &name[1..]).map(|at| name_start + at);
        let data = dot.map_or(name_end + 1..end - 1, |dot| dot + 1..end);
        let data_at = Position(data.start as u32);
        Ok(Symbol {
            dialect: &self.text[name_start..dot.unwrap_or(name_end)],
            data: &self.text[data],
            data_at,
            at: if dot.is_some() { data_at } else { start },
        })
    }

    /// The offset after the `>` that matches the `<` that is next.
    fn end_of_body(&mut self) -> Result<usize> {
        if let Ok(known) = self.bodies.binary_search_by_key(&self.offset, |body| body.start) {
            return Ok(self.bodies[known].end);
        }
        self.bodies.clear();
        self.scan_body().inspect_err(|_| self.bodies.clear())
    }

    /// Finds that offset, and notes it for each body in this one.
    fn scan_body(&mut self) -> Result<usize> {
        // Each open bracket, with how many bodies start before it.
        let mut open = SmallVec::<[(u8, usize); 16]>::from_slice(&[(b'<', 0)]);
        let mut offset = self.offset + 1;
        self.bodies.push(self.offset..0);
        // MLIR points at the last string in the body, if there is one.
        let mut blamed = self.position();
        while let Some(&(innermost, body)) = open.last() {
            match (innermost, self.byte(offset)) {
                (_, b'<' | b'[' | b'(' | b'{') if open.len() == MAX_OPEN_BRACKETS => {
                    return Err(self.too_deep());
                }
                (_, bracket @ (b'<' | b'[' | b'(' | b'{')) => {
                    open.push((bracket, self.bodies.len()));
                    self.bodies.extend((bracket == b'<').then_some(offset..0));
                }
                (b'<', b'>') => {
                    self.bodies[body].end = offset + 1;
                    open.pop();
                }
                (b'[', b']') | (b'(', b')') | (b'{', b'}') => _ = open.pop(),
                (_, b'>' | b']' | b')' | b'}' | 0) => {
                    let bracket = char::from(innermost);
                    let message =
                        format_args!("unbalanced '{bracket}' character in pretty dialect name");
                    return Err(self.error_at(blamed, message));
                }
                (_, b'-') if self.byte(offset + 1) == b'>' => offset += 1,
                (_, b'"') => {
                    blamed = Position(offset as u32);
                    offset = self.scan_string(offset)?.1 - 1;
                }
                _ => {}
            }
            offset += 1;
        }
        Ok(offset)
    }

    /// Checks that `symbol`, whose dialect is not registered, may be kept as text.
    fn check_opaque(&self, symbol: &Symbol<'_>, describe: impl FnOnce() -> String) -> Result {
        let message = if !is_keyword(symbol.dialect) {
            format!("invalid dialect namespace '\"{}\"'", text(symbol.dialect))
        } else if !self.cx.options.allow_unregistered_dialects {
            format!("{} {UNREGISTERED}{}", describe(), dialect_hint(self.cx, &text(symbol.dialect)))
        } else {
            return Ok(());
        };
        Err(self.error_at(symbol.at, message))
    }

    fn no_hook(&self, symbol: &Symbol<'_>, what: &str) -> Error {
        let dialect = text(symbol.dialect);
        let message = format_args!("dialect '{dialect}' provides no {what} parsing hook");
        self.error_at(symbol.data_at, message)
    }

    fn unknown_name(&self, at: Position, dialect: &Dialect, what: &str, name: &[u8]) -> Error {
        let (name, dialect) = (text(name), dialect.name);
        self.error_at(at, format_args!("unknown {what} `{name}` in dialect `{dialect}`"))
    }
}
