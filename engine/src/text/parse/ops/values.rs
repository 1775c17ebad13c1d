//! Reading operands, and binding names to values.

use smallvec::SmallVec;

use super::super::chunk::Chunk;
use super::names::Name;
use super::{OpParser, Parser, Position};
use crate::diagnostic::{Error, Result};
use crate::ir::{Value, Values};
use crate::types::Type;

/// A value as the text names it: `%x` or `%x#1`. [`OpParser::resolve`] gives the value.
#[derive(Clone, Copy, Debug)]
pub struct OperandName {
    name: Name,
    number: u32,
}

/// A list of [`OperandName`]s.
pub type OperandNames = SmallVec<[OperandName; 4]>;

/// A name, a result number, and the start of the isolated scope that it is used in.
pub(super) type ForwardKey<'a> = (&'a [u8], u32, u32);

impl From<Name> for OperandName {
    #[inline(always)]
    fn from(name: Name) -> Self {
        Self { name, number: 0 }
    }
}

impl OperandName {
    /// Where the name is.
    pub fn position(self) -> Position {
        self.name.at
    }

    pub(super) fn numbered(self, number: u32) -> Self {
        Self { number, ..self }
    }
}

impl Parser<'_> {
    /// Takes `sigil` and a name if they are next.
    #[inline(always)]
    pub(super) fn name(&mut self, sigil: u8) -> Option<Name> {
        let at = self.position();
        self.optional_name(sigil).map(|name| Name::new(self.text, at, name.len()))
    }

    /// Takes `%x` if it is next.
    #[inline(always)]
    pub(super) fn value_name(&mut self) -> Option<OperandName> {
        self.name(b'%').map(OperandName::from)
    }

    #[inline(always)]
    pub(in super::super) fn operand_name(&mut self) -> Result<OperandName> {
        let name = self.value_name().ok_or_else(|| self.wrong_token("expected SSA operand"))?;
        if self.peek() == b'#' { self.result_number(name) } else { Ok(name) }
    }

    fn result_number(&mut self, name: OperandName) -> Result<OperandName> {
        let Some(digits) = self.peek_name(b'#') else { return Ok(name) };
        let number = String::from_utf8_lossy(digits).parse();
        let number = number.map_err(|_| self.error("invalid SSA value result number"))?;
        self.advance(1 + digits.len());
        Ok(name.numbered(number))
    }
}

impl<'a> OpParser<'a> {
    /// If `%x = ` is next, spelled as it nearly always is: the name, and the length of it all.
    #[inline(always)]
    pub(super) fn peek_only_result_name(&self) -> Option<(OperandName, usize)> {
        let [b'%', rest @ ..] = self.rest().first_chunk::<{ 4 * Chunk::LEN }>()? else {
            return None;
        };
        let chunk = Chunk::new(rest.first_chunk()?);
        let name = Name::in_chunk(chunk, self.offset, chunk.name_length());
        let name = name.or_else(|| Name::long(self, self.offset))?;
        let length = name.length as usize;
        let (sign, first) = (rest.get(length..length + 3)?, rest.get(length + 3)?);
        (sign == b" = " && matches!(first, b'a'..=b'z' | b'"'))
            .then_some((name.into(), "% = ".len() + length))
    }

    /// Reads `%x` or `%x#1`.
    pub fn operand(&mut self) -> Result<OperandName> {
        self.operand_name()
    }

    /// Reads an operand if one is next.
    pub fn optional_operand(&mut self) -> Result<Option<OperandName>> {
        (self.peek() == b'%').then(|| self.operand()).transpose()
    }

    /// Reads any number of operands, separated by commas.
    pub fn operands(&mut self, names: &mut OperandNames) -> Result {
        if self.peek() == b'%' {
            self.each_item(|p| p.operand().map(|it| names.push(it)))
        } else {
            Ok(())
        }
    }

    /// Reads a list of operands between `brackets`, such as `"()"`.
    pub fn operands_in(&mut self, brackets: &str, names: &mut OperandNames) -> Result {
        self.bracketed_operands(brackets, " in operand list", names)
    }

    pub(super) fn bracketed_operands(
        &mut self,
        brackets: &str,
        whereabouts: &str,
        names: &mut OperandNames,
    ) -> Result {
        let (open, close) = brackets.split_at(1);
        self.expect_or(open, format_args!("expected '{open}'{whereabouts}"))?;
        if !self.at(close) {
            self.each_item(|p| p.operand().map(|name| names.push(name)))?;
        }
        self.expect_or(close, format_args!("expected '{close}'{whereabouts}"))
    }

    /// The value with this name, which must have the type `ty`. It may be defined further on.
    pub fn resolve(&mut self, name: OperandName, ty: Type) -> Result<Value> {
        let Some(entry) = self.values.get(name.name.numbered(self.text, name.number)) else {
            return self.refer_forward(name, ty);
        };
        let arena = self.ir.home();
        match arena.type_at(entry.index) {
            Some(own) if own != ty => Err(self.type_conflict(name, ty, own, entry.at)),
            _ => Ok(arena.value(entry.index)),
        }
    }

    /// The type of the value with this name, if the text has defined it by now.
    pub fn known_type(&mut self, name: OperandName) -> Option<Type> {
        // The arguments of a region may depend on it, and its header not say so.
        self.has_shown_ir |= !self.current.0.regions.is_empty();
        let Some(entry) = self.values.get(name.name.numbered(self.text, name.number)) else {
            self.needs_whole_region();
            return None;
        };
        self.ir.home().type_at(entry.index)
    }

    /// Resolves each of `names` with the matching one of `types`, and appends it to `values`.
    /// If the counts differ, the error is at `at`.
    pub fn resolve_all(
        &mut self,
        names: &[OperandName],
        types: &[Type],
        at: Position,
        values: &mut Values,
    ) -> Result {
        if names.len() != types.len() {
            let counts = format_args!("got {} operands and {} types", names.len(), types.len());
            return Err(self.op_error(
                at,
                format_args!("number of operands and types do not match: {counts}"),
            ));
        }
        names
            .iter()
            .zip(types)
            .try_for_each(|(&name, &ty)| self.resolve(name, ty).map(|it| values.push(it)))
    }

    #[cold]
    fn refer_forward(&mut self, name: OperandName, ty: Type) -> Result<Value> {
        if self.part.is_some() {
            let (name, arena) = (name.name.numbered(self.text, name.number), self.ir.home_mut());
            let stand_in = self.values.import(arena, name, ty);
            return Ok(arena.value(stand_in));
        }
        if self.values.get(name.name).is_some() {
            return Err(self.error_at(name.position(), "reference to invalid result number"));
        }
        let key = self.forward_key(name);
        if let Some(&(value, at)) = self.forward.get(&key) {
            let own = value.ty(&self.ir);
            return if own == ty { Ok(value) } else { Err(self.type_conflict(name, ty, own, at)) };
        }
        let value = self.ir.add_stand_in(ty);
        self.forward.insert(key, (value, name.position()));
        Ok(value)
    }

    /// Binds a name to the value with this index until the current region ends.
    #[inline(always)]
    pub(super) fn define(&mut self, name: OperandName, value: u32) -> Result {
        let key = name.name.numbered(self.text, name.number);
        if let Some(earlier) = self.values.get(key) {
            return Err(self.redefinition(name, earlier.at));
        }
        self.values.add(key, value);
        if self.forward.is_empty() { Ok(()) } else { self.replace_stand_in(name, value) }
    }

    #[cold]
    fn redefinition(&self, name: OperandName, earlier: Position) -> Error {
        let message = format!("redefinition of SSA value '{}'", self.spelling(name));
        self.error_with_note(name, message, earlier, "previously defined here")
    }

    #[inline(never)]
    fn replace_stand_in(&mut self, name: OperandName, value: u32) -> Result {
        let value = self.ir.home().value(value);
        let Some((stand_in, at)) = self.forward.remove(&self.forward_key(name)) else {
            return Ok(());
        };
        let [own, expected] = [value, stand_in].map(|value| value.ty(&self.ir));
        if own != expected {
            let (spelling, number) = (self.spelling(name), name.number);
            let [own, expected] = [own, expected].map(|ty| ty.display(self.cx));
            let message = format!("definition of SSA value '{spelling}#{number}' has type '{own}'");
            let note = format!("previously used here with type '{expected}'");
            return Err(self.error_with_note(name, message, at, &note));
        }
        self.ir.replace_stand_in(stand_in, value);
        Ok(())
    }

    /// Fails if the regions of the op at `at` have defined one of its `operands`, which is then a
    /// stand-in that is gone.
    pub(super) fn check_defined_outside(&self, operands: &[Value], at: Position) -> Result {
        let gone = operands.iter().position(|&operand| !self.ir.contains(operand));
        gone.map_or(Ok(()), |n| {
            Err(self
                .error_at(at, format_args!("operand #{n} is defined inside the op that uses it")))
        })
    }

    /// Fails if a region's argument would take a name that is in use.
    pub(super) fn check_unused(&self, name: OperandName) -> Result {
        let forward =
            || (!self.forward.is_empty()).then(|| self.forward.get(&self.forward_key(name)))?;
        let earlier =
            self.values.get(name.name).map(|entry| entry.at).or_else(|| Some(forward()?.1));
        earlier.map_or(Ok(()), |at| {
            let message =
                format!("region entry argument '{}' is already in use", self.spelling(name));
            Err(self.error_with_note(name, message, at, "previously referenced here"))
        })
    }

    /// Fails for each value that was used and never defined.
    pub(super) fn check_all_defined(&self) -> Result {
        let places = self.forward.values().map(|&(_, at)| at).collect();
        self.errors_at(places, "use of undeclared SSA value name")
    }

    /// Fails with `message` at each of `places`.
    pub(super) fn errors_at(&self, mut places: Vec<Position>, message: &str) -> Result {
        places.sort_unstable();
        // Lines are counted from the cursor, so it follows the errors.
        let mut cursor = self.fork();
        Error::collect(places.iter().map(|&at| {
            cursor.seek(at);
            Err(cursor.error_at(at, message))
        }))
    }

    fn forward_key(&self, name: OperandName) -> ForwardKey<'a> {
        (name.name.text(self.parser.text), name.number, self.isolated_at.0)
    }

    fn spelling(&self, name: OperandName) -> String {
        format!("%{}", name.name.text(self.text).escape_ascii())
    }

    #[cold]
    fn type_conflict(&self, name: OperandName, ty: Type, own: Type, earlier: Position) -> Error {
        let [ty, own] = [ty, own].map(|ty| ty.display(self.cx));
        let spelling = self.spelling(name);
        let message = format!(
            "use of value '{spelling}' expects different type than prior uses: '{ty}' vs '{own}'"
        );
        self.error_with_note(name, message, earlier, "prior use here")
    }

    #[cold]
    fn error_with_note(
        &self,
        name: OperandName,
        message: String,
        at: Position,
        note: &str,
    ) -> Error {
        self.error_at(name.position(), message).note(self.cx, self.token_range(at), note)
    }
}
