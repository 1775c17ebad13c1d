//! `map-memref-spirv-storage-class`

use hashbrown::HashMap;
use tessir_dialect::gpu::AddressSpace;
use tessir_dialect::spirv::availability::TargetEnv;
use tessir_dialect::spirv::{Capability, StorageClass};
use tessir_engine::{
    Attr, AttrKind, Context, Enum, Error, Flags, Ir, NamedAttr, NamedAttrs, Op, Pass, PassContext,
    PassDef, PassOption, PassOptions, Result, Type, TypeKind, Types, Values, recurse,
};

/// Gives each memref the storage class that its memory space stands for.
pub static MAP_MEMREF_SPIRV_STORAGE_CLASS: PassDef = PassDef {
    title: "MapMemRefStorageClass",
    options: &[CLIENT_API],
    ..PassDef::new(
        "map-memref-spirv-storage-class",
        "Turn the memory spaces of memrefs into SPIR-V storage classes",
        create,
    )
};

const CLIENT_API: PassOption = PassOption {
    name: "client-api",
    default: "vulkan",
    summary: "Whose memory spaces to read if there is no target: vulkan or opencl",
};

fn create(options: &PassOptions) -> Result<Box<dyn Pass>> {
    let asked = match options.get::<String>(CLIENT_API.name)?.as_str() {
        "vulkan" => MemorySpaces::Vulkan,
        "opencl" => MemorySpaces::OpenCl,
        other => {
            let message = format!("invalid client API '{other}': expected vulkan or opencl");
            return Err(Error::unlocated(message));
        }
    };
    Ok(Box::new(move |op: Op, ir: &mut Ir, _: &mut PassContext<'_>| {
        TargetEnv::lookup(op, ir).and_then(|it| MemorySpaces::of(&it)).unwrap_or(asked).map(ir, op)
    }))
}

/// What the numbers of memory spaces mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum MemorySpaces {
    /// What they do to a shader.
    Vulkan,
    /// What they do to a kernel.
    OpenCl,
}

impl MemorySpaces {
    /// Those of `target`, if it takes kernels or shaders.
    pub fn of(target: &TargetEnv) -> Option<Self> {
        let shaders = || target.has(Capability::Shader).then_some(Self::Vulkan);
        target.has(Capability::Kernel).then_some(Self::OpenCl).or_else(shaders)
    }

    /// The storage class for a memory space: the default one, a number, a `#gpu.address_space`, or
    /// a storage class.
    pub fn storage_class(self, cx: &Context, space: Option<Attr>) -> Option<StorageClass> {
        use StorageClass::*;
        let Some(space) = space else {
            return Some(if self == Self::Vulkan { StorageBuffer } else { CrossWorkgroup });
        };
        match AddressSpace::from_attr(cx, space) {
            Some(AddressSpace::Global) => return self.storage_class(cx, None),
            Some(AddressSpace::Workgroup) => return Some(Workgroup),
            Some(AddressSpace::Private) => return Some(Function),
            None => {}
        }
        let Some(number) = space.as_i64(cx) else { return StorageClass::from_attr(cx, space) };
        Some(match (number, self) {
            (1, _) => Generic,
            (3, _) => Workgroup,
            (4, Self::Vulkan) => Uniform,
            (5, _) => Private,
            (6, _) => Function,
            (7, Self::Vulkan) => PushConstant,
            (8, Self::Vulkan) | (4, Self::OpenCl) => UniformConstant,
            (9, Self::Vulkan) => Input,
            (10, Self::Vulkan) => Output,
            (11, Self::Vulkan) => PhysicalStorageBuffer,
            (12, Self::Vulkan) | (7, Self::OpenCl) => Image,
            _ => return None,
        })
    }

    /// Gives each memref in the isolated `op` its storage class, one function in parallel with
    /// another. Fails at an op that has a memref whose memory space stands for none.
    pub fn map(self, ir: &mut Ir, op: Op) -> Result {
        self.map_with(ir, op, &mut Mapped::default(), 0)
    }

    pub(super) fn map_with(self, ir: &mut Ir, root: Op, known: &mut Mapped, depth: u32) -> Result {
        let (ops, nested) = own_and_nested(ir, root);
        let mut mapper = Mapper { spaces: self, known, depth };
        for op in ops {
            mapper.op(ir, op).map_err(|Unmapped(space)| {
                let space = space.display(ir);
                op.error(
                    ir,
                    format!("failed to legalize memory space {space}: it has no storage class"),
                )
            })?;
        }
        let map = |ir: &mut Ir, known: &mut Mapped, op| {
            recurse(depth + 1, || self.map_with(ir, op, known, depth + 1))
        };
        ir.change_in_parallel(&nested, known, map).into_iter().collect()
    }
}

/// `root` and the ops in it, and apart from them the outermost functions and modules in it.
fn own_and_nested(ir: &Ir, root: Op) -> (Vec<Op>, Vec<Op>) {
    let (mut own, mut nested, mut walk) = (vec![root], Vec::new(), root.walk(ir));
    while let Some(op) = walk.next() {
        if op.has(ir, Flags::ISOLATED) && op.has(ir, Flags::SYMBOL) {
            walk.skip_regions();
            nested.push(op);
        } else {
            own.push(op);
        }
    }
    (own, nested)
}

/// What the types and attributes that a worker has met have become.
#[derive(Default)]
pub(super) struct Mapped {
    types: HashMap<(MemorySpaces, Type), Type>,
    attrs: HashMap<(MemorySpaces, Attr), Attr>,
}

/// A memory space that stands for no storage class.
struct Unmapped(Attr);

struct Mapper<'a> {
    spaces: MemorySpaces,
    known: &'a mut Mapped,
    depth: u32,
}

impl Mapper<'_> {
    /// Maps the op's attributes, results and block arguments.
    fn op(&mut self, ir: &mut Ir, op: Op) -> Result<(), Unmapped> {
        for slot in 0..op.def(ir).attributes.len() {
            if let Some(old) = op.stored_attr(ir, slot)
                && let new = self.attr(ir, old)?
                && new != old
            {
                ir.set_declared_attr(op, slot, Some(new));
            }
        }
        if let Some(old) = op.dictionary(ir)
            && let new = self.attr(ir, old)?
            && new != old
        {
            let entries = NamedAttrs::from_slice(new.as_dictionary(ir).unwrap_or_default());
            ir.set_discardable_attrs(op, &entries);
        }
        let blocks = op.regions(ir).flat_map(|region| region.blocks(ir));
        let values = op.results(ir).chain(blocks.flat_map(|block| block.arguments(ir)));
        for value in values.filter(|it| has_parts(ir, it.ty(ir))).collect::<Values>() {
            let new = self.ty(ir, value.ty(ir))?;
            if new != value.ty(ir) {
                ir.set_type(value, new);
            }
        }
        Ok(())
    }

    fn deeper<T: Send>(&mut self, map: impl FnOnce(&mut Self) -> T + Send) -> T {
        self.depth += 1;
        let mapped = recurse(self.depth, || map(self));
        self.depth -= 1;
        mapped
    }

    fn ty(&mut self, cx: &Context, ty: Type) -> Result<Type, Unmapped> {
        if !has_parts(cx, ty) {
            return Ok(ty);
        }
        if let Some(&known) = self.known.types.get(&(self.spaces, ty)) {
            return Ok(known);
        }
        let new = self.deeper(|it| it.rebuild_type(cx, ty))?;
        self.known.types.insert((self.spaces, ty), new);
        Ok(new)
    }

    fn types(&mut self, cx: &Context, types: &[Type]) -> Result<Types, Unmapped> {
        types.iter().map(|&ty| self.ty(cx, ty)).collect()
    }

    fn rebuild_type(&mut self, cx: &Context, ty: Type) -> Result<Type, Unmapped> {
        let mut kind = *ty.kind(cx);
        match kind {
            TypeKind::MemRef { ref mut element, ref mut memory_space, .. }
            | TypeKind::UnrankedMemRef { ref mut element, ref mut memory_space } => {
                let class = self.spaces.storage_class(cx, *memory_space);
                let class = class.ok_or(Unmapped(memory_space.unwrap_or(Attr::UNIT)))?;
                (*element, *memory_space) = (self.ty(cx, *element)?, Some(class.to_attr(cx)));
                Ok(Type::new(cx, kind))
            }
            TypeKind::Function { inputs, results } => {
                Ok(Type::function(cx, &self.types(cx, inputs)?, &self.types(cx, results)?))
            }
            TypeKind::Tuple(types) => Ok(Type::tuple(cx, &self.types(cx, types)?)),
            _ => Ok(ty),
        }
    }

    fn attr(&mut self, cx: &Context, attr: Attr) -> Result<Attr, Unmapped> {
        match *attr.kind(cx) {
            AttrKind::Type(ty) => return Ok(Attr::from_type(cx, self.ty(cx, ty)?)),
            AttrKind::Array(_) | AttrKind::Dictionary(_) => {}
            _ => return Ok(attr),
        }
        if let Some(&known) = self.known.attrs.get(&(self.spaces, attr)) {
            return Ok(known);
        }
        let new = self.deeper(|it| it.rebuild_container(cx, attr))?;
        self.known.attrs.insert((self.spaces, attr), new);
        Ok(new)
    }

    fn rebuild_container(&mut self, cx: &Context, attr: Attr) -> Result<Attr, Unmapped> {
        if let Some(elements) = attr.as_array(cx) {
            let elements: Result<Vec<_>, _> =
                elements.iter().map(|&it| self.attr(cx, it)).collect();
            return Ok(Attr::array(cx, &elements?));
        }
        let entry = |it: &NamedAttr| Ok(NamedAttr { value: self.attr(cx, it.value)?, ..*it });
        let entries: Result<NamedAttrs, _> =
            attr.as_dictionary(cx).unwrap_or_default().iter().map(entry).collect();
        Ok(Attr::dictionary(cx, &entries?))
    }
}

/// Whether `ty` is a memref, or can have one in it.
fn has_parts(cx: &Context, ty: Type) -> bool {
    ty.is_memref(cx) || matches!(ty.kind(cx), TypeKind::Function { .. } | TypeKind::Tuple(_))
}
