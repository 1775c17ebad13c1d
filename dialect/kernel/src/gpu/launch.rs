//! Launching a kernel whose body is written in place.

use smallvec::SmallVec;
use tessir_dialect_core::mixed::Mixed;
use tessir_engine::constraints::*;
use tessir_engine::text::{Argument, OpParser, OpPrinter, OperandName, RegionStyle};
use tessir_engine::{
    Attr, Block, Builder, InsertPoint, Ir, OpState, Outline, Result, Rewriter, Type, Value,
    ValueRange, define_ops,
};

use super::asynchronous::{TOKEN, parse_dependencies, print_dependencies, token_type};
use super::function::{check_attributions, print_attributions};
use super::{AddressSpace, Func, ranges};

define_ops! {
    pub(super) const OPS;

    /// Runs its body on a grid of blocks of threads, once its dependencies have finished.
    ///
    /// The body's arguments are the three axes of each [`LaunchArgument`], and then attributions
    /// like those of a [`Func`]. `module` and `function` are names for the outlined kernel.
    pub struct Launch = "gpu.launch" {
        operands: {
            dependencies: Variadic<TOKEN>,
            grid_x: INDEX,
            grid_y: INDEX,
            grid_z: INDEX,
            block_x: INDEX,
            block_y: INDEX,
            block_z: INDEX,
            cluster_x: Optional<INDEX>,
            cluster_y: Optional<INDEX>,
            cluster_z: Optional<INDEX>,
            shared_memory_size: Optional<I32>,
        },
        results: { token: Optional<TOKEN> },
        options: { module: FlatSymbolRefAttr, function: FlatSymbolRefAttr },
        regions: { body: ANY_REGION },
        traits: [SizedOperandGroups, AllocationScope, AffineScope, RecursiveEffects],
        interfaces: [ranges::OF_LAUNCH],
        parse: parse,
        print: print,
        fits_syntax: fits_syntax,
        verify: verify,
        verify_regions: verify_terminators,
        patterns: [fix_only_positions],
    }

    /// Ends a thread of a [`Launch`].
    pub struct Terminator = "gpu.terminator" {
        format: "attr-dict",
        traits: [Pure, HasParent(&["gpu.launch"]), Terminator],
    }
}

/// What three arguments of the body of a [`Launch`] are, in their order there.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum LaunchArgument {
    /// The position of the block in the grid.
    BlockId,
    /// The position of the thread in its block.
    ThreadId,
    /// The number of blocks in the grid.
    GridSize,
    /// The number of threads in a block.
    BlockSize,
    /// The position of the cluster, if the grid has clusters.
    ClusterId,
    /// The number of blocks in a cluster, if the grid has clusters.
    ClusterSize,
}

use LaunchArgument::*;

/// The keyword of each part of the grid, in the order of the text, with its positions and its sizes.
const LEVELS: [(&str, LaunchArgument, LaunchArgument); 3] = [
    ("clusters", ClusterId, ClusterSize),
    ("blocks", BlockId, GridSize),
    ("threads", ThreadId, BlockSize),
];

impl Launch {
    /// Makes a launch that the host waits for, whose body has only its terminator.
    pub fn with_sizes(b: &mut Builder<'_>, grid: [Value; 3], block_size: [Value; 3]) -> Self {
        let ([gx, gy, gz], [bx, by, bz]) = (grid, block_size);
        let op = Self::build(b, None, &[], gx, gy, gz, bx, by, bz, None, None, None, None);
        let (body, none) = (op.body(b), Attr::int(b, Type::I64, 0));
        b.set_attr(op, Func::WORKGROUP_COUNT, none);
        let entry = b.append_block_with(body, &[Type::INDEX; 12]);
        Terminator::build(&mut b.at(InsertPoint::End(entry)));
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

    /// The first block of the body.
    pub fn entry(self, ir: &Ir) -> Block {
        self.body(ir).entry(ir).expect("the body has a block")
    }

    /// The body's arguments of one kind, for the axes x, y and z.
    pub fn arguments(self, ir: &Ir, kind: LaunchArgument) -> [Value; 3] {
        [0, 1, 2].map(|axis| self.entry(ir).argument(ir, 3 * kind as usize + axis))
    }

    /// The operands that give the sizes of the part of the grid that `kind` is about.
    pub fn sizes(self, ir: &Ir, kind: LaunchArgument) -> Option<[Value; 3]> {
        match kind {
            BlockId | GridSize => Some(self.grid(ir)),
            ThreadId | BlockSize => Some(self.block_size(ir)),
            ClusterId | ClusterSize => self.cluster(ir),
        }
    }

    /// The kinds of argument that the body has, in order.
    pub fn argument_kinds(self, ir: &Ir) -> &'static [LaunchArgument] {
        const ALL: &[LaunchArgument] =
            &[BlockId, ThreadId, GridSize, BlockSize, ClusterId, ClusterSize];
        if self.cluster(ir).is_some() { ALL } else { &ALL[..4] }
    }

    /// The buffers that the threads of a workgroup share.
    pub fn workgroup_attributions(self, ir: &Ir) -> ValueRange<'_> {
        self.body(ir).arguments(ir).slice(self.first_attribution(ir)..self.first_private(ir))
    }

    /// The buffers that each thread has to itself.
    pub fn private_attributions(self, ir: &Ir) -> ValueRange<'_> {
        let all = self.body(ir).arguments(ir);
        all.slice(self.first_private(ir)..all.len())
    }

    /// Gives the body one more buffer that the threads of a workgroup share.
    pub fn add_workgroup_attribution(self, ir: &mut Ir, ty: Type) -> Value {
        let (position, count) = (self.first_private(ir), self.workgroup_attributions(ir).len());
        ir.set_attr(self, Func::WORKGROUP_COUNT, Attr::int(ir, Type::I64, count as i64 + 1));
        ir.insert_argument(self.entry(ir), position, ty, self.location(ir))
    }

    fn first_attribution(self, ir: &Ir) -> usize {
        3 * self.argument_kinds(ir).len()
    }

    fn first_private(self, ir: &Ir) -> usize {
        let count = self.attr(ir, Func::WORKGROUP_COUNT).and_then(|it| it.as_i64(ir));
        self.first_attribution(ir).saturating_add(count.unwrap_or(0) as usize)
    }
}

/// `(%x, %y, %z) in (%width = %a, %height = %b, %depth = %c)`
#[derive(Default)]
struct Level<'a> {
    positions: SmallVec<[Argument<'a>; 3]>,
    sizes: SmallVec<[Argument<'a>; 3]>,
    operands: SmallVec<[OperandName; 3]>,
}

fn parse_level<'a>(p: &mut OpParser<'a>, keyword: &str) -> Result<Level<'a>> {
    let expect_keyword = |p: &mut OpParser<'a>, word| match p.eat_keyword(word) {
        true => Ok(()),
        false => Err(p.op_error(p.position(), format_args!("expected '{word}'"))),
    };
    let mut level = Level::default();
    expect_keyword(p, keyword)?;
    for before in ["(", ",", ","] {
        p.expect(before)?;
        level.positions.push(p.argument(Type::INDEX)?);
    }
    p.expect(")")?;
    expect_keyword(p, "in")?;
    for before in ["(", ",", ","] {
        p.expect(before)?;
        level.sizes.push(p.argument(Type::INDEX)?);
        p.expect("=")?;
        level.operands.push(p.operand()?);
    }
    p.expect(")").map(|()| level)
}

fn parse<'a>(p: &mut OpParser<'a>, state: &mut OpState) -> Result {
    let cx = p.context();
    let (token, dependencies) = parse_dependencies(p)?;
    state.result_types.extend(token);
    let clusters =
        if p.at_keyword("clusters") { parse_level(p, "clusters")? } else { Level::default() };
    let (blocks, threads) = (parse_level(p, "blocks")?, parse_level(p, "threads")?);
    let memory = p.eat_keyword("dynamic_shared_memory_size").then(|| p.operand()).transpose()?;
    for (names, ty) in [
        (&dependencies[..], token_type(cx)),
        (&blocks.operands, Type::INDEX),
        (&threads.operands, Type::INDEX),
        (&clusters.operands, Type::INDEX),
        (memory.as_slice(), Type::I32),
    ] {
        for &name in names {
            state.operands.push(p.resolve(name, ty)?);
        }
    }
    let [waits, axis, memory] =
        [dependencies.len(), clusters.operands.len() / 3, memory.is_some().into()]
            .map(|it| it as i32);
    state.set_operand_group_sizes(cx, &[waits, 1, 1, 1, 1, 1, 1, axis, axis, axis, memory]);

    for name in ["module", "function"] {
        if p.eat_keyword(name) {
            p.expect("(")?;
            state.set_attr(cx, name, p.attr_spelled(AttrSyntax::FlatSymbolRef, name)?);
            p.expect(")")?;
        }
    }
    let lists = [
        blocks.positions,
        threads.positions,
        blocks.sizes,
        threads.sizes,
        clusters.positions,
        clusters.sizes,
    ];
    let mut arguments: Vec<_> = lists.into_iter().flatten().collect();
    let count = parse_attributions(p, "workgroup", &mut arguments)?;
    state.set_attr(cx, Func::WORKGROUP_COUNT, Attr::int(cx, Type::I64, count as i64));
    parse_attributions(p, "private", &mut arguments)?;
    state.regions.push(p.region(&arguments)?);
    p.optional_attr_dict(state)
}

/// Reads `keyword(%a : type, ...)` if it is next, and says how many buffers it has.
fn parse_attributions<'a>(
    p: &mut OpParser<'a>,
    keyword: &str,
    arguments: &mut Vec<Argument<'a>>,
) -> Result<usize> {
    let before = arguments.len();
    if p.eat_keyword(keyword) {
        p.each_item_in("()", |p| {
            let mut argument = p.typed_argument()?;
            p.argument_location(&mut argument).map(|()| arguments.push(argument))
        })?;
    }
    Ok(arguments.len() - before)
}

fn print(op: Launch, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    if op.token(ir).is_some() || !op.dependencies(ir).is_empty() {
        p.write(" ");
        print_dependencies(*op, p);
    }
    for (keyword, positions, sizes) in LEVELS {
        let Some(operands) = op.sizes(ir, sizes) else { continue };
        p.write(" ");
        p.write(keyword);
        p.write("(");
        p.operands(op.arguments(ir, positions));
        p.write(") in (");
        p.each_item(op.arguments(ir, sizes).into_iter().zip(operands), |p, (size, operand)| {
            p.operand(size);
            p.write(" = ");
            p.operand(operand);
        });
        p.write(")");
    }
    if let Some(size) = op.shared_memory_size(ir) {
        p.write(" dynamic_shared_memory_size ");
        p.operand(size);
    }
    for (opening, name) in [(" module(", op.module(ir)), (" function(", op.function(ir))] {
        if let Some(name) = name.and_then(|it| it.as_bytes(ir)) {
            p.write(opening);
            p.symbol_name(name);
            p.write(")");
        }
    }
    print_attributions(p, "workgroup", op.workgroup_attributions(ir), None);
    print_attributions(p, "private", op.private_attributions(ir), None);
    p.write(" ");
    p.region(op.body(ir), RegionStyle::BODY);
    p.attr_dict(*op, &["operandSegmentSizes", Func::WORKGROUP_COUNT, "module", "function"]);
}

/// The syntax has a cluster's size along every axis or none.
fn fits_syntax(op: Outline<'_>) -> bool {
    let [x, y, z] = ["cluster_x", "cluster_y", "cluster_z"].map(|axis| op.types(axis).len());
    x == y && y == z
}

fn verify(op: Launch, ir: &Ir) -> Result {
    op.require(ir, fits_syntax(op.outline(ir)), "cluster size must be all present")?;
    let arguments = op.body(ir).arguments(ir);
    let is_complete = arguments.len() >= op.first_private(ir);
    op.require(ir, is_complete, "unexpected number of region arguments")?;
    let are_indices = arguments.types().take(op.first_attribution(ir)).all(|it| it == Type::INDEX);
    op.require(ir, are_indices, "expected the ids and sizes of the body to be of type 'index'")?;
    check_attributions(*op, ir, op.workgroup_attributions(ir), AddressSpace::Workgroup)?;
    check_attributions(*op, ir, op.private_attributions(ir), AddressSpace::Private)
}

fn verify_terminators(op: Launch, ir: &Ir) -> Result {
    let mut last_ops = op.body(ir).blocks(ir).filter_map(|block| block.last_op(ir));
    match last_ops.find(|it| it.successor_count(ir) == 0 && !it.is::<Terminator>(ir)) {
        Some(last) => Err(last
            .bare_error(ir, "expected 'gpu.terminator' or a terminator with successors")
            .note(ir, op.location(ir), "in 'gpu.launch' body region")),
        None => Ok(()),
    }
}

/// Along an axis of size 1, the position is 0.
fn fix_only_positions(op: Launch, rw: &mut Rewriter<'_>) -> Option<()> {
    let axes = [BlockId, ThreadId].into_iter().flat_map(|kind| {
        op.arguments(rw, kind).into_iter().zip(op.sizes(rw, kind).into_iter().flatten())
    });
    let fixed: SmallVec<[Value; 6]> = axes
        .filter(|&(id, size)| id.is_used(rw) && Mixed::Dynamic(size).constant(rw) == Some(1))
        .map(|(id, _)| id)
        .collect();
    if fixed.is_empty() {
        return None;
    }
    let start = InsertPoint::Start(op.entry(rw));
    let zero = Mixed::Static(0).to_value(&mut rw.at(start));
    for id in fixed {
        rw.replace_uses(id, zero);
    }
    Some(())
}
