//! Tests of SPIR-V binaries through the library. `tests/files/spirv-binary` has those of the text.

mod corrupt;
mod grammar;
mod reading;
mod released;
mod writing;

use std::fs;

use tessir::dialect::spirv::binary::{self, SerializeOptions};
use tessir::text::{ParseOptions, PrintOptions};
use tessir::{Context, Module, Result};

const UNCHECKED: SerializeOptions = SerializeOptions { validate: false, debug_info: false };

fn parse_in(cx: &Context, text: &str) -> Module {
    let options = ParseOptions { implicit_module: false, ..ParseOptions::default() };
    Module::parse(cx, text.as_bytes(), &options).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn parse(text: &str) -> Module {
    parse_in(&tessir::context(), text)
}

fn print(module: &Module) -> String {
    String::from_utf8(module.root().to_text(module, &PrintOptions::default())).unwrap()
}

/// The binary of `module`, which must be valid.
fn write(module: &Module) -> Vec<u32> {
    binary::serialize(module, module.root(), &SerializeOptions::default()).unwrap()
}

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn read(words: &[u32]) -> Result<Module> {
    binary::deserialize(&tessir::context(), &bytes_of(words), &Default::default())
}

/// The binary of each module in the file tests that round-trip.
fn samples() -> Vec<Vec<u32>> {
    let files = ["control-flow", "declarations", "instructions", "like-mlir"];
    let texts = files
        .map(|name| fs::read_to_string(format!("tests/files/spirv-binary/{name}.mlir")).unwrap());
    texts.iter().flat_map(|text| text.split("// -----")).map(|piece| write(&parse(piece))).collect()
}

/// A library module that holds `body`.
fn library(body: &str) -> String {
    format!(
        "spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader, Linkage], []> {{\n{body}\n}}"
    )
}
