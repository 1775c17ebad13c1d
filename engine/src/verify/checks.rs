//! The six steps for one op.

use super::{declared, structure, symbols, type_traits};
use crate::context::Contents;
use crate::diagnostic::Result;
use crate::interfaces::FunctionLike;
use crate::ir::{Ir, Op, OpState};
use crate::ops::checks::Check;
use crate::ops::{Flags, OpDef, OpView, Unregistered};
use crate::types::Type;

impl Check {
    #[inline(always)]
    fn run(&self, ir: &Ir, op: Op, def: &OpDef) -> Result {
        match self {
            Self::Counts => structure::check_counts(ir, op, def),
            Self::SuccessorsAreNear => structure::check_successors_are_near(ir, op),
            Self::Structural(it) => structure::check_trait(ir, op, it),
            Self::Attributes => declared::check_attributes(ir, op, def),
            Self::Types => declared::check_types(ir, op, def),
            Self::Relation(it, fields) => declared::check_relation(ir, op, it, fields),
            Self::Regions => declared::check_regions(ir, op, def),
            Self::IsLast => structure::check_is_last(ir, op),
            Self::Symbol => symbols::check_symbol(ir, op),
            Self::Function => {
                symbols::check_symbol(ir, op).and_then(|()| FunctionLike::wrap(op).check(ir))
            }
            Self::TypeTrait(it) => type_traits::check(ir, op, it),
            Self::Interface(it) => it.verify(op, ir),
            Self::Outline(hook) => hook(op.outline(ir)),
            Self::Hook(hook) | Self::SpellingHook(hook) | Self::RegionHook(hook) => hook(op, ir),
            Self::Terminators(name) => structure::check_terminators(ir, op, name),
            Self::InferredTypes => check_inferred_types(ir, op),
            Self::InterfaceOutline(it) => it.verify_outline(op.outline(ir)),
            Self::InterfaceRegions(it) => it.verify_regions(op, ir),
        }
    }
}

#[inline(never)]
fn run(checks: &[Check], ir: &Ir, op: Op, def: &OpDef) -> Result {
    checks.iter().try_for_each(|check| check.run(ir, op, def))
}

impl Op {
    /// Whether the op has the counts, attributes and types that it declares, so that its accessors
    /// do not panic. A hook of the verifier asks this of an op that may not have been verified yet.
    pub fn fits_declaration(self, ir: &Ir) -> bool {
        let def = self.def(ir);
        let checks = [Check::Counts, Check::Attributes, Check::Types, Check::Regions];
        def.has(Flags::UNREGISTERED) || run(&checks, ir, self, def).is_ok()
    }
}

/// Steps 1 to 4. `is_known` says that the local checks hold.
pub(super) fn before_regions(ir: &Ir, op: Op, def: &OpDef, is_known: bool) -> Result {
    if !is_known {
        op.check_registered(ir, def)?;
    }
    if !is_known && ir.storage.contents().has(Contents::DIALECT_ENTRY) {
        check_discardable_attrs(ir, op)?;
    }
    match def.has(Flags::UNREGISTERED) {
        true => Ok(()),
        false => run(&def.checks_in(ir).before[usize::from(is_known)], ir, op, def),
    }
}

/// For an op with a general form, the checks that bind only its own spelling.
pub(super) fn own_spelling(ir: &Ir, op: Op) -> Result {
    let def = op.def(ir);
    run(&def.checks_in(ir).by_spelling[0], ir, op, def)
}

/// All other checks of such an op.
pub(super) fn any_spelling(ir: &Ir, op: Op, def: &OpDef, is_known: bool) -> Result {
    if !is_known {
        op.check_registered(ir, def)?;
    }
    if !is_known && ir.storage.contents().has(Contents::DIALECT_ENTRY) {
        check_discardable_attrs(ir, op)?;
    }
    run(&def.checks_in(ir).by_spelling[1], ir, op, def)
}

/// Steps 5 and 6.
pub(super) fn after_regions(ir: &Ir, op: Op, def: &OpDef, is_known: bool) -> Result {
    match &*def.checks_in(ir).after[usize::from(is_known)] {
        _ if def.has(Flags::UNREGISTERED) => check_may_be_unregistered(ir, Unregistered::wrap(op)),
        [] => Ok(()),
        checks => run(checks, ir, op, def),
    }
}

fn check_discardable_attrs(ir: &Ir, op: Op) -> Result {
    for &entry in op.discardable_attrs(ir) {
        // The hook may use the op's accessors. If it cannot, the next steps say why.
        if let Some(dialect) = ir.dialect_of(entry.name_bytes(ir))
            && op.fits_declaration(ir)
        {
            (dialect.verify_op_attr)(op, ir, entry)?;
        }
    }
    Ok(())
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
