//! The six steps for one op.

use super::{declared, structure, symbols, type_traits};
use crate::diagnostic::Result;
use crate::interfaces::FunctionLike;
use crate::ir::{Ir, Op, OpState};
use crate::ops::{Field, Flags, Interface, OpDef, OpView, Trait, Unregistered};
use crate::types::Type;

/// An op's traits, sorted into the steps that check them.
pub(crate) struct Checks {
    structural: Vec<&'static Trait>,
    /// Each with the fields that it names.
    declared: Vec<(&'static Trait, Vec<Field>)>,
    other: Vec<&'static Trait>,
    after_regions: Vec<&'static Trait>,
    interfaces: Vec<&'static dyn Interface>,
    /// Whether result types can differ from the inferred ones when all else holds.
    compares_inferred: bool,
    /// Whether all checks but the op's own `verify` are [local](super::memo).
    pub(super) are_local: bool,
}

impl Checks {
    pub fn new(def: &OpDef) -> Self {
        use Trait::*;
        let with =
            |wanted: fn(&Trait) -> bool| def.traits().filter(|it| wanted(it)).collect::<Vec<_>>();
        let fields = |names: &[&str]| names.iter().map(|name| Field::named(def, name)).collect();
        let structural = with(|it| {
            matches!(it, HasParent(_) | SingleBlock | ImplicitTerminator(_) | NoRegionArguments)
        });
        let declared = def.traits().filter_map(|it| match *it {
            SameTypes(names) => Some((it, fields(names))),
            TypeFrom { from, to, .. } => Some((it, fields(&[from, to]))),
            Holds(..) => Some((it, Vec::new())),
            _ => None,
        });
        let is_contextual =
            |it: &Trait| matches!(it, Terminator | ReturnLike | Symbol | Function | Check(_));
        let other =
            def.traits().filter(|it| is_contextual(it) || type_traits::applies(it)).collect();
        let after_regions = with(|it| matches!(it, ImplicitTerminator(_) | RegionCheck(_)));
        let interfaces: Vec<_> = def.interfaces().filter(|it| it.has_checks()).collect();
        let is_local = |it: &Trait| match it {
            Holds(..) | Check(_) => def.has(Flags::LOCAL),
            _ => !is_contextual(it),
        };
        let are_local = structural.is_empty()
            && def.successors.is_empty()
            && after_regions.is_empty()
            && def.traits().all(is_local)
            && interfaces.is_empty()
            && def.verify_regions.is_none();
        let is_loose =
            def.infer.is_some() || def.traits().any(|it| matches!(it, SameOperandsAndResultType));
        Self {
            compares_inferred: def.infers_results && is_loose,
            structural,
            declared: declared.collect(),
            other,
            after_regions,
            interfaces,
            are_local,
        }
    }
}

/// Steps 1 to 4. `is_known` says that the local checks hold.
pub(super) fn before_regions(ir: &Ir, op: Op, is_known: bool) -> Result {
    for &entry in if is_known { &[] } else { op.discardable_attrs(ir) } {
        if let Some(dialect) = ir.dialect_of(entry.name_bytes(ir)) {
            (dialect.verify_op_attr)(op, ir, entry)?;
        }
    }
    let def = op.def(ir);
    if def.has(Flags::UNREGISTERED) {
        return Ok(());
    }
    let checks = &def.plan().checks;
    if !is_known {
        structure::check_counts(ir, op, def)?;
    }
    if !def.successors.is_empty() {
        structure::check_successors_are_near(ir, op)?;
    }
    checks.structural.iter().try_for_each(|it| structure::check_trait(ir, op, it))?;

    if !is_known {
        declared::check_attributes(ir, op, def)?;
        declared::check_types(ir, op, def)?;
    }
    for (relation, fields) in &checks.declared {
        if !is_known || matches!(relation, Trait::Holds(..)) {
            declared::check_relation(ir, op, relation, fields)?;
        }
    }
    if !def.regions.is_empty() {
        declared::check_regions(ir, op, def)?;
    }

    for other in &checks.other {
        match other {
            Trait::Terminator | Trait::ReturnLike => structure::check_is_last(ir, op)?,
            Trait::Symbol => symbols::check_symbol(ir, op)?,
            Trait::Function => {
                symbols::check_symbol(ir, op)?;
                FunctionLike::wrap(op).check(ir)?;
            }
            Trait::Check(check) => check(op, ir)?,
            _ if is_known => {}
            _ => type_traits::check(ir, op, other)?,
        }
    }
    checks.interfaces.iter().try_for_each(|interface| interface.verify(op, ir))?;

    def.verify.map_or(Ok(()), |verify| verify(op, ir))
}

/// Steps 5 and 6.
pub(super) fn after_regions(ir: &Ir, op: Op, is_known: bool) -> Result {
    let def = op.def(ir);
    if let Some(op) = op.cast::<Unregistered>(ir) {
        return check_may_be_unregistered(ir, op);
    }
    let checks = &def.plan().checks;
    for region_trait in &checks.after_regions {
        match region_trait {
            Trait::ImplicitTerminator(name) => structure::check_terminators(ir, op, name)?,
            Trait::RegionCheck(check) => check(op, ir)?,
            _ => {}
        }
    }
    if checks.compares_inferred && !is_known {
        check_inferred_types(ir, op)?;
    }
    checks.interfaces.iter().try_for_each(|interface| interface.verify_regions(op, ir))?;

    def.verify_regions.map_or(Ok(()), |verify| verify(op, ir))
}

fn check_may_be_unregistered(ir: &Ir, op: Unregistered) -> Result {
    match ir.dialect_of(op.op_name(ir)) {
        None if ir.options.allow_unregistered_dialects => Ok(()),
        None => Err(op.error(
            ir,
            "created with unregistered dialect; allow those in the context if this is intended",
        )),
        Some(dialect) if dialect.is_partial => {
            Err(op.bare_error(ir, dialect.unsupported_op(&op.name(ir))))
        }
        Some(dialect) => {
            let name = op.name(ir);
            let (hint, dialect) = (dialect.suggest_op(&name), dialect.name);
            let message = format!(
                "unregistered operation '{name}' found in dialect ('{dialect}') that does not allow unknown operations{hint}"
            );
            Err(op.bare_error(ir, message))
        }
    }
}

fn check_inferred_types(ir: &Ir, op: Op) -> Result {
    let failed = || op.error(ir, "failed to infer returned types");
    let inferred =
        OpState::of(ir, op).inferred_result_types(ir).map_err(|why| why.and(failed()))?;
    if op.results(ir).types().eq(inferred.iter().copied()) {
        return Ok(());
    }
    let list = |types: &mut dyn Iterator<Item = Type>| {
        types.map(|ty| format!("'{}'", ty.display(ir))).collect::<Vec<_>>().join(", ")
    };
    let (inferred, actual) = (list(&mut inferred.into_iter()), list(&mut op.results(ir).types()));
    let message = format!(
        "inferred type(s) {inferred} are incompatible with return type(s) of operation {actual}"
    );
    Err(op.error(ir, message).and(failed()))
}
