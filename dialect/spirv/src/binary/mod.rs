//! SPIR-V's binary format.
//!
//! ```
//! use tessir_dialect_spirv::{self as spirv, binary};
//! use tessir_engine::{Context, Module};
//!
//! let mut cx = Context::new();
//! cx.register(&spirv::DIALECT);
//! let text = r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
//!   spirv.func @same(%x: f32) -> f32 "None" { spirv.ReturnValue %x : f32 }
//! }"#;
//! let module = Module::parse(&cx, text.as_bytes(), &Default::default())?;
//! let words = binary::to_words(&module)?;
//! let read = binary::from_words(&cx, &words)?;
//! assert!(read.root().is::<spirv::Module>(&read));
//! # Ok::<(), tessir_engine::Error>(())
//! ```
//!
//! [`serialize`] and [`deserialize`] do the same with options.

pub(crate) mod annotations;
mod plan;
mod read;
mod sections;
mod validate;
#[doc(hidden)]
pub mod words;
mod write;

pub use read::{DeserializeOptions, deserialize, deserialize_words, words_of};
pub use sections::Section;
use tessir_engine::{Context, Module, Result};
pub use validate::{
    Environment, SourceLine, ValidateOptions, Violation, validate, validate_bytes, validate_words,
};
pub use words::Fault;
pub use write::{SerializeOptions, serialize, validate_module};

/// Verifies `module`, and gives the validated binary of the one `spirv.module` in it.
pub fn to_words(module: &Module) -> Result<Vec<u32>> {
    module.verify()?;
    serialize(module, module.root(), &SerializeOptions::default())
}

/// Like [`to_words`], as the contents of a `.spv` file.
pub fn to_bytes(module: &Module) -> Result<Vec<u8>> {
    Ok(bytes_of(&to_words(module)?))
}

/// Reads a binary into a module whose root is a `spirv.module`.
pub fn from_words(cx: &Context, words: &[u32]) -> Result<Module> {
    from_bytes(cx, &bytes_of(words))
}

/// Like [`from_words`], for the contents of a `.spv` file in either byte order.
pub fn from_bytes(cx: &Context, bytes: &[u8]) -> Result<Module> {
    deserialize(cx, bytes, &DeserializeOptions::default())
}

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
