//! The JSON of a [`Reflection`].

use std::fmt::{Debug, Display};

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::spirv_tools::reflect::*;

/// A part of a reflection that is written as the fields of an object.
trait Fields {
    fn write<M: SerializeMap>(&self, all: &Reflection, map: &mut M) -> Result<(), M::Error>;
}

/// Writes `"key": value, ..` to a map.
macro_rules! entries {
    ($map:ident, $($key:literal: $value:expr),* $(,)?) => {{
        $($map.serialize_entry($key, &$value)?;)*
    }};
}

/// Implements [`Fields`], with `it` and `all` for the part and the whole, and `..part` for the
/// fields of another.
macro_rules! objects {
    (|$it:ident, $all:ident| $($ty:ty { $($key:literal: $value:expr,)* $(..$rest:ident)? })*) => {$(
        impl Fields for $ty {
            #[allow(unused_variables, reason = "a part need not refer to others")]
            fn write<M: SerializeMap>(&self, $all: &Reflection, map: &mut M) -> Result<(), M::Error> {
                let $it = self;
                entries!(map, $($key: $value),*);
                $(self.$rest.write($all, map)?;)?
                Ok(())
            }
        }
    )*};
}

objects! { |it, all|
    Reflection {
        "entry_points": objects(all, &it.entry_points),
        "descriptor_sets": objects(all, &it.descriptor_sets),
        "push_constants": objects(all, &it.push_constants),
        "specialization_constants": objects(all, &it.specialization_constants),
        "structs": objects(all, &it.structs),
    }
    EntryPoint {
        "name": it.name,
        "stage": Case(it.stage),
        "workgroup_size": it.workgroup_size.map(|size| size.map(Count::value)),
        "workgroup_size_ids": it.workgroup_size.map(|size| size.map(constant_id)),
        "inputs": objects(all, &it.inputs),
        "outputs": objects(all, &it.outputs),
    }
    InterfaceVariable { "name": it.name, "type": Object(all, &it.ty), ..slot }
    DescriptorSet { "set": it.set, "resources": objects(all, &it.resources), }
    Resource {
        "binding": it.binding,
        "name": it.name,
        "descriptor_type": Case(it.descriptor_type),
        "count": it.ty.count(),
        "type": Object(all, &it.ty),
        "readable": it.is_readable,
        "writable": it.is_writable,
        "input_attachment_index": it.input_attachment_index,
        ..users
    }
    PushConstants {
        "name": it.name,
        "type": Object(all, &it.ty),
        "offset": it.offset,
        "size": it.size,
        ..users
    }
    SpecializationConstant { "id": it.id, "name": it.name, "type": Text(it.ty), "default": Number(it.default), }
    Struct { "name": it.name, "size": it.size, "members": objects(all, &it.members), }
    Member {
        "name": it.name,
        "type": Object(all, &it.ty),
        "offset": it.offset,
        "size": it.size,
        "matrix_stride": it.matrix_stride,
        "row_major": it.is_row_major,
        ..slot
    }
    Users { "stages": List(it.stages.iter().map(Case)), "entry_points": it.entry_points, }
    Slot {
        "location": it.location,
        "component": it.component,
        "index": it.index,
        "built_in": it.built_in.map(Case),
    }
    Type { "name": all.type_name(it), "arrays": objects(all, &it.arrays), ..element }
    Array {
        "length": it.length.value(),
        "runtime": it.length == Count::Runtime,
        "constant_id": constant_id(it.length),
        "stride": it.stride,
    }
    Image {
        "scalar": it.scalar.map(Text),
        "dim": Case(it.dim),
        "depth": it.is_depth,
        "arrayed": it.is_arrayed,
        "multisampled": it.is_multisampled,
        "format": Case(it.format),
    }
}

impl Fields for Element {
    fn write<M: SerializeMap>(&self, all: &Reflection, map: &mut M) -> Result<(), M::Error> {
        match *self {
            Self::Scalar(scalar) => entries!(map, "kind": "scalar", "scalar": Text(scalar)),
            Self::Vector(scalar, length) => {
                entries!(map, "kind": "vector", "scalar": Text(scalar), "components": length)
            }
            Self::Matrix { scalar, columns, rows } => {
                entries!(map, "kind": "matrix", "scalar": Text(scalar), "columns": columns, "rows": rows)
            }
            Self::Struct(position) => entries!(map, "kind": "struct", "struct": position),
            Self::Pointer(position) => entries!(map, "kind": "pointer", "struct": position),
            Self::Image(_) => entries!(map, "kind": "image"),
            Self::SampledImage(_) => entries!(map, "kind": "sampled_image"),
            _ => entries!(map, "kind": "opaque"),
        }
        match self {
            Self::Image(image) | Self::SampledImage(image) => image.write(all, map),
            _ => Ok(()),
        }
    }
}

fn constant_id(count: Count) -> Option<u32> {
    if let Count::Specialized { id, .. } = count { id } else { None }
}

/// The whole document.
pub(super) fn document(all: &Reflection) -> impl Serialize {
    Object(all, all)
}

fn objects<'a, T: Fields>(all: &'a Reflection, parts: &'a [T]) -> impl Serialize {
    List(parts.iter().map(|part| Object(all, part)))
}

struct Object<'a, T>(&'a Reflection, &'a T);

impl<T: Fields> Serialize for Object<'_, T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        self.1.write(self.0, &mut map)?;
        map.end()
    }
}

struct List<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.clone())
    }
}

struct Text<T>(T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(&self.0)
    }
}

/// The name of a case of an enum.
struct Case<T>(T);

impl<T: Debug> Serialize for Case<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(&format_args!("{:?}", self.0))
    }
}

struct Number(Value);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Bool(value) => value.serialize(out),
            Value::Signed(value) => value.serialize(out),
            Value::Unsigned(value) => value.serialize(out),
            Value::Float(value) if value.is_finite() => value.serialize(out),
            // JSON has no such number.
            Value::Float(value) => out.collect_str(&value),
        }
    }
}
