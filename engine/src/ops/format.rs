//! Compiling an op's format string into the elements that the parser and the printer interpret.
//!
//! The language is described at [`define_ops!`](crate::define_ops). A format is written by a
//! programmer and not read from input, so a mistake in one is a panic.

use std::sync::Arc;

use super::constraints::AttrSyntax;
use super::{Arity, Field, Inference, OpDef};
use crate::diagnostic::Result;
use crate::ir::Op;
use crate::text::{Fields, OpParser, OpPrinter};

/// A part of an op's syntax that is written by hand, which a format calls `custom<name>(..)`.
#[derive(Clone, Copy)]
pub struct Directive {
    /// The name in the format.
    pub name: &'static str,
    /// Reads the part, and stores what it read.
    pub parse: fn(&mut OpParser<'_>, &mut Fields) -> Result,
    /// Writes the part.
    pub print: fn(Op, &mut OpPrinter<'_>),
}

pub(crate) struct Format {
    pub elements: Elements,
    /// Gives the types that the format does not spell.
    pub inference: Inference,
    /// A bit for each attribute slot that `attr-dict` leaves out.
    pub elided: u64,
}

/// A list of elements, in the form that each direction runs fastest.
#[derive(Default)]
pub(crate) struct Elements {
    /// Without what is only printed.
    pub read: Vec<Kind>,
    /// With the literals and spaces before each element joined.
    pub written: Vec<(Padded, Kind)>,
}

/// Text that is followed by enough bytes to be copied in one move.
pub(crate) struct Padded {
    pub bytes: Box<[u8]>,
    pub len: usize,
}

impl Padded {
    pub fn new(text: &str) -> Self {
        Self { bytes: [text.as_bytes(), &[0; 32]].concat().into(), len: text.len() }
    }

    pub fn text(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl FromIterator<Element> for Elements {
    fn from_iter<I: IntoIterator<Item = Element>>(elements: I) -> Self {
        let (mut lists, mut text) = (Self::default(), String::new());
        for Element { is_spaced, kind } in elements {
            text += if is_spaced { " " } else { "" };
            match kind {
                Kind::Byte(byte) => text.push(byte.into()),
                Kind::Punctuation(literal) | Kind::Keyword(literal) => text += literal,
                Kind::Blank | Kind::Flag(_) => {}
                _ => lists.written.push((Padded::new(&std::mem::take(&mut text)), kind.clone())),
            }
            lists.read.extend(Some(kind).filter(|it| !matches!(it, Kind::Blank | Kind::Newline)));
        }
        lists.written.extend((!text.is_empty()).then(|| (Padded::new(&text), Kind::Blank)));
        lists
    }
}

pub(crate) struct Element {
    /// Whether a space is printed first.
    pub is_spaced: bool,
    pub kind: Kind,
}

#[derive(Clone)]
pub(crate) enum Kind {
    /// Punctuation of one byte that starts no longer token.
    Byte(u8),
    Punctuation(&'static str),
    Keyword(&'static str),
    /// Printed as nothing but its space.
    Blank,
    Newline,
    /// The operand at this position, which is also that of its group.
    Operand(usize),
    Operands(usize),
    AllOperands,
    Attr(usize, AttrSyntax),
    /// A unit attribute that is set by its optional group being there.
    Flag(usize),
    Region(usize),
    Successor(usize),
    /// The type of an operand or result whose position is that of its group.
    Type(Field),
    Types(Typed),
    FunctionalType(Typed, Typed),
    AttrDict {
        has_keyword: bool,
    },
    Optional(Arc<Optional>),
    Custom(&'static Directive),
}

/// What `type(..)` applies to.
#[derive(Clone, Copy)]
pub(crate) enum Typed {
    Group(Field),
    AllOperands,
    AllResults,
}

pub(crate) struct Optional {
    pub anchor: Anchor,
    pub present: Elements,
    pub absent: Elements,
}

/// What an optional group is printed for.
#[derive(Clone, Copy)]
pub(crate) enum Anchor {
    Values(Typed),
    Attr(usize),
    Region(usize),
    Successor(usize),
}

impl Format {
    pub fn compile(def: &OpDef, source: &'static str) -> Self {
        Self::edited(def, source, |_| {})
    }

    /// The format that `source` is once `edit` has changed its elements.
    pub fn edited(def: &OpDef, source: &'static str, edit: impl FnOnce(&mut Vec<Element>)) -> Self {
        let mut compiler = Compiler {
            def,
            rest: source.trim_start(),
            typed: Vec::new(),
            elided: def.segments_slot().map_or(0, |slot| 1 << slot),
            anchor: None,
            wants_space: true,
            after_punctuation: false,
        };
        let mut elements = compiler.elements();
        edit(&mut elements);
        compiler.require(compiler.rest.is_empty(), "unbalanced `)`");
        let inference = Inference::new(def, compiler.typed.clone());
        let has_type = |field| {
            compiler.typed.contains(&field) || inference.steps.iter().any(|step| step.0 == field)
        };
        compiler.require(Field::operands(def).all(has_type), "an operand has no type");
        compiler.require(inference.covers_results || def.infer.is_some(), "a result has no type");
        Self { elements: elements.into_iter().collect(), inference, elided: compiler.elided }
    }
}

struct Compiler<'a> {
    def: &'a OpDef,
    rest: &'static str,
    /// The fields whose types the format spells.
    typed: Vec<Field>,
    elided: u64,
    /// The anchor of the optional group being compiled.
    anchor: Option<Anchor>,
    // What decides, by MLIR's rules, whether a space comes next.
    wants_space: bool,
    after_punctuation: bool,
}

impl Compiler<'_> {
    fn fail(&self, problem: &str) -> ! {
        panic!("in the format of `{}`, before \"{}\": {problem}", self.def.name, self.rest)
    }

    fn require(&self, condition: bool, problem: &str) {
        if !condition {
            self.fail(problem)
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).inspect(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn expect(&mut self, token: &str) {
        if !self.eat(token) {
            self.fail(&format!("expected `{token}`"))
        }
    }

    fn word(&mut self) -> &'static str {
        let is_end = |c: char| !c.is_alphanumeric() && c != '_';
        let (word, rest) = self.rest.split_at(self.rest.find(is_end).unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        word
    }

    fn elements(&mut self) -> Vec<Element> {
        let mut elements = Vec::new();
        while !self.rest.is_empty() && !self.rest.starts_with(')') {
            let is_first = elements.is_empty();
            elements.push(self.element(is_first));
        }
        elements
    }

    /// Whether the group is one value, and so is each before it.
    fn is_fixed(&self, field: Field) -> bool {
        let specs = match field {
            Field::Operand(group) => &self.def.operands[..=group],
            Field::Result(group) => &self.def.results[..=group],
            Field::Attr(_) => return false,
        };
        specs.iter().all(|spec| spec.arity == Arity::One)
    }

    /// A simpler element that does the same, if there is one.
    fn specialized(&self, kind: Kind) -> Kind {
        let has_class =
            |field: Field| field.spec(self.def).is_some_and(|it| it.constraint.class.is_some());
        match kind {
            Kind::Operands(group) if self.is_fixed(Field::Operand(group)) => Kind::Operand(group),
            Kind::Types(Typed::Group(field)) if self.is_fixed(field) && !has_class(field) => {
                Kind::Type(field)
            }
            other => other,
        }
    }

    fn element(&mut self, is_first: bool) -> Element {
        if let Some(quoted) = self.rest.strip_prefix('`') {
            let (text, rest) = quoted.split_once('`').unwrap_or_else(|| self.fail("unclosed `"));
            self.rest = rest.trim_start();
            return self.literal(text);
        }
        if self.eat("(") {
            return Element { is_spaced: false, kind: self.optional() };
        }
        if self.eat("attr-dict") {
            self.after_punctuation = false;
            let has_keyword = self.eat("-with-keyword");
            return Element { is_spaced: false, kind: Kind::AttrDict { has_keyword } };
        }
        let (kind, anchor) = self.variable();
        if self.eat("^") {
            self.anchor = anchor;
            if let Kind::Attr(slot, _) = kind
                && self.def.attributes[slot].is_flag()
                && !is_first
            {
                return Element { is_spaced: false, kind: Kind::Flag(slot) };
            }
        }
        let is_spaced = self.wants_space || !self.after_punctuation;
        (self.wants_space, self.after_punctuation) = (true, false);
        Element { is_spaced, kind: self.specialized(kind) }
    }

    fn literal(&mut self, text: &'static str) -> Element {
        let is_among = |set: &str| text.len() == 1 && set.contains(text);
        let is_keyword = text.starts_with(|c: char| c.is_alphabetic() || c == '_');
        let is_tight = is_among(if self.after_punctuation { ">)}]," } else { "<>(){}[]," });
        let is_spaced = self.wants_space && !is_tight;
        let (is_spaced, kind) = match text {
            "\\n" | "\n" => return Element { is_spaced: false, kind: Kind::Newline },
            "" | " " => (text == " ", Kind::Blank),
            _ if is_keyword => (is_spaced, Kind::Keyword(text)),
            _ if text.len() == 1 && !is_among("-{") => (is_spaced, Kind::Byte(text.as_bytes()[0])),
            _ => (is_spaced, Kind::Punctuation(text)),
        };
        self.wants_space = !matches!(kind, Kind::Blank) && !is_among("<({[");
        self.after_punctuation = !is_keyword && text != " ";
        Element { is_spaced, kind }
    }

    fn optional(&mut self) -> Kind {
        let outer = self.anchor.take();
        let present = self.elements().into_iter().collect();
        let anchor = std::mem::replace(&mut self.anchor, outer);
        let anchor = anchor.unwrap_or_else(|| self.fail("an optional group has no `^`"));
        self.expect(")");
        let mut absent = Elements::default();
        if self.eat(":") {
            self.expect("(");
            absent = self.elements().into_iter().collect();
            self.expect(")");
        }
        self.expect("?");
        Kind::Optional(Arc::new(Optional { anchor, present, absent }))
    }

    /// An element that stands for part of the op, and what it would be as an anchor.
    fn variable(&mut self) -> (Kind, Option<Anchor>) {
        if self.eat("$") {
            let (kind, anchor) = self.named();
            return (kind, Some(anchor));
        }
        if self.eat("operands") {
            return (Kind::AllOperands, Some(Anchor::Values(Typed::AllOperands)));
        }
        let parsed = if self.eat("type(") {
            let typed = self.typed();
            (Kind::Types(typed), Some(Anchor::Values(typed)))
        } else if self.eat("functional-type(") {
            let inputs = self.typed();
            self.expect(",");
            (Kind::FunctionalType(inputs, self.typed()), None)
        } else if self.eat("qualified(") {
            match self.variable() {
                (Kind::Attr(slot, _), anchor) => (Kind::Attr(slot, AttrSyntax::Any), anchor),
                other => other,
            }
        } else if self.eat("custom<") {
            self.custom()
        } else {
            self.fail("expected an element")
        };
        self.expect(")");
        parsed
    }

    fn custom(&mut self) -> (Kind, Option<Anchor>) {
        let name = self.word();
        let directive = self.def.directives.iter().find(|directive| directive.name == name);
        let directive = directive.unwrap_or_else(|| self.fail("no directive has this name"));
        self.expect(">(");
        let mut anchor = None;
        while !self.rest.starts_with(')') {
            anchor = anchor.or(self.variable().1);
            self.eat(",");
        }
        (Kind::Custom(directive), anchor)
    }

    fn named(&mut self) -> (Kind, Anchor) {
        let (def, name) = (self.def, self.word());
        if let Some(at) = def.regions.iter().position(|spec| spec.name == name) {
            return (Kind::Region(at), Anchor::Region(at));
        }
        if let Some(at) = def.successors.iter().position(|spec| spec.name == name) {
            return (Kind::Successor(at), Anchor::Successor(at));
        }
        match Field::named(def, name) {
            field @ Field::Operand(at) => (Kind::Operands(at), Anchor::Values(Typed::Group(field))),
            Field::Attr(slot) => {
                self.elided |= 1 << slot;
                (Kind::Attr(slot, def.attributes[slot].syntax), Anchor::Attr(slot))
            }
            Field::Result(_) => self.fail("a result can only be in `type(..)`"),
        }
    }

    fn typed(&mut self) -> Typed {
        if self.eat("operands") {
            self.typed.extend(Field::operands(self.def));
            Typed::AllOperands
        } else if self.eat("results") {
            self.typed.extend(Field::results(self.def));
            Typed::AllResults
        } else {
            self.expect("$");
            let field = Field::named(self.def, self.word());
            self.require(field.spec(self.def).is_some(), "only values have a `type(..)`");
            self.typed.push(field);
            Typed::Group(field)
        }
    }
}
