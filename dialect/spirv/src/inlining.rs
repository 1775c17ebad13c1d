//! Which functions can be inlined, and what it takes to keep control flow structured.

use tessir_engine::interfaces::{FunctionLike, Inlining};
use tessir_engine::{Attr, Block, Builder, Flags, InsertPoint, Ir, Location, Op, Region, Type};

use crate::binary::annotations::PARAMETER_DECORATIONS;
use crate::control_flow::{self, has_markers, leading_markers};
use crate::instructions::{ContinueBlock, LoopHeader, MergeBlock, SelectionHeader};
use crate::*;

pub(super) const INLINING: Inlining = Inlining {
    can_place: None,
    can_copy,
    can_inline,
    is_return,
    branch: Some(|b, block, values| _ = Branch::build(b, values, block)),
    adapt,
};

/// The `FuncParamAttr` of a pointer to something that a call copies.
const BY_VALUE: i64 = 2;

/// Whether `op` is a [`Return`] or a [`ReturnValue`].
pub fn is_return(op: Op, ir: &Ir) -> bool {
    op.is::<Return>(ir) || op.is::<ReturnValue>(ir)
}

fn can_copy(op: Op, ir: &Ir) -> bool {
    if op.is::<SelectionHeader>(ir) || op.is::<LoopHeader>(ir) {
        let users = || op.result(ir, 0).users(ir);
        return users().any(|it| it.is::<MergeBlock>(ir))
            && users().any(|it| it.is::<ContinueBlock>(ir)) == op.is::<LoopHeader>(ir);
    }
    // A return becomes a break, which MLIR's regions cannot hold.
    if is_return(op, ir) {
        return op.parent(ir).is_some_and(|parent| parent.has(ir, Flags::FUNCTION));
    }
    match op.def(ir).opcode {
        // Only a `Variable` has its initializer made into a store.
        Some(opcode::Variable | opcode::UntypedVariableKHR) => op.is::<Variable>(ir),
        // The continue construct of a loop, where the call may be, cannot end the invocation.
        Some(_) if op.has(ir, Flags::TERMINATOR) && op.successor_count(ir) == 0 => {
            op.is::<Unreachable>(ir)
        }
        _ => true,
    }
}

fn can_inline(call: Op, callee: FunctionLike, ir: &Ir) -> bool {
    let is_wanted = |it: Func| !it.function_control(ir).contains(FunctionControl::DONT_INLINE);
    callee.cast(ir).is_some_and(is_wanted) && keeps_decorations(call, callee, ir)
}

/// Whether the arguments of `call` can stand for the parameters of `callee`, and what that returns for
/// the result, without losing a decoration that matters.
pub fn keeps_decorations(call: Op, callee: FunctionLike, ir: &Ir) -> bool {
    let is_special = |position| {
        callee.argument_attr(ir, position, PARAMETER_DECORATIONS).is_some_and(|it| {
            let passing = it.entry(ir, "func_param_attr");
            passing.is_some_and(|it| it.as_i64(ir).is_none_or(|it| it == BY_VALUE))
                || ["volatile", "non_uniform"].iter().any(|name| it.entry(ir, name).is_some())
        })
    };
    call.attr(ir, "non_uniform").is_none() && !(0..callee.argument_types(ir).len()).any(is_special)
}

/// Makes `copy` a body that can stand where `call` is, in any construct.
fn adapt(call: Op, copy: Region, ir: &mut Ir) {
    debug_info::inline(ir, call, None, copy);
    let (mut variables, mut has_regions, mut has_unreachable) = (Vec::new(), false, false);
    for op in copy.walk(ir) {
        variables.extend(op.cast::<Variable>(ir));
        has_regions |= op.is::<Selection>(ir) || op.is::<Loop>(ir);
        has_unreachable |= op.is::<Unreachable>(ir);
    }
    variables.iter().for_each(|&variable| initialize_each_time(ir, variable));

    // The blocks of a selection or a loop have fixed roles, so none of them can be split.
    let can_split = call.parent(ir).is_some_and(|parent| parent.has(ir, Flags::FUNCTION));
    let result = call.results(ir).types().next();
    if has_unreachable || has_markers(ir, copy) {
        let entry = copy.entry(ir).expect("the function has a body");
        variables
            .iter()
            .rev()
            .for_each(|&variable| ir.move_op(variable, InsertPoint::Start(entry)));
        control_flow::flatten(ir, copy);
        control_flow::unify_exits(ir, copy, result);
        if has_regions || !can_split {
            control_flow::form_regions(ir, copy);
        }
    }
    if !can_split {
        join_chain(ir, copy);
        if copy.single_block(ir).is_none() {
            enclose(ir, copy, result);
        }
    }
    let is_plain =
        |block: Block| block.ops(ir).all(|op| !op.is::<Selection>(ir) && !op.is::<Loop>(ir));
    if !copy.single_block(ir).is_some_and(is_plain) {
        leave_loop_header(ir, call);
    }
}

/// Makes the initializer of `variable` a store. It counts once for each call of a function, and an
/// inlined copy may run many times in one.
pub fn initialize_each_time(ir: &mut Ir, variable: Variable) {
    let Some(value) = variable.initializer(ir) else { return };
    let (pointer, b) = (variable.pointer(ir), &mut Builder::before(ir, *variable));
    b.set_operands(variable, &[]);
    b.point = InsertPoint::After(*variable);
    Store::build(b, pointer, value);
}

/// Joins the first block of `body` and those that simply follow it.
fn join_chain(ir: &mut Ir, body: Region) {
    let Some(first) = body.entry(ir) else { return };
    while let Some(branch) = first.last_op(ir).and_then(|op| op.cast::<Branch>(ir))
        && let next = branch.target(ir)
        && next.single_predecessor(ir).is_some()
        && leading_markers(ir, next).next().is_none()
    {
        let arguments = branch.arguments(ir).to_vec();
        ir.erase_op(branch);
        ir.inline_block(next, InsertPoint::End(first), &arguments);
    }
}

/// Makes `body` one block, by moving its blocks into a selection with one case.
fn enclose(ir: &mut Ir, body: Region, result: Option<Type>) {
    let blocks: Vec<Block> = body.blocks(ir).collect();
    let outer = ir.append_block(body);
    let b = &mut Builder::new(ir, InsertPoint::End(outer));
    let zero = Attr::int(b, Type::I32, 0);
    let zero = Constant::build(b, Type::I32, zero).result(b, 0);
    let selection = Selection::build(b, result.as_slice(), SelectionControl::NONE);
    let output = selection.outputs(b).next();
    control_flow::build_return(b, output);

    let region = selection.body(b);
    b.point = InsertPoint::End(b.append_block(region));
    blocks.iter().for_each(|&block| b.move_block(block, region, None));
    Switch::with_cases(b, zero, (blocks[0], &[]), &[]);
    let end = b.append_block(region);
    let yielded = result.map(|ty| b.add_argument(end, ty, Location::UNKNOWN));
    Merge::build(&mut b.at(InsertPoint::End(end)), yielded.as_slice());
    for block in blocks {
        if let Some(exit) = block.last_op(ir).filter(|&op| is_return(op, ir)) {
            let returned = exit.operands(ir).to_vec();
            Branch::build(&mut Builder::before(ir, exit), &returned, end);
            ir.erase_op(exit);
        }
    }
}

/// If `call` is in the header of a flat loop, moves it to a block after that. A header begins no
/// other construct, and only a loop of one block is its own continue target.
pub fn leave_loop_header(ir: &mut Ir, call: Op) {
    let block = call.block(ir).expect("a call is in a block");
    let Some(header) = LoopHeader::of(ir, block) else { return };
    let is_own = |op: &Op| op.is::<ContinueBlock>(ir) && op.operand(ir, 0) == header.construct(ir);
    let own = leading_markers(ir, block).find(is_own);
    let back_edge = block.last_op(ir).filter(|op| op.successors(ir).any(|it| it == block));
    if let Some((marker, back_edge)) = own.zip(back_edge) {
        let latch = split_before(ir, back_edge);
        ir.move_op(marker, InsertPoint::Start(latch));
    }
    split_before(ir, call);
}

/// Moves `op` and what follows it to a new block, which the old one branches to.
fn split_before(ir: &mut Ir, op: Op) -> Block {
    let head = op.block(ir).expect("the op is in a block");
    let rest = ir.split_block(InsertPoint::Before(op));
    Branch::build(&mut Builder::before(ir, op).at(InsertPoint::End(head)), &[], rest);
    rest
}
