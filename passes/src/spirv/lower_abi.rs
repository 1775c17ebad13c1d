//! `spirv-lower-abi-attrs`: turns the ABI attributes of kernels into variables and entry points.

use hashbrown::{HashMap, HashSet};
use tessir_dialect::spirv::attributes::{EntryPointAbi, InterfaceVarAbi};
use tessir_dialect::spirv::availability::{Requirement, TargetEnv};
use tessir_dialect::spirv::constraints::SCALAR_OR_VECTOR;
use tessir_dialect::spirv::layout::VulkanLayout;
use tessir_dialect::spirv::types::{PointerType, StructType};
use tessir_dialect::spirv::*;
use tessir_engine::analysis::SymbolTable;
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{
    Attr, Builder, InsertPoint, Ir, Op, OpView, PassContext, PassDef, Result, Type, Value,
};

use super::cannot_legalize;

/// Makes a global variable of each argument that has `spirv.interface_var_abi`, and an entry point
/// with its execution modes of each function that has `spirv.entry_point_abi`.
pub static SPIRV_LOWER_ABI_ATTRS: PassDef = PassDef {
    title: "SPIRVLowerABIAttributesPass",
    anchor: Some("spirv.module"),
    ..PassDef::new(
        "spirv-lower-abi-attrs",
        "Turn SPIR-V ABI attributes into global variables and entry points",
        |_| Ok(Box::new(run)),
    )
};

struct Lowering {
    module: Module,
    target: TargetEnv,
    symbols: SymbolTable,
    layout: VulkanLayout,
    /// The functions that each function calls and the variables that it uses, in order.
    references: HashMap<Op, Vec<Op>>,
}

fn run(module: Op, ir: &mut Ir, _: &mut PassContext<'_>) -> Result {
    let target = TargetEnv::lookup(module, ir);
    let target = target.ok_or_else(|| module.error(ir, "missing SPIR-V target env attribute"))?;
    lower_abi(ir, Module::wrap(module), target)
}

pub(crate) fn lower_abi(ir: &mut Ir, module: Module, target: TargetEnv) -> Result {
    let mut lowering = Lowering {
        module,
        target,
        symbols: SymbolTable::new(ir, *module),
        layout: VulkanLayout::default(),
        references: HashMap::new(),
    };
    let ops: Vec<Op> = lowering.module.body(ir).ops(ir).collect();
    for function in ops.iter().filter_map(|op| op.cast(ir)).collect::<Vec<_>>() {
        lowering.lower_interface(ir, function).ok_or_else(|| cannot_legalize(*function, ir))?;
    }
    ops.into_iter().try_for_each(|op| match entry_point_abi(op, ir) {
        Some(abi) => lowering.add_entry_point(ir, Func::wrap(op), abi),
        None => Ok(()),
    })
}

fn entry_point_abi(op: Op, ir: &Ir) -> Option<EntryPointAbi> {
    EntryPointAbi::of(ir, op.cast::<Func>(ir)?.attr(ir, EntryPointAbi::NAME)?)
}

impl Lowering {
    /// Fails unless `function` is an entry point with an ABI for all its values, or has none.
    fn lower_interface(&mut self, ir: &mut Ir, function: FunctionLike) -> Option<()> {
        let (arguments, results) = function.signature(ir);
        let read = |attr: Option<Attr>| InterfaceVarAbi::of(ir, attr?);
        let of_argument = |at| read(function.argument_attr(ir, at, InterfaceVarAbi::NAME));
        let of_result = |at| read(function.result_attr(ir, at, InterfaceVarAbi::NAME));
        let arguments: Vec<_> = (0..arguments.len()).map(of_argument).collect();
        let results: Vec<_> = (0..results.len()).map(of_result).collect();
        if arguments.iter().chain(&results).all(Option::is_none) {
            return Some(());
        }
        let arguments: Vec<_> = arguments.into_iter().collect::<Option<_>>()?;
        if let Some(graph) = function.cast::<Graph>(ir) {
            let results: Vec<_> = results.into_iter().collect::<Option<_>>()?;
            return self.lower_graph(ir, graph, &arguments, &results);
        }
        entry_point_abi(*function, ir)?;
        self.lower_arguments(ir, function, &arguments)
    }

    fn lower_arguments(
        &mut self,
        ir: &mut Ir,
        function: FunctionLike,
        abis: &[InterfaceVarAbi],
    ) -> Option<()> {
        let entry = function.body(ir).entry(ir)?;
        let start = InsertPoint::Before(entry.first_op(ir)?);
        for (position, &abi) in abis.iter().enumerate() {
            let argument = entry.argument(ir, position);
            let ty = self.variable_type(ir, argument.ty(ir), abi)?;
            let variable = self.add_variable(ir, function, ("arg", position), ty, abi);
            let mut b = Builder::before(ir, *function);
            b.point = start;
            read_into(&mut b, variable, argument);
        }
        function.erase_arguments(ir, |_| true);
        Some(())
    }

    /// The type of the variable for an argument of type `ty`. A value gets a struct around it.
    fn variable_type(&mut self, ir: &Ir, ty: Type, abi: InterfaceVarAbi) -> Option<PointerType> {
        let (pointee, class) = match PointerType::of(ir, ty) {
            Some(pointer) => (pointer.pointee(), pointer.storage_class()),
            None if SCALAR_OR_VECTOR.contains(ir, ty) => {
                (StructType::new(ir, &[ty]).ty(), abi.storage_class?)
            }
            None => return None,
        };
        let is_struct = StructType::of(ir, pointee).is_some();
        let pointee = if is_struct { self.layout.of(ir, pointee)?.ty } else { pointee };
        Some(PointerType::new(ir, pointee, class))
    }

    /// Adds `@function_arg_0` or the like before `function`.
    fn add_variable(
        &mut self,
        ir: &mut Ir,
        function: FunctionLike,
        (role, position): (&str, usize),
        ty: PointerType,
        abi: InterfaceVarAbi,
    ) -> GlobalVariable {
        let owner = function.symbol_name(ir).and_then(|it| it.as_bytes(ir)).unwrap_or_default();
        let name = Attr::string(ir, [owner, format!("_{role}_{position}").as_bytes()].concat());
        let variable = GlobalVariable::build(&mut Builder::before(ir, *function), ty.ty(), name);
        self.symbols.insert(ir, *variable);
        variable.bind(ir, abi.descriptor_set as i32, abi.binding as i32)
    }

    /// A graph keeps its arguments and results. Its entry point lists a variable for each.
    fn lower_graph(
        &mut self,
        ir: &mut Ir,
        graph: Graph,
        arguments: &[InterfaceVarAbi],
        results: &[InterfaceVarAbi],
    ) -> Option<()> {
        graph.entry_point(ir).filter(|&is_entry_point| is_entry_point)?;
        let (function, mut variables) = (graph.function(), Vec::new());
        let types = [function.argument_types(ir).to_vec(), function.result_types(ir).to_vec()];
        for ((role, abis), types) in [("arg", arguments), ("res", results)].into_iter().zip(types) {
            for (position, (&abi, ty)) in abis.iter().zip(types).enumerate() {
                let ty = PointerType::new(
                    ir,
                    ty,
                    abi.storage_class.unwrap_or(StorageClass::UniformConstant),
                );
                let variable = self.add_variable(ir, function, (role, position), ty, abi);
                variables.push(Attr::symbol_ref(ir, variable.sym_name(ir)));
            }
        }
        let [arguments, results] =
            [graph.arg_attrs(ir), graph.res_attrs(ir)].map(|it| without_abi(ir, it?));
        graph.set_arg_attrs(ir, arguments.as_deref()).set_res_attrs(ir, results.as_deref());
        let name = graph.sym_name(ir);
        GraphEntryPoint::build(&mut Builder::before(ir, *graph), name, &variables);
        Some(())
    }

    /// What the target has no execution mode for stays in the attribute.
    fn add_entry_point(&mut self, ir: &mut Ir, function: Func, mut abi: EntryPointAbi) -> Result {
        let model = self.execution_model(ir).ok_or_else(|| {
            let reason = "could not select execution model based on 'spirv.target_env'";
            function.bare_error(ir, format!("lower entry point failure: {reason}"))
        })?;
        let (name, variables) = (function.sym_name(ir), self.interface_of(ir, function));
        let mut b = Builder::before(ir, *function);
        b.point = InsertPoint::End(self.module.body_block(&b));
        EntryPoint::build(&mut b, model, name, &variables);

        let sizes = abi.workgroup_size.and_then(|it| it.as_dense_array(&b));
        let sizes = sizes.map(|it| i32_list(&b, it.iter().map(|size| size as i32)));
        let [subgroup, width] =
            [abi.subgroup_size, abi.target_width].map(|it| Some(i32_list(&b, [it?])));
        let mut set = |mode, values: Option<Attr>| {
            let values = values.filter(|_| self.is_capable_of(mode));
            values.map(|values| ExecutionModeOp::build(&mut b, name, mode, values)).is_some()
        };
        abi.workgroup_size.take_if(|_| set(ExecutionMode::LocalSize, sizes));
        abi.subgroup_size.take_if(|_| set(ExecutionMode::SubgroupSize, subgroup));
        abi.target_width.take_if(|_| set(ExecutionMode::SignedZeroInfNanPreserve, width));
        let rest = (abi != EntryPointAbi::default()).then(|| abi.to_attr(ir));
        ir.set_attr(function, EntryPointAbi::NAME, rest);
        Ok(())
    }

    /// A target that lists the capability of `mode` is taken at its word, whatever its version.
    fn is_capable_of(&self, mode: ExecutionMode) -> bool {
        let mut is_capable = true;
        availability::of_enum(mode, &mut |it| {
            is_capable &= !matches!(it, Requirement::Capability(_)) || self.target.meets(it);
        });
        is_capable
    }

    /// If the target has both kinds of entry point, the module's memory model decides.
    fn execution_model(&self, ir: &Ir) -> Option<ExecutionModel> {
        let is_opencl = self.module.memory_model(ir) == MemoryModel::OpenCL;
        match [Capability::Kernel, Capability::Shader].map(|it| self.target.has(it)) {
            [true, has_shader] if is_opencl || !has_shader => Some(ExecutionModel::Kernel),
            [_, has_shader] => has_shader.then_some(ExecutionModel::GLCompute),
        }
    }

    /// The variables that an entry point must list, of those that it or its callees use.
    fn interface_of(&mut self, ir: &Ir, function: Func) -> Vec<Attr> {
        let lists_all = self.target.version() >= Version::V1_4;
        let (mut pending, mut seen, mut variables) = (vec![*function], HashSet::new(), Vec::new());
        while let Some(op) = pending.pop() {
            if !seen.insert(op) {
                continue;
            }
            let Some(variable) = op.cast::<GlobalVariable>(ir) else {
                let find = || referenced_symbols(op, ir, &self.symbols);
                pending.extend(self.references.entry(op).or_insert_with(find).iter().rev());
                continue;
            };
            let class = variable.pointer_type(ir).storage_class();
            if lists_all || matches!(class, StorageClass::Input | StorageClass::Output) {
                variables.push(Attr::symbol_ref(ir, variable.sym_name(ir)));
            }
        }
        variables
    }
}

/// The dictionaries of arguments or results without their ABI, unless nothing is then left.
fn without_abi(ir: &Ir, dictionaries: &[Attr]) -> Option<Vec<Attr>> {
    let rest = |dictionary: &Attr| {
        let mut entries = dictionary.as_dictionary(ir).unwrap_or_default().to_vec();
        entries.retain(|entry| entry.name_bytes(ir) != InterfaceVarAbi::NAME.as_bytes());
        Attr::dictionary(ir, &entries)
    };
    let all: Vec<Attr> = dictionaries.iter().map(rest).collect();
    all.iter().any(|&it| it != Attr::EMPTY_DICTIONARY).then_some(all)
}

/// Makes the users of `argument` read `variable` instead.
fn read_into(b: &mut Builder<'_>, variable: GlobalVariable, argument: Value) {
    let (ty, mut value) = (argument.ty(b), AddressOf::of(b, variable).pointer(b));
    if !PointerType::is(ty, b) {
        let zero = Constant::int(b, Type::I32, 0);
        let member = AccessChain::try_build(b, value, &[zero]).expect("the struct has a member");
        value = Load::through(b, member.component_ptr(b)).value(b);
    } else if value.ty(b) != ty && argument.is_used(b) {
        value = Bitcast::build(b, ty, value).result(b);
    }
    b.replace_uses(argument, value);
}

fn referenced_symbols(function: Op, ir: &Ir, symbols: &SymbolTable) -> Vec<Op> {
    let name = |op: Op| {
        let variable = op.cast::<AddressOf>(ir).map(|it| it.variable(ir));
        variable.or_else(|| op.cast::<FunctionCall>(ir).map(|it| it.callee(ir)))
    };
    function.walk(ir).filter_map(|op| symbols.get(name(op)?)).collect()
}
