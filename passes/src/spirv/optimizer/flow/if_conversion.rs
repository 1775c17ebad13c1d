//! A selection whose arms only compute a little becomes selects.

use smallvec::SmallVec;
use tessir_dialect::spirv::instructions::SelectionHeader;
use tessir_dialect::spirv::types::{MatrixType, as_vector, is_scalar};
use tessir_dialect::spirv::{
    Branch, BranchConditional, CompositeConstruct, Select, SelectionControl, Store,
    VectorExtractDynamic, VectorInsertDynamic,
};
use tessir_engine::{Block, Builder, Effects, InsertPoint, Ir, Op, Type, Value, Values};

use super::{is_annotation, passed, replace_with_branch, terminator};
use crate::spirv::optimizer::declarations::is_declaration;
use crate::spirv::optimizer::target::Target;

/// How many times as many instructions an arm can have where the shader says `Flatten`.
const HINTED: usize = 16;

/// One way from a header to its merge block.
struct Arm {
    /// Its block, unless the header branches straight to the merge block.
    block: Option<Block>,
    /// What it passes to the merge block.
    values: Values,
    /// The store that it ends with.
    store: Option<Store>,
}

/// Converts the selection that `block` begins if no arm has more than `limit` instructions, and says
/// whether it did.
pub(super) fn convert(ir: &mut Ir, block: Block, target: &Target, limit: usize) -> bool {
    try_convert(ir, block, target, limit).is_some()
}

fn try_convert(ir: &mut Ir, block: Block, target: &Target, limit: usize) -> Option<()> {
    let header = SelectionHeader::of(ir, block)?;
    let (branch, marker) =
        (terminator(ir, block).cast::<BranchConditional>(ir)?, header.merge_marker(ir)?);
    let (merge, control) = (marker.block(ir)?, header.control(ir));
    let limit = if control.contains(SelectionControl::FLATTEN) { limit * HINTED } else { limit };
    let [yes, no] =
        [Arm::of(ir, *branch, 0, merge, limit)?, Arm::of(ir, *branch, 1, merge, limit)?];
    let stores = match (yes.store, no.store) {
        (None, None) => None,
        (Some(a), Some(b)) if a.ptr(ir) == b.ptr(ir) && a.has_same_kind_and_attrs(ir, *b) => {
            Some([a, b])
        }
        _ => return None,
    };
    let stored = stores.map(|[a, b]| (a.value(ir), b.value(ir)));
    let choices = || yes.values.iter().copied().zip(no.values.iter().copied());
    let is_computed = yes.block.iter().chain(&no.block).any(|it| it.first_op(ir) != it.last_op(ir));
    let has_work = is_computed || choices().any(|(a, b)| a != b);
    if control.contains(SelectionControl::DONT_FLATTEN) && has_work
        || merge.uses(ir).nth(2).is_some()
        || !choices().chain(stored).all(|(a, b)| a == b || can_select(ir, a.ty(ir), target))
    {
        return None;
    }

    let arms: SmallVec<[Block; 2]> = yes.block.into_iter().chain(no.block).collect();
    for &arm in &arms {
        let is_moved =
            |op: &Op| op.next(ir).is_some() && !is_annotation(*op, ir) && !op.is::<Store>(ir);
        for op in arm.ops(ir).filter(is_moved).collect::<SmallVec<[Op; 8]>>() {
            ir.move_op(op, InsertPoint::Before(*header));
        }
    }
    let mut selector =
        Selector { condition: branch.condition(ir), splats: SmallVec::new(), target };
    let b = &mut Builder::before(ir, *header);
    let values: Values = choices().map(|(yes, no)| selector.select(b, yes, no)).collect();
    if let Some(([store, _], (yes, no))) = stores.zip(stored) {
        let value = selector.select(b, yes, no);
        b.set_operand(store, 1, value);
        b.move_op(store, InsertPoint::Before(*header));
    }
    replace_with_branch(ir, *branch, merge, &values);
    ir.erase_ops(&[*marker, *header]);
    ir.erase_blocks(&arms);
    Some(())
}

impl Arm {
    /// The way that `branch` takes to `merge` by its successor at `position`, if that can always be taken.
    fn of(ir: &Ir, branch: Op, position: usize, merge: Block, limit: usize) -> Option<Self> {
        let block = branch.successor(ir, position);
        if block == merge {
            return Some(Self {
                block: None,
                values: passed(ir, branch, position).to_vec(),
                store: None,
            });
        }
        let end = terminator(ir, block).cast::<Branch>(ir).filter(|it| it.target(ir) == merge)?;
        if block.single_predecessor(ir).is_none() || !block.arguments(ir).is_empty() {
            return None;
        }
        let (mut store, mut count) = (None, 0);
        for op in block
            .ops(ir)
            .filter(|&op| op != *end && !is_declaration(op, ir) && !is_annotation(op, ir))
        {
            count += 1;
            if store.is_some() || count > limit {
                return None;
            }
            store = op.cast::<Store>(ir).filter(|it| it.effects(ir) != Effects::ALL);
            if store.is_none() && !can_speculate(op, ir) {
                return None;
            }
        }
        Some(Self { block: Some(block), values: end.arguments(ir).to_vec(), store })
    }
}

fn can_speculate(op: Op, ir: &Ir) -> bool {
    // An index out of bounds is undefined behaviour, and the condition may be what prevents it.
    let is_dynamic = op.is::<VectorExtractDynamic>(ir) || op.is::<VectorInsertDynamic>(ir);
    op.def(ir).opcode.is_some()
        && op.is_speculatable(ir)
        && op.effects(ir) == Effects::NONE
        && !is_dynamic
}

fn can_select(ir: &Ir, ty: Type, target: &Target) -> bool {
    let is_number = is_scalar(as_vector(ty, ir).map_or(ty, |it| it.1), ir);
    is_number && target.has_constants_of(ir, ty)
        || target.selects_composites() && MatrixType::of(ir, ty).is_some()
}

/// Makes selects on one condition.
struct Selector<'a> {
    condition: Value,
    /// Before SPIR-V 1.4 each lane of a vector needs its own. These are the conditions for some lengths.
    splats: SmallVec<[(u32, Value); 2]>,
    target: &'a Target,
}

impl Selector<'_> {
    fn select(&mut self, b: &mut Builder<'_>, yes: Value, no: Value) -> Value {
        if yes == no {
            return yes;
        }
        let condition = match as_vector(yes.ty(b), b) {
            Some((length, _)) if !self.target.selects_composites() => self.splat(b, length),
            _ => self.condition,
        };
        Select::build(b, condition, yes, no).result(b)
    }

    fn splat(&mut self, b: &mut Builder<'_>, length: u32) -> Value {
        if let Some(known) = self.splats.iter().find(|it| it.0 == length) {
            return known.1;
        }
        let ty = Type::vector(b, &[length.into()], Type::I1).expect("booleans make a vector");
        let lanes = Values::from_elem(self.condition, length as usize);
        let splat = CompositeConstruct::build(b, ty, &lanes).composite(b);
        self.splats.push((length, splat));
        splat
    }
}
