//! Goes through each function, and has the rules for its signature, its calls and its branches.

use std::ops::Range;

use super::extended::Set;
use super::flow::Flow;
use super::index::Index;
use super::memo::Memo;
use super::sections::{Part, Place};
use super::visit::{Summary, Visit};
use super::{Check, require};
use crate::binary::words::{Fault, Instruction};
use crate::grammar::Kind;
use crate::{Capability, LoopControl, StorageClass, Version, opcode as op};

const MAX_LOCAL_VARIABLES: usize = 524_287;
const MAX_CASES: usize = 16383;

/// Checks one function after another, and keeps its buffers.
struct Checker<'i, 'a> {
    index: &'i Index<'a>,
    visit: Visit,
    flow: Flow,
    memo: Memo,
    /// The types of the parameters that are yet to come.
    parameters: &'a [u32],
    variables: usize,
}

impl<'a> Checker<'_, 'a> {
    fn function(&mut self, words: Range<usize>) -> Result<Summary, Fault> {
        let (index, slice) = (self.index, self.index.slice(words.start));
        let (header, mut place) = (slice.at(words.start), Place::Outside);
        self.visit.start_function(words.start);
        self.flow.clear();
        for inst in slice.instructions(words) {
            let digest = index.digest(inst);
            if place != Place::Body || digest.part != Part::Plain {
                place = inst.blame(self.advance(place, digest.part, inst))?;
            }
            let Some(key) = index.key(digest, inst, &mut self.visit) else {
                index.check(digest, inst, &mut self.visit)?;
                continue;
            };
            let slot = self.memo.slot(key);
            if *slot != key {
                index.check(digest, inst, &mut self.visit)?;
                *slot = key;
            } else if cfg!(debug_assertions) {
                let outcome = index.check(digest, inst, &mut self.visit);
                assert_eq!(outcome, Ok(()), "a key holds all that the rules see");
            }
        }
        if place != Place::Outside {
            return header.blame(Err("has no end".into()));
        }
        self.visit.summary.has_body = !self.flow.is_empty();
        if header.code() == op::Function
            && self.flow.is_empty() != index.is_imported(header.word(1))
        {
            return header.blame(Err("needs either a body or Import linkage".into()));
        }
        self.flow.check(index, slice, &mut self.visit)?;
        Ok(self.visit.finish())
    }

    /// Takes note of where `inst` is, and returns the place after it.
    fn advance(&mut self, place: Place, part: Part, inst: Instruction<'a>) -> Check<Place> {
        let index = self.index;
        if part == Part::Extended && place != Place::Body {
            match (index.extended_set(inst.word(2)), place) {
                (Some(Set::DebugInfo), Place::Variables | Place::Phis) => return Ok(place),
                (Some(Set::NonSemantic), Place::Outside) => return Ok(place),
                // Compilers end the scope of a block after its terminator.
                (
                    Some(Set::DebugInfo | Set::ShaderDebugInfo(_)),
                    Place::Parameters | Place::BetweenBlocks,
                ) => return Ok(place),
                _ => {}
            }
        }
        let next = place.after(part, inst.code())?;
        if place == Place::Parameters && next != place {
            require!(
                self.parameters.is_empty(),
                "comes before the function has all its parameters"
            );
        }
        match part {
            Part::Header => {
                self.parameters = index.source(inst.word(3)).words_from(2);
                self.variables = 0;
            }
            Part::Parameter => {
                let ty = self.parameters.split_off_first();
                let ty = ty.ok_or("is one more than the type of its function has")?;
                require!(*ty == inst.word(0), "needs the type that its function's type gives it");
            }
            Part::Label => {
                if !self.flow.is_empty() {
                    self.visit.start_block(inst.offset);
                }
                self.flow.start_block(inst);
            }
            Part::Variable => {
                self.variables += 1;
                require!(
                    self.variables <= MAX_LOCAL_VARIABLES,
                    "is beyond the limit of {MAX_LOCAL_VARIABLES} variables in a function"
                );
            }
            Part::Phi | Part::Merge | Part::Terminator => self.flow.add(part, inst),
            _ => {}
        }
        Ok(next)
    }
}

impl Index<'_> {
    pub fn check_functions(&self, functions: &[Range<usize>]) -> Vec<Result<Summary, Fault>> {
        let (visit, flow, memo) = (Visit::new(self), Flow::default(), Memo::new());
        let mut checker = Checker { index: self, visit, flow, memo, parameters: &[], variables: 0 };
        functions.iter().map(|words| checker.function(words.clone())).collect()
    }

    /// Requires that declarations come first, then definitions, and then graphs.
    pub fn check_function_order(&self, summaries: &[Summary]) -> Result<(), Fault> {
        let mut latest = (false, false);
        for (words, summary) in self.functions.iter().zip(summaries) {
            let header = self.at(words.start);
            let rank = (header.code() != op::Function, summary.has_body);
            if rank < latest {
                let what = if latest.0 { "the graphs" } else { "the functions that have a body" };
                return header.blame(Err(format!("must come before {what}")));
            }
            latest = rank;
        }
        Ok(())
    }

    /// The result type and the parameter types of the function `id`.
    pub fn signature_of(&self, id: u32) -> (u32, &[u32]) {
        let header = self.source(id);
        (header.word(0), self.source(header.word(3)).words_from(2))
    }

    /// The rules for calls, and for control flow that do not depend on the graph.
    pub fn check_function_part(&self, inst: Instruction<'_>, visit: &mut Visit) -> Check {
        match inst.code() {
            op::Function => {
                let ty = self.source(inst.word(3));
                require!(ty.code() == op::TypeFunction, "needs an OpTypeFunction");
                require!(ty.word(1) == inst.word(0), "needs the result type that its type has");
            }
            op::FunctionCall => {
                visit.summary.callees.push(inst.word(2));
                self.check_call(inst)?;
            }
            op::Return => {
                let result = self.shape(self.at(visit.function).word(0));
                require!(result.code == op::TypeVoid, "needs a function without a result");
            }
            op::ReturnValue => {
                let value = self.shape(inst.word(0));
                require!(
                    value.id == self.at(visit.function).word(0) && value.code != op::TypeVoid,
                    "needs a value of its function's result type"
                );
            }
            op::Phi => self.check_phi(inst)?,
            op::BranchConditional => {
                require!(self.shape(inst.word(0)).code == op::TypeBool, "needs a boolean");
                require!(matches!(inst.operands.len(), 3 | 5), "needs two weights or none");
                require!(
                    inst.word(1) != inst.word(2) || self.features.version() < Version::V1_6,
                    "with one block as both targets needs version v1.5 or earlier"
                );
            }
            op::Switch => {
                let selector = self.shape(inst.word(0));
                require!(selector.code == op::TypeInt, "needs an integer");
                let cases = inst.words_from(2).len() / (1 + selector.width.div_ceil(32) as usize);
                require!(cases <= MAX_CASES, "can have at most {MAX_CASES} cases");
            }
            op::LoopMerge => check_loop_control(inst)?,
            op::LifetimeStart | op::LifetimeStop => {
                let storage = self.shape(inst.word(0)).storage;
                require!(storage == Some(StorageClass::Function), "needs a Function pointer");
                if inst.word(1) != 0 {
                    self.features.need_for("with a size", &[Capability::Addresses])?;
                }
            }
            op::CooperativeMatrixPerElementOpNV => self.check_per_element(inst)?,
            _ => {}
        }
        Ok(())
    }

    fn check_call(&self, inst: Instruction<'_>) -> Check {
        let ((result, parameters), arguments) =
            (self.signature_of(inst.word(2)), inst.words_from(3));
        require!(result == inst.word(0), "needs the result type of its function");
        require!(
            arguments.len() == parameters.len(),
            "needs {} arguments, but has {}",
            parameters.len(),
            arguments.len()
        );
        for (position, (&argument, &parameter)) in arguments.iter().zip(parameters).enumerate() {
            let (given, expected) = (self.shape(argument), self.shape(parameter));
            let is_to_be_legalized = || {
                self.options.before_hlsl_legalization
                    && given.is_pointer()
                    && expected.is_pointer()
                    && self.match_logically(given.element, expected.element)
            };
            require!(
                given.id == expected.id || is_to_be_legalized(),
                "has an argument {position} of another type than its parameter"
            );
            if given.is_logical_pointer {
                self.check_pointer_argument(argument, given.storage.unwrap_or_default())?;
            }
        }
        Ok(())
    }

    fn check_phi(&self, inst: Instruction<'_>) -> Check {
        let result = self.shape(inst.word(0));
        require!(result.code != op::TypeVoid, "cannot be void");
        if matches!(result.code, op::TypeImage | op::TypeSampler | op::TypeSampledImage)
            && !self.options.before_hlsl_legalization
        {
            self.features.need_for("of an image or a sampler", &[Capability::BindlessTextureNV])?;
        }
        for &value in inst.words_from(2).iter().step_by(2) {
            require!(self.shape(value).id == result.id, "needs %{value} to have its result type");
        }
        Ok(())
    }
}

fn check_loop_control(inst: Instruction<'_>) -> Check {
    require!(inst.word(0) != inst.word(1), "needs a merge block other than its continue target");
    let control = inst.case(2).unwrap_or(LoopControl::NONE);
    let unrolling = LoopControl::UNROLL | LoopControl::PEEL_COUNT | LoopControl::PARTIAL_COUNT;
    require!(
        !control.contains(LoopControl::DONT_UNROLL) || control & unrolling == LoopControl::NONE,
        "with DontUnroll cannot ask for unrolling"
    );
    if control.contains(LoopControl::ITERATION_MULTIPLE) {
        let earlier = Kind::LoopControl.enumerants(inst.word(2)).flatten();
        let earlier = earlier.take_while(|it| it.name != "IterationMultiple");
        let position = 3 + earlier.map(|it| it.parameters.len()).sum::<usize>();
        require!(inst.word(position) != 0, "needs an IterationMultiple above zero");
    }
    Ok(())
}
