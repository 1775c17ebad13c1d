//! Launching a grid of workgroups.

use tessir_dialect::Mixed::{self, Static};
use tessir_dialect::gpu;
use tessir_engine::{Builder, Enum, Type, Value, Values};

use crate::gpu::{Grid, MAX_WORKGROUPS, Workgroup, index};
use crate::route::code::{coordinates, for_each, total};

/// Makes a launch that runs `body` in a workgroup for each point of a box. The host and the kernel
/// each compute its sizes with `sizes`, so that those need not be passed.
pub fn for_each_workgroup<const N: usize>(
    b: &mut Builder<'_>,
    sizes: impl Fn(&mut Builder<'_>) -> [Mixed; N],
    threads: i64,
    body: impl FnOnce(&mut Builder<'_>, Workgroup, [Mixed; N]),
) {
    let wanted = sizes(b);
    let wanted = total(b, &wanted);
    let count = index::min(b, wanted, Static(MAX_WORKGROUPS));
    let (workgroup, grid) = Grid::launch(b, count, threads);

    let b = &mut b.at(grid.inside);
    let sizes = sizes(b);
    let run = |b: &mut Builder<'_>, number| {
        let own = coordinates(b, number, &sizes);
        body(b, workgroup, std::array::from_fn(|dim| own[dim]));
    };
    if count == wanted {
        return run(b, grid.position);
    }
    let end = total(b, &sizes);
    for_each(b, [grid.position, end, grid.size], &[], |b, number, _| {
        run(b, number);
        // The next trip writes the workgroup's memory again.
        gpu::Barrier::build(b);
        Values::new()
    });
}

/// A new buffer in the memory of the workgroup.
pub fn shared_buffer(
    b: &mut Builder<'_>,
    workgroup: Workgroup,
    shape: &[i64],
    element: Type,
) -> Value {
    let space = gpu::AddressSpace::Workgroup.to_attr(b);
    let ty = Type::memref(b, shape, element, None, Some(space)).expect("it holds numbers");
    workgroup.launch.add_workgroup_attribution(b, ty)
}
