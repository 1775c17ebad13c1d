//! Reading ops.

mod ahead;
mod file;
mod format;
mod generic;
mod headers;
mod line;
mod names;
mod older;
mod parts;
mod region;
mod templates;
mod values;

use std::fmt::Display;
use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::ops::{Deref, DerefMut};

use foldhash::fast::FixedState;
use smallvec::SmallVec;

use super::aliases::number_of;
use super::hints::{mlir_dialects, op_hint};
use super::types::integer_type_parts;
use super::{Parser, Position, TrailingLocation};
use crate::attributes::{Location, NamedAttrs};
use crate::context::Spare;
use crate::diagnostic::{Error, Result};
use crate::ir::{Arena, Block, Ir, Op, OpState, Value};
use crate::ops::{Arity, OpDef, STUB};
use ahead::Ahead;
use headers::{LastRegion, ReadRegion};
use names::NameTable;
use parts::PartNames;
use region::BlockNames;
use templates::{Miss, Templates};

pub use file::{MAX_TEXT_BYTES, ParseOptions};
pub use format::Fields;
pub use region::Argument;
pub use values::{OperandName, OperandNames};

/// The dialect whose prefix can be left out at the top of a file.
const TOP_LEVEL_DIALECT: &str = "builtin";

const RECENT_DEFS: usize = 512;

#[inline(always)]
fn recent_slot(name: &[u8]) -> usize {
    FixedState::default().hash_one(name) as usize % RECENT_DEFS
}

/// Reads ops. An op's `parse` hook gets one just after the op's name. It dereferences to the
/// [`Parser`] of types, attributes and tokens.
pub struct OpParser<'a> {
    parser: Parser<'a>,
    ir: Ir,
    values: NameTable<'a>,
    /// Where the innermost op that hides the values outside it starts.
    isolated_at: Position,
    blocks: BlockNames<'a>,
    /// The stand-ins for values that have been used but not yet defined.
    forward: hashbrown::HashMap<values::ForwardKey<'a>, (Value, Position)>,
    /// What has a location alias that is defined further on.
    deferred: Vec<Deferred>,
    default_dialect: &'static str,
    /// The op whose own syntax is being read, and where its name is.
    current: (&'static OpDef, Position),
    /// Scratch space that no op is using. Each level of nesting needs its own.
    #[expect(clippy::vec_box, reason = "one is taken and put back for every op")]
    spare: Vec<Box<Fields>>,
    templates: Spare<Box<Templates>>,
    ahead: Ahead<'a>,
    /// Whether a hook of the last op has had the IR, so that its line may not say all of it.
    has_shown_ir: bool,
    last_region: LastRegion,
    /// The region of the op being read, if that was read before the op's hook was called.
    read_region: Option<ReadRegion>,
    /// Whether the last op that was begun has names for its results.
    has_result_names: bool,
    /// Set in a worker that reads [part](parts) of a long region.
    part: Option<PartNames>,
    /// The offset before which a long region may be read in parts.
    parts_end: usize,
}

/// What has a location alias that is defined further on. A file can have one for each op.
struct Deferred {
    target: Located,
    /// The 7 of `#loc7`, which spares a look at the text.
    number: Option<NonZeroU32>,
    at: Position,
}

enum Located {
    Op(Op),
    Argument(Value),
}

impl<'a> OpParser<'a> {
    fn new(parser: Parser<'a>, arena: Arena, default_dialect: &'static str) -> Self {
        let [values, blocks] = [(); 2].map(|()| NameTable::new(parser.text));
        Self {
            ir: Ir::new(parser.cx, arena),
            values,
            isolated_at: Position::default(),
            blocks: BlockNames { names: blocks, undefined: 0 },
            parser,
            forward: Default::default(),
            deferred: Vec::new(),
            default_dialect,
            current: (&STUB, Position::default()),
            spare: Vec::new(),
            templates: Spare::default(),
            ahead: Ahead::default(),
            has_shown_ir: false,
            last_region: LastRegion::default(),
            read_region: None,
            has_result_names: false,
            part: None,
            parts_end: 0,
        }
    }

    /// The IR that has been read so far. An op that needs it is parsed anew each time, where others
    /// are copied from an equal line.
    pub fn ir(&mut self) -> &mut Ir {
        self.has_shown_ir = true;
        &mut self.ir
    }

    /// Where the name of the op being read is.
    pub fn name_position(&self) -> Position {
        self.current.1
    }

    /// Whether the text names the results of the op being read. Ask before reading its regions.
    pub fn has_result_names(&self) -> bool {
        self.has_result_names
    }

    /// The error "custom op 'dialect.op' {message}".
    #[cold]
    pub fn op_error(&self, at: Position, message: impl Display) -> Error {
        self.blame_op(self.error_at(at, message))
    }

    #[cold]
    fn blame_op(&self, error: Error) -> Error {
        error.prefixed(&format!("custom op '{}' ", self.current.0.name))
    }

    /// Like [`Parser::comma_separated`], for items that need an op parser.
    pub fn each_item(&mut self, mut item: impl FnMut(&mut Self) -> Result) -> Result {
        while {
            item(self)?;
            self.eat(",")
        } {}
        Ok(())
    }

    /// Like [`Parser::bracketed`], for items that need an op parser.
    pub fn each_item_in(
        &mut self,
        brackets: &str,
        item: impl FnMut(&mut Self) -> Result,
    ) -> Result {
        let (open, close) = brackets.split_at(1);
        self.expect(open)?;
        if !self.at(close) {
            self.each_item(item)?;
        }
        self.expect(close)
    }

    /// Reads `{name = value, ...}` into `state`, if it is next.
    pub fn optional_attr_dict(&mut self, state: &mut OpState) -> Result {
        if self.at("{") { self.attr_dict_into(state) } else { Ok(()) }
    }

    /// Reads `attributes {name = value, ...}` into `state`, if it is next.
    pub fn optional_attr_dict_with_keyword(&mut self, state: &mut OpState) -> Result {
        if self.eat_keyword("attributes") { self.attr_dict_into(state) } else { Ok(()) }
    }

    fn attr_dict_into(&mut self, state: &mut OpState) -> Result {
        let mut attrs = NamedAttrs::new();
        self.attr_dict(&mut attrs)?;
        state.add_attrs(self.cx, &attrs);
        Ok(())
    }

    /// Reads an op in the generic form, without names for its results, and appends it to `block`.
    pub fn generic_op_in(&mut self, block: Block) -> Result<Op> {
        if self.peek() != b'"' {
            return Err(self.error("expected operation name in quotes"));
        }
        self.operation(Some(block), Miss::Other)
    }

    /// Reads one op with the names of its results, and appends it to `block` if there is one.
    /// `miss` says why it is not made from a template.
    fn operation(&mut self, block: Option<Block>, miss: Miss) -> Result<Op> {
        let start = self.position();
        self.has_result_names = self.peek() == b'%';
        let (name, length) = self.peek_only_result_name().unzip();
        self.offset += length.unwrap_or(0);
        if name.is_none() && self.peek() == b'%' {
            return self.operation_with_names(block, start);
        }
        let op = self.unnamed_operation(block, miss)?;
        if let Some(name) = name {
            let data = op.data(&self.ir);
            match data.first_result().filter(|_| data.later_results().len() == 0) {
                Some(only) => self.define(name, only.slot())?,
                None => self.bind_results(op, &[(name, 1)], start)?,
            }
        }
        Ok(op)
    }

    /// Reads the `loc(..)` of `op`, if that is next.
    #[inline(always)]
    fn optional_location_of(&mut self, op: Op) -> Result {
        if self.peek() == b'l' {
            let location = self.trailing_location()?;
            self.locate(Located::Op(op), location);
        }
        Ok(())
    }

    /// Reads an op from its name on.
    fn unnamed_operation(&mut self, block: Option<Block>, miss: Miss) -> Result<Op> {
        let location = self.location_here();
        let (start, at) = (self.cursor(), self.position());
        let mut fields = self.spare.pop().unwrap_or_default();
        self.has_shown_ir = false;
        if self.peek() == b'"' {
            self.generic_op(&mut fields.state, location)?;
        } else {
            self.custom_op(&mut fields, location)?;
        }
        if !fields.state.regions.is_empty() {
            self.check_defined_outside(&fields.state.operands, at)?;
        }
        let op = self.ir.append_parsed(block, &fields.state);
        if miss == Miss::Repeated && !self.has_shown_ir && fields.state.location == location {
            match fields.state.regions.len() {
                0 => self.keep_template(start, &fields.state),
                _ => self.keep_header(start, &fields.state),
            };
        }
        self.spare.push(fields);
        self.optional_location_of(op).map(|()| op)
    }

    /// Reads `%a, %b:2 =` from `start` on, and the op after it.
    #[inline(never)]
    fn operation_with_names(&mut self, block: Option<Block>, start: Position) -> Result<Op> {
        let mut names = SmallVec::<[(OperandName, u32); 2]>::new();
        self.seek(start);
        self.each_item(|p| {
            let name =
                p.value_name().ok_or_else(|| p.wrong_token("expected valid ssa identifier"))?;
            let count = if p.eat(":") { p.result_count()? } else { 1 };
            names.push((name, count));
            Ok(())
        })?;
        self.expect_or("=", "expected '=' after SSA name")?;
        let op = self.unnamed_operation(block, Miss::Other)?;
        self.bind_results(op, &names, start).map(|()| op)
    }

    fn result_count(&mut self) -> Result<u32> {
        if !self.peek().is_ascii_digit() {
            return Err(self.wrong_token("expected integer number of results"));
        }
        let at = self.position();
        match self.integer()? {
            0 => Err(self.error_at(at, "expected named operation to have at least 1 result")),
            count => Ok(count),
        }
    }

    #[inline(never)]
    fn bind_results(&mut self, op: Op, names: &[(OperandName, u32)], start: Position) -> Result {
        let defined = op.results(&self.ir).len();
        let named: usize = names.iter().map(|&(_, count)| count as usize).sum();
        if defined == 0 {
            return Err(self.error_at(start, "cannot name an operation with no results"));
        }
        if named != defined {
            let message =
                format!("operation defines {defined} results but was provided {named} to bind");
            return Err(self.error_at(start, message));
        }
        let mut position = 0;
        for &(name, count) in names {
            for number in 0..count {
                self.define(
                    name.numbered(number),
                    op.result(&self.ir, position).data(&self.ir).slot(),
                )?;
                position += 1;
            }
        }
        Ok(())
    }

    fn custom_op(&mut self, fields: &mut Fields, location: Location) -> Result {
        let at = self.position();
        let def = self.op_name()?;
        let start = self.position();
        fields.state.reset(def, location);

        let outer = (self.current, self.default_dialect);
        (self.current, self.default_dialect) = ((def, at), def.default_dialect);
        let parsed = match (def.parse, &def.plan().format) {
            (Some(parse), _) => parse(self, &mut fields.state),
            (None, Some(format)) => self
                .formatted(format, fields)
                .or_else(|error| self.older_syntax(fields, start, error)),
            (None, None) => Err(self.op_error(at, "has no custom assembly form")),
        };
        (self.current, self.default_dialect) = outer;
        for spec in def.regions.iter().skip(fields.state.regions.len()) {
            fields.state.regions.extend((spec.arity == Arity::One).then(|| self.empty_region()));
        }
        parsed
    }

    /// Takes the name of an op in its custom form.
    #[inline(always)]
    fn op_name(&mut self) -> Result<&'static OpDef> {
        // A name nearly always ends at white space, which is quicker to find than its last letter.
        let mut name = self.peek_until_space();
        let def = match self.recent_def(name) {
            Some(def) => def,
            None => {
                let keyword = self.peek_keyword().filter(|it| integer_type_parts(it).is_none());
                name =
                    keyword.ok_or_else(|| self.wrong_token("expected operation name in quotes"))?;
                self.def_spelled(name).ok_or_else(|| self.unknown_op(name))?
            }
        };
        self.advance(name.len());
        Ok(def)
    }

    #[inline(always)]
    fn recent_def(&self, name: &[u8]) -> Option<&'static OpDef> {
        let def = self.templates.recent_defs[recent_slot(name)]?;
        let is_short = || def.name_within(self.default_dialect).text() == name;
        (def.name.as_bytes() == name || is_short()).then_some(def)
    }

    /// The op that a bare name stands for here.
    fn def_spelled(&mut self, name: &[u8]) -> Option<&'static OpDef> {
        self.recent_def(name).or_else(|| {
            let Some(def) = self.cx.op_def(&self.full_name(name)) else {
                return self.older_def(name);
            };
            Some(*self.templates.recent_defs[recent_slot(name)].insert(def))
        })
    }

    fn full_name(&self, name: &[u8]) -> String {
        let name = String::from_utf8_lossy(name);
        if name.contains('.') {
            name.into_owned()
        } else {
            format!("{}.{name}", self.default_dialect)
        }
    }

    #[cold]
    fn unknown_op(&self, name: &[u8]) -> Error {
        let (full, name) = (self.full_name(name), String::from_utf8_lossy(name));
        let dialect = full.split('.').next().unwrap_or_default();
        let tried = if full == name { String::new() } else { format!("(tried '{full}' as well)") };
        let hint = op_hint(self.cx, &full);
        match self.cx.dialect(dialect) {
            Some(dialect) if dialect.is_partial => {
                return self.error(dialect.unsupported_op(&full));
            }
            Some(_) => {
                let message = format!("custom op '{name}' is unknown {tried}");
                return self.error(format_args!("{}{hint}", message.trim_end()));
            }
            None => {}
        }
        let known: Vec<_> = self.cx.dialects().iter().map(|dialect| dialect.name).collect();
        let lacking: Vec<_> = mlir_dialects().filter(|name| !known.contains(name)).collect();
        let note = format!(
            "Available dialects: {}; MLIR's others ({}) are read only in the generic form, as \
             unregistered dialects",
            known.join(", "),
            lacking.join(", ")
        );
        let mut message = format!("Dialect `{dialect}' not found for custom op '{name}' {tried}");
        if !hint.is_empty() {
            message = format!("{}{hint}", message.trim_end());
        }
        self.error(message).note(self.cx, self.token_range(self.position()), note)
    }

    fn locate(&mut self, target: Located, location: Option<TrailingLocation<'a>>) {
        match (location, target) {
            (None, _) => {}
            (Some(TrailingLocation::Deferred(alias, at)), target) => {
                self.deferred.push(Deferred { target, number: number_of(alias), at })
            }
            (Some(TrailingLocation::Known(location)), Located::Op(op)) => {
                self.ir.set_location(op, location)
            }
            (Some(TrailingLocation::Known(location)), Located::Argument(value)) => {
                self.ir.set_value_location(value, location)
            }
        }
    }
}

impl<'a> Deref for OpParser<'a> {
    type Target = Parser<'a>;

    #[inline(always)]
    fn deref(&self) -> &Parser<'a> {
        &self.parser
    }
}

impl DerefMut for OpParser<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.parser
    }
}
