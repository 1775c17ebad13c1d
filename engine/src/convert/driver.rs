//! The conversion driver: visits each op once, in the order of the text.
//!
//! The ops that a pattern makes come next, before any other, so patterns that go in circles reach
//! the limit on generations at once, however many ops each turn makes.

use super::casts::{Casts, Direction};
use super::types::types_of;
use super::{ConversionPatterns, Converter, Reason, Target, TypeConverter};
use crate::builtin::UnrealizedConversionCast as Cast;
use crate::diagnostic::{Error, Result};
use crate::ir::{Components, Ir, Op, ValueRange};
use crate::ops::Flags;

/// How many patterns can lead from an op of the input to one of the output.
const MAX_GENERATIONS: u32 = 1024;

/// A dialect conversion. Keep one in a pass for many functions: it reuses its memory.
///
/// After a failure the IR is partly converted, and may not be valid.
#[derive(Default)]
pub struct Conversion {
    /// Which ops may remain.
    pub target: Target,
    /// What types become.
    pub types: TypeConverter,
    /// How to convert the other ops.
    pub patterns: ConversionPatterns,
    /// Leave the contents of the isolated ops that are directly in the root as they are.
    pub skip_isolated: bool,
    agenda: Agenda,
    casts: Casts,
    /// Why each pattern did not apply to the last op.
    reasons: Vec<Reason>,
}

impl Conversion {
    /// Converts `root` and the ops in it, and fails if one remains that the target calls illegal.
    /// A pattern for `root` itself must change it in place.
    pub fn partial(&mut self, ir: &mut Ir, root: Op) -> Result {
        self.run(ir, root, false)
    }

    /// Like [`partial`](Self::partial), but fails if an op remains that the target does not call
    /// legal. That includes `root`, and casts.
    pub fn full(&mut self, ir: &mut Ir, root: Op) -> Result {
        self.run(ir, root, true)
    }

    fn run(&mut self, ir: &mut Ir, root: Op, is_full: bool) -> Result {
        self.types.forget();
        self.casts.clear();
        self.agenda.start(ir, root, self.skip_isolated);
        let was_journaling = ir.set_journaling(true);
        let outcome = self.drain(ir, is_full);
        ir.set_journaling(was_journaling);
        outcome?;

        self.casts.resolve(ir, &self.types);
        let is_refused =
            |cast: &Cast| !self.target.allows(ir, **cast, &self.types).unwrap_or(!is_full);
        self.casts.remaining(ir).find(is_refused).map_or(Ok(()), |cast| Err(live_cast(ir, cast)))
    }

    fn drain(&mut self, ir: &mut Ir, is_full: bool) -> Result {
        while let Some((op, generation)) = self.agenda.pop(ir) {
            let is_allowed = self.target.allows(ir, op, &self.types);
            if is_allowed == Some(true) {
                continue;
            }
            let is_marked = is_allowed.is_some();
            if generation > MAX_GENERATIONS {
                self.reasons = vec!["the patterns that lead to it go in circles".into()];
                return Err(self.failure(ir, op, is_marked));
            }
            if self.apply_pattern(ir, op)? {
                self.agenda.follow(ir, op, generation + 1, &mut self.casts);
            } else if is_marked || is_full {
                return Err(self.failure(ir, op, is_marked));
            }
        }
        Ok(())
    }

    /// Applies the first pattern that matches `op`, and says whether there was one.
    fn apply_pattern(&mut self, ir: &mut Ir, op: Op) -> Result<bool> {
        self.reasons.clear();
        for pattern in self.patterns.of(op.def(ir)) {
            let (name, location) = (op.def(ir).name, op.location(ir));
            let rw = &mut Converter::new(ir, op, &self.types, &mut self.casts);
            let Err(reason) = pattern(op, rw) else { return Ok(true) };
            if rw.has_changed() {
                let message = format!("a pattern for '{name}' changed the IR and then gave up");
                return Err(Error::new(ir, location, message).note(
                    ir,
                    location,
                    reason.message(ir),
                ));
            }
            self.reasons.push(reason);
        }
        Ok(false)
    }

    #[cold]
    fn failure(&self, ir: &Ir, op: Op, is_marked: bool) -> Error {
        let marked = if is_marked { " that was explicitly marked illegal" } else { "" };
        let message = format!("failed to legalize operation '{}'{marked}", op.name(ir));
        let mut notes: Vec<String> = self.reasons.iter().map(|it| it.message(ir)).collect();
        notes.dedup();
        if notes.is_empty() {
            notes.push("no pattern converts it".into());
            notes.extend(
                self.types.convert_all(ir, types_of(ir, op)).err().map(|it| it.message(ir)),
            );
        }
        let location = op.location(ir);
        notes.iter().fold(op.bare_error(ir, message), |error, note| error.note(ir, location, note))
    }
}

#[cold]
fn live_cast(ir: &Ir, cast: Cast) -> Error {
    let list = |values: ValueRange<'_>| {
        values.types().map(|ty| format!("'{}'", ty.display(ir))).collect::<Vec<_>>().join(", ")
    };
    let message = format!(
        "failed to legalize unresolved materialization from ({}) to ({}) that remained live after \
         conversion",
        list(cast.inputs(ir)),
        list(cast.outputs(ir)),
    );
    let users = cast.outputs(ir).flat_map(|output| output.users(ir)).take(1);
    users.fold(Error::new(ir, cast.location(ir), message), |error, user| {
        error.note(ir, user.location(ir), format!("'{}' still uses it", user.name(ir)))
    })
}

/// The ops that are still to be visited, each with the number of patterns that led to it.
#[derive(Default)]
struct Agenda {
    /// The next is last.
    stack: Vec<(Op, u32)>,
    /// Ops that changed after their visit. They wait for the stack to empty, so that an op with
    /// many operands is not visited again for each.
    postponed: Vec<(Op, u32)>,
    /// For every op that has been listed, whether it still is.
    is_waiting: Components<Op, bool>,
    touched: Vec<Op>,
}

impl Agenda {
    fn start(&mut self, ir: &Ir, root: Op, skip_isolated: bool) {
        self.stack.clear();
        self.postponed.clear();
        self.is_waiting.clear();
        self.push(root, 0);
        let mut walk = root.walk(ir);
        while let Some(op) = walk.next() {
            self.push(op, 0);
            if skip_isolated && op.has(ir, Flags::ISOLATED) {
                walk.skip_regions();
            }
        }
        self.stack.reverse();
    }

    fn push(&mut self, op: Op, generation: u32) {
        self.is_waiting.insert(op, true);
        self.stack.push((op, generation));
    }

    fn pop(&mut self, ir: &Ir) -> Option<(Op, u32)> {
        let mut listed = std::iter::from_fn(|| self.stack.pop().or_else(|| self.postponed.pop()));
        let (op, generation) = listed.find(|&(op, _)| ir.contains(op))?;
        self.is_waiting.insert(op, false);
        Some((op, generation))
    }

    /// Lists what the pattern for `matched` has made or changed.
    fn follow(&mut self, ir: &mut Ir, matched: Op, generation: u32, casts: &mut Casts) {
        let (start, mut touched) = (self.stack.len(), std::mem::take(&mut self.touched));
        ir.take_journal(&mut touched);
        if ir.contains(matched) {
            self.push(matched, generation);
        }
        for op in touched.drain(..).filter(|&op| ir.contains(op)) {
            match self.is_waiting.get(op) {
                Some(true) => {}
                Some(false) => {
                    self.is_waiting.insert(op, true);
                    self.postponed.push((op, generation));
                }
                None => self.adopt(ir, op, generation, casts),
            }
        }
        self.touched = touched;
        self.stack[start..].reverse();
    }

    /// Lists a new op, and the new ops in it.
    fn adopt(&mut self, ir: &Ir, op: Op, generation: u32, casts: &mut Casts) {
        let mut list = |agenda: &mut Self, op: Op| match op.is::<Cast>(ir) {
            true => casts.add(op, Direction::Source),
            false => agenda.push(op, generation),
        };
        list(self, op);
        let mut walk = op.walk(ir);
        while let Some(nested) = walk.next() {
            match self.is_waiting.contains(nested) {
                true => walk.skip_regions(),
                false => list(self, nested),
            }
        }
    }
}
