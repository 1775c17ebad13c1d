//! Reflection for people to read.

use std::fmt::{self, Display, Formatter};

use tessir_dialect_spirv::ImageFormat;

use super::*;

/// Rows under a title. A column that no row fills is left out, and so is a table without rows.
struct Table<const N: usize> {
    title: String,
    headings: [&'static str; N],
    rows: Vec<[String; N]>,
}

/// Writes tables, with an empty line between them.
struct Page<'a, 'f> {
    f: &'a mut Formatter<'f>,
    is_blank: bool,
}

impl Page<'_, '_> {
    fn add<const N: usize>(
        &mut self,
        Table { title, headings, mut rows }: Table<N>,
    ) -> fmt::Result {
        if rows.is_empty() {
            return Ok(());
        }
        let gap = if std::mem::take(&mut self.is_blank) { "" } else { "\n" };
        writeln!(self.f, "{gap}{}", printable(&title))?;
        let columns: Vec<_> =
            (0..N).filter(|&n| rows.iter().any(|row| !row[n].is_empty())).collect();
        rows.insert(0, headings.map(String::from));
        let rows: Vec<_> = rows.iter().map(|row| row.each_ref().map(|it| printable(it))).collect();
        let width = |n: usize| rows.iter().map(|row| row[n].chars().count()).max().unwrap_or(0);
        let columns: Vec<_> = columns.into_iter().map(|n| (n, width(n).min(MAX_PADDING))).collect();
        for row in &rows {
            let cells = columns.iter().map(|&(n, width)| format!("  {:width$}", row[n]));
            writeln!(self.f, "{}", cells.collect::<String>().trim_end())?;
        }
        Ok(())
    }
}

/// A longer cell does not widen the others of its column.
const MAX_PADDING: usize = 60;

/// `text` without what would break a line or steer a terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn list(items: impl IntoIterator<Item: ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

impl Display for Reflection {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut page = Page { f, is_blank: true };
        page.add(self.entry_point_table())?;
        for set in &self.descriptor_sets {
            page.add(self.set_table(set))?;
        }
        page.add(self.push_constant_table())?;
        page.add(self.constant_table())?;
        for EntryPoint { name, stage, inputs, outputs, .. } in &self.entry_points {
            page.add(self.interface_table(format!("Inputs of {name} ({stage:?})"), inputs))?;
            page.add(self.interface_table(format!("Outputs of {name} ({stage:?})"), outputs))?;
        }
        (0..self.structs.len()).try_for_each(|position| page.add(self.struct_table(position)))
    }
}

impl Reflection {
    /// A short name for `ty`, such as `vec3<f32>[4]`, `mat2x3<f32>` or `image2DArray<u32, R32ui>`.
    pub fn type_name(&self, ty: &Type) -> String {
        let mut name = match ty.element {
            Element::Scalar(scalar) => scalar.to_string(),
            Element::Vector(scalar, length) => format!("vec{length}<{scalar}>"),
            Element::Matrix { scalar, columns, rows } => format!("mat{columns}x{rows}<{scalar}>"),
            Element::Struct(position) => self.struct_name(position),
            Element::Pointer(Some(position)) => format!("ptr<{}>", self.struct_name(position)),
            Element::Pointer(None) => "ptr".into(),
            Element::Image(image) if image.is_storage => image_name("image", image),
            Element::Image(image) => image_name("texture", image),
            Element::SampledImage(image) => image_name("sampler", image),
            Element::Opaque(name) => name.into(),
        };
        name.extend(ty.arrays.iter().map(|array| format!("[{}]", array.length)));
        name
    }

    fn struct_name(&self, position: usize) -> String {
        match self.structs.get(position) {
            Some(Struct { name, .. }) if !name.is_empty() => name.clone(),
            _ => format!("struct#{position}"),
        }
    }

    fn entry_point_table(&self) -> Table<3> {
        let row = |EntryPoint { name, stage, workgroup_size, .. }: &EntryPoint| {
            [name.clone(), format!("{stage:?}"), cell(workgroup_size.map(|size| list(size, " x ")))]
        };
        Table {
            title: "Entry points".into(),
            headings: ["Name", "Stage", "Workgroup"],
            rows: self.entry_points.iter().map(row).collect(),
        }
    }

    fn set_table(&self, DescriptorSet { set, resources }: &DescriptorSet) -> Table<7> {
        let row = |it: &Resource| {
            let access = match (it.is_readable, it.is_writable) {
                (true, true) => "read, write",
                (true, false) => "read",
                (false, true) => "write",
                (false, false) => "none",
            };
            [
                cell(it.binding),
                it.name.clone(),
                format!("{:?}", it.descriptor_type),
                self.type_name(&it.ty),
                access.into(),
                cell(it.input_attachment_index),
                it.users.to_string(),
            ]
        };
        Table {
            title: format!("Descriptor set {set}"),
            headings: ["Binding", "Name", "Descriptor", "Type", "Access", "Attachment", "Stages"],
            rows: resources.iter().map(row).collect(),
        }
    }

    fn push_constant_table(&self) -> Table<5> {
        let row = |PushConstants { name, ty, offset, size, users }: &PushConstants| {
            [name.clone(), self.type_name(ty), offset.to_string(), cell(*size), users.to_string()]
        };
        Table {
            title: "Push constants".into(),
            headings: ["Name", "Type", "Offset", "Size", "Stages"],
            rows: self.push_constants.iter().map(row).collect(),
        }
    }

    fn constant_table(&self) -> Table<4> {
        let row = |SpecializationConstant { id, name, ty, default }: &SpecializationConstant| {
            let default = match *default {
                Value::Bool(value) => value.to_string(),
                Value::Signed(value) => value.to_string(),
                Value::Unsigned(value) => value.to_string(),
                Value::Float(value) if *ty == Scalar::Float(64) => format!("{value:?}"),
                Value::Float(value) => format!("{:?}", value as f32),
            };
            [id.to_string(), name.clone(), ty.to_string(), default]
        };
        Table {
            title: "Specialization constants".into(),
            headings: ["Id", "Name", "Type", "Default"],
            rows: self.specialization_constants.iter().map(row).collect(),
        }
    }

    fn interface_table(&self, title: String, variables: &[InterfaceVariable]) -> Table<3> {
        let row = |InterfaceVariable { name, ty, slot }: &InterfaceVariable| {
            [slot.to_string(), name.clone(), self.type_name(ty)]
        };
        Table {
            title,
            headings: ["Location", "Name", "Type"],
            rows: variables.iter().map(row).collect(),
        }
    }

    fn struct_table(&self, position: usize) -> Table<7> {
        let Struct { size, members, .. } = &self.structs[position];
        let row = |it: &Member| {
            let order = if it.is_row_major { "rows" } else { "columns" };
            [
                cell(it.offset),
                it.slot.to_string(),
                it.name.clone(),
                self.type_name(&it.ty),
                cell(it.size),
                list(it.ty.arrays.iter().filter_map(|array| array.stride), ", "),
                cell(it.matrix_stride.map(|stride| format!("{stride}, by {order}"))),
            ]
        };
        let size = cell(size.map(|size| format!(" ({size} bytes)")));
        Table {
            title: format!("Struct {}{size}", self.struct_name(position)),
            headings: [
                "Offset",
                "Location",
                "Name",
                "Type",
                "Size",
                "Array stride",
                "Matrix stride",
            ],
            rows: members.iter().map(row).collect(),
        }
    }
}

fn image_name(kind: &str, image: Image) -> String {
    let dim = format!("{:?}", image.dim);
    let mut name = String::from(kind) + dim.trim_start_matches("Dim");
    let traits =
        [(image.is_multisampled, "MS"), (image.is_arrayed, "Array"), (image.is_depth, "Shadow")];
    name.extend(traits.iter().filter(|(has, _)| *has).map(|(_, word)| *word));
    name += &format!("<{}", image.scalar.map_or("void".into(), |scalar| scalar.to_string()));
    if image.format != ImageFormat::Unknown {
        name += &format!(", {:?}", image.format);
    }
    name + ">"
}

impl Display for Scalar {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Signed(bits) => write!(f, "i{bits}"),
            Self::Unsigned(bits) => write!(f, "u{bits}"),
            Self::Float(bits) => write!(f, "f{bits}"),
            Self::BFloat16 => f.write_str("bf16"),
            Self::E4M3 => f.write_str("f8e4m3"),
            Self::E5M2 => f.write_str("f8e5m2"),
        }
    }
}

/// `4`, `4 (constant 0)`, `8 (specialized)`, or nothing for a runtime array.
impl Display for Count {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let value = self.value().map_or("?".into(), |value| value.to_string());
        match self {
            Self::Fixed(_) => f.write_str(&value),
            Self::Specialized { id: Some(id), .. } => write!(f, "{value} (constant {id})"),
            Self::Specialized { id: None, .. } => write!(f, "{value} (specialized)"),
            Self::Runtime => Ok(()),
        }
    }
}

/// `2, component 1`, or the name of a built-in.
impl Display for Slot {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let parts = [
            self.location.map(|location| location.to_string()),
            self.component.map(|component| format!("component {component}")),
            self.index.map(|index| format!("index {index}")),
            self.built_in.map(|built_in| format!("{built_in:?}")),
        ];
        f.write_str(&list(parts.into_iter().flatten(), ", "))
    }
}

/// The stages, or `unused`.
impl Display for Users {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.stages[..] {
            [] => f.write_str("unused"),
            stages => f.write_str(&list(stages.iter().map(|stage| format!("{stage:?}")), ", ")),
        }
    }
}
