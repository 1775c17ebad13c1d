//! Checks that two tools did the same work.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::shaders::Census;

#[derive(Clone, Copy)]
pub enum Check {
    /// The texts are the same.
    Text,
    /// They have as many ops of each name, but for this share of all ops.
    Ops(f64),
    /// They have as many ops of these names, which `what` describes.
    Counts { what: &'static str, names: &'static [&'static str] },
    /// Two folders of binaries have the same files, with the same entry points.
    EntryPoints,
    /// Both tools succeeded, and have no output.
    Accepted,
}

impl Check {
    /// Two right optimizers can stop at slightly different places.
    pub const SAME_OPS: Check = Check::Ops(0.02);

    /// Says in what way two outputs are the same, or fails. `text` gives an output as MLIR text.
    pub fn apply(
        self,
        [ours, theirs]: [&Path; 2],
        text: impl Fn(&Path) -> Result<String>,
    ) -> Result<String> {
        match self {
            Check::Text => same_text(&text(ours)?, &text(theirs)?),
            Check::Ops(tolerance) => Ops::of(&text(ours)?, &text(theirs)?).within(tolerance),
            Check::Counts { what, names } => {
                Ops::of(&text(ours)?, &text(theirs)?).same(what, names)
            }
            Check::EntryPoints => {
                let is_same = Census::of(ours)?.entry_points == Census::of(theirs)?.entry_points;
                ensure!(is_same, "the outputs have other files or entry points");
                Ok("same entry points".into())
            }
            Check::Accepted => Ok("both accept all".into()),
        }
    }
}

fn is_same_text(ours: &str, theirs: &str) -> bool {
    ours.trim_end() == theirs.trim_end()
}

fn same_text(ours: &str, theirs: &str) -> Result<String> {
    if !is_same_text(ours, theirs) {
        let same = ours.lines().zip(theirs.lines()).take_while(|(a, b)| a == b).count();
        bail!("the outputs differ at line {}", same + 1);
    }
    Ok("same text".into())
}

/// How many ops of each name Tessir and its peer wrote, or nothing if their texts are the same.
struct Ops<'a>(Option<BTreeMap<&'a str, [u64; 2]>>);

impl<'a> Ops<'a> {
    fn of(ours: &'a str, theirs: &'a str) -> Self {
        if is_same_text(ours, theirs) {
            return Self(None);
        }
        let mut counts = BTreeMap::<_, [u64; 2]>::new();
        for (side, text) in [ours, theirs].into_iter().enumerate() {
            for name in op_names(text) {
                counts.entry(name).or_default()[side] += 1;
            }
        }
        Self(Some(counts))
    }

    fn within(self, tolerance: f64) -> Result<String> {
        let Some(counts) = self.0 else { return Ok("same text".into()) };
        let gap = |&[ours, theirs]: &[u64; 2]| ours.abs_diff(theirs);
        let worst = counts.iter().max_by_key(|(_, counts)| gap(counts));
        let Some((name, &worst)) = worst.filter(|(_, counts)| gap(counts) > 0) else {
            return Ok("same ops".into());
        };
        let all: u64 = counts.values().map(|[_, theirs]| theirs).sum();
        let share = counts.values().map(gap).sum::<u64>() as f64 / all.max(1) as f64;
        let percent = (share * 1000.0).ceil() / 10.0;
        ensure!(share <= tolerance, "{percent}% of the ops differ: {}", mismatch(name, worst));
        Ok(format!("ops within {percent}%"))
    }

    fn same(self, what: &str, names: &[&str]) -> Result<String> {
        let Some(counts) = self.0 else { return Ok("same text".into()) };
        let found: Vec<_> = names.iter().filter_map(|name| counts.get_key_value(name)).collect();
        ensure!(!found.is_empty(), "the outputs have no {what}");
        for (name, &[ours, theirs]) in found {
            ensure!(ours == theirs, mismatch(name, [ours, theirs]));
        }
        Ok(format!("same {what}"))
    }
}

fn mismatch(name: &str, [ours, theirs]: [u64; 2]) -> String {
    format!("Tessir gives {ours} of {name} and its peer {theirs}")
}

/// The names of the ops in text that has one op on a line.
pub fn op_names(text: &str) -> impl Iterator<Item = &str> {
    let before_resources = text.lines().take_while(|line| *line != "{-#");
    before_resources.filter_map(|line| {
        let line = line.trim_start();
        let op = if line.starts_with('%') { line.split_once(" = ")?.1 } else { line };
        let is_in_name = |character: char| character.is_alphanumeric() || "._".contains(character);
        let name = op.trim_start_matches('"').split(|character| !is_in_name(character)).next()?;
        name.starts_with(char::is_alphabetic).then_some(name)
    })
}
