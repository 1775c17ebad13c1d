//! `tessir-spirv reflect`, and its JSON.

use std::io;

use clap::Parser;
use serde_json::{Value as Json, json};

use super::{SPIRV, Subcommand, for_each_file};
use crate::cli::binary::Binary;
use crate::cli::console::Console;
use crate::cli::flags::FileFlags;
use crate::cli::format::FileType;
use crate::cli::job::{Failure, Task};
use crate::spirv_tools::reflect::*;

/// Shows the entry points, bindings, layouts, inputs, outputs and constants of SPIR-V modules.
#[derive(Parser)]
#[command(name = "tessir-spirv", version)]
pub(super) struct Reflect {
    #[command(flatten)]
    files: FileFlags,
    /// Write JSON instead of tables
    #[arg(long)]
    json: bool,
}

impl Subcommand for Reflect {
    fn run(self, console: &Console) -> bool {
        let writes = FileType { extension: if self.json { "json" } else { "txt" }, is_text: true };
        for_each_file(&self.files, console, SPIRV, Some(writes), &|task| self.describe(task))
    }
}

impl Reflect {
    fn describe(&self, task: Task) -> Result<(), Failure> {
        let Task { mut piece, out, meter, .. } = task;
        let reflection = meter.read_words(|| {
            piece.read(|_, bytes, options| {
                let binary = Binary::read(bytes, options)?;
                Reflection::read(&binary.words).map_err(|fault| binary.error(&fault))
            })
        })??;
        Ok(meter.write_words(|| -> io::Result<()> {
            match self.json {
                true => writeln!(out, "{:#}", document(&reflection)),
                false => write!(out, "{reflection}"),
            }
        })?)
    }
}

fn list<T>(items: &[T], each: impl Fn(&T) -> Json) -> Json {
    items.iter().map(each).collect()
}

/// The name of a case of an enum.
fn case(value: &impl std::fmt::Debug) -> Json {
    format!("{value:?}").into()
}

/// An object with the fields of both.
fn joined(mut first: Json, second: Json) -> Json {
    if let (Json::Object(first), Json::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}

fn document(all: &Reflection) -> Json {
    let set = |set: &DescriptorSet| json!({ "set": set.set, "resources": list(&set.resources, |it| resource(all, it)) });
    let push_constants = |it: &PushConstants| {
        let own = json!({ "name": it.name, "type": ty(all, &it.ty), "offset": it.offset, "size": it.size });
        joined(own, users(&it.users))
    };
    let block = |it: &Struct| json!({ "name": it.name, "size": it.size, "members": list(&it.members, |it| member(all, it)) });
    json!({
        "entry_points": list(&all.entry_points, |it| entry_point(all, it)),
        "descriptor_sets": list(&all.descriptor_sets, set),
        "push_constants": list(&all.push_constants, push_constants),
        "specialization_constants": list(&all.specialization_constants, constant),
        "structs": list(&all.structs, block),
    })
}

fn entry_point(all: &Reflection, it: &EntryPoint) -> Json {
    let variable = |it: &InterfaceVariable| {
        joined(json!({ "name": it.name, "type": ty(all, &it.ty) }), slot(it.slot))
    };
    json!({
        "name": it.name,
        "stage": case(&it.stage),
        "workgroup_size": it.workgroup_size.map(|size| size.map(Count::value)),
        "workgroup_size_ids": it.workgroup_size.map(|size| size.map(constant_id)),
        "inputs": list(&it.inputs, variable),
        "outputs": list(&it.outputs, variable),
    })
}

fn resource(all: &Reflection, it: &Resource) -> Json {
    let own = json!({
        "binding": it.binding,
        "name": it.name,
        "descriptor_type": case(&it.descriptor_type),
        "count": it.ty.count(),
        "type": ty(all, &it.ty),
        "readable": it.is_readable,
        "writable": it.is_writable,
        "input_attachment_index": it.input_attachment_index,
    });
    joined(own, users(&it.users))
}

fn constant(it: &SpecializationConstant) -> Json {
    let default = match it.default {
        Value::Bool(value) => json!(value),
        Value::Signed(value) => json!(value),
        Value::Unsigned(value) => json!(value),
        Value::Float(value) if value.is_finite() => json!(value),
        // JSON has no such number.
        Value::Float(value) => json!(value.to_string()),
    };
    json!({ "id": it.id, "name": it.name, "type": it.ty.to_string(), "default": default })
}

fn member(all: &Reflection, it: &Member) -> Json {
    let own = json!({
        "name": it.name,
        "type": ty(all, &it.ty),
        "offset": it.offset,
        "size": it.size,
        "matrix_stride": it.matrix_stride,
        "row_major": it.is_row_major,
    });
    joined(own, slot(it.slot))
}

fn users(it: &Users) -> Json {
    json!({ "stages": list(&it.stages, case), "entry_points": it.entry_points })
}

fn slot(it: Slot) -> Json {
    let built_in = it.built_in.as_ref().map(case);
    json!({ "location": it.location, "component": it.component, "index": it.index, "built_in": built_in })
}

fn constant_id(count: Count) -> Option<u32> {
    if let Count::Specialized { id, .. } = count { id } else { None }
}

fn ty(all: &Reflection, ty: &Type) -> Json {
    let image = |kind: &str, it: Image| {
        json!({
            "kind": kind,
            "scalar": it.scalar.map(|scalar| scalar.to_string()),
            "dim": case(&it.dim),
            "depth": it.is_depth,
            "arrayed": it.is_arrayed,
            "multisampled": it.is_multisampled,
            "format": case(&it.format),
        })
    };
    let element = match ty.element {
        Element::Scalar(scalar) => json!({ "kind": "scalar", "scalar": scalar.to_string() }),
        Element::Vector(scalar, length) => {
            json!({ "kind": "vector", "scalar": scalar.to_string(), "components": length })
        }
        Element::Matrix { scalar, columns, rows } => {
            json!({ "kind": "matrix", "scalar": scalar.to_string(), "columns": columns, "rows": rows })
        }
        Element::Struct(position) => json!({ "kind": "struct", "struct": position }),
        Element::Pointer(position) => json!({ "kind": "pointer", "struct": position }),
        Element::Image(it) => image("image", it),
        Element::SampledImage(it) => image("sampled_image", it),
        _ => json!({ "kind": "opaque" }),
    };
    let array = |it: &Array| {
        json!({
            "length": it.length.value(),
            "runtime": it.length == Count::Runtime,
            "constant_id": constant_id(it.length),
            "stride": it.stride,
        })
    };
    joined(element, json!({ "name": all.type_name(ty), "arrays": list(&ty.arrays, array) }))
}
