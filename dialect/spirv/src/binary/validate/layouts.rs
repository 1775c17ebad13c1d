//! Explicit layouts: that each part of a block has its place, is aligned and overlaps no other.

use hashbrown::HashSet;

use super::index::Index;
use super::shapes::Shape;
use super::{Check, Environment, ValidateOptions, require};
use crate::Decoration::{self, *};
use crate::binary::words::{Fault, Instruction};
use crate::{Capability, StorageClass, opcode as op};

/// What the extended alignment rounds up to, and what a vector may not straddle.
const LINE: u64 = 16;

/// Which alignments a layout has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Packing {
    /// The base alignment, with arrays, matrices and structs rounded up: GLSL's `std140`.
    Extended,
    /// The base alignment: GLSL's `std430`.
    Base,
    Scalar,
}

/// How a member's matrices are laid out.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
struct Matrices {
    is_row_major: bool,
    stride: u64,
}

/// What is worked out once for each struct and each array.
#[derive(Clone, Copy, Default)]
struct Extent {
    /// A struct's size. For an array, where its last innermost element starts.
    size: u64,
    /// Whether an array's size leaves out that element, since a length is not known.
    is_open: bool,
    /// The bytes of the matrix that a struct ends with, if it does.
    tail: u64,
    /// A struct's base alignment and scalar alignment.
    base: u64,
    scalar: u64,
}

/// A type at a place in a block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Placed {
    ty: u32,
    /// Its offset in a [`LINE`], which is all that matters once it is known to be aligned.
    offset: u64,
    matrices: Matrices,
    packing: Packing,
}

/// Checks layouts, and each placed type only once.
struct Layouts<'i, 'a> {
    index: &'i Index<'a>,
    /// By the position of a shape. It is filled when it is first needed.
    extents: Vec<Extent>,
    /// Types, each with the struct and the member that it is in.
    pending: Vec<(Placed, u32, u32)>,
    seen: HashSet<Placed>,
    /// The structs that are known to be decorated, and whether each is in an array.
    decorated: HashSet<(u32, bool)>,
}

impl Index<'_> {
    /// Checks the global variables, and the instructions at `offsets`.
    pub fn check_layouts<'o>(
        &self,
        offsets: impl Iterator<Item = &'o usize>,
        faults: &mut Vec<Fault>,
    ) {
        let (extents, pending, seen, decorated) = Default::default();
        let mut layouts = Layouts { index: self, extents, pending, seen, decorated };
        for &variable in &self.variables {
            faults.extend(variable.blame(layouts.check_variable(variable.word(1))).err());
        }
        for inst in offsets.map(|&offset| self.at(offset)) {
            faults.extend(inst.blame(layouts.check_pointer(inst)).err());
        }
    }
}

impl Layouts<'_, '_> {
    fn check_variable(&mut self, variable: u32) -> Check {
        use StorageClass::*;
        let index = self.index;
        let (storage, pointee) = (index.shape(variable).storage, index.pointee_of(variable));
        let block = match storage {
            Some(Uniform | StorageBuffer | PushConstant) => index.without_arrays(pointee.id),
            Some(Workgroup) if index.features.has(Capability::WorkgroupMemoryExplicitLayoutKHR) => {
                pointee
            }
            _ => return Ok(()),
        };
        if !block.is_block {
            return Ok(());
        }
        self.check_decorated(block.id)?;
        if index.is_vulkan() {
            self.check_places(block, storage.unwrap_or_default())
        } else {
            Ok(())
        }
    }

    /// Checks what `inst` gives a pointer to, or what it takes an untyped pointer to point to.
    fn check_pointer(&mut self, inst: Instruction<'_>) -> Check {
        let (index, pointer) = (self.index, self.index.shape(inst.word(0)));
        let pointee = match inst.code() {
            op::UntypedAccessChainKHR..=op::UntypedInBoundsPtrAccessChainKHR => inst.word(2),
            _ => pointer.element,
        };
        self.check_places(index.shape(pointee), pointer.storage.unwrap_or_default())
    }

    /// Requires that a block says where each of its parts is.
    fn check_decorated(&mut self, block: u32) -> Check {
        let (index, mut pending) = (self.index, vec![(block, false)]);
        while let Some((id, is_in_array)) = pending.pop() {
            if !self.decorated.insert((id, is_in_array)) {
                continue;
            }
            for (member, &ty) in (0..).zip(index.members(index.shape(id))) {
                let has = |decoration| index.decorations.count(id, decoration, member) > 0;
                require!(
                    has(Offset) || has(OffsetIdEXT),
                    "of a block needs an offset on each member"
                );
                let inner = index.without_arrays(ty);
                if inner.code == op::TypeStruct {
                    pending.push((inner.id, is_in_array || inner.id != ty));
                }
                // `spirv-val` looks for strides only in structs that are not in arrays.
                if is_in_array {
                    continue;
                }
                require!(
                    index.shape(ty).code != op::TypeArray || index.has_stride(ty),
                    "of a block needs a stride on each array"
                );
                require!(
                    inner.code != op::TypeMatrix
                        || has(MatrixStride) && (has(RowMajor) || has(ColMajor)),
                    "of a block needs MatrixStride, and RowMajor or ColMajor, on each matrix"
                );
            }
        }
        Ok(())
    }

    /// Checks the offsets and the strides of `shape`, as it is in `storage`.
    fn check_places(&mut self, shape: &Shape, storage: StorageClass) -> Check {
        let (index, options) = (self.index, self.index.options);
        if options.skip_block_layout || shape.code != op::TypeStruct && !shape.is_array() {
            return Ok(());
        }
        if self.extents.is_empty() {
            self.measure_all();
        }
        let is_uniform =
            storage == StorageClass::Uniform && !index.decorations.has(shape.id, BufferBlock);
        let packing = packing(options, storage, is_uniform);
        self.pending.clear();
        self.push(Placed { ty: shape.id, offset: 0, matrices: Matrices::default(), packing }, 0, 0);
        while let Some((placed, parent, member)) = self.pending.pop() {
            let outcome = match index.shape(placed.ty).code {
                op::TypeStruct => self.check_struct(placed),
                _ => {
                    self.check_strides(placed, parent, member).map_err(|why| (parent, member, why))
                }
            };
            outcome.map_err(|(parent, member, why)| {
                let what = match parent {
                    0 => "its array".into(),
                    _ => format!("member {member} of {}", index.name_of(parent)),
                };
                format!(
                    "in storage class {storage:?} breaks the {} layout: {what} {why}",
                    packing.name()
                )
            })?;
        }
        Ok(())
    }

    fn push(&mut self, placed: Placed, parent: u32, member: u32) {
        let placed = Placed { offset: placed.offset % LINE, ..placed };
        if self.seen.insert(placed) {
            self.pending.push((placed, parent, member));
        }
    }

    fn check_struct(&mut self, whole: Placed) -> Result<(), (u32, u32, String)> {
        let (index, id) = (self.index, whole.ty);
        if index.decorations.has_member(id, OffsetIdEXT) {
            return Ok(());
        }
        let mut members = Vec::new();
        for (member, &ty) in (0..).zip(index.members(index.shape(id))) {
            let offset = index.decorations.member_value(id, Offset, member);
            members.push((offset.ok_or_else(|| (id, member, "has no offset".into()))?, member, ty));
        }
        members.sort_unstable();
        let mut free = 0;
        for (offset, member, ty) in members {
            let placed =
                Placed { ty, offset: offset.into(), matrices: self.matrices(id, member), ..whole };
            free =
                self.check_member(placed, whole.offset, free).map_err(|why| (id, member, why))?;
            let shape = index.shape(ty);
            if shape.is_array() || matches!(shape.code, op::TypeStruct | op::TypeMatrix) {
                self.push(Placed { offset: whole.offset + placed.offset, ..placed }, id, member);
            }
        }
        Ok(())
    }

    /// Checks a member of a struct that is at `start` and has room from `free` on. Returns where
    /// there is room after it.
    fn check_member(&self, member: Placed, start: u64, free: u64) -> Check<u64> {
        let (options, shape) = (self.index.options, self.index.shape(member.ty));
        let (offset, size) = (member.offset, self.room(shape, member.matrices));
        let is_relaxed = shape.is_vector()
            && member.packing != Packing::Scalar
            && (options.relax_block_layout || options.environment >= Environment::Vulkan1_1);
        let packing = if is_relaxed { Packing::Scalar } else { member.packing };
        let alignment = self.alignment(shape, member.matrices, packing);
        require!(
            offset.is_multiple_of(alignment),
            "is at offset {offset}, which is not aligned to {alignment}"
        );
        require_by!(
            self.index,
            "OpTypeRuntimeArray-04680",
            free != u64::MAX,
            "comes after a runtime array"
        );
        require!(
            offset >= free,
            "is at offset {offset}, but the member before it takes room up to {free}"
        );
        let in_line = (start + offset) % LINE;
        require!(
            !is_relaxed || in_line == 0 || in_line + size <= LINE,
            "is a vector at offset {offset}, which straddles a multiple of {LINE} bytes"
        );
        let end = offset.saturating_add(size);
        Ok(match shape.code {
            op::TypeRuntimeArray => u64::MAX,
            op::TypeArray | op::TypeStruct if packing != Packing::Scalar => {
                // Compilers of HLSL leave no padding for a matrix that ends a struct.
                let inner = self.index.without_arrays(shape.id);
                let padded =
                    end.saturating_sub(self.extent(inner).tail).checked_next_multiple_of(alignment);
                padded.unwrap_or(end).max(end)
            }
            _ => end,
        })
    }

    /// Checks a matrix or an array, which is in `member` of `parent`.
    fn check_strides(&mut self, placed: Placed, parent: u32, member: u32) -> Check {
        let (index, shape) = (self.index, self.index.shape(placed.ty));
        let alignment = self.alignment(shape, placed.matrices, placed.packing);
        if shape.code == op::TypeMatrix {
            let stride = placed.matrices.stride;
            require!(
                stride.is_multiple_of(alignment),
                "has a matrix stride of {stride}, which is not aligned to {alignment}"
            );
            return Ok(());
        }
        if index.decorations.has(shape.id, ArrayStrideIdEXT) {
            return Ok(());
        }
        let element = index.shape(shape.element);
        let (stride, size) = (self.stride(shape), self.room(element, placed.matrices));
        require!(stride != 0 || !index.has_stride(shape.id), "has a stride of zero");
        require!(
            stride.is_multiple_of(alignment),
            "has a stride of {stride}, which is not aligned to {alignment}"
        );
        require!(stride >= size, "has a stride of {stride}, for elements of {size} bytes");
        if element.is_array() || matches!(element.code, op::TypeStruct | op::TypeMatrix) {
            let count = index.array_length(shape).map_or(1, u64::from).min(LINE);
            for offset in (0..count).map(|position| placed.offset + position * stride) {
                self.push(Placed { ty: element.id, offset, ..placed }, parent, member);
            }
        }
        Ok(())
    }

    fn measure_all(&mut self) {
        let index = self.index;
        self.extents = vec![Extent::default(); index.shapes().len()];
        for (position, shape) in index.shapes().iter().enumerate() {
            let mut extent = Extent { base: 1, scalar: 1, ..Extent::default() };
            if let Some(length) = index.array_length(shape) {
                let element = index.shape(shape.element);
                let inner = if element.is_array() { self.extent(element) } else { extent };
                let before_last = u64::from(length.saturating_sub(1)) * self.stride(shape);
                extent = Extent { size: inner.size.saturating_add(before_last), ..inner };
            } else {
                extent.is_open = shape.is_array();
            }
            for (member, &ty) in (0..).zip(index.members(shape)) {
                let (part, matrices) = (index.shape(ty), self.matrices(shape.id, member));
                let offset = index.decorations.member_value(shape.id, Offset, member).unwrap_or(0);
                extent.size =
                    extent.size.max(self.size(part, matrices).saturating_add(offset.into()));
                let inner = index.without_arrays(ty);
                extent.tail = match inner.code {
                    op::TypeMatrix => self.size(inner, matrices),
                    _ => self.extent(inner).tail,
                };
                extent.base = extent.base.max(self.alignment(part, matrices, Packing::Base));
                extent.scalar = extent.scalar.max(self.alignment(part, matrices, Packing::Scalar));
            }
            self.extents[position] = extent;
        }
    }

    fn extent(&self, shape: &Shape) -> Extent {
        self.extents[self.index.definition(shape.id).shape()]
    }

    fn matrices(&self, structure: u32, member: u32) -> Matrices {
        let value = |it: Decoration| self.index.decorations.member_value(structure, it, member);
        Matrices {
            is_row_major: value(RowMajor).is_some(),
            stride: value(MatrixStride).unwrap_or(0).into(),
        }
    }

    fn stride(&self, array: &Shape) -> u64 {
        self.index.decorations.value(array.id, ArrayStride).unwrap_or(0).into()
    }

    /// The bytes of a scalar, a pointer or a handle, or of a component of a vector or a matrix.
    fn scalar_size(&self, shape: &Shape) -> u64 {
        let handle = self.index.features.handle_width.map(|width| width / 8);
        u64::from(if shape.widest == 0 { handle.unwrap_or(0) } else { shape.widest })
    }

    /// How many vectors a matrix is in memory, and how many components each has.
    fn vectors(&self, matrix: &Shape, matrices: Matrices) -> (u64, u64) {
        let (columns, rows) = (matrix.count.into(), self.index.shape(matrix.element).count.into());
        if matrices.is_row_major { (rows, columns) } else { (columns, rows) }
    }

    /// The bytes that no neighbour can use. The last column of a matrix takes a whole stride,
    /// unless it ends a struct that is in another, where compilers of HLSL pack what follows.
    fn room(&self, shape: &Shape, matrices: Matrices) -> u64 {
        let (inner, size) = (self.index.without_arrays(shape.id), self.size(shape, matrices));
        if inner.code != op::TypeMatrix || matrices.is_row_major {
            return size;
        }
        let column = self.vectors(inner, matrices).1 * self.scalar_size(inner);
        size.saturating_add(matrices.stride).saturating_sub(column)
    }

    /// The bytes from the start of a type to the end of its last number.
    fn size(&self, shape: &Shape, matrices: Matrices) -> u64 {
        let inner = self.index.without_arrays(shape.id);
        let own = match inner.code {
            op::TypeStruct => self.extent(inner).size,
            op::TypeMatrix => {
                let (vectors, components) = self.vectors(inner, matrices);
                vectors.saturating_sub(1) * matrices.stride + components * self.scalar_size(inner)
            }
            _ if inner.is_vector() => u64::from(inner.count) * self.scalar_size(inner),
            _ => self.scalar_size(inner),
        };
        match self.extent(shape) {
            _ if !shape.is_array() => own,
            Extent { size, is_open, .. } => size.saturating_add(if is_open { 0 } else { own }),
        }
    }

    fn alignment(&self, shape: &Shape, matrices: Matrices, packing: Packing) -> u64 {
        let inner = self.index.without_arrays(shape.id);
        let scalar = self.scalar_size(inner).max(1);
        let of_vector = |count: u64| scalar * count.clamp(1, 4).next_power_of_two();
        let alignment = match (inner.code, packing) {
            (op::TypeStruct, Packing::Scalar) => self.extent(inner).scalar,
            (op::TypeStruct, _) => self.extent(inner).base,
            (_, Packing::Scalar) => scalar,
            (op::TypeMatrix, _) => of_vector(self.vectors(inner, matrices).1),
            _ if inner.is_vector() => of_vector(inner.count.into()),
            _ => scalar,
        };
        let is_aggregate =
            shape.is_array() || matches!(shape.code, op::TypeStruct | op::TypeMatrix);
        if packing == Packing::Extended && is_aggregate { alignment.max(LINE) } else { alignment }
    }
}

fn packing(options: ValidateOptions, storage: StorageClass, is_uniform: bool) -> Packing {
    let is_scalar = match storage {
        StorageClass::Workgroup => options.workgroup_scalar_block_layout,
        _ => options.scalar_block_layout,
    };
    if is_scalar {
        Packing::Scalar
    } else if is_uniform && !options.uniform_buffer_standard_layout {
        Packing::Extended
    } else {
        Packing::Base
    }
}

impl Packing {
    fn name(self) -> &'static str {
        match self {
            Self::Extended => "uniform buffer",
            Self::Base => "storage buffer",
            Self::Scalar => "scalar",
        }
    }
}
