//! The `func` dialect: functions, and calls of them.

mod calls;
mod outline;

use tessir_engine::analysis::Visibility;
use tessir_engine::constraints::*;
use tessir_engine::interfaces::{CallLike, FunctionLike};
use tessir_engine::text::Namer;
use tessir_engine::{Attr, Builder, Dialect, Ir, Op, OpView, Result, Type, Value, define_ops};

use tessir_dialect_common::returns::first_mismatch;

/// The `func` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[OPS],
    constant,
    inlining: Some(calls::INLINING),
    dependencies: &[&crate::cf::DIALECT],
    is_checked_lazily: true,
    ..Dialect::named("func")
};

const FUNCTION: TypeConstraint =
    TypeConstraint::new("function type", |ty, cx| ty.as_function(cx).is_some());

define_ops! {
    const OPS;

    /// A function, or without a body the declaration of one. See also [`FunctionLike`].
    pub struct Func = "func.func" {
        attributes: { sym_name: SymbolNameAttr, function_type: FunctionTypeAttr },
        options: {
            sym_visibility: StringAttr,
            arg_attrs: DictionaryArrayAttr,
            res_attrs: DictionaryArrayAttr,
            no_inline: UnitAttr = false,
        },
        regions: { body: ANY_REGION },
        traits: [Isolated, Check(check_declaration), Function],
        default_dialect: "func",
        parse: FunctionLike::parse,
        print: FunctionLike::print,
    }

    /// Leaves a function, with its results.
    pub struct Return = "func.return" {
        operands: { values: Variadic<ANY> },
        format: "attr-dict ($values^ `:` type($values))?",
        traits: [Pure, HasParent(&["func.func"]), ReturnLike],
        verify: verify_return,
    }

    /// Calls a function by its name.
    pub struct Call = "func.call" {
        operands: { arguments: Variadic<ANY> },
        results: { outputs: Variadic<ANY> },
        attributes: { callee: FlatSymbolRefAttr },
        options: {
            arg_attrs: DictionaryArrayAttr,
            res_attrs: DictionaryArrayAttr,
            no_inline: UnitAttr = false,
        },
        format: "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, $outputs)",
        traits: [],
        interfaces: [CallLike::DIRECT],
        verify_symbol_uses: calls::verify_callee,
    }

    /// Calls a function that is a value: `%f(%a) : (i32) -> i32`.
    pub struct CallIndirect = "func.call_indirect" {
        operands: { callee: FUNCTION, arguments: Variadic<ANY> },
        results: { outputs: Variadic<ANY> },
        options: { arg_attrs: DictionaryArrayAttr, res_attrs: DictionaryArrayAttr },
        traits: [
            Holds("callee input types match argument types", calls::arguments_fit),
            Holds("callee result types match result types", calls::results_fit),
        ],
        interfaces: [calls::INDIRECT],
        parse: calls::parse_indirect,
        print: calls::print_indirect,
        patterns: [calls::call_constant_directly],
    }

    /// A function as a value.
    pub struct Constant = "func.constant" {
        results: { function: ANY },
        attributes: { value: FlatSymbolRefAttr },
        format: "attr-dict $value `:` type($function)",
        traits: [Constant, Pure],
        result_names: name_constant,
        verify_symbol_uses: calls::verify_constant,
    }
}

impl Func {
    /// Makes a function. `fill` gets a builder in its entry block, and its arguments.
    ///
    /// ```
    /// use tessir_dialect_core::{arith, func};
    /// use tessir_engine::{Context, Module, Type};
    ///
    /// let mut cx = Context::new();
    /// cx.register(&arith::DIALECT);
    /// cx.register(&func::DIALECT);
    /// let mut module = Module::new(&cx);
    /// func::Func::define(&mut module.builder(), "twice", &[Type::I32], &[Type::I32], |b, args| {
    ///     let sum = arith::AddI::build(b, args[0], args[0]).result(b);
    ///     func::Return::build(b, &[sum]);
    ///     Ok(())
    /// })?;
    /// module.verify()?;
    /// # Ok::<(), tessir_engine::Error>(())
    /// ```
    pub fn define(
        b: &mut Builder<'_>,
        name: &str,
        arguments: &[Type],
        results: &[Type],
        fill: impl FnOnce(&mut Builder<'_>, &[Value]) -> Result,
    ) -> Result<Self> {
        let op = Self::build(b, name, Type::function(b, arguments, results));
        op.function().build_body(b, fill).map(|()| op)
    }

    /// The op as any function.
    pub fn function(self) -> FunctionLike {
        FunctionLike::wrap(*self)
    }
}

fn constant(builder: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Value> {
    let name = value.as_flat_symbol_ref(builder).filter(|_| FUNCTION.contains(builder, ty))?;
    Some(Constant::build(builder, ty, name).function(builder))
}

fn name_constant(op: Constant, namer: &mut Namer<'_>) {
    namer.name(op.function(namer.ir()), "f");
}

fn check_declaration(op: Op, ir: &Ir) -> Result {
    let function = Func::wrap(op);
    let is_public = |keyword| Visibility::from_keyword(keyword) == Some(Visibility::Public);
    if function.body(ir).is_empty(ir) && function.sym_visibility(ir).is_none_or(is_public) {
        return Err(op.error(ir, "symbol declaration cannot have public visibility"));
    }
    Ok(())
}

fn verify_return(op: Return, ir: &Ir) -> Result {
    let function = Func::wrap(op.parent(ir).expect("the parent has been checked"));
    let (values, expected) = (op.values(ir), function.function().result_types(ir));
    let name = || function.sym_name(ir).as_text(ir).unwrap_or_default();
    if values.len() != expected.len() {
        let (found, name, expected) = (values.len(), name(), expected.len());
        let message =
            format!("has {found} operands, but enclosing function (@{name}) returns {expected}");
        return Err(op.error(ir, message));
    }
    let Some((position, types)) = first_mismatch(values, expected) else { return Ok(()) };
    let [own, expected] = types.map(|ty| ty.display(ir));
    let message = format!(
        "type of return operand {position} ('{own}') doesn't match function result type \
         ('{expected}') in function @{}",
        name()
    );
    Err(op.bare_error(ir, message))
}
