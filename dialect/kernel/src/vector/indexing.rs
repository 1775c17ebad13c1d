//! Arithmetic on the indices of the elements of a vector.

use tessir_engine::Shape;

/// The row-major index of the first element at `indices`, which can be fewer than the dimensions.
pub fn flatten(indices: &[i64], shape: &[i64]) -> i64 {
    let indices = indices.iter().copied().chain(std::iter::repeat(0));
    let step = |flat: i64, (&size, index)| flat.saturating_mul(size).saturating_add(index);
    shape.iter().zip(indices).fold(0, step)
}

/// The indices of the element with the row-major index `flat`.
pub fn unflatten(mut flat: i64, shape: &[i64]) -> Shape {
    let mut indices = Shape::from_slice(shape);
    for index in indices.iter_mut().rev() {
        (flat, *index) = (flat / *index, flat % *index);
    }
    indices
}

/// Where the element at `indices` of a vector is in the box with `sizes` at `offsets`, if it is
/// in it. The box is flat along the first dimensions, for which it has no sizes.
pub fn within(indices: &[i64], offsets: &[i64], sizes: &[i64]) -> Option<Shape> {
    let relative: Shape =
        indices.iter().zip(offsets).map(|(index, offset)| index - offset).collect();
    let (outer, inner) = relative.split_at(offsets.len() - sizes.len());
    let is_inside = outer.iter().all(|&index| index == 0)
        && inner.iter().zip(sizes).all(|(index, &size)| (0..size).contains(index));
    is_inside.then(|| inner.into())
}

/// `indices`, with `offsets` added to the first ones.
pub fn shifted(mut indices: Shape, offsets: &[i64]) -> Shape {
    indices.iter_mut().zip(offsets).for_each(|(index, offset)| *index += offset);
    indices
}

/// The row-major index of the element of a vector with the shape `from` that its broadcast to the
/// shape `to` has at `flat`.
pub fn broadcast_origin(flat: i64, from: &[i64], to: &[i64]) -> i64 {
    let own = unflatten(flat, to).into_iter().skip(to.len() - from.len());
    own.zip(from).fold(0, |origin, (index, size)| origin * size + index % size)
}
