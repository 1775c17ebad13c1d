//! The device of a program, which is opened only if a kernel needs it.

use tessir_vulkan::{Device, DeviceInfo};

use super::fault;
use crate::Result;

/// The Vulkan devices that can run kernels. If there are none, the error says how to get one.
pub fn devices() -> Result<Vec<DeviceInfo>> {
    tessir_vulkan::devices().map_err(fault)
}

pub struct LazyDevice {
    choice: Option<String>,
    device: Option<Device>,
}

impl LazyDevice {
    pub fn new(choice: Option<String>) -> Self {
        Self { choice, device: None }
    }

    pub fn get(&mut self) -> Result<&mut Device> {
        match &mut self.device {
            Some(device) => Ok(device),
            none => Ok(none.insert(Device::open(self.choice.as_deref()).map_err(fault)?)),
        }
    }

    /// The description of the device, if it is open.
    pub fn info(&self) -> Option<&DeviceInfo> {
        self.device.as_ref().map(Device::info)
    }

    /// Waits until the device is idle.
    pub fn finish(&mut self) -> Result {
        self.device.as_mut().map_or(Ok(()), Device::finish).map_err(fault)
    }
}
