//! Making the ops that ask for sizes, and that fit a tensor to a type.

use tessir_dialect_core::mixed::{self, Mixed};
use tessir_dialect_kernel::affine::ValueMap;
use tessir_dialect_kernel::memref;
use tessir_dialect_kernel::views::{MixedList, static_numbers};
use tessir_engine::{Builder, DYNAMIC, Folded, Folder, Shape, Type, Value};

use super::{Cast, Dim, Empty, Pad};
use crate::shaped::shape_of;

/// The size of the dimension `dim` of a ranked tensor or buffer. This makes an op only if neither
/// its type nor the op that made it says.
pub fn size_of(b: &mut Builder<'_>, shaped: Value, dim: usize) -> Mixed {
    let size = shape_of(b, shaped)[dim];
    if size != DYNAMIC {
        return Mixed::Static(size);
    }
    let index = Mixed::Static(dim as i64).to_value(b);
    let query = match shaped.ty(b).is_memref(b) {
        true => *memref::Dim::build(b, shaped, index),
        false => *Dim::build(b, shaped, index),
    };
    let Some(Folded::Value(known)) = Folder::new(b).fold(query) else {
        return Mixed::Dynamic(query.result(b, 0));
    };
    b.erase(query);
    b.erase(index.defining_op(b).expect("the index is a constant"));
    Mixed::Dynamic(known)
}

/// The [size](size_of) of each dimension.
pub fn sizes_of(b: &mut Builder<'_>, shaped: Value) -> MixedList {
    (0..shape_of(b, shaped).len()).map(|dim| size_of(b, shaped, dim)).collect()
}

/// `tensor` with the type `ty`, through a [`Cast`] if it has another.
pub fn cast_to(b: &mut Builder<'_>, tensor: Value, ty: Type) -> Value {
    if tensor.ty(b) == ty { tensor } else { Cast::build(b, ty, tensor).dest(b) }
}

impl Empty {
    /// Makes a tensor of `element`s that has these sizes.
    ///
    /// # Panics
    ///
    /// If a size is a negative number, or no tensor can have such elements.
    pub fn with_sizes(b: &mut Builder<'_>, sizes: &[Mixed], element: Type) -> Self {
        let ty = Type::tensor(b, &static_numbers(sizes), element).expect("the type is valid");
        let dynamic = mixed::split(b, sizes.iter().copied()).1;
        Self::build(b, ty, &dynamic)
    }
}

impl Pad {
    /// The size of each dimension of the result.
    pub fn padded_sizes(self, b: &mut Builder<'_>) -> MixedList {
        let ([low, high], source) = (self.amounts(b), self.source(b));
        let shape = Shape::from(shape_of(b, self.result(b)));
        let size = |(dim, &size): (usize, &i64)| {
            if size != DYNAMIC {
                return Mixed::Static(size);
            }
            let terms = [low[dim], high[dim]].map(|amount| (amount, Mixed::Static(1)));
            let own = size_of(b, source, dim);
            ValueMap::sum_of_products(b, own, &terms)
        };
        shape.iter().enumerate().map(size).collect()
    }
}
