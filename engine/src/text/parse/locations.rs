//! Locations: `loc(...)` as an attribute, and after an op or a block argument.

use std::num::NonZeroU32;

use smallvec::SmallVec;

use super::{Parser, Position};
use crate::attributes::{Attr, Element, Location, LocationKind};
use crate::diagnostic::Result;

/// The location written after an op or a block argument.
#[derive(Clone, Copy)]
pub(crate) enum TrailingLocation<'a> {
    Known(Location),
    /// An alias that the file may define later, for [`Parser::resolve_location`].
    Deferred(&'a [u8], Position),
}

impl<'a> Parser<'a> {
    /// Reads `loc(...)` if it is next.
    pub(crate) fn trailing_location(&mut self) -> Result<Option<TrailingLocation<'a>>> {
        if self.eat_keyword("loc") { self.trailing_location_body().map(Some) } else { Ok(None) }
    }

    fn trailing_location_body(&mut self) -> Result<TrailingLocation<'a>> {
        self.expect_or("(", "expected '(' in location")?;
        let at = self.position();
        let location = match self.peek_name(b'#') {
            Some(name) if !name.contains(&b'.') => {
                let alias = &self.rest()[..1 + name.len()];
                self.advance(alias.len());
                match self.alias_value(alias) {
                    Some(value) => TrailingLocation::Known(self.aliased_location(value, at)?),
                    None => TrailingLocation::Deferred(alias, at),
                }
            }
            _ => TrailingLocation::Known(self.location_instance()?),
        };
        self.expect_or(")", "expected ')' in location")?;
        Ok(location)
    }

    /// The location for a [`TrailingLocation::Deferred`], once the whole file has been read.
    pub(crate) fn resolve_location(
        &self,
        number: Option<NonZeroU32>,
        at: Position,
    ) -> Result<Location> {
        let start = at.0 as usize;
        let by_name =
            || self.alias_value(&self.text[start..=start + self.long_name_length(start + 1)]);
        match number.and_then(|number| self.numbered_alias(number)).or_else(by_name) {
            Some(value) => self.aliased_location(value, at),
            None => Err(self.error_at(at, "operation location alias was never defined")),
        }
    }

    fn aliased_location(&self, value: Element, at: Position) -> Result<Location> {
        let Element::Location(location) = value else {
            let found = self.aliased_attr(value).display(self.cx);
            return Err(self.error_at(at, format_args!("expected location, but found '{found}'")));
        };
        Ok(location)
    }

    /// Reads `loc(...)`, whose keyword is next, where an attribute is expected.
    pub(super) fn inline_location(&mut self) -> Result<Location> {
        self.advance("loc".len());
        self.expect_or("(", "expected '(' in inline location")?;
        let location = self.location_instance()?;
        self.expect_or(")", "expected ')' in inline location")?;
        Ok(location)
    }

    /// Reads what is between the parentheses of `loc(...)`.
    fn location_instance(&mut self) -> Result<Location> {
        if let Some(text) = self.optional_string()? {
            let text = Attr::string(self.cx, text);
            return if self.eat(":") { self.file_location(text) } else { self.name_location(text) };
        }
        if self.at("#") {
            self.location_attr()
        } else if self.eat_keyword("unknown") {
            Ok(Location::UNKNOWN)
        } else if self.eat_keyword("callsite") {
            self.call_site_location()
        } else if self.eat_keyword("fused") {
            self.nested(Self::fused_location)
        } else {
            Err(self.wrong_token("expected location instance"))
        }
    }

    fn location_attr(&mut self) -> Result<Location> {
        let name = self.peek_alias()?;
        let value = match self.is_alias(name) {
            true => self.take_alias(name)?,
            false => Element::of_attr(self.cx, self.alias_or_dialect_attr(None)?),
        };
        let Element::Location(location) = value else {
            let found = self.aliased_attr(value).display(self.cx);
            return Err(self.error(format_args!("expected location attribute, but got{found}")));
        };
        Ok(location)
    }

    /// Reads `1`, `1:2`, `1:2 to :4` or `1:2 to 3:4`.
    fn file_location(&mut self, file: Attr) -> Result<Location> {
        let line = self.coordinate("line")?;
        let has_column = self.eat(":");
        let column = if has_column { self.coordinate("column")? } else { 0 };
        let (mut end_line, mut end_column) = (line, column);
        if has_column && self.eat_keyword("to") {
            if self.at_integer() {
                end_line = self.coordinate("line")?;
            }
            self.expect_or(":", "expected either integer or `:` post `to` in FileLineColRange")?;
            end_column = self.coordinate("column")?;
        }
        let kind = match (line, column) == (end_line, end_column) {
            true => LocationKind::File { file, line, column },
            false => LocationKind::Range { file, line, column, end_line, end_column },
        };
        Ok(Location::new(self.cx, kind))
    }

    fn coordinate(&mut self, what: &str) -> Result<u32> {
        self.optional_unsigned().ok_or_else(|| {
            self.wrong_token(format_args!("expected integer {what} number in FileLineColRange"))
        })
    }

    fn name_location(&mut self, name: Attr) -> Result<Location> {
        let mut child = Location::UNKNOWN;
        if self.eat("(") {
            child = self.nested(Self::location_instance)?;
            self.expect_or(")", "expected ')' after child location of NameLoc")?;
        }
        Ok(Location::new(self.cx, LocationKind::Name { name, child }))
    }

    /// Reads what follows `callsite`. Inlining nests call sites to any depth, so this is a loop.
    fn call_site_location(&mut self) -> Result<Location> {
        // The callee of each open call site, once it has been read.
        let mut open = SmallVec::<[Option<Location>; 8]>::new();
        let mut is_opening = true;
        loop {
            while is_opening || self.eat_keyword("callsite") {
                self.expect_or("(", "expected '(' in callsite location")?;
                open.push(None);
                is_opening = false;
            }
            let mut location = self.location_instance()?;
            while let Some(callee) = open.pop().flatten() {
                self.expect_or(")", "expected ')' in callsite location")?;
                let site = LocationKind::CallSite { callee, caller: location };
                location = Location::new(self.cx, site);
                if open.is_empty() {
                    return Ok(location);
                }
            }
            if !self.eat_keyword("at") {
                return Err(self.wrong_token("expected 'at' in callsite location"));
            }
            open.push(Some(location));
        }
    }

    fn fused_location(&mut self) -> Result<Location> {
        let mut metadata = None;
        if self.eat("<") {
            metadata = Some(self.attr()?);
            self.expect_or(">", "expected '>' after fused location metadata")?;
        }
        let mut parts = SmallVec::<[Location; 4]>::new();
        self.bracketed("[]", " in fused location", |parser| {
            parser.location_instance().map(|part| parts.push(part))
        })?;
        Ok(Location::fused(self.cx, &parts, metadata))
    }
}
