//! What reflection says of a module.

use tessir_dialect_spirv::{BuiltIn, Dim, ExecutionModel, ImageFormat};

/// The interface of a module: what a host must know to make a pipeline of it.
///
/// A name is that of an `OpName`, or else empty. `Display` gives tables for people.
#[derive(Clone, PartialEq, Debug, Default)]
#[non_exhaustive]
pub struct Reflection {
    /// In the order of the binary.
    pub entry_points: Vec<EntryPoint>,
    /// The sets that have a resource, used or not, in rising order.
    pub descriptor_sets: Vec<DescriptorSet>,
    /// The blocks of push constants.
    pub push_constants: Vec<PushConstants>,
    /// Those that have an id, in rising order of it.
    pub specialization_constants: Vec<SpecializationConstant>,
    /// The structs and blocks that the types above lead to, each once.
    pub structs: Vec<Struct>,
}

/// A shader.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct EntryPoint {
    /// What a pipeline calls it.
    pub name: String,
    /// Its stage.
    pub stage: ExecutionModel,
    /// The size of a workgroup, if it has one.
    pub workgroup_size: Option<[Count; 3]>,
    /// By location, and then the built-ins.
    pub inputs: Vec<InterfaceVariable>,
    /// By location, and then the built-ins.
    pub outputs: Vec<InterfaceVariable>,
}

/// An input or an output. If it is a block, its members can have the locations or be the built-ins.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct InterfaceVariable {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// What it is connected to.
    pub slot: Slot,
}

/// What an input or an output, or a member of one, is connected to.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Slot {
    /// Its first location.
    pub location: Option<u32>,
    /// Its first component there.
    pub component: Option<u32>,
    /// Which source of dual-source blending it is.
    pub index: Option<u32>,
    /// Which built-in it is.
    pub built_in: Option<BuiltIn>,
}

/// The resources with one `DescriptorSet` decoration. Those with none are in set 0.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct DescriptorSet {
    /// Its number.
    pub set: u32,
    /// In rising order of binding. Variables that alias have the same one.
    pub resources: Vec<Resource>,
}

/// A variable that is bound to a descriptor, or to an array of them.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Resource {
    /// Its binding. In a module that is valid for Vulkan, each resource has one.
    pub binding: Option<u32>,
    /// The variable's name. A block's is that of its [`Struct`].
    pub name: String,
    /// The kind of descriptor.
    pub descriptor_type: DescriptorType,
    /// The variable's type. Its [`Type::count`] is the number of descriptors.
    pub ty: Type,
    /// Whether its declaration lets a shader read it.
    pub is_readable: bool,
    /// Whether its kind and its declaration let a shader write it.
    pub is_writable: bool,
    /// Which input attachment it is.
    pub input_attachment_index: Option<u32>,
    /// What uses it.
    pub users: Users,
}

/// The entry points that statically use a variable.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Users {
    /// Their positions in [`Reflection::entry_points`].
    pub entry_points: Vec<usize>,
    /// Their stages, each once.
    pub stages: Vec<ExecutionModel>,
}

/// A kind of descriptor, with the name and the value of its `VkDescriptorType`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum DescriptorType {
    /// A sampler alone.
    Sampler = 0,
    /// An image with its sampler.
    CombinedImageSampler = 1,
    /// An image to sample.
    SampledImage = 2,
    /// An image to read and write.
    StorageImage = 3,
    /// A buffer of texels to fetch.
    UniformTexelBuffer = 4,
    /// A buffer of texels to read and write.
    StorageTexelBuffer = 5,
    /// A block to read.
    UniformBuffer = 6,
    /// A block to read and write.
    StorageBuffer = 7,
    /// The pixel of an attachment.
    InputAttachment = 10,
    /// A scene to trace rays in.
    AccelerationStructure = 1_000_150_000,
    /// A tensor of `SPV_ARM_tensors`.
    Tensor = 1_000_460_000,
}

/// A block of push constants.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct PushConstants {
    /// The variable's name.
    pub name: String,
    /// The block.
    pub ty: Type,
    /// Where its first member starts, in bytes.
    pub offset: u32,
    /// The bytes from there to the end of its last.
    pub size: Option<u64>,
    /// What uses it.
    pub users: Users,
}

/// A constant that a pipeline can set.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct SpecializationConstant {
    /// Its `SpecId`.
    pub id: u32,
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Scalar,
    /// Its value unless it is set.
    pub default: Value,
}

/// The value of a scalar.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Value {
    /// That of a `bool`.
    Bool(bool),
    /// That of a signed integer.
    Signed(i64),
    /// That of an unsigned integer.
    Unsigned(u64),
    /// That of a float of any width.
    Float(f64),
}

/// The length of an array, or a side of a workgroup.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Count {
    /// This many.
    Fixed(u64),
    /// It depends on specialization.
    Specialized {
        /// The constant that it is, unless it is computed.
        id: Option<u32>,
        /// What it is if no constant is set, unless that takes more than integer arithmetic.
        default: Option<u64>,
    },
    /// As many as the host provides.
    Runtime,
}

/// A type: an element, in any number of arrays.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Type {
    /// What the innermost array holds, or the type itself.
    pub element: Element,
    /// The outermost first.
    pub arrays: Vec<Array>,
}

/// One dimension of an array.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Array {
    /// How many elements it has.
    pub length: Count,
    /// The bytes from one to the next, if it has a layout.
    pub stride: Option<u32>,
}

/// A type that is not an array.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub enum Element {
    /// A number or a `bool`.
    Scalar(Scalar),
    /// This many of them.
    Vector(Scalar, u32),
    /// A matrix.
    Matrix {
        /// Its components.
        scalar: Scalar,
        /// How many columns it has.
        columns: u32,
        /// How long each is.
        rows: u32,
    },
    /// The struct at this position of [`Reflection::structs`].
    Struct(usize),
    /// A pointer, with the position of the struct that it points to if it does.
    Pointer(Option<usize>),
    /// An image.
    Image(Image),
    /// An image with its sampler.
    SampledImage(Image),
    /// Any other, by the name of its instruction without `OpType`, such as `Sampler`.
    Opaque(&'static str),
}

/// A number of some bits, or a `bool`. `Display` gives a name such as `u32`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Scalar {
    /// True or false.
    Bool,
    /// A signed integer.
    Signed(u32),
    /// An unsigned integer.
    Unsigned(u32),
    /// A float of IEEE 754.
    Float(u32),
    /// The upper half of an `f32`.
    BFloat16,
    /// A float of 8 bits, with four in its exponent.
    E4M3,
    /// A float of 8 bits, with five in its exponent.
    E5M2,
}

/// The type of an image.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct Image {
    /// What its texels are made of, unless that is left open.
    pub scalar: Option<Scalar>,
    /// Its shape.
    pub dim: Dim,
    /// Whether it is known to hold depths.
    pub is_depth: bool,
    /// Whether it has layers.
    pub is_arrayed: bool,
    /// Whether a texel has several samples.
    pub is_multisampled: bool,
    /// Whether it is used without a sampler.
    pub is_storage: bool,
    /// The format of its texels.
    pub format: ImageFormat,
}

/// A struct or a block.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Struct {
    /// Its name.
    pub name: String,
    /// Where its last member ends, if it has a layout. A runtime array counts as empty.
    pub size: Option<u64>,
    /// In the order of their declaration.
    pub members: Vec<Member>,
}

/// A member of a struct. What a layout gives is in bytes.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Where it starts in the struct.
    pub offset: Option<u32>,
    /// How much it takes, with the defaults of specialization constants.
    pub size: Option<u64>,
    /// The distance between the columns of its matrices, or between their rows.
    pub matrix_stride: Option<u32>,
    /// Whether it is between their rows.
    pub is_row_major: bool,
    /// What it is connected to, in an input or an output.
    pub slot: Slot,
}

impl Count {
    /// The number if no specialization constant is set, if that is known.
    pub fn value(self) -> Option<u64> {
        match self {
            Self::Fixed(value) => Some(value),
            Self::Specialized { default, .. } => default,
            Self::Runtime => None,
        }
    }
}

impl Type {
    /// How many elements it has, which is one without arrays, if each [`Count::value`] is known.
    pub fn count(&self) -> Option<u64> {
        self.arrays.iter().try_fold(1u64, |count, array| count.checked_mul(array.length.value()?))
    }
}

impl Scalar {
    /// Its size in a buffer. A `bool` has none.
    pub fn bytes(self) -> Option<u64> {
        match self {
            Self::Bool => None,
            Self::Signed(bits) | Self::Unsigned(bits) | Self::Float(bits) => {
                Some(bits.div_ceil(8).into())
            }
            Self::BFloat16 => Some(2),
            Self::E4M3 | Self::E5M2 => Some(1),
        }
    }
}

impl Reflection {
    /// The first resource with this set and binding.
    pub fn resource(&self, set: u32, binding: u32) -> Option<&Resource> {
        let set = self.descriptor_sets.iter().find(|it| it.set == set)?;
        set.resources.iter().find(|it| it.binding == Some(binding))
    }

    /// The struct that `ty` is, or is an array of.
    pub fn struct_of(&self, ty: &Type) -> Option<&Struct> {
        if let Element::Struct(position) = ty.element { self.structs.get(position) } else { None }
    }
}
