//! What a device can be told to do: copies and dispatches.

use std::collections::HashMap;
use std::slice;

use ash::vk;

use crate::batch::{Batch, Load, PARAMETER_BYTES, TRANSFER_BYTES, order};
use crate::error::within;
use crate::memory::{ALIGNMENT, Block};
use crate::{Buffer, Device, Error, Pipeline, Result, Slot};

/// Some bytes to copy from one buffer to another.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Region {
    /// Where they start in the source.
    pub from: u64,
    /// Where they start in the target.
    pub to: u64,
    /// How many they are.
    pub size: u64,
}

/// What a dispatch has in a [`Slot`].
#[derive(Clone, Copy)]
pub enum Resource<'a> {
    /// Part of a buffer.
    Buffer {
        /// The buffer.
        buffer: &'a Buffer,
        /// Where the part starts: at a multiple of the device's [alignment](crate::DeviceLimits).
        offset: u64,
        /// How many bytes it has, which is not 0.
        size: u64,
        /// Whether the shader may write it.
        is_written: bool,
    },
    /// A few bytes, and not none, that the shader only reads.
    Bytes(&'a [u8]),
}

/// The blocks that commands have used since the last barrier, and whether each has been written.
/// Commands that do not depend on each other get no barrier between them, and can run at once.
#[derive(Default)]
pub(crate) struct Hazards(HashMap<Block, bool>);

impl Hazards {
    /// Notes what the next command uses, and puts a barrier before it if it needs one.
    fn guard(&mut self, device: &ash::Device, batch: &Batch, uses: &[(Block, bool)]) {
        if uses
            .iter()
            .any(|(block, writes)| self.0.get(block).is_some_and(|&written| written || *writes))
        {
            // SAFETY: a batch is lent only while it is being recorded.
            unsafe { order(device, batch.commands) };
            self.0.clear();
        }
        for &(block, writes) in uses {
            *self.0.entry(block).or_default() |= writes;
        }
    }
}

/// Each command panics if it is given a buffer or a pipeline of another device, or bytes that are
/// outside their buffer.
impl Device {
    /// Sets the bytes of `buffer` from `offset` on.
    pub fn write(&mut self, buffer: &Buffer, offset: u64, bytes: &[u8]) -> Result {
        let mut to = self.locate(buffer, offset, bytes.len() as u64);
        for part in bytes.chunks(TRANSFER_BYTES as usize) {
            let size = part.len() as u64;
            let load = Load { transfer_bytes: size, ..Load::default() };
            let batch = self.batches.with_room(&self.raw, &mut self.heap, load)?;
            self.hazards.guard(&self.raw, batch, &[(buffer.block, true)]);
            let (from, staged) = batch.add_transfer(part.len());
            staged.copy_from_slice(part);
            let region = vk::BufferCopy { src_offset: from.offset, dst_offset: to, size };
            // SAFETY: the batch is being recorded, and the region is inside both buffers.
            unsafe {
                self.raw.cmd_copy_buffer(batch.commands, from.chunk, buffer.block.chunk, &[region])
            };
            to += size;
        }
        Ok(())
    }

    /// Waits for all commands, and gets the bytes of `buffer` from `offset` on.
    pub fn read(&mut self, buffer: &Buffer, offset: u64, bytes: &mut [u8]) -> Result {
        let mut from = self.locate(buffer, offset, bytes.len() as u64);
        for part in bytes.chunks_mut(TRANSFER_BYTES as usize) {
            let size = part.len() as u64;
            let load = Load { transfer_bytes: size, ..Load::default() };
            let batch = self.batches.with_room(&self.raw, &mut self.heap, load)?;
            self.hazards.guard(&self.raw, batch, &[(buffer.block, false)]);
            let (to, _) = batch.add_transfer(part.len());
            let region = vk::BufferCopy { src_offset: from, dst_offset: to.offset, size };
            // SAFETY: the batch is being recorded, and the region is inside both buffers.
            unsafe {
                self.raw.cmd_copy_buffer(batch.commands, buffer.block.chunk, to.chunk, &[region])
            };
            let batch = self.batches.finish(&self.raw)?.expect("a batch has been recorded");
            part.copy_from_slice(&batch.staged()[to.offset as usize..][..part.len()]);
            from += size;
        }
        Ok(())
    }

    /// Copies regions of `source` to another buffer, where they do not overlap.
    pub fn copy(&mut self, source: &Buffer, target: &Buffer, regions: &[Region]) -> Result {
        assert!(source.block != target.block, "a buffer cannot be copied to itself");
        let place = |&Region { from, to, size }: &Region| vk::BufferCopy {
            src_offset: self.locate(source, from, size),
            dst_offset: self.locate(target, to, size),
            size,
        };
        let regions: Vec<_> = regions.iter().filter(|it| it.size > 0).map(place).collect();
        if !regions.is_empty() {
            let batch = self.batches.with_room(&self.raw, &mut self.heap, Load::default())?;
            self.hazards.guard(&self.raw, batch, &[(source.block, false), (target.block, true)]);
            // SAFETY: the batch is being recorded, and each region is inside two distinct blocks.
            unsafe {
                self.raw.cmd_copy_buffer(
                    batch.commands,
                    source.block.chunk,
                    target.block.chunk,
                    &regions,
                )
            };
        }
        Ok(())
    }

    /// Runs a grid of workgroups, with a resource for each slot of the shader and its push constants.
    pub fn dispatch(
        &mut self,
        pipeline: Pipeline,
        workgroups: [u32; 3],
        resources: &[Resource<'_>],
        push_constants: &[u8],
    ) -> Result {
        let load = self.check_dispatch(pipeline, workgroups, resources)?;
        let objects = &self.pipelines[pipeline.position];
        assert_eq!(push_constants.len(), objects.push_constant_bytes as usize, "of push constants");
        let (device, batch) = (&self.raw, self.batches.with_room(&self.raw, &mut self.heap, load)?);
        batch.used.dispatches += load.dispatches;
        batch.used.descriptors += load.descriptors;

        let (mut uses, mut ranges) = (Vec::new(), Vec::new());
        for &resource in resources {
            let (block, offset, range) = match resource {
                Resource::Buffer { buffer, offset, size, is_written } => {
                    uses.push((buffer.block, is_written));
                    (buffer.block, offset, size)
                }
                Resource::Bytes(bytes) => (batch.add_parameter(bytes), 0, bytes.len() as u64),
            };
            ranges.push(vk::DescriptorBufferInfo {
                buffer: block.chunk,
                offset: block.offset + offset,
                range,
            });
        }
        self.hazards.guard(device, batch, &uses);

        let (commands, compute, [x, y, z]) =
            (batch.commands, vk::PipelineBindPoint::COMPUTE, workgroups);
        // SAFETY: the batch is being recorded, and its pool has room for the sets. Each slot of the
        // layout gets an aligned range inside a buffer, and all is within the device's limits.
        unsafe {
            device.cmd_bind_pipeline(commands, compute, objects.raw);
            if !objects.set_layouts.is_empty() {
                let info = vk::DescriptorSetAllocateInfo::default()
                    .descriptor_pool(batch.descriptors)
                    .set_layouts(&objects.set_layouts);
                let sets = device.allocate_descriptor_sets(&info)?;
                let writes = objects.slots.iter().zip(&ranges).map(|(slot, range)| {
                    vk::WriteDescriptorSet::default()
                        .dst_set(sets[slot.set as usize])
                        .dst_binding(slot.binding)
                        .descriptor_type(slot.descriptor_type())
                        .buffer_info(slice::from_ref(range))
                });
                device.update_descriptor_sets(&writes.collect::<Vec<_>>(), &[]);
                device.cmd_bind_descriptor_sets(commands, compute, objects.layout, 0, &sets, &[]);
            }
            if !push_constants.is_empty() {
                let stage = vk::ShaderStageFlags::COMPUTE;
                device.cmd_push_constants(commands, objects.layout, stage, 0, push_constants);
            }
            device.cmd_dispatch(commands, x, y, z);
        }
        Ok(())
    }

    /// Waits for all commands.
    pub fn finish(&mut self) -> Result {
        self.batches.finish(&self.raw)?;
        // Each batch starts with a barrier.
        self.hazards.0.clear();
        Ok(())
    }

    /// Where `size` bytes of a buffer are in its chunk.
    fn locate(&self, buffer: &Buffer, offset: u64, size: u64) -> u64 {
        assert!(buffer.device == self.id, "the buffer is of another device");
        assert!(
            offset.checked_add(size).is_some_and(|end| end <= buffer.size()),
            "the bytes are outside the buffer"
        );
        buffer.block.offset + offset
    }

    /// What a dispatch takes of a batch, if the device allows it.
    fn check_dispatch(
        &self,
        pipeline: Pipeline,
        workgroups: [u32; 3],
        resources: &[Resource<'_>],
    ) -> Result<Load> {
        assert!(pipeline.device == self.id, "the pipeline is of another device");
        let (limits, objects) = (&self.info.limits, &self.pipelines[pipeline.position]);
        assert_eq!(resources.len(), objects.slots.len(), "each slot takes one resource");
        for ((count, most), axis) in
            workgroups.into_iter().zip(limits.workgroups).zip(["x", "y", "z"])
        {
            within(count.into(), most.into(), format_args!("workgroups along {axis}"))?;
        }
        let descriptors = resources.len().max(objects.set_layouts.len()) as u32;
        let mut load = Load { dispatches: 1, descriptors, ..Load::default() };
        for (&resource, &Slot { is_uniform, .. }) in resources.iter().zip(&objects.slots) {
            let size = match resource {
                Resource::Buffer { buffer, offset, size, .. } => {
                    if !self.locate(buffer, offset, size).is_multiple_of(limits.alignment) {
                        let alignment = limits.alignment;
                        return Err(Error(format!(
                            "a binding starts at byte {offset} of its buffer, and not at a multiple of {alignment}"
                        )));
                    }
                    size
                }
                Resource::Bytes(bytes) => {
                    load.parameter_bytes += (bytes.len() as u64).next_multiple_of(ALIGNMENT);
                    bytes.len() as u64
                }
            };
            assert!(size > 0, "Vulkan cannot bind no bytes");
            let most = if is_uniform { limits.uniform_bytes } else { limits.storage_bytes };
            within(size, most.into(), "bytes in a binding")?;
        }
        within(load.parameter_bytes, PARAMETER_BYTES, "bytes of values")?;
        Ok(load)
    }
}
