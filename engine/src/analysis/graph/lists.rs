//! Many short lists in one allocation.

use std::ops::Range;

/// A list for each number below some count.
pub(super) struct Lists<T> {
    /// Where each list starts in `items`, and then where the last one ends.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// Puts each item in the list that it is paired with, keeping their order.
    pub fn new(count: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 1];
        for (list, _) in pairs.clone() {
            starts[list as usize + 1] += 1;
        }
        // Each list's start is kept one place on, where filling the list turns it into its end.
        let mut total = 0;
        for start in &mut starts {
            total += std::mem::replace(start, total);
        }
        let mut items = vec![T::default(); total as usize];
        for (list, item) in pairs {
            let next = &mut starts[list as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        Self { starts, items }
    }

    pub fn get(&self, list: u32) -> &[T] {
        &self.items[self.span(list..list + 1)]
    }

    /// The items of all lists, one list after another.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Where the items of `lists` are among all [items](Self::items).
    pub fn span(&self, lists: Range<u32>) -> Range<usize> {
        self.starts[lists.start as usize] as usize..self.starts[lists.end as usize] as usize
    }
}
