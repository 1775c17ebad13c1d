//! Consuming in order what is made in parallel.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

/// Passes numbered items to a sink in order. Whoever brings an item feeds the sink for as long as
/// it can, and the others go back to work.
pub(crate) struct InOrder<T, F> {
    waiting: Mutex<Waiting<T>>,
    /// While at most this many items wait, each is left to its maker, in whose cache it is.
    slack: usize,
    sink: Mutex<F>,
    has_failed: AtomicBool,
}

struct Waiting<T> {
    /// The number of the first item.
    due: usize,
    /// Each with the thread that made it. One that is being made or fed is missing.
    items: VecDeque<Option<(T, Option<usize>)>>,
}

impl<T, E, F: FnMut(T) -> Result<(), E>> InOrder<T, F> {
    pub fn new(slack: usize, sink: F) -> Self {
        Self {
            waiting: Mutex::new(Waiting { due: 0, items: VecDeque::new() }),
            slack,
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
        let mut waiting = self.waiting.lock().expect("no worker panics");
        let Waiting { due, items } = &mut *waiting;
        items.resize_with(items.len().max(number - *due + 1), || None);
        items[number - *due] = Some((item, rayon_core::current_thread_index()));
        drop(waiting);
        self.feed(self.slack)
    }

    /// Feeds the items that were left to their makers.
    pub fn finish(self) -> Result<(), E> {
        self.feed(0)
    }

    fn feed(&self, slack: usize) -> Result<(), E> {
        let lock = || self.waiting.lock().expect("no worker panics");
        let (mut waiting, thread) = (lock(), rayon_core::current_thread_index());
        loop {
            let is_late = waiting.items.len() > slack;
            let first = waiting.items.front_mut();
            let Some((item, _)) = first.and_then(|it| it.take_if(|it| is_late || it.1 == thread))
            else {
                return Ok(());
            };
            drop(waiting);
            let fed = self.sink.lock().expect("no worker panics")(item);
            fed.map_err(|why| self.fail(why))?;
            waiting = lock();
            waiting.due += 1;
            waiting.items.pop_front();
        }
    }
}

#[test]
fn items_that_are_left_to_their_makers_keep_their_order() {
    let pool = rayon_core::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let fed = Mutex::new(Vec::new());
    let order = InOrder::new(3, |item| fed.lock().map(|mut fed| fed.push(item)).map_err(drop));
    let push = |thread, item| {
        pool.broadcast(|it| (it.index() == thread).then(|| order.push(item, item).unwrap()));
        fed.lock().unwrap().len()
    };
    // The first thread leaves 1 to the second, until too many wait.
    let pushes = [(1, 1), (0, 0), (0, 2), (0, 3), (0, 4), (1, 6), (0, 5)];
    assert_eq!(pushes.map(|(thread, item)| push(thread, item)), [0, 1, 1, 1, 5, 5, 6]);
    order.finish().unwrap();
    assert_eq!(*fed.lock().unwrap(), [0, 1, 2, 3, 4, 5, 6]);
}
