//! Control flow between an op and its regions.

use smallvec::SmallVec;

use crate::diagnostic::Result;
use crate::ir::{Ir, Op, Region, ValueRange};
use crate::ops::{Arity, DeclarationError, Flags, Folder, Interface, OpDef};

/// The interface of an op that runs its regions, such as a conditional or a loop.
///
/// Control leaves from the op itself, when it starts, or from one of its [`exits`](Self::exits).
/// A region's argument or a result that is among no edge's `inputs`, such as a loop's variable,
/// gets its value in some way of the op's own.
pub struct RegionBranch {
    /// The edges of the first op that can be taken from the second, which is the op itself or one
    /// of its exits. The operands that the folder knows to be constant may rule some out.
    pub edges: for<'a> fn(Op, Op, &'a Folder<'_>) -> RegionEdges<'a>,
}

/// A way for control to go into a region of an op, or on to what follows the op.
#[derive(Clone)]
pub struct RegionEdge<'a> {
    /// The region that is entered, or `None` if the op ends.
    pub to: Option<Region>,
    /// The operands that are passed on, of the op that control leaves from.
    pub operands: ValueRange<'a>,
    /// The region's arguments, or the op's results, that receive them.
    pub inputs: ValueRange<'a>,
}

/// The edges that leave from one op.
pub type RegionEdges<'a> = SmallVec<[RegionEdge<'a>; 2]>;

impl<'a> RegionEdge<'a> {
    /// The edge that passes `operands` to all arguments of `region`.
    pub fn into_region(ir: &'a Ir, region: Region, operands: ValueRange<'a>) -> Self {
        Self { to: Some(region), operands, inputs: region.arguments(ir) }
    }

    /// The edge that ends `op`, with `operands` as its results.
    pub fn out_of(ir: &'a Ir, op: Op, operands: ValueRange<'a>) -> Self {
        Self { to: None, operands, inputs: op.results(ir) }
    }

    /// An edge of `op` that passes nothing.
    pub fn bare(ir: &'a Ir, op: Op, to: Option<Region>) -> Self {
        let nothing = op.operands(ir).slice(0..0);
        Self { to, operands: nothing.clone(), inputs: nothing }
    }
}

impl RegionBranch {
    /// The terminators in the regions of `op` that do not branch to a block.
    pub fn exits(op: Op, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        let last_ops = op.regions(ir).flat_map(|it| it.blocks(ir)).filter_map(|it| it.last_op(ir));
        last_ops.filter(|it| it.has(ir, Flags::TERMINATOR) && it.successor_count(ir) == 0)
    }

    /// Visits each edge of `op`, whatever its operands are, with the op that the edge leaves from.
    pub fn for_each_edge(&self, op: Op, ir: &Ir, mut visit: impl FnMut(Op, &RegionEdge<'_>)) {
        let unknown = Folder::blind(ir);
        let mut leave =
            |from| (self.edges)(op, from, &unknown).iter().for_each(|it| visit(from, it));
        leave(op);
        Self::exits(op, ir).for_each(leave);
    }
}

impl Interface for RegionBranch {
    fn verify_regions(&self, op: Op, ir: &Ir) -> Result {
        let mut verified = Ok(());
        self.for_each_edge(op, ir, |from, edge| {
            if verified.is_ok() && !edge.operands.types().eq(edge.inputs.types()) {
                verified = mismatch(ir, op, from, edge);
            }
        });
        verified
    }
}

#[cold]
fn mismatch(ir: &Ir, op: Op, from: Op, edge: &RegionEdge<'_>) -> Result {
    let (passed, needed) = (edge.operands.len(), edge.inputs.len());
    let mut types = edge.operands.types().zip(edge.inputs.types()).enumerate();
    let problem = match types.find(|(_, (own, expected))| own != expected) {
        Some((at, (own, expected))) if passed == needed => format!(
            "successor operand type #{at} '{}' should match successor input type #{at} '{}'",
            own.display(ir),
            expected.display(ir)
        ),
        _ => format!(
            "region branch point has {passed} operands, but region successor needs {needed} inputs"
        ),
    };
    let source = if from == op { "parent".into() } else { format!("Operation {}", from.name(ir)) };
    let target = edge.to.map_or("parent".into(), |it| format!("Region #{}", it.position(ir)));
    let message = format!("along control flow edge from {source} to {target}: {problem}");
    Err(op.error(ir, message).note(ir, from.location(ir), "region branch point"))
}

/// The interface of an op that runs regions any number of times. What gives the same value each
/// time can be moved out of them, to just before the op.
///
/// On a [`BlockMarker`](crate::Trait::BlockMarker), it says that the block is the header of a loop.
pub struct Loop {
    /// The positions of those regions.
    pub regions: &'static [usize],
}

impl Interface for Loop {
    fn check_declaration(&self, def: &OpDef) -> std::result::Result<(), DeclarationError> {
        let is_there = |&at: &usize| def.regions.get(at).is_some_and(|it| it.arity == Arity::One);
        match self.regions.iter().find(|at| !is_there(at)) {
            Some(at) => {
                Err(DeclarationError::new(def.name, format!("has no region #{at} to loop in")))
            }
            None => Ok(()),
        }
    }
}

/// The interface of an op that runs its regions where it stands, and can pass on one more value.
///
/// That value is a last result of the op, and a last operand of each exit. A loop also takes it as
/// a last operand, and each of its regions as a last argument.
pub struct CarriesValues {
    /// For a loop, the operand group that has the first values. It must be the last group.
    pub inits: Option<&'static str>,
    /// Whether a terminator without successors, directly in a region, passes values on.
    pub is_exit: fn(Op, &Ir) -> bool,
    /// Gives the op any region that it lacks only because it has no results.
    pub complete: fn(Op, &mut Ir),
}

impl CarriesValues {
    /// For an op that runs at most one of its regions, once, and whose exits are return-like.
    pub const ONCE: Self =
        Self { inits: None, is_exit: |op, ir| op.has(ir, Flags::RETURN_LIKE), complete: |_, _| {} };

    /// For a loop whose first values are the operand group `inits`.
    pub const fn looping(inits: &'static str) -> Self {
        Self { inits: Some(inits), is_exit: |_, _| true, ..Self::ONCE }
    }
}

without_checks!(CarriesValues);
