//! The builtin dialect's ops. Its types and attributes are [`TypeKind`](crate::TypeKind)s and
//! [`AttrKind`](crate::AttrKind)s.

mod roots;

use crate::constraints::{ANY, ONE_BLOCK, StringAttr, SymbolNameAttr};
use crate::ops::inlining::Inlining;
use crate::{Dialect, Folded, Folder, Ir, Result, define_ops};

/// The builtin dialect, which every context has.
pub static DIALECT: Dialect = Dialect {
    ops: &[OPS],
    inlining: Some(Inlining { can_copy: |op, ir| !op.is::<ModuleOp>(ir), ..Inlining::ALWAYS }),
    is_checked_lazily: true,
    ..Dialect::named("builtin")
};

define_ops! {
    const OPS;

    /// A container of ops, and the table of the symbols among them.
    pub struct ModuleOp = "builtin.module" {
        options: { sym_name: SymbolNameAttr, sym_visibility: StringAttr },
        regions: { body as "bodyRegion": ONE_BLOCK },
        format: "($sym_name^)? attr-dict-with-keyword $bodyRegion",
        traits: [Isolated, NoRegionArguments, SymbolTable, Symbol, GraphRegions, NoTerminator, SingleBlock, AffineScope],
        default_dialect: "builtin",
        verify: verify_module,
    }

    /// Stands for a conversion between types that a later pass must remove.
    pub struct UnrealizedConversionCast = "builtin.unrealized_conversion_cast" {
        operands: { inputs: Variadic<ANY> },
        results: { outputs: Variadic<ANY> },
        format: "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
        traits: [Pure],
        verify: verify_cast,
        fold: fold_cast,
    }
}

fn verify_module(op: ModuleOp, ir: &Ir) -> Result {
    let mut names = op.discardable_attrs(ir).iter().map(|entry| entry.name_bytes(ir));
    names.find(|name| !name.contains(&b'.')).map_or(Ok(()), |name| {
        let name = String::from_utf8_lossy(name);
        Err(op.error(
            ir,
            format!("can only contain attributes with dialect-prefixed names, found: '{name}'"),
        ))
    })
}

fn verify_cast(op: UnrealizedConversionCast, ir: &Ir) -> Result {
    match op.outputs(ir).is_empty() {
        true => Err(op.error(ir, "expected at least one result for cast operation")),
        false => Ok(()),
    }
}

/// A cast to the types that its inputs have, or had before the cast that made them, is those values.
fn fold_cast(op: UnrealizedConversionCast, ir: &Folder<'_>) -> Option<Folded> {
    let earlier = || {
        let inner = op.inputs(ir).next()?.defined_by::<UnrealizedConversionCast>(ir)?;
        inner.outputs(ir).eq(op.inputs(ir)).then(|| inner.inputs(ir))
    };
    let fits = |values: &crate::ValueRange<'_>| values.types().eq(op.outputs(ir).types());
    let values = Some(op.inputs(ir)).filter(fits).or_else(|| earlier().filter(fits))?;
    Some(Folded::Each(values.map(Folded::Value).collect()))
}
