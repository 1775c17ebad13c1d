//! Launching a kernel that is a function.

use tessir_engine::analysis::SymbolTable;
use tessir_engine::builtin::ModuleOp;
use tessir_engine::constraints::*;
use tessir_engine::text::{OpParser, OpPrinter, OperandNames};
use tessir_engine::{
    Attr, AttrKind, Builder, Flags, IntoName, Ir, Op, OpState, OpView, Outline, Result, Type,
    Types, Value, define_ops,
};

use super::asynchronous::{TOKEN, parse_dependencies, print_dependencies, token_type};
use super::{Binary, CONTAINER_MODULE, Func, Module};

const SIZE: TypeConstraint =
    TypeConstraint::new("index or 32-bit signless integer or 64-bit signless integer", |ty, _| {
        [Type::INDEX, Type::I32, Type::I64].contains(&ty)
    });

define_ops! {
    pub(super) const OPS;

    /// Runs `@module::@kernel` on a grid of blocks of threads, once its dependencies have finished.
    /// With a token, it does not wait for the kernel.
    pub struct LaunchFunc = "gpu.launch_func" {
        operands: {
            dependencies: Variadic<TOKEN>,
            grid_x: SIZE,
            grid_y: SIZE,
            grid_z: SIZE,
            block_x: SIZE,
            block_y: SIZE,
            block_z: SIZE,
            cluster_x: Optional<SIZE>,
            cluster_y: Optional<SIZE>,
            cluster_z: Optional<SIZE>,
            shared_memory_size: Optional<I32>,
            arguments: Variadic<ANY>,
            queue: Optional<ANY>,
        },
        results: { token: Optional<TOKEN> },
        attributes: { kernel: SymbolRefAttr },
        traits: [
            SizedOperandGroups,
            Holds(
                "all of {gridSizeX, gridSizeY, gridSizeZ, blockSizeX, blockSizeY, blockSizeZ} have same type",
                sizes_have_one_type,
            ),
        ],
        parse: parse,
        print: print,
        fits_syntax: fits_syntax,
        verify: verify,
        verify_symbol_uses: verify_kernel,
    }
}

impl LaunchFunc {
    /// Makes a launch of `@module::@kernel` that the host waits for. See [`Func::kernel`].
    ///
    /// The `builtin.module` around it gets [`CONTAINER_MODULE`], unless it has that. A nested pass
    /// cannot change that module, so there it must have it already.
    #[track_caller]
    pub fn of(
        b: &mut Builder<'_>,
        module: impl IntoName,
        kernel: impl IntoName,
        [gx, gy, gz]: [Value; 3],
        [bx, by, bz]: [Value; 3],
        arguments: &[Value],
    ) -> Self {
        let kernel = Attr::nested_symbol_ref(b, module, [kernel]);
        let op = Self::build(
            b,
            None,
            &[],
            gx,
            gy,
            gz,
            bx,
            by,
            bz,
            None,
            None,
            None,
            None,
            arguments,
            None,
            kernel,
        );
        let container = op.enclosing::<ModuleOp>(b);
        if let Some(container) = container.filter(|it| it.attr(b, CONTAINER_MODULE).is_none()) {
            b.set_attr(container, CONTAINER_MODULE, Attr::UNIT);
        }
        op
    }

    /// The number of blocks along each axis.
    pub fn grid(self, ir: &Ir) -> [Value; 3] {
        [self.grid_x(ir), self.grid_y(ir), self.grid_z(ir)]
    }

    /// The number of threads in a block along each axis.
    pub fn block_size(self, ir: &Ir) -> [Value; 3] {
        [self.block_x(ir), self.block_y(ir), self.block_z(ir)]
    }

    /// The number of blocks in a cluster along each axis, if the grid has clusters.
    pub fn cluster(self, ir: &Ir) -> Option<[Value; 3]> {
        Some([self.cluster_x(ir)?, self.cluster_y(ir)?, self.cluster_z(ir)?])
    }
}

fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, start) = (p.context(), p.position());
    let (token, dependencies) = parse_dependencies(p)?;
    state.result_types.extend(token);
    let mut queue = None;
    if p.eat("<") {
        queue = Some((p.operand()?, p.colon_type()?));
        p.expect(">")?;
    }
    let (at, kernel) = (p.position(), p.attr_of_type(Some(Type::NONE))?);
    let kernel = SymbolRefAttr::read(cx, kernel);
    let kernel = kernel.ok_or_else(|| p.op_error(at, "invalid kind of attribute specified"))?;
    state.set_attr(cx, "kernel", kernel);

    let (mut sizes, mut cluster) = (OperandNames::new(), OperandNames::new());
    if p.at_keyword("clusters") {
        parse_sizes(p, "clusters", &mut cluster)?;
    }
    parse_sizes(p, "blocks", &mut sizes)?;
    parse_sizes(p, "threads", &mut sizes)?;
    let size_type = p.optional_colon_type()?.unwrap_or(Type::INDEX);
    let has_memory = p.eat_keyword("dynamic_shared_memory_size");
    let memory = has_memory.then(|| p.operand()).transpose()?;
    let (arguments, types) = parse_arguments(p)?;
    p.optional_attr_dict(state)?;

    let groups = [
        (&dependencies[..], token_type(cx)),
        (&sizes, size_type),
        (&cluster, size_type),
        (memory.as_slice(), Type::I32),
    ];
    for (names, ty) in groups {
        for &name in names {
            state.operands.push(p.resolve(name, ty)?);
        }
    }
    p.resolve_all(&arguments, &types, start, &mut state.operands)?;
    state.operands.extend(queue.map(|(name, ty)| p.resolve(name, ty)).transpose()?);
    let [waits, axis, memory, arguments, queue] = [
        dependencies.len(),
        cluster.len() / 3,
        has_memory.into(),
        arguments.len(),
        queue.is_some().into(),
    ]
    .map(|count| count as i32);
    state.set_operand_group_sizes(
        cx,
        &[waits, 1, 1, 1, 1, 1, 1, axis, axis, axis, memory, arguments, queue],
    );
    Ok(())
}

/// Reads `keyword in (%x, %y, %z)`.
fn parse_sizes(p: &mut OpParser<'_>, keyword: &str, names: &mut OperandNames) -> Result {
    for word in [keyword, "in"] {
        if !p.eat_keyword(word) {
            return Err(p.op_error(p.position(), format_args!("expected '{word}'")));
        }
    }
    for before in ["(", ",", ","] {
        p.expect(before)?;
        names.push(p.operand()?);
    }
    p.expect(")")
}

/// Reads `args(%a : type, ...)`, if it is next.
fn parse_arguments(p: &mut OpParser<'_>) -> Result<(OperandNames, Types)> {
    let (mut names, mut types) = (OperandNames::new(), Types::new());
    if p.eat_keyword("args") {
        p.expect_or("(", "expected '(' in argument list")?;
        if !p.at(")") {
            p.each_item(|p| {
                names.push(p.operand()?);
                p.colon_type().map(|ty| types.push(ty))
            })?;
        }
        p.expect_or(")", "expected ')' in argument list")?;
    }
    Ok((names, types))
}

/// The spaces around absent clauses are MLIR's.
fn print(op: LaunchFunc, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    let print_typed = |p: &mut OpPrinter<'_>, value: Value| {
        p.operand(value);
        p.write(" : ");
        p.ty(value.ty(ir));
    };
    p.write(" ");
    print_dependencies(*op, p);
    if let Some(queue) = op.queue(ir) {
        p.write("<");
        print_typed(p, queue);
        p.write(">");
    }
    p.write(" ");
    p.attr(op.kernel(ir));

    let clauses = [
        (" clusters in (", op.cluster(ir)),
        (" blocks in (", Some(op.grid(ir))),
        (" threads in (", Some(op.block_size(ir))),
    ];
    for (opening, sizes) in clauses.into_iter().filter_map(|(opening, it)| Some((opening, it?))) {
        p.write(opening);
        p.operands(sizes);
        p.write(")");
    }
    p.write(" ");
    if op.grid_x(ir).ty(ir) != Type::INDEX {
        p.write(": ");
        p.ty(op.grid_x(ir).ty(ir));
    }
    if let Some(size) = op.shared_memory_size(ir) {
        p.write(" dynamic_shared_memory_size ");
        p.operand(size);
    }
    p.write(" ");
    if !op.arguments(ir).is_empty() {
        p.write("args(");
        p.each_item(op.arguments(ir), print_typed);
        p.write(")");
    }
    p.attr_dict(*op, &["kernel", "operandSegmentSizes"]);
}

/// The syntax has one type for all sizes, and a cluster's size along every axis or none.
fn fits_syntax(op: Outline<'_>) -> bool {
    match ["cluster_x", "cluster_y", "cluster_z"].map(|axis| op.types(axis).next()) {
        [Some(x), Some(_), Some(_)] => x == op.ty("grid_x"),
        sizes => sizes == [None; 3],
    }
}

fn have_one_type(ir: &Ir, values: &[Value]) -> bool {
    values.iter().all(|it| it.ty(ir) == values[0].ty(ir))
}

fn sizes_have_one_type(op: Op, ir: &Ir) -> bool {
    let op = LaunchFunc::wrap(op);
    have_one_type(ir, [op.grid(ir), op.block_size(ir)].as_flattened())
}

fn verify(op: LaunchFunc, ir: &Ir) -> Result {
    let module = op.enclosing::<ModuleOp>(ir);
    let module = module.ok_or_else(|| op.error(ir, "expected to belong to a module"))?;
    let message = format_args!(
        "expected the closest surrounding module to have the '{CONTAINER_MODULE}' attribute"
    );
    op.require(ir, module.attr(ir, CONTAINER_MODULE) == Some(Attr::UNIT), message)?;
    let message = "expects types of the cluster dimensions must be the same";
    op.require(ir, op.cluster(ir).is_none_or(|sizes| have_one_type(ir, &sizes)), message)
}

fn verify_kernel(op: LaunchFunc, ir: &Ir, symbols: &SymbolTable) -> Result {
    let reference = op.kernel(ir);
    let AttrKind::SymbolRef { root, .. } = *reference.kind(ir) else { return Ok(()) };
    // Kernels are named from the container, and `symbols` may be those of a table in it.
    if !op.enclosing_symbol_table(ir).is_some_and(|table| table.is::<ModuleOp>(ir)) {
        return Ok(());
    }
    let fail = |message: String| op.error(ir, message);
    let module_name = || root.as_text(ir).unwrap_or_default();
    match symbols.get(root) {
        None => return Err(fail(format!("kernel container '{}' is undefined", module_name()))),
        Some(module) if module.is::<Module>(ir) => {}
        Some(module) if module.is::<Binary>(ir) => return Ok(()),
        Some(_) => return Err(fail(format!("kernel module '{}' is undefined", module_name()))),
    }
    let name = reference.display(ir);
    let kernel = symbols.resolve(ir, reference);
    let kernel = kernel.ok_or_else(|| fail(format!("kernel function '{name}' is undefined")))?;
    if !kernel.has(ir, Flags::FUNCTION) {
        let error = fail(format!("referenced kernel '{name}' is not a function"));
        return Err(error.note(ir, kernel.location(ir), "see the kernel definition here"));
    }
    let message = format_args!("kernel function is missing the '{}' attribute", Func::KERNEL);
    op.require(ir, kernel.attr(ir, Func::KERNEL) == Some(Attr::UNIT), message)?;

    // Any other function has been lowered, and its types with it.
    let Some(kernel) = kernel.cast::<Func>(ir) else { return Ok(()) };
    let (arguments, expected) = (op.arguments(ir), kernel.function().argument_types(ir));
    if arguments.len() != expected.len() {
        let (found, expected) = (arguments.len(), expected.len());
        return Err(fail(format!("got {found} kernel operands but expected {expected}")));
    }
    let mismatch = arguments.types().zip(expected).position(|(a, &b)| a != b);
    mismatch
        .map_or(Ok(()), |at| Err(fail(format!("type of function argument {at} does not match"))))
}
