//! A memref while a program runs: some memory, and where the elements are in it.

use std::ops::Range;
use std::sync::Arc;

use tessir_vulkan::Region;

use super::datum::{Datum, Element};
use super::device::LazyDevice;
use super::fault;
use super::memory::{Memory, zeros};
use crate::dialect::memref::MemRefType;
use crate::{Context, DYNAMIC, Result, Shape, Type};

/// More bits than any buffer has. No sum of a few such counts overflows.
const MAX_BITS: i128 = 1 << 56;

#[derive(Clone)]
pub struct View {
    pub memory: Arc<Memory>,
    /// The byte that the offset counts from.
    pub base: usize,
    pub element: Element,
    pub offset: i64,
    pub sizes: Shape,
    pub strides: Shape,
}

/// The strides of elements that are packed in row-major order.
pub fn packed_strides(sizes: &[i64]) -> Shape {
    let (mut strides, mut stride) = (Shape::from(sizes), 1_i64);
    for size in strides.iter_mut().rev() {
        (*size, stride) = (stride, stride.saturating_mul(*size));
    }
    strides
}

impl View {
    /// A new buffer of type `ty` with these sizes. Each `?` of its layout is the next of `symbols`,
    /// or without one what it would be if the elements were packed.
    pub fn allocate(cx: &Context, ty: Type, sizes: Shape, symbols: &[i64]) -> Result<Self> {
        if let Some(size) = sizes.iter().find(|&&it| it < 0) {
            return Err(fault(format_args!("has the negative size {size}")));
        }
        let parts = MemRefType::of(cx, ty);
        let (mut offset, mut strides) = (0, packed_strides(&sizes));
        if let Some(parts) = parts.filter(|it| it.layout.is_some()) {
            let layout = parts.strides(cx).ok_or_else(|| {
                fault(format_args!(
                    "has the type '{}', whose layout is not strided",
                    ty.display(cx)
                ))
            })?;
            let mut symbols = symbols.iter().copied();
            let mut given = |stated, packed| {
                if stated == DYNAMIC { symbols.next().unwrap_or(packed) } else { stated }
            };
            offset = given(layout.offset, 0);
            for (stride, stated) in strides.iter_mut().zip(layout.strides) {
                *stride = given(stated, *stride);
            }
        }
        let element = Element::of(cx, ty.element_or_self(cx))?;
        let mut view = Self { memory: Memory::new(0), base: 0, element, offset, sizes, strides };
        let bits = view.reach().ok_or_else(|| {
            fault("needs a buffer that is too large, or that starts before its memory")
        })?;
        view.memory = Memory::new(bits.end.div_ceil(8));
        Ok(view)
    }

    pub fn is_empty(&self) -> bool {
        self.sizes.contains(&0)
    }

    /// The bits of memory from the lowest element to the end of the highest, if those can exist.
    fn reach(&self) -> Option<Range<usize>> {
        if self.is_empty() {
            return Some(0..0);
        }
        let (mut lowest, mut highest) = (i128::from(self.offset), i128::from(self.offset));
        for (&size, &stride) in self.sizes.iter().zip(&self.strides) {
            let distance = i128::from(size.checked_sub(1)?.checked_mul(stride)?);
            *(if distance < 0 { &mut lowest } else { &mut highest }) += distance;
        }
        let bit = |position: i128| {
            let bit = position.checked_mul(self.element.bits as i128)? + 8 * self.base as i128;
            usize::try_from(bit).ok().filter(|_| bit < MAX_BITS && position >= 0)
        };
        Some(bit(lowest)?..bit(highest + 1)?)
    }

    /// The bytes of memory from the base to the end of the highest element, which must all be there.
    pub fn span(&self) -> Result<Range<usize>> {
        match self.reach().map(|bits| bits.end.div_ceil(8)) {
            Some(0) => Ok(0..0),
            Some(end) if end <= self.memory.size => Ok(self.base..end),
            _ => Err(fault(format_args!(
                "uses a view that is out of the bounds of its {} bytes",
                self.memory.size
            ))),
        }
    }

    /// The bit where the element at this position starts.
    fn bit(&self, position: i64) -> usize {
        8 * self.base + position as usize * self.element.bits
    }

    /// The bit where each element starts, in row-major order.
    pub fn starts(&self) -> Result<impl Iterator<Item = usize>> {
        self.span()?;
        Ok(Positions::new(self.offset, &self.sizes, &self.strides).map(|it| self.bit(it)))
    }

    /// The bit where the element at `indices` starts.
    fn locate(&self, indices: &[i64]) -> Result<usize> {
        let mut position = i128::from(self.offset);
        for ((&index, &size), &stride) in indices.iter().zip(&self.sizes).zip(&self.strides) {
            if !(0..size).contains(&index) {
                let sizes = &self.sizes[..];
                return Err(fault(format_args!(
                    "is out of bounds: the index is {indices:?}, and the shape is {sizes:?}"
                )));
            }
            position = position.saturating_add(i128::from(index) * i128::from(stride));
        }
        let count = 8 * self.memory.size.saturating_sub(self.base) / self.element.bits;
        if !(0..count as i128).contains(&position) {
            return Err(fault(format_args!(
                "is out of bounds: {indices:?} is element {position} of a buffer of {count}"
            )));
        }
        Ok(self.bit(position as i64))
    }

    pub fn load(&self, device: &mut LazyDevice, indices: &[i64]) -> Result<Datum> {
        let start = self.locate(indices)?;
        self.memory.read(device, |bytes| self.element.read(bytes, start))
    }

    pub fn store(&self, device: &mut LazyDevice, indices: &[i64], value: &Datum) -> Result {
        let start = self.locate(indices)?;
        self.memory.write(device, |bytes| self.element.write(bytes, start, value))
    }

    /// How many of the first dimensions are left once those whose elements are packed are merged.
    pub fn outer_rank(&self) -> usize {
        let packed = packed_strides(&self.sizes);
        let is_packed = |&dim: &usize| self.sizes[dim] == 1 || self.strides[dim] == packed[dim];
        self.sizes.len() - (0..self.sizes.len()).rev().take_while(is_packed).count()
    }

    /// Forgets what the memory has, if setting each element sets all of it.
    pub fn prepare_to_overwrite(&self) -> Result {
        let is_whole = self.outer_rank() == 0 && self.reach() == Some(0..8 * self.memory.size);
        if is_whole { self.memory.discard() } else { Ok(()) }
    }

    /// Checks that the view is what a memref of type `ty` must be.
    pub fn check_type(&self, cx: &Context, ty: Type) -> Result {
        let Some(parts) = MemRefType::of(cx, ty) else { return Ok(()) };
        let agree = |stated: i64, own: i64| stated == DYNAMIC || stated == own;
        let has_shape = parts.shape.len() == self.sizes.len()
            && parts.shape.iter().zip(&self.sizes).all(|(&stated, &own)| agree(stated, own));
        let has_layout = || match parts.strides(cx) {
            _ if parts.layout.is_none() => self.offset == 0 && self.outer_rank() == 0,
            Some(layout) => {
                let fits = |dim: usize| {
                    self.sizes[dim] == 1 || agree(layout.strides[dim], self.strides[dim])
                };
                agree(layout.offset, self.offset) && (0..self.sizes.len()).all(fits)
            }
            None => false,
        };
        if has_shape && (self.is_empty() || has_layout()) {
            return Ok(());
        }
        let (sizes, strides, offset, ty) =
            (&self.sizes[..], &self.strides[..], self.offset, ty.display(cx));
        Err(fault(format_args!(
            "gives a buffer of shape {sizes:?}, strides {strides:?} and offset {offset}, which is no '{ty}'"
        )))
    }

    /// Sets the elements to those of `source`. What is on the device stays there.
    pub fn copy_from(&self, source: &Self, device: &mut LazyDevice) -> Result {
        if self.sizes != source.sizes {
            let (from, to) = (&source.sizes[..], &self.sizes[..]);
            return Err(fault(format_args!(
                "copies a buffer of shape {from:?} to one of shape {to:?}"
            )));
        }
        self.span()?;
        source.span()?;
        if self.is_empty() {
            return Ok(());
        }
        if !self.element.bits.is_multiple_of(8) {
            let (element, starts) = (self.element, source.starts()?);
            let values: Vec<_> =
                source.memory.read(device, |it| starts.map(|at| element.read(it, at)).collect())?;
            let pairs = self.starts()?.zip(&values);
            return self
                .memory
                .write(device, |it| pairs.for_each(|(at, value)| element.write(it, at, value)));
        }

        let outer = self.outer_rank().max(source.outer_rank());
        let size = self.sizes[outer..].iter().product::<i64>() as usize * self.element.bits / 8;
        let runs = source.runs(outer).zip(self.runs(outer));
        let are_apart = !Arc::ptr_eq(&self.memory, &source.memory);
        if are_apart {
            self.prepare_to_overwrite()?;
        }
        if are_apart && (source.memory.is_only_on_device() || self.memory.is_only_on_device()) {
            let region =
                |(from, to)| Region { from: from as u64, to: to as u64, size: size as u64 };
            let regions: Vec<Region> = runs.map(region).collect();
            let (from, to) =
                (source.memory.on_device(device, false)?, self.memory.on_device(device, true)?);
            return device.get()?.copy(&from, &to, &regions).map_err(fault);
        }
        let rows =
            self.sizes[..outer].iter().fold(size, |bytes, &it| bytes.saturating_mul(it as usize));
        let mut rows = zeros(rows)?;
        source.memory.read(device, |bytes| {
            for (row, from) in rows.chunks_exact_mut(size).zip(source.runs(outer)) {
                row.copy_from_slice(&bytes[from..][..size]);
            }
        })?;
        self.memory.write(device, |bytes| {
            for (row, to) in rows.chunks_exact(size).zip(self.runs(outer)) {
                bytes[to..][..size].copy_from_slice(row);
            }
        })
    }

    /// The byte where each part starts that has the same indices in the first `outer` dimensions.
    fn runs(&self, outer: usize) -> impl Iterator<Item = usize> {
        Positions::new(self.offset, &self.sizes[..outer], &self.strides[..outer])
            .map(|it| self.bit(it) / 8)
    }
}

/// The position of each element of a strided layout, in row-major order.
pub struct Positions<'a> {
    sizes: &'a [i64],
    strides: &'a [i64],
    indices: Shape,
    next: Option<i64>,
}

impl<'a> Positions<'a> {
    pub fn new(offset: i64, sizes: &'a [i64], strides: &'a [i64]) -> Self {
        let next = Some(offset).filter(|_| !sizes.contains(&0));
        Self { sizes, strides, indices: Shape::from_elem(0, sizes.len()), next }
    }
}

impl Iterator for Positions<'_> {
    type Item = i64;

    fn next(&mut self) -> Option<i64> {
        let current = self.next.take()?;
        let mut position = current;
        for dim in (0..self.sizes.len()).rev() {
            if self.indices[dim] + 1 < self.sizes[dim] {
                self.indices[dim] += 1;
                self.next = Some(position + self.strides[dim]);
                break;
            }
            position -= std::mem::take(&mut self.indices[dim]) * self.strides[dim];
        }
        Some(current)
    }
}
