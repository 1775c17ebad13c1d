//! What a graph can be made of.

use super::NONE;
use crate::ir::{Block, Components};

/// A node of a [`Cfg`](super::Cfg): a [`Block`], or an index into a graph of your own. Indices are
/// `usize` or `u32`, and take memory in proportion to the highest.
pub trait GraphNode: Copy + Eq {
    /// A table from nodes to numbers.
    type Numbers: Default;

    /// The node's number in the table.
    fn number(self, numbers: &Self::Numbers) -> Option<u32>;

    /// Gives the node a number in the table.
    fn set_number(self, numbers: &mut Self::Numbers, number: u32);
}

impl GraphNode for Block {
    type Numbers = Components<Block, u32>;

    #[inline(always)]
    fn number(self, numbers: &Self::Numbers) -> Option<u32> {
        numbers.get(self).copied()
    }

    #[inline(always)]
    fn set_number(self, numbers: &mut Self::Numbers, number: u32) {
        numbers.insert(self, number);
    }
}

macro_rules! indices {
    ($($index:ty),*) => {$(
        impl GraphNode for $index {
            type Numbers = Vec<u32>;

            #[inline]
            fn number(self, numbers: &Vec<u32>) -> Option<u32> {
                numbers.get(self as usize).copied().filter(|&number| number != NONE)
            }

            #[inline]
            fn set_number(self, numbers: &mut Vec<u32>, number: u32) {
                if numbers.len() <= self as usize {
                    numbers.resize((self as usize + 1).max(2 * numbers.len()), NONE);
                }
                numbers[self as usize] = number;
            }
        }
    )*};
}

indices!(u32, usize);
