//! The execution modes whose operands are constants.

use tessir_engine::analysis::SymbolTable;
use tessir_engine::constraints::{ArrayAttr, EnumAttr, FlatSymbolRefAttr};
use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{Attr, Enum, Ir, OpState, Outline, Result, define_ops};

use super::fields::*;
use crate::grammar::{Category, Kind};
use crate::instructions::INSTRUCTION;
use crate::instructions::unknown_symbol;
use crate::{ExecutionMode, opcode};

define_ops! {
    pub(super) const OPS;

    /// Gives an entry point an [`ExecutionMode`] that specialization can change:
    /// `spirv.ExecutionModeId @main "LocalSizeId" @x, @y, @z`.
    ///
    /// In the regular form, `values` can also be plain constants and types.
    pub struct ExecutionModeId = "spirv.ExecutionModeId" {
        attributes: {
            function as "fn": FlatSymbolRefAttr,
            execution_mode: EnumAttr<ExecutionMode>,
            values: ArrayAttr,
        },
        traits: [INSTRUCTION, super::IN_MODULE],
        opcode: opcode::ExecutionModeId,
        parse: parse,
        print: print,
        fits_syntax: has_no_dictionary,
        verify_outline: verify,
        verify_symbol_uses: verify_symbols,
    }
}

fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, mut values) = (p.context(), Vec::new());
    state.set_attr(cx, "fn", parse_as::<FlatSymbolRefAttr>(p)?);
    let mode = parse_quoted::<ExecutionMode>(p, "execution_mode")?;
    state.set_attr(cx, "execution_mode", mode.to_attr(cx));
    p.each_item(|p| parse_as::<FlatSymbolRefAttr>(p).map(|value| values.push(value)))?;
    state.set_attr(cx, "values", Attr::array(cx, &values));
    Ok(())
}

fn print(op: ExecutionModeId, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    print_name(p, op.function(ir));
    print_quoted(p, op.execution_mode(ir));
    p.write(" ");
    p.comma_separated(op.values(ir), |p, &value| p.attr(value));
}

fn verify(op: Outline<'_>) -> Result {
    let values = op.attr("values").and_then(|it| it.as_array(op.context())).unwrap_or_default();
    let message = "attribute 'values' failed to satisfy constraint: symbol ref array attribute";
    op.require(values.iter().all(|it| it.as_flat_symbol_ref(&op).is_some()), message)?;

    let mode: ExecutionMode = case(op, "execution_mode").unwrap_or_default();
    let parameters = Kind::ExecutionMode.enumerant(mode.bits()).map_or(&[][..], |it| it.parameters);
    let takes_ids = parameters.first().is_some_and(|it| it.kind.category() == Category::Id);
    let expected = "expected ExecutionMode that takes extra operands that are <id> operands";
    op.require(takes_ids, format_args!("{expected}, got: {}", mode.spelling()))?;
    let (expected, found) = (parameters.len(), values.len());
    op.require(expected == found, format_args!("expected {expected} value operand(s), got {found}"))
}

fn verify_symbols(op: ExecutionModeId, ir: &Ir, symbols: &SymbolTable) -> Result {
    let references = [&[Attr::symbol_ref(ir, op.function(ir))], op.values(ir)].concat();
    let unknown = unknown_symbol(ir, &references, |name| symbols.get(name).is_some());
    unknown.map_or(Ok(()), |message| Err(op.error(ir, message)))
}
