//! The ops by which the host gives a device work.
//!
//! Any buffer can be used on either side, and the device runs its work in order. So there is nothing
//! to register and nothing to wait for.

use super::{Datum, Host, Step, fault, unsupported};
use crate::dialect::gpu;
use crate::passes::lower::Launch;
use crate::run::launch::launch;
use crate::{Op, OpView, Result, Value};

pub fn step_for(name: &str) -> Option<Step> {
    Some(match name {
        "alloc" => |host, op| {
            let (ir, alloc) = (host.ir, gpu::Alloc::wrap(op));
            host.give_token(op).allocate(op, alloc.dynamic_sizes(ir), alloc.symbols(ir))
        },
        "dealloc" => |host, op| {
            let buffer = gpu::Dealloc::wrap(op).memref(host.ir);
            host.give_token(op).view(buffer)?.memory.free()
        },
        "memcpy" => |host, op| {
            let (ir, copy) = (host.ir, gpu::Memcpy::wrap(op));
            host.give_token(op).copy(copy.source(ir), copy.target(ir))
        },
        "memset" => |host, op| fill(host.give_token(op), gpu::Memset::wrap(op)),
        "launch_func" => |host, op| launch_func(host.give_token(op), gpu::LaunchFunc::wrap(op)),
        "wait" | "host_register" | "host_unregister" => |host, op| {
            host.give_token(op);
            Ok(())
        },
        "set_default_device" => |host, op| match host.index(op.operand(host.ir, 0))? {
            0 => Ok(()),
            other => {
                Err(fault(format_args!("asks for device {other}, but a program has only one")))
            }
        },
        _ => return None,
    })
}

impl Host<'_> {
    /// Makes the last result of `op` a token. One that has no token then gets its own result.
    fn give_token(&mut self, op: Op) -> &mut Self {
        if let Some(last) = op.results(self.ir).next_back() {
            self.values.insert(last, Datum::Token);
        }
        self
    }
}

fn fill(host: &mut Host<'_>, op: gpu::Memset) -> Result {
    let (view, value) = (host.view(op.target(host.ir))?, host.get(op.value(host.ir)).clone());
    let starts = view.starts()?;
    view.prepare_to_overwrite()?;
    view.memory.write(&mut host.state.device, |bytes| {
        starts.for_each(|at| view.element.write(bytes, at, &value))
    })
}

fn launch_func(host: &mut Host<'_>, op: gpu::LaunchFunc) -> Result {
    let ir = host.ir;
    let kernel = host.symbols.resolve(ir, op.kernel(ir)).and_then(|it| it.cast::<gpu::Func>(ir));
    let kernel = kernel.ok_or_else(|| fault("names a kernel that is no 'gpu.func'"))?;
    if op.cluster(ir).is_some() {
        return Err(fault("has clusters, which Vulkan does not"));
    }
    if op.queue(ir).is_some() {
        return Err(unsupported());
    }
    let size = |value: Value| {
        let size = host.index(value)?;
        u32::try_from(size)
            .map_err(|_| fault(format_args!("has the size {size}, which is out of range")))
    };
    let sizes = |[x, y, z]: [Value; 3]| -> Result<_> { Ok([size(x)?, size(y)?, size(z)?]) };
    let (grid, workgroup_size) = (sizes(op.grid(ir))?, sizes(op.block_size(ir))?);
    if grid.contains(&0) || workgroup_size.contains(&0) {
        return Ok(());
    }
    let dynamic_memory = op.shared_memory_size(ir).map_or(Ok(0), size)?;
    let arguments = host.all(op.arguments(ir));
    launch(ir, host.state, kernel, (grid, Launch { workgroup_size, dynamic_memory }), &arguments)
}
