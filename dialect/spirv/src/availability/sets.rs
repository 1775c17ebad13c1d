//! Sets of capabilities and of extensions, as bits.

use std::fmt;
use std::marker::PhantomData;

use tessir_engine::Enum;

use crate::{Capability, Extension, grammar};

/// A capability or an extension.
pub trait Feature: Enum {
    /// Where it is among the cases of its enum.
    fn position(self) -> usize;
}

impl Feature for Capability {
    fn position(self) -> usize {
        grammar::capability_position(self)
    }
}

impl Feature for Extension {
    fn position(self) -> usize {
        self as usize
    }
}

/// A set of capabilities or of extensions.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct FeatureSet<F> {
    bits: [u64; 6],
    members: PhantomData<F>,
}

impl<F: Feature> FeatureSet<F> {
    /// Adds `feature`, and tells whether it is new.
    pub fn insert(&mut self, feature: F) -> bool {
        let is_new = !self.contains(feature);
        self.bits[feature.position() / 64] |= 1 << (feature.position() % 64);
        is_new
    }

    /// Whether the set has `feature`.
    pub fn contains(&self, feature: F) -> bool {
        self.bits[feature.position() / 64] >> (feature.position() % 64) & 1 != 0
    }

    /// The first of `features` that the set has.
    pub fn first_of(&self, features: &[F]) -> Option<F> {
        features.iter().copied().find(|&feature| self.contains(feature))
    }

    /// The members, in order of their encoding.
    pub fn iter(&self) -> impl Iterator<Item = F> {
        let all = F::DEF.cases.iter().filter_map(|case| F::from_bits(case.1));
        all.filter(|&feature| self.contains(feature))
    }
}

impl<F: Feature + Default> FromIterator<F> for FeatureSet<F> {
    fn from_iter<I: IntoIterator<Item = F>>(features: I) -> Self {
        let mut set = Self::default();
        features.into_iter().for_each(|feature| _ = set.insert(feature));
        set
    }
}

impl<F: Feature + fmt::Debug> fmt::Debug for FeatureSet<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
