//! Consuming in order what is made in parallel.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

/// Passes numbered items to a sink in order. Whoever brings the item that is due feeds the sink
/// for as long as it can, and the others go back to work.
pub(crate) struct InOrder<T, F> {
    /// The number that is due, and a place for each item from that one on.
    waiting: Mutex<(usize, VecDeque<Option<T>>)>,
    sink: Mutex<F>,
    has_failed: AtomicBool,
}

impl<T, E, F: FnMut(T) -> Result<(), E>> InOrder<T, F> {
    pub fn new(sink: F) -> Self {
        Self {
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

    pub fn push(&self, number: usize, item: T) -> Result<(), E> {
        let lock = || self.waiting.lock().expect("no worker panics");
        let mut waiting = lock();
        let (due, places) = &mut *waiting;
        places.resize_with(places.len().max(number - *due + 1), || None);
        places[number - *due] = Some(item);
        loop {
            let Some(item) = waiting.1.front_mut().and_then(Option::take) else { return Ok(()) };
            drop(waiting);
            let fed = self.sink.lock().expect("no worker panics")(item);
            fed.map_err(|why| self.fail(why))?;
            waiting = lock();
            waiting.0 += 1;
            waiting.1.pop_front();
        }
    }
}
