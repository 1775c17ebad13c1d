//! Caches that one job leaves in its context for the next.
//!
//! A small text has too few ops to warm a cache up. So each thread keeps its caches from one module
//! to the next, for as long as the dialects, the options and the cache's own settings stay the same.

use std::any::Any;
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Context;

/// The most caches that a context keeps. The oldest go first.
const MOST_SPARES: usize = 256;

/// The caches that no job is using, each in a [`Kept`].
#[derive(Default)]
pub(super) struct Spares(Mutex<Vec<Box<dyn Any + Send>>>);

struct Kept<T, S> {
    cache: T,
    conditions: Conditions<S>,
}

/// What the contents of a cache depend on, and the thread whose core has them at hand.
#[derive(PartialEq)]
struct Conditions<S> {
    thread: Option<usize>,
    dialects: super::Registered,
    allows_unregistered: bool,
    settings: S,
}

/// A cache, which goes back to its context when it is dropped. The default one belongs to none.
pub(crate) struct Spare<T: Any + Default + Send, S: Any + Send = ()> {
    cache: T,
    home: Option<(Context, S)>,
}

impl Spares {
    fn lock(&self) -> MutexGuard<'_, Vec<Box<dyn Any + Send>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Context {
    /// The cache that this thread last used with these settings, or an empty one.
    pub(crate) fn spare<T, S>(&self, settings: S) -> Spare<T, S>
    where
        T: Any + Default + Send,
        S: Any + PartialEq + Send,
    {
        let (conditions, mut spares) = (self.conditions(settings), self.storage.spares.lock());
        let suits = |it: &Kept<T, S>| it.conditions == conditions;
        let position = spares.iter().rposition(|it| it.downcast_ref().is_some_and(suits));
        let kept = position.and_then(|at| spares.remove(at).downcast::<Kept<T, S>>().ok());
        drop(spares);
        let cache = kept.map_or_else(T::default, |kept| kept.cache);
        Spare { cache, home: Some((self.clone(), conditions.settings)) }
    }

    fn conditions<S>(&self, settings: S) -> Conditions<S> {
        Conditions {
            thread: rayon_core::current_thread_index(),
            dialects: self.dialects.clone(),
            allows_unregistered: self.options.allow_unregistered_dialects,
            settings,
        }
    }
}

impl<T: Any + Default + Send, S: Any + Send> Spare<T, S> {
    /// Whether the cache will go back to a context.
    pub fn is_kept(&self) -> bool {
        self.home.is_some()
    }

    /// Lets the cache end with this job, since what it has learned holds for no other.
    pub fn disown(&mut self) {
        self.home = None;
    }
}

impl<T: Any + Default + Send, S: Any + Send> Drop for Spare<T, S> {
    fn drop(&mut self) {
        let Some((cx, settings)) = self.home.take() else { return };
        let (cache, conditions) = (std::mem::take(&mut self.cache), cx.conditions(settings));
        let mut spares = cx.storage.spares.lock();
        if spares.len() == MOST_SPARES {
            spares.remove(0);
        }
        spares.push(Box::new(Kept { cache, conditions }));
    }
}

impl<T: Any + Default + Send, S: Any + Send> Default for Spare<T, S> {
    fn default() -> Self {
        Self { cache: T::default(), home: None }
    }
}

impl<T: Any + Default + Send, S: Any + Send> Deref for Spare<T, S> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.cache
    }
}

impl<T: Any + Default + Send, S: Any + Send> DerefMut for Spare<T, S> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.cache
    }
}
