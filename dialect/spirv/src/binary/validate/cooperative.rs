//! Cooperative matrices and vectors, and the layouts and views that address them.

use tessir_engine::Enum;

use super::index::Index;
use super::memory::{Direction, after_access};
use super::shapes::Shape;
use super::{Check, require};
use crate::Capability::*;
use crate::CooperativeMatrixUseKHR::{self as Use, MatrixA, MatrixAcc, MatrixB};
use crate::StorageClass::{PhysicalStorageBuffer, StorageBuffer, Workgroup};
use crate::binary::words::Instruction;
use crate::{
    CooperativeMatrixLayoutKHR as MatrixLayout, CooperativeMatrixReduce as Reduce, ExecutionMode,
    Scope, TensorAddressingOperands, TensorClampMode, opcode as op,
};

/// The operands of a matrix type, each if it is known before specialization.
struct Matrix {
    element: u32,
    scope: Option<u32>,
    rows: Option<u32>,
    columns: Option<u32>,
    used_as: Option<Use>,
}

fn can_be_equal<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b)
}

impl Index<'_> {
    /// The matrix type that `id` is or has.
    fn matrix(&self, id: u32) -> Check<Matrix> {
        let shape = self.shape(id);
        require!(shape.is_cooperative(), "needs %{id} to be a cooperative matrix");
        let operand = |position| self.constant(self.source(shape.id).word(position));
        let [scope, rows, columns, used_as] = [2, 3, 4, 5].map(operand);
        Ok(Matrix {
            element: shape.element,
            scope,
            rows,
            columns,
            used_as: used_as.and_then(Use::from_bits),
        })
    }

    pub fn check_cooperative_type(&self, inst: Instruction<'_>, element: &Shape) -> Check {
        require!(element.is_number(), "needs elements that are integers or floats");
        let is_integer = |&id: &u32| self.is_constant(id) && self.shape(id).code == op::TypeInt;
        require!(
            inst.words_from(2).iter().all(is_integer),
            "needs operands that are constant integers"
        );
        if element.is_encoded && element.width == 16 {
            self.features.need_for("of bf16", &[BFloat16CooperativeMatrixKHR])?;
        } else if element.is_encoded {
            self.features.need_for("of 8-bit floats", &[Float8CooperativeMatrixEXT])?;
        }

        match self.constant(inst.word(2)).map(Scope::from_bits) {
            None | Some(Some(Scope::Subgroup)) => Ok(()),
            Some(Some(Scope::Workgroup)) => self.check_workgroup_is_sized(inst),
            _ => Err(self.cite("Scope-12243", "needs scope Subgroup or Workgroup".into())),
        }
    }

    /// Requires that the size of each workgroup is known where `inst` spreads a matrix over one.
    fn check_workgroup_is_sized(&self, inst: Instruction<'_>) -> Check {
        for function in self.entry_points.iter().map(|entry| entry.word(1)) {
            let is_earlier = |&id: &u32| self.definition(id).offset() < inst.offset;
            let by_ids = self.mode(function, ExecutionMode::LocalSizeId);
            require!(
                self.mode(function, ExecutionMode::LocalSize).is_some()
                    || by_ids.is_some_and(|mode| mode.words_from(2).iter().all(is_earlier)),
                "of scope Workgroup needs a LocalSize, or a LocalSizeId of earlier constants"
            );
        }
        Ok(())
    }

    /// The rules for arithmetic and conversions that give or take a cooperative matrix.
    pub fn check_cooperative_operation(&self, inst: Instruction<'_>) -> Check {
        let result = self.matrix(inst.word(0))?;
        let values = match inst.code() {
            op::CooperativeMatrixMulAddKHR => 3,
            op::IAdd..=op::FDiv => 2,
            _ => 1,
        };
        for (position, &id) in inst.words_from(2).iter().take(values).enumerate() {
            let operand = self.matrix(id)?;
            require!(can_be_equal(operand.scope, result.scope), "needs matrices of one scope");
            let is_converted = self.features.has(CooperativeMatrixConversionsNV)
                && (op::ConvertFToU..=op::FConvert).contains(&inst.code());
            let fits = match inst.code() {
                op::CooperativeMatrixMulAddKHR => {
                    operand.used_as == Some([MatrixA, MatrixB, MatrixAcc][position])
                        && can_be_equal(result.used_as, Some(MatrixAcc))
                }
                op::CooperativeMatrixReduceNV => {
                    return self.check_reduction(inst, &result, &operand);
                }
                op::CooperativeMatrixTransposeNV | op::CooperativeMatrixConvertNV => {
                    return check_change_of_use(inst.code(), &result, &operand);
                }
                _ if is_converted && operand.used_as == Some(MatrixAcc) => true,
                _ => can_be_equal(operand.used_as, result.used_as),
            };
            require!(fits, "cannot take or give a matrix of that use");
            require!(
                inst.code() != op::Bitcast
                    || can_be_equal(operand.rows, result.rows)
                        && can_be_equal(operand.columns, result.columns),
                "needs matrices of one size"
            );
        }
        Ok(())
    }

    fn check_reduction(&self, inst: Instruction<'_>, result: &Matrix, operand: &Matrix) -> Check {
        let is_accumulator = |matrix: &Matrix| can_be_equal(matrix.used_as, Some(MatrixAcc));
        require!(is_accumulator(result) && is_accumulator(operand), "needs accumulators");
        require!(result.element == operand.element, "needs matrices of one element type");
        let halve = |size: Option<u32>| size.map(|size| size / 2);
        let (rows, columns) = match inst.case(3) {
            Some(Reduce::TWO_BY_TWO) => (halve(operand.rows), halve(operand.columns)),
            Some(Reduce::ROW) => (operand.rows, None),
            Some(Reduce::COLUMN) => (None, operand.columns),
            _ if inst.word(3) & Reduce::TWO_BY_TWO.bits() == 0 => (None, None),
            _ => return Err("cannot reduce 2x2 and also by rows or columns".into()),
        };
        let fits = can_be_equal(rows, result.rows) && can_be_equal(columns, result.columns);
        require!(fits, "needs a result of the size that it reduces to");
        let element = result.element;
        require!(
            self.signature_of(inst.word(4)) == (element, &[element, element][..]),
            "needs a function that combines two elements"
        );
        Ok(())
    }

    pub fn check_per_element(&self, inst: Instruction<'_>) -> Check {
        let element = self.matrix(inst.word(2))?.element;
        require!(
            self.shape(inst.word(2)).id == inst.word(0),
            "needs a result of its matrix's type"
        );
        let is_index = |&ty: &u32| self.shape(ty).is_int(32);
        let fits = match self.signature_of(inst.word(3)) {
            (result, [row, column, value, ..]) => {
                result == element && *value == element && is_index(row) && is_index(column)
            }
            _ => false,
        };
        require!(fits, "needs a function from a row, a column and an element to an element");
        Ok(())
    }

    /// The rules for loading and storing cooperative matrices and vectors.
    pub fn check_cooperative_access(&self, inst: Instruction<'_>) -> Check {
        let is_load = inst.entry().has_type;
        let (pointer, direction) =
            if is_load { (2, Direction::Read) } else { (0, Direction::Write) };
        // The operands of a store are one place earlier from here on.
        let next = 2 + usize::from(is_load);
        let mask = match inst.code() {
            op::CooperativeMatrixLoadKHR | op::CooperativeMatrixStoreKHR => {
                self.check_memory_layout(inst, next)?;
                if next + 2 >= inst.operands.len() {
                    return Ok(());
                }
                next + 2
            }
            op::CooperativeMatrixLoadTensorNV => self.check_tensor_access(inst, 5)?,
            op::CooperativeMatrixStoreTensorNV => self.check_tensor_access(inst, 3)?,
            op::CooperativeVectorLoadNV | op::CooperativeVectorStoreNV => {
                let vector = self.shape(inst.word(if is_load { 0 } else { 2 }));
                require!(vector.code == op::TypeVectorIdEXT, "needs a cooperative vector");
                let pointee = self.shape(self.shape(inst.word(pointer)).element);
                require!(pointee.is_array(), "needs a pointer to an array");
                self.check_shared_pointer(inst.word(pointer))?;
                if next + 1 >= inst.operands.len() {
                    return Ok(());
                }
                next + 1
            }
            _ => return Ok(()),
        };
        self.check_access(inst, pointer, mask, direction, self.shape(0))
    }

    /// Requires that a whole group can get at what `pointer` points to.
    pub fn check_shared_pointer(&self, pointer: u32) -> Check {
        require_by!(
            self,
            "Pointer-08973",
            matches!(
                self.shape(pointer).storage,
                Some(Workgroup | StorageBuffer | PhysicalStorageBuffer)
            ),
            "needs a pointer in Workgroup, StorageBuffer or PhysicalStorageBuffer"
        );
        Ok(())
    }

    /// The rules for the layout at `position` of `inst`, and the stride after it.
    fn check_memory_layout(&self, inst: Instruction<'_>, position: usize) -> Check {
        require!(self.is_constant(inst.word(position)), "needs a constant layout");
        let Some(layout) = self.constant(inst.word(position)).and_then(MatrixLayout::from_bits)
        else {
            return Ok(());
        };
        require!(position + 1 < inst.operands.len(), "with layout {layout:?} needs a stride");
        match layout {
            MatrixLayout::RowMajor | MatrixLayout::ColumnMajor => Ok(()),
            _ => {
                self.features.need_for("with an interleaved layout", &[CooperativeMatrixLayoutsARM])
            }
        }
    }

    /// Checks an access through a tensor layout, and returns the position of its `mask`.
    fn check_tensor_access(&self, inst: Instruction<'_>, mask: usize) -> Check<usize> {
        let is_load = inst.entry().has_type;
        self.check_shared_pointer(inst.word(mask - 3))?;
        let matrix = self.shape(inst.word(mask - 2));
        require!(!is_load || matrix.id == inst.word(0), "needs an object of its result type");
        let mut position = after_access(inst, mask);
        let addressing = inst.case(position).unwrap_or(TensorAddressingOperands::NONE);
        if addressing.contains(TensorAddressingOperands::TENSOR_VIEW) {
            position += 1;
            require!(
                self.shape(inst.word(position)).code == op::TypeTensorViewNV,
                "needs a tensor view"
            );
        }
        if addressing.contains(TensorAddressingOperands::DECODE_FUNC) {
            require!(is_load, "cannot have a function that decodes");
            let (function, dimensions) =
                (inst.word(position + 1), self.dimensions(inst.word(mask - 1)));
            let is_coordinate = |&ty: &u32| {
                let array = self.shape(ty);
                array.code == op::TypeArray
                    && self.shape(array.element).is_int(32)
                    && can_be_equal(self.array_length(array), dimensions)
            };
            let fits = match self.signature_of(function) {
                _ if self.source(function).code() != op::Function => false,
                (result, [block, outer, inner]) => {
                    result == matrix.element
                        && self.shape(*block).storage == Some(PhysicalStorageBuffer)
                        && is_coordinate(outer)
                        && is_coordinate(inner)
                }
                _ => false,
            };
            require!(fits, "needs a function from an address and two coordinates to an element");
        }
        Ok(mask)
    }

    /// How many dimensions the tensor layout or view `id` has.
    fn dimensions(&self, id: u32) -> Option<u32> {
        self.constant(self.source(self.shape(id).id).word(1))
    }

    /// The rules for the type of a tensor layout or of a tensor view.
    pub fn check_tensor_addressing_type(&self, inst: Instruction<'_>) -> Check {
        let is_word = |id: u32| self.is_constant(id) && self.shape(id).is_int(32);
        let dimensions = self.constant(inst.word(1));
        require!(
            is_word(inst.word(1)) && dimensions.is_none_or(|it| (1..=5).contains(&it)),
            "needs a 32-bit constant from 1 to 5 as its dimensions"
        );
        if inst.code() == op::TypeTensorLayoutNV {
            let is_mode = self
                .constant(inst.word(2))
                .is_none_or(|it| TensorClampMode::from_bits(it).is_some());
            require!(is_word(inst.word(2)) && is_mode, "needs a constant that is a clamp mode");
            return Ok(());
        }
        require!(
            self.shape(inst.word(2)).code == op::TypeBool,
            "needs a boolean as its second operand"
        );
        let order = inst.words_from(3);
        let mut known: Vec<_> = order.iter().filter_map(|&id| self.constant(id)).collect();
        known.sort_unstable();
        require!(
            order.iter().all(|&id| is_word(id))
                && can_be_equal(dimensions, Some(order.len() as u32))
                && known.is_sorted_by(|a, b| a < b)
                && known.last().is_none_or(|&last| (last as usize) < order.len()),
            "needs a permutation of its dimensions"
        );
        Ok(())
    }

    /// The rules for changing a tensor layout or a tensor view.
    pub fn check_tensor_addressing(&self, inst: Instruction<'_>) -> Check {
        let (values, dimensions) = (inst.words_from(3), self.dimensions(inst.word(0)));
        let needed = match inst.code() {
            op::TensorLayoutSetClampValueNV | op::TensorViewSetClipNV => None,
            op::TensorLayoutSliceNV => dimensions.map(|it| it.saturating_mul(2) as usize),
            _ => dimensions.map(|it| it as usize),
        };
        let needed = needed.unwrap_or(values.len());
        require!(values.len() == needed, "needs {needed} integers, but has {}", values.len());
        require!(values.iter().all(|&id| self.shape(id).is_int(32)), "needs integers of 32 bits");
        Ok(())
    }
}

/// The rules for making an operand of a product from an accumulator.
fn check_change_of_use(code: u32, result: &Matrix, operand: &Matrix) -> Check {
    let is_transposed = code == op::CooperativeMatrixTransposeNV;
    let (rows, columns) = if is_transposed {
        (operand.columns, operand.rows)
    } else {
        (operand.rows, operand.columns)
    };
    require!(
        can_be_equal(rows, result.rows) && can_be_equal(columns, result.columns),
        "needs a result of the size that its operand has"
    );
    if is_transposed {
        require!(can_be_equal(result.used_as, Some(MatrixB)), "needs a result of use MatrixB");
    } else {
        require!(result.element == operand.element, "needs matrices of one element type");
    }
    require!(
        operand.used_as.is_none_or(|it| it == MatrixAcc)
            || can_be_equal(operand.used_as, result.used_as),
        "can change the use only of an accumulator"
    );
    Ok(())
}
