//! An open device, which owns every object that is made on it.

use std::ffi::c_char;
use std::sync::atomic::{AtomicU64, Ordering};

use ash::vk;

use crate::batch::Batches;
use crate::commands::Hazards;
use crate::instance::{Candidate, Instance};
use crate::memory::Heap;
use crate::pipeline::PipelineObjects;
use crate::{DeviceInfo, Error, Result};

/// A device and one queue of it.
pub struct Device {
    pub(crate) raw: ash::Device,
    /// Tells the buffers and pipelines of this device from those of any other.
    pub(crate) id: u64,
    pub(crate) info: DeviceInfo,
    pub(crate) heap: Heap,
    pub(crate) pipelines: Vec<PipelineObjects>,
    pub(crate) batches: Batches,
    pub(crate) hazards: Hazards,
    _instance: Instance,
}

impl Device {
    /// Opens a device: the one at this position among the [`devices`](crate::devices), or the first
    /// whose name has this text in any case, or without either the one that is likely to be fastest.
    pub fn open(choice: Option<&str>) -> Result<Self> {
        Self::open_by(|all| {
            let Some(choice) = choice else {
                return Ok((0..all.len()).min_by_key(|&at| all[at].kind).unwrap_or(0));
            };
            let is_named =
                |it: &&DeviceInfo| it.name.to_lowercase().contains(&choice.to_lowercase());
            let position = choice.parse().ok().filter(|&at: &usize| at < all.len());
            // A single digit is in too many names.
            let is_name = choice.len() > 1 || !choice.starts_with(|it: char| it.is_ascii_digit());
            position.or_else(|| all.iter().position(|it| is_name && is_named(it))).ok_or_else(
                || {
                    let list = all.iter().enumerate().map(|(at, it)| format!("{at} ({})", it.name));
                    let list = list.collect::<Vec<_>>().join(", ");
                    Error(format!("there is no device '{choice}'; the devices are: {list}"))
                },
            )
        })
    }

    pub(crate) fn open_by(choose: impl FnOnce(&[&DeviceInfo]) -> Result<usize>) -> Result<Self> {
        static OPENED: AtomicU64 = AtomicU64::new(0);

        let instance = Instance::new()?;
        let mut candidates = instance.candidates()?;
        let chosen = choose(&candidates.iter().map(|it| &it.info).collect::<Vec<_>>())?;
        let Candidate { raw: physical, queue_family, mut features, info } =
            candidates.swap_remove(chosen);

        let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family);
        let queues = [queue.queue_priorities(&[1.0])];
        let extensions: Vec<*const c_char> =
            features.extensions.iter().map(|it| it.as_ptr()).collect();
        let mut chain = features.chain();
        let create = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .push_next(&mut chain);
        // SAFETY: the device has this family of queues, these extensions and these features.
        let (raw, queue, memory) = unsafe {
            let raw = instance.raw.create_device(physical, &create, None)?;
            let queue = raw.get_device_queue(queue_family, 0);
            (raw, queue, instance.raw.get_physical_device_memory_properties(physical))
        };
        Ok(Self {
            raw,
            id: OPENED.fetch_add(1, Ordering::Relaxed),
            info,
            heap: Heap::new(memory),
            pipelines: Vec::new(),
            batches: Batches::new(queue, queue_family),
            hazards: Hazards::default(),
            _instance: instance,
        })
    }

    /// What the device is, and what it allows.
    pub fn info(&self) -> &DeviceInfo {
        &self.info
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: once the device is idle or lost, nothing uses its objects, and no handle outside
        // it can be used without it.
        unsafe {
            _ = self.raw.device_wait_idle();
            self.batches.destroy(&self.raw);
            for pipeline in &self.pipelines {
                pipeline.destroy(&self.raw);
            }
            self.heap.destroy(&self.raw);
            self.raw.destroy_device(None);
        }
    }
}
