//! Checks that two tools did the same work, on their outputs as text.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};

#[derive(Clone, Copy)]
pub enum Check {
    /// The texts are the same.
    Text,
    /// They have as many ops of each name, but for this share of all ops.
    Ops(f64),
    /// They have as many ops of these names, which `what` describes.
    Counts { what: &'static str, names: &'static [&'static str] },
}

impl Check {
    /// Two right optimizers can stop at slightly different places.
    pub const SAME_OPS: Check = Check::Ops(0.02);

    /// Says in what way the outputs are the same, or fails.
    pub fn apply(self, ours: &str, theirs: &str) -> Result<String> {
        if ours.trim_end() == theirs.trim_end() {
            return Ok("same text".into());
        }
        let (our_ops, their_ops) = (census(ours), census(theirs));
        let counts = |name: &str| [&our_ops, &their_ops].map(|ops| *ops.get(name).unwrap_or(&0));
        let mismatch = |name: &str| {
            let [ours, theirs] = counts(name);
            format!("Tessir gives {ours} of {name} and its peer {theirs}")
        };
        let gap = |name: &str| counts(name)[0].abs_diff(counts(name)[1]);
        match self {
            Check::Text => {
                let same = ours.lines().zip(theirs.lines()).take_while(|(a, b)| a == b).count();
                bail!("the outputs differ at line {}", same + 1)
            }
            Check::Ops(tolerance) => {
                let names: BTreeSet<&str> =
                    our_ops.keys().chain(their_ops.keys()).copied().collect();
                let difference: u64 = names.iter().map(|name| gap(name)).sum();
                let share = difference as f64 / their_ops.values().sum::<u64>().max(1) as f64;
                let worst = names.into_iter().max_by_key(|name| gap(name)).unwrap_or_default();
                let percent = (share * 1000.0).ceil() / 10.0;
                ensure!(share <= tolerance, "{percent}% of the ops differ: {}", mismatch(worst));
                Ok(if difference == 0 {
                    "same ops".into()
                } else {
                    format!("ops within {percent}%")
                })
            }
            Check::Counts { what, names } => {
                for name in names {
                    ensure!(gap(name) == 0, mismatch(name));
                }
                ensure!(names.iter().any(|name| counts(name)[0] > 0), "the outputs have no {what}");
                Ok(format!("same {what}"))
            }
        }
    }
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

fn census(text: &str) -> BTreeMap<&str, u64> {
    let mut counts = BTreeMap::new();
    op_names(text).for_each(|name| *counts.entry(name).or_default() += 1);
    counts
}
