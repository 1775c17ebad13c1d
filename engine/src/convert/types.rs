//! What types become, and how values cross between old and new types.

use std::cell::RefCell;

use hashbrown::HashMap;

use super::{Outcome, Reason};
use crate::context::Context;
use crate::interfaces::FunctionLike;
use crate::ir::{Builder, Ir, Op, Value};
use crate::types::{Type, Types};

/// What a rule makes of a type.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Converted {
    /// Its values get this type.
    To(Type),
    /// Its values are dropped.
    Nothing,
    /// It has no conversion.
    Refused(Reason),
}

impl From<Outcome<Type>> for Converted {
    fn from(outcome: Outcome<Type>) -> Self {
        outcome.map_or_else(Self::Refused, Self::To)
    }
}

type Rule = Box<dyn Fn(Type, &Context, &TypeConverter) -> Option<Converted> + Send>;

pub(super) type Materialization =
    Box<dyn Fn(&mut Builder<'_>, &[Value], Type) -> Option<Value> + Send>;

/// Rules that say what each type becomes. A type that no rule speaks of stays as it is.
#[derive(Default)]
pub struct TypeConverter {
    rules: Vec<Rule>,
    cache: RefCell<HashMap<Type, Converted>>,
    /// The context of the types in the cache, once a conversion has run.
    context: Option<Context>,
    pub(super) to_source: Vec<Materialization>,
    pub(super) to_target: Vec<Materialization>,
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

    /// Adds a way to make a value of an old type, for an op that was not converted, from the value
    /// that replaced it or from none. The newest is tried first. If all return `None`, a cast stays.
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

    /// Empties the cache, unless its types belong to `cx`.
    pub(super) fn enter(&mut self, cx: &Context) {
        if !self.context.as_ref().is_some_and(|known| known.shares_storage_with(cx)) {
            self.cache.get_mut().clear();
            self.context = Some(cx.clone());
        }
    }

    /// What `ty` becomes.
    pub fn convert(&self, cx: &Context, ty: Type) -> Converted {
        if let Some(known) = self.cache.borrow().get(&ty) {
            return known.clone();
        }
        // A rule that comes back to the type that it is converting finds this.
        let circular = Reason::from("it is defined by itself").about(ty);
        self.cache.borrow_mut().insert(ty, Converted::Refused(circular));
        let converted = match self.rules.iter().rev().find_map(|rule| rule(ty, cx, self)) {
            Some(Converted::Refused(reason)) => Converted::Refused(reason.about(ty)),
            other => other.unwrap_or(Converted::To(ty)),
        };
        self.cache.borrow_mut().insert(ty, converted.clone());
        converted
    }

    /// The one type that `ty` becomes.
    pub fn convert_one(&self, cx: &Context, ty: Type) -> Outcome<Type> {
        if let Some(&Converted::To(new)) = self.cache.borrow().get(&ty) {
            return Ok(new);
        }
        match self.convert(cx, ty) {
            Converted::To(new) => Ok(new),
            Converted::Nothing => Err(Reason::from("its values are dropped").about(ty)),
            Converted::Refused(reason) => Err(reason),
        }
    }

    /// What `types` become, without those that become nothing.
    pub fn convert_all(
        &self,
        cx: &Context,
        types: impl IntoIterator<Item = Type>,
    ) -> Outcome<Types> {
        let kept = types.into_iter().filter(|&ty| !self.drops(cx, ty));
        kept.map(|ty| self.convert_one(cx, ty)).collect()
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
