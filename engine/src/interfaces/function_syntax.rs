//! The text of a function: whole, for an op that looks like `func.func`, and in pieces.

use smallvec::SmallVec;

use super::FunctionLike;
use crate::attributes::{Attr, NamedAttr, NamedAttrs};
use crate::context::Context;
use crate::diagnostic::Result;
use crate::ir::OpState;
use crate::ops::function::{Header, attrs_array, entries};
use crate::ops::symbols::Visibility;
use crate::text::{Argument, OpParser, OpPrinter, RegionStyle};
use crate::types::{Type, Types};

/// What has been read of `(%a: i32 {attrs}, ...) -> (i32 {attrs}, ...)`.
#[derive(Default)]
pub struct Signature<'a> {
    /// The arguments of the body, if the text names them.
    pub arguments: SmallVec<[Argument<'a>; 6]>,
    /// The types of the arguments.
    pub argument_types: Types,
    /// The types of the results.
    pub result_types: Types,
    argument_attrs: Dictionaries,
    result_attrs: Dictionaries,
}

/// The dictionaries of arguments or results, up to the last that the text has.
#[derive(Default)]
struct Dictionaries(Vec<Attr>);

impl Dictionaries {
    /// Reads the dictionary at `position`, if one is next.
    fn parse(&mut self, p: &mut OpParser<'_>, position: usize) -> Result {
        if p.at("{") {
            let mut attrs = NamedAttrs::new();
            p.attr_dict(&mut attrs)?;
            self.0.resize(position, Attr::EMPTY_DICTIONARY);
            self.0.push(Attr::dictionary(p.context(), &attrs));
        }
        Ok(())
    }

    fn store(&mut self, cx: &Context, state: &mut OpState, which: Header, count: usize) {
        if !self.0.is_empty() {
            self.0.resize(count, Attr::EMPTY_DICTIONARY);
            if let Some(it) = attrs_array(cx, &self.0) {
                store(cx, state, which, it);
            }
        }
    }
}

fn store(cx: &Context, state: &mut OpState, which: Header, value: Attr) {
    match which.slot(state.def) {
        Some(slot) => state.set_declared_attr(cx, slot, Some(value)),
        None => state.set_attr(cx, which.name(), value),
    }
}

impl<'a> Signature<'a> {
    /// Reads a signature, and sets `function_type`, `arg_attrs` and `res_attrs` in `state`.
    pub fn parse(p: &mut OpParser<'a>, state: &mut OpState) -> Result<Self> {
        let mut signature = Self::default();
        signature.fill(p, state).map(|()| signature)
    }

    fn fill(&mut self, p: &mut OpParser<'a>, state: &mut OpState) -> Result {
        p.each_item_in("()", |p| self.parse_argument(p))?;
        if p.eat("->") {
            self.parse_results(p)?;
        }
        let (cx, Self { argument_types, result_types, .. }) = (p.context(), &*self);
        store(
            cx,
            state,
            Header::Type,
            Attr::from_type(cx, Type::function(cx, argument_types, result_types)),
        );
        self.argument_attrs.store(cx, state, Header::ArgumentAttrs, self.argument_types.len());
        self.result_attrs.store(cx, state, Header::ResultAttrs, self.result_types.len());
        Ok(())
    }

    fn parse_argument(&mut self, p: &mut OpParser<'a>) -> Result {
        let (at, position) = (p.position(), self.argument_types.len());
        if p.peek() == b'%' {
            let mut argument = p.typed_argument()?;
            self.argument_attrs.parse(p, position)?;
            p.argument_location(&mut argument)?;
            if self.arguments.len() != position {
                return Err(p.op_error(at, "expected type instead of SSA identifier"));
            }
            self.argument_types.push(argument.ty);
            self.arguments.push(argument);
            return Ok(());
        }
        if !self.arguments.is_empty() {
            return Err(p.op_error(at, "expected SSA identifier"));
        }
        self.argument_types.push(p.ty()?);
        self.argument_attrs.parse(p, position)?;
        p.skip_location()
    }

    fn parse_results(&mut self, p: &mut OpParser<'a>) -> Result {
        if !p.at("(") {
            return p.ty().map(|ty| self.result_types.push(ty));
        }
        p.each_item_in("()", |p| {
            self.result_types.push(p.ty()?);
            self.result_attrs.parse(p, self.result_types.len() - 1)
        })
    }

    /// Reads the function's body into `state`, or gives it an empty one if no `{` is next.
    pub fn parse_body(&self, p: &mut OpParser<'a>, state: &mut OpState) -> Result {
        let (at, has_body) = (p.position(), p.at("{"));
        let body = if has_body { p.region(&self.arguments)? } else { p.empty_region() };
        if has_body && body.is_empty(p.ir()) {
            return Err(p.op_error(at, "expected non-empty function body"));
        }
        state.regions.push(body);
        Ok(())
    }
}

/// Reading.
impl FunctionLike {
    /// Reads `private @name(signature) attributes {..} {body}`. It is a `parse` hook.
    pub fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
        if let Some(visibility) = p.peek_keyword().and_then(Visibility::from_keyword) {
            p.optional_keyword();
            let cx = p.context();
            store(cx, state, Header::Visibility, Attr::string(cx, visibility.keyword()));
        }
        Self::parse_name(p, state)?;
        let mut signature = Signature::default();
        signature.fill(p, state)?;
        if p.peek() == b'a' {
            Self::parse_attrs(p, state)?;
        }
        signature.parse_body(p, state)
    }

    /// Reads `@name` into `state`.
    pub fn parse_name(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
        p.symbol_name().map(|name| store(p.context(), state, Header::Name, name))
    }

    fn parse_attrs(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
        let (cx, at, mut attrs) = (p.context(), p.position(), NamedAttrs::new());
        if p.eat_keyword("attributes") {
            p.attr_dict(&mut attrs)?;
        }
        let mut inferred =
            [Header::Visibility, Header::Name, Header::Type].map(Header::name).into_iter();
        match inferred.find(|name| attrs.iter().any(|it| it.name_bytes(cx) == name.as_bytes())) {
            Some(name) => {
                let message = format!(
                    "'{name}' is an inferred attribute and should not be specified in the explicit \
                     attribute dictionary"
                );
                Err(p.op_error(at, message))
            }
            None => {
                state.add_attrs(cx, &attrs);
                Ok(())
            }
        }
    }
}

/// Writing.
impl FunctionLike {
    /// Writes what [`parse`](Self::parse) reads. It is a `print` hook.
    pub fn print(self, p: &mut OpPrinter<'_>) {
        let (ir, def) = (p.ir(), self.def(p.ir()));
        if let Some(visibility) =
            self.header_attr(ir, Header::Visibility).and_then(|it| it.as_bytes(ir))
        {
            p.write(" ");
            p.write(visibility);
        }
        self.print_name(p);
        self.print_signature(p);
        let is_shown = |slot| {
            !def.plan().header_slots.contains(&Some(slot)) && self.stored_attr(ir, slot).is_some()
        };
        if self.dictionary(ir).is_some() || (0..def.attributes.len()).any(is_shown) {
            p.attr_dict_with_keyword(*self, &Self::HEADER_ATTRS);
        }
        self.print_body(p);
    }

    /// Writes a space and `@name`.
    pub fn print_name(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        p.write(" ");
        p.symbol_name(
            self.header_attr(ir, Header::Name).and_then(|it| it.as_bytes(ir)).unwrap_or_default(),
        );
    }

    /// Writes what [`Signature::parse`] reads.
    pub fn print_signature(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        let ((arguments, results), entry) = (self.signature(ir), self.body(ir).entry(ir));
        let attrs = self.dictionaries(ir, Header::ArgumentAttrs);
        p.write("(");
        p.each_item(0..arguments.len(), |p, position| {
            let argument = entry.map(|entry| entry.argument(ir, position));
            match argument {
                Some(argument) => p.typed_argument(argument),
                None => p.ty(arguments[position]),
            }
            print_entries(p, entries(ir, attrs, position));
            if let Some(argument) = argument {
                p.argument_location(argument);
            }
        });
        p.write(")");
        if results.is_empty() {
            return;
        }

        p.write(" -> ");
        let attrs = self.dictionaries(ir, Header::ResultAttrs);
        if attrs.iter().all(|&it| it == Attr::EMPTY_DICTIONARY) {
            return p.function_results(results);
        }
        p.write("(");
        p.each_item(0..results.len(), |p, position| {
            p.ty(results[position]);
            print_entries(p, entries(ir, attrs, position));
        });
        p.write(")");
    }

    /// Writes a space and the body, unless the function is a declaration.
    pub fn print_body(self, p: &mut OpPrinter<'_>) {
        let body = self.body(p.ir());
        if !body.is_empty(p.ir()) {
            p.write(" ");
            p.region(body, RegionStyle::BODY);
        }
    }
}

fn print_entries(p: &mut OpPrinter<'_>, entries: &[NamedAttr]) {
    if !entries.is_empty() {
        p.write(" {");
        p.comma_separated(entries, |p, &entry| p.named_attr(entry));
        p.write("}");
    }
}
