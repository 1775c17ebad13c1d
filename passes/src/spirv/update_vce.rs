//! `spirv-update-vce`: deduces the version, capabilities and extensions that a module needs.

use hashbrown::HashSet;
use tessir_dialect::spirv::attributes::VerCapExt;
use tessir_dialect::spirv::availability::{self, Feature, FeatureSet, Requirement, TargetEnv};
use tessir_dialect::spirv::types::PointerType;
use tessir_dialect::spirv::{
    AddressOf, AddressingModel, Capability, EntryPoint, Extension, GlobalVariable, Module, Select,
    StorageClass, Version,
};
use tessir_engine::{Attr, Enum, Ir, Op, OpView, Pass, PassContext, PassDef, Result, Type};

/// Sets each `spirv.module`'s `requires` to the least of its `spirv.target_env` that it needs.
pub static SPIRV_UPDATE_VCE: PassDef = PassDef {
    title: "SPIRVUpdateVCEPass",
    anchor: Some("spirv.module"),
    ..PassDef::new(
        "spirv-update-vce",
        "Deduce the version, capabilities and extensions of SPIR-V modules",
        |_| Ok(Box::new(UpdateVce)),
    )
};

struct UpdateVce;

impl Pass for UpdateVce {
    fn run(&mut self, module: Op, ir: &mut Ir, _: &mut PassContext<'_>) -> Result {
        let target = TargetEnv::lookup(module, ir)
            .ok_or_else(|| module.bare_error(ir, "missing 'spirv.target_env' attribute"))?;
        update_vce(ir, Module::wrap(module), target)
    }
}

pub(crate) fn update_vce(ir: &mut Ir, module: Module, target: TargetEnv) -> Result {
    let vce = deduce(*module, ir, target)?;
    if vce.version < Version::V1_4 && target.version() >= Version::V1_4 {
        list_only_inputs_and_outputs(ir, module);
    }
    let vce = vce.to_attr(ir);
    ir.set_attr(module, "vce_triple", vce);
    Ok(())
}

/// Before version 1.4, an entry point must not list any other variable.
fn list_only_inputs_and_outputs(ir: &mut Ir, module: Module) {
    let ops = || module.body(ir).ops(ir);
    let is_unlisted = |it: &GlobalVariable| {
        !matches!(it.pointer_type(ir).storage_class(), StorageClass::Input | StorageClass::Output)
    };
    let unlisted = ops().filter_map(|op| op.cast(ir)).filter(is_unlisted);
    let unlisted: HashSet<Attr> =
        unlisted.map(|it| Attr::symbol_ref(ir, it.sym_name(ir))).collect();
    for entry_point in ops().filter_map(|op| op.cast(ir)).collect::<Vec<EntryPoint>>() {
        let mut variables = entry_point.variables(ir).to_vec();
        variables.retain(|variable| !unlisted.contains(variable));
        entry_point.set_variables(ir, &variables);
    }
}

/// The lists are in MLIR's order, and then have what MLIR leaves out.
fn deduce(module: Op, ir: &Ir, target: TargetEnv) -> Result<VerCapExt> {
    let mut deduced = Deduced { target, ..Deduced::default() };
    let (mut seen, mut details, mut needs) = (HashSet::new(), Vec::new(), Vec::new());
    let blame = |op: Op, why| op.bare_error(ir, format_args!("'{}' requires {why}", op.name(ir)));
    let has_logical_pointers = !matches!(
        Module::wrap(module).addressing_model(ir),
        AddressingModel::Physical32 | AddressingModel::Physical64
    );
    for op in module.post_order(ir).into_iter().chain([module]) {
        availability::of_op(op, ir, &mut |need| needs.push(need));
        let is_new =
            |&ty: &Type| !matches!(ty, Type::I32 | Type::F32 | Type::I1) && seen.insert(ty);
        let new_types = availability::types_in(op, ir).filter(is_new);
        new_types.for_each(|ty| availability::of_type(ir, ty, None, &mut |need| needs.push(need)));
        needs.drain(..).try_for_each(|need| deduced.meet(need)).map_err(|why| blame(op, why))?;
        availability::of_details(op, ir, &mut |need| details.push((op, need)));
        if has_logical_pointers {
            of_chosen_pointers(op, ir, |need| details.push((op, need)));
        }
    }
    deduced.add_implied_capabilities();
    for (op, need) in details {
        deduced.complete(need).map_err(|why| blame(op, why))?;
    }
    deduced.add_implied_capabilities();

    let capabilities = deduced.capabilities.list.clone();
    let usual = capabilities.iter().map(|&capability| availability::usual_version_with(capability));
    deduced.version =
        usual.filter(|&it| it <= target.version()).fold(deduced.version, Version::max);
    for &capability in &capabilities {
        availability::of_enum(capability, &mut |need| needs.push(need));
        needs.drain(..).try_for_each(|need| deduced.complete(need)).map_err(|why| {
            module.bare_error(ir, format_args!("Capability '{capability:?}' requires {why}"))
        })?;
    }
    Ok(VerCapExt { version: deduced.version, capabilities, extensions: deduced.extensions.list })
}

/// What `op` needs to choose among pointers that have no address, by selecting or by branching.
fn of_chosen_pointers(op: Op, ir: &Ir, mut need: impl FnMut(Requirement)) {
    use Capability::{VariablePointers, VariablePointersStorageBuffer};
    if !op.is::<Select>(ir) && op.successor_count(ir) == 0 {
        return;
    }
    for operand in op.operands(ir) {
        let Some(pointer) = PointerType::of(ir, operand.ty(ir)) else { continue };
        // The lesser capability allows only a choice within one buffer.
        let is_part = operand.defined_by::<AddressOf>(ir).is_none();
        need(Requirement::Capability(match pointer.storage_class() {
            StorageClass::StorageBuffer if is_part => {
                &[VariablePointers, VariablePointersStorageBuffer]
            }
            StorageClass::StorageBuffer | StorageClass::Workgroup => &[VariablePointers],
            _ => continue,
        }));
    }
}

/// What has been taken from the target so far. An error is what follows "requires".
#[derive(Default)]
struct Deduced {
    target: TargetEnv,
    version: Version,
    capabilities: Chosen<Capability>,
    extensions: Chosen<Extension>,
}

impl Deduced {
    fn meet(&mut self, need: Requirement) -> Result<(), String> {
        let highest = self.target.version();
        match need {
            Requirement::Since(first) if first > highest => {
                let (first, highest) = (first.spelling(), highest.spelling());
                Err(format!("min version {first} but target environment allows up to {highest}"))
            }
            Requirement::Since(first) => {
                self.version = self.version.max(first);
                Ok(())
            }
            Requirement::Until(_) => Ok(()),
            Requirement::Capability(any) => {
                self.capabilities.choose(any, self.target.capabilities(), "capability").map(drop)
            }
            Requirement::Extension(any) => {
                let chosen = self.extensions.choose(any, self.target.extensions(), "extension")?;
                self.meet(Requirement::Since(availability::first_version_with(chosen)))
            }
        }
    }

    /// Meets `need`, unless what has been taken already does.
    fn complete(&mut self, need: Requirement) -> Result<(), String> {
        let is_met = match need {
            Requirement::Capability(any) => self.capabilities.set.first_of(any).is_some(),
            Requirement::Extension(any) => {
                self.extensions.set.first_of(any).is_some()
                    || availability::extensions_in(self.version).any(|it| any.contains(&it))
            }
            Requirement::Since(_) | Requirement::Until(_) => false,
        };
        if is_met { Ok(()) } else { self.meet(need) }
    }

    fn add_implied_capabilities(&mut self) {
        for position in 0..self.capabilities.list.len() {
            let mut pending = vec![self.capabilities.list[position]];
            let mut next = 0;
            while let Some(&capability) = pending.get(next) {
                self.capabilities.add(capability);
                pending.extend(availability::implied_by(capability));
                next += 1;
            }
        }
    }
}

/// Capabilities or extensions, in the order that they were first needed.
#[derive(Default)]
struct Chosen<F> {
    list: Vec<F>,
    set: FeatureSet<F>,
}

impl<F: Feature> Chosen<F> {
    fn add(&mut self, feature: F) {
        if self.set.insert(feature) {
            self.list.push(feature);
        }
    }

    /// Adds the one of `any` that is `allowed` and first in the alphabet.
    fn choose(&mut self, any: &[F], allowed: &FeatureSet<F>, what: &str) -> Result<F, String> {
        let name = |feature: &F| F::DEF.cases[feature.position()].0;
        let Some(chosen) = any.iter().copied().filter(|&it| allowed.contains(it)).min_by_key(name)
        else {
            let mut names: Vec<_> = any.iter().map(name).collect();
            names.sort_unstable();
            let names = names.join(", ");
            return Err(format!(
                "at least one {what} in [{names}] but none allowed in target environment"
            ));
        };
        self.add(chosen);
        Ok(chosen)
    }
}
