//! Arm's tensors, and the graphs that compute with them.

use super::index::Index;
use super::shapes::Shape;
use super::{Check, require};
use crate::binary::words::{Instruction, split_string};
use crate::{StorageClass, opcode as op};

impl Index<'_> {
    /// The rules for the type of a tensor or of a graph.
    pub fn check_tensor_type(&self, inst: Instruction<'_>) -> Check {
        if inst.code() == op::TypeGraphARM {
            let parts = inst.words_from(2);
            require!(parts.len() > inst.word(1) as usize, "needs all its inputs, and an output");
            let is_tensor =
                |&ty: &u32| self.without_array(self.shape(ty)).code == op::TypeTensorARM;
            require!(parts.iter().all(is_tensor), "needs tensors, or arrays of them");
            return Ok(());
        }
        require!(self.shape(inst.word(1)).is_scalar(), "needs elements that are scalars");
        if let Some(&rank) = inst.operands.get(2) {
            self.check_size(rank, "rank")?;
        }
        if let Some(&sizes) = inst.operands.get(3) {
            require!(
                self.is_constant(sizes) && self.has_each_dimension(sizes, inst.word(2)),
                "needs a constant array with a size for each dimension"
            );
            if self.source(sizes).code() == op::ConstantComposite {
                let each = self.source(sizes).words_from(2);
                each.iter().try_for_each(|&size| self.check_size(size, "size"))?;
            }
        }
        Ok(())
    }

    /// Whether `array` has as many integers as the constant `rank` says.
    fn has_each_dimension(&self, array: u32, rank: u32) -> bool {
        let array = self.shape(array);
        let lengths = self.array_length(array).zip(self.constant(rank));
        array.code == op::TypeArray
            && self.shape(array.element).code == op::TypeInt
            && lengths.is_none_or(|(length, rank)| length == rank)
    }

    /// The id of the rank of the tensor `id`.
    fn rank_of(&self, id: u32) -> Check<u32> {
        let ty = self.source(self.shape(id).id);
        require!(
            ty.code() == op::TypeTensorARM && ty.operands.len() > 2,
            "needs a tensor that has a rank"
        );
        Ok(ty.word(2))
    }

    pub fn check_tensor_use(&self, inst: Instruction<'_>) -> Check {
        let result = self.shape(inst.word(0));
        match inst.code() {
            op::TensorReadARM => self.check_elements(inst.word(2), inst.word(3), result)?,
            op::TensorWriteARM => {
                self.check_elements(inst.word(0), inst.word(1), self.shape(inst.word(2)))?
            }
            op::TensorQuerySizeARM => {
                require!(result.code == op::TypeInt, "needs an integer as its result");
                let (rank, dimension) = (self.rank_of(inst.word(2))?, inst.word(3));
                let is_inside =
                    self.constant(dimension).zip(self.constant(rank)).is_none_or(|(a, b)| a < b);
                require!(
                    self.is_constant(dimension) && is_inside,
                    "needs a constant below the rank"
                );
            }
            op::GraphConstantARM => {
                require!(result.code == op::TypeTensorARM, "needs a tensor as its result");
            }
            op::GraphARM => {
                require!(result.code == op::TypeGraphARM, "needs an OpTypeGraphARM");
            }
            op::GraphInputARM | op::GraphSetOutputARM => {
                let indices = inst.words_from(if inst.code() == op::GraphInputARM { 2 } else { 1 });
                require!(
                    indices.iter().all(|&id| self.shape(id).is_int(32)),
                    "needs indices of 32 bits"
                );
            }
            op::GraphEntryPointARM => self.check_graph_entry_point(inst)?,
            _ => {}
        }
        Ok(())
    }

    /// The rules for reading or writing `elements` at `coordinates` of `tensor`.
    fn check_elements(&self, tensor: u32, coordinates: u32, elements: &Shape) -> Check {
        let has_each = self.has_each_dimension(coordinates, self.rank_of(tensor)?);
        require!(has_each, "needs an array with a coordinate for each dimension");
        let is_own = self.without_array(elements).id == self.shape(tensor).element;
        require!(is_own, "needs an element of its tensor, or an array of them");
        Ok(())
    }

    fn check_graph_entry_point(&self, inst: Instruction<'_>) -> Check {
        let graph = self.source(inst.word(0));
        require!(graph.code() == op::GraphARM, "needs a graph");
        let types = self.source(graph.word(0)).words_from(2);
        let (_, interface) = split_string(inst.words_from(1)).unwrap_or_default();
        require!(interface.len() == types.len(), "needs a variable for each input and output");
        for (&variable, &ty) in interface.iter().zip(types) {
            require!(
                self.is_global_variable(variable)
                    && self.shape(variable).storage == Some(StorageClass::UniformConstant)
                    && self.pointee_of(variable).id == ty,
                "needs {} to be a UniformConstant variable of the graph's type for it",
                self.name_of(variable)
            );
        }
        Ok(())
    }
}
