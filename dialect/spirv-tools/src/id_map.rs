//! A table with an entry for each id.

use hashbrown::HashMap;

/// Maps any id to a value, which starts as the default.
///
/// A binary can claim any bound and use any id, so only ids that its size makes plausible index an
/// array. The rest are hashed.
pub struct IdMap<T> {
    dense: Vec<T>,
    dense_limit: usize,
    sparse: HashMap<u32, T>,
}

impl<T: Copy + Default> IdMap<T> {
    /// An empty map for the ids of a binary of about this many words.
    pub fn new(words: usize) -> Self {
        Self { dense: Vec::new(), dense_limit: 2 * words + 1024, sparse: HashMap::new() }
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> T {
        match self.dense.get(id as usize) {
            Some(&value) => value,
            None => self.get_sparse(id),
        }
    }

    #[cold]
    fn get_sparse(&self, id: u32) -> T {
        self.sparse.get(&id).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn set(&mut self, id: u32, value: T) {
        match self.dense.get_mut(id as usize) {
            Some(entry) => *entry = value,
            None => self.add(id, value),
        }
    }

    #[cold]
    fn add(&mut self, id: u32, value: T) {
        let index = id as usize;
        if index < self.dense_limit {
            self.dense.resize((2 * index + 256).min(self.dense_limit), T::default());
            self.dense[index] = value;
        } else {
            self.sparse.insert(id, value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_id_has_an_entry_and_a_huge_one_takes_no_memory() {
        let (mut map, ids) = (IdMap::new(0), [u32::MAX, 1024, 3, 1023, 0]);
        for id in ids {
            map.set(id, Some(id));
        }
        assert_eq!(ids.map(|id| map.get(id)), ids.map(Some));
        assert_eq!((map.get(4), map.get(5000)), (None, None));
        assert!(map.dense.len() <= 1024);
    }
}
