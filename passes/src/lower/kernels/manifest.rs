//! What a host must know to run the kernels of a binary.

use serde_json::{Value as Json, json};
use tessir_dialect::spirv;
use tessir_engine::{Error, Ir, Op, Result};

/// The entry points of one binary, with their bindings, sizes and workgroups.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Manifest {
    /// How many bytes an `index` takes: 4 or 8.
    pub index_bytes: u32,
    /// The capabilities that the binary declares.
    pub capabilities: Vec<String>,
    /// The extensions that the binary declares.
    pub extensions: Vec<String>,
    /// In the order of the text.
    pub entry_points: Vec<EntryPoint>,
}

/// One kernel, for one size of workgroup.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name in the binary: the kernel's, with a suffix if an earlier one has taken that.
    pub name: String,
    /// The name of the kernel's `gpu.module`.
    pub module: String,
    /// The name of the kernel.
    pub kernel: String,
    /// The threads of a workgroup along each axis. Only OpenCL can leave that to the launch.
    pub workgroup_size: Option<[u32; 3]>,
    /// The size of subgroup that the kernel asks for. A Vulkan host must require it of the pipeline.
    pub subgroup_size: Option<u32>,
    /// The bytes of memory that a workgroup shares.
    pub workgroup_memory: u64,
    /// One for each argument of the kernel.
    pub arguments: Vec<Argument>,
    /// The buffer of sizes, if the kernel reads one.
    pub sizes: Option<Sizes>,
}

/// An argument of a kernel.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Argument {
    /// Its type, as it is written.
    pub ty: String,
    /// How the host passes it.
    pub passing: Passing,
    /// How many bits an element of a memref takes, or else the whole value, with any padding.
    pub element_bits: u64,
    /// The sizes of a memref, with `None` for a `?`. Any other value has none.
    pub shape: Vec<Option<u64>>,
    /// Whether the kernel may read it.
    pub is_read: bool,
    /// Whether the kernel may write it.
    pub is_written: bool,
}

/// How a host passes an argument.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Passing {
    /// As a storage buffer. A scalar or a vector is at its start.
    ///
    /// A memref is bound from the start of its memory, so before its offset, to the end of its last
    /// element, rounded up to 4 bytes. Without [`Sizes`], a kernel can take a size from that length.
    /// Vulkan cannot bind no bytes, so bind one for a memref without elements.
    StorageBuffer(Binding),
    /// As a uniform buffer, of a multiple of 16 bytes.
    UniformBuffer(Binding),
    /// As a combined image and sampler.
    Image(Binding),
    /// As the push constants, from offset 0.
    PushConstants,
    /// As the parameter of an OpenCL kernel at this position.
    Parameter(u32),
}

/// A place in a descriptor set.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Binding {
    /// The number of the set.
    pub set: u32,
    /// The number in the set.
    pub binding: u32,
}

/// The buffer that has an `index` for each `?` in the types of a kernel's arguments, in the order in
/// which they are written.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Sizes {
    /// How the host passes it.
    pub passing: Passing,
    /// For each `index`, the position of an argument and what the number says of it.
    pub entries: Vec<(usize, Extent)>,
}

/// One of the numbers that place the elements of a memref. All count elements.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Extent {
    /// The size of this dimension.
    Size(usize),
    /// The stride of this dimension.
    Stride(usize),
    /// Where the first element is, from the start of what is bound.
    Offset,
}

impl Manifest {
    /// The attribute of a `spirv.module` in which the pass's option `manifest` leaves the JSON.
    pub(super) const ATTRIBUTE: &str = "tessir.manifest";

    /// The JSON that the pass's option `manifest` has left in the one `spirv.module` of `root`.
    pub fn json_in(ir: &Ir, root: Op) -> Result<&[u8]> {
        let json = |op: Op| {
            Some((op, op.cast::<spirv::Module>(ir)?.attr(ir, Self::ATTRIBUTE)?.as_bytes(ir)?))
        };
        let mut all = root.walk(ir).filter_map(json);
        let missing = || {
            Error::unlocated(
                "there is no manifest: run 'lower-to-spirv', with 'manifest' in a pipeline",
            )
        };
        let (_, first) = all.next().ok_or_else(missing)?;
        all.next().map_or(Ok(first), |(second, _)| Err(super::another_target(second, ir)))
    }

    /// The entry point for `@module::@kernel` with workgroups of this size.
    pub fn find(&self, module: &str, kernel: &str, size: [u32; 3]) -> Option<&EntryPoint> {
        self.entry_points.iter().find(|it| {
            it.module == module
                && it.kernel == kernel
                && it.workgroup_size.is_none_or(|own| own == size)
        })
    }

    /// The manifest as JSON, with a final newline.
    pub fn to_json(&self) -> String {
        let manifest = json!({
            "index_bytes": self.index_bytes,
            "capabilities": self.capabilities,
            "extensions": self.extensions,
            "entry_points": Json::from_iter(self.entry_points.iter().map(EntryPoint::to_json)),
        });
        format!("{manifest:#}\n")
    }
}

impl EntryPoint {
    fn to_json(&self) -> Json {
        json!({
            "name": self.name,
            "module": self.module,
            "kernel": self.kernel,
            "workgroup_size": self.workgroup_size,
            "subgroup_size": self.subgroup_size,
            "workgroup_memory": self.workgroup_memory,
            "arguments": Json::from_iter(self.arguments.iter().map(Argument::to_json)),
            "sizes": self.sizes.as_ref().map(Sizes::to_json),
        })
    }
}

impl Argument {
    fn to_json(&self) -> Json {
        let mut argument = self.passing.to_json();
        argument["type"] = json!(self.ty);
        argument["element_bits"] = json!(self.element_bits);
        argument["shape"] = json!(self.shape);
        argument["read"] = json!(self.is_read);
        argument["written"] = json!(self.is_written);
        argument
    }
}

impl Passing {
    fn to_json(self) -> Json {
        let bound = |kind: &str, Binding { set, binding }| json!({"kind": kind, "set": set, "binding": binding});
        match self {
            Self::StorageBuffer(at) => bound("storage_buffer", at),
            Self::UniformBuffer(at) => bound("uniform_buffer", at),
            Self::Image(at) => bound("image", at),
            Self::PushConstants => json!({"kind": "push_constants"}),
            Self::Parameter(position) => json!({"kind": "parameter", "position": position}),
        }
    }
}

impl Sizes {
    fn to_json(&self) -> Json {
        let entry = |&(argument, extent): &(usize, Extent)| match extent {
            Extent::Size(dim) => json!({"argument": argument, "kind": "size", "dimension": dim}),
            Extent::Stride(dim) => {
                json!({"argument": argument, "kind": "stride", "dimension": dim})
            }
            Extent::Offset => json!({"argument": argument, "kind": "offset"}),
        };
        let mut sizes = self.passing.to_json();
        sizes["entries"] = self.entries.iter().map(entry).collect();
        sizes
    }
}
