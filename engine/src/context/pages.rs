//! An array with a slot for every id, which threads fill and read at once without a lock.

use std::sync::OnceLock;

use super::Id;

/// The slots in a page. Memory is taken a page at a time.
pub(super) const PAGE: usize = 256;
/// The pages in a book.
const BOOK: usize = 512;

/// A slot starts a cache line, so that reading it misses once at most.
#[repr(align(64))]
struct Slot<T>(OnceLock<T>);

type Lazy<T, const N: usize> = OnceLock<Box<[T; N]>>;

pub(super) struct Pages<T>([Lazy<Lazy<Slot<T>, PAGE>, BOOK>; Id::LIMIT / BOOK / PAGE]);

#[cold]
fn boxed<T, const N: usize>(empty: impl FnMut() -> T) -> Box<[T; N]> {
    let items: Box<[T]> = std::iter::repeat_with(empty).take(N).collect();
    items.try_into().ok().expect("there are N items")
}

impl<T> Pages<T> {
    /// The size of a slot.
    pub const SLOT_BYTES: usize = size_of::<Slot<T>>();

    pub fn new() -> Self {
        Self([const { OnceLock::new() }; _])
    }

    #[inline(always)]
    fn page(&self, index: usize) -> Option<&[Slot<T>; PAGE]> {
        Some(self.0[index / PAGE / BOOK].get()?[index / PAGE % BOOK].get()?)
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<&T> {
        self.page(index)?[index % PAGE].0.get()
    }

    /// Fills an empty slot.
    pub fn set(&self, index: usize, value: T) {
        let book = self.0[index / PAGE / BOOK].get_or_init(|| boxed(OnceLock::new));
        let page = book[index / PAGE % BOOK].get_or_init(|| boxed(|| Slot(OnceLock::new())));
        page[index % PAGE].0.get_or_init(|| value);
    }
}
