//! What a file defines for its own use: aliases, and the ids of distinct attributes.

use std::num::NonZeroU32;
use std::sync::Arc;

use hashbrown::HashMap;

use super::{Parser, Position};
use crate::attributes::{Attr, AttrKind, Element};
use crate::diagnostic::{Error, Result};
use crate::types::Type;

#[derive(Clone, Default)]
pub(super) struct Definitions<'a> {
    /// The key includes the `#` or `!`. A location is kept as one, so that it need not be interned.
    aliases: HashMap<&'a [u8], Element>,
    /// What `#loc1`, `#loc2` and so on stand for. A file can have one for each op, mostly used in order.
    numbered: Vec<Option<Element>>,
    count: usize,
    distinct: HashMap<u64, Attr>,
}

/// The 7 of `#loc7`.
#[inline(always)]
pub(super) fn number_of(alias: &[u8]) -> Option<NonZeroU32> {
    let digits = alias.strip_prefix(b"#loc").filter(|it| it.len() <= 9 && !it.starts_with(b"0"))?;
    let add =
        |number, &digit: &u8| digit.is_ascii_digit().then(|| 10 * number + u32::from(digit - b'0'));
    NonZeroU32::new(digits.iter().try_fold(0, add)?)
}

impl<'a> Definitions<'a> {
    /// Defines an alias of a file that has `bytes` bytes.
    fn insert(&mut self, alias: &'a [u8], value: Element, bytes: usize) {
        self.count += 1;
        // The list takes no more memory than the file.
        let number = number_of(alias).map(|number| number.get() as usize);
        match number.filter(|&number| number < bytes / size_of::<Element>()) {
            Some(number) => {
                self.numbered.resize(self.numbered.len().max(number + 1), None);
                self.numbered[number] = Some(value);
            }
            None => _ = self.aliases.insert(alias, value),
        }
    }
}

impl<'a> Parser<'a> {
    /// How many aliases have been defined.
    pub(crate) fn alias_count(&self) -> usize {
        self.definitions.count
    }

    /// The `#name` or `!name` that is next, with its sigil.
    pub(super) fn peek_alias(&self) -> Result<&'a [u8]> {
        let name = self.peek_name(self.peek()).ok_or_else(|| self.error("expected a name"))?;
        Ok(&self.rest()[..1 + name.len()])
    }

    /// What `alias`, with its sigil, stands for.
    pub(super) fn alias_value(&self, alias: &[u8]) -> Option<Element> {
        let numbered = number_of(alias).and_then(|number| self.numbered_alias(number));
        numbered.or_else(|| self.definitions.aliases.get(alias).copied())
    }

    /// What `#loc7` stands for, given the 7, unless that is too large a number for the file.
    #[inline(always)]
    pub(super) fn numbered_alias(&self, number: NonZeroU32) -> Option<Element> {
        *self.definitions.numbered.get(number.get() as usize)?
    }

    /// Takes `alias`, which is next, and returns what it stands for.
    pub(super) fn take_alias(&mut self, alias: &[u8]) -> Result<Element> {
        self.advance(alias.len());
        self.alias_value(alias).ok_or_else(|| {
            let name = String::from_utf8_lossy(&alias[1..]);
            self.wrong_token(format_args!("undefined symbol alias id '{name}'"))
        })
    }

    /// Reads `#name = attribute` or `!name = type`.
    pub(crate) fn alias_definition(&mut self) -> Result {
        let (at, alias) = (self.position(), self.peek_alias()?);
        let what = if self.at("!") { "type" } else { "attribute" };
        if self.alias_value(alias).is_some() {
            let name = String::from_utf8_lossy(&alias[1..]);
            return Err(self.error(format_args!("redefinition of {what} alias id '{name}'")));
        }
        if alias.contains(&b'.') {
            let message = "names with a '.' are reserved for dialect-defined names";
            return Err(self.error(format_args!("{what} {message}")));
        }
        self.advance(alias.len());
        self.expect_or("=", format_args!("expected '=' in {what} alias definition"))?;
        let value = match alias[0] {
            b'!' => Element::Type(self.ty()?),
            _ if self.at_keyword("loc") => Element::Location(self.inline_location()?),
            _ => Element::of_attr(self.cx, self.attr()?),
        };
        let file_bytes = self.text.len();
        self.definitions_mut()?.insert(alias, value, file_bytes);
        // A few aliases of aliases can name a value that doubles with each line.
        let checked = self.cx.check_read(value, file_bytes);
        checked.map_err(|excess| self.error_at(at, format_args!("{what} alias {excess}")))
    }

    fn definitions_mut(&mut self) -> Result<&mut Definitions<'a>> {
        if self.speculative {
            return Err(Error::unlocated("definitions must be read in order"));
        }
        Ok(Arc::make_mut(&mut self.definitions))
    }

    /// Reads `distinct[id]<attribute>`. One id is one attribute throughout the file.
    pub(super) fn distinct(&mut self, ty: Option<Type>) -> Result<Attr> {
        let start = self.position();
        self.advance("distinct".len());
        self.expect_or("[", "expected '[' after 'distinct'")?;
        let id = self.optional_integer_literal();
        let id = id.ok_or_else(|| self.wrong_token("expected distinct ID"))?;
        let id = id.magnitude().ok_or_else(|| self.error("expected an unsigned 64-bit integer"))?;
        self.expect_or("]", "expected ']' to close distinct ID")?;
        self.expect_or("<", "expected '<' after distinct ID")?;
        let referenced = match self.at(">") {
            true => Attr::UNIT,
            false => self.attr_of_type(ty).map_err(|e| self.also(e, "expected attribute"))?,
        };
        self.expect_or(">", "expected '>' to close distinct attribute")?;
        self.distinct_with_id(id, referenced, start)
    }

    fn distinct_with_id(&mut self, id: u64, referenced: Attr, at: Position) -> Result<Attr> {
        let cx = self.cx;
        let Some(&attr) = self.definitions.distinct.get(&id) else {
            let known = &mut self.definitions_mut()?.distinct;
            return Ok(*known.entry(id).or_insert(Attr::distinct(cx, referenced)));
        };
        match *attr.kind(cx) {
            AttrKind::Distinct { referenced: earlier, .. } if earlier != referenced => {
                let message = "referenced attribute does not match previous definition";
                Err(self.error_at(at, format_args!("{message}: {}", earlier.display(cx))))
            }
            _ => Ok(attr),
        }
    }
}
