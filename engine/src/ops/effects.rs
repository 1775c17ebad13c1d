//! What running an op does besides computing its results.

use smallvec::SmallVec;

use super::{Flags, Interface, Trait};
use crate::ir::{Ir, Op, Value};

/// One thing that an op may do to memory. The value refers to that memory; without one, it can be
/// any memory.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Effect {
    /// It may read the memory.
    Read(Option<Value>),
    /// It may write the memory.
    Write(Option<Value>),
    /// It may allocate the memory.
    Allocate(Option<Value>),
    /// It may free the memory.
    Free(Option<Value>),
}

impl Effect {
    /// What must be assumed of an op that declares nothing.
    pub const UNKNOWN: [Self; 4] =
        [Self::Read(None), Self::Write(None), Self::Allocate(None), Self::Free(None)];

    /// The value that refers to the affected memory.
    pub fn value(self) -> Option<Value> {
        let (Self::Read(value) | Self::Write(value) | Self::Allocate(value) | Self::Free(value)) =
            self;
        value
    }
}

/// The effects of one op.
pub type EffectList = SmallVec<[Effect; 4]>;

/// The interface of an op whose effects depend on its attributes or operands. It overrides traits
/// such as [`Reads`](Trait::Reads), and cannot go with [`Pure`](Trait::Pure) or
/// [`NoEffects`](Trait::NoEffects).
///
/// ```
/// use tessir_engine::constraints::*;
/// use tessir_engine::{Effect, EffectList, Ir, MemoryEffects, Op, OpView, define_ops};
///
/// define_ops! {
///     const OPS;
///
///     /// Reads a cell.
///     pub struct Load = "toy.load" {
///         operands: { address: I64 },
///         inferred_results: { value: I32 },
///         options: { volatile: UnitAttr = false },
///         traits: [],
///         interfaces: [MemoryEffects { list: load_effects }],
///     }
/// }
///
/// fn load_effects(op: Op, ir: &Ir) -> EffectList {
///     let load = Load::wrap(op);
///     let mut effects = EffectList::from_iter([Effect::Read(Some(load.address(ir)))]);
///     if load.volatile(ir) {
///         effects.push(Effect::Write(None));
///     }
///     effects
/// }
/// ```
pub struct MemoryEffects {
    /// The op's effects. Those of the ops in its regions count too only if it has
    /// [`RecursiveEffects`](Trait::RecursiveEffects).
    pub list: fn(Op, &Ir) -> EffectList,
}

impl Interface for MemoryEffects {
    fn has_checks(&self) -> bool {
        false
    }
}

/// The kinds of [`Effect`] that an op may have.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Effects {
    /// It may read.
    pub reads: bool,
    /// It may write.
    pub writes: bool,
    /// It may allocate.
    pub allocates: bool,
    /// It may free.
    pub frees: bool,
}

impl Effects {
    /// No effects.
    pub const NONE: Self = Self { reads: false, writes: false, allocates: false, frees: false };
    /// Reading and nothing else.
    pub const READS: Self = Self { reads: true, ..Self::NONE };
    /// Every effect, which is what must be assumed of an op that declares nothing.
    pub const ALL: Self = Self { reads: true, writes: true, allocates: true, frees: true };

    #[inline(always)]
    fn of(flags: Flags) -> Self {
        let [reads, writes, allocates, frees] = KINDS.map(|kind| flags.intersects(kind));
        Self { reads, writes, allocates, frees }
    }
}

/// The flag of each kind of effect. Flags stay in a register while a search adds to them.
const KINDS: [Flags; 4] = [Flags::READS, Flags::WRITES, Flags::ALLOCATES, Flags::FREES];

impl Effect {
    fn flag(self) -> Flags {
        match self {
            Self::Read(_) => Flags::READS,
            Self::Write(_) => Flags::WRITES,
            Self::Allocate(_) => Flags::ALLOCATES,
            Self::Free(_) => Flags::FREES,
        }
    }
}

impl Op {
    /// The kinds of effect that the op has, with those of the ops that it runs.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn effects(self, ir: &Ir) -> Effects {
        match self.has(ir, Flags::NO_EFFECTS) {
            true => Effects::NONE,
            false => Effects::of(self.effects_until(ir, |it| Effects::of(it) == Effects::ALL)),
        }
    }

    /// Gathers the flags of the op's effects, and stops early once those found are `enough`.
    #[inline(never)]
    fn effects_until(self, ir: &Ir, enough: impl Fn(Flags) -> bool) -> Flags {
        let mut found = Flags::NONE;
        self.all_nested(ir, Flags::RECURSIVE_EFFECTS, |op| {
            found = found | op.own_effects(ir);
            !enough(found)
        });
        found
    }

    #[inline(always)]
    fn own_effects(self, ir: &Ir) -> Flags {
        let def = self.def(ir);
        match def.flags_in(ir) {
            flags if flags.intersects(Flags::NO_EFFECTS) => Flags::NONE,
            _ if let Some(interface) = def.interface_in::<MemoryEffects>(ir) => {
                (interface.list)(self, ir).iter().fold(Flags::NONE, |all, it| all | it.flag())
            }
            flags if flags.intersects(Flags::KNOWN_EFFECTS) => flags,
            _ => KINDS.into_iter().fold(Flags::NONE, Flags::union),
        }
    }

    /// Each effect of the op, and of the ops that it runs, with the value that it affects.
    #[track_caller]
    pub fn effect_list(self, ir: &Ir) -> EffectList {
        if let Some(interface) = self.interface::<MemoryEffects>(ir)
            && !self.has(ir, Flags::RECURSIVE_EFFECTS)
        {
            return (interface.list)(self, ir);
        }
        let mut list = EffectList::new();
        self.all_nested(ir, Flags::RECURSIVE_EFFECTS, |op| {
            match op.interface::<MemoryEffects>(ir) {
                Some(interface) => list.extend((interface.list)(op, ir)),
                None if op.has(ir, Flags::KNOWN_EFFECTS) => op.list_trait_effects(ir, &mut list),
                None => list.extend(Effect::UNKNOWN),
            }
            true
        });
        list
    }

    fn list_trait_effects(self, ir: &Ir, list: &mut EffectList) {
        for declared in self.traits(ir) {
            let (name, effect): (_, fn(_) -> _) = match *declared {
                Trait::Reads(name) => (name, Effect::Read),
                Trait::Writes(name) => (name, Effect::Write),
                Trait::Allocates(name) => (name, Effect::Allocate),
                Trait::Frees(name) => (name, Effect::Free),
                _ => continue,
            };
            match self.named_values(ir, name) {
                Some(values) => list.extend(values.map(Some).map(effect)),
                None => list.push(effect(None)),
            }
        }
    }

    /// Whether the op could be erased if its results were unused.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn is_removable(self, ir: &Ir) -> bool {
        !self.has(ir, Flags::TERMINATOR | Flags::SYMBOL) && self.harmless_effects(ir).is_some()
    }

    /// The op's [effects](Self::effects), unless it writes or frees. A loop that does is not searched
    /// to its end.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn harmless_effects(self, ir: &Ir) -> Option<Effects> {
        let is_harmful = |found: Flags| found.intersects(Flags::WRITES | Flags::FREES);
        match self.has(ir, Flags::NO_EFFECTS) {
            true => Some(Effects::NONE),
            false => Some(self.effects_until(ir, is_harmful))
                .filter(|&it| !is_harmful(it))
                .map(Effects::of),
        }
    }

    /// Whether the op's results are unused and it can be erased.
    #[cfg_attr(feature = "inline-more", inline(always))]
    #[track_caller]
    pub fn is_dead(self, ir: &Ir) -> bool {
        !self.is_used(ir) && self.is_removable(ir)
    }

    /// Whether `holds` is true of the op, and of each op nested in it by way of ops that have `through`.
    #[inline(always)]
    pub(crate) fn all_nested(
        self,
        ir: &Ir,
        through: Flags,
        mut holds: impl FnMut(Op) -> bool,
    ) -> bool {
        holds(self) && (!self.has(ir, through) || self.all_within(ir, through, holds))
    }

    #[inline(never)]
    fn all_within(self, ir: &Ir, through: Flags, mut holds: impl FnMut(Op) -> bool) -> bool {
        let mut walk = self.walk(ir);
        while let Some(op) = walk.next() {
            if !holds(op) {
                return false;
            }
            if !op.has(ir, through) {
                walk.skip_regions();
            }
        }
        true
    }
}
