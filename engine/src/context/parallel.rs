//! The one place where work is spread over threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Context, InOrder};
use crate::depth::is_on_new_stack;

impl Context {
    /// Whether work handed to [`par_map`](Self::par_map) can run on more than one thread.
    pub fn is_parallel(&self) -> bool {
        self.options.threading && !is_on_new_stack() && rayon_core::current_num_threads() > 1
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

    /// Maps `items` like [`par_map_with`](Self::par_map_with), and gives each result to `sink` as soon
    /// as those before it have been given. This stops at a failure of either.
    pub fn par_map_in_order<T, S, R: Send, E: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        scratch: impl Fn() -> S + Sync,
        map: impl Fn(&mut S, T) -> Result<R, E> + Sync,
        sink: impl FnMut(R) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let order = InOrder::new(0, sink);
        let items = items.enumerate().take_while(|_| !order.has_failed());
        let feed = |scratch: &mut S, (number, item)| {
            order.push(number, map(scratch, item).map_err(|why| order.fail(why))?)
        };
        self.par_map_lazily(items, scratch, feed).into_iter().collect::<Result<(), E>>()?;
        order.finish()
    }

    /// Like [`par_map_with`](Self::par_map_with). Each item is made by the worker that takes it,
    /// while the others cannot take one.
    pub(crate) fn par_map_lazily<T, S, R: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        scratch: impl Fn() -> S + Sync,
        map: impl Fn(&mut S, T) -> R + Sync,
    ) -> Vec<R> {
        let most = items.size_hint().1.unwrap_or(usize::MAX);
        let (queue, results) = (Mutex::new(items.enumerate().fuse()), Mutex::new(Vec::new()));
        self.on_workers(most, &|| {
            let (next, mut own) = (|| lock(&queue).next(), None);
            while let Some((at, item)) = next() {
                let result = map(own.get_or_insert_with(&scratch), item);
                let results = &mut *lock(&results);
                results.resize_with(results.len().max(at + 1), || None);
                results[at] = Some(result);
            }
        });
        let results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.into_iter().map(|result| result.expect("each item is mapped")).collect()
    }

    /// Runs `work` once on each of at most `most` threads. It is not generic, so that rayon's
    /// machinery is compiled only once.
    fn on_workers(&self, most: usize, work: &(dyn Fn() + Sync)) {
        if most > 1 && self.is_parallel() {
            rayon_core::scope(|scope| {
                let threads = most.min(rayon_core::current_num_threads());
                (1..threads).for_each(|_| scope.spawn(|_| work()));
                work();
            });
        } else {
            work();
        }
    }
}

/// A worker's panic reaches the caller by itself.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
