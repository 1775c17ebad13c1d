//! Vulkan's standard layout of a buffer, which GLSL calls `std430`.

use hashbrown::HashMap;
use tessir_engine::{Attr, Context, MAX_NESTING, Type, recurse};

use super::types::{
    ArrayType, MatrixType, PointerType, RuntimeArrayType, StructBody, StructDecoration, StructType,
    as_vector, is_scalar,
};
use super::{Decoration, StorageClass};

/// A type with its offsets and strides, and the room that it then takes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Layout {
    /// The type.
    pub ty: Type,
    /// Its size in bytes, unless it ends with a runtime array.
    pub size: Option<u32>,
    /// The bytes that its offset is a multiple of.
    pub alignment: u32,
}

impl Layout {
    /// The bytes from one of these to the next in an array.
    fn stride(self) -> Option<u32> {
        self.size?.checked_next_multiple_of(self.alignment).filter(|&stride| stride > 0)
    }
}

/// The type of a buffer: a struct of `members` that is a `Block`, with Vulkan's layout.
pub fn block_of(cx: &Context, members: &[Type]) -> Result<Type, String> {
    let block = StructDecoration { member: None, decoration: Decoration::Block, value: None };
    let body =
        StructBody { members: members.to_vec(), offsets: Vec::new(), decorations: vec![block] };
    let ty = StructType::literal(cx, &body).ty();
    let layout = VulkanLayout::default().of(cx, ty);
    layout.map(|layout| layout.ty).ok_or_else(|| format!("'{}' has no layout", ty.display(cx)))
}

/// Lays types out. It remembers each, so keep one for a whole module.
///
/// ```
/// use tessir_dialect_spirv::layout::VulkanLayout;
/// use tessir_engine::{Context, Type};
///
/// let mut cx = Context::new();
/// cx.register(&tessir_dialect_spirv::DIALECT);
/// let ty = Type::parse(&cx, "!spirv.struct<(f32, vector<3xf32>)>")?;
/// let laid_out = VulkanLayout::default().of(&cx, ty).unwrap().ty;
/// assert_eq!(laid_out.display(&cx).to_string(), "!spirv.struct<(f32 [0], vector<3xf32> [16])>");
/// # Ok::<(), tessir_engine::Error>(())
/// ```
#[derive(Default)]
pub struct VulkanLayout {
    known: HashMap<Type, Layout>,
}

impl VulkanLayout {
    /// Whether the memory of `class` is shared with the host, so that its types need a layout.
    pub fn is_needed_in(class: StorageClass) -> bool {
        use StorageClass::*;
        matches!(class, Uniform | StorageBuffer | PushConstant | PhysicalStorageBuffer)
    }

    /// `ty` with the offsets and strides that it lacks. Those that it has stay.
    ///
    /// There is no layout for an opaque type, for 4 GiB or more, or for an identified struct that
    /// lacks one, since that cannot be changed.
    pub fn of(&mut self, cx: &Context, ty: Type) -> Option<Layout> {
        self.nested(cx, ty, 0)
    }

    /// The limit on `depth` also ends the descent into a struct that is its own member.
    fn nested(&mut self, cx: &Context, ty: Type, depth: u32) -> Option<Layout> {
        if let Some(&known) = self.known.get(&ty) {
            return Some(known);
        }
        let layout =
            (depth < MAX_NESTING).then(|| recurse(depth, || self.compute(cx, ty, depth + 1)))??;
        self.known.insert(ty, layout);
        Some(layout)
    }

    fn compute(&mut self, cx: &Context, ty: Type, depth: u32) -> Option<Layout> {
        let (ty, size, alignment) = if is_scalar(ty, cx) {
            let bytes = ty.width(cx)?.div_ceil(8);
            (ty, Some(bytes), bytes)
        } else if let Some((length, element)) = as_vector(ty, cx) {
            let bytes = self.nested(cx, element, depth)?.size?;
            (ty, Some(bytes * length), bytes * length.next_power_of_two().min(4))
        } else if let Some(matrix) = MatrixType::of(cx, ty) {
            let column = self.nested(cx, matrix.column(), depth)?;
            (ty, Some(column.stride()? * matrix.columns()), column.alignment)
        } else if let Some(array) = ArrayType::of(cx, ty) {
            let element = self.nested(cx, array.element(), depth)?;
            let stride = array.stride().or(element.stride())?;
            let ty = ArrayType::new(cx, element.ty, array.count(), Some(stride)).ty();
            (ty, Some(stride.checked_mul(array.count())?), element.alignment)
        } else if let Some(array) = RuntimeArrayType::of(cx, ty) {
            let element = self.nested(cx, array.element(), depth)?;
            let stride = array.stride().or(element.stride())?;
            (RuntimeArrayType::new(cx, element.ty, Some(stride)).ty(), None, element.alignment)
        } else if let Some(pointer) = PointerType::of(cx, ty) {
            let is_address = pointer.storage_class() == StorageClass::PhysicalStorageBuffer;
            is_address.then_some((ty, Some(8), 8))?
        } else {
            return self.of_struct(cx, StructType::of(cx, ty)?, depth);
        };
        Some(Layout { ty, size, alignment })
    }

    fn of_struct(&mut self, cx: &Context, old: StructType<'_>, depth: u32) -> Option<Layout> {
        let mut body =
            StructBody { decorations: old.decorations().collect(), ..Default::default() };
        let matrix_decorations: HashMap<_, _> = (old.decorations())
            .filter(|it| MATRIX_DECORATIONS.contains(&it.decoration))
            .map(|it| ((it.member, it.decoration), it.value))
            .collect();
        let (mut end, mut alignment) = (Some(0_u32), 1);
        for (index, ty) in old.members().enumerate() {
            let member = self.nested(cx, ty, depth)?;
            let offset =
                old.offset(index).or_else(|| end?.checked_next_multiple_of(member.alignment))?;
            end = match member.size {
                Some(size) => Some(offset.checked_add(size)?.max(end?)),
                None => None,
            };
            alignment = alignment.max(member.alignment);
            body.members.push(member.ty);
            body.offsets.push(offset);
            if let Some(matrix) = matrix_in(cx, ty) {
                let at = Some(index as u32);
                let given = MATRIX_DECORATIONS.map(|it| matrix_decorations.get(&(at, it)).copied());
                let missing = self.missing_decorations(cx, matrix, given, old.has_offsets())?;
                body.decorations.extend(missing.map(|(decoration, value)| StructDecoration {
                    member: at,
                    decoration,
                    value,
                }));
            }
        }
        let mut ty = StructType::literal(cx, &body).ty();
        if old.name().is_some() {
            ty = (old.ty().body(cx) == Some(ty)).then_some(old.ty())?;
        }
        let size =
            end.map(|end| end.checked_next_multiple_of(alignment).ok_or(())).transpose().ok()?;
        Some(Layout { ty, size, alignment })
    }

    /// What a member that holds `matrix` needs besides the [`MATRIX_DECORATIONS`] that are `given`.
    /// Unless its neighbours are `placed` already, it must take the room that was reckoned with.
    fn missing_decorations(
        &mut self,
        cx: &Context,
        matrix: MatrixType,
        [row_major, column_major, given_stride]: [Option<Option<Attr>>; 3],
        placed: bool,
    ) -> Option<impl Iterator<Item = (Decoration, Option<Attr>)> + use<>> {
        let stride = i64::from(self.of(cx, matrix.column())?.stride()?);
        let is_standard = (row_major.is_none() || matrix.rows() == matrix.columns())
            && given_stride.is_none_or(|it| it.and_then(|it| it.as_i64(cx)) == Some(stride));
        let is_settled = placed && given_stride.is_some();
        if !is_standard && !is_settled {
            return None;
        }
        let order = row_major.or(column_major).is_none().then_some((Decoration::ColMajor, None));
        let stride = (Decoration::MatrixStride, Some(Attr::int(cx, Type::I64, stride)));
        Some(order.into_iter().chain(given_stride.is_none().then_some(stride)))
    }
}

/// A matrix has no layout of its own. The struct member that holds it has these.
const MATRIX_DECORATIONS: [Decoration; 3] =
    [Decoration::RowMajor, Decoration::ColMajor, Decoration::MatrixStride];

/// The matrix that `ty` is, or is nested arrays of.
fn matrix_in(cx: &Context, ty: Type) -> Option<MatrixType> {
    let element = |&ty: &Type| {
        let sized = ArrayType::of(cx, ty).map(ArrayType::element);
        sized.or_else(|| RuntimeArrayType::of(cx, ty).map(RuntimeArrayType::element))
    };
    MatrixType::of(cx, std::iter::successors(Some(ty), element).last()?)
}
