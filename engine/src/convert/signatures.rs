//! Converting the types of block arguments, of functions, and of ops that otherwise stay.

use smallvec::SmallVec;

use super::types::types_of;
use super::{Converted, Converter, Outcome};
use crate::interfaces::FunctionLike;
use crate::ir::{Block, InsertPoint, Op, Region, Values};
use crate::ops::Arity;
use crate::types::Types;

/// Each of these changes nothing if it fails. Branches, calls and returns need patterns of their
/// own, such as [`retype`].
impl<S> Converter<'_, S> {
    /// Converts the arguments of each block of `region`, and erases those that become nothing.
    pub fn convert_region(&mut self, region: Region) -> Outcome {
        let blocks: SmallVec<[Block; 4]> = region.blocks(self).collect();
        self.convert_blocks(&blocks)
    }

    /// Converts the function's type, and the arguments of the blocks in its body.
    pub fn convert_signature(&mut self, function: FunctionLike) -> Outcome {
        let blocks: SmallVec<[Block; 4]> = function.body(self).blocks(self).skip(1).collect();
        self.convert_function(function, &blocks)
    }

    /// Converts the function's type and arguments, and leaves its other blocks to the branches.
    pub fn convert_entry_signature(&mut self, function: FunctionLike) -> Outcome {
        self.convert_function(function, &[])
    }

    fn convert_function(&mut self, function: FunctionLike, later_blocks: &[Block]) -> Outcome {
        let types = self.types();
        let (arguments, results) = function.signature(self);
        let (arguments, results) = (Types::from_slice(arguments), Types::from_slice(results));
        let new_arguments = types.convert_all(self, arguments.iter().copied())?;
        let new_results = types.convert_all(self, results.iter().copied())?;
        self.convert_blocks(later_blocks)?;
        if let Some(entry) = function.body(self).entry(self) {
            self.retype_arguments(entry);
        }
        if new_arguments.len() < arguments.len() {
            let dropped = self.dropped(&arguments);
            function.erase_arguments(self, |position| dropped[position]);
        }
        if new_results.len() < results.len() {
            let dropped = self.dropped(&results);
            function.erase_results(self, |position| dropped[position]);
        }
        function.set_signature(self, &new_arguments, &new_results);
        Ok(())
    }

    /// Converts the arguments of `blocks`, and erases those that become nothing.
    pub fn convert_blocks(&mut self, blocks: &[Block]) -> Outcome {
        for block in blocks {
            self.types().convert_all(self, block.arguments(self).types())?;
        }
        for &block in blocks {
            let dropped = self.dropped(&block.arguments(self).types().collect());
            self.retype_arguments(block);
            if dropped.contains(&true) {
                self.erase_arguments(block, |position| dropped[position]);
            }
        }
        Ok(())
    }

    fn dropped(&self, types: &Types) -> SmallVec<[bool; 16]> {
        types.iter().map(|&ty| self.types().drops(self, ty)).collect()
    }

    /// Gives the arguments their new types, and leaves unused those that become nothing.
    fn retype_arguments(&mut self, block: Block) {
        for argument in block.arguments(self).to_vec() {
            let old = argument.ty(self);
            let converted = self.types().convert(self, old);
            if converted == Converted::To(old) {
                continue;
            }
            let cast = self.hand_over_uses(argument, InsertPoint::Start(block));
            if let Converted::To(new) = converted {
                self.set_type(argument, new);
                cast.into_iter().for_each(|cast| self.set_operands(cast, &[argument]));
            }
        }
    }
}

/// The pattern for an op that stays what it is, with converted operands, results, block arguments
/// and signature. It suits functions, calls, returns, branches and structured control flow.
pub fn retype<S>(op: impl Into<Op>, rw: &mut Converter<'_, S>) -> Outcome {
    let (op, types) = (op.into(), rw.types());
    if types.has_legal_types(rw, op) {
        return Err("none of its types has to change".into());
    }
    types.convert_all(rw, types_of(rw, op))?;
    let def = op.def(rw);
    let result_types = types.convert_all(rw, op.results(rw).types())?;
    let can_lose_results = matches!(def.results, [only] if only.arity != Arity::One);
    if result_types.len() < op.results(rw).len() && !can_lose_results {
        return Err("a result that it must have becomes nothing".into());
    }
    let mut groups = SmallVec::<[Values; 4]>::new();
    for (position, spec) in def.operands.iter().enumerate() {
        let old = op.operand_group(rw, position).to_vec();
        let new = rw.converted_all(&old)?;
        if new.is_empty() && spec.arity == Arity::One {
            return Err("an operand that it must have becomes nothing".into());
        }
        groups.push(new);
    }

    for (spec, values) in def.operands.iter().zip(&groups) {
        rw.set_operand_group(op, spec.name, values);
    }
    let function = op.cast::<FunctionLike>(rw);
    for position in 0..op.region_count(rw) {
        match function {
            Some(function) if position == 0 => rw.convert_signature(function)?,
            _ => rw.convert_region(op.region(rw, position))?,
        }
    }
    if !op.results(rw).types().eq(result_types.iter().copied()) {
        let new = rw.rebuild(op, &result_types);
        rw.replace_with(op, new);
    }
    Ok(())
}
