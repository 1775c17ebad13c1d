//! Modules, and their entry points.

use hashbrown::HashSet;
use tessir_engine::analysis::SymbolTable;
use tessir_engine::constraints::{
    ANY_REGION, EnumAttr, FlatSymbolRefAttr, I32Attr, SymbolNameAttr,
};
use tessir_engine::interfaces::Export;
use tessir_engine::text::{OpParser, OpPrinter, RegionStyle};
use tessir_engine::{Attr, Block, Builder, Enum, Ir, Op, OpState, Result, define_ops};

use super::fields::*;
use super::scope::IN_MODULE;
use super::{Func, GlobalVariable};
use crate::attributes::{Linkage, VerCapExt};
use crate::keywords::print_case;
use crate::{
    AddressingModel, ExecutionMode, ExecutionModel, LinkageType, MemoryModel, debug_info, opcode,
};

define_ops! {
    pub(super) const OPS;

    /// One SPIR-V binary: `spirv.module @name Logical GLSL450 requires #spirv.vce<...> { ... }`.
    pub struct Module = "spirv.module" {
        attributes: { addressing_model: EnumAttr<AddressingModel>, memory_model: EnumAttr<MemoryModel> },
        options: { vce_triple: VerCapExt -> VerCapExt, sym_name: SymbolNameAttr },
        regions: { body: ANY_REGION },
        traits: [Isolated, NoRegionArguments, NoTerminator, SingleBlock, SymbolTable, Symbol],
        interfaces: [debug_info::IN_MODULE],
        parse: parse_module,
        print: print_module,
        verify_regions: verify_module,
    }

    /// Exposes a function, with the global variables that it uses:
    /// `spirv.EntryPoint "GLCompute" @main, @input`.
    pub struct EntryPoint = "spirv.EntryPoint" {
        attributes: {
            execution_model: EnumAttr<ExecutionModel>,
            function as "fn": FlatSymbolRefAttr,
            variables as "interface": SymbolRefArrayAttr -> &[Attr],
        },
        traits: [IN_MODULE],
        opcode: opcode::EntryPoint,
        parse: parse_entry_point,
        print: print_entry_point,
        fits_syntax: has_no_dictionary,
        verify_symbol_uses: verify_entry_point,
    }

    /// Gives an entry point an [`ExecutionMode`]: `spirv.ExecutionMode @main "LocalSize", 8, 8, 1`.
    pub struct ExecutionModeOp = "spirv.ExecutionMode" {
        attributes: {
            function as "fn": FlatSymbolRefAttr,
            execution_mode: EnumAttr<ExecutionMode>,
            values: I32ArrayAttr -> Attr,
        },
        traits: [IN_MODULE],
        opcode: opcode::ExecutionMode,
        parse: parse_execution_mode,
        print: print_execution_mode,
        fits_syntax: has_no_dictionary,
    }
}

impl Module {
    /// Makes a module with an empty block.
    pub fn empty(b: &mut Builder<'_>, addressing: AddressingModel, memory: MemoryModel) -> Self {
        let module = Self::build(b, addressing, memory);
        let body = module.body(b);
        b.append_block(body);
        module
    }

    /// The block that holds the module's ops.
    pub fn body_block(self, ir: &Ir) -> Block {
        self.body(ir).entry(ir).expect("a module has a block")
    }
}

impl EntryPoint {
    /// Makes `function` an entry point, whose interface is `variables`.
    pub fn of(
        b: &mut Builder<'_>,
        model: ExecutionModel,
        function: Func,
        variables: &[GlobalVariable],
    ) -> Self {
        let reference = |variable: &GlobalVariable| Attr::symbol_ref(b, variable.sym_name(b));
        let variables: Vec<_> = variables.iter().map(reference).collect();
        Self::build(b, model, function.sym_name(b), &variables)
    }
}

impl ExecutionModeOp {
    /// Gives the entry point `function` a mode, with the numbers that the mode takes.
    pub fn of(b: &mut Builder<'_>, function: Func, mode: ExecutionMode, values: &[i32]) -> Self {
        Self::build(b, function.sym_name(b), mode, i32_list(b, values.iter().copied()))
    }
}

/// A symbol with a linkage is used by other modules, and a built-in constant by the driver.
pub(crate) const EXPORT: Export = Export {
    is_exported: |op, ir| {
        let linkage = op.attr(ir, "linkage_attributes").and_then(|it| Linkage::of(ir, it));
        linkage.is_some_and(|it| it.linkage_type != LinkageType::Import)
            || op.attr(ir, "built_in").is_some() && !op.is::<GlobalVariable>(ir)
    },
};

/// Whether `op` is a registered op of this dialect.
pub(super) fn is_spirv(op: Op, ir: &Ir) -> bool {
    op.def(ir).name.starts_with("spirv.")
}

fn parse_module(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let cx = p.context();
    if p.peek() == b'@' {
        parse_defined_name(p, state)?;
    }
    let addressing = parse_bare::<AddressingModel>(p, "addressing_model")?;
    state.set_attr(cx, "addressing_model", addressing.to_attr(cx));
    state.set_attr(cx, "memory_model", parse_bare::<MemoryModel>(p, "memory_model")?.to_attr(cx));
    if p.eat_keyword("requires") {
        state.set_attr(cx, "vce_triple", parse_as::<VerCapExt>(p)?);
    }
    p.optional_attr_dict_with_keyword(state)?;
    let body = p.region(&[])?;
    p.complete_region(body, state);
    state.regions.push(body);
    Ok(())
}

fn print_module(op: Module, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    if let Some(name) = op.sym_name(ir) {
        print_name(p, name);
    }
    p.write(" ");
    print_case(p, op.addressing_model(ir));
    p.write(" ");
    print_case(p, op.memory_model(ir));
    if let Some(vce) = op.attr(ir, "vce_triple") {
        p.write(" requires ");
        p.attr(vce);
    }
    p.attr_dict_with_keyword(*op, &["addressing_model", "memory_model", "vce_triple", "sym_name"]);
    p.write(" ");
    p.region(op.body(ir), RegionStyle::FULL);
}

/// Looks at the module's own ops only. Each function checks its body, in parallel with the others.
fn verify_module(module: Module, ir: &Ir) -> Result {
    let mut entry_points = HashSet::new();
    for op in module.body(ir).ops(ir) {
        let problem = if let Some(function) = op.cast::<Func>(ir) {
            let is_imported = |it: Linkage| it.linkage_type == LinkageType::Import;
            let is_missing = function.body(ir).is_empty(ir)
                && !function.linkage_attributes(ir).is_some_and(is_imported);
            is_missing.then_some(
                "'spirv.module' cannot contain external functions without 'Import' \
                 linkage_attributes (LinkageAttributes)",
            )
        } else if let Some(entry) = op.cast::<EntryPoint>(ir) {
            let is_new = entry_points.insert((entry.function(ir), entry.execution_model(ir)));
            (!is_new).then_some("duplicate of a previous EntryPointOp")
        } else {
            (!is_spirv(op, ir)).then_some("'spirv.module' can only contain spirv.* ops")
        };
        if let Some(problem) = problem {
            return Err(op.bare_error(ir, problem));
        }
    }
    Ok(())
}

fn verify_entry_point(op: EntryPoint, ir: &Ir, symbols: &SymbolTable) -> Result {
    if !op.parent(ir).is_some_and(|parent| parent.is::<Module>(ir)) {
        return Ok(());
    }
    let name = op.function(ir);
    if !symbols.get(name).is_some_and(|it| it.is::<Func>(ir)) {
        let name = name.as_text(ir).unwrap_or_default();
        return Err(op.bare_error(ir, format!("function '{name}' not found in 'spirv.module'")));
    }
    for reference in op.variables(ir) {
        let expected = match reference.as_flat_symbol_ref(ir).map(|name| symbols.get(name)) {
            Some(Some(variable)) if variable.is::<GlobalVariable>(ir) => continue,
            Some(_) => "spirv.GlobalVariable symbol reference instead of",
            None => "symbol reference for interface specification instead of ",
        };
        return Err(op.bare_error(ir, format!("expected {expected}'{}'", reference.display(ir))));
    }
    Ok(())
}

fn parse_entry_point(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, model) = (p.context(), parse_quoted::<ExecutionModel>(p, "execution_model")?);
    state.set_attr(cx, "execution_model", model.to_attr(cx));
    state.set_attr(cx, "fn", parse_as::<FlatSymbolRefAttr>(p)?);
    state.set_attr(cx, "interface", parse_more_symbols(p)?);
    Ok(())
}

fn print_entry_point(op: EntryPoint, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    print_quoted(p, op.execution_model(ir));
    print_name(p, op.function(ir));
    print_more_symbols(p, op.variables(ir));
}

fn parse_execution_mode(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, mut values) = (p.context(), Vec::new());
    state.set_attr(cx, "fn", p.attr()?);
    let mode = parse_quoted::<ExecutionMode>(p, "execution_mode")?;
    state.set_attr(cx, "execution_mode", mode.to_attr(cx));
    while p.eat(",") {
        values.push(parse_as::<I32Attr>(p)?);
    }
    state.set_attr(cx, "values", Attr::array(cx, &values));
    Ok(())
}

fn print_execution_mode(op: ExecutionModeOp, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    print_name(p, op.function(ir));
    print_quoted(p, op.execution_mode(ir));
    for value in i32s(ir, op.values(ir)) {
        p.write(", ");
        p.number(value);
    }
}
