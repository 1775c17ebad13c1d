//! What one dialect knows of the devices that another compiles for.

use tessir_engine::AttrInterface;

/// The interface of an attribute that describes a device, so that a `gpu.module` can list it among
/// its targets.
pub struct GpuTarget;

impl AttrInterface for GpuTarget {}
