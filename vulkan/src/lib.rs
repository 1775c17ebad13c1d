//! Runs compute shaders on a Vulkan device. The Vulkan loader is opened at run time, so a program
//! that has this crate also starts on a machine without one.
//!
//! A [`Device`] runs its commands as if in order. They are recorded, and submitted in batches, and
//! only reading a buffer waits for them.
//!
//! ```no_run
//! use tessir_vulkan::Device;
//!
//! let mut device = Device::open(None)?;
//! let (buffer, mut bytes) = (device.buffer(4)?, [0; 4]);
//! device.write(&buffer, 0, b"four")?;
//! device.read(&buffer, 0, &mut bytes)?;
//! assert_eq!(&bytes, b"four");
//! # Ok::<(), tessir_vulkan::Error>(())
//! ```
//!
//! Vulkan trusts a shader to be valid, to fit its bindings and to stay inside its buffers, and so does
//! this crate. Another kind can crash the driver.

#![deny(clippy::undocumented_unsafe_blocks)]

mod batch;
mod commands;
mod device;
mod error;
mod features;
mod info;
mod instance;
mod lavapipe;
mod memory;
mod pipeline;

pub use commands::{Region, Resource};
pub use device::Device;
pub use error::{Error, Result};
pub use info::{DeviceInfo, DeviceKind, DeviceLimits, MatrixProduct};
pub use instance::devices;
pub use lavapipe::Lavapipe;
pub use memory::Buffer;
pub use pipeline::{Pipeline, Shader, Slot};
