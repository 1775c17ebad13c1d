//! Ops that are defined at run time.

use super::{ConstantHook, leak, leak_str};
use crate::diagnostic::Result;
use crate::ir::{Ir, Op, OpState};
use crate::ops::constraints::{AttrConstraint, TypeConstraint};
use crate::ops::symbols::SymbolTable;
use crate::ops::{
    Arity, AttachedPattern, AttrSpec, Directive, EffectList, Folded, Folder, Interface,
    MemoryEffects, OpDef, Outline, RegionConstraint, RegionSpec, Rewriter, SuccessorSpec, Trait,
    ValueSpec,
};
use crate::text::{OpParser, OpPrinter};
use crate::types::Types;

/// Builds the declaration of an op for a [`DynamicDialect`](super::DynamicDialect). Its methods
/// follow the keys of [`define_ops!`](crate::define_ops).
#[must_use]
pub struct DynamicOp {
    def: OpDef,
    operands: Vec<ValueSpec>,
    results: Vec<ValueSpec>,
    attributes: Vec<AttrSpec>,
    regions: Vec<RegionSpec>,
    successors: Vec<SuccessorSpec>,
    directives: Vec<Directive>,
    traits: Vec<Trait>,
    interfaces: Vec<&'static dyn Interface>,
    hooks: Hooks,
}

/// Declares, for each hook, its place in [`Hooks`] and the method that sets it. The op's
/// declaration gets a function that finds the closure by way of `$def`.
macro_rules! hooks {
    ($($name:ident($($argument:ident: $ty:ty),*) $(-> $result:ty)?, by $def:expr;)*) => {
        /// The closures of an op, which it has as an interface.
        #[derive(Default)]
        pub(crate) struct Hooks {
            $($name: Option<Box<dyn Fn($($ty),*) $(-> $result)? + Send + Sync>>,)*
            effects: Option<Box<dyn Fn(Op, &Ir) -> EffectList + Send + Sync>>,
            patterns: Vec<AttachedPattern>,
            pub constant: Option<&'static ConstantHook>,
        }

        impl DynamicOp {$(
            #[doc = concat!("Sets [`OpDef::", stringify!($name), "`].")]
            pub fn $name(mut self, hook: impl Fn($($ty),*) $(-> $result)? + Send + Sync + 'static) -> Self {
                self.hooks.$name = Some(Box::new(hook));
                self.def.$name = Some(|$($argument),*| set(&Hooks::of($def).$name)($($argument),*));
                self
            }
        )*}
    };
}

hooks! {
    parse(parser: &mut OpParser<'_>, state: &mut OpState) -> Result, by state.def;
    print(op: Op, printer: &mut OpPrinter<'_>), by op.def(printer.ir());
    fits_syntax(op: Outline<'_>) -> bool, by op.def();
    verify_outline(op: Outline<'_>) -> Result, by op.def();
    infer(state: &OpState, ir: &Ir) -> Result<Types>, by state.def;
    verify(op: Op, ir: &Ir) -> Result, by op.def(ir);
    verify_regions(op: Op, ir: &Ir) -> Result, by op.def(ir);
    verify_symbol_uses(op: Op, ir: &Ir, symbols: &SymbolTable) -> Result, by op.def(ir);
    fold(op: Op, folder: &Folder<'_>) -> Option<Folded>, by op.def(folder);
}

fn set<F>(hook: &Option<F>) -> &F {
    hook.as_ref().expect("a closure is set together with the function that calls it")
}

impl Hooks {
    fn of(def: &OpDef) -> &'static Self {
        def.interface().expect("the op was defined at run time")
    }
}

impl Interface for Hooks {
    fn has_checks(&self) -> bool {
        false
    }
}

impl DynamicOp {
    /// An op with nothing but its full name.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            def: OpDef::new(leak_str(name)),
            operands: Vec::new(),
            results: Vec::new(),
            attributes: Vec::new(),
            regions: Vec::new(),
            successors: Vec::new(),
            directives: Vec::new(),
            traits: Vec::new(),
            interfaces: Vec::new(),
            hooks: Hooks::default(),
        }
    }

    /// Adds a group of operands.
    pub fn operand(mut self, name: impl Into<String>, arity: Arity, of: TypeConstraint) -> Self {
        self.operands.push(ValueSpec { name: leak_str(name), arity, constraint: leak(of) });
        self
    }

    /// Adds a group of results.
    pub fn result(mut self, name: impl Into<String>, arity: Arity, of: TypeConstraint) -> Self {
        self.results.push(ValueSpec { name: leak_str(name), arity, constraint: leak(of) });
        self
    }

    /// Says that traits or constraints give the result types. [`infer`](Self::infer) implies it.
    pub fn infers_results(mut self) -> Self {
        self.def.infers_results = true;
        self
    }

    /// Adds an attribute that every op must have.
    pub fn attribute<C: AttrConstraint>(mut self, name: impl Into<String>) -> Self {
        self.attributes.push(AttrSpec::new::<C>(leak_str(name), true));
        self
    }

    /// Adds an attribute that can be absent.
    pub fn option<C: AttrConstraint>(mut self, name: impl Into<String>) -> Self {
        self.attributes.push(AttrSpec::new::<C>(leak_str(name), false));
        self
    }

    /// Adds a region, or any number of them.
    pub fn region(mut self, name: impl Into<String>, arity: Arity, of: RegionConstraint) -> Self {
        self.regions.push(RegionSpec { name: leak_str(name), arity, constraint: of });
        self
    }

    /// Adds a successor, or any number of them.
    pub fn successor(mut self, name: impl Into<String>, arity: Arity) -> Self {
        self.successors.push(SuccessorSpec { name: leak_str(name), arity });
        self
    }

    /// Sets [`OpDef::format`].
    pub fn format(mut self, format: impl Into<String>) -> Self {
        self.def.format = Some(leak_str(format));
        self
    }

    /// Adds to [`OpDef::directives`].
    pub fn directive(mut self, directive: Directive) -> Self {
        self.directives.push(directive);
        self
    }

    /// Sets [`OpDef::default_dialect`].
    pub fn default_dialect(mut self, name: impl Into<String>) -> Self {
        self.def.default_dialect = leak_str(name);
        self
    }

    /// Adds traits. [`String::leak`] gives them the names that they need.
    pub fn traits(mut self, traits: impl IntoIterator<Item = Trait>) -> Self {
        self.traits.extend(traits);
        self
    }

    /// Adds an interface. One that is a struct of plain functions can find its data in another.
    pub fn interface(mut self, interface: impl Interface) -> Self {
        self.interfaces.push(leak(interface));
        self
    }

    /// Gives the op [`MemoryEffects`].
    pub fn effects(mut self, hook: impl Fn(Op, &Ir) -> EffectList + Send + Sync + 'static) -> Self {
        self.hooks.effects = Some(Box::new(hook));
        self.interface(MemoryEffects { list: |op, ir| set(&Hooks::of(op.def(ir)).effects)(op, ir) })
    }

    /// Adds to [`OpDef::patterns`].
    pub fn pattern(
        mut self,
        pattern: impl Fn(Op, &mut Rewriter<'_>) -> Option<()> + Send + Sync + 'static,
    ) -> Self {
        self.hooks.patterns.push(leak(pattern));
        self.def.patterns = &[|op, rewriter| {
            Hooks::of(op.def(rewriter)).patterns.iter().find_map(|pattern| pattern(op, rewriter))
        }];
        self
    }

    pub(super) fn build(mut self, constant: Option<&'static ConstantHook>) -> &'static OpDef {
        self.interfaces.push(leak(Hooks { constant, ..self.hooks }));
        let mut def = self.def;
        def.infers_results |= def.infer.is_some();
        def.operands = self.operands.leak();
        def.results = self.results.leak();
        def.attributes = self.attributes.leak();
        def.regions = self.regions.leak();
        def.successors = self.successors.leak();
        def.directives = self.directives.leak();
        def.add_traits(self.traits.leak());
        def.add_interfaces(self.interfaces.leak());
        leak(def)
    }
}
