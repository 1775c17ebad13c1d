//! Replacing one call with a copy of the function that it calls.

use smallvec::SmallVec;

use crate::attributes::{Location, LocationKind};
use crate::context::Context;
use crate::depth::MAX_REGION_DEPTH;
use crate::interfaces::{CallLike, FunctionLike, Inlining};
use crate::ir::{Block, Builder, InsertPoint, Ir, Mapping, Op, Region, Values};
use crate::ops::Flags;

/// How many frames of a call stack are copied to put one more beneath them.
const RESTACKED_FRAMES: usize = 32;

/// A function whose dialects allow its body to be copied into callers. This is out of date once the
/// function changes.
#[derive(Clone, Copy)]
pub struct Inlinable {
    function: FunctionLike,
    op_count: usize,
    /// How deeply regions nest in the body.
    depth: usize,
    is_straight: bool,
    /// Whether an op in the body is valid only in some places.
    has_placed_ops: bool,
}

/// What the dialect of `op` says about inlining, if `op` is one of its returns.
fn as_return(op: Op, ir: &Ir) -> Option<&'static Inlining> {
    Inlining::of(op, ir).filter(|rules| op.has(ir, Flags::TERMINATOR) && (rules.is_return)(op, ir))
}

/// Whether `body` is one block that ends in a return, so that it needs no branches.
fn is_straight(ir: &Ir, body: Region) -> bool {
    body.single_block(ir).and_then(|block| as_return(block.last_op(ir)?, ir)).is_some()
}

impl Inlinable {
    /// Examines every op in `function`.
    pub fn new(ir: &Ir, function: FunctionLike) -> Option<Self> {
        let body = function.body(ir);
        let is_straight = is_straight(ir, body);
        let can_return = |op: Op| {
            as_return(op, ir).is_none_or(|rules| {
                (is_straight || rules.branch.is_some())
                    && op.operands(ir).types().eq(function.result_types(ir).iter().copied())
            })
        };
        let (mut has_regions, mut has_placed_ops) = (false, false);
        let op_count = body.walk(ir).try_fold(0, |count, op| {
            has_regions |= op.region_count(ir) > 0;
            let rules = Inlining::of(op, ir)?;
            has_placed_ops |= rules.can_place.is_some();
            (rules.can_copy)(op, ir).then_some(count + 1)
        })?;
        let can_end = !body.is_empty(ir)
            && body.blocks(ir).all(|block| block.terminator(ir).is_some_and(can_return));
        let depth = if has_regions { function.deepest_region(ir).0 as usize - 1 } else { 0 };
        (can_end && function.has(ir, Flags::ISOLATED)).then_some(Self {
            function,
            op_count,
            depth,
            is_straight,
            has_placed_ops,
        })
    }

    /// The number of ops in the body, at any depth.
    pub fn op_count(&self) -> usize {
        self.op_count
    }

    /// Whether the body can take the place of `call`, without nesting deeper than a file can.
    pub fn fits(&self, ir: &Ir, call: Op) -> bool {
        let (Some(interface), Some(region)) =
            (call.interface::<CallLike>(ir), call.parent_region(ir))
        else {
            return false;
        };
        let (inputs, results) = self.function.signature(ir);
        (interface.arguments)(call, ir).types().eq(inputs.iter().copied())
            && call.results(ir).types().eq(results.iter().copied())
            && !call.has(ir, Flags::TERMINATOR)
            && self.fits_region(ir, region)
            && (self.depth == 0
                || call.ancestors(ir).count() + self.depth <= MAX_REGION_DEPTH as usize)
            && !Op::contains(*self.function, ir, call)
            && Inlining::of(call, ir).is_some_and(|it| (it.can_inline)(call, self.function, ir))
            && (!self.has_placed_ops || self.can_place_ops(ir, call))
    }

    fn can_place_ops(&self, ir: &Ir, call: Op) -> bool {
        self.function.body(ir).walk(ir).all(|op| {
            let can_place = Inlining::of(op, ir).and_then(|rules| rules.can_place);
            can_place.is_none_or(|can_place| can_place(op, call, ir))
        })
    }

    fn fits_region(&self, ir: &Ir, region: Region) -> bool {
        let is_open = |parent: &Op| {
            Inlining::of(*parent, ir).is_some() && !parent.has(ir, Flags::GRAPH_REGIONS)
        };
        region.parent(ir).filter(is_open).is_some_and(|parent| {
            let specs = parent.def(ir).regions;
            let spec = specs.get(region.position(ir)).or(specs.last());
            self.is_straight
                || !parent.has(ir, Flags::SINGLE_BLOCK)
                    && spec.is_none_or(|spec| spec.constraint.max.is_none())
        })
    }

    /// Replaces `call`, which the body [`fits`](Self::fits), with a copy of the body. Adds the new
    /// ops to `copies`, in the order of the text; the returns among them no longer exist.
    ///
    /// A body of several blocks splits the call's block, at the cost of the ops after the call. So
    /// inline the calls of a block from last to first.
    pub fn inline(&self, ir: &mut Ir, call: Op, copies: &mut Vec<Op>) {
        let copy = self.copy_into(ir, call);
        if let Some(rules) = Inlining::of(call, ir) {
            (rules.adapt)(call, copy, ir);
        }
        let head = call.block(ir).expect("a call is in a block");
        let tail = (!is_straight(ir, copy)).then(|| ir.split_block(InsertPoint::After(call)));
        let blocks: SmallVec<[Block; 4]> = copy.blocks(ir).collect();
        let (region, next) = (head.parent(ir).expect("a block is in a region"), head.next(ir));
        blocks.iter().for_each(|&block| ir.move_block(block, region, next));
        let known = copies.len();
        copies.extend(blocks.iter().flat_map(|block| block.walk(ir)));
        relocate(ir, &blocks, &copies[known..], call.location(ir));

        let results = match tail {
            Some(tail) => return_to(ir, &blocks, tail, call),
            None => take_returned(ir, blocks[0]),
        };
        ir.inline_block(blocks[0], InsertPoint::Before(call), &[]);
        ir.replace_op(call, &results);
    }

    /// Copies the body to a new region of `call`, with the call's arguments for the function's.
    fn copy_into(&self, ir: &mut Ir, call: Op) -> Region {
        let (body, mut mapping) = (self.function.body(ir), Mapping::default());
        let interface = call.interface::<CallLike>(ir).expect("the op is a call");
        for (parameter, argument) in body.arguments(ir).zip((interface.arguments)(call, ir)) {
            mapping.map_value(parameter, argument);
        }
        let copy = ir.append_region(call);
        ir.clone_blocks(body, copy, None, &mut mapping);
        copy
    }
}

/// Erases the return that ends `block`, and gives its operands.
fn take_returned(ir: &mut Ir, block: Block) -> Values {
    let last = block.last_op(ir).expect("the block ends in a return");
    let returned = last.operands(ir).to_vec();
    ir.erase_op(last);
    returned
}

/// Turns the returns of `blocks` into branches to `tail`, and gives the arguments that they pass.
fn return_to(ir: &mut Ir, blocks: &[Block], tail: Block, call: Op) -> Values {
    for &block in blocks {
        let last = block.last_op(ir).expect("the block has a terminator");
        if let Some(branch) = as_return(last, ir).and_then(|rules| rules.branch) {
            let returned = last.operands(ir).to_vec();
            branch(&mut Builder::before(ir, last), tail, &returned);
            ir.erase_op(last);
        }
    }
    let results = call.results(ir).to_vec().into_iter();
    results.map(|result| ir.add_argument(tail, result.ty(ir), result.location(ir))).collect()
}

/// Adds `site` to the locations of `ops`, and of the arguments of `blocks` and the blocks in `ops`.
fn relocate(ir: &mut Ir, blocks: &[Block], ops: &[Op], site: Location) {
    if site == Location::UNKNOWN {
        return;
    }
    let nested = ops.iter().flat_map(|op| op.regions(ir)).flat_map(|region| region.blocks(ir));
    let arguments: Values =
        nested.chain(blocks.iter().copied()).flat_map(|it| it.arguments(ir)).collect();
    for argument in arguments {
        ir.set_value_location(argument, called_from(ir, argument.location(ir), site));
    }
    for &op in ops {
        ir.set_location(op, called_from(ir, op.location(ir), site));
    }
}

/// The call stack `stack`, with `site` as its outermost frame.
fn called_from(cx: &Context, stack: Location, site: Location) -> Location {
    let join = |caller, callee| Location::new(cx, LocationKind::CallSite { callee, caller });
    let (mut frames, mut outermost) = (SmallVec::<[Location; 8]>::new(), stack);
    while let LocationKind::CallSite { callee, caller } = outermost.kind(cx) {
        if frames.len() == RESTACKED_FRAMES {
            return join(site, stack);
        }
        frames.push(callee);
        outermost = caller;
    }
    frames.into_iter().rfold(join(site, outermost), join)
}
