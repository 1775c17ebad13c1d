//! Making one binary of the batches of functions and the declarations that they need.

use tessir_engine::{Context, Result};

use super::encoder::{Encoder, Section};
use super::function::{Batch, Relocation};
use super::globals::Globals;
use crate::attributes::VerCapExt;
use crate::binary::validate::{Body, Producer, ValidateOptions, validate_slices};
use crate::binary::words::{Fault, MAGIC};

/// The generator that a header names. This one stands for any that Khronos has not registered.
const GENERATOR: u32 = 0;

/// A binary whose functions are still where they were written, because new memory is slow to fill.
pub(super) struct Linked {
    head: Vec<u32>,
    bodies: Vec<Body>,
}

/// Declares what the batches need, and then numbers what they define, so that no id depends on
/// where one batch ends and the next starts.
pub(super) fn link(
    cx: &Context,
    vce: &VerCapExt,
    globals: &mut Globals<'_>,
    batches: impl IntoIterator<Item = Result<Batch>>,
) -> Result<Linked> {
    let mut linked = Vec::new();
    for batch in batches {
        let batch = batch?;
        let needs = batch.needs.iter().map(|&(need, user)| {
            globals.op = user;
            globals.id(need)
        });
        let needs = needs.collect::<Result<_>>()?;
        linked.push((batch, Relocation { needs, first_local: 0 }));
    }
    for (batch, relocation) in &mut linked {
        relocation.first_local = globals.bound;
        globals.bound += batch.locals;
    }
    cx.par_map(linked.iter_mut().collect(), |(batch, relocation)| {
        batch.sections.iter_mut().for_each(|words| relocation.apply(words));
    });

    let mut head = vec![MAGIC, 1 << 16 | (vce.version as u32) << 8, GENERATOR, globals.bound, 0];
    let (mut bodies, functions) = (Vec::new(), Section::Functions as usize);
    let all = linked.iter().map(|(batch, _)| &batch.sections).chain([&globals.sections]);
    let ends_with_functions =
        all.flat_map(|sections| &sections[functions + 1..]).all(Vec::is_empty);
    for (section, words) in globals.sections.iter().enumerate() {
        head.extend_from_slice(words);
        for (batch, relocation) in &mut linked {
            let words = std::mem::take(&mut batch.sections[section]);
            if section == functions && ends_with_functions && !words.is_empty() {
                bodies.push(Body { words, first_id: relocation.first_local });
            } else {
                head.extend(words);
            }
        }
    }
    Ok(Linked { head, bodies })
}

impl Linked {
    pub fn validate(&self, cx: &Context, options: &ValidateOptions) -> Result<(), Vec<Fault>> {
        validate_slices(cx, &self.head, &self.bodies, options, Producer::Writer)
    }

    pub fn joined(self, cx: &Context) -> Vec<u32> {
        let pieces = Vec::from_iter(
            [self.head].into_iter().chain(self.bodies.into_iter().map(|body| body.words)),
        );
        let mut binary = vec![0; pieces.iter().map(Vec::len).sum()];
        let mut rest = &mut binary[..];
        let jobs = pieces.into_iter().map(|words| {
            (rest.split_off_mut(..words.len()).expect("all words are counted"), words)
        });
        cx.par_map(jobs.collect(), |(room, words)| room.copy_from_slice(&words));
        binary
    }
}
