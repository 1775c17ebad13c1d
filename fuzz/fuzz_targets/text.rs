//! Any text is refused, or is optimized, printed and read again without a panic.

#![no_main]

#[path = "../../tests/robustness/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    exercise::exercise(text);
});
