//! Seeded generators of the modules that the benchmarks run on.
//!
//! The text has one op on a line, and is the same for the same arguments on every machine.

mod arith;
mod blocks;
mod calls;
mod gpu;
mod graph;
mod spirv;
mod spirv_abi;
mod writer;

use writer::Writer;

/// A kind of module.
pub struct Shape {
    /// What the command line and the results call it.
    pub name: &'static str,
    /// What is in it.
    pub summary: &'static str,
    write: fn(&mut Writer),
}

impl Shape {
    /// The text of a module of about `ops` ops.
    pub fn generate(&self, ops: usize, seed: u64) -> String {
        let mut writer = Writer::new(ops, seed);
        (self.write)(&mut writer);
        writer.finish()
    }
}

macro_rules! shapes {
    ($($shape:ident $name:literal $write:path, $summary:literal;)*) => {
        $(
            #[doc = $summary]
            pub static $shape: Shape = Shape { name: $name, summary: $summary, write: $write };
        )*
        /// Every shape.
        pub static SHAPES: &[&Shape] = &[$(&$shape),*];
    };
}

shapes! {
    SPIRV "spirv" spirv::library, "SPIR-V functions of about 200 ops, which make a valid binary";
    ARITH "arith" arith::functions, "Functions of about 200 ops: arithmetic, loops and branches";
    ONE_FUNCTION "one-function" arith::one_function, "The same arithmetic in one huge function";
    TINY_FUNCTIONS "tiny-functions" arith::tiny_functions, "Functions of about five ops";
    MANY_BLOCKS "many-blocks" blocks::functions, "Functions of a thousand blocks, with `cf` branches";
    ATTRIBUTES "attributes" graph::functions, "Unregistered ops with many attributes and dense weights";
    CALLS "calls" calls::functions, "Private functions, some called with constants and some never";
    KERNELS "kernels" gpu::kernels, "GPU kernels over buffers, ready to lower to SPIR-V";
    SPIRV_ABI "spirv-abi" spirv_abi::kernels, "Lowered kernels, with something for each SPIR-V pass";
}

/// About how many ops each of the [`small_files`] has.
pub const SMALL_FILE_OPS: usize = 100;

/// The names and texts of a folder of `count` small files of several shapes.
pub fn small_files(count: usize, seed: u64) -> impl Iterator<Item = (String, String)> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let shapes = [&ARITH, &SPIRV, &TINY_FUNCTIONS, &MANY_BLOCKS];
    (0..count).zip(shapes.into_iter().cycle()).map(move |(number, shape)| {
        (format!("{number:05}-{}.mlir", shape.name), shape.generate(SMALL_FILE_OPS, rng.u64(..)))
    })
}
