//! Tessir's engine: an MLIR-compatible IR, and everything that works on it without knowing a dialect.
//!
//! | To | See |
//! |---|---|
//! | Read and change IR | [`Module`], [`Ir`], [`Op`], [`Builder`] |
//! | Make types and attributes | [`Context`], [`Type`], [`Attr`] |
//! | Parse and print | [`Module::parse`], [`Module::write`], [`text`] |
//! | Read and write bytecode | [`Module::from_bytecode`], [`Module::write_bytecode`] |
//! | Declare a dialect | [`define_ops!`], [`Dialect`], [`Trait`], [`interfaces`] |
//! | Write a pattern or a pass | [`rewrite`], [`Pass`], [`PassManager`], [`analysis`] |
//! | Lower one dialect to another | [`convert`] |

#![forbid(unsafe_code)]
#![deny(clippy::print_stdout, clippy::print_stderr, clippy::dbg_macro, clippy::exit)]

mod admission;
pub mod affine;
pub mod analysis;
mod attributes;
pub mod builtin;
pub mod bytecode;
mod context;
pub mod convert;
mod depth;
mod diagnostic;
pub mod interfaces;
mod ir;
pub mod number;
mod ops;
mod pass;
pub mod rewrite;
mod scoped_table;
mod suggestion;
pub mod text;
mod types;
mod verify;

pub use attributes::*;
pub use context::{Context, ContextOptions, Footprint};
pub use depth::{MAX_NESTING, recurse};
pub use diagnostic::*;
pub use ir::*;
pub use ops::*;
pub use pass::*;
#[doc(hidden)]
pub use pastey::paste as __paste;
pub use suggestion::suggestion;
pub use types::*;

/// Declarations live in statics, so each is equal only to itself.
macro_rules! compare_by_address {
    ($def:ty) => {
        impl PartialEq for $def {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self, other)
            }
        }

        impl Eq for $def {}

        impl std::hash::Hash for $def {
            #[inline]
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                std::ptr::hash(self, state);
            }
        }

        impl std::fmt::Debug for $def {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name)
            }
        }
    };
}
use compare_by_address;
