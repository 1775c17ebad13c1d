//! Converting the types of block arguments and of functions.

use std::iter::repeat_n;

use smallvec::SmallVec;

use super::{Converted, Converter, Outcome};
use crate::attributes::Attr;
use crate::interfaces::FunctionLike;
use crate::ir::{Block, InsertPoint, Op, Region, Value, Values};
use crate::types::{Type, Types};

/// The attribute of a function or a call that has a dictionary for each argument.
pub(super) const ARGUMENT_ATTRS: &str = "arg_attrs";
/// The one that has a dictionary for each result.
pub(super) const RESULT_ATTRS: &str = "res_attrs";

/// An argument gives way to as many as its type becomes, and is itself the first of them. Each of
/// these changes nothing if it fails. Branches, calls and returns need patterns of their own, such
/// as [`retype`](super::retype).
impl<S> Converter<'_, S> {
    /// Converts the arguments of each block of `region`.
    pub fn convert_region(&mut self, region: Region) -> Outcome {
        let blocks: SmallVec<[Block; 4]> = region.blocks(self).collect();
        self.convert_blocks(&blocks)
    }

    /// Converts the function's type, and the arguments of the blocks in its body. Each part of an
    /// argument or a result gets the attributes of the whole.
    pub fn convert_signature(&mut self, function: FunctionLike) -> Outcome {
        let blocks: SmallVec<[Block; 4]> = function.body(self).blocks(self).skip(1).collect();
        self.convert_function(function, &blocks)
    }

    /// Converts the function's type and arguments, and leaves its other blocks to the branches.
    pub fn convert_entry_signature(&mut self, function: FunctionLike) -> Outcome {
        self.convert_function(function, &[])
    }

    fn convert_function(&mut self, function: FunctionLike, later_blocks: &[Block]) -> Outcome {
        let (types, entry) = (self.types(), function.body(self).entry(self));
        let (arguments, results) = function.signature(self);
        let (arguments, results) = (Types::from_slice(arguments), Types::from_slice(results));
        let new_arguments = types.convert_all(self, arguments.iter().copied())?;
        let new_results = types.convert_all(self, results.iter().copied())?;
        // Only the op knows how it counts the arguments that are not in its type.
        for extra in entry.iter().flat_map(|it| it.arguments(self).skip(arguments.len())) {
            self.converted_type(extra)?;
        }
        self.convert_blocks(later_blocks)?;
        if let Some(entry) = entry {
            self.retype_arguments(entry);
        }
        self.spread_attrs(*function, ARGUMENT_ATTRS, &arguments);
        self.spread_attrs(*function, RESULT_ATTRS, &results);
        function.set_signature(self, &new_arguments, &new_results);
        Ok(())
    }

    /// Converts the arguments of `blocks`.
    pub fn convert_blocks(&mut self, blocks: &[Block]) -> Outcome {
        for block in blocks {
            self.types().convert_all(self, block.arguments(self).types())?;
        }
        for &block in blocks {
            self.retype_arguments(block);
        }
        Ok(())
    }

    /// Where the attribute `name` of `op` has a dictionary for each of `types`, gives it a copy for
    /// each of their parts.
    pub(super) fn spread_attrs(&mut self, op: Op, name: &str, types: &[Type]) {
        let counts = types.iter().map(|&ty| self.types().part_count(self, ty));
        if let Some(old) = op.attr(self, name).and_then(|it| it.as_array(self))
            && counts.clone().any(|count| count != 1)
        {
            let new: Vec<Attr> =
                old.iter().zip(counts).flat_map(|(&attrs, count)| repeat_n(attrs, count)).collect();
            let new = Attr::array(self, &new);
            self.set_attr(op, name, new);
        }
    }

    fn retype_arguments(&mut self, block: Block) {
        let old = block.arguments(self).to_vec();
        // Further parts are added at the end, and all take their places in one step.
        let (mut order, mut dropped) = (Values::new(), Values::new());
        for &argument in &old {
            match self.types().convert(self, argument.ty(self)) {
                Converted::To(ty) if ty == argument.ty(self) => order.push(argument),
                Converted::To(ty) => order.extend(self.split_argument(block, argument, &[ty])),
                Converted::Several(types) => {
                    order.extend(self.split_argument(block, argument, &types));
                }
                Converted::Nothing => {
                    self.hand_over_uses(argument, InsertPoint::Start(block));
                    dropped.push(argument);
                }
                Converted::Refused(_) => unreachable!("the types have been checked"),
            }
        }
        if order != old {
            let kept = order.len();
            order.extend(dropped);
            self.reorder_arguments(block, &order);
            self.erase_arguments(block, |position| position >= kept);
        }
    }

    /// Gives `argument` the first of `types`, adds an argument for each other, and returns them all.
    fn split_argument(&mut self, block: Block, argument: Value, types: &[Type]) -> Values {
        let cast = self.hand_over_uses(argument, InsertPoint::Start(block));
        let (location, mut parts) = (argument.location(self), Values::from_slice(&[argument]));
        self.set_type(argument, types[0]);
        parts.extend(types[1..].iter().map(|&ty| self.add_argument(block, ty, location)));
        if let Some(cast) = cast {
            self.set_operands(cast, &parts);
        }
        parts
    }
}
