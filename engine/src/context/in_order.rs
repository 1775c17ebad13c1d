//! Consuming in order what is made in parallel.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// Some hundreds of microseconds.
const SPINS: u32 = 1 << 14;

/// Passes numbered items to a sink in order. Whoever brings the item that is due feeds the sink
/// for as long as it can, and the others go back to work.
pub(crate) struct InOrder<T, F> {
    /// The number that is due. It changes only under the lock of `waiting`.
    due: AtomicUsize,
    /// A place for each item from that one on.
    waiting: Mutex<VecDeque<Option<T>>>,
    sink: Mutex<F>,
    has_failed: AtomicBool,
}

impl<T, E, F: FnMut(T) -> Result<(), E>> InOrder<T, F> {
    pub fn new(sink: F) -> Self {
        Self {
            due: AtomicUsize::new(0),
            waiting: Mutex::default(),
            sink: Mutex::new(sink),
            has_failed: AtomicBool::new(false),
        }
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::Relaxed)
    }

    pub fn fail(&self, why: E) -> E {
        self.has_failed.store(true, Ordering::Relaxed);
        why
    }

    /// Waits a moment if `number` is next but one. An item that its own maker feeds to the sink
    /// need not move to the cache of another core.
    pub fn await_turn(&self, number: usize) {
        let is_next_but_one = |_: &u32| self.due.load(Ordering::Relaxed) + 1 == number;
        (0..SPINS).take_while(is_next_but_one).for_each(|_| std::hint::spin_loop());
    }

    pub fn push(&self, number: usize, item: T) -> Result<(), E> {
        let lock = || self.waiting.lock().expect("no worker panics");
        let mut waiting = lock();
        let place = number - self.due.load(Ordering::Relaxed);
        let places = waiting.len().max(place + 1);
        waiting.resize_with(places, || None);
        waiting[place] = Some(item);
        loop {
            let Some(item) = waiting.front_mut().and_then(Option::take) else { return Ok(()) };
            drop(waiting);
            let fed = self.sink.lock().expect("no worker panics")(item);
            fed.map_err(|why| self.fail(why))?;
            waiting = lock();
            self.due.fetch_add(1, Ordering::Relaxed);
            waiting.pop_front();
        }
    }
}
