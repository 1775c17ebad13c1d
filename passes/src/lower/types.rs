//! What types become.

use tessir_dialect::gpu::{MmaMatrixType, MmaOperand};
use tessir_dialect::memref::MemRefType;
use tessir_dialect::spirv::layout::VulkanLayout;
use tessir_dialect::spirv::types::*;
use tessir_dialect::spirv::{self, *};
use tessir_engine::convert::{Outcome, TypeConverter};
use tessir_engine::{Builder, Context, DYNAMIC, Enum, Signedness, Type, TypeKind, Value};

use super::availability::check_type;
use super::{Emit, Environment};

/// What the stride of an array in a uniform buffer is a multiple of, in bytes. Only a device with
/// `uniformBufferStandardLayout` takes less, and a target cannot say that it has that.
const UNIFORM_STRIDE: i64 = 16;

impl Environment {
    /// The converter of types for this target.
    pub(super) fn type_converter(self) -> TypeConverter {
        let mut types = TypeConverter::default();
        types.add(move |ty, cx, _| Some(self.convert(cx, ty).into()));
        types.add_source_materialization(move |b, values, ty| self.narrow_again(b, values, ty));
        types
    }

    /// The type that values of type `ty` get.
    pub fn convert(&self, cx: &Context, ty: Type) -> Outcome<Type> {
        match ty.kind(cx) {
            TypeKind::Tensor { shape, element, .. } => self.tensor(cx, shape, *element),
            TypeKind::MemRef { .. } => self.memref(cx, MemRefType::of(cx, ty).expect("it is one")),
            TypeKind::UnrankedTensor { .. } | TypeKind::UnrankedMemRef { .. } => {
                Err("it has no rank".into())
            }
            _ if is_dialect_type(ty, cx) => Ok(ty),
            _ if let Some(matrix) = MmaMatrixType::of(cx, ty) => self.matrix(cx, matrix),
            _ => self.element(cx, ty, None),
        }
    }

    /// The type for a scalar, a vector or a complex number, as a value or in `storage`.
    fn element(&self, cx: &Context, ty: Type, storage: Option<StorageClass>) -> Outcome<Type> {
        let vector = |count, element| Ok(Type::vector(cx, &[count], element)?);
        match *ty.kind(cx) {
            TypeKind::Vector { shape: [] | [1], scalable: [], element } => {
                self.scalar(cx, element, storage)
            }
            TypeKind::Vector { element, .. } => {
                let (count, _) =
                    as_vector(ty, cx).ok_or("a vector has one dimension, of 2, 3, 4, 8 or 16")?;
                vector(count.into(), self.scalar(cx, element, storage)?)
            }
            TypeKind::Complex(part) if is_scalar(part, cx) => {
                self.check_scalar(cx, part, storage)?;
                vector(2, part)
            }
            _ => self.scalar(cx, ty, storage),
        }
    }

    fn scalar(&self, cx: &Context, ty: Type, storage: Option<StorageClass>) -> Outcome<Type> {
        let options = &self.options;
        let word = |signedness| Ok(Type::integer_with(cx, 32, signedness));
        match *ty.kind(cx) {
            TypeKind::Index => Ok(self.index_type()),
            TypeKind::Float(kind) if kind.width() == 8 && options.emulates_8bit_floats => {
                if options.is_exact { self.scalar(cx, Type::I8, storage) } else { Ok(Type::I8) }
            }
            TypeKind::Integer { width: 2 | 4, signedness } => word(signedness),
            _ if !is_scalar(ty, cx) => Err("SPIR-V has no such type".into()),
            kind => match (self.check_scalar(cx, ty, storage), kind) {
                (Ok(()), _) => Ok(ty),
                (Err(lack), _) if !options.emulates_narrow_types || ty.width(cx) > Some(32) => {
                    Err(lack)
                }
                (_, TypeKind::Integer { signedness, .. }) => word(signedness),
                _ => Ok(Type::F32),
            },
        }
    }

    /// Memory of a narrow type is of no use unless what is loaded from it can be computed with.
    fn check_scalar(&self, cx: &Context, ty: Type, storage: Option<StorageClass>) -> Outcome {
        if storage.is_some_and(|it| self.is_uniform_buffer(it)) && ty.width(cx) < Some(32) {
            return Err("a uniform buffer is read in whole words: use a storage buffer".into());
        }
        if storage.is_some() && self.options.packs_narrow_memory && ty.width(cx) < Some(32) {
            return Err(
                "the kernel has atomics on narrow elements, so it reaches those through words"
                    .into(),
            );
        }
        check_type(&self.target, cx, ty, storage)?;
        if self.options.is_exact { check_type(&self.target, cx, ty, None) } else { Ok(()) }
    }

    /// No type stands in for the elements of a cooperative matrix.
    fn matrix(&self, cx: &Context, matrix: MmaMatrixType) -> Outcome<Type> {
        let usage = match matrix.operand {
            MmaOperand::A => CooperativeMatrixUseKHR::MatrixA,
            MmaOperand::B => CooperativeMatrixUseKHR::MatrixB,
            MmaOperand::C => CooperativeMatrixUseKHR::MatrixAcc,
        };
        let (rows, columns) =
            (array_length(Some(matrix.rows))?, array_length(Some(matrix.columns))?);
        let ty =
            CooperativeMatrixType::new(cx, matrix.element, rows, columns, Scope::Subgroup, usage)
                .ty();
        check_type(&self.target, cx, ty, None)?;
        Ok(ty)
    }

    /// A tensor becomes one flat array.
    fn tensor(&self, cx: &Context, shape: &[i64], element: Type) -> Outcome<Type> {
        if shape.contains(&DYNAMIC) {
            return Err("its shape is dynamic".into());
        }
        if element == Type::I1 || element.as_integer(cx).is_some_and(|(width, _)| width < 8) {
            return Err("its elements are smaller than a byte".into());
        }
        let count = shape.iter().try_fold(1_i64, |count, &size| count.checked_mul(size));
        Ok(ArrayType::new(cx, self.scalar(cx, element, None)?, array_length(count)?, None).ty())
    }

    /// A memref becomes a pointer to a flat array, which a shader has a struct around.
    fn memref(&self, cx: &Context, memref: MemRefType<'_>) -> Outcome<Type> {
        let class = memref.memory_space.and_then(|space| StorageClass::from_attr(cx, space));
        let class = class.ok_or("its memory space is not a '#spirv.storage_class'")?;
        if class == StorageClass::Image {
            return image(cx, memref, self.texel_part(cx, memref.element));
        }
        let (bits, mut stored) = self.storage_of(cx, memref.element, class)?;
        if self.is_uniform_buffer(class) {
            stored = uniform_group(cx, memref, stored)?;
        }
        let size = size_in_bytes(stored, cx).ok_or("its elements have no size in memory")? as i64;
        let has_layout = VulkanLayout::is_needed_in(class);
        // Vulkan aligns a vector of three like a vector of four.
        let is_padded = self.options.is_exact && matches!(as_vector(stored, cx), Some((3, _)));
        let stride = has_layout.then_some(if is_padded { size / 3 * 4 } else { size } as u32);
        let array = match memref.shape.contains(&DYNAMIC) {
            true if self.is_opencl() => stored,
            true => RuntimeArrayType::new(cx, stored, stride).ty(),
            false => {
                let bits = span(cx, memref)?.checked_mul(bits);
                let count =
                    bits.and_then(|bits| Some(bits.checked_add(size * 8 - 1)? / (size * 8)));
                ArrayType::new(cx, stored, array_length(count)?, stride).ty()
            }
        };
        let pointee = if self.is_opencl() { array } else { block(cx, array, has_layout) };
        Ok(PointerType::new(cx, pointee, class).ty())
    }

    /// What is fetched from an image of `element`s. For Vulkan it has 32 bits, and the sign of the
    /// image's format.
    pub(super) fn texel_part(&self, cx: &Context, element: Type) -> Type {
        match element.as_integer(cx) {
            _ if !self.is_exact_shader() => element,
            Some((_, Signedness::Unsigned)) => Type::integer_with(cx, 32, Signedness::Unsigned),
            Some(_) => Type::integer_with(cx, 32, Signedness::Signed),
            None => Type::F32,
        }
    }

    /// How many bits an element takes in a memref, and the type of the array that holds them.
    fn storage_of(&self, cx: &Context, element: Type, class: StorageClass) -> Outcome<(i64, Type)> {
        let element = match element {
            Type::I1 if self.options.bool_bits != 8 => {
                return Err("only 8 bits can hold a boolean".into());
            }
            Type::I1 => Type::I8,
            _ if element.element_or_self(cx) == Type::INDEX => {
                self.element(cx, element, Some(class))?
            }
            _ => element,
        };
        let stored = self.element(cx, element, Some(class))?;
        let (count, part) = match *element.kind(cx) {
            TypeKind::Complex(part) => (2, part),
            _ => (element.element_count(cx).unwrap_or(1), element.element_or_self(cx)),
        };
        let bits = count as i64 * i64::from(part.width(cx).unwrap_or_default());
        if self.options.is_exact && stored.element_or_self(cx).width(cx) != part.width(cx) {
            // Scalars are packed into words, and a vector of three takes the room of four.
            let word = if part.is_float(cx) { Type::I32 } else { stored.element_or_self(cx) };
            return Ok((bits / count as i64 * count.next_power_of_two() as i64, word));
        }
        Ok((bits, stored))
    }

    /// Gives an integer from a wider array its own type again, if the target has that.
    fn narrow_again(&self, b: &mut Builder<'_>, values: &[Value], ty: Type) -> Option<Value> {
        let &[value] = values else { return None };
        let ((wide, _), (narrow, signedness)) = (value.ty(b).as_integer(b)?, ty.as_integer(b)?);
        if wide <= narrow || !is_scalar(ty, b) || !self.target.allows_type(b, ty, None) {
            return None;
        }
        Some(match signedness {
            _ if ty == Type::I1 => {
                let one = b.int_like(value, 1);
                b.compare::<spirv::IEqual>(value, one)
            }
            Signedness::Signed => b.emit::<spirv::SConvert>(ty, &[value]),
            _ => b.emit::<spirv::UConvert>(ty, &[value]),
        })
    }
}

/// How many bits a value of type `ty` takes in memory.
pub(super) fn element_bits(cx: &Context, ty: Type, env: &Environment) -> u64 {
    let (count, scalar) = match *ty.kind(cx) {
        TypeKind::Complex(part) => (2, part),
        TypeKind::Vector { shape: [3], element, .. } => (4, element),
        _ => (ty.element_count(cx).unwrap_or(1), ty.element_or_self(cx)),
    };
    let bits = match scalar {
        Type::I1 => Some(8),
        Type::INDEX => env.index_type().width(cx),
        _ => scalar.width(cx),
    };
    count.saturating_mul(bits.unwrap_or(0).into())
}

/// The struct whose one member is `member`.
pub(super) fn block(cx: &Context, member: Type, has_layout: bool) -> Type {
    let offsets = if has_layout { vec![0] } else { Vec::new() };
    StructType::literal(cx, &StructBody { members: vec![member], offsets, decorations: vec![] })
        .ty()
}

/// What the array of a uniform buffer holds in place of `stored`. Scalars are grouped into vectors,
/// which widens the stride and moves no byte.
fn uniform_group(cx: &Context, memref: MemRefType<'_>, stored: Type) -> Outcome<Type> {
    if memref.shape.contains(&DYNAMIC) {
        return Err(
            "a uniform buffer has a fixed size: use a static shape, or a storage buffer".into()
        );
    }
    let size = size_in_bytes(stored, cx).ok_or("its elements have no size in memory")? as i64;
    match as_vector(stored, cx) {
        None => Ok(Type::vector(cx, &[UNIFORM_STRIDE / size], stored)?),
        Some((2, _)) if size < UNIFORM_STRIDE => Err("the elements of a uniform buffer are 16 \
             bytes apart, and these take 8: use scalars, vectors of 4, or a storage buffer"
            .into()),
        Some(_) => Ok(stored),
    }
}

fn array_length(count: Option<i64>) -> Outcome<u32> {
    match count.and_then(|count| u32::try_from(count).ok()) {
        Some(0) => Err("it has no elements".into()),
        count => Ok(count.ok_or("it has more elements than an array can")?),
    }
}

/// How many elements a memref of a static shape reaches over, from its base.
pub(super) fn span(cx: &Context, memref: MemRefType<'_>) -> Outcome<i64> {
    if memref.shape.contains(&0) {
        return Ok(0);
    }
    let layout = memref.strides(cx).ok_or("its layout is not strided")?;
    if layout.offset < 0 || layout.strides.iter().any(|&stride| stride < 0) {
        return Err("its offset or a stride is dynamic or negative".into());
    }
    let dimensions = || memref.shape.iter().zip(&layout.strides);
    // The outermost dimension has its padding too. Dimensions that overlap can reach further.
    let padded = dimensions().map(|(size, &stride)| size.saturating_mul(stride)).max();
    let last = dimensions().map(|(size, &stride)| (size - 1).saturating_mul(stride));
    let reach = last.fold(1, i64::saturating_add).max(padded.unwrap_or(1));
    Ok(reach.saturating_add(layout.offset))
}

fn image(cx: &Context, memref: MemRefType<'_>, element: Type) -> Outcome<Type> {
    let dim = match memref.shape.len() {
        1 => Dim::Dim1D,
        2 => Dim::Dim2D,
        3 => Dim::Dim3D,
        _ => return Err("an image has one to three dimensions".into()),
    };
    let format = match (memref.element, memref.element.as_integer(cx)) {
        (Type::F16, _) => ImageFormat::R16f,
        (Type::F32, _) => ImageFormat::R32f,
        (_, Some((16, Signedness::Unsigned))) => ImageFormat::R16ui,
        (_, Some((32, Signedness::Unsigned))) => ImageFormat::R32ui,
        (_, Some((16, _))) => ImageFormat::R16i,
        (_, Some((32, _))) => ImageFormat::R32i,
        _ => return Err("an image holds numbers of 16 or 32 bits".into()),
    };
    let properties = ImageProperties {
        element,
        dim,
        depth: ImageDepthInfo::DepthUnknown,
        arrayed: ImageArrayedInfo::NonArrayed,
        sampling: ImageSamplingInfo::SingleSampled,
        sampler_use: ImageSamplerUseInfo::NeedSampler,
        format,
    };
    let sampled = SampledImageType::new(cx, ImageType::new(cx, properties));
    Ok(PointerType::new(cx, sampled.ty(), StorageClass::UniformConstant).ty())
}
