//! Named ops, whose loops, maps and body follow from a line of index notation and a formula.

use smallvec::SmallVec;
use tessir_engine::affine::{AffineBuilder, AffineIds, AffineOp};
use tessir_engine::constraints::AttrConstraint;
use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{
    Attr, Builder, Context, Enum, Flags, Interface, Ir, Op, OpDef, OpKind, OpState, OpView,
    Outline, Result, Rewriter, Trait, Type, Types, Value,
};

use super::maps::{is_projected_permutation, map_of};
use super::structured::{init_rank, loop_shape, parallel_loops, shape_and_element};
use super::syntax::{parse_operands, parse_results, print_operands, print_results};
use super::{
    Formula, IteratorType, IteratorTypes, MEMOIZED_MAPS, Maps, MapsAttr, Structured, TypeFn,
    identity, projection,
};

/// What a named op computes.
///
/// ```
/// use tessir_dialect_tensor::linalg::{Definition, Formula};
///
/// const MATMUL: Definition = Definition::new("mnk", "m k, k n, m n", Formula::MultiplyAdd);
/// const CONVOLUTION: Definition = Definition::new("wx", "w+x, x, w", Formula::MultiplyAdd);
/// ```
pub struct Definition {
    /// Empty for a pointwise op.
    loops: &'static str,
    indices: &'static str,
    /// What the body yields.
    pub formula: Formula,
}

/// The interface of an op that has a [`Definition`].
pub(super) const DEFINED: Structured = Structured { indexing_maps, iterator_types };

/// Gives an op that was read without them the maps that MLIR's would have.
pub(super) const MEMOIZES: Trait = Trait::Alias(memoize);

impl Definition {
    /// An op that has a loop for each letter of `loops`. `indices` has those of each operand, with
    /// commas between operands and spaces between indices.
    ///
    /// An index is a loop, or `w+x` for a position and an offset in a window, which the op's next
    /// stride and dilation multiply. The loops that the last operand lacks are reductions.
    pub const fn new(loops: &'static str, indices: &'static str, formula: Formula) -> Self {
        Self { loops, indices, formula }
    }

    /// An op that has a parallel loop for each dimension of its init.
    pub const fn pointwise(formula: Formula) -> Self {
        Self::new("", "", formula)
    }

    pub(super) fn of(def: &OpDef) -> &'static Self {
        def.interface().expect("a named op has a definition")
    }

    /// The number of dimensions of the window, if the op has one.
    pub fn window_rank(&self) -> usize {
        self.indices.bytes().filter(|&byte| byte == b'+').count()
    }

    /// The indices of each operand.
    fn operands(&self) -> impl DoubleEndedIterator<Item = &'static [u8]> {
        self.indices.as_bytes().split(|&byte| byte == b',')
    }

    /// The loops that `indices` name, in that order.
    fn loops_in(&self, indices: &'static [u8]) -> impl Iterator<Item = usize> {
        let letters = indices.iter().filter(|byte| byte.is_ascii_alphabetic());
        letters.map(|&letter| {
            self.loops.bytes().position(|it| it == letter).expect("an index is a loop")
        })
    }

    /// The maps of an op that is not pointwise, given its strides and dilations if it has them.
    pub(super) fn maps(&self, cx: &Context, steps: [Option<Attr>; 2]) -> Maps {
        let map = |indices: &'static [u8]| match indices.contains(&b'+') {
            true => self.window_map(cx, indices, steps),
            false => projection(cx, self.loops.len(), self.loops_in(indices)),
        };
        self.operands().map(map).collect()
    }

    fn window_map(&self, cx: &Context, indices: &'static [u8], steps: [Option<Attr>; 2]) -> Attr {
        let (mut exprs, mut results, mut window_dim) = (AffineBuilder::new(), AffineIds::new(), 0);
        for index in indices.trim_ascii().split(|&byte| byte == b' ') {
            let terms: AffineIds = self.loops_in(index).map(|dim| exprs.dim(dim as u32)).collect();
            if let [counter] = terms[..] {
                results.push(counter);
                continue;
            }
            let [position, offset] = [0, 1].map(|at| {
                let list =
                    steps[at].and_then(|it| it.as_dense(cx)).filter(|it| window_dim < it.len());
                let step = list.and_then(|it| it.get(window_dim).as_i64(cx));
                exprs.with_constant(AffineOp::Mul, terms[at], step.unwrap_or(1))
            });
            results.push(exprs.add(position, offset));
            window_dim += 1;
        }
        Attr::affine_map(cx, exprs.map(self.loops.len() as u32, 0, &results))
    }

    /// Whether `maps` are those of an op that has no window. This interns nothing.
    pub(super) fn has_maps(&self, cx: &Context, maps: &[Attr]) -> bool {
        let is_same = |(&map, indices)| {
            let map = map_of(cx, map);
            let dims = map.results().filter_map(|it| Some(it.as_dim()? as usize));
            map.dims as usize == self.loops.len()
                && is_projected_permutation(map)
                && dims.eq(self.loops_in(indices))
        };
        maps.len() == self.formula.arity() + 1 && maps.iter().zip(self.operands()).all(is_same)
    }
}

impl Interface for Definition {
    fn verify_outline(&self, op: Outline<'_>) -> Result {
        let is_stale =
            op.attr(MEMOIZED_MAPS).is_some_and(|it| it != Attr::array(&op, &indexing_maps(op)));
        op.require(!is_stale, format_args!("has '{MEMOIZED_MAPS}' that are not its maps"))
    }
}

fn indexing_maps(op: Outline<'_>) -> Maps {
    let definition = Definition::of(op.def());
    if !definition.loops.is_empty() {
        return definition.maps(&op, ["strides", "dilations"].map(|name| op.attr(name)));
    }
    let rank = init_rank(op);
    let map = |ty| match loop_shape(&op, ty) {
        [] => projection(&op, rank, []),
        _ => identity(&op, rank),
    };
    op.operand_types().map(map).collect()
}

fn iterator_types(op: Outline<'_>) -> IteratorTypes {
    let definition = Definition::of(op.def());
    if definition.loops.is_empty() {
        return parallel_loops(op);
    }
    let mut types = IteratorTypes::from_elem(IteratorType::Reduction, definition.loops.len());
    for dim in definition.loops_in(definition.operands().next_back().unwrap_or_default()) {
        types[dim] = IteratorType::Parallel;
    }
    types
}

pub(super) fn memoized_maps(op: Op, ir: &Ir) -> Option<&[Attr]> {
    MapsAttr::read(ir, op.attr(ir, MEMOIZED_MAPS)?)
}

fn memoize(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    if op.attr(rw, MEMOIZED_MAPS).is_some() {
        return None;
    }
    let maps = Attr::array(rw, &indexing_maps(op.outline(rw)));
    rw.set_attr(op, MEMOIZED_MAPS, maps);
    Some(())
}

fn element_types(ir: &Ir, operands: &[Value]) -> Types {
    operands.iter().map(|it| shape_and_element(ir, it.ty(ir)).1).collect()
}

/// Makes a named op of the kind `T` with its body, and with a result if `init` is a tensor. It fails
/// if the op's formula does not apply to the operands.
///
/// # Panics
///
/// If `T` has no [`Definition`].
pub fn build_named<T: OpKind + OpView>(
    b: &mut Builder<'_>,
    inputs: &[Value],
    init: Value,
) -> Result<T> {
    let (formula, mut state) = (Definition::of(T::def()).formula, b.state(T::def()));
    if inputs.len() != formula.arity() {
        return Err(format!("'{}' has {} inputs", T::def().name, formula.arity()).into());
    }
    state.operands.extend(inputs.iter().copied().chain([init]));
    state.set_operand_group_sizes(b, &[inputs.len() as i32, 1]);
    state.result_types.extend(Some(init.ty(b)).filter(|ty: &Type| ty.is_tensor(b)));
    let op = b.create(&state);
    fill_body(b, op).inspect_err(|_| b.erase(op))?;
    Ok(T::wrap(op))
}

/// Makes the body that an op's text leaves out. It fails if the op has one, if its kind implies
/// none, or if its formula does not apply to its operands.
pub fn fill_body(ir: &mut Ir, op: Op) -> Result {
    let formula = if let Some(definition) = op.def(ir).interface::<Definition>() {
        definition.formula
    } else if let Some(elementwise) = op.cast::<super::Elementwise>(ir) {
        Formula::Function(elementwise.kind(ir))
    } else if op.is::<super::Contract>(ir) {
        Formula::MultiplyAdd
    } else if op.is::<super::Transpose>(ir) || op.is::<super::Broadcast>(ir) {
        Formula::Input
    } else {
        return Err(op.error(ir, "has no implied body"));
    };
    let (region, types) = (op.region(ir, 0), element_types(ir, &op.operands(ir).to_vec()));
    op.require(ir, region.entry(ir).is_none(), "already has a body")?;
    let count = formula.arity() + 1;
    op.require(ir, types.len() == count, format_args!("expects {count} operands"))?;
    let conversion = op.attr(ir, "cast").and_then(|cast| TypeFn::from_attr(ir, cast));
    let built = formula.build(ir, op.location(ir), region, &types, conversion.unwrap_or_default());
    built.map_err(|unsupported| op.error(ir, unsupported.message))
}

pub(super) fn parse_named(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, definition) = (p.context(), Definition::of(state.def));
    parse_with_formula(p, state, definition.formula)?;
    if state.def.has(Flags::ALIAS) && state.attr(cx, MEMOIZED_MAPS).is_none() {
        let maps = definition.maps(cx, ["strides", "dilations"].map(|name| state.attr(cx, name)));
        state.set_attr(cx, MEMOIZED_MAPS, Attr::array(cx, &maps));
    }
    Ok(())
}

/// Reads a named op's attributes, operands and results, and makes its body.
pub(super) fn parse_with_formula(
    p: &mut OpParser<'_>,
    state: &mut OpState,
    formula: Formula,
) -> Result {
    let (cx, start) = (p.context(), p.position());
    parse_operands(p, state)?;
    p.optional_attr_dict(state)?;
    parse_results(p, state)?;
    let (expected, found) = (formula.arity() + 1, state.operands.len());
    if found != expected {
        let counts = format_args!("expects {expected} args, got {found}");
        let message =
            format_args!("[parseNamedStructuredOpRegion] ods-gen generated region {counts}");
        return Err(p.op_error(p.position(), message));
    }
    let slot = state.def.attr_slot(b"cast");
    let conversion = slot.and_then(|_| TypeFn::from_attr(cx, state.attr(cx, "cast")?));
    let (region, types) = (p.empty_region(), element_types(p.ir(), &state.operands));
    state.regions.push(region);
    let built =
        formula.build(p.ir(), state.location, region, &types, conversion.unwrap_or_default());
    built.map_err(|unsupported| {
        let error = p.op_error(start, unsupported.message);
        match unsupported.warnings {
            Some(warnings) => warnings.and(error),
            None => error,
        }
    })
}

/// Writes what [`parse_with_formula`] reads. Any maps and kind have been written.
pub(super) fn print_named(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    let is_declared = |name: &&str| op.def().attr_slot(name.as_bytes()).is_some();
    let mut elided = SmallVec::<[&str; 3]>::from_slice(&[MEMOIZED_MAPS]);
    elided.extend(["indexing_maps", "kind"].into_iter().filter(is_declared));
    p.attr_dict_of(op, &elided);
    print_operands(op, p);
    print_results(op, p);
}
