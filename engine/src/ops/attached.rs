//! What is attached in one context, and how it is found.
//!
//! An op's record points to its declaration, which all contexts share. So a question about an op
//! goes first to the declaration, and then to a [`Filter`] that sits in the context itself. Only if
//! that says that *some* op has been given what is asked for is a table consulted.

use std::any::{Any, TypeId};
use std::hash::BuildHasher;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashMap;

use super::checks::Checks;
use super::consistency::{self, DeclarationError};
use super::{AttachedPattern, Flags, Interface, OpDef, Rewriter, Trait};
use crate::context::Context;
use crate::ir::Op;

/// A summary of what is attached to any op.
#[derive(Clone, Copy, Default)]
pub(crate) struct Filter {
    flags: Flags,
    /// A Bloom filter of the types of the interfaces.
    interfaces: u64,
    /// Whether there is a trait, or an interface that has checks.
    has_checks: bool,
}

/// For a type that is known at compile time, this is a constant.
#[inline(always)]
pub(super) fn bit_of(interface: TypeId) -> u64 {
    1 << (foldhash::fast::FixedState::with_seed(0).hash_one(interface) % 64)
}

/// What is attached to one kind of op.
#[derive(Default)]
pub(crate) struct Extension {
    flags: Flags,
    pub traits: Vec<&'static Trait>,
    pub interfaces: Vec<&'static dyn Interface>,
    patterns: Vec<AttachedPattern>,
    /// These and the declared ones together.
    checks: OnceLock<Checks>,
}

impl Clone for Extension {
    fn clone(&self) -> Self {
        Self {
            flags: self.flags,
            traits: self.traits.clone(),
            interfaces: self.interfaces.clone(),
            patterns: self.patterns.clone(),
            checks: OnceLock::new(),
        }
    }
}

/// Interfaces by the name of a type or an attribute, and by their own type.
#[derive(Clone, Default)]
pub(crate) struct InterfaceTable(HashMap<(&'static str, TypeId), &'static (dyn Any + Sync)>);

impl InterfaceTable {
    pub fn add(
        &mut self,
        name: &'static str,
        interface: &'static (dyn Any + Sync),
    ) -> Result<(), DeclarationError> {
        match self.0.insert((name, (interface as &dyn Any).type_id()), interface) {
            None => Ok(()),
            Some(_) => Err(DeclarationError::new(name, "has that interface already")),
        }
    }

    fn get<I: Any>(&self, name: &'static str) -> Option<&'static I> {
        (*self.0.get(&(name, TypeId::of::<I>()))? as &dyn Any).downcast_ref()
    }
}

/// All that is attached in a context.
#[derive(Clone, Default)]
pub(crate) struct Attachments {
    pub filter: Filter,
    ops: HashMap<&'static OpDef, Extension>,
    pub types: InterfaceTable,
    pub attrs: InterfaceTable,
}

impl Attachments {
    pub fn add_trait(
        &mut self,
        def: &'static OpDef,
        added: &'static Trait,
    ) -> Result<(), DeclarationError> {
        if let Some(name) = added.name_if_structural() {
            let problem =
                format!("cannot have `{name}` attached, which only its declaration can give");
            return Err(DeclarationError::new(def.name, problem));
        }
        self.filter.flags = self.filter.flags | added.flags();
        self.filter.has_checks = true;
        self.extend(def, |extension| {
            extension.flags = extension.flags | added.flags();
            extension.traits.push(added);
        })
    }

    pub fn add_interface(
        &mut self,
        def: &'static OpDef,
        added: &'static dyn Interface,
    ) -> Result<(), DeclarationError> {
        let type_of = |interface: &dyn Interface| (interface as &dyn Any).type_id();
        let attached = self.ops.get(def).into_iter().flat_map(|it| it.interfaces.iter().copied());
        if def.interfaces().chain(attached).any(|it| type_of(it) == type_of(added)) {
            return Err(DeclarationError::new(def.name, "has that interface already"));
        }
        self.filter.interfaces |= bit_of(type_of(added));
        self.filter.has_checks |= added.has_checks();
        self.extend(def, |extension| extension.interfaces.push(added))
    }

    pub fn add_pattern(&mut self, def: &'static OpDef, added: AttachedPattern) {
        def.has_attached_patterns.store(true, Relaxed);
        self.ops.entry(def).or_default().patterns.push(added);
    }

    fn extend(
        &mut self,
        def: &'static OpDef,
        change: impl FnOnce(&mut Extension),
    ) -> Result<(), DeclarationError> {
        let extension = self.ops.entry(def).or_default();
        change(extension);
        extension.checks.take();
        consistency::check_behaviour(def, extension)
    }

    pub fn of_type<I: Any>(&self, name: &'static str) -> Option<&'static I> {
        self.types.get(name)
    }

    pub fn of_attr<I: Any>(&self, name: &'static str) -> Option<&'static I> {
        self.attrs.get(name)
    }
}

/// What a kind of op is in a context: what it declares, and what is attached to it there.
impl OpDef {
    #[inline(never)]
    fn extension<'c>(&self, cx: &'c Context) -> Option<&'c Extension> {
        cx.attachments().ops.get(self)
    }

    /// Whether the op's traits include any of `flags`.
    #[inline(always)]
    pub fn has_in(&self, cx: &Context, flags: Flags) -> bool {
        self.declared_flags().intersects(flags)
            || cx.dialects.attached.flags.intersects(flags.attachable())
                && self.extension(cx).is_some_and(|it| it.flags.intersects(flags))
    }

    #[inline(always)]
    pub(crate) fn flags_in(&self, cx: &Context) -> Flags {
        match cx.dialects.attached.flags {
            Flags::NONE => self.declared_flags(),
            _ => self.declared_flags() | self.extension(cx).map_or(Flags::NONE, |it| it.flags),
        }
    }

    /// The op's traits.
    pub fn traits_in<'c>(&self, cx: &'c Context) -> impl Iterator<Item = &'static Trait> + use<'c> {
        let extension = if cx.dialects.attached.has_checks { self.extension(cx) } else { None };
        self.traits().chain(extension.into_iter().flat_map(|it| it.traits.iter().copied()))
    }

    /// The op's implementation of an interface.
    #[inline(always)]
    pub fn interface_in<I: Interface>(&self, cx: &Context) -> Option<&'static I> {
        match self.interface() {
            None if cx.dialects.attached.interfaces & bit_of(TypeId::of::<I>()) != 0 => {
                self.attached_interface(cx)
            }
            declared => declared,
        }
    }

    #[inline(never)]
    fn attached_interface<I: Interface>(&self, cx: &Context) -> Option<&'static I> {
        self.extension(cx)?.interfaces.iter().find_map(|&it| (it as &dyn Any).downcast_ref())
    }

    /// Whether the op has any canonicalization pattern.
    #[inline(always)]
    pub fn has_patterns_in(&self, cx: &Context) -> bool {
        !self.patterns.is_empty() || self.attached_pattern(cx, 0).is_some()
    }

    #[inline(always)]
    fn attached_pattern(&self, cx: &Context, position: usize) -> Option<AttachedPattern> {
        if self.has_attached_patterns.load(Relaxed) {
            self.extension(cx)?.patterns.get(position).copied()
        } else {
            None
        }
    }

    /// Applies to `op`, which is of this kind, the first canonicalization pattern that matches.
    #[inline(always)]
    pub fn apply_patterns(&self, op: Op, rewriter: &mut Rewriter<'_>) -> Option<()> {
        if self.patterns.iter().any(|pattern| pattern(op, rewriter).is_some()) {
            return Some(());
        }
        let mut position = 0;
        while self.attached_pattern(rewriter, position)?(op, rewriter).is_none() {
            position += 1;
        }
        Some(())
    }

    /// What the verifier checks of the op.
    #[inline(always)]
    pub(crate) fn checks_in<'a>(&'a self, cx: &'a Context) -> &'a Checks {
        if cx.dialects.attached.has_checks
            && let Some(extension) = self.extension(cx)
        {
            return extension.checks.get_or_init(|| Checks::new(self, extension));
        }
        &self.plan().checks
    }
}
