//! What can go wrong.

use std::fmt;

use ash::vk;

/// Why a device cannot be had, or cannot do something. It reads as a message for people.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Error(pub(crate) String);

/// The outcome of a call to Vulkan.
pub type Result<T = ()> = std::result::Result<T, Error>;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl From<vk::Result> for Error {
    fn from(code: vk::Result) -> Self {
        Self(match code {
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => "the device is out of memory".into(),
            vk::Result::ERROR_OUT_OF_HOST_MEMORY => "the Vulkan driver is out of memory".into(),
            vk::Result::ERROR_DEVICE_LOST => {
                "the device was lost: a kernel may have gone out of bounds, or run too long".into()
            }
            _ => format!("the Vulkan driver failed with VK_{code:?}"),
        })
    }
}

/// Fails if `what` takes `amount`, and the device allows less.
pub(crate) fn within(amount: u64, most: u64, what: impl fmt::Display) -> Result {
    if amount > most {
        return Err(Error(format!("{amount} {what} are more than the device's limit of {most}")));
    }
    Ok(())
}
