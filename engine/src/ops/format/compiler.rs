//! The grammar of formats.

use std::sync::Arc;

use super::parts::{self, Part};
use super::{Anchor, Element, Format, Kind, Optional, Typed};
use crate::ops::constraints::AttrSyntax;
use crate::ops::{Arity, DeclarationError, Field, Inference, OpDef, varying_groups};

/// What is wrong with a format.
pub(super) type Result<T = ()> = std::result::Result<T, String>;

impl Format {
    pub fn compile(
        def: &OpDef,
        source: &'static str,
    ) -> std::result::Result<Self, DeclarationError> {
        Self::edited(def, source, |_| {})
    }

    /// The format that `source` is once `edit` has changed its elements.
    pub fn edited(
        def: &OpDef,
        source: &'static str,
        edit: impl FnOnce(&mut Vec<Element>),
    ) -> std::result::Result<Self, DeclarationError> {
        let compiler = Compiler {
            def,
            rest: source.trim_start(),
            spelled: Vec::new(),
            lists_operand_types: false,
            anchor: None,
            wants_space: true,
            after_punctuation: false,
        };
        let refuse =
            |problem| DeclarationError::new(def.name, format!("has a format that {problem}"));
        compiler.format(edit).map_err(refuse)
    }
}

struct Compiler<'a> {
    def: &'a OpDef,
    rest: &'static str,
    /// The parts of the op that the elements so far stand for, in order.
    spelled: Vec<Part>,
    lists_operand_types: bool,
    /// The anchor of the optional group being compiled.
    anchor: Option<Anchor>,
    // What decides, by MLIR's rules, whether a space comes next.
    wants_space: bool,
    after_punctuation: bool,
}

impl Compiler<'_> {
    fn format(mut self, edit: impl FnOnce(&mut Vec<Element>)) -> Result<Format> {
        let (def, mut elements) = (self.def, self.elements()?);
        if !self.rest.is_empty() {
            return Err(self.expected("an element"));
        }
        if self.anchor.is_some() {
            return Err("has a `^` outside any optional group".into());
        }
        parts::check_presence(def, &elements, None)?;
        edit(&mut elements);

        let (mut typed, mut elided) = (Vec::new(), def.segments_slot().map_or(0, |slot| 1 << slot));
        for &part in &self.spelled {
            match part {
                Part::TypeOf(field) => typed.push(field),
                Part::Attr(slot) => elided |= 1 << slot,
                _ => {}
            }
        }
        let inference = Inference::new(def, typed);
        parts::check_complete(def, &self.spelled, &inference)?;
        Ok(Format {
            elements: elements.into_iter().collect(),
            inference,
            elided,
            has_ambiguous_groups: varying_groups(def.operands) > 1
                || varying_groups(def.results) > 1,
            lists_operand_types: self.lists_operand_types,
        })
    }

    fn expected(&self, what: &str) -> String {
        format!("needs {what} before \"{}\"", self.rest)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).inspect(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn expect(&mut self, token: &str) -> Result {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn word(&mut self) -> &'static str {
        let is_end = |c: char| !c.is_alphanumeric() && c != '_';
        let (word, rest) = self.rest.split_at(self.rest.find(is_end).unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        word
    }

    fn spell(&mut self, parts: impl IntoIterator<Item = Part>) -> Result {
        for part in parts {
            if self.spelled.contains(&part) {
                return Err(format!("spells {} twice", part.describe(self.def)));
            }
            self.spelled.push(part);
        }
        Ok(())
    }

    fn elements(&mut self) -> Result<Vec<Element>> {
        let mut elements = Vec::new();
        while !self.rest.is_empty() && !self.rest.starts_with(')') {
            let is_first = elements.is_empty();
            elements.push(self.element(is_first)?);
        }
        parts::check_neighbours(self.def, &elements)?;
        Ok(elements)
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

    fn element(&mut self, is_first: bool) -> Result<Element> {
        if let Some(quoted) = self.rest.strip_prefix('`') {
            let (text, rest) = quoted.split_once('`').ok_or("leaves a literal unclosed")?;
            self.rest = rest.trim_start();
            return Ok(self.literal(text));
        }
        if self.eat("(") {
            return Ok(Element { is_spaced: false, kind: self.optional()? });
        }
        if self.eat("attr-dict") {
            self.spell([Part::AttrDict])?;
            self.after_punctuation = false;
            let has_keyword = self.eat("-with-keyword");
            return Ok(Element { is_spaced: false, kind: Kind::AttrDict { has_keyword } });
        }
        let (kind, anchor) = self.variable()?;
        if self.eat("^") {
            let anchor = anchor.ok_or("has a `^` on an element that cannot be absent")?;
            if self.anchor.replace(anchor).is_some() {
                return Err("has two `^` in one optional group".into());
            }
            if let Kind::Attr(slot, _) = kind
                && self.def.attributes[slot].is_flag()
                && !is_first
            {
                return Ok(Element { is_spaced: false, kind: Kind::Flag(slot) });
            }
        }
        let is_spaced = self.wants_space || !self.after_punctuation;
        (self.wants_space, self.after_punctuation) = (true, false);
        Ok(Element { is_spaced, kind: self.specialized(kind) })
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

    fn optional(&mut self) -> Result<Kind> {
        let outer = self.anchor.take();
        let (present, if_present) = self.alternative()?;
        let anchor = self.anchor.take().ok_or("has an optional group without a `^`")?;
        let (mut absent, mut if_absent) = (Vec::new(), Vec::new());
        if self.eat(":") {
            self.expect("(")?;
            (absent, if_absent) = self.alternative()?;
        }
        self.expect("?")?;
        if std::mem::replace(&mut self.anchor, outer).is_some() {
            return Err("has two `^` in one optional group".into());
        }
        parts::check_presence(self.def, &present, Some(anchor))?;
        parts::check_presence(self.def, &absent, None)?;
        parts::check_alternatives(self.def, anchor, &if_present, &if_absent)?;
        if_absent.retain(|part| !if_present.contains(part));
        self.spell(if_present.into_iter().chain(if_absent))?;
        let (present, absent) = (present.into_iter().collect(), absent.into_iter().collect());
        Ok(Kind::Optional(Arc::new(Optional { anchor, present, absent })))
    }

    /// One side of an optional group, and the parts that it spells.
    fn alternative(&mut self) -> Result<(Vec<Element>, Vec<Part>)> {
        let (before, elements) = (self.spelled.len(), self.elements()?);
        self.expect(")")?;
        Ok((elements, self.spelled.split_off(before)))
    }

    /// An element that stands for part of the op, and what it would be as an anchor.
    fn variable(&mut self) -> Result<(Kind, Option<Anchor>)> {
        if self.eat("$") {
            let (part, kind, anchor) = self.named()?;
            self.spell([part])?;
            return Ok((kind, Some(anchor)));
        }
        if self.eat("operands") {
            parts::check_all_operands(self.def)?;
            self.spell((0..self.def.operands.len()).map(Part::Operand))?;
            return Ok((Kind::AllOperands, Some(Anchor::Values(Typed::AllOperands))));
        }
        let parsed = if self.eat("type(") {
            let typed = self.typed()?;
            (Kind::Types(typed), Some(Anchor::Values(typed)))
        } else if self.eat("functional-type(") {
            let inputs = self.typed()?;
            self.expect(",")?;
            (Kind::FunctionalType(inputs, self.typed()?), None)
        } else if self.eat("qualified(") {
            match self.variable()? {
                (Kind::Attr(slot, _), anchor) => (Kind::Attr(slot, AttrSyntax::Any), anchor),
                other => other,
            }
        } else if self.eat("custom<") {
            self.custom()?
        } else {
            return Err(self.expected("an element"));
        };
        self.expect(")")?;
        Ok(parsed)
    }

    fn custom(&mut self) -> Result<(Kind, Option<Anchor>)> {
        let name = self.word();
        let directive = self.def.directives.iter().find(|directive| directive.name == name);
        let directive = directive.ok_or_else(|| format!("uses the unknown directive `{name}`"))?;
        self.expect(">(")?;
        let mut anchor = None;
        while !self.rest.starts_with(')') {
            if self.eat("attr-dict") {
                self.spell([Part::AttrDict])?;
            } else {
                anchor = anchor.or(self.variable()?.1);
            }
            self.eat(",");
        }
        Ok((Kind::Custom(directive), anchor))
    }

    fn named(&mut self) -> Result<(Part, Kind, Anchor)> {
        let (def, name) = (self.def, self.word());
        if let Some(at) = def.regions.iter().position(|spec| spec.name == name) {
            return Ok((Part::Region(at), Kind::Region(at), Anchor::Region(at)));
        }
        if let Some(at) = def.successors.iter().position(|spec| spec.name == name) {
            return Ok((Part::Successor(at), Kind::Successor(at), Anchor::Successor(at)));
        }
        match Field::find(def, name) {
            Some(field @ Field::Operand(at)) => {
                Ok((Part::Operand(at), Kind::Operands(at), Anchor::Values(Typed::Group(field))))
            }
            Some(Field::Attr(slot)) if let Some(spec) = def.attributes.get(slot) => {
                Ok((Part::Attr(slot), Kind::Attr(slot, spec.syntax), Anchor::Attr(slot)))
            }
            Some(Field::Result(_)) => Err(format!("has the result `{name}` outside `type(..)`")),
            _ => Err(format!("names `{name}`, which the op does not declare")),
        }
    }

    fn typed(&mut self) -> Result<Typed> {
        let def = self.def;
        if self.eat("operands") {
            self.spell(Field::operands(def).map(Part::TypeOf))?;
            self.lists_operand_types = true;
            return Ok(Typed::AllOperands);
        }
        if self.eat("results") {
            self.spell(Field::results(def).map(Part::TypeOf))?;
            return Ok(Typed::AllResults);
        }
        self.expect("$")?;
        let name = self.word();
        let field = Field::find(def, name).filter(|field| field.spec(def).is_some());
        let field = field
            .ok_or_else(|| format!("has `type(${name})`, which is of no operand or result"))?;
        self.spell([Part::TypeOf(field)])?;
        Ok(Typed::Group(field))
    }
}
