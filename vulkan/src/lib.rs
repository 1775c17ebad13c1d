//! Runs compute shaders on lavapipe, Mesa's Vulkan driver for the CPU, for Tessir's tests.
//!
//! Vulkan trusts a shader to be valid and to stay inside its buffers. A test that gives it another
//! kind can crash.

mod dispatch;

use std::error::Error;

use ash::{Device, Entry, Instance, vk};

/// The outcome of a call to Vulkan.
pub type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// The lavapipe device.
pub struct Lavapipe {
    device: Device,
    /// A memory type that the host can map and need not flush.
    memory_type: u32,
    instance: Instance,
    /// Keeps the loader's library open.
    _entry: Entry,
}

impl Lavapipe {
    /// Loads the Vulkan loader into this process, and opens its device for the CPU.
    pub fn open() -> Result<Self> {
        // SAFETY: each create info outlives its call, and each handle comes from the call before.
        unsafe {
            let entry = Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = entry.create_instance(&info, None)?;
            let is_cpu = |&device: &_| {
                instance.get_physical_device_properties(device).device_type
                    == vk::PhysicalDeviceType::CPU
            };
            let physical = instance.enumerate_physical_devices()?.into_iter().find(is_cpu);
            let physical = physical.ok_or("lavapipe is missing: install mesa-vulkan-drivers")?;

            let mappable =
                vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory = instance.get_physical_device_memory_properties(physical);
            let mut types = memory.memory_types_as_slice().iter();
            let memory_type = types.position(|it| it.property_flags.contains(mappable));
            let memory_type = memory_type.ok_or("the device has no mappable memory")? as u32;

            // Lavapipe has one family of queues, which does everything.
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let mut since_1_1 = vk::PhysicalDeviceVulkan11Features::default();
            let mut since_1_2 = vk::PhysicalDeviceVulkan12Features::default();
            let mut features = vk::PhysicalDeviceFeatures2::default()
                .push_next(&mut since_1_1)
                .push_next(&mut since_1_2);
            instance.get_physical_device_features2(physical, &mut features);
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .push_next(&mut features);
            let device = instance.create_device(physical, &info, None)?;
            Ok(Self { device, memory_type, instance, _entry: entry })
        }
    }

    /// Runs `workgroups` of the entry point `entry` of `shader`, and waits for them.
    ///
    /// `buffers` are the storage buffers of descriptor set 0, by binding. None can be empty.
    pub fn run(
        &mut self,
        shader: &[u32],
        entry: &str,
        workgroups: [u32; 3],
        buffers: &mut [Vec<u32>],
    ) -> Result<()> {
        dispatch::Dispatch::new(self).run(
            shader,
            &std::ffi::CString::new(entry)?,
            workgroups,
            buffers,
        )
    }
}

impl Drop for Lavapipe {
    fn drop(&mut self) {
        // SAFETY: a dispatch borrows the device, so each has ended and destroyed its objects.
        unsafe {
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
