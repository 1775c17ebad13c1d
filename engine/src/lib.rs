//! Tessir's engine.

#![forbid(unsafe_code)]

pub mod affine;
mod attributes;
pub mod builtin;
mod context;
mod depth;
mod diagnostic;
pub mod number;
mod ops;
pub mod text;
mod types;

pub use attributes::*;
pub use context::{Context, ContextOptions};
pub use depth::{MAX_NESTING, recurse};
pub use diagnostic::*;
pub use ops::*;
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
