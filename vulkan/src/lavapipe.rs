//! Running a shader once on the CPU, as a test does.

use crate::{Device, DeviceKind, Error, Resource, Result, Shader, Slot};

/// Lavapipe, Mesa's Vulkan driver for the CPU.
pub struct Lavapipe(Device);

impl Lavapipe {
    /// Opens the device that is the CPU.
    pub fn open() -> Result<Self> {
        let missing = || Error("lavapipe is missing: install mesa-vulkan-drivers".into());
        Device::open_by(|all| {
            all.iter().position(|it| it.kind == DeviceKind::Cpu).ok_or_else(missing)
        })
        .map(Self)
    }

    /// Runs `workgroups` of the entry point `entry` of a shader, and waits for them.
    ///
    /// `buffers` are the storage buffers of descriptor set 0, by binding. None can be empty.
    pub fn run(
        &mut self,
        words: &[u32],
        entry: &str,
        workgroups: [u32; 3],
        buffers: &mut [Vec<u32>],
    ) -> Result {
        let device = &mut self.0;
        let slots: Vec<Slot> = (0..buffers.len() as u32)
            .map(|binding| Slot { set: 0, binding, is_uniform: false })
            .collect();
        let shader =
            Shader { words, entry, slots: &slots, push_constant_bytes: 0, subgroup_size: None };
        let (pipeline, mut copies) = (device.pipeline(&shader)?, Vec::new());
        for words in &*buffers {
            let bytes: Vec<u8> = words.iter().flat_map(|it| it.to_ne_bytes()).collect();
            let buffer = device.buffer(bytes.len() as u64)?;
            device.write(&buffer, 0, &bytes)?;
            copies.push((buffer, bytes));
        }
        let whole = copies.iter().map(|(buffer, _)| Resource::Buffer {
            buffer,
            offset: 0,
            size: buffer.size(),
            is_written: true,
        });
        device.dispatch(pipeline, workgroups, &whole.collect::<Vec<_>>(), &[])?;
        for (words, (buffer, mut bytes)) in buffers.iter_mut().zip(copies) {
            device.read(&buffer, 0, &mut bytes)?;
            *words = bytes.as_chunks().0.iter().map(|&it| u32::from_ne_bytes(it)).collect();
        }
        // A test runs thousands of shaders, each once.
        device.finish()?;
        let objects = device.pipelines.pop().expect("the pipeline is the last");
        // SAFETY: the device is idle, and the one handle of the pipeline goes out of scope.
        unsafe { objects.destroy(&device.raw) };
        Ok(())
    }
}
