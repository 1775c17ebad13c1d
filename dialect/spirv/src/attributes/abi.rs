//! How a kernel and its arguments are to be exposed, once `spirv-lower-abi-attrs` has run.

use tessir_engine::text::{Parser, Printer};
use tessir_engine::{Attr, AttrDef, Context, Result};

use super::record::{I32_LIST, OPTIONAL_INT, Stored, records};
use crate::StorageClass;
use crate::keywords::{next_case, print_next_case};

records! {
    /// `#spirv.entry_point_abi<workgroup_size = [32, 1, 1]>`, which marks a function as a kernel.
    #[derive(Default)]
    pub struct EntryPointAbi = "spirv.entry_point_abi" as "SPIRV_EntryPointABIAttr" {
        /// The size of a workgroup in each dimension, as an `array<i32: ...>`.
        workgroup_size: Option<Attr> as I32_LIST = |_| None,
        /// The size of a subgroup.
        subgroup_size: Option<i32> as OPTIONAL_INT = |_| None,
        /// The width of the floats whose signed zeros, infinities and NaNs are preserved.
        target_width: Option<i32> as OPTIONAL_INT = |_| None,
    }
}

impl EntryPointAbi {
    /// The name under which a function has this attribute.
    pub const NAME: &str = "spirv.entry_point_abi";
}

/// `#spirv.interface_var_abi<(0, 1), StorageBuffer>`: where a kernel's argument is bound.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct InterfaceVarAbi {
    /// The descriptor set.
    pub descriptor_set: u32,
    /// The binding within the set.
    pub binding: u32,
    /// Where a scalar argument is kept. A pointer says that itself.
    pub storage_class: Option<StorageClass>,
}

static INTERFACE_VAR: AttrDef = AttrDef { name: InterfaceVarAbi::NAME, parse, print };

impl InterfaceVarAbi {
    /// The name under which an argument has this attribute.
    pub const NAME: &str = "spirv.interface_var_abi";
    /// The attribute's declaration.
    pub const DEF: &AttrDef = &INTERFACE_VAR;

    /// What `attr` holds, if it is of this kind.
    pub fn of(cx: &Context, attr: Attr) -> Option<Self> {
        let &[set, binding, class] = Self::DEF.params(cx, attr)? else { return None };
        let (descriptor_set, binding) = (u32::load(set)?, u32::load(binding)?);
        Some(Self { descriptor_set, binding, storage_class: StorageClass::load(class) })
    }

    /// The attribute that holds this.
    pub fn to_attr(self, cx: &Context) -> Attr {
        let Self { descriptor_set, binding, storage_class } = self;
        Self::DEF.get(cx, &[descriptor_set.store(), binding.store(), storage_class.store()])
    }
}

fn parse(p: &mut Parser<'_>) -> Result<Attr> {
    p.expect("<")?;
    p.expect("(")?;
    let descriptor_set = p.optional_integer()?.ok_or_else(|| p.error("missing descriptor set"))?;
    p.expect(",")?;
    let binding = p.optional_integer()?.ok_or_else(|| p.error("missing binding"))?;
    p.expect(")")?;
    let storage_class =
        p.at(",").then(|| next_case(p, |it| format!("unknown storage class: {it}")));
    let abi =
        InterfaceVarAbi { descriptor_set, binding, storage_class: storage_class.transpose()? };
    p.expect(">")?;
    Ok(abi.to_attr(p.context()))
}

fn print(attr: Attr, p: &mut Printer<'_>) {
    let abi = InterfaceVarAbi::of(p.context(), attr).expect("an interface variable's ABI");
    p.write("<(");
    p.comma_separated([abi.descriptor_set, abi.binding], Printer::number);
    p.write(")");
    if let Some(class) = abi.storage_class {
        print_next_case(p, class);
    }
    p.write(">");
}
