//! Loading Vulkan, and finding its devices.

use ash::{Entry, khr, vk};

use crate::features::Features;
use crate::{DeviceInfo, Error, Result};

const ADVICE: &str = "Install your GPU's driver, or lavapipe to run on the CPU \
                      (the package mesa-vulkan-drivers on Debian, Ubuntu and Fedora)";

/// The devices that can run kernels, in the driver's order.
pub fn devices() -> Result<Vec<DeviceInfo>> {
    Ok(Instance::new()?.candidates()?.into_iter().map(|it| it.info).collect())
}

pub(crate) struct Instance {
    pub raw: ash::Instance,
    /// It also keeps the loader's library open.
    pub entry: Entry,
}

/// A device that has not been opened.
pub(crate) struct Candidate {
    pub raw: vk::PhysicalDevice,
    pub queue_family: u32,
    pub features: Features,
    pub info: DeviceInfo,
}

impl Instance {
    pub fn new() -> Result<Self> {
        // SAFETY: the library of this name is the system's Vulkan loader.
        let entry = unsafe { Entry::load() };
        let entry = entry.map_err(|why| Error(format!("cannot load Vulkan ({why}). {ADVICE}")))?;
        // SAFETY: the call takes no handle.
        let extensions = unsafe { entry.enumerate_instance_extension_properties(None) }?;

        let application =
            vk::ApplicationInfo::default().engine_name(c"Tessir").api_version(Features::NEWEST);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        let portability = khr::portability_enumeration::NAME;
        let names = [portability.as_ptr()];
        if extensions.iter().any(|it| it.extension_name_as_c_str() == Ok(portability)) {
            let flags = vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
            info = info.enabled_extension_names(&names).flags(flags);
        }
        // SAFETY: all that `info` points to outlives the call.
        match unsafe { entry.create_instance(&info, None) } {
            Ok(raw) => Ok(Self { raw, entry }),
            Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER) => {
                Err(Error(format!("there is no Vulkan driver. {ADVICE}")))
            }
            Err(code) => Err(code.into()),
        }
    }

    /// The devices of Vulkan 1.1 or later that have a queue for compute work. There is at least one.
    pub fn candidates(&self) -> Result<Vec<Candidate>> {
        // SAFETY: the instance is alive.
        let all = match unsafe { self.raw.enumerate_physical_devices() } {
            Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
            all => all?,
        };
        let mut candidates = Vec::new();
        for raw in all {
            // SAFETY: the device is one of this instance.
            let families = unsafe { self.raw.get_physical_device_queue_family_properties(raw) };
            let family =
                families.iter().position(|it| it.queue_flags.contains(vk::QueueFlags::COMPUTE));
            if let Some((family, features)) = family.zip(Features::of(self, raw)?) {
                let info = DeviceInfo::of(self, raw, &features)?;
                candidates.push(Candidate { raw, queue_family: family as u32, features, info });
            }
        }
        if candidates.is_empty() {
            return Err(Error(format!("no device has Vulkan 1.1 or later. {ADVICE}")));
        }
        Ok(candidates)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: a device owns its instance, and is destroyed first.
        unsafe { self.raw.destroy_instance(None) };
    }
}
