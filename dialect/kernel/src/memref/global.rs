//! Buffers that last as long as the program.

use tessir_engine::analysis::SymbolTable;
use tessir_engine::constraints::*;
use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{
    Attr, AttrKind, Context, Ir, OpState, Outline, Result, Type, attr_constraints, define_ops,
};

use super::{AlignmentAttr, MemRefType, RANKED};

fn is_static(ty: Type, cx: &Context) -> bool {
    ty.is_memref(cx) && ty.element_count(cx).is_some()
}

const STATIC: TypeConstraint =
    TypeConstraint::new("statically shaped memref of any type values", is_static).of_class(&RANKED);

attr_constraints! {
    /// A ranked memref type.
    pub struct MemRefTypeAttr(Type) {
        summary: "memref type attribute",
        read: |cx, attr| attr.as_type(cx).filter(|&ty| MemRefType::of(cx, ty).is_some()),
        make: Attr::from_type,
    }
}

define_ops! {
    pub(super) const OPS;

    /// A named buffer: `"private" constant @name : type = dense<..>`. Its initial value is
    /// [`Attr::UNIT`] if it is `uninitialized`, and absent if it is defined elsewhere.
    pub struct Global = "memref.global" {
        attributes: { sym_name: SymbolNameAttr, ty as "type": MemRefTypeAttr -> Type },
        options: {
            sym_visibility: StringAttr,
            initial_value: AnyAttr,
            is_constant as "constant": UnitAttr = false,
            alignment: AlignmentAttr -> i64,
        },
        traits: [Symbol],
        parse: parse,
        print: print,
        verify_outline: verify,
    }

    /// The buffer of a [`Global`].
    pub struct GetGlobal = "memref.get_global" {
        results: { result: STATIC },
        attributes: { global as "name": FlatSymbolRefAttr },
        format: "$name `:` type($result) attr-dict",
        traits: [Pure],
        verify_symbol_uses: verify_use,
    }
}

/// The tensor or vector type of `value`, if that is a list of elements.
fn type_of_elements(cx: &Context, value: Attr) -> Option<Type> {
    use AttrKind::*;
    match *value.kind(cx) {
        Dense { ty, .. }
        | DenseStrings { ty, .. }
        | Sparse { ty, .. }
        | DenseResource { ty, .. } => Some(ty),
        _ => None,
    }
}

fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let cx = p.context();
    if let Some(visibility) = p.optional_string()? {
        state.set_attr(cx, "sym_visibility", Attr::string(cx, visibility));
    }
    if p.eat_keyword("constant") {
        state.set_attr(cx, "constant", Attr::UNIT);
    }
    state.set_attr(cx, "sym_name", p.symbol_name()?);
    let ty = p.colon_type()?;
    if !is_static(ty, cx) {
        let message = format!("type should be static shaped memref, but got '{}'", ty.display(cx));
        return Err(p.op_error(p.name_position(), message));
    }
    state.set_attr(cx, "type", Attr::from_type(cx, ty));
    if p.eat("=") {
        let value =
            if p.eat_keyword("uninitialized") { Attr::UNIT } else { parse_elements(p, ty)? };
        state.set_attr(cx, "initial_value", value);
    }
    p.optional_attr_dict(state)
}

fn parse_elements(p: &mut OpParser<'_>, ty: Type) -> Result<Attr> {
    let (cx, at) = (p.context(), p.name_position());
    let memref = MemRefType::expect(cx, ty);
    let tensor = Type::tensor(cx, memref.shape, memref.element).map_err(|it| p.op_error(at, it))?;
    let value = p.attr_of_type(Some(tensor))?;
    match type_of_elements(cx, value) {
        Some(_) => Ok(value),
        None => Err(p.op_error(at, "initial value should be a unit or elements attribute")),
    }
}

fn print(op: Global, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    if let Some(visibility) = op.sym_visibility(ir) {
        p.write(" ");
        p.string(visibility);
    }
    p.write(if op.is_constant(ir) { " constant " } else { " " });
    p.symbol_name(op.sym_name(ir).as_bytes(ir).unwrap_or_default());
    p.write(" : ");
    p.ty(op.ty(ir));
    match op.initial_value(ir) {
        Some(Attr::UNIT) => p.write(" = uninitialized"),
        Some(value) => {
            p.write(" = ");
            p.attr_without_type(value);
        }
        None => {}
    }
    p.attr_dict(*op, &["sym_name", "type", "sym_visibility", "initial_value", "constant"]);
}

fn verify(op: Outline<'_>) -> Result {
    let cx = op.context();
    let ty = op.attr("type").and_then(|it| it.as_type(cx)).expect("a global has a type");
    op.require(
        is_static(ty, cx),
        format_args!("type should be static shaped memref, but got '{}'", ty.display(cx)),
    )?;
    let Some(value) = op.attr("initial_value").filter(|&it| it != Attr::UNIT) else {
        return Ok(());
    };
    let Some(own) = type_of_elements(cx, value) else {
        let value = value.display(cx);
        let message =
            format!("initial value should be a unit or elements attribute, but got {value}");
        return Err(op.error(message));
    };
    let [expected, found] = [ty, own].map(|it| it.element_or_self(cx));
    op.require(
        expected == found,
        format_args!(
            "initial value element expected to be of type '{}', but was of type '{}'",
            expected.display(cx),
            found.display(cx)
        ),
    )?;
    if ty.shape(cx) == own.shape(cx) {
        return Ok(());
    }
    let [expected, found] = [ty, own].map(|it| {
        it.shape(cx).unwrap_or_default().iter().map(i64::to_string).collect::<Vec<_>>().join(", ")
    });
    Err(op.error(format_args!("initial value shape expected to be {expected} but was {found}")))
}

fn verify_use(op: GetGlobal, ir: &Ir, table: &SymbolTable) -> Result {
    let name = || op.global(ir).as_text(ir).unwrap_or_default();
    let Some(global) = table.get(op.global(ir)).and_then(|it| it.cast::<Global>(ir)) else {
        return Err(op.error(ir, format!("'{}' does not reference a valid global memref", name())));
    };
    let (own, expected) = (op.result(ir).ty(ir), global.ty(ir));
    if own == expected {
        return Ok(());
    }
    let (own, expected, name) = (own.display(ir), expected.display(ir), name());
    let message = format!(
        "result type '{own}' does not match type '{expected}' of the global memref @{name}"
    );
    Err(op.error(ir, message))
}
