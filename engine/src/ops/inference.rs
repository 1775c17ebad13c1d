//! Working out the types that are not given, from those that are.
//!
//! Traits relate the types of an op's fields. One solver turns them into a list of steps: for a
//! builder, which knows the operands, and for a format, which knows the types it spells out.

use super::groups::{from_sizes, positions};
use super::{Arity, DeclarationError, OpDef, Trait, ValueSpec};
use crate::attributes::Attr;
use crate::context::Context;
use crate::diagnostic::{Error, Result};
use crate::ir::{Ir, OpState, Value};
use crate::types::{Type, Types};

/// Something in an op's declaration that has a type, by its position there.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Field {
    Operand(usize),
    Result(usize),
    Attr(usize),
}

impl Field {
    pub fn find(def: &OpDef, name: &str) -> Option<Field> {
        let result = || def.results.iter().position(|spec| spec.name == name).map(Field::Result);
        let attr = || def.attr_slot(name.as_bytes()).map(Field::Attr);
        def.operand_group(name).map(Field::Operand).or_else(result).or_else(attr)
    }

    pub fn named(def: &OpDef, name: &str) -> Field {
        Self::find(def, name).unwrap_or_else(|| panic!("`{}` declares no `{name}`", def.name))
    }

    pub fn operands(def: &OpDef) -> impl Iterator<Item = Field> + use<> {
        (0..def.operands.len()).map(Field::Operand)
    }

    pub fn results(def: &OpDef) -> impl Iterator<Item = Field> + use<> {
        (0..def.results.len()).map(Field::Result)
    }

    pub fn spec(self, def: &OpDef) -> Option<&'static ValueSpec> {
        match self {
            Self::Operand(group) => Some(&def.operands[group]),
            Self::Result(group) => Some(&def.results[group]),
            Self::Attr(_) => None,
        }
    }
}

/// Where a type comes from.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Fixed(Type),
    /// The type of a field that is given, or that an earlier step set.
    Same(Field),
    Mapped(Field, fn(Type, &Context) -> Type),
}

impl Source {
    #[inline(always)]
    pub fn resolve(
        self,
        cx: &Context,
        type_of: impl FnOnce(Field) -> Option<Type>,
    ) -> Option<Type> {
        match self {
            Self::Fixed(ty) => Some(ty),
            Self::Same(field) => type_of(field),
            Self::Mapped(field, map) => type_of(field).map(|ty| map(ty, cx)),
        }
    }
}

/// The steps that give each field a type.
pub(crate) struct Inference {
    pub steps: Vec<(Field, Source)>,
    /// Whether the steps, with what was given, cover every result.
    pub covers_results: bool,
}

impl Inference {
    /// Solves for all operands and results that are not in `known`.
    pub fn new(def: &OpDef, mut known: Vec<Field>) -> Self {
        known.extend((0..def.attributes.len()).map(Field::Attr));
        let values = || Field::operands(def).chain(Field::results(def));
        let mut rules = Vec::new();
        for relation in def.traits() {
            let same: Vec<Field> = match *relation {
                Trait::SameOperandsAndResultType => values().collect(),
                Trait::SameOperandTypes => Field::operands(def).collect(),
                Trait::SameTypes(names) => {
                    names.iter().map(|name| Field::named(def, name)).collect()
                }
                Trait::TypeFrom { from, to, map, .. } => {
                    rules.push((
                        Field::named(def, to),
                        Source::Mapped(Field::named(def, from), map),
                    ));
                    continue;
                }
                _ => continue,
            };
            rules.extend(
                same.iter().flat_map(|&to| same.iter().map(move |&from| (to, Source::Same(from)))),
            );
        }
        rules.extend(
            values().filter_map(|to| Some((to, Source::Fixed(to.spec(def)?.constraint.only?)))),
        );

        // A result's type does not say how many there are, so only single results are inferred.
        let is_countable = |to: Field| !matches!(to, Field::Result(group) if def.results[group].arity != Arity::One);
        let mut steps = Vec::new();
        while let Some(&(to, source)) = rules.iter().find(|&&(to, source)| {
            let is_ready = match source {
                Source::Fixed(_) => true,
                Source::Same(from) | Source::Mapped(from, _) => known.contains(&from),
            };
            is_ready && is_countable(to) && !known.contains(&to)
        }) {
            known.push(to);
            steps.push((to, source));
        }
        Self { steps, covers_results: Field::results(def).all(|result| known.contains(&result)) }
    }

    /// Where the type of the op's one result comes from, if its first operand is always there.
    pub fn only_result(&self, def: &OpDef) -> Option<Source> {
        let is_simple = def.results.len() == 1
            && def.infer.is_none()
            && def.operands.first().is_none_or(|first| first.arity == Arity::One);
        self.steps.iter().find(|step| is_simple && step.0 == Field::Result(0)).map(|step| step.1)
    }

    pub fn of_results(def: &OpDef) -> std::result::Result<Self, DeclarationError> {
        let inference = Self::new(def, Field::operands(def).collect());
        if def.infers_results && !inference.covers_results && def.infer.is_none() {
            let problem =
                "has inferred results, but no trait, constraint or `infer` gives their types";
            return Err(DeclarationError::new(def.name, problem));
        }
        Ok(inference)
    }
}

impl OpDef {
    /// Most ops have one result, which is like their first operand or their first attribute.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn obvious_result_type(
        &'static self,
        ir: &Ir,
        operands: &[Value],
        attr: Option<Attr>,
    ) -> Option<Type> {
        match self.plan().only_result? {
            Source::Same(Field::Operand(0)) => Some(operands.first()?.ty(ir)),
            Source::Same(Field::Attr(0)) => attr?.ty(ir),
            _ => None,
        }
    }
}

impl OpState {
    /// The result types that the operands and attributes imply.
    pub fn inferred_result_types(&self, ir: &Ir) -> Result<Types> {
        if let Some(infer) = self.def.infer {
            return infer(self, ir);
        }
        let inference = &self.def.plan().inference;
        let mut types = Types::from_elem(Type::NONE, self.def.results.len());
        let is_solved = inference.steps.iter().all(|&(to, source)| {
            let ty = source.resolve(ir, |from| match from {
                Field::Operand(group) => self.operand_group(ir, group).first().map(|it| it.ty(ir)),
                Field::Result(group) => Some(types[group]),
                Field::Attr(slot) => self.declared_attr(slot)?.ty(ir),
            });
            if let (Field::Result(group), Some(ty)) = (to, ty) {
                types[group] = ty;
            }
            ty.is_some()
        });
        if is_solved && inference.covers_results { Ok(types) } else { Err(self.not_inferred(ir)) }
    }

    /// Sets the result types to those that the operands and attributes imply.
    ///
    /// # Panics
    ///
    /// If they imply none.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn infer_result_types(&mut self, ir: &Ir) {
        match self.def.obvious_result_type(ir, &self.operands, self.declared_attr(0)) {
            Some(ty) if self.result_types.is_empty() => self.result_types.push(ty),
            _ => self.infer_any_result_types(ir),
        }
    }

    #[inline(never)]
    #[track_caller]
    fn infer_any_result_types(&mut self, ir: &Ir) {
        for operand in &self.operands {
            operand.ty(ir);
        }
        match self.inferred_result_types(ir) {
            Ok(types) => self.result_types = types,
            Err(error) => panic!("{error}"),
        }
    }

    /// The operands of the group at this position of the op's declaration.
    pub fn operand_group(&self, ir: &Ir, group: usize) -> &[Value] {
        let sizes = || from_sizes(ir, self.declared_attr(self.def.segments_slot()?), group);
        let positions = positions(self.def.operands, group, self.operands.len(), sizes);
        self.operands.get(positions).unwrap_or_default()
    }

    #[cold]
    fn not_inferred(&self, ir: &Ir) -> Error {
        let message = format_args!("'{}' op failed to infer returned types", self.def.name);
        Error::new(ir, self.location, message)
    }
}
