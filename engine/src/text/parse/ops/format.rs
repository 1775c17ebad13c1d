//! Reading an op by interpreting its compiled format.

use std::ops::Range;

use smallvec::SmallVec;

use super::{OpParser, OperandName, OperandNames, Position};
use crate::attributes::{Attr, EnumDef, EnumStorage, Location};
use crate::diagnostic::Result;
use crate::ir::OpState;
use crate::ops::constraints::{AttrSyntax, TypeClass};
use crate::ops::format::{Format, Kind, Optional, Typed};
use crate::ops::{Arity, Field, Flags, STUB, Source, ValueSpec, group_positions, groups_are_even};
use crate::types::{Type, Types};

/// What has been read of an op. A [`Directive`](crate::Directive) adds to it.
pub struct Fields {
    /// The op's attributes, regions and successors. Its operands and result types are filled in
    /// when the whole format has been read.
    pub state: OpState,
    names: OperandNames,
    types: Types,
    /// The operand groups, and then the result groups.
    groups: Vec<Group>,
}

/// A group's part of the names and of the types that were read.
#[derive(Clone, Default)]
struct Group {
    names: Range<usize>,
    types: Range<usize>,
    /// The type of each member, if one is spelled or inferred for all.
    shared_type: Option<Type>,
}

impl Default for Fields {
    fn default() -> Self {
        let state = OpState::new(&STUB, Location::UNKNOWN);
        Self { state, names: OperandNames::new(), types: Types::new(), groups: Vec::new() }
    }
}

impl Fields {
    /// Sets the operands of the group with this name.
    pub fn set_operands(&mut self, group: &str, names: &[OperandName]) {
        let start = self.names.len();
        self.names.extend_from_slice(names);
        self.group(Field::named(self.state.def, group)).names = start..start + names.len();
    }

    /// Sets the types of the operand or result group with this name.
    pub fn set_types(&mut self, group: &str, types: &[Type]) {
        let start = self.types.len();
        self.types.extend_from_slice(types);
        self.give_types(Typed::Group(Field::named(self.state.def, group)), start);
    }

    #[inline(always)]
    fn index(&self, field: Field) -> usize {
        match field {
            Field::Operand(group) => group,
            Field::Result(group) => self.state.def.operands.len() + group,
            Field::Attr(_) => unreachable!("an attribute is not a group of values"),
        }
    }

    #[inline(always)]
    fn group(&mut self, field: Field) -> &mut Group {
        let index = self.index(field);
        &mut self.groups[index]
    }

    /// Gives the types from `start` on to `typed`.
    fn give_types(&mut self, typed: Typed, start: usize) {
        let (def, read) = (self.state.def, start..self.types.len());
        let (operands, results) = self.groups.split_at_mut(def.operands.len());
        match typed {
            Typed::Group(field) => self.group(field).types = read,
            Typed::AllOperands => share(read, def.operands, operands, |group| &mut group.types),
            Typed::AllResults => share(read, def.results, results, |group| &mut group.types),
        }
    }

    fn type_of(&self, p: &OpParser<'_>, field: Field) -> Option<Type> {
        if let Field::Attr(slot) = field {
            return self.state.declared_attr(slot)?.ty(p.cx);
        }
        let group = &self.groups[self.index(field)];
        group.shared_type.or_else(|| self.types[group.types.clone()].first().copied())
    }
}

/// Shares one list among groups. The last gets any excess, so that a wrong count is noticed later.
fn share(
    list: Range<usize>,
    specs: &[ValueSpec],
    groups: &mut [Group],
    part: impl Fn(&mut Group) -> &mut Range<usize>,
) {
    for (index, group) in groups.iter_mut().enumerate() {
        let own = group_positions(specs, index, list.len(), || None);
        let end =
            if index + 1 == specs.len() { list.end } else { list.end.min(list.start + own.end) };
        *part(group) = end.min(list.start + own.start)..end;
    }
}

impl OpParser<'_> {
    pub(super) fn formatted(&mut self, format: &Format, fields: &mut Fields) -> Result {
        let def = fields.state.def;
        fields.names.clear();
        fields.types.clear();
        fields.groups.clear();
        fields.groups.resize(def.operands.len() + def.results.len(), Group::default());
        let start = self.position();
        self.elements(&format.elements.read, fields)?;
        if format.has_ambiguous_groups {
            self.settle_groups(format, fields)?;
        }

        for &(field, source) in &format.inference.steps {
            if let Source::Mapped(from, _) = source {
                self.check_mapped(from, fields)?;
            }
            fields.group(field).shared_type =
                source.resolve(self.cx, |from| fields.type_of(self, from));
        }
        self.resolve_operands(fields, start)?;
        if !format.inference.covers_results {
            fields.state.result_types = fields.state.inferred_result_types(self.ir())?;
            return Ok(());
        }
        for group in &fields.groups[def.operands.len()..] {
            match group.shared_type {
                Some(ty) => fields.state.result_types.push(ty),
                None => fields.types[group.types.clone()]
                    .iter()
                    .for_each(|&ty| fields.state.result_types.push(ty)),
            }
        }
        Ok(())
    }

    /// Checks that groups which must have one size do, and shares a list of all the operands' types
    /// among groups that need not.
    #[inline(never)]
    fn settle_groups(&self, format: &Format, fields: &mut Fields) -> Result {
        let def = fields.state.def;
        let (operands, results) = fields.groups.split_at_mut(def.operands.len());
        let is_sized = def.has(Flags::SIZED_OPERAND_GROUPS);
        if is_sized
            && format.lists_operand_types
            && let [first, .., last] = &*operands
        {
            let mut rest = first.types.start..last.types.end;
            for group in operands.iter_mut() {
                group.types = rest.start..rest.end.min(rest.start + group.names.len());
                rest.start = group.types.end;
            }
            // Any excess is noticed when the last group is resolved.
            operands[operands.len() - 1].types.end = rest.end;
        }
        let is_even = groups_are_even(def.results, results.iter().map(|it| it.types.len()))
            && (is_sized
                || groups_are_even(def.operands, operands.iter().map(|it| it.names.len())));
        if !is_even {
            return Err(self
                .op_error(self.name_position(), "requires its variadic groups to have one size"));
        }
        Ok(())
    }

    /// Fails unless the type of `field`, from which another is worked out, meets its constraint.
    fn check_mapped(&self, field: Field, fields: &Fields) -> Result {
        match field.spec(fields.state.def).zip(fields.type_of(self, field)) {
            Some((spec, ty)) if !spec.constraint.contains(self.cx, ty) => {
                let (name, summary, ty) = (spec.name, spec.constraint.summary, ty.display(self.cx));
                let message = format_args!("'{name}' must be {summary}, but got '{ty}'");
                Err(self.op_error(self.name_position(), message))
            }
            _ => Ok(()),
        }
    }

    fn resolve_operands(&mut self, fields: &mut Fields, start: Position) -> Result {
        let state = &mut fields.state;
        let groups = &fields.groups[..state.def.operands.len()];
        for group in groups {
            let names = &fields.names[group.names.clone()];
            if let Some(ty) = group.shared_type {
                for &name in names {
                    state.operands.push(self.resolve(name, ty)?);
                }
            } else {
                let at = names.first().map_or(start, |name| name.position());
                self.resolve_all(
                    names,
                    &fields.types[group.types.clone()],
                    at,
                    &mut state.operands,
                )?;
            }
        }
        if state.def.has(Flags::SIZED_OPERAND_GROUPS) {
            let sizes: SmallVec<[i32; 8]> = groups.iter().map(|it| it.names.len() as i32).collect();
            state.set_operand_group_sizes(self.cx, &sizes);
        }
        Ok(())
    }

    fn elements(&mut self, elements: &[Kind], fields: &mut Fields) -> Result {
        let def = fields.state.def;
        for element in elements {
            match *element {
                Kind::Byte(byte) if self.peek() == byte => self.advance(1),
                Kind::Byte(byte) => {
                    return Err(self.wrong_token(format_args!("expected '{}'", char::from(byte))));
                }
                Kind::Operand(group) => {
                    let start = fields.names.len();
                    fields.names.push(self.operand()?);
                    fields.groups[group].names = start..start + 1;
                }
                Kind::Type(field) => fields.group(field).shared_type = Some(self.ty()?),
                Kind::Punctuation(text) => self.expect(text)?,
                Kind::Keyword(word) if self.eat_keyword(word) => {}
                Kind::Keyword(word) => {
                    return Err(self.op_error(self.position(), format_args!("expected '{word}'")));
                }
                Kind::Operands(group) => {
                    let start = fields.names.len();
                    match def.operands[group].arity {
                        Arity::One => fields.names.push(self.operand()?),
                        Arity::Optional => fields.names.extend(self.optional_operand()?),
                        Arity::Variadic => self.operands(&mut fields.names)?,
                    }
                    fields.groups[group].names = start..fields.names.len();
                }
                Kind::AllOperands => {
                    self.operands(&mut fields.names)?;
                    let groups = &mut fields.groups[..def.operands.len()];
                    share(0..fields.names.len(), def.operands, groups, |group| &mut group.names);
                }
                Kind::Attr(slot, syntax) => {
                    let attr = self.attr_spelled(syntax, def.slot_name(slot))?;
                    fields.state.set_declared_attr(self.cx, slot, Some(attr));
                }
                Kind::Flag(slot) => fields.state.set_declared_attr(self.cx, slot, Some(Attr::UNIT)),
                Kind::Types(typed) => self.types_of(typed, fields)?,
                Kind::AttrDict { has_keyword: false } => {
                    self.optional_attr_dict(&mut fields.state)?
                }
                Kind::Optional(ref group) => self.optional_group(group, fields)?,
                ref rare => self.rare_element(rare, fields)?,
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn rare_element(&mut self, kind: &Kind, fields: &mut Fields) -> Result {
        let def = fields.state.def;
        match *kind {
            Kind::Region(at) => self.one_or_many(def.regions[at].arity, "{", |p| {
                let region = p.region(&[])?;
                if def.has(Flags::SINGLE_BLOCK) {
                    p.complete_region(region, &fields.state);
                }
                (fields.state.regions.len()..at)
                    .for_each(|_| fields.state.regions.push(p.empty_region()));
                fields.state.regions.push(region);
                Ok(())
            }),
            Kind::Successor(at) => self.one_or_many(def.successors[at].arity, "^", |p| {
                p.successor().map(|block| fields.state.successors.push(block))
            }),
            Kind::FunctionalType(inputs, results) => {
                let at = self.position();
                let signature = self.ty()?.as_function(self.cx);
                let signature =
                    signature.ok_or_else(|| self.op_error(at, "invalid kind of type specified"))?;
                for (typed, types) in [(inputs, signature.0), (results, signature.1)] {
                    let start = fields.types.len();
                    fields.types.extend_from_slice(types);
                    fields.give_types(typed, start);
                }
                Ok(())
            }
            Kind::AttrDict { .. } => self.optional_attr_dict_with_keyword(&mut fields.state),
            Kind::Custom(directive) => (directive.parse)(self, fields),
            _ => unreachable!("common elements are read in line"),
        }
    }

    fn one_or_many(
        &mut self,
        arity: Arity,
        start: &str,
        mut item: impl FnMut(&mut Self) -> Result,
    ) -> Result {
        match arity {
            Arity::One => item(self),
            _ if self.at(start) => self.each_item(item),
            _ => Ok(()),
        }
    }

    fn types_of(&mut self, typed: Typed, fields: &mut Fields) -> Result {
        let start = fields.types.len();
        let spec =
            if let Typed::Group(field) = typed { field.spec(fields.state.def) } else { None };
        match spec.map_or(Arity::Variadic, |spec| spec.arity) {
            Arity::One if let Some(class) = spec.and_then(|it| it.constraint.class) => {
                fields.types.push(self.type_of_class(class)?)
            }
            Arity::One => fields.types.push(self.ty()?),
            Arity::Optional => fields.types.extend(self.optional_type()?),
            Arity::Variadic => self.types(&mut fields.types)?,
        }
        fields.give_types(typed, start);
        Ok(())
    }

    /// Reads a type, which must be in `class`.
    #[inline(never)]
    pub fn type_of_class(&mut self, class: &TypeClass) -> Result<Type> {
        let (at, ty) = (self.position(), self.ty()?);
        if (class.contains)(ty, self.cx) {
            return Ok(ty);
        }
        let found = format_args!("expected {}, but found '{}'", class.name, ty.display(self.cx));
        Err(self.op_error(at, format_args!("invalid kind of type specified: {found}")))
    }

    fn optional_group(&mut self, group: &Optional, fields: &mut Fields) -> Result {
        let is_present = match group.present.read[0] {
            Kind::Byte(byte) => self.peek() == byte,
            Kind::Punctuation(text) => self.at(text),
            Kind::Keyword(word) => self.at_keyword(word),
            Kind::Operand(_) | Kind::Operands(_) | Kind::AllOperands => self.peek() == b'%',
            Kind::Region(_) => self.at("{"),
            Kind::Successor(_) => self.peek() == b'^',
            _ => return self.tentative_group(group, fields),
        };
        if is_present {
            self.elements(&group.present.read, fields)
        } else if group.absent.read.is_empty() {
            Ok(())
        } else {
            self.elements(&group.absent.read, fields)
        }
    }

    /// Reads a group whose first element must be tried to learn whether it is there.
    fn tentative_group(&mut self, group: &Optional, fields: &mut Fields) -> Result {
        let start = self.position();
        let is_present = match group.present.read[0] {
            Kind::Attr(_, AttrSyntax::SymbolName) => self.peek() == b'@',
            Kind::Attr(_, AttrSyntax::DenseArray(_)) => self.at("["),
            Kind::Attr(_, AttrSyntax::Enum(def))
                if !matches!(def.storage, EnumStorage::Named(_)) =>
            {
                self.peek() == b'"'
                    || self.peek_keyword().is_some_and(|it| def.value_of(it).is_some())
            }
            Kind::Attr(_, AttrSyntax::Enum(_) | AttrSyntax::Dialect(_)) => {
                matches!(self.peek(), b'<' | b'#')
            }
            Kind::Attr(_, AttrSyntax::OfType(ty)) => self.optional_attr(Some(ty))?.is_some(),
            Kind::Attr(..) => self.optional_attr(None)?.is_some(),
            Kind::Type(_) | Kind::Types(_) => self.optional_type()?.is_some(),
            _ => {
                self.elements(&group.present.read[..1], fields)?;
                let rest = if self.position() == start {
                    &group.absent.read
                } else {
                    &group.present.read[1..]
                };
                return self.elements(rest, fields);
            }
        };
        self.seek(start);
        self.elements(if is_present { &group.present.read } else { &group.absent.read }, fields)
    }

    /// Reads the attribute `name` as a format spells it.
    pub fn attr_spelled(&mut self, syntax: AttrSyntax, name: &str) -> Result<Attr> {
        match syntax {
            AttrSyntax::OfType(ty) => self.attr_of_type(Some(ty)),
            AttrSyntax::SymbolName => self.symbol_name(),
            AttrSyntax::FlatSymbolRef => self.flat_symbol_ref(),
            _ if self.peek() == b'#' => self.attr(),
            AttrSyntax::Any => self.attr(),
            AttrSyntax::DenseArray(element) => self.dense_array_body(element),
            AttrSyntax::Dialect(def) => self.declared(def.name, def.parse),
            AttrSyntax::Enum(def) => match def.storage {
                EnumStorage::Named(_) if !self.at("<") => self.enum_body(def),
                EnumStorage::Named(_) | EnumStorage::Bare(_) => {
                    self.enum_body(def).map_err(|it| self.blame_op(it))
                }
                EnumStorage::Integer(_) => {
                    self.enum_keyword(def, name).map(|it| def.attr(self.cx, it))
                }
            },
        }
    }

    /// Reads `@name`, as a string attribute.
    pub fn symbol_name(&mut self) -> Result<Attr> {
        let at = self.position();
        let name = self.optional_symbol_name()?;
        name.ok_or_else(|| self.op_error(at, "expected valid '@'-identifier for symbol name"))
    }

    fn flat_symbol_ref(&mut self) -> Result<Attr> {
        let (at, attr) = (self.position(), self.attr_of_type(Some(Type::NONE))?);
        let flat = attr.as_flat_symbol_ref(self.cx).map(|_| attr);
        flat.ok_or_else(|| self.op_error(at, "invalid kind of attribute specified"))
    }

    /// Reads a case of an enum, as a bare word or a string.
    fn enum_keyword(&mut self, def: &EnumDef, name: &str) -> Result<u32> {
        let at = self.position();
        if let Some(value) = self.peek_keyword().and_then(|keyword| def.value_of(keyword)) {
            self.optional_keyword();
            return Ok(value);
        }
        let Some(text) = self.optional_string()? else {
            let cases: Vec<_> = def.cases.iter().map(|case| case.0).collect();
            let message = format!(
                "expected string or keyword containing one of the following enum values for \
                 attribute '{name}' [{}]",
                cases.join(", ")
            );
            return Err(self.op_error(at, message));
        };
        def.value_of(&text).ok_or_else(|| {
            self.op_error(
                at,
                format!("invalid {name} attribute specification: \"{}\"", text.escape_ascii()),
            )
        })
    }
}
