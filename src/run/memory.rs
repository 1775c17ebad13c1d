//! The bytes of one allocation, which move between the host and the device only when they must.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tessir_vulkan::Buffer;

use super::device::LazyDevice;
use super::fault;
use crate::Result;

/// A binding can be longer than its memref, by up to this many bytes.
pub const SLACK: usize = 16;

pub struct Memory {
    pub size: usize,
    copies: Mutex<Copies>,
}

/// Each copy that exists is up to date. With neither, nothing has been written.
#[derive(Default)]
struct Copies {
    host: Option<Vec<u8>>,
    device: Option<Arc<Buffer>>,
    is_freed: bool,
}

impl Memory {
    /// Memory that takes no space until it is used.
    pub fn new(size: usize) -> Arc<Self> {
        Arc::new(Self { size, copies: Mutex::default() })
    }

    fn copies(&self) -> Result<MutexGuard<'_, Copies>> {
        let copies = self.copies.lock().unwrap_or_else(PoisonError::into_inner);
        if copies.is_freed { Err(fault("uses a buffer that has been freed")) } else { Ok(copies) }
    }

    pub fn free(&self) -> Result {
        *self.copies()? = Copies { is_freed: true, ..Copies::default() };
        Ok(())
    }

    /// Forgets the bytes, all of which are about to be set.
    pub fn discard(&self) -> Result {
        *self.copies()? = Copies::default();
        Ok(())
    }

    /// Whether the host would have to wait for the device to get at the bytes.
    pub fn is_only_on_device(&self) -> bool {
        self.copies().is_ok_and(|it| it.host.is_none() && it.device.is_some())
    }

    pub fn read<R>(&self, device: &mut LazyDevice, read: impl FnOnce(&[u8]) -> R) -> Result<R> {
        Ok(read(self.copies()?.on_host(self.size, device)?))
    }

    pub fn write<R>(
        &self,
        device: &mut LazyDevice,
        write: impl FnOnce(&mut [u8]) -> R,
    ) -> Result<R> {
        let mut copies = self.copies()?;
        let result = write(copies.on_host(self.size, device)?);
        copies.device = None;
        Ok(result)
    }

    /// The buffer that has the bytes for the next command, which can write them if `is_written`.
    pub fn on_device(&self, device: &mut LazyDevice, is_written: bool) -> Result<Arc<Buffer>> {
        let mut copies = self.copies()?;
        let buffer = match copies.device.clone() {
            Some(buffer) => buffer,
            None => {
                let device = device.get()?;
                let buffer = device.buffer((self.size + SLACK) as u64).map_err(fault)?;
                device
                    .write(&buffer, 0, copies.host.as_deref().unwrap_or_default())
                    .map_err(fault)?;
                copies.device.insert(Arc::new(buffer)).clone()
            }
        };
        if is_written {
            copies.host = None;
        }
        Ok(buffer)
    }
}

impl Copies {
    fn on_host(&mut self, size: usize, device: &mut LazyDevice) -> Result<&mut [u8]> {
        match &mut self.host {
            Some(bytes) => Ok(bytes),
            none => {
                let mut bytes = zeros(size)?;
                if let Some(buffer) = &self.device {
                    device.get()?.read(buffer, 0, &mut bytes).map_err(fault)?;
                }
                Ok(none.insert(bytes))
            }
        }
    }
}

/// Asks for the memory twice, since only the first way can fail, and only the second leaves pages
/// untouched.
pub fn zeros(size: usize) -> Result<Vec<u8>> {
    match Vec::<u8>::new().try_reserve_exact(size) {
        Ok(()) => Ok(vec![0; size]),
        Err(_) => Err(fault(format_args!("needs {size} bytes, which the host does not have"))),
    }
}
