//! `spirv-flatten` and `spirv-form-regions`: from one form of control flow to the other.

use tessir_dialect::spirv::{Func, control_flow};
use tessir_engine::{Ir, Op, Pass, PassContext, PassDef, Region, Result};

/// Turns selections and loops with regions into blocks with markers.
pub static SPIRV_FLATTEN: PassDef = PassDef {
    title: "SPIRVFlatten",
    is_divisible: true,
    ..PassDef::new("spirv-flatten", "Turn SPIR-V selections and loops into blocks", |_| {
        Ok(Box::new(EachBody(control_flow::flatten)))
    })
};

/// Turns blocks with markers into selections and loops, where a region can hold them.
pub static SPIRV_FORM_REGIONS: PassDef = PassDef {
    title: "SPIRVFormRegions",
    is_divisible: true,
    ..PassDef::new("spirv-form-regions", "Turn blocks into SPIR-V selections and loops", |_| {
        Ok(Box::new(EachBody(control_flow::form_regions)))
    })
};

/// Applies a function to the body of each `spirv.func`.
struct EachBody(fn(&mut Ir, Region));

impl Pass for EachBody {
    fn run(&mut self, root: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
        let nested = cx.walk(ir).filter(|_| !root.is::<Func>(ir) && !cx.skips_isolated());
        let functions = [root].into_iter().chain(nested).filter_map(|op| op.cast::<Func>(ir));
        let bodies: Vec<Region> = functions.map(|it| it.body(ir)).collect();
        bodies.into_iter().for_each(|body| self.0(ir, body));
        Ok(())
    }
}
