//! Graphs of operations on tensors, from `SPV_ARM_graph`.

use tessir_engine::constraints::*;
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{Attr, Ir, Op, OpState, OpView, Result, define_ops};

use super::fields::*;
use super::function::{parse_function_like, print_function_like};
use super::scope::{IN_GRAPH, IN_MODULE};
use crate::constraints::TENSOR;
use crate::opcode;
use tessir_dialect_common::returns::first_mismatch;

define_ops! {
    pub(super) const OPS;

    /// A function from tensors to tensors. See also [`FunctionLike`].
    pub struct Graph = "spirv.ARM.Graph" {
        attributes: { sym_name: SymbolNameAttr, function_type: FunctionTypeAttr },
        options: { arg_attrs: DictionaryArrayAttr, res_attrs: DictionaryArrayAttr, entry_point: BoolAttr },
        regions: { body: ANY_REGION },
        traits: [IN_MODULE, Isolated, Check(check_signature), Function],
        parse: |p, state| parse_function_like(p, state, |_, _| Ok(())),
        print: |op, p| print_function_like(op, p, |_| {}),
    }

    /// A tensor that is supplied, under this number, when the graph is loaded.
    pub struct GraphConstant = "spirv.ARM.GraphConstant" {
        results: { output: TENSOR },
        attributes: { graph_constant_id: I32Attr },
        format: "attr-dict `:` type($output)",
        traits: [IN_GRAPH, Pure],
        opcode: opcode::GraphConstantARM,
    }

    /// An operation of `Arm.ExperimentalMLOperations.1`, which a driver knows by `operation`.
    pub struct ExperimentalMLCall = "spirv.ExperimentalML.Call" {
        operands: { parameters: Variadic<ANY> },
        results: { result: ANY },
        attributes: { operation as "opcode": I32Attr },
        format: "`opcode` `=` $opcode `,` $parameters attr-dict `:` functional-type($parameters, $result)",
        traits: [],
        opcode: opcode::ExtInst,
    }

    /// Exposes a graph, with the global variables of its inputs and outputs:
    /// `spirv.ARM.GraphEntryPoint @graph, @input, @output`.
    pub struct GraphEntryPoint = "spirv.ARM.GraphEntryPoint" {
        attributes: {
            graph as "fn": FlatSymbolRefAttr,
            variables as "interface": SymbolRefArrayAttr -> &[Attr],
        },
        traits: [IN_MODULE],
        opcode: opcode::GraphEntryPointARM,
        parse: parse_entry_point,
        print: print_entry_point,
        fits_syntax: has_no_dictionary,
    }

    /// Ends a graph, with its results.
    pub struct GraphOutputs = "spirv.ARM.GraphOutputs" {
        operands: { values: Variadic<TENSOR> },
        format: "$values attr-dict `:` type($values)",
        traits: [IN_GRAPH, Pure, Terminator],
        verify: verify_outputs,
    }
}

impl Graph {
    /// The op as any function.
    pub fn function(self) -> FunctionLike {
        FunctionLike::wrap(*self)
    }
}

fn check_signature(op: Op, ir: &Ir) -> Result {
    let (arguments, results) = FunctionLike::wrap(op).signature(ir);
    if results.is_empty() {
        return Err(op.error(ir, "there should be at least one result"));
    }
    for (noun, types) in [("argument", arguments), ("result", results)] {
        if let Some(position) = types.iter().position(|&ty| !TENSOR.contains(ir, ty)) {
            let ty = types[position].display(ir);
            let message =
                format!("type of {noun} #{position} must be a TensorArmType, but got '{ty}'");
            return Err(op.error(ir, message));
        }
    }
    check_entry_block(Graph::wrap(op), ir)
}

/// What every function requires, in the words that MLIR has for a graph.
fn check_entry_block(op: Graph, ir: &Ir) -> Result {
    let Some(entry) = op.body(ir).entry(ir) else { return Ok(()) };
    let (own, expected) = (entry.arguments(ir), op.function().argument_types(ir));
    if own.len() != expected.len() {
        let count = expected.len();
        return Err(op.error(
            ir,
            format!("entry block must have {count} arguments to match graph signature"),
        ));
    }
    own.types().zip(expected.iter().copied()).enumerate().try_for_each(|(position, types)| {
        require_equal(op.outline(ir), types, |own, expected| {
            format!(
                "type of entry block argument #{position}({own}) must match the type of the \
                 corresponding argument in graph signature({expected})"
            )
        })
    })
}

fn verify_outputs(op: GraphOutputs, ir: &Ir) -> Result {
    let graph = op.enclosing::<Graph>(ir).expect("the op is in a graph");
    let (values, expected) = (op.values(ir), graph.function().result_types(ir));
    if values.len() != expected.len() {
        let (count, expected) = (values.len(), expected.len());
        let message = format!(
            "is returning {count} value(s) but enclosing spirv.ARM.Graph requires {expected} result(s)"
        );
        return Err(op.error(ir, message));
    }
    let Some((position, types)) = first_mismatch(values, expected) else { return Ok(()) };
    let [own, expected] = types.map(|ty| ty.display(ir));
    let message = format!(
        "type of return operand {position} ('{own}') doesn't match graph result type ('{expected}')"
    );
    Err(op.bare_error(ir, message))
}

fn parse_entry_point(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let cx = p.context();
    state.set_attr(cx, "fn", parse_as::<FlatSymbolRefAttr>(p)?);
    state.set_attr(cx, "interface", parse_more_symbols(p)?);
    Ok(())
}

fn print_entry_point(op: GraphEntryPoint, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    print_name(p, op.graph(ir));
    print_more_symbols(p, op.variables(ir));
}
