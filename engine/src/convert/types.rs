//! What types become, and how values cross between old and new types.

use std::cell::RefCell;

use hashbrown::HashMap;

use super::{Outcome, Reason};
use crate::context::Context;
use crate::interfaces::FunctionLike;
use crate::ir::{Builder, Ir, Op, Value, Values};
use crate::types::{Type, Types};

/// What a rule makes of a type.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Converted {
    /// Its values get this type.
    To(Type),
    /// Each of its values becomes one *part* of each of these types. The converter converts them in
    /// their turn, so a rule that takes a tuple apart flattens nested ones too.
    Several(Types),
    /// Its values are dropped.
    Nothing,
    /// It has no conversion.
    Refused(Reason),
}

impl Converted {
    fn from_parts(parts: Types) -> Self {
        match parts[..] {
            [] => Self::Nothing,
            [only] => Self::To(only),
            _ => Self::Several(parts),
        }
    }
}

impl From<Outcome<Type>> for Converted {
    fn from(outcome: Outcome<Type>) -> Self {
        outcome.map_or_else(Self::Refused, Self::To)
    }
}

type Rule = Box<dyn Fn(Type, &Context, &TypeConverter) -> Option<Converted> + Send>;

pub(super) type Materialization =
    Box<dyn Fn(&mut Builder<'_>, &[Value], Type) -> Option<Value> + Send>;

pub(super) type PartsMaterialization =
    Box<dyn Fn(&mut Builder<'_>, Value, &[Type]) -> Option<Values> + Send>;

/// Rules that say what each type becomes. A type that no rule speaks of stays as it is.
#[derive(Default)]
pub struct TypeConverter {
    rules: Vec<Rule>,
    cache: RefCell<HashMap<Type, Converted>>,
    /// The context of the types in the cache, once a conversion has run.
    context: Option<Context>,
    pub(super) to_source: Vec<Materialization>,
    pub(super) to_target: Vec<Materialization>,
    pub(super) to_parts: Vec<PartsMaterialization>,
}

impl TypeConverter {
    /// Adds a rule, which returns `None` to leave a type to the rules added before it. It can
    /// convert the parts of a type with the converter that it is given.
    pub fn add(
        &mut self,
        rule: impl Fn(Type, &Context, &TypeConverter) -> Option<Converted> + Send + 'static,
    ) -> &mut Self {
        self.cache.get_mut().clear();
        self.rules.push(Box::new(rule));
        self
    }

    /// Adds a way to make a value of an old type, for an op that was not converted, from the values
    /// that replaced it: none, one or several. The newest is tried first. If all return `None`, a
    /// cast stays.
    pub fn add_source_materialization(
        &mut self,
        make: impl Fn(&mut Builder<'_>, &[Value], Type) -> Option<Value> + Send + 'static,
    ) -> &mut Self {
        self.to_source.push(Box::new(make));
        self
    }

    /// Adds a way to make a value of a new type from one that was not converted. The newest is
    /// tried first. If all return `None`, a cast stays.
    pub fn add_target_materialization(
        &mut self,
        make: impl Fn(&mut Builder<'_>, &[Value], Type) -> Option<Value> + Send + 'static,
    ) -> &mut Self {
        self.to_target.push(Box::new(make));
        self
    }

    /// Adds a way to take a value that was not converted apart, into one value for each of the
    /// several types that its type becomes. The newest is tried first. If all return `None`, a cast
    /// stays.
    pub fn add_parts_materialization(
        &mut self,
        make: impl Fn(&mut Builder<'_>, Value, &[Type]) -> Option<Values> + Send + 'static,
    ) -> &mut Self {
        self.to_parts.push(Box::new(make));
        self
    }

    /// Empties the cache, unless its types belong to `cx`.
    pub(super) fn enter(&mut self, cx: &Context) {
        if !self.context.as_ref().is_some_and(|known| known.shares_storage_with(cx)) {
            self.cache.get_mut().clear();
            self.context = Some(cx.clone());
        }
    }

    /// What `ty` becomes. [`Several`](Converted::Several) has at least two types, all legal.
    pub fn convert(&self, cx: &Context, ty: Type) -> Converted {
        if let Some(known) = self.cache.borrow().get(&ty) {
            return known.clone();
        }
        // A rule that comes back to the type that it is converting finds this.
        let circular = Reason::from("it is defined by itself").about(ty);
        self.cache.borrow_mut().insert(ty, Converted::Refused(circular));
        let converted = match self.rules.iter().rev().find_map(|rule| rule(ty, cx, self)) {
            Some(Converted::Refused(reason)) => Converted::Refused(reason.about(ty)),
            Some(Converted::Several(parts)) => match self.convert_parts(cx, parts) {
                Ok(parts) => Converted::from_parts(parts),
                Err(reason) => Converted::Refused(reason.about(ty)),
            },
            other => other.unwrap_or(Converted::To(ty)),
        };
        self.cache.borrow_mut().insert(ty, converted.clone());
        converted
    }

    /// Parts must end up legal, since values could otherwise multiply for ever.
    fn convert_parts(&self, cx: &Context, parts: Types) -> Outcome<Types> {
        let parts = self.convert_all(cx, parts)?;
        if !parts.iter().all(|&part| self.is_legal(cx, part)) {
            return Err("a part of it becomes a type that is not legal either".into());
        }
        Ok(parts)
    }

    /// The one type that `ty` becomes.
    pub fn convert_one(&self, cx: &Context, ty: Type) -> Outcome<Type> {
        if let Some(&Converted::To(new)) = self.cache.borrow().get(&ty) {
            return Ok(new);
        }
        match self.convert(cx, ty) {
            Converted::To(new) => Ok(new),
            Converted::Several(_) => Err(Reason::from("it becomes several types").about(ty)),
            Converted::Nothing => Err(Reason::from("its values are dropped").about(ty)),
            Converted::Refused(reason) => Err(reason),
        }
    }

    /// What `types` become, in one list: none, one or several for each.
    pub fn convert_all(
        &self,
        cx: &Context,
        types: impl IntoIterator<Item = Type>,
    ) -> Outcome<Types> {
        let mut all = Types::new();
        for ty in types {
            match self.convert(cx, ty) {
                Converted::To(new) => all.push(new),
                Converted::Several(parts) => all.extend(parts),
                Converted::Nothing => {}
                Converted::Refused(reason) => return Err(reason),
            }
        }
        Ok(all)
    }

    /// How many values stand for one of type `ty`. One that has no conversion stands for itself.
    pub fn part_count(&self, cx: &Context, ty: Type) -> usize {
        match self.convert(cx, ty) {
            Converted::Several(parts) => parts.len(),
            Converted::Nothing => 0,
            Converted::To(_) | Converted::Refused(_) => 1,
        }
    }

    /// Whether `ty` becomes nothing.
    pub fn drops(&self, cx: &Context, ty: Type) -> bool {
        self.convert(cx, ty) == Converted::Nothing
    }

    /// Whether `ty` stays as it is.
    pub fn is_legal(&self, cx: &Context, ty: Type) -> bool {
        self.convert(cx, ty) == Converted::To(ty)
    }

    /// Whether the types of the op's operands, results, block arguments and signature all stay.
    pub fn has_legal_types(&self, ir: &Ir, op: Op) -> bool {
        types_of(ir, op).all(|ty| self.is_legal(ir, ty))
    }
}

/// The types of the op's operands, results, block arguments and signature.
pub(super) fn types_of(ir: &Ir, op: Op) -> impl Iterator<Item = Type> {
    let blocks = op.regions(ir).flat_map(|region| region.blocks(ir));
    let values =
        op.operands(ir).chain(op.results(ir)).chain(blocks.flat_map(|it| it.arguments(ir)));
    let (arguments, results) =
        op.cast::<FunctionLike>(ir).map(|function| function.signature(ir)).unwrap_or_default();
    values.map(|value| value.ty(ir)).chain(arguments.iter().chain(results).copied())
}
