//! `spirv-unify-aliased-resource`: reaches a buffer through one variable where several alias it.
//!
//! Some targets allow only one variable for each binding. The variables here are each a struct of
//! one runtime array, of numbers or vectors. One is kept, and accesses to the others are redone in
//! terms of its elements.

mod access;

use hashbrown::{HashMap, HashSet};
use tessir_dialect::spirv::types::{
    RuntimeArrayType, StructType, as_vector, is_scalar, size_in_bytes,
};
use tessir_dialect::spirv::{AddressOf, EntryPoint, GlobalVariable, Module, StorageClass};
use tessir_engine::{Attr, Ir, Op, OpView, PassContext, PassDef, Result, Type};

/// Merges the `aliased` variables of each binding into one.
pub static SPIRV_UNIFY_ALIASED_RESOURCE: PassDef = PassDef {
    title: "SPIRVUnifyAliasedResourcePass",
    anchor: Some("spirv.module"),
    ..PassDef::new(
        "spirv-unify-aliased-resource",
        "Access each SPIR-V binding through one of its aliased variables",
        |_| Ok(Box::new(run)),
    )
};

const ALIASED: &str = "aliased";

/// A variable that is a runtime array of `element`s.
#[derive(Clone, Copy)]
struct Resource {
    variable: GlobalVariable,
    element: Element,
    class: StorageClass,
    offset: Option<u32>,
    /// The array's stride, if that leaves room between elements.
    padded_stride: Option<u32>,
}

/// A number or a vector, with its size.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Element {
    ty: Type,
    bytes: u32,
    /// The type of each number, and how many there are.
    scalar: Type,
    length: u32,
}

impl Element {
    fn of(ir: &Ir, ty: Type) -> Option<Self> {
        let (length, scalar) = as_vector(ty, ir).unwrap_or((1, ty));
        let bytes = size_in_bytes(ty, ir).filter(|_| is_scalar(scalar, ir))? as u32;
        Some(Self { ty, bytes, scalar, length })
    }

    fn is_vector(self) -> bool {
        self.length > 1
    }

    /// One of its numbers.
    fn component(self) -> Self {
        Self { ty: self.scalar, bytes: self.bytes / self.length, length: 1, ..self }
    }
}

impl Resource {
    fn of(ir: &Ir, variable: GlobalVariable) -> Option<Self> {
        let pointer = variable.pointer_type(ir);
        let block = StructType::of(ir, pointer.pointee()).filter(|it| it.count() == 1)?;
        let array = RuntimeArrayType::of(ir, block.member(0)?)?;
        let element = Element::of(ir, array.element())?;
        let padded_stride = array.stride().filter(|&stride| stride > element.bytes);
        let (class, offset) = (pointer.storage_class(), block.offset(0));
        Some(Self { variable, element, class, offset, padded_stride })
    }

    /// Whether each element is a whole number of those of `kept`, or of their components.
    fn is_made_of(self, kept: Self) -> bool {
        let (own, unit) = (self.element, kept.element);
        let is_packed = self.padded_stride.or(kept.padded_stride).is_none();
        let is_alike = own.bytes == unit.bytes && self.padded_stride == kept.padded_stride;
        let divides = match own.is_vector() {
            true => {
                own.length != 3
                    && own.bytes % unit.bytes == 0
                    && own.component().bytes <= unit.bytes
            }
            false => {
                own.bytes % unit.component().bytes == 0
                    && (own.bytes <= unit.bytes || !unit.is_vector())
            }
        };
        (self.class, self.offset) == (kept.class, kept.offset) && (is_packed || is_alike) && divides
    }
}

/// The smallest vector, or if there is none the smallest number, provided that it makes up the rest.
fn choose(resources: &[Resource]) -> Option<Resource> {
    let kept = *resources.iter().min_by_key(|it| (!it.element.is_vector(), it.element.bytes))?;
    resources.iter().all(|it| it.is_made_of(kept)).then_some(kept)
}

fn run(module: Op, ir: &mut Ir, _: &mut PassContext<'_>) -> Result {
    let module = Module::wrap(module);
    // By its name, each variable that goes and the one that takes its place.
    let mut replaced = HashMap::<Attr, (Resource, Resource)>::new();
    let mut dropped = Vec::new();
    for variables in aliased_by_binding(module, ir) {
        let mut only = variables[0];
        if variables.len() > 1 {
            let resources = variables.iter().map(|&it| Resource::of(ir, it));
            let resources: Vec<_> = resources.collect::<Option<_>>().unwrap_or_default();
            let Some(kept) = choose(&resources) else { continue };
            for old in resources.into_iter().filter(|it| it.variable != kept.variable) {
                replaced.insert(old.variable.sym_name(ir), (old, kept));
                dropped.push(*old.variable);
            }
            only = kept.variable;
        }
        ir.set_attr(only, ALIASED, None);
    }
    if replaced.is_empty() {
        return Ok(());
    }

    let is_user = |op: &Op| op.is::<AddressOf>(ir) || op.is::<EntryPoint>(ir);
    for op in module.walk(ir).filter(is_user).collect::<Vec<_>>() {
        if let Some(entry_point) = op.cast(ir) {
            update_interface(ir, entry_point, &replaced);
        } else if let Some(&(old, kept)) = replaced.get(&AddressOf::wrap(op).variable(ir)) {
            access::redirect(ir, AddressOf::wrap(op), old.element, kept)?;
        }
    }
    ir.erase_ops(&dropped);
    Ok(())
}

/// The aliased variables of each binding, in the order of the text.
fn aliased_by_binding(module: Module, ir: &Ir) -> Vec<Vec<GlobalVariable>> {
    let (mut groups, mut positions) = (Vec::<Vec<_>>::new(), HashMap::new());
    for variable in module.body(ir).ops(ir).filter_map(|op| op.cast::<GlobalVariable>(ir)) {
        if let Some(binding) = variable.attr(ir, ALIASED).and(variable.bound_at(ir)) {
            let position = *positions.entry(binding).or_insert(groups.len());
            groups.resize_with(groups.len().max(position + 1), Vec::new);
            groups[position].push(variable);
        }
    }
    groups
}

fn update_interface(ir: &mut Ir, op: EntryPoint, replaced: &HashMap<Attr, (Resource, Resource)>) {
    let name = |name| replaced.get(&name).map_or(name, |(_, kept)| kept.variable.sym_name(ir));
    let names = op.variables(ir).iter().filter_map(|it| it.as_flat_symbol_ref(ir)).map(name);
    let mut seen = HashSet::new();
    let variables: Vec<_> =
        names.filter(|&it| seen.insert(it)).map(|it| Attr::symbol_ref(ir, it)).collect();
    op.set_variables(ir, &variables);
}
