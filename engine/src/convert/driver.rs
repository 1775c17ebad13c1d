//! The conversion driver: visits each op once, in the order of the text.
//!
//! The ops that a pattern makes come next, before any other, so patterns that go in circles reach
//! the limit on generations at once, however many ops each turn makes.

use super::agenda::Agenda;
use super::casts::Casts;
use super::types::types_of;
use super::{ConversionPatterns, Converter, Outcome, Reason, Target, TypeConverter};
use crate::builtin::UnrealizedConversionCast as Cast;
use crate::diagnostic::{Diagnostic, Error, Result, Severity};
use crate::ir::{Ir, Op, ValueRange};

/// How many patterns can lead from an op of the input to one of the output.
const MAX_GENERATIONS: u32 = 1024;

/// A dialect conversion. Keep one in a pass for many functions: it reuses its memory.
///
/// After a failure the IR is partly converted, and may not be valid.
pub struct Conversion<S = ()> {
    /// Which ops may remain.
    pub target: Target<S>,
    /// What types become.
    pub types: TypeConverter,
    /// How to convert the other ops.
    pub patterns: ConversionPatterns<S>,
    /// Data of the conversion's own, which patterns can change and the target can read.
    pub state: S,
    /// Leave the isolated ops in the root as they are, with all in them, unless they have operands
    /// or results.
    pub skip_isolated: bool,
    /// First fold the ops that the target does not call legal, each by the operands that it has in
    /// the input, if this says that its fold holds. A fold to a constant counts only if the constant
    /// is legal or can be converted.
    pub folds: Option<fn(Op, &Ir, &S) -> bool>,
    agenda: Agenda,
    casts: Casts,
    /// Why each pattern did not apply to the last op.
    reasons: Vec<Reason>,
    /// The ops that the last pattern made or changed.
    touched: Vec<Op>,
}

impl Default for Conversion {
    fn default() -> Self {
        Self::with_state(())
    }
}

impl<S> Conversion<S> {
    /// A conversion that has this [`state`](Self::state), and no rules yet.
    pub fn with_state(state: S) -> Self {
        Self {
            target: Target::default(),
            types: TypeConverter::default(),
            patterns: ConversionPatterns::default(),
            state,
            skip_isolated: false,
            folds: None,
            agenda: Agenda::default(),
            casts: Casts::default(),
            reasons: Vec::new(),
            touched: Vec::new(),
        }
    }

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

    /// The ops that the last run left alone, because of [`skip_isolated`](Self::skip_isolated).
    pub fn skipped(&self) -> &[Op] {
        &self.agenda.skipped
    }

    pub(super) fn allows(&self, ir: &Ir, op: Op) -> Option<bool> {
        self.target.judge(ir, op, &self.types, &self.state).map(|verdict| verdict.is_ok())
    }

    fn run(&mut self, ir: &mut Ir, root: Op, is_full: bool) -> Result {
        self.types.enter(ir);
        self.casts.clear();
        self.agenda.start(ir, root, self.skip_isolated);
        if self.folds.is_some() && self.fold_all(ir, root, self.agenda.waiting()) {
            self.agenda.start(ir, root, self.skip_isolated);
        }
        let was_journaling = ir.set_journaling(true);
        let outcome = self.drain(ir, is_full);
        ir.set_journaling(was_journaling);
        outcome?;

        self.casts.resolve(ir, &self.types);
        let is_refused = |cast: &Cast| !self.allows(ir, **cast).unwrap_or(!is_full);
        self.casts.remaining(ir).find(is_refused).map_or(Ok(()), |cast| Err(live_cast(ir, cast)))
    }

    fn drain(&mut self, ir: &mut Ir, is_full: bool) -> Result {
        while let Some((op, generation)) = self.agenda.pop(ir) {
            let is_allowed = self.allows(ir, op);
            if is_allowed == Some(true) {
                continue;
            }
            let is_marked = is_allowed.is_some();
            if generation > MAX_GENERATIONS {
                self.reasons = vec!["the patterns that lead to it go in circles".into()];
                return Err(self.failure(ir, op, is_marked));
            }
            if self.apply_pattern(ir, op)? {
                self.agenda.follow(ir, op, generation + 1, &mut self.touched, &mut self.casts);
            } else if is_marked || is_full {
                return Err(self.failure(ir, op, is_marked));
            }
        }
        Ok(())
    }

    /// Applies the first pattern that matches `op`, and says whether there was one.
    fn apply_pattern(&mut self, ir: &mut Ir, op: Op) -> Result<bool> {
        self.reasons.clear();
        let (def, location) = (op.def(ir), op.location(ir));
        for pattern in self.patterns.of(def) {
            let rw = &mut Converter::new(ir, op, &self.types, &mut self.casts, &mut self.state);
            let outcome = pattern(op, rw);
            let (agenda, touched) = (&mut self.agenda, &mut self.touched);
            touched.clear();
            rw.take_journal(touched);
            touched.retain(|&it| rw.contains(it) && !rw.is_own_cast(it));
            let is_addition = |&it: &Op| !agenda.knows(it) && it.region_count(rw) == 0;
            let can_undo = rw.contains(op) && touched.iter().all(is_addition);

            let admit = |&new: &Op| -> Outcome {
                match self.target.judge(rw, new, &self.types, rw.state) {
                    Some(Ok(())) => agenda.settle(new),
                    Some(Err(reason)) if self.patterns.of(new.def(rw)).next().is_none() => {
                        let refusal = || format!("it would become '{}'", new.name(rw)).into();
                        return Err(reason.unwrap_or_else(refusal));
                    }
                    _ => {}
                }
                Ok(())
            };
            let additions = if can_undo { &touched[..] } else { &[] };
            let Err(reason) = outcome.and_then(|()| additions.iter().try_for_each(admit)) else {
                touched.retain(|&it| !(can_undo && agenda.knows(it)));
                rw.commit();
                return Ok(true);
            };
            if !can_undo {
                let message =
                    format!("a pattern for '{}' changed the IR and then gave up", def.name);
                let error = Error::new(ir, location, message);
                return Err(error.note(ir, location, reason.message(ir)));
            }
            take_back(ir, touched);
            self.reasons.push(reason);
        }
        Ok(false)
    }

    #[cold]
    fn failure(&self, ir: &Ir, op: Op, is_marked: bool) -> Error {
        let marked = if is_marked { " that was explicitly marked illegal" } else { "" };
        let message = format!("failed to legalize operation '{}'{marked}", op.name(ir));
        let mut reasons = self.reasons.clone();
        let verdict = self.target.judge(ir, op, &self.types, &self.state);
        reasons.extend(verdict.and_then(Result::err).flatten());
        reasons.dedup();
        if reasons.is_empty() {
            reasons.push("no pattern converts it".into());
            reasons.extend(self.types.convert_all(ir, types_of(ir, op)).err());
        }
        let location = op.location(ir);
        reasons.iter().fold(op.bare_error(ir, message), |error, reason| {
            let message = reason.message(ir);
            let before = |error| {
                Error::from(Diagnostic::new(ir, reason.severity, location, &message)).and(error)
            };
            match reason.severity {
                Severity::Note => error.note(ir, location, &message),
                Severity::Error => before(error),
                _ => before(error.note(ir, location, &message)),
            }
        })
    }
}

/// Erases the ops that a pattern has added, users first, with any casts of their results.
#[cold]
fn take_back(ir: &mut Ir, added: &mut Vec<Op>) {
    while let Some(op) = added.pop() {
        if ir.contains(op) {
            let user = op.results(ir).flat_map(|result| result.users(ir)).next();
            match user {
                Some(user) => added.extend([op, user]),
                None => ir.erase_op(op),
            }
        }
    }
    ir.set_journaling(true);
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
