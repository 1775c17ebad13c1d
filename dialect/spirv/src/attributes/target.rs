//! What a module requires, and what a target offers.

use tessir_engine::constraints::AttrConstraint;
use tessir_engine::text::{Parser, Printer};
use tessir_engine::{Attr, AttrDef, Context, Enum, Param, Result, Type};

use super::record::{
    ARRAY, BOOL, INT, INVALID_KIND, OPTIONAL_INT, Spelling, Stored, TYPE, UINT32, parse_kind,
    records,
};
use crate::keywords::{case, enum_in, enum_param, print_case, print_next_case};
use crate::{Capability, ClientAPI, DeviceType, Extension, Scope, Vendor, Version};

const SCOPE: Spelling = Spelling::bracketed::<Scope>("mlir::spirv::ScopeAttr");

records! {
    /// `#spirv.resource_limits<subgroup_size = 64>`
    pub struct ResourceLimits = "spirv.resource_limits" as "SPIRV_ResourceLimitsAttr" {
        /// The bytes of memory that a workgroup can share.
        max_compute_shared_memory_size: i32 as INT = |_| 16384,
        /// The most invocations in a workgroup.
        max_compute_workgroup_invocations: i32 as INT = |_| 128,
        /// The largest workgroup in each dimension, as an array of integers.
        max_compute_workgroup_size: Attr as ARRAY =
            |cx| Attr::array(cx, &[128, 128, 64].map(|size| Attr::int(cx, Type::I32, size))),
        /// The size of a subgroup, unless a kernel asks for another.
        subgroup_size: i32 as INT = |_| 32,
        /// The smallest subgroup that a kernel can ask for.
        min_subgroup_size: Option<i32> as OPTIONAL_INT = |_| None,
        /// The largest subgroup that a kernel can ask for.
        max_subgroup_size: Option<i32> as OPTIONAL_INT = |_| None,
        /// An array of [`CooperativeMatrixPropertiesKHR`].
        cooperative_matrix_properties_khr: Option<Attr> as ARRAY = |_| None,
        /// An array of [`CooperativeMatrixPropertiesNV`].
        cooperative_matrix_properties_nv: Option<Attr> as ARRAY = |_| None,
    }

    /// A multiply-add of cooperative matrices, `A * B + C`, that a target has.
    pub struct CooperativeMatrixPropertiesKHR =
        "spirv.coop_matrix_props_khr" as "SPIRV_CooperativeMatrixPropertiesKHRAttr"
    {
        /// The rows of `A`.
        m_size: u32 as UINT32,
        /// The columns of `B`.
        n_size: u32 as UINT32,
        /// The columns of `A`.
        k_size: u32 as UINT32,
        /// The element type of `A`.
        a_type: Type as TYPE,
        /// The element type of `B`.
        b_type: Type as TYPE,
        /// The element type of `C`.
        c_type: Type as TYPE,
        /// The element type of the result.
        result_type: Type as TYPE,
        /// Whether the addition saturates.
        acc_sat: bool as BOOL,
        /// The invocations that share the matrices.
        scope: Scope as SCOPE,
    }

    /// Like [`CooperativeMatrixPropertiesKHR`], for `SPV_NV_cooperative_matrix`.
    pub struct CooperativeMatrixPropertiesNV =
        "spirv.coop_matrix_props_nv" as "SPIRV_CooperativeMatrixPropertiesNVAttr"
    {
        /// The rows of `A`.
        m_size: i32 as INT,
        /// The columns of `B`.
        n_size: i32 as INT,
        /// The columns of `A`.
        k_size: i32 as INT,
        /// The element type of `A`.
        a_type: Type as TYPE,
        /// The element type of `B`.
        b_type: Type as TYPE,
        /// The element type of `C`.
        c_type: Type as TYPE,
        /// The element type of the result.
        result_type: Type as TYPE,
        /// The invocations that share the matrices.
        scope: Scope as SCOPE,
    }
}

impl ResourceLimits {
    /// The limits that every Vulkan device meets: `#spirv.resource_limits<>`.
    pub fn minimal(cx: &Context) -> Self {
        let defaults = Self::FIELDS.iter().filter_map(|field| Some(field.default?(cx)));
        Self::of(cx, Self::DEF.get(cx, &defaults.collect::<Vec<_>>())).expect("each has a default")
    }
}

/// `#spirv.vce<v1.3, [Shader], [SPV_KHR_16bit_storage]>`
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct VerCapExt {
    /// The version of SPIR-V.
    pub version: Version,
    /// The capabilities, as they are written.
    pub capabilities: Vec<Capability>,
    /// The extensions, as they are written.
    pub extensions: Vec<Extension>,
}

static VCE: AttrDef = AttrDef { name: "spirv.vce", parse: parse_vce, print: print_vce };

impl VerCapExt {
    /// The triple with these parts.
    pub fn new(version: Version, capabilities: &[Capability], extensions: &[Extension]) -> Self {
        Self { version, capabilities: capabilities.to_vec(), extensions: extensions.to_vec() }
    }

    /// The attribute's declaration.
    pub const DEF: &AttrDef = &VCE;

    /// What `attr` holds, if it is of this kind.
    pub fn of(cx: &Context, attr: Attr) -> Option<Self> {
        let (&version, lists) = VCE.params(cx, attr)?.split_first()?;
        let mut lists = lists.split(|&param| param == Param::Absent);
        Some(Self {
            version: enum_in(version)?,
            capabilities: lists.next()?.iter().copied().filter_map(enum_in).collect(),
            extensions: lists.next()?.iter().copied().filter_map(enum_in).collect(),
        })
    }

    /// The attribute that holds this.
    pub fn to_attr(&self, cx: &Context) -> Attr {
        let mut params = vec![enum_param(self.version)];
        params.extend(self.capabilities.iter().copied().map(enum_param));
        params.push(Param::Absent);
        params.extend(self.extensions.iter().copied().map(enum_param));
        VCE.get(cx, &params)
    }
}

impl AttrConstraint for VerCapExt {
    type Value<'c> = Self;
    const SUMMARY: &'static str = "version-capability-extension attribute";

    fn read(cx: &Context, attr: Attr) -> Option<Self> {
        Self::of(cx, attr)
    }

    fn make(cx: &Context, value: Self) -> Option<Attr> {
        Some(value.to_attr(cx))
    }
}

fn parse_vce(p: &mut Parser<'_>) -> Result<Attr> {
    p.expect("<")?;
    let vce = VerCapExt {
        version: case(p, |it| format!("unknown version: {it}"))?,
        capabilities: parse_next_list(p, |it| format!("unknown capability: {it}"))?,
        extensions: parse_next_list(p, |it| format!("unknown extension: {it}"))?,
    };
    p.expect(">")?;
    Ok(vce.to_attr(p.context()))
}

fn parse_next_list<E: Enum>(p: &mut Parser<'_>, unknown: fn(&str) -> String) -> Result<Vec<E>> {
    let mut cases = Vec::new();
    p.expect(",")?;
    p.bracketed("[]", "", |p| case(p, unknown).map(|it| cases.push(it)))?;
    Ok(cases)
}

fn print_vce(attr: Attr, p: &mut Printer<'_>) {
    let vce = VerCapExt::of(p.context(), attr).expect("a version, capabilities and extensions");
    p.write("<");
    print_case(p, vce.version);
    p.write(", [");
    p.comma_separated(vce.capabilities, print_case);
    p.write("], [");
    p.comma_separated(vce.extensions, print_case);
    p.write("]>");
}

/// `#spirv.target_env<#spirv.vce<...>, api=Vulkan, AMD:DiscreteGPU:7, #spirv.resource_limits<>>`
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct TargetEnvAttr {
    /// What the target supports.
    pub vce: VerCapExt,
    /// The API that modules are given to.
    pub client_api: ClientAPI,
    /// Who made the device.
    pub vendor: Vendor,
    /// The kind of device.
    pub device_type: DeviceType,
    /// The vendor's number for the device.
    pub device_id: Option<u32>,
    /// How much a kernel can use.
    pub limits: ResourceLimits,
}

static TARGET_ENV: AttrDef =
    AttrDef { name: TargetEnvAttr::NAME, parse: parse_target, print: print_target };

/// The number that MLIR gives a device that has none.
const UNKNOWN_DEVICE: u32 = 0x7fff_ffff;

impl TargetEnvAttr {
    /// The name under which an op has this attribute.
    pub const NAME: &str = "spirv.target_env";
    /// The attribute's declaration.
    pub const DEF: &AttrDef = &TARGET_ENV;

    /// A target of which only this much is known.
    pub fn new(vce: VerCapExt, limits: ResourceLimits) -> Self {
        let (vendor, device_type) = (Vendor::Unknown, DeviceType::Unknown);
        Self { vce, client_api: ClientAPI::Unknown, vendor, device_type, device_id: None, limits }
    }

    /// What `attr` holds, if it is of this kind.
    pub fn of(cx: &Context, attr: Attr) -> Option<Self> {
        let &[vce, api, vendor, device_type, id, limits] = TARGET_ENV.params(cx, attr)? else {
            return None;
        };
        Some(Self {
            vce: VerCapExt::of(cx, vce.as_attr()?)?,
            client_api: enum_in(api)?,
            vendor: enum_in(vendor)?,
            device_type: enum_in(device_type)?,
            device_id: u32::load(id),
            limits: ResourceLimits::of(cx, limits.as_attr()?)?,
        })
    }

    /// The attribute that holds this.
    pub fn to_attr(&self, cx: &Context) -> Attr {
        let params = [
            Param::Attr(self.vce.to_attr(cx)),
            enum_param(self.client_api),
            enum_param(self.vendor),
            enum_param(self.device_type),
            self.device_id.filter(|&id| id != UNKNOWN_DEVICE).store(),
            Param::Attr(self.limits.to_attr(cx)),
        ];
        TARGET_ENV.get(cx, &params)
    }
}

fn parse_target(p: &mut Parser<'_>) -> Result<Attr> {
    p.expect("<")?;
    let vce = parse_kind(p, VerCapExt::of)?;
    p.expect(",")?;
    let mut client_api = ClientAPI::Unknown;
    if p.eat_keyword("api") {
        p.expect("=")?;
        client_api = case(p, |it| format!("unknown client API: {it}"))?;
        p.expect(",")?;
    }
    let (mut vendor, mut device_type, mut device_id) = (Vendor::Unknown, DeviceType::Unknown, None);
    if p.peek_keyword().is_some() {
        vendor = case(p, |it| format!("unknown vendor: {it}"))?;
        if p.eat(":") {
            device_type = case(p, |it| format!("unknown device type: {it}"))?;
            device_id = p.eat(":").then(|| p.integer()).transpose()?;
        }
        p.expect(",")?;
    }
    let (at, limits) = (p.position(), p.attr_expecting(ResourceLimits::DEF)?);
    let limits =
        ResourceLimits::of(p.context(), limits).ok_or_else(|| p.error_at(at, INVALID_KIND))?;
    p.expect(">")?;
    let target = TargetEnvAttr { vce, client_api, vendor, device_type, device_id, limits };
    Ok(target.to_attr(p.context()))
}

fn print_target(attr: Attr, p: &mut Printer<'_>) {
    let cx = p.context();
    let target = TargetEnvAttr::of(cx, attr).expect("a target environment");
    p.write("<");
    p.attr(target.vce.to_attr(cx));
    if target.client_api != ClientAPI::Unknown {
        p.write(", api=");
        print_case(p, target.client_api);
    }
    let has_device = target.device_type != DeviceType::Unknown || target.device_id.is_some();
    if target.vendor != Vendor::Unknown || has_device {
        print_next_case(p, target.vendor);
    }
    if has_device {
        p.write(":");
        print_case(p, target.device_type);
    }
    if let Some(id) = target.device_id {
        p.write(":");
        p.number(id);
    }
    p.write(", ");
    p.attr_expected(ResourceLimits::DEF, target.limits.to_attr(cx));
    p.write(">");
}
