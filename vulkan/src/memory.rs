//! Buffers in the device's own memory.
//!
//! Asking the driver for memory is slow, and it limits how often. So a buffer is a block of a large
//! chunk, and a freed block waits for the next buffer of about its size. That buffer can take it at
//! once, since the commands on both are ordered like any others on one block.

use std::collections::HashMap;
use std::ptr::NonNull;
use std::sync::{Arc, Mutex, PoisonError};

use ash::vk;

use crate::error::within;
use crate::{Device, Error, Result};

const CHUNK_BYTES: u64 = 32 << 20;
/// No device wants a binding aligned to more.
pub(crate) const ALIGNMENT: u64 = 256;

/// Bytes on a device. At first they can be anything.
pub struct Buffer {
    pub(crate) device: u64,
    pub(crate) block: Block,
    size: u64,
    free: Arc<FreeBlocks>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Block {
    pub chunk: vk::Buffer,
    pub offset: u64,
}

/// By their size.
type FreeBlocks = Mutex<HashMap<u64, Vec<Block>>>;

/// The size of the block for a buffer. At most an eighth of it is spare.
fn block_size(bytes: u64) -> u64 {
    bytes.max(1).next_multiple_of((bytes.next_power_of_two() / 16).max(ALIGNMENT))
}

impl Buffer {
    /// How many bytes it has.
    pub fn size(&self) -> u64 {
        self.size
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let mut free = self.free.lock().unwrap_or_else(PoisonError::into_inner);
        free.entry(block_size(self.size)).or_default().push(self.block);
    }
}

pub(crate) struct Heap {
    properties: vk::PhysicalDeviceMemoryProperties,
    chunks: Vec<(vk::Buffer, vk::DeviceMemory)>,
    /// The end of the last chunk that blocks share, which none has had yet.
    rest: Block,
    free: Arc<FreeBlocks>,
}

/// A chunk that the host can read and write, and need not flush.
pub(crate) struct Mapped {
    pub chunk: vk::Buffer,
    pub start: NonNull<u8>,
}

// SAFETY: the memory is mapped for the whole process, and only its one owner has the pointer.
unsafe impl Send for Mapped {}

impl Heap {
    pub fn new(properties: vk::PhysicalDeviceMemoryProperties) -> Self {
        let rest = Block { chunk: vk::Buffer::null(), offset: CHUNK_BYTES };
        Self { properties, chunks: Vec::new(), rest, free: Arc::default() }
    }

    /// A block that no buffer has had.
    pub fn new_block(&mut self, device: &ash::Device, size: u64) -> Result<Block> {
        let kinds = [vk::MemoryPropertyFlags::DEVICE_LOCAL];
        if size > CHUNK_BYTES / 4 {
            return Ok(Block { chunk: self.add_chunk(device, size, &kinds)?.0, offset: 0 });
        }
        if self.rest.offset + size > CHUNK_BYTES {
            self.rest = Block { chunk: self.add_chunk(device, CHUNK_BYTES, &kinds)?.0, offset: 0 };
        }
        let block = self.rest;
        self.rest.offset += size;
        Ok(block)
    }

    /// Memory that is not cached is very slow to read.
    pub fn new_mapped(&mut self, device: &ash::Device, size: u64) -> Result<Mapped> {
        use vk::MemoryPropertyFlags as Flags;
        let coherent = Flags::HOST_VISIBLE | Flags::HOST_COHERENT;
        let (chunk, memory) =
            self.add_chunk(device, size, &[coherent | Flags::HOST_CACHED, coherent])?;
        // SAFETY: the memory is visible to the host, and not mapped yet.
        let start = unsafe { device.map_memory(memory, 0, size, Default::default()) }?;
        Ok(Mapped {
            chunk,
            start: NonNull::new(start.cast()).ok_or(vk::Result::ERROR_MEMORY_MAP_FAILED)?,
        })
    }

    /// Makes a chunk in the first of the `kinds` of memory that the device has.
    fn add_chunk(
        &mut self,
        device: &ash::Device,
        size: u64,
        kinds: &[vk::MemoryPropertyFlags],
    ) -> Result<(vk::Buffer, vk::DeviceMemory)> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::STORAGE_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST;
        // SAFETY: the size is not 0. The memory is of a type and a size that the buffer asks for, and
        // the heap owns each object from when it is made.
        unsafe {
            let buffer = device
                .create_buffer(&vk::BufferCreateInfo::default().size(size).usage(usage), None)?;
            let chunk = self.chunks.push_mut((buffer, vk::DeviceMemory::null()));
            let needs = device.get_buffer_memory_requirements(buffer);
            let types = self.properties.memory_types_as_slice();
            let index = kinds.iter().find_map(|&kind| {
                (0..types.len()).find(|&at| {
                    needs.memory_type_bits >> at & 1 == 1 && types[at].property_flags.contains(kind)
                })
            });
            let index =
                index.ok_or_else(|| Error("the device has no memory for buffers".into()))?;
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index(index as u32);
            chunk.1 = device.allocate_memory(&info, None)?;
            device.bind_buffer_memory(buffer, chunk.1, 0)?;
            Ok(*chunk)
        }
    }

    /// # Safety
    ///
    /// Nothing may use the heap's memory, now or later.
    pub unsafe fn destroy(&self, device: &ash::Device) {
        for &(buffer, memory) in &self.chunks {
            // SAFETY: each handle is null or the heap's own.
            unsafe {
                device.destroy_buffer(buffer, None);
                device.free_memory(memory, None);
            }
        }
    }
}

impl Device {
    /// A new buffer of `size` bytes.
    pub fn buffer(&mut self, size: u64) -> Result<Buffer> {
        within(size, self.info.memory, "bytes in a buffer")?;
        let (rounded, free) = (block_size(size), self.heap.free.clone());
        let reused = free
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get_mut(&rounded)
            .and_then(Vec::pop);
        let block = reused.map_or_else(|| self.heap.new_block(&self.raw, rounded), Ok)?;
        Ok(Buffer { device: self.id, block, size, free })
    }
}
