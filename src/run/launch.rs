//! Giving a kernel its arguments as its manifest says, and dispatching it.

use std::sync::Arc;

use tessir_vulkan::{Buffer, Region, Resource};

use super::datum::{Datum, Element};
use super::device::LazyDevice;
use super::kernels::{Variant, push_constant_bytes};
use super::memory::SLACK;
use super::view::View;
use super::{State, fault};
use crate::dialect::gpu;
use crate::passes::lower::Launch;
use crate::passes::lower::manifest::{Argument, Extent, Passing};
use crate::{Ir, Result, Type};

/// What is in one slot of a dispatch.
enum Binding {
    Bytes(Vec<u8>),
    Buffer { buffer: Arc<Buffer>, offset: u64, size: u64, is_written: bool },
}

/// A copy of a view that starts where the device cannot bind.
struct Moved {
    original: Arc<Buffer>,
    copy: Arc<Buffer>,
    back: Region,
}

/// Records a launch of `kernel`.
pub fn launch(
    ir: &Ir,
    state: &mut State,
    kernel: gpu::Func,
    (grid, launch): ([u32; 3], Launch),
    arguments: &[Datum],
) -> Result {
    let types = kernel.function().argument_types(ir);
    let has_64bit_index =
        types.iter().zip(arguments).any(|(&ty, it)| needs_64bit_index(ir, ty, it));
    let index_width = if has_64bit_index { 64 } else { 32 };
    let kernel =
        state.kernels.get(ir, state.device.get()?, Variant { kernel, launch, has_64bit_index })?;

    let (device, entry) = (&mut state.device, &kernel.entry);
    let (mut bindings, mut moved) = (Vec::new(), Vec::new());
    let mut pushed = vec![0; push_constant_bytes(entry) as usize];
    for ((argument, value), &ty) in entry.arguments.iter().zip(arguments).zip(types) {
        let bytes = match value {
            Datum::Buffer(view) if argument.passing != Passing::PushConstants => {
                bindings.push(bind(view, argument, device, &mut moved)?);
                continue;
            }
            Datum::Buffer(view) => {
                let span = view.span()?;
                view.memory.read(device, |bytes| bytes[span].to_vec())?
            }
            _ => encode(Element::with_index(ir, ty, index_width)?, value),
        };
        if argument.passing == Passing::PushConstants {
            let size = bytes.len().min(pushed.len());
            pushed[..size].copy_from_slice(&bytes[..size]);
        } else {
            bindings.push(Binding::Bytes(bytes));
        }
    }
    if let Some(sizes) = &entry.sizes {
        let numbers =
            sizes.entries.iter().map(|&(position, extent)| extent_of(&arguments[position], extent));
        let bytes =
            numbers.flat_map(|it| it.to_le_bytes().into_iter().take(index_width as usize / 8));
        bindings.push(Binding::Bytes(bytes.collect()));
    }

    let (device, resources) =
        (device.get()?, bindings.iter().map(Binding::resource).collect::<Vec<_>>());
    let refused = |error| fault(format_args!("cannot run: {error}"));
    device.dispatch(kernel.pipeline, grid, &resources, &pushed).map_err(refused)?;
    moved.iter().try_for_each(|it| device.copy(&it.copy, &it.original, &[it.back])).map_err(refused)
}

/// An `index` is quicker in 32 bits, but the host stores it in 64.
fn needs_64bit_index(ir: &Ir, ty: Type, value: &Datum) -> bool {
    let is_large = |number: i64| i32::try_from(number).is_err();
    let is_index = ty.element_or_self(ir).element_or_self(ir) == Type::INDEX;
    match value {
        Datum::Buffer(view) => {
            let count = view.span().map_or(0, |it| it.len() * 8 / view.element.scalar_bits);
            is_index || is_large(count as i64) || view.sizes.iter().any(|&it| is_large(it))
        }
        _ => is_index && value.lanes().iter().any(|it| is_large(it.bits() as i64)),
    }
}

fn encode(element: Element, value: &Datum) -> Vec<u8> {
    let mut bytes = vec![0; element.bits.div_ceil(8).next_multiple_of(SLACK)];
    element.write(&mut bytes, 0, value);
    bytes
}

fn extent_of(value: &Datum, extent: Extent) -> i64 {
    let Datum::Buffer(view) = value else { unreachable!("only a memref has extents") };
    match extent {
        Extent::Size(dim) => view.sizes[dim],
        Extent::Stride(dim) => view.strides[dim],
        Extent::Offset => view.offset,
    }
}

fn bind(
    view: &View,
    argument: &Argument,
    device: &mut LazyDevice,
    moved: &mut Vec<Moved>,
) -> Result<Binding> {
    if argument.element_bits != view.element.bits as u64 {
        return Err(fault(format_args!("cannot pass a '{}' to a kernel", argument.ty)));
    }
    let (span, is_written) = (view.span()?, argument.is_written);
    let unit = if let Passing::UniformBuffer(_) = argument.passing { SLACK } else { 4 };
    let (offset, size) = (span.start as u64, span.len().next_multiple_of(unit).max(1) as u64);
    let (buffer, device) = (view.memory.on_device(device, is_written)?, device.get()?);
    if offset.is_multiple_of(device.info().limits.alignment) {
        return Ok(Binding::Buffer { buffer, offset, size, is_written });
    }
    let copy = Arc::new(device.buffer(size).map_err(fault)?);
    device.copy(&buffer, &copy, &[Region { from: offset, to: 0, size }]).map_err(fault)?;
    if is_written {
        let back = Region { from: 0, to: offset, size: span.len() as u64 };
        moved.push(Moved { original: buffer, copy: copy.clone(), back });
    }
    Ok(Binding::Buffer { buffer: copy, offset: 0, size, is_written })
}

impl Binding {
    fn resource(&self) -> Resource<'_> {
        match *self {
            Self::Bytes(ref bytes) => Resource::Bytes(bytes),
            Self::Buffer { ref buffer, offset, size, is_written } => {
                Resource::Buffer { buffer, offset, size, is_written }
            }
        }
    }
}
