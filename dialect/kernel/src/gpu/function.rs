//! Functions that run on a device.

use smallvec::SmallVec;
use tessir_engine::analysis::SymbolTable;
use tessir_engine::constraints::*;
use tessir_engine::interfaces::{FunctionLike, Signature};
use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{
    Attr, Builder, Enum, Filled, IntoName, Ir, NamedAttrs, Op, OpState, OpView, Result, Type,
    Value, ValueRange, define_ops,
};

use super::{AddressSpace, SizesAttr};
use crate::memref::MemRefType;
use tessir_dialect_common::returns::first_mismatch;

const PRINTABLE: TypeConstraint =
    TypeConstraint::new("integer or index or floating-point", |ty, cx| {
        ty == Type::INDEX || ty.is_integer(cx) || ty.is_float(cx)
    });

define_ops! {
    pub(super) const OPS;

    /// A kernel, or a function that kernels call. See also [`FunctionLike`].
    ///
    /// After the function's arguments, its body has *attributions*: buffers that exist for each
    /// workgroup, and then for each thread, while the function runs.
    pub struct Func = "gpu.func" {
        attributes: { function_type: FunctionTypeAttr },
        options: {
            arg_attrs: DictionaryArrayAttr,
            res_attrs: DictionaryArrayAttr,
            workgroup_attrib_attrs: DictionaryArrayAttr,
            private_attrib_attrs: DictionaryArrayAttr,
            known_block_size: SizesAttr -> [i32; 3],
            known_grid_size: SizesAttr -> [i32; 3],
            known_cluster_size: SizesAttr -> [i32; 3],
        },
        regions: { body: ANY_REGION },
        traits: [HasParent(&["gpu.module"]), Isolated, Function, ExtraBodyArguments],
        parse: parse,
        print: print,
        verify: verify,
    }

    /// Leaves a function, with its results.
    pub struct Return = "gpu.return" {
        operands: { values: Variadic<ANY> },
        format: "attr-dict ($values^ `:` type($values))?",
        traits: [Pure, HasParent(&["gpu.func"]), Terminator],
        verify: verify_return,
    }

    /// Prints `arguments` on the host, as C's `printf` does with `text`.
    pub struct Printf = "gpu.printf" {
        operands: { arguments: Variadic<PRINTABLE> },
        attributes: { text as "format": StringAttr },
        format: "$format attr-dict (`,` $arguments^ `:` type($arguments))?",
        traits: [Writes("")],
    }
}

impl Func {
    /// The unit attribute of a function that the host can launch.
    pub const KERNEL: &str = "gpu.kernel";
    /// The attribute that says how many of the attributions are a workgroup's.
    pub const WORKGROUP_COUNT: &str = "workgroup_attributions";

    /// Makes a kernel whose workgroups have `workgroup_size` threads. `fill` gets a builder in its
    /// entry block and its arguments, and ends it with a [`Return`].
    ///
    /// ```
    /// use tessir_dialect_core::{arith, func};
    /// use tessir_dialect_kernel::gpu;
    /// use tessir_engine::{Context, Module};
    ///
    /// let mut cx = Context::new();
    /// cx.register(&func::DIALECT);
    /// cx.register(&gpu::DIALECT);
    /// let mut module = Module::new(&cx);
    /// let b = &mut module.builder();
    /// gpu::Module::define(b, "kernels", |b| {
    ///     gpu::Func::kernel(b, "idle", &[], [64, 1, 1], |b, _| _ = gpu::Return::build(b, &[]));
    /// });
    /// func::Func::define(b, "main", &[], &[], |b, _| {
    ///     let [one, threads] = [1, 64].map(|n| arith::Constant::index(b, n));
    ///     gpu::LaunchFunc::of(b, "kernels", "idle", [one; 3], [threads, one, one], &[]);
    ///     func::Return::build(b, &[]);
    ///     Ok(())
    /// })?;
    /// module.verify()?;
    /// # Ok::<(), tessir_engine::Error>(())
    /// ```
    #[track_caller]
    pub fn kernel<R: Filled>(
        b: &mut Builder<'_>,
        name: impl IntoName,
        arguments: &[Type],
        workgroup_size: [i32; 3],
        fill: impl FnOnce(&mut Builder<'_>, &[Value]) -> R,
    ) -> R::With<Self> {
        let op = Self::named(b, name, arguments, &[]).set_known_block_size(b, Some(workgroup_size));
        b.set_attr(op, Self::KERNEL, Attr::UNIT);
        op.function().build_body(b, fill).with(op)
    }

    /// Makes a function that kernels can call, in the same way.
    #[track_caller]
    pub fn define<R: Filled>(
        b: &mut Builder<'_>,
        name: impl IntoName,
        arguments: &[Type],
        results: &[Type],
        fill: impl FnOnce(&mut Builder<'_>, &[Value]) -> R,
    ) -> R::With<Self> {
        let op = Self::named(b, name, arguments, results);
        op.function().build_body(b, fill).with(op)
    }

    /// Makes a function that has no block or attribution yet.
    #[track_caller]
    pub fn named(
        b: &mut Builder<'_>,
        name: impl IntoName,
        arguments: &[Type],
        results: &[Type],
    ) -> Self {
        let op = Self::build(b, Type::function(b, arguments, results));
        let (name, none) = (name.into_name(b), Attr::int(b, Type::I64, 0));
        b.set_attr(op, SymbolTable::NAME, name);
        b.set_attr(op, Self::WORKGROUP_COUNT, none);
        op
    }

    /// The op as any function.
    pub fn function(self) -> FunctionLike {
        FunctionLike::wrap(*self)
    }

    /// Whether the host can launch it.
    pub fn is_kernel(self, ir: &Ir) -> bool {
        self.attr(ir, Self::KERNEL) == Some(Attr::UNIT)
    }

    /// The buffers that the threads of a workgroup share.
    pub fn workgroup_attributions(self, ir: &Ir) -> ValueRange<'_> {
        self.body(ir).arguments(ir).slice(self.argument_count(ir)..self.first_private(ir))
    }

    /// The buffers that each thread has to itself.
    pub fn private_attributions(self, ir: &Ir) -> ValueRange<'_> {
        let all = self.body(ir).arguments(ir);
        all.slice(self.first_private(ir)..all.len())
    }

    fn argument_count(self, ir: &Ir) -> usize {
        self.function().argument_types(ir).len()
    }

    fn first_private(self, ir: &Ir) -> usize {
        let count = self.attr(ir, Self::WORKGROUP_COUNT).and_then(|it| it.as_i64(ir));
        self.argument_count(ir).saturating_add(count.unwrap_or(0) as usize)
    }
}

/// The keyword of each kind of attribution, and the attribute that has their dictionaries.
const WORKGROUP: (&str, &str) = ("workgroup", "workgroup_attrib_attrs");
const PRIVATE: (&str, &str) = ("private", "private_attrib_attrs");

fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    FunctionLike::parse_name(p, state)?;
    let (cx, at) = (p.context(), p.position());
    let mut signature = Signature::parse(p, state)?;
    if signature.arguments.len() != signature.argument_types.len() {
        return Err(p.op_error(at, "gpu.func requires named arguments"));
    }
    let count = parse_attributions(p, state, &mut signature, WORKGROUP)?;
    state.set_attr(cx, Func::WORKGROUP_COUNT, Attr::int(cx, Type::I64, count as i64));
    parse_attributions(p, state, &mut signature, PRIVATE)?;
    if p.eat_keyword("kernel") {
        state.set_attr(cx, Func::KERNEL, Attr::UNIT);
    }
    p.optional_attr_dict_with_keyword(state)?;
    state.regions.push(p.region(&signature.arguments)?);
    Ok(())
}

/// Reads `keyword(%a : type {attrs}, ...)` if it is next, and says how many buffers it has.
fn parse_attributions<'a>(
    p: &mut OpParser<'a>,
    state: &mut OpState,
    signature: &mut Signature<'a>,
    (keyword, attr): (&str, &str),
) -> Result<usize> {
    let (cx, mut dictionaries) = (p.context(), SmallVec::<[Attr; 4]>::new());
    if p.eat_keyword(keyword) {
        p.each_item_in("()", |p| {
            let (mut argument, mut attrs) = (p.typed_argument()?, NamedAttrs::new());
            if p.at("{") {
                p.attr_dict(&mut attrs)?;
            }
            p.argument_location(&mut argument)?;
            signature.arguments.push(argument);
            dictionaries.push(Attr::dictionary(cx, &attrs));
            Ok(())
        })?;
    }
    if dictionaries.iter().any(|&it| it != Attr::EMPTY_DICTIONARY) {
        state.set_attr(cx, attr, Attr::array(cx, &dictionaries));
    }
    Ok(dictionaries.len())
}

fn print(op: Func, p: &mut OpPrinter<'_>) {
    let (ir, function) = (p.ir(), op.function());
    function.print_name(p);
    function.print_signature(p);
    print_attributions(
        p,
        WORKGROUP.0,
        op.workgroup_attributions(ir),
        op.workgroup_attrib_attrs(ir),
    );
    print_attributions(p, PRIVATE.0, op.private_attributions(ir), op.private_attrib_attrs(ir));
    if op.is_kernel(ir) {
        p.write(" kernel");
    }
    let [name, _visibility, ty, arguments, results] = FunctionLike::HEADER_ATTRS;
    let (kernel, count) = (Func::KERNEL, Func::WORKGROUP_COUNT);
    let spelled = [name, ty, arguments, results, kernel, count, WORKGROUP.1, PRIVATE.1];
    p.attr_dict_with_keyword(*op, &spelled);
    function.print_body(p);
}

pub(super) fn print_attributions(
    p: &mut OpPrinter<'_>,
    keyword: &str,
    buffers: ValueRange<'_>,
    dictionaries: Option<&[Attr]>,
) {
    if buffers.is_empty() {
        return;
    }
    p.write(" ");
    p.write(keyword);
    p.write("(");
    let mut dictionaries = dictionaries.unwrap_or_default().iter();
    p.each_item(buffers, |p, buffer| {
        let ty = buffer.ty(p.ir());
        p.operand(buffer);
        p.write(" : ");
        p.ty(ty);
        if let Some(&attrs) = dictionaries.next().filter(|&&it| it != Attr::EMPTY_DICTIONARY) {
            p.write(" ");
            p.attr(attrs);
        }
    });
    p.write(")");
}

fn verify(op: Func, ir: &Ir) -> Result {
    let message = format_args!("requires string attribute '{}'", SymbolTable::NAME);
    op.require(ir, op.symbol_name(ir).is_some(), message)?;
    let (expected, results) = op.function().signature(ir);
    let message = "expected void return type for kernel function";
    op.require(ir, results.is_empty() || !op.is_kernel(ir), message)?;
    op.require(ir, !op.body(ir).is_empty(ir), "expected body with at least one block")?;

    let (arguments, least) = (op.body(ir).arguments(ir), op.first_private(ir));
    let message = format_args!("expected at least {least} arguments to body region");
    op.require(ir, arguments.len() >= least, message)?;
    if let Some(position) = arguments.types().zip(expected).position(|(a, &b)| a != b) {
        let found = arguments.types().nth(position).unwrap_or(Type::NONE);
        let (expected, found) = (expected[position].display(ir), found.display(ir));
        let message = format!(
            "expected body region argument #{position} to be of type '{expected}', got '{found}'"
        );
        return Err(op.error(ir, message));
    }
    check_attributions(*op, ir, op.workgroup_attributions(ir), AddressSpace::Workgroup)?;
    check_attributions(*op, ir, op.private_attributions(ir), AddressSpace::Private)
}

/// A memory space that is not an [`AddressSpace`] is up to the target.
pub(super) fn check_attributions(
    op: Op,
    ir: &Ir,
    buffers: ValueRange<'_>,
    expected: AddressSpace,
) -> Result {
    for ty in buffers.types() {
        let ty = MemRefType::of(ir, ty);
        let ty = ty.ok_or_else(|| op.error(ir, "expected memref type in attribution"))?;
        let space = ty.memory_space.and_then(|it| AddressSpace::from_attr(ir, it));
        if space.is_some_and(|it| it != expected) {
            let expected = expected.spelling();
            return Err(op.error(ir, format!("expected memory space {expected} in attribution")));
        }
    }
    Ok(())
}

fn verify_return(op: Return, ir: &Ir) -> Result {
    let function = FunctionLike::wrap(op.parent(ir).expect("the parent has been checked"));
    let (values, expected) = (op.values(ir), function.result_types(ir));
    if values.len() != expected.len() {
        let error = op.error(ir, format!("expected {} result operands", expected.len()));
        return Err(error.note(ir, function.location(ir), "return type declared here"));
    }
    let Some((position, [ty, _])) = first_mismatch(values, expected) else { return Ok(()) };
    let ty = ty.display(ir);
    Err(op.error(ir, format!("unexpected type `'{ty}'' for operand #{position}")))
}
