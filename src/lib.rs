//! An MLIR-compatible IR engine in safe Rust.
//!
//! ```
//! use tessir::Module;
//!
//! let text = b"func.func @answer() -> i32 {
//!   %0 = arith.constant 21 : i32
//!   %1 = arith.addi %0, %0 : i32
//!   return %1 : i32
//! }";
//! let mut module = Module::parse(&tessir::context(), text, &Default::default())?;
//! tessir::passes::run(&mut module, "canonicalize")?;
//! assert!(module.to_string().contains("arith.constant 42 : i32"));
//! # Ok::<(), tessir::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Read and change IR | [`Module`], [`Ir`], [`Op`], [`Builder`] |
//! | Make types and attributes, and free them | [`Context`], [`Type`], [`Attr`] |
//! | Build, read and write SPIR-V | [`dialect::spirv`], [`dialect::spirv::binary`] |
//! | Assemble, disassemble, link and reflect SPIR-V | [`spirv_tools`] |
//! | Run a program on a GPU | `run::Program` |
//! | Declare a dialect | [`define_ops!`], [`Dialect`], [`Trait`], [`interfaces`] |
//! | Write a pattern or a pass | [`rewrite`], [`Pass`], [`PassManager`], [`analysis`] |
//! | Lower one dialect to another | [`convert`] |
//! | Make an `-opt` tool | `cli::Opt` |
//!
//! # Features
//!
//! All are on by default. Without them, this crate is the engine and the general [`passes`].
//!
//! | Feature | Adds |
//! |---|---|
//! | `core-dialects` | [`context()`], and in [`dialect`]: `arith`, `cf`, `func`, `index`, `math` and `scf` |
//! | `kernel-dialects` | Those, and `gpu`, `memref` and `vector` |
//! | `tensor-dialects` | Those, and `bufferization`, `linalg` and `tensor` |
//! | `spirv` | `spirv` with its binary format, its passes and [`spirv_tools`]. With `kernel-dialects`, the lowering too. |
//! | `dialects` | All of those |
//! | `run` | Those, and the module `run`, which loads Vulkan at run time |
//! | `inline-more` | Faster passes for a longer build, by inlining the hottest accessors |
//! | `cli` | All of the above, the module `cli`, and the tools. It needs a C compiler. |

#![forbid(unsafe_code)]
#![deny(clippy::print_stdout, clippy::print_stderr, clippy::dbg_macro, clippy::exit)]

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "run")]
pub mod run;

#[cfg(any(feature = "core-dialects", feature = "spirv"))]
pub use tessir_dialect as dialect;
pub use tessir_engine::*;
pub use tessir_passes as passes;
#[cfg(feature = "spirv")]
pub use tessir_spirv_tools as spirv_tools;

/// A context that knows every dialect in [`dialect`].
#[cfg(any(feature = "core-dialects", feature = "spirv"))]
pub fn context() -> Context {
    let mut context = Context::new();
    dialect::register_all(&mut context);
    context
}

/// The README's example is a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// So are those about embedding.
#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct Embedding;

/// And those about buffers and affine loops.
#[cfg(doctest)]
#[doc = include_str!("../docs/memref-and-affine.md")]
struct MemRefAndAffine;

/// And those about analyses.
#[cfg(doctest)]
#[doc = include_str!("../docs/analyses.md")]
struct Analyses;

/// And those about extending.
#[cfg(doctest)]
#[doc = include_str!("../docs/extending.md")]
struct Extending;

/// And the one about bufferization.
#[cfg(doctest)]
#[doc = include_str!("../docs/bufferization.md")]
struct Bufferization;

/// And the one about reflection.
#[cfg(doctest)]
#[doc = include_str!("../docs/spirv-tools.md")]
struct SpirvTools;
