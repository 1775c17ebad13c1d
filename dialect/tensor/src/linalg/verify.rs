//! That a structured op's maps, loops, shapes and body fit one another.

use smallvec::SmallVec;
use tessir_engine::affine::{AffineBuilder, AffineIds, AffineMap};
use tessir_engine::{Attr, DYNAMIC, Ir, Op, Outline, Result, Shape, Value};

use super::maps::map_of;
use super::structured::shape_and_element;
use super::{Generic, StructuredOp};

/// An operand's map and shape.
type Access<'c> = (AffineMap<'c>, &'c [i64]);

/// Checks the operands of an op that has these maps and this many loops.
pub(super) fn shapes(op: Outline<'_>, maps: &[Attr], loops: usize) -> Result {
    let fail = |message: String| Err(op.error(message));
    let (cx, types) = (op.context(), op.operand_types());
    let has_tensors = types.clone().any(|ty| ty.is_tensor(cx));
    if has_tensors == types.clone().any(|ty| ty.is_memref(cx)) && types.len() > 0 {
        return fail("expected to have pure tensor or buffer semantics".into());
    }
    if maps.len() != types.len() {
        return fail(format!(
            "expected the number of indexing_map ({}) to be equal to the number of input/output \
             operands ({})",
            maps.len(),
            types.len()
        ));
    }
    let access = |(&map, ty)| (map_of(cx, map), shape_and_element(cx, ty).0);
    let accesses: SmallVec<[Access<'_>; 4]> = maps.iter().zip(types).map(access).collect();
    let sizes = loop_sizes(&accesses, loops).map_err(|message| op.error(message))?;
    if !sizes.contains(&DYNAMIC) {
        check_bounds(&accesses, &sizes).map_err(|message| op.error(message))?;
    }
    Ok(())
}

/// Checks that the body has an argument for an element of each operand.
pub(super) fn body(op: Op, ir: &Ir) -> Result {
    let (fail, types) = (|message: String| Err(op.error(ir, message)), op.operands(ir).types());
    let Some(body) = op.region(ir, 0).entry(ir) else {
        return fail("expects to have 1 region with 1 block".into());
    };
    if body.arguments(ir).len() != types.len() {
        return fail(
            "expected as many non-induction variable region arguments as the number of \
             input/output operands"
                .into(),
        );
    }
    for (at, (argument, ty)) in body.arguments(ir).types().zip(types).enumerate() {
        let element = shape_and_element(ir, ty).1;
        if argument != element {
            return fail(format!(
                "expected type of bb argument #{at} ('{}') to match element or self type of the \
                 corresponding operand ('{}')",
                argument.display(ir),
                element.display(ir)
            ));
        }
    }
    Ok(())
}

/// Whether the valid `op` would still be with operands of these shapes, which have the same ranks.
pub(super) fn admits(op: StructuredOp, ir: &Ir, shapes: &[Shape]) -> bool {
    let maps = op.indexing_maps(ir).into_iter().map(|map| map_of(ir, map));
    let accesses: SmallVec<[Access<'_>; 4]> = maps.zip(shapes.iter().map(|it| &it[..])).collect();
    fit(&accesses, op.iterator_types(ir).len())
}

impl Generic {
    /// Whether an op with this many loops can have these operands, each with its map.
    pub fn admits(ir: &Ir, loops: usize, operands: impl Iterator<Item = (Value, Attr)>) -> bool {
        let mut has_elements = false;
        let access = |(operand, map): (Value, Attr)| {
            let ty = operand.ty(ir);
            has_elements |= ty.is_tensor(ir) || ty.is_memref(ir);
            (map_of(ir, map), shape_and_element(ir, ty).0)
        };
        let accesses: SmallVec<[Access<'_>; 4]> = operands.map(access).collect();
        (has_elements || accesses.is_empty()) && fit(&accesses, loops)
    }
}

fn fit(accesses: &[Access<'_>], loops: usize) -> bool {
    let sizes = loop_sizes(accesses, loops);
    sizes.is_ok_and(|sizes| sizes.contains(&DYNAMIC) || check_bounds(accesses, &sizes).is_ok())
}

/// The size of each loop, as the first dimension that it indexes has it.
fn loop_sizes(accesses: &[Access<'_>], loops: usize) -> Result<Shape, String> {
    const UNSEEN: i64 = -1;
    for (at, &(map, shape)) in accesses.iter().enumerate() {
        if map.symbols != 0 {
            return Err(format!("unexpected symbols in indexing_map #{at}"));
        }
        let (rank, results) = (shape.len(), map.results().len());
        if rank != results {
            return Err(format!(
                "expected operand #{at} rank ({rank}) to match the result rank of indexing_map \
                 ({results})"
            ));
        }
    }
    let mut sizes = Shape::from_elem(UNSEEN, loops);
    for (at, &(map, shape)) in accesses.iter().enumerate() {
        if map.dims as usize != loops {
            return Err(format!(
                "expected indexing_map #{at} to have {loops} dim(s) to match the number of loops"
            ));
        }
        for (result, &size) in map.results().zip(shape) {
            if let Some(dim) = result.as_dim().filter(|&dim| sizes[dim as usize] == UNSEEN) {
                sizes[dim as usize] = size;
            }
        }
    }
    if sizes.contains(&UNSEEN) {
        let mut exprs = AffineBuilder::new();
        let results: AffineIds = accesses.iter().flat_map(|it| exprs.import(it.0.nodes)).collect();
        let joined = exprs.map(loops as u32, 0, &results);
        return Err(format!("invalid indexing maps are non-invertible: ({joined})"));
    }
    Ok(sizes)
}

/// Checks the indices of the first and the last iteration against the static sizes of the operands.
fn check_bounds(accesses: &[Access<'_>], loops: &[i64]) -> Result<(), String> {
    for (at, &(map, shape)) in accesses.iter().enumerate() {
        let mut corners = None;
        for (dim, (result, &size)) in map.results().zip(shape).enumerate() {
            if size == DYNAMIC || size == 0 {
                continue;
            }
            let mismatch = |expected: String| {
                Err(format!(
                    "inferred input/output operand #{at} has shape's dimension #{dim} to be \
                     {expected}, but found {size}"
                ))
            };
            let (first, last) = match result.as_dim() {
                Some(counter) => (0, loops[counter as usize] - 1),
                None => match corners.get_or_insert_with(|| first_and_last(map, loops)) {
                    Some([first, last]) => (first[dim], last[dim]),
                    None => continue,
                },
            };
            if first.min(last) < 0 {
                return Err(format!("unexpected result less than 0 at expression #{dim} in {map}"));
            }
            let needed = first.max(last).saturating_add(1);
            if result.as_dim().is_some() && needed != size {
                return mismatch(needed.to_string());
            }
            if needed > size {
                return mismatch(format!("greater than or equal to {needed}"));
            }
        }
    }
    Ok(())
}

/// The indices in the first iteration and in the last, unless computing them overflows.
fn first_and_last(map: AffineMap<'_>, loops: &[i64]) -> Option<[Vec<i64>; 2]> {
    let (first, last): (Shape, Shape) = loops.iter().map(|size| (0, size - 1)).unzip();
    Some([map.evaluate(&first, &[])?, map.evaluate(&last, &[])?])
}
