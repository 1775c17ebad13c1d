//! The names of values and blocks, spelled out once and copied at each use.

use hashbrown::HashMap;

use super::Printer;
use super::namer::Scope;
use crate::ir::{Block, Components, Op, Region, Value, ValueRange};
use crate::text::print::append_decimal;

/// A range of [`Names::text`].
#[derive(Clone, Copy)]
pub(super) struct Name {
    pub start: u32,
    pub len: u32,
}

/// The names in one op, but not in its guests, which get their own when they are printed.
#[derive(Default)]
pub(super) struct Names {
    /// Each name as a use spells it: `%7`, `%arg0`, `%sum_2` or `%7#1`.
    pub text: Vec<u8>,
    pub values: Components<Value, Name>,
    pub blocks: Components<Block, u32>,
    /// Ops without results have numbers when users are printed.
    pub ops: HashMap<Op, u32>,
    /// What the names in each region's guests start from.
    pub hosts: HashMap<Region, Scope>,
}

impl Names {
    pub fn clear(&mut self) {
        self.text.clear();
        self.values.clear();
        self.blocks.clear();
    }

    #[inline]
    pub fn block(&self, block: Block) -> Option<u32> {
        self.blocks.get(block).copied()
    }

    #[inline]
    pub fn spelling(&self, name: Name) -> &[u8] {
        &self.text[name.start as usize..][..name.len as usize]
    }

    #[inline(always)]
    pub fn write(&self, value: Value, p: &mut Printer<'_>) {
        match self.values.get(value) {
            Some(name) => p.write_prefix(&self.text[name.start as usize..], name.len as usize),
            None => write_unknown(p),
        }
    }

    #[inline]
    pub fn write_block(&self, block: Block, p: &mut Printer<'_>) {
        match self.block(block) {
            Some(number) => {
                p.write("^bb");
                append_decimal(&mut p.out, number);
            }
            None => p.write("INVALIDBLOCK"),
        }
    }

    /// Writes `%a, %b:2`.
    pub fn write_groups(&self, results: ValueRange<'_>, p: &mut Printer<'_>) {
        let group =
            |result| self.spelling(*self.values.get(result)?).split(|&it| it == b'#').next();
        let groups: Vec<&[u8]> = results.map(|result| group(result).unwrap_or_default()).collect();
        p.comma_separated(groups.chunk_by(|a, b| a == b), |p, members| {
            p.write(members[0]);
            if members.len() > 1 {
                p.write(":");
                p.number(members.len());
            }
        });
    }
}

#[cold]
fn write_unknown(p: &mut Printer<'_>) {
    p.write("<<UNKNOWN SSA VALUE>>");
}
