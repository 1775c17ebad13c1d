//! Any text gets a result or a located error: never a panic, a hang or a stack overflow.

mod attributes;
mod depth;
mod enormous;
mod exercise;
mod huge;
mod inlined;
mod mutation;
