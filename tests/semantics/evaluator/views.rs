//! Buffers with layouts: the views of memref, and what asks about them.

use tessir::dialect::memref::{self, MemRefType};
use tessir::dialect::views::Slice;
use tessir::{DYNAMIC, Op, Value};

use super::affine::{datum, points};
use super::control::{Outcome, decided};
use super::{Datum, Machine, Undefined};

/// Where the elements of a buffer are in the heap.
#[derive(Clone)]
pub(super) struct Layout {
    pub memory: usize,
    offset: i64,
    pub sizes: Vec<i64>,
    strides: Vec<i64>,
}

fn packed(sizes: &[i64], unit: i64) -> impl Iterator<Item = i64> {
    (1..=sizes.len()).map(move |next| sizes[next..].iter().product::<i64>() * unit)
}

pub(super) fn require(holds: bool) -> Result<(), Undefined> {
    if holds { Ok(()) } else { Err(Undefined) }
}

impl Layout {
    pub(super) fn packed(memory: usize, sizes: Vec<i64>) -> Self {
        Self { memory, offset: 0, strides: packed(&sizes, 1).collect(), sizes }
    }

    pub(super) fn select(&self, dims: &[usize]) -> Self {
        let pick = |all: &[i64]| dims.iter().map(|&dim| all[dim]).collect();
        Self { sizes: pick(&self.sizes), strides: pick(&self.strides), ..*self }
    }

    /// The box with these offsets, sizes and steps.
    pub(super) fn slice(&self, [offsets, sizes, steps]: [Vec<i64>; 3]) -> Result<Self, Undefined> {
        let strides = steps.iter().zip(&self.strides).map(|(a, b)| a * b).collect();
        Ok(Self { offset: self.address(&offsets)? as i64, sizes, strides, ..*self })
    }

    pub(super) fn indices(&self) -> Vec<Vec<i64>> {
        points(&self.sizes.iter().map(|&size| [0, size, 1]).collect::<Vec<_>>())
    }

    pub(super) fn address(&self, indices: &[i64]) -> Result<usize, Undefined> {
        require(indices.iter().zip(&self.sizes).all(|(index, &size)| (0..size).contains(index)))?;
        let steps = indices.iter().zip(&self.strides).map(|(index, stride)| index * stride);
        Ok((self.offset + steps.sum::<i64>()) as usize)
    }

    pub(super) fn addresses(&self) -> Vec<usize> {
        self.indices().iter().map(|it| self.address(it).unwrap()).collect()
    }

    /// The same elements in the same order, with other sizes, if strides can say where they are.
    fn reshaped(&self, sizes: Vec<i64>) -> Result<Self, Undefined> {
        let addresses = self.addresses();
        let stride = |at: i64| addresses.get(at as usize).map_or(0, |&it| it as i64 - self.offset);
        let new = Self { strides: packed(&sizes, 1).map(stride).collect(), sizes, ..*self };
        require(new.addresses() == addresses).map(|()| new)
    }
}

impl Machine<'_> {
    pub(super) fn layout(&self, memref: Value) -> Result<Layout, Undefined> {
        let memory = decided(self.values[&memref])? as usize;
        let plain = || Layout::packed(memory, memref.ty(self.ir).shape(self.ir).unwrap().into());
        Ok(self.layouts.get(&memory).cloned().unwrap_or_else(plain))
    }

    pub(super) fn element(
        &mut self,
        memref: Value,
        indices: &[i64],
    ) -> Result<&mut Datum, Undefined> {
        self.at(&self.layout(memref)?, indices)
    }

    /// Copies one element after the other, so that an overlap shows.
    pub(super) fn copy(&mut self, from: &Layout, to: &Layout) -> Result<(), Undefined> {
        require(from.sizes == to.sizes)?;
        for index in from.indices() {
            *self.at(to, &index)? = *self.at(from, &index)?;
        }
        Ok(())
    }

    pub(super) fn at(&mut self, layout: &Layout, indices: &[i64]) -> Result<&mut Datum, Undefined> {
        self.heap[layout.memory].get_mut(layout.address(indices)?).ok_or(Undefined)
    }

    /// Whether [`Self::view_op`] is the one to run `op`.
    pub(super) fn needs_layouts(&self, op: Op) -> bool {
        let ir = self.ir;
        let has_layout = |it: Value| {
            let memory = self.values[&it].filter(|_| it.ty(ir).is_memref(ir));
            memory.is_some_and(|it| self.layouts.contains_key(&(it as usize)))
        };
        let is_plain =
            op.is::<memref::Alloca>(ir) || op.is::<memref::Load>(ir) || op.is::<memref::Store>(ir);
        op.def(ir).dialect() == "memref" && (!is_plain || op.operands(ir).any(has_layout))
    }

    pub(super) fn view_op(&mut self, op: Op, operands: &[Datum]) -> Outcome {
        let ir = self.ir;
        Ok(match op.def(ir).name {
            "memref.load" => {
                let indices = self.indices(op.operands(ir).skip(1))?;
                vec![*self.element(op.operand(ir, 0), &indices)?]
            }
            "memref.store" => {
                let indices = self.indices(op.operands(ir).skip(2))?;
                *self.element(op.operand(ir, 1), &indices)? = operands[0];
                Vec::new()
            }
            "memref.copy" => {
                let (from, to) = (self.layout(op.operand(ir, 0))?, self.layout(op.operand(ir, 1))?);
                self.copy(&from, &to)?;
                Vec::new()
            }
            "memref.dealloc" => {
                let memory = self.layout(op.operand(ir, 0))?.memory;
                require(!std::mem::take(&mut self.heap[memory]).is_empty())?;
                Vec::new()
            }
            "memref.dim" => {
                let sizes = self.layout(op.operand(ir, 0))?.sizes;
                vec![datum(*sizes.get(decided(operands[1])? as usize).ok_or(Undefined)?)]
            }
            "memref.extract_strided_metadata" => {
                let Layout { memory, offset, sizes, strides } = self.layout(op.operand(ir, 0))?;
                let base = self.define(op.result(ir, 0), Layout::packed(memory, Vec::new()))?;
                let numbers = [offset].into_iter().chain(sizes).chain(strides);
                [base].into_iter().chain(numbers.map(datum)).collect()
            }
            _ => {
                let layout = self.layout_of_result(op)?;
                vec![self.define(op.result(ir, 0), layout)?]
            }
        })
    }

    /// Makes the buffer `memref`, whose type must tell the truth. A stride that no two elements are
    /// apart by is whatever the type says.
    pub(super) fn define(&mut self, memref: Value, mut layout: Layout) -> Result<Datum, Undefined> {
        let ty = MemRefType::of(self.ir, memref.ty(self.ir)).unwrap();
        let (claimed, agrees) = (ty.strides(self.ir).unwrap(), |a, b| a == DYNAMIC || a == b);
        require(agrees(claimed.offset, layout.offset))?;
        for (dim, &stride) in claimed.strides.iter().enumerate() {
            if layout.sizes[dim] == 1 && stride != DYNAMIC {
                layout.strides[dim] = stride;
            }
            require(
                agrees(ty.shape[dim], layout.sizes[dim]) && agrees(stride, layout.strides[dim]),
            )?;
        }
        let handle = self.allocate(Vec::new());
        self.layouts.insert(self.heap.len() - 1, layout);
        Ok(handle)
    }

    pub(super) fn lists(&self, slice: &Slice) -> Result<[Vec<i64>; 3], Undefined> {
        let list = |all: &[_]| all.iter().map(|&it| self.number(it)).collect::<Result<_, _>>();
        Ok([list(&slice.offsets)?, list(&slice.sizes)?, list(&slice.strides)?])
    }

    /// The sizes of `shaped`, given those that its type lacks.
    pub(super) fn sizes(
        &self,
        shaped: Value,
        dynamic: impl IntoIterator<Item = Value>,
    ) -> Result<Vec<i64>, Undefined> {
        let mut dynamic = self.indices(dynamic)?.into_iter();
        let size = |&it: &i64| if it == DYNAMIC { dynamic.next().unwrap() } else { it };
        Ok(shaped.ty(self.ir).shape(self.ir).unwrap().iter().map(size).collect())
    }

    fn initial_value(&self, global: Op) -> Vec<Datum> {
        self.dense(global.attr(self.ir, "initial_value").unwrap().as_dense(self.ir).unwrap())
    }

    /// Whether each global still has its initial value.
    pub fn keeps_globals(&self) -> bool {
        self.globals.iter().all(|(&global, &at)| self.heap[at] == self.initial_value(global))
    }

    fn layout_of_result(&mut self, op: Op) -> Result<Layout, Undefined> {
        let ir = self.ir;
        if let Some(op) = op.cast::<memref::Alloc>(ir) {
            let sizes = self.sizes(op.memref(ir), op.dynamic_sizes(ir))?;
            self.allocate(vec![None; sizes.iter().product::<i64>() as usize]);
            return Ok(Layout::packed(self.heap.len() - 1, sizes));
        }
        if op.is::<memref::GetGlobal>(ir) {
            let name = op.attr(ir, "name").unwrap().as_flat_symbol_ref(ir).unwrap();
            let global = self.symbol(name.as_bytes(ir).unwrap());
            if !self.globals.contains_key(&global) {
                self.allocate(self.initial_value(global));
                self.globals.insert(global, self.heap.len() - 1);
            }
            return Ok(Layout::packed(self.globals[&global], self.sizes(op.result(ir, 0), [])?));
        }
        let source = self.layout(op.operand(ir, 0))?;
        if let Some(op) = op.cast::<memref::SubView>(ir) {
            Ok(source.slice(self.lists(&op.slice(ir))?)?.select(&op.kept_dims(ir)))
        } else if let Some(op) = op.cast::<memref::ReinterpretCast>(ir) {
            let [offsets, sizes, strides] = self.lists(&op.layout(ir))?;
            Ok(Layout { offset: offsets[0], sizes, strides, ..source })
        } else if let Some(op) = op.cast::<memref::ExpandShape>(ir) {
            let sizes = op.mixed_sizes(ir).into_iter().map(|it| self.number(it));
            source.reshaped(sizes.collect::<Result<_, _>>()?)
        } else if let Some(op) = op.cast::<memref::CollapseShape>(ir) {
            let groups = op.groups(ir);
            source.reshaped(groups.groups().map(|it| source.sizes[it].iter().product()).collect())
        } else if let Some(op) = op.cast::<memref::Transpose>(ir) {
            Ok(source.select(&op.order(ir)))
        } else {
            assert!(op.is::<memref::Cast>(ir), "the evaluator does not know {}", op.name(ir));
            Ok(source)
        }
    }
}
