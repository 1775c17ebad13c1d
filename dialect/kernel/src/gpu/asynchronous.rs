//! Ordering the work that the host gives a device.
//!
//! An op that takes part has its dependencies as its first operands. If it is `async`, the host
//! does not wait for it, and its last result is a token that stands for it.

use tessir_engine::constraints::TypeConstraint;
use tessir_engine::text::{Fields, Namer, OpParser, OpPrinter, OperandNames};
use tessir_engine::{
    Arity, Context, Directive, Ir, Op, Result, Rewriter, Type, TypeDef, Types, Value, Values,
    define_ops,
};

use super::sparse;

/// `!gpu.async.token`: stands for work on a device that may not have finished.
pub static ASYNC_TOKEN: TypeDef =
    TypeDef::new("gpu.async.token", |p| Ok(token_type(p.context())), |_, _| {});

pub(super) const TOKEN: TypeConstraint =
    TypeConstraint::new("async token type", |ty, cx| ASYNC_TOKEN.params(cx, ty).is_some());

/// The type `!gpu.async.token`.
pub fn token_type(cx: &Context) -> Type {
    ASYNC_TOKEN.get(cx, &[])
}

define_ops! {
    pub(super) const OPS;

    /// Waits for its dependencies, or with a token stands for them all.
    pub struct Wait = "gpu.wait" {
        operands: { dependencies: Variadic<TOKEN> },
        results: { token: Optional<TOKEN> },
        format: "custom<Async>($dependencies, type($dependencies), type($token)) attr-dict",
        traits: [],
        directives: [ASYNC],
        patterns: [drop_empty_dependencies, remove_trivial_wait],
    }
}

/// `async [%a, %b]`, either of which can be left out. It also gives their types to the operands and
/// results that can have only one, such as handles.
pub(super) const ASYNC: Directive =
    Directive { name: "Async", parse: parse_directive, print: print_dependencies };

/// Reads `async [%a, %b]`: the type of the token if there is one, and the dependencies.
pub(super) fn parse_dependencies(p: &mut OpParser<'_>) -> Result<(Option<Type>, OperandNames)> {
    let at = p.position();
    let token = p.eat_keyword("async").then(|| token_type(p.context()));
    if token.is_some() && !p.has_result_names() {
        return Err(p.op_error(at, "needs to be named when marked 'async'"));
    }
    let mut dependencies = OperandNames::new();
    if p.at("[") {
        p.operands_in("[]", &mut dependencies)?;
    }
    Ok((token, dependencies))
}

fn parse_directive(p: &mut OpParser<'_>, fields: &mut Fields) -> Result {
    let (cx, def) = (p.context(), fields.state.def);
    let (token, dependencies) = parse_dependencies(p)?;
    fields.set_operands("dependencies", &dependencies);
    fields.set_types("dependencies", &Types::from_elem(token_type(cx), dependencies.len()));
    fields.set_types("token", token.as_slice());
    for spec in def.operands.iter().chain(def.results).filter(|it| it.arity == Arity::One) {
        if let Some(ty) = spec.constraint.only.or_else(|| sparse::handle_for(cx, *spec.constraint))
        {
            fields.set_types(spec.name, &[ty]);
        }
    }
    Ok(())
}

/// The token that an op gives, if it is `async`.
pub(super) fn token_of(op: Op, ir: &Ir) -> Option<Value> {
    op.results(ir).next_back().filter(|it| TOKEN.contains(ir, it.ty(ir)))
}

pub(super) fn print_dependencies(op: Op, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    let (is_async, dependencies) = (token_of(op, ir).is_some(), op.operand_group(ir, 0));
    if is_async {
        p.write("async");
    }
    if !dependencies.is_empty() {
        p.write(if is_async { " [" } else { "[" });
        p.operands(dependencies);
        p.write("]");
    }
}

/// Names each result as it is declared, in camel case.
pub(super) fn name_results(op: Op, namer: &mut Namer<'_>) {
    let ir = namer.ir();
    let singles = op.def(ir).results.iter().take_while(|spec| spec.arity == Arity::One);
    for (spec, result) in singles.zip(op.results(ir)) {
        namer.name_with(result, |name| {
            for (position, word) in spec.name.split('_').enumerate() {
                let start = name.len();
                name.extend_from_slice(word.as_bytes());
                if position > 0 {
                    name[start].make_ascii_uppercase();
                }
            }
        });
    }
    if let Some(token) = token_of(op, ir) {
        namer.name(token, "asyncToken");
    }
}

/// A token that stands for nothing need not be waited for.
fn drop_empty_dependencies(op: Wait, rw: &mut Rewriter<'_>) -> Option<()> {
    let is_empty =
        |token: Value| token.defined_by::<Wait>(rw).is_some_and(|it| it.operands(rw).is_empty());
    op.dependencies(rw).find(|&it| is_empty(it))?;
    let rest: Values = op.dependencies(rw).filter(|&it| !is_empty(it)).collect();
    rw.set_operands(op, &rest);
    Some(())
}

/// Waiting for nothing does nothing, and a token for one dependency is that dependency.
fn remove_trivial_wait(op: Wait, rw: &mut Rewriter<'_>) -> Option<()> {
    let dependencies = op.dependencies(rw).to_vec();
    match (op.token(rw), &dependencies[..]) {
        (None, []) => rw.erase(op),
        (Some(token), _) if !token.is_used(rw) => rw.erase(op),
        (Some(token), &[only]) if only != token => rw.replace(op, &[only]),
        _ => return None,
    }
    Some(())
}
