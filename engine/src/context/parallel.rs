//! The one place where work is spread over threads.

use std::sync::Mutex;

use rayon::prelude::*;

use super::Context;
use crate::depth::is_on_new_stack;

impl Context {
    /// Whether work handed to [`par_map`](Self::par_map) can run on more than one thread.
    pub fn is_parallel(&self) -> bool {
        self.options.threading && !is_on_new_stack() && rayon::current_num_threads() > 1
    }

    /// Runs `own` on this thread, and `other` on another if threading is on.
    pub(crate) fn meanwhile<R>(&self, other: impl FnOnce() + Send, own: impl FnOnce() -> R) -> R {
        if !self.is_parallel() {
            other();
            return own();
        }
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| other());
            own()
        })
    }

    /// Maps `items` in order, in parallel if threading is on and there are several. Each item
    /// should be worth a task: some microseconds of work at least.
    pub fn par_map<T: Send, R: Send>(&self, items: Vec<T>, map: impl Fn(T) -> R + Sync) -> Vec<R> {
        self.par_map_with(items, || (), |(), item| map(item))
    }

    /// Like [`par_map`](Self::par_map), with scratch space that each worker makes once. Workers
    /// take the items in order.
    pub fn par_map_with<T: Send, S, R: Send>(
        &self,
        items: Vec<T>,
        scratch: impl Fn() -> S + Sync,
        map: impl Fn(&mut S, T) -> R + Sync,
    ) -> Vec<R> {
        self.par_map_lazily(items.into_iter(), scratch, map)
    }

    /// Like [`par_map_with`](Self::par_map_with). Each item is made by the worker that takes it,
    /// while the others cannot take one.
    pub(crate) fn par_map_lazily<T, S, R: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        scratch: impl Fn() -> S + Sync,
        map: impl Fn(&mut S, T) -> R + Sync,
    ) -> Vec<R> {
        let work = |items: &mut dyn Iterator<Item = (usize, T)>| {
            let mut own = None;
            let results = items.map(|(at, it)| (at, map(own.get_or_insert_with(&scratch), it)));
            results.collect::<Vec<_>>()
        };
        let (most, mut items) = (items.size_hint().1.unwrap_or(usize::MAX), items.enumerate());
        let results = if most > 1 && self.is_parallel() {
            let queue = Mutex::new(items.fuse());
            let next = || queue.lock().expect("taking an item cannot panic").next();
            let workers = (0..most.min(rayon::current_num_threads())).into_par_iter();
            let mut all: Vec<_> =
                workers.flat_map_iter(|_| work(&mut std::iter::from_fn(next))).collect();
            all.sort_by_key(|result| result.0);
            all
        } else {
            work(&mut items)
        };
        results.into_iter().map(|result| result.1).collect()
    }
}
