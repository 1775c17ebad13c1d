//! Writing a random function, whose argument `%zero` is an index that no pass can see through.

use std::fmt::Write;

use fastrand::Rng;

pub struct Writer {
    pub rng: Rng,
    /// The constants, and the same numbers in a form that no pass can see.
    pub preamble: String,
    pub text: String,
    values: u32,
}

/// Lets a generator use the methods of its field `writer`.
macro_rules! writes_with {
    ($generator:ty) => {
        impl std::ops::Deref for $generator {
            type Target = Writer;

            fn deref(&self) -> &Writer {
                &self.writer
            }
        }

        impl std::ops::DerefMut for $generator {
            fn deref_mut(&mut self) -> &mut Writer {
                &mut self.writer
            }
        }
    };
}
pub(crate) use writes_with;

impl Writer {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), preamble: String::new(), text: String::new(), values: 0 }
    }

    pub fn name(&mut self) -> String {
        self.values += 1;
        format!("%v{}", self.values)
    }

    pub fn line(&mut self, text: impl std::fmt::Display) {
        writeln!(self.text, "{text}").unwrap();
    }

    pub fn define(&mut self, op: impl std::fmt::Display) -> String {
        let name = self.name();
        self.line(format_args!("{name} = {op}"));
        name
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// A symbol that is `number`, and may be a constant.
    pub fn value(&mut self, number: i64) -> String {
        let (constant, hidden) = (self.name(), self.name());
        writeln!(self.preamble, "{constant} = arith.constant {number} : index").unwrap();
        writeln!(self.preamble, "{hidden} = arith.addi %zero, {constant} : index").unwrap();
        if self.rng.bool() { constant } else { hidden }
    }

    /// `number` itself, or a value that is that.
    pub fn mixed(&mut self, number: i64) -> String {
        if self.rng.u8(..3) > 0 { number.to_string() } else { self.value(number) }
    }
}
