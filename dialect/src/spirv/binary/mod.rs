//! SPIR-V's binary format.
//!
//! ```
//! use tessir_dialect::spirv::{self, binary};
//! use tessir_engine::{Context, Module};
//!
//! let mut cx = Context::new();
//! cx.register(&spirv::DIALECT);
//! let text = r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
//!   spirv.func @same(%x: f32) -> f32 "None" { spirv.ReturnValue %x : f32 }
//! }"#;
//! let module = Module::parse(&cx, text.as_bytes(), &Default::default())?;
//! let words = binary::serialize(&module, module.root(), &Default::default())?;
//!
//! let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
//! let read = binary::deserialize(&cx, &bytes, &Default::default())?;
//! assert!(read.root().is::<spirv::Module>(&read));
//! # Ok::<(), tessir_engine::Error>(())
//! ```

mod annotations;
mod graph;
mod plan;
mod read;
mod validate;
pub mod words;
mod write;

pub use read::{DeserializeOptions, deserialize};
pub use validate::validate;
pub use words::Fault;
pub use write::{SerializeOptions, serialize};
