//! Turning the branches of `cf` into ops of `scf`, since a shader's control flow is structured.
//!
//! The blocks are put in a row, and a branch only notes the position of the block that is next. Each
//! block runs under an `scf.if` that asks for its position, and each loop is an `scf.while` that goes
//! on while the position is within it. That serves for any graph, copies no block, and brings threads
//! together again at the first block that they share, as barriers need. A branch back to a deeply
//! nested header goes round an outer loop instead, unless threads have to meet in that.

mod slots;

use std::ops::Range;

use hashbrown::HashSet;
use tessir_dialect::arith::{self, IntPredicate};
use tessir_dialect::{cf, func, gpu, scf, ub};
use tessir_engine::analysis::{Cfg, LoopForest};
use tessir_engine::rewrite::erase_unreachable_blocks;
use tessir_engine::{
    Attr, Block, Builder, Definition, Flags, InsertPoint, Ir, Op, OpState, Region, Type, Types,
    Value, Values,
};

use self::slots::{NEXT, Slot, Slots};
use super::Emit;

/// How deeply loops are nested before the inner ones share a loop. Each loop carries all that its
/// blocks hand on, so the code would otherwise grow with the depth times the length.
const MAX_DEPTH: usize = 6;

/// Makes one block of each region in `function` whose blocks are joined by ops of `cf`.
///
/// OpenCL takes the body of a `gpu.func` as it is, unless views are made or passed on in it. What is
/// to be inlined must be one block.
pub(super) fn structure_branches(ir: &mut Ir, function: Op, is_opencl: bool) {
    let ops = [function].into_iter().chain(function.walk(ir));
    let ops = ops.filter(|&op| !(is_opencl && op.is::<gpu::Func>(ir) && !has_late_memrefs(ir, op)));
    let regions = ops.flat_map(|op| op.regions(ir));
    let regions: Vec<Region> = regions.filter(|it| it.blocks(ir).nth(1).is_some()).collect();
    // Inner regions come first, because they can be in a block that is erased.
    for &region in regions.iter().rev() {
        erase_unreachable_blocks(ir, region);
        if let Some(exit) = common_exit(ir, region) {
            structure(ir, region, exit);
        }
    }
}

/// Whether a block of `function` other than the first defines a memref.
fn has_late_memrefs(ir: &Ir, function: Op) -> bool {
    function.region(ir, 0).blocks(ir).skip(1).any(|block| {
        let mut values = block.arguments(ir).chain(block.ops(ir).flat_map(|op| op.results(ir)));
        values.any(|it| it.ty(ir).is_memref(ir))
    })
}

/// One of the ops that leave `region`, if they are of one kind, and all its branches are known.
fn common_exit(ir: &Ir, region: Region) -> Option<Op> {
    let is_known = |op: &Op| {
        op.is::<cf::Br>(ir)
            || op.is::<cf::CondBr>(ir)
            || op.is::<cf::Switch>(ir)
            || op.is::<ub::Unreachable>(ir)
    };
    let mut others = region.blocks(ir).filter_map(|it| it.last_op(ir)).filter(|op| !is_known(op));
    let exit =
        others.next().filter(|op| op.has(ir, Flags::RETURN_LIKE) || op.is::<gpu::Return>(ir))?;
    others.all(|op| std::ptr::eq(op.def(ir), exit.def(ir))).then_some(exit)
}

fn structure(ir: &mut Ir, region: Region, exit: Op) {
    let entry = region.entry(ir).expect("it has an exit");
    // Searching the last successor first puts the first one first in the row.
    let forest = LoopForest::of(&Cfg::from_successors(entry, |it| it.successors(ir).rev()));
    let blocks = forest.order();
    let first = entry.last_op(ir).expect("a block has a terminator");
    blocks[1..].iter().for_each(|&block| hoist_fixed_values(ir, block, first));
    let (slots, meetings) = (Slots::new(ir, blocks, exit), meetings_before(ir, blocks));
    // Every thread comes to the last block, if no other leaves the region.
    let first_exit = blocks.iter().position(|it| it.successors(ir).next().is_none());
    let inevitable = first_exit.filter(|it| it + 1 == blocks.len());

    let (mut last, mut b) = (OpState::of(ir, exit), Builder::before(ir, first));
    let current = slots.types.iter().map(|&ty| ub::Poison::build(&mut b, ty).result(&b)).collect();
    let mut row = Row { b, slots: &slots, current };
    row.leave(first);
    row.b.point = InsertPoint::End(entry);
    let mut loops: Vec<(Range<usize>, Open)> = Vec::new();
    for (position, &block) in blocks.iter().enumerate().skip(1) {
        let is_shared = loops.len() >= MAX_DEPTH
            && loops.last().is_some_and(|(it, _)| meetings[it.start] == meetings[it.end]);
        if let Some(length) =
            forest.headed_by(block).map(|it| it.nodes().len()).filter(|_| !is_shared)
        {
            loops.push((position..position + length, row.open_loop(position, length)));
        }
        let guard = if inevitable == Some(position) { None } else { row.open_guard(position) };
        row.add(block, position);
        if let Some(open) = guard {
            row.close(open);
        }
        while let Some((_, open)) = loops.pop_if(|(blocks, _)| blocks.end == position + 1) {
            row.close(open);
        }
    }
    last.operands = row.read(&slots.results);
    row.b.create(&last);
    ir.erase_blocks(&blocks[1..]);
}

/// For each position in the row, and its end: in how many earlier blocks threads may have to meet.
fn meetings_before(ir: &Ir, blocks: &[Block]) -> Vec<usize> {
    let mut counts = vec![0];
    for (position, block) in blocks.iter().enumerate() {
        let meets = block
            .walk(ir)
            .any(|op| op.is::<func::Call>(ir) || op.region_count(ir) == 0 && op.is_convergent(ir));
        counts.push(counts[position] + usize::from(meets));
    }
    counts
}

/// Moves constants and buffers to before `end`, since they are of less use as variables.
fn hoist_fixed_values(ir: &mut Ir, block: Block, end: Op) {
    for op in block.ops(ir).collect::<Vec<_>>() {
        let is_buffer = op.results(ir).types().any(|ty| ty.is_memref(ir))
            && op.regions(ir).next().is_none()
            && op.is_removable(ir)
            && !op.effects(ir).reads
            && !op.is_convergent(ir);
        if (is_buffer || op.has(ir, Flags::CONSTANT))
            && op.operands(ir).all(|it| it.block(ir) == end.block(ir))
        {
            ir.move_op(op, InsertPoint::Before(end));
        }
    }
}

/// The structured code so far. The builder is at its end.
struct Row<'a> {
    b: Builder<'a>,
    slots: &'a Slots,
    /// What each slot holds.
    current: Vec<Value>,
}

/// An `scf.if` or `scf.while` that the builder is in, with the slots that are its results.
struct Open(Op, Vec<Slot>);

impl Row<'_> {
    fn read(&self, slots: &[Slot]) -> Values {
        slots.iter().map(|&slot| self.current[slot]).collect()
    }

    fn write(&mut self, slots: &[Slot], values: &[Value]) {
        slots.iter().zip(values).for_each(|(&slot, &value)| self.current[slot] = value);
    }

    fn types(&self, slots: &[Slot]) -> Types {
        slots.iter().map(|&slot| self.slots.types[slot]).collect()
    }

    fn number(&mut self, position: usize) -> Value {
        let number = Attr::int(&self.b, Type::I32, position as i64);
        arith::Constant::build(&mut self.b, number).result(&self.b)
    }

    /// Goes into a new block of `region`, whose arguments are what `slots` hold.
    fn enter(&mut self, region: Region, slots: &[Slot]) {
        let types = self.types(slots);
        let block = self.b.append_block_with(region, &types);
        self.b.point = InsertPoint::End(block);
        self.write(slots, &block.arguments(&self.b).to_vec());
    }

    fn yield_slots(&mut self, slots: &[Slot]) {
        let values = self.read(slots);
        scf::Yield::build(&mut self.b, &values);
    }

    fn open_loop(&mut self, start: usize, length: usize) -> Open {
        let carried = self.slots.written_by(start..start + length);
        let (types, inits) = (self.types(&carried), self.read(&carried));
        let op = scf::While::build(&mut self.b, &types, &inits);
        self.enter(op.before(&self.b), &carried);
        let (start, length, values) =
            (self.number(start), self.number(length), self.read(&carried));
        let b = &mut self.b;
        let offset = b.binary::<arith::SubI>(self.current[NEXT], start);
        let is_within = arith::CmpI::build(b, offset, length, IntPredicate::Ult).result(b);
        scf::Condition::build(b, is_within, &values);
        self.enter(op.after(&self.b), &carried);
        Open(*op, carried)
    }

    /// There is no need to ask for a block that is known to be next.
    fn open_guard(&mut self, position: usize) -> Option<Open> {
        let next = self.current[NEXT];
        if next.constant(&self.b).and_then(|it| it.as_i64(&self.b)) == Some(position as i64) {
            return None;
        }
        let written = self.slots.written_by(position..position + 1);
        let (types, position, b) = (self.types(&written), self.number(position), &mut self.b);
        let is_next = arith::CmpI::build(b, next, position, IntPredicate::Eq).result(b);
        let op = scf::If::build(b, &types, is_next);
        self.enter(op.else_region(&self.b), &[]);
        self.yield_slots(&written);
        self.enter(op.then_region(&self.b), &[]);
        Some(Open(*op, written))
    }

    fn close(&mut self, Open(op, slots): Open) {
        self.yield_slots(&slots);
        self.b.point = InsertPoint::End(op.block(&self.b).expect("it is in a block"));
        self.write(&slots, &op.results(&self.b).to_vec());
    }

    /// Moves the ops of `block` here, and leaves it empty.
    fn add(&mut self, block: Block, position: usize) {
        let (traffic, end) = (&self.slots.traffic[position], block.last_op(&self.b));
        let end = end.expect("a block has a terminator");
        self.b.location = end.location(&self.b);
        for &(op, position, slot) in &traffic.imports {
            self.b.set_operand(op, position, self.current[slot]);
        }
        let passed = self.read(&traffic.arguments);
        for &(value, slot) in &traffic.exports {
            self.current[slot] = match value.definition(&self.b) {
                Definition::Argument(_, position) => passed[position],
                _ => value,
            };
        }
        for (position, &value) in passed.iter().enumerate() {
            let argument = block.argument(&self.b, position);
            self.b.replace_uses(argument, value);
        }
        let point = self.b.point;
        while let Some(op) = block.first_op(&self.b).filter(|&op| op != end) {
            self.b.move_op(op, point);
        }
        self.leave(end);
    }

    /// Erases the terminator `end`, and puts in the slots where it goes and what it passes.
    fn leave(&mut self, end: Op) {
        let slots = self.slots;
        if let Some((otherwise, choices)) = edges(&mut self.b, end) {
            let position = slots.positions[&otherwise.block];
            self.current[NEXT] = self.number(position);
            self.write(&slots.traffic[position].arguments, &otherwise.arguments);
            let mut reached = HashSet::<usize>::from([position]);
            for (is_taken, mut target) in choices.into_iter().rev() {
                let position = slots.positions[&target.block];
                let (number, arguments) =
                    (self.number(position), &slots.traffic[position].arguments);
                self.current[NEXT] = self.select(is_taken, number, NEXT);
                if !reached.insert(position) {
                    for (value, &slot) in target.arguments.iter_mut().zip(arguments) {
                        *value = self.select(is_taken, *value, slot);
                    }
                }
                self.write(arguments, &target.arguments);
            }
        } else {
            self.current[NEXT] = self.number(slots.traffic.len());
            self.write(&slots.results, &end.operands(&self.b).to_vec());
        }
        self.b.erase_op(end);
    }

    fn select(&mut self, condition: Value, yes: Value, otherwise: Slot) -> Value {
        arith::Select::build(&mut self.b, condition, yes, self.current[otherwise]).result(&self.b)
    }
}

/// If `op` is a branch: where it goes unless a condition holds, and each condition with its target.
/// The first that holds decides.
fn edges(b: &mut Builder<'_>, op: Op) -> Option<(cf::Target, Vec<(Value, cf::Target)>)> {
    if let Some(op) = op.cast::<cf::Br>(b) {
        let target = cf::Target { block: op.dest(b), arguments: op.operands(b).to_vec() };
        return Some((target, Vec::new()));
    }
    if let Some(op) = op.cast::<cf::CondBr>(b) {
        return Some((op.target(b, false), vec![(op.condition(b), op.target(b, true))]));
    }
    let op = op.cast::<cf::Switch>(b)?;
    let (flag, default, cases) =
        (op.flag(b), op.default_target(b), op.cases(b).collect::<Vec<_>>());
    let choice = |cf::Case { value, target }| {
        let value = Attr::integer(b, flag.ty(b), &value);
        let value = arith::Constant::build(b, value).result(b);
        (arith::CmpI::build(b, flag, value, IntPredicate::Eq).result(b), target)
    };
    Some((default, cases.into_iter().map(choice).collect()))
}
