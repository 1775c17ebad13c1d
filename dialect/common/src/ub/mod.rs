//! The `ub` dialect: values and paths that have no defined meaning.

use tessir_engine::constraints::ANY;
use tessir_engine::interfaces::{Inlining, Undefined};
use tessir_engine::{
    Attr, AttrDef, Builder, Context, Dialect, Type, Value, attr_constraints, define_ops,
};

/// The `ub` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[OPS],
    attributes: &[&POISON],
    constant: materialize,
    inlining: Some(Inlining::ALWAYS),
    is_checked_lazily: true,
    ..Dialect::named("ub")
};

static POISON: AttrDef =
    AttrDef { name: "ub.poison", parse: |p| Ok(poison(p.context())), print: |_, _| {} };

/// `#ub.poison`, the constant that a poison value of any type is.
pub fn poison(cx: &Context) -> Attr {
    POISON.get(cx, &[])
}

/// Whether `attr` is `#ub.poison`.
pub fn is_poison(cx: &Context, attr: Attr) -> bool {
    POISON.params(cx, attr).is_some()
}

/// Makes a [`Poison`] op if `value` is poison. Other dialects' `constant` hooks fall back on this.
pub fn materialize(builder: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Value> {
    is_poison(builder, value).then(|| Poison::build(builder, ty).result(builder))
}

attr_constraints! {
    /// `#ub.poison`
    pub struct PoisonAttr(()) {
        summary: "PoisonAttrInterface instance",
        read: |cx, attr| is_poison(cx, attr).then_some(()),
        make: |cx, ()| poison(cx),
    }
}

define_ops! {
    const OPS;

    /// The result of an invalid operation. Using it taints other results, and branching on it is
    /// undefined behaviour.
    pub struct Poison = "ub.poison" {
        results: { result: ANY },
        options: { value: PoisonAttr -> () = () },
        format: "attr-dict (`<` $value^ `>`)? `:` type($result)",
        traits: [Constant, Pure],
        interfaces: [Undefined],
    }

    /// Ends a block that never runs.
    pub struct Unreachable = "ub.unreachable" {
        format: "attr-dict",
        traits: [Terminator],
    }
}
