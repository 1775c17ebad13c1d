//! What the optimizer is asked to do.

use std::fmt;
use std::str::FromStr;

/// What the optimizer aims for.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Level {
    /// Nothing but what the other options ask for.
    None,
    /// Only that the output of an HLSL front end becomes valid. The levels below include this.
    Legalize,
    /// Few instructions, and never more than before: `-Os`.
    Size,
    /// What a driver wants, with calls inlined and loops unrolled on request: `-O`.
    #[default]
    Speed,
}

/// What the optimizer does. The default is `-O`.
#[derive(Clone, PartialEq, Debug)]
pub struct Options {
    /// What it aims for.
    pub level: Level,
    /// Whether to keep the resources and push constants that nothing uses. On by default.
    pub preserve_bindings: bool,
    /// Whether to remove names, lines, sources and debug instructions.
    pub strip_debug: bool,
    /// Whether to leave all arithmetic on floats as it is.
    pub exact_floats: bool,
    /// What to do to specialization constants, before all else.
    pub specialization: Specialization,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            level: Level::default(),
            preserve_bindings: true,
            strip_debug: false,
            exact_floats: false,
            specialization: Specialization::default(),
        }
    }
}

/// Changes to specialization constants, in the order of the fields. The default is none.
#[derive(Clone, PartialEq, Debug, Default)]
pub struct Specialization {
    /// New default values.
    pub set: Vec<Setting>,
    /// The constants that become plain ones, with their default values.
    pub freeze: Freeze,
    /// Whether operations on plain constants become constants too. Each [`Level`] but `None` does so.
    pub fold: bool,
}

/// Which specialization constants to freeze.
#[derive(Clone, PartialEq, Debug, Default)]
pub enum Freeze {
    /// None of them.
    #[default]
    None,
    /// These.
    Only(Vec<Key>),
    /// All of them.
    All,
}

/// Names a specialization constant. As text, a number is an id and all else a name.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Key {
    /// Its `SpecId`.
    Id(u32),
    /// Its `OpName`.
    Name(String),
}

/// A value for a specialization constant. As text, it is `KEY=VALUE` or `KEY:VALUE`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Setting {
    /// The constant.
    pub key: Key,
    /// A literal of its type, such as `true`, `-3`, `0x10` or `0.5`.
    pub value: String,
}

impl From<&str> for Key {
    fn from(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::Name(text.into()), Self::Id)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => write!(f, "the id {id}"),
            Self::Name(name) => write!(f, "the name '{name}'"),
        }
    }
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.rsplit_once(['=', ':']) {
            Some((key, value)) if !key.is_empty() && !value.is_empty() => {
                Ok(Self { key: key.into(), value: value.into() })
            }
            _ => Err(format!("expected ID=VALUE or NAME=VALUE, but got '{text}'")),
        }
    }
}
