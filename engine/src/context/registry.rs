//! The registered dialects, and their ops by name.

use string_interner::backend::StringBackend;
use string_interner::{StringInterner, Symbol};

use crate::ops::{Dialect, OpDef};

#[derive(Clone)]
pub(super) struct Registry {
    dialects: Vec<&'static Dialect>,
    op_names: StringInterner<StringBackend>,
    /// Indexed by the symbols of `op_names`.
    ops: Vec<&'static OpDef>,
}

impl Default for Registry {
    /// Has room for the built-in dialects, since every run of a tool registers them.
    fn default() -> Self {
        Self {
            dialects: Vec::new(),
            op_names: StringInterner::with_capacity(1500),
            ops: Vec::new(),
        }
    }
}

impl Registry {
    pub fn add(&mut self, dialect: &'static Dialect) {
        match self.dialects.binary_search_by_key(&dialect.name, |known| known.name) {
            Ok(at) => assert!(
                std::ptr::eq(self.dialects[at], dialect),
                "two dialects are named `{}`",
                dialect.name
            ),
            Err(at) => {
                self.dialects.insert(at, dialect);
                for def in dialect.op_defs() {
                    let symbol = self.op_names.get_or_intern_static(def.name);
                    assert!(
                        symbol.to_usize() == self.ops.len(),
                        "two ops are named `{}`",
                        def.name
                    );
                    self.ops.push(def);
                }
            }
        }
    }

    pub fn dialects(&self) -> &[&'static Dialect] {
        &self.dialects
    }

    pub fn op(&self, name: &str) -> Option<&'static OpDef> {
        self.op_names.get(name).map(|symbol| self.ops[symbol.to_usize()])
    }
}
