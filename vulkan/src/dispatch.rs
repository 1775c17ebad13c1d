//! The Vulkan objects of one run of a shader.

use std::ffi::CStr;
use std::{ptr, slice};

use ash::vk;

use crate::{Lavapipe, Result};

const STORAGE: vk::DescriptorType = vk::DescriptorType::STORAGE_BUFFER;
const COMPUTE: vk::PipelineBindPoint = vk::PipelineBindPoint::COMPUTE;

/// Owns each object from when it is made. Those not yet made are null, which can be destroyed too.
pub(crate) struct Dispatch<'a> {
    gpu: &'a Lavapipe,
    buffers: Vec<vk::Buffer>,
    memories: Vec<vk::DeviceMemory>,
    shader: vk::ShaderModule,
    set_layout: vk::DescriptorSetLayout,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
    descriptors: vk::DescriptorPool,
    commands: vk::CommandPool,
}

impl<'a> Dispatch<'a> {
    pub fn new(gpu: &'a Lavapipe) -> Self {
        let (buffers, memories, shader, set_layout, layout, pipeline, descriptors, commands) =
            Default::default();
        Self { gpu, buffers, memories, shader, set_layout, layout, pipeline, descriptors, commands }
    }

    pub fn run(
        mut self,
        shader: &[u32],
        entry: &CStr,
        workgroups: [u32; 3],
        data: &mut [Vec<u32>],
    ) -> Result<()> {
        let mapped = data.iter().map(|words| self.add_buffer(words)).collect::<Result<Vec<_>>>()?;
        self.make_pipeline(shader, entry)?;
        let set = self.bind_buffers()?;
        self.submit(set, workgroups)?;
        for (words, start) in data.iter_mut().zip(mapped) {
            // SAFETY: the memory is still mapped, has this many words, and the device is idle.
            unsafe { ptr::copy_nonoverlapping(start, words.as_mut_ptr(), words.len()) };
        }
        Ok(())
    }

    /// Makes a buffer that holds `words`, and returns where it is mapped.
    fn add_buffer(&mut self, words: &[u32]) -> Result<*const u32> {
        let device = &self.gpu.device;
        let info = vk::BufferCreateInfo::default()
            .size(size_of_val(words) as u64)
            .usage(vk::BufferUsageFlags::STORAGE_BUFFER);
        // SAFETY: the memory is mappable, and at least as large as the buffer and so as `words`.
        unsafe {
            let buffer = device.create_buffer(&info, None)?;
            self.buffers.push(buffer);
            let size = device.get_buffer_memory_requirements(buffer).size;
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(size)
                .memory_type_index(self.gpu.memory_type);
            let memory = device.allocate_memory(&info, None)?;
            self.memories.push(memory);
            device.bind_buffer_memory(buffer, memory, 0)?;
            let start = device.map_memory(memory, 0, size, Default::default())?.cast::<u32>();
            ptr::copy_nonoverlapping(words.as_ptr(), start, words.len());
            Ok(start)
        }
    }

    fn make_pipeline(&mut self, shader: &[u32], entry: &CStr) -> Result<()> {
        let (device, stage) = (&self.gpu.device, vk::ShaderStageFlags::COMPUTE);
        let binding = vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(STORAGE)
            .descriptor_count(1)
            .stage_flags(stage);
        let bindings: Vec<_> =
            (0..self.buffers.len() as u32).map(|at| binding.binding(at)).collect();
        // SAFETY: each create info outlives its call, and names only objects of this dispatch.
        unsafe {
            let info = vk::ShaderModuleCreateInfo::default().code(shader);
            self.shader = device.create_shader_module(&info, None)?;
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            self.set_layout = device.create_descriptor_set_layout(&info, None)?;
            let info = vk::PipelineLayoutCreateInfo::default()
                .set_layouts(slice::from_ref(&self.set_layout));
            self.layout = device.create_pipeline_layout(&info, None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(stage)
                .module(self.shader)
                .name(entry);
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.layout);
            let pipelines = device.create_compute_pipelines(Default::default(), &[info], None);
            self.pipeline = pipelines.map_err(|(_, error)| error)?[0];
        }
        Ok(())
    }

    fn bind_buffers(&mut self) -> Result<vk::DescriptorSet> {
        let device = &self.gpu.device;
        let sizes =
            [vk::DescriptorPoolSize { ty: STORAGE, descriptor_count: self.buffers.len() as u32 }];
        // SAFETY: the pool has room for the one set, whose layout has a binding for each buffer.
        unsafe {
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            self.descriptors = device.create_descriptor_pool(&info, None)?;
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(self.descriptors)
                .set_layouts(slice::from_ref(&self.set_layout));
            let set = device.allocate_descriptor_sets(&info)?[0];
            for (binding, &buffer) in (0..).zip(&self.buffers) {
                let whole = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding);
                device.update_descriptor_sets(
                    &[write.descriptor_type(STORAGE).buffer_info(&whole)],
                    &[],
                );
            }
            Ok(set)
        }
    }

    fn submit(&mut self, set: vk::DescriptorSet, [x, y, z]: [u32; 3]) -> Result<()> {
        let device = &self.gpu.device;
        let to_host = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        let (shader, host) = (vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST);
        // SAFETY: `Lavapipe::run` has the device to itself, and the queue is idle before it returns.
        unsafe {
            self.commands = device.create_command_pool(&Default::default(), None)?;
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(self.commands)
                .command_buffer_count(1);
            let list = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(list, &Default::default())?;
            device.cmd_bind_pipeline(list, COMPUTE, self.pipeline);
            device.cmd_bind_descriptor_sets(list, COMPUTE, self.layout, 0, &[set], &[]);
            device.cmd_dispatch(list, x, y, z);
            device.cmd_pipeline_barrier(
                list,
                shader,
                host,
                Default::default(),
                &[to_host],
                &[],
                &[],
            );
            device.end_command_buffer(list)?;
            let (queue, lists) = (device.get_device_queue(0, 0), [list]);
            device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&lists)],
                vk::Fence::null(),
            )?;
            Ok(device.queue_wait_idle(queue)?)
        }
    }
}

impl Drop for Dispatch<'_> {
    fn drop(&mut self) {
        let device = &self.gpu.device;
        // SAFETY: the queue is idle, and each handle is null or is this dispatch's own.
        unsafe {
            device.destroy_command_pool(self.commands, None);
            device.destroy_descriptor_pool(self.descriptors, None);
            device.destroy_pipeline(self.pipeline, None);
            device.destroy_pipeline_layout(self.layout, None);
            device.destroy_descriptor_set_layout(self.set_layout, None);
            device.destroy_shader_module(self.shader, None);
            self.buffers.iter().for_each(|&buffer| device.destroy_buffer(buffer, None));
            self.memories.iter().for_each(|&memory| device.free_memory(memory, None));
        }
    }
}
