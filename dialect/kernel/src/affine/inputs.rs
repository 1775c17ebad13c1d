//! Which values can be the dimensions and the symbols of a map.

use hashbrown::HashSet;
use smallvec::{SmallVec, smallvec};
use tessir_dialect_core::mixed::Mixed;
use tessir_engine::interfaces::CallLike;
use tessir_engine::{
    Attr, Builder, DYNAMIC, Definition, Effects, Flags, Ir, Op, Region, Result, Type, Value,
    ValueRange,
};

use super::{
    Apply, DelinearizeIndex, DmaStart, DmaWait, Extremum, For, If, LinearizeIndex, Parallel,
    Prefetch, Read, Write, map_of,
};
use crate::memref::{self, Cast, Dim};

/// The closest region around an op in which symbols are fixed.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    ir: &'a Ir,
    /// The op whose region the values are used in.
    parent: Option<Op>,
    /// To ask about the copy that inlining would make: the function's body, and the call.
    inlined: Option<(Region, Op)>,
    /// Whether a new op takes as a dimension all that is no symbol. In an affine loop, a fold can
    /// turn any such value into one that only a dimension can be.
    prefers_dims: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Dim,
    Symbol,
}

/// The values that must be valid for the one in question to be.
type Needs = SmallVec<[(Value, Role); 8]>;

/// Whether `value` is the variable of an affine loop.
pub(super) fn is_variable(ir: &Ir, value: Value) -> bool {
    let Definition::Argument(block, position) = value.definition(ir) else { return false };
    block.parent_op(ir).is_some_and(|it| position == 0 && it.is::<For>(ir) || it.is::<Parallel>(ir))
}

/// Whether `op` only does affine arithmetic on its operands.
fn is_arithmetic(ir: &Ir, op: Op) -> bool {
    op.is::<Apply>(ir) || op.is::<LinearizeIndex>(ir) || op.is::<DelinearizeIndex>(ir)
}

impl<'a> Scope<'a> {
    /// The scope of the operands of `user`.
    pub fn of(ir: &'a Ir, user: Op) -> Self {
        Self { ir, parent: user.parent(ir), inlined: None, prefers_dims: false }
    }

    /// The scope of the ops that `b` makes.
    pub fn at(b: &'a Builder<'_>) -> Self {
        let parent = b.point.block(b).parent_op(b);
        let mut around = std::iter::successors(parent, |it| it.parent(b));
        let prefers_dims = around.any(|it| it.is::<For>(b) || it.is::<Parallel>(b));
        Self { ir: b, parent, inlined: None, prefers_dims }
    }

    pub(super) fn ir(self) -> &'a Ir {
        self.ir
    }

    pub(super) fn is_only_dim(self, value: Value) -> bool {
        !self.is_symbol(value) && (self.prefers_dims || self.is_dim(value))
    }

    /// Whether `value` is the same throughout the scope: it comes from the top of the scope or from
    /// outside, or is computed from such values alone.
    pub fn is_symbol(self, value: Value) -> bool {
        self.is_valid(value, Role::Symbol)
    }

    /// Whether `value` is a symbol, the variable of an affine loop, or affine in such values.
    pub fn is_dim(self, value: Value) -> bool {
        self.is_valid(value, Role::Dim)
    }

    fn is_valid(self, value: Value, role: Role) -> bool {
        let (mut needs, mut seen): (Needs, _) = (smallvec![(value, role)], None::<HashSet<_>>);
        while let Some((value, role)) = needs.pop() {
            let known = needs.len();
            if !self.reduce(self.after_inlining(value), role, &mut needs) {
                return false;
            }
            if needs.len() > known && !seen.get_or_insert_default().insert((value, role)) {
                needs.truncate(known);
            }
        }
        true
    }

    /// Says whether `value` can have `role`, given that all that it adds to `needs` can.
    fn reduce(self, value: Value, role: Role, needs: &mut Needs) -> bool {
        let ir = self.ir;
        if value.ty(ir) != Type::INDEX {
            return false;
        }
        if role == Role::Dim && is_variable(ir, value) || self.is_top_level(value) {
            return true;
        }
        let Some(op) = value.defining_op(ir) else { return self.is_outside(value) };
        if op.has(ir, Flags::CONSTANT) || self.is_outside(value) {
            true
        } else if let Some(dim) = op.cast::<Dim>(ir) {
            op.fits_declaration(ir) && self.reduce_size(dim, needs).is_some()
        } else if is_arithmetic(ir, op) {
            needs.extend(op.operands(ir).map(|it| (it, role)));
            true
        } else {
            needs.extend(op.operands(ir).map(|it| (it, Role::Symbol)));
            let is_pure = || op.effects(ir) == Effects::NONE && op.is_speculatable(ir);
            op.is::<Extremum>(ir) || op.fits_declaration(ir) && is_pure()
        }
    }

    /// A size is fixed if its buffer is, or if the buffer was made with a fixed size.
    fn reduce_size(self, op: Dim, needs: &mut Needs) -> Option<()> {
        let (ir, mut source) = (self.ir, self.after_inlining(op.source(self.ir)));
        if self.is_top_level(source) || self.is_outside(source) {
            return Some(());
        }
        let dim = usize::try_from(op.index(ir).constant(ir)?.as_i64(ir)?).ok()?;
        // Unreachable code can cast a buffer to itself.
        for _ in 0..MOST_CASTS {
            let maker = source.defining_op(ir).filter(|it| it.fits_declaration(ir))?;
            if let Some(cast) = maker.cast::<Cast>(ir) {
                source = cast.source(ir);
                continue;
            }
            if *source.ty(ir).shape(ir)?.get(dim)? == DYNAMIC
                && let Mixed::Dynamic(size) = memref::size_operand(ir, source, dim)?
            {
                needs.push((size, Role::Symbol));
            }
            return Some(());
        }
        None
    }

    fn after_inlining(self, value: Value) -> Value {
        let (Some((body, call)), Definition::Argument(block, position)) =
            (self.inlined, value.definition(self.ir))
        else {
            return value;
        };
        let interface = call.interface::<CallLike>(self.ir).expect("the op is a call");
        let argument = (interface.arguments)(call, self.ir).get(position);
        argument.filter(|_| body.entry(self.ir) == Some(block)).unwrap_or(value)
    }

    fn is_top_level(self, value: Value) -> bool {
        let region = match (value.region(self.ir), self.inlined) {
            (Some(region), Some((body, call))) if region == body => call.parent_region(self.ir),
            (region, _) => region,
        };
        let parent = region.and_then(|it| it.parent(self.ir));
        parent.is_some_and(|it| it.has(self.ir, Flags::AFFINE_SCOPE))
    }

    /// Whether `value` is defined outside the scope, as it can be if that is not isolated.
    fn is_outside(self, value: Value) -> bool {
        let ir = self.ir;
        let Some(region) = value.region(ir) else { return false };
        let scope = std::iter::successors(self.parent, |it| it.parent(ir))
            .find(|it| it.has(ir, Flags::AFFINE_SCOPE));
        scope.is_some_and(|scope| {
            !scope.has(ir, Flags::ISOLATED)
                && region.parent(ir).is_some_and(|it| it != scope && it.contains(ir, scope))
        })
    }

    /// The position of the first of `operands` that is no valid input of a map with `dims` dimensions.
    fn find_invalid(self, operands: ValueRange<'_>, dims: u32) -> Option<usize> {
        let role = |at| if at < dims as usize { Role::Dim } else { Role::Symbol };
        operands.enumerate().position(|(at, value)| !self.is_valid(value, role(at)))
    }
}

const MOST_CASTS: usize = 64;

/// Visits the operands of each map or set of `op` that must be dimensions and symbols, with the
/// number of dimensions.
fn for_each_input_list(op: Op, ir: &Ir, visit: &mut dyn FnMut(ValueRange<'_>, u32)) {
    let mut map = |attr, operands| visit(operands, map_of(ir, attr).dims);
    if let Some(op) = op.cast::<Read>(ir) {
        map(op.map(ir), op.indices(ir));
    } else if let Some(op) = op.cast::<Write>(ir) {
        map(op.map(ir), op.indices(ir));
    } else if let Some(op) = op.cast::<For>(ir) {
        map(op.lower_map(ir), op.lower_operands(ir));
        map(op.upper_map(ir), op.upper_operands(ir));
    } else if let Some(op) = op.cast::<Parallel>(ir) {
        map(op.lower_map(ir), op.lower_operands(ir));
        map(op.upper_map(ir), op.upper_operands(ir));
    } else if let Some(op) = op.cast::<If>(ir) {
        visit(op.inputs(ir), op.set(ir).dims);
    } else if let Some(op) = op.cast::<Prefetch>(ir) {
        visit(op.indices(ir), u32::MAX);
    } else if let Some(op) = op.cast::<DmaStart>(ir) {
        for element in op.elements(ir) {
            visit(element.indices, u32::MAX);
        }
    } else if let Some(op) = op.cast::<DmaWait>(ir) {
        visit(op.tag(ir).indices, u32::MAX);
    }
}

/// Checks that the operands of the maps of `op` are dimensions and symbols.
pub(super) fn verify(op: Op, ir: &Ir) -> Result {
    let mut fault = None;
    for_each_input_list(op, ir, &mut |operands, dims| {
        let invalid = Scope::of(ir, op).find_invalid(operands, dims);
        fault = fault.or(invalid.map(|at| (at, dims)));
    });
    match fault {
        None => Ok(()),
        Some((_, u32::MAX)) => {
            Err(op.error(ir, "index must be a valid dimension or symbol identifier"))
        }
        Some((at, dims)) if at < dims as usize => {
            Err(op.error(ir, "operand cannot be used as a dimension id"))
        }
        Some(_) => Err(op.error(ir, "operand cannot be used as a symbol")),
    }
}

/// Whether a symbol of `map` is a value that can only be a dimension. An [`Apply`] can take any other.
pub(super) fn has_dim_as_symbol(map: Attr, inputs: ValueRange<'_>, scope: Scope<'_>) -> bool {
    inputs.skip(map_of(scope.ir, map).dims as usize).any(|it| scope.is_only_dim(it))
}

/// Whether `op` is still valid once its function is inlined at `call`.
pub(super) fn stays_valid_at(op: Op, call: Op, ir: &Ir) -> bool {
    let function = op.ancestors(ir).find(|it| it.has(ir, Flags::FUNCTION));
    let body = function.expect("the op is in a function").region(ir, 0);
    let scope = Scope { inlined: Some((body, call)), ..Scope::of(ir, call) };
    let mut is_valid =
        op.cast::<Apply>(ir).is_none_or(|op| !has_dim_as_symbol(op.map(ir), op.inputs(ir), scope));
    for_each_input_list(op, ir, &mut |operands, dims| {
        is_valid &= scope.find_invalid(operands, dims).is_none();
    });
    is_valid
}
