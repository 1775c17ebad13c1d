//! `spirv.mlir.global`

use tessir_engine::analysis::SymbolTable;
use tessir_engine::constraints::{ArrayAttr, AttrSyntax, SymbolNameAttr, TypeAttr};
use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{Attr, Ir, OpState, Result, attr_constraints, define_ops};

use super::arguments;
use crate::grammar::{self, Class, Instruction, OPCODE};
use crate::ops::IN_MODULE;

attr_constraints! {
    /// A core instruction that defines a value.
    pub struct InstructionAttr(&'static Instruction) {
        summary: "opcode of an instruction that defines a value",
        syntax: AttrSyntax::Enum(&OPCODE),
        read: |cx, attr| {
            let instruction = grammar::instruction(OPCODE.value(cx, attr)?)?;
            (instruction.has_result && instruction.class != Class::TypeDeclaration).then_some(instruction)
        },
        make: |cx, instruction| OPCODE.attr(cx, instruction.opcode),
    }
}

define_ops! {
    pub(crate) const OPS;

    /// An instruction outside functions that MLIR has no op for, as a symbol. A function reads it
    /// with `spirv.mlir.referenceof`.
    ///
    /// ```text
    /// spirv.mlir.global @origin = OpConstantNull() : !spirv.struct<(f32, f32)>
    /// ```
    pub struct Global = "spirv.mlir.global" {
        attributes: {
            sym_name: SymbolNameAttr,
            instruction: InstructionAttr -> &'static Instruction,
            arguments: ArrayAttr,
            ty as "type": TypeAttr,
        },
        traits: [IN_MODULE, Symbol],
        interfaces: [crate::ops::EXPORT],
        parse: parse,
        print: print,
        verify: verify,
        verify_symbol_uses: verify_symbols,
    }
}

fn parse(parser: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let cx = parser.context();
    state.set_attr(cx, "sym_name", parser.symbol_name()?);
    parser.expect("=")?;
    let opcode = parser.enum_value(&OPCODE)?;
    state.set_attr(cx, "instruction", OPCODE.attr(cx, opcode));
    let instruction = grammar::instruction(opcode).expect("the grammar has each opcode");
    state.set_attr(
        cx,
        "arguments",
        Attr::array(cx, &arguments::parse(parser, instruction, |_| Ok(false))?),
    );
    parser.optional_attr_dict(state)?;
    state.set_attr(cx, "type", Attr::from_type(cx, parser.colon_type()?));
    Ok(())
}

fn print(op: Global, printer: &mut OpPrinter<'_>) {
    let ir = printer.ir();
    printer.write(" ");
    printer.symbol_name(op.sym_name(ir).as_bytes(ir).unwrap_or_default());
    printer.write(" = ");
    printer.write(op.instruction(ir).name);
    arguments::print(printer, op.instruction(ir), op.arguments(ir).iter().copied(), |_| {});
    printer.attr_dict(*op, &["sym_name", "instruction", "arguments", "type"]);
    printer.write(" : ");
    printer.ty(op.ty(ir));
}

fn verify(op: Global, ir: &Ir) -> Result {
    let checked = arguments::check(
        ir,
        op.instruction(ir),
        op.arguments(ir).iter().copied(),
        std::iter::empty(),
    );
    checked.map_err(|message| op.error(ir, message))
}

fn verify_symbols(op: Global, ir: &Ir, symbols: &SymbolTable) -> Result {
    let unknown =
        arguments::unknown_symbol(ir, op.arguments(ir), |name| symbols.get(name).is_some());
    unknown.map_or(Ok(()), |message| Err(op.error(ir, message)))
}
