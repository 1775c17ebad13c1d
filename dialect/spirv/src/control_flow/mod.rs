//! Structured control flow, and its two forms.
//!
//! In the *flat* form a function is one graph of blocks, as it is in a binary, and
//! [markers](crate::instructions::SelectionHeader) say which of them are headers, merge blocks and
//! continue targets. Any construct has this form, and passes see all of its edges.
//!
//! MLIR's text has a [`Selection`](crate::Selection) or a [`Loop`](crate::Loop) with a region
//! instead, which holds only a construct that nothing breaks out of.
//!
//! ```
//! use tessir_dialect_spirv::{self as spirv, control_flow};
//! use tessir_engine::{Context, Module};
//!
//! let mut cx = Context::new();
//! cx.register(&spirv::DIALECT);
//! let text = br#"spirv.func @f(%c: i1) "None" {
//!   spirv.mlir.selection {
//!     spirv.BranchConditional %c, ^then, ^merge
//!   ^then:
//!     spirv.Return
//!   ^merge:
//!     spirv.mlir.merge
//!   }
//!   spirv.Return
//! }"#;
//! let mut module = Module::parse(&cx, text, &Default::default())?;
//! let body = module.all::<spirv::Func>()[0].body(&module);
//! control_flow::flatten(&mut module, body);
//! assert!(module.to_string().contains("spirv.mlir.selection_header"));
//! control_flow::form_regions(&mut module, body);
//! assert_eq!(module.all::<spirv::Selection>().len(), 1);
//! # Ok::<(), tessir_engine::Error>(())
//! ```

mod blocks;
mod escapes;
mod exits;
mod fit;
mod flatten;
mod graph;
mod nesting;
mod regions;
mod structure;

pub(crate) use blocks::{BlockGraph, verify};
pub use blocks::{after_markers, has_markers, leading_markers};
pub(crate) use exits::build_return;
pub use exits::unify_exits;
pub use flatten::flatten;
pub(crate) use graph::{Construct, Exit, Graph};
pub(crate) use nesting::{Nesting, Rules, Violation};
pub(crate) use regions::RegionFormer;
pub use regions::form_regions;
pub use structure::Structure;
