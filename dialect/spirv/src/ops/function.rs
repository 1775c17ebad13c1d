//! Functions, calls of them, and the ops that leave them.

use tessir_engine::analysis::SymbolTable;
use tessir_engine::constraints::*;
use tessir_engine::interfaces::{CallLike, FunctionLike, Signature};
use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{
    Attr, Builder, Context, Enum, Flags, Ir, Op, OpState, OpView, Result, Type, Value, define_ops,
};

use super::fields::{parse_quoted, print_quoted, require_equal};
use super::module::{EXPORT, Module, is_spirv};
use super::scope::{IN_FUNCTION, IN_MODULE};
use crate::attributes::{DECORATION, Linkage};
use crate::constraints::SPIRV_TYPE;
use crate::instructions::INSTRUCTION;
use crate::types::{ArrayType, PointerType};
use crate::{Decoration, FunctionControl, StorageClass, debug_info, opcode};

define_ops! {
    pub(super) const OPS;

    /// A function with at most one result: `spirv.func @f(%a: i32) -> i32 "None" { ... }`. See also
    /// [`FunctionLike`].
    pub struct Func = "spirv.func" {
        attributes: {
            sym_name: SymbolNameAttr,
            function_type: FunctionTypeAttr,
            function_control: EnumAttr<FunctionControl>,
        },
        options: {
            arg_attrs: DictionaryArrayAttr,
            res_attrs: DictionaryArrayAttr,
            linkage_attributes: Linkage -> Linkage,
        },
        regions: { body: ANY_REGION },
        traits: [IN_MODULE, Isolated, Check(check_signature), Function, StructuredControlFlow],
        interfaces: [debug_info::IN_FUNCTION, EXPORT],
        parse: parse_function,
        print: print_function,
        verify_regions: verify_body,
    }

    /// Calls a function by its name.
    pub struct FunctionCall = "spirv.FunctionCall" {
        operands: { arguments: Variadic<SPIRV_TYPE> },
        results: { return_value: Optional<SPIRV_TYPE> },
        attributes: { callee: FlatSymbolRefAttr },
        options: { arg_attrs: DictionaryArrayAttr, res_attrs: DictionaryArrayAttr },
        format: "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, results)",
        traits: [IN_FUNCTION],
        interfaces: [CallLike::DIRECT],
        opcode: opcode::FunctionCall,
        verify_symbol_uses: verify_call,
    }

    /// Leaves a function that has no result.
    pub struct Return = "spirv.Return" {
        format: "attr-dict",
        traits: [IN_FUNCTION, Pure, ReturnLike],
        opcode: opcode::Return,
        verify: verify_return,
    }

    /// Leaves a function, with its result.
    pub struct ReturnValue = "spirv.ReturnValue" {
        operands: { value: SPIRV_TYPE },
        format: "$value attr-dict `:` type($value)",
        traits: [IN_FUNCTION, Pure, ReturnLike],
        opcode: opcode::ReturnValue,
        verify: verify_return_value,
    }

    /// Ends the invocation of a fragment shader, and discards the fragment.
    pub struct Kill = "spirv.Kill" {
        format: "attr-dict",
        traits: [Terminator],
        opcode: opcode::Kill,
    }

    /// Ends a block that is never run.
    pub struct Unreachable = "spirv.Unreachable" {
        format: "attr-dict",
        traits: [INSTRUCTION, IN_FUNCTION, Terminator, SpellingCheck(verify_unreachable)],
        opcode: opcode::Unreachable,
    }
}

impl Func {
    /// Makes a function. `fill` gets a builder in its entry block, and its arguments.
    pub fn define(
        b: &mut Builder<'_>,
        name: &str,
        arguments: &[Type],
        results: &[Type],
        fill: impl FnOnce(&mut Builder<'_>, &[Value]) -> Result,
    ) -> Result<Self> {
        let ty = Type::function(b, arguments, results);
        let op = Self::build(b, Attr::string(b, name), ty, FunctionControl::NONE);
        op.function().build_body(b, fill).map(|()| op)
    }

    /// The op as any function.
    pub fn function(self) -> FunctionLike {
        FunctionLike::wrap(*self)
    }
}

fn parse_function(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    parse_function_like(p, state, |p, state| {
        let (cx, control) = (p.context(), parse_quoted::<FunctionControl>(p, "function_control")?);
        state.set_attr(cx, "function_control", control.to_attr(cx));
        Ok(())
    })
}

/// Reads a name, a signature, what `after_signature` reads, attributes and a body.
pub(super) fn parse_function_like(
    p: &mut OpParser<'_>,
    state: &mut OpState,
    after_signature: fn(&mut OpParser<'_>, &mut OpState) -> Result,
) -> Result {
    FunctionLike::parse_name(p, state)?;
    let signature = Signature::parse(p, state)?;
    after_signature(p, state)?;
    p.optional_attr_dict_with_keyword(state)?;
    state.regions.push(if p.at("{") { p.region(&signature.arguments)? } else { p.empty_region() });
    Ok(())
}

fn print_function(op: Func, p: &mut OpPrinter<'_>) {
    print_function_like(op.function(), p, |p| print_quoted(p, op.function_control(p.ir())));
}

/// Writes what [`parse_function_like`] reads.
pub(super) fn print_function_like(
    op: FunctionLike,
    p: &mut OpPrinter<'_>,
    after_signature: impl FnOnce(&mut OpPrinter<'_>),
) {
    const SPELLED: &[&str] =
        &["sym_name", "function_type", "function_control", "arg_attrs", "res_attrs"];
    op.print_name(p);
    op.print_signature(p);
    after_signature(p);
    p.attr_dict_with_keyword(*op, SPELLED);
    op.print_body(p);
}

fn check_signature(op: Op, ir: &Ir) -> Result {
    let function = FunctionLike::wrap(op);
    let (arguments, results) = function.signature(ir);
    if results.len() > 1 {
        return Err(op.error(ir, "cannot have more than one result"));
    }
    for (position, &ty) in arguments.iter().enumerate() {
        let Some((choices, what)) = aliasing_choices(ty, ir) else { continue };
        let decoration = function.argument_attr(ir, position, DECORATION);
        if !choices.iter().any(|choice| Some(choice.to_attr(ir)) == decoration) {
            let [aliased, restrict] = choices.map(Enum::spelling);
            let message =
                format!("with {what} must be decorated either '{aliased}' or '{restrict}'");
            return Err(op.error(ir, message));
        }
    }
    Ok(())
}

/// The decorations of which an argument of this type needs one, and what messages call it.
pub(crate) fn aliasing_choices(ty: Type, ir: &Ir) -> Option<([Decoration; 2], &'static str)> {
    let pointee = PointerType::of(ir, ty)?.pointee();
    if PointerType::is(pointee, ir) {
        let choices = [Decoration::AliasedPointer, Decoration::RestrictPointer];
        let what = "a pointer points to a physical buffer pointer";
        return is_physical_pointer(pointee, ir).then_some((choices, what));
    }
    let pointer = ArrayType::of(ir, pointee).map_or(ty, ArrayType::element);
    let choices = [Decoration::Aliased, Decoration::Restrict];
    is_physical_pointer(pointer, ir).then_some((choices, "physical buffer pointer"))
}

pub(crate) fn is_physical_pointer(ty: Type, cx: &Context) -> bool {
    PointerType::of(cx, ty)
        .is_some_and(|it| it.storage_class() == StorageClass::PhysicalStorageBuffer)
}

fn verify_body(op: Func, ir: &Ir) -> Result {
    if !op.parent(ir).is_some_and(|parent| parent.is::<Module>(ir)) {
        return Ok(());
    }
    let is_foreign = |&op: &Op| !is_spirv(op, ir);
    op.body(ir).blocks(ir).find_map(|block| block.ops(ir).find(is_foreign)).map_or(Ok(()), |op| {
        Err(op.bare_error(ir, "functions in 'spirv.module' can only contain spirv.* ops"))
    })
}

fn verify_call(op: FunctionCall, ir: &Ir, symbols: &SymbolTable) -> Result {
    let Some(callee) = symbols.get(op.callee(ir)).and_then(|it| it.cast::<Func>(ir)) else {
        let name = op.callee(ir).as_text(ir).unwrap_or_default();
        let message = format!("callee function '{name}' not found in nearest symbol table");
        return Err(op.error(ir, message));
    };
    let require_count = |what: &str, expected: usize, provided: usize| {
        match expected == provided {
        true => Ok(()),
        false => Err(op.error(
            ir,
            format!("has incorrect number of {what} for callee: expected {expected}, but provided {provided}"),
        )),
    }
    };
    let (arguments, results) = callee.function().signature(ir);
    require_count("operands", arguments.len(), op.arguments(ir).len())?;
    for (position, types) in arguments.iter().copied().zip(op.arguments(ir).types()).enumerate() {
        require_equal(op.outline(ir), types, |expected, provided| {
            format!(
                "operand type mismatch: expected operand type {expected}, but provided {provided} \
                 for operand number {position}"
            )
        })?;
    }
    // The stray word is MLIR's.
    require_count("results has", results.len(), op.results(ir).len())?;
    results.iter().copied().zip(op.results(ir).types()).try_for_each(|types| {
        require_equal(op.outline(ir), types, |expected, provided| {
            format!("result type mismatch: expected {expected}, but provided {provided}")
        })
    })
}

/// The result types of the function that `op` leaves, if that is a [`Func`].
fn expected_results(op: Op, ir: &Ir) -> Option<&[Type]> {
    let function = op.ancestors(ir).find(|parent| parent.has(ir, Flags::FUNCTION))?;
    Some(function.cast::<Func>(ir)?.function().result_types(ir))
}

fn verify_return(op: Return, ir: &Ir) -> Result {
    match expected_results(*op, ir) {
        Some([_]) => Err(op.error(ir, "cannot be used in functions returning value")),
        _ => Ok(()),
    }
}

fn verify_return_value(op: ReturnValue, ir: &Ir) -> Result {
    match expected_results(*op, ir) {
        None => Ok(()),
        Some(&[ty]) => require_equal(op.outline(ir), (op.value(ir).ty(ir), ty), |own, expected| {
            // The first space is MLIR's.
            format!(
                " return value's type ({own}) mismatch with function's result type ({expected})"
            )
        }),
        Some(_) => Err(op.error(ir, "returns 1 value but enclosing function requires 0 results")),
    }
}

fn verify_unreachable(op: Op, ir: &Ir) -> Result {
    match op.block(ir).is_some_and(|block| block.is_entry(ir)) {
        true => Err(op.error(ir, "cannot be used in reachable block")),
        false => Ok(()),
    }
}
