//! Shaders that the driver has compiled.

use std::ffi::CString;

use ash::vk;

use crate::batch::MAX_DESCRIPTORS;
use crate::error::within;
use crate::{Device, Error, Result};

/// An entry point of a compute shader, and what it takes.
#[derive(Clone, Copy, Debug)]
pub struct Shader<'a> {
    /// A valid SPIR-V binary.
    pub words: &'a [u32],
    /// The name of the entry point.
    pub entry: &'a str,
    /// Its buffers, in the order in which a dispatch gives them.
    pub slots: &'a [Slot],
    /// How many bytes of push constants it has: a multiple of 4.
    pub push_constant_bytes: u32,
    /// How many threads its subgroups must have.
    pub subgroup_size: Option<u32>,
}

/// Where a shader has a buffer.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Slot {
    /// The number of the descriptor set.
    pub set: u32,
    /// The number in that set.
    pub binding: u32,
    /// Whether it is a uniform buffer, and not a storage buffer.
    pub is_uniform: bool,
}

impl Slot {
    pub(crate) fn descriptor_type(self) -> vk::DescriptorType {
        if self.is_uniform {
            vk::DescriptorType::UNIFORM_BUFFER
        } else {
            vk::DescriptorType::STORAGE_BUFFER
        }
    }
}

/// A shader that is ready to run. It lasts as long as its device.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Pipeline {
    pub(crate) device: u64,
    pub(crate) position: usize,
}

/// Those that have not been made are null, which can be destroyed too.
#[derive(Default)]
pub(crate) struct PipelineObjects {
    pub slots: Vec<Slot>,
    pub push_constant_bytes: u32,
    pub set_layouts: Vec<vk::DescriptorSetLayout>,
    pub layout: vk::PipelineLayout,
    pub raw: vk::Pipeline,
}

impl Device {
    /// Has the driver compile a shader.
    pub fn pipeline(&mut self, shader: &Shader<'_>) -> Result<Pipeline> {
        self.check(shader)?;
        let name = CString::new(shader.entry)
            .map_err(|_| Error("an entry point's name has a NUL".into()))?;
        let (device, position) = (&self.raw, self.pipelines.len());
        let Shader { slots, push_constant_bytes, .. } = *shader;
        let objects =
            PipelineObjects { slots: slots.to_vec(), push_constant_bytes, ..Default::default() };
        let objects = self.pipelines.push_mut(objects);
        objects.make_layout(device)?;

        let mut stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .name(&name);
        let mut required = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
        let sizes = &self.info.subgroup_sizes;
        if let Some(size) = shader.subgroup_size.filter(|_| sizes.start() < sizes.end()) {
            required.required_subgroup_size = size;
            stage = stage.push_next(&mut required);
        }
        // SAFETY: the shader is trusted to be valid, and its module is needed only until the
        // pipeline has been made.
        let made = unsafe {
            let module = device.create_shader_module(
                &vk::ShaderModuleCreateInfo::default().code(shader.words),
                None,
            )?;
            let info = vk::ComputePipelineCreateInfo::default()
                .stage(stage.module(module))
                .layout(objects.layout);
            let made = device.create_compute_pipelines(Default::default(), &[info], None);
            device.destroy_shader_module(module, None);
            made
        };
        objects.raw = made.map_err(|(_, code)| code)?[0];
        Ok(Pipeline { device: self.id, position })
    }

    fn check(&self, shader: &Shader<'_>) -> Result {
        let (limits, slots) = (&self.info.limits, shader.slots);
        let uniforms = slots.iter().filter(|it| it.is_uniform).count() as u64;
        let most = |own: u32| own.min(MAX_DESCRIPTORS).into();
        within(slots.len() as u64 - uniforms, most(limits.storage_buffers), "storage buffers")?;
        within(uniforms, most(limits.uniform_buffers), "uniform buffers")?;
        let sets = slots.iter().map(|it| u64::from(it.set) + 1).max().unwrap_or(0);
        within(sets, most(limits.sets), "descriptor sets")?;
        within(
            shader.push_constant_bytes.into(),
            limits.push_constant_bytes.into(),
            "bytes of push constants",
        )?;
        for (position, &Slot { set, binding, .. }) in slots.iter().enumerate() {
            if slots[..position].iter().any(|it| (it.set, it.binding) == (set, binding)) {
                return Err(Error(format!("two buffers are at set {set}, binding {binding}")));
            }
        }
        match shader.subgroup_size {
            Some(size) if !size.is_power_of_two() || !self.info.subgroup_sizes.contains(&size) => {
                Err(Error(format!("the device has no subgroups of {size} threads")))
            }
            _ => Ok(()),
        }
    }
}

impl PipelineObjects {
    fn make_layout(&mut self, device: &ash::Device) -> Result {
        let stage = vk::ShaderStageFlags::COMPUTE;
        let binding =
            vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(stage);
        for set in 0..self.slots.iter().map(|it| it.set + 1).max().unwrap_or(0) {
            let slots = self.slots.iter().filter(|it| it.set == set);
            let bindings: Vec<_> = slots
                .map(|it| binding.binding(it.binding).descriptor_type(it.descriptor_type()))
                .collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            // SAFETY: the bindings differ, and are within the device's limits.
            self.set_layouts.push(unsafe { device.create_descriptor_set_layout(&info, None) }?);
        }
        let pushed = [vk::PushConstantRange {
            stage_flags: stage,
            offset: 0,
            size: self.push_constant_bytes,
        }];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&self.set_layouts)
            .push_constant_ranges(if self.push_constant_bytes > 0 { &pushed } else { &[] });
        // SAFETY: the layouts are of this device, and the push constants are within its limit.
        self.layout = unsafe { device.create_pipeline_layout(&info, None) }?;
        Ok(())
    }

    /// # Safety
    ///
    /// Nothing may use the pipeline, now or later.
    pub unsafe fn destroy(&self, device: &ash::Device) {
        // SAFETY: each handle is null or the pipeline's own.
        unsafe {
            device.destroy_pipeline(self.raw, None);
            device.destroy_pipeline_layout(self.layout, None);
            for &layout in &self.set_layouts {
                device.destroy_descriptor_set_layout(layout, None);
            }
        }
    }
}
