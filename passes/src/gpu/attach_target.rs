//! `spirv-attach-target`: names a SPIR-V target on GPU modules.

use regex_lite::Regex;
use tessir_dialect::gpu;
use tessir_dialect::spirv::attributes::{ResourceLimits, TargetEnvAttr, VerCapExt};
use tessir_dialect::spirv::{ClientAPI, DeviceType, Vendor};
use tessir_engine::{
    Attr, Enum, Error, Ir, Op, Pass, PassContext, PassDef, PassOption, PassOptions, Result,
};

const fn option(name: &'static str, default: &'static str, summary: &'static str) -> PassOption {
    PassOption { name, default, summary }
}

/// Adds a `#spirv.target_env` to the targets of each `gpu.module` that is directly in the root.
pub static SPIRV_ATTACH_TARGET: PassDef = PassDef {
    title: "GpuSPIRVAttachTarget",
    options: &[
        option("caps", "", "The capabilities"),
        option("client_api", "Unknown", "The client API"),
        option("device_id", "2147483647", "The vendor's number for the device"),
        option("device_type", "Unknown", "The kind of device"),
        option("exts", "", "The extensions"),
        option("module", "", "A regular expression that part of a module's name must match"),
        option("vendor", "Unknown", "Who made the device"),
        option("ver", "v1.0", "The version of SPIR-V"),
    ],
    ..PassDef::new("spirv-attach-target", "Give GPU modules a SPIR-V target", |options| {
        Ok(Box::new(AttachTarget::new(options)?))
    })
};

struct AttachTarget {
    modules: Regex,
    vce: VerCapExt,
    client_api: ClientAPI,
    vendor: Vendor,
    device_type: DeviceType,
    device_id: Option<u32>,
}

fn invalid(option: &str, text: &str) -> Error {
    let pass = SPIRV_ATTACH_TARGET.name;
    Error::unlocated(format!("'{text}' is not a valid value for the option {option} of `{pass}`"))
}

fn named<E: Enum>(option: &str, text: &str) -> Result<E> {
    E::DEF.value_of(text.as_bytes()).and_then(E::from_bits).ok_or_else(|| invalid(option, text))
}

fn one<E: Enum>(options: &PassOptions, option: &str) -> Result<E> {
    named(option, options.text(option))
}

fn list<E: Enum>(options: &PassOptions, option: &str) -> Result<Vec<E>> {
    options.list(option).into_iter().map(|text| named(option, text)).collect()
}

impl AttachTarget {
    fn new(options: &PassOptions) -> Result<Self> {
        let pattern = options.text("module");
        let (capabilities, extensions) = (list(options, "caps")?, list(options, "exts")?);
        Ok(Self {
            modules: Regex::new(pattern).map_err(|_| invalid("module", pattern))?,
            vce: VerCapExt::new(one(options, "ver")?, &capabilities, &extensions),
            client_api: one(options, "client_api")?,
            vendor: one(options, "vendor")?,
            device_type: one(options, "device_type")?,
            device_id: Some(options.get("device_id")?).filter(|&id| id != i32::MAX as u32),
        })
    }
}

impl Pass for AttachTarget {
    fn run(&mut self, root: Op, ir: &mut Ir, _: &mut PassContext<'_>) -> Result {
        let Self { client_api, vendor, device_type, device_id, .. } = *self;
        let (vce, limits) = (self.vce.clone(), ResourceLimits::minimal(ir));
        let target =
            TargetEnvAttr { vce, client_api, vendor, device_type, device_id, limits }.to_attr(ir);
        let modules = root.regions(ir).flat_map(|it| it.ops(ir)).filter_map(|it| it.cast(ir));
        for module in modules.collect::<Vec<gpu::Module>>() {
            if self.modules.is_match(&module.sym_name(ir).as_text(ir).unwrap_or_default()) {
                let mut targets: Vec<Attr> = module.targets(ir).unwrap_or_default().to_vec();
                targets.push(target);
                targets.dedup();
                let targets = Attr::array(ir, &targets);
                ir.set_attr(module, "targets", targets);
            }
        }
        Ok(())
    }
}
