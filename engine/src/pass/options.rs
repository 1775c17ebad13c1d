//! A pass's options, written `name=value name=value`.

use std::fmt;
use std::str::FromStr;

use super::{PassDef, PassRegistry};
use crate::diagnostic::{Error, Result};

/// An option that a pass declares.
pub struct PassOption {
    /// Its name.
    pub name: &'static str,
    /// Its value when it is not given.
    pub default: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
}

/// The values of a pass's options.
#[derive(Clone)]
pub struct PassOptions {
    pass: &'static PassDef,
    /// One for each declared option.
    values: Vec<String>,
    pub(super) registry: Option<PassRegistry>,
}

/// Splits `text` at the first `separator` outside brackets and quotes, and keeps the separator.
pub(super) fn split_outside_brackets(
    text: &str,
    is_separator: impl Fn(char) -> bool,
) -> (&str, &str) {
    let (mut depth, mut quote) = (0_usize, None);
    let end = text.find(|c: char| {
        match (c, quote) {
            (_, Some(open)) => quote = (c != open).then_some(open),
            _ if depth == 0 && is_separator(c) => return true,
            ('"' | '\'', _) => quote = Some(c),
            ('{' | '(', _) => depth += 1,
            ('}' | ')', _) => depth = depth.saturating_sub(1),
            _ => {}
        }
        false
    });
    text.split_at(end.unwrap_or(text.len()))
}

fn unwrapped(value: &str) -> &str {
    let pairs = [('{', '}'), ('"', '"'), ('\'', '\'')].into_iter();
    pairs
        .filter_map(|(open, close)| value.strip_prefix(open)?.strip_suffix(close))
        .next()
        .unwrap_or(value)
}

impl PassOptions {
    /// Reads options for `pass`. A name without a value is set to `true`, and a value with spaces
    /// goes in braces or quotes.
    pub fn parse(pass: &'static PassDef, mut text: &str) -> Result<Self> {
        let mut values: Vec<String> =
            pass.options.iter().map(|option| option.default.into()).collect();
        while !text.trim().is_empty() {
            let (setting, rest) = split_outside_brackets(text.trim_start(), char::is_whitespace);
            let (name, value) = setting.split_once('=').unwrap_or((setting, "true"));
            let position =
                pass.options.iter().position(|option| option.name == name).ok_or_else(|| {
                    let known: Vec<_> = pass.options.iter().map(|option| option.name).collect();
                    let known = if known.is_empty() { "none".into() } else { known.join(", ") };
                    Error::unlocated(format!("no such option {name}; `{}` has {known}", pass.name))
                })?;
            values[position] = unwrapped(value).into();
            text = rest;
        }
        Ok(Self { pass, values, registry: None })
    }

    /// The registry that the pass was named in, if it was: the passes that its options can name.
    pub fn registry(&self) -> Option<&PassRegistry> {
        self.registry.as_ref()
    }

    /// Whether the pass declares an option with this name.
    pub fn has(&self, name: &str) -> bool {
        self.pass.options.iter().any(|option| option.name == name)
    }

    /// The text of an option.
    ///
    /// # Panics
    ///
    /// If the pass does not declare it.
    pub fn text(&self, name: &str) -> &str {
        let position = self.pass.options.iter().position(|option| option.name == name);
        &self.values[position.expect("the pass declares the option")]
    }

    /// The value of an option, such as a number.
    pub fn get<T: FromStr>(&self, name: &str) -> Result<T> {
        self.text(name).parse().map_err(|_| self.invalid(name, "a valid value"))
    }

    /// The value of an option that is true or false.
    pub fn flag(&self, name: &str) -> Result<bool> {
        match self.text(name) {
            "" | "1" | "true" | "True" | "TRUE" => Ok(true),
            "0" | "false" | "False" | "FALSE" => Ok(false),
            _ => Err(self.invalid(name, "true or false")),
        }
    }

    /// The value of an option that is one of `choices`.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<T> {
        let chosen =
            choices.iter().find(|choice| choice.0 == self.text(name)).map(|choice| choice.1);
        let names = || choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", ");
        chosen.ok_or_else(|| self.invalid(name, &format!("one of {}", names())))
    }

    /// The items of an option that is a list with commas between them.
    pub fn list(&self, name: &str) -> Vec<&str> {
        let (mut items, mut text) = (Vec::new(), self.text(name));
        while !text.is_empty() {
            let (item, rest) = split_outside_brackets(text, |c| c == ',');
            items.push(unwrapped(item.trim()));
            text = rest.strip_prefix(',').unwrap_or(rest);
        }
        items
    }

    fn invalid(&self, name: &str, expected: &str) -> Error {
        let (value, pass) = (self.text(name), self.pass.name);
        Error::unlocated(format!("'{value}' is not {expected} for the option {name} of `{pass}`"))
    }
}

/// `{name=value ...}`, or nothing for a pass without options.
impl fmt::Display for PassOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let setting =
            |(option, value): (&PassOption, &String)| match value.contains(char::is_whitespace) {
                true => format!("{}={{{value}}}", option.name),
                false => format!("{}={value}", option.name),
            };
        let settings: Vec<_> = self.pass.options.iter().zip(&self.values).map(setting).collect();
        if settings.is_empty() { Ok(()) } else { write!(f, "{{{}}}", settings.join(" ")) }
    }
}
